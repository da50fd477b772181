//! Runs and takes: playing a project from a set-up and a list of cues, and judging the outcome.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod narration;
mod run;
mod take;

pub use narration::{Narration, Narrator, Tone};
pub use run::{Cue, Run, RunError, Setup};
pub use take::{Failure, TakeRun};
