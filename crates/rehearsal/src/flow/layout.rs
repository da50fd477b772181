//! Lays a flow graph out in columns, from left to right.
//!
//! Each node is put level with the highest node that leads to it, or as near below that as there is
//! room. Nothing is optimised over the whole graph, so an edit moves only what comes after it.

use std::collections::HashMap;

use glam::Vec2;
use pathfinding::prelude::{bfs_reach, topological_sort};

use super::{EdgeKind, FlowEdge, FlowGraph};

/// The sizes from which a layout is made.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    pub node_width: f32,
    pub column_gap: f32,
    pub row_gap: f32,
    /// How far below a node's top its edges meet it.
    pub port: f32,
    /// The room that an edge's condition needs above the edge.
    pub label_height: f32,
}

/// Where a node is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub column: usize,
    pub top_left: Vec2,
}

/// The way that an edge takes between the nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// The edge closes a loop, and so runs from right to left.
    pub is_backward: bool,
    /// The left end of the level stretch by which the edge crosses each column, in the order in
    /// which it crosses them. The edge's condition stands above the first.
    pub lanes: Vec<Vec2>,
}

/// The places of a graph's nodes and the routes of its edges, in the graph's own order.
#[derive(Clone, Debug, Default)]
pub struct FlowLayout {
    pub places: Vec<Place>,
    pub routes: Vec<Route>,
}

/// The room that a node or a lane takes in its column.
struct Slot {
    column: usize,
    /// Slots that want the same level are stacked in this order.
    order: usize,
    /// How far the slot reaches above and below its level.
    reach: (f32, f32),
    /// The slots of earlier columns that lead to this one.
    sources: Vec<usize>,
}

impl FlowLayout {
    /// `heights` holds the height of each node.
    pub fn of(graph: &FlowGraph, heights: &[f32], spacing: Spacing) -> Self {
        let backward = backward_edges(graph);
        let columns = columns(graph, &backward);
        let mut slots = Vec::from_iter(columns.iter().zip(heights).enumerate().map(
            |(order, (column, height))| {
                let reach = (spacing.port, height - spacing.port);
                Slot { column: *column, order, reach, sources: Vec::new() }
            },
        ));
        let (mut lanes, mut shared) = (vec![Vec::new(); graph.edges.len()], HashMap::new());
        // A loop's lanes follow what leads to its target, so the forward edges come first.
        for is_backward in [false, true] {
            let edges = graph.edges.iter().zip(&backward).zip(&mut lanes);
            for ((edge, _), lanes) in edges.filter(|((_, own), _)| **own == is_backward) {
                *lanes = add_lanes(&mut slots, &mut shared, edge, is_backward, spacing);
            }
        }
        let levels = levels(&slots, spacing);
        let left_end = |slot: usize| {
            let x = slots[slot].column as f32 * (spacing.node_width + spacing.column_gap);
            Vec2::new(x, levels[slot])
        };
        let places = columns.iter().enumerate().map(|(node, column)| Place {
            column: *column,
            top_left: left_end(node) - Vec2::Y * spacing.port,
        });
        let routes = lanes.into_iter().zip(backward).map(|(lanes, is_backward)| Route {
            is_backward,
            lanes: lanes.into_iter().map(left_end).collect(),
        });
        Self { places: places.collect(), routes: routes.collect() }
    }
}

/// Each node's successors.
fn successors<'a>(count: usize, edges: impl Iterator<Item = &'a FlowEdge>) -> Vec<Vec<usize>> {
    let mut successors = vec![Vec::new(); count];
    edges.for_each(|edge| successors[edge.from].push(edge.to));
    successors
}

/// Whether each edge closes a loop. Of a loop's edges, that is one that only waits, or else the
/// one that the story comes to last.
fn backward_edges(graph: &FlowGraph) -> Vec<bool> {
    let count = graph.nodes.len();
    let mut next = successors(count, graph.edges.iter());
    let mut is_first = vec![true; count];
    graph.edges.iter().for_each(|edge| is_first[edge.to] = edge.to == FlowGraph::START);
    // One more node leads to all the nodes at which the story can begin.
    next.push((0..count).filter(|node| is_first[*node]).collect());
    let mut discovery = vec![usize::MAX; count + 1];
    for (rank, node) in bfs_reach(count, |node| next[*node].clone()).enumerate() {
        discovery[node] = rank;
    }
    let mut edges = Vec::from_iter(graph.edges.iter().enumerate());
    edges
        .sort_by_key(|(_, edge)| (edge.kind == EdgeKind::Enables, discovery[edge.from], edge.from));
    let (mut forward, mut backward) = (vec![Vec::new(); count], vec![false; edges.len()]);
    for (position, edge) in edges {
        backward[position] =
            bfs_reach(edge.to, |node| forward[*node].clone()).any(|node| node == edge.from);
        if !backward[position] {
            forward[edge.from].push(edge.to);
        }
    }
    backward
}

/// Puts each node to the right of all that leads to it. What the quest's start does not lead to
/// stands just before the thing that it leads to.
fn columns(graph: &FlowGraph, backward: &[bool]) -> Vec<usize> {
    let count = graph.nodes.len();
    let mut next = vec![Vec::new(); count];
    for (edge, _) in graph.edges.iter().zip(backward).filter(|(_, is_backward)| !**is_backward) {
        // A condition takes a column of its own.
        next[edge.from].push((edge.to, 1 + usize::from(edge.condition.is_some())));
    }
    let targets = |node: &usize| Vec::from_iter(next[*node].iter().map(|(to, _)| *to));
    let order = topological_sort(&Vec::from_iter(0..count), targets).unwrap_or_default();
    let (mut columns, mut follows_start) = (vec![0; count], vec![false; count]);
    for &node in &order {
        follows_start[node] |= node == FlowGraph::START;
        for &(to, length) in &next[node] {
            columns[to] = columns[to].max(columns[node] + length);
            follows_start[to] |= follows_start[node];
        }
    }
    for &node in order.iter().rev().filter(|node| !follows_start[**node]) {
        let latest = next[node].iter().map(|(to, length)| columns[*to] - length).min();
        columns[node] = latest.unwrap_or(columns[node]);
    }
    columns
}

/// A lane that edges of one look share on their way to one node: that node, the lane's column, and
/// whether the edges run backward and only wait.
type SharedLane = (usize, usize, bool, bool);

/// Gives an edge a slot in each column that it crosses, and returns them in the order of crossing.
fn add_lanes(
    slots: &mut Vec<Slot>,
    shared: &mut HashMap<SharedLane, usize>,
    edge: &FlowEdge,
    is_backward: bool,
    spacing: Spacing,
) -> Vec<usize> {
    let (from, to) = (slots[edge.from].column, slots[edge.to].column);
    let (crossed, labelled, mut sources) = match is_backward {
        true => (to..from + 1, from, slots[edge.to].sources.clone()),
        false => (from + 1..to, from + 1, vec![edge.from]),
    };
    let mut lanes = Vec::new();
    for column in crossed {
        let mut add = |above| {
            slots.push(Slot { column, order: edge.to, reach: (above, 0.0), sources: Vec::new() });
            slots.len() - 1
        };
        let lane = if column == labelled && edge.condition.is_some() {
            add(spacing.label_height)
        } else {
            let key = (edge.to, column, is_backward, edge.kind == EdgeKind::Enables);
            *shared.entry(key).or_insert_with(|| add(0.0))
        };
        slots[lane].sources.extend(std::mem::replace(&mut sources, vec![lane]));
        lanes.push(lane);
    }
    if is_backward {
        lanes.reverse();
    } else {
        slots[edge.to].sources.extend(sources);
    }
    lanes
}

/// The height at which edges meet each slot.
fn levels(slots: &[Slot], spacing: Spacing) -> Vec<f32> {
    let mut by_column = Vec::from_iter(0..slots.len());
    by_column.sort_by_key(|slot| slots[*slot].column);
    let mut levels = vec![0.0; slots.len()];
    for column in by_column.chunk_by(|one, other| slots[*one].column == slots[*other].column) {
        let highest =
            |slot: usize| slots[slot].sources.iter().map(|own| levels[*own]).reduce(f32::min);
        let mut wishes = Vec::from_iter(column.iter().map(|slot| (highest(*slot), *slot)));
        // The start comes first in its column, and anything else that nothing leads to comes last.
        let key = |(wish, slot): &(Option<f32>, usize)| {
            let is_start = slots[*slot].order == FlowGraph::START;
            (wish.unwrap_or(if is_start { 0.0 } else { f32::MAX }), (slots[*slot].order, *slot))
        };
        wishes.sort_by(|one, other| {
            let (one, other) = (key(one), key(other));
            one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))
        });
        let mut free = 0.0_f32;
        for (wish, slot) in wishes {
            let (above, below) = slots[slot].reach;
            levels[slot] = wish.unwrap_or(0.0).max(free + above);
            free = levels[slot] + below + spacing.row_gap;
        }
    }
    levels
}
