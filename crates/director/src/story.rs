//! The state of the story trees, and the path that the latest event took through each.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};

use crate::handles::{ActorIx, NodeIx, StoryIx};

/// The two actors of a story event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pair<A = ActorIx> {
    pub initiator: A,
    pub target: A,
}

impl<A> Pair<A> {
    pub fn both(self) -> [A; 2] {
        [self.initiator, self.target]
    }
}

/// The path that an event took through one story.
#[derive(Clone, Debug, PartialEq)]
pub struct StoryPath {
    pub at: Ticks,
    pub pair: Pair,
    /// Each node that was tried, by id. A branch comes after its own nodes.
    pub tried: Vec<(Arc<str>, NodeOutcome)>,
}

/// What happened when an event tried a story's node.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeOutcome {
    /// The node started its quest, or a node under it did.
    Passed,
    /// This condition was false.
    Condition(Arc<str>),
    NoSpareInstance,
    NotReset {
        hours_left: f64,
    },
    /// No node under this branch passed.
    NoNodePassed,
    /// The node's quest is missing or has errors.
    Broken,
}

impl StoryPath {
    /// Returns `None` for a node that the event did not reach.
    pub fn outcome(&self, node: &str) -> Option<&NodeOutcome> {
        self.tried.iter().find(|(id, _)| **id == *node).map(|(_, outcome)| outcome)
    }
}

/// The state of all story trees.
#[derive(Clone, Debug, Default)]
pub(crate) struct StoryState {
    pub is_complex_scene: bool,
    pub nodes: BTreeMap<(StoryIx, NodeIx), NodeMemory>,
    /// The number of events that each actor has sent, which seeds the next event's `chance`.
    pub events_sent: BTreeMap<ActorIx, u64>,
    /// The latest path through each story. Only the editor uses these, so they are not saved.
    pub paths: BTreeMap<StoryIx, Arc<StoryPath>>,
}

/// What a story remembers about one node.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NodeMemory {
    /// A shuffle has picked the node since its last reset.
    pub is_used: bool,
    /// The game hours that had passed when the node last started its quest.
    pub started_at: Option<f64>,
}
