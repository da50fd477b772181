use greenroom_describe::described;

use crate::ids::{MarkerId, Place, Someone, TaskId};
use crate::text::Condition;
use crate::units::{Metres, Seconds, TimeOfDay};

/// Something that an actor does with its feet.
#[described]
pub enum Package {
    /// Goes to a place, and is done on arriving.
    Travel {
        /// Where it goes.
        to: Place,
        /// Runs rather than walks.
        run: bool,
    },
    /// Walks from marker to marker.
    Patrol {
        /// The markers, in order.
        route: Vec<MarkerId>,
        /// Starts over after the last marker, and so is never done.
        #[field(default = true)]
        repeat: bool,
        /// How long it stands at each marker.
        #[field(default)]
        pause: Seconds,
    },
    /// Leads someone to a place, and is done on arriving.
    Escort {
        /// Whom it leads.
        who: Someone,
        /// Where it leads them.
        to: Place,
        /// It waits while they are further behind than this.
        #[field(default = 6.0)]
        wait_distance: Metres,
    },
    /// Keeps up with someone. Never done.
    Follow {
        /// Whom it follows.
        who: Someone,
        /// How near it keeps.
        #[field(default = 2.0)]
        distance: Metres,
    },
    /// Runs away, and is done when far enough.
    Flee {
        /// What it runs from.
        from: Place,
        /// How far is far enough.
        #[field(default = 20.0)]
        distance: Metres,
    },
    /// Stands for a while, and is then done.
    Wait {
        /// How long.
        #[field(label = "Lasts")]
        seconds: Seconds,
    },
    /// Goes to a marker and stands there. Never done.
    Stand {
        /// Where. Without it: in a scene where it is, in a routine where it was placed.
        at: Option<MarkerId>,
    },
    /// Idles about. Never done.
    Sandbox {
        /// Around where. Without it: in a scene where it is, in a routine where it was placed.
        at: Option<MarkerId>,
        /// How far it strays.
        radius: Metres,
    },
    /// Goes to a marker and sits down. Never done.
    Sit {
        /// Where. Without it: in a scene where it is, in a routine where it was placed.
        at: Option<MarkerId>,
    },
    /// Goes to a marker and sleeps. Never done.
    Sleep {
        /// Where. Without it: in a scene where it is, in a routine where it was placed.
        at: Option<MarkerId>,
    },
    /// Something that only the game can do. In a preview, the actor stands.
    Custom {
        /// What the game calls it.
        name: String,
        /// How long it takes in a preview. Without it, it is never done.
        done_after: Option<Seconds>,
    },
}

impl Package {
    /// Whether it ever reaches "done".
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

/// Part of an actor's day. It does the first task whose hours and condition hold.
#[described(labelled)]
pub struct Task {
    pub id: TaskId,
    /// From when until when, wrapping at midnight. Without them, all day.
    pub hours: Option<(TimeOfDay, TimeOfDay)>,
    /// It is chosen only while this holds.
    #[field(label = "Only if")]
    pub when: Option<Condition>,
    /// What the actor does.
    #[field(label = "Does")]
    pub package: Package,
    /// The actor may start, and be drawn into, random conversations.
    pub conversations: bool,
}
