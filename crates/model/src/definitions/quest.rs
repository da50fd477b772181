use greenroom_describe::described;

use crate::ids::{ActorId, AliasId};
use crate::text::Fragment;

/// A quest owns scenes, remembers how far its story has come, and lends actors to its scenes.
#[described(labelled)]
pub struct Quest {
    /// The quest is running when the game starts.
    pub starts_running: bool,
    /// How many copies of the quest can run at once.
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
    /// The number that `set_stage` and `stage` use.
    pub number: u32,
    /// Commands that run each time the stage is set.
    pub on_set: Option<Fragment>,
}

/// A quest's name for an actor, who is chosen when the quest starts.
#[described(labelled)]
pub struct Alias {
    pub id: AliasId,
    /// Who fills the alias.
    #[field(label = "Filled by")]
    pub fill: Fill,
    /// Who fills the alias in a preview, where no conversation has chosen anyone.
    #[field(label = "In preview")]
    pub preview: Option<ActorId>,
}

/// How an alias gets its actor.
#[described]
pub enum Fill {
    /// Always this actor.
    Actor(ActorId),
    /// Whoever began the conversation that started the quest.
    Initiator,
    /// Whoever was spoken to.
    Target,
}
