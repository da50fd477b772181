//! A run is a set-up and a list of cues. Nothing else changes the simulation, so the same list
//! gives the same run, and replaying it is how a run follows an edit.

use std::sync::Arc;

use greenroom_director::program::{Instruction, LinkError, Linker, Options};
use greenroom_director::{Datum, Entry, Event, Mishap, Program, Standing};
use greenroom_model::language::{self, Code};
use greenroom_model::schema::CodeKind;
use greenroom_model::units::{Ticks, TimeOfDay};
use greenroom_model::{Fault, Project, Scope};
use greenroom_world::{Layout, Simulation};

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

/// Commands in the language, and the tick at which they are given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cue {
    pub at: Ticks,
    pub text: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error("{0}")]
    Code(#[from] Fault),
    #[error(transparent)]
    Mishap(#[from] Mishap),
    #[error("{0} has errors, so it cannot be played")]
    Broken(greenroom_model::FilePath),
}

#[derive(Clone, Debug)]
pub struct Run {
    project: Project,
    setup: Setup,
    simulation: Simulation,
    /// In the order of their ticks.
    cues: Vec<(Cue, Arc<[Instruction]>)>,
    trace: Vec<Entry>,
}

impl Run {
    /// A run before its first tick.
    pub fn new(project: &Project, setup: Setup) -> Result<Self, LinkError> {
        let program = Arc::new(Program::link(project, &setup.options)?);
        let mut trace = Vec::new();
        let layout = Arc::new(Layout::new(project, program));
        let simulation = Simulation::new(layout, setup.seed, setup.clock, &mut trace);
        Ok(Self { project: project.clone(), setup, simulation, cues: Vec::new(), trace })
    }

    /// The same set-up and cues in another version of the project, before its first tick. A cue
    /// that no longer makes sense becomes an `error` event.
    pub fn with_project(
        project: &Project,
        setup: Setup,
        cues: impl IntoIterator<Item = Cue>,
    ) -> Result<Self, LinkError> {
        let mut run = Self::new(project, setup)?;
        for cue in cues {
            let broken = |fault| {
                [Instruction::Broken(Mishap::new(format!("`{}`: {fault}", cue.text)))].into()
            };
            let code = run.compile(&cue.text).unwrap_or_else(broken);
            run.schedule(cue, code);
        }
        Ok(run)
    }

    pub fn project(&self) -> &Project {
        &self.project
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

    pub fn trace(&self) -> &[Entry] {
        &self.trace
    }

    pub fn cues(&self) -> impl Iterator<Item = &Cue> {
        self.cues.iter().map(|(cue, _)| cue)
    }

    pub fn has_errors(&self) -> bool {
        self.trace.iter().any(|entry| matches!(entry.event, Event::Error { .. }))
    }

    /// Whether the previewed scene has ended, or could not start.
    pub fn is_preview_over(&self) -> bool {
        self.program().preview.is_some_and(|scene| {
            self.simulation
                .report(scene)
                .is_none_or(|report| matches!(report.standing(), Standing::Ended(_)))
        })
    }

    /// Gives commands at the next tick.
    pub fn give(&mut self, text: &str) -> Result<(), Fault> {
        let code = self.compile(text)?;
        self.schedule(Cue { at: self.simulation.next_tick(), text: text.into() }, code);
        Ok(())
    }

    /// The value of an expression at this moment.
    pub fn ask(&self, text: &str) -> Result<Datum, RunError> {
        let term =
            language::check_value(text, &Scope::global(&self.project)).result.map_err(first)?;
        Ok(self
            .simulation
            .evaluate(&Linker::global(self.program(), &self.project).term(&term, text))?)
    }

    fn compile(&self, text: &str) -> Result<Arc<[Instruction]>, Fault> {
        let checked = language::check(CodeKind::Fragment, text, &Scope::global(&self.project));
        Ok(match checked.result.map_err(first)? {
            Code::Fragment(statements) => {
                Linker::global(self.program(), &self.project).statements(&statements, text).into()
            }
            Code::Condition(_) => Arc::default(),
        })
    }

    pub(crate) fn schedule(&mut self, cue: Cue, code: Arc<[Instruction]>) {
        let position = self.cues.partition_point(|(other, _)| other.at <= cue.at);
        self.cues.insert(position, (cue, code));
    }

    pub fn step(&mut self) {
        let tick = self.simulation.next_tick();
        let due = &self.cues[self.cues.partition_point(|(cue, _)| cue.at < tick)..];
        let commands = due.iter().take_while(|(cue, _)| cue.at == tick).map(|(_, code)| &**code);
        self.simulation.step(commands, &mut self.trace);
    }

    /// Whether `tick` has been played.
    pub fn has_played(&self, tick: Ticks) -> bool {
        self.simulation.next_tick() > tick
    }
}

fn first(mut faults: Vec<Fault>) -> Fault {
    faults.swap_remove(0)
}
