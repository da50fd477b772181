//! Runs and takes: playing a project from a set-up and a list of cues, and judging the outcome.
//! Also cutscenes as they are seen, through their camera scripts.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod camera_script;
mod narration;
mod run;
mod screening;
mod script_trials;
mod take;

pub use camera_script::ScriptProblem;
pub use narration::{Narration, Narrator, Tone};
pub use run::{Cue, Run, RunError, Setup};
pub use screening::Screening;
pub use script_trials::script_problems;
pub use take::{Failure, TakeRun};
