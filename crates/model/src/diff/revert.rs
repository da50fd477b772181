//! How a difference is reverted. The edits are built only when they are asked for.

use std::collections::HashSet;
use std::sync::Arc;

use greenroom_document::{Document, Node, Path, PathStep, Snippet, Span};

use super::DifferenceKind;
use super::items::{Versions, is_item, is_same_kind, owner};
use crate::{Address, Edit, FilePath};

/// The data from which the edits that revert a difference are built.
#[derive(Clone, Debug)]
pub(super) enum Revert {
    Impossible,
    Edit(Edit),
    /// Replaces a part of a text that has no items.
    Text {
        new: Document,
        span: Span,
        text: String,
    },
    /// Puts back a field, or an entry that has no id.
    Entry {
        old: Document,
        entry: Path,
        new: Document,
        /// `None` for a field, which goes after those before it that are still there.
        position: Option<usize>,
    },
    Item(Arc<Versions>, DifferenceKind),
}

impl Revert {
    pub fn edits(&self, at: &Address) -> Vec<Edit> {
        let write = |document| Edit::Write { file: at.file.clone(), document };
        match self {
            Self::Impossible => Vec::new(),
            Self::Edit(edit) => vec![edit.clone()],
            Self::Text { new, span, text } => vec![write(new.with_replaced([(*span, text)]))],
            Self::Entry { old, entry, new, position } => {
                let mut container = at.clone();
                container.path.steps.pop();
                let Some((entry, mut draft)) = old.find(entry).zip(new.draft().ok()) else {
                    return Vec::new();
                };
                let position =
                    position.unwrap_or_else(|| kept_before(entry, new.find(&container.path)));
                let is_restored = draft.restore(&container.path, position, entry).is_ok();
                vec![match at.path.steps.last() {
                    _ if is_restored => write(draft.finish().0),
                    Some(PathStep::Field(_)) => Edit::set(at.clone(), entry.value()),
                    _ => Edit::Insert { list: container, before: None, item: Snippet::of(entry) },
                }]
            }
            Self::Item(versions, change) => {
                let mut plan =
                    Plan { versions, file: &at.file, restored: HashSet::new(), edits: Vec::new() };
                let (old, new) = (versions.old.find(&at.path), versions.new.find(&at.path));
                match (change, old, new) {
                    (DifferenceKind::Removed, Some(old), _) => plan.restore(old),
                    (DifferenceKind::Moved, _, Some(new)) => plan.move_back(new),
                    (DifferenceKind::Added, _, Some(new)) => plan.remove(new),
                    (DifferenceKind::Changed, _, Some(new)) => plan.replace(new),
                    _ => {}
                }
                plan.edits
            }
        }
    }
}

/// How many of the fields that stood before a removed one are still in its container.
fn kept_before(removed: Node<'_>, container: Option<Node<'_>>) -> usize {
    let kept: HashSet<_> = container.into_iter().flat_map(Node::children).map(Node::key).collect();
    let fields = removed.parent().into_iter().flat_map(Node::children);
    fields.filter(|field| field.span() < removed.span() && kept.contains(&field.key())).count()
}

/// The edits for one item. Whatever else has changed inside it, or moved out of it, stays so.
struct Plan<'a> {
    versions: &'a Versions,
    file: &'a FilePath,
    restored: HashSet<Path>,
    edits: Vec<Edit>,
}

impl Plan<'_> {
    fn at(&self, path: Path) -> Address {
        Address { file: self.file.clone(), path }
    }

    /// The list that an item of the old version stood in, which is brought back if need be, and
    /// the item before which it belongs there.
    fn old_place(&mut self, old: Node<'_>) -> (Path, Option<String>) {
        if let Some(owner) = owner(old) {
            match self.versions.later(owner) {
                None => self.restore(owner),
                Some(now) if !is_same_kind(now.name(), owner.name()) => self.replace(now),
                Some(_) => {}
            }
        }
        let list = self.versions.later_path(old.parent().map(Path::of).unwrap_or_default());
        let moved = self.versions.new.find(&list).map(|list| self.versions.reordered(list));
        let following = old.parent().into_iter().flat_map(Node::children);
        let before = following.filter(|other| other.span() > old.span()).find_map(|other| {
            let Some(now) = self.versions.later(other) else {
                return other
                    .item_key()
                    .filter(|_| self.restored.contains(&Path::of(other)))
                    .map(String::from);
            };
            let id =
                now.item_key().filter(|_| now.parent().map(Path::of).as_ref() == Some(&list))?;
            (!moved.as_ref()?.contains(&*id)).then(|| id.into_owned())
        });
        (list, before)
    }

    fn restore(&mut self, old: Node<'_>) {
        let (list, before) = self.old_place(old);
        // The item may already have been restored with its owner.
        if !self.restored.contains(&Path::of(old)) {
            self.insert(old, list, before);
        }
    }

    fn insert(&mut self, old: Node<'_>, list: Path, before: Option<String>) {
        let (path, Ok(mut draft)) = (Path::of(old), self.versions.old.draft()) else { return };
        for inner in old.descendants().skip(1).filter(is_item) {
            if self.versions.later(inner).is_some() {
                // The item may already have been taken out with its owner.
                let _ = draft.take(&Path::of(inner));
            }
        }
        let Ok(item) = draft.find(&path) else { return };
        self.restored.extend(item.descendants().filter(is_item).map(Path::of));
        self.edits.push(Edit::Insert { list: self.at(list), before, item: Snippet::of(item) });
    }

    fn move_back(&mut self, new: Node<'_>) {
        let Some(old) = self.versions.earlier(new) else { return };
        let (list, before) = self.old_place(old);
        self.edits.push(Edit::Move { item: self.at(Path::of(new)), list, before });
    }

    /// Removes an added item. Older items that were moved into it go back first.
    fn remove(&mut self, new: Node<'_>) {
        let versions = self.versions;
        let is_old =
            |inner: Node<'_>| inner.span() != new.span() && versions.earlier(inner).is_some();
        let guests =
            new.descendants().filter(|inner| is_old(*inner) && !owner(*inner).is_some_and(is_old));
        guests.for_each(|guest| self.move_back(guest));
        self.edits.push(Edit::Remove { item: self.at(Path::of(new)) });
    }

    /// Replaces `new` by its older version, which is of another kind.
    fn replace(&mut self, new: Node<'_>) {
        let (Some(old), Some(list)) = (self.versions.earlier(new), new.parent()) else { return };
        if self.restored.insert(Path::of(old)) {
            let next = list.children().find(|other| other.span() > new.span());
            self.remove(new);
            self.insert(old, Path::of(list), next.and_then(Node::item_key).map(String::from));
        }
    }
}
