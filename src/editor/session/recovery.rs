//! Keeps this window's unsaved work against a crash, and holds what other windows have left.

use std::collections::VecDeque;
use std::task::Poll;

use egui::Context;
use greenroom_files::{AbandonedWork, FolderError, RecoveryDir, RecoveryWriter};
use greenroom_model::Baseline;

use super::{Notice, Session};
use crate::editor::job::Job;

#[derive(Default)]
pub(super) struct Safekeeping {
    /// Where to begin, on the next frame.
    shelf: Option<RecoveryDir>,
    recovery: Option<RecoveryWriter>,
    kept: Option<Baseline>,
    search: Option<Job<Vec<Result<AbandonedWork, FolderError>>>>,
    offers: VecDeque<AbandonedWork>,
}

impl Session {
    /// Whatever was kept elsewhere has been saved.
    pub fn keep_work_on(&mut self, shelf: RecoveryDir) {
        self.give_up_work();
        self.safekeeping.shelf = Some(shelf);
    }

    /// The user leaves, and has saved or chosen not to. Offers that were put off stay on disk.
    pub fn give_up_work(&mut self) {
        if let Some(recovery) = std::mem::take(&mut self.safekeeping).recovery {
            recovery.discard();
        }
    }

    /// Waits until the unsaved work is in the recovery file, which stays for the next window.
    pub fn leave_work_behind(&mut self) {
        drop(std::mem::take(&mut self.safekeeping));
    }

    pub fn keep_work_safe(&mut self, ctx: &Context) {
        let (Safekeeping { shelf, recovery, kept, search, offers }, baseline) =
            (&mut self.safekeeping, self.history.baseline());
        if let Some(shelf) = shelf.take() {
            let (window, opened) = (ctx.clone(), baseline.clone());
            *recovery =
                Some(RecoveryWriter::start(shelf.clone(), move || window.request_repaint()));
            *search = Some(Job::start(ctx, move |_| Some(shelf.abandoned(&opened))));
        }
        let Some(recovery) = recovery else { return };
        if !kept.as_ref().is_some_and(|kept| kept.is_same(&baseline)) {
            recovery.keep(kept.insert(baseline).clone());
        }
        let mut complaint = recovery.failure().map(|failure| {
            format!("Unsaved work would not survive a crash, so save often. {failure}")
        });
        if let Poll::Ready(Some(found)) = Job::finish(search) {
            for work in found {
                match work {
                    Ok(work) => offers.push_back(work),
                    Err(failure) => complaint = Some(failure.to_string()),
                }
            }
            ctx.request_repaint();
        }
        if let Some(complaint) = complaint {
            self.notice = Some(Notice::Refused(complaint));
            ctx.request_repaint();
        }
    }

    /// Work that a window left unsaved.
    pub fn offer(&self) -> Option<&AbandonedWork> {
        self.safekeeping.offers.front()
    }

    /// Says whether the work came back.
    pub fn accept_offer(&mut self) -> bool {
        let Safekeeping { recovery: Some(recovery), offers, .. } = &mut self.safekeeping else {
            return false;
        };
        let Some(offer) = offers.pop_front() else { return false };
        if let Err(refusal) = self.history.recover("Recover unsaved work", &offer.work) {
            self.notice = Some(Notice::Refused(format!("Nothing was recovered: {refusal}")));
            offers.push_front(offer);
            return false;
        }
        let mut files = offer.work.iter().map(|work| &work.file);
        let shown = files.find(|file| self.history.project().file(file).is_some()).cloned();
        recovery.absorb(self.history.baseline(), offer);
        if let Some(file) = shown {
            self.reveal(&greenroom_model::Address::root(&file));
        }
        self.notice = Some(Notice::Done("Your work is back, and not saved yet".to_owned()));
        self.forget_what_is_gone();
        self.look_again();
        true
    }

    pub fn decline_offer(&mut self) {
        if let Some(offer) = self.safekeeping.offers.pop_front() {
            offer.discard();
        }
    }
}
