//! Locks and lamps: the parts of a map that commands change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use greenroom_director::handles::{ActorIx, DoorIx, LightIx, MapIx, MarkerIx};
use greenroom_director::{Dice, Patch};
use greenroom_model::Doorway;
use greenroom_model::definitions::Wall;
use serde::{Deserialize, Serialize};

use crate::geometry::Segment;
use crate::navigation::{AT_A_POINT, Walls};
use crate::{Spot, StaticWorld, World};

/// How many sets of a map's walls are kept, each for other doorways being locked.
const MOST_KEPT_WALLS: usize = 64;

/// A door as its map places it.
#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub spot: Spot,
    /// The marker that the door leads to. A doorway has none.
    pub to: Option<MarkerIx>,
    /// The opening that a doorway makes in its wall.
    pub span: Option<Segment>,
    pub starts_locked: bool,
}

/// The walls of one map, for any set of locked doorways.
#[derive(Debug, Default)]
pub(crate) struct MapWalls {
    at_the_start: Walls,
    /// The walls as they are written. They are kept only if there are doorways.
    whole: Vec<Wall>,
    doorways: Vec<(DoorIx, Doorway)>,
    /// The walls that have been built, by which of the doorways are locked. All runs share them.
    kept: Mutex<BTreeMap<Vec<bool>, Arc<Walls>>>,
}

impl MapWalls {
    pub fn new(
        walls: &[Wall],
        doorways: Vec<(DoorIx, Doorway)>,
        is_locked: impl Fn(DoorIx) -> bool,
    ) -> Self {
        Self {
            at_the_start: Self::build(walls, &doorways, is_locked),
            whole: if doorways.is_empty() { Vec::new() } else { walls.to_vec() },
            doorways,
            kept: Mutex::default(),
        }
    }

    fn build(
        walls: &[Wall],
        doorways: &[(DoorIx, Doorway)],
        is_locked: impl Fn(DoorIx) -> bool,
    ) -> Walls {
        let open = doorways.iter().filter(|(door, _)| !is_locked(*door));
        Walls::with_doorways(walls, &Vec::from_iter(open.map(|(_, doorway)| *doorway)))
    }

    fn with(&self, is_locked: impl Fn(DoorIx) -> bool) -> Arc<Walls> {
        let key = Vec::from_iter(self.doorways.iter().map(|(door, _)| is_locked(*door)));
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() >= MOST_KEPT_WALLS && !kept.contains_key(&key) {
            kept.clear();
        }
        let build = || Self::build(&self.whole, &self.doorways, is_locked).into();
        kept.entry(key).or_insert_with(build).clone()
    }
}

/// The doors and lights that are not as their maps have them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Switches {
    doors: BTreeSet<DoorIx>,
    lights: BTreeSet<LightIx>,
    /// The walls of each map that has such a doorway.
    walls: BTreeMap<MapIx, Arc<Walls>>,
    stamp: LockStamp,
}

/// Tells one set of locked doors from another. A path holds only for the stamp that it was found
/// with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LockStamp(u32);

/// The doors and lights that play has changed, as a save holds them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedSwitches {
    locked: BTreeMap<Arc<str>, bool>,
    lit: BTreeMap<Arc<str>, bool>,
}

impl StaticWorld {
    /// Returns `None` if the door's map has errors.
    pub fn door(&self, door: DoorIx) -> Option<Door> {
        self.doors[door]
    }

    /// The doors of one map, in the order in which it lists them.
    pub fn doors_of(&self, map: MapIx) -> impl Iterator<Item = (DoorIx, Door)> {
        let doors = self.doors.iter_enumerated().filter_map(|(door, own)| Some((door, (*own)?)));
        doors.filter(move |(_, own)| own.spot.map == map)
    }

    pub fn is_locked(&self, door: DoorIx) -> bool {
        self.doors[door].is_some_and(|own| own.starts_locked != self.switches.doors.contains(&door))
    }

    pub fn is_lit(&self, light: LightIx) -> bool {
        self.lights[light] != self.switches.lights.contains(&light)
    }

    pub fn lock_stamp(&self) -> LockStamp {
        self.switches.stamp
    }

    /// The walls of a map, with a gap at each doorway that is not locked.
    pub fn walls(&self, map: MapIx) -> &Walls {
        self.switches.walls.get(&map).map_or(&self.maps[map].walls.at_the_start, |walls| walls)
    }

    fn locked_doors(&self) -> impl Iterator<Item = DoorIx> {
        let candidates = self.first_locked.iter().chain(&self.switches.doors).copied();
        candidates.filter(|door| self.is_locked(*door))
    }

    /// A copy in which one door is locked or unlocked. Its walls, paths and light follow from that.
    #[must_use]
    pub fn with_lock(&self, door: DoorIx, locked: bool) -> Self {
        self.with_locks([(door, locked)])
    }

    /// A copy in which each of these doors is locked or unlocked.
    #[must_use]
    pub fn with_locks(&self, locks: impl IntoIterator<Item = (DoorIx, bool)>) -> Self {
        let mut doors = BTreeSet::clone(&self.switches.doors);
        for (door, locked) in locks {
            if self.doors[door].is_some_and(|own| own.starts_locked != locked) {
                doors.insert(door);
            } else {
                doors.remove(&door);
            }
        }
        let is_locked = |door: DoorIx| {
            self.doors[door].is_some_and(|own: Door| own.starts_locked != doors.contains(&door))
        };
        let doorways =
            doors.iter().filter_map(|door| self.doors[*door].filter(|own| own.span.is_some()));
        let maps = BTreeSet::from_iter(doorways.map(|own| own.spot.map));
        let walls =
            maps.into_iter().map(|map| (map, self.maps[map].walls.with(is_locked))).collect();
        let ids = doors.iter().map(|door| self.program.names.doors.id(*door));
        let hash = |id: &Arc<str>| (Dice::new(0).named(id).fraction() * f64::from(u32::MAX)) as u32;
        let stamp = ids.fold(0, |stamp, id| stamp ^ hash(id));
        let lights = self.switches.lights.clone();
        let switches = Switches { doors, lights, walls, stamp: LockStamp(stamp) };
        Self { switches: switches.into(), ..self.clone() }
    }

    /// A copy in which one light is on or out.
    #[must_use]
    pub fn with_light(&self, light: LightIx, on: bool) -> Self {
        let mut switches = Switches::clone(&self.switches);
        if self.lights[light] == on {
            switches.lights.remove(&light);
        } else {
            switches.lights.insert(light);
        }
        Self { switches: switches.into(), ..self.clone() }
    }

    /// This world with every door and light as its map has it.
    pub(crate) fn reset(self: Arc<Self>) -> Arc<Self> {
        if self.switches.doors.is_empty() && self.switches.lights.is_empty() {
            return self;
        }
        Self { switches: Arc::default(), ..Self::clone(&self) }.into()
    }

    /// The first locked door on the way, if there would be a path but for locked doors.
    pub fn door_in_the_way(&self, from: Spot, to: Spot) -> Option<DoorIx> {
        if self.locked_doors().next().is_none() || self.has_path(from, to) {
            return None;
        }
        let open = self.with_locks(self.locked_doors().map(|door| (door, false)));
        let way = open.way(from, to)?.into_iter().map(|(spot, _)| spot);
        let spots = Vec::from_iter([from].into_iter().chain(way));
        spots.array_windows().find_map(|&[start, end]| {
            self.locked_doors()
                .find(|door| self.doors[*door].is_some_and(|own| self.leads(own, start, end)))
        })
    }

    /// Whether one leg of a path goes through a door.
    fn leads(&self, door: Door, start: Spot, end: Spot) -> bool {
        let exit = door.to.and_then(|marker| self.markers[marker]);
        match (door.span, exit) {
            (Some(span), _) => {
                [start.map, end.map] == [door.spot.map; 2]
                    && Segment::new(start.at, end.at).crossing(span).is_some()
            }
            (None, Some(exit)) => end == exit.spot && start.distance(door.spot) <= AT_A_POINT,
            (None, None) => false,
        }
    }

    pub(crate) fn save_switches(&self) -> SavedSwitches {
        let (names, Switches { doors, lights, .. }) = (&self.program.names, &*self.switches);
        SavedSwitches {
            locked: doors
                .iter()
                .map(|it| (names.doors.id(*it).clone(), self.is_locked(*it)))
                .collect(),
            lit: lights.iter().map(|it| (names.lights.id(*it).clone(), self.is_lit(*it))).collect(),
        }
    }

    /// A door or a light that the project no longer has is left out.
    pub(crate) fn restore_switches(
        self: Arc<Self>,
        saved: &SavedSwitches,
        patch: &mut Patch,
    ) -> Arc<Self> {
        let names = &self.program.names;
        let locks = saved
            .locked
            .iter()
            .filter_map(|(id, locked)| Some((patch.find(&names.doors, id)?, *locked)));
        let locked = self.clone().reset().with_locks(locks);
        let lights =
            saved.lit.iter().filter_map(|(id, on)| Some((patch.find(&names.lights, id)?, *on)));
        lights.fold(locked, |world, (light, on)| world.with_light(light, on)).into()
    }
}

impl World {
    pub(crate) fn set_locked(&mut self, door: DoorIx, locked: bool) -> Result<(), String> {
        let id = self.static_world.program.names.doors.id(door);
        let own =
            self.static_world.doors[door].ok_or_else(|| format!("the map of `{id}` has errors"))?;
        if self.static_world.is_locked(door) != locked {
            self.static_world = self.static_world.with_lock(door, locked).into();
            self.reroute_shrunk(own.spot.map, locked);
        }
        Ok(())
    }

    pub(crate) fn set_light(&mut self, light: LightIx, on: bool) {
        if self.static_world.is_lit(light) != on {
            self.static_world = self.static_world.with_light(light, on).into();
        }
    }

    /// The locked door that keeps an actor from where its package leads.
    pub fn door_in_the_way_of(&self, actor: ActorIx) -> Option<DoorIx> {
        let body = self.body(actor).filter(|body| body.obstacle().is_some())?;
        self.static_world.door_in_the_way(body.spot, body.ai.current_package()?.course().goal()?)
    }
}
