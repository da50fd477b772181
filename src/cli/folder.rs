//! Opens a project's folder for a command that reads it, or for one that writes to it.

use std::path::Path;
use std::time::Duration;

use greenroom_files::{Folder, FolderError, Transaction};
use greenroom_model::History;

use super::print_message;

/// How long a command waits for another greenroom that is writing to the project.
const LOCK_TIMEOUT: Duration = Duration::from_secs(120);

/// Opens a project for a command that does not write to it.
pub fn open(path: &Path) -> Result<Folder, FolderError> {
    Folder::open(path).inspect(warn_if_unfinished)
}

pub fn warn_if_unfinished(folder: &Folder) {
    if folder.has_unfinished_change() {
        print_message(format_args!(
            "warning: a change to several files of {} is unfinished, so the files may not fit together. \
             If a command was interrupted, run it again or open the project in the editor.",
            folder.root().display()
        ));
    }
}

/// Finishes or undoes an interrupted change, and keeps other writers out.
pub fn begin(folder: &Folder) -> Result<Transaction, FolderError> {
    let transaction = match folder.begin() {
        Err(FolderError::Busy) => {
            print_message("Waiting for another greenroom that is writing to this project.");
            folder.begin_within(LOCK_TIMEOUT)
        }
        result => result,
    }?;
    transaction.interrupted().into_iter().for_each(print_message);
    Ok(transaction)
}

/// Begins a transaction and then reads the project, so that no other greenroom can write in
/// between.
pub fn edit(folder: &Folder) -> Result<(Transaction, History), FolderError> {
    Ok((begin(folder)?, History::new(folder.load()?)))
}
