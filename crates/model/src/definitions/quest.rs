use greenroom_describe::described;

use super::{Comment, ReviewStatus, Trigger};
use crate::ids::{ActorId, AliasId};
use crate::text::{Fragment, Speech};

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
    /// The triggers that are active while the quest runs.
    pub triggers: Vec<Trigger>,
}

impl Quest {
    /// The stages at which the quest ends. If none is marked, the highest stage is the ending.
    pub fn endings(&self) -> impl Iterator<Item = &Stage> {
        let is_any_marked = self.stages.iter().any(|stage| stage.ending.is_some());
        let highest = self.stages.iter().max_by_key(|stage| stage.number);
        let marked = self.stages.iter().filter(|stage| stage.ending.is_some());
        marked.chain(highest.filter(|_| !is_any_marked))
    }
}

/// A point that a quest can reach.
#[described(labelled)]
pub struct Stage {
    /// The number that `set_stage` and `stage` use.
    pub number: u32,
    /// Commands that run each time the stage is set.
    pub on_set: Option<Fragment>,
    /// The entry that the player's journal gains when the stage is set.
    pub journal: Option<Speech>,
    /// The entry's id in translation sheets. If this is left out, the id is `quest.number`.
    pub key: Option<String>,
    /// The story ends well or badly at this stage. An ending does not stop the quest.
    pub ending: Option<Ending>,
    /// How far the work on the journal entry has come. This does not affect play.
    #[field(label = "Review status")]
    pub status: Option<ReviewStatus>,
    /// The team's comments on the journal entry.
    pub comments: Vec<Comment>,
}

/// How a quest's story ends.
#[described]
#[derive(Copy, Eq)]
pub enum Ending {
    Success,
    Failure,
}

/// A quest's name for an actor, who is chosen when the quest starts.
#[described(labelled)]
pub struct Alias {
    pub id: AliasId,
    /// Who fills the alias.
    #[field(label = "Filled by")]
    pub fill: Fill,
    /// Who fills the alias in a preview, where no conversation or game has chosen anyone.
    #[field(label = "In preview")]
    pub preview: Option<ActorId>,
}

impl Alias {
    /// The actor who fills the alias when `start_quest` starts its quest.
    pub fn usual_actor(&self) -> Option<&ActorId> {
        match &self.fill {
            Fill::Actor(actor) => Some(actor),
            Fill::Game => self.preview.as_ref(),
            Fill::Initiator | Fill::Target => None,
        }
    }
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
    /// Whoever your game names when it starts the quest. If it names nobody, the preview's actor.
    Game,
}

impl Fill {
    /// Whether only a story's event can fill the alias.
    pub fn needs_an_event(&self) -> bool {
        match self {
            Self::Initiator | Self::Target => true,
            Self::Actor(_) | Self::Game => false,
        }
    }
}
