//! Progress reports and cancellation, for long work on several threads.

use std::sync::atomic::{AtomicU64, Ordering};

/// A callback that gets the finished share of the work, from 0 to 1, on any thread. Returning
/// `None` cancels the work.
pub type Progress<'a> = &'a (dyn Fn(f32) -> Option<()> + Sync);

/// Shares are counted in whole parts, so that threads can add them atomically.
const PARTS: f64 = (1_u64 << 40) as f64;

/// Adds up the progress of several threads, and passes it to a [`Progress`] callback.
pub(crate) struct ProgressMeter<'a> {
    progress: Progress<'a>,
    done: AtomicU64,
}

impl<'a> ProgressMeter<'a> {
    pub fn new(progress: Progress<'a>) -> Self {
        Self { progress, done: AtomicU64::new(0) }
    }

    pub fn add(&self, share: f64) -> Option<()> {
        self.done.fetch_add((share * PARTS) as u64, Ordering::Relaxed);
        self.report()
    }

    /// Call this at each tick of a run, so that even a long run can be cancelled.
    pub fn check_cancelled(&self, run: &crate::Run) -> Option<()> {
        if run.simulation().now().0 % 256 == 255 { self.report() } else { Some(()) }
    }

    fn report(&self) -> Option<()> {
        (self.progress)((self.done.load(Ordering::Relaxed) as f64 / PARTS).min(1.0) as f32)
    }
}
