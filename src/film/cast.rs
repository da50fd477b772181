//! How each actor looks.

use glam::DVec2;
use greenroom_director::cutscene;
use greenroom_director::stage::{Gait, Posture};
use greenroom_model::definitions::{Actor, Character, Map, Species};
use greenroom_model::text::Colour;
use greenroom_model::units::Degrees;
use greenroom_model::{Kind, Project, Symbol};
use greenroom_render::{Body, Figure, Rgb, Stance};

/// The colours of actors whose character has none.
pub const CAST_COLOURS: [u32; 7] =
    [0xf2a052, 0xb48cf2, 0xe887ad, 0x74c3cf, 0xc5cc66, 0xe57f6d, 0xd9b894];
pub const PLAYER_COLOUR: u32 = 0x4cc38a;
/// The colour of an animal whose character has none.
const FUR: u32 = 0xa9825a;

/// A number that an actor's id always gives, from which its colours are picked.
pub fn colour_number(actor: &str) -> usize {
    actor.bytes().fold(0, |sum, byte| (sum * 33 + usize::from(byte)) % 65_521)
}

/// The id of the character that a map gives an actor.
pub fn character_of<'a>(project: &'a Project, actor: &str) -> Option<&'a str> {
    let map = project.declaring_file(&Symbol::new(Kind::Actor, actor))?.definition::<Map>()?;
    Some(map.actors.iter().find(|own| own.id.as_str() == actor)?.character.as_str())
}

/// An actor who stands still.
pub fn standing(
    project: &Project,
    actor: &str,
    character: Option<&str>,
    (at, facing): (DVec2, Degrees),
) -> Figure {
    let character = character.and_then(|id| project.definition::<Character>(id));
    let body = match character.map_or(Species::Human, |own| own.species) {
        Species::Human => Body::Human,
        Species::Dog => Body::Dog,
        Species::Creature => Body::Deer,
        Species::Monster => Body::Beast,
    };
    let variety = colour_number(actor);
    let usual = match body {
        Body::Human if actor == Actor::PLAYER => PLAYER_COLOUR,
        Body::Human => CAST_COLOURS[variety % CAST_COLOURS.len()],
        Body::Dog | Body::Deer | Body::Beast => FUR,
    };
    let [_, usual @ ..] = usual.to_be_bytes();
    let own: Option<Rgb> = character.and_then(|own| Colour::parse(own.colour.as_ref()?.as_str()));
    Figure {
        at,
        facing: facing.direction(),
        body,
        colour: own.unwrap_or(usual),
        variety,
        stance: Stance::Standing,
        is_speaking: false,
        seconds: 0.0,
    }
}

/// The stance of a member of the cast. Only the game has the animations, so a word of the
/// animation's name picks the nearest stance.
pub fn stance_in_cast(member: &cutscene::Figure) -> Stance {
    let Some(clip) = member.clip.as_ref().filter(|_| !member.walking) else {
        return if member.walking { Stance::Walking } else { Stance::Standing };
    };
    let name = clip.name.to_lowercase();
    let named = name.split(|letter: char| !letter.is_alphabetic()).find_map(|word| match word {
        "idle" | "stand" => Some(Stance::Standing),
        "sit" => Some(Stance::Sitting),
        "crouch" | "kneel" | "sneak" => Some(Stance::Crouching),
        "lie" | "sleep" | "die" | "dead" => Some(Stance::Lying),
        _ => None,
    });
    named.unwrap_or(Stance::Gesturing)
}

pub fn stance_in_world(body: &greenroom_world::Body) -> Stance {
    match (body.posture, body.gait) {
        _ if body.dead => Stance::Lying,
        (Posture::Asleep, _) => Stance::Lying,
        (Posture::Sitting, _) => Stance::Sitting,
        (Posture::Standing, _) if body.sneaking => Stance::Crouching,
        (Posture::Standing, Gait::Walking | Gait::Running) => Stance::Walking,
        (Posture::Standing, Gait::Still) => Stance::Standing,
    }
}

/// Sets a figure in motion. One that has nothing to move stays the same, and so need not be redrawn.
pub fn acting(figure: Figure, stance: Stance, is_speaking: bool, seconds: f64) -> Figure {
    let moves = is_speaking || matches!(stance, Stance::Walking | Stance::Gesturing);
    Figure { stance, is_speaking, seconds: if moves { seconds as f32 } else { 0.0 }, ..figure }
}
