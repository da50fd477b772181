//! Unsaved work as plain texts, and its recovery into a project that may have changed since.

use greenroom_document::Document;

use super::{History, HistorySnapshot, conflict, differing};
use crate::{Content, FilePath};

/// A text is `None` where there is no file.
#[derive(Clone, Debug, PartialEq)]
pub struct UnsavedFile {
    pub file: FilePath,
    /// The version from which the edits count.
    pub saved: Option<Document>,
    pub edited: Option<Document>,
}

/// The error when recovered work conflicts with unsaved edits to a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the recovered work conflicts with your unsaved changes to {0}; save or undo those first")]
pub struct RecoveryConflict(FilePath);

impl HistorySnapshot {
    pub fn unsaved(&self) -> Vec<UnsavedFile> {
        let changed = differing(self.project.contents(), &*self.on_disk)
            .filter(|file| self.content(file).is_none_or(|own| own.document().is_some()));
        let unsaved = |file: &FilePath| {
            let [saved, edited] = [self.on_disk.get(file), self.content(file)]
                .map(|content| content?.document().cloned());
            UnsavedFile { file: file.clone(), saved, edited }
        };
        changed.map(unsaved).collect()
    }

    /// Whether the file on disk already holds this work.
    pub fn has_saved(&self, work: &UnsavedFile) -> bool {
        self.on_disk.get(&work.file).and_then(Content::document) == work.edited.as_ref()
    }
}

impl History {
    /// Recovers work as one undo step, merged with what has changed since. If they conflict, the
    /// work comes back as it was, and the next reload reports the conflict.
    pub fn recover(&mut self, name: &str, work: &[UnsavedFile]) -> Result<(), RecoveryConflict> {
        let (mut texts, mut conflicting) = (Vec::new(), Vec::new());
        for UnsavedFile { file, saved, edited } in work {
            let present = self.project.file(file);
            let text = present.and_then(|file| file.document());
            let is_readable = present.is_none() || text.is_some();
            match conflict::merge(file, saved.as_ref(), edited.as_ref(), text) {
                Ok(merged) if is_readable => texts.push((file.clone(), merged)),
                _ if self.is_unsaved(file) => return Err(RecoveryConflict(file.clone())),
                _ => {
                    texts.push((file.clone(), edited.clone()));
                    conflicting.push((file, saved));
                }
            }
        }
        self.swap(name, texts);
        for (file, saved) in conflicting {
            self.rebase(file, saved.clone().map(Content::Text));
        }
        Ok(())
    }
}
