//! What happened, in order. As JSON it is a contract: one object for each entry.

use std::sync::Arc;

use greenroom_model::definitions::{Emotion, StoryEvent};
use greenroom_model::language::{AlertLevel, Awareness};
use greenroom_model::units::{Seconds, Ticks};
use serde::{Deserialize, Serialize};

use crate::handles::SceneIx;
use crate::{CommentKind, PortableValue};

type Id = Arc<str>;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    #[serde(rename = "t", serialize_with = "in_seconds")]
    pub at: Ticks,
    #[serde(flatten)]
    pub event: Event,
    /// Counts the starts of a quest that has several instances, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<u32>,
    /// For an error, the scene that set it off.
    #[serde(skip)]
    pub culprit: Option<SceneIx>,
}

impl Entry {
    pub fn new(at: Ticks, event: Event) -> Self {
        Self { at, event, instance: None, culprit: None }
    }
}

fn in_seconds<S: serde::Serializer>(at: &Ticks, serializer: S) -> Result<S::Ok, S::Error> {
    at.seconds().serialize(serializer)
}

fn in_lower_case<S: serde::Serializer>(
    event: &StoryEvent,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(match event {
        StoryEvent::Hello => "hello",
        StoryEvent::Dialogue => "dialogue",
    })
}

/// Fields that serde skips explain an event to a person, and are no part of the contract.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    SceneWaiting {
        scene: Id,
        #[serde(skip)]
        actor: Id,
        #[serde(skip)]
        held_by: Id,
    },
    SceneStarted {
        scene: Id,
    },
    SceneResumed {
        scene: Id,
    },
    ScenePaused {
        scene: Id,
        reason: Reason,
        #[serde(skip)]
        actor: Option<Id>,
    },
    SceneEnded {
        scene: Id,
        reason: Reason,
        #[serde(skip)]
        actor: Option<Id>,
    },
    PhaseStarted {
        scene: Id,
        phase: Id,
    },
    PhaseSkipped {
        scene: Id,
        phase: Id,
        #[serde(skip)]
        condition: Arc<str>,
    },
    PhaseEnded {
        scene: Id,
        phase: Id,
    },
    Line {
        scene: Id,
        action: Id,
        actor: Id,
        text: Arc<str>,
        seconds: Seconds,
        #[serde(skip)]
        emotion: Emotion,
        /// The action's id, or that of one of its variants or further lines.
        #[serde(skip)]
        line: Id,
    },
    QuestStarted {
        quest: Id,
    },
    QuestStopped {
        quest: Id,
    },
    Stage {
        quest: Id,
        stage: u32,
    },
    CutsceneStarted {
        cutscene: Id,
    },
    CutsceneEnded {
        cutscene: Id,
        #[serde(skip)]
        skipped: bool,
    },
    Subtitle {
        cutscene: Id,
        text: Arc<str>,
        #[serde(skip)]
        actor: Option<Id>,
    },
    /// The player tried to talk to an actor whose role has `no_player_talk`.
    TalkRefused {
        scene: Id,
        actor: Id,
    },
    Awareness {
        actor: Id,
        target: Id,
        state: Awareness,
        score: f64,
    },
    Alert {
        actor: Id,
        level: AlertLevel,
    },
    Decoy {
        actor: Id,
        sense: Sense,
    },
    Comment {
        actor: Id,
        kind: CommentKind,
        again: bool,
        text: Arc<str>,
        #[serde(skip)]
        recordings: Vec<(Ticks, Arc<str>)>,
    },
    Social {
        #[serde(serialize_with = "in_lower_case")]
        kind: StoryEvent,
        initiator: Id,
        target: Id,
    },
    Shrunk {
        actor: Id,
    },
    Unshrunk {
        actor: Id,
    },
    Signal {
        name: Arc<str>,
        values: Vec<PortableValue>,
    },
    Print {
        value: PortableValue,
    },
    Error {
        message: String,
    },
}

/// How an actor came to know of a can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sense {
    Heard,
    Seen,
    Found,
    Hit,
}

/// Why a scene paused or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Completed,
    Stopped,
    Interrupted,
    QuestStopped,
    PlayerLeft,
    Death,
    Combat,
    Dialogue,
    ObservedCombat,
    Alert,
    Cutscene,
    Condition,
    CouldNotMeet,
}
