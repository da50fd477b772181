use greenroom_describe::described;

use super::{Comment, ReviewStatus};
use crate::ids::{ActorId, AudioPath, MarkerId, PlaceId, RoleId, ScriptId, StepId, Toward};
use crate::text::{Fragment, Namespace, Speech};
use crate::units::Ticks;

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
    Medium,
    Close,
    Wide,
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
