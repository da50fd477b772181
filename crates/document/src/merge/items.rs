//! Decides, for each item with an id, whether it is kept and which list it belongs in.

use std::collections::HashMap;

use super::{ConflictKind, ConflictResolver, Side, Versions};
use crate::layout::{INDENT, Style};
use crate::outline::KEY_FIELDS;
use crate::tree::{Part, Tree};
use crate::{Document, Node, NodeKind, Path, PathStep};

/// The field in which a renamed line keeps its old id, as `file.line`.
const TRANSLATION_KEY: &str = "key";

/// For each item of `new` whose id was changed, the id that it has in `old`.
pub fn old_ids(old: &Document, new: &Document) -> HashMap<String, String> {
    let trees = [old, new].map(|document| Some(Tree::read(document.root().ok()?, INDENT)));
    match trees.each_ref().map(|tree| Items::gathered(tree.as_ref()?, HashMap::new())) {
        [Some(old), Some(new)] => new.renamed(&old, &old),
        _ => HashMap::new(),
    }
}

/// An item as one version has it.
pub(super) struct Item<'t> {
    pub part: &'t Part<'t>,
    /// The list that holds the item.
    list: Path,
}

/// The items of one version, each under the id that it has in the base, if it is there.
#[derive(Default)]
pub(super) struct Items<'t> {
    by_id: HashMap<String, Item<'t>>,
    /// The old id of each renamed item, by its new id.
    old_ids: HashMap<String, String>,
}

impl<'t> Items<'t> {
    /// `None` if a version has an id twice.
    pub fn of(trees: Versions<&'t Tree<'t>>) -> Option<Versions<Self>> {
        let plain = trees.map(|tree| Self::gathered(tree, HashMap::new())).transpose()?;
        let [ours, theirs] = Side::BOTH.map(|side| {
            let [own, other] = [side, side.other()].map(|side| plain.each_ref().side(side));
            Self::gathered(trees.side(side), own.renamed(&plain.base, other))
        });
        Some(Versions { base: plain.base, ours: ours?, theirs: theirs? })
    }

    fn gathered(tree: &'t Tree<'t>, old_ids: HashMap<String, String>) -> Option<Self> {
        let mut items = Self { by_id: HashMap::new(), old_ids };
        items.gather(tree, &Path::root()).then_some(items)
    }

    fn gather(&mut self, tree: &'t Tree<'t>, path: &Path) -> bool {
        tree.entries().filter(|part| !part.tree.close.is_empty()).all(|part| match self.id(part) {
            Some(id) => {
                self.gather(&part.tree, &Path::item(&id))
                    && self.by_id.insert(id, Item { part, list: path.clone() }).is_none()
            }
            None => self.gather(&part.tree, &path_of(part, path)),
        })
    }

    /// Finds renamed items. A missing item counts as renamed if a new item in its list differs only
    /// in its id and its translation `key`, or if a new item's `key` names it.
    fn renamed(&self, base: &Self, other: &Self) -> HashMap<String, String> {
        let is_identifying_field = |part: &Part<'_>| {
            part.tree.node.is_some_and(|node| {
                KEY_FIELDS.contains(&&*node.key()) || node.key() == TRANSLATION_KEY
            })
        };
        let only_in = |these: &Self, those: &Self| {
            let mut alike: HashMap<_, Vec<String>> = HashMap::new();
            for (id, item) in these.by_id.iter().filter(|(id, _)| !those.by_id.contains_key(*id)) {
                let likeness = (item.list.clone(), item.part.digest_without(&is_identifying_field));
                alike.entry(likeness).or_default().push(id.clone());
            }
            alike
        };
        let gone = only_in(base, self);
        let pair = |(likeness, new): (_, Vec<String>)| match (&new[..], &gone.get(&likeness)?[..]) {
            ([new], [old]) => Some((new.clone(), old.clone())),
            _ => None,
        };
        let mut pairs: HashMap<_, _> = only_in(self, base).into_iter().filter_map(pair).collect();
        for (new, item) in self.by_id.iter().filter(|(id, _)| !base.by_id.contains_key(*id)) {
            let key = item.part.tree.node.and_then(|node| node.field(TRANSLATION_KEY)?.text());
            let old = key.as_deref().and_then(|key| key.rsplit_once('.')).map(|(_, old)| old);
            let is_gone =
                |old: &&str| base.by_id.contains_key(*old) && !self.by_id.contains_key(*old);
            if let Some(old) =
                old.filter(is_gone).filter(|old| pairs.values().all(|taken| taken != old))
            {
                pairs.entry(new.clone()).or_insert(old.to_owned());
            }
        }
        // Both sides may have made the same change of id.
        pairs.retain(|new, _| !other.by_id.contains_key(new));
        pairs
    }

    pub fn id(&self, part: &Part<'_>) -> Option<String> {
        let id = part.tree.node?.item_key()?;
        Some(self.old_ids.get(&*id).cloned().unwrap_or_else(|| id.into_owned()))
    }

    /// The items directly inside a tree, in whichever of its lists.
    fn children(&self, tree: &Tree<'_>) -> Vec<String> {
        let within = |part| self.id(part).map_or_else(|| self.children(&part.tree), |id| vec![id]);
        tree.entries().flat_map(within).collect()
    }
}

/// The path of a part that is not an item, in a tree at `path`.
pub(super) fn path_of(part: &Part<'_>, path: &Path) -> Path {
    match part.tree.node.and_then(|node| Some((node, node.parent()?.kind()))) {
        Some((node, NodeKind::Record | NodeKind::Map)) => path.field(&node.key()),
        Some((node, _)) => path.then(PathStep::Index(node.position())),
        None => path.clone(),
    }
}

/// What the merge does with an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ItemOutcome {
    Gone,
    /// The item is kept as this side has it.
    Taken(Side),
    Merged,
}

/// The state of one merge in progress.
pub(super) struct Merger<'t, 'u, 'c> {
    pub items: &'t Versions<Items<'t>>,
    pub style: &'t Style,
    pub resolver: &'u mut ConflictResolver<'c>,
    outcomes: HashMap<String, ItemOutcome>,
    lists: HashMap<String, Option<&'t Path>>,
}

impl<'t, 'u, 'c> Merger<'t, 'u, 'c> {
    pub fn new(
        items: &'t Versions<Items<'t>>,
        style: &'t Style,
        resolver: &'u mut ConflictResolver<'c>,
    ) -> Self {
        Self { items, style, resolver, outcomes: HashMap::new(), lists: HashMap::new() }
    }

    pub fn versions(&self, id: &str) -> Versions<Option<&'t Item<'t>>> {
        self.items.each_ref().map(|items| items.by_id.get(id))
    }

    /// Asks which side's part to take.
    pub fn resolve(
        &mut self,
        path: &Path,
        kind: ConflictKind,
        parts: Versions<Option<&Part<'_>>>,
    ) -> Side {
        let text = |side| parts.side(side).map(|part| part.print(self.style)).unwrap_or_default();
        self.resolver.resolve(path, kind, text)
    }

    /// How many items the merged text must hold.
    pub fn count_kept_items(&mut self) -> usize {
        let Versions { ours, theirs, .. } = self.items;
        let only_theirs = theirs.by_id.keys().filter(|id| !ours.by_id.contains_key(*id));
        let mut ids = Vec::from_iter(ours.by_id.keys().chain(only_theirs));
        ids.sort();
        ids.into_iter().filter(|id| self.outcome(id) != ItemOutcome::Gone).count()
    }

    pub fn outcome(&mut self, id: &str) -> ItemOutcome {
        if let Some(outcome) = self.outcomes.get(id) {
            return *outcome;
        }
        let versions = self.versions(id);
        let outcome = match (versions.ours, versions.theirs) {
            (Some(_), Some(_)) => self.outcome_if_on_both_sides(id),
            (Some(item), None) => self.outcome_if_on_one_side(id, item, Side::Ours),
            (None, Some(item)) => self.outcome_if_on_one_side(id, item, Side::Theirs),
            (None, None) => ItemOutcome::Gone,
        };
        self.outcomes.insert(id.to_owned(), outcome);
        outcome
    }

    /// The fields of two kinds of item, or of two new ones that share an id, must not be mixed.
    fn outcome_if_on_both_sides(&mut self, id: &str) -> ItemOutcome {
        let parts = self.versions(id).map(|item| item.map(|item| item.part));
        let names = parts.map(|part| part.map(|part| part.tree.name()));
        let is_same_kind = names.ours == names.theirs;
        let values = || parts.map(|part| Some(part?.tree.node?.value().to_string()));
        if is_same_kind && (parts.base.is_some() || values().changed_side().is_some()) {
            return ItemOutcome::Merged;
        }
        let kind = if parts.base.is_some() { ConflictKind::Value } else { ConflictKind::Added };
        let changed_side = parts.map(|part| part.map(Part::digest)).changed_side();
        ItemOutcome::Taken(
            changed_side.unwrap_or_else(|| self.resolve(&Path::item(id), kind, parts)),
        )
    }

    /// The outcome for an item that only `side` has.
    fn outcome_if_on_one_side(&mut self, id: &str, item: &Item<'_>, side: Side) -> ItemOutcome {
        if !self.is_list_kept(&item.list, side) {
            return ItemOutcome::Gone;
        }
        let versions = self.versions(id);
        // One conflict covers an item and everything inside it.
        let is_with_its_owner = item.list.item.as_deref().is_some_and(|owner| {
            self.versions(owner).base.is_some() && self.outcome(owner) == ItemOutcome::Taken(side)
        });
        let (kind, parts) =
            (ConflictKind::Removed(side.other()), versions.map(|it| Some(it?.part)));
        let stays = versions.base.is_none()
            || is_with_its_owner
            || (self.has_changes(id, side) && self.resolve(&Path::item(id), kind, parts) == side);
        if stays { ItemOutcome::Taken(side) } else { ItemOutcome::Gone }
    }

    /// Whether a list that `side` has is in the merged text.
    fn is_list_kept(&mut self, list: &Path, side: Side) -> bool {
        let outcome = list.item.as_deref().map_or(ItemOutcome::Merged, |owner| self.outcome(owner));
        outcome == ItemOutcome::Merged || outcome == ItemOutcome::Taken(side)
    }

    /// Whether work of `side` would be lost with this item.
    fn has_changes(&self, id: &str, side: Side) -> bool {
        let versions = self.versions(id);
        let (Some(old), Some(new)) = (versions.base, versions.side(side)) else { return true };
        let is_item = |part: &Part<'_>| part.tree.node.and_then(Node::item_key).is_some();
        let children = || self.items.each_ref().side(side).children(&new.part.tree);
        old.list != new.list
            || (versions.side(side.other()).is_none()
                && (old.part.digest_without(&is_item) != new.part.digest_without(&is_item)
                    || children().iter().any(|child| self.has_changes(child, side))))
    }

    /// The list that an item belongs in, if the item is kept.
    pub fn list_of(&mut self, id: &str) -> Option<&'t Path> {
        if let Some(list) = self.lists.get(id) {
            return *list;
        }
        let lists = self.versions(id).map(|item| item.map(|item| &item.list));
        let list = match (self.outcome(id), lists.ours, lists.theirs) {
            (ItemOutcome::Gone, ..) => None,
            (ItemOutcome::Taken(side), ..) if lists.base.is_none() => lists.side(side),
            (_, Some(ours), Some(theirs)) if ours != theirs => lists.side(
                match (self.is_list_kept(ours, Side::Ours), self.is_list_kept(theirs, Side::Theirs))
                {
                    (true, false) if lists.changed_side().is_some() => Side::Ours,
                    (false, true) if lists.changed_side().is_some() => Side::Theirs,
                    _ => lists.changed_side().unwrap_or_else(|| {
                        let text = |side| lists.side(side).map(Path::to_string).unwrap_or_default();
                        self.resolver.resolve(&Path::item(id), ConflictKind::Place, text)
                    }),
                },
            ),
            (_, ours, theirs) => ours.or(theirs),
        };
        self.lists.insert(id.to_owned(), list);
        list
    }
}
