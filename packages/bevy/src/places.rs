//! Finds where actors and markers are, and puts actors somewhere else.

use bevy::prelude::*;
use greenroom_runtime::{self as runtime, Pose, Project};
use serde::{Deserialize, Serialize};

use crate::{Actor, Axes, Ids, OnMap};

/// The distance between two maps, and to something that does not exist.
pub(crate) const FAR: f64 = 1e9;

/// Somewhere to go, or to look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Place {
    /// Wherever the actor with this id is.
    Actor(String),
    /// The marker with this id.
    Marker(String),
    /// A point on a map.
    Point {
        /// A point with no map is on the map of the actor who goes there.
        map: Option<String>,
        /// Metres to the right.
        x: f64,
        /// Metres down.
        y: f64,
    },
}

impl Place {
    /// Returns `None` for a kind of place that a later runtime has added.
    pub(crate) fn of(place: runtime::Place<'_>) -> Option<Self> {
        Some(match place {
            runtime::Place::Actor(id) => Self::Actor(id.to_owned()),
            runtime::Place::Marker(id) => Self::Marker(id.to_owned()),
            runtime::Place::Point { map, x, y, .. } => {
                Self::Point { map: map.map(str::to_owned), x, y }
            }
            _ => return None,
        })
    }
}

/// Looks up places in the world, and then in the project.
#[derive(Clone, Copy)]
pub(crate) struct Locator<'a> {
    pub world: &'a World,
    pub project: &'a Project,
}

impl Locator<'_> {
    pub fn entity(self, actor: &str) -> Option<Entity> {
        self.world.resource::<Ids>().actor(actor)
    }

    pub fn has<C: Component>(self, actor: &str) -> bool {
        self.entity(actor).is_some_and(|entity| self.world.get::<C>(entity).is_some())
    }

    pub fn actor(self, id: &str) -> Option<Pose> {
        let entity = self.entity(id)?;
        let map = match self.world.get::<OnMap>(entity) {
            Some(OnMap(map)) => map.clone(),
            None => self.players_map(),
        };
        Some(self.pose(entity, &map))
    }

    /// Where a marker is, if the game has an entity for it.
    pub fn games_marker(self, id: &str) -> Option<Pose> {
        Some(self.pose(self.world.resource::<Ids>().marker(id)?, id.split_once('.')?.0))
    }

    /// Where a place is. A map is flat, so its markers and points are as high as `beside`.
    pub fn place(self, place: &Place, beside: Option<&Pose>) -> Option<Pose> {
        let z = beside.map_or(0.0, |pose| pose.z);
        match place {
            Place::Actor(id) => self.actor(id),
            Place::Marker(id) => {
                self.games_marker(id).or_else(|| Some(self.project.marker(id)?.with_z(z)))
            }
            Place::Point { map, x, y } => {
                let map = map.clone().or_else(|| Some(beside?.map.clone()));
                Some(Pose::new(map.unwrap_or_else(|| self.players_map()), *x, *y, 0.0).with_z(z))
            }
        }
    }

    /// The metres between two places in a straight line.
    pub fn distance(self, from: &Place, to: &Place) -> f64 {
        let to = self.place(to, self.place(from, None).as_ref());
        let ends = self.place(from, to.as_ref()).zip(to);
        ends.map_or(FAR, |(from, to)| distance(&from, &to))
    }

    fn players_map(self) -> String {
        let own = self.entity(Actor::PLAYER).and_then(|player| self.world.get::<OnMap>(player));
        let placed = || Some(self.project.placement(Actor::PLAYER)?.map);
        own.map(|OnMap(map)| map.clone()).or_else(placed).unwrap_or_default()
    }

    fn pose(self, entity: Entity, map: &str) -> Pose {
        self.world.resource::<Axes>().pose(map, &world_transform(self.world, entity))
    }
}

pub(crate) fn distance(from: &Pose, to: &Pose) -> f64 {
    ground_distance(from, to).hypot(to.z - from.z)
}

/// The metres between two poses, seen from above.
pub(crate) fn ground_distance(from: &Pose, to: &Pose) -> f64 {
    if from.map == to.map { (to.x - from.x).hypot(to.y - from.y) } else { FAR }
}

/// The direction from one pose to another in degrees, if there is one.
pub(crate) fn bearing(from: &Pose, to: &Pose) -> Option<f64> {
    let is_apart = from.map == to.map && ground_distance(from, to) > 0.001;
    is_apart.then(|| (to.y - from.y).atan2(to.x - from.x).to_degrees())
}

/// An entity's transform in the world. `GlobalTransform` would be a frame old.
pub(crate) fn world_transform(world: &World, entity: Entity) -> Transform {
    let own = world.get::<Transform>(entity).copied().unwrap_or_default();
    world.get::<ChildOf>(entity).map_or(own, |child| world_transform(world, child.parent()) * own)
}

pub(crate) fn set_world_transform(world: &mut World, entity: Entity, transform: Transform) {
    let local = world.get::<ChildOf>(entity).map_or(transform, |child| {
        GlobalTransform::from(transform)
            .reparented_to(&world_transform(world, child.parent()).into())
    });
    if let Some(mut own) = world.get_mut::<Transform>(entity) {
        let scale = own.scale;
        own.set_if_neq(local.with_scale(scale));
    }
}
