//! A quest as a graph: what starts, sets or jumps to what. This module draws nothing.

mod folding;
mod layout;
mod links;
mod members;
mod nodes;
mod scenes;
mod stacks;
mod trail;
mod verdicts;
mod waits;

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{Ending, Quest};
use greenroom_model::document::Path;
use greenroom_model::{Address, FileKind, FilePath, Problem, Project};

pub use layout::{FlowLayout, Place, Route, Spacing};
use members::Members;
pub use trail::{Trail, Visit};
pub use verdicts::Verdict;

/// What a node of a flow graph stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// The start of the graph's own quest, or of another.
    Quest,
    /// A node of a story tree, which starts a quest when two actors meet.
    Meeting,
    Trigger,
    Scene,
    Phase,
    /// A phase that only tests a condition, as a script's `<<if>>` does.
    Test,
    /// A phase that offers a choice.
    Choice,
    Option,
    /// The moment at which a scene's `on_end` runs.
    SceneEnd,
    Cutscene,
    Stage,
    /// A stage at which the quest ends. With `None`, it is the highest stage, and none is marked.
    Ending(Option<Ending>),
}

/// A node of a flow graph, with the words that describe it.
#[derive(Clone, Debug)]
pub struct FlowNode {
    /// Where the thing is written. No two nodes of a graph have the same address.
    pub address: Address,
    pub kind: NodeKind,
    pub title: String,
    /// The name of the map, other quest or scene that the thing is in, if no edge shows that.
    pub home: Option<String>,
    /// A phase's first line, or a stage's journal entry.
    pub words: Option<String>,
    /// Each condition, with the word that says what it decides, as in "if gold > 5".
    pub conditions: Vec<String>,
    /// The fragments that do more than the node's edges show.
    pub commands: Vec<String>,
    /// Short facts, such as "once" or "ends the scene".
    pub notes: Vec<String>,
    /// The problems of the thing, and of its parts that have no node. The most severe is first.
    pub problems: Vec<Problem>,
}

/// How one node leads to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    /// A scene goes on to a phase or to its end.
    Continues,
    /// A choice offers an option.
    Offers,
    /// A scene, a cutscene or a quest is started.
    Starts,
    SetsStage,
    /// A signal sets off a trigger.
    Signals,
    /// The target waits for this stage, or for the quest to start.
    Enables,
}

/// An edge of a flow graph. Its ends are positions in [`FlowGraph::nodes`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FlowEdge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    /// When the edge is followed, if not always, as in "if gold > 5".
    pub condition: Option<String>,
}

/// Which of a scene's phases get a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phases {
    /// The phases that offer a choice or have a condition, and those that no other node can stand
    /// for.
    #[default]
    ThatMatter,
    /// All but those that only hold a script's commands and jumps.
    All,
}

/// The flow graph of one quest.
#[derive(Clone, Debug, Default)]
pub struct FlowGraph {
    /// The first node is the start of the quest.
    pub nodes: Vec<FlowNode>,
    pub edges: Vec<FlowEdge>,
    positions: HashMap<Address, usize>,
    /// The phases that have no node, each with the node that stands for it.
    folded: HashMap<Address, usize>,
    /// How many of those would have a node with [`Phases::All`].
    hidden_phases: usize,
}

impl FlowGraph {
    /// The position of the quest's start.
    pub const START: usize = 0;

    /// Returns `None` if the file is not a quest that can be read.
    pub fn of(project: &Project, quest: &FilePath, phases: Phases) -> Option<Self> {
        let definition = project.file(quest)?.definition::<Quest>()?;
        let members = Members::of(project, quest, definition);
        let mut builder = Builder { project, quest, graph: Self::default(), waits: Vec::new() };
        for member in &members.detailed {
            builder.add(member);
            if member.file.kind() == FileKind::Scene {
                builder.add_phases(&member.file, phases, &members.links);
            }
        }
        members.outlined.iter().for_each(|member| builder.add(member));
        for link in &members.links {
            let graph = &mut builder.graph;
            let ends = [&link.from, &link.to].map(|end| graph.node_around(project, end));
            if let [Some(from), Some(to)] = ends {
                let (kind, condition) = (link.kind, link.condition.clone());
                graph.edges.push(FlowEdge { from, to, kind, condition });
            }
        }
        builder.add_waits();
        let (mut graph, mut seen) = (builder.graph, HashSet::new());
        graph.edges.retain(|edge| seen.insert(edge.clone()));
        graph.attach_problems(project);
        graph.name_scenes_of_stray_phases(project);
        Some(graph)
    }

    /// The position of the node that has this very address.
    pub fn position(&self, address: &Address) -> Option<usize> {
        self.positions.get(address).copied()
    }

    /// The position of the node that stands for a value, or for the nearest thing around it.
    pub fn node_around(&self, project: &Project, address: &Address) -> Option<usize> {
        let at = |path| {
            let address = Address { file: address.file.clone(), path };
            self.position(&address).or_else(|| self.folded.get(&address).copied())
        };
        self.position(address).or_else(|| {
            let item = project.file(&address.file)?.document()?.find(&address.path.owner());
            let outward = std::iter::successors(item, |node| node.parent());
            let items = outward.filter_map(|node| node.item_key()).map(Path::item);
            items.chain([Path::root()]).find_map(at)
        })
    }

    pub fn edges_from(&self, node: usize) -> impl Iterator<Item = &FlowEdge> {
        self.edges.iter().filter(move |edge| edge.from == node)
    }

    /// How many more phases would have a node with [`Phases::All`].
    pub fn hidden_phases(&self) -> usize {
        self.hidden_phases
    }

    /// No edge shows which scene a phase is in if nothing leads to the phase.
    fn name_scenes_of_stray_phases(&mut self, project: &Project) {
        let led_to: HashSet<_> = self.edges.iter().map(|edge| edge.to).collect();
        for (position, node) in self.nodes.iter_mut().enumerate() {
            let is_phase = matches!(node.kind, NodeKind::Phase | NodeKind::Test | NodeKind::Choice);
            if is_phase && !led_to.contains(&position) {
                node.home = project.file(&node.address.file).map(|scene| scene.name());
            }
        }
    }

    fn attach_problems(&mut self, project: &Project) {
        let files: HashSet<_> = self.nodes.iter().map(|node| node.address.file.clone()).collect();
        let files = files.iter().filter_map(|file| project.file(file));
        for problem in files.flat_map(|file| file.problems()) {
            if let Some(node) = self.node_around(project, &problem.address()) {
                self.nodes[node].problems.push(problem.clone());
            }
        }
        self.nodes.iter_mut().for_each(|node| node.problems.sort_by_key(Problem::severity));
    }
}

/// A graph that is being built.
struct Builder<'a> {
    project: &'a Project,
    quest: &'a FilePath,
    graph: FlowGraph,
    /// Each node whose condition waits for a stage, with the numbers of the stages that will do.
    waits: Vec<(usize, Vec<u32>)>,
}

impl Builder<'_> {
    fn push(&mut self, node: FlowNode) -> usize {
        let position = self.graph.nodes.len();
        *self.graph.positions.entry(node.address.clone()).or_insert_with(|| {
            self.graph.nodes.push(node);
            position
        })
    }

    fn connect(&mut self, from: usize, to: usize, kind: EdgeKind, condition: Option<String>) {
        self.graph.edges.push(FlowEdge { from, to, kind, condition });
    }
}
