//! The rehearsal of one scene, from its undisturbed run to its report.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_director::program::LinkError;
use greenroom_director::{Dice, Event};
use greenroom_model::ids::SceneId;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Scope};
use rayon::prelude::*;

use super::disturbance::Disturbance;
use super::plan::{self, Opening, Plan, Planner};
use super::remedy::Remedy;
use super::report::{Ending, Outcome, Report};
use super::survey::{Survey, Writers};
use super::trial::{FORBEARANCE, Standstill, Trial};
use super::{Brief, finding};
use crate::progress::Meter;
use crate::{Run, RunError};

const USUAL_RUNS: RangeInclusive<usize> = 200..=1000;
const MOST_TRUNKS: usize = 8;
/// Of a scene's share of the progress.
const OPENINGS_SHARE: f64 = 0.05;
const FINDINGS_SHARE: f64 = 0.05;

pub(super) struct Rehearsal<'a> {
    pub id: SceneId,
    pub scene: SceneIx,
    pub survey: Survey,
    pub writers: &'a Writers,
    pub meter: &'a Meter<'a>,
    /// Before its first tick.
    pub start: Run,
    pub usual: Opening,
    /// The tick at which the scene starts when nothing disturbs it, and its cast then.
    pub opens_at: Ticks,
    cast: Vec<ActorIx>,
    /// The set-up has had its chance to start the scene by then.
    pub starts_by: Ticks,
    pub last_cue: Ticks,
    /// How long a scene that goes round is watched, in case it ends.
    pub patience: Ticks,
    /// What it is known to wait for.
    pub waits: Vec<(Standstill, Remedy)>,
    trunks: Vec<Trunk>,
}

/// An undisturbed run, from which disturbed ones branch off.
struct Trunk {
    opening: Opening,
    /// Before its first tick, before the scene, and as each phase first starts.
    forks: Vec<Trial>,
    /// The ticks at which a cue falls before the first phase, or into one that no earlier trunk has.
    spans: Vec<RangeInclusive<Ticks>>,
}

impl<'a> Rehearsal<'a> {
    /// `length` is that of the take that starts the scene, if one does.
    pub fn new(
        start: Run,
        id: &SceneId,
        length: Option<Ticks>,
        writers: &'a Writers,
        meter: &'a Meter<'a>,
    ) -> Result<Self, RunError> {
        let (project, setup) = (start.project(), start.setup());
        let missing =
            || LinkError::Missing(Scope::global(project).missing(SceneId::KINDS, id.as_str()));
        let file = project.file_with_id(FileKind::Scene, id.as_str()).ok_or_else(missing)?;
        if file.errors().next().is_some() {
            return Err(RunError::Broken(file.path().clone()));
        }
        let last_cue = start.cues().last().map_or(Ticks::ZERO, |cue| cue.at);
        Ok(Self {
            id: id.clone(),
            scene: start.program().names.scenes.find(id.as_str()).ok_or_else(missing)?,
            survey: Survey::of(file, &start, writers),
            usual: Opening { seed: setup.seed, clock: setup.clock, values: Vec::new() },
            opens_at: Ticks::ZERO,
            cast: Vec::new(),
            starts_by: length.unwrap_or_default(),
            last_cue,
            patience: FORBEARANCE.ticks(),
            waits: Vec::new(),
            trunks: Vec::new(),
            writers,
            meter,
            start,
        })
    }

    /// A trial of this plan, as far along as a trunk can take it.
    pub fn fork(&self, plan: Plan) -> Trial {
        let first = plan.moves.iter().map(|planned| planned.at).min().unwrap_or(Ticks(u32::MAX));
        let trunk = self.trunks.iter().find(|trunk| trunk.opening == plan.opening);
        let mut forks = trunk.into_iter().flat_map(|trunk| trunk.forks.iter().rev());
        let Opening { seed, clock, .. } = plan.opening;
        match forks.find(|fork| fork.run.simulation().next_tick() <= first) {
            Some(fork) => {
                let mut trial = fork.clone();
                trial.plan = plan;
                trial
            }
            None if (seed, clock) == (self.usual.seed, self.usual.clock) => {
                Trial::new(self.start.clone(), plan)
            }
            None => Trial::new(self.start.restarted(seed, clock), plan),
        }
    }

    pub fn play(&self, plan: Plan) -> Option<(Trial, Ending)> {
        let mut trial = self.fork(plan);
        let ending = trial.play(self, |_| {})?;
        Some((trial, ending))
    }

    pub fn outcome(&self, plan: Plan) -> Option<Outcome> {
        self.play(plan).map(|(trial, ending)| Outcome::of(trial, ending, self))
    }

    /// Plays the scene undisturbed, to learn when it starts, with whom, and what it waits for.
    pub fn read_through(&mut self) -> Option<()> {
        let (mut trial, mut opening) = (self.fork(self.usual.clone().into()), None);
        let ending = trial.play(self, |trial| {
            if opening.is_none() {
                let report = trial.run.simulation().report(self.scene);
                opening = report.map(|report| (trial.now(), report.cast().collect()));
            }
        })?;
        (self.opens_at, self.cast) = opening.unwrap_or_default();
        self.learn(&trial.waits);
        if ending == Ending::StillPlaying {
            self.patience = Ticks::ZERO;
        }
        Some(())
    }

    pub fn learn(&mut self, waits: &[(Standstill, Remedy)]) {
        for wait in waits {
            if self.waits.iter().all(|(place, _)| *place != wait.0) {
                self.waits.push(wait.clone());
            }
        }
    }

    pub fn openings(&self) -> Vec<Opening> {
        plan::openings(&self.usual, &self.survey, &self.cast, self.start.simulation().world())
    }

    /// Plays an opening, and keeps what the runs that branch off it can share.
    fn trunk(&self, opening: Opening, covered: &BTreeSet<Arc<str>>) -> Option<(Trunk, Outcome)> {
        let mut trial = self.fork(opening.clone().into());
        let (mut forks, mut starts, mut seen) = (vec![trial.clone()], Vec::new(), BTreeSet::new());
        let ending = trial.play(self, |trial| {
            let mut latest = trial.run.latest().iter().filter_map(|entry| match &entry.event {
                Event::PhaseStarted { scene, phase } if **scene == *self.id.as_str() => Some(phase),
                _ => None,
            });
            let phase = latest.next_back();
            let is_new = phase.is_some_and(|phase| seen.insert(phase.clone()));
            starts.extend(phase.map(|phase| (trial.now(), is_new && !covered.contains(phase))));
            if is_new || trial.now() + Ticks::ONE == self.opens_at {
                forks.push(trial.clone());
            }
        })?;
        let idle = trial.run.simulation().report(self.scene).map(|report| report.idle());
        let outcome = Outcome::of(trial, ending, self);
        let last = if ending == Ending::Stalled {
            outcome.ended_at - idle.unwrap_or_default()
        } else {
            outcome.ended_at
        };
        let ends = starts.iter().skip(1).map(|(at, _)| *at).chain([last]);
        let phases = starts.iter().zip(ends).filter(|((_, is_new), _)| *is_new);
        let phases =
            phases.map(|((at, _), end)| *at + Ticks::ONE..=end).filter(|span| !span.is_empty());
        let spans = [self.opens_at..=self.opens_at].into_iter().chain(phases).collect();
        Some((Trunk { opening, forks, spans }, outcome))
    }

    fn play_all(&self, plans: Vec<Plan>, share: f64) -> Option<Vec<Outcome>> {
        let each = share / plans.len().max(1) as f64;
        self.meter.add(if plans.is_empty() { share } else { 0.0 })?;
        let play = |plan| self.outcome(plan).filter(|_| self.meter.add(each).is_some());
        // Runs differ much in length, so each is handed out by itself.
        plans.into_par_iter().with_max_len(1).map(play).collect()
    }

    /// `share` is this scene's of the whole progress.
    pub fn carry_out(mut self, brief: &Brief, share: f64) -> Option<Report> {
        self.read_through()?;
        let mut openings = self.openings();
        openings.truncate(brief.runs.map_or(*USUAL_RUNS.end(), usize::from) / 3);
        let plans = openings.iter().cloned().map(Plan::from).collect();
        let others = self.play_all(plans, share * OPENINGS_SHARE)?;
        others.iter().for_each(|outcome| self.learn(&outcome.waits));

        let (trunk, usual) = self.trunk(self.usual.clone(), &BTreeSet::new())?;
        let (mut trunks, mut covered) = (vec![trunk], usual.phases.clone());
        for outcome in &others {
            if trunks.len() < MOST_TRUNKS && !outcome.phases.is_subset(&covered) {
                trunks.push(self.trunk(outcome.plan.opening.clone(), &covered)?.0);
                covered.extend(outcome.phases.iter().cloned());
            }
        }
        self.trunks = trunks;

        let plans = self.disturbed_plans(&openings, brief);
        let disturbed = self.play_all(plans, share * (1.0 - OPENINGS_SHARE - FINDINGS_SHARE))?;
        let outcomes: Vec<_> = [usual].into_iter().chain(others).chain(disturbed).collect();
        let findings = finding::all(&outcomes, &self)?;
        self.meter.add(share * FINDINGS_SHARE)?;
        Some(Report::of(&outcomes, findings, &self))
    }

    /// As many as are left of the runs, once the usual opening and these others have had theirs.
    fn disturbed_plans(&self, openings: &[Opening], brief: &Brief) -> Vec<Plan> {
        let (trunks, played) = (&self.trunks, 1 + openings.len());
        let opened = trunks[0].forks.iter().find(|fork| fork.run.has_played(self.opens_at));
        let world = opened.map_or(&self.start, |fork| &fork.run).simulation().world();
        let mut planner = Planner {
            disturbances: Disturbance::all(&self.cast, &self.survey, world),
            stream: Dice::new(brief.seed).named("rehearsal").named(self.id.as_str()).stream(),
        };
        let singles = trunks.iter().map(|trunk| planner.singles(&trunk.opening, &trunk.spans));
        let mut plans = plan::interleave(singles.collect());
        let called_for =
            ((played + plans.len()) * 5 / 4).clamp(*USUAL_RUNS.start(), *USUAL_RUNS.end());
        let left = brief.runs.map_or(called_for, usize::from) - played;
        plans.truncate(left);
        let spans: Vec<_> = trunks.iter().flat_map(|trunk| trunk.spans.iter().cloned()).collect();
        for n in plans.len()..left {
            let other =
                planner.stream.dice().pick(openings).cloned().unwrap_or_else(|| self.usual.clone());
            plans.push(match n % 4 {
                // With nobody to disturb, there is still chance.
                _ if planner.disturbances.is_empty() => {
                    Opening { seed: other.seed.wrapping_add(n as u64), ..other }.into()
                }
                0 => planner.medley(other, &spans, 1),
                _ => planner.medley(trunks[n / 4 % trunks.len()].opening.clone(), &spans, 2),
            });
        }
        plans
    }
}
