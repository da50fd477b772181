//! A simulation between two ticks, as plain data. Players keep it in their saved games, so a
//! field of anything that it holds keeps its name, and a new one needs a default.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, Directory};
use greenroom_director::stage::Engagement;
use greenroom_director::{Dice, Director};
use greenroom_model::units::{Ticks, TimeOfDay};
use serde::{Deserialize, Serialize};

use crate::cutscene::ActiveCutscene;
use crate::neighbours::Neighbours;
use crate::routine::Routine;
use crate::shrinking::PlacementReason;
use crate::sounds::Sounds;
use crate::switches::SavedSwitches;
use crate::talk::TalkGap;
use crate::{Body, Can, Simulation, StaticWorld, World};

/// A simulation as a save holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    director: greenroom_director::Saved,
    /// A hash of the project's ids. The world refers to things by index, so a save fits only a
    /// project with the same hash.
    fingerprint: Dice,
    #[serde(rename = "onlooker")]
    outside_dice: Dice,
    next_tick: Ticks,
    dice: Dice,
    now: Ticks,
    clock: [u64; 2],
    bodies: Vec<(ActorIx, Body)>,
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
    sounds: Sounds,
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
}

/// Why a saved simulation does not fit a project.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreError {
    #[error(
        "the saved world has other actors, characters, maps, markers, groups or tasks than the \
         project"
    )]
    OtherLayout,
    #[error(transparent)]
    Director(#[from] greenroom_director::RestoreError),
}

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
            unspawned_cast,
            dirty,
            last_minute,
            spawned_dependents,
            notifications: _,
            placeholder_ai: _,
        } = self.world.clone();
        Saved {
            director: self.director.save(),
            fingerprint: static_world.fingerprint(),
            switches: static_world.save_switches(),
            outside_dice: self.outside_dice,
            next_tick: self.next_tick,
            dice,
            now,
            clock: clock.reading(),
            bodies: self.world.bodies().map(|(actor, body)| (actor, body.clone())).collect(),
            fights: fights.iter().collect(),
            cans,
            talking,
            talk_gap,
            named_pairs,
            has_journeys: true,
            cutscene,
            sounds,
            tickets_issued,
            unspawned_cast,
            dirty,
            last_minute,
            spawned: spawned_dependents.into_values().flatten().collect(),
        }
    }

    pub fn restore(static_world: Arc<StaticWorld>, saved: Saved) -> Result<Self, RestoreError> {
        if saved.fingerprint != static_world.fingerprint() {
            return Err(RestoreError::OtherLayout);
        }
        let director = Director::restore(static_world.program.clone(), &saved.director)?;
        let blank =
            World::empty(static_world.restore_switches(&saved.switches), TimeOfDay::MORNING);
        let mut world = World {
            dice: saved.dice,
            now: saved.now,
            clock: blank.clock.with_reading(saved.clock),
            cans: saved.cans,
            talking: saved.talking,
            talk_gap: saved.talk_gap,
            named_pairs: saved.named_pairs,
            cutscene: saved.cutscene,
            sounds: saved.sounds,
            tickets_issued: saved.tickets_issued,
            unspawned_cast: saved.unspawned_cast,
            dirty: saved.dirty,
            last_minute: saved.last_minute,
            ..blank
        };
        for (actor, mut body) in saved.bodies {
            world.static_world.drop_missing_task(actor, &mut body);
            world.shrunk_index.insert(actor, &body);
            world.bodies.insert(actor, body);
        }
        for [attacker, victim] in saved.fights {
            world.fights.attack(attacker, victim);
        }
        saved.spawned.into_iter().for_each(|actor| world.register_dependencies(actor));
        if !saved.has_journeys {
            world.start_journeys();
        }
        let (outside_dice, next_tick) = (saved.outside_dice, saved.next_tick);
        Ok(Self {
            director,
            world,
            outside_dice,
            next_tick,
            neighbours: Neighbours::default(),
            asked_pairs: BTreeSet::new(),
        })
    }
}

impl World {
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
    /// A hash of the id of everything that a world refers to by index.
    fn fingerprint(&self) -> Dice {
        fn ids<H: From<usize> + Into<usize>>(print: Dice, directory: &Directory<H>) -> Dice {
            directory.iter().fold(print.with(0), |print, (_, id)| print.named(id))
        }
        let tasks = |print: Dice, routine: &Routine| {
            routine.task_ids().fold(print.with(0), |print, id| print.named(id))
        };
        let names = &self.program.names;
        let print = ids(ids(Dice::new(0), &names.actors), &names.characters);
        let print = ids(ids(print, &names.maps), &names.markers);
        let groups = BTreeMap::from_iter(self.groups.iter().map(|(name, group)| (group, name)));
        let print = groups.values().fold(print, |print, name| print.named(name));
        let print = self.characters.iter().map(|archetype| &archetype.routine).fold(print, tasks);
        self.placements.iter().fold(print, |print, (_, placement)| match placement {
            Some(placement) => tasks(print, &placement.routine),
            None => print.with(1),
        })
    }
}
