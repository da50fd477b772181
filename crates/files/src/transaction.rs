//! Collects changes to a project's files, and then makes all of them or none.

use std::collections::HashMap;
use std::time::Duration;

use greenroom_model::{FilePath, History};

use crate::atomic::remove_leftovers;
use crate::file_change::{ByteSource, FileChange};
use crate::lock::Lock;
use crate::private::PRIVATE;
use crate::{Folder, FolderError, InterruptedTransaction, Result};

/// A set of changes to a project's files, which are written together when they are committed. No
/// other window or command writes to the project while a transaction exists.
pub struct Transaction {
    pub(crate) folder: Folder,
    interrupted: Option<InterruptedTransaction>,
    steps: Vec<FileChange>,
    /// The position of each file's step.
    positions: HashMap<String, usize>,
    /// The files to mark as saved in the history after the commit.
    pub(crate) saved: Vec<FilePath>,
    pub(crate) assets: Vec<FilePath>,
    _lock: Option<Lock>,
}

impl Folder {
    /// Waits briefly for any other writer, and then cleans up after one that was killed: its
    /// change is finished or undone, and its temporary files are removed.
    pub fn begin(&self) -> Result<Transaction> {
        self.begin_within(Duration::from_secs(2))
    }

    /// Like [`begin`](Self::begin), but waits as long as `timeout`.
    pub fn begin_within(&self, timeout: Duration) -> Result<Transaction> {
        if !self.root.is_dir() {
            return Err(FolderError::Gone(self.root.clone()));
        }
        let lock = self.lock(timeout)?;
        let listed = self.listing().folders.into_iter().filter_map(|path| self.relative(&path));
        for folder in listed.chain([PRIVATE.to_owned(), format!("{PRIVATE}/recovery")]) {
            self.confine_write(&folder).iter().for_each(|path| remove_leftovers(path));
        }
        Ok(Transaction {
            folder: self.clone(),
            interrupted: self.recover()?,
            steps: Vec::new(),
            positions: HashMap::new(),
            saved: Vec::new(),
            assets: Vec::new(),
            _lock: lock,
        })
    }
}

impl Transaction {
    /// The change that had to be finished or undone before this one could begin.
    pub fn interrupted(&self) -> Option<&InterruptedTransaction> {
        self.interrupted.as_ref()
    }

    /// What a file holds, counting the changes that were added so far.
    pub(crate) fn current(&self, file: &str) -> Result<Option<ByteSource>> {
        if let Some(position) = self.positions.get(file) {
            return Ok(self.steps[*position].new.clone());
        }
        let path = self.folder.confine(file)?;
        Ok(path.exists().then_some(ByteSource::File(path)))
    }

    pub(crate) fn add(&mut self, step: FileChange) -> Result<()> {
        step.target(&self.folder)?;
        match self.positions.get(&step.file) {
            Some(position) => self.steps[*position].new = step.new,
            None => {
                self.positions.insert(step.file.clone(), self.steps.len());
                self.steps.push(step);
            }
        }
        Ok(())
    }

    /// Makes the changes, and updates the history. `name` is shown to the user if the changes are
    /// interrupted.
    pub fn commit(mut self, name: &str, history: &mut History) -> Result<()> {
        self.write(name)?;
        self.saved.iter().for_each(|file| history.mark_saved(file));
        let read = |file: &FilePath| {
            let exists = self.folder.locate(file)?.exists();
            Ok((file.clone(), exists.then(|| self.folder.read(file)).transpose()?))
        };
        if !self.assets.is_empty() {
            history.adopt(self.assets.iter().map(read).collect::<Result<_>>()?);
        }
        Ok(())
    }

    pub(crate) fn write(&mut self, name: &str) -> Result<()> {
        let mut steps = std::mem::take(&mut self.steps);
        // A moved file is written under its new name before its old name is removed.
        steps.sort_by_key(|step| step.new.is_none());
        self.folder.apply_all(name, &steps)
    }
}
