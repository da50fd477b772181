//! Asks for a project's folder, or for what is to be checked, imported or exported.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::path_field::{PathField, PathKind, parent_folder};
use crate::editor::import_source::Format;

/// What a path is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathPurpose {
    New,
    Open,
    SaveAs,
    Check,
    Import(Format),
    /// With `replaces`, the user has agreed to write over a file that is there.
    Export {
        replaces: bool,
    },
    ExportCompact {
        replaces: bool,
    },
}

impl PathPurpose {
    fn is_reading(self) -> bool {
        matches!(self, Self::Open | Self::Check | Self::Import(_))
    }

    fn kind(self) -> PathKind {
        match self {
            Self::New | Self::Open | Self::SaveAs => PathKind::Folder,
            Self::Check => PathKind::File(&["json"]),
            Self::Import(format) => {
                format.info().extensions.map_or(PathKind::Folder, PathKind::File)
            }
            Self::Export { .. } | Self::ExportCompact { .. } => PathKind::NewFile,
        }
    }
}

/// The dialog that asks for one path.
pub struct PathPrompt {
    pub purpose: PathPurpose,
    pub field: PathField,
}

impl PathPrompt {
    /// `name` is what a new folder or file is called at first.
    pub fn new(purpose: PathPurpose, near: Option<&Path>, name: &str) -> Self {
        let parent = parent_folder(near);
        let mut path = parent.join(if purpose.is_reading() { "" } else { name });
        let mut number = 1;
        while matches!(purpose, PathPurpose::New | PathPurpose::SaveAs) && path.exists() {
            number += 1;
            path = parent.join(format!("{name} {number}"));
        }
        Self { purpose, field: PathField::new(purpose.kind(), &path) }
    }

    /// The title, what is asked for, and the verb of the button.
    pub fn texts(&self) -> (&'static str, &'static str, &'static str) {
        match self.purpose {
            PathPurpose::New => (
                "New project",
                "A project is a folder. Choose a new one, or an empty one.",
                "Create",
            ),
            PathPurpose::Open => {
                ("Open project", "Choose the folder that holds its greenroom.ron.", "Open")
            }
            PathPurpose::SaveAs => (
                "Save to a folder",
                "Choose a new folder, or an empty one. You will go on working there.",
                "Save here",
            ),
            PathPurpose::Check => (
                "Check a cutscene's JSON",
                "The file is checked against the cutscene contract and this project.",
                "Check",
            ),
            PathPurpose::Import(format) => (format.info().title, format.info().hint, "Next"),
            PathPurpose::Export { .. } => {
                ("Export this cutscene", "The cutscene is written as contract JSON.", "Export")
            }
            PathPurpose::ExportCompact { .. } => (
                "Export for a game",
                "The project is written as one compact file, without its notes, comments and takes.",
                "Export",
            ),
        }
    }

    pub fn path(&self) -> PathBuf {
        self.field.path()
    }

    /// Says whether Enter was pressed in the field.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let (title, advice, _) = self.texts();
        ui.weak(advice);
        self.field.show(ui, title)
    }
}
