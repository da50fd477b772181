//! The snapshots from which a seek starts. As a run grows they are thinned, so that they stay
//! evenly spread and within a memory limit.

use std::cmp::Reverse;

use greenroom_model::units::Ticks;
use greenroom_world::{Simulation, Snapshot};

/// The ticks between checkpoints before any thinning.
const FIRST_INTERVAL: u32 = 25;
/// With this many checkpoints, half an hour has one for every five seconds.
const MAX_CHECKPOINTS: usize = 400;
/// The memory limit, in bytes of [`Snapshot::weight`].
const MAX_BYTES: usize = 40 << 20;
/// A tick that does this much work on shrunk actors takes as long as dozens of others.
const SLOW_TICK: u64 = 2000;
/// This many of the slowest ticks keep a checkpoint, so that a seek never replays them.
const MAX_SLOW: usize = 24;

#[derive(Clone, Debug)]
struct Checkpoint {
    at: Ticks,
    snapshot: Snapshot,
    /// How much work this checkpoint's tick did on shrunk actors.
    effort: u64,
}

/// The snapshots of one branch of a run.
#[derive(Clone, Debug)]
pub(super) struct Checkpoints {
    /// The checkpoints, in the order of their ticks.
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
    /// Call this after each tick that is played for the first time.
    pub fn record(&mut self, simulation: &Simulation) {
        let (at, upheaval) = (simulation.now(), simulation.shrunk_writes());
        let effort = upheaval - std::mem::replace(&mut self.upheaval, upheaval);
        if self.kept.is_empty() || at.0.is_multiple_of(self.interval) || effort >= SLOW_TICK {
            self.kept.push(Checkpoint { at, snapshot: simulation.snapshot(), effort });
            let weight: usize = self.kept.iter().map(|kept| kept.snapshot.weight()).sum();
            if self.kept.len() > MAX_CHECKPOINTS || weight > MAX_BYTES {
                self.thin();
            }
        }
    }

    /// Drops about half of the checkpoints. The first always stays.
    fn thin(&mut self) {
        let slow = self.kept.iter().filter(|kept| kept.effort >= SLOW_TICK);
        let mut slowest: Vec<_> = slow.map(|kept| (Reverse(kept.effort), kept.at)).collect();
        slowest.sort_unstable();
        slowest.truncate(MAX_SLOW.min(self.kept.len() / 4));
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

    /// The last checkpoint at or before `tick`, or else the first.
    pub fn nearest(&self, tick: Ticks) -> Option<(Ticks, &Snapshot)> {
        let position = self.kept.partition_point(|kept| kept.at <= tick).saturating_sub(1);
        self.kept.get(position).map(|kept| (kept.at, &kept.snapshot))
    }

    pub fn discard_after(&mut self, simulation: &Simulation) {
        self.kept.retain(|kept| kept.at <= simulation.now());
        self.upheaval = simulation.shrunk_writes();
        let is_sparse = |interval| simulation.now().0 / interval < MAX_CHECKPOINTS as u32 / 4;
        while self.interval > FIRST_INTERVAL && is_sparse(self.interval) {
            self.interval /= 2;
        }
    }
}
