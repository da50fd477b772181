//! Where things are, and what there is to see and hear of a simulation.

use greenroom_director::handles::{MapIx, Names};
use greenroom_director::{cutscene, stage};
use greenroom_world::{Body, World};

use crate::{AlertLevel, Gait, Posture};

/// A spot on a map, and a direction.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The map's id. It is empty in a project that has no map.
    pub map: String,
    /// Metres to the right.
    pub x: f64,
    /// Metres down.
    pub y: f64,
    /// In degrees: 0 is right, and 90 is down.
    pub facing: f64,
}

impl Pose {
    /// A pose with these fields.
    pub fn new(map: impl Into<String>, x: f64, y: f64, facing: f64) -> Self {
        Self { map: map.into(), x, y, facing }
    }

    pub(crate) fn of(cutscene::Pose { map, at, facing }: cutscene::Pose, names: &Names) -> Self {
        Self::new(map_id(map, names), at.x, at.y, facing.0)
    }
}

pub(crate) fn map_id(map: MapIx, names: &Names) -> &str {
    names.maps.get(map).map_or("", |id| id)
}

/// Somewhere to go, or to look.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place<'a> {
    /// Wherever this actor is.
    Actor(&'a str),
    /// A marker, which [`Project::marker`](crate::Project::marker) finds.
    Marker(&'a str),
    /// A bare point.
    #[non_exhaustive]
    Point {
        /// With none, it is on the map of whatever it is compared with or given to.
        map: Option<&'a str>,
        /// Metres to the right.
        x: f64,
        /// Metres down.
        y: f64,
    },
}

impl<'a> Place<'a> {
    pub(crate) fn of(place: stage::Place, names: &'a Names) -> Self {
        match place {
            stage::Place::Actor(actor) => Self::Actor(names.actors.id(actor)),
            stage::Place::Marker(marker) => Self::Marker(names.markers.id(marker)),
            stage::Place::Point { map, at } => {
                Self::Point { map: map.map(|map| map_id(map, names)), x: at.x, y: at.y }
            }
        }
    }
}

/// One actor of a [`Simulation`](crate::Simulation), at one tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor {
    /// Its id.
    pub id: String,
    /// The character that it is made from, unless that is missing.
    pub character: Option<String>,
    /// Where it is.
    pub pose: Pose,
    /// It has been killed.
    pub dead: bool,
    /// It is absent from the world.
    pub disabled: bool,
    /// It is far from the player, and runs no AI.
    pub shrunk: bool,
    /// It sneaks.
    pub sneaking: bool,
    /// How fast it goes.
    pub gait: Gait,
    /// Whether it stands, sits or sleeps.
    pub posture: Posture,
    /// How alarmed it is.
    pub alert_level: AlertLevel,
    /// The spot that it looks at.
    pub looks_at: Option<Pose>,
    /// The line that it is saying, or else what it calls out.
    pub speech: Option<String>,
    /// The animation that it plays.
    pub clip: Option<String>,
}

impl Actor {
    pub(crate) fn of(id: &str, body: &Body, world: &World) -> Self {
        let (names, at) = (&world.static_world().program().names, body.spot.at);
        let regard = body.gaze().and_then(|gaze| gaze.at);
        Self {
            id: id.to_owned(),
            character: body.character.map(|character| names.characters.id(character).to_string()),
            pose: Pose::new(map_id(body.spot.map, names), at.x, at.y, body.facing.0),
            dead: body.dead,
            disabled: body.disabled,
            shrunk: body.is_shrunk(),
            sneaking: body.sneaking,
            gait: Gait::of(body.gait),
            posture: Posture::of(body.posture),
            alert_level: AlertLevel::of(body.alertness.level),
            looks_at: regard.and_then(|place| locate(place, body.spot.map, world)),
            speech: body.speech().map(ToString::to_string),
            clip: body.animation().map(ToString::to_string),
        }
    }
}

/// A voice or a sound that is playing in a [`Simulation`](crate::Simulation).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// The same from its start to its end, and no other's meanwhile.
    pub id: u64,
    /// Its file's path under `audio/`.
    pub audio: String,
    /// Where it comes from, if not from everywhere.
    pub at: Option<Pose>,
    /// The seconds of it that have been played.
    pub played: f64,
    /// It stands still, since its scene is paused.
    pub held: bool,
}

impl Sound {
    pub(crate) fn of(sound: &greenroom_world::Sound, world: &World) -> Self {
        Self {
            id: sound.ticket.0,
            audio: sound.audio.to_string(),
            at: sound
                .at
                .and_then(|place| locate(place, world.static_world().fallback_map(), world)),
            played: sound.played.seconds().0,
            held: sound.held,
        }
    }
}

fn locate(place: stage::Place, map: MapIx, world: &World) -> Option<Pose> {
    let (spot, names) = (world.locate(place, map)?, &world.static_world().program().names);
    Some(Pose::new(map_id(spot.map, names), spot.at.x, spot.at.y, 0.0))
}
