//! The nodes and wires of a project's stories, laid out as a tree from left to right.

use std::collections::{HashMap, HashSet};

use egui::{Pos2, Vec2};
use egui_graph::NodeId;
use greenroom_model::definitions::{Pick, Scene, Story, StoryEvent, StoryNode};
use greenroom_model::ids::QuestId;
use greenroom_model::text::Condition;
use greenroom_model::{Address, FileKind, Project, ProjectFile};
use greenroom_ops::order;

use crate::editor::theme::size;

/// The room that each node is given.
pub const CELL: Vec2 = Vec2::new(size::STORY_NODE + 56.0, 100.0);
/// The most scenes without a quest that the graph shows. A quest's menu lists them all.
const LOOSE_SCENES: usize = 6;

/// What a node of the story graph stands for.
pub enum NodeKind {
    Event(StoryEvent),
    Branch,
    Quest(QuestId),
    Scene,
}

/// A node of the story graph, with its text and its position.
pub struct GraphNode {
    pub id: NodeId,
    pub address: Address,
    pub kind: NodeKind,
    pub title: String,
    /// A description of how the node chooses, resets or begins.
    pub description: String,
    pub when: Option<Condition>,
    /// The ids of the nodes before and after it in its list.
    pub neighbours: [Option<String>; 2],
    pub at: Pos2,
}

/// The nodes and wires of the story graph.
#[derive(Default)]
pub struct GraphLayout {
    pub nodes: Vec<GraphNode>,
    pub wires: Vec<(NodeId, NodeId)>,
    rows: usize,
    ids: NodeIds,
}

/// Gives out node ids. egui never frees an id's layers, so a new node reuses a free id.
#[derive(Default)]
struct NodeIds {
    earlier: HashMap<Address, NodeId>,
    taken: HashSet<NodeId>,
    next: u64,
}

impl NodeIds {
    fn after(layout: &GraphLayout) -> Self {
        let earlier =
            HashMap::from_iter(layout.nodes.iter().map(|node| (node.address.clone(), node.id)));
        Self { taken: earlier.values().copied().collect(), earlier, next: 0 }
    }

    fn give(&mut self, address: &Address) -> NodeId {
        self.earlier.remove(address).unwrap_or_else(|| {
            while !self.taken.insert(NodeId(self.next)) {
                self.next += 1;
            }
            NodeId(self.next)
        })
    }
}

fn description(pick: Pick) -> String {
    match pick {
        Pick::InOrder => "the first that passes",
        Pick::Random => "any that passes",
        Pick::Shuffle => "each in turn, shuffled",
    }
    .to_owned()
}

fn scenes(project: &Project) -> impl Iterator<Item = (&ProjectFile, &Scene)> {
    order::files(project.files_of(FileKind::Scene))
        .into_iter()
        .filter_map(|file| Some((file, &**file.definition::<Scene>()?)))
}

impl GraphLayout {
    /// Lays out the graph. Nodes that the earlier layout has keep their ids.
    pub fn of(project: &Project, earlier: Option<&Self>) -> Self {
        let mut layout =
            Self { ids: earlier.map(NodeIds::after).unwrap_or_default(), ..Self::default() };
        for (file, story) in order::files(project.files_of(FileKind::Story))
            .into_iter()
            .filter_map(|file| Some((file, file.definition::<Story>()?)))
        {
            let (row, kind) = (layout.rows, NodeKind::Event(story.event));
            let id = layout
                .add(
                    None,
                    0,
                    Address::root(file.path()),
                    kind,
                    file.name(),
                    description(story.pick),
                )
                .id;
            layout.add_nodes(project, file, &story.nodes, (id, 1));
            layout.rows = layout.rows.max(row + 1);
        }
        let loose = scenes(project).filter(|(_, scene)| scene.quest.is_none()).take(LOOSE_SCENES);
        for (column, (file, _)) in loose.enumerate() {
            layout.add(
                None,
                column + 1,
                Address::root(file.path()),
                NodeKind::Scene,
                file.name(),
                "has no quest".to_owned(),
            );
        }
        layout
    }

    pub fn node(&self, id: NodeId) -> Option<&GraphNode> {
        self.nodes.iter().find(|node| node.id == id)
    }

    pub fn id_of(&self, address: &Address) -> Option<NodeId> {
        Some(self.nodes.iter().find(|node| node.address == *address)?.id)
    }

    fn add(
        &mut self,
        parent: Option<NodeId>,
        column: usize,
        address: Address,
        kind: NodeKind,
        title: String,
        description: String,
    ) -> &mut GraphNode {
        let (id, at) = (
            self.ids.give(&address),
            (Vec2::new(column as f32, self.rows as f32) * CELL).to_pos2(),
        );
        self.wires.extend(parent.map(|parent| (parent, id)));
        self.nodes.push_mut(GraphNode {
            id,
            address,
            kind,
            title,
            description,
            when: None,
            neighbours: [None, None],
            at,
        })
    }

    fn add_nodes(
        &mut self,
        project: &Project,
        file: &ProjectFile,
        nodes: &[StoryNode],
        (parent, column): (NodeId, usize),
    ) {
        for (position, node) in nodes.iter().enumerate() {
            let (row, address) = (self.rows, Address::item(file.path(), node.id()));
            let (kind, title, description, when) = match node {
                StoryNode::Branch { pick, when, .. } => {
                    (NodeKind::Branch, file.item_name(node.id().as_str()), description(*pick), when)
                }
                StoryNode::Quest { quest, when, hours_until_reset, shares_event, .. } => {
                    let title = project
                        .file_with_id(FileKind::Quest, quest.as_str())
                        .map_or_else(|| format!("{quest}?"), ProjectFile::name);
                    let resets = (*hours_until_reset > 0.0)
                        .then(|| format!("again after {hours_until_reset} h"));
                    let facts: Vec<_> = resets
                        .into_iter()
                        .chain(shares_event.then(|| "shares the event".to_owned()))
                        .collect();
                    (NodeKind::Quest(quest.clone()), title, facts.join(", "), when)
                }
            };
            let added = self.add(Some(parent), column, address, kind, title, description);
            let neighbour = |at: Option<usize>| nodes.get(at?).map(|node| node.id().to_string());
            (added.when, added.neighbours) =
                (when.clone(), [neighbour(position.checked_sub(1)), neighbour(Some(position + 1))]);
            let below = (added.id, column + 1);
            match node {
                StoryNode::Branch { nodes, .. } => self.add_nodes(project, file, nodes, below),
                StoryNode::Quest { quest, .. } => self.add_scenes(project, quest, below),
            }
            self.rows = self.rows.max(row + 1);
        }
    }

    fn add_scenes(
        &mut self,
        project: &Project,
        quest: &QuestId,
        (parent, column): (NodeId, usize),
    ) {
        for (file, scene) in
            scenes(project).filter(|(_, scene)| scene.quest.as_ref() == Some(quest))
        {
            let address = Address::root(file.path());
            if let Some(id) = self.id_of(&address) {
                self.wires.push((parent, id));
                continue;
            }
            let description = if scene.begin_on_quest_start {
                "begins with its quest"
            } else {
                "begins by a command"
            };
            self.add(
                Some(parent),
                column,
                address,
                NodeKind::Scene,
                file.name(),
                description.to_owned(),
            );
            self.rows += 1;
        }
    }
}
