//! A flow graph with its geometry. It is made once for each version of the project.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Pos2, Rect, Stroke, Vec2, pos2, vec2};
use greenroom_model::{FilePath, Project};
use greenroom_rehearsal::flow::{FlowGraph, FlowLayout, NodeKind, Phases, Route, Spacing};

use super::rows::{self, Row};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::size;

pub const SPACING: Spacing = Spacing {
    node_width: size::FLOW_NODE,
    column_gap: 36.0,
    row_gap: 14.0,
    port: 13.0,
    trigger_gap: 11.0,
};
/// The number of straight pieces in a curve.
const CURVE_PIECES: usize = 12;

/// The line of an edge. An edge whose ends touch has no points.
pub struct Wire {
    pub points: Vec<Pos2>,
    pub bounds: Rect,
    /// The way in which the arrowhead points.
    pub heading: Vec2,
}

/// A graph, with a rectangle for each node and a line for each edge.
pub struct Picture {
    project: Project,
    phases: Phases,
    pub graph: FlowGraph,
    pub rows: Vec<Vec<Row>>,
    pub rects: Vec<Rect>,
    /// For each node, the rectangle around the whole stack that it is in.
    pub stacks: Vec<Rect>,
    /// Whether each node touches another above it, and below it.
    pub joins: Vec<[bool; 2]>,
    pub wires: Vec<Wire>,
    pub bounds: Rect,
}

impl Picture {
    pub fn of(project: &Project, quest: &FilePath, phases: Phases) -> Option<Self> {
        let graph = FlowGraph::of(project, quest, phases)?;
        let rows = rows::of_all(&graph);
        let heights = Vec::from_iter(rows.iter().map(|own| rows::height(own)));
        let layout = FlowLayout::of(&graph, &heights, SPACING);
        let rects = Vec::from_iter(layout.places.iter().zip(heights).map(|(place, height)| {
            let corner = pos2(place.top_left.x, place.top_left.y);
            Rect::from_min_size(corner, vec2(SPACING.node_width, height))
        }));
        let mut members = vec![Vec::new(); rects.len()];
        layout.places.iter().zip(&rects).for_each(|(place, rect)| members[place.stack].push(*rect));
        let (stacks, joins) = (layout.places.iter().zip(&rects))
            .map(|(place, rect)| {
                let others = || members[place.stack].iter().copied();
                let above = others().any(|other| (other.bottom() - rect.top()).abs() < 1.0);
                let below = others().any(|other| (other.top() - rect.bottom()).abs() < 1.0);
                (others().fold(*rect, Rect::union), [above, below])
            })
            .unzip();
        let wires = Vec::from_iter(graph.edges.iter().zip(&layout.routes).map(|(edge, route)| {
            let (from, to) = (rects[edge.from], rects[edge.to]);
            let (points, heading) = if !route.is_stacked {
                let exit =
                    edge.condition.as_ref().and_then(|own| rows::exit(&rows[edge.from], own));
                let start = exit.map_or(output(from), |exit| from.right_top() + Vec2::Y * exit);
                (line(start, route, input(to)), Vec2::RIGHT)
            } else if graph.nodes[edge.from].kind == NodeKind::Trigger {
                (vec![from.center_bottom(), to.center_top()], Vec2::DOWN)
            } else {
                (Vec::new(), Vec2::DOWN)
            };
            Wire { bounds: Rect::from_points(&points), points, heading }
        }));
        let parts = rects.iter().copied().chain(wires.iter().map(|wire| wire.bounds));
        let bounds = parts.reduce(Rect::union)?;
        Some(Self {
            project: project.clone(),
            phases,
            graph,
            rows,
            rects,
            stacks,
            joins,
            wires,
            bounds,
        })
    }

    /// What to bring into sight for a node, the least important first: the stack with all that it
    /// leads to, the stack, and the node.
    pub fn surroundings(&self, node: usize) -> [Rect; 3] {
        let stack = self.stacks[node];
        let onward = self.graph.edges.iter().filter(|edge| self.stacks[edge.from] == stack);
        [onward.fold(stack, |all, edge| all.union(self.rects[edge.to])), stack, self.rects[node]]
    }

    pub fn is_of(&self, project: &Project, phases: Phases) -> bool {
        self.project.is_same(project) && self.phases == phases
    }

    /// The nodes that stand for what is selected.
    pub fn selected(&self, panel: &PanelContext<'_>) -> Vec<usize> {
        let items = panel.selection.items().iter();
        items.filter_map(|item| self.graph.node_around(&self.project, item)).collect()
    }
}

pub fn input(node: Rect) -> Pos2 {
    node.left_top() + Vec2::Y * SPACING.port
}

pub fn output(node: Rect) -> Pos2 {
    node.right_top() + Vec2::Y * SPACING.port
}

/// The line from one node, through an edge's lanes, to another node.
fn line(start: Pos2, route: &Route, end: Pos2) -> Vec<Pos2> {
    let (mut points, mut at, mut heading) = (vec![start], start, 1.0);
    let along = if route.is_backward { -1.0 } else { 1.0 };
    for lane in &route.lanes {
        let (left, right) = (pos2(lane.x, lane.y), pos2(lane.x + SPACING.node_width, lane.y));
        let (near, far) = if route.is_backward { (right, left) } else { (left, right) };
        points.extend(curve((at, heading), (near, along)));
        points.push(far);
        (at, heading) = (far, along);
    }
    points.extend(curve((at, heading), (end, 1.0)));
    points
}

/// The points of a curve after its first. It leaves and arrives level, each time heading right for
/// 1 and left for -1.
pub fn curve((from, leaving): (Pos2, f32), (to, arriving): (Pos2, f32)) -> Vec<Pos2> {
    if from.y == to.y {
        return vec![to];
    }
    let reach = Vec2::X * (0.5 * (to.x - from.x).abs()).max(0.55 * SPACING.column_gap);
    let controls = [from, from + reach * leaving, to - reach * arriving, to];
    let shape =
        CubicBezierShape::from_points_stroke(controls, false, Color32::TRANSPARENT, Stroke::NONE);
    (1..=CURVE_PIECES).map(|piece| shape.sample(piece as f32 / CURVE_PIECES as f32)).collect()
}
