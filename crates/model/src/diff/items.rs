//! Finds the items of a definition that were added, removed or moved.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use greenroom_document::merge::{moved, old_ids};
use greenroom_document::{Document, Node, NodeKind, Path};

use super::revert::Revert;
use super::{Difference, DifferenceKind, FileVersions};
use crate::definitions::Line;
use crate::describe_place::PlaceDescriber;

/// Two definitions, and which item of one is which of the other.
#[derive(Debug)]
pub(super) struct Versions {
    pub old: Document,
    pub new: Document,
    /// For each renamed item, its id in the other version.
    old_ids: HashMap<String, String>,
    new_ids: HashMap<String, String>,
}

impl Versions {
    fn new(old: &Document, new: &Document) -> Self {
        let old_ids = old_ids(old, new);
        let new_ids = old_ids.iter().map(|(new, old)| (old.clone(), new.clone())).collect();
        Self { old: old.clone(), new: new.clone(), old_ids, new_ids }
    }

    /// What an item of the new version was.
    pub fn earlier(&self, item: Node<'_>) -> Option<Node<'_>> {
        let id = item.item_key()?;
        self.old.find(&Path::item(self.old_ids.get(&*id).map_or(&*id, String::as_str)))
    }

    /// What an item of the old version is now.
    pub fn later(&self, item: Node<'_>) -> Option<Node<'_>> {
        self.new.find(&self.later_path(Path::item(item.item_key()?)))
    }

    pub fn later_path(&self, mut path: Path) -> Path {
        path.item = path.item.map(|id| self.new_ids.get(&id).cloned().unwrap_or(id));
        path
    }

    /// The items of a list of the new version that changed places within it.
    pub fn reordered(&self, list: Node<'_>) -> HashSet<String> {
        let stayed = list.children().filter_map(|item| self.earlier(item)?.parent());
        let path = Path::of(list);
        let Some(old) = stayed.into_iter().find(|old| self.later_path(Path::of(*old)) == path)
        else {
            return HashSet::new();
        };
        let id = |item: Node<'_>| item.item_key().map(String::from);
        let old = Vec::from_iter(old.children().filter_map(|item| id(self.later(item)?)));
        moved(&old, &Vec::from_iter(list.children().filter_map(id))).into_iter().cloned().collect()
    }
}

pub(super) fn is_item(node: &Node<'_>) -> bool {
    node.item_key().is_some()
}

/// The item that a node stands in.
pub(super) fn owner(node: Node<'_>) -> Option<Node<'_>> {
    std::iter::successors(node.parent(), |node| node.parent()).find(is_item)
}

/// The name of a record may be left out where only one can stand.
pub(super) fn is_same_kind(one: &str, other: &str) -> bool {
    one == other || one.is_empty() || other.is_empty()
}

impl FileVersions<'_> {
    pub(super) fn by_items(&self) -> Vec<Difference> {
        let versions = Arc::new(Versions::new(self.old.document, self.new.document));
        let (Ok(old_root), Ok(new_root)) = (versions.old.root(), versions.new.root()) else {
            return Vec::new();
        };
        let revert = |change| Revert::Item(versions.clone(), change);
        // An item that was added or removed with its owner is not reported separately.
        let is_kept = |one: Node<'_>, other: Option<Node<'_>>| {
            other.is_some_and(|other| is_same_kind(one.name(), other.name()))
        };
        let mut found = self.by_fields(old_root, new_root);
        let mut reordered = HashMap::new();
        for list in new_root.descendants().filter(|node| node.kind() == NodeKind::List) {
            let ids = versions.reordered(list);
            if !ids.is_empty() {
                reordered.extend(self.new_places(list, &ids));
            }
        }
        for new in new_root.descendants().filter(is_item) {
            let Some(old) = versions.earlier(new) else {
                if owner(new).is_none_or(|owner| is_kept(owner, versions.earlier(owner))) {
                    found.push(self.whole_item(
                        self.new,
                        new,
                        DifferenceKind::Added,
                        revert(DifferenceKind::Added),
                    ));
                }
                continue;
            };
            let (path, lists) = (Path::of(new), [old, new].map(|item| item.parent().map(Path::of)));
            let about = |change, subject: String| {
                Difference::new(self.at(path.clone()), change, &subject, revert(change))
            };
            if lists[0].clone().map(|list| versions.later_path(list)) != lists[1] {
                let [from, to] =
                    [(self.old, old), (self.new, new)].map(|(words, item)| home(words, item));
                found.push(
                    about(DifferenceKind::Moved, self.new.title(new))
                        .saying(format!("from {from} to {to}")),
                );
            } else if let Some(place) = reordered.get(&path) {
                found.push(about(DifferenceKind::Moved, self.new.place(&path)).saying(place));
            }
            if is_same_kind(old.name(), new.name()) {
                found.extend(self.by_fields(old, new));
            } else {
                let kinds =
                    about(DifferenceKind::Changed, format!("{}: Kind", self.new.place(&path)));
                let [old, new] = [old, new].map(|item| Some(item.name().to_owned()));
                found.push(Difference { old, new, ..kinds });
            }
        }
        let gone =
            old_root.descendants().filter(|old| is_item(old) && versions.later(*old).is_none());
        let gone = gone.filter(|old| owner(*old).is_none_or(|it| is_kept(it, versions.later(it))));
        found.extend(gone.map(|old| {
            self.whole_item(self.old, old, DifferenceKind::Removed, revert(DifferenceKind::Removed))
        }));
        found
    }

    fn whole_item(
        &self,
        words: PlaceDescriber<'_>,
        item: Node<'_>,
        change: DifferenceKind,
        revert: Revert,
    ) -> Difference {
        let subject = [words.around(item), vec![words.introduction(item)]].concat().join(": ");
        let difference = Difference::new(self.at(Path::of(item)), change, &subject, revert);
        let text = words.summary(item);
        match change {
            DifferenceKind::Added => Difference { new: text, ..difference },
            _ => Difference { old: text, ..difference },
        }
    }

    /// Where each of the moved items of a list is now, as in "before Haggle".
    fn new_places(&self, list: Node<'_>, moved: &HashSet<String>) -> Vec<(Path, String)> {
        let items = Vec::from_iter(list.children());
        let place = |(position, item): (usize, &Node<'_>)| {
            item.item_key().filter(|id| moved.contains(&**id))?;
            let place = match items.get(position + 1) {
                Some(next) => format!("before {}", self.new.title(*next)),
                None => format!("after {}", self.new.title(items[position.checked_sub(1)?])),
            };
            Some((Path::of(*item), place))
        };
        items.iter().enumerate().filter_map(place).collect()
    }
}

/// The list in which an item stands. Only lines have a choice of lists within one item.
fn home(words: PlaceDescriber<'_>, item: Node<'_>) -> String {
    let list = item.parent().map(Path::of).unwrap_or_default();
    let is_only_list = list.item.is_some() && item.name() != Line::FORM.name;
    words.place(&if is_only_list { list.owner() } else { list })
}
