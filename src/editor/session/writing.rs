//! Writes sounds and images to the project's folder.

use greenroom_files::{Folder, FolderError, Transaction};
use greenroom_model::Project;

use super::Session;

impl Session {
    /// Tells the user of a change that had to be finished or undone first.
    pub fn note_interrupted(&mut self, transaction: &Transaction) {
        if let Some(interrupted) = transaction.interrupted() {
            self.interrupted = Some(interrupted.to_string());
        }
    }

    /// Writes all that `add` puts into the transaction, or nothing.
    pub(super) fn write_assets<T>(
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
