//! Asks for a folder or a file. The path can always be typed, since a desktop may have no file dialog.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc;

use egui::{Key, TextEdit, Ui};

use crate::editor::theme::{self, size};
use crate::editor::widgets;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    New,
    Open,
    SaveAs,
    Check,
    Import,
    /// With `replaces`, the user has agreed to write over a file that is there.
    Export {
        replaces: bool,
    },
}

impl Purpose {
    fn is_reading(self) -> bool {
        matches!(self, Self::Open | Self::Check | Self::Import)
    }

    fn noun(self) -> &'static str {
        if matches!(self, Self::New | Self::Open | Self::SaveAs) { "folder" } else { "file" }
    }
}

pub struct FolderPrompt {
    pub purpose: Purpose,
    /// Why the last path would not do.
    pub complaint: Option<String>,
    path: String,
    is_fresh: bool,
    browsing: Option<mpsc::Receiver<Option<PathBuf>>>,
}

impl FolderPrompt {
    /// `name` is what a new folder or file is called at first.
    pub fn new(purpose: Purpose, near: Option<&Path>, name: &str) -> Self {
        let parent = near
            .and_then(Path::parent)
            .map(Path::to_owned)
            .or_else(std::env::home_dir)
            .unwrap_or_default();
        let mut path = parent.join(if purpose.is_reading() { "" } else { name });
        let mut number = 1;
        while matches!(purpose, Purpose::New | Purpose::SaveAs) && path.exists() {
            number += 1;
            path = parent.join(format!("{name} {number}"));
        }
        Self {
            purpose,
            complaint: None,
            path: path.display().to_string(),
            is_fresh: true,
            browsing: None,
        }
    }

    /// The title, what is asked for, and the verb of the button.
    pub fn wording(&self) -> (&'static str, &'static str, &'static str) {
        match self.purpose {
            Purpose::New => (
                "New project",
                "A project is a folder. Choose a new one, or an empty one.",
                "Create",
            ),
            Purpose::Open => {
                ("Open project", "Choose the folder that holds its greenroom.ron.", "Open")
            }
            Purpose::SaveAs => (
                "Save to a folder",
                "Choose a new folder, or an empty one. You will go on working there.",
                "Save here",
            ),
            Purpose::Check => (
                "Check a cutscene's JSON",
                "It is held against the contract and this project.",
                "Check",
            ),
            Purpose::Import => (
                "Import a cutscene",
                "Choose a file of contract JSON, or drop one on the window.",
                "Next",
            ),
            Purpose::Export { .. } => {
                ("Export this cutscene", "It is written as contract JSON.", "Export")
            }
        }
    }

    pub fn path(&self) -> PathBuf {
        let typed = self.path.trim().trim_matches('"');
        let in_home = typed.strip_prefix("~/").zip(std::env::home_dir());
        in_home.map_or_else(|| typed.into(), |(rest, home)| home.join(rest))
    }

    /// Says whether Enter was pressed in the field.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        ui.weak(self.wording().1);
        let id = egui::Id::new("folder");
        widgets::focus_at_first(ui, id, &self.path, &mut self.is_fresh);
        let row = ui.horizontal(|ui| {
            let field =
                TextEdit::singleline(&mut self.path).id(id).margin(size::GAP).return_key(None);
            let field = ui.add(field.desired_width(ui.available_width() - size::LABEL_COLUMN));
            widgets::name_field(&field, &format!("Path of the {}", self.purpose.noun()));
            if ui.add_enabled(self.browsing.is_none(), egui::Button::new("Browse…")).clicked() {
                self.browse(ui.ctx().clone());
            }
            field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        });
        if let Some(chosen) = self.browsing.as_ref().and_then(|browsing| browsing.try_recv().ok()) {
            self.browsing = None;
            self.complaint = chosen.is_none().then(|| {
                format!(
                    "No {} was chosen. If no dialog appeared, type the path.",
                    self.purpose.noun()
                )
            });
            self.path = chosen.map_or(self.path.clone(), |chosen| chosen.display().to_string());
        }
        if let Some(complaint) = &self.complaint {
            ui.colored_label(theme::colours(ui.ctx()).error, complaint);
        }
        row.inner
    }

    fn browse(&mut self, ctx: egui::Context) {
        let (sender, receiver) = mpsc::channel();
        let (dialog, purpose) =
            (rfd::AsyncFileDialog::new().set_title(self.wording().0), self.purpose);
        let name = self.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let chosen: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match purpose {
            Purpose::New | Purpose::Open | Purpose::SaveAs => Box::pin(dialog.pick_folder()),
            Purpose::Check | Purpose::Import => {
                Box::pin(dialog.add_filter("JSON", &["json"]).pick_file())
            }
            Purpose::Export { .. } => Box::pin(dialog.set_file_name(name).save_file()),
        };
        std::thread::spawn(move || {
            let _ = sender.send(pollster::block_on(chosen).map(|chosen| chosen.path().to_owned()));
            ctx.request_repaint();
        });
        self.browsing = Some(receiver);
    }
}
