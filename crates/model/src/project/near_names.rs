//! Finds the ids that a misspelt one may be near, without reading every id of a large project.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::Project;
use crate::{Kind, Symbol};

/// Up to this many ids of one kind, every one is compared.
const FEW: usize = 100;
/// With more, this many are compared on either side of the written id, in each of two orders.
const NEIGHBOURS: usize = 12;

/// The symbols of each kind that has been asked for, in one version of a project.
#[derive(Debug, Default)]
pub(super) struct NearNames(Mutex<BTreeMap<Kind, Sorted>>);

/// Symbols sorted in two orders. One typo leaves the start or the end of an id intact, so the
/// intended id is close by in one of the orders.
#[derive(Debug)]
struct Sorted {
    forwards: Vec<Symbol>,
    /// The same symbols, sorted by their ids read backwards.
    backwards: Vec<Symbol>,
}

impl Sorted {
    fn new(mut forwards: Vec<Symbol>) -> Self {
        forwards.sort_unstable();
        let mut backwards = forwards.clone();
        backwards.sort_unstable_by(|a, b| a.id.bytes().rev().cmp(b.id.bytes().rev()));
        Self { forwards, backwards }
    }

    fn near(&self, written: &str) -> Vec<Symbol> {
        if self.forwards.len() <= FEW {
            return self.forwards.clone();
        }
        let by_start = self.forwards.partition_point(|other| *other.id < *written);
        let by_end = self
            .backwards
            .partition_point(|other| other.id.bytes().rev().lt(written.bytes().rev()));
        let orders = [(&self.forwards, by_start), (&self.backwards, by_end)].into_iter();
        let near = orders.flat_map(|(all, at)| {
            &all[at.saturating_sub(NEIGHBOURS)..all.len().min(at + NEIGHBOURS)]
        });
        near.cloned().collect()
    }
}

impl Project {
    /// The symbols of a kind that are worth comparing with a misspelt id.
    pub(crate) fn symbols_near(&self, kind: Kind, written: &str) -> Vec<Symbol> {
        let mut known = self.near_names.0.lock().unwrap_or_else(PoisonError::into_inner);
        let sorted = known.entry(kind).or_insert_with(|| Sorted::new(self.symbols(kind, None)));
        sorted.near(&written.to_lowercase())
    }
}
