//! A path that can be browsed for, and always typed, since a desktop may have no file dialog.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc;

use egui::{Key, TextEdit, Ui};

use crate::editor::theme::{self, size};
use crate::editor::widgets;

/// What a path must lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    Folder,
    /// An existing file with one of these extensions.
    File(&'static [&'static str]),
    NewFile,
}

/// A text field for a path, with a Browse button.
pub struct PathField {
    /// Why the last path was refused.
    pub error: Option<String>,
    kind: PathKind,
    text: String,
    is_fresh: bool,
    browsing: Option<mpsc::Receiver<Option<PathBuf>>>,
}

/// The folder in which to begin: the one that holds the project.
pub fn parent_folder(project: Option<&Path>) -> PathBuf {
    project
        .and_then(Path::parent)
        .map(Path::to_owned)
        .or_else(std::env::home_dir)
        .unwrap_or_default()
}

impl PathField {
    pub fn new(kind: PathKind, path: &Path) -> Self {
        Self { error: None, kind, text: path.display().to_string(), is_fresh: true, browsing: None }
    }

    pub fn path(&self) -> PathBuf {
        let typed = self.text.trim().trim_matches('"');
        let in_home =
            typed.strip_prefix('~').and_then(|rest| rest.strip_prefix(std::path::is_separator));
        let in_home = in_home.zip(std::env::home_dir());
        in_home.map_or_else(|| typed.into(), |(rest, home)| home.join(rest))
    }

    /// Says whether Enter was pressed in the field.
    pub fn show(&mut self, ui: &mut Ui, title: &str) -> bool {
        let (id, noun) =
            (egui::Id::new("path"), if self.kind == PathKind::Folder { "folder" } else { "file" });
        widgets::focus_once(ui, id, &self.text, &mut self.is_fresh);
        let row = ui.horizontal(|ui| {
            let field =
                TextEdit::singleline(&mut self.text).id(id).margin(size::GAP).return_key(None);
            let field = ui.add(field.desired_width(ui.available_width() - size::LABEL_COLUMN));
            widgets::name_field(&field, &format!("Path of the {noun}"));
            if ui.add_enabled(self.browsing.is_none(), egui::Button::new("Browse…")).clicked() {
                self.browse(ui.ctx().clone(), title);
            }
            field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        });
        if let Some(chosen) = self.browsing.as_ref().and_then(|browsing| browsing.try_recv().ok()) {
            self.browsing = None;
            self.error = chosen
                .is_none()
                .then(|| format!("No {noun} was chosen. If no dialog appeared, type the path."));
            self.text = chosen.map_or(self.text.clone(), |chosen| chosen.display().to_string());
        }
        if let Some(error) = &self.error {
            widgets::prose_label(ui, theme::colours(ui.ctx()).error, error);
        }
        row.inner
    }

    fn browse(&mut self, ctx: egui::Context, title: &str) {
        let ((sender, receiver), dialog) =
            (mpsc::channel(), rfd::AsyncFileDialog::new().set_title(title));
        let name = self.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let chosen: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match self.kind
        {
            PathKind::Folder => Box::pin(dialog.pick_folder()),
            PathKind::File(ends) => Box::pin(dialog.add_filter(ends.join(", "), ends).pick_file()),
            PathKind::NewFile => Box::pin(dialog.set_file_name(name).save_file()),
        };
        std::thread::spawn(move || {
            let _ = sender.send(pollster::block_on(chosen).map(|chosen| chosen.path().to_owned()));
            ctx.request_repaint();
        });
        self.browsing = Some(receiver);
    }
}
