//! A whole project as one JSON file, and its JSON Schema. The writer, the reader and the schema
//! all follow the definitions' own description, so a new field needs no work here.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod code;
mod read;
mod schema;
mod write;

use std::collections::BTreeMap;

use greenroom_model::FileKind;
use greenroom_model::schema::{Brackets, CodeKind, Field, Form, Shape};

pub use read::{ReadError, read};
pub use schema::schema;
pub use write::export;

/// The version of this layout. Gaining a key does not change it.
const VERSION: u32 = 1;

/// The key that says which variant of an enum an object has.
const TAG: &str = "type";

/// The position and the key of the section that lists the files of a kind by id.
fn section(kind: FileKind) -> Option<(u8, &'static str)> {
    match kind {
        FileKind::Project => None,
        FileKind::Character => Some((0, "characters")),
        FileKind::Map => Some((1, "maps")),
        FileKind::Quest => Some((2, "quests")),
        FileKind::Scene => Some((3, "scenes")),
        FileKind::Cutscene => Some((4, "cutscenes")),
        FileKind::Story => Some((5, "stories")),
        FileKind::Take => Some((6, "takes")),
        FileKind::Script => Some((7, "scripts")),
        FileKind::Translation => Some((8, "translations")),
        FileKind::Audio => Some((9, "audio")),
        FileKind::Image => Some((10, "images")),
    }
}

/// Every section's key and kind of file, in the order of the export.
fn sections() -> impl Iterator<Item = (&'static str, FileKind)> {
    let sections = FileKind::ALL.iter().filter_map(|kind| Some((section(*kind)?, *kind)));
    BTreeMap::from_iter(sections).into_iter().map(|((_, key), kind)| (key, kind))
}

fn shape_of(kind: FileKind) -> Shape {
    kind.shape().expect("every RON file has a schema")
}

/// An enum whose variants have no fields is written as a string. Any other is an object with a [`TAG`].
fn are_words(forms: &[Form]) -> bool {
    forms.iter().all(|form| form.brackets == Brackets::None)
}

/// A field that RON gives by position is named for what it holds.
fn key_of(field: &Field) -> &'static str {
    match (field.name, (field.shape)()) {
        ("", Shape::Code(CodeKind::Condition)) => "condition",
        ("", Shape::Number(scale)) if scale.unit == "s" => "seconds",
        ("", _) => "value",
        (name, _) => name,
    }
}
