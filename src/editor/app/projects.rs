//! Goes from one project to another.

use std::path::Path;

use egui::{Context, ViewportCommand};
use greenroom_files::{Folder, FolderError, FolderScan};
use greenroom_model::{Address, FilePath};

use super::{Editor, saving};
use crate::editor::Preferences;
use crate::editor::session::Session;
use crate::editor::shell::dialog::{Departure, Dialog};
use crate::starter;

impl Editor {
    pub(super) fn switch_to(&mut self, session: Session) {
        let mut old = std::mem::replace(&mut self.session, session);
        old.remember_layout();
        old.give_up_work();
        self.errands = saving::Errands::default();
        self.remember_project();
    }

    pub(super) fn remember_project(&mut self) {
        if let Some(folder) = &self.session.folder {
            self.preferences.remember(folder.root());
        }
    }

    pub(super) fn ask_to_leave(&mut self, ctx: &Context, departure: Departure) {
        if self.session.history.unsaved().is_empty() {
            return self.leave(ctx, departure);
        }
        self.dialog = Some(Dialog::Unsaved(departure));
    }

    pub(super) fn leave(&mut self, ctx: &Context, departure: Departure) {
        self.session.remember_layout();
        match departure {
            Departure::Prompt(purpose) => self.prompt(purpose),
            Departure::Demo => self.switch_to(load_demo(&self.preferences)),
            Departure::Open(path) => match load(&path) {
                Ok(session) => self.switch_to(session),
                Err(error) => {
                    self.dialog = Some(Dialog::Failure {
                        title: "The project could not be opened",
                        reason: error.to_string(),
                    })
                }
            },
            Departure::Quit => {
                self.session.give_up_work();
                self.closing.is_allowed = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}

pub(super) fn load(path: &Path) -> Result<Session, FolderError> {
    let (folder, file) = Folder::around(path)?;
    // This comes first, since unsaved work is recovered against what the files then hold.
    let recovered = folder.has_unfinished_change().then(|| folder.begin());
    let scan = folder.scan(&FolderScan::default());
    let mut session = Session::new(scan.project()?, Some(folder.clone()));
    session.move_into(folder, scan);
    if let Some(file) = file.filter(|file| *file != FilePath::project()) {
        session.reveal(&Address::root(&file));
    }
    match recovered {
        Some(Ok(transaction)) => session.note_interrupted(&transaction),
        Some(Err(failure)) => {
            session.interrupted =
                Some(format!("A change to several files is unfinished: {failure}."));
        }
        None => {}
    }
    Ok(session)
}

pub(super) fn load_demo(preferences: &Preferences) -> Session {
    let mut session = Session::new(starter::demo(), None);
    if let Some(shelf) = preferences.shelf() {
        session.keep_work_on(shelf);
    }
    session
}
