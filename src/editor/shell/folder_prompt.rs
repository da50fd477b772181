//! Asks for a project's folder, or for what is to be checked, imported or exported.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::path_field::{PathField, Picks, beside};
use crate::editor::importing::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    New,
    Open,
    SaveAs,
    Check,
    Import(Format),
    /// With `replaces`, the user has agreed to write over a file that is there.
    Export {
        replaces: bool,
    },
}

impl Purpose {
    fn is_reading(self) -> bool {
        matches!(self, Self::Open | Self::Check | Self::Import(_))
    }

    fn picks(self) -> Picks {
        match self {
            Self::New | Self::Open | Self::SaveAs => Picks::Folder,
            Self::Check => Picks::File(&["json"]),
            Self::Import(format) => format.about().extensions.map_or(Picks::Folder, Picks::File),
            Self::Export { .. } => Picks::NewFile,
        }
    }
}

pub struct FolderPrompt {
    pub purpose: Purpose,
    pub field: PathField,
}

impl FolderPrompt {
    /// `name` is what a new folder or file is called at first.
    pub fn new(purpose: Purpose, near: Option<&Path>, name: &str) -> Self {
        let parent = beside(near);
        let mut path = parent.join(if purpose.is_reading() { "" } else { name });
        let mut number = 1;
        while matches!(purpose, Purpose::New | Purpose::SaveAs) && path.exists() {
            number += 1;
            path = parent.join(format!("{name} {number}"));
        }
        Self { purpose, field: PathField::new(purpose.picks(), &path) }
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
            Purpose::Import(format) => (format.about().title, format.about().hint, "Next"),
            Purpose::Export { .. } => {
                ("Export this cutscene", "It is written as contract JSON.", "Export")
            }
        }
    }

    pub fn path(&self) -> PathBuf {
        self.field.path()
    }

    /// Says whether Enter was pressed in the field.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let (title, advice, _) = self.wording();
        ui.weak(advice);
        self.field.show(ui, title)
    }
}
