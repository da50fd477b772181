//! Merges RON by id and field. Lists of plain values, such as a wall's points, are one value.

use std::collections::HashSet;

use super::items::{Fate, Items, Merger, path_of};
use super::layout::{Placed, arrange};
use super::{ConflictKind, ConflictResolver, OrderMerger, Side, Versions, numbered};
use crate::layout::Style;
use crate::tree::{Gap, Part, Remark, Tree};
use crate::{Document, Node, NodeKind, Path};

/// `None` if a version does not parse or has an id twice, or if the sides' moves are too tangled
/// to leave each item one place, as when each put one branch into the other.
pub fn by_items(
    documents: Versions<&Document>,
    resolver: &mut ConflictResolver<'_>,
) -> Option<String> {
    let roots = documents.map(|document| document.root().ok()).transpose()?;
    let styles = documents.map(Style::of);
    let unit = styles.each_ref().map(|style| &style.unit).changed_or_ours().clone();
    let style = Style { unit, newline: styles.ours.newline };
    let trees = roots.zip(styles).map(|(root, style)| Tree::read(root, &style.unit));
    let items = Items::of(trees.each_ref())?;
    let mut merger = Merger::new(&items, &style, resolver);
    let mut around = |text: fn(Node<'_>) -> &str| {
        let lines = roots.map(|root| text(root).split_inclusive('\n'));
        let lines = lines.map(|lines| lines.map(|text| Remark { text, gap: Gap::NONE }).collect());
        let merged = merger.remarks(&Path::root(), lines.each_ref().map(Vec::as_slice));
        merged.iter().map(|line| line.text).collect::<String>()
    };
    let before = around(|root| &root.document_text()[..root.span().start]);
    let after = around(|root| &root.document_text()[root.span().end..]);
    let tree = merger.tree(&Path::root(), trees.each_ref().map(Some))?;
    let merged = Document::new(before + &tree.print(&style) + &after);
    let count = merged.root().ok()?.descendants().filter_map(Node::item_key).count();
    (has_unique_ids(&merged) && count == merger.survivors()).then(|| merged.text().to_owned())
}

/// Whether it parses, and no two items share an id.
pub fn has_unique_ids(document: &Document) -> bool {
    let mut seen = HashSet::new();
    let is_new = |id| seen.insert(id);
    document.root().is_ok_and(|root| root.descendants().filter_map(Node::item_key).all(is_new))
}

/// What makes a part the same part in another version.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Item(String),
    Field(String),
    /// A comment, or an entry that has no id, is known by what it says.
    Content(String),
}

type Trees<'t> = Versions<Option<&'t Tree<'t>>>;
type Parts<'t> = Versions<Option<&'t Part<'t>>>;

impl<'t> Merger<'t, '_, '_> {
    fn tree(&mut self, path: &Path, trees: Trees<'t>) -> Option<Tree<'t>> {
        if self.is_divisible(trees) {
            return self.container(path, trees);
        }
        let sources = trees.map(|tree| Some(tree?.node?.source()));
        let digests = trees.map(|tree| tree.map(Tree::digest));
        let side = match digests.changed_side() {
            Some(_) if digests.ours == digests.theirs => {
                sources.changed_side().unwrap_or(Side::Ours)
            }
            Some(side) => side,
            None => self.resolver.resolve(path, ConflictKind::Value, |side| {
                trees.side(side).map(|tree| tree.print(self.style)).unwrap_or_default()
            }),
        };
        let taken = only(side, trees);
        if self.is_divisible(taken) {
            self.container(path, taken)
        } else {
            trees.side(side).cloned()
        }
    }

    /// Whether these are versions of one thing whose parts can be merged one by one.
    fn is_divisible(&self, trees: Trees<'t>) -> bool {
        let mut sides = [trees.ours, trees.theirs].into_iter().flatten();
        let Some(first) = sides.next() else { return false };
        if sides.any(|other| other.kind() != first.kind() || !is_same_form(first, other)) {
            return false;
        }
        let all = [trees.base, trees.ours, trees.theirs].into_iter().flatten();
        let mut entries = all.flat_map(Tree::entries).filter_map(|part| part.tree.node);
        match first.kind() {
            Some(NodeKind::Record | NodeKind::Map) => true,
            Some(NodeKind::List) if entries.clone().any(|entry| entry.item_key().is_some()) => true,
            Some(NodeKind::List) => {
                let is_named = |entry: Node<'_>| {
                    matches!(entry.kind(), NodeKind::Record | NodeKind::Tuple)
                        && !entry.name().is_empty()
                };
                entries.all(is_named)
                    && !OrderMerger::new(self.keys(trees).each_ref().map(Vec::as_slice))
                        .is_rewritten_twice()
            }
            _ => false,
        }
    }

    fn keys(&self, trees: Trees<'t>) -> Versions<Vec<(Key, usize)>> {
        trees.zip(self.items.each_ref()).map(|(tree, items)| {
            let is_list = tree.and_then(Tree::kind) == Some(NodeKind::List);
            let key = |part: &Part<'_>| match (items.id(part), part.tree.node) {
                (Some(id), _) => Key::Item(id),
                (_, Some(node)) if is_list => Key::Content(node.value().to_string()),
                (_, Some(node)) => Key::Field(node.key().into_owned()),
                (_, None) => Key::Content(part.tree.head.to_owned()),
            };
            numbered(tree.iter().flat_map(|tree| &tree.parts).map(key))
        })
    }

    fn container(&mut self, path: &Path, trees: Trees<'t>) -> Option<Tree<'t>> {
        let keys = self.keys(trees);
        let order = OrderMerger::new(keys.each_ref().map(Vec::as_slice));
        let is_list = trees.ours.or(trees.theirs)?.kind() == Some(NodeKind::List);
        let listing = |side| {
            let entries = trees.side(side).into_iter().flat_map(Tree::entries);
            let name =
                |node: Node<'_>| node.item_key().unwrap_or(node.source().into()).into_owned();
            Vec::from_iter(entries.filter_map(|part| part.tree.node).map(name)).join("\n")
        };
        let merged = order.merged(|| {
            if is_list {
                self.resolver.resolve(path, ConflictKind::Order, listing)
            } else {
                Side::Ours
            }
        });
        let place = |key: &(Key, usize)| -> Option<Placed<'t>> {
            let parts = trees.zip(order.places(key)).map(|(tree, at)| tree?.parts.get(at?));
            let part = match &key.0 {
                Key::Item(id) => self.item(id, path),
                _ => self.entry(&path_of(parts.ours.or(parts.theirs)?, path), parts),
            };
            Some((part?, parts.map(|part| Some(part?.gap))))
        };
        arrange(trees, merged.into_iter().filter_map(place).collect(), self.style)
    }

    /// The item, if it stays and `list` is where.
    fn item(&mut self, id: &str, list: &Path) -> Option<Part<'t>> {
        self.home(id).filter(|home| *home == list)?;
        let parts = self.versions(id).map(|item| Some(item?.part));
        match self.fate(id) {
            Fate::Taken(side) => self.part(&Path::item(id), only(side, parts)),
            _ => self.part(&Path::item(id), parts),
        }
    }

    /// A part that is no item, if it stays.
    fn entry(&mut self, path: &Path, parts: Parts<'t>) -> Option<Part<'t>> {
        let (old, keeper) = match parts {
            Versions { base: Some(old), ours: Some(_), theirs: None } => (old, Side::Ours),
            Versions { base: Some(old), ours: None, theirs: Some(_) } => (old, Side::Theirs),
            _ => return self.part(path, parts),
        };
        let kept = parts.side(keeper)?;
        // A list or a group is left out when it is emptied, which is no reason to lose what the
        // other side put into it.
        let is_emptied = self.is_divisible(parts.map(|part| Some(&part?.tree)))
            && holds_all_of(&kept.tree, &old.tree)
            && comments(kept).eq(comments(old));
        if is_emptied {
            return self.part(path, parts).filter(|part| !part.tree.parts.is_empty());
        }
        let stays = kept.digest() != old.digest()
            && self.resolve(path, ConflictKind::Removed(keeper.other()), parts) == keeper;
        stays.then(|| self.part(path, only(keeper, parts)))?
    }

    fn part(&mut self, path: &Path, parts: Parts<'t>) -> Option<Part<'t>> {
        let any = parts.ours.or(parts.theirs)?;
        // What a side lacks, it has not changed.
        let whole = parts.map(|part| part.or(parts.base));
        let changed_or_ours = |text: fn(&Part<'t>) -> &'t str| {
            whole.map(|part| part.map(text)).changed_or_ours().unwrap_or(text(any))
        };
        Some(Part {
            gap: any.gap,
            above: self.remarks(path, whole.map(|part| part.map_or(&[][..], |part| &part.above))),
            key: changed_or_ours(|part| part.key),
            tree: self.tree(path, parts.map(|part| Some(&part?.tree)))?,
            before_comma: changed_or_ours(|part| part.before_comma),
            after: self.remarks(path, whole.map(|part| part.map_or(&[][..], |part| &part.after))),
        })
    }

    /// The comments of both sides, unless both rewrote the same one.
    fn remarks(&mut self, path: &Path, all: Versions<&[Remark<'t>]>) -> Vec<Remark<'t>> {
        if all.ours.is_empty() && all.theirs.is_empty() {
            return Vec::new();
        }
        let keys = all.map(|remarks| numbered(remarks.iter().map(|remark| remark.text)));
        let order = OrderMerger::new(keys.each_ref().map(Vec::as_slice));
        if order.is_rewritten_twice() {
            let text = |side| {
                Vec::from_iter(all.side(side).iter().map(|it| it.text.trim_end())).join("\n")
            };
            return all.side(self.resolver.resolve(path, ConflictKind::Comment, text)).to_vec();
        }
        let kept = |key| {
            let remarks = all.zip(order.places(key)).map(|(remarks, at)| remarks.get(at?));
            remarks
                .side(remarks.map(|it| Some(it?.gap)).changed_side().unwrap_or(Side::Ours))
                .copied()
        };
        order.merged(|| Side::Ours).into_iter().filter_map(kept).collect()
    }
}

/// As if `side` had added it.
fn only<T>(side: Side, versions: Versions<Option<T>>) -> Versions<Option<T>> {
    let Versions { ours, theirs, .. } = versions;
    let (ours, theirs) = if side == Side::Ours { (ours, None) } else { (None, theirs) };
    Versions { base: None, ours, theirs }
}

/// The name of a record may be left out where only one can stand.
fn is_same_form(one: &Tree<'_>, other: &Tree<'_>) -> bool {
    one.name() == other.name() || one.name().is_empty() || other.name().is_empty()
}

fn comments<'p>(part: &'p Part<'_>) -> impl Iterator<Item = &'p str> {
    part.above.iter().chain(&part.after).map(|remark| remark.text)
}

/// Whether what `new` has beyond `old` can stand without it. A record's fields belong together,
/// so a record must have only gained.
fn holds_all_of(new: &Tree<'_>, old: &Tree<'_>) -> bool {
    match new.kind() {
        Some(NodeKind::Record) if new.name().is_empty() => old.entries().all(|old| {
            let key = old.tree.node.map(Node::key);
            let mut same = new.entries().filter(|new| new.tree.node.map(Node::key) == key);
            same.any(|new| new.digest() == old.digest() || holds_all_of(&new.tree, &old.tree))
        }),
        kind => matches!(kind, Some(NodeKind::List | NodeKind::Map)),
    }
}
