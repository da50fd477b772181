//! What the story trees remember, and what they tell of the last event that each one met.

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

/// The way that an event took through one story.
#[derive(Clone, Debug, PartialEq)]
pub struct StoryPath {
    pub at: Ticks,
    pub pair: Pair,
    /// The id of each node that was tried, a branch after its own nodes.
    pub tried: Vec<(Arc<str>, NodeOutcome)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NodeOutcome {
    /// It started its quest, or a node under it did.
    Passed,
    /// This condition was false.
    Condition(Arc<str>),
    NoSpareInstance,
    NotReset {
        hours_left: f64,
    },
    /// No node under this branch passed.
    NoNodePassed,
    /// Its quest is missing or has errors.
    Broken,
}

impl StoryPath {
    /// `None` for a node that the event did not reach.
    pub fn outcome(&self, node: &str) -> Option<&NodeOutcome> {
        self.tried.iter().find(|(id, _)| **id == *node).map(|(_, verdict)| verdict)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StoryState {
    pub is_complex_scene: bool,
    pub nodes: BTreeMap<(StoryIx, NodeIx), NodeMemory>,
    /// How many events each actor has sent, which is its place in its own stream of chances.
    pub events_sent: BTreeMap<ActorIx, u64>,
    /// Only for show, and so not saved.
    pub paths: BTreeMap<StoryIx, Arc<StoryPath>>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NodeMemory {
    /// A shuffle has drawn it since the last refill.
    pub is_used: bool,
    /// The game hours that had passed when it last started its quest.
    pub started_at: Option<f64>,
}
