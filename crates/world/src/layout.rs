//! What does not change while a world runs: its maps, its characters, and where everyone starts.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use greenroom_director::Program;
use greenroom_director::handles::{ActorIx, CharacterIx, DoorIx, MapIx, MarkerIx, RegionIx};
use greenroom_director::program::Linker;
use greenroom_director::stage::{FAR, Place};
use greenroom_model::definitions::{Character, Light, Map};
use greenroom_model::units::{Degrees, Point};
use greenroom_model::{FileKind, Project, ProjectFile};
use serde::{Deserialize, Serialize};
use typed_index_collections::{TiVec, ti_vec};

use crate::geometry::Segment;
use crate::navigation::Walls;
use crate::routine::{Routine, Trigger};
use crate::stand_ins;

/// A point on a map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub map: MapIx,
    pub at: DVec2,
}

impl Spot {
    /// In a straight line; [`FAR`] across maps.
    pub fn distance(self, other: Self) -> f64 {
        if self.map == other.map { self.at.distance(other.at) } else { FAR }
    }
}

impl From<Spot> for Place {
    fn from(spot: Spot) -> Self {
        Self::Point { map: Some(spot.map), at: spot.at }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Group(usize);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub spot: Spot,
    pub facing: Degrees,
}

#[derive(Debug, Default)]
pub(crate) struct Ground {
    pub interior: bool,
    pub light: f64,
    pub lights: Vec<Light>,
    /// The corners of each body of water.
    pub water: Vec<Vec<DVec2>>,
    pub walls: Walls,
    pub doors: Vec<Door>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Door {
    pub spot: Spot,
    pub to: MarkerIx,
}

#[derive(Debug)]
pub(crate) struct Region {
    pub map: MapIx,
    pub corners: Vec<DVec2>,
}

#[derive(Debug, Default)]
pub(crate) struct Nature {
    pub traits: Arc<Character>,
    pub routine: Routine,
}

#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub pose: Pose,
    pub character: Option<CharacterIx>,
    pub group: Option<Group>,
    pub disabled: bool,
    pub routine: Routine,
}

/// What a file with errors declares is `None` here, and the rest plays without it.
#[derive(Debug)]
pub struct Layout {
    pub(crate) program: Arc<Program>,
    /// The project's maps, and then the empty stage.
    pub(crate) maps: TiVec<MapIx, Ground>,
    pub(crate) markers: TiVec<MarkerIx, Option<Pose>>,
    pub(crate) doors: TiVec<DoorIx, Option<Door>>,
    pub(crate) regions: TiVec<RegionIx, Option<Region>>,
    pub(crate) placements: TiVec<ActorIx, Option<Placement>>,
    pub(crate) groups: BTreeMap<Arc<str>, Group>,
    /// The placed actors whose routines depend on each trigger.
    pub(crate) stirred_by: BTreeMap<Trigger, Vec<ActorIx>>,
    pub(crate) characters: TiVec<CharacterIx, Nature>,
    /// For stand-ins, and actors whose character is missing.
    plain_nature: Nature,
}

impl Layout {
    pub fn new(project: &Project, program: Arc<Program>) -> Self {
        let names = &program.names;
        let nature = |file: &ProjectFile| {
            let Some(traits) = file.sound_definition::<Character>() else {
                return Nature::default();
            };
            let routine = Routine::link(&traits.routine, &Linker::of_file(&program, project, file));
            Nature { traits: traits.clone(), routine }
        };
        let mut layout = Self {
            maps: TiVec::new(),
            markers: ti_vec![None; names.markers.iter().len()],
            doors: ti_vec![None; names.doors.iter().len()],
            regions: names.regions.iter().map(|_| None).collect(),
            placements: ti_vec![None; names.actors.iter().len()],
            characters: project.files_of(FileKind::Character).map(nature).collect(),
            groups: BTreeMap::new(),
            stirred_by: BTreeMap::new(),
            plain_nature: Nature::default(),
            program: program.clone(),
        };
        for file in project.files_of(FileKind::Map) {
            let map = layout.maps.push_and_get_key(Ground::default());
            if let Some(definition) = file.sound_definition::<Map>() {
                layout.add_map(map, definition, &Linker::of_file(&program, project, file));
            }
        }
        layout.maps.push(Ground::default());
        for actor in layout.placements.keys() {
            let character =
                layout.placements[actor].as_ref().and_then(|placement| placement.character);
            for trigger in layout.routine(actor, character).triggers() {
                layout.stirred_by.entry(trigger).or_default().push(actor);
            }
        }
        stand_ins::place(&mut layout, project);
        layout
    }

    fn add_map(&mut self, map: MapIx, definition: &Map, linker: &Linker<'_>) {
        let names = &self.program.names;
        let own = |id: &str| format!("{}.{id}", names.maps.id(map));
        let spot = |at: Point| Spot { map, at: at.0 };
        let ground = &mut self.maps[map];
        (ground.interior, ground.walls) = (definition.interior, Walls::new(&definition.walls));
        (ground.light, ground.lights) = (definition.light, definition.lights.clone());
        let corners = |points: &[Point]| points.iter().map(|point| point.0).collect();
        ground.water = definition.water.iter().map(|water| corners(&water.points)).collect();
        for marker in &definition.markers {
            if let Some(handle) = names.markers.find(&own(marker.id.as_str())) {
                self.markers[handle] = Some(Pose { spot: spot(marker.at), facing: marker.facing });
            }
        }
        for door in &definition.doors {
            if let Some(handle) = names.doors.find(&own(door.id.as_str())) {
                self.doors[handle] =
                    names.markers.find(door.to.as_str()).map(|to| Door { spot: spot(door.at), to });
                ground.doors.extend(self.doors[handle]);
            }
        }
        for region in &definition.regions {
            if let Some(handle) = names.regions.find(&own(region.id.as_str())) {
                self.regions[handle] = Some(Region { map, corners: corners(&region.points) });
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
                routine: Routine::link(&actor.routine, linker),
            });
        }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Where stand-ins play when the project has no map. It has no id.
    pub fn empty_stage(&self) -> MapIx {
        MapIx::from(self.maps.len() - 1)
    }

    /// Whether an actor could walk there in a straight line.
    pub fn is_passable(&self, from: Spot, to: DVec2) -> bool {
        self.maps[from.map].walls.is_passable(Segment::new(from.at, to))
    }

    /// The map of a region, and its corners.
    pub fn region(&self, region: RegionIx) -> Option<(MapIx, &[DVec2])> {
        self.regions[region].as_ref().map(|region| (region.map, &*region.corners))
    }

    pub(crate) fn group(&self, actor: ActorIx) -> Option<Group> {
        self.placements[actor].as_ref()?.group
    }

    pub(crate) fn nature(&self, character: Option<CharacterIx>) -> &Nature {
        character.map_or(&self.plain_nature, |character| &self.characters[character])
    }
}
