//! The result of a gesture: edits that are one undo step.

use greenroom_model::{Address, Edit, GestureId};

/// Edits that are one named undo step.
#[derive(Clone, Debug, Default)]
pub struct ChangeSet {
    pub name: String,
    pub edits: Vec<Edit>,
    pub gesture: Option<GestureId>,
    /// What to select afterwards.
    pub select: Option<Vec<Address>>,
    /// The user typed it and then cancelled. It takes effect only if they undo that.
    pub is_cancelled: bool,
}

impl ChangeSet {
    pub fn new(name: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { name: name.into(), edits, ..Self::default() }
    }

    #[must_use]
    pub fn selecting(self, items: Vec<Address>) -> Self {
        Self { select: Some(items), ..self }
    }

    /// The change for typing that ended this way. A user who has left a draft for somewhere else
    /// is not brought back to what it made.
    #[must_use]
    pub fn typed(self, ending: DraftEnd) -> Self {
        Self { select: self.select.filter(|_| ending == DraftEnd::Entered), ..self }
            .cancelled_by(ending)
    }

    /// As [`typed`](Self::typed), but what it makes is selected even if the user has left.
    #[must_use]
    pub fn cancelled_by(self, ending: DraftEnd) -> Self {
        Self { is_cancelled: ending == DraftEnd::Cancelled, ..self }
    }
}

/// How the user stopped typing in a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DraftEnd {
    Entered,
    /// The user went elsewhere, which keeps what was typed.
    Left,
    /// Escape was pressed. The change is still made, for Undo to bring back.
    Cancelled,
    /// The field is empty, so there is nothing to keep.
    Abandoned,
}
