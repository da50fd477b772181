//! The compact export: a whole project as one file for a game to ship.
//!
//! The file holds an index, and then the text of each of the project's files, without what only
//! designers need. Each text is compressed alone, so that a scene can stay unread until it plays.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod envelope;
mod read;
mod strip;
mod write;

use serde::{Deserialize, Serialize};

pub use read::{ReadError, read};
pub use write::export;

/// The usual extension of the file.
pub const EXTENSION: &str = "greenroom";

/// The release of greenroom that this is.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// All that is known of a project before any text is read. Games ship this as JSON, so a field
/// keeps its name, and a new one needs a default.
#[derive(Serialize, Deserialize)]
struct Index {
    /// The release that wrote the export.
    release: String,
    /// One entry for each text that follows the index, in the same order.
    texts: Vec<TextEntry>,
    /// The path of each sound file, and its length in seconds if it can be played.
    sounds: Vec<(String, Option<f64>)>,
    /// The actors that only takes spawn. Other files may name them, and saves do.
    spawned: Vec<Box<str>>,
}

/// What the index says about one text.
#[derive(Serialize, Deserialize)]
struct TextEntry {
    path: String,
    /// The text can stay unread until play needs it.
    on_demand: bool,
    /// The quest whose start begins this scene.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    begins_with_quest: Option<Box<str>>,
}
