//! A scene, linked.

use std::ops::RangeInclusive;
use std::sync::Arc;

use greenroom_model::definitions::{self, Emotion, Reaction};
use greenroom_model::ids::{self, ActorId, AliasId};
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Kind, ProjectFile};
use typed_index_collections::TiVec;

use super::lines::{Language, Speech};
use super::{ActorRef, Condition, Instruction, Linker};
use crate::handles::{ActionIx, CutsceneIx, Directory, PhaseIx, QuestIx, RoleIx};
use crate::stage::{Gaze, Package, Place};

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub phase_ids: Directory<PhaseIx>,
    pub action_ids: Directory<ActionIx>,
    /// It has no errors. One that has some is no more than its ids, its quest and its start.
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
}

#[derive(Clone, Debug)]
pub(crate) struct Role {
    pub id: Arc<str>,
    pub player: Option<ActorRef>,
    pub flags: definitions::Role,
}

#[derive(Clone, Debug)]
pub(crate) struct Phase {
    pub start_if: Option<Condition>,
    pub ends: Ends,
    pub on_start: Box<[Instruction]>,
    pub on_complete: Box<[Instruction]>,
    /// The actions whose span includes it.
    pub covered_by: Vec<ActionIx>,
    /// The actions whose span ends with it.
    pub last_of: Vec<ActionIx>,
}

#[derive(Clone, Debug)]
pub(crate) struct Ends {
    pub with_actions: bool,
    pub when: Option<Condition>,
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub kind: ActionKind,
    pub role: Option<RoleIx>,
    pub span: RangeInclusive<PhaseIx>,
    pub when: Option<Condition>,
    pub delay: Ticks,
    pub holds_phase: bool,
    pub can_complete: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum ActionKind {
    Dialogue { speech: Speech, gaze: Gaze<ActorRef>, repeat: Option<(Seconds, Seconds)> },
    Package(Package<ActorRef>),
    Timer(Ticks),
    Look(Gaze<ActorRef>),
    Animate { clip: Arc<str>, length: Ticks },
    Sound { audio: Arc<str>, at: Option<Place<ActorRef>>, length: Ticks },
    Cutscene(CutsceneIx),
}

impl Scene {
    /// The scene's ids, and nothing to play.
    pub(super) fn outline(file: &ProjectFile) -> Self {
        Self::empty(file.item_ids(Kind::Phase).collect(), file.item_ids(Kind::Action).collect())
    }

    fn empty(phase_ids: Directory<PhaseIx>, action_ids: Directory<ActionIx>) -> Self {
        Self {
            phase_ids,
            action_ids,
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
        }
    }

    pub(super) fn link(&self, linker: &Linker<'_>, language: Option<Language<'_>>) -> Self {
        let mut outline = Self::empty(self.phase_ids.clone(), self.action_ids.clone());
        let Some(file) = linker.file else { return outline };
        outline.quest = file.likely_quest().and_then(|id| linker.program.names.quests.find(id));
        let Some(scene) = file.definition::<definitions::Scene>() else {
            // Starting the quest must then give an error, and not silently leave this scene out.
            outline.begin_on_quest_start = file.mentions("begin_on_quest_start");
            return outline;
        };
        outline.begin_on_quest_start = scene.begin_on_quest_start;
        let actions =
            scene.spans().map(|(action, span)| Action::link(scene, action, span, linker, language));
        let cast = scene.cast.iter().map(|role| Role::link(role, linker));
        let is_sound = file.errors().next().is_none();
        let (true, Some(actions), Some(cast)) = (is_sound, actions.collect(), cast.collect())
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
            phases: scene.phases.iter().map(|phase| Phase::link(phase, linker)).collect(),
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
    fn link(role: &definitions::Role, linker: &Linker<'_>) -> Option<Self> {
        let player = match (&role.actor, &role.alias) {
            (Some(actor), _) => Some(linker.who(ActorId::KINDS, actor.as_str())?),
            (_, Some(alias)) => Some(linker.who(AliasId::KINDS, alias.as_str())?),
            (None, None) => None,
        };
        Some(Self { id: role.id.as_str().into(), player, flags: role.clone() })
    }
}

impl Phase {
    fn link(phase: &definitions::Phase, linker: &Linker<'_>) -> Self {
        let id = phase.id.as_str();
        let (with_actions, when) = match &phase.ends {
            definitions::Ends::ActionsDone => (true, None),
            definitions::Ends::ActionsDoneOr(condition) => (true, Some(condition)),
            definitions::Ends::When(condition) => (false, Some(condition)),
        };
        let owner = |field: &str| format!("{id}.{field}");
        Self {
            start_if: linker.optional_condition(&phase.start_if, id),
            ends: Ends {
                with_actions,
                when: when.map(|when| linker.condition(when, &owner("ends"))),
            },
            on_start: linker.fragment(phase.on_start.as_ref(), &owner("on_start")),
            on_complete: linker.fragment(phase.on_complete.as_ref(), &owner("on_complete")),
            covered_by: Vec::new(),
            last_of: Vec::new(),
        }
    }
}

impl Action {
    fn link(
        scene: &definitions::Scene,
        action: &definitions::Action,
        span: RangeInclusive<usize>,
        linker: &Linker<'_>,
        language: Option<Language<'_>>,
    ) -> Option<Self> {
        Some(Self {
            kind: ActionKind::link(action, linker, language)?,
            role: action.role().and_then(|role| scene.role_index(role)).map(RoleIx::from),
            span: PhaseIx::from(*span.start())..=PhaseIx::from(*span.end()),
            when: linker.optional_condition(action.when(), action.id().as_str()),
            delay: action.delay().ticks(),
            holds_phase: action.holds_phase(),
            can_complete: action.can_complete(),
        })
    }
}

impl ActionKind {
    fn link(
        action: &definitions::Action,
        linker: &Linker<'_>,
        language: Option<Language<'_>>,
    ) -> Option<Self> {
        use definitions::Action as Written;
        let place = |at: &Option<ids::Place>| at.as_ref().and_then(|at| linker.place(at));
        let gaze = |at, face: &bool, emotion: &Emotion| Gaze {
            at: place(at),
            face: *face,
            emotion: *emotion,
        };
        Some(match action {
            Written::Dialogue { instead, emotion, look_at, face, repeat, .. } => {
                let own =
                    action.speech().map(|own| definitions::Line { when: None, ..own.main_line() });
                let speech = Speech::link(instead.iter().chain(&own), *emotion, linker, language);
                Self::Dialogue { speech, gaze: gaze(look_at, face, emotion), repeat: *repeat }
            }
            Written::Package { package, .. } => Self::Package(linker.package(package)?),
            Written::Timer { seconds, .. } => Self::Timer(seconds.ticks()),
            Written::Look { at, face, emotion, .. } => Self::Look(gaze(at, face, emotion)),
            Written::Animate { clip, seconds, .. } => {
                Self::Animate { clip: clip.as_str().into(), length: seconds.ticks() }
            }
            Written::Sound { audio, at, .. } => Self::Sound {
                audio: audio.as_str().into(),
                at: place(at),
                length: linker.audio_length(audio.as_str()).unwrap_or_default().ticks(),
            },
            Written::Cutscene { cutscene, .. } => {
                Self::Cutscene(linker.program.names.cutscenes.find(cutscene.as_str())?)
            }
        })
    }
}
