//! Stalls and errors: each cut down to what causes it, explained, and written as a take.

use std::sync::Arc;

use greenroom_director::{Pause, Standing};
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::ids::SceneId;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Edit, FileKind, FilePath, Kind, Project, Symbol};
use rayon::prelude::*;

use super::plan::Plan;
use super::play::Rehearsal;
use super::report::{Ending, Outcome};
use super::trial::Trial;
use crate::{Cue, Run, Why, take_document};

/// A take looks again after each of these, so that an edit that only shifts the timing does not
/// make it pass.
const MARGINS: [Seconds; 2] = [Seconds(30.0), Seconds(600.0)];
/// So many of the simplest runs with one symptom are cut down.
const CANDIDATES: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// With no phase if it is stuck before its first, or between two rounds.
    Stall {
        phase: Option<Symbol>,
    },
    Error {
        message: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub scene: SceneId,
    pub trouble: Trouble,
    /// Such as `The toll stalls in Crossing`.
    pub title: String,
    /// How many runs came to it.
    pub runs: usize,
    /// The moment of the take at which it goes wrong.
    pub at: Ticks,
    /// What the rehearsal added to the set-up: another hour or seed, and each cue with its time.
    pub steps: Vec<String>,
    pub why: Why,
    /// It fails until the scene is mended.
    pub take: Take,
}

impl Finding {
    /// The file that holds its take, and unless there is one already, the edit that writes it.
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
        let mut stem = match &self.trouble {
            Trouble::Stall { phase: Some(phase) } => {
                format!("{}_stalls_in_{}", self.scene, phase.split().1)
            }
            Trouble::Stall { phase: None } => format!("{}_stalls", self.scene),
            Trouble::Error { .. } => format!("{}_fails", self.scene),
        };
        // An id has at most 96 letters, and this one may need a number.
        stem.truncate(88);
        let ids = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}_{n}") });
        let id = { ids }
            .find(|id| project.file_with_id(FileKind::Take, id).is_none())
            .unwrap_or_default();
        let file = FilePath::new(FileKind::Take, &id);
        (file.clone(), Some(Edit::Write { file, document: take_document(&self.take) }))
    }
}

/// What makes two runs one finding.
#[derive(Clone, Debug, PartialEq)]
enum Signature {
    Stuck(Option<Arc<str>>),
    /// In whichever phase.
    Paused(Pause),
    Error(String),
}

/// Something that went wrong in one run.
#[derive(Clone, Debug)]
pub(super) struct Symptom {
    signature: Signature,
    at: Ticks,
    /// When it was certain.
    known_at: Ticks,
    /// What the rehearsal did up to then.
    cues: Vec<Cue>,
}

impl Symptom {
    pub fn all_of(trial: &Trial, ending: Ending, rehearsal: &Rehearsal<'_>) -> Vec<Self> {
        let mut symptoms = Vec::<Self>::new();
        let mut add = |signature, at, known_at| {
            if symptoms.iter().all(|other| other.signature != signature) {
                let cues =
                    trial.run.cues_given(true).filter(|cue| cue.at <= known_at).cloned().collect();
                symptoms.push(Self { signature, at, known_at, cues });
            }
        };
        trial
            .errors(rehearsal)
            .for_each(|(at, message)| add(Signature::Error(message.to_owned()), at, at));
        if let Some(report) =
            trial.run.simulation().report(rehearsal.scene).filter(|_| ending == Ending::Stalled)
        {
            let signature = match report.standing() {
                Standing::Paused(pause) => Signature::Paused(pause),
                _ => Signature::Stuck(report.live_phase().cloned()),
            };
            // At the next tick, the player and the game may yet do their share.
            add(
                signature,
                (trial.now() - report.idle()).max(trial.disturbed_at),
                trial.now() + Ticks::ONE,
            );
        }
        symptoms
    }
}

/// A symptom, and a plan that has it.
#[derive(Clone)]
struct Case {
    plan: Plan,
    symptom: Symptom,
}

impl Case {
    fn in_outcome(outcome: &Outcome, signature: &Signature) -> Option<Self> {
        let symptom = outcome.symptoms.iter().find(|symptom| symptom.signature == *signature)?;
        Some(Self { plan: outcome.plan.clone(), symptom: symptom.clone() })
    }

    /// The fewest cues, then the fewest departures from the usual, then the soonest.
    fn size(&self, rehearsal: &Rehearsal<'_>) -> (usize, usize, Ticks) {
        (self.symptom.cues.len(), self.plan.simpler(&rehearsal.usual).len(), self.symptom.at)
    }

    /// Leaves out one thing at a time, for as long as the symptom stays.
    fn cut_down(self, rehearsal: &Rehearsal<'_>) -> Option<Self> {
        for plan in self.plan.simpler(&rehearsal.usual) {
            if let Some(smaller) =
                Self::in_outcome(&rehearsal.outcome(plan)?, &self.symptom.signature)
            {
                return smaller.cut_down(rehearsal);
            }
        }
        Some(self)
    }

    /// Plays it once more from its start, with its cues alone, as its take will.
    fn write_up(self, runs: usize, rehearsal: &Rehearsal<'_>) -> Option<Finding> {
        let (Self { plan: Plan { opening, .. }, symptom }, usual) = (self, &rehearsal.usual);
        let (id, project) = (rehearsal.id.as_str(), rehearsal.start.project());
        let mut run = rehearsal.start.restarted(opening.seed, opening.clock);
        symptom.cues.iter().for_each(|cue| run.schedule_anyway(cue.clone(), true));
        let play_to = |run: &mut Run, end| {
            while !run.has_played(end) {
                run.step();
                rehearsal.meter.pulse(run)?;
            }
            Some(())
        };
        play_to(&mut run, symptom.known_at)?;
        let (scene, standing) = (Symbol::file(FileKind::Scene, id), run.why().scene(id));
        let report = run.simulation().report(rehearsal.scene);
        let phase = report
            .and_then(|report| report.live_phase())
            .map(|phase| Symbol::item(Kind::Phase, id, phase));
        let (name, mut end) = (project.name_of(&scene), symptom.known_at + MARGINS[0].ticks());
        let (trouble, title, why, expect) = if let Signature::Error(message) = symptom.signature {
            let why = Why::new(&message).link(project.address_of(phase.as_ref().unwrap_or(&scene)));
            let title = format!("{name} has an error");
            (Trouble::Error { message }, title, why.because(standing), Vec::new())
        } else {
            // Once it is mended, it may rightly come to wait in another phase.
            let condition = match phase.as_ref().filter(|_| rehearsal.survey.may_wait) {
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
                Trouble::Stall { phase },
                title.clone(),
                standing.unwrap_or(Why::new(title)),
                looks.into_iter().map(expect).collect(),
            )
        };
        let hour = (opening.clock != usual.clock).then(|| format!("start at {}", opening.clock));
        let seed = (opening.seed != usual.seed).then(|| format!("with the seed {}", opening.seed));
        let cues = symptom.cues.iter().map(|cue| format!("at {}: {}", cue.at, cue.text));
        let note = format!("Found by Rehearse. It goes wrong at {}.", symptom.at);
        let take = Take {
            name: Some(title.clone()),
            note: Some(note.as_str().into()),
            expect,
            ..run.to_take(end)
        };
        let steps = hour.into_iter().chain(seed).chain(cues).collect();
        Some(Finding {
            scene: rehearsal.id.clone(),
            trouble,
            title,
            runs,
            at: symptom.at,
            steps,
            why,
            take,
        })
    }
}

/// In the order in which they were first seen. `None` if the rehearsal is cancelled.
pub(super) fn all(outcomes: &[Outcome], rehearsal: &Rehearsal<'_>) -> Option<Vec<Finding>> {
    let mut signatures = Vec::new();
    for symptom in outcomes.iter().flat_map(|outcome| &outcome.symptoms) {
        if !signatures.contains(&&symptom.signature) {
            signatures.push(&symptom.signature);
        }
    }
    let finding = |signature| {
        let mut cases: Vec<_> =
            outcomes.iter().filter_map(|run| Case::in_outcome(run, signature)).collect();
        let runs = cases.len();
        cases.sort_by_cached_key(|case| case.size(rehearsal));
        cases.truncate(CANDIDATES);
        let cut: Vec<_> =
            cases.into_par_iter().map(|case| case.cut_down(rehearsal)).collect::<Option<_>>()?;
        cut.into_iter().min_by_key(|case| case.size(rehearsal))?.write_up(runs, rehearsal)
    };
    signatures.into_par_iter().map(finding).collect()
}
