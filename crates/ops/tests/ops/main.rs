//! Each test makes an edit in a small project, and checks the files that result.

mod branches;
mod clipboard;
mod cutscene;
mod fields;
mod folders;
mod quests;
mod random_edits;
mod review;
mod scene;
mod screenplay;
mod support;
