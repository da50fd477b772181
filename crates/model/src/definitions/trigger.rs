use greenroom_describe::described;

use super::Actor;
use crate::ids::{MarkerId, RegionId, Someone, TriggerId};
use crate::text::{Condition, Fragment};

/// Commands that run when something happens.
#[described(labelled)]
pub struct Trigger {
    pub id: TriggerId,
    /// What sets the trigger off.
    pub on: TriggerEvent,
    /// The actor who enters or leaves the region.
    #[field(default = Someone::from(Actor::PLAYER))]
    pub who: Someone,
    /// The trigger fires only if this condition is true at that moment.
    #[field(label = "Only if")]
    pub when: Option<Condition>,
    /// The trigger fires only once. A quest's trigger fires once each time that the quest runs.
    pub once: bool,
    /// The commands.
    pub run: Fragment,
}

/// What sets a trigger off.
#[described]
pub enum TriggerEvent {
    /// The player talks to this actor.
    #[variant(label = "The player talks to…")]
    Talk(Someone),
    /// The trigger's actor enters this region.
    #[variant(label = "Entering…")]
    Enter(RegionId),
    /// The trigger's actor leaves this region.
    #[variant(label = "Leaving…")]
    Leave(RegionId),
    /// The player uses this marker.
    #[variant(label = "The player uses…")]
    Use(MarkerId),
    /// A scene, a cutscene or the game sends the signal of this name.
    #[variant(label = "The signal…")]
    Signal(String),
    /// This condition turns true, or is true when the trigger becomes active.
    #[variant(label = "A condition turns true…")]
    When(Condition),
}
