//! Conflicts between unsaved edits and a change on disk.

use greenroom_document::{Document, Path};

use super::History;
use crate::merge::{Conflict, ConflictKind, Merge, Side};
use crate::project::Source;
use crate::{Content, FilePath};

/// The conflicts in one file between the project's version (ours) and the disk's (theirs).
#[derive(Clone, Debug)]
pub struct FileConflicts {
    pub file: FilePath,
    /// This differs from `file` while a change of the file's id is unsaved.
    pub(super) path_in_project: FilePath,
    pub list: Vec<Conflict>,
    /// `None` where there is no file.
    ours: Option<Document>,
    pub theirs: Option<Document>,
    /// `None` if the whole file is one conflict.
    merge: Option<Merge>,
}

/// A text is `None` where there is no file.
pub(super) fn merge(
    file: &FilePath,
    base: Option<&Document>,
    ours: Option<&Document>,
    theirs: Option<&Document>,
) -> Result<Option<Document>, Box<FileConflicts>> {
    if ours == base || ours == theirs {
        return Ok(theirs.cloned());
    } else if theirs == base {
        return Ok(ours.cloned());
    }
    let conflicts = |list, merge| {
        let [ours, theirs] = [ours, theirs].map(|text| text.cloned());
        let (file, path_in_project) = (file.clone(), file.clone());
        Err(FileConflicts { file, path_in_project, list, ours, theirs, merge }.into())
    };
    let as_a_whole = |kind| {
        let [ours, theirs] = [ours, theirs].map(|text| text.map_or("", Document::text).to_owned());
        let place = "The whole file".to_owned();
        conflicts(vec![Conflict { path: Path::root(), kind, place, ours, theirs }], None)
    };
    let (Some(ours), Some(theirs)) = (ours, theirs) else {
        return as_a_whole(ConflictKind::Removed(if ours.is_none() {
            Side::Ours
        } else {
            Side::Theirs
        }));
    };
    let merge = Merge::new(base.unwrap_or(&Document::new("")), ours, theirs);
    if !merge.conflicts().is_empty() {
        return conflicts(merge.conflicts().to_vec(), Some(merge));
    }
    let merged = merge.resolved(|_| Side::Ours);
    let is_broken =
        |text: &Document| Source::read(file.clone(), Content::Text(text.clone())).is_broken();
    if is_broken(&merged) && !is_broken(ours) && !is_broken(theirs) {
        return as_a_whole(ConflictKind::Value);
    }
    Ok(Some(merged))
}

impl History {
    /// Merges the disk's version of a file as one undo step. `choose` gives the side to keep for each
    /// position in the list. This returns false, and does nothing, if the file has been edited since.
    #[must_use]
    pub fn resolve_conflicts(
        &mut self,
        name: &str,
        conflicts: &FileConflicts,
        choose: impl Fn(usize) -> Side,
    ) -> bool {
        let FileConflicts { file, path_in_project, ours, theirs, merge, .. } = conflicts;
        if self.project.file(path_in_project).and_then(|file| file.document()) != ours.as_ref() {
            return false;
        }
        let text = match merge {
            Some(merge) => Some(merge.resolved(choose)),
            None if choose(0) == Side::Ours => ours.clone(),
            None => theirs.clone(),
        };
        self.swap(name, vec![(path_in_project.clone(), text)]);
        self.rebase(file, theirs.clone().map(Content::Text));
        true
    }
}
