//! The events of a run, in order. Their JSON form is a stable format, with one object per entry.

use std::sync::Arc;

use greenroom_model::definitions::{Emotion, Ending, StoryEvent};
use greenroom_model::language::{AlertLevel, Awareness};
use greenroom_model::units::{Seconds, Ticks};
use serde::Serialize;

use crate::handles::SceneIx;
use crate::stage::Extra;
use crate::{CommentKind, PortableValue, Reason, Sense};

type Id = Arc<str>;

/// One line of a trace: an event and its tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    #[serde(rename = "t", serialize_with = "in_seconds")]
    pub at: Ticks,
    #[serde(flatten)]
    pub event: Event,
    /// The number of the quest's instance, from 1, if the quest can have several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<u32>,
    /// For an error, the scene that caused it.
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

// The internal form is serialised into the trace. A field that serde skips is not in the trace.
host_types! {
    /// The kind of an event, with its details.
    #[internal(derive(Serialize), serde(tag = "event", rename_all = "snake_case"))]
    #[public(serde(tag = "event", rename_all = "snake_case"))]
    pub enum Event as EventKind {
        /// A scene waits for actors that another scene holds.
        SceneWaiting {
            scene: Id as String;
            internal #[serde(skip)] actor: Id, #[serde(skip)] held_by: Id,
        },
        /// A scene has got its actors.
        SceneStarted { scene: Id as String },
        /// A scene has paused.
        ScenePaused {
            scene: Id as String,
            reason: Reason as Reason;
            internal #[serde(skip)] actor: Option<Id>,
        },
        /// A paused scene goes on.
        SceneResumed { scene: Id as String },
        /// A scene is over.
        SceneEnded {
            scene: Id as String,
            reason: Reason as Reason;
            internal #[serde(skip)] actor: Option<Id>,
        },
        /// A phase begins.
        PhaseStarted { scene: Id as String, phase: Id as String },
        /// A phase's `start_if` was false.
        PhaseSkipped {
            scene: Id as String,
            phase: Id as String;
            internal #[serde(skip)] condition: Arc<str>,
        },
        /// A phase is over.
        PhaseEnded { scene: Id as String, phase: Id as String },
        /// An actor begins a line.
        Line {
            scene: Id as String,
            /// The id of the dialogue.
            action: Id as String,
            /// The id of the dialogue, or of one of its variants or further lines.
            #[internal(serde(skip))]
            line: Id as String,
            actor: Id as String,
            /// The words, translated and with variables filled in.
            text: Arc<str> as String,
            /// How long the line lasts, unless it is cut off.
            seconds: Seconds as f64,
            #[internal(serde(skip))]
            emotion: Emotion as Emotion,
            /// The line's id in translation sheets, which is the same in every language.
            #[internal(serde(skip))]
            key: Arc<str> as String,
            /// The speaker's name, translated.
            #[internal(serde(skip))]
            name: Arc<str> as String,
            /// The voice file's path under `audio/`.
            #[internal(serde(skip))]
            audio: Option<Arc<str>> as Option<String>,
            /// The line's `extra`.
            #[internal(serde(skip))]
            extra: Extra as std::collections::BTreeMap<String, String>,
        },
        /// A scene offers the player a choice. The event comes again if the options change, and
        /// when the scene goes on after a pause.
        Choice {
            scene: Id as String,
            /// The id of the choice.
            action: Id as String,
            /// The options to show, in order.
            options: Vec<OfferedOption> as Vec<OfferedOption>,
            /// The time that is left to pick, if there is a limit.
            #[internal(serde(skip))]
            seconds: Option<Seconds> as Option<f64>,
        },
        /// An option is picked, by the player or because the time is up.
        Chosen {
            scene: Id as String,
            /// The id of the choice.
            action: Id as String,
            option: Id as String,
            /// The option's words, translated and with variables filled in.
            #[internal(serde(skip))]
            text: Arc<str> as String,
            /// The option is the choice's default, and the time is up.
            #[internal(serde(skip))]
            timed_out: bool,
        },
        /// A trigger fires.
        Trigger {
            /// The trigger's id, as `quest.trigger` or `map.trigger`.
            trigger: Id as String,
        },
        /// A quest starts.
        QuestStarted { quest: Id as String },
        /// A quest stops.
        QuestStopped { quest: Id as String },
        /// A quest's stage is set.
        Stage {
            quest: Id as String,
            stage: u32,
            /// The entry that the journal gains, translated and with variables filled in.
            #[internal(serde(skip_serializing_if = "Option::is_none"))]
            journal: Option<Arc<str>> as Option<String>,
            /// How the quest's story ends, if this stage is marked as an ending.
            #[internal(serde(skip))]
            ending: Option<Ending> as Option<Ending>,
        },
        /// A cutscene starts.
        CutsceneStarted { cutscene: Id as String },
        /// A cutscene has reached its end, or was skipped.
        CutsceneEnded {
            cutscene: Id as String,
            #[internal(serde(skip))]
            skipped: bool,
        },
        /// A subtitle appears.
        Subtitle {
            cutscene: Id as String,
            /// The speaker, if there is one.
            #[internal(serde(skip))]
            actor: Option<Id> as Option<String>,
            /// The words, translated and with variables filled in.
            text: Arc<str> as String,
        },
        /// The player tried to talk to an actor whose role has `no_player_talk`.
        TalkRefused { scene: Id as String, actor: Id as String },
        /// The player tried a locked door, and could not unlock it.
        DoorLocked {
            /// The door's id, as `map.door`.
            door: Id as String,
        },
        /// A scene, a cutscene or a command tells the game something.
        Signal { name: Arc<str> as String, values: Vec<PortableValue> as Vec<Value> },
        /// One of the project's own commands is given.
        Command { name: Arc<str> as String, values: Vec<PortableValue> as Vec<Value> },
        /// A `print` has run.
        Print { value: PortableValue as Value },
        /// Something could not be done or answered. Play goes on.
        Error { message: String },
        /// In a simulation, an actor's awareness of a target has changed, at this detection score.
        Awareness {
            actor: Id as String,
            target: Id as String,
            state: Awareness as Awareness,
            score: f64,
        },
        /// In a simulation, an actor's alert level has changed.
        Alert { actor: Id as String, level: AlertLevel as AlertLevel },
        /// In a simulation, an actor has sensed a thrown can.
        Decoy { actor: Id as String, sense: Sense as Sense },
        /// In a simulation, an actor says a bark.
        Comment {
            actor: Id as String,
            kind: CommentKind as CommentKind,
            /// The actor was on its guard already.
            again: bool,
            text: Arc<str> as String,
            /// The bark's voice files. `Simulation::sounds` does not list them.
            #[internal(serde(skip))]
            recordings: Vec<Recording> as Vec<Recording>,
        },
        /// Two actors meet, which may start a quest.
        Social {
            #[internal(serde(serialize_with = "in_lower_case"))]
            kind: StoryEvent as Meeting,
            initiator: Id as String,
            target: Id as String,
        },
        /// In a simulation, an actor is far from the player, and stops running AI.
        Shrunk { actor: Id as String },
        /// In a simulation, an actor runs AI again.
        Unshrunk { actor: Id as String },
    }

    /// One option of a choice, as the player sees it.
    #[internal(derive(Serialize))]
    pub struct OfferedOption as OfferedOption {
        /// The option's id within its scene.
        id: Id as String,
        /// The words, translated and with variables filled in.
        text: Arc<str> as String,
        /// The player can pick the option. Show it greyed out otherwise.
        available: bool,
    }

    /// One voice file of a bark.
    pub struct Recording as Recording {
        /// The file's path under `audio/`.
        audio: Arc<str> as String,
        /// The seconds from the event until the file begins to play.
        delay: Seconds as f64,
    }
}
