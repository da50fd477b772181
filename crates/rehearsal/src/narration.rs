//! A trace in a designer's words, for the screenplay and the transcript alike.

use std::sync::Arc;

use greenroom_director::stage::Obstacle;
use greenroom_director::{Event, Program, Reason, Sense, Verdict};
use greenroom_model::definitions::{Emotion, StoryEvent};
use greenroom_model::language::{AlertLevel, Awareness};
use greenroom_model::{FileKind, Kind, Project, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Speech,
    /// What scenes, phases, quests and cutscenes do.
    Direction,
    /// A wait, a pause or an early end.
    Upset,
    /// What actors notice, how alert they are, whom they meet, and their shrinking.
    World,
    /// A signal or a print.
    Message,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Narration {
    pub tone: Tone,
    /// The id of the actor who says `text`.
    pub speaker: Option<Arc<str>>,
    pub emotion: Emotion,
    pub text: String,
    /// What in the project it is about.
    pub subject: Option<Symbol>,
}

#[derive(Clone, Copy)]
pub struct Narrator<'a>(pub &'a Project);

impl Narrator<'_> {
    pub fn actor(self, id: &str) -> String {
        self.0.name_of(&Symbol::new(Kind::Actor, id))
    }

    /// `None` for an event that tells a reader nothing that its neighbours do not.
    pub fn narrate(self, event: &Event) -> Option<Narration> {
        let name = |symbol: &Symbol| self.0.name_of(symbol);
        let about = |tone, subject: Symbol, rest: &str| {
            (tone, format!("{} {rest}", name(&subject)), Some(subject))
        };
        let scene =
            |tone, id: &str, rest: &str| about(tone, Symbol::file(FileKind::Scene, id), rest);
        let quest = |id: &str, rest: &str| {
            let (tone, text, subject) =
                about(Tone::Direction, Symbol::file(FileKind::Quest, id), rest);
            (tone, format!("Quest {text}"), subject)
        };
        let cutscene = |id: &str, rest: &str| {
            let subject = Symbol::file(FileKind::Cutscene, id);
            (Tone::Direction, format!("Cutscene {} {rest}", name(&subject)), Some(subject))
        };
        let phase = |scene: &str, id: &str, rest: &str| {
            let subject = Symbol::item(Kind::Phase, scene, id);
            let own = name(&subject);
            let own = own.strip_prefix("Phase ").unwrap_or(&own);
            (Tone::Direction, format!("Phase {own}{rest}"), Some(subject))
        };
        let actor_does =
            |id: &str, rest: &str| about(Tone::World, Symbol::new(Kind::Actor, id), rest);
        let (tone, text, subject) = match event {
            Event::Comment { actor, text, .. } => {
                return Some(Narration {
                    tone: Tone::Speech,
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
                    tone: Tone::Speech,
                    speaker: Some(actor.clone()),
                    emotion: *emotion,
                    text,
                    subject,
                });
            }
            Event::SceneStarted { scene: id } => scene(Tone::Direction, id, "begins"),
            Event::SceneResumed { scene: id } => scene(Tone::Direction, id, "goes on"),
            Event::SceneEnded { scene: id, reason: Reason::Completed, .. } => {
                scene(Tone::Direction, id, "ends")
            }
            Event::SceneEnded { scene: id, reason, actor } => {
                scene(Tone::Upset, id, &format!("ends: {}", self.cause(*reason, actor.as_deref())))
            }
            Event::ScenePaused { scene: id, reason, actor } => scene(
                Tone::Upset,
                id,
                &format!("pauses: {}", self.cause(*reason, actor.as_deref())),
            ),
            Event::SceneWaiting { scene: id, actor, held_by } => {
                scene(Tone::Upset, id, &self.wait(actor, held_by))
            }
            Event::TalkRefused { scene: id, actor } => scene(
                Tone::Upset,
                id,
                &format!("keeps {} from talking to the player", self.actor(actor)),
            ),
            Event::CutsceneStarted { cutscene: id } => cutscene(id, "begins"),
            Event::CutsceneEnded { cutscene: id, skipped: false } => cutscene(id, "ends"),
            Event::CutsceneEnded { cutscene: id, skipped: true } => cutscene(id, "is skipped"),
            Event::Subtitle { cutscene, text, actor: Some(actor) } => {
                return Some(Narration {
                    tone: Tone::Speech,
                    speaker: Some(actor.clone()),
                    emotion: Emotion::Neutral,
                    text: text.to_string(),
                    subject: Some(Symbol::file(FileKind::Cutscene, cutscene)),
                });
            }
            Event::Subtitle { cutscene, text, actor: None } => (
                Tone::Direction,
                format!("Subtitle: “{text}”"),
                Some(Symbol::file(FileKind::Cutscene, cutscene)),
            ),
            Event::PhaseStarted { scene, phase: id } => phase(scene, id, ""),
            Event::PhaseSkipped { scene, phase: id, condition } => {
                phase(scene, id, &format!(" is skipped: “{condition}” is false"))
            }
            Event::PhaseEnded { .. } => return None,
            Event::QuestStarted { quest: id } => quest(id, "starts"),
            Event::QuestStopped { quest: id } => quest(id, "stops"),
            Event::Stage { quest: id, stage } => quest(id, &format!("reaches stage {stage}")),
            Event::Awareness { actor, target, state, .. } => {
                actor_does(actor, &format!("{} {}", perception(*state), self.actor(target)))
            }
            Event::Alert { actor, level } => actor_does(actor, mood(*level)),
            Event::Decoy { actor, sense } => actor_does(actor, encounter(*sense)),
            Event::Social { kind: StoryEvent::Hello, initiator, target } => {
                actor_does(initiator, &format!("greets {}", self.actor(target)))
            }
            Event::Social { kind: StoryEvent::Dialogue, initiator, target } => {
                actor_does(initiator, &format!("wants a word with {}", self.actor(target)))
            }
            Event::Shrunk { actor } => actor_does(actor, "is far away, and shrinks"),
            Event::Unshrunk { actor } => actor_does(actor, "unshrinks"),
            Event::Signal { name, values } => {
                let values: String = values.iter().map(|value| format!(", {value}")).collect();
                (Tone::Message, format!("Signal {name}{values}"), None)
            }
            Event::Print { value } => (Tone::Message, value.to_string(), None),
            Event::Error { message } => (Tone::Error, format!("Error: {message}"), None),
        };
        Some(Narration { tone, speaker: None, emotion: Emotion::Neutral, text, subject })
    }

    pub fn wait(self, actor: &str, held_by: &str) -> String {
        let other = self.0.name_of(&Symbol::file(FileKind::Scene, held_by));
        format!("waits for {}, who is in {other}", self.actor(actor))
    }

    /// Why a scene paused or ended.
    pub fn cause(self, reason: Reason, actor: Option<&str>) -> String {
        let actor = actor.map_or_else(|| "an actor".to_owned(), |id| self.actor(id));
        match reason {
            Reason::Completed => "it is complete".to_owned(),
            Reason::Stopped => "it was stopped".to_owned(),
            Reason::Interrupted => format!("another scene needs {actor}"),
            Reason::QuestStopped => "its quest stopped".to_owned(),
            Reason::PlayerLeft => "the player left".to_owned(),
            Reason::Death => format!("{actor} is dead"),
            Reason::Combat => format!("{actor} is in a fight"),
            Reason::Dialogue => format!("the player talks to {actor}"),
            Reason::ObservedCombat => format!("{actor} sees a fight"),
            Reason::Alert => format!("{actor} is alerted"),
            Reason::Cutscene => format!("{actor} is in a cutscene"),
            Reason::Condition => "its pause condition holds".to_owned(),
            Reason::CouldNotMeet => "the two could not reach each other".to_owned(),
        }
    }

    /// What became of a story node when an event came by.
    pub fn verdict(self, verdict: &Verdict) -> String {
        match verdict {
            Verdict::Passed => "passed".to_owned(),
            Verdict::Condition(condition) => format!("“{condition}” is false"),
            Verdict::NoSpareInstance => "its quest has no instance to spare".to_owned(),
            Verdict::NotReset { hours_left } => {
                format!("it resets in {} game minutes", (hours_left * 60.0).ceil())
            }
            Verdict::NoNodePassed => "no node under it passed".to_owned(),
            Verdict::Broken => "its quest is missing or has errors".to_owned(),
        }
    }

    /// Why an actor stands although it has somewhere to go.
    pub fn obstacle(self, obstacle: Obstacle, program: &Program) -> String {
        match obstacle {
            Obstacle::NoPath => "there is no way there".to_owned(),
            Obstacle::WaitingFor(actor) => {
                format!("waiting for {}", self.actor(program.names.actors.id(actor)))
            }
            Obstacle::Fighting => "in a fight".to_owned(),
            Obstacle::Alerted => "alerted".to_owned(),
            Obstacle::OtherPackage => "busy with another package".to_owned(),
        }
    }
}

fn perception(state: Awareness) -> &'static str {
    match state {
        Awareness::Unaware => "forgets about",
        Awareness::Noticed => "notices",
        Awareness::Seen => "sees",
        Awareness::Lost => "loses track of",
    }
}

fn mood(level: AlertLevel) -> &'static str {
    match level {
        AlertLevel::Free => "is calm again",
        AlertLevel::Disturb => "is disturbed",
        AlertLevel::LightAlert => "is on light alert",
        AlertLevel::Alert => "is on alert",
        AlertLevel::UberAlert => "is on uber alert",
        AlertLevel::Danger => "senses danger",
    }
}

fn encounter(sense: Sense) -> &'static str {
    match sense {
        Sense::Heard => "hears a can",
        Sense::Seen => "sees a can fly",
        Sense::Found => "finds a can",
        Sense::Hit => "is hit by a can",
    }
}
