//! Opens projects, and leaves the one that is open.

use std::path::Path;

use egui::{Context, ViewportCommand};
use greenroom_files::{Folder, FolderError, FolderScan};
use greenroom_model::{Address, FilePath};

use super::{Editor, saving};
use crate::editor::preferences::Preferences;
use crate::editor::session::Session;
use crate::editor::shell::dialog::{Dialog, LeaveTarget};
use crate::editor::views::Views;
use crate::starter;

impl Editor {
    pub(super) fn switch_to(&mut self, session: Session) {
        let mut old = std::mem::replace(&mut self.session, session);
        self.session.id_suffixes = old.id_suffixes;
        old.remember_layout();
        old.autosave.discard();
        self.views = Views::default();
        self.saving = saving::SavingState::default();
        self.remember_project();
    }

    pub(super) fn remember_project(&mut self) {
        if let Some(folder) = &self.session.store.folder {
            self.preferences.remember(folder.root());
        }
    }

    pub(super) fn ask_to_leave(&mut self, ctx: &Context, target: LeaveTarget) {
        if self.session.store.history.unsaved().is_empty() {
            return self.leave(ctx, target);
        }
        self.dialog = Some(Dialog::Unsaved(target));
    }

    pub(super) fn leave(&mut self, ctx: &Context, target: LeaveTarget) {
        self.session.remember_layout();
        match target {
            LeaveTarget::Prompt(purpose) => self.prompt(purpose),
            LeaveTarget::Demo => self.switch_to(load_demo(&self.preferences)),
            LeaveTarget::Open(path) => match load(&path) {
                Ok(session) => self.switch_to(session),
                Err(error) => {
                    self.dialog = Some(Dialog::Failure {
                        title: "The project could not be opened",
                        reason: error.to_string(),
                    })
                }
            },
            LeaveTarget::Quit => {
                self.session.autosave.discard();
                self.closing.is_allowed = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}

pub(super) fn load(path: &Path) -> Result<Session, FolderError> {
    let (folder, file) = Folder::around(path)?;
    // An unfinished change is settled first, since unsaved work is recovered against what the
    // files then hold.
    let recovered = folder.has_unfinished_change().then(|| folder.begin());
    let scan = folder.scan(&FolderScan::default());
    let mut session = Session::new(scan.project()?, Some(folder.clone()));
    session.set_folder(folder, scan);
    if let Some(file) = file.filter(|file| *file != FilePath::project()) {
        session.reveal(&Address::root(&file));
    }
    match recovered {
        Some(Ok(transaction)) => session.store.note_interrupted(&transaction),
        Some(Err(failure)) => {
            session.store.interrupted =
                Some(format!("A change to several files is unfinished: {failure}."));
        }
        None => {}
    }
    Ok(session)
}

pub(super) fn load_demo(preferences: &Preferences) -> Session {
    let mut session = Session::new(starter::demo(), None);
    if let Some(recovery_dir) = preferences.recovery_dir() {
        session.autosave.start_in(recovery_dir);
    }
    session
}
