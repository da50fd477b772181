use greenroom_describe::described;
use indexmap::IndexMap;

use super::{Line, Task};
use crate::text::{BarkKind, Colour};
use crate::units::{Degrees, Percent, Speed};

/// What a kind of person or animal is like. Actors on a map are made from it.
#[described(labelled)]
pub struct Character {
    /// Decides how it reacts to a decoy.
    #[field(default = Species::Human)]
    pub species: Species,
    /// Warns, searches for and attacks the player.
    pub hostile: bool,
    /// Its skill at hiding, and at finding those who hide.
    #[field(default = 30.0, range = 0.0..=100.0)]
    pub sneak: f64,
    /// The weight of its boots: heavier is louder.
    #[field(default = 0.0, range = 0.0..=1000.0)]
    pub boots: f64,
    /// Makes no sound in the Edwards model.
    pub barefoot: bool,
    /// The width of its view cone.
    #[field(default = 190.0, range = 0.0..=360.0, label = "View")]
    pub view_degrees: Degrees,
    /// How fast it walks.
    #[field(default = 1.4)]
    pub walk_speed: Speed,
    /// How fast it runs.
    #[field(default = 4.0)]
    pub run_speed: Speed,
    /// How much of its sight it has lost.
    #[field(default)]
    pub blindness: Percent,
    /// How much harder it is to see.
    #[field(default)]
    pub chameleon: Percent,
    /// Sees as if there were three times the light.
    pub night_eye: bool,
    /// Cannot be detected.
    pub invisible: bool,
    /// Its colour on the map and the board.
    pub colour: Option<Colour>,
    /// What it calls out, by occasion.
    pub barks: IndexMap<BarkKind, Vec<Line>>,
    /// The day of those of its actors that have no routine of their own.
    pub routine: Vec<Task>,
}

impl Default for Character {
    fn default() -> Self {
        super::all_defaults()
    }
}

#[described]
#[derive(Copy, Eq)]
pub enum Species {
    /// Comments on a decoy, and goes to look.
    Human,
    /// Growls at a decoy, and goes to look.
    Monster,
    /// A monster that tracks whoever threw the decoy.
    Dog,
    /// Flees from decoys and from the player.
    Creature,
}
