//! The greenroom program: its command line and its editor.
//!
//! This library is internal to greenroom, and its interface may change in any release.

pub mod cli;
#[cfg(feature = "editor")]
pub mod editor;
pub mod film;
mod starter;
