//! Lets the user correct a file that is broken on disk, while its last good version stays in use.

use egui::{Id, ScrollArea, Ui};
use greenroom_files::{Folder, FolderError};
use greenroom_model::document::Document;
use greenroom_model::{BrokenVersion, Content, FilePath, Problem};

use super::dialog::{DialogAnswer, buttons};
use crate::editor::session::Session;
use crate::editor::state::disk_watcher::script_fault;
use crate::editor::theme;
use crate::editor::widgets::{self, SourceField};

/// The dialog in which the user edits the text of a broken file.
#[derive(Clone)]
pub struct FixFileDialog {
    file: FilePath,
    on_disk: Document,
    typed: Document,
    problem: Option<Problem>,
    is_placed: bool,
    /// Why the text could not be saved.
    pub error: Option<String>,
}

impl FixFileDialog {
    pub fn new(file: &FilePath, on_disk: &Document) -> Self {
        let (typed, problem) = (on_disk.clone(), problem_of(file, on_disk));
        let (file, on_disk) = (file.clone(), on_disk.clone());
        Self { file, on_disk, typed, problem, is_placed: false, error: None }
    }

    pub fn is_edited(&self) -> bool {
        self.typed != self.on_disk
    }

    /// Whether both dialogs fix the same version of the same file.
    pub fn has_same_text_as(&self, other: &Self) -> bool {
        self.file == other.file && self.on_disk == other.on_disk
    }

    pub fn save(&self, folder: &Folder) -> Result<(), FolderError> {
        folder.save_fix(&self.file, &self.on_disk, &self.typed)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<DialogAnswer> {
        let colours = theme::colours(ui.ctx());
        ui.heading(format!("Fix {}", self.file));
        ui.weak(
            "This is the text on disk. Any unsaved changes of yours are merged into it afterwards.",
        );
        let height = ui.ctx().content_rect().height() * 0.5;
        let field = SourceField {
            id: Id::new("fix file"),
            file: &self.file,
            document: &self.typed,
            problems: &[],
        };
        let mut typed = ui
            .allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
                ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).show(
                    ui,
                    |ui| {
                        let place = self.problem.as_ref().filter(|_| !self.is_placed);
                        field.show(ui, place.map(|problem| problem.position))
                    },
                )
            })
            .inner
            .inner;
        self.is_placed |= !ui.is_sizing_pass();
        match &self.problem {
            Some(problem) => {
                _ = ui.horizontal_top(|ui| {
                    ui.weak(format!("Line {}", problem.position.line));
                    widgets::problem(ui, colours, problem);
                })
            }
            None => _ = ui.weak("The file has no errors now."),
        }
        if let Some(error) = &self.error {
            widgets::prose_label(ui, colours.error, error);
        }
        // The last good version is offered only if it begins with the typed text, so no writing is
        // lost.
        let whole = session.store.history.on_disk(&self.file).and_then(Content::document);
        let whole = whole.filter(|whole| whole.text().starts_with(self.typed.text()));
        if let Some(whole) = whole.filter(|_| self.problem.is_some())
            && ui.button("Restore the missing end of the file").clicked()
        {
            typed = Some(whole.clone());
        }
        if let Some(typed) = typed {
            (self.problem, self.typed) = (problem_of(&self.file, &typed), typed);
            ui.ctx().request_repaint();
        }
        let save = self.problem.is_none().then(|| DialogAnswer::FixFile(self.clone().into()));
        buttons(ui, [("Save this text", save), ("Cancel", Some(DialogAnswer::Dismiss))])
    }
}

fn problem_of(file: &FilePath, document: &Document) -> Option<Problem> {
    BrokenVersion::of(file, document, script_fault).map(|broken| broken.problem)
}
