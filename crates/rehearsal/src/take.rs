//! Plays a take, and checks its expectations at the end of each tick.

use std::fmt;

use greenroom_director::EvalError;
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::document::Value;
use greenroom_model::units::Ticks;
use greenroom_model::{BrokenFiles, Fault, Project, ProjectFile};
use rayon::prelude::*;

use crate::format::seconds;
use crate::progress::ProgressMeter;
use crate::quest::{Possibility, possibility};
use crate::run::CompiledCondition;
use crate::take_timing::with_fixed_times;

use crate::{Cue, LinkedProject, Progress, Run, RunError, Setup};

/// Why a take does not pass.
#[derive(Clone, Debug, PartialEq)]
pub enum TakeFailure {
    /// An expectation was not met.
    Unmet {
        expectation: Expectation,
        at: Ticks,
        /// The variables and questions of the condition, each as a clause: `gold is 7`.
        values: Vec<String>,
    },
    /// An expectation's condition could not be evaluated.
    ConditionError { expectation: Expectation, at: Ticks, error: EvalError },
    /// The search for a `Possible` expectation reached a limit before it had an answer.
    Undecided { expectation: Expectation, at: Ticks },
    /// The run had an `error` event.
    Error { at: Ticks, message: String },
    /// The take cannot be played, or a file that it needs has errors.
    CannotPlay(String),
}

impl TakeFailure {
    pub fn at(&self) -> Ticks {
        match *self {
            Self::Unmet { at, .. }
            | Self::Undecided { at, .. }
            | Self::ConditionError { at, .. }
            | Self::Error { at, .. } => at,
            Self::CannotPlay(_) => Ticks::ZERO,
        }
    }

    /// The failure as the editor shows it. It quotes an expectation's condition, where `Display`
    /// quotes the expectation as the file has it.
    pub fn for_editor(&self) -> String {
        fmt::from_fn(|f| self.write(f, |it| format!("`{}`", it.condition().as_str()))).to_string()
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, quote: fn(&Expectation) -> String) -> fmt::Result {
        match self {
            Self::Unmet { expectation, at, values } => {
                let problem = match expectation {
                    Expectation::At(..) | Expectation::Always(_) => "is false at",
                    Expectation::By(..) => "has not come true by",
                    Expectation::Never(_) => "is true at",
                    Expectation::Possible(_) => "can no longer come true after",
                };
                write!(f, "{}: the condition {problem} {}", quote(expectation), seconds(*at))?;
                if !values.is_empty() {
                    write!(f, ", when {}", values.join(" and "))?;
                }
                Ok(())
            }
            Self::ConditionError { expectation, at, error } => {
                write!(f, "{}: error at {}: {error}", quote(expectation), seconds(*at))
            }
            Self::Undecided { expectation, at } => write!(
                f,
                "{}: the search from {} reached its limit, and had found no way",
                quote(expectation),
                seconds(*at)
            ),
            Self::Error { at, message } => write!(f, "error at {}: {message}", seconds(*at)),
            Self::CannotPlay(reason) => f.write_str(reason),
        }
    }
}

impl fmt::Display for TakeFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, |expectation| Value::of(expectation).to_string())
    }
}

/// A run of a take, which checks the take's expectations as it plays.
#[derive(Clone, Debug)]
pub struct TakeRun {
    run: Run,
    end: Ticks,
    /// The last tick at which a `By` can be met. In a take that is cut short, this is after `end`.
    last_deadline: Ticks,
    /// The expectations that are neither met nor failed yet.
    pending: Vec<(Expectation, CompiledCondition)>,
    failures: Vec<TakeFailure>,
}

impl TakeRun {
    /// `adjust` may change the take's set-up and length, as a command line's flags do.
    pub fn new(
        project: impl Into<LinkedProject>,
        file: &ProjectFile,
        adjust: impl FnOnce(&mut Setup, &mut Ticks),
    ) -> Result<Self, RunError> {
        let take = file.definition::<Take>().filter(|_| file.errors().next().is_none());
        let take = take.ok_or_else(|| RunError::Broken(file.path().clone()))?;
        let mut played = Self::of(project, take, adjust)?;
        played.run.take = Some(file.path().clone());
        Ok(played)
    }

    /// Like [`new`](Self::new), for a take that need not be in a file of this project.
    pub fn of(
        project: impl Into<LinkedProject>,
        take: &Take,
        adjust: impl FnOnce(&mut Setup, &mut Ticks),
    ) -> Result<Self, RunError> {
        let (mut setup, mut end) = (Setup::of(take), take.seconds.ticks());
        adjust(&mut setup, &mut end);
        let (project, written) = (project.into(), take.seconds.ticks());
        let take = &*with_fixed_times(&project, &setup, take)?;
        let mut run = Run::with_project(project, setup, Cue::all_of(take))?;
        run.take_delay = take.seconds.ticks() - written;
        if end == written {
            end += run.take_delay;
        }
        let (mut pending, mut failures) = (Vec::new(), Vec::new());
        for expectation in take.expect.iter().cloned() {
            match run.compile_condition(expectation.condition().as_str()) {
                Ok(compiled) => {
                    run.track(compiled.condition.expression.awareness_pairs());
                    pending.push((expectation, compiled));
                }
                Err(fault) => {
                    let error = EvalError::new(fault.to_string());
                    failures.push(TakeFailure::ConditionError {
                        expectation,
                        at: Ticks::ZERO,
                        error,
                    });
                }
            }
        }
        Ok(Self { run, end, last_deadline: end.max(take.seconds.ticks()), pending, failures })
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn into_run(self) -> Run {
        self.run
    }

    /// Adds a cue that runs these commands at the next tick.
    pub fn queue_commands(&mut self, text: &str) -> Result<(), Fault> {
        self.run.queue_commands(text)
    }

    pub fn is_over(&self) -> bool {
        self.run.has_played(self.end)
    }

    pub fn step(&mut self) {
        self.run.step();
        let (simulation, is_last) =
            (self.run.simulation(), self.run.has_played(self.last_deadline));
        let at = simulation.now();
        self.pending.retain(|(expectation, compiled @ CompiledCondition { term, condition })| {
            if matches!(expectation, Expectation::Possible(_)) {
                let expectation = || expectation.clone();
                match is_last.then(|| possibility(&self.run, compiled)) {
                    Some(Possibility::Impossible) => {
                        let values = Vec::new();
                        self.failures.push(TakeFailure::Unmet {
                            expectation: expectation(),
                            at,
                            values,
                        });
                    }
                    Some(Possibility::Unknown) => {
                        self.failures
                            .push(TakeFailure::Undecided { expectation: expectation(), at });
                    }
                    Some(Possibility::Possible) | None => {}
                }
                return !is_last;
            }
            if matches!(expectation, Expectation::At(moment, _) if moment.ticks() != at) {
                return true;
            }
            let expectation = || expectation.clone();
            let result = simulation.evaluate(&condition.expression);
            let is_met = match (expectation(), result.map(|value| value.is_true())) {
                (expectation, Err(error)) => {
                    self.failures.push(TakeFailure::ConditionError { expectation, at, error });
                    return false;
                }
                (Expectation::By(deadline, _), Ok(false)) if at < deadline.ticks() && !is_last => {
                    return true;
                }
                (Expectation::Always(_), Ok(true)) | (Expectation::Never(_), Ok(false)) => {
                    return true;
                }
                (Expectation::Never(_), Ok(true)) => false,
                (_, Ok(holds)) => holds,
            };
            if !is_met {
                let values = self.run.why().facts(term, &simulation.test(condition));
                self.failures.push(TakeFailure::Unmet { expectation: expectation(), at, values });
            }
            false
        });
    }

    pub(crate) fn has_failed_an_expectation(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn play_to_the_end(&mut self) {
        while !self.is_over() {
            self.step();
        }
    }

    /// The run's `error` events, and then the expectations that have failed.
    pub fn failures(&self) -> Vec<TakeFailure> {
        let errors = self.run.errors().map(|(entry, message)| TakeFailure::Error {
            at: entry.at,
            message: message.to_owned(),
        });
        errors.chain(self.failures.iter().cloned()).collect()
    }
}

/// The result of testing a take.
#[derive(Clone, Debug, PartialEq)]
pub enum TakeResult {
    Passed,
    /// The take played without an error, but it has no expectations, so it proves nothing.
    NothingExpected,
    Failed(Vec<TakeFailure>),
}

impl TakeResult {
    pub fn failures(&self) -> &[TakeFailure] {
        match self {
            Self::Passed | Self::NothingExpected => &[],
            Self::Failed(failures) => failures,
        }
    }
}

/// Tests takes of one project, and does the work that they share only once.
pub struct TakeTester {
    linked: LinkedProject,
    broken: BrokenFiles,
}

impl TakeTester {
    pub fn new(project: &Project) -> Self {
        Self { linked: project.into(), broken: BrokenFiles::of(project) }
    }

    /// Plays a take to its end. `on_tick` is called after each tick, and cancels by returning
    /// `None`.
    pub fn test(
        &self,
        file: &ProjectFile,
        on_tick: impl Fn(&Run) -> Option<()>,
    ) -> Option<TakeResult> {
        let mut take = match TakeRun::new(&self.linked, file, |_, _| {}) {
            Ok(take) => take,
            Err(error) => {
                return Some(TakeResult::Failed(vec![TakeFailure::CannotPlay(error.to_string())]));
            }
        };
        while !take.is_over() {
            take.step();
            on_tick(take.run())?;
        }
        let errors = take.run().errors().map(|(_, message)| message);
        let broken = self.broken.needed_by(file.path(), &Vec::from_iter(errors)).into_iter();
        let broken = broken.map(|path| {
            TakeFailure::CannotPlay(format!("the take needs {path}, which has errors"))
        });
        let failures = Vec::from_iter(broken.chain(take.failures()));
        Some(if !failures.is_empty() {
            TakeResult::Failed(failures)
        } else if file.definition::<Take>().is_some_and(|take| take.expect.is_empty()) {
            TakeResult::NothingExpected
        } else {
            TakeResult::Passed
        })
    }
}

/// Tests each take, on all threads of rayon's current pool. Returns `None` if it is cancelled.
pub fn test_takes(
    project: &Project,
    takes: &[&ProjectFile],
    progress: Progress<'_>,
) -> Option<Vec<TakeResult>> {
    let (meter, tester, share) =
        (ProgressMeter::new(progress), TakeTester::new(project), 1.0 / takes.len() as f64);
    let one = |file| {
        tester.test(file, |run| meter.check_cancelled(run)).filter(|_| meter.add(share).is_some())
    };
    takes.par_iter().copied().map(one).collect()
}
