use greenroom_describe::described;
use indexmap::IndexMap;

use super::{Function, Settings};
use crate::ids::VariableId;
use crate::text::Namespace;

/// The project as a whole.
#[described(labelled, written = "Project")]
pub struct Manifest {
    /// The version of the file format.
    #[field(range = 1.0..=crate::FORMAT as f64)]
    pub format: u32,
    /// What the project is called.
    pub name: String,
    /// The prefix of every id in exported files.
    #[field(default = "game")]
    pub namespace: Namespace,
    /// Tells this project's saved games from those of other projects. A game refuses a save that has a different id.
    pub project_id: Option<String>,
    /// The language in which the lines are written.
    #[field(default = "en")]
    pub language: String,
    /// The variables that conditions test and commands change, each with its starting value.
    pub variables: IndexMap<VariableId, Variable>,
    /// The variables that your game sets. Rehearse does not expect the project to set them.
    pub set_by_game: Vec<VariableId>,
    /// The signals that your game sends. Rehearse sends them too, at any moment of a quest.
    pub sent_by_game: Vec<String>,
    /// The questions and commands that your game adds to the language.
    pub functions: Vec<Function>,
    /// The settings of the simulation.
    #[field(default)]
    pub settings: Settings,
    /// The ids that have been changed, oldest first. Saved games follow this list to find things under their new ids.
    #[field(label = "Changed ids")]
    pub renames: Vec<Rename>,
}

/// One change of an id.
#[described]
pub struct Rename {
    /// The kind of file or item, such as `scene`, `phase` or `variable`.
    pub kind: String,
    /// For an item of a file, the kind and id that the file had then, such as `scene:the_toll`.
    pub file: Option<String>,
    /// The former id.
    pub from: String,
    /// The new id.
    pub to: String,
}

impl Manifest {
    pub fn function(&self, id: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.id().as_str() == id)
    }
}

/// A variable's type and starting value.
#[described]
pub enum Variable {
    /// A count or an amount.
    Number(f64),
    /// True or false.
    Flag(bool),
    /// Some words.
    Text(String),
}
