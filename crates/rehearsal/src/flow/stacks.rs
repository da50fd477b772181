//! Puts the nodes that belong together on top of one another: a trigger on what only it starts, a
//! scene on its first choice, and a choice on its options.

use super::{EdgeKind, FlowEdge, FlowGraph, NodeKind};

/// The stacks of a graph. A node that stands alone is a stack of one.
pub(super) struct Stacks {
    /// The nodes of each stack, from the top down. The first stack is the quest's start.
    pub nodes: Vec<Vec<usize>>,
    /// The stack of each node.
    pub of_node: Vec<usize>,
    /// For each node, the one higher in its stack that leads to it.
    parents: Vec<Option<usize>>,
}

impl Stacks {
    pub fn of(graph: &FlowGraph) -> Self {
        let count = graph.nodes.len();
        let mut ways_in = vec![0; count];
        graph.edges.iter().for_each(|edge| ways_in[edge.to] += 1);
        let (mut parents, mut children) = (vec![None; count], vec![Vec::new(); count]);
        for edge in graph.edges.iter().filter(|edge| edge.condition.is_none()) {
            let (above, below) = (graph.nodes[edge.from].kind, graph.nodes[edge.to].kind);
            let is_outcome = matches!(
                below,
                NodeKind::Scene | NodeKind::Cutscene | NodeKind::Stage | NodeKind::Ending(_)
            );
            let fits = (above == NodeKind::Trigger && is_outcome && ways_in[edge.to] == 1)
                || (above == NodeKind::Scene && below == NodeKind::Choice);
            let is_free = parents[edge.to].is_none() && children[edge.from].is_empty();
            if edge.kind == EdgeKind::Offers || (fits && is_free) {
                parents[edge.to] = Some(edge.from);
                children[edge.from].push(edge.to);
            }
        }
        let (mut nodes, mut of_node) = (Vec::new(), vec![0; count]);
        for top in (0..count).filter(|node| parents[*node].is_none()) {
            let (mut stack, mut next) = (vec![top], 0);
            while let Some(&node) = stack.get(next) {
                stack.extend(&children[node]);
                (of_node[node], next) = (nodes.len(), next + 1);
            }
            nodes.push(stack);
        }
        Self { nodes, of_node, parents }
    }

    /// Whether a stack shows this edge without a line. That is so for the edges that hold it
    /// together, and for an option's way back to its own choice.
    pub fn show(&self, graph: &FlowGraph, edge: &FlowEdge) -> bool {
        let comes_back = graph.nodes[edge.from].kind == NodeKind::Option
            && self.parents[edge.from] == Some(edge.to);
        edge.condition.is_none() && (comes_back || self.parents[edge.to] == Some(edge.from))
    }
}
