use greenroom_describe::described;

use super::{Task, Trigger};
use crate::ids::{
    ActorId, CharacterId, DoorId, ImagePath, LightId, MarkerId, RegionId, WallId, WaterId,
};
use crate::text::Condition;
use crate::units::{Degrees, Metres, Point};

/// A place seen from above, and who is in it at the start.
#[described(labelled)]
pub struct Map {
    /// The map is indoors. A player who passes between indoors and outdoors leaves scenes behind.
    pub interior: bool,
    /// The light everywhere, before any lamp.
    #[field(default = 50.0, range = 0.0..=100.0)]
    pub light: f64,
    /// A background picture to draw the map over.
    pub background: Option<Background>,
    pub walls: Vec<Wall>,
    pub lights: Vec<Light>,
    pub water: Vec<Water>,
    pub regions: Vec<Region>,
    pub markers: Vec<Marker>,
    pub doors: Vec<Door>,
    pub actors: Vec<Actor>,
    /// Triggers that are always active.
    pub triggers: Vec<Trigger>,
}

/// A picture behind a map.
#[described(written = "")]
pub struct Background {
    /// The picture.
    pub image: ImagePath,
    /// Where the picture's top left corner lies.
    pub at: Point,
    /// How wide the picture is on the map.
    #[field(range = 0.01..=crate::units::EXTENT, label = "Width")]
    pub metres_wide: Metres,
}

/// A wall blocks walking, sight and light.
#[described(labelled)]
pub struct Wall {
    pub id: WallId,
    /// The corners, in order.
    pub points: Vec<Point>,
    /// The last corner joins the first.
    pub closed: bool,
    /// A low wall hides only someone who sneaks. Thrown cans fly over it.
    pub low: bool,
}

impl Wall {
    /// How high a wall is.
    pub const FULL_HEIGHT: Metres = Metres(2.5);
    /// How high a low wall is.
    pub const LOW_HEIGHT: Metres = Metres(1.0);

    pub fn height(&self) -> Metres {
        if self.low { Self::LOW_HEIGHT } else { Self::FULL_HEIGHT }
    }
}

/// A lamp or a fire.
#[described(labelled)]
pub struct Light {
    pub id: LightId,
    /// The position on the map.
    pub at: Point,
    /// The distance at which the light has faded to nothing.
    pub radius: Metres,
    /// How much light the lamp adds at its centre.
    #[field(range = 0.0..=100.0)]
    pub level: f64,
    /// The light is out until `set_light` puts it on.
    pub off: bool,
}

/// An area of water. An actor in it makes no sound, and is harder to see.
#[described(labelled)]
pub struct Water {
    pub id: WaterId,
    /// The corners, in order.
    pub points: Vec<Point>,
}

/// An area that conditions can ask about, with `inside`.
#[described(labelled)]
pub struct Region {
    pub id: RegionId,
    /// The corners, in order.
    pub points: Vec<Point>,
}

/// A named spot: somewhere to go, to stand or to put the camera.
#[described(labelled)]
pub struct Marker {
    pub id: MarkerId,
    /// The position on the map.
    pub at: Point,
    /// Which way an actor or the camera faces there: 0 is right, 90 is down.
    #[field(default)]
    pub facing: Degrees,
    /// How much of the map the camera sees from there, top to bottom.
    #[field(default = 10.0, range = 0.01..=crate::units::EXTENT)]
    pub height: Metres,
    /// The focal length of the camera there. A longer lens shows less. If this is left out, it is usually 50 mm.
    #[field(range = *super::LENSES.start()..=*super::LENSES.end(), unit = "mm")]
    pub lens: Option<f64>,
    /// How far above the ground the camera is. If this is left out, it follows from the height.
    #[field(range = 0.05..=crate::units::EXTENT)]
    pub elevation: Option<Metres>,
    /// How far the camera tilts down as it looks along its facing: 0 is level, and 90 is straight down. If this is left out, the camera shows the map from above.
    #[field(range = -90.0..=90.0)]
    pub pitch: Option<Degrees>,
    /// The marker was made for a cutscene. It moves with that cutscene's handle, and the editor removes it when nothing uses it.
    #[field(label = "For a cutscene")]
    pub for_cutscene: bool,
}

/// A doorway in a wall, or a way to a marker, often on another map.
#[described(labelled)]
pub struct Door {
    pub id: DoorId,
    /// The position on the map.
    pub at: Point,
    /// The marker that the door leads to. Without one, the door is a doorway in the wall that it stands on.
    #[field(label = "Leads to")]
    pub to: Option<MarkerId>,
    /// How wide a doorway is.
    #[field(default = 1.0, range = 0.01..=crate::units::EXTENT)]
    pub width: Metres,
    /// The door is locked at the start. Nobody gets through a locked door, or sees through it.
    pub locked: bool,
    /// The player can unlock the door while this condition is true.
    #[field(label = "Unlocks if")]
    pub unlock_if: Option<Condition>,
}

/// One person or animal. The actor whose id is `player` is the player.
#[described(labelled)]
pub struct Actor {
    pub id: ActorId,
    /// The character that the actor is made from.
    pub character: CharacterId,
    /// Where the actor starts.
    pub at: Point,
    /// Which way the actor faces at the start: 0 is right, 90 is down.
    #[field(default)]
    pub facing: Degrees,
    /// Actors in the same group defend each other, and only one of them calls out at a time.
    pub group: Option<String>,
    /// The actor is absent until a command enables it.
    pub disabled: bool,
    /// Your game keeps the actor alive, so Rehearse never kills or disables it.
    pub essential: bool,
    /// The actor's daily routine. Without one, the actor follows its character's routine.
    pub routine: Vec<Task>,
}

impl Actor {
    /// The id of the player's actor.
    pub const PLAYER: &str = "player";
}
