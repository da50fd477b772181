use greenroom_describe::described;

use super::Task;
use crate::ids::{
    ActorId, CharacterId, DoorId, ImagePath, LightId, MarkerId, RegionId, WallId, WaterId,
};
use crate::units::{Degrees, Metres, Point};

/// A place seen from above, and who is in it at the start.
#[described(labelled)]
pub struct Map {
    /// Indoors. Passing between indoors and outdoors leaves scenes behind.
    pub interior: bool,
    /// The light everywhere, before any lamp.
    #[field(default = 50.0, range = 0.0..=100.0)]
    pub light: f64,
    /// A picture to trace.
    pub background: Option<Background>,
    pub walls: Vec<Wall>,
    pub lights: Vec<Light>,
    pub water: Vec<Water>,
    pub regions: Vec<Region>,
    pub markers: Vec<Marker>,
    pub doors: Vec<Door>,
    pub actors: Vec<Actor>,
}

#[described(written = "")]
pub struct Background {
    /// The picture.
    pub image: ImagePath,
    /// Where its top left corner lies.
    pub at: Point,
    /// How wide it is on the map.
    #[field(range = 0.01..=crate::units::EXTENT, label = "Width")]
    pub metres_wide: Metres,
}

/// Stops feet, sight and light.
#[described(labelled)]
pub struct Wall {
    pub id: WallId,
    /// Its corners, in order.
    pub points: Vec<Point>,
    /// The last corner joins the first.
    pub closed: bool,
    /// Hides only someone who sneaks. Cans fly over it.
    pub low: bool,
}

/// A lamp or a fire.
#[described(labelled)]
pub struct Light {
    pub id: LightId,
    /// Where it is.
    pub at: Point,
    /// Where it has faded to nothing.
    pub radius: Metres,
    /// The light that it adds at its centre.
    #[field(range = 0.0..=100.0)]
    pub level: f64,
}

/// Whoever is in it makes no sound, and is harder to see.
#[described(labelled)]
pub struct Water {
    pub id: WaterId,
    /// Its corners, in order.
    pub points: Vec<Point>,
}

/// An area that conditions can ask about, with `inside`.
#[described(labelled)]
pub struct Region {
    pub id: RegionId,
    /// Its corners, in order.
    pub points: Vec<Point>,
}

/// A named spot: somewhere to go, to stand or to put the camera.
#[described(labelled)]
pub struct Marker {
    pub id: MarkerId,
    /// Where it is.
    pub at: Point,
    /// Which way an actor or the camera faces there: 0 is right, 90 is down.
    #[field(default)]
    pub facing: Degrees,
    /// How much of the map the camera sees from there, top to bottom.
    #[field(default = 10.0, range = 0.01..=crate::units::EXTENT)]
    pub height: Metres,
    /// It was made for a cutscene. The editor moves it with that cutscene's handle, and removes it when nothing uses it any more.
    #[field(label = "For a cutscene")]
    pub for_cutscene: bool,
}

/// A way to a marker, often on another map.
#[described(labelled)]
pub struct Door {
    pub id: DoorId,
    /// Where it is.
    pub at: Point,
    /// Where it leads.
    #[field(label = "Leads to")]
    pub to: MarkerId,
}

/// One person or animal. The one whose id is `player` is the hero.
#[described(labelled)]
pub struct Actor {
    pub id: ActorId,
    /// What it is like.
    pub character: CharacterId,
    /// Where it starts.
    pub at: Point,
    /// Which way it faces at the start: 0 is right, 90 is down.
    #[field(default)]
    pub facing: Degrees,
    /// Members of a group stand up for each other, and let one of them do the talking.
    pub group: Option<String>,
    /// Absent until something enables it.
    pub disabled: bool,
    /// Its day. Without one, it follows its character's.
    pub routine: Vec<Task>,
}

impl Actor {
    /// The id of the hero.
    pub const PLAYER: &str = "player";
}
