//! What came of each run, and of them all.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_director::{Event, Reason};
use greenroom_model::definitions::{Action, Line, Scene};
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Kind, Symbol};

use super::finding::{Finding, Symptom};
use super::plan::Plan;
use super::play::Rehearsal;
use super::remedy::Remedy;
use super::trial::{Standstill, Trial};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Ended(Reason),
    Stalled,
    /// It repeats, or outlasts an hour, and makes progress all the while.
    StillPlaying,
    /// It was never started, or never got its actors.
    NotBegun,
}

impl Ending {
    /// It completes "12 runs …".
    pub fn words(self) -> &'static str {
        match self {
            Self::Ended(Reason::Completed) => "completed",
            Self::Ended(Reason::Interrupted) => "gave way to another scene",
            Self::Ended(Reason::QuestStopped) => "ended with the quest",
            Self::Ended(Reason::PlayerLeft) => "ended as the player left",
            Self::Ended(Reason::Death) => "ended in a death",
            Self::Ended(Reason::Combat) => "ended in a fight",
            Self::Ended(Reason::Dialogue) => "ended in a talk",
            Self::Ended(Reason::ObservedCombat) => "ended at the sight of a fight",
            Self::Ended(Reason::Alert) => "ended in an alert",
            Self::Ended(Reason::CouldNotMeet) => "ended as the two could not meet",
            Self::Ended(Reason::Stopped | Reason::Cutscene | Reason::Condition) => "stopped",
            Self::Stalled => "stalled",
            Self::StillPlaying => "played on",
            Self::NotBegun => "never began",
        }
    }
}

/// Something that a scene waits for, and that is no fault of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    /// `None` if it is the whole scene that pauses.
    pub phase: Option<Symbol>,
    /// Such as `Ambush waits for the player to come to Gate`.
    pub text: String,
    /// The commands that end it.
    pub until: String,
}

/// In how many runs a phase started, or a line was said.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    /// A phase, a dialogue action, or a variant or further line of one.
    pub item: Symbol,
    pub runs: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub runs: usize,
    /// The time of all its runs together.
    pub played: Seconds,
    pub findings: Vec<Finding>,
    pub waits: Vec<Wait>,
    /// Each with its number of runs, the commonest first.
    pub endings: Vec<(Ending, usize)>,
    /// Of the runs that completed, the shortest first. The time that it took to find a wait is left out.
    pub lengths: Vec<Ticks>,
    /// In the order of the scene.
    pub coverage: Vec<Coverage>,
}

/// What is kept of a trial.
pub(super) struct Outcome {
    pub plan: Plan,
    pub ended_at: Ticks,
    pub phases: BTreeSet<Arc<str>>,
    pub waits: Vec<(Standstill, Remedy)>,
    pub symptoms: Vec<Symptom>,
    ending: Ending,
    length: Option<Ticks>,
    lines: BTreeSet<Arc<str>>,
}

impl Outcome {
    pub fn of(trial: Trial, ending: Ending, rehearsal: &Rehearsal<'_>) -> Self {
        let (mut phases, mut lines) = (BTreeSet::new(), BTreeSet::new());
        let (mut began_at, mut ended_at) = (Ticks::ZERO, trial.now());
        let is_own = |scene: &str| scene == rehearsal.id.as_str();
        for entry in trial.run.trace() {
            match &entry.event {
                Event::SceneStarted { scene } if is_own(scene) => {
                    (began_at, ended_at) = (entry.at, trial.now())
                }
                Event::SceneEnded { scene, .. } if is_own(scene) => ended_at = entry.at,
                Event::PhaseStarted { scene, phase } if is_own(scene) => {
                    _ = phases.insert(phase.clone())
                }
                Event::Line { scene, line, .. } if is_own(scene) => _ = lines.insert(line.clone()),
                _ => {}
            }
        }
        let length = (ending == Ending::Ended(Reason::Completed))
            .then(|| ended_at - began_at - trial.waited);
        let symptoms = Symptom::all_of(&trial, ending, rehearsal);
        Self {
            plan: trial.plan,
            waits: trial.waits,
            ended_at,
            phases,
            symptoms,
            ending,
            length,
            lines,
        }
    }
}

impl Report {
    pub(super) fn of(
        outcomes: &[Outcome],
        findings: Vec<Finding>,
        rehearsal: &Rehearsal<'_>,
    ) -> Self {
        let mut endings = Vec::<(Ending, usize)>::new();
        for outcome in outcomes {
            match endings.iter_mut().find(|(ending, _)| *ending == outcome.ending) {
                Some((_, runs)) => *runs += 1,
                None => endings.push((outcome.ending, 1)),
            }
        }
        endings.sort_by_key(|(_, runs)| Reverse(*runs));
        let mut lengths: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.length).collect();
        lengths.sort_unstable();
        let (waits, coverage) = (waits(outcomes, rehearsal), coverage(outcomes, rehearsal));
        let played = Seconds(outcomes.iter().map(|outcome| outcome.ended_at.seconds().0).sum());
        Self { runs: outcomes.len(), played, findings, waits, endings, lengths, coverage }
    }

    /// The shortest, the median and the longest length.
    pub fn spread(&self) -> Option<[Ticks; 3]> {
        Some([*self.lengths.first()?, self.lengths[self.lengths.len() / 2], *self.lengths.last()?])
    }

    pub fn never_reached(&self) -> impl Iterator<Item = &Symbol> {
        self.coverage.iter().filter(|covered| covered.runs == 0).map(|covered| &covered.item)
    }
}

/// One for each phase that waits, and one for each way out of a pause.
fn waits(outcomes: &[Outcome], rehearsal: &Rehearsal<'_>) -> Vec<Wait> {
    let (project, scene) = (rehearsal.start.project(), rehearsal.id.as_str());
    let (mut known, mut waits) = (Vec::new(), Vec::new());
    for (place, remedy) in
        rehearsal.waits.iter().chain(outcomes.iter().flat_map(|outcome| &outcome.waits))
    {
        let phase = place.phase.as_ref().filter(|_| place.pause.is_none());
        let key = phase.ok_or(&remedy.description);
        if !known.contains(&key) {
            known.push(key);
            let phase = phase.map(|phase| Symbol::item(Kind::Phase, scene, phase));
            let who =
                phase.as_ref().map_or("When paused, it".to_owned(), |phase| project.name_of(phase));
            let text = format!("{who} waits for {}", remedy.description);
            waits.push(Wait { phase, text, until: remedy.commands.clone() });
        }
    }
    waits
}

fn coverage(outcomes: &[Outcome], rehearsal: &Rehearsal<'_>) -> Vec<Coverage> {
    fn ids<'a>(lines: &'a [Line], found: &mut Vec<(Kind, &'a str)>) {
        for line in lines {
            found.push((Kind::Line, line.id.as_str()));
            ids(&line.then, found);
        }
    }
    let (scene, mut items) = (rehearsal.id.as_str(), Vec::new());
    for phase in
        rehearsal.start.project().definition::<Scene>(scene).iter().flat_map(|own| &own.phases)
    {
        items.push((Kind::Phase, phase.id.as_str()));
        for action in &phase.actions {
            if let Action::Dialogue { id, then, instead, .. } = action {
                items.push((Kind::Action, id.as_str()));
                ids(then, &mut items);
                ids(instead, &mut items);
            }
        }
    }
    let count = |(kind, id): (Kind, &str)| {
        let reaches = |run: &&Outcome| {
            if kind == Kind::Phase { &run.phases } else { &run.lines }.contains(id)
        };
        Coverage {
            item: Symbol::item(kind, scene, id),
            runs: outcomes.iter().filter(reaches).count(),
        }
    };
    items.into_iter().map(count).collect()
}
