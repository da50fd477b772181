//! Runs and takes: playing a project from a set-up and a list of cues, rewinding it, asking why,
//! and judging the outcome. Also cutscenes as they are seen, through their camera scripts.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod camera_script;
mod comparison;
mod linked;
mod narration;
mod progress;
mod recording;
pub mod rehearse;
mod run;
mod screening;
mod script_trials;
mod take;
mod tape;
mod why;

pub use camera_script::ScriptProblem;
pub use comparison::{Divergence, Parting, compare};
pub use linked::LinkedProject;
pub use narration::{Narration, Narrator, Tone};
pub use progress::Progress;
pub use recording::take_document;
pub use rehearse::shortcut::Arrival;
pub use run::{Cue, Run, RunError, Setup};
pub use screening::Screening;
pub use script_trials::script_problems;
pub use take::{Failure, TakeJudge, TakeResult, TakeRun, judge};
pub use tape::{Breakpoint, Replay, Tape};
pub use why::{Explainer, Why};
