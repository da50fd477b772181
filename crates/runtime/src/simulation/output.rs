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
    /// The actor's id.
    pub id: String,
    /// The character that the actor is made from, unless that is missing.
    pub character: Option<String>,
    /// The actor's position and direction.
    pub pose: Pose,
    /// The actor has been killed.
    pub dead: bool,
    /// The actor is absent from the world.
    pub disabled: bool,
    /// The actor is far from the player, and runs no AI.
    pub shrunk: bool,
    /// The actor is sneaking.
    pub sneaking: bool,
    /// How fast the actor moves.
    pub gait: Gait,
    /// Whether the actor stands, sits or sleeps.
    pub posture: Posture,
    /// How alarmed the actor is.
    pub alert_level: AlertLevel,
    /// The spot that the actor looks at.
    pub looks_at: Option<Pose>,
    /// The line that the actor is saying, or else its bark.
    pub speech: Option<String>,
    /// The animation that the actor plays.
    pub clip: Option<String>,
}

impl Actor {
    pub(crate) fn of(id: &str, body: &Body, world: &World) -> Self {
        let names = &world.static_world().program().names;
        let gaze_target = body.gaze().and_then(|gaze| gaze.at);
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
            looks_at: gaze_target.and_then(|place| locate(place, body.spot.map, world)),
            speech: body.speech().map(ToString::to_string),
            clip: body.animation().map(ToString::to_string),
        }
    }
}

/// A voice or a sound that is playing in a [`Simulation`](crate::Simulation).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sound {
    /// A number that identifies the sound for as long as it plays.
    pub id: u64,
    /// The file's path under `audio/`.
    pub audio: String,
    /// Where the sound comes from, or `None` for everywhere.
    pub at: Option<Pose>,
    /// The seconds that have been played.
    pub played: f64,
    /// The sound is paused, because its scene is.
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
