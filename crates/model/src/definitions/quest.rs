use greenroom_describe::described;

use crate::ids::{ActorId, AliasId};
use crate::text::Fragment;

/// Owns scenes, remembers how far the story has come, and lends the scenes its actors.
#[described(labelled)]
pub struct Quest {
    /// It runs from the first moment.
    pub starts_running: bool,
    /// How many times it can run at once.
    #[field(default = 1, range = 1.0..=10_000.0)]
    pub instances: u32,
    /// The points that the story can reach.
    pub stages: Vec<Stage>,
    /// Names for actors, which its scenes can cast.
    pub aliases: Vec<Alias>,
}

/// A point that a quest can reach.
#[described(labelled)]
pub struct Stage {
    /// What `set_stage` and `stage` call it.
    pub number: u32,
    /// Runs each time that the stage is set.
    pub on_set: Option<Fragment>,
}

/// A quest's name for an actor, who is chosen when the quest starts.
#[described(labelled)]
pub struct Alias {
    pub id: AliasId,
    /// Who it is.
    #[field(label = "Filled by")]
    pub fill: Fill,
    /// Who it is in a preview, where no event chooses.
    #[field(label = "In preview")]
    pub preview: Option<ActorId>,
}

#[described]
pub enum Fill {
    /// Always this actor.
    Actor(ActorId),
    /// Whoever began the conversation that started the quest.
    Initiator,
    /// Whoever was spoken to.
    Target,
}
