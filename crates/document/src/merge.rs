//! Three-way merges of text. A merge never stops at a conflict. It asks a [`ConflictResolver`]
//! which side to take, so the result is always a whole text.

mod digest;
mod items;
mod layout;
mod lines;
mod order;
mod values;

pub use items::old_ids;
pub use lines::{by_lines, hunks, with_markers};
pub use order::{NumberedKey, OrderMerger, moved, numbered};
pub use values::{by_items, has_unique_ids};

use crate::{Document, Path};

/// One of the two sides of a merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Ours, Self::Theirs];

    #[must_use]
    pub fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}

/// The three versions of something: the common base, and each side's version.
#[derive(Clone, Copy, Debug, Default)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Versions<U> {
        Versions { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub fn each_ref(&self) -> Versions<&T> {
        Versions { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub fn zip<U>(self, other: Versions<U>) -> Versions<(T, U)> {
        let Versions { base, ours, theirs } = other;
        Versions { base: (self.base, base), ours: (self.ours, ours), theirs: (self.theirs, theirs) }
    }

    pub fn side(self, side: Side) -> T {
        if side == Side::Ours { self.ours } else { self.theirs }
    }

    /// The side that changed the value. The answer is ours if neither side did, and `None` if both
    /// changed it differently.
    pub fn changed_side(&self) -> Option<Side>
    where
        T: PartialEq,
    {
        if self.theirs == self.base || self.theirs == self.ours {
            Some(Side::Ours)
        } else {
            (self.ours == self.base).then_some(Side::Theirs)
        }
    }

    /// The changed version, or ours if both sides changed it. This is for details that are not
    /// worth a conflict.
    pub fn changed_or_ours(self) -> T
    where
        T: PartialEq,
    {
        let side = self.changed_side().unwrap_or(Side::Ours);
        self.side(side)
    }
}

impl<T> Versions<Option<T>> {
    /// All three, if none is missing.
    pub fn transpose(self) -> Option<Versions<T>> {
        Some(Versions { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

impl Versions<&Document> {
    /// All three versions in one encoding and with one kind of line ending. A side's change to
    /// either of these wins.
    pub fn normalized(self) -> Versions<Document> {
        let encoding = self.map(|document| document.encoding).changed_or_ours();
        let endings = self.map(|document| crate::layout::newline_of(document.text()));
        // A text of one line has no line ending to compare.
        let fallback = endings.base.or(endings.ours).or(endings.theirs);
        let ending = endings.map(|ending| ending.or(fallback)).changed_or_ours().unwrap_or("\n");
        self.map(|document| Document { encoding, ..document.with_newline(ending) })
    }
}

/// What the two sides disagree about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ConflictKind {
    /// Both sides changed the value.
    Value,
    /// Both sides added something under this id.
    Added,
    /// This side removed the value, and the other side changed it.
    Removed(Side),
    /// The sides moved the item to different lists.
    Place,
    /// Both sides changed the order of a list.
    Order,
    /// Both sides rewrote the same comment.
    Comment,
    /// Both sides changed the lines that start at this line of the base, counted from 1.
    Lines(usize),
}

/// A place where the two sides of a merge disagree, with the text of each side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextConflict {
    pub path: Path,
    pub kind: ConflictKind,
    /// Each side's text, which is empty where that side has none.
    pub ours: String,
    pub theirs: String,
}

/// Chooses a side for each conflict of one merge, and records the conflicts.
pub struct ConflictResolver<'a> {
    choose: &'a dyn Fn(&TextConflict) -> Side,
    pub conflicts: Vec<TextConflict>,
}

impl<'a> ConflictResolver<'a> {
    pub fn new(choose: &'a dyn Fn(&TextConflict) -> Side) -> Self {
        Self { choose, conflicts: Vec::new() }
    }

    pub fn resolve(
        &mut self,
        path: &Path,
        kind: ConflictKind,
        text: impl Fn(Side) -> String,
    ) -> Side {
        let [ours, theirs] = Side::BOTH.map(text);
        let conflict = TextConflict { path: path.clone(), kind, ours, theirs };
        let side = (self.choose)(&conflict);
        self.conflicts.push(conflict);
        side
    }
}
