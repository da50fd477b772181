//! Plans what each run does. Plans are drawn from the seed, and ordered so that even a few runs
//! cover every kind of variation.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use greenroom_director::RandomStream;
use greenroom_director::handles::ActorIx;
use greenroom_model::units::{Degrees, Seconds, Ticks, TimeOfDay};
use greenroom_world::World;

use super::analysis::SceneAnalysis;
use super::disturbance::Disturbance;
use super::values::Assignment;
use crate::picking::PickPlan;

/// How long a talk or a fight lasts. A long one has every effect of a short one, and also lets the
/// world move on.
const DISTURBANCE_LENGTH: Seconds = Seconds(30.0);
const MAX_PAIRS_OF_VALUES: usize = 48;

/// The seed, time of day and variable values with which a scene starts, and how its choices are
/// answered.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct StartConditions {
    pub seed: u64,
    pub clock: TimeOfDay,
    pub values: Vec<Assignment>,
    pub picks: PickPlan,
}

/// A disturbance, with its time, length and direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TimedDisturbance {
    pub at: Ticks,
    pub what: Disturbance,
    pub lasts: Ticks,
    pub heading: Degrees,
}

/// What one run starts with, and how it is disturbed.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct RunPlan {
    pub conditions: StartConditions,
    pub disturbances: Vec<TimedDisturbance>,
}

impl From<StartConditions> for RunPlan {
    fn from(conditions: StartConditions) -> Self {
        Self { conditions, disturbances: Vec::new() }
    }
}

impl RunPlan {
    /// Every plan that has one disturbance fewer than this one, or one change fewer from `usual`.
    pub fn simpler(&self, usual: &StartConditions) -> Vec<Self> {
        let with = |change: &dyn Fn(&mut Self)| {
            let mut plan = self.clone();
            change(&mut plan);
            plan
        };
        let disturbances =
            (0..self.disturbances.len()).map(|n| with(&|plan| _ = plan.disturbances.remove(n)));
        let values = (0..self.conditions.values.len())
            .map(|n| with(&|plan| _ = plan.conditions.values.remove(n)));
        let setup = [
            with(&|plan| plan.conditions.clock = usual.clock),
            with(&|plan| plan.conditions.seed = usual.seed),
        ];
        disturbances.chain(values).chain(setup).filter(|plan| plan != self).collect()
    }
}

/// The other variable values, times of day and seeds that a scene with this cast could start with.
pub(super) fn variations(
    usual: &StartConditions,
    analysis: &SceneAnalysis,
    cast: &[ActorIx],
    world: &World,
) -> Vec<StartConditions> {
    let with_values = |values| StartConditions { values, ..usual.clone() };
    let singles = analysis.values.iter().map(|value| vec![value.clone()]);
    let pairs = analysis.values.iter().enumerate().flat_map(|(n, first)| {
        let others = analysis.values[n..].iter().filter(|second| second.0 != first.0);
        others.map(|second| vec![first.clone(), second.clone()])
    });
    let day = TimeOfDay::MINUTES_PER_DAY;
    let minute = |hour: &f64| (hour.rem_euclid(24.0) * 60.0).ceil() as u16;
    let together = analysis.conjunctions.iter().flat_map(|(values, hours)| {
        let around = hours.iter().map(minute).flat_map(|minute| [minute + 1, minute + day - 1]);
        let clocks = around.map(|minute| TimeOfDay::from_minutes(minute % day));
        let clocks = clocks.chain(hours.is_empty().then_some(usual.clock));
        clocks.map(|clock| StartConditions { clock, values: values.clone(), ..usual.clone() })
    });
    let tested = analysis.hours.iter().map(minute);
    let routines =
        cast.iter().chain(&analysis.named).flat_map(|actor| world.task_boundaries(*actor));
    // If the scene starts a minute before a routine changes, the change falls in the middle of it.
    let boundaries = tested.chain(routines).flat_map(|minute| [minute, minute + day - 1]);
    let mut known = BTreeSet::from([usual.clock.minutes()]);
    let hours = boundaries.chain([23, 13, 3, 19].map(|hour| hour * 60)).map(|minute| minute % day);
    let hours = hours.filter(|minute| known.insert(*minute)).map(TimeOfDay::from_minutes);
    let seeds = (1..=if analysis.has_chance { 24 } else { 3 }).map(|n| usual.seed.wrapping_add(n));
    interleave(vec![
        singles.chain(pairs.take(MAX_PAIRS_OF_VALUES)).map(with_values).collect(),
        hours.map(|clock| StartConditions { clock, ..usual.clone() }).collect(),
        together.collect(),
        seeds.map(|seed| StartConditions { seed, ..usual.clone() }).collect(),
    ])
}

/// The first of each list, then the second of each, and so on.
pub(super) fn interleave<T>(lists: Vec<Vec<T>>) -> Vec<T> {
    let ranked = lists.into_iter().flat_map(|list| list.into_iter().enumerate());
    let mut all: Vec<_> = ranked.collect();
    all.sort_by_key(|(rank, _)| *rank);
    all.into_iter().map(|(_, item)| item).collect()
}

/// Draws the disturbed runs of one scene.
pub(super) struct Planner {
    pub disturbances: Vec<Disturbance>,
    pub stream: RandomStream,
}

impl Planner {
    fn tick_in(&mut self, span: &RangeInclusive<Ticks>) -> Ticks {
        Ticks(self.stream.between(span.start().0.into(), f64::from(span.end().0) + 1.0) as u32)
    }

    fn timed(&mut self, at: Ticks, what: Disturbance, lasts: Seconds) -> TimedDisturbance {
        TimedDisturbance {
            at,
            what,
            lasts: lasts.ticks(),
            heading: Degrees(self.stream.between(0.0, 360.0)),
        }
    }

    /// Plans with one disturbance each: first at the start of each span, and then at a random tick
    /// of each.
    pub fn singles(
        &mut self,
        conditions: &StartConditions,
        spans: &[RangeInclusive<Ticks>],
    ) -> Vec<RunPlan> {
        let mut plans = Vec::new();
        for (is_at_start, round) in [true, false]
            .into_iter()
            .flat_map(|prompt| (0..spans.len()).map(move |round| (prompt, round)))
        {
            for n in 0..self.disturbances.len() {
                let span = &spans[(round + n) % spans.len()];
                if is_at_start || span.start() < span.end() {
                    let at = if is_at_start { *span.start() } else { self.tick_in(span) };
                    let disturbances =
                        vec![self.timed(at, self.disturbances[n], DISTURBANCE_LENGTH)];
                    plans.push(RunPlan { conditions: conditions.clone(), disturbances });
                }
            }
        }
        plans
    }

    /// A plan with `count` random disturbances of random lengths, at random ticks.
    pub fn random_plan(
        &mut self,
        conditions: StartConditions,
        spans: &[RangeInclusive<Ticks>],
        count: usize,
    ) -> RunPlan {
        let mut draw = |_| {
            let what = *self.stream.dice().pick(&self.disturbances)?;
            let span = self.stream.dice().pick(spans)?;
            let (at, lasts) = (
                self.tick_in(span),
                Seconds(self.stream.between(1.0, DISTURBANCE_LENGTH.0).round()),
            );
            Some(self.timed(at, what, lasts))
        };
        RunPlan { conditions, disturbances: (0..count).filter_map(&mut draw).collect() }
    }
}
