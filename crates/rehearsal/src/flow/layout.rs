//! Lays a flow graph out in columns, from left to right.
//!
//! Nodes that belong together are stacked. Each stack is put level with the highest stack that leads
//! to it, or as near below that as there is room. Nothing is optimised over the whole graph, so an
//! edit moves little but what comes after it.

use std::collections::HashMap;

use glam::Vec2;
use pathfinding::prelude::{bfs_reach, topological_sort};

use super::stacks::Stacks;
use super::{EdgeKind, FlowGraph, NodeKind};

/// The sizes from which a layout is made.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    pub node_width: f32,
    pub column_gap: f32,
    pub row_gap: f32,
    /// How far below a node's top its edges meet it.
    pub port: f32,
    /// The room between a trigger and the node that it stands on. Other stacked nodes touch.
    pub trigger_gap: f32,
}

/// Where a node is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub column: usize,
    /// Nodes with the same number are stacked on one another.
    pub stack: usize,
    pub top_left: Vec2,
}

/// The way that an edge takes between the nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// The edge needs no line, since its ends are stacked.
    pub is_stacked: bool,
    /// The edge closes a loop, and so runs from right to left.
    pub is_backward: bool,
    /// The left end of the level stretch by which the edge crosses each column, in the order in
    /// which it crosses them.
    pub lanes: Vec<Vec2>,
}

/// The places of a graph's nodes and the routes of its edges, in the graph's own order.
#[derive(Clone, Debug, Default)]
pub struct FlowLayout {
    pub places: Vec<Place>,
    pub routes: Vec<Route>,
}

/// An edge that needs a line. Its ends are stacks.
struct Arrow {
    /// The edge's position in the graph.
    edge: usize,
    from: usize,
    to: usize,
    is_wait: bool,
    /// How far below the top of its stack the edge's first node is.
    drop: f32,
}

/// The room that a stack or a lane takes in its column.
struct Slot {
    column: usize,
    /// Slots that want the same level come in this order.
    order: usize,
    /// How far the slot reaches above and below its level.
    reach: (f32, f32),
    /// The slots of earlier columns that lead to this one, each with the drop of its arrow.
    sources: Vec<(usize, f32)>,
}

impl FlowLayout {
    /// `heights` holds the height of each node.
    pub fn of(graph: &FlowGraph, heights: &[f32], spacing: Spacing) -> Self {
        let stacks = Stacks::of(graph);
        let (drops, stack_heights) = measure(graph, &stacks, heights, spacing);
        let drawn = graph.edges.iter().enumerate().filter(|(_, edge)| !stacks.show(graph, edge));
        let arrows = Vec::from_iter(drawn.map(|(position, edge)| Arrow {
            edge: position,
            from: stacks.of_node[edge.from],
            to: stacks.of_node[edge.to],
            is_wait: edge.kind == EdgeKind::Enables,
            drop: drops[edge.from],
        }));
        let is_ending = |node: &usize| matches!(graph.nodes[*node].kind, NodeKind::Ending(_));
        let endings = Vec::from_iter(stacks.nodes.iter().map(|own| own.iter().any(is_ending)));
        let backward = backward_arrows(endings.len(), &arrows);
        let columns = columns(&endings, &arrows, &backward);
        let mut slots = Vec::from_iter(columns.iter().zip(stack_heights).enumerate().map(
            |(order, (column, height))| {
                let reach = (spacing.port, height - spacing.port);
                Slot { column: *column, order, reach, sources: Vec::new() }
            },
        ));
        let (mut lanes, mut shared) = (vec![Vec::new(); arrows.len()], HashMap::new());
        // A loop's lanes follow what leads to its target, so the forward arrows come first.
        for is_backward in [false, true] {
            let arrows = arrows.iter().zip(&backward).zip(&mut lanes);
            for ((arrow, _), lanes) in arrows.filter(|((_, own), _)| **own == is_backward) {
                *lanes = add_lanes(&mut slots, &mut shared, arrow, is_backward);
            }
        }
        let levels = levels(&slots, spacing);
        let left_end = |slot: usize| {
            let x = slots[slot].column as f32 * (spacing.node_width + spacing.column_gap);
            Vec2::new(x, levels[slot])
        };
        let places = stacks.of_node.iter().zip(drops).map(|(&stack, drop)| Place {
            column: columns[stack],
            stack,
            top_left: left_end(stack) + Vec2::Y * (drop - spacing.port),
        });
        let mut routes = vec![Route { is_stacked: true, ..Route::default() }; graph.edges.len()];
        for ((arrow, lanes), is_backward) in arrows.iter().zip(lanes).zip(backward) {
            let lanes = lanes.into_iter().map(left_end).collect();
            routes[arrow.edge] = Route { is_stacked: false, is_backward, lanes };
        }
        Self { places: places.collect(), routes }
    }
}

/// How far below the top of its stack each node is, and how high each stack is.
fn measure(
    graph: &FlowGraph,
    stacks: &Stacks,
    heights: &[f32],
    spacing: Spacing,
) -> (Vec<f32>, Vec<f32>) {
    let mut drops = vec![0.0; heights.len()];
    let stack_heights = Vec::from_iter(stacks.nodes.iter().map(|stack| {
        let (mut bottom, mut gap) = (0.0, 0.0);
        for &node in stack {
            drops[node] = bottom + gap;
            bottom = drops[node] + heights[node];
            gap =
                if graph.nodes[node].kind == NodeKind::Trigger { spacing.trigger_gap } else { 0.0 };
        }
        bottom
    }));
    (drops, stack_heights)
}

/// Each stack's successors.
fn successors<'a>(count: usize, arrows: impl Iterator<Item = &'a Arrow>) -> Vec<Vec<usize>> {
    let mut successors = vec![Vec::new(); count];
    arrows.for_each(|arrow| successors[arrow.from].push(arrow.to));
    successors
}

/// Whether each arrow closes a loop. Of a loop's arrows, that is one that only waits, or else the
/// one that the story comes to last.
fn backward_arrows(count: usize, arrows: &[Arrow]) -> Vec<bool> {
    let mut next = successors(count, arrows.iter());
    let mut is_first = vec![true; count];
    for arrow in arrows.iter().filter(|arrow| arrow.from != arrow.to) {
        is_first[arrow.to] = arrow.to == FlowGraph::START;
    }
    // One more stack leads to all the stacks at which the story can begin.
    next.push((0..count).filter(|stack| is_first[*stack]).collect());
    let mut discovery = vec![usize::MAX; count + 1];
    for (rank, stack) in bfs_reach(count, |stack| next[*stack].clone()).enumerate() {
        discovery[stack] = rank;
    }
    let mut arrows = Vec::from_iter(arrows.iter().enumerate());
    arrows.sort_by_key(|(_, arrow)| (arrow.is_wait, discovery[arrow.from], arrow.from));
    let (mut forward, mut backward) = (vec![Vec::new(); count], vec![false; arrows.len()]);
    for (position, arrow) in arrows {
        backward[position] =
            bfs_reach(arrow.to, |stack| forward[*stack].clone()).any(|stack| stack == arrow.from);
        if !backward[position] {
            forward[arrow.from].push(arrow.to);
        }
    }
    backward
}

/// Puts each stack to the right of all that leads to it. The stacks that hold endings share a
/// column if they can. What the quest's start does not lead to stands just before the thing that it
/// leads to.
fn columns(endings: &[bool], arrows: &[Arrow], backward: &[bool]) -> Vec<usize> {
    let count = endings.len();
    let forward = arrows.iter().zip(backward).filter(|(_, is_backward)| !**is_backward);
    let next = successors(count, forward.map(|(arrow, _)| arrow));
    let all = Vec::from_iter(0..count);
    let order = topological_sort(&all, |stack| next[*stack].clone()).unwrap_or_default();
    let (mut columns, mut follows_start) = (vec![0; count], vec![false; count]);
    for &stack in &order {
        follows_start[stack] |= stack == FlowGraph::START;
        for &to in &next[stack] {
            columns[to] = columns[to].max(columns[stack] + 1);
            follows_start[to] |= follows_start[stack];
        }
    }
    let last_ending = all.iter().filter(|stack| endings[**stack]).map(|own| columns[*own]).max();
    for &stack in order.iter().rev().filter(|stack| endings[**stack] || !follows_start[**stack]) {
        let before_successors = next[stack].iter().map(|to| columns[*to] - 1);
        let latest = before_successors.chain(last_ending.filter(|_| endings[stack])).min();
        columns[stack] = latest.unwrap_or(columns[stack]);
    }
    columns
}

/// A lane that arrows of one look share on their way to one stack: that stack, the lane's column,
/// and whether the arrows run backward and only wait.
type SharedLane = (usize, usize, bool, bool);

/// Gives an arrow a slot in each column that it crosses, and returns them in the order of crossing.
fn add_lanes(
    slots: &mut Vec<Slot>,
    shared: &mut HashMap<SharedLane, usize>,
    arrow: &Arrow,
    is_backward: bool,
) -> Vec<usize> {
    let (from, to) = (slots[arrow.from].column, slots[arrow.to].column);
    let (crossed, mut sources) = match is_backward {
        true => (to..from + 1, slots[arrow.to].sources.clone()),
        false => (from + 1..to, vec![(arrow.from, arrow.drop)]),
    };
    let mut lanes = Vec::new();
    for column in crossed {
        let lane =
            *shared.entry((arrow.to, column, is_backward, arrow.is_wait)).or_insert_with(|| {
                slots.push(Slot {
                    column,
                    order: arrow.to,
                    reach: (0.0, 0.0),
                    sources: Vec::new(),
                });
                slots.len() - 1
            });
        slots[lane].sources.extend(std::mem::replace(&mut sources, vec![(lane, 0.0)]));
        lanes.push(lane);
    }
    if is_backward {
        lanes.reverse();
    } else {
        slots[arrow.to].sources.extend(sources);
    }
    lanes
}

/// The height at which arrows meet the top node of each slot.
fn levels(slots: &[Slot], spacing: Spacing) -> Vec<f32> {
    let mut by_column = Vec::from_iter(0..slots.len());
    by_column.sort_by_key(|slot| slots[*slot].column);
    let mut levels = vec![0.0; slots.len()];
    for column in by_column.chunk_by(|one, other| slots[*one].column == slots[*other].column) {
        // Slots come in the order in which their arrows leave, so that the arrows do not cross.
        // The start comes first in its column, and anything else that nothing leads to comes last.
        let departure = |slot: usize| {
            let heights = slots[slot].sources.iter().map(|(own, drop)| levels[*own] + drop);
            let is_start = slots[slot].order == FlowGraph::START;
            heights.reduce(f32::min).unwrap_or(if is_start { 0.0 } else { f32::MAX })
        };
        let mut column = Vec::from_iter(column.iter().map(|slot| (departure(*slot), *slot)));
        let rank = |slot: usize| (slots[slot].order, slot);
        column
            .sort_by(|one, other| one.0.total_cmp(&other.0).then(rank(one.1).cmp(&rank(other.1))));
        let mut free = 0.0_f32;
        for (_, slot) in column {
            let wish = slots[slot].sources.iter().map(|(own, _)| levels[*own]).reduce(f32::min);
            let (above, below) = slots[slot].reach;
            levels[slot] = wish.unwrap_or(0.0).max(free + above);
            free = levels[slot] + below + spacing.row_gap;
        }
    }
    levels
}
