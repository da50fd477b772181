//! A story tree, linked.

use greenroom_model::definitions::{self, Pick, StoryEvent, StoryNode};
use typed_index_collections::TiVec;

use super::{Condition, Linker};
use crate::Dice;
use crate::handles::{Directory, NodeIx, QuestIx};

#[derive(Debug)]
pub(crate) struct Story {
    /// `None` if its file cannot be decoded.
    pub event: Option<StoryEvent>,
    pub root: NodeGroup,
    pub node_ids: Directory<NodeIx>,
    pub nodes: TiVec<NodeIx, Node>,
}

#[derive(Debug)]
pub(crate) struct NodeGroup {
    pub pick: Pick,
    pub among: Vec<NodeIx>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub when: Option<Condition>,
    pub kind: NodeKind,
    /// Made from its id, so that a new node leaves the order in which the others are drawn.
    pub lot: Dice,
}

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
            story.root = story.choice(written.pick, &written.nodes, linker);
        }
        story
    }

    fn choice(&mut self, pick: Pick, nodes: &[StoryNode], linker: &Linker<'_>) -> NodeGroup {
        NodeGroup { pick, among: nodes.iter().filter_map(|node| self.add(node, linker)).collect() }
    }

    /// `None` for a node whose id is taken.
    fn add(&mut self, node: &StoryNode, linker: &Linker<'_>) -> Option<NodeIx> {
        let (when, kind) = match *node {
            StoryNode::Branch { ref when, pick, ref nodes, .. } => {
                (when, NodeKind::Branch(self.choice(pick, nodes, linker)))
            }
            StoryNode::Quest { ref when, ref quest, hours_until_reset, shares_event, .. } => {
                let quest = linker.program.names.quests.find(quest.as_str());
                (when, NodeKind::Quest { quest, hours_until_reset, shares_event })
            }
        };
        let id = node.id().as_str();
        self.node_ids.find(id).is_none().then(|| {
            let when = linker.optional_condition(when, id);
            self.nodes.push(Node { when, kind, lot: Dice::new(0).named(id) });
            self.node_ids.add(id)
        })
    }
}
