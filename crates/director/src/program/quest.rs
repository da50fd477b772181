//! A quest, linked.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_model::definitions::{self, Ending, Fill};
use greenroom_model::ids::ActorId;
use greenroom_model::text::Speech;
use greenroom_model::{FileKind, Symbol};
use typed_index_collections::TiVec;

use super::lines::Language;
use super::{Instruction, Linker, TextPart};
use crate::Pair;
use crate::handles::{ActorIx, AliasIx, SceneIx, TriggerIx};

/// A linked quest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Quest {
    /// The quest has no errors.
    pub is_playable: bool,
    pub starts_running: bool,
    pub instances: u32,
    /// The quest's name, translated.
    pub title: Arc<str>,
    pub stages: BTreeMap<u32, Stage>,
    pub triggers: Arc<[TriggerIx]>,
    pub aliases: TiVec<AliasIx, Alias>,
    /// The scenes that begin with the quest, in the order of their ids.
    pub opening_scenes: Vec<SceneIx>,
}

/// A linked stage of a quest.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub on_set: Box<[Instruction]>,
    pub journal: Option<Vec<TextPart>>,
    pub ending: Option<Ending>,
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
    pub(super) fn link(linker: &Linker<'_>, language: Option<Language<'_>>) -> Self {
        let Some(file) = linker.file else { return Self::default() };
        let Some(quest) = file.definition::<definitions::Quest>() else { return Self::default() };
        let actor = |id: &ActorId| linker.program.names.actors.find(id.as_str());
        let stage = |stage: &definitions::Stage| {
            let id = stage.number.to_string();
            let entry = |text: &Speech| {
                linker.localize(&id, &stage.key, text.as_str(), &None, language).words
            };
            let (on_set, journal) =
                (linker.fragment(stage.on_set.as_ref(), &id), stage.journal.as_ref().map(entry));
            (stage.number, Stage { on_set, journal, ending: stage.ending })
        };
        let title = language.and_then(|it| it.name(&Symbol::file(FileKind::Quest, file.id())));
        let alias = |alias: &definitions::Alias| Alias {
            id: alias.id.as_str().into(),
            fill: alias.fill.clone(),
            usual: alias.usual_actor().and_then(actor),
            preview: alias.preview.as_ref().and_then(actor),
        };
        Self {
            is_playable: file.errors().next().is_none(),
            starts_running: quest.starts_running,
            instances: quest.instances,
            title: title.unwrap_or_else(|| file.name().into()),
            triggers: Arc::default(),
            stages: quest.stages.iter().map(stage).collect(),
            aliases: quest.aliases.iter().map(alias).collect(),
            opening_scenes: Vec::new(),
        }
    }
}
