//! Everything that can be referred to, by kind and id.

use std::fmt;
use std::sync::Arc;

use crate::FileKind;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $noun:literal [$($file:ident),*];)*) => {
        /// What sort of thing a [`Symbol`] names: a file, or an item that a file declares.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            File(FileKind),
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            /// Every kind of file that has an id, and then every kind of item.
            pub fn all() -> impl Iterator<Item = Self> {
                FileKind::in_folders().map(Self::File).chain([$(Self::$kind),*])
            }

            /// The kind's name in messages.
            pub fn noun(self) -> &'static str {
                match self {
                    Self::File(kind) => kind.noun(),
                    $(Self::$kind => $noun,)*
                }
            }

            /// The kinds of file that declare such an item, if its full id is `file.item`.
            pub fn declaring_file_kinds(self) -> &'static [FileKind] {
                match self {
                    Self::File(_) => &[],
                    $(Self::$kind => &[$(FileKind::$file),*],)*
                }
            }
        }
    };
}

kinds! {
    Variable "variable" [];
    /// One of the game's own questions and commands.
    Function "function" [];
    Actor "actor" [];
    Marker "marker" [Map];
    Door "door" [Map];
    Region "region" [Map];
    Wall "wall" [Map];
    Light "light" [Map];
    Water "water" [Map];
    Task "task" [Map, Character];
    Stage "stage" [Quest];
    Alias "alias" [Quest];
    Role "role" [Scene, Cutscene];
    Phase "phase" [Scene];
    Action "action" [Scene];
    Line "line" [Scene, Character];
    Option "option" [Scene];
    Trigger "trigger" [Quest, Map];
    Node "node" [Story];
    /// A cutscene's own name for a marker.
    Place "place" [Cutscene];
    Step "step" [Cutscene];
}

impl Kind {
    /// The kind's name as one word, for commands and for the ids of a translation's rows.
    pub fn word(self) -> &'static str {
        if let Self::File(kind) = self { kind.word() } else { self.noun() }
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::all().find(|kind| kind.word() == word)
    }
}

/// The identity of a file or an item. An item's id is `file.item`, except for actors,
/// variables and functions, whose ids are unique as they are.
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
        if kind.declaring_file_kinds().is_empty() {
            Self::new(kind, id)
        } else {
            Self::new(kind, format!("{file}.{id}"))
        }
    }

    /// The id of the file that holds this item, if its id names one, and its own.
    pub fn split(&self) -> (Option<&str>, &str) {
        match self.id.split_once('.') {
            Some((file, item)) if !self.kind.declaring_file_kinds().is_empty() => {
                (Some(file), item)
            }
            _ => (None, &self.id),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind.noun(), self.id)
    }
}
