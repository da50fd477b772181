//! Works out types from the way in which values are used together.

use std::collections::HashMap;

use greenroom_model::definitions::ValueType::{self, Text};
use greenroom_model::language::Type;

use super::syntax::Place;
use crate::plan::PlanError;

/// Something whose type is to be found.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unknown<'a> {
    Variable(&'a str),
    Function(&'a str),
}

/// Sets of values that must have the same type.
#[derive(Default)]
pub struct Types<'a> {
    slots: HashMap<Unknown<'a>, usize>,
    /// For each slot, another slot of its set. The slot that stands for the set names itself.
    parents: Vec<usize>,
    known: Vec<Option<ValueType>>,
    /// Types that apply only where nothing else decides.
    pub guesses: Vec<(usize, ValueType)>,
}

impl<'a> Types<'a> {
    pub fn fresh(&mut self, known: Option<ValueType>) -> usize {
        self.known.push(known);
        *self.parents.push_mut(self.known.len() - 1)
    }

    pub fn slot(&mut self, unknown: Unknown<'a>) -> usize {
        self.slots.get(&unknown).copied().unwrap_or_else(|| {
            let slot = self.fresh(None);
            self.slots.insert(unknown, slot);
            slot
        })
    }

    fn root(&mut self, mut slot: usize) -> usize {
        while self.parents[slot] != slot {
            self.parents[slot] = self.parents[self.parents[slot]];
            slot = self.parents[slot];
        }
        slot
    }

    pub fn join(&mut self, wanted: usize, found: usize, place: &Place) -> Result<(), PlanError> {
        let (wanted, found) = (self.root(wanted), self.root(found));
        if let (Some(wanted), Some(found)) = (self.known[wanted], self.known[found])
            && wanted != found
        {
            let [wanted, found] = [wanted, found].map(Type::from);
            return Err(place.error(format!("expected {wanted}, but this is {found}")));
        }
        (self.known[wanted], self.parents[found]) =
            (self.known[wanted].or(self.known[found]), wanted);
        Ok(())
    }

    /// Gives every slot its type. `first_guesses` count before the others.
    pub fn settle(&mut self, first_guesses: Vec<(usize, ValueType)>) {
        for (slot, guess) in first_guesses.into_iter().chain(std::mem::take(&mut self.guesses)) {
            let root = self.root(slot);
            self.known[root].get_or_insert(guess);
        }
        for slot in 0..self.known.len() {
            let root = self.root(slot);
            self.known[slot] = self.known[root];
        }
    }

    pub fn of(&self, unknown: Unknown<'_>) -> ValueType {
        self.slots.get(&unknown).and_then(|slot| self.known[*slot]).unwrap_or(Text)
    }
}
