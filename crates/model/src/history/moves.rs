//! Finds the files that one side has moved and the other has changed, so that the changes follow them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::{DiskContents, HistorySnapshot, differing, put};
use crate::edit::FileChange;
use crate::project::Source;
use crate::{Content, FilePath};

/// A file under a new name is the old one if they have this share of their parts in common.
const MIN_SIMILARITY: f64 = 0.6;

impl HistorySnapshot {
    /// The old and the new path of each file that was moved on disk.
    pub(super) fn moves(&self, found: &DiskContents) -> Vec<[FilePath; 2]> {
        let unsaved = differing(self.project.contents(), &*self.on_disk);
        let is_gone =
            |file: &&FilePath| !found.contents.contains_key(file) && !file.kind().is_asset();
        let mut gone = Vec::from_iter(unsaved.filter(is_gone));
        if gone.is_empty() {
            return Vec::new();
        }
        // A file that has edits of its own cannot take those of another.
        let free = found.contents.keys().filter(|to| self.content(to) == self.on_disk.get(to));
        let mut free = HashMap::<_, _>::from_iter(free.map(|to| ((to.kind(), to.id()), to)));
        let mut moves = Vec::new();
        gone.retain(|from| {
            let key = (from.kind(), from.id());
            let to = free.get(&key).copied().filter(|to| self.may_have_moved(from, to));
            moves.extend(to.map(|to| [(*from).clone(), to.clone()]));
            to.and_then(|_| free.remove(&key)).is_none()
        });
        let mut free = BTreeSet::from_iter(free.into_values());
        let mut known_parts = BTreeMap::new();
        for (from, base) in
            gone.into_iter().filter_map(|from| Some((from, self.on_disk.get(from)?)))
        {
            let old = parts(from, base);
            let rated = free.iter().filter(|to| self.may_have_moved(from, to)).map(|&to| {
                let (content, is_new) = (&found.contents[to], !self.on_disk.contains_key(to));
                let similarity = match (content == base, is_new) {
                    // Two files that are next to empty are equal by chance.
                    (true, _) if is_new || old.len() > 1 => f64::INFINITY,
                    (_, true) => similarity(
                        &old,
                        known_parts.entry(to).or_insert_with(|| parts(to, content)),
                    ),
                    (_, false) => 0.0,
                };
                (similarity, to)
            });
            let best = rated.max_by(|one, other| one.0.total_cmp(&other.0));
            if let Some((_, to)) = best.filter(|(similarity, _)| *similarity >= MIN_SIMILARITY) {
                free.remove(to);
                moves.push([from.clone(), to.clone()]);
            }
        }
        moves
    }

    /// The path that a file has in the project, if its id was changed there and is not saved yet.
    pub(super) fn renamed_to(&self, file: &FilePath, found: &DiskContents) -> Option<FilePath> {
        let base = self.on_disk.get(file).filter(|_| self.content(file).is_none())?;
        let is_new = |to: &&FilePath| {
            to.kind() == file.kind()
                && !self.on_disk.contains_key(to)
                && !found.contents.contains_key(to)
        };
        let old = parts(file, base);
        let new = differing(self.project.contents(), &*self.on_disk).filter(is_new);
        let rated =
            new.filter_map(|to| Some((similarity(&old, &parts(to, self.content(to)?)), to)));
        let (similarity, to) = rated.max_by(|one, other| one.0.total_cmp(&other.0))?;
        (similarity >= MIN_SIMILARITY).then(|| to.clone())
    }

    /// A move may be a copy and a later deletion, and then its new path is known already.
    fn may_have_moved(&self, from: &FilePath, to: &FilePath) -> bool {
        let is_edited = self.on_disk.contains_key(from) && self.content(from).is_some();
        from.kind() == to.kind() && (is_edited || !self.on_disk.contains_key(to))
    }

    /// This baseline with the edits, and the versions that they count from, under the new paths.
    pub(super) fn after_moves(&self, moves: &[[FilePath; 2]]) -> (Self, Vec<FileChange>) {
        let (mut moved, mut changes, mut contents) = (self.clone(), Vec::new(), Vec::new());
        for [from, to] in moves {
            let on_disk = Arc::make_mut(&mut moved.on_disk);
            let base = on_disk.remove(from);
            put(on_disk, to, base);
            for (file, after) in [(to, self.content(from).cloned()), (from, None)] {
                let before = self.content(file).cloned();
                changes.push(FileChange::Swap { file: file.clone(), before, after: after.clone() });
                contents.push((file.clone(), after));
            }
        }
        if !contents.is_empty() {
            moved.project.update(contents);
        }
        (moved, changes)
    }
}

/// The ids of a file's items or, if it has no items, its lines.
fn parts(file: &FilePath, content: &Content) -> BTreeSet<String> {
    let items = Source::read(file.clone(), content.clone()).items;
    if !items.is_empty() {
        return items.into_keys().map(String::from).collect();
    }
    let lines = content.document().into_iter().flat_map(|document| document.text().lines());
    lines
        .map(str::trim)
        .filter(|line| line.contains(char::is_alphanumeric))
        .map(String::from)
        .collect()
}

fn similarity(one: &BTreeSet<String>, other: &BTreeSet<String>) -> f64 {
    2.0 * one.intersection(other).count() as f64 / (one.len() + other.len()).max(1) as f64
}
