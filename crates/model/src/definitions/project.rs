use greenroom_describe::described;
use indexmap::IndexMap;

use super::Settings;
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
    /// The settings of the simulation.
    #[field(default)]
    pub settings: Settings,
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
