//! Plays a take, and judges what it expects at the end of each tick.

use std::fmt;

use greenroom_director::{Event, Mishap};
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::document::Value;
use greenroom_model::units::Ticks;
use greenroom_model::{BrokenFiles, Project, ProjectFile};
use rayon::prelude::*;

use crate::progress::Meter;
use crate::run::Watch;
use crate::why::values_in;
use crate::{Cue, LinkedProject, Progress, Run, RunError, Setup};

/// Why a take does not pass.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    Unmet {
        expectation: Expectation,
        at: Ticks,
        /// What it asks about, each with its value then: `gold is 7`.
        values: Vec<String>,
    },
    Unanswerable {
        expectation: Expectation,
        at: Ticks,
        mishap: Mishap,
    },
    /// The run had an `error` event.
    Error {
        at: Ticks,
        message: String,
    },
    /// It cannot be played, or a file that it plays has errors.
    Unsound(String),
}

impl Failure {
    pub fn at(&self) -> Ticks {
        match *self {
            Self::Unmet { at, .. } | Self::Unanswerable { at, .. } | Self::Error { at, .. } => at,
            Self::Unsound(_) => Ticks::ZERO,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unmet { expectation, at, values } => {
                let verdict = match expectation {
                    Expectation::At(..) | Expectation::Always(_) => "it is false at",
                    Expectation::By(..) => "it has never been true by",
                    Expectation::Never(_) => "it is true at",
                };
                write!(f, "{}: {verdict} {} s", Value::of(expectation), at.seconds().0)?;
                if !values.is_empty() {
                    write!(f, ", when {}", values.join(", "))?;
                }
                Ok(())
            }
            Self::Unanswerable { expectation, at, mishap } => {
                write!(f, "{}: error at {} s: {mishap}", Value::of(expectation), at.seconds().0)
            }
            Self::Error { at, message } => write!(f, "error at {} s: {message}", at.seconds().0),
            Self::Unsound(reason) => reason.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub struct TakeRun {
    run: Run,
    end: Ticks,
    /// When a `By` has had its last chance. It is after `end` in a take that is cut short.
    last_chance: Ticks,
    /// The expectations that are neither met nor failed yet.
    open: Vec<(Expectation, Watch)>,
    failures: Vec<Failure>,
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

    /// A take that need not be in a file, or in this version of the project.
    pub fn of(
        project: impl Into<LinkedProject>,
        take: &Take,
        adjust: impl FnOnce(&mut Setup, &mut Ticks),
    ) -> Result<Self, RunError> {
        let (mut setup, mut end) = (Setup::of(take), take.seconds.ticks());
        adjust(&mut setup, &mut end);
        let mut run = Run::with_project(project, setup, Cue::all_of(take))?;
        let (mut open, mut failures) = (Vec::new(), Vec::new());
        for expectation in take.expect.iter().cloned() {
            match run.watch(expectation.condition().as_str()) {
                Ok(watch) => {
                    run.track(watch.condition.expression.awareness_pairs());
                    open.push((expectation, watch));
                }
                Err(fault) => {
                    let mishap = Mishap::new(fault.to_string());
                    failures.push(Failure::Unanswerable { expectation, at: Ticks::ZERO, mishap });
                }
            }
        }
        Ok(Self { run, end, last_chance: end.max(take.seconds.ticks()), open, failures })
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn into_run(self) -> Run {
        self.run
    }

    pub fn is_over(&self) -> bool {
        self.run.has_played(self.end)
    }

    pub fn step(&mut self) {
        self.run.step();
        let (simulation, is_last) = (self.run.simulation(), self.run.has_played(self.last_chance));
        let at = simulation.now();
        self.open.retain(|(expectation, Watch { term, condition })| {
            if matches!(expectation, Expectation::At(moment, _) if moment.ticks() != at) {
                return true;
            }
            let expectation = || expectation.clone();
            let verdict = simulation.evaluate(&condition.expression);
            let is_met = match (expectation(), verdict.map(|value| value.is_true())) {
                (expectation, Err(mishap)) => {
                    self.failures.push(Failure::Unanswerable { expectation, at, mishap });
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
                let values = values_in(term, &simulation.test(condition), self.run.program());
                self.failures.push(Failure::Unmet { expectation: expectation(), at, values });
            }
            false
        });
    }

    pub fn play_to_the_end(&mut self) {
        while !self.is_over() {
            self.step();
        }
    }

    /// The run's `error` events, and then the expectations that have failed.
    pub fn failures(&self) -> Vec<Failure> {
        let errors = self.run.trace().iter().filter_map(|entry| match &entry.event {
            Event::Error { message } => {
                Some(Failure::Error { at: entry.at, message: message.clone() })
            }
            _ => None,
        });
        errors.chain(self.failures.iter().cloned()).collect()
    }
}

/// What came of playing a take.
#[derive(Clone, Debug, PartialEq)]
pub enum TakeResult {
    Passed,
    /// The take played without an error, but it has no expectations, so it proves nothing.
    NothingExpected,
    Failed(Vec<Failure>),
}

impl TakeResult {
    pub fn failures(&self) -> &[Failure] {
        match self {
            Self::Passed | Self::NothingExpected => &[],
            Self::Failed(failures) => failures,
        }
    }
}

/// Plays and judges takes of one project, and does only once the work that they share.
pub struct TakeJudge {
    linked: LinkedProject,
    broken: BrokenFiles,
}

impl TakeJudge {
    pub fn new(project: &Project) -> Self {
        Self { linked: project.into(), broken: BrokenFiles::of(project) }
    }

    /// `watch` sees each tick, and cancels with `None`.
    pub fn judge(
        &self,
        file: &ProjectFile,
        watch: impl Fn(&Run) -> Option<()>,
    ) -> Option<TakeResult> {
        let mut take = match TakeRun::new(&self.linked, file, |_, _| {}) {
            Ok(take) => take,
            Err(error) => {
                return Some(TakeResult::Failed(vec![Failure::Unsound(error.to_string())]));
            }
        };
        while !take.is_over() {
            take.step();
            watch(take.run())?;
        }
        let errors = take.run().trace().iter().filter_map(|entry| match &entry.event {
            Event::Error { message } => Some(message.as_str()),
            _ => None,
        });
        let broken = self.broken.needed_by(file.path(), &Vec::from_iter(errors)).into_iter();
        let broken =
            broken.map(|path| Failure::Unsound(format!("the take needs {path}, which has errors")));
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

/// Judges each take, on all threads of rayon's current pool. `None` means that it was cancelled.
pub fn judge(
    project: &Project,
    takes: &[&ProjectFile],
    progress: Progress<'_>,
) -> Option<Vec<TakeResult>> {
    let (meter, judge, share) =
        (Meter::new(progress), TakeJudge::new(project), 1.0 / takes.len() as f64);
    let one =
        |file| judge.judge(file, |run| meter.pulse(run)).filter(|_| meter.add(share).is_some());
    takes.par_iter().copied().map(one).collect()
}
