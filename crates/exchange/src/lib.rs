//! Other programs' formats. An import returns edits and a report, and an export returns text.
//! Neither does any I/O.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

pub mod contract;
#[cfg(feature = "importers")]
pub mod fountain;
#[cfg(feature = "importers")]
mod free_ids;
#[cfg(feature = "importers")]
mod imported_scene;
#[cfg(feature = "importers")]
mod kept_fields;
pub mod lines;
#[cfg_attr(not(feature = "importers"), expect(unused, reason = "the importers use the rest"))]
pub mod plan;
pub mod screenplay;
pub mod spelling;
#[cfg(feature = "importers")]
pub mod spriggit;
#[cfg(feature = "importers")]
mod stand_ins;
#[cfg(feature = "importers")]
pub mod tiled;
#[cfg(feature = "importers")]
pub mod yarn;
mod yarn_markup;
