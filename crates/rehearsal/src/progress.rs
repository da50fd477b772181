//! How long work on several threads tells how far it has come, and learns that it is to stop.

use std::sync::atomic::{AtomicU64, Ordering};

/// It is told the share that is done, from 0 to 1, on any thread. `None` cancels the work.
pub type Progress<'a> = &'a (dyn Fn(f32) -> Option<()> + Sync);

/// Shares are counted in these parts of the whole.
const PARTS: f64 = (1_u64 << 40) as f64;

pub(crate) struct Meter<'a> {
    progress: Progress<'a>,
    done: AtomicU64,
}

impl<'a> Meter<'a> {
    pub fn new(progress: Progress<'a>) -> Self {
        Self { progress, done: AtomicU64::new(0) }
    }

    pub fn add(&self, share: f64) -> Option<()> {
        self.done.fetch_add((share * PARTS) as u64, Ordering::Relaxed);
        self.report()
    }

    /// Called at each tick of a run, so that even a long one can be cancelled.
    pub fn pulse(&self, run: &crate::Run) -> Option<()> {
        if run.simulation().now().0 % 256 == 255 { self.report() } else { Some(()) }
    }

    fn report(&self) -> Option<()> {
        (self.progress)((self.done.load(Ordering::Relaxed) as f64 / PARTS).min(1.0) as f32)
    }
}
