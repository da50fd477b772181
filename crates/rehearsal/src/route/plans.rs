//! Lists the orders in which the player could use things to reach the goal, if nobody were watching.

use std::collections::VecDeque;

use glam::DVec2;
use greenroom_director::Value;
use greenroom_director::handles::DoorIx;
use greenroom_director::program::Expression;
use greenroom_director::stage::Interactable;
use greenroom_model::language::Question;
use greenroom_world::navigation::find_path;
use greenroom_world::{Simulation, Spot};

use super::situation::{Errand, Situation, locked_doors, walls};
use super::start::Start;

/// How many situations are explored once the goal has been reached, and how many until then.
const ENOUGH_SITUATIONS: usize = 24;
const MOST_SITUATIONS: usize = 400;
/// How many partial plans are followed up.
const MOST_PARTIAL_PLANS: usize = 500;

/// An errand that can be done in a situation.
pub(super) struct Link {
    /// The position of the situation among those that were explored.
    pub from: usize,
    pub errand: Errand,
    /// A way to the errand that takes no heed of guards.
    pub path: Vec<DVec2>,
    /// Where the errand puts the player, if it is a door to another place.
    pub lands: Option<Spot>,
    /// The position of the outcome that follows. There is none after the arrival.
    to: Option<usize>,
}

/// The positions of the links that lead from the start to the goal.
pub(super) type Plan = Vec<usize>;

/// What tells one situation from another, apart from where the player is.
#[derive(PartialEq)]
struct Facts {
    /// The markers that were used, and the regions that were entered.
    done: Vec<Errand>,
    /// The value of each variable, and the stage of each quest.
    values: Vec<Value>,
    locked: Vec<DoorIx>,
}

/// What some errands lead to. It becomes a situation if it is explored.
struct Outcome {
    simulation: Simulation,
    spot: Spot,
    facts: Facts,
    /// The links by which it was first reached.
    way_here: Plan,
    situation: Option<usize>,
}

/// The situations that the player can bring about, and the errands that link them.
#[derive(Default)]
pub(super) struct Plans {
    pub situations: Vec<Situation>,
    pub links: Vec<Link>,
    pub plans: Vec<Plan>,
    /// Whether every situation was explored.
    pub is_complete: bool,
    outcomes: Vec<Outcome>,
    waiting: VecDeque<usize>,
    /// The outcomes of errands that had not been done before. These are explored first, so that a
    /// chain of keys is followed before every mix of loot is tried.
    new: VecDeque<usize>,
}

impl Plans {
    /// Returns `None` if it is cancelled.
    pub fn of(start: &Start<'_>) -> Option<Self> {
        let mut all = Self::default();
        let first = all.outcome(start.run.simulation().clone(), Vec::new(), Vec::new(), start);
        all.waiting.extend(first);
        while let Some(next) = all.new.pop_front().or_else(|| all.waiting.pop_front()) {
            start.meter.add(0.0)?;
            all.explore(next, start);
            let is_enough = !all.plans.is_empty() && all.new.is_empty();
            if all.situations.len() >= if is_enough { ENOUGH_SITUATIONS } else { MOST_SITUATIONS } {
                break;
            }
        }
        all.is_complete = all.new.is_empty() && all.waiting.is_empty();
        all.add_other_orders();
        all.outcomes.clear();
        Some(all)
    }

    fn explore(&mut self, outcome: usize, start: &Start<'_>) {
        let from = self.situations.len();
        let Outcome { simulation, spot, facts, way_here, situation } = &mut self.outcomes[outcome];
        *situation = Some(from);
        let (done, way_here) = (facts.done.clone(), way_here.clone());
        let situation = Situation::new(simulation.clone(), *spot, start);
        for errand in [Errand::Arrive].into_iter().chain(situation.errands(start)) {
            let Some(path) = situation.path_to(errand, start) else { continue };
            let (way, at) = ([&way_here[..], &[self.links.len()]].concat(), path[path.len() - 1]);
            if errand == Errand::Arrive {
                self.plans.push(way);
                self.links.push(Link { from, errand, path, lands: None, to: None });
                continue;
            }
            let Some(after) = situation.after(errand, at, start) else { continue };
            let lands = after.world().body(start.player).map(|body| body.spot);
            let lands = lands.filter(|spot| *spot != Spot { at, ..situation.spot });
            let mut done = done.clone();
            if !done.contains(&errand) && !matches!(errand, Errand::Use(Interactable::Door(_))) {
                done.push(errand);
                done.sort_by_key(|errand| format!("{errand:?}"));
            }
            let known = self.outcomes.len();
            let Some(to) = self.outcome(after, done, way, start) else { continue };
            if to == known {
                let is_new = self.links.iter().all(|link| link.errand != errand);
                if is_new { &mut self.new } else { &mut self.waiting }.push_back(to);
            }
            if to != outcome {
                self.links.push(Link { from, errand, path, lands, to: Some(to) });
            }
        }
        self.situations.push(situation);
    }

    /// The position of the outcome that is like this simulation. It is added if there is none.
    fn outcome(
        &mut self,
        simulation: Simulation,
        done: Vec<Errand>,
        way_here: Plan,
        start: &Start<'_>,
    ) -> Option<usize> {
        let (names, world) = (&start.run.program().names, simulation.world());
        let spot = world.body(start.player)?.spot;
        let variables = names.variables.iter().map(|(own, _)| Expression::Variable(own));
        let stages = names.quests.iter().map(|(quest, _)| {
            Expression::Ask(Question::Stage, [Expression::Constant(Value::Quest(quest))].into())
        });
        let values = variables.chain(stages).filter_map(|own| simulation.evaluate(&own).ok());
        let locked = names.maps.iter().flat_map(|(map, _)| locked_doors(world, map));
        let facts = Facts { done, values: values.collect(), locked: locked.collect() };
        let known = self.outcomes.iter().position(|other| {
            other.facts == facts
                && other.spot.map == spot.map
                && find_path(walls(world, spot.map), spot.at, other.spot.at).is_some()
        });
        Some(known.unwrap_or_else(|| {
            self.outcomes.push(Outcome { simulation, spot, facts, way_here, situation: None });
            self.outcomes.len() - 1
        }))
    }

    /// Adds the plans that reach a known situation by another order of errands, shortest first.
    fn add_other_orders(&mut self) {
        let mut partial = VecDeque::from([(0, Plan::new())]);
        for _ in 0..MOST_PARTIAL_PLANS {
            let Some((situation, plan)) = partial.pop_front() else { break };
            let onward = self.links.iter().enumerate().filter(|(_, link)| link.from == situation);
            for (position, link) in onward {
                let longer = [&plan[..], &[position]].concat();
                match link.to.map(|to| self.outcomes[to].situation) {
                    None if !self.plans.contains(&longer) => self.plans.push(longer),
                    Some(Some(to)) if longer.iter().all(|own| self.links[*own].from != to) => {
                        partial.push_back((to, longer));
                    }
                    None | Some(_) => {}
                }
            }
        }
        self.plans.sort_by_key(Vec::len);
    }
}
