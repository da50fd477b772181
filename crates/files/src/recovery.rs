//! Keeps unsaved work on disk, so that it outlives a crash.

mod dir;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use greenroom_model::HistorySnapshot;

use crate::{FolderError, Result};
use dir::RecoveryFile;
pub use dir::{AbandonedWork, RecoveryDir};

/// The most work that a crash can cost, and the least time between two writes.
const INTERVAL: Duration = Duration::from_secs(1);

/// Writes one window's recovery file on a background thread. Dropping the writer leaves the file,
/// with the latest work in it, for the next window to offer.
pub struct RecoveryWriter {
    messages: Option<Sender<Message>>,
    failures: Receiver<FolderError>,
    writer: Option<JoinHandle<()>>,
}

enum Message {
    Keep(HistorySnapshot),
    Absorb(HistorySnapshot, AbandonedWork),
    Discard,
}

impl RecoveryWriter {
    /// Starts the writer. Its thread calls `wake` when there is a [`failure`](Self::failure) to
    /// report.
    pub fn start(dir: RecoveryDir, wake: impl Fn() + Send + 'static) -> Self {
        let ((messages, inbox), (outbox, failures)) = (mpsc::channel(), mpsc::channel());
        let writer = std::thread::spawn(move || {
            let mut is_failing = false;
            Writer { dir, recovery_file: None, pending: None, absorbed: Vec::new() }.run(
                &inbox,
                |outcome| {
                    let was_failing = std::mem::replace(&mut is_failing, outcome.is_err());
                    if outcome.is_err_and(|failure| !was_failing && outbox.send(failure).is_ok()) {
                        wake();
                    }
                },
            );
        });
        Self { messages: Some(messages), failures, writer: Some(writer) }
    }

    /// Keeps what is unsaved in this state of the project, in place of what was kept before.
    pub fn keep(&self, snapshot: HistorySnapshot) {
        self.send(Message::Keep(snapshot));
    }

    /// Keeps this state of the project, which includes the `restored` work, and then deletes that
    /// work's old recovery file.
    pub fn absorb(&self, snapshot: HistorySnapshot, restored: AbandonedWork) {
        self.send(Message::Absorb(snapshot, restored));
    }

    /// Deletes the recovery file, because the user has chosen to leave without saving.
    pub fn discard(self) {
        self.send(Message::Discard);
    }

    /// Why work is not being kept. A failure is reported once, and again only after a write has
    /// succeeded.
    pub fn failure(&self) -> Option<FolderError> {
        self.failures.try_recv().ok()
    }

    fn send(&self, message: Message) {
        let _ = self.messages.as_ref().map(|messages| messages.send(message));
    }
}

impl Drop for RecoveryWriter {
    fn drop(&mut self) {
        self.messages = None;
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

struct Writer {
    dir: RecoveryDir,
    /// The file exists only while something is unsaved.
    recovery_file: Option<RecoveryFile>,
    pending: Option<HistorySnapshot>,
    absorbed: Vec<AbandonedWork>,
}

impl Writer {
    #[expect(clippy::disallowed_methods, reason = "this paces writing, and is no part of a step")]
    fn run(mut self, messages: &Receiver<Message>, mut report: impl FnMut(Result<()>)) {
        let mut due = Instant::now();
        loop {
            let wait = due.saturating_duration_since(Instant::now());
            let message = match self.pending {
                None => messages.recv().map_err(RecvTimeoutError::from),
                Some(_) if wait.is_zero() => Err(RecvTimeoutError::Timeout),
                Some(_) => messages.recv_timeout(wait),
            };
            match message {
                Ok(Message::Keep(snapshot)) => self.pending = Some(snapshot),
                Ok(Message::Absorb(snapshot, restored)) => {
                    self.pending = Some(snapshot);
                    self.absorbed.push(restored);
                }
                Ok(Message::Discard) => {
                    self.absorbed.into_iter().for_each(AbandonedWork::discard);
                    return self.recovery_file.into_iter().for_each(RecoveryFile::remove);
                }
                Err(RecvTimeoutError::Timeout) => {
                    report(self.write());
                    due = Instant::now() + INTERVAL;
                }
                Err(RecvTimeoutError::Disconnected) => return report(self.write()),
            }
        }
    }

    /// Writes the pending work. After a failure, the work stays pending and is tried again.
    fn write(&mut self) -> Result<()> {
        let Some(work) = self.pending.as_ref().map(HistorySnapshot::unsaved) else { return Ok(()) };
        if work.is_empty() {
            self.recovery_file.take().into_iter().for_each(RecoveryFile::remove);
        } else {
            let recovery_file = self.recovery_file.take().filter(RecoveryFile::is_held);
            let recovery_file = recovery_file.map_or_else(|| self.dir.new_file(), Ok)?;
            self.recovery_file.insert(recovery_file).write(&work)?;
        }
        self.pending = None;
        self.absorbed.drain(..).for_each(AbandonedWork::discard);
        Ok(())
    }
}
