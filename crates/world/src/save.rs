//! A simulation between two ticks, as plain data. Players keep it in their saved games, so a
//! field of anything that it holds keeps its name, and a new one needs a default.

mod actors;
mod start;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use greenroom_director::handles::{ActorIx, Directory};
use greenroom_director::relink::{IdTable, Relink, Saving};
use greenroom_director::stage::Engagement;
use greenroom_director::{Dice, Director, Event, Patch, relink};
use greenroom_model::units::{Ticks, TimeOfDay};
use serde::{Deserialize, Serialize};

use crate::cutscene::ActiveCutscene;
use crate::neighbours::Neighbours;
use crate::routine::Routine;
use crate::shrinking::PlacementReason;
use crate::sounds::Sounds;
use crate::switches::SavedSwitches;
use crate::talk::TalkGap;
use crate::world::Notification;
use crate::{Body, Can, Simulation, Sound, StaticWorld, World};
use actors::SavedTask;
pub(crate) use start::GameStart;

/// A simulation as a save holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    director: greenroom_director::Saved,
    /// The ids for which the indices in this save stand. A save of version 1 has none: its indices
    /// are those of its project, and it holds every actor.
    #[serde(default)]
    ids: Option<IdTable>,
    /// A hash that tells whether the project has changed. In version 1 it covers only ids.
    fingerprint: Dice,
    #[serde(rename = "onlooker")]
    outside_dice: Dice,
    next_tick: Ticks,
    dice: Dice,
    now: Ticks,
    clock: [u64; 2],
    /// The actors who are no longer as they started.
    bodies: Vec<(ActorIx, Body)>,
    #[serde(default)]
    tasks: BTreeMap<ActorIx, SavedTask>,
    fights: Vec<[ActorIx; 2]>,
    cans: Vec<Can>,
    talking: Option<ActorIx>,
    #[serde(default)]
    talk_gap: Option<TalkGap>,
    #[serde(default)]
    named_pairs: Arc<BTreeSet<[ActorIx; 2]>>,
    /// False in the saves of the first release, whose shrunk actors all stood still.
    #[serde(default)]
    has_journeys: bool,
    #[serde(rename = "loan")]
    cutscene: Option<ActiveCutscene>,
    sounds: Vec<Sound>,
    tickets_issued: u32,
    unspawned_cast: BTreeMap<ActorIx, Engagement>,
    #[serde(rename = "undecided")]
    dirty: Vec<ActorIx>,
    #[serde(rename = "stirred_at")]
    last_minute: u16,
    #[serde(rename = "enlisted")]
    spawned: BTreeSet<ActorIx>,
    #[serde(default)]
    switches: SavedSwitches,
    /// The actors whom a restore has unshrunk, until the next step reports that.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    just_unshrunk: Vec<ActorIx>,
}

// The fields after the `;` hold ids and no indices.
relink!(struct Saved {
    fingerprint, outside_dice, next_tick, dice, now, clock, bodies, tasks, fights, cans, talking,
    talk_gap, named_pairs, has_journeys, cutscene, sounds, tickets_issued, unspawned_cast, dirty,
    last_minute, spawned, just_unshrunk; director, ids, switches
});

/// The error for a save of version 1 whose indices mean other things in this project.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this simulation was saved by greenroom 0.1, so it needs a project with the same actors, \
     characters, maps, markers, groups and tasks"
)]
pub struct RestoreError;

const NOTHING_IS_NEEDED: &str = "each field of a save can do without what is gone";

impl Simulation {
    pub fn save(&self) -> Saved {
        // Every field is named, so that a new one cannot be forgotten here.
        let World {
            static_world,
            dice,
            now,
            clock,
            bodies: _,
            shrunk_index: _,
            fights,
            cans,
            talking,
            talk_gap,
            named_pairs,
            answers: _,
            is_opening: _,
            cutscene,
            sounds,
            tickets_issued,
            moved_tickets: _,
            unspawned_cast,
            dirty,
            last_minute,
            spawned_dependents,
            notifications,
            placeholder_ai: _,
        } = self.world.clone();
        let start = self
            .start
            .get_or_init(|| GameStart::of(&World::at_the_start(&static_world, dice, clock)));
        let changed = self.world.bodies().filter(|(actor, body)| !start.is_unchanged(*actor, body));
        let changed = Vec::from_iter(changed);
        let tasks = (changed.iter())
            .filter_map(|&(actor, body)| Some((actor, self.world.saved_task(actor, body)?)));
        let spawned = changed.iter().filter(|(actor, body)| static_world.is_spawned(*actor, body));
        let just_unshrunk = notifications.iter().filter_map(|notification| match notification {
            Notification::Event(Event::Unshrunk { actor }) => {
                static_world.program.names.actors.find(actor)
            }
            _ => None,
        });
        let saved = Saved {
            just_unshrunk: just_unshrunk.collect(),
            director: self.director.save(),
            ids: None,
            fingerprint: start.fingerprint,
            switches: static_world.save_switches(),
            outside_dice: self.outside_dice,
            next_tick: self.next_tick,
            dice,
            now,
            clock: clock.reading(),
            bodies: changed.iter().map(|&(actor, body)| (actor, body.clone())).collect(),
            tasks: tasks.collect(),
            fights: fights.iter().collect(),
            cans,
            talking,
            talk_gap,
            named_pairs,
            has_journeys: true,
            cutscene,
            sounds: sounds.0,
            tickets_issued,
            unspawned_cast,
            dirty,
            last_minute,
            spawned: (spawned_dependents.into_values().flatten())
                .chain(spawned.map(|(actor, _)| *actor))
                .collect(),
        };
        let mut links = Saving::default();
        let saved = saved.relink(&mut links).expect(NOTHING_IS_NEEDED);
        let ids = links.finish(&static_world.program.names, &static_world.group_names());
        Saved { ids: Some(ids), ..saved }
    }

    /// Restores a simulation. `patch` reports what the project has lost or changed.
    pub fn restore(
        static_world: Arc<StaticWorld>,
        mut saved: Saved,
        patch: &mut Patch,
    ) -> Result<Self, RestoreError> {
        let Some(ids) = saved.ids.take() else {
            return Self::restore_version_1(static_world, saved, patch);
        };
        let mut simulation = Self::without_actors(&static_world, &saved, patch);
        let first = World::at_the_start(&static_world, saved.dice, simulation.world.clock);
        let start = GameStart::of(&first);
        let mut links = ids.links(&static_world.program.names, &static_world.group_names(), patch);
        links.is_patched = start.fingerprint != saved.fingerprint || patch.has_changes();
        simulation.start = OnceLock::from(start).into();

        let (bodies, world) = (std::mem::take(&mut saved.bodies), &mut simulation.world);
        let saved = saved.relink(&mut links).expect(NOTHING_IS_NEEDED);
        let mut restored = Vec::new();
        for (actor, body) in bodies {
            let actor = actor.relink(&mut links).filter(|actor| world.body(*actor).is_none());
            let Some(actor) = actor else { continue };
            let is_spawned = saved.spawned.contains(&actor);
            if let Some(mut body) = world.restore_body(actor, body, is_spawned, &mut links, patch) {
                let task =
                    saved.tasks.get(&actor).and_then(|it| it.find(actor, &body, world, patch));
                static_world.resume_task(actor, &mut body, task);
                world.add_body(actor, body);
                restored.push(actor);
            }
        }
        for (actor, body) in first.bodies() {
            if world.body(actor).is_none() {
                world.add_body(actor, body.clone());
            }
        }
        world.fill_in(saved);
        if links.is_patched {
            world.adapt_to_patch(&restored);
        }
        Ok(simulation)
    }

    fn restore_version_1(
        static_world: Arc<StaticWorld>,
        mut saved: Saved,
        patch: &mut Patch,
    ) -> Result<Self, RestoreError> {
        if saved.fingerprint != static_world.hash_of_ids() {
            return Err(RestoreError);
        }
        let mut simulation = Self::without_actors(&static_world, &saved, patch);
        for (actor, mut body) in std::mem::take(&mut saved.bodies) {
            let task = body.ai.current_task.task;
            static_world.resume_task(actor, &mut body, task);
            if task != body.ai.current_task.task {
                saved.dirty.push(actor);
            }
            simulation.world.add_body(actor, body);
        }
        simulation.world.fill_in(saved);
        Ok(simulation)
    }

    /// A simulation with the parts of a save that hold no index.
    fn without_actors(static_world: &Arc<StaticWorld>, saved: &Saved, patch: &mut Patch) -> Self {
        let director = Director::restore(static_world.program.clone(), &saved.director, patch);
        let static_world = static_world.clone().restore_switches(&saved.switches, patch);
        let blank = World::empty(static_world, TimeOfDay::MORNING);
        let clock = blank.clock.with_reading(saved.clock);
        Self {
            director,
            world: World { dice: saved.dice, now: saved.now, clock, ..blank },
            outside_dice: saved.outside_dice,
            next_tick: saved.next_tick,
            neighbours: Neighbours::default(),
            asked_pairs: BTreeSet::new(),
            start: Arc::default(),
        }
    }
}

impl World {
    fn add_body(&mut self, actor: ActorIx, body: Body) {
        for order in &body.ai.scene_orders {
            if self.holder(order.ticket) != Some(actor) {
                self.moved_tickets.insert(order.ticket, actor);
            }
        }
        self.shrunk_index.insert(actor, &body);
        self.bodies.insert(actor, body);
    }

    /// Takes the rest of a save whose indices are the project's, once the bodies are in place.
    fn fill_in(&mut self, saved: Saved) {
        (self.cans, self.talking, self.talk_gap) = (saved.cans, saved.talking, saved.talk_gap);
        (self.named_pairs, self.cutscene) = (saved.named_pairs, saved.cutscene);
        (self.sounds, self.tickets_issued) = (Sounds(saved.sounds), saved.tickets_issued);
        self.unspawned_cast = saved.unspawned_cast;
        (self.dirty, self.last_minute) = (saved.dirty, saved.last_minute);
        for [attacker, victim] in saved.fights {
            self.fights.attack(attacker, victim);
        }
        saved.spawned.into_iter().for_each(|actor| self.register_dependencies(actor));
        for actor in saved.just_unshrunk {
            self.announce(actor, |actor| Event::Unshrunk { actor });
        }
        if !saved.has_journeys {
            self.start_journeys();
        }
    }

    /// Sets the shrunk actors of a first-release save on their way, from where they stand.
    fn start_journeys(&mut self) {
        for actor in self.static_world.placements.keys() {
            self.unshrink_if_busy(actor);
            if self.is_shrunk(actor) {
                self.note_displaced(actor);
                self.place_shrunk(actor, PlacementReason::SameTask);
            }
        }
    }
}

impl StaticWorld {
    /// The name of each group, by index.
    fn group_names(&self) -> Vec<Arc<str>> {
        let by_index = BTreeMap::from_iter(self.groups.iter().map(|(name, group)| (group, name)));
        by_index.into_values().cloned().collect()
    }

    /// A hash of the id of everything that a save of version 1 refers to by index.
    fn hash_of_ids(&self) -> Dice {
        fn ids<H: From<usize> + Into<usize>>(print: Dice, directory: &Directory<H>) -> Dice {
            directory.iter().fold(print.with(0), |print, (_, id)| print.named(id))
        }
        let tasks = |print: Dice, routine: &Routine| {
            routine.task_ids().fold(print.with(0), |print, id| print.named(id))
        };
        let names = &self.program.names;
        let print = ids(ids(Dice::new(0), &names.actors), &names.characters);
        let print = ids(ids(print, &names.maps), &names.markers);
        let print = self.group_names().iter().fold(print, |print, name| print.named(name));
        let print = self.characters.iter().map(|archetype| &archetype.routine).fold(print, tasks);
        self.placements.iter().fold(print, |print, (_, placement)| match placement {
            Some(placement) => tasks(print, &placement.routine),
            None => print.with(1),
        })
    }
}
