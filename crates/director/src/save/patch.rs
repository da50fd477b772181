//! Finds what a save names in a project that may have been patched, and reports the differences.

use std::fmt;
use std::sync::Arc;

use greenroom_model::{FileKind, FormerIds, Kind, KnownRenames};
use indexmap::IndexSet;
use serde::Serialize;

use crate::Program;
use crate::handles::{
    ActorIx, CharacterIx, CutsceneIx, Directory, DoorIx, FunctionIx, LightIx, MapIx, MarkerIx,
    QuestIx, SceneIx, StoryIx, VariableIx,
};

/// What a restore or a reload could not keep as it was. It displays as one line for each change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RestoreReport {
    /// The changes, each once. Things that the save does not name are not listed.
    pub changes: Vec<RestoreChange>,
}

/// One entry of a [`RestoreReport`]. It displays as its `message`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct RestoreChange {
    /// What happened.
    pub kind: RestoreChangeKind,
    /// What it happened to, in one word, such as `scene`, `actor` or `variable`.
    pub thing: &'static str,
    /// The thing's id in the save. An item's id is `file.item`.
    pub id: String,
    /// The present id of a thing that was renamed.
    pub new_id: Option<String>,
    /// The change in a sentence, for a log.
    pub message: String,
}

/// What happened to something that a save names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RestoreChangeKind {
    /// The thing has a new id, and has kept its state.
    Renamed,
    /// The thing is gone, and its state with it.
    Dropped,
    /// A variable has its starting value again, or an action starts over.
    Reset,
    /// A scene or a cutscene that was playing ends in the next step.
    Ended,
    /// An actor is in another place, a quest is at another stage, or a role or an alias has another actor.
    Moved,
}

impl RestoreReport {
    /// Whether everything in the save was restored as it was.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// Each of the [`changes`](Self::changes).
    pub fn iter(&self) -> impl Iterator<Item = &RestoreChange> {
        self.changes.iter()
    }
}

impl fmt::Display for RestoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|change| writeln!(f, "{change}"))
    }
}

impl fmt::Display for RestoreChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

/// An index whose id is unique in the project.
pub trait Handle: From<usize> + Into<usize> {
    const KIND: Kind;
}

macro_rules! kinds_of_handles {
    ($($handle:ident: $kind:expr),*) => {$(
        impl Handle for $handle {
            const KIND: Kind = $kind;
        }
    )*};
}

kinds_of_handles!(
    ActorIx: Kind::Actor, VariableIx: Kind::Variable, FunctionIx: Kind::Function,
    MarkerIx: Kind::Marker, DoorIx: Kind::Door, LightIx: Kind::Light,
    CharacterIx: Kind::File(FileKind::Character), MapIx: Kind::File(FileKind::Map),
    SceneIx: Kind::File(FileKind::Scene), QuestIx: Kind::File(FileKind::Quest),
    CutsceneIx: Kind::File(FileKind::Cutscene), StoryIx: Kind::File(FileKind::Story)
);

/// The way from the ids of one save to those of a project, with the changes found so far. The
/// default follows no renames.
#[derive(Debug, Default)]
pub struct Patch {
    former_ids: Arc<FormerIds>,
    known: KnownRenames,
    changes: IndexSet<RestoreChange>,
}

impl Patch {
    /// `known` are the renames that had been made before the save.
    pub fn new(program: &Program, known: KnownRenames) -> Self {
        Self { former_ids: program.former_ids.clone(), known, changes: IndexSet::new() }
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn into_report(self) -> RestoreReport {
        RestoreReport { changes: self.changes.into_iter().collect() }
    }

    /// The present id of a file, an actor, a variable or a function. This reports nothing.
    pub fn present_id<'a>(&'a self, kind: Kind, id: &'a str) -> Option<&'a str> {
        self.former_ids.follow(&self.known, kind, id)
    }

    /// The present ids of a file and of its item. This reports nothing.
    pub fn present_ids<'a>(&'a self, holder: FileKind, ids: [&'a str; 2]) -> Option<[&'a str; 2]> {
        self.former_ids.follow_item(&self.known, holder, ids)
    }

    /// Finds what a save calls `id`, and reports it if it has been renamed or is gone.
    pub fn find<H: Handle>(&mut self, directory: &Directory<H>, id: &str) -> Option<H> {
        if let Some(ids) = id.split_once('.').filter(|_| H::KIND != Kind::Actor) {
            let find = |map: &str, item: &str| directory.find(&format!("{map}.{item}"));
            return self.find_item(H::KIND, FileKind::Map, ids.into(), find);
        }
        let present = self.present_id(H::KIND, id);
        let found =
            present.and_then(|present| Some((directory.find(present)?, present.to_owned())));
        self.outcome(H::KIND, id, found)
    }

    /// Like [`find`](Self::find), for an item of a file. `find` gets the present ids of both.
    pub fn find_item<T>(
        &mut self,
        kind: Kind,
        holder: FileKind,
        ids: [&str; 2],
        find: impl FnOnce(&str, &str) -> Option<T>,
    ) -> Option<T> {
        let found = self.present_ids(holder, ids).and_then(|[file, item]| {
            // The new id of a file is reported once, and not again for each of its items.
            let shown = if item == ids[1] { ids } else { [file, item] };
            Some((find(file, item)?, shown.join(".")))
        });
        self.outcome(kind, &ids.join("."), found)
    }

    fn outcome<T>(&mut self, kind: Kind, id: &str, found: Option<(T, String)>) -> Option<T> {
        let Some((found, present)) = found else {
            self.note(RestoreChangeKind::Dropped, kind.word(), id, "no longer exists");
            return None;
        };
        if present != id {
            let what = format_args!("is now `{present}`");
            let change = change(RestoreChangeKind::Renamed, kind.word(), id, what);
            self.changes.insert(RestoreChange { new_id: Some(present), ..change });
        }
        Some(found)
    }

    /// Reports a change. `what` ends a sentence that begins with the thing and its id.
    pub fn note(
        &mut self,
        kind: RestoreChangeKind,
        thing: &'static str,
        id: &str,
        what: impl fmt::Display,
    ) {
        self.changes.insert(change(kind, thing, id, what));
    }
}

fn change(
    kind: RestoreChangeKind,
    thing: &'static str,
    id: &str,
    what: impl fmt::Display,
) -> RestoreChange {
    let message = format!("the {thing} `{id}` {what}");
    RestoreChange { kind, thing, id: id.to_owned(), new_id: None, message }
}
