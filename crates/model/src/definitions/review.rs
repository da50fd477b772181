//! What a team notes about a line while it works on it. None of this affects play.

use greenroom_describe::described;

use crate::text::Note;

/// How far the work on a line has come.
#[described]
#[derive(Copy, Eq, Hash)]
pub enum ReviewStatus {
    /// The line is still being written.
    Draft,
    /// The line is ready for somebody else to read.
    #[variant(label = "Ready for review")]
    Ready,
    /// A reviewer has asked for a change.
    NeedsWork,
    /// The line is ready to be translated and recorded.
    Final,
}

impl ReviewStatus {
    /// Every status, in the order in which a line usually gets them.
    pub const ALL: [Self; 4] = [Self::Draft, Self::Ready, Self::NeedsWork, Self::Final];

    pub fn label(self) -> &'static str {
        self.form().label
    }
}

/// A remark about a line, from one member of the team to the others.
#[described]
pub struct Comment {
    /// Who wrote the comment.
    pub author: Option<String>,
    /// What the comment says.
    pub text: Note,
    /// The comment has been dealt with.
    pub resolved: bool,
}
