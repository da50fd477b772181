use greenroom_describe::described;

use crate::ids::{NodeId, QuestId};
use crate::text::Condition;

/// A story tree, which chooses a quest to start when two actors meet.
#[described(labelled)]
pub struct Story {
    /// The kind of meeting that the tree answers.
    pub event: StoryEvent,
    /// How one of the nodes is picked.
    #[field(default = Pick::InOrder)]
    pub pick: Pick,
    pub nodes: Vec<StoryNode>,
}

/// The kind of meeting between two actors.
#[described]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum StoryEvent {
    /// One actor passes another who stands still.
    Hello,
    /// One actor has walked up to another to talk.
    Dialogue,
}

/// How a story tree picks among nodes.
#[described]
#[derive(Copy, Eq)]
pub enum Pick {
    /// The first node whose condition is true is picked.
    InOrder,
    /// A node whose condition is true is picked at random.
    Random,
    /// A node is picked at random, but none is picked again until the others that pass have had a turn.
    Shuffle,
}

/// One node of a story tree.
#[described(labelled)]
pub enum StoryNode {
    #[shared]
    Identity { id: NodeId },
    /// Picks among further nodes.
    Branch {
        /// The node can be picked only if this condition is true. `initiator` and `target` are the two actors.
        #[field(label = "Only if")]
        when: Option<Condition>,
        /// How one of the nodes is picked.
        #[field(default = Pick::InOrder)]
        pick: Pick,
        nodes: Vec<StoryNode>,
    },
    /// Starts a quest.
    Quest {
        /// The quest to start.
        quest: QuestId,
        /// The node can be picked only if this condition is true. `initiator` and `target` are the two actors.
        #[field(label = "Only if")]
        when: Option<Condition>,
        /// The game hours that must pass before this node can start its quest again.
        #[field(default = 0.0, range = 0.0..=1e6, unit = "h", label = "Resets after")]
        hours_until_reset: f64,
        /// Other nodes may answer the same event.
        shares_event: bool,
    },
}
