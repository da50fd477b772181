//! What lies under the actors: the grid, water, regions, light and walls.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Shape, Stroke, vec2};
use greenroom_model::units::Point;
use greenroom_world::Spot;

use super::camera::{MapTransform, bounds};
use super::senses::fan;
use super::{Canvas, doors};
use crate::editor::state::overlays::Overlay;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};

/// The most lights that are drawn. Each is clipped by the walls in every frame.
const MOST_LIGHTS: usize = 48;
/// Grid lines are at least this many points apart.
const GRID: f32 = 36.0;
/// A dashed outline longer than this many points is drawn whole, since most of it is out of sight.
const LONGEST_DASHED: f32 = 20_000.0;

/// The corners of a shape on the screen, if any of it is in sight.
fn outline(canvas: &Canvas<'_>, id: &str, points: &[Point]) -> Option<Vec<Pos2>> {
    let moved =
        points.iter().enumerate().map(|(corner, point)| canvas.preview.moved(id, corner, point.0));
    let corners: Vec<Pos2> = moved.map(|point| canvas.transform.to_screen(point)).collect();
    Rect::from_points(&corners)
        .expand(size::GAP)
        .intersects(canvas.transform.rect)
        .then_some(corners)
}

fn ink(panel: &PanelContext<'_>, canvas: &Canvas<'_>, id: &str, usual: Color32) -> Color32 {
    if canvas.is_selected(panel, id) { panel.colours.text } else { usual }
}

pub fn paint_floor(panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
    let (painter, colours) = (&canvas.painter, panel.colours);
    grid(panel, canvas);
    let Some((_, map)) = canvas.source else { return };
    for water in &map.water {
        if let Some(corners) = outline(canvas, water.id.as_str(), &water.points) {
            painter.add(filled(&corners, colours.water));
            painter.add(Shape::closed_line(
                corners,
                (1.0, ink(panel, canvas, water.id.as_str(), colours.water)),
            ));
        }
    }
    for region in &map.regions {
        if let Some(corners) = outline(canvas, region.id.as_str(), &region.points) {
            painter.add(filled(&corners, colours.gesture.gamma_multiply(0.07)));
            line(
                canvas,
                corners,
                true,
                Stroke::new(1.0, ink(panel, canvas, region.id.as_str(), colours.gesture)),
                true,
            );
        }
    }
    let Some((world, handle)) = canvas.world.filter(|_| canvas.overlays.has(Overlay::Light)) else {
        return;
    };
    let lights = map
        .lights
        .iter()
        .filter(|light| canvas.is_lit(light))
        .map(|light| (light, canvas.preview.moved(light.id.as_str(), 0, light.at.0)));
    let in_sight = lights.filter(|(light, at)| {
        canvas
            .transform
            .rect
            .expand(canvas.transform.points(light.radius.0))
            .contains(canvas.transform.to_screen(*at))
    });
    for (light, at) in in_sight.take(MOST_LIGHTS) {
        let mut edge = world.static_world().light_outline(Spot { map: handle, at }, light.radius);
        edge.extend(edge.first().copied());
        painter.add(fan(
            canvas,
            at,
            &edge,
            light.radius,
            colours.light.gamma_multiply(light.level as f32 / 150.0),
        ));
    }
}

/// How thick walls are drawn, in points.
pub(super) fn wall_width(canvas: &Canvas<'_>) -> f32 {
    canvas.transform.points(0.3).clamp(2.0, 8.0)
}

pub fn paint_walls(panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
    let Some((_, map)) = canvas.source else { return };
    let width = wall_width(canvas);
    let (doorways, locks): (Vec<_>, Vec<_>) = doors::doorways(canvas, map).into_iter().unzip();
    for wall in &map.walls {
        if let Some(corners) = outline(canvas, wall.id.as_str(), &wall.points) {
            let stroke =
                Stroke::new(width, ink(panel, canvas, wall.id.as_str(), panel.colours.wall));
            match doors::runs(canvas, wall, &doorways) {
                Some(runs) => {
                    runs.into_iter().for_each(|run| line(canvas, run, false, stroke, wall.low))
                }
                None => line(canvas, corners, wall.closed, stroke, wall.low),
            }
        }
    }
    for (doorway, is_locked) in doorways.iter().zip(locks) {
        doors::paint_doorway(panel, canvas, doorway.span, is_locked, width);
    }
}

/// The distance between grid lines, in metres.
fn grid_step(transform: MapTransform) -> f64 {
    let mut steps =
        (0..6).flat_map(|power| [1.0, 5.0].map(|step| step * f64::from(10_u32.pow(power))));
    steps.find(|step| transform.points(*step) >= GRID).unwrap_or(1e6)
}

fn grid(panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
    let (transform, step) = (canvas.transform, grid_step(canvas.transform));
    let Some((low, high)) = bounds(&transform.corners()) else { return };
    for axis in [0, 1] {
        for line in (low[axis] / step).ceil() as i32..(high[axis] / step).ceil() as i32 {
            let ends = [low, high].map(|mut end| {
                end[axis] = f64::from(line) * step;
                transform.to_screen(end)
            });
            canvas.painter.line_segment(ends, (1.0, panel.colours.grid));
        }
    }
}

pub fn paint_scale(panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
    let (transform, step) = (canvas.transform, grid_step(canvas.transform));
    let end = transform.rect.right_bottom() - vec2(size::PADDING, size::PADDING);
    canvas.painter.hline(end.x - transform.points(step)..=end.x, end.y, (1.5, panel.colours.faint));
    canvas.painter.text(
        end - vec2(0.0, 2.0),
        Align2::RIGHT_BOTTOM,
        format!("{step} m"),
        font::small(),
        panel.colours.faint,
    );
}

pub fn line(
    canvas: &Canvas<'_>,
    mut corners: Vec<Pos2>,
    closed: bool,
    stroke: Stroke,
    dashed: bool,
) {
    let length: f32 = corners.array_windows().map(|[from, to]| from.distance(*to)).sum();
    if dashed && length < LONGEST_DASHED {
        corners.extend(corners.first().copied().filter(|_| closed));
        canvas.painter.extend(Shape::dashed_line(&corners, stroke, 4.0 + stroke.width, 4.0));
    } else if closed {
        canvas.painter.add(Shape::closed_line(corners, stroke));
    } else {
        canvas.painter.line(corners, stroke);
    }
}

/// egui fills only convex shapes, and a pond may be any.
fn filled(corners: &[Pos2], colour: Color32) -> Mesh {
    let mut mesh = Mesh::default();
    corners.iter().for_each(|corner| mesh.colored_vertex(*corner, colour));
    earcut::Earcut::new().earcut(
        corners.iter().map(|corner| [corner.x, corner.y]),
        &[],
        &mut mesh.indices,
    );
    mesh
}
