//! A scene, linked.

use std::sync::Arc;

use greenroom_model::definitions::{self, Reaction};
use greenroom_model::ids::{ActorId, AliasId, display_name};
use greenroom_model::{Kind, ProjectFile, Symbol};
use typed_index_collections::TiVec;

use super::lines::Language;
use super::{Action, ActorRef, ChoiceOption, Condition, Instruction, Linker, Next};
use crate::handles::{ActionIx, Directory, OptionIx, PhaseIx, QuestIx, RoleIx, SceneIx};
use crate::stage::Engagement;

/// A linked scene.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub phase_ids: Directory<PhaseIx>,
    pub action_ids: Directory<ActionIx>,
    pub option_ids: Directory<OptionIx>,
    /// The scene has no errors. A scene with errors keeps only its ids, its quest and how it
    /// starts.
    pub is_playable: bool,
    pub quest: Option<QuestIx>,
    pub begin_on_quest_start: bool,
    pub end_quest_on_end: bool,
    pub interruptible: bool,
    pub repeat_while: Option<Condition>,
    pub pause_while: Option<Condition>,
    pub on_player_left: Reaction,
    pub on_begin: Box<[Instruction]>,
    pub on_end: Box<[Instruction]>,
    pub cast: TiVec<RoleIx, Role>,
    pub phases: TiVec<PhaseIx, Phase>,
    pub actions: TiVec<ActionIx, Action>,
    pub options: TiVec<OptionIx, ChoiceOption>,
}

/// A linked role of a scene.
#[derive(Clone, Debug)]
pub(crate) struct Role {
    pub id: Arc<str>,
    /// The role's name in the language that is played, if it is translated.
    pub translated_name: Option<Arc<str>>,
    pub player: Option<ActorRef>,
    pub flags: definitions::Role,
}

/// A linked phase.
#[derive(Clone, Debug)]
pub(crate) struct Phase {
    pub start_if: Option<Condition>,
    pub ends: Ends,
    pub on_start: Box<[Instruction]>,
    pub on_complete: Box<[Instruction]>,
    /// Where the scene goes when the phase completes, unless an option says otherwise.
    pub next: Next,
    /// Where the scene goes when the phase is skipped.
    pub following: Next,
    /// The actions whose span includes the phase.
    pub covered_by: Vec<ActionIx>,
    /// The actions whose span ends with the phase.
    pub last_of: Vec<ActionIx>,
}

/// When a phase ends.
#[derive(Clone, Debug)]
pub(crate) struct Ends {
    pub with_actions: bool,
    pub when: Option<Condition>,
}

impl Scene {
    /// The phases that the scene would try from `first` on, if it skipped each one.
    pub fn phases_from(&self, first: Next) -> impl Iterator<Item = (PhaseIx, &Phase)> {
        let phase = |next| if let Next::Phase(phase) = next { Some(phase) } else { None };
        std::iter::successors(phase(first), move |last| phase(self.phases[*last].following))
            .map(|phase| (phase, &self.phases[phase]))
    }

    /// The scenes that this one can `Play`.
    pub fn sequels(&self) -> impl Iterator<Item = SceneIx> {
        let of_options = self.options.iter().filter_map(|option| option.next);
        let nexts = self.phases.iter().map(|phase| phase.next).chain(of_options);
        nexts.filter_map(|next| if let Next::Scene(scene) = next { Some(scene) } else { None })
    }

    /// The scene's ids, and nothing to play.
    pub(super) fn outline(file: &ProjectFile) -> Self {
        Self {
            phase_ids: file.item_ids(Kind::Phase).collect(),
            action_ids: file.item_ids(Kind::Action).collect(),
            option_ids: file.item_ids(Kind::Option).collect(),
            is_playable: false,
            quest: None,
            begin_on_quest_start: false,
            end_quest_on_end: false,
            interruptible: false,
            repeat_while: None,
            pause_while: None,
            on_player_left: Reaction::End,
            on_begin: Box::default(),
            on_end: Box::default(),
            cast: TiVec::new(),
            phases: TiVec::new(),
            actions: TiVec::new(),
            options: TiVec::new(),
        }
    }

    pub(super) fn link(&self, linker: &Linker<'_>, language: Option<Language<'_>>) -> Self {
        let mut outline = self.clone();
        let Some(file) = linker.file else { return outline };
        outline.quest = file.likely_quest().and_then(|id| linker.program.names.quests.find(id));
        let Some(scene) = file.definition::<definitions::Scene>() else {
            // Starting the quest must then give an error, and not silently leave this scene out.
            outline.begin_on_quest_start = file.mentions(definitions::Scene::BEGIN_ON_QUEST_START);
            return outline;
        };
        outline.begin_on_quest_start = scene.begin_on_quest_start;
        let actions =
            scene.spans().map(|(action, span)| Action::link(scene, action, span, linker, language));
        let cast = scene.cast.iter().map(|role| Role::link(role, linker, language));
        let phases = (0..scene.phases.len()).map(|position| Phase::link(scene, position, linker));
        let options = ChoiceOption::link_all(scene, linker, language);
        let (None, Some(actions), Some(cast), Some(phases), Some(options)) =
            (file.errors().next(), actions.collect(), cast.collect(), phases.collect(), options)
        else {
            return outline;
        };
        let mut linked = Self {
            is_playable: true,
            end_quest_on_end: scene.end_quest_on_end,
            interruptible: scene.interruptible,
            repeat_while: linker.optional_condition(&scene.repeat_while, "repeat_while"),
            pause_while: linker.optional_condition(&scene.pause_while, "pause_while"),
            on_player_left: scene.on_player_left,
            on_begin: linker.fragment(scene.on_begin.as_ref(), "on_begin"),
            on_end: linker.fragment(scene.on_end.as_ref(), "on_end"),
            phases,
            options,
            cast,
            actions,
            ..outline
        };
        for (index, action) in linked.actions.iter_enumerated() {
            linked.phases[action.span.clone()]
                .iter_mut()
                .for_each(|phase| phase.covered_by.push(index));
            linked.phases[*action.span.end()].last_of.push(index);
        }
        linked
    }
}

impl Role {
    /// What the stage must know about the role.
    pub fn engagement(&self) -> Engagement {
        Engagement { ignores_alerts: self.flags.on_alert == Reaction::Ignore }
    }

    fn link(
        role: &definitions::Role,
        linker: &Linker<'_>,
        language: Option<Language<'_>>,
    ) -> Option<Self> {
        let player = match (&role.actor, &role.alias) {
            (Some(actor), _) => Some(linker.who(ActorId::KINDS, actor.as_str())?),
            (_, Some(alias)) => Some(linker.who(AliasId::KINDS, alias.as_str())?),
            (None, None) => None,
        };
        let translated_name = language.and_then(|language| {
            language.name(&Symbol::item(Kind::Role, linker.file?.id(), role.id.as_str()))
        });
        Some(Self { id: role.id.as_str().into(), translated_name, player, flags: role.clone() })
    }

    /// The role's name in the language that is played.
    pub fn name(&self) -> Arc<str> {
        let written = || self.flags.name.clone().unwrap_or_else(|| display_name(&self.id)).into();
        self.translated_name.clone().unwrap_or_else(written)
    }
}

impl Phase {
    fn link(scene: &definitions::Scene, position: usize, linker: &Linker<'_>) -> Option<Self> {
        let phase = &scene.phases[position];
        let id = phase.id.as_str();
        let (with_actions, when) = match &phase.ends {
            definitions::Ends::ActionsDone => (true, None),
            definitions::Ends::ActionsDoneOr(condition) => (true, Some(condition)),
            definitions::Ends::When(condition) => (false, Some(condition)),
        };
        let owner = |field: &str| format!("{id}.{field}");
        Some(Self {
            start_if: linker.optional_condition(&phase.start_if, id),
            ends: Ends {
                with_actions,
                when: when.map(|when| linker.condition(when, &owner("ends"))),
            },
            on_start: linker.fragment(phase.on_start.as_ref(), &owner("on_start")),
            on_complete: linker.fragment(phase.on_complete.as_ref(), &owner("on_complete")),
            next: Next::link(scene, position, &phase.next, linker)?,
            following: Next::link(scene, position, &definitions::Next::Following, linker)?,
            covered_by: Vec::new(),
            last_of: Vec::new(),
        })
    }
}
