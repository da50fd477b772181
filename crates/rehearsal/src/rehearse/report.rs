//! The result of each run, and the report that sums them up.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_director::{Event, Reason, Value};
use greenroom_model::definitions::{Action, Line, Phase, Scene};
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Kind, Symbol};

use super::finding::Finding;
use super::listeners::SaidLines;
use super::plan::RunPlan;
use super::remedy::Remedy;
use super::scene_rehearsal::SceneRehearsal;
use super::symptom::Symptom;
use super::trial::{Trial, WaitPoint};
use super::warning::Warning;
use crate::Narrator;
use crate::events::{Milestone, milestone};
use crate::picking::Decision;

/// How the scene fared in one run of a rehearsal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnding {
    Ended(Reason),
    Stalled,
    /// The scene repeats, lasts more than an hour, or waits for an answer that only the game can give.
    StillPlaying,
    /// The scene was never started, or never got its actors.
    NotBegun,
}

impl RunEnding {
    /// The words that follow a number of runs, as in "12 completed".
    pub fn words(self) -> &'static str {
        match self {
            Self::Ended(Reason::Completed) => "completed",
            Self::Ended(Reason::Interrupted) => "gave way to another scene",
            Self::Ended(Reason::QuestStopped) => "ended when the quest stopped",
            Self::Ended(Reason::PlayerLeft) => "ended when the player left",
            Self::Ended(Reason::Death) => "ended in a death",
            Self::Ended(Reason::Combat) => "ended in a fight",
            Self::Ended(Reason::Dialogue) => "ended when the player talked to an actor",
            Self::Ended(Reason::ObservedCombat) => "ended when an actor saw a fight",
            Self::Ended(Reason::Alert) => "ended in an alert",
            Self::Ended(Reason::CouldNotMeet) => "ended when the actors could not meet",
            Self::Ended(Reason::Stopped | Reason::Cutscene | Reason::Condition) => "stopped",
            Self::Stalled => "stalled",
            Self::StillPlaying => "kept playing",
            Self::NotBegun => "never began",
        }
    }
}

/// Something that a scene rightly waits for, such as the player's arrival.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneWait {
    /// `None` if the whole scene is paused.
    pub phase: Option<Symbol>,
    /// A sentence such as `Phase “Ambush” waits for the player to come to Gate`.
    pub text: String,
    /// The commands that end the wait. There are none if only the game's own answer can end it.
    pub until: String,
}

/// The number of runs in which a phase started, a line was said or an option was picked.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    /// A phase, an option, a dialogue action, or a variant or further line of one.
    pub item: Symbol,
    pub runs: usize,
}

/// The results of rehearsing one scene.
#[derive(Clone, Debug, PartialEq)]
pub struct RehearsalReport {
    pub runs: usize,
    /// The simulated time of all runs together.
    pub played: Seconds,
    pub findings: Vec<Finding>,
    pub warnings: Vec<Warning>,
    pub waits: Vec<SceneWait>,
    /// Each ending with its number of runs, the commonest first.
    pub endings: Vec<(RunEnding, usize)>,
    /// The lengths of the runs that completed, the shortest first. The time spent finding a wait is
    /// left out.
    pub lengths: Vec<Ticks>,
    /// The phases, lines and options, in the scene's order.
    pub coverage: Vec<Coverage>,
}

/// What the report needs to know about a finished trial.
pub(super) struct TrialResult {
    pub plan: RunPlan,
    pub ended_at: Ticks,
    pub phases: BTreeSet<Arc<str>>,
    pub waits: Vec<(WaitPoint, Remedy)>,
    pub symptoms: Vec<Symptom>,
    pub decisions: Vec<Decision>,
    pub ending: RunEnding,
    /// The phases that came to their end.
    pub completed: BTreeSet<Arc<str>>,
    /// The phases that were still coming round when the run was given up.
    pub looping: BTreeSet<Arc<str>>,
    pub said: SaidLines,
    /// The last value of each of the rehearsal's `own_variables`.
    pub variables: Vec<Value>,
    pub is_complex_scene: bool,
    length: Option<Ticks>,
    skipped: BTreeSet<Arc<str>>,
    lines: BTreeSet<Arc<str>>,
    options: BTreeSet<Arc<str>>,
}

impl TrialResult {
    pub fn of(trial: Trial, ending: RunEnding, rehearsal: &SceneRehearsal<'_>) -> Self {
        let [mut phases, mut skipped, mut lines, mut options, mut completed] =
            [const { BTreeSet::new() }; 5];
        let (mut began_at, mut ended_at) = (Ticks::ZERO, trial.now());
        for entry in trial.run.trace() {
            let own =
                milestone(&entry.event).filter(|(scene, _)| ***scene == *rehearsal.id.as_str());
            match own.map(|(_, milestone)| milestone) {
                Some(Milestone::SceneStarted) => (began_at, ended_at) = (entry.at, trial.now()),
                Some(Milestone::SceneEnded { .. }) => ended_at = entry.at,
                Some(Milestone::PhaseStarted(phase)) => _ = phases.insert(phase.clone()),
                Some(Milestone::Line { id, .. }) => _ = lines.insert(id.clone()),
                Some(Milestone::PhaseSkipped(phase)) => _ = skipped.insert(phase.clone()),
                None => {}
            }
            if let Event::Chosen { scene, option, .. } = &entry.event
                && **scene == *rehearsal.id.as_str()
            {
                options.insert(option.clone());
            }
            if let Event::PhaseEnded { scene, phase } = &entry.event
                && **scene == *rehearsal.id.as_str()
            {
                completed.insert(phase.clone());
            }
        }
        let director = trial.run.simulation().director();
        let variables = rehearsal.own_variables.iter().map(|own| director.variable(*own).clone());
        let looping = trial
            .entries
            .iter()
            .filter(|(_, count)| ending == RunEnding::StillPlaying && **count > 1);
        let length = (ending == RunEnding::Ended(Reason::Completed))
            .then(|| ended_at - began_at - trial.waited);
        let symptoms = Symptom::all_of(&trial, ending, rehearsal);
        Self {
            variables: variables.collect(),
            is_complex_scene: director.is_complex_scene(),
            looping: looping.map(|(phase, _)| phase.clone()).collect(),
            completed,
            said: trial.said,
            plan: trial.plan,
            waits: trial.waits,
            ended_at,
            phases,
            symptoms,
            ending,
            length,
            decisions: trial.picker.decisions,
            skipped,
            lines,
            options,
        }
    }

    pub fn is_undisturbed(&self) -> bool {
        self.plan.disturbances.is_empty()
    }

    /// Whether one of the [`covered_items`] played.
    pub fn has_reached(&self, kind: Kind, id: &str) -> bool {
        let played = match kind {
            Kind::Phase => &self.phases,
            Kind::Option => &self.options,
            _ => &self.lines,
        };
        played.contains(id)
    }

    /// Whether a phase played or was skipped.
    pub fn has_come_to(&self, phase: &str) -> bool {
        self.phases.contains(phase) || self.skipped.contains(phase)
    }
}

impl RehearsalReport {
    pub(super) fn of(
        results: &[TrialResult],
        findings: Vec<Finding>,
        warnings: Vec<Warning>,
        rehearsal: &SceneRehearsal<'_>,
    ) -> Self {
        let mut endings = Vec::<(RunEnding, usize)>::new();
        for result in results {
            match endings.iter_mut().find(|(ending, _)| *ending == result.ending) {
                Some((_, runs)) => *runs += 1,
                None => endings.push((result.ending, 1)),
            }
        }
        endings.sort_by_key(|(_, runs)| Reverse(*runs));
        let mut lengths: Vec<_> = results.iter().filter_map(|result| result.length).collect();
        lengths.sort_unstable();
        let (waits, coverage) = (waits(results, rehearsal), coverage(results, rehearsal));
        let played = Seconds(results.iter().map(|result| result.ended_at.seconds().0).sum());
        Self { runs: results.len(), played, findings, warnings, waits, endings, lengths, coverage }
    }

    /// The shortest, the median and the longest length.
    pub fn spread(&self) -> Option<[Ticks; 3]> {
        Some([*self.lengths.first()?, self.lengths[self.lengths.len() / 2], *self.lengths.last()?])
    }

    pub fn never_reached(&self) -> impl Iterator<Item = &Symbol> {
        self.coverage.iter().filter(|covered| covered.runs == 0).map(|covered| &covered.item)
    }
}

/// One wait for each phase that waits, and one for each way out of a pause.
fn waits(results: &[TrialResult], rehearsal: &SceneRehearsal<'_>) -> Vec<SceneWait> {
    let (project, scene) = (rehearsal.start.project(), rehearsal.id.as_str());
    let (mut known, mut waits) = (Vec::new(), Vec::new());
    for (place, remedy) in
        rehearsal.waits.iter().chain(results.iter().flat_map(|result| &result.waits))
    {
        let phase = place.phase.as_ref().filter(|_| place.pause.is_none());
        let key = phase.ok_or(&remedy.description);
        if !known.contains(&key) {
            known.push(key);
            let phase = phase.map(|phase| Symbol::item(Kind::Phase, scene, phase));
            let rest = format!("waits for {}", remedy.description);
            let text = match &phase {
                Some(phase) => Narrator(project).sentence(phase, &rest),
                None => format!("The paused scene {rest}"),
            };
            waits.push(SceneWait { phase, text, until: remedy.commands.clone() });
        }
    }
    waits
}

/// A phase, its lines and its options, each with its kind and id.
pub(super) fn covered_items(phase: &Phase) -> Vec<(Kind, &str)> {
    fn ids<'a>(lines: &'a [Line], found: &mut Vec<(Kind, &'a str)>) {
        for line in lines {
            found.push((Kind::Line, line.id.as_str()));
            ids(&line.then, found);
        }
    }
    let mut items = vec![(Kind::Phase, phase.id.as_str())];
    for speech in phase.actions.iter().filter_map(Action::speech) {
        items.push((Kind::Action, speech.id.as_str()));
        ids(speech.follow_ups, &mut items);
        ids(speech.variants, &mut items);
    }
    let options = phase.choice().into_iter().flat_map(|choice| choice.options);
    items.extend(options.map(|option| (Kind::Option, option.id.as_str())));
    items
}

fn coverage(results: &[TrialResult], rehearsal: &SceneRehearsal<'_>) -> Vec<Coverage> {
    let id = rehearsal.id.as_str();
    let scene = rehearsal.start.project().definition::<Scene>(id);
    let count = |(kind, item)| Coverage {
        item: Symbol::item(kind, id, item),
        runs: results.iter().filter(|result| result.has_reached(kind, item)).count(),
    };
    scene.into_iter().flat_map(|scene| &scene.phases).flat_map(covered_items).map(count).collect()
}
