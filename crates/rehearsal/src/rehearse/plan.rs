//! What each run is to do. It is all drawn from the seed, and ordered so that however few runs
//! there are, they are spread over everything.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use greenroom_director::Stream;
use greenroom_director::handles::ActorIx;
use greenroom_model::units::{Degrees, Seconds, Ticks, TimeOfDay};
use greenroom_world::World;

use super::disturbance::Disturbance;
use super::survey::Survey;
use super::values::Assignment;

/// A long talk or fight does all that a short one does, and lets the world move on besides.
const LONG: Seconds = Seconds(30.0);
const MOST_PAIRS_OF_VALUES: usize = 48;

/// How things stand when the scene starts.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Opening {
    pub seed: u64,
    pub clock: TimeOfDay,
    pub values: Vec<Assignment>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Move {
    pub at: Ticks,
    pub what: Disturbance,
    pub lasts: Ticks,
    pub heading: Degrees,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plan {
    pub opening: Opening,
    pub moves: Vec<Move>,
}

impl From<Opening> for Plan {
    fn from(opening: Opening) -> Self {
        Self { opening, moves: Vec::new() }
    }
}

impl Plan {
    /// Each plan that differs from `usual` in one way less than this one.
    pub fn simpler(&self, usual: &Opening) -> Vec<Self> {
        let with = |change: &dyn Fn(&mut Self)| {
            let mut plan = self.clone();
            change(&mut plan);
            plan
        };
        let moves = (0..self.moves.len()).map(|n| with(&|plan| _ = plan.moves.remove(n)));
        let values =
            (0..self.opening.values.len()).map(|n| with(&|plan| _ = plan.opening.values.remove(n)));
        let setup = [
            with(&|plan| plan.opening.clock = usual.clock),
            with(&|plan| plan.opening.seed = usual.seed),
        ];
        moves.chain(values).chain(setup).filter(|plan| plan != self).collect()
    }
}

/// The other values, hours and seeds that a scene with this cast could start with.
pub(super) fn openings(
    usual: &Opening,
    survey: &Survey,
    cast: &[ActorIx],
    world: &World,
) -> Vec<Opening> {
    let with_values = |values| Opening { values, ..usual.clone() };
    let singles = survey.values.iter().map(|value| vec![value.clone()]);
    let pairs = survey.values.iter().enumerate().flat_map(|(n, first)| {
        let others = survey.values[n..].iter().filter(|second| second.0 != first.0);
        others.map(|second| vec![first.clone(), second.clone()])
    });
    let day = TimeOfDay::MINUTES_PER_DAY;
    let minute = |hour: &f64| (hour.rem_euclid(24.0) * 60.0).ceil() as u16;
    let together = survey.conjunctions.iter().flat_map(|(values, hours)| {
        let around = hours.iter().map(minute).flat_map(|minute| [minute + 1, minute + day - 1]);
        let clocks = around.map(|minute| TimeOfDay::from_minutes(minute % day));
        let clocks = clocks.chain(hours.is_empty().then_some(usual.clock));
        clocks.map(|clock| Opening { clock, values: values.clone(), ..usual.clone() })
    });
    let tested = survey.hours.iter().map(minute);
    let routines = cast.iter().chain(&survey.named).flat_map(|actor| world.turning_points(*actor));
    // A minute before a turning point, it comes in the middle of the scene.
    let telling = tested.chain(routines).flat_map(|minute| [minute, minute + day - 1]);
    let mut known = BTreeSet::from([usual.clock.minutes()]);
    let hours = telling.chain([23, 13, 3, 19].map(|hour| hour * 60)).map(|minute| minute % day);
    let hours = hours.filter(|minute| known.insert(*minute)).map(TimeOfDay::from_minutes);
    let seeds = (1..=if survey.has_chance { 24 } else { 3 }).map(|n| usual.seed.wrapping_add(n));
    interleave(vec![
        singles.chain(pairs.take(MOST_PAIRS_OF_VALUES)).map(with_values).collect(),
        hours.map(|clock| Opening { clock, ..usual.clone() }).collect(),
        together.collect(),
        seeds.map(|seed| Opening { seed, ..usual.clone() }).collect(),
    ])
}

/// The first of each list, then the second of each, and so on.
pub(super) fn interleave<T>(lists: Vec<Vec<T>>) -> Vec<T> {
    let ranked = lists.into_iter().flat_map(|list| list.into_iter().enumerate());
    let mut all: Vec<_> = ranked.collect();
    all.sort_by_key(|(rank, _)| *rank);
    all.into_iter().map(|(_, item)| item).collect()
}

pub(super) struct Planner {
    pub disturbances: Vec<Disturbance>,
    pub stream: Stream,
}

impl Planner {
    fn tick_in(&mut self, span: &RangeInclusive<Ticks>) -> Ticks {
        Ticks(self.stream.between(span.start().0.into(), f64::from(span.end().0) + 1.0) as u32)
    }

    fn move_at(&mut self, at: Ticks, what: Disturbance, lasts: Seconds) -> Move {
        Move { at, what, lasts: lasts.ticks(), heading: Degrees(self.stream.between(0.0, 360.0)) }
    }

    /// Each disturbance by itself: at the start of each span, and then at any tick of each.
    pub fn singles(&mut self, opening: &Opening, spans: &[RangeInclusive<Ticks>]) -> Vec<Plan> {
        let mut plans = Vec::new();
        for (is_prompt, round) in [true, false]
            .into_iter()
            .flat_map(|prompt| (0..spans.len()).map(move |round| (prompt, round)))
        {
            for n in 0..self.disturbances.len() {
                let span = &spans[(round + n) % spans.len()];
                if is_prompt || span.start() < span.end() {
                    let at = if is_prompt { *span.start() } else { self.tick_in(span) };
                    let moves = vec![self.move_at(at, self.disturbances[n], LONG)];
                    plans.push(Plan { opening: opening.clone(), moves });
                }
            }
        }
        plans
    }

    /// One or two disturbances of any length, at any ticks.
    pub fn medley(
        &mut self,
        opening: Opening,
        spans: &[RangeInclusive<Ticks>],
        count: usize,
    ) -> Plan {
        let mut draw = |_| {
            let what = *self.stream.dice().pick(&self.disturbances)?;
            let span = self.stream.dice().pick(spans)?;
            let (at, lasts) =
                (self.tick_in(span), Seconds(self.stream.between(1.0, LONG.0).round()));
            Some(self.move_at(at, what, lasts))
        };
        Plan { opening, moves: (0..count).filter_map(&mut draw).collect() }
    }
}
