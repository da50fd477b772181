//! What a cutscene shows at one moment.

use std::sync::Arc;

use greenroom_model::units::Ticks;

use super::{Camera, Pose};
use crate::api;
use crate::declare::ToPublic;
use crate::handles::{ActorIx, Names};

host_types! {
    /// One moment of a cutscene.
    pub struct Frame as Frame {
        /// The cutscene's id.
        cutscene: Arc<str> as String,
        /// The ticks since the cutscene began.
        tick: f64,
        /// The length of the cutscene.
        duration_ticks: Ticks as u32,
        /// The spot at the centre of the view, and the way that the camera faces.
        camera: Camera as Pose => {
            /// The metres of the map that the camera sees, from top to bottom.
            camera_height: f64 = camera.height.0
        } => {
            /// The same camera in three dimensions, on the map of `camera`.
            view: CameraPose = camera.into()
        },
        /// The fade, from 0 for none to 1000 for black.
        fade_permille: f64,
        /// The subtitles, in the order in which they appeared.
        subtitles: Vec<Subtitle> as Vec<Subtitle>,
        /// The cast, in the order of the cutscene's file.
        cast: Vec<Figure> as Vec<Figure>,
        /// In a game, the camera script's first failure so far. The timeline moves the camera in
        /// every frame where the script fails.
        script_error: Option<String>;
        internal driver: CameraDriver,
    }

    /// Words that a cutscene shows.
    pub struct Subtitle as Subtitle {
        /// The speaker, if there is one.
        actor: Option<ActorIx> as Option<String>,
        /// The words, translated and with variables filled in.
        text: Arc<str> as String;
        internal
        /// The id of the timeline's step.
        step: Arc<str>,
    }

    /// A member of a cutscene's cast, at one moment.
    pub struct Figure as Figure {
        /// The id of the role in the cutscene.
        role: Arc<str> as String,
        actor: ActorIx as String,
        pose: Pose as Pose,
        visible: bool,
        walking: bool,
        /// The animation that the actor plays.
        clip: Option<Clip> as Option<String> => {
            /// The tick of the cutscene at which the animation began.
            clip_since: Option<u32> = clip.as_ref().map(|clip| clip.since.0)
        },
    }
}

/// What has put the camera where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CameraDriver {
    /// The camera follows the player, since the timeline has no camera move.
    Player,
    Timeline,
    Shot,
    Script,
}

/// An animation that is playing.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub name: Arc<str>,
    /// The tick of the cutscene at which the animation began.
    pub since: Ticks,
}

impl ToPublic<'_, api::Pose> for Camera {
    fn to_public(&self, names: &Names) -> api::Pose {
        self.pose.to_public(names)
    }
}

impl ToPublic<'_, String> for Clip {
    fn to_public(&self, _: &Names) -> String {
        self.name.to_string()
    }
}
