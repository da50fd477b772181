//! Turns stalls and errors into findings. Each is reduced to its cause, explained, and written as a
//! take.

use std::sync::Arc;

use greenroom_director::{SceneState, StopCause};
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::ids::SceneId;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Edit, FileKind, FilePath, Kind, Project, Symbol};
use rayon::prelude::*;

use super::plan::RunPlan;
use super::report::{RunEnding, TrialResult};
use super::scene_rehearsal::SceneRehearsal;
use super::trial::Trial;
use crate::run::CueSource;
use crate::{Cue, Explanation, Run, take_document};

/// A finding's take checks for the stall after each of these delays, so that an edit that only
/// shifts the timing does not make it pass.
const MARGINS: [Seconds; 2] = [Seconds(30.0), Seconds(600.0)];
/// How many of the simplest runs with one symptom are minimised.
const CANDIDATES: usize = 3;

/// What went wrong in a finding.
#[derive(Clone, Debug, PartialEq)]
pub enum FindingKind {
    /// `phase` is `None` if the scene is stuck before its first phase, or between two repeats.
    Stall {
        phase: Option<Symbol>,
    },
    Error {
        message: String,
    },
}

/// A stall or an error that a rehearsal found, with the simplest way to cause it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub scene: SceneId,
    pub kind: FindingKind,
    /// A sentence such as `The toll stalls in Crossing`.
    pub title: String,
    /// How many runs had this problem.
    pub runs: usize,
    /// The moment in the take at which the problem shows.
    pub at: Ticks,
    /// The steps that reproduce the problem: another time of day or seed, and each cue with its
    /// time.
    pub steps: Vec<String>,
    pub why: Explanation,
    /// A take that fails until the scene is fixed.
    pub take: Take,
}

impl Finding {
    /// The file for this finding's take, and the edit that writes it. There is no edit if the
    /// project has such a take already.
    pub fn save(&self, project: &Project) -> (FilePath, Option<Edit>) {
        let plays_alike = |other: &Take| {
            Take { name: self.take.name.clone(), note: self.take.note.clone(), ..other.clone() }
                == self.take
        };
        let mut takes = project.files_of(FileKind::Take);
        if let Some(file) =
            takes.find(|file| file.definition::<Take>().is_some_and(|own| plays_alike(own)))
        {
            return (file.path().clone(), None);
        }
        let mut stem = match &self.kind {
            FindingKind::Stall { phase: Some(phase) } => {
                format!("{}_stalls_in_{}", self.scene, phase.split().1)
            }
            FindingKind::Stall { phase: None } => format!("{}_stalls", self.scene),
            FindingKind::Error { .. } => format!("{}_fails", self.scene),
        };
        // An id has at most 96 characters, and this one may need a number.
        stem.truncate(88);
        let ids = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}_{n}") });
        let id = { ids }
            .find(|id| project.file_with_id(FileKind::Take, id).is_none())
            .unwrap_or_default();
        let file = FilePath::new(FileKind::Take, &id);
        (file.clone(), Some(Edit::Write { file, document: take_document(&self.take) }))
    }
}

/// Symptoms with the same key belong to one finding.
#[derive(Clone, Debug, PartialEq)]
enum SymptomKey {
    Stuck(Option<Arc<str>>),
    /// A pause for the same reason is one finding, whatever the phase.
    Paused(StopCause),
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
        let (Self { plan: RunPlan { conditions, .. }, symptom }, usual) = (self, &rehearsal.usual);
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
        let hour = (conditions.clock != usual.clock)
            .then(|| format!("start with the game clock at {}", conditions.clock));
        let seed =
            (conditions.seed != usual.seed).then(|| format!("use the seed {}", conditions.seed));
        let cues = symptom.cues.iter().map(|cue| format!("at {}: {}", cue.at, cue.text));
        let note = format!("Rehearse found this problem, which shows at {}.", symptom.at);
        let take = Take {
            name: Some(title.clone()),
            note: Some(note.as_str().into()),
            expect,
            ..run.to_take(end)
        };
        let steps = hour.into_iter().chain(seed).chain(cues).collect();
        Some(Finding {
            scene: rehearsal.id.clone(),
            kind,
            title,
            runs,
            at: symptom.at,
            steps,
            why,
            take,
        })
    }
}

/// The findings, in the order in which they were first seen. Returns `None` if the rehearsal is
/// cancelled.
pub(super) fn all(results: &[TrialResult], rehearsal: &SceneRehearsal<'_>) -> Option<Vec<Finding>> {
    let mut keys = Vec::new();
    for symptom in results.iter().flat_map(|result| &result.symptoms) {
        if !keys.contains(&&symptom.key) {
            keys.push(&symptom.key);
        }
    }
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
