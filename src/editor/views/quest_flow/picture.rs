//! A flow graph with its geometry. It is made once for each version of the project.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Pos2, Rect, Stroke, Vec2, pos2, vec2};
use greenroom_model::{FilePath, Project};
use greenroom_rehearsal::flow::{FlowGraph, FlowLayout, Phases, Route, Spacing};

use super::nodes;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::size;

pub const SPACING: Spacing = Spacing {
    node_width: size::FLOW_NODE,
    column_gap: 44.0,
    row_gap: 10.0,
    port: 13.0,
    label_height: 30.0,
};
/// The number of straight pieces in a curve.
const CURVE_PIECES: usize = 12;

/// The line of an edge.
pub struct Wire {
    pub points: Vec<Pos2>,
    pub bounds: Rect,
    /// The room for the edge's condition, if it has one.
    pub label: Option<Rect>,
}

/// A graph, with a rectangle for each node and a line for each edge.
pub struct Picture {
    project: Project,
    phases: Phases,
    pub graph: FlowGraph,
    pub rects: Vec<Rect>,
    pub wires: Vec<Wire>,
    pub bounds: Rect,
}

impl Picture {
    pub fn of(project: &Project, quest: &FilePath, phases: Phases) -> Option<Self> {
        let graph = FlowGraph::of(project, quest, phases)?;
        let heights = Vec::from_iter(graph.nodes.iter().map(nodes::height));
        let layout = FlowLayout::of(&graph, &heights, SPACING);
        let rects = Vec::from_iter(layout.places.iter().zip(heights).map(|(place, height)| {
            let corner = pos2(place.top_left.x, place.top_left.y);
            Rect::from_min_size(corner, vec2(SPACING.node_width, height))
        }));
        let wires = Vec::from_iter(graph.edges.iter().zip(&layout.routes).map(|(edge, route)| {
            let points = line(output(rects[edge.from]), route, input(rects[edge.to]));
            let label = edge.condition.as_ref().and(route.lanes.first()).map(|lane| {
                let room = vec2(SPACING.node_width, SPACING.label_height);
                Rect::from_min_size(pos2(lane.x, lane.y - room.y), room)
            });
            Wire { bounds: Rect::from_points(&points), points, label }
        }));
        let parts = rects.iter().copied().chain(wires.iter().map(|wire| wire.bounds));
        let bounds = parts.reduce(Rect::union)?;
        Some(Self { project: project.clone(), phases, graph, rects, wires, bounds })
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
