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
    /// The user typed this change and then cancelled. The change takes effect only if they undo the
    /// cancelling.
    pub is_cancelled: bool,
}

impl ChangeSet {
    pub fn new(name: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { name: name.into(), edits, ..Self::default() }
    }

    #[must_use]
    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    #[must_use]
    pub fn selecting(self, items: Vec<Address>) -> Self {
        Self { select: Some(items), ..self }
    }

    /// Adapts the change to the way in which typing ended. If the user went elsewhere, the
    /// selection stays there.
    #[must_use]
    pub fn typed(self, ending: DraftEnd) -> Self {
        Self { select: self.select.filter(|_| ending == DraftEnd::Entered), ..self }
            .cancelled_by(ending)
    }

    /// Like [`typed`](Self::typed), but new items are selected even if the user went elsewhere.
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
