//! Random numbers. The generator (SplitMix64) is our own, so that no library update can change a
//! seed's run.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

fn fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1_u64 << 53) as f64
}

/// A fixed seed for one random decision. Reading it does not change it, and the seeds that are
/// derived from it for different owners are independent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(0).with(seed)
    }

    #[must_use]
    pub fn with(self, number: u64) -> Self {
        Self(scramble(self.0.wrapping_add(GAMMA) ^ scramble(number)))
    }

    #[must_use]
    pub fn named(self, name: &str) -> Self {
        name.bytes().map(u64::from).fold(self.with(name.len() as u64), Self::with)
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        self.with(other.0)
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(self) -> f64 {
        fraction(self.0)
    }

    /// Picks one of `options`.
    pub fn pick<T>(self, options: &[T]) -> Option<&T> {
        options.get((self.fraction() * options.len() as f64) as usize)
    }

    pub fn stream(self) -> RandomStream {
        RandomStream(self.0)
    }
}

/// A random generator, owned by one actor, scene or quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RandomStream(u64);

impl RandomStream {
    pub fn dice(&mut self) -> Dice {
        self.0 = self.0.wrapping_add(GAMMA);
        Dice(scramble(self.0))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.dice().fraction()
    }
}

/// Fixes the outcomes of some random decisions, and records every roll. Rehearse uses this to try
/// both outcomes of each roll.
#[derive(Debug, Default)]
pub struct FixedRolls {
    fixed: BTreeMap<Dice, bool>,
    rolled: Mutex<Vec<(Dice, bool)>>,
}

impl FixedRolls {
    pub fn new(fixed: BTreeMap<Dice, bool>) -> Self {
        Self { fixed, rolled: Mutex::default() }
    }

    pub(crate) fn outcome(&self, roll: Dice, by_seed: bool) -> bool {
        let outcome = self.fixed.get(&roll).copied().unwrap_or(by_seed);
        let mut rolled = self.rolled.lock().unwrap_or_else(PoisonError::into_inner);
        if !rolled.iter().rev().any(|(own, _)| *own == roll) {
            rolled.push((roll, outcome));
        }
        outcome
    }

    /// Picks one of `count` outcomes, by halving them with one roll after another.
    pub(crate) fn position(&self, roll: Dice, count: u64, by_seed: u64) -> u64 {
        let (mut low, mut high) = (0, count);
        while high - low > 1 {
            let middle = low.midpoint(high);
            match self.outcome(roll.with(middle), by_seed >= middle) {
                true => low = middle,
                false => high = middle,
            }
        }
        low
    }

    /// Each roll so far and its outcome, in order.
    pub fn rolled(&self) -> Vec<(Dice, bool)> {
        self.rolled.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_splitmix64() {
        let mut stream = RandomStream(0);
        let draws = [stream.dice(), stream.dice()];
        assert_eq!(draws, [Dice(0xe220_a839_7b1d_cdaf), Dice(0x6e78_9e6a_a1b9_65f4)]);
    }
}
