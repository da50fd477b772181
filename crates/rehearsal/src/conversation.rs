//! The part of a run that the player takes part in: its lines, its choices and the journal.

mod offers;
mod path_take;
mod player_input;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::{ActionStatus, Entry, Event, Reason};
use greenroom_model::definitions::Ending;
use greenroom_model::units::{Seconds, Ticks};

use crate::Run;
pub use player_input::PlayerInput;

type Id = Arc<str>;

/// The conversations of a run, as rows in the order in which they happened. It follows the scenes
/// that are previewed, that a trigger starts or that have a choice, and leaves out all others.
#[derive(Clone, Debug, Default)]
pub struct Conversation {
    rows: Vec<ConversationRow>,
    scenes: BTreeSet<Id>,
    /// For each scene, the row of the choice that its present phase has offered.
    choices: BTreeMap<Id, usize>,
    last_trigger: Option<Ticks>,
    /// How many entries of the trace have been read.
    read: usize,
}

/// One row of a conversation, with its tick.
#[derive(Clone, Debug, PartialEq)]
pub struct ConversationRow {
    pub at: Ticks,
    pub kind: RowKind,
}

/// What a row of a conversation shows.
#[derive(Clone, Debug, PartialEq)]
pub enum RowKind {
    SceneStarted { scene: Id },
    SceneEnded { scene: Id, reason: Reason, actor: Option<Id> },
    Line(SaidLine),
    Choice(OfferedChoice),
    Journal { quest: Id, text: Option<Arc<str>>, ending: Option<Ending> },
    Error { message: String },
}

/// A line that an actor has begun to say.
#[derive(Clone, Debug, PartialEq)]
pub struct SaidLine {
    pub scene: Id,
    pub action: Id,
    /// The id of the dialogue, of one of its further lines, or of a spoken option.
    pub id: Id,
    pub actor: Id,
    pub text: Arc<str>,
    pub length: Ticks,
    /// The line is the option that has just been picked.
    pub is_option: bool,
}

/// A choice that has been offered, and what became of it.
#[derive(Clone, Debug, PartialEq)]
pub struct OfferedChoice {
    pub scene: Id,
    pub action: Id,
    pub limit: Option<Ticks>,
    /// The tick at which an option was picked, or at which the phase ended without one.
    pub closed_at: Option<Ticks>,
    pub picked: Option<PickedOption>,
}

/// The option that was picked at a choice.
#[derive(Clone, Debug, PartialEq)]
pub struct PickedOption {
    pub id: Id,
    pub text: Arc<str>,
    pub timed_out: bool,
    /// The actor who says the option, if it is spoken.
    pub speaker: Option<Id>,
}

impl ConversationRow {
    pub fn choice(&self) -> Option<&OfferedChoice> {
        if let RowKind::Choice(choice) = &self.kind { Some(choice) } else { None }
    }

    pub fn line(&self) -> Option<&SaidLine> {
        if let RowKind::Line(line) = &self.kind { Some(line) } else { None }
    }

    /// The tick to rewind to, in order to answer this row's choice anew. A timed choice gets all
    /// its time back. Any other keeps what the player did while it was on offer.
    pub fn rewind_point(&self) -> Ticks {
        let untimed = self.choice().filter(|choice| choice.limit.is_none());
        let last = untimed.and_then(|choice| choice.closed_at.filter(|_| choice.picked.is_some()));
        last.map_or(self.at, |closed| (closed - Ticks::ONE).max(self.at))
    }
}

impl OfferedChoice {
    pub fn is_closed_by(&self, tick: Ticks) -> bool {
        self.closed_at.is_some_and(|closed| closed <= tick)
    }
}

impl Conversation {
    pub(crate) fn of(run: &Run) -> Self {
        let mut conversation = Self::default();
        conversation.read_on(run);
        conversation
    }

    /// Every row, including those after the present of a run that was rewound.
    pub fn rows(&self) -> &[ConversationRow] {
        &self.rows
    }

    pub fn rows_until(&self, tick: Ticks) -> &[ConversationRow] {
        &self.rows[..self.rows.partition_point(|row| row.at <= tick)]
    }

    /// The last choice that was answered, or that passed, by this tick.
    pub fn previous_choice(&self, tick: Ticks) -> Option<&ConversationRow> {
        let mut rows = self.rows_until(tick).iter();
        rows.rfind(|row| row.choice().is_some_and(|choice| choice.is_closed_by(tick)))
    }

    /// The choice that is open at this tick. In a rewound run, it tells what was picked before.
    pub fn open_choice(&self, tick: Ticks) -> Option<&ConversationRow> {
        let last = self.rows_until(tick).iter().rfind(|row| row.choice().is_some());
        last.filter(|row| row.choice().is_some_and(|choice| !choice.is_closed_by(tick)))
    }

    /// The latest line that is still being said at the run's present moment.
    pub fn current_line(&self, run: &Run) -> Option<&SaidLine> {
        let now = run.simulation().now();
        let rows = self.rows_until(now).iter().rev();
        let mut lines = rows.filter_map(|row| row.line().filter(|it| row.at + it.length > now));
        lines.find(|line| {
            let status = run.report(&line.scene).map(|report| report.action(&line.action));
            matches!(status, Some(ActionStatus::Running { .. }))
        })
    }

    /// The ids of the scenes that are followed.
    pub(crate) fn scenes(&self) -> impl Iterator<Item = &Id> {
        self.scenes.iter()
    }

    /// Reads the events that the run has gained since the last call.
    pub(crate) fn read_on(&mut self, run: &Run) {
        let trace = run.whole_trace();
        for entry in &trace[std::mem::replace(&mut self.read, trace.len())..] {
            if let Some(kind) = self.read_entry(entry, run) {
                self.rows.push(ConversationRow { at: entry.at, kind });
            }
        }
    }

    fn read_entry(&mut self, Entry { at, event, .. }: &Entry, run: &Run) -> Option<RowKind> {
        match event {
            Event::Trigger { .. } => {
                self.last_trigger = Some(*at);
                None
            }
            Event::SceneWaiting { scene, .. } => {
                self.consider(scene, *at, run);
                None
            }
            Event::SceneStarted { scene } => self
                .consider(scene, *at, run)
                .then(|| RowKind::SceneStarted { scene: scene.clone() }),
            Event::PhaseEnded { scene, .. } => {
                self.close_choice(scene, *at);
                None
            }
            Event::SceneEnded { scene, reason, actor } => {
                self.close_choice(scene, *at);
                self.scenes.contains(scene).then(|| RowKind::SceneEnded {
                    scene: scene.clone(),
                    reason: *reason,
                    actor: actor.clone(),
                })
            }
            Event::Line { scene, action, line, actor, text, seconds, .. } => {
                let choice = self.choice_of(scene).filter(|choice| choice.action == *action);
                let picked = choice.and_then(|choice| choice.picked.as_mut());
                let is_option = picked.map(|it| it.speaker = Some(actor.clone())).is_some();
                self.scenes.contains(scene).then(|| {
                    RowKind::Line(SaidLine {
                        scene: scene.clone(),
                        action: action.clone(),
                        id: line.clone(),
                        actor: actor.clone(),
                        text: text.clone(),
                        length: seconds.ticks(),
                        is_option,
                    })
                })
            }
            // The event comes again when the options change.
            Event::Choice { scene, .. } if self.choices.contains_key(scene) => None,
            Event::Choice { scene, action, seconds, .. } => {
                self.choices.insert(scene.clone(), self.rows.len());
                Some(RowKind::Choice(OfferedChoice {
                    scene: scene.clone(),
                    action: action.clone(),
                    limit: seconds.map(Seconds::ticks),
                    closed_at: None,
                    picked: None,
                }))
            }
            Event::Chosen { scene, option, text, timed_out, .. } => {
                let (id, text, timed_out) = (option.clone(), text.clone(), *timed_out);
                let choice = self.choice_of(scene)?;
                choice.picked = Some(PickedOption { id, text, timed_out, speaker: None });
                choice.closed_at = Some(*at);
                None
            }
            Event::Stage { quest, journal, ending, .. } => (journal.is_some() || ending.is_some())
                .then(|| RowKind::Journal {
                    quest: quest.clone(),
                    text: journal.clone(),
                    ending: *ending,
                }),
            Event::Error { message } => Some(RowKind::Error { message: message.clone() }),
            Event::ScenePaused { .. }
            | Event::SceneResumed { .. }
            | Event::PhaseStarted { .. }
            | Event::PhaseSkipped { .. }
            | Event::QuestStarted { .. }
            | Event::QuestStopped { .. }
            | Event::CutsceneStarted { .. }
            | Event::CutsceneEnded { .. }
            | Event::Subtitle { .. }
            | Event::TalkRefused { .. }
            | Event::DoorLocked { .. }
            | Event::Signal { .. }
            | Event::Command { .. }
            | Event::Print { .. }
            | Event::Awareness { .. }
            | Event::Alert { .. }
            | Event::Decoy { .. }
            | Event::Comment { .. }
            | Event::Social { .. }
            | Event::Shrunk { .. }
            | Event::Unshrunk { .. } => None,
        }
    }

    /// Decides whether to follow a scene that starts, and with it those that it can lead to.
    fn consider(&mut self, id: &Id, at: Ticks, run: &Run) -> bool {
        let program = run.program();
        if !self.scenes.contains(id)
            && let Some(scene) = program.names.scenes.find(id)
            && (program.preview == Some(scene)
                || self.last_trigger == Some(at)
                || run.leads_to_a_choice(scene))
        {
            let chain = program.chain(scene).into_iter();
            self.scenes.extend(chain.map(|scene| program.names.scenes.id(scene).clone()));
        }
        self.scenes.contains(id)
    }

    fn choice_of(&mut self, scene: &str) -> Option<&mut OfferedChoice> {
        let row = &mut self.rows[*self.choices.get(scene)?];
        if let RowKind::Choice(choice) = &mut row.kind { Some(choice) } else { None }
    }

    fn close_choice(&mut self, scene: &str, at: Ticks) {
        if let Some(choice) = self.choice_of(scene) {
            choice.closed_at.get_or_insert(at);
        }
        self.choices.remove(scene);
    }
}
