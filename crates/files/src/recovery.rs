//! Keeps unsaved work on disk, so that it outlives a crash.

mod dir;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use greenroom_model::Baseline;

use crate::{FolderError, Result};
use dir::Slot;
pub use dir::{AbandonedWork, RecoveryDir};

/// The most work that a crash can cost, and the least time between two writes.
const INTERVAL: Duration = Duration::from_secs(1);

/// One window's recovery file, which a thread of its own writes. Dropping this leaves the file,
/// with the latest work in it, to be offered back.
pub struct RecoveryWriter {
    orders: Option<Sender<Order>>,
    failures: Receiver<FolderError>,
    writer: Option<JoinHandle<()>>,
}

enum Order {
    Keep(Baseline),
    Absorb(Baseline, AbandonedWork),
    Discard,
}

impl RecoveryWriter {
    /// `wake` is called, on another thread, when there is a [`failure`](Self::failure) to tell.
    pub fn start(dir: RecoveryDir, wake: impl Fn() + Send + 'static) -> Self {
        let ((orders, inbox), (outbox, failures)) = (mpsc::channel(), mpsc::channel());
        let writer = std::thread::spawn(move || {
            let mut is_failing = false;
            Writer { dir, slot: None, pending: None, absorbed: Vec::new() }.run(
                &inbox,
                |outcome| {
                    let was_failing = std::mem::replace(&mut is_failing, outcome.is_err());
                    if outcome.is_err_and(|failure| !was_failing && outbox.send(failure).is_ok()) {
                        wake();
                    }
                },
            );
        });
        Self { orders: Some(orders), failures, writer: Some(writer) }
    }

    /// Keeps what is unsaved in this state of the project, in place of what was kept before.
    pub fn keep(&self, baseline: Baseline) {
        self.order(Order::Keep(baseline));
    }

    /// Removes work that was restored into this state of the project, once that is safe itself.
    pub fn absorb(&self, baseline: Baseline, restored: AbandonedWork) {
        self.order(Order::Absorb(baseline, restored));
    }

    /// The user has chosen to leave without saving.
    pub fn discard(self) {
        self.order(Order::Discard);
    }

    /// Why work is not being kept. It is told once, and again only after a write has succeeded.
    pub fn failure(&self) -> Option<FolderError> {
        self.failures.try_recv().ok()
    }

    fn order(&self, order: Order) {
        let _ = self.orders.as_ref().map(|orders| orders.send(order));
    }
}

impl Drop for RecoveryWriter {
    fn drop(&mut self) {
        self.orders = None;
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

struct Writer {
    dir: RecoveryDir,
    /// There is one only while something is unsaved.
    slot: Option<Slot>,
    pending: Option<Baseline>,
    absorbed: Vec<AbandonedWork>,
}

impl Writer {
    #[expect(clippy::disallowed_methods, reason = "this paces writing, and is no part of a step")]
    fn run(mut self, orders: &Receiver<Order>, mut report: impl FnMut(Result<()>)) {
        let mut due = Instant::now();
        loop {
            let wait = due.saturating_duration_since(Instant::now());
            let order = match self.pending {
                None => orders.recv().map_err(RecvTimeoutError::from),
                Some(_) if wait.is_zero() => Err(RecvTimeoutError::Timeout),
                Some(_) => orders.recv_timeout(wait),
            };
            match order {
                Ok(Order::Keep(baseline)) => self.pending = Some(baseline),
                Ok(Order::Absorb(baseline, restored)) => {
                    self.pending = Some(baseline);
                    self.absorbed.push(restored);
                }
                Ok(Order::Discard) => {
                    self.absorbed.into_iter().for_each(AbandonedWork::discard);
                    return self.slot.into_iter().for_each(Slot::remove);
                }
                Err(RecvTimeoutError::Timeout) => {
                    report(self.write());
                    due = Instant::now() + INTERVAL;
                }
                Err(RecvTimeoutError::Disconnected) => return report(self.write()),
            }
        }
    }

    /// What could not be written stays pending, and is tried again.
    fn write(&mut self) -> Result<()> {
        let Some(work) = self.pending.as_ref().map(Baseline::unsaved) else { return Ok(()) };
        if work.is_empty() {
            self.slot.take().into_iter().for_each(Slot::remove);
        } else {
            let slot = self.slot.take().filter(Slot::is_held);
            let slot = slot.map_or_else(|| self.dir.new_slot(), Ok)?;
            self.slot.insert(slot).write(&work)?;
        }
        self.pending = None;
        self.absorbed.drain(..).for_each(AbandonedWork::discard);
        Ok(())
    }
}
