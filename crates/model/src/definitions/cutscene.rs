use greenroom_describe::described;

use super::{Comment, ReviewStatus};
use crate::ids::{ActorId, AudioPath, MarkerId, PlaceId, RoleId, ScriptId, StepId, Toward};
use crate::text::{Fragment, Namespace, Speech};
use crate::units::Ticks;

/// The focal lengths that a camera can have, in millimetres.
pub const LENSES: std::ops::RangeInclusive<f64> = 4.0..=2000.0;

/// A stretch of time in which the camera and a cast follow a timeline.
#[described(labelled)]
pub struct Cutscene {
    /// The cutscene's name.
    pub name: String,
    /// The key of the cutscene's name in exported files.
    pub name_key: Option<String>,
    /// The prefix of the cutscene's ids in exported files. If this is left out, the project's is used.
    pub namespace: Option<Namespace>,
    /// How long the cutscene lasts.
    #[field(range = 1.0..=i32::MAX as f64, label = "Lasts")]
    pub duration_ticks: Ticks,
    /// Whether the player may skip the cutscene.
    #[field(default = Skip::Allowed)]
    pub skip: Skip,
    /// A script that steers the camera. If the script fails, the timeline's camera is used.
    pub camera_script: Option<ScriptId>,
    /// The prefix of the script's id in exported files. If this is left out, the cutscene's is used.
    pub script_namespace: Option<Namespace>,
    /// Commands that run when the cutscene ends or is skipped.
    pub on_end: Option<Fragment>,
    pub cast: Vec<CastMember>,
    pub places: Vec<ScenePlace>,
    pub staging: Vec<SceneStep>,
    pub timeline: Vec<VisualStep>,
    /// The markers whose namespace in exported files is not the cutscene's.
    pub foreign_markers: Vec<ForeignMarker>,
}

/// A marker that belongs to another package of the game.
#[described]
pub struct ForeignMarker {
    /// The marker.
    pub marker: MarkerId,
    /// The prefix of the marker's id in exported files.
    pub namespace: Namespace,
}

/// Whether the player may skip a cutscene.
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
    /// The actor who plays the role.
    pub actor: ActorId,
    /// The prefix of the actor's id in exported files. If this is left out, the cutscene's is used.
    pub namespace: Option<Namespace>,
}

/// A cutscene's own name for a marker.
#[described(labelled, written = "Place")]
pub struct ScenePlace {
    pub id: PlaceId,
    /// The marker that the place stands for.
    pub marker: MarkerId,
}

/// One step of a cutscene's staging: something that the cast does, or a shot of it.
#[described(labelled)]
pub enum SceneStep {
    #[shared]
    Timing {
        id: StepId,
        /// When the step begins.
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
        /// The role finds a way round the walls. Otherwise it walks in a straight line.
        around_walls: bool,
    },
    /// Turns a role toward another, or toward a place.
    Face { role: RoleId, toward: Toward },
    /// Plays an animation.
    Animate {
        #[field(label = "Lasts")]
        duration_ticks: Ticks,
        role: RoleId,
        /// The name of the animation in your game.
        clip: String,
    },
    /// Shows or hides a role.
    Show { role: RoleId, visible: bool },
    /// Plays a sound.
    Sound { audio: AudioPath },
    /// Tells the game something.
    Signal { signal: String },
    /// Aims the camera at a role, wherever the role stands.
    Shot {
        #[field(label = "Lasts")]
        duration_ticks: Ticks,
        role: RoleId,
        /// How near the camera comes.
        #[field(default = Framing::Medium)]
        framing: Framing,
        /// The second role: the one that the first is talking to.
        #[field(label = "With")]
        other: Option<RoleId>,
        /// How high the camera is. If this is left out, a close, medium or wide shot looks straight down, and any other is at eye level.
        angle: Option<ShotAngle>,
        /// Whether the camera is to the role's left or right, as the role looks at the second role. If this is left out, the camera stays on the side of the last shot of the two.
        side: Option<ShotSide>,
        /// The focal length. The camera moves to keep the size of the shot. If this is left out, the lens suits the framing.
        #[field(range = *LENSES.start()..=*LENSES.end(), unit = "mm")]
        lens: Option<f64>,
    },
}

impl SceneStep {
    pub fn duration(&self) -> Option<Ticks> {
        match self {
            Self::Walk { duration_ticks, .. }
            | Self::Animate { duration_ticks, .. }
            | Self::Shot { duration_ticks, .. } => Some(*duration_ticks),
            Self::Put { .. }
            | Self::Face { .. }
            | Self::Show { .. }
            | Self::Sound { .. }
            | Self::Signal { .. } => None,
        }
    }
}

/// How much a shot shows around its role.
#[described]
#[derive(Copy, Eq)]
pub enum Framing {
    /// The role from the waist up.
    Medium,
    /// The role's head and shoulders.
    #[variant(label = "Close-up")]
    Close,
    /// The role from head to foot, with those who are near.
    Wide,
    /// The role, seen past the shoulder of the second role.
    OverTheShoulder,
    /// Both roles, seen from the side.
    #[variant(label = "Two-shot")]
    TwoShot,
}

impl Framing {
    /// Whether the shot needs a second role.
    pub fn is_of_two(self) -> bool {
        match self {
            Self::Medium | Self::Close | Self::Wide => false,
            Self::OverTheShoulder | Self::TwoShot => true,
        }
    }

    /// The angle of a shot that names none.
    pub fn usual_angle(self) -> ShotAngle {
        if self.is_of_two() { ShotAngle::EyeLevel } else { ShotAngle::Overhead }
    }
}

/// How high the camera of a shot is.
#[described]
#[derive(Copy, Eq)]
pub enum ShotAngle {
    /// The camera is as high as the role's eyes.
    EyeLevel,
    /// The camera looks down at the role.
    High,
    /// The camera looks up at the role.
    Low,
    /// The camera looks straight down at the map.
    Overhead,
}

/// A side of the line from a shot's role to its second role.
#[described]
#[derive(Copy, Eq)]
pub enum ShotSide {
    /// The camera is to the role's right, so the role looks to the right of the picture.
    Right,
    /// The camera is to the role's left, so the role looks to the left of the picture.
    Left,
}

impl ShotSide {
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Right => Self::Left,
            Self::Left => Self::Right,
        }
    }
}

/// One step of a cutscene's timeline: a camera move, a fade or a subtitle.
#[described(labelled)]
pub enum VisualStep {
    #[shared]
    Timing {
        id: StepId,
        /// When the step begins.
        #[field(label = "At")]
        at_ticks: Ticks,
        /// How long this takes.
        #[field(label = "Lasts")]
        duration_ticks: Ticks,
    },
    /// Moves the camera from one marker to another.
    Camera {
        from: MarkerId,
        to: MarkerId,
        /// How the camera speeds up and slows down.
        #[field(default = Easing::Linear)]
        easing: Easing,
        /// An easing of your own, which is used in place of the named one.
        #[field(label = "Own easing")]
        easing_curve: Option<EasingCurve>,
        /// Markers that the camera passes on its way, along a smooth curve.
        through: Vec<MarkerId>,
    },
    /// Fades to or from black.
    Fade {
        /// How dark the picture is at the start. Black is 100%, which a file writes as 1000.
        #[field(range = 0.0..=1000.0, unit = "‰", label = "From")]
        from_permille: u32,
        /// How dark the picture is at the end. Black is 100%, which a file writes as 1000.
        #[field(range = 0.0..=1000.0, unit = "‰", label = "To")]
        to_permille: u32,
    },
    /// Shows words.
    Subtitle {
        /// The words. `{gold}` is replaced by the value of the variable `gold`.
        text: Speech,
        /// The role that says the words.
        role: Option<RoleId>,
        /// The line's id in translation sheets. If this is left out, the id is `file.line`.
        key: Option<String>,
        /// The recording of the line.
        audio: Option<AudioPath>,
        /// How far the work on the line has come. This does not affect play.
        #[field(label = "Review status")]
        status: Option<ReviewStatus>,
        /// The team's comments on the line.
        comments: Vec<Comment>,
    },
}

/// How a camera move speeds up and slows down.
#[described]
#[derive(Copy, Eq)]
pub enum Easing {
    /// The camera keeps one speed.
    Linear,
    /// The camera is slow at both ends.
    Smooth,
    /// The camera starts slowly.
    In,
    /// The camera ends slowly.
    Out,
}

/// An easing as a Bézier curve from (0, 0) to (1, 1), like `cubic-bezier` in CSS. Along x is the share of the time, and along y the share of the way.
#[described(written = "")]
#[derive(Copy)]
pub struct EasingCurve {
    /// The share of the time at the first handle.
    #[field(default = 0.33, range = 0.0..=1.0, label = "Start time")]
    pub x1: f64,
    /// The share of the way at the first handle.
    #[field(default = 0.0, range = 0.0..=1.0, label = "Start way")]
    pub y1: f64,
    /// The share of the time at the second handle.
    #[field(default = 0.67, range = 0.0..=1.0, label = "End time")]
    pub x2: f64,
    /// The share of the way at the second handle.
    #[field(default = 1.0, range = 0.0..=1.0, label = "End way")]
    pub y2: f64,
}
