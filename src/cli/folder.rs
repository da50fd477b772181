//! Opens a project's folder for a command that reads it, or for one that writes to it.

use std::path::Path;
use std::time::Duration;

use greenroom_files::{Folder, FolderError, Transaction};
use greenroom_model::History;

use super::tell;

/// How long a command waits for another greenroom that is writing to the project.
const PATIENCE: Duration = Duration::from_secs(120);

/// For a command that does not write to the project.
pub fn open(path: &Path) -> Result<Folder, FolderError> {
    Folder::open(path).inspect(warn_if_unfinished)
}

pub fn warn_if_unfinished(folder: &Folder) {
    if folder.has_unfinished_change() {
        tell(format_args!(
            "warning: a change to several files of {} is unfinished, so they may not fit together. \
             If it was interrupted, run it again or open the project in the editor.",
            folder.root().display()
        ));
    }
}

/// Finishes or undoes an interrupted change, and keeps other writers out.
pub fn begin(folder: &Folder) -> Result<Transaction, FolderError> {
    let transaction = match folder.begin() {
        Err(FolderError::Busy) => {
            tell("Waiting for another greenroom that is writing to this project.");
            folder.begin_within(PATIENCE)
        }
        outcome => outcome,
    }?;
    transaction.interrupted().into_iter().for_each(tell);
    Ok(transaction)
}

/// The project is read after the transaction has begun, so that no other greenroom comes between.
pub fn edit(folder: &Folder) -> Result<(Transaction, History), FolderError> {
    Ok((begin(folder)?, History::new(folder.load()?)))
}
