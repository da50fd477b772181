//! A run is a set-up and a list of cues. Nothing else changes the simulation, so the same list
//! gives the same run, and replaying it is how a run follows an edit.

use std::sync::Arc;

use greenroom_director::program::{ActorRef, Condition, Instruction, LinkError, Linker, Options};
use greenroom_director::{Entry, EvalError, Event, Program, SceneState, Value};
use greenroom_model::definitions::Take;
use greenroom_model::language::{self, Code, Term};
use greenroom_model::schema::CodeKind;
use greenroom_model::units::{Seconds, Ticks, TimeOfDay};
use greenroom_model::{Fault, FilePath, Project, Scope};
use greenroom_world::Simulation;

use crate::take_timing::with_fixed_times;
use crate::{LinkedProject, PlayerInput};

/// What a run starts from: its seed, the time of day, the language and any previewed scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub seed: u64,
    pub clock: TimeOfDay,
    pub options: Options,
}

impl Default for Setup {
    fn default() -> Self {
        Self { seed: 0, clock: TimeOfDay::MORNING, options: Options::default() }
    }
}

impl Setup {
    pub fn of(take: &Take) -> Self {
        let options = Options { preview: take.preview.clone(), language: take.language.clone() };
        Self { seed: take.seed, clock: take.clock, options }
    }
}

/// Commands in the language, and the tick at which they are given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cue {
    pub at: Ticks,
    pub text: Arc<str>,
}

impl Cue {
    pub(crate) fn all_of(take: &Take) -> impl Iterator<Item = Self> {
        take.cues.iter().map(|cue| Self { at: cue.at.ticks(), text: cue.run.as_str().into() })
    }
}

/// Where a cue came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CueSource {
    /// The run started with the cue, as it does with those of a take.
    Initial,
    /// The user or a rehearsal added the cue during play.
    Live,
}

/// A cue with its compiled commands.
#[derive(Clone, Debug)]
struct CompiledCue {
    cue: Cue,
    code: Arc<[Instruction]>,
    source: CueSource,
}

/// A condition from outside any scene, compiled so that it can be tested at every tick.
#[derive(Clone, Debug)]
pub(crate) struct CompiledCondition {
    pub term: Arc<Term>,
    pub condition: Condition,
}

/// Why a run cannot start, or an expression cannot be evaluated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error("{0}")]
    Code(#[from] Fault),
    #[error(transparent)]
    Evaluation(#[from] EvalError),
    #[error("{0} has errors, so it cannot be played")]
    Broken(FilePath),
    #[error("{0} has errors, and every run needs that file")]
    BrokenWorld(FilePath),
}

/// A simulation, together with the set-up and cues that drive it and the trace of its events.
#[derive(Clone, Debug)]
pub struct Run {
    linked: LinkedProject,
    setup: Setup,
    simulation: Simulation,
    /// The cues, in the order of their ticks.
    cues: Vec<CompiledCue>,
    /// The pairs that were passed to [`track`](Self::track).
    tracked: Vec<[ActorRef; 2]>,
    /// The file that the set-up and the first cues came from.
    pub(crate) take: Option<FilePath>,
    /// How far the waits of the take have put off its end.
    pub(crate) take_delay: Ticks,
    /// The events up to the furthest tick that has been played. After a rewind, that tick is in the
    /// future.
    trace: Vec<Entry>,
    /// How many entries of the trace have happened by the present tick.
    present_length: usize,
}

impl Run {
    /// How long a previewed scene may play before it counts as not ending.
    pub const LONGEST_PREVIEW: Seconds = Seconds(600.0);

    /// Makes a run that has not played its first tick.
    pub fn new(project: impl Into<LinkedProject>, setup: Setup) -> Result<Self, LinkError> {
        let (linked, mut trace) = (project.into(), Vec::new());
        let simulation = linked.start(&setup, &mut trace)?;
        let linked = linked.without_starts(&setup.options.language);
        let (cues, tracked, present_length) = (Vec::new(), Vec::new(), trace.len());
        Ok(Self {
            linked,
            setup,
            simulation,
            cues,
            tracked,
            take: None,
            take_delay: Ticks::ZERO,
            present_length,
            trace,
        })
    }

    /// Tracks the awareness of observers and targets that the run's own cues or expectations name.
    pub(crate) fn track(&mut self, pairs: Vec<[ActorRef; 2]>) {
        self.simulation.track(pairs.iter().copied());
        self.tracked.extend(pairs);
    }

    /// Makes a run with cues that may come from another version of the project. A cue that does not
    /// compile becomes an `error` event.
    pub fn with_project(
        project: impl Into<LinkedProject>,
        setup: Setup,
        cues: impl IntoIterator<Item = Cue>,
    ) -> Result<Self, LinkError> {
        let mut run = Self::new(project, setup)?;
        cues.into_iter().for_each(|cue| run.schedule_or_raise_error(cue, CueSource::Initial));
        Ok(run)
    }

    /// Makes a run with a take's set-up and cues. The take need not be in a file.
    pub fn of_take(project: &Project, take: &Take) -> Result<Self, LinkError> {
        let (linked, setup) = (LinkedProject::from(project), Setup::of(take));
        let fixed = with_fixed_times(&linked, &setup, take)?;
        let run = Self::with_project(linked, setup, Cue::all_of(&fixed))?;
        Ok(Self { take_delay: fixed.seconds.ticks() - take.seconds.ticks(), ..run })
    }

    /// A new run with the same cues, but another seed and time of day. Nothing is linked again.
    pub(crate) fn restarted(&self, seed: u64, clock: TimeOfDay) -> Self {
        let run = Self::new(&self.linked, Setup { seed, clock, ..self.setup.clone() });
        let mut run =
            Self { cues: self.cues.clone(), ..run.expect("this set-up has started before") };
        run.track(self.tracked.clone());
        run
    }

    pub fn project(&self) -> &Project {
        self.linked.project()
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn program(&self) -> &Program {
        self.simulation.director().program()
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The events up to the present tick.
    pub fn trace(&self) -> &[Entry] {
        &self.trace[..self.present_length]
    }

    /// The events of the tick that was played last.
    pub fn latest(&self) -> &[Entry] {
        let trace = self.trace();
        &trace[trace.partition_point(|entry| entry.at < self.simulation.now())..]
    }

    pub fn cues(&self) -> impl Iterator<Item = &Cue> {
        self.cues.iter().map(|scheduled| &scheduled.cue)
    }

    pub(crate) fn cues_from(&self, source: CueSource) -> impl Iterator<Item = &Cue> {
        let chosen = self.cues.iter().filter(move |scheduled| scheduled.source == source);
        chosen.map(|scheduled| &scheduled.cue)
    }

    /// The `error` events up to the present tick, each with its message.
    pub fn errors(&self) -> impl DoubleEndedIterator<Item = (&Entry, &str)> {
        self.trace().iter().filter_map(|entry| {
            let Event::Error { message } = &entry.event else { return None };
            Some((entry, message.as_str()))
        })
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// Whether the previewed scene, and any that it went on to play, has ended or could not start.
    pub fn is_preview_over(&self) -> bool {
        self.simulation.director().previewed().is_some_and(|scene| {
            self.simulation
                .report(scene)
                .is_none_or(|report| matches!(report.state(), SceneState::Ended(_)))
        })
    }

    /// Adds a cue that runs these commands at the next tick.
    pub fn queue_commands(&mut self, text: &str) -> Result<(), Fault> {
        let cue = Cue { at: self.simulation.next_tick(), text: text.into() };
        self.schedule(CompiledCue { cue, code: self.compile(text)?, source: CueSource::Live });
        Ok(())
    }

    /// The value of an expression at this moment.
    pub fn ask(&self, text: &str) -> Result<Value, RunError> {
        Ok(self
            .simulation
            .evaluate(&Linker::global(self.program(), self.project()).value(text)?)?)
    }

    pub(crate) fn compile(&self, text: &str) -> Result<Arc<[Instruction]>, Fault> {
        Ok(Linker::global(self.program(), self.project()).commands(text)?.into())
    }

    pub(crate) fn compile_condition(&self, text: &str) -> Result<CompiledCondition, Fault> {
        let checked = language::check(CodeKind::Condition, text, &Scope::global(self.project()));
        let Code::Condition(term) = checked.result.map_err(first)? else {
            unreachable!("a condition is checked as one")
        };
        let expression = Linker::global(self.program(), self.project()).term(&term, text);
        Ok(CompiledCondition { term, condition: Condition { expression, source: text.into() } })
    }

    /// A condition that cannot be evaluated counts as false.
    pub(crate) fn holds(&self, compiled: &CompiledCondition) -> bool {
        self.simulation.evaluate(&compiled.condition.expression).is_ok_and(|value| value.is_true())
    }

    /// Adds a cue. If the cue does not compile, it raises an `error` event at its tick.
    pub(crate) fn schedule_or_raise_error(&mut self, cue: Cue, source: CueSource) {
        let broken = |fault| {
            [Instruction::Broken(EvalError::new(format!("`{}`: {fault}", cue.text)))].into()
        };
        let code = self.compile(&cue.text).unwrap_or_else(broken);
        if source == CueSource::Initial {
            self.track(Instruction::awareness_pairs(&code));
        }
        self.schedule(CompiledCue { cue, code, source });
    }

    fn schedule(&mut self, new: CompiledCue) {
        let position = self.cues.partition_point(|other| other.cue.at <= new.cue.at);
        self.cues.insert(position, new);
    }

    pub fn step(&mut self) {
        let (tick, known) = (self.simulation.next_tick(), self.trace.len());
        let due = &self.cues[self.cues.partition_point(|other| other.cue.at < tick)..];
        let commands = due.iter().take_while(|due| due.cue.at == tick).map(|due| &*due.code);
        self.simulation.step(commands, &mut self.trace);
        let is_a_replay = self.present_length < known;
        self.present_length += self.trace.len() - known;
        if is_a_replay {
            self.trace.truncate(known);
        }
    }

    /// The events up to the furthest tick that has been played.
    pub(crate) fn whole_trace(&self) -> &[Entry] {
        &self.trace
    }

    /// Jumps to another moment of this run that has been played before.
    pub(crate) fn return_to(&mut self, simulation: Simulation) {
        self.present_length = self.trace.partition_point(|entry| entry.at < simulation.next_tick());
        self.simulation = simulation;
    }

    /// Discards the events and the live cues that lie after the present tick.
    pub(crate) fn discard_future(&mut self) {
        let next = self.simulation.next_tick();
        self.cues.retain(|other| other.source == CueSource::Initial || other.cue.at < next);
        self.trace.truncate(self.present_length);
    }

    /// The error that these commands would raise at once, if they were given now. Live cues for the
    /// next tick count unless they are about to be discarded.
    pub(crate) fn refusal(&self, code: &[Instruction], keeps_live_cues: bool) -> Option<String> {
        let tick = self.simulation.next_tick();
        let due = self.cues.iter().filter(|other| other.cue.at == tick);
        let due = due.filter(|other| keeps_live_cues || other.source == CueSource::Initial);
        let [without, with] = [None, Some(code)].map(|more| {
            let mut trace = Vec::new();
            self.simulation.clone().step(due.clone().map(|due| &*due.code).chain(more), &mut trace);
            trace
        });
        let shared = with.iter().zip(&without).take_while(|(one, other)| one == other).count();
        let Event::Error { message } = &with.get(shared)?.event else { return None };
        Some(message.clone())
    }

    /// Lets the player take over from a take that has picks or skips of its own, since the later
    /// ones would no longer fit. The earlier ones become the player's.
    pub(crate) fn take_over_answers(&mut self) {
        let is_answer = |own: &CompiledCue| PlayerInput::parse(&own.cue.text).is_some();
        if self.cues.iter().any(|own| own.source == CueSource::Initial && is_answer(own)) {
            let next = self.simulation.next_tick();
            self.cues.retain(|own| own.source == CueSource::Live || own.cue.at < next);
            let answers = self.cues.iter_mut().filter(|own| is_answer(own));
            answers.for_each(|own| own.source = CueSource::Live);
            self.take = None;
        }
    }

    /// Whether the run still plays the cues of a take's file.
    pub fn follows_a_take(&self) -> bool {
        self.take.is_some()
    }

    /// How much later than written the take ends, because it waits for conditions.
    pub fn take_delay(&self) -> Ticks {
        self.take_delay
    }

    /// Whether `tick` has been played.
    pub fn has_played(&self, tick: Ticks) -> bool {
        self.simulation.next_tick() > tick
    }
}

fn first(mut faults: Vec<Fault>) -> Fault {
    faults.swap_remove(0)
}
