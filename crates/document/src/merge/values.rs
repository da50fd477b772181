//! Merges RON by id and field. Lists of plain values, such as a wall's points, are one value.

use std::collections::HashSet;

use super::items::{ItemOutcome, Items, Merger, path_of};
use super::layout::{SpacedPart, arrange};
use super::{ConflictKind, ConflictResolver, OrderMerger, Side, Versions, numbered};
use crate::layout::Style;
use crate::tree::{Comment, Gap, Part, Tree};
use crate::{Document, Node, NodeKind, Path};

/// The fields whose lists are sets of texts.
const SET_FIELDS: [&str; 2] = ["set_by_game", "sent_by_game"];
/// The field whose list holds tuples that each begin with a name.
const NAMED_TUPLES_FIELD: &str = "params";

/// Merges three documents item by item. Returns `None` if a version does not parse or has an id
/// twice, or if the moves leave some item without exactly one place, as when each side moved one
/// branch into the other.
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
        let lines = lines.map(|lines| lines.map(|text| Comment { text, gap: Gap::NONE }).collect());
        let merged = merger.merge_comments(&Path::root(), lines.each_ref().map(Vec::as_slice));
        merged.iter().map(|line| line.text).collect::<String>()
    };
    let before = around(|root| &root.document_text()[..root.span().start]);
    let after = around(|root| &root.document_text()[root.span().end..]);
    let tree = merger.tree(&Path::root(), trees.each_ref().map(Some))?;
    let merged = Document::new(before + &tree.print(&style) + &after);
    let count = merged.root().ok()?.descendants().filter_map(Node::item_key).count();
    (has_unique_ids(&merged) && count == merger.count_kept_items())
        .then(|| merged.text().to_owned())
}

/// Whether the document parses, and no two of its items share an id.
pub fn has_unique_ids(document: &Document) -> bool {
    let mut seen = HashSet::new();
    let is_new = |id| seen.insert(id);
    document.root().is_ok_and(|root| root.descendants().filter_map(Node::item_key).all(is_new))
}

/// The identity by which a part is matched in another version.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Item(String),
    Field(String),
    /// A comment, or an entry that has no id, is identified by its content.
    Content(String),
}

type Trees<'t> = Versions<Option<&'t Tree<'t>>>;
type Parts<'t> = Versions<Option<&'t Part<'t>>>;

impl<'t> Merger<'t, '_, '_> {
    fn tree(&mut self, path: &Path, trees: Trees<'t>) -> Option<Tree<'t>> {
        if self.can_merge_by_parts(trees) {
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
        if self.can_merge_by_parts(taken) {
            self.container(path, taken)
        } else {
            trees.side(side).cloned()
        }
    }

    /// Whether these are versions of one thing whose parts can be merged one by one.
    fn can_merge_by_parts(&self, trees: Trees<'t>) -> bool {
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
            Some(NodeKind::List)
                if first
                    .node
                    .is_some_and(|list| SET_FIELDS.iter().any(|field| list.key() == *field)) =>
            {
                true
            }
            Some(NodeKind::List) => {
                let is_named = |entry: Node<'_>| {
                    let is_compound = matches!(entry.kind(), NodeKind::Record | NodeKind::Tuple);
                    (is_compound && !entry.name().is_empty()) || tuple_name(entry).is_some()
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
                (_, Some(node)) if is_list => {
                    let name = name_in_base(node, trees.base.and_then(|base| base.node));
                    name.map_or_else(|| Key::Content(node.value().to_string()), Key::Field)
                }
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
        let place = |key: &(Key, usize)| -> Option<SpacedPart<'t>> {
            let parts = trees.zip(order.places(key)).map(|(tree, at)| tree?.parts.get(at?));
            let part = match &key.0 {
                Key::Item(id) => self.item(id, path),
                _ => self.entry(&path_of(parts.ours.or(parts.theirs)?, path), parts),
            };
            Some((part?, parts.map(|part| Some(part?.gap))))
        };
        arrange(trees, merged.into_iter().filter_map(place).collect(), self.style)
    }

    /// The merged item, if it is kept and belongs in `list`.
    fn item(&mut self, id: &str, list: &Path) -> Option<Part<'t>> {
        self.list_of(id).filter(|own| *own == list)?;
        let parts = self.versions(id).map(|item| Some(item?.part));
        match self.outcome(id) {
            ItemOutcome::Taken(side) => self.part(&Path::item(id), only(side, parts)),
            _ => self.part(&Path::item(id), parts),
        }
    }

    /// The merged version of a part that is not an item, if it is kept.
    fn entry(&mut self, path: &Path, parts: Parts<'t>) -> Option<Part<'t>> {
        let (old, keeper) = match parts {
            Versions { base: Some(old), ours: Some(_), theirs: None } => (old, Side::Ours),
            Versions { base: Some(old), ours: None, theirs: Some(_) } => (old, Side::Theirs),
            _ => return self.part(path, parts),
        };
        let kept = parts.side(keeper)?;
        // An emptied list or group is omitted from the text. What the other side added to it must
        // still be kept.
        let is_emptied = self.can_merge_by_parts(parts.map(|part| Some(&part?.tree)))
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
        // A side that lacks the part counts as not having changed it.
        let whole = parts.map(|part| part.or(parts.base));
        let changed_or_ours = |text: fn(&Part<'t>) -> &'t str| {
            whole.map(|part| part.map(text)).changed_or_ours().unwrap_or(text(any))
        };
        Some(Part {
            gap: any.gap,
            above: self
                .merge_comments(path, whole.map(|part| part.map_or(&[][..], |part| &part.above))),
            key: changed_or_ours(|part| part.key),
            tree: self.tree(path, parts.map(|part| Some(&part?.tree)))?,
            before_comma: changed_or_ours(|part| part.before_comma),
            after: self
                .merge_comments(path, whole.map(|part| part.map_or(&[][..], |part| &part.after))),
        })
    }

    /// The comments of both sides, unless both rewrote the same one.
    fn merge_comments(&mut self, path: &Path, all: Versions<&[Comment<'t>]>) -> Vec<Comment<'t>> {
        if all.ours.is_empty() && all.theirs.is_empty() {
            return Vec::new();
        }
        let keys =
            all.map(|comment_list| numbered(comment_list.iter().map(|comment| comment.text)));
        let order = OrderMerger::new(keys.each_ref().map(Vec::as_slice));
        if order.is_rewritten_twice() {
            let text = |side| {
                Vec::from_iter(all.side(side).iter().map(|it| it.text.trim_end())).join("\n")
            };
            return all.side(self.resolver.resolve(path, ConflictKind::Comment, text)).to_vec();
        }
        let kept = |key| {
            let comment_list =
                all.zip(order.places(key)).map(|(comment_list, at)| comment_list.get(at?));
            comment_list
                .side(comment_list.map(|it| Some(it?.gap)).changed_side().unwrap_or(Side::Ours))
                .copied()
        };
        order.merged(|| Side::Ours).into_iter().filter_map(kept).collect()
    }
}

/// The name with which an entry begins, in a list whose entries are known by that.
fn tuple_name(entry: Node<'_>) -> Option<String> {
    entry.parent().filter(|list| list.key() == NAMED_TUPLES_FIELD)?;
    Some(entry.children().next()?.text()?.into_owned())
}

/// The name that such an entry has in the base. A new name in the place of a lost one is the same
/// entry, which must keep its place.
fn name_in_base(entry: Node<'_>, base: Option<Node<'_>>) -> Option<String> {
    let name = tuple_name(entry)?;
    let [old, new] = [base, entry.parent()]
        .map(|list| Vec::from_iter(list.into_iter().flat_map(Node::children).map(tuple_name)));
    let replaced = old.get(entry.position()).filter(|own| !new.contains(own));
    let is_new = !old.contains(&Some(name.clone()));
    replaced.filter(|_| is_new).cloned().flatten().or(Some(name))
}

/// Keeps only the version of `side`, as if that side had added it.
fn only<T>(side: Side, versions: Versions<Option<T>>) -> Versions<Option<T>> {
    let Versions { ours, theirs, .. } = versions;
    let (ours, theirs) = if side == Side::Ours { (ours, None) } else { (None, theirs) };
    Versions { base: None, ours, theirs }
}

/// Whether two trees have the same record name. RON may omit the name, so a missing name matches
/// any.
fn is_same_form(one: &Tree<'_>, other: &Tree<'_>) -> bool {
    one.name() == other.name() || one.name().is_empty() || other.name().is_empty()
}

fn comments<'p>(part: &'p Part<'_>) -> impl Iterator<Item = &'p str> {
    part.above.iter().chain(&part.after).map(|comment| comment.text)
}

/// Whether the additions in `new` make sense without `old`. A record's fields belong together, so a
/// record qualifies only if it kept all of its old fields.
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
