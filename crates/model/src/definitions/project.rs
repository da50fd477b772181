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
