//! Looks ahead from one moment of a run. Two moments are the same state of the story if all that
//! could still affect a goal is the same in both.

use std::hash::{DefaultHasher, Hash, Hasher};

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_director::{PhaseStatus, SceneReport, SceneState};
use greenroom_model::units::Ticks;
use greenroom_world::Simulation;

use super::facts::{Fact, FactIx, FactKind, WorldQuestion};
use super::outline::Cause;
use super::reach::{Horizon, Influence};
use super::slice::{NodeIx, ScenePlan, Slice};

/// Identifies a state of the story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StateKey(u64);

impl StateKey {
    /// Every state from which it is plain that no goal can be reached.
    pub const HOPELESS: Self = Self(0);
    /// Every state in which a goal has just been reached, in a search that stops there.
    pub const GOAL: Self = Self(1);
}

/// A state of the story, and what the player could do about it.
#[derive(Clone, Debug)]
pub(super) struct Outlook {
    pub key: StateKey,
    pub values: Vec<f64>,
    /// The facts that may be read before the player's next choice.
    pub near: Vec<FactIx>,
    /// The actors' lives that can still matter.
    pub lives: Vec<FactIx>,
    /// The events that would do something now, as positions among the slice's.
    pub events: Vec<usize>,
    /// The hours at which a near fact may change, in order.
    pub hours: Vec<f64>,
    /// A fact that has grown so large that its exact value is no longer part of the state.
    pub overgrown: Option<FactIx>,
}

/// The scenes that are part of the story's state: those that matter, and those that keep the player
/// or hold up one that matters.
pub(super) fn watched_scenes<'a>(
    slice: &Slice<'_>,
    simulation: &'a Simulation,
) -> Vec<SceneReport<'a>> {
    let director = simulation.director();
    let mut live = Vec::from_iter(director.live(simulation.world()));
    let holder = |report: &SceneReport<'_>| match report.state() {
        SceneState::Waiting { held_by, .. } => Some(held_by),
        SceneState::Playing | SceneState::Paused(_) | SceneState::Ended(_) => None,
    };
    let conversation = director.conversation().map(|(_, scene)| scene);
    let is_own = |scene: SceneIx| slice.scene(scene).is_some() || conversation == Some(scene);
    let holders = Vec::from_iter(live.iter().filter(|it| is_own(it.scene())).filter_map(holder));
    live.retain(|report| is_own(report.scene()) || holders.contains(&report.scene()));
    live.sort_by_key(SceneReport::scene);
    live
}

/// Whether a conversation goes on without the player's doing anything else.
pub(super) fn is_in_conversation(simulation: &Simulation) -> bool {
    let report =
        simulation.director().conversation().and_then(|(_, scene)| simulation.report(scene));
    report.is_some_and(|report| {
        report.is_choosing()
            || (report.state() == SceneState::Playing
                && report.awaited().next().is_some()
                && report.idle() <= Ticks::ONE)
    })
}

impl ScenePlan {
    /// The nodes that the scene goes on to from where it is.
    fn ahead(&self, report: &SceneReport<'_>) -> &[NodeIx] {
        let after_pick = report.picked().and_then(|option| self.options.get(option));
        let phase =
            report.live_phase().and_then(|id| Some((self.phases.get(id)?, report.phase(id))));
        match (after_pick, phase, report.next_phase().and_then(|id| self.phases.get(id))) {
            _ if matches!(report.state(), SceneState::Waiting { .. }) => &self.waiting,
            (Some(option), ..) => &option.after_pick,
            (_, Some((phase, PhaseStatus::Skipped)), _) => &phase.skipped,
            (_, Some((phase, _)), _) => &phase.during,
            (.., Some(next)) => &next.before,
            (None, None, None) => &self.between_rounds,
        }
    }
}

impl Slice<'_> {
    pub fn values(&self, simulation: &Simulation) -> Vec<f64> {
        self.readings.iter().map(|reading| reading.value(simulation, self.outline)).collect()
    }

    /// The nodes at which play goes on by itself, and the ends of the scenes that are under way.
    fn under_way(&self, simulation: &Simulation, scenes: &[SceneReport<'_>]) -> [Vec<NodeIx>; 2] {
        let (mut ahead, mut ends) = (Vec::new(), Vec::new());
        for (report, plan) in scenes.iter().filter_map(|it| Some((it, self.scene(it.scene())?))) {
            ahead.extend(plan.ahead(report).iter().chain(&plan.ended));
            ends.extend(&plan.ended);
        }
        if simulation.director().showing().is_some() {
            ahead.extend(&self.cutscenes);
        }
        if simulation.next_tick() == Ticks::ZERO {
            ahead.extend(&self.opening);
        }
        [ahead, ends]
    }

    /// The nodes from which anything can still happen.
    pub fn starting_points(&self, simulation: &Simulation) -> Vec<NodeIx> {
        let [mut ahead, _] = self.under_way(simulation, &watched_scenes(self, simulation));
        ahead.extend(self.events.iter().map(|(node, _)| node));
        ahead
    }

    pub fn outlook(&self, simulation: &Simulation) -> Outlook {
        let (values, scenes) = (self.values(simulation), watched_scenes(self, simulation));
        let [ahead, ends] = self.under_way(simulation, &scenes);
        let events = |is_wanted: &dyn Fn(&Cause) -> bool| {
            let events = self.events.iter().filter(|(_, cause)| is_wanted(cause));
            Vec::from_iter(events.map(|(node, _)| *node).chain(ahead.iter().copied()))
        };
        let reach = self.reach(events(&|_| true), &values, Horizon::Far);
        let is_goal = |node: &NodeIx| self.nodes[*node].is_goal && reach.results[*node].is_some();
        let goals = Vec::from_iter((0..self.nodes.len()).filter(is_goal));
        let (near, lives, hours) = Default::default();
        let mut outlook = Outlook {
            key: StateKey::HOPELESS,
            values,
            near,
            lives,
            events: Vec::new(),
            hours,
            overgrown: None,
        };
        if goals.is_empty() {
            return outlook;
        }
        let far = self.influence(&reach, [goals, ends].concat());
        let is_free = !is_in_conversation(simulation);
        let first = events(&|cause| {
            is_free
                || !matches!(
                    cause,
                    Cause::Talk(_) | Cause::Use(_) | Cause::Unlock(_) | Cause::Cross(_)
                )
        });
        let near = self.near_influence(first, &outlook.values, &far, &scenes);
        let facts = 0..self.facts.len();
        outlook.near = facts.clone().filter(|fact| near.facts[*fact]).collect();
        let is_a_life = |fact: &FactIx| matches!(self.facts[*fact].kind, FactKind::Dead { .. });
        outlook.lives = facts.filter(|fact| far.facts[*fact]).filter(is_a_life).collect();
        outlook.events =
            (0..self.events.len()).filter(|it| near.nodes[self.events[*it].0]).collect();
        outlook.hours = self.hours(&outlook, simulation);

        let mut hasher = DefaultHasher::new();
        let results = reach.results.iter().zip(&far.nodes).map(|(results, matters)| {
            let results = results.filter(|_| *matters).unwrap_or_default();
            u8::from(results.can_pass) + 2 * u8::from(results.can_fail)
        });
        hasher.write(&Vec::from_iter(results));
        self.hash_facts(&mut outlook, &far, &near, &mut hasher);
        self.hash_world(&outlook, simulation, &mut hasher);
        scenes.iter().for_each(|report| self.hash_scene(report, &mut hasher));
        Outlook { key: StateKey(hasher.finish()), ..outlook }
    }

    fn near_influence(
        &self,
        first: Vec<NodeIx>,
        values: &[f64],
        far: &Influence,
        scenes: &[SceneReport<'_>],
    ) -> Influence {
        let offered = scenes.iter().filter_map(|report| {
            Some(
                self.scene(report.scene())?.options.get(report.available_options().next()?)?.choice,
            )
        });
        let offered = Vec::from_iter(offered);
        let reach =
            self.reach(first, values, Horizon::Near { matters: &far.nodes, offered: &offered });
        let has_an_effect = |index: &NodeIx| {
            let node = &self.nodes[*index];
            reach.results[*index].is_some()
                && (node.is_goal
                    || node.write.is_some()
                    || (node.scene.is_some() && node.test.is_none()))
        };
        self.influence(&reach, (0..self.nodes.len()).filter(has_an_effect).collect())
    }

    /// The near facts about the world.
    pub fn near_questions<'s>(
        &'s self,
        outlook: &'s Outlook,
    ) -> impl Iterator<Item = (FactIx, &'s WorldQuestion)> {
        outlook.near.iter().filter_map(|fact| match &self.facts[*fact].kind {
            FactKind::World(question) => Some((*fact, question)),
            _ => None,
        })
    }

    fn hours(&self, outlook: &Outlook, simulation: &Simulation) -> Vec<f64> {
        let (world, mut hours) = (simulation.world(), Vec::new());
        for (_, question) in self.near_questions(outlook) {
            hours.extend(question.hours.iter().map(|hour| hour.rem_euclid(24.0)));
            let names = &simulation.director().program().names;
            let actors = question.actors.iter().filter_map(|actor| names.actors.find(actor));
            let minutes = actors.flat_map(|actor| world.task_boundaries(actor));
            hours.extend(minutes.map(|minutes| f64::from(minutes) / 60.0 % 24.0));
        }
        hours.iter_mut().for_each(|hour| *hour = (*hour * 1000.0).ceil() / 1000.0);
        hours.sort_by(f64::total_cmp);
        hours.dedup();
        hours
    }

    /// What the player or the game can change at will is part of the state only shortly before it
    /// is read.
    fn hash_facts(
        &self,
        outlook: &mut Outlook,
        far: &Influence,
        near: &Influence,
        hasher: &mut impl Hasher,
    ) {
        for (index, fact) in self.facts.iter().enumerate() {
            let is_at_will = match &fact.kind {
                FactKind::World(question) => question.names_player || !question.hours.is_empty(),
                other => *other == FactKind::Game,
            };
            if if is_at_will { near.facts[index] } else { far.facts[index] } {
                let (value, is_exact) =
                    simplified(fact, outlook.values[index], self.outline.largest_number);
                (index as u32, value.to_bits()).hash(hasher);
                outlook.overgrown = outlook.overgrown.or((!is_exact).then_some(index));
            }
        }
    }

    fn hash_world(&self, outlook: &Outlook, simulation: &Simulation, hasher: &mut impl Hasher) {
        let (world, director) = (simulation.world(), simulation.director());
        let passed = outlook.hours.partition_point(|hour| *hour <= world.clock().hour());
        passed.checked_rem(outlook.hours.len()).hash(hasher);
        (world.talking(), director.conversation()).hash(hasher);
        director.showing().map(|(cutscene, _)| cutscene.index()).hash(hasher);
        (simulation.next_tick() == Ticks::ZERO).hash(hasher);
        let actors = outlook.lives.iter().filter_map(|fact| self.actor_of_life(*fact, simulation));
        actors
            .filter(|actor| world.opponent(*actor).is_some())
            .for_each(|actor| actor.hash(hasher));
    }

    pub fn actor_of_life(&self, fact: FactIx, simulation: &Simulation) -> Option<ActorIx> {
        let FactKind::Dead { actor, .. } = &self.facts[fact].kind else { return None };
        simulation.director().program().names.actors.find(actor)
    }

    fn hash_scene(&self, report: &SceneReport<'_>, hasher: &mut impl Hasher) {
        (report.scene(), std::mem::discriminant(&report.state())).hash(hasher);
        if let SceneState::Paused(cause) = report.state() {
            (cause.reason as u8).hash(hasher);
        }
        let Some(plan) = self.scene(report.scene()) else {
            return report.live_phase().filter(|_| report.is_choosing()).hash(hasher);
        };
        (plan.ahead(report), report.is_choosing()).hash(hasher);
        // A phase's packages decide what the player can do to help it along.
        report.live_phase().filter(|_| plan.has_packages).hash(hasher);
        let options = report.available_options().filter_map(|option| plan.options.get(option));
        options.filter(|it| self.nodes[it.node].test.is_some()).for_each(|it| it.node.hash(hasher));
    }
}

/// A value that stands for all those that the story treats alike, and whether it surely does.
fn simplified(fact: &Fact, value: f64, largest: f64) -> (f64, bool) {
    let (Some(least), Some(most)) = (fact.limits.first(), fact.limits.last()) else {
        return (value, true);
    };
    match (fact.is_calculated_with, fact.may_rise, fact.may_fall) {
        (false, ..) if fact.kind == FactKind::Game => (fact.range_of(value) as f64, true),
        (false, false, false) => (fact.range_of(value) as f64, true),
        (false, true, false) if value > *most => (f64::INFINITY, true),
        (false, false, true) if value < *least => (f64::NEG_INFINITY, true),
        _ => (value.clamp(-largest, largest), value.abs() <= largest),
    }
}
