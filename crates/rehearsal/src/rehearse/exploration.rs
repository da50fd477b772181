//! Plans further undisturbed runs of a scene that has choices, so that each branch gets played.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_director::RandomStream;
use greenroom_model::FileKind;
use greenroom_model::definitions::Scene;

use super::analysis::variables_tested_in;
use super::plan::StartConditions;
use super::report::{TrialResult, covered_items};
use super::scene_rehearsal::SceneRehearsal;
use crate::picking::{Frontier, PickPlan, script_of};

/// How many runs are planned before their results are looked at. One run may cover many options.
const BATCH: usize = 8;
/// How many other start conditions are tried for one phase.
const MAX_TRIES_FOR_A_PHASE: usize = 32;
/// How many runs pick entirely at random.
const RANDOM_RUNS: usize = 40;

/// Decides from the runs so far which runs to play next.
pub(super) struct Exploration<'a> {
    rehearsal: &'a SceneRehearsal<'a>,
    variations: &'a [StartConditions],
    stream: RandomStream,
    frontier: Frontier<StartConditions>,
    /// How many of the results the frontier knows.
    noted: usize,
    varied_phases: BTreeSet<Arc<str>>,
    has_picked_at_random: bool,
}

impl<'a> Exploration<'a> {
    pub fn new(
        rehearsal: &'a SceneRehearsal<'a>,
        variations: &'a [StartConditions],
        stream: RandomStream,
    ) -> Self {
        Self {
            rehearsal,
            variations,
            stream,
            frontier: Frontier::new(),
            noted: 0,
            varied_phases: BTreeSet::new(),
            has_picked_at_random: false,
        }
    }

    /// The next runs to play. There are none once nothing is left to try.
    pub fn next_batch(&mut self, results: &[TrialResult]) -> Vec<StartConditions> {
        let scene = self.rehearsal.id.as_str();
        for result in &results[std::mem::replace(&mut self.noted, results.len())..] {
            self.frontier.add(&result.decisions, &result.plan.conditions, |it| it.scene() == scene);
        }
        let mut batch = self.for_unpicked_options();
        if batch.is_empty() {
            batch = self.for_a_closed_phase(results).unwrap_or_default();
        }
        let has_choices = results.iter().any(|result| !result.decisions.is_empty());
        if batch.is_empty()
            && has_choices
            && !std::mem::replace(&mut self.has_picked_at_random, true)
        {
            batch = self.at_random();
        }
        batch
    }

    fn fresh_picks(&mut self) -> PickPlan {
        PickPlan { covered: self.frontier.covered(), ..PickPlan::new(self.stream.dice()) }
    }

    /// Goes back to choices at which an option was offered that no run has picked.
    fn for_unpicked_options(&mut self) -> Vec<StartConditions> {
        let next = |_| {
            let (script, conditions) = self.frontier.take_nearest()?;
            Some(StartConditions { picks: PickPlan { script, ..self.fresh_picks() }, ..conditions })
        };
        (0..BATCH).map_while(next).collect()
    }

    /// Finds a phase in a branch that was skipped, or has a line or an option that never came up. It
    /// goes the same way again with the other values, hours and seeds that could open it.
    fn for_a_closed_phase(&mut self, results: &[TrialResult]) -> Option<Vec<StartConditions>> {
        let project = self.rehearsal.start.project();
        let file = project.file_with_id(FileKind::Scene, self.rehearsal.id.as_str())?;
        let (phase, way) = file.definition::<Scene>()?.phases.iter().find_map(|phase| {
            let id = phase.id.as_str();
            let is_missed = |(kind, id)| !results.iter().any(|result| result.has_reached(kind, id));
            if self.varied_phases.contains(id) || !covered_items(phase).into_iter().any(is_missed) {
                return None;
            }
            let ways = results.iter().filter(|it| it.has_come_to(id) && !it.decisions.is_empty());
            Some((id, ways.min_by_key(|it| (!it.phases.contains(id), it.decisions.len()))?))
        })?;
        self.varied_phases.insert(phase.into());
        let (tested, base) = (variables_tested_in(file, phase, project), &way.plan.conditions);
        let picks = PickPlan { script: script_of(&way.decisions), ..self.fresh_picks() };
        let is_relevant = |other: &&StartConditions| {
            other.values.iter().all(|(variable, _)| tested.contains(variable))
        };
        let usual = &self.rehearsal.usual;
        let along_the_way = |other: &StartConditions| StartConditions {
            seed: if other.seed == usual.seed { base.seed } else { other.seed },
            clock: if other.clock == usual.clock { base.clock } else { other.clock },
            values: [&base.values[..], &other.values].concat(),
            picks: picks.clone(),
        };
        let others = self.variations.iter().filter(is_relevant).take(MAX_TRIES_FOR_A_PHASE);
        let batch = Vec::from_iter(others.map(along_the_way));
        if batch.is_empty() { self.for_a_closed_phase(results) } else { Some(batch) }
    }

    fn at_random(&mut self) -> Vec<StartConditions> {
        let next = |n: usize| {
            let other = self.stream.dice().pick(self.variations).filter(|_| n % 4 == 3);
            let picks = PickPlan { may_repeat: true, ..self.fresh_picks() };
            StartConditions { picks, ..other.unwrap_or(&self.rehearsal.usual).clone() }
        };
        (0..RANDOM_RUNS).map(next).collect()
    }
}
