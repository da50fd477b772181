//! Turns stalls and errors into findings. Each is reduced to its cause, explained, and written as a
//! take.

use std::sync::Arc;

use greenroom_director::{SceneReport, SceneState, StopCause};
use greenroom_model::definitions::Expectation;
use greenroom_model::language::{Operator, Question, Term, TermKind};
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{FileKind, Kind, Symbol};
use rayon::prelude::*;

use super::advice;
use super::diagnosis::blocker;
use super::disturbance::Disturbance;
use super::finding::{Finding, FindingKind, Problem};
use super::plan::RunPlan;
use super::report::{RunEnding, TrialResult};
use super::scene_rehearsal::SceneRehearsal;
use super::trial::{Trial, WaitPoint};
use super::warning::Warning;
use crate::run::CueSource;
use crate::terms::asks;
use crate::{Cue, Explanation, Run, previews};

/// A finding's take checks for the stall after each of these delays, so that an edit that only
/// shifts the timing does not make it pass.
const MARGINS: [Seconds; 2] = [Seconds(30.0), Seconds(600.0)];
/// How many of the simplest runs with one symptom are minimised.
const CANDIDATES: usize = 3;

/// Symptoms with the same key belong to one finding.
#[derive(Clone, Debug, PartialEq)]
enum SymptomKey {
    Stuck(Option<Arc<str>>),
    /// A pause for the same reason is one finding, whatever the phase.
    Paused(StopCause),
    /// The phase waits for a death, and an actor has been disabled. This is only a warning.
    MissesADeath(Arc<str>),
    Error(String),
}

/// Something that went wrong in one run.
#[derive(Clone, Debug)]
pub(super) struct Symptom {
    key: SymptomKey,
    at: Ticks,
    /// The tick at which the symptom was certain.
    known_at: Ticks,
    /// The cues that the rehearsal had added by then.
    cues: Vec<Cue>,
}

impl Symptom {
    pub fn all_of(trial: &Trial, ending: RunEnding, rehearsal: &SceneRehearsal<'_>) -> Vec<Self> {
        let mut symptoms = Vec::<Self>::new();
        let mut add = |key, at, known_at| {
            if symptoms.iter().all(|other| other.key != key) {
                let cues = trial
                    .run
                    .cues_from(CueSource::Live)
                    .filter(|cue| cue.at <= known_at)
                    .cloned()
                    .collect();
                symptoms.push(Self { key, at, known_at, cues });
            }
        };
        trial
            .errors(rehearsal)
            .for_each(|(at, message)| add(SymptomKey::Error(message.to_owned()), at, at));
        if let Some(report) =
            trial.run.simulation().report(rehearsal.scene).filter(|_| ending == RunEnding::Stalled)
        {
            let key = match report.state() {
                SceneState::Paused(pause) => SymptomKey::Paused(pause),
                _ if let Some(phase) = report.live_phase()
                    && misses_a_death(trial, report, rehearsal) =>
                {
                    SymptomKey::MissesADeath(phase.clone())
                }
                _ => SymptomKey::Stuck(report.live_phase().cloned()),
            };
            // A remedy that partly helps is cued for the next tick, and belongs in the take.
            add(
                key,
                (trial.now() - report.idle()).max(trial.disturbed_at),
                trial.now() + Ticks::ONE,
            );
        }
        symptoms
    }
}

/// Whether a stalled scene waits for a death, in a run in which an actor was disabled.
fn misses_a_death(trial: &Trial, report: SceneReport<'_>, rehearsal: &SceneRehearsal<'_>) -> bool {
    let (here, project) = (WaitPoint::of(report), trial.run.project());
    let names_a_death = blocker(&trial.run, report)
        .is_some_and(|(term, _, wanted)| wants_a_death(&previews::expanded(term, project), wanted));
    let needs_a_kill =
        rehearsal.waits.iter().any(|(place, remedy)| *place == here && !remedy.victims.is_empty());
    (names_a_death || needs_a_kill)
        && trial.plan.disturbances.iter().any(|it| matches!(it.what, Disturbance::Disable(_)))
}

/// Whether a death could help to give a condition the `wanted` value.
fn wants_a_death(term: &Term, wanted: bool) -> bool {
    match &term.meaning {
        TermKind::Not(inner) => wants_a_death(inner, !wanted),
        TermKind::Binary(Operator::And | Operator::Or, sides) => {
            sides.iter().any(|side| wants_a_death(side, wanted))
        }
        _ => wanted && asks(term, Question::Dead),
    }
}

/// A symptom, and a plan that causes it.
#[derive(Clone)]
struct Reproduction {
    plan: RunPlan,
    symptom: Symptom,
}

impl Reproduction {
    fn in_result(result: &TrialResult, key: &SymptomKey) -> Option<Self> {
        let symptom = result.symptoms.iter().find(|symptom| symptom.key == *key)?;
        Some(Self { plan: result.plan.clone(), symptom: symptom.clone() })
    }

    /// A sort key: the fewest cues, then the fewest changes to the usual start, then the soonest.
    fn size(&self, rehearsal: &SceneRehearsal<'_>) -> (usize, usize, Ticks) {
        (self.symptom.cues.len(), self.plan.simpler(&rehearsal.usual).len(), self.symptom.at)
    }

    /// Removes one thing at a time from the plan, for as long as the symptom stays.
    fn minimise(self, rehearsal: &SceneRehearsal<'_>) -> Option<Self> {
        for plan in self.plan.simpler(&rehearsal.usual) {
            if let Some(smaller) = Self::in_result(&rehearsal.result(plan)?, &self.symptom.key) {
                return smaller.minimise(rehearsal);
            }
        }
        Some(self)
    }

    /// Plays the run again from its start with only its cues, as its take will, and describes it.
    fn into_finding(self, runs: usize, rehearsal: &SceneRehearsal<'_>) -> Option<Finding> {
        let Self { plan: RunPlan { conditions, disturbances }, symptom } = self;
        let (id, project) = (rehearsal.id.as_str(), rehearsal.start.project());
        let mut run = rehearsal.start.restarted(conditions.seed, conditions.clock);
        symptom
            .cues
            .iter()
            .for_each(|cue| run.schedule_or_raise_error(cue.clone(), CueSource::Live));
        let play_to = |run: &mut Run, end| {
            while !run.has_played(end) {
                run.step();
                rehearsal.meter.check_cancelled(run)?;
            }
            Some(())
        };
        play_to(&mut run, symptom.known_at)?;
        let (scene, status) = (Symbol::file(FileKind::Scene, id), run.why().scene(id));
        let report = run.simulation().report(rehearsal.scene);
        let phase = report
            .and_then(|report| report.live_phase())
            .map(|phase| Symbol::item(Kind::Phase, id, phase));
        let (name, mut end) = (project.name_of(&scene), symptom.known_at + MARGINS[0].ticks());
        let fix = match (&symptom.key, report) {
            (SymptomKey::Error(_), _) | (_, None) => advice::for_an_error(&disturbances),
            (_, Some(report)) => advice::for_a_stall(&run, report, &disturbances),
        };
        let (kind, title, why, expect) = if let SymptomKey::Error(message) = symptom.key {
            let why = Explanation::new(&message)
                .link(project.address_of(phase.as_ref().unwrap_or(&scene)));
            let title = format!("{name} has an error");
            (FindingKind::Error { message }, title, why.because(status), Vec::new())
        } else {
            // After a fix, the scene may rightly wait in another phase.
            let condition = match phase.as_ref().filter(|_| rehearsal.analysis.may_wait) {
                Some(phase) => format!("not (stalled({id}) and in_phase({}))", phase.id),
                None => format!("not stalled({id})"),
            };
            let mut looks = Vec::new();
            for tick in MARGINS.map(|margin| symptom.known_at + margin.ticks()) {
                play_to(&mut run, tick)?;
                looks.extend(
                    run.ask(&condition).is_ok_and(|holds| !holds.is_true()).then_some(tick),
                );
            }
            if looks.is_empty() {
                looks.push(symptom.known_at - Ticks::ONE);
            }
            end = looks[looks.len() - 1];
            let place = phase.as_ref().map(|phase| format!(" in {}", project.name_of(phase)));
            let title = format!("{name} stalls{}", place.unwrap_or_default());
            let expect = |tick: Ticks| Expectation::At(tick.seconds(), condition.as_str().into());
            (
                FindingKind::Stall { phase },
                title.clone(),
                status.unwrap_or(Explanation::new(title)),
                looks.into_iter().map(expect).collect(),
            )
        };
        let problem = Problem { kind, title, why, fix, at: symptom.at, expect, end };
        Some(problem.shown_by(&run, runs, rehearsal))
    }
}

/// The findings, in the order in which they were first seen. Returns `None` if the rehearsal is
/// cancelled.
pub(super) fn findings(
    results: &[TrialResult],
    rehearsal: &SceneRehearsal<'_>,
    warnings: &mut Vec<Warning>,
) -> Option<Vec<Finding>> {
    let mut keys = Vec::<&SymptomKey>::new();
    for symptom in results.iter().flat_map(|result| &result.symptoms) {
        if !keys.contains(&&symptom.key) {
            keys.push(&symptom.key);
        }
    }
    for key in &keys {
        if let SymptomKey::MissesADeath(phase) = key
            && !keys.contains(&&SymptomKey::Stuck(Some(phase.clone())))
        {
            let plans = results.iter().filter_map(|run| Reproduction::in_result(run, key));
            let simplest = plans.min_by_key(|case| case.plan.disturbances.len());
            let mut done = simplest.into_iter().flat_map(|case| case.plan.disturbances);
            warnings.extend(done.find_map(|it| {
                let Disturbance::Disable(actor) = it.what else { return None };
                Some(Warning::disabled_before_death(phase, actor, rehearsal))
            }));
        }
    }
    keys.retain(|key| !matches!(key, SymptomKey::MissesADeath(_)));
    let finding = |key| {
        let mut cases: Vec<_> =
            results.iter().filter_map(|run| Reproduction::in_result(run, key)).collect();
        let runs = cases.len();
        cases.sort_by_cached_key(|case| case.size(rehearsal));
        cases.truncate(CANDIDATES);
        let cut: Vec<_> =
            cases.into_par_iter().map(|case| case.minimise(rehearsal)).collect::<Option<_>>()?;
        cut.into_iter().min_by_key(|case| case.size(rehearsal))?.into_finding(runs, rehearsal)
    };
    keys.into_par_iter().map(finding).collect()
}
