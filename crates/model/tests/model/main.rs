//! The model through its front door: files in, and definitions, problems and files out.

mod diffing;
mod editing;
mod flow;
mod former_ids;
mod history;
mod language;
mod layout;
mod localizable;
mod manual;
mod merging;
mod merging_runs;
mod mistakes;
mod problems;
mod renaming;
mod runs_of_edits;
mod support;
