//! What a game draws and plays of a simulation.

use greenroom_director::declare::ToPublic;
use greenroom_director::handles::{MapIx, Names};
use greenroom_director::stage;
use greenroom_world::{Body, Spot, World};
use serde::Serialize;

use crate::{AlertLevel, Gait, Pose, Posture};

/// One actor of a [`Simulation`](crate::Simulation), at one tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
        let names = &world.static_world().program().names;
        let regard = body.gaze().and_then(|gaze| gaze.at);
        Self {
            id: id.to_owned(),
            character: body.character.map(|character| names.characters.id(character).to_string()),
            pose: pose(body.spot, body.facing.0, names),
            dead: body.dead,
            disabled: body.disabled,
            shrunk: body.is_shrunk(),
            sneaking: body.sneaking,
            gait: body.gait.to_public(names),
            posture: body.posture.to_public(names),
            alert_level: body.alertness.level.to_public(names),
            looks_at: regard.and_then(|place| locate(place, body.spot.map, world)),
            speech: body.speech().map(ToString::to_string),
            clip: body.animation().map(ToString::to_string),
        }
    }
}

/// A voice or a sound that is playing in a [`Simulation`](crate::Simulation).
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    Some(pose(world.locate(place, map)?, 0.0, &world.static_world().program().names))
}

fn pose(spot: Spot, facing: f64, names: &Names) -> Pose {
    Pose::new(spot.map.to_public(names), spot.at.x, spot.at.y, facing)
}
