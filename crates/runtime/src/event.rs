//! What happens in a step.

mod translation;

use crate::{AlertLevel, Awareness, CommentKind, Emotion, Meeting, Reason, Sense};

/// Something that has happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// When. The first step plays tick 0.
    pub tick: u32,
    /// For a quest that has several instances, and its scenes: which start of it, from 1.
    pub instance: Option<u32>,
    /// What.
    pub kind: EventKind,
    json: String,
}

impl Event {
    /// The line that `greenroom run --json` prints for it.
    pub fn json(&self) -> &str {
        &self.json
    }
}

/// One voice file of what an actor calls out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recording {
    /// Its path under `audio/`.
    pub audio: String,
    /// The seconds after the event at which it begins.
    pub delay: f64,
}

/// A value of the language. A thing such as an actor is the text of its id.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A count or an amount.
    Number(f64),
    /// True or false.
    Flag(bool),
    /// Some words, or an id.
    Text(String),
}

/// What an [`Event`] tells of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A scene waits for actors that another holds.
    #[non_exhaustive]
    SceneWaiting {
        /// Which.
        scene: String,
    },
    /// A scene has got its actors.
    #[non_exhaustive]
    SceneStarted {
        /// Which.
        scene: String,
    },
    /// A scene stands still.
    #[non_exhaustive]
    ScenePaused {
        /// Which.
        scene: String,
        /// Why.
        reason: Reason,
    },
    /// A scene goes on.
    #[non_exhaustive]
    SceneResumed {
        /// Which.
        scene: String,
    },
    /// A scene is over.
    #[non_exhaustive]
    SceneEnded {
        /// Which.
        scene: String,
        /// Why.
        reason: Reason,
    },
    /// A phase begins.
    #[non_exhaustive]
    PhaseStarted {
        /// Of which scene.
        scene: String,
        /// Which.
        phase: String,
    },
    /// A phase's `start_if` was false.
    #[non_exhaustive]
    PhaseSkipped {
        /// Of which scene.
        scene: String,
        /// Which.
        phase: String,
    },
    /// A phase is over.
    #[non_exhaustive]
    PhaseEnded {
        /// Of which scene.
        scene: String,
        /// Which.
        phase: String,
    },
    /// An actor begins a line.
    #[non_exhaustive]
    Line {
        /// Of which scene.
        scene: String,
        /// Of which dialogue.
        action: String,
        /// The dialogue's id, or that of one of its variants or further lines.
        line: String,
        /// Who.
        actor: String,
        /// The words, translated and filled in.
        text: String,
        /// How long it lasts, unless it is cut off.
        seconds: f64,
        /// How it is said.
        emotion: Emotion,
    },
    /// A quest starts.
    #[non_exhaustive]
    QuestStarted {
        /// Which.
        quest: String,
    },
    /// A quest stops.
    #[non_exhaustive]
    QuestStopped {
        /// Which.
        quest: String,
    },
    /// A quest's stage is set.
    #[non_exhaustive]
    Stage {
        /// Of which quest.
        quest: String,
        /// Its number.
        stage: u32,
    },
    /// A cutscene starts.
    #[non_exhaustive]
    CutsceneStarted {
        /// Which.
        cutscene: String,
    },
    /// A cutscene is over.
    #[non_exhaustive]
    CutsceneEnded {
        /// Which.
        cutscene: String,
        /// It was skipped.
        skipped: bool,
    },
    /// A subtitle appears.
    #[non_exhaustive]
    Subtitle {
        /// Of which cutscene.
        cutscene: String,
        /// Who says it.
        actor: Option<String>,
        /// The words, translated and filled in.
        text: String,
    },
    /// The player tried to talk to an actor whose role forbids it.
    #[non_exhaustive]
    TalkRefused {
        /// The scene that has the actor.
        scene: String,
        /// To whom.
        actor: String,
    },
    /// A scene, a cutscene or a command tells the game something.
    #[non_exhaustive]
    Signal {
        /// What.
        name: String,
        /// What came with it.
        values: Vec<Value>,
    },
    /// A `print` has run.
    #[non_exhaustive]
    Print {
        /// What it printed.
        value: Value,
    },
    /// Something could not be done or answered. Play goes on.
    #[non_exhaustive]
    Error {
        /// What, and why.
        message: String,
    },
    /// In a simulation: what an actor knows of another has changed.
    #[non_exhaustive]
    Awareness {
        /// Who.
        actor: String,
        /// Of whom.
        target: String,
        /// To what.
        state: Awareness,
        /// The detection score.
        score: f64,
    },
    /// In a simulation: an actor's alert level has changed.
    #[non_exhaustive]
    Alert {
        /// Who.
        actor: String,
        /// To what.
        level: AlertLevel,
    },
    /// In a simulation: an actor has sensed a thrown can.
    #[non_exhaustive]
    Decoy {
        /// Who.
        actor: String,
        /// How.
        sense: Sense,
    },
    /// In a simulation: an actor calls out.
    #[non_exhaustive]
    Comment {
        /// Who.
        actor: String,
        /// On what occasion.
        kind: CommentKind,
        /// It was on its guard already.
        again: bool,
        /// The words.
        text: String,
        /// Its voice files. [`Simulation::sounds`](crate::Simulation::sounds) does not list them.
        recordings: Vec<Recording>,
    },
    /// Two actors meet, which may start a quest.
    #[non_exhaustive]
    Social {
        /// How.
        kind: Meeting,
        /// Who began it.
        initiator: String,
        /// Who was addressed.
        target: String,
    },
    /// In a simulation: an actor is far from the player, and stops running AI.
    #[non_exhaustive]
    Shrunk {
        /// Who.
        actor: String,
    },
    /// In a simulation: an actor runs AI again.
    #[non_exhaustive]
    Unshrunk {
        /// Who.
        actor: String,
    },
}
