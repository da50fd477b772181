use greenroom_describe::described;

use crate::ids::{MarkerId, Place, Someone, TaskId};
use crate::text::Condition;
use crate::units::{Degrees, Metres, Seconds, TimeOfDay};

/// Where an actor goes, and what it does there.
#[described]
pub enum Package {
    /// Goes to a place, and is done on arriving.
    Travel {
        /// Where the actor goes.
        to: Place,
        /// The actor runs rather than walks.
        run: bool,
    },
    /// Walks from marker to marker.
    Patrol {
        /// The markers, in order.
        route: Vec<MarkerId>,
        /// The actor starts over after the last marker, so the patrol is never done.
        #[field(default = true)]
        repeat: bool,
        /// How long the actor stands at each marker.
        #[field(default)]
        pause: Seconds,
        /// What the actor does at each marker, in the order of the route.
        stops: Vec<PatrolStop>,
    },
    /// Leads someone to a place, and is done on arriving.
    Escort {
        /// Whom the actor leads.
        who: Someone,
        /// Where the actor leads them.
        to: Place,
        /// The actor waits while they are further behind than this.
        #[field(default = 6.0)]
        wait_distance: Metres,
    },
    /// Keeps up with someone, and is never done.
    Follow {
        /// Whom the actor follows.
        who: Someone,
        /// How near the actor keeps.
        #[field(default = 2.0)]
        distance: Metres,
    },
    /// Runs away, and is done when far enough.
    Flee {
        /// What the actor runs from.
        from: Place,
        /// How far is far enough.
        #[field(default = 20.0)]
        distance: Metres,
    },
    /// Stands for a while, and is then done.
    Wait {
        /// How long the wait lasts.
        #[field(label = "Lasts")]
        seconds: Seconds,
    },
    /// Goes to a marker and stands there, and is never done.
    Stand {
        /// The marker. Without one, the actor stays where it is in a scene, and goes to its starting position in a routine.
        at: Option<MarkerId>,
    },
    /// Wanders about, and is never done.
    Sandbox {
        /// The marker to idle around. Without one, the actor uses where it is in a scene, and its starting position in a routine.
        at: Option<MarkerId>,
        /// How far the actor wanders.
        radius: Metres,
    },
    /// Goes to a marker and sits down, and is never done.
    Sit {
        /// The marker. Without one, the actor stays where it is in a scene, and goes to its starting position in a routine.
        at: Option<MarkerId>,
    },
    /// Goes to a marker and sleeps, and is never done.
    Sleep {
        /// The marker. Without one, the actor stays where it is in a scene, and goes to its starting position in a routine.
        at: Option<MarkerId>,
    },
    /// Something that only the game can do. In a preview, the actor stands.
    Custom {
        /// The name of the package in your game.
        name: String,
        /// How long the package takes in a preview. If this is left out, it is never done.
        done_after: Option<Seconds>,
    },
}

/// What an actor does at one marker of a patrol.
#[described(written = "")]
pub struct PatrolStop {
    /// How long the actor stands here. If this is left out, the patrol's pause applies.
    pub pause: Option<Seconds>,
    /// Which way the actor faces here: 0 is right, 90 is down. If this is left out, the actor does not turn.
    pub facing: Option<Degrees>,
}

impl Package {
    /// Whether the package is ever done.
    pub fn can_finish(&self) -> bool {
        match self {
            Self::Travel { .. } | Self::Escort { .. } | Self::Flee { .. } | Self::Wait { .. } => {
                true
            }
            Self::Patrol { repeat, .. } => !repeat,
            Self::Custom { done_after, .. } => done_after.is_some(),
            Self::Follow { .. }
            | Self::Stand { .. }
            | Self::Sandbox { .. }
            | Self::Sit { .. }
            | Self::Sleep { .. } => false,
        }
    }
}

/// Part of an actor's day. The actor does the first task whose hours and condition fit.
#[described(labelled)]
pub struct Task {
    pub id: TaskId,
    /// The start and end of the task. They may wrap around midnight. Without hours, the task fits all day.
    pub hours: Option<(TimeOfDay, TimeOfDay)>,
    /// The task is chosen only while this condition is true.
    #[field(label = "Only if")]
    pub when: Option<Condition>,
    /// What the actor does.
    #[field(label = "Does")]
    pub package: Package,
    /// The actor may start, and be drawn into, random conversations.
    pub conversations: bool,
}
