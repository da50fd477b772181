use greenroom_describe::described;
use indexmap::IndexMap;

use super::{Line, Task};
use crate::text::{BarkKind, Colour};
use crate::units::{Degrees, Percent, Speed};

/// What a kind of person or animal is like. Actors on a map are made from it.
#[described(labelled)]
pub struct Character {
    /// The species decides how the actor reacts to a decoy.
    #[field(default = Species::Human)]
    pub species: Species,
    /// The actor warns, searches for and attacks the player.
    pub hostile: bool,
    /// The actor's skill at hiding, and at finding those who hide.
    #[field(default = 30.0, range = 0.0..=100.0)]
    pub sneak: f64,
    /// The weight of the actor's boots. Heavier boots are louder.
    #[field(default = 0.0, range = 0.0..=1000.0)]
    pub boots: f64,
    /// The actor's steps make no sound. Only the Edwards detection model uses this.
    pub barefoot: bool,
    /// The width of the actor's view cone.
    #[field(default = 190.0, range = 0.0..=360.0, label = "View")]
    pub view_degrees: Degrees,
    /// How fast the actor walks.
    #[field(default = 1.4)]
    pub walk_speed: Speed,
    /// How fast the actor runs.
    #[field(default = 4.0)]
    pub run_speed: Speed,
    /// How much of its sight the actor has lost.
    #[field(default)]
    pub blindness: Percent,
    /// How much harder the actor is to see.
    #[field(default)]
    pub chameleon: Percent,
    /// The actor sees as if there were three times the light.
    pub night_eye: bool,
    /// Nobody can detect the actor.
    pub invisible: bool,
    /// The actor's colour on the map and the board.
    pub colour: Option<Colour>,
    /// Short lines that the actor calls out, listed by occasion.
    pub barks: IndexMap<BarkKind, Vec<Line>>,
    /// The daily routine of each actor of this character that has no routine of its own.
    pub routine: Vec<Task>,
}

impl Default for Character {
    fn default() -> Self {
        super::all_defaults()
    }
}

/// The kind of creature that a character is.
#[described]
#[derive(Copy, Eq)]
pub enum Species {
    /// A human comments on a decoy, and goes to look.
    Human,
    /// A monster growls at a decoy, and goes to look.
    Monster,
    /// A dog is a monster that also tracks whoever threw the decoy.
    Dog,
    /// A creature flees from decoys and from the player.
    Creature,
}
