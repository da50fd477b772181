//! Carries out a change to several files so that, if the process is killed, the next writer can
//! finish it or undo it. Both versions of every file are recorded before any file is touched.

mod storage;

use std::fmt;

use crate::file_change::{FileChange, OnDisk};
use crate::{Folder, FolderError, Result};
use storage::Journal;

/// What became of a transaction that was interrupted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InterruptedTransaction {
    Finished(RepairedTransaction),
    Undone(RepairedTransaction),
    /// The journal is not one that greenroom wrote, so nothing in it was carried out.
    Unreadable,
}

/// The name and the files of an interrupted transaction that was finished or undone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RepairedTransaction {
    /// What the change was called, such as "rename variable gold coins".
    pub name: String,
    pub files: Vec<String>,
    /// The files that were left alone, because they have changed since or cannot be written.
    pub skipped: Vec<String>,
}

impl fmt::Display for InterruptedTransaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (RepairedTransaction { name, skipped, .. }, result) = match self {
            Self::Finished(outcome) => (outcome, "is now finished"),
            Self::Undone(outcome) => (outcome, "is now undone, as it could not be finished"),
            Self::Unreadable => {
                return f.write_str(
                    "The journal of an interrupted change could not be read, and was removed. \
                     That change may have reached only some of its files.",
                );
            }
        };
        write!(f, "An interrupted change ({name}) {result}.")?;
        if !skipped.is_empty() {
            let files = skipped.join(", ");
            write!(f, " These files have changed since, and were left as they are: {files}.")?;
        }
        Ok(())
    }
}

impl Folder {
    /// Whether a change to several files has begun and not ended. This writes nothing.
    pub fn has_unfinished_change(&self) -> bool {
        Journal::exists(self)
    }

    /// Makes all of the changes or none. The caller holds the project's lock.
    pub(crate) fn apply_all(&self, name: &str, steps: &[FileChange]) -> Result<()> {
        let mut journal = match steps {
            [] => return Ok(()),
            [only] => return only.apply(self),
            _ => Journal::create(self, name, steps)?,
        };
        let outcome = self.finish(&mut journal, &[]);
        if outcome.is_err() && self.undo(&journal).is_err() {
            // The journal stays, and the next writer tries again.
            return outcome;
        }
        // Windows may not remove a folder while a file in it is open.
        drop(journal);
        Journal::remove(self)?;
        outcome
    }

    /// Finishes or undoes an interrupted change. The caller holds the project's lock.
    pub(crate) fn recover(&self) -> Result<Option<InterruptedTransaction>> {
        let finish_or_undo = || match Journal::open(self)? {
            Some(journal) => self.finish_or_undo(journal),
            None => Ok(InterruptedTransaction::Unreadable),
        };
        let interrupted = (Journal::exists(self).then(finish_or_undo).transpose())
            .map_err(|cause| FolderError::Unfinished(cause.into()))?;
        Journal::remove(self)?;
        Ok(interrupted)
    }

    /// Finishes or undoes the transaction, whichever agrees with what the user has done to the
    /// files since.
    fn finish_or_undo(&self, mut journal: Journal) -> Result<InterruptedTransaction> {
        // The process may have ended between a step and noting that it was done.
        if let Some(next) = journal.done.iter().position(|is_done| !is_done)
            && journal.steps[next].on_disk(self)? == OnDisk::New
        {
            journal.mark_done(next)?;
        }
        let (mut is_reverted, mut is_built_on, mut blocked) = (false, false, Vec::new());
        for (index, step) in journal.steps.iter().enumerate() {
            match (journal.done[index], step.on_disk(self)?) {
                (true, OnDisk::New) => {}
                (true, OnDisk::Old) => is_reverted = true,
                (true, OnDisk::Neither) | (false, OnDisk::New) => is_built_on = true,
                (false, OnDisk::Old) if step.target(self).is_ok() => {}
                (false, OnDisk::Old | OnDisk::Neither) => blocked.push(index),
            }
        }
        let name = journal.name.clone();
        let files = Vec::from_iter(journal.steps.iter().map(|step| step.file.clone()));
        // A moved file keeps its old name if it cannot have the new one.
        if blocked.iter().any(|index| journal.steps[*index].old.is_none()) {
            let is_removal = |index: &usize| journal.steps[*index].new.is_none();
            blocked
                .extend((0..files.len()).filter(|index| !journal.done[*index]).filter(is_removal));
            blocked.sort_unstable();
            blocked.dedup();
        }
        let should_finish = !is_reverted && (blocked.is_empty() || is_built_on);
        if should_finish && self.finish(&mut journal, &blocked).is_ok() {
            let skipped = blocked.iter().map(|index| files[*index].clone()).collect();
            return Ok(InterruptedTransaction::Finished(RepairedTransaction {
                name,
                files,
                skipped,
            }));
        }
        Ok(InterruptedTransaction::Undone(RepairedTransaction {
            name,
            files,
            skipped: self.undo(&journal)?,
        }))
    }

    /// `skipped` holds positions of steps, in order.
    fn finish(&self, journal: &mut Journal, skipped: &[usize]) -> Result<()> {
        for index in 0..journal.steps.len() {
            if !journal.done[index] && skipped.binary_search(&index).is_err() {
                let step = &journal.steps[index];
                let outcome = step.apply(self);
                // A step can fail after its file was replaced, and must then be undone too.
                if outcome.is_ok() || step.on_disk(self)? == OnDisk::New {
                    journal.mark_done(index)?;
                }
                outcome?;
            }
        }
        Ok(())
    }

    /// Undoes the finished steps, and returns the files that had to be left alone.
    fn undo(&self, journal: &Journal) -> Result<Vec<String>> {
        let mut skipped = Vec::new();
        for (step, _) in journal.steps.iter().zip(&journal.done).rev().filter(|(_, done)| **done) {
            match step.reversed().apply(self) {
                Ok(()) => {}
                Err(failure @ (FolderError::NotSaved(..) | FolderError::Io(..))) => {
                    return Err(failure);
                }
                Err(_) => skipped.push(step.file.clone()),
            }
        }
        skipped.sort();
        Ok(skipped)
    }
}
