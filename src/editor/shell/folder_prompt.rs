//! Asks for a folder. The path can always be typed, since a desktop may have no file dialog.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use egui::{Key, TextEdit, Ui};

use crate::editor::theme::{self, size};
use crate::editor::widgets;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    New,
    Open,
    SaveAs,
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
    /// `name` is what a new folder is called at first.
    pub fn new(purpose: Purpose, near: Option<&Path>, name: &str) -> Self {
        let parent = near
            .and_then(Path::parent)
            .map(Path::to_owned)
            .or_else(std::env::home_dir)
            .unwrap_or_default();
        let mut path = parent.join(if purpose == Purpose::Open { "" } else { name });
        let mut number = 1;
        while purpose != Purpose::Open && path.exists() {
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
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_fresh) {
            widgets::select_all_text(ui.ctx(), id, &self.path);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let row = ui.horizontal(|ui| {
            let field =
                TextEdit::singleline(&mut self.path).id(id).margin(size::GAP).return_key(None);
            let field = ui.add(field.desired_width(ui.available_width() - size::LABEL_COLUMN));
            widgets::name_field(&field, "Folder");
            if ui.add_enabled(self.browsing.is_none(), egui::Button::new("Browse…")).clicked() {
                self.browse(ui.ctx().clone());
            }
            field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        });
        if let Some(chosen) = self.browsing.as_ref().and_then(|browsing| browsing.try_recv().ok()) {
            self.browsing = None;
            self.complaint = chosen
                .is_none()
                .then(|| "No folder was chosen. If no dialog appeared, type the path.".to_owned());
            self.path = chosen.map_or(self.path.clone(), |chosen| chosen.display().to_string());
        }
        if let Some(complaint) = &self.complaint {
            ui.colored_label(theme::colours(ui.ctx()).error, complaint);
        }
        row.inner
    }

    fn browse(&mut self, ctx: egui::Context) {
        let (sender, receiver) = mpsc::channel();
        let dialog = rfd::AsyncFileDialog::new().set_title(self.wording().0).pick_folder();
        std::thread::spawn(move || {
            let _ = sender.send(pollster::block_on(dialog).map(|folder| folder.path().to_owned()));
            ctx.request_repaint();
        });
        self.browsing = Some(receiver);
    }
}
