//! Everything that can be referred to, by kind and id.

use std::fmt;
use std::sync::Arc;

use crate::FileKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    File(FileKind),
    Variable,
    Actor,
    Marker,
    Door,
    Region,
    Wall,
    Light,
    Water,
    Task,
    Stage,
    Alias,
    Role,
    Phase,
    Action,
    Line,
    Node,
    /// A cutscene's own name for a marker.
    Place,
    Step,
}

impl Kind {
    /// Every kind of file that has an id, and then every kind of item.
    pub fn all() -> impl Iterator<Item = Self> {
        use Kind::*;
        let items = [
            Variable, Actor, Marker, Door, Region, Wall, Light, Water, Task, Stage, Alias, Role,
            Phase, Action, Line, Node, Place, Step,
        ];
        FileKind::IN_FOLDERS.into_iter().map(File).chain(items)
    }

    /// Its noun as one word, for commands and for the ids of a translation's rows.
    pub fn word(self) -> &'static str {
        match self {
            Self::File(FileKind::Script) => "script",
            Self::File(FileKind::Audio) => "audio",
            _ => self.noun(),
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::all().find(|kind| kind.word() == word)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::File(kind) => kind.noun(),
            Self::Variable => "variable",
            Self::Actor => "actor",
            Self::Marker => "marker",
            Self::Door => "door",
            Self::Region => "region",
            Self::Wall => "wall",
            Self::Light => "light",
            Self::Water => "water",
            Self::Task => "task",
            Self::Stage => "stage",
            Self::Alias => "alias",
            Self::Role => "role",
            Self::Phase => "phase",
            Self::Action => "action",
            Self::Line => "line",
            Self::Node => "node",
            Self::Place => "place",
            Self::Step => "step",
        }
    }

    /// The kinds of file that hold such an item, for items whose id is `file.item`.
    pub(crate) fn holders(self) -> &'static [FileKind] {
        match self {
            Self::File(_) | Self::Variable | Self::Actor => &[],
            Self::Marker | Self::Door | Self::Region => &[FileKind::Map],
            Self::Wall | Self::Light | Self::Water => &[FileKind::Map],
            Self::Task => &[FileKind::Map, FileKind::Character],
            Self::Stage | Self::Alias => &[FileKind::Quest],
            Self::Role => &[FileKind::Scene, FileKind::Cutscene],
            Self::Phase | Self::Action => &[FileKind::Scene],
            Self::Line => &[FileKind::Scene, FileKind::Character],
            Self::Node => &[FileKind::Story],
            Self::Place | Self::Step => &[FileKind::Cutscene],
        }
    }
}

/// A thing's identity in the project. An item's id is `file.item`, but for actors and
/// variables, whose ids are unique as they are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub kind: Kind,
    pub id: Arc<str>,
}

impl Symbol {
    pub fn new(kind: Kind, id: impl Into<Arc<str>>) -> Self {
        Self { kind, id: id.into() }
    }

    pub fn file(kind: FileKind, id: &str) -> Self {
        Self::new(Kind::File(kind), id)
    }

    /// The symbol of the item `id` that the file with the id `file` declares.
    pub fn item(kind: Kind, file: &str, id: &str) -> Self {
        if kind.holders().is_empty() {
            Self::new(kind, id)
        } else {
            Self::new(kind, format!("{file}.{id}"))
        }
    }

    /// The id of the file that holds this item, if its id names one, and its own.
    pub fn split(&self) -> (Option<&str>, &str) {
        match self.id.split_once('.') {
            Some((file, item)) if !self.kind.holders().is_empty() => (Some(file), item),
            _ => (None, &self.id),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind.noun(), self.id)
    }
}
