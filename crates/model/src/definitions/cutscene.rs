use greenroom_describe::described;

use crate::ids::{ActorId, AudioPath, MarkerId, PlaceId, RoleId, ScriptId, StepId, Toward};
use crate::text::{Fragment, Namespace, Speech};
use crate::units::Ticks;

/// A stretch of time in which the camera and a cast follow a timeline.
#[described(labelled)]
pub struct Cutscene {
    /// What it is called.
    pub name: String,
    /// The key of its name in exported files.
    pub name_key: Option<String>,
    /// Stands before its ids in exported files, if not the project's.
    pub namespace: Option<Namespace>,
    /// How long it is.
    #[field(range = 1.0..=i32::MAX as f64, label = "Lasts")]
    pub duration_ticks: Ticks,
    /// Whether the player may skip it.
    #[field(default = Skip::Allowed)]
    pub skip: Skip,
    /// A script that steers the camera. The timeline stands in wherever it fails.
    pub camera_script: Option<ScriptId>,
    /// Stands before its script's id in exported files, if not the cutscene's namespace.
    pub script_namespace: Option<Namespace>,
    /// Runs when it ends or is skipped.
    pub on_end: Option<Fragment>,
    pub cast: Vec<CastMember>,
    pub places: Vec<ScenePlace>,
    pub staging: Vec<SceneStep>,
    pub timeline: Vec<VisualStep>,
    /// The markers that have another namespace than the cutscene's in exported files.
    pub foreign_markers: Vec<ForeignMarker>,
}

/// A marker that belongs to another package of the game.
#[described]
pub struct ForeignMarker {
    /// Which.
    pub marker: MarkerId,
    /// Stands before it in exported files.
    pub namespace: Namespace,
}

#[described]
#[derive(Copy, Eq)]
pub enum Skip {
    Allowed,
    Never,
}

/// A part in a cutscene.
#[described(labelled, written = "Role")]
pub struct CastMember {
    pub id: RoleId,
    /// Who plays it.
    pub actor: ActorId,
    /// Stands before the actor's id in exported files, if not the cutscene's namespace.
    pub namespace: Option<Namespace>,
}

/// A cutscene's own name for a marker.
#[described(labelled, written = "Place")]
pub struct ScenePlace {
    pub id: PlaceId,
    /// Where it is.
    pub marker: MarkerId,
}

/// What the cast does, and the shots of it.
#[described(labelled)]
pub enum SceneStep {
    #[shared]
    Timing {
        id: StepId,
        /// When it begins.
        #[field(label = "At")]
        at_ticks: Ticks,
    },
    /// Puts a role at a place.
    Put { role: RoleId, place: PlaceId },
    /// Walks a role to a place.
    Walk {
        #[field(label = "Lasts")]
        duration_ticks: Ticks,
        role: RoleId,
        place: PlaceId,
    },
    /// Turns a role toward another, or toward a place.
    Face { role: RoleId, toward: Toward },
    /// Plays an animation.
    Animate {
        #[field(label = "Lasts")]
        duration_ticks: Ticks,
        role: RoleId,
        /// The game's name for it.
        clip: String,
    },
    /// Shows or hides a role.
    Show { role: RoleId, visible: bool },
    /// Plays a sound.
    Sound { audio: AudioPath },
    /// Tells the game something.
    Signal { signal: String },
    /// Centres the camera on a role.
    Shot {
        #[field(label = "Lasts")]
        duration_ticks: Ticks,
        role: RoleId,
        /// How near the camera comes.
        #[field(default = Framing::Medium)]
        framing: Framing,
    },
}

impl SceneStep {
    pub fn duration(&self) -> Option<Ticks> {
        match self {
            Self::Walk { duration_ticks, .. }
            | Self::Animate { duration_ticks, .. }
            | Self::Shot { duration_ticks, .. } => Some(*duration_ticks),
            _ => None,
        }
    }
}

#[described]
#[derive(Copy, Eq)]
pub enum Framing {
    Medium,
    Close,
    Wide,
}

/// What the viewer sees besides the cast.
#[described(labelled)]
pub enum VisualStep {
    #[shared]
    Timing {
        id: StepId,
        /// When it begins.
        #[field(label = "At")]
        at_ticks: Ticks,
        /// How long it takes.
        #[field(label = "Lasts")]
        duration_ticks: Ticks,
    },
    /// Moves the camera from one marker to another.
    Camera {
        from: MarkerId,
        to: MarkerId,
        /// How it speeds up and slows down.
        #[field(default = Easing::Linear)]
        easing: Easing,
    },
    /// Fades to or from black.
    Fade {
        /// How black it begins.
        #[field(range = 0.0..=1000.0, unit = "‰", label = "From")]
        from_permille: u32,
        /// How black it ends.
        #[field(range = 0.0..=1000.0, unit = "‰", label = "To")]
        to_permille: u32,
    },
    /// Shows words.
    Subtitle {
        /// The words. `{variable}` is filled in.
        text: Speech,
        /// Who says them.
        role: Option<RoleId>,
        /// Its id in translation sheets, if that is not made from its file and its own id.
        key: Option<String>,
        /// The recording of it.
        audio: Option<AudioPath>,
    },
}

#[described]
#[derive(Copy, Eq)]
pub enum Easing {
    /// At one speed.
    Linear,
    /// Slow at both ends.
    Smooth,
    /// Slow at first.
    In,
    /// Slow at last.
    Out,
}
