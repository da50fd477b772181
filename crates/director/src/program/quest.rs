//! A quest, linked.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_model::definitions::{self, Fill};
use greenroom_model::ids::ActorId;
use typed_index_collections::TiVec;

use super::{Instruction, Linker};
use crate::Pair;
use crate::handles::{ActorIx, AliasIx, SceneIx};

/// A linked quest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Quest {
    /// The quest has no errors.
    pub is_playable: bool,
    pub starts_running: bool,
    pub instances: u32,
    pub stages: BTreeMap<u32, Box<[Instruction]>>,
    pub aliases: TiVec<AliasIx, Alias>,
    /// The scenes that begin with the quest, in the order of their ids.
    pub opening_scenes: Vec<SceneIx>,
}

/// A linked alias of a quest.
#[derive(Clone, Debug)]
pub(crate) struct Alias {
    pub id: Arc<str>,
    pub fill: Fill,
    /// The actor who fills the alias when no event does.
    pub usual: Option<ActorIx>,
    pub preview: Option<ActorIx>,
}

impl Alias {
    pub fn filled(&self, event: Option<Pair>) -> Option<ActorIx> {
        match (&self.fill, event) {
            (Fill::Initiator, Some(pair)) => Some(pair.initiator),
            (Fill::Target, Some(pair)) => Some(pair.target),
            _ => self.usual,
        }
    }
}

impl Quest {
    pub(super) fn link(linker: &Linker<'_>) -> Self {
        let Some(file) = linker.file else { return Self::default() };
        let Some(quest) = file.definition::<definitions::Quest>() else { return Self::default() };
        let actor = |id: &ActorId| linker.program.names.actors.find(id.as_str());
        let stage = |stage: &definitions::Stage| {
            (stage.number, linker.fragment(stage.on_set.as_ref(), &stage.number.to_string()))
        };
        let alias = |alias: &definitions::Alias| Alias {
            id: alias.id.as_str().into(),
            fill: alias.fill.clone(),
            usual: if let Fill::Actor(id) = &alias.fill { actor(id) } else { None },
            preview: alias.preview.as_ref().and_then(actor),
        };
        Self {
            is_playable: file.errors().next().is_none(),
            starts_running: quest.starts_running,
            instances: quest.instances,
            stages: quest.stages.iter().map(stage).collect(),
            aliases: quest.aliases.iter().map(alias).collect(),
            opening_scenes: Vec::new(),
        }
    }
}
