//! The ids that things used to have, so that a saved game can follow a rename.
//!
//! An id may be given up and taken again, so the id alone does not say which thing a save means.
//! A save therefore also counts the renames that had already mentioned each of its ids. It lists
//! each thing's earlier ids too, since a rename may be undone or reverted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_document::Value;
use serde::{Deserialize, Serialize};

use crate::definitions::{Manifest, Rename};
use crate::{Address, Edit, FileKind, FilePath, Kind, Project, Symbol};

/// A file's kind and id.
type File<'a> = (FileKind, &'a str);
/// An old id and its new id.
type Step = [Arc<str>; 2];

/// A project's renames, oldest first, grouped by where their ids are unique. A group is named by a
/// kind, such as `variable`, or for the items of a file by the file's present id, as `scene:the_toll`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FormerIds(BTreeMap<String, Vec<Step>>);

/// An id that a thing has had, and how many renames had mentioned that id by then.
type CountedId = (Arc<str>, usize);

/// For each group and each id of a save, the ids that the thing has had, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct KnownRenames(BTreeMap<String, BTreeMap<Arc<str>, Vec<CountedId>>>);

impl KnownRenames {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The id from which to follow the project's renames, with its count.
    fn latest<'a>(&'a self, group: &str, id: &'a str) -> (&'a str, usize) {
        let latest = self.0.get(group).and_then(|things| things.get(id)?.last());
        latest.map_or((id, 0), |(id, count)| (id, *count))
    }
}

fn mentions(steps: &[Step], id: &Arc<str>) -> usize {
    steps.iter().filter(|step| step.contains(id)).count()
}

/// The ids of the thing that has `id` after these steps, oldest first.
fn ids_so_far<'a>(mut steps: &'a [Step], mut id: &'a Arc<str>) -> Vec<CountedId> {
    let mut ids = vec![(id.clone(), mentions(steps, id))];
    while let Some(last) = steps.iter().rposition(|step| step.contains(id))
        && let [from, to] = &steps[last]
        && to == id
    {
        (id, steps) = (from, &steps[..last]);
        ids.push((id.clone(), mentions(steps, id)));
    }
    ids.reverse();
    ids
}

/// How a rename names the file of an item.
fn file_reference(kind: FileKind, id: &str) -> String {
    format!("{}:{id}", kind.word())
}

impl Project {
    /// The edit that records a former id, for a step that gives `symbol` the id `new`.
    pub fn record_rename(&self, symbol: &Symbol, new: &str) -> Option<Edit> {
        let (manifest, holder) = (self.file(&FilePath::project())?, self.declaring_file(symbol)?);
        let (file, old) = symbol.split();
        let rename = Rename {
            kind: symbol.kind.word().to_owned(),
            file: file.map(|id| file_reference(holder.path().kind(), id)),
            from: old.to_owned(),
            to: new.to_owned(),
        };
        let list = Address::root(manifest.path()).field(Manifest::RENAMES);
        (old != new).then(|| Edit::Insert { list, before: None, item: Value::of(&rename).into() })
    }
}

impl Rename {
    /// The kind of thing that was renamed, and the kind and id of its file if it is an item. The
    /// error says what is wrong with an entry that was written by hand.
    pub(crate) fn subject(&self) -> Result<(Kind, Option<File<'_>>), String> {
        let kind = Kind::named(&self.kind).ok_or_else(|| {
            let hint = crate::did_you_mean(&self.kind, Kind::all().map(Kind::word));
            format!("`{}` is not a kind of file or item{hint}", self.kind)
        })?;
        let holders = kind.declaring_file_kinds();
        let Some(usual) = holders.first() else { return Ok((kind, None)) };
        let file = self.file.as_ref().and_then(|file| {
            let (word, id) = file.split_once(':')?;
            Some((*holders.iter().find(|holder| holder.word() == word)?, id))
        });
        let example = file_reference(*usual, "its_id");
        let file = file.ok_or_else(|| format!("it needs a `file`, written like `{example}`"))?;
        Ok((kind, Some(file)))
    }
}

impl FormerIds {
    pub fn of(project: &Project) -> Self {
        let mut groups = BTreeMap::<String, Vec<Step>>::new();
        // The present id of each file that has given up an id.
        let mut moved = BTreeMap::<File<'_>, &str>::new();
        for rename in project.manifest().into_iter().flat_map(|manifest| &manifest.renames) {
            let Ok((kind, file)) = rename.subject() else { continue };
            let (from, to) = (rename.from.as_str(), rename.to.as_str());
            let group = file.map_or(kind.word().to_owned(), |(holder, id)| {
                // After a merge, the rename of an item may name its file by an id that is gone.
                let is_stale = |present: &&str| {
                    project.file_with_id(holder, id).is_none()
                        && !project.declares(&Symbol::item(kind, present, from))
                };
                let present = moved.get(&(holder, id)).copied().filter(is_stale);
                file_reference(holder, present.unwrap_or(id))
            });
            groups.entry(group).or_default().push([from.into(), to.into()]);
            if let Kind::File(kind) = kind {
                let items = groups.remove(&file_reference(kind, from));
                groups.insert(file_reference(kind, to), items.unwrap_or_default());
                let earlier =
                    moved.iter_mut().filter(|((own, _), id)| (*own, **id) == (kind, from));
                earlier.for_each(|(_, id)| *id = to);
                moved.insert((kind, from), to);
                moved.remove(&(kind, to));
            }
        }
        groups.retain(|_, steps| !steps.is_empty());
        Self(groups)
    }

    /// The renames that a save must know of, given the save's text. They are those of every id that
    /// occurs in the text, so no part of a save needs to list its ids.
    pub fn known_to(&self, text: &str) -> KnownRenames {
        let mut known = KnownRenames::default();
        if self.0.is_empty() {
            return known;
        }
        let words = BTreeSet::from_iter(text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        for (group, steps) in &self.0 {
            if group.split_once(':').is_none_or(|(_, file)| words.contains(file)) {
                for id in steps.iter().flatten().filter(|id| words.contains(&***id)) {
                    let things = known.0.entry(group.clone()).or_default();
                    things.entry(id.clone()).or_insert_with(|| ids_so_far(steps, id));
                }
            }
        }
        known
    }

    /// Removes from `known` the renames that have been undone since the save. A rename counts as
    /// undone if its entry in `renames` is gone, and nothing in the project has its new id.
    pub fn without_undone(&self, known: KnownRenames, project: &Project) -> KnownRenames {
        let mut kept = KnownRenames::default();
        // A kind's group sorts before the groups of its files, which need their present ids.
        for (group, mut things) in known.0 {
            let (word, file) = group.split_once(':').map_or((&*group, None), |(a, b)| (a, Some(b)));
            let Some(kind) = Kind::named(word) else { continue };
            let file = file.and_then(|id| self.follow(&kept, kind, id));
            let holder = file.and_then(|id| project.declaring_file(&Symbol::new(kind, id)));
            let exists = |id: &str| match holder {
                Some(holder) => holder.item_kind(id).is_some(),
                None => project.declares(&Symbol::new(kind, id)),
            };
            let steps = self.steps(&file.map_or(group.clone(), |id| format!("{word}:{id}")));
            for ids in things.values_mut() {
                while let [_, .., (id, count)] = &ids[..]
                    && mentions(steps, id) < *count
                    && !exists(id)
                {
                    ids.pop();
                }
            }
            kept.0.insert(group, things);
        }
        kept
    }

    /// The present id of a file, an actor, a variable or a function that a save names. `None` means
    /// that the thing was removed, and another was renamed to its id.
    pub fn follow<'a>(
        &'a self,
        known: &'a KnownRenames,
        kind: Kind,
        id: &'a str,
    ) -> Option<&'a str> {
        self.follow_in(kind.word(), known.latest(kind.word(), id))
    }

    /// Like [`follow`](Self::follow), for an item. It gives the present ids of the file and the item.
    pub fn follow_item<'a>(
        &'a self,
        known: &'a KnownRenames,
        holder: FileKind,
        [file, item]: [&'a str; 2],
    ) -> Option<[&'a str; 2]> {
        let present = self.follow(known, Kind::File(holder), file)?;
        let item = known.latest(&file_reference(holder, file), item);
        Some([present, self.follow_in(&file_reference(holder, present), item)?])
    }

    fn steps(&self, group: &str) -> &[Step] {
        self.0.get(group).map_or(&[], Vec::as_slice)
    }

    fn follow_in<'a>(
        &'a self,
        group: &str,
        (mut id, mut known): (&'a str, usize),
    ) -> Option<&'a str> {
        for [from, to] in self.steps(group) {
            if known > 0 {
                known -= usize::from(**from == *id || **to == *id);
            } else if **from == *id {
                id = to;
            } else if **to == *id {
                return None;
            }
        }
        Some(id)
    }
}
