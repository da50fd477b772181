//! The parts of a world that time does not change: its maps, its characters, and where each actor
//! starts.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use greenroom_director::handles::{
    ActorIx, CharacterIx, DoorIx, LightIx, MapIx, MarkerIx, RegionIx,
};
use greenroom_director::program::{Expression, Linker};
use greenroom_director::relink;
use greenroom_director::stage::{FAR, Place};
use greenroom_director::{PatchedTable, Program};
use greenroom_model::definitions::{Character, Light, Map};
use greenroom_model::units::{Degrees, Point};
use greenroom_model::{Doorway, FileKind, Project, ProjectFile};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use serde::{Deserialize, Serialize};
use typed_index_collections::{TiSlice, TiVec, ti_vec};

use crate::geometry::{Segment, TOLERANCE, polygon_contains};
use crate::routine::{Polled, Routine, RoutineDependency};
use crate::stand_ins;
use crate::switches::{Door, MapWalls, Switches};

/// A point on a map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub map: MapIx,
    pub at: DVec2,
}

impl Spot {
    /// The distance in a straight line, or [`FAR`] across maps.
    pub fn distance(self, other: Self) -> f64 {
        if self.map == other.map { self.at.distance(other.at) } else { FAR }
    }
}

impl From<Spot> for Place {
    fn from(spot: Spot) -> Self {
        Self::Point { map: Some(spot.map), at: spot.at }
    }
}

/// The index of a group of actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Group(usize);

/// A spot and a direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub spot: Spot,
    pub facing: Degrees,
}

relink!(struct Spot { map, at });
relink!(struct Pose { spot, facing });
relink!(index Group: Groups);

impl From<usize> for Group {
    fn from(index: usize) -> Self {
        Self(index)
    }
}

impl From<Group> for usize {
    fn from(group: Group) -> Self {
        group.0
    }
}

/// The walls, doors, lights and water of one map.
#[derive(Debug, Default)]
pub(crate) struct MapGeometry {
    pub interior: bool,
    pub light: f64,
    pub lights: Vec<(LightIx, Light)>,
    /// The corners of each body of water.
    pub water: Vec<Vec<DVec2>>,
    pub walls: MapWalls,
    /// The doors that lead to markers.
    pub exits: Vec<Exit>,
    /// The bounding box of each region.
    pub regions: RTree<GeomWithData<Rectangle<[f64; 2]>, RegionIx>>,
}

/// A door, and the marker that it leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub door: DoorIx,
    pub spot: Spot,
    pub to: MarkerIx,
}

/// A polygon on a map.
#[derive(Debug)]
pub(crate) struct Region {
    pub map: MapIx,
    pub corners: Vec<DVec2>,
}

/// A character's definition and its linked routine.
#[derive(Debug, Default)]
pub(crate) struct Archetype {
    pub definition: Arc<Character>,
    pub routine: Routine,
}

/// An actor as its map places it.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub pose: Pose,
    pub character: Option<CharacterIx>,
    pub group: Option<Group>,
    pub disabled: bool,
    pub routine: Routine,
}

/// The linked maps, characters and placements of a project. Anything from a file with errors is
/// `None` here, and the rest plays without it. A clone shares everything that grows with the
/// project.
///
/// A static world also says which doors are locked and which lights are on. When one of those
/// changes in play, the world takes a [changed copy](Self::with_lock).
#[derive(Clone, Debug)]
pub struct StaticWorld {
    pub(crate) program: Arc<Program>,
    /// The project's maps, and then the fallback map.
    pub(crate) maps: Table<MapIx, MapGeometry>,
    pub(crate) markers: Table<MarkerIx, Option<Pose>>,
    pub(crate) doors: Table<DoorIx, Option<Door>>,
    /// Whether each light is on at the start.
    pub(crate) lights: Table<LightIx, bool>,
    /// The doors that are locked at the start.
    pub(crate) first_locked: Arc<[DoorIx]>,
    pub(crate) switches: Arc<Switches>,
    pub(crate) regions: Table<RegionIx, Option<Region>>,
    pub(crate) placements: PatchedTable<ActorIx, Option<Placement>>,
    pub(crate) groups: Arc<BTreeMap<Arc<str>, Group>>,
    /// The placed actors whose routines have each dependency.
    pub(crate) dependents: Arc<BTreeMap<RoutineDependency, Vec<ActorIx>>>,
    /// The parts of routines' conditions that can change at any tick, each once.
    pub(crate) polled: Arc<[Expression]>,
    pub(crate) characters: Table<CharacterIx, Archetype>,
    /// The archetype of stand-ins, and of actors whose character is missing.
    pub(crate) default_archetype: Arc<Archetype>,
}

type Table<K, V> = Arc<TiSlice<K, V>>;

/// The tables of a static world while the maps are read into them.
struct Builder<'a> {
    program: &'a Program,
    maps: TiVec<MapIx, MapGeometry>,
    markers: TiVec<MarkerIx, Option<Pose>>,
    doors: TiVec<DoorIx, Option<Door>>,
    lights: TiVec<LightIx, bool>,
    regions: TiVec<RegionIx, Option<Region>>,
    placements: TiVec<ActorIx, Option<Placement>>,
    groups: BTreeMap<Arc<str>, Group>,
    polled: Polled,
}

impl Builder<'_> {
    fn add_map(&mut self, map: MapIx, definition: &Map, linker: &Linker<'_>) {
        let names = &self.program.names;
        let own = |id: &str| format!("{}.{id}", names.maps.id(map));
        let spot = |at: Point| Spot { map, at: at.0 };
        let geometry = &mut self.maps[map];
        (geometry.interior, geometry.light) = (definition.interior, definition.light);
        for light in &definition.lights {
            if let Some(handle) = names.lights.find(&own(light.id.as_str())) {
                self.lights[handle] = !light.off;
                geometry.lights.push((handle, light.clone()));
            }
        }
        let corners = |points: &[Point]| points.iter().map(|point| point.0).collect();
        geometry.water = definition.water.iter().map(|water| corners(&water.points)).collect();
        for marker in &definition.markers {
            if let Some(handle) = names.markers.find(&own(marker.id.as_str())) {
                self.markers[handle] = Some(Pose { spot: spot(marker.at), facing: marker.facing });
            }
        }
        let mut doorways = Vec::new();
        for door in &definition.doors {
            let Some(handle) = names.doors.find(&own(door.id.as_str())) else { continue };
            let to = door.to.as_ref().and_then(|to| names.markers.find(to.as_str()));
            let (spot, doorway) = (spot(door.at), definition.doorway(door));
            let span = doorway.map(|Doorway { span: [from, to], .. }| Segment::new(from, to));
            self.doors[handle] = Some(Door { spot, to, span, starts_locked: door.locked });
            geometry.exits.extend(to.map(|to| Exit { door: handle, spot, to }));
            doorways.extend(doorway.map(|doorway| (handle, doorway)));
        }
        geometry.walls = MapWalls::new(&definition.walls, doorways, |door| {
            self.doors[door].is_some_and(|door| door.starts_locked)
        });
        for region in &definition.regions {
            if let Some(handle) = names.regions.find(&own(region.id.as_str())) {
                self.regions[handle] = Some(Region { map, corners: corners(&region.points) });
                let margins =
                    region.points.iter().flat_map(|at| [at.0 - TOLERANCE, at.0 + TOLERANCE]);
                let bounds = AABB::from_points(&Vec::from_iter(margins.map(|at| at.to_array())));
                geometry.regions.insert(GeomWithData::new(bounds.into(), handle));
            }
        }
        for actor in &definition.actors {
            let Some(handle) = names.actors.find(actor.id.as_str()) else { continue };
            let unused = Group(self.groups.len());
            let group = actor
                .group
                .as_deref()
                .map(|name| *self.groups.entry(name.into()).or_insert(unused));
            self.placements[handle].get_or_insert(Placement {
                pose: Pose { spot: spot(actor.at), facing: actor.facing },
                character: names.characters.find(actor.character.as_str()),
                group,
                disabled: actor.disabled,
                routine: Routine::link(&actor.routine, linker, &mut self.polled),
            });
        }
    }
}

impl StaticWorld {
    pub fn new(project: &Project, program: Arc<Program>) -> Self {
        let names = &program.names;
        let mut builder = Builder {
            program: &program,
            maps: TiVec::new(),
            markers: ti_vec![None; names.markers.iter().len()],
            doors: ti_vec![None; names.doors.iter().len()],
            lights: ti_vec![false; names.lights.iter().len()],
            regions: names.regions.iter().map(|_| None).collect(),
            placements: ti_vec![None; names.actors.iter().len()],
            groups: BTreeMap::new(),
            polled: Polled::default(),
        };
        let archetype = |file: &ProjectFile| {
            let Some(definition) = file.valid_definition::<Character>() else {
                return Archetype::default();
            };
            let linker = Linker::of_file(&program, project, file);
            let routine = Routine::link(&definition.routine, &linker, &mut builder.polled);
            Archetype { definition: definition.clone(), routine }
        };
        let characters = TiVec::from_iter(project.files_of(FileKind::Character).map(archetype));
        for file in project.files_of(FileKind::Map) {
            let map = builder.maps.push_and_get_key(MapGeometry::default());
            if let Some(definition) = file.valid_definition::<Map>() {
                builder.add_map(map, definition, &Linker::of_file(&program, project, file));
            }
        }
        builder.maps.push(MapGeometry::default());
        let locked = builder
            .doors
            .iter_enumerated()
            .filter(|(_, door)| door.is_some_and(|door| door.starts_locked));
        let static_world = Self {
            first_locked: locked.map(|(door, _)| door).collect(),
            lights: builder.lights.into_boxed_slice().into(),
            switches: Arc::default(),
            maps: builder.maps.into_boxed_slice().into(),
            markers: builder.markers.into_boxed_slice().into(),
            doors: builder.doors.into_boxed_slice().into(),
            regions: builder.regions.into_boxed_slice().into(),
            placements: builder.placements.into(),
            groups: builder.groups.into(),
            dependents: Arc::default(),
            polled: builder.polled.into_expressions(),
            characters: characters.into_boxed_slice().into(),
            default_archetype: Arc::default(),
            program,
        };
        let mut dependents = BTreeMap::<_, Vec<_>>::new();
        for (actor, placement) in static_world.placements.iter() {
            let character = placement.as_ref().and_then(|placement| placement.character);
            for dependency in static_world.routine(actor, character).dependencies() {
                dependents.entry(*dependency).or_default().push(actor);
            }
        }
        Self { dependents: dependents.into(), ..static_world }
    }

    /// A copy in which some actors are not placed.
    pub fn without(&self, is_left_out: impl Fn(ActorIx) -> bool) -> Self {
        let kept =
            self.placements.iter().map(|(actor, own)| own.clone().filter(|_| !is_left_out(actor)));
        Self { placements: TiVec::from_iter(kept).into(), ..self.clone() }
    }

    /// A copy for a preview's program, with the stand-ins placed.
    pub fn previewing(&self, project: &Project, program: Program) -> Self {
        let mut static_world = Self { program: program.into(), ..self.clone() };
        stand_ins::place(&mut static_world, project);
        static_world
    }

    /// A copy in which only these actors are placed.
    #[must_use]
    pub fn with_only(&self, is_kept: impl Fn(ActorIx) -> bool) -> Self {
        let placements = self.placements.iter();
        let placements = placements.map(|(actor, own)| own.clone().filter(|_| is_kept(actor)));
        let mut dependents = BTreeMap::clone(&self.dependents);
        dependents.values_mut().for_each(|actors| actors.retain(|actor| is_kept(*actor)));
        Self {
            placements: TiVec::from_iter(placements).into(),
            dependents: dependents.into(),
            ..self.clone()
        }
    }

    /// The markers that the unlocked doors of a map lead to, each with whether it is as much indoors.
    pub fn exits(&self, map: MapIx) -> impl Iterator<Item = (MarkerIx, bool)> {
        self.open_exits(map).filter_map(move |door| {
            let beyond = self.markers[door.to]?.spot.map;
            Some((door.to, self.maps[beyond].interior == self.maps[map].interior))
        })
    }

    pub(crate) fn open_exits(&self, map: MapIx) -> impl Iterator<Item = &Exit> {
        self.maps[map].exits.iter().filter(|exit| !self.is_locked(exit.door))
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The empty map on which stand-ins play if the project has no maps. It has no id.
    pub fn fallback_map(&self) -> MapIx {
        MapIx::from(self.maps.len() - 1)
    }

    /// Whether an actor could walk there in a straight line.
    pub fn is_passable(&self, from: Spot, to: DVec2) -> bool {
        self.walls(from.map).is_passable(Segment::new(from.at, to))
    }

    /// The map of a region, and its corners.
    pub fn region(&self, region: RegionIx) -> Option<(MapIx, &[DVec2])> {
        self.regions[region].as_ref().map(|region| (region.map, &*region.corners))
    }

    /// The regions that hold a spot, in no order.
    pub(crate) fn regions_at(&self, spot: Spot) -> impl Iterator<Item = RegionIx> {
        let near = self.maps[spot.map].regions.locate_all_at_point(spot.at.to_array());
        near.map(|bounds| bounds.data).filter(move |region| {
            self.region(*region).is_some_and(|(_, corners)| polygon_contains(corners, spot.at))
        })
    }

    pub(crate) fn group(&self, actor: ActorIx) -> Option<Group> {
        self.placements[actor].as_ref()?.group
    }

    pub(crate) fn archetype(&self, character: Option<CharacterIx>) -> &Archetype {
        character.map_or(&self.default_archetype, |character| &self.characters[character])
    }
}
