//! The open project with its undo history, and the folder in which it is saved.

use greenroom_files::{Folder, FolderError, Transaction};
use greenroom_model::{FileConflicts, HeldVersion, History, Project};

/// The open project, its history and its folder.
pub struct ProjectStore {
    pub history: History,
    /// `None` for the built-in demo, until it is saved.
    pub folder: Option<Folder>,
    /// The report on an interrupted change to the files, until the user dismisses it.
    pub interrupted: Option<String>,
}

impl ProjectStore {
    pub fn new(project: Project, folder: Option<Folder>) -> Self {
        Self { history: History::new(project), folder, interrupted: None }
    }

    pub fn project(&self) -> &Project {
        self.history.project()
    }

    pub fn conflicts(&self) -> impl Iterator<Item = &FileConflicts> {
        self.history.held().values().filter_map(|held| match held {
            HeldVersion::Conflicting(conflicts) => Some(&**conflicts),
            HeldVersion::Broken(_) => None,
        })
    }

    /// Tells the user of a change that had to be finished or undone first.
    pub fn note_interrupted(&mut self, transaction: &Transaction) {
        if let Some(interrupted) = transaction.interrupted() {
            self.interrupted = Some(interrupted.to_string());
        }
    }

    /// Writes all that `add` puts into the transaction, or nothing.
    pub fn write_assets<T>(
        &mut self,
        folder: &Folder,
        add: impl FnOnce(&mut Transaction, &Project) -> Result<T, FolderError>,
    ) -> Result<T, FolderError> {
        let mut transaction = folder.begin()?;
        self.note_interrupted(&transaction);
        let added = add(&mut transaction, self.project())?;
        transaction.commit("import", &mut self.history)?;
        Ok(added)
    }
}
