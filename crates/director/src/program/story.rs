//! A story tree, linked.

use greenroom_model::definitions::{self, Pick, StoryEvent, StoryNode};
use typed_index_collections::TiVec;

use super::{Condition, Linker};
use crate::Dice;
use crate::handles::{Directory, NodeIx, QuestIx};

/// A linked story tree.
#[derive(Debug)]
pub(crate) struct Story {
    /// The event that the story answers, or `None` if its file cannot be decoded.
    pub event: Option<StoryEvent>,
    pub root: NodeGroup,
    pub node_ids: Directory<NodeIx>,
    pub nodes: TiVec<NodeIx, Node>,
}

/// Sibling nodes, and how to pick among them.
#[derive(Debug)]
pub(crate) struct NodeGroup {
    pub pick: Pick,
    pub among: Vec<NodeIx>,
}

/// A linked node of a story tree.
#[derive(Debug)]
pub(crate) struct Node {
    pub when: Option<Condition>,
    pub kind: NodeKind,
    /// The key for random ordering. It is made from the node's id, so that a new node does not
    /// reorder the others.
    pub shuffle_key: Dice,
}

/// What a node does when its condition is true.
#[derive(Debug)]
pub(crate) enum NodeKind {
    Branch(NodeGroup),
    Quest { quest: Option<QuestIx>, hours_until_reset: f64, shares_event: bool },
}

impl Story {
    pub(super) fn link(linker: &Linker<'_>) -> Self {
        let mut story = Self {
            event: None,
            root: NodeGroup { pick: Pick::InOrder, among: Vec::new() },
            node_ids: Directory::default(),
            nodes: TiVec::new(),
        };
        if let Some(written) = linker.file.and_then(|file| file.definition::<definitions::Story>())
        {
            story.event = Some(written.event);
            story.root = story.add_group(written.pick, &written.nodes, linker);
        }
        story
    }

    fn add_group(&mut self, pick: Pick, nodes: &[StoryNode], linker: &Linker<'_>) -> NodeGroup {
        NodeGroup { pick, among: nodes.iter().filter_map(|node| self.add(node, linker)).collect() }
    }

    /// Adds a node. Returns `None` if its id is taken.
    fn add(&mut self, node: &StoryNode, linker: &Linker<'_>) -> Option<NodeIx> {
        let (when, kind) = match *node {
            StoryNode::Branch { ref when, pick, ref nodes, .. } => {
                (when, NodeKind::Branch(self.add_group(pick, nodes, linker)))
            }
            StoryNode::Quest { ref when, ref quest, hours_until_reset, shares_event, .. } => {
                let quest = linker.program.names.quests.find(quest.as_str());
                (when, NodeKind::Quest { quest, hours_until_reset, shares_event })
            }
        };
        let id = node.id().as_str();
        self.node_ids.find(id).is_none().then(|| {
            let when = linker.optional_condition(when, id);
            self.nodes.push(Node { when, kind, shuffle_key: Dice::new(0).named(id) });
            self.node_ids.add(id)
        })
    }
}
