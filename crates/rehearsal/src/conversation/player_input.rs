//! The two commands with which the player moves a conversation on.

use std::fmt;
use std::sync::Arc;

/// A pick or a skip. It is written as the command that it gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerInput {
    Pick { scene: Arc<str>, option: Arc<str> },
    SkipLine { scene: Arc<str> },
}

impl PlayerInput {
    /// Reads a cue that holds one of the two commands and nothing else.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (command, argument) = text.trim().strip_suffix(')')?.split_once('(')?;
        let id = |text: &str| {
            let is_id = text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            is_id.then(|| Arc::from(text))
        };
        match (command.trim(), argument.trim().split_once('.')) {
            ("choose", Some((scene, option))) => {
                Some(Self::Pick { scene: id(scene)?, option: id(option)? })
            }
            ("skip_line", None) => Some(Self::SkipLine { scene: id(argument.trim())? }),
            _ => None,
        }
    }
}

impl fmt::Display for PlayerInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pick { scene, option } => write!(f, "choose({scene}.{option})"),
            Self::SkipLine { scene } => write!(f, "skip_line({scene})"),
        }
    }
}
