//! What a game has asked for that waits for the next step.

use greenroom_director::program::{Instruction, Linker};
use greenroom_director::{Director, EvalError};
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Project};

/// A call that waits for the next step. It has ids and not indices, so that a save can hold it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Call {
    Commands(String),
    StartQuest { quest: String, aliases: Vec<(String, String)> },
    FillAlias { quest: String, alias: String, actor: Option<String> },
}

impl Call {
    pub fn link(
        &self,
        project: &Project,
        director: &Director,
    ) -> Result<Box<[Instruction]>, Error> {
        let linked = match self {
            Self::Commands(text) => {
                return with_linker(project, director, |linker| linker.commands(text))
                    .map_err(|fault| code_error(text, fault));
            }
            Self::StartQuest { quest, aliases } => director.link_quest_start(quest, aliases),
            Self::FillAlias { quest, alias, actor } => {
                director.link_alias_fill(quest, alias, actor.as_deref())
            }
        };
        Ok([linked.map_err(bad_argument)?].into())
    }
}

/// Lends out a linker for the game's code, which can name the game's own actors.
pub(crate) fn with_linker<T>(
    project: &Project,
    director: &Director,
    link: impl FnOnce(Linker<'_>) -> T,
) -> T {
    let is_actor = |id: &str| director.actor(id).is_ok();
    link(Linker::global(director.program(), &project.files).with_actors(&is_actor))
}

pub(crate) fn code_error(text: &str, cause: impl std::fmt::Display) -> Error {
    ErrorKind::Code.because(format_args!("`{text}`: {cause}"))
}

pub(crate) fn bad_argument(cause: EvalError) -> Error {
    ErrorKind::Argument.because(cause)
}
