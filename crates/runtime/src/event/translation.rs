//! From the director's trace to events.

use greenroom_director::{Entry, Event as Inner, PortableValue};

use super::{Event, EventKind, Recording, Value};
use crate::{AlertLevel, Awareness, CommentKind, Emotion, Meeting, Reason, Sense};

impl Event {
    pub(crate) fn of(entry: &Entry) -> Self {
        Self {
            tick: entry.at.0,
            instance: entry.instance,
            kind: EventKind::of(&entry.event),
            json: serde_json::to_string(entry).expect("an entry is plain data"),
        }
    }
}

impl Value {
    pub(crate) fn of(plain: &PortableValue) -> Self {
        match plain {
            PortableValue::Number(number) => Self::Number(*number),
            PortableValue::Flag(flag) => Self::Flag(*flag),
            PortableValue::Text(text) => Self::Text(text.to_string()),
        }
    }
}

impl EventKind {
    fn of(event: &Inner) -> Self {
        match event {
            Inner::SceneWaiting { scene, .. } => Self::SceneWaiting { scene: scene.to_string() },
            Inner::SceneStarted { scene } => Self::SceneStarted { scene: scene.to_string() },
            Inner::ScenePaused { scene, reason, .. } => {
                Self::ScenePaused { scene: scene.to_string(), reason: Reason::of(*reason) }
            }
            Inner::SceneResumed { scene } => Self::SceneResumed { scene: scene.to_string() },
            Inner::SceneEnded { scene, reason, .. } => {
                Self::SceneEnded { scene: scene.to_string(), reason: Reason::of(*reason) }
            }
            Inner::PhaseStarted { scene, phase } => {
                Self::PhaseStarted { scene: scene.to_string(), phase: phase.to_string() }
            }
            Inner::PhaseSkipped { scene, phase, .. } => {
                Self::PhaseSkipped { scene: scene.to_string(), phase: phase.to_string() }
            }
            Inner::PhaseEnded { scene, phase } => {
                Self::PhaseEnded { scene: scene.to_string(), phase: phase.to_string() }
            }
            Inner::Line { scene, action, line, actor, text, seconds, emotion } => Self::Line {
                scene: scene.to_string(),
                action: action.to_string(),
                line: line.to_string(),
                actor: actor.to_string(),
                text: text.to_string(),
                seconds: seconds.0,
                emotion: Emotion::of(*emotion),
            },
            Inner::QuestStarted { quest } => Self::QuestStarted { quest: quest.to_string() },
            Inner::QuestStopped { quest } => Self::QuestStopped { quest: quest.to_string() },
            Inner::Stage { quest, stage } => {
                Self::Stage { quest: quest.to_string(), stage: *stage }
            }
            Inner::CutsceneStarted { cutscene } => {
                Self::CutsceneStarted { cutscene: cutscene.to_string() }
            }
            Inner::CutsceneEnded { cutscene, skipped } => {
                Self::CutsceneEnded { cutscene: cutscene.to_string(), skipped: *skipped }
            }
            Inner::Subtitle { cutscene, actor, text } => Self::Subtitle {
                cutscene: cutscene.to_string(),
                actor: actor.as_deref().map(str::to_owned),
                text: text.to_string(),
            },
            Inner::TalkRefused { scene, actor } => {
                Self::TalkRefused { scene: scene.to_string(), actor: actor.to_string() }
            }
            Inner::Signal { name, values } => Self::Signal {
                name: name.to_string(),
                values: values.iter().map(Value::of).collect(),
            },
            Inner::Print { value } => Self::Print { value: Value::of(value) },
            Inner::Error { message } => Self::Error { message: message.to_string() },
            Inner::Awareness { actor, target, state, score } => Self::Awareness {
                actor: actor.to_string(),
                target: target.to_string(),
                state: Awareness::of(*state),
                score: *score,
            },
            Inner::Alert { actor, level } => {
                Self::Alert { actor: actor.to_string(), level: AlertLevel::of(*level) }
            }
            Inner::Decoy { actor, sense } => {
                Self::Decoy { actor: actor.to_string(), sense: Sense::of(*sense) }
            }
            Inner::Comment { actor, kind, again, text, recordings } => Self::Comment {
                actor: actor.to_string(),
                kind: CommentKind::of(*kind),
                again: *again,
                text: text.to_string(),
                recordings: Vec::from_iter(recordings.iter().map(|(delay, audio)| Recording {
                    audio: audio.to_string(),
                    delay: delay.seconds().0,
                })),
            },
            Inner::Social { kind, initiator, target } => Self::Social {
                kind: Meeting::of(*kind),
                initiator: initiator.to_string(),
                target: target.to_string(),
            },
            Inner::Shrunk { actor } => Self::Shrunk { actor: actor.to_string() },
            Inner::Unshrunk { actor } => Self::Unshrunk { actor: actor.to_string() },
        }
    }
}
