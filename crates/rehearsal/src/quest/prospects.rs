//! Looks at all that can still happen from one moment on, in order to explain what cannot.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use greenroom_world::Simulation;

use super::facts::{Fact, Ranges};
use super::items::ItemIx;
use super::playing::Mover;
use super::search::{Budget, Search};
use super::setting::Setting;
use super::slice::Slice;

/// An explanation is worth only a small search.
const BUDGET: Budget = Budget { states: 3000, breadth: 32, patience: None, share: 0.0 };

/// The values that one fact has had.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    pub ranges: Ranges,
    pub least: f64,
    pub most: f64,
}

/// Collects the spread of each fact of a slice, from any number of threads.
pub(super) struct SeenValues(Mutex<Vec<Spread>>);

impl SeenValues {
    fn new(slice: &Slice<'_>, values: &[f64]) -> Self {
        let facts = slice.facts.iter().zip(values);
        let spread = |(fact, &value): (&Fact, &f64)| Spread {
            ranges: fact.ranges_of(value),
            least: value,
            most: value,
        };
        Self(Mutex::new(facts.map(spread).collect()))
    }

    pub fn add(&self, slice: &Slice<'_>, values: &[f64]) {
        let mut spreads = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for ((spread, fact), &value) in spreads.iter_mut().zip(&slice.facts).zip(values) {
            spread.ranges = spread.ranges.with(fact.ranges_of(value));
            (spread.least, spread.most) = (spread.least.min(value), spread.most.max(value));
        }
    }
}

/// All that a search has come to from one moment on.
pub(super) struct Prospects {
    pub reached: BTreeSet<ItemIx>,
    pub spreads: Vec<Spread>,
}

impl Setting<'_> {
    /// With no simulation, the search begins with the run. Returns `None` if it meets its limit.
    pub fn prospects(&self, slice: &Slice<'_>, from: Option<&Simulation>) -> Option<Prospects> {
        let mut mover = self.mover(slice, &[], self.quickest_fidelity());
        let starts = match from {
            Some(simulation) => {
                mover.opening.clear();
                vec![mover.first_moment(simulation.clone(), Vec::new())]
            }
            None => self.first_moments(&mover),
        };
        let seen = SeenValues::new(slice, &starts.first()?.outlook.values);
        let search = Search::explore(&Mover { seen: Some(&seen), ..mover }, &starts, &[], BUDGET)?;
        let spreads = seen.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        search
            .is_complete()
            .then(|| Prospects { reached: search.reached.into_keys().collect(), spreads })
    }
}
