//! Keeps this window's unsaved work in a recovery file, and finds what other windows have left.

use std::collections::VecDeque;
use std::task::Poll;

use egui::Context;
use greenroom_files::{AbandonedWork, FolderError, RecoveryDir, RecoveryWriter};
use greenroom_model::{FilePath, History, HistorySnapshot};

use crate::editor::job::Job;

/// The recovery file of this window, and the work that was found in those of other windows.
#[derive(Default)]
pub struct Autosave {
    /// The place in which the recovery file is to be started, in the next frame.
    recovery_dir: Option<RecoveryDir>,
    recovery: Option<RecoveryWriter>,
    kept: Option<HistorySnapshot>,
    search: Option<Job<Vec<Result<AbandonedWork, FolderError>>>>,
    offers: VecDeque<AbandonedWork>,
}

impl Autosave {
    /// Keeps unsaved work in a new place, and deletes the old recovery file.
    pub fn start_in(&mut self, recovery_dir: RecoveryDir) {
        self.discard();
        self.recovery_dir = Some(recovery_dir);
    }

    /// Deletes this window's recovery file. The files of other windows stay on disk.
    pub fn discard(&mut self) {
        if let Some(recovery) = std::mem::take(self).recovery {
            recovery.discard();
        }
    }

    /// Waits until the unsaved work is in the recovery file, which stays for the next window.
    pub fn flush_and_close(&mut self) {
        drop(std::mem::take(self));
    }

    /// Writes the unsaved work in the background. Returns a message for the user if something
    /// fails.
    pub fn update(&mut self, ctx: &Context, history: &History) -> Option<String> {
        let Self { recovery_dir, recovery, kept, search, offers } = self;
        let snapshot = history.snapshot();
        if let Some(recovery_dir) = recovery_dir.take() {
            let (window, opened) = (ctx.clone(), snapshot.clone());
            *recovery =
                Some(RecoveryWriter::start(recovery_dir.clone(), move || window.request_repaint()));
            *search = Some(Job::start(ctx, move |_| Some(recovery_dir.abandoned(&opened))));
        }
        let recovery = recovery.as_mut()?;
        if !kept.as_ref().is_some_and(|kept| kept.is_same(&snapshot)) {
            recovery.keep(kept.insert(snapshot).clone());
        }
        let mut error = recovery
            .failure()
            .map(|failure| format!("Autosave is not working, so save often. {failure}"));
        if let Poll::Ready(Some(found)) = Job::finish(search) {
            for work in found {
                match work {
                    Ok(work) => offers.push_back(work),
                    Err(failure) => error = Some(failure.to_string()),
                }
            }
            ctx.request_repaint();
        }
        error.inspect(|_| ctx.request_repaint())
    }

    /// Work that a window left unsaved.
    pub fn offer(&self) -> Option<&AbandonedWork> {
        self.offers.front()
    }

    /// Merges the offered work into the project, and returns the files that it changed. `None`
    /// means that nothing is on offer. After an error, the offer stays.
    pub fn accept_offer(&mut self, history: &mut History) -> Option<Result<Vec<FilePath>, String>> {
        let recovery = self.recovery.as_mut()?;
        if let Err(refusal) = history.recover("Recover unsaved work", &self.offers.front()?.work) {
            return Some(Err(refusal.to_string()));
        }
        let offer = self.offers.pop_front()?;
        let files = offer.work.iter().map(|work| work.file.clone()).collect();
        recovery.absorb(history.snapshot(), offer);
        Some(Ok(files))
    }

    pub fn decline_offer(&mut self) {
        if let Some(offer) = self.offers.pop_front() {
            offer.discard();
        }
    }
}
