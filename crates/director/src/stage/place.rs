//! Places and poses. Saves hold a point as one vector, and a game sees `x` and `y`, so the two
//! forms of each are written by hand.

use glam::DVec2;
use greenroom_model::units::Degrees;
use serde::{Deserialize, Serialize};

use super::FAR;
use crate::EvalError;
use crate::declare::ToPublic;
use crate::handles::{ActorIx, MapIx, MarkerIx, Names};

/// Somewhere to go, or to look. `A` is an actor, or in a program a reference to one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Place<A = ActorIx> {
    Actor(A),
    Marker(MarkerIx),
    /// A point with no map is on the map of whatever it is compared with or given to.
    Point {
        map: Option<MapIx>,
        at: DVec2,
    },
}

/// A position on a map, and a direction. `M` is a map, or in a save the map's id.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose<M = MapIx> {
    pub map: M,
    pub at: DVec2,
    pub facing: Degrees,
    /// The height of the floor, in metres. Only a game's own world has floors above or below 0.
    #[serde(default)]
    pub z: f64,
}

pub(crate) mod public {
    use serde::Serialize;

    /// Somewhere to go, or to look.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum Place<'a> {
        /// Wherever this actor is.
        Actor(&'a str),
        /// A marker, which `Project::marker` finds.
        Marker(&'a str),
        /// A point.
        #[serde(untagged)]
        #[non_exhaustive]
        Point {
            /// A point with no map is on the map of whatever it is compared with or given to.
            map: Option<&'a str>,
            /// Metres to the right.
            x: f64,
            /// Metres down.
            y: f64,
        },
    }

    /// A position on a map, and a direction.
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[non_exhaustive]
    pub struct Pose {
        /// The map's id, which is empty in a project that has no map.
        pub map: String,
        /// Metres to the right.
        pub x: f64,
        /// Metres down.
        pub y: f64,
        /// The direction in degrees: 0 is right, and 90 is down.
        pub facing: f64,
        /// Metres up, to the floor that is stood on. This is 0 on the project's maps.
        pub z: f64,
    }

    impl Pose {
        /// A pose with these fields, and a `z` of 0.
        pub fn new(map: impl Into<String>, x: f64, y: f64, facing: f64) -> Self {
            Self { map: map.into(), x, y, facing, z: 0.0 }
        }

        /// The same pose on a floor that is `z` metres up.
        #[must_use]
        pub fn with_z(self, z: f64) -> Self {
            Self { z, ..self }
        }
    }
}

impl<A: Copy> Place<A> {
    /// The place with its actor resolved, or `None` if that actor is missing.
    pub(crate) fn cast(self, actor: impl Fn(A) -> Option<ActorIx>) -> Option<Place> {
        Some(match self {
            Self::Actor(who) => Place::Actor(actor(who)?),
            Self::Marker(marker) => Place::Marker(marker),
            Self::Point { map, at } => Place::Point { map, at },
        })
    }
}

impl<'a> ToPublic<'a, public::Place<'a>> for Place {
    fn to_public(&'a self, names: &'a Names) -> public::Place<'a> {
        match self {
            Self::Actor(actor) => public::Place::Actor(actor.to_public(names)),
            Self::Marker(marker) => public::Place::Marker(marker.to_public(names)),
            Self::Point { map, at } => {
                public::Place::Point { map: map.to_public(names), x: at.x, y: at.y }
            }
        }
    }
}

impl ToPublic<'_, public::Pose> for Pose {
    fn to_public(&self, names: &Names) -> public::Pose {
        public::Pose::new(self.map.to_public(names), self.at.x, self.at.y, self.facing.0)
            .with_z(self.z)
    }
}

impl Pose {
    /// A pose on a map's own ground.
    pub(crate) fn new(map: MapIx, at: DVec2, facing: Degrees) -> Self {
        Self { map, at, facing, z: 0.0 }
    }

    /// The origin of the first map, for a camera with nobody to look at.
    pub(crate) fn origin() -> Self {
        Self::new(0.into(), DVec2::ZERO, Degrees(0.0))
    }

    /// Checks a stage's answer. A save cannot hold an infinity, so sums of poses must not make one.
    pub(crate) fn from_public(pose: &public::Pose, names: &Names) -> Result<Self, EvalError> {
        let &public::Pose { map: ref id, x, y, facing, z } = pose;
        let is_fallback_map = id.is_empty() && names.maps.iter().len() == 0;
        let Some(map) = names.maps.find(id).or(is_fallback_map.then_some(Self::origin().map))
        else {
            return Err(EvalError::new(format!("the stage named `{id}`, which is no map")));
        };
        if ![x, y, facing, z].iter().all(|number| number.abs() <= FAR) {
            return Err(EvalError::new("the stage answered with a pose that is out of range"));
        }
        Ok(Self { map, at: DVec2::new(x, y), facing: Degrees(facing), z })
    }
}
