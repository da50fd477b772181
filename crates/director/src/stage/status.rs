//! How a stage reports the progress of a package.

use greenroom_model::units::{Metres, Seconds, Ticks};
use serde::{Deserialize, Serialize};

use super::FAR;
use crate::handles::ActorIx;

/// The progress of a package, as saves hold it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Running(Remaining),
    Blocked(Obstacle),
    Done,
}

/// What is left of a package. The package makes progress when either part reaches a new low.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remaining {
    pub distance: Metres,
    pub time: Ticks,
}

/// Why a package is blocked. Only the editor shows this, so a game is not asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    NoPath,
    /// An escort waits for the actor whom it leads.
    WaitingFor(ActorIx),
    Fighting,
    /// The actor is investigating something, or running from it.
    Alerted,
    /// A later package of the same scene controls the actor.
    OtherPackage,
}

pub(crate) mod public {
    /// The progress of a package.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub enum Status {
        /// The package is under way. Its scene is `stalled` once neither figure has fallen for long.
        Running {
            /// The metres that are left to go, or 0.
            metres: f64,
            /// The seconds that are left to wait, or 0.
            seconds: f64,
        },
        /// The package cannot go on for now.
        Blocked,
        /// The package is complete.
        Done,
    }
}

impl Status {
    /// Converts a game's report. A save cannot hold an infinity, so the distance is limited.
    pub fn from_public(status: public::Status) -> Self {
        match status {
            public::Status::Running { metres, seconds } => Self::Running(Remaining {
                distance: Metres(if metres.abs() <= FAR { metres } else { FAR }),
                time: Seconds(seconds).ticks(),
            }),
            public::Status::Blocked => Self::Blocked(Obstacle::NoPath),
            public::Status::Done => Self::Done,
        }
    }
}
