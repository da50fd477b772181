//! Plays a take, and judges what it expects at the end of each tick.

use std::fmt;

use greenroom_director::program::{Condition, Linker, Options};
use greenroom_director::{Event, Mishap};
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::document::Value;
use greenroom_model::units::Ticks;
use greenroom_model::{Project, ProjectFile};

use crate::{Cue, Run, RunError, Setup};

/// Why a take does not pass.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    Unmet {
        expectation: Expectation,
        at: Ticks,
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
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unmet { expectation, at } => {
                let verdict = match expectation {
                    Expectation::At(..) | Expectation::Always(_) => "it is false at",
                    Expectation::By(..) => "it has never been true by",
                    Expectation::Never(_) => "it is true at",
                };
                write!(f, "{}: {verdict} {} s", Value::of(expectation), at.seconds().0)
            }
            Self::Unanswerable { expectation, at, mishap } => {
                write!(f, "{}: error at {} s: {mishap}", Value::of(expectation), at.seconds().0)
            }
            Self::Error { at, message } => write!(f, "error at {} s: {message}", at.seconds().0),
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
    open: Vec<(Expectation, Condition)>,
    failures: Vec<Failure>,
}

impl TakeRun {
    /// `adjust` may change the take's set-up and length, as a command line's flags do.
    pub fn new(
        project: &Project,
        file: &ProjectFile,
        adjust: impl FnOnce(&mut Setup, &mut Ticks),
    ) -> Result<Self, RunError> {
        let take = file.definition::<Take>().filter(|_| file.errors().next().is_none());
        let take = take.ok_or_else(|| RunError::Broken(file.path().clone()))?;
        let options = Options { preview: take.preview.clone(), language: take.language.clone() };
        let (mut setup, mut end) =
            (Setup { seed: take.seed, clock: take.clock, options }, take.seconds.ticks());
        adjust(&mut setup, &mut end);
        let mut run = Run::new(project, setup)?;
        let program = run.simulation().director().program().clone();
        let linker = Linker::of_file(&program, project, file);
        for cue in &take.cues {
            let code = linker.fragment(Some(&cue.run), "").into();
            run.schedule(Cue { at: cue.at.ticks(), text: cue.run.as_str().into() }, code);
        }
        let link = |expectation: &Expectation| {
            (expectation.clone(), linker.condition(expectation.condition(), ""))
        };
        let last_chance = end.max(take.seconds.ticks());
        Ok(Self {
            open: take.expect.iter().map(link).collect(),
            run,
            end,
            last_chance,
            failures: Vec::new(),
        })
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
        self.open.retain(|(expectation, condition)| {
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
                self.failures.push(Failure::Unmet { expectation: expectation(), at });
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
