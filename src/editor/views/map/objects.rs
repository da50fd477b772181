//! The objects that are placed on a map, and the widgets that click, pick and drag them.

use egui::{Pos2, Rect, Response, Sense, Shape, Ui, Vec2};
use greenroom_model::definitions::{Map, Scene, Wall};
use greenroom_model::schema::Shape as ValueShape;
use greenroom_model::units::{Degrees, Point};
use greenroom_model::{Kind, Scope};
use greenroom_ops as ops;
use greenroom_ops::ChangeSet;
use greenroom_ops::Selection;
use greenroom_world::geometry::{Segment, polygon_contains};

use super::camera::direction;
use super::dragging::Dragged;
use super::labels::LabelPriority;
use super::{Canvas, MapView, doors};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::size;
use crate::editor::views::common;
use crate::editor::widgets;

/// The distance from an object to its turning handle, in points.
const TURNING_ARM: f32 = 26.0;

/// Any object that is placed on a map, such as a marker, an actor or a wall.
#[derive(Clone, Copy)]
pub struct MapObject<'a> {
    pub id: &'a str,
    pub kind: Kind,
    /// The object's position, or the corners of a shape.
    pub points: &'a [Point],
    pub facing: Option<Degrees>,
    pub is_closed: bool,
}

impl MapObject<'_> {
    pub fn is_shape(&self) -> bool {
        matches!(self.kind, Kind::Wall | Kind::Water | Kind::Region)
    }
}

/// Every object of a map in drawing order, lowest first.
pub fn all(map: &Map) -> impl Iterator<Item = MapObject<'_>> {
    let shape =
        |kind, id, points, is_closed| MapObject { id, kind, points, facing: None, is_closed };
    let spot = |kind, id, at, facing| MapObject {
        id,
        kind,
        points: std::slice::from_ref(at),
        facing,
        is_closed: false,
    };
    (map.water.iter().map(move |water| shape(Kind::Water, water.id.as_str(), &water.points, true)))
        .chain(
            map.regions
                .iter()
                .map(move |region| shape(Kind::Region, region.id.as_str(), &region.points, true)),
        )
        .chain(
            map.walls
                .iter()
                .map(move |wall| shape(Kind::Wall, wall.id.as_str(), &wall.points, wall.closed)),
        )
        .chain(
            map.lights
                .iter()
                .map(move |light| spot(Kind::Light, light.id.as_str(), &light.at, None)),
        )
        .chain(map.doors.iter().map(move |door| spot(Kind::Door, door.id.as_str(), &door.at, None)))
        .chain(map.markers.iter().map(move |marker| {
            spot(Kind::Marker, marker.id.as_str(), &marker.at, Some(marker.facing))
        }))
        .chain(
            map.actors.iter().map(move |actor| {
                spot(Kind::Actor, actor.id.as_str(), &actor.at, Some(actor.facing))
            }),
        )
}

impl MapView {
    /// Draws every object except the actors.
    pub(super) fn objects(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
    ) {
        let Some((file, map)) = canvas.source else { return };
        if self.tools.is_selecting() && panel.picking.is_none() {
            if !canvas.controls_player {
                self.ground_clicks(ui, panel, canvas, map);
            }
            self.ground_menu(panel, canvas);
        }
        for object in all(map).filter(|object| object.kind != Kind::Actor) {
            if object.is_shape() {
                if canvas.is_selected(panel, object.id) && self.tools.is_selecting() {
                    self.corners(ui, panel, canvas, object);
                }
                continue;
            }
            let at =
                canvas.transform.to_screen(canvas.preview.moved(object.id, 0, object.points[0].0));
            if !canvas.transform.rect.expand(size::ROW).contains(at) {
                continue;
            }
            let is_hovered = self
                .handle(ui, panel, canvas, object, at)
                .is_some_and(|response| response.hovered());
            let is_lit = is_hovered || canvas.is_selected(panel, object.id);
            let problem = widgets::worst(
                file.problems()
                    .iter()
                    .filter(|problem| problem.path.item.as_deref() == Some(object.id)),
            );
            let usual =
                if object.kind == Kind::Light { panel.colours.light } else { panel.colours.faint };
            let ink = problem.map_or(if is_lit { panel.colours.text } else { usual }, |problem| {
                widgets::severity(panel.colours, problem).1
            });
            if let Some(crowd) = canvas.crowd.as_ref().filter(|_| !is_lit) {
                crowd.dot(at, size::MARKER / 2.0, ink);
            } else if let Some(facing) = object.facing {
                let corners =
                    [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|side| at + side * size::MARKER);
                canvas.painter.add(Shape::convex_polygon(corners.into(), ink, egui::Stroke::NONE));
                canvas.painter.line_segment(
                    [
                        at,
                        at + direction(canvas.preview.facing(object.id, facing))
                            * 1.7
                            * size::MARKER,
                    ],
                    (1.5, ink),
                );
            } else {
                let ink = (is_lit || problem.is_some()).then_some(ink);
                doors::paint_icon(ui, panel, canvas, object, (at, ink));
            }
            if is_lit || (object.kind == Kind::Marker && canvas.transform.is_close()) {
                canvas.labels.name(
                    if is_lit { LabelPriority::Selected } else { LabelPriority::Marker },
                    at,
                    object.id,
                    ink,
                );
            }
        }
    }

    /// Makes the object at `at` a widget, unless a tool has the pointer.
    pub(super) fn handle(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        object: MapObject<'_>,
        at: Pos2,
    ) -> Option<Response> {
        let (file, _) = canvas
            .source
            .filter(|_| self.tools.is_selecting() && canvas.has_handle(panel, object.id, at))?;
        let rect = Rect::from_center_size(at, Vec2::splat(2.0 * size::ACTOR));
        let response =
            ui.interact(rect, ui.id().with(("thing", object.id)), Sense::click_and_drag());
        widgets::name(&response, || {
            format!(
                "{} {}",
                greenroom_model::ids::display_name(object.kind.noun()),
                file.item_name(object.id)
            )
        });
        if panel.picking.is_some() {
            if response.clicked() {
                pick(panel, object.kind, file.id(), object.id);
            }
            return Some(response);
        }
        panel.select_by(&response, || greenroom_model::Address::item(file.path(), object.id));
        self.notice_handle(panel, canvas, object.id, &response);
        if object.kind != Kind::Actor && response.clicked_by(egui::PointerButton::Primary) {
            canvas.is_place_clicked.set(true);
        }
        if response.gained_focus() && !canvas.transform.rect.contains_rect(rect) {
            panel.request(Request::Focus(FocusRequest::Show));
        }
        if response.double_clicked() {
            panel.request(Request::Focus(FocusRequest::Rename));
        }
        self.drag.begin(&response, |pressed| Dragged::Things {
            held: object.id.to_owned(),
            pressed: canvas.transform.to_world(pressed),
        });
        // A menu costs a little even when it is shut, and a map may have thousands of objects.
        if canvas.is_selected(panel, object.id) || response.secondary_clicked() {
            widgets::context_menu(&response, |ui| common::item_menu(ui, panel));
        }
        if let Some(facing) = object
            .facing
            .filter(|_| panel.selection.items().len() == 1 && canvas.is_selected(panel, object.id))
        {
            let tip = at + direction(canvas.preview.facing(object.id, facing)) * TURNING_ARM;
            canvas.painter.line_segment([at, tip], (1.0, panel.colours.faint));
            let turn = knob(ui, panel, canvas, tip, response.id.with("turn"), "Turn");
            self.drag.begin(&turn, |_| Dragged::Facing(object.id.to_owned()));
        }
        Some(response)
    }

    pub(super) fn notice_handle(
        &mut self,
        panel: &PanelContext<'_>,
        canvas: &Canvas<'_>,
        id: &str,
        handle: &Response,
    ) {
        if canvas.is_selected(panel, id) {
            self.selected_handle = Some(handle.id);
        }
    }

    /// Shapes have no widget, so the ground finds the one under the pointer.
    fn ground_clicks(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        map: &Map,
    ) {
        let (ground, transform) = (&canvas.background, canvas.transform);
        let pressed =
            ui.input(|input| input.pointer.press_origin()).or(ground.interact_pointer_pos());
        let is_clicked = canvas.is_ground_clicked() || ground.secondary_clicked();
        let is_acted_on = is_clicked || ground.drag_started();
        let shape = pressed.filter(|_| is_acted_on).and_then(|pressed| {
            let at = transform.to_world(pressed);
            all(map)
                .filter(MapObject::is_shape)
                .filter(|object| {
                    let corners: Vec<_> = object.points.iter().map(|point| point.0).collect();
                    // Dragging across a pond draws a box, unless the pond is selected already.
                    let has_inside = object.kind != Kind::Wall
                        && (!ground.drag_started() || canvas.is_selected(panel, object.id));
                    Segment::chain(&corners, object.is_closed)
                        .any(|side| transform.points(side.distance(at)) <= size::GAP)
                        || (has_inside && polygon_contains(&corners, at))
                })
                .last()
        });
        match (shape.and_then(|shape| canvas.address(shape.id)), canvas.source) {
            (Some(address), _) => panel.select_by(ground, || address),
            (None, Some((file, _))) if is_clicked => {
                panel.request(Request::Select(Selection::nothing_in(file.path())))
            }
            _ => {}
        }
        self.drag.begin(ground, |pressed| match shape {
            Some(shape) => {
                Dragged::Things { held: shape.id.to_owned(), pressed: transform.to_world(pressed) }
            }
            None => Dragged::Box(transform.to_world(pressed)),
        });
    }

    /// A corner is dragged to move it and right-clicked to remove it; the middle of a side is
    /// dragged to make a new one.
    fn corners(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        shape: MapObject<'_>,
    ) {
        let at = |corner: usize| {
            canvas.transform.to_screen(canvas.preview.moved(
                shape.id,
                corner,
                shape.points[corner].0,
            ))
        };
        let (count, fewest) = (shape.points.len(), if shape.kind == Kind::Wall { 2 } else { 3 });
        for corner in 0..count {
            let response = knob(
                ui,
                panel,
                canvas,
                at(corner),
                ui.id().with((shape.id, corner)),
                &format!("Corner {}", corner + 1),
            );
            self.drag.begin(&response, |_| Dragged::Corner {
                shape: shape.id.to_owned(),
                corner,
                is_new: false,
            });
            if let Some(address) =
                canvas.address(shape.id).filter(|_| response.secondary_clicked() && count > fewest)
            {
                let point = address
                    .field(Wall::POINTS)
                    .then(greenroom_model::document::PathStep::Index(corner));
                let others = shape.points.iter().enumerate().filter(|(own, _)| *own != corner);
                let left = (shape.id, others.map(|(_, point)| point.0).collect());
                let mut edits = vec![greenroom_model::Edit::unset(point)];
                edits.extend(canvas.door_edits(&canvas.carried_doorways(&[left])));
                panel.change(ChangeSet::new("Remove corner", edits));
            }
            if (corner + 1 < count || shape.is_closed)
                && at(corner).distance(at((corner + 1) % count)) > 2.0 * size::ROW
            {
                let middle = at(corner).lerp(at((corner + 1) % count), 0.5);
                let response = ui.interact(
                    Rect::from_center_size(middle, Vec2::splat(size::PADDING)),
                    response.id.with("side"),
                    Sense::DRAG,
                );
                widgets::name(&response, || format!("Side {}", corner + 1));
                canvas.painter.circle(
                    middle,
                    3.0,
                    panel.colours.ground,
                    (1.0, panel.colours.accent),
                );
                self.drag.begin(&response, |_| Dragged::Corner {
                    shape: shape.id.to_owned(),
                    corner: corner + 1,
                    is_new: true,
                });
            }
        }
    }
}

pub(super) fn knob(
    ui: &Ui,
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    at: Pos2,
    id: egui::Id,
    label: &str,
) -> Response {
    let response = ui.interact(
        Rect::from_center_size(at, Vec2::splat(size::PADDING + 2.0)),
        id,
        Sense::CLICK | Sense::DRAG,
    );
    widgets::name(&response, || label.to_owned());
    canvas.painter.circle_filled(
        at,
        if response.hovered() { 5.0 } else { 4.0 },
        panel.colours.accent,
    );
    response
}

/// Fills in the reference that is being picked, if it can refer to this object.
pub fn pick(panel: &mut PanelContext<'_>, kind: Kind, map: &str, id: &str) {
    let Some(field) = panel.picking else { return };
    let Some(ValueShape::Reference(kinds)) = panel.project.shape_at(field) else { return };
    let scene = panel.project.file(&field.file).and_then(|file| file.definition::<Scene>());
    // In a scene, an actor who has a role is named by it.
    let role = scene.and_then(|scene| {
        scene.cast.iter().find(|role| role.actor.as_ref().is_some_and(|actor| actor.as_str() == id))
    });
    let written = match role.filter(|_| kind == Kind::Actor && kinds.contains(&Kind::Role)) {
        Some(role) => role.id.to_string(),
        None if kind == Kind::Marker => format!("{map}.{id}"),
        None => id.to_owned(),
    };
    if kinds.contains(&kind)
        && Scope::of_file(panel.project, &field.file).resolve(kinds, &written).is_some()
    {
        panel.change(ChangeSet::new(
            "Pick on the map",
            ops::set_field(panel.project, field, Some(written.into())),
        ));
        panel.request(Request::PickOnMap(None));
    }
}
