use greenroom_describe::described;

use crate::ids::{NodeId, QuestId};
use crate::text::Condition;

/// Chooses a quest when two actors meet.
#[described(labelled)]
pub struct Story {
    /// The kind of meeting that it answers.
    pub event: StoryEvent,
    /// How it chooses among its nodes.
    #[field(default = Pick::InOrder)]
    pub pick: Pick,
    pub nodes: Vec<StoryNode>,
}

#[described]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum StoryEvent {
    /// One actor passes another who stands still.
    Hello,
    /// One actor has walked up to another to talk.
    Dialogue,
}

#[described]
#[derive(Copy, Eq)]
pub enum Pick {
    /// The first node that passes.
    InOrder,
    /// Any node that passes.
    Random,
    /// Any that passes and has not been used, until none of those is left.
    Shuffle,
}

#[described(labelled)]
pub enum StoryNode {
    #[shared]
    Identity { id: NodeId },
    /// A choice among further nodes.
    Branch {
        /// It passes only if this holds. `initiator` and `target` are the two actors.
        #[field(label = "Only if")]
        when: Option<Condition>,
        /// How it chooses among its nodes.
        #[field(default = Pick::InOrder)]
        pick: Pick,
        nodes: Vec<StoryNode>,
    },
    /// Starts a quest.
    Quest {
        /// Which.
        quest: QuestId,
        /// It passes only if this holds. `initiator` and `target` are the two actors.
        #[field(label = "Only if")]
        when: Option<Condition>,
        /// The game hours before it can start its quest again.
        #[field(default = 0.0, range = 0.0..=1e6, unit = "h", label = "Resets after")]
        hours_until_reset: f64,
        /// Other nodes may answer the same event.
        shares_event: bool,
    },
}
