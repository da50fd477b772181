//! A whole project as one JSON file, and its JSON Schema. The writer, the reader and the schema
//! all follow the definitions' own description, so a new field needs no work here.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod code;
mod read;
mod schema;
mod write;

use greenroom_model::FileKind;
use greenroom_model::schema::{Brackets, CodeKind, Field, Form, Shape};

pub use read::{ReadError, read};
pub use schema::schema;
pub use write::export;

/// The version of this layout. Gaining a key does not change it.
const VERSION: u32 = 1;

/// The key that says which form of a choice an object has.
const TAG: &str = "type";

/// The kinds of definition that are listed by id, each with its key.
const SECTIONS: [(&str, FileKind); 7] = [
    ("characters", FileKind::Character),
    ("maps", FileKind::Map),
    ("quests", FileKind::Quest),
    ("scenes", FileKind::Scene),
    ("cutscenes", FileKind::Cutscene),
    ("stories", FileKind::Story),
    ("takes", FileKind::Take),
];

fn shape_of(kind: FileKind) -> Shape {
    kind.shape().expect("the project and the sections are definitions")
}

/// A choice among mere words is a string. Any other is an object with a [`TAG`].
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
