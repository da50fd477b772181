//! What each kind of event means to the tools that read a trace. A new kind of event is sorted
//! here, so that coverage, breakpoints and the behaviour diff all learn of it.

use std::sync::Arc;

use greenroom_director::{Event, Reason};

type Id = Arc<str>;

/// A point in the playing of a scene.
#[derive(Clone, Copy)]
pub(crate) enum Milestone<'a> {
    SceneStarted,
    SceneEnded { reason: Reason, actor: &'a Option<Id> },
    PhaseStarted(&'a Id),
    PhaseSkipped(&'a Id),
    Line { id: &'a Id, actor: &'a Id, text: &'a str },
}

/// How much an event matters when two runs are compared.
#[derive(Clone, Copy)]
pub(crate) enum Relevance<'a> {
    /// A milestone of the scene with this id.
    Milestone(&'a Id, Milestone<'a>),
    /// An effect on the game, which counts whenever it happens.
    Effect,
    /// Life in the world, which counts only while both runs last.
    Background,
    /// An event that the next one implies.
    Redundant,
}

pub(crate) fn relevance(event: &Event) -> Relevance<'_> {
    match event {
        Event::SceneStarted { scene } => Relevance::Milestone(scene, Milestone::SceneStarted),
        Event::SceneEnded { scene, reason, actor } => {
            Relevance::Milestone(scene, Milestone::SceneEnded { reason: *reason, actor })
        }
        Event::PhaseStarted { scene, phase } => {
            Relevance::Milestone(scene, Milestone::PhaseStarted(phase))
        }
        Event::PhaseSkipped { scene, phase, .. } => {
            Relevance::Milestone(scene, Milestone::PhaseSkipped(phase))
        }
        Event::Line { scene, line, actor, text, .. } => {
            Relevance::Milestone(scene, Milestone::Line { id: line, actor, text })
        }
        Event::PhaseEnded { .. } => Relevance::Redundant,
        Event::Stage { .. }
        | Event::Choice { .. }
        | Event::Chosen { .. }
        | Event::Command { .. }
        | Event::Signal { .. }
        | Event::Print { .. }
        | Event::Error { .. }
        | Event::CutsceneStarted { .. } => Relevance::Effect,
        Event::SceneWaiting { .. }
        | Event::SceneResumed { .. }
        | Event::ScenePaused { .. }
        | Event::QuestStarted { .. }
        | Event::QuestStopped { .. }
        | Event::CutsceneEnded { .. }
        | Event::Subtitle { .. }
        | Event::TalkRefused { .. }
        | Event::DoorLocked { .. }
        | Event::Trigger { .. }
        | Event::Awareness { .. }
        | Event::Alert { .. }
        | Event::Decoy { .. }
        | Event::Comment { .. }
        | Event::Social { .. }
        | Event::Shrunk { .. }
        | Event::Unshrunk { .. } => Relevance::Background,
    }
}

/// The milestone that an event is, with the id of its scene.
pub(crate) fn milestone(event: &Event) -> Option<(&Id, Milestone<'_>)> {
    match relevance(event) {
        Relevance::Milestone(scene, milestone) => Some((scene, milestone)),
        Relevance::Effect | Relevance::Background | Relevance::Redundant => None,
    }
}

/// The id of the phase that an event starts, if that is a phase of `scene`.
pub(crate) fn started_phase<'a>(event: &'a Event, scene: &str) -> Option<&'a Id> {
    let Event::PhaseStarted { scene: own, phase } = event else { return None };
    (**own == *scene).then_some(phase)
}

/// A copy of an event, with the fields that a player cannot perceive left blank.
pub(crate) fn as_perceived(event: &Event) -> Event {
    let mut event = event.clone();
    match &mut event {
        Event::PhaseSkipped { condition, .. } => *condition = Arc::default(),
        Event::Line { action, line, key, name, audio, extra, .. } => {
            (*action, *line, *key, *name, *audio, *extra) = Default::default()
        }
        Event::Awareness { score, .. } => *score = 0.0,
        Event::SceneWaiting { .. }
        | Event::SceneStarted { .. }
        | Event::SceneResumed { .. }
        | Event::ScenePaused { .. }
        | Event::SceneEnded { .. }
        | Event::PhaseStarted { .. }
        | Event::PhaseEnded { .. }
        | Event::QuestStarted { .. }
        | Event::QuestStopped { .. }
        | Event::Stage { .. }
        | Event::Choice { .. }
        | Event::Chosen { .. }
        | Event::Trigger { .. }
        | Event::Command { .. }
        | Event::CutsceneStarted { .. }
        | Event::CutsceneEnded { .. }
        | Event::Subtitle { .. }
        | Event::TalkRefused { .. }
        | Event::DoorLocked { .. }
        | Event::Alert { .. }
        | Event::Decoy { .. }
        | Event::Comment { .. }
        | Event::Social { .. }
        | Event::Shrunk { .. }
        | Event::Unshrunk { .. }
        | Event::Signal { .. }
        | Event::Print { .. }
        | Event::Error { .. } => {}
    }
    event
}
