//! Each test makes an edit in a small project, and checks the files that result.

mod clipboard;
mod cutscene;
mod fields;
mod random_edits;
mod scene;
mod screenplay;
mod support;
