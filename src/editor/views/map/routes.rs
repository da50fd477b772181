//! The routes that were found, drawn on the map. If there are none, this shows how far the player
//! gets.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use egui_phosphor::regular as icons;
use greenroom_rehearsal::route::{Location, Route, RouteReport, StopKind, Trail};

use super::{Canvas, labels};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// The width of a route's line, in points. Routes are drawn this far apart, so that none hides
/// another where they share a way.
const LINE: f32 = 2.0;

/// `has_pointer` is false while a tool takes the clicks.
pub fn paint(ui: &Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>, has_pointer: bool) {
    let (routes, colours) = (panel.routes, panel.colours);
    let Some(((file, _), last)) = canvas.source.zip(routes.last.as_ref()) else { return };
    let on_screen = |own: &Location| {
        (own.map.as_str() == file.id()).then(|| canvas.transform.to_screen(own.at))
    };
    let mut is_any_drawn = false;
    if let Ok(RouteReport::NotFound(failure)) = &last.result {
        if let Some((trail, _)) = &failure.best_attempt {
            line(canvas, trail, Vec2::ZERO, Stroke::new(LINE, colours.warning));
        }
        if let Some(at) = on_screen(&failure.furthest) {
            canvas.painter.text(at, Align2::CENTER_CENTER, icons::X, font::icon(), colours.warning);
            canvas.labels.remark(at, "The furthest point".to_owned(), colours.warning);
            is_any_drawn = true;
        }
    }
    let is_playing = |route| panel.playback.is_some_and(|playback| playback.plays_route(route));
    let (playing, count) = (last.routes().iter().position(is_playing), last.routes().len());
    let look = |position: usize| {
        let is_faint = playing.is_some_and(|playing| playing != position);
        let aside = Vec2::splat(LINE * (position as f32 - (count - 1) as f32 / 2.0));
        (aside * 0.8, colours.of_route(position).gamma_multiply(if is_faint { 0.3 } else { 1.0 }))
    };
    for (position, route) in last.routes().iter().enumerate() {
        let (aside, colour) = look(position);
        is_any_drawn |= line(canvas, &route.trail, aside, Stroke::new(LINE, colour));
        marks(canvas, route, |own| Some(on_screen(own)? + aside), colour);
    }
    for (position, (route, place)) in last.routes().iter().zip(&last.number_places).enumerate() {
        let Some(at) = place.as_ref().and_then(on_screen).map(|at| at + look(position).0) else {
            continue;
        };
        let rect = Rect::from_center_size(at, Vec2::splat(2.0 * size::ACTOR));
        canvas.painter.rect_filled(rect, size::RADIUS, colours.of_route(position));
        let number = position + 1;
        canvas.painter.text(at, Align2::CENTER_CENTER, number, font::strong(), colours.on_accent);
        canvas.labels.reserve(rect);
        if has_pointer && canvas.transform.rect.contains(at) {
            let response = ui.interact(rect, ui.id().with(("route", position)), Sense::click());
            widgets::name(&response, || format!("Route {number} on the map"));
            let response = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
                ui.label(format!("Route {number}: {}. Click to watch it.", route.summary()));
                ui.label(route.risk(&last.project));
            });
            if response.clicked() {
                panel.request(Request::WatchRoute(position));
            }
        }
    }
    if is_any_drawn && routes.is_outdated(panel.project) {
        let at = canvas.transform.rect.center_top() + vec2(0.0, 2.5 * size::ROW);
        labels::caveat(ui, panel, canvas, at, "These routes are out of date".to_owned());
    }
}

/// Draws the stretches of a trail that lie on this map, and returns whether there are any.
fn line(canvas: &Canvas<'_>, trail: &Trail, aside: Vec2, stroke: Stroke) -> bool {
    let is_here = |map: &str| canvas.source.is_some_and(|(file, _)| file.id() == map);
    let mut is_drawn = false;
    for (_, points) in trail.stretches.iter().filter(|(map, _)| is_here(map.as_str())) {
        // One line for each side, since a sharp turn would give a joined line a long spike.
        let points =
            Vec::from_iter(points.iter().map(|at| canvas.transform.to_screen(*at) + aside));
        canvas
            .painter
            .extend(points.array_windows().map(|ends| Shape::line_segment(*ends, stroke)));
        is_drawn = true;
    }
    is_drawn
}

/// Draws a ring at each wait, a dot where something is used, and an eye at the closest call.
fn marks(
    canvas: &Canvas<'_>,
    route: &Route,
    on_screen: impl Fn(&Location) -> Option<Pos2>,
    colour: Color32,
) {
    for (stop, at) in route.stops.iter().filter_map(|own| Some((own, on_screen(&own.location)?))) {
        match stop.kind {
            StopKind::Wait(_) => canvas.painter.circle_stroke(at, size::MARKER, (1.5, colour)),
            StopKind::Use(_) => canvas.painter.circle_filled(at, 2.0 * LINE, colour),
        };
    }
    if let Some(at) = route.closest_call.as_ref().and_then(|call| on_screen(&call.location)) {
        canvas.painter.text(at, Align2::CENTER_BOTTOM, icons::EYE, font::icon(), colour);
    }
}
