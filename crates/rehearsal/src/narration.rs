//! Puts events into a designer's words, for the screenplay that `run` prints and for the editor's
//! transcript.

use std::sync::Arc;

use greenroom_director::stage::Obstacle;
use greenroom_director::{Event, NodeOutcome, Program, Reason, Sense};
use greenroom_model::definitions::{Emotion, Ending, StoryEvent};
use greenroom_model::language::{AlertLevel, Awareness};
use greenroom_model::text::counted;
use greenroom_model::{FileKind, Kind, Project, Symbol};

use crate::format::{self, capitalised};

/// What a narrated event is about, which decides how it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NarrationKind {
    /// A line, a bark or a spoken subtitle.
    Speech,
    /// What scenes, phases, quests and cutscenes do.
    Direction,
    /// A wait, a pause or an early end.
    Interruption,
    /// What actors notice, how alert they are, whom they meet, and when they shrink.
    World,
    /// A signal or a print.
    Message,
    Error,
}

/// One event in words.
#[derive(Clone, Debug, PartialEq)]
pub struct Narration {
    pub kind: NarrationKind,
    /// The id of the actor who says `text`.
    pub speaker: Option<Arc<str>>,
    pub emotion: Emotion,
    pub text: String,
    /// The thing in the project that the event is about.
    pub subject: Option<Symbol>,
}

impl Narration {
    /// The id of the scene in which a line is said.
    pub fn scene(&self) -> Option<&str> {
        self.subject.as_ref().filter(|subject| subject.kind == Kind::Action)?.split().0
    }
}

/// Describes events and reasons with the names that a project gives to things.
#[derive(Clone, Copy)]
pub struct Narrator<'a>(pub &'a Project);

impl Narrator<'_> {
    pub fn actor(self, id: &str) -> String {
        self.0.name_of(&Symbol::new(Kind::Actor, id))
    }

    /// A thing as a sentence names it. An actor or a variable goes by its name alone, and anything
    /// else by its kind and name: `phase “Well”`.
    pub(crate) fn mention(self, symbol: &Symbol) -> String {
        let (name, noun) = (self.0.name_of(symbol), symbol.kind.noun());
        if [Kind::Actor, Kind::Variable].contains(&symbol.kind) {
            name
        } else if name.to_lowercase().starts_with(&format!("{noun} ")) {
            format!("“{name}”")
        } else {
            format!("{noun} “{name}”")
        }
    }

    /// A sentence whose subject is `symbol`.
    pub(crate) fn sentence(self, symbol: &Symbol, rest: &str) -> String {
        let text = format!("{} {rest}", self.mention(symbol));
        if symbol.kind == Kind::Actor { text } else { capitalised(text) }
    }

    /// Returns `None` for an event that the next one implies.
    pub fn narrate(self, event: &Event) -> Option<Narration> {
        let about = |kind, subject: Symbol, rest: &str| {
            (kind, self.sentence(&subject, rest), Some(subject))
        };
        let direction = |subject, rest: &str| about(NarrationKind::Direction, subject, rest);
        let scene =
            |kind, id: &str, rest: &str| about(kind, Symbol::file(FileKind::Scene, id), rest);
        let quest = |id: &str, rest: &str| direction(Symbol::file(FileKind::Quest, id), rest);
        let cutscene = |id: &str, rest: &str| direction(Symbol::file(FileKind::Cutscene, id), rest);
        let phase = |scene: &str, id: &str, rest: &str| {
            direction(Symbol::item(Kind::Phase, scene, id), rest)
        };
        let actor_does =
            |id: &str, rest: &str| about(NarrationKind::World, Symbol::new(Kind::Actor, id), rest);
        let (kind, text, subject) = match event {
            Event::Comment { actor, text, .. } => {
                return Some(Narration {
                    kind: NarrationKind::Speech,
                    speaker: Some(actor.clone()),
                    emotion: Emotion::Neutral,
                    text: text.to_string(),
                    subject: Some(Symbol::new(Kind::Actor, actor.clone())),
                });
            }
            Event::Line { scene, action, actor, text, emotion, .. } => {
                let (text, subject) =
                    (text.to_string(), Some(Symbol::item(Kind::Action, scene, action)));
                return Some(Narration {
                    kind: NarrationKind::Speech,
                    speaker: Some(actor.clone()),
                    emotion: *emotion,
                    text,
                    subject,
                });
            }
            Event::SceneStarted { scene: id } => scene(NarrationKind::Direction, id, "begins"),
            Event::SceneResumed { scene: id } => scene(NarrationKind::Direction, id, "resumes"),
            Event::SceneEnded { scene: id, reason: Reason::Completed, .. } => {
                scene(NarrationKind::Direction, id, "ends")
            }
            Event::SceneEnded { scene: id, reason, actor } => scene(
                NarrationKind::Interruption,
                id,
                &format!("ends: {}", self.cause(*reason, actor.as_deref())),
            ),
            Event::ScenePaused { scene: id, reason, actor } => scene(
                NarrationKind::Interruption,
                id,
                &format!("pauses: {}", self.cause(*reason, actor.as_deref())),
            ),
            Event::SceneWaiting { scene: id, actor, held_by } => {
                scene(NarrationKind::Interruption, id, &self.wait(actor, held_by))
            }
            Event::TalkRefused { scene: id, actor } => scene(
                NarrationKind::Interruption,
                id,
                &format!("keeps {} from talking to the player", self.actor(actor)),
            ),
            Event::CutsceneStarted { cutscene: id } => cutscene(id, "begins"),
            Event::CutsceneEnded { cutscene: id, skipped: false } => cutscene(id, "ends"),
            Event::CutsceneEnded { cutscene: id, skipped: true } => cutscene(id, "is skipped"),
            Event::Subtitle { cutscene, text, actor: Some(actor) } => {
                return Some(Narration {
                    kind: NarrationKind::Speech,
                    speaker: Some(actor.clone()),
                    emotion: Emotion::Neutral,
                    text: text.to_string(),
                    subject: Some(Symbol::file(FileKind::Cutscene, cutscene)),
                });
            }
            Event::Subtitle { cutscene, text, actor: None } => (
                NarrationKind::Direction,
                format!("Subtitle: “{text}”"),
                Some(Symbol::file(FileKind::Cutscene, cutscene)),
            ),
            Event::PhaseStarted { scene, phase: id } => phase(scene, id, "begins"),
            Event::PhaseSkipped { scene, phase: id, condition } => {
                phase(scene, id, &format!("is skipped: “{condition}” is false"))
            }
            Event::PhaseEnded { .. } => return None,
            Event::QuestStarted { quest: id } => quest(id, "starts"),
            Event::QuestStopped { quest: id } => quest(id, "stops"),
            Event::Stage { quest: id, stage, journal, ending } => {
                let ending = match ending {
                    None => "",
                    Some(Ending::Success) => ", and ends in success",
                    Some(Ending::Failure) => ", and ends in failure",
                };
                let entry = journal.as_ref().map(|text| format!(". Journal: “{text}”"));
                quest(id, &format!("reaches stage {stage}{ending}{}", entry.unwrap_or_default()))
            }
            Event::Choice { scene, action, options, .. } => {
                let options = options.iter().zip(1..).map(|(option, number)| {
                    let remark = if option.available { "" } else { " (unavailable)" };
                    format!("{number}. {}{remark}", option.text)
                });
                let text = format!("Choice: {}", Vec::from_iter(options).join("  "));
                (NarrationKind::Direction, text, Some(Symbol::item(Kind::Action, scene, action)))
            }
            Event::Chosen { scene, option, text, timed_out, .. } => {
                let lead =
                    if *timed_out { "Time is up, and the answer is" } else { "The player picks" };
                let subject = Symbol::item(Kind::Option, scene, option);
                (NarrationKind::Direction, format!("{lead} “{text}”"), Some(subject))
            }
            Event::DoorLocked { door } => {
                direction(Symbol::new(Kind::Door, door.clone()), "is locked")
            }
            Event::Trigger { trigger } => {
                direction(Symbol::new(Kind::Trigger, trigger.clone()), "fires")
            }
            Event::Command { name, values } => {
                let values = Vec::from_iter(values.iter().map(format::value)).join(", ");
                let subject = Symbol::new(Kind::Function, name.clone());
                (NarrationKind::Message, format!("Command {name}({values})"), Some(subject))
            }
            Event::Awareness { actor, target, state, .. } => {
                actor_does(actor, &format!("{} {}", awareness_phrase(*state), self.actor(target)))
            }
            Event::Alert { actor, level } => actor_does(actor, alert_phrase(*level)),
            Event::Decoy { actor, sense } => actor_does(actor, decoy_phrase(*sense)),
            Event::Social { kind: StoryEvent::Hello, initiator, target } => {
                actor_does(initiator, &format!("greets {}", self.actor(target)))
            }
            Event::Social { kind: StoryEvent::Dialogue, initiator, target } => {
                actor_does(initiator, &format!("wants to talk to {}", self.actor(target)))
            }
            Event::Shrunk { actor } => actor_does(actor, "is far away, and shrinks"),
            Event::Unshrunk { actor } => actor_does(actor, "unshrinks"),
            Event::Signal { name, values } => {
                let values: String =
                    values.iter().map(|value| format!(", {}", format::value(value))).collect();
                (NarrationKind::Message, format!("Signal {name}{values}"), None)
            }
            Event::Print { value } => (NarrationKind::Message, format::value(value), None),
            Event::Error { message } => (NarrationKind::Error, format!("Error: {message}"), None),
        };
        Some(Narration { kind, speaker: None, emotion: Emotion::Neutral, text, subject })
    }

    /// Says whom a scene waits for, to follow the scene's name.
    pub fn wait(self, actor: &str, held_by: &str) -> String {
        let other = self.mention(&Symbol::file(FileKind::Scene, held_by));
        format!("waits for {}, who is in {other}", self.actor(actor))
    }

    /// A clause that says why a scene paused or ended.
    pub fn cause(self, reason: Reason, actor: Option<&str>) -> String {
        let is_about_an_actor = actor.is_some();
        let actor = actor.map_or_else(|| "an actor".to_owned(), |id| self.actor(id));
        match reason {
            Reason::Completed => "the last phase is over".to_owned(),
            Reason::Stopped => "a command stopped the scene".to_owned(),
            Reason::Interrupted => format!("another scene needs {actor}"),
            Reason::QuestStopped => "the scene's quest stopped".to_owned(),
            Reason::PlayerLeft if is_about_an_actor => {
                format!("the player walked out of the conversation with {actor}")
            }
            Reason::PlayerLeft => "the player left".to_owned(),
            Reason::Death => format!("{actor} is dead"),
            Reason::Combat => format!("{actor} is in a fight"),
            Reason::Dialogue => format!("the player talks to {actor}"),
            Reason::ObservedCombat => format!("{actor} sees a fight"),
            Reason::Alert => format!("{actor} is alerted"),
            Reason::Cutscene => format!("{actor} is in a cutscene"),
            Reason::Condition => "the pause condition is true".to_owned(),
            Reason::CouldNotMeet => "the two actors could not reach each other".to_owned(),
        }
    }

    /// Says why a story node did or did not answer an event.
    pub fn node_result(self, result: &NodeOutcome) -> String {
        match result {
            NodeOutcome::Passed => "passed".to_owned(),
            NodeOutcome::Condition(condition) => format!("“{condition}” is false"),
            NodeOutcome::NoSpareInstance => {
                "every instance of the quest is already running".to_owned()
            }
            NodeOutcome::NotReset { hours_left } => {
                let minutes = (hours_left * 60.0).ceil() as usize;
                format!("the node resets in {}", counted(minutes, "game minute"))
            }
            NodeOutcome::NoNodePassed => "no node under this one passed".to_owned(),
            NodeOutcome::Broken => "the quest is missing or has errors".to_owned(),
        }
    }

    /// Says why an actor stands still although it has somewhere to go.
    pub fn obstacle(self, obstacle: Obstacle, program: &Program) -> String {
        match obstacle {
            Obstacle::NoPath => "no path leads there".to_owned(),
            Obstacle::WaitingFor(actor) => {
                format!("waiting for {}", self.actor(program.names.actors.id(actor)))
            }
            Obstacle::Fighting => "in a fight".to_owned(),
            Obstacle::Alerted => "alerted".to_owned(),
            Obstacle::OtherPackage => "busy with another package".to_owned(),
        }
    }
}

fn awareness_phrase(state: Awareness) -> &'static str {
    match state {
        Awareness::Unaware => "forgets about",
        Awareness::Noticed => "notices",
        Awareness::Seen => "sees",
        Awareness::Lost => "loses track of",
    }
}

pub(crate) fn alert_phrase(level: AlertLevel) -> &'static str {
    match level {
        AlertLevel::Free => "is calm again",
        AlertLevel::Disturb => "is disturbed",
        AlertLevel::LightAlert => "is on light alert",
        AlertLevel::Alert => "is on alert",
        AlertLevel::UberAlert => "is on uber alert",
        AlertLevel::Danger => "senses danger",
    }
}

fn decoy_phrase(sense: Sense) -> &'static str {
    match sense {
        Sense::Heard => "hears a can",
        Sense::Seen => "sees a can fly",
        Sense::Found => "finds a can",
        Sense::Hit => "is hit by a can",
    }
}
