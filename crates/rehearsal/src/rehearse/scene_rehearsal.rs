//! The rehearsal of one scene, from its undisturbed run to its report.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use greenroom_director::Dice;
use greenroom_director::handles::{ActorIx, SceneIx, VariableIx};
use greenroom_director::program::LinkError;
use greenroom_model::definitions::Scene;
use greenroom_model::ids::SceneId;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, ProjectFile, Scope, Symbol};
use rayon::prelude::*;

use super::analysis::SceneAnalysis;
use super::disturbance::Disturbance;
use super::exploration::Exploration;
use super::plan::{self, Planner, RunPlan, StartConditions};
use super::remedy::Remedy;
use super::report::{RehearsalReport, RunEnding, TrialResult};
use super::survey::Survey;
use super::trial::{SETTLING_TIME, Trial, WaitPoint};
use super::{RehearsalConfig, early_end, loops, symptom, warning};
use crate::effects::Effects;
use crate::events::started_phase;
use crate::picking::PickPlan;
use crate::progress::ProgressMeter;
use crate::{Run, RunError};

const USUAL_RUNS: RangeInclusive<usize> = 200..=1000;
const MAX_BASE_RUNS: usize = 8;
/// A scene with choices has many more ways through it.
const MAX_BASE_RUNS_WITH_CHOICES: usize = 32;
/// The parts of a scene's progress that go to its undisturbed runs and to its findings.
const VARIATIONS_SHARE: f64 = 0.05;
const FINDINGS_SHARE: f64 = 0.05;

/// What the runs of one scene's rehearsal share.
pub(super) struct SceneRehearsal<'a> {
    pub id: SceneId,
    pub scene: SceneIx,
    pub analysis: SceneAnalysis,
    pub survey: &'a Survey<'a>,
    pub file: &'a ProjectFile,
    pub definition: &'a Scene,
    /// The variables that the scene may set.
    pub own_variables: Vec<VariableIx>,
    pub meter: &'a ProgressMeter<'a>,
    /// The run from which all others start. It has not played its first tick.
    pub start: Run,
    pub usual: StartConditions,
    /// The tick at which the scene starts when nothing disturbs it.
    pub scene_starts_at: Ticks,
    /// The scene's cast at that tick.
    cast: Vec<ActorIx>,
    /// If the scene has not started by this tick, the set-up never starts it.
    pub starts_by: Ticks,
    pub last_cue: Ticks,
    /// How long a repeating scene is watched, in case it ends.
    pub patience: Ticks,
    /// The waits that are known so far, each with its remedy.
    pub waits: Vec<(WaitPoint, Remedy)>,
    base_runs: Vec<BaseRun>,
}

/// An undisturbed run, from which disturbed ones branch off.
struct BaseRun {
    conditions: StartConditions,
    /// Copies of the run before its first tick, just before the scene, and as each phase first
    /// starts.
    forks: Vec<Trial>,
    /// The ticks at which to disturb: the scene's start, and each phase that no earlier base run
    /// reached.
    spans: Vec<RangeInclusive<Ticks>>,
    has_choices: bool,
}

impl<'a> SceneRehearsal<'a> {
    /// `length` is the length of the take that starts the scene, if there is one.
    pub fn new(
        start: Run,
        id: &SceneId,
        length: Option<Ticks>,
        survey: &'a Survey<'a>,
        meter: &'a ProgressMeter<'a>,
    ) -> Result<Self, RunError> {
        let (project, setup) = (survey.project, start.setup());
        let missing =
            || LinkError::Missing(Scope::global(project).missing(SceneId::KINDS, id.as_str()));
        let file = project.file_with_id(FileKind::Scene, id.as_str()).ok_or_else(missing)?;
        let definition = file.definition::<Scene>().filter(|_| file.errors().next().is_none());
        let definition = definition.ok_or_else(|| RunError::Broken(file.path().clone()))?;
        let changed =
            Effects::of_starting(Symbol::file(FileKind::Scene, file.id()), project).changed;
        let variables = changed.iter().filter(|symbol| symbol.kind == Kind::Variable);
        let last_cue = start.cues().last().map_or(Ticks::ZERO, |cue| cue.at);
        Ok(Self {
            id: id.clone(),
            scene: start.program().names.scenes.find(id.as_str()).ok_or_else(missing)?,
            analysis: SceneAnalysis::of(file, &start, survey),
            own_variables: variables
                .filter_map(|own| start.program().names.variables.find(&own.id))
                .collect(),
            file,
            definition,
            usual: StartConditions {
                seed: setup.seed,
                clock: setup.clock,
                values: Vec::new(),
                picks: PickPlan::new(Dice::new(setup.seed).named("picks")),
            },
            scene_starts_at: Ticks::ZERO,
            cast: Vec::new(),
            starts_by: length.unwrap_or_default(),
            last_cue,
            patience: SETTLING_TIME.ticks(),
            waits: Vec::new(),
            base_runs: Vec::new(),
            survey,
            meter,
            start,
        })
    }

    pub fn symbol(&self) -> Symbol {
        Symbol::file(FileKind::Scene, self.id.as_str())
    }

    /// One of the scene's phases, actions, lines or options.
    pub fn item(&self, kind: Kind, id: &str) -> Symbol {
        Symbol::item(kind, self.id.as_str(), id)
    }

    /// A trial of this plan. It starts from the latest copy of a base run that precedes its first
    /// disturbance.
    pub fn fork(&self, plan: RunPlan) -> Trial {
        let first =
            plan.disturbances.iter().map(|planned| planned.at).min().unwrap_or(Ticks(u32::MAX));
        let base_run =
            self.base_runs.iter().find(|base_run| base_run.conditions == plan.conditions);
        let mut forks = base_run.into_iter().flat_map(|base_run| base_run.forks.iter().rev());
        let StartConditions { seed, clock, .. } = plan.conditions;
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

    pub fn play(&self, plan: RunPlan) -> Option<(Trial, RunEnding)> {
        let mut trial = self.fork(plan);
        let ending = trial.play(self, |_| {})?;
        Some((trial, ending))
    }

    pub fn result(&self, plan: RunPlan) -> Option<TrialResult> {
        self.play(plan).map(|(trial, ending)| TrialResult::of(trial, ending, self))
    }

    /// Plays the scene undisturbed, to learn when it starts, with which cast, and what it waits
    /// for.
    pub fn play_undisturbed(&mut self) -> Option<()> {
        let (mut trial, mut first_seen) = (self.fork(self.usual.clone().into()), None);
        let ending = trial.play(self, |trial| {
            if first_seen.is_none() {
                let report = trial.run.simulation().report(self.scene);
                first_seen = report.map(|report| (trial.now(), report.cast().collect()));
            }
        })?;
        (self.scene_starts_at, self.cast) = first_seen.unwrap_or_default();
        self.remember_waits(&trial.waits);
        if ending == RunEnding::StillPlaying {
            self.patience = Ticks::ZERO;
        }
        Some(())
    }

    pub fn remember_waits(&mut self, waits: &[(WaitPoint, Remedy)]) {
        for wait in waits {
            if self.waits.iter().all(|(place, _)| *place != wait.0) {
                self.waits.push(wait.clone());
            }
        }
    }

    pub fn variations(&self) -> Vec<StartConditions> {
        plan::variations(&self.usual, &self.analysis, &self.cast, self.start.simulation().world())
    }

    /// Plays a run with no disturbances, and keeps the copies from which disturbed runs branch off.
    fn base_run(
        &self,
        conditions: StartConditions,
        covered: &BTreeSet<Arc<str>>,
    ) -> Option<(BaseRun, TrialResult)> {
        let mut trial = self.fork(conditions.clone().into());
        let (mut forks, mut starts, mut seen) = (vec![trial.clone()], Vec::new(), BTreeSet::new());
        let ending = trial.play(self, |trial| {
            let mut latest = trial
                .run
                .latest()
                .iter()
                .filter_map(|entry| started_phase(&entry.event, self.id.as_str()));
            let phase = latest.next_back();
            let is_new = phase.is_some_and(|phase| seen.insert(phase.clone()));
            starts.extend(phase.map(|phase| (trial.now(), is_new && !covered.contains(phase))));
            if is_new || trial.now() + Ticks::ONE == self.scene_starts_at {
                forks.push(trial.clone());
            }
        })?;
        let idle = trial.run.simulation().report(self.scene).map(|report| report.idle());
        let result = TrialResult::of(trial, ending, self);
        let last = if ending == RunEnding::Stalled {
            result.ended_at - idle.unwrap_or_default()
        } else {
            result.ended_at
        };
        let ends = starts.iter().skip(1).map(|(at, _)| *at).chain([last]);
        let phases = starts.iter().zip(ends).filter(|((_, is_new), _)| *is_new);
        let phases =
            phases.map(|((at, _), end)| *at + Ticks::ONE..=end).filter(|span| !span.is_empty());
        let spans =
            [self.scene_starts_at..=self.scene_starts_at].into_iter().chain(phases).collect();
        let has_choices = !result.decisions.is_empty();
        Some((BaseRun { conditions, forks, spans, has_choices }, result))
    }

    fn play_all(&self, plans: Vec<RunPlan>, share: f64) -> Option<Vec<TrialResult>> {
        let each = share / plans.len().max(1) as f64;
        self.meter.add(if plans.is_empty() { share } else { 0.0 })?;
        let play = |plan| self.result(plan).filter(|_| self.meter.add(each).is_some());
        // Runs differ much in length, so each is a job of its own.
        plans.into_par_iter().with_max_len(1).map(play).collect()
    }

    /// Plays every run and writes the report. `share` is this scene's part of the whole progress.
    pub fn run_all(mut self, config: &RehearsalConfig, share: f64) -> Option<RehearsalReport> {
        self.play_undisturbed()?;
        let mut variations = self.variations();
        variations.truncate(config.runs.map_or(*USUAL_RUNS.end(), usize::from) / 3);
        let plans = variations.iter().cloned().map(RunPlan::from).collect();
        let others = self.play_all(plans, share * VARIATIONS_SHARE)?;
        others.iter().for_each(|result| self.remember_waits(&result.waits));

        let (base_run, usual) = self.base_run(self.usual.clone(), &BTreeSet::new())?;
        let (mut base_runs, mut covered) = (vec![base_run], usual.phases.clone());
        let mut results = Vec::from_iter([usual].into_iter().chain(others));
        self.explore(&mut results, &variations, config)?;
        results.iter().for_each(|result| self.remember_waits(&result.waits));
        let has_choices = results.iter().any(|result| !result.decisions.is_empty());
        let max_base_runs = if has_choices { MAX_BASE_RUNS_WITH_CHOICES } else { MAX_BASE_RUNS };
        for result in &results {
            if base_runs.len() < max_base_runs && !result.phases.is_subset(&covered) {
                base_runs.push(self.base_run(result.plan.conditions.clone(), &covered)?.0);
                covered.extend(result.phases.iter().cloned());
            }
        }
        self.base_runs = base_runs;

        let plans = self.disturbed_plans(&variations, results.len(), config);
        let disturbed = self.play_all(plans, share * (1.0 - VARIATIONS_SHARE - FINDINGS_SHARE))?;
        results.extend(disturbed);
        let mut warnings = warning::all(&results, &self);
        let mut findings = symptom::findings(&results, &self, &mut warnings)?;
        findings.extend(early_end::findings(&results, &self, &mut warnings)?);
        findings.extend(loops::findings(&results, &self, &mut warnings)?);
        self.meter.add(share * FINDINGS_SHARE)?;
        Some(RehearsalReport::of(&results, findings, warnings, &self))
    }

    fn dice(&self, config: &RehearsalConfig) -> Dice {
        Dice::new(config.seed).named("rehearsal").named(self.id.as_str())
    }

    /// Adds undisturbed runs that take other branches. A third of all runs is kept for disturbances.
    fn explore(
        &self,
        results: &mut Vec<TrialResult>,
        variations: &[StartConditions],
        config: &RehearsalConfig,
    ) -> Option<()> {
        let runs = config.runs.map_or(*USUAL_RUNS.end(), usize::from);
        let stream = self.dice(config).named("picks").stream();
        let mut exploration = Exploration::new(self, variations, stream);
        loop {
            let mut batch = exploration.next_batch(results);
            batch.truncate((runs - runs / 3).saturating_sub(results.len()));
            if batch.is_empty() {
                return Some(());
            }
            results.extend(self.play_all(batch.into_iter().map(RunPlan::from).collect(), 0.0)?);
        }
    }

    /// Plans for the runs that remain after the undisturbed ones.
    fn disturbed_plans(
        &self,
        variations: &[StartConditions],
        played: usize,
        config: &RehearsalConfig,
    ) -> Vec<RunPlan> {
        let base_runs = &self.base_runs;
        let opened =
            base_runs[0].forks.iter().find(|fork| fork.run.has_played(self.scene_starts_at));
        let world = opened.map_or(&self.start, |fork| &fork.run).simulation().world();
        let mut planner = Planner {
            disturbances: Disturbance::all(&self.cast, &self.analysis, world),
            stream: self.dice(config).stream(),
        };
        let singles =
            base_runs.iter().map(|base_run| planner.singles(&base_run.conditions, &base_run.spans));
        let mut plans = plan::interleave(singles.collect());
        let called_for =
            ((played + plans.len()) * 5 / 4).clamp(*USUAL_RUNS.start(), *USUAL_RUNS.end());
        let left = config.runs.map_or(called_for, usize::from) - played;
        plans.truncate(left);
        let spans: Vec<_> =
            base_runs.iter().flat_map(|base_run| base_run.spans.iter().cloned()).collect();
        for n in plans.len()..left {
            let other = planner
                .stream
                .dice()
                .pick(variations)
                .cloned()
                .unwrap_or_else(|| self.usual.clone());
            let other = self.with_random_picks(other, self.dice(config).with(n as u64));
            plans.push(match n % 4 {
                // With nobody to disturb, other seeds may still give other results.
                _ if planner.disturbances.is_empty() => {
                    StartConditions { seed: other.seed.wrapping_add(n as u64), ..other }.into()
                }
                0 => planner.random_plan(other, &spans, 1),
                _ => planner.random_plan(
                    base_runs[n / 4 % base_runs.len()].conditions.clone(),
                    &spans,
                    2,
                ),
            });
        }
        plans
    }

    /// A run with no choice keeps its picks, so that it can branch off a base run.
    fn with_random_picks(&self, conditions: StartConditions, dice: Dice) -> StartConditions {
        if self.base_runs.iter().all(|base_run| !base_run.has_choices) {
            return conditions;
        }
        StartConditions {
            picks: PickPlan { may_repeat: true, ..PickPlan::new(dice) },
            ..conditions
        }
    }
}
