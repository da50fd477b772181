//! What a game has asked for that waits for the next step.

use greenroom_director::program::{Instruction, Linker};
use greenroom_director::{Director, EvalError, Patch};
use greenroom_model::{FileKind, Kind};
use serde::{Deserialize, Serialize};

use crate::renamed_code::{Piece, pieces};
use crate::{Error, ErrorKind, Project};

/// A call that waits for the next step. It has ids and not indices, so that a save can hold it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Call {
    Commands(String),
    /// Commands as a save holds them.
    Pieces(Vec<Piece>),
    StartQuest {
        quest: String,
        aliases: Vec<(String, String)>,
    },
    FillAlias {
        quest: String,
        alias: String,
        actor: Option<String>,
    },
}

impl Call {
    pub fn link(
        &self,
        project: &Project,
        director: &Director,
    ) -> Result<Box<[Instruction]>, Error> {
        let linked = match self {
            Self::Commands(_) | Self::Pieces(_) => {
                let text = self.text();
                return with_linker(project, director, |linker| linker.commands(&text))
                    .map_err(|fault| code_error(&text, fault));
            }
            Self::StartQuest { quest, aliases } => director.link_quest_start(quest, aliases),
            Self::FillAlias { quest, alias, actor } => {
                director.link_alias_fill(quest, alias, actor.as_deref())
            }
        };
        Ok([linked.map_err(bad_argument)?].into())
    }

    pub fn to_saved(&self, project: &Project) -> Self {
        match self {
            Self::Commands(text) => Self::Pieces(pieces(text, &project.files)),
            _ => self.clone(),
        }
    }

    /// The call as it would be made after the renames since its save. `None` means that one of its
    /// ids now belongs to another thing.
    pub fn with_present_ids(&self, patch: &Patch) -> Option<Self> {
        let present = |kind, id: &String| patch.present_id(kind, id).map(str::to_owned);
        let present_alias = |quest: &str, alias: &str| {
            Some(patch.present_ids(FileKind::Quest, [quest, alias])?[1].to_owned())
        };
        Some(match self {
            Self::Commands(_) => self.clone(),
            Self::Pieces(pieces) => Self::Commands(
                pieces.iter().map(|piece| piece.present_text(patch)).collect::<Option<_>>()?,
            ),
            Self::StartQuest { quest, aliases } => Self::StartQuest {
                quest: present(Kind::File(FileKind::Quest), quest)?,
                aliases: (aliases.iter())
                    .map(|(alias, actor)| {
                        present_alias(quest, alias).zip(present(Kind::Actor, actor))
                    })
                    .collect::<Option<_>>()?,
            },
            Self::FillAlias { quest, alias, actor } => Self::FillAlias {
                quest: present(Kind::File(FileKind::Quest), quest)?,
                alias: present_alias(quest, alias)?,
                actor: match actor {
                    Some(actor) => Some(present(Kind::Actor, actor)?),
                    None => None,
                },
            },
        })
    }

    /// The commands, or a few words for any other call.
    pub fn text(&self) -> String {
        match self {
            Self::Commands(text) => text.clone(),
            Self::Pieces(pieces) => pieces.iter().map(|piece| piece.text.as_str()).collect(),
            Self::StartQuest { quest, .. } => format!("start_quest({quest})"),
            Self::FillAlias { quest, alias, .. } => format!("fill_alias({quest}, {alias})"),
        }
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
