//! Links each kind of action to one of the few ways in which the director runs an action.

use std::ops::RangeInclusive;
use std::sync::Arc;

use greenroom_model::definitions::{self, ActionSpeech, Emotion};
use greenroom_model::ids;
use greenroom_model::units::{Seconds, Ticks};

use super::lines::{Language, Speech};
use super::{ActorRef, Choice, Condition, Linker};
use crate::handles::{ActorIx, CutsceneIx, PhaseIx, RoleIx};
use crate::stage::{Gaze, Order, Package, Place};

/// An action of a scene, with its ids linked to indices.
#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub kind: ActionKind,
    pub role: Option<RoleIx>,
    /// The first and the last phase that the action lasts through.
    pub span: RangeInclusive<PhaseIx>,
    pub when: Option<Condition>,
    pub delay: Ticks,
    pub holds_phase: bool,
    pub can_complete: bool,
}

/// How an action runs, and what ends it.
#[derive(Clone, Debug)]
pub(crate) enum ActionKind {
    /// The actor says lines, and is done after the last one.
    Dialogue { speech: Speech, gaze: Gaze<ActorRef>, repeat: Option<(Seconds, Seconds)> },
    /// The player picks an option.
    Choice(Choice),
    /// The stage runs a package, and says when it is done.
    Package(Package<ActorRef>),
    /// The action lasts for a fixed time.
    Timed { length: Ticks, effect: Effect },
    /// The actor looks somewhere until the action is cut off.
    Look(Gaze<ActorRef>),
    /// A cutscene plays to its end.
    Cutscene(CutsceneIx),
}

/// What the stage shows or plays while a timed action lasts.
#[derive(Clone, Debug)]
pub(crate) enum Effect {
    Nothing,
    Animation { clip: Arc<str> },
    Sound { audio: Arc<str>, at: Option<Place<ActorRef>> },
}

impl Effect {
    /// The order that starts the effect. `cast` finds the actor that a role or an alias stands for.
    pub fn order(
        &self,
        actor: Option<ActorIx>,
        cast: impl Fn(ActorRef) -> Option<ActorIx>,
    ) -> Option<Order> {
        match self {
            Self::Nothing => None,
            Self::Animation { clip } => Some(Order::Animate { actor: actor?, clip: clip.clone() }),
            Self::Sound { audio, at } => {
                let at = at.and_then(|at| at.cast(cast)).or(actor.map(Place::Actor));
                Some(Order::Sound { audio: audio.clone(), at })
            }
        }
    }

    /// The sound file that plays while the effect lasts.
    pub fn audio(&self) -> Option<&Arc<str>> {
        match self {
            Self::Sound { audio, .. } => Some(audio),
            Self::Nothing | Self::Animation { .. } => None,
        }
    }
}

impl Action {
    pub(super) fn link(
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
        let timed = |seconds: Seconds, effect| Self::Timed { length: seconds.ticks(), effect };
        Some(match action {
            Written::Dialogue { emotion, look_at, face, repeat, .. } => Self::Dialogue {
                speech: link_speech(action.speech()?, linker, language),
                gaze: gaze(look_at, face, emotion),
                repeat: *repeat,
            },
            Written::Choice { .. } => Self::Choice(Choice::link(action.choice()?, linker)?),
            Written::Package { package, .. } => Self::Package(linker.package(package)?),
            Written::Timer { seconds, .. } => timed(*seconds, Effect::Nothing),
            Written::Look { at, face, emotion, .. } => Self::Look(gaze(at, face, emotion)),
            Written::Animate { clip, seconds, .. } => {
                timed(*seconds, Effect::Animation { clip: clip.as_str().into() })
            }
            Written::Sound { audio, at, .. } => timed(
                linker.audio_length(audio.as_str()).unwrap_or_default(),
                Effect::Sound { audio: audio.as_str().into(), at: place(at) },
            ),
            Written::Cutscene { cutscene, .. } => {
                Self::Cutscene(linker.program.names.cutscenes.find(cutscene.as_str())?)
            }
        })
    }
}

fn link_speech(
    speech: ActionSpeech<'_>,
    linker: &Linker<'_>,
    language: Option<Language<'_>>,
) -> Speech {
    // The action's condition is tested before any variant is picked, so the main line has none.
    let main = definitions::Line { when: None, ..speech.main_line() };
    Speech::link(speech.variants.iter().chain([&main]), speech.emotion, linker, language)
}
