//! A project's definitions, its scripting language, its problems and its edits.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod camera_script;
mod check;
pub mod definitions;
mod describe_place;
pub mod diff;
mod doorway;
mod edit;
mod file;
mod flow;
mod former_ids;
mod history;
pub mod ids;
pub mod language;
pub mod localizable;
pub mod merge;
mod problem;
mod project;
mod rename;
pub mod schema;
mod scope;
pub mod sheet;
mod suggest;
mod symbol;
pub mod text;
pub mod units;

pub use check::{Use, translation_problems};
pub use doorway::Doorway;
pub use edit::{Address, Edit, EditError};
pub use file::{Content, FileFormat, FileKind, FilePath};
pub use flow::{Destination, Exit, Successor};
pub use former_ids::{FormerIds, KnownRenames};
pub use greenroom_document as document;
pub use history::{
    BrokenVersion, DiskContents, ExtraCheck, FileConflicts, GestureId, HeldVersion, History,
    HistorySnapshot, RecoveryConflict, Reload, UnsavedFile,
};
pub use problem::{Fault, Problem, ProblemCode, Severity};
pub use project::{BrokenFiles, Localization, NewerFormat, PackedFile, Project, ProjectFile};
pub use rename::{RenameError, Renaming};
pub use scope::Scope;
pub use suggest::did_you_mean;
pub use symbol::{Kind, Symbol};

/// The newest version of the file format that this program reads, and the one that it writes.
pub const FORMAT: u32 = 1;
