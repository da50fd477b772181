//! Where a search begins, and the worlds that it is played in.

use std::collections::BTreeSet;

use greenroom_director::Event;
use greenroom_model::Project;
use greenroom_model::units::Ticks;
use greenroom_world::Simulation;

use super::items::{ItemIx, Items};
use super::outline::{Id, Outline, StepIx};
use super::playing::{Fidelity, Moment, Mover};
use super::slice::Slice;
use crate::Run;
use crate::progress::ProgressMeter;

/// How many seeds a search begins with if `chance` matters. A roll that is made before the first
/// tick can only be changed in this way.
const SEEDS: u64 = 16;

/// What all the searches about one quest share.
pub(super) struct Setting<'a> {
    pub outline: &'a Outline,
    /// The run from which each search begins.
    pub origin: &'a Run,
    pub meter: &'a ProgressMeter<'a>,
    pub items: Items,
    /// The quest that is started at once, since nothing in the project starts it.
    opening: Option<Id>,
    /// The quests that only the game starts, and that the origin has started already.
    started: BTreeSet<Id>,
}

impl<'a> Setting<'a> {
    pub fn new(
        quest: Option<&str>,
        outline: &'a Outline,
        origin: &'a Run,
        meter: &'a ProgressMeter<'a>,
    ) -> Self {
        let started = origin.trace().iter().filter_map(|entry| match &entry.event {
            Event::QuestStarted { quest } => outline.unstarted_quests.get(quest).cloned(),
            _ => None,
        });
        let started = BTreeSet::from_iter(started);
        let opening = quest.and_then(|quest| outline.unstarted_quests.get(quest));
        let opening = opening.filter(|quest| !started.contains(*quest)).cloned();
        let items =
            quest.map(|quest| Items::of(quest, outline, origin.project())).unwrap_or_default();
        Self { outline, origin, meter, items, opening, started }
    }

    pub fn project(&self) -> &'a Project {
        self.origin.project()
    }

    pub fn is_fresh(&self) -> bool {
        self.origin.simulation().next_tick() == Ticks::ZERO
    }

    /// Actors can be left out of a world only before it has begun.
    pub fn quickest_fidelity(&self) -> Fidelity {
        if self.is_fresh() { Fidelity::Simplified } else { Fidelity::EveryLuck }
    }

    pub fn slice(&self, goals: &[StepIx]) -> Slice<'a> {
        Slice::new(
            self.outline,
            goals,
            self.opening.as_ref(),
            &self.started,
            self.project(),
            self.origin.program(),
        )
    }

    /// Play stops at any of the `goals`.
    pub fn mover<'m>(
        &'m self,
        slice: &'m Slice<'m>,
        goals: &'m [ItemIx],
        fidelity: Fidelity,
    ) -> Mover<'m> {
        let running = self.origin.trace().iter().filter_map(|entry| match &entry.event {
            Event::QuestStarted { quest } => Some(quest),
            _ => None,
        });
        let idle =
            running.filter(|it| fidelity == Fidelity::Simplified && !slice.quests.contains(*it));
        let opening = self.opening.iter().map(|quest| format!("start_quest({quest})"));
        Mover {
            project: self.project(),
            slice,
            items: &self.items,
            meter: self.meter,
            fidelity,
            goals,
            expected: None,
            seen: None,
            opening: idle.map(|quest| format!("stop_quest({quest})")).chain(opening).collect(),
            compiled: Default::default(),
            work: Default::default(),
        }
    }

    /// The seeds to try, up to `count` of them if `chance` matters.
    pub fn seeds(&self, slice: &Slice<'_>, count: u64) -> impl Iterator<Item = u64> + use<> {
        let (first, count) = (
            self.origin.setup().seed,
            if slice.has_chance() && self.is_fresh() { count } else { 1 },
        );
        (0..count).map(move |offset| first.wrapping_add(offset))
    }

    pub fn first_moments(&self, mover: &Mover<'_>) -> Vec<Moment> {
        self.seeds(mover.slice, SEEDS).map(|seed| self.first_moment(mover, seed)).collect()
    }

    pub fn first_moment(&self, mover: &Mover<'_>, seed: u64) -> Moment {
        let (origin, mut trace) = (self.origin, Vec::new());
        if !self.is_fresh() {
            return mover.first_moment(origin.simulation().clone(), origin.trace().to_vec());
        }
        let mut layout = origin.simulation().world().static_world().clone();
        if mover.fidelity == Fidelity::Simplified {
            layout = layout.with_only(|actor| mover.slice.actors.contains(&actor)).into();
        }
        let simulation = Simulation::new(layout, seed, origin.setup().clock, &mut trace);
        mover.first_moment(simulation, trace)
    }
}
