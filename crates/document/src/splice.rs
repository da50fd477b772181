//! The smallest unit of an edit: one replacement in a text.

use std::ops::Range;

/// A replacement of some text by other text. The removed text is kept, so that the splice can be
/// undone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    at: usize,
    removed: String,
    inserted: String,
}

impl Splice {
    pub(crate) fn new(text: &str, range: Range<usize>, inserted: String) -> Self {
        Self { at: range.start, removed: text[range].to_owned(), inserted }
    }

    pub(crate) fn apply(&self, text: &mut String) {
        text.replace_range(self.at..self.at + self.removed.len(), &self.inserted);
    }

    #[must_use]
    pub fn reversed(&self) -> Self {
        Self { at: self.at, removed: self.inserted.clone(), inserted: self.removed.clone() }
    }
}
