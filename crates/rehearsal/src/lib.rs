//! Plays a project from a set-up and a list of cues. A run can be rewound, explained, saved as a
//! take, rehearsed under disturbances, and compared with a run of another version.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod camera_script_check;
mod comparison;
mod conversation;
mod effects;
mod events;
mod first_cut;
pub mod flow;
mod format;
mod linked;
mod narration;
mod picking;
mod previews;
mod progress;
pub mod quest;
pub mod rehearse;
mod rewind;
pub mod route;
mod run;
mod shot_check;
mod sightlines;
mod take;
mod take_timing;
mod take_writing;
mod terms;
mod why;

pub use camera_script_check::camera_script_problems;
pub use comparison::{BehaviourDifference, FirstDifference, compare};
pub use conversation::{
    Conversation, ConversationRow, OfferedChoice, PickedOption, PlayerInput, RowKind, SaidLine,
};
pub use first_cut::{FirstCut, FirstCutError};
pub use linked::LinkedProject;
pub use narration::{Narration, NarrationKind, Narrator};
pub use progress::Progress;
pub use rehearse::play_from_here::RunAtPhase;
pub use rewind::{Breakpoint, Replay, RewindableRun};
pub use run::{Cue, Run, RunError, Setup};
pub use shot_check::{shot_problems, shot_problems_with};
pub use take::{TakeFailure, TakeResult, TakeRun, TakeTester, test_takes};
pub use take_writing::take_document;
pub use why::{Explainer, Explanation};
