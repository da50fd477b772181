//! The routes that were found, drawn on the map. If there are none, this shows how far the player
//! gets.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::ids::MapId;
use greenroom_rehearsal::route::{Location, Route, RouteReport, StopKind, Trail};

use super::{Canvas, labels};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::state::routes::RouteOutcome;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// The width of a route's line, in points. Routes are drawn this far apart, so that none hides
/// another where they share a way.
const LINE: f32 = 2.0;
/// The radius of the disc behind an eye, in points.
const EYE: f32 = 9.0;

/// `has_pointer` is false while a tool takes the clicks.
pub fn paint(ui: &Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>, has_pointer: bool) {
    let (routes, colours) = (panel.routes, panel.colours);
    let Some(last) = &routes.last else { return };
    let on_screen = |own: &Location| on_screen(canvas, own);
    if let Ok(RouteReport::NotFound(failure)) = &last.result {
        if let Some((trail, _)) = &failure.best_attempt {
            line(canvas, trail, Vec2::ZERO, Stroke::new(LINE, colours.warning));
        }
        if let Some(at) = on_screen(&failure.furthest) {
            canvas.painter.text(at, Align2::CENTER_CENTER, icons::X, font::icon(), colours.warning);
            canvas.labels.remark(at, "The furthest point".to_owned(), colours.warning);
        }
    }
    for (position, route) in last.routes().iter().enumerate() {
        let (aside, colour) = look(panel, position);
        line(canvas, &route.trail, aside, Stroke::new(LINE, colour));
        marks(canvas, route, |own| Some(on_screen(own)? + aside), colour);
    }
    for (position, (route, place)) in last.routes().iter().zip(&last.number_places).enumerate() {
        let Some(rect) = number_plate(panel, canvas, position, place.as_ref()) else { continue };
        let number = position + 1;
        canvas.labels.reserve(rect);
        if has_pointer && canvas.transform.rect.contains(rect.center()) {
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
}

/// Draws what goes over the map's patrols, doors and lamps: each route's number, and its eye.
pub fn paint_above(panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
    let (colours, places) =
        (panel.colours, panel.routes.last.iter().flat_map(|last| &last.number_places));
    for (position, place) in places.enumerate() {
        let Some(rect) = number_plate(panel, canvas, position, place.as_ref()) else { continue };
        canvas.painter.rect_filled(rect, size::RADIUS, colours.of_route(position));
        let (at, number) = (rect.center(), position + 1);
        canvas.painter.text(at, Align2::CENTER_CENTER, number, font::strong(), colours.on_accent);
    }
    paint_close_calls(panel, canvas);
}

fn number_plate(
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    position: usize,
    place: Option<&Location>,
) -> Option<Rect> {
    let at = on_screen(canvas, place?)? + look(panel, position).0;
    Some(Rect::from_center_size(at, Vec2::splat(2.0 * size::ACTOR)))
}

/// Draws an eye at each route's closest call. One that would cover another is raised.
fn paint_close_calls(panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
    let (painter, mut eyes) = (&canvas.painter, Vec::<Pos2>::new());
    for (position, route) in panel.routes.last.iter().flat_map(RouteOutcome::routes).enumerate() {
        let call = route.closest_call.as_ref();
        let Some(at) = call.and_then(|call| on_screen(canvas, &call.location)) else { continue };
        let (aside, colour) = look(panel, position);
        let mut eye = at + aside - vec2(0.0, 2.0 * EYE);
        while eyes.iter().any(|other| other.distance(eye) < 2.0 * EYE) {
            eye.y -= EYE;
        }
        painter.line_segment([at + aside, eye], (1.0, colour));
        eyes.push(eye);
        painter.circle(eye, EYE, panel.colours.panel, (1.0, colour));
        painter.text(eye, Align2::CENTER_CENTER, icons::EYE, font::icon(), colour);
        canvas.labels.reserve(Rect::from_center_size(eye, Vec2::splat(2.0 * EYE)));
    }
}

/// Says so if what is drawn was found before an edit. `bar` is the place of the map's buttons.
pub fn warn_if_outdated(ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>, bar: Rect) {
    let is_drawn = |last: &RouteOutcome| match &last.result {
        Ok(RouteReport::Found(routes)) => {
            let mut stretches = routes.iter().flat_map(|route| &route.trail.stretches);
            stretches.any(|(map, _)| is_here(canvas, map))
        }
        Ok(RouteReport::NotFound(failure)) => is_here(canvas, &failure.furthest.map),
        Err(_) => false,
    };
    if panel.routes.last.as_ref().is_some_and(is_drawn) && panel.routes.is_outdated(panel.project) {
        let at = pos2(canvas.transform.rect.center().x, bar.bottom() + size::ROW * 0.75);
        labels::caveat(ui, panel, canvas, at, "These routes are out of date".to_owned());
    }
}

fn is_here(canvas: &Canvas<'_>, map: &MapId) -> bool {
    canvas.source.is_some_and(|(file, _)| file.id() == map.as_str())
}

fn on_screen(canvas: &Canvas<'_>, location: &Location) -> Option<Pos2> {
    is_here(canvas, &location.map).then(|| canvas.transform.to_screen(location.at))
}

/// How far aside a route is drawn, and its colour, which is faint while another route plays.
fn look(panel: &PanelContext<'_>, position: usize) -> (Vec2, Color32) {
    let routes = panel.routes.last.as_ref().map_or(&[][..], RouteOutcome::routes);
    let is_playing = |route| panel.playback.is_some_and(|playback| playback.plays_route(route));
    let is_faint = routes.iter().position(is_playing).is_some_and(|playing| playing != position);
    let aside = Vec2::splat(LINE * (position as f32 - (routes.len() as f32 - 1.0) / 2.0));
    let colour = panel.colours.of_route(position);
    (aside * 0.8, colour.gamma_multiply(if is_faint { 0.3 } else { 1.0 }))
}

/// Draws the stretches of a trail that lie on this map.
fn line(canvas: &Canvas<'_>, trail: &Trail, aside: Vec2, stroke: Stroke) {
    for (_, points) in trail.stretches.iter().filter(|(map, _)| is_here(canvas, map)) {
        // One line for each side, since a sharp turn would give a joined line a long spike.
        let points =
            Vec::from_iter(points.iter().map(|at| canvas.transform.to_screen(*at) + aside));
        canvas
            .painter
            .extend(points.array_windows().map(|ends| Shape::line_segment(*ends, stroke)));
    }
}

/// Draws a ring at each wait, and a dot where something is used.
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
}
