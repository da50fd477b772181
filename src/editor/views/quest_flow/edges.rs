//! Paints the edges of a flow graph.

use egui::{Painter, Pos2, Shape, Stroke, Ui, Vec2};
use greenroom_rehearsal::flow::EdgeKind;

use super::Canvas;
use super::nodes::LEAST_ZOOM_FOR_TEXT;
use crate::editor::theme::Colours;

/// How much an edge stands out. The stronger ones are painted on top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Emphasis {
    Plain,
    /// One of the edge's ends is selected.
    Selected,
    /// The run has taken the edge.
    Followed,
}

pub fn paint(ui: &Ui, colours: &Colours, canvas: &Canvas<'_>) {
    let (picture, zoom) = (canvas.picture, canvas.camera.zoom);
    let (to_screen, in_sight) = (canvas.camera.to_screen(), canvas.camera.in_sight().expand(40.0));
    let edges = picture.graph.edges.iter().zip(&picture.wires).enumerate();
    let edges = edges.filter(|(_, (_, wire))| wire.bounds.intersects(in_sight));
    let mut edges = Vec::from_iter(edges.map(|(position, (edge, wire))| {
        let emphasis = if canvas.trail.is_some_and(|trail| trail.followed[position]) {
            Emphasis::Followed
        } else if canvas.selected.contains(&edge.from) || canvas.selected.contains(&edge.to) {
            Emphasis::Selected
        } else {
            Emphasis::Plain
        };
        (emphasis, edge, wire)
    }));
    edges.sort_by_key(|(emphasis, ..)| *emphasis);
    for (emphasis, edge, wire) in edges {
        let is_wait = edge.kind == EdgeKind::Enables;
        let (width, colour) = match emphasis {
            Emphasis::Plain => (1.5, colours.muted),
            Emphasis::Selected => (1.8, colours.text),
            Emphasis::Followed => (3.0, colours.accent),
        };
        let stroke = Stroke::new(width * zoom.max(0.8) * if is_wait { 0.75 } else { 1.0 }, colour);
        let is_seen =
            |one: &Pos2, other: &Pos2| in_sight.intersects(egui::Rect::from_two_pos(*one, *other));
        for stretch in wire.points.chunk_by(is_seen).filter(|stretch| stretch.len() > 1) {
            let points = Vec::from_iter(stretch.iter().map(|point| to_screen * *point));
            if is_wait && zoom >= LEAST_ZOOM_FOR_TEXT {
                ui.painter().extend(Shape::dashed_line(&points, stroke, 5.0, 4.0));
            } else {
                ui.painter().line(points, stroke);
            }
        }
        if let Some(tip) = wire.points.last().filter(|_| zoom >= LEAST_ZOOM_FOR_TEXT) {
            arrowhead(ui.painter(), to_screen * *tip, wire.heading * zoom.max(0.7), stroke);
        }
    }
}

/// Paints the head of an arrow. The length of `heading` is the head's scale.
pub fn arrowhead(painter: &Painter, tip: Pos2, heading: Vec2, stroke: Stroke) {
    let (base, side) = (tip - heading * 8.0, heading.rot90() * 4.5);
    painter.add(Shape::convex_polygon(
        vec![tip, base - side, base + side],
        stroke.color,
        Stroke::NONE,
    ));
}
