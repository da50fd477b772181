use greenroom_describe::described;

use crate::ids::FunctionId;
use crate::language::Type;
use crate::text::{Expression, Fragment};

/// A question or a command that your game adds to the language.
#[described(labelled)]
pub enum Function {
    #[shared]
    Identity {
        id: FunctionId,
        /// The values that the function takes, each with a name and a type.
        #[field(label = "Parameters")]
        params: Vec<Parameter>,
    },
    /// Something that conditions can ask the game, such as whether the player has an item.
    Question {
        /// The type of the answer.
        #[field(label = "Answers with")]
        returns: ValueType,
        /// The answer in a preview, or if the game declines. It can use the parameters by name.
        #[field(label = "In preview")]
        preview: Expression,
    },
    /// Something that fragments can tell the game to do, such as to give an item.
    Command {
        /// The commands that run in a preview, or if the game declines. They can use the parameters by name.
        #[field(label = "In preview")]
        preview: Option<Fragment>,
    },
}

/// A value that a function takes.
#[described(written = "")]
pub struct Parameter(
    /// The name by which the preview uses the value.
    #[field(name = "name")]
    pub String,
    /// The type of the value.
    #[field(name = "value_type", label = "Type")]
    pub ValueType,
);

/// The type of a value that passes between a project and its game.
#[described]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum ValueType {
    /// A count or an amount.
    Number,
    /// True or false.
    Flag,
    /// Some words.
    Text,
    /// An actor.
    Actor,
    /// An actor, a marker or a point.
    Place,
}

impl From<ValueType> for Type {
    fn from(declared: ValueType) -> Self {
        match declared {
            ValueType::Number => Self::Number,
            ValueType::Flag => Self::Flag,
            ValueType::Text => Self::Text,
            ValueType::Actor => Self::Actor,
            ValueType::Place => Self::Place,
        }
    }
}

impl Function {
    /// The type of a question's answer. A command has none.
    pub fn returns(&self) -> Option<ValueType> {
        match self {
            Self::Question { returns, .. } => Some(*returns),
            Self::Command { .. } => None,
        }
    }

    /// Each parameter's name and type.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, Type)> + Clone {
        self.params().iter().map(|Parameter(name, declared)| (name.as_str(), (*declared).into()))
    }

    /// How a call is written, such as `has_item(who, item)`.
    pub fn usage(&self) -> String {
        let names = Vec::from_iter(self.parameters().map(|(name, _)| name));
        format!("{}({})", self.id(), names.join(", "))
    }
}
