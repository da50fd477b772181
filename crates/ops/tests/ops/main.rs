//! Each test makes an edit in a small project, and checks the files that result.

mod branches;
mod clipboard;
mod cutscene;
mod fields;
mod folders;
mod levels;
mod pasted_screenplays;
mod quests;
mod random_edits;
mod random_scripts;
mod review;
mod scene;
mod screenplay;
mod script_branches;
mod support;
