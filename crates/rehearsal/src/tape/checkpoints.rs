//! The moments from which a seek sets out. As a run grows long they are thinned, so that they
//! stay evenly spread and within their room.

use std::cmp::Reverse;

use greenroom_model::units::Ticks;
use greenroom_world::{Simulation, Snapshot};

const FIRST_INTERVAL: u32 = 25;
/// Half an hour then has one for every five seconds.
const MOST: usize = 400;
/// In bytes of [`Snapshot::weight`].
const ROOM: usize = 40 << 20;
/// A tick that does this much to the shrunk takes as long as dozens of others.
const SLOW_TICK: u64 = 2000;
/// So many of the slowest ticks are never played again by a seek.
const MOST_SLOW: usize = 24;

#[derive(Clone, Debug)]
struct Checkpoint {
    at: Ticks,
    snapshot: Snapshot,
    /// What its own tick added to the simulation's upheaval.
    effort: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Checkpoints {
    /// In the order of their ticks.
    kept: Vec<Checkpoint>,
    interval: u32,
    upheaval: u64,
}

impl Default for Checkpoints {
    fn default() -> Self {
        Self { kept: Vec::new(), interval: FIRST_INTERVAL, upheaval: 0 }
    }
}

impl Checkpoints {
    /// Called after each tick that is played for the first time.
    pub fn note(&mut self, simulation: &Simulation) {
        let (at, upheaval) = (simulation.now(), simulation.upheaval());
        let effort = upheaval - std::mem::replace(&mut self.upheaval, upheaval);
        if self.kept.is_empty() || at.0.is_multiple_of(self.interval) || effort >= SLOW_TICK {
            self.kept.push(Checkpoint { at, snapshot: simulation.snapshot(), effort });
            let weight: usize = self.kept.iter().map(|kept| kept.snapshot.weight()).sum();
            if self.kept.len() > MOST || weight > ROOM {
                self.thin();
            }
        }
    }

    /// Halves them. The first always stays.
    fn thin(&mut self) {
        let slow = self.kept.iter().filter(|kept| kept.effort >= SLOW_TICK);
        let mut slowest: Vec<_> = slow.map(|kept| (Reverse(kept.effort), kept.at)).collect();
        slowest.sort_unstable();
        slowest.truncate(MOST_SLOW.min(self.kept.len() / 4));
        let (first, last) = (self.kept[0].at, self.kept[self.kept.len() - 1].at);
        // A burst of slow ticks early in a run is no reason to space out the others.
        if (last - first).0 / self.interval >= self.kept.len() as u32 / 2 {
            self.interval = self.interval.saturating_mul(2);
        }
        self.kept.retain(|kept| {
            kept.at == first
                || kept.at.0.is_multiple_of(self.interval)
                || slowest.iter().any(|(_, at)| *at == kept.at)
        });
    }

    /// The last that is not after `tick`, or else the first.
    pub fn nearest(&self, tick: Ticks) -> Option<(Ticks, &Snapshot)> {
        let position = self.kept.partition_point(|kept| kept.at <= tick).saturating_sub(1);
        self.kept.get(position).map(|kept| (kept.at, &kept.snapshot))
    }

    pub fn forget_after(&mut self, simulation: &Simulation) {
        self.kept.retain(|kept| kept.at <= simulation.now());
        self.upheaval = simulation.upheaval();
        let is_sparse = |interval| simulation.now().0 / interval < MOST as u32 / 4;
        while self.interval > FIRST_INTERVAL && is_sparse(self.interval) {
            self.interval /= 2;
        }
    }
}
