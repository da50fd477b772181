//! A cutscene on the map: the camera's path, what it sees now, and the ends that can be dragged.

use egui::{Align2, CursorIcon, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use egui_phosphor::regular as icons;
use glam::DVec2;
use greenroom_model::ProjectFile;
use greenroom_model::ids::MarkerId;

use super::camera::{Camera, Lens};
use super::dragging::{Dragged, Preview};
use super::{Canvas, MapView, ground, viewer};
use crate::editor::compose::cutscene::{Cutter, Ripple, Track};
use crate::editor::projector::Projection;
use crate::editor::theme::{font, size};
use crate::editor::view::{Attention, Change, View};
use crate::editor::widgets::{self, Tip};

/// How far a handle stands from its marker, along each axis. In points.
const OFFSET: f32 = 15.0;
const HANDLE: f32 = 2.5 * size::ACTOR;

/// What a map has last made room for.
#[derive(Default)]
pub struct Filmed {
    cutscene: Option<String>,
    ends: usize,
}

impl Filmed {
    /// Frames a cutscene as it comes to hand, and shows the ends that a new clip brings.
    pub fn keep_in_sight(
        &mut self,
        view: &View<'_>,
        map: &ProjectFile,
        camera: &mut Camera,
        rect: Rect,
    ) {
        let Some((shown, cutter)) = view.projection.zip(cutter(view)) else {
            return self.cutscene = None;
        };
        let ends: Vec<_> = cutter.ends(map.path()).iter().map(|end| end.marker.at.0).collect();
        if self.cutscene.as_deref() != Some(shown.cutscene())
            || *view.attention == Some(Attention::Cast)
        {
            camera.make_room_for(rect, &haunts(shown, Some(map.id())));
        } else if ends.len() > self.ends {
            camera.bring_into_sight(rect, &ends);
        }
        *self = Self { cutscene: Some(shown.cutscene().to_owned()), ends: ends.len() };
    }
}

/// Where the camera and the cast go on one map.
fn haunts(shown: &Projection<'_>, map: Option<&str>) -> Vec<DVec2> {
    let poses = shown
        .print
        .path
        .iter()
        .flatten()
        .copied()
        .chain(shown.frame.cast.iter().map(|own| own.pose));
    let mut points: Vec<_> =
        poses.filter(|pose| shown.map_id(pose.map) == map).map(|pose| pose.at).collect();
    if shown.map_id(shown.frame.camera.pose.map) == map {
        points.extend(in_the_picture(shown));
    }
    points
}

fn in_the_picture(shown: &Projection<'_>) -> [DVec2; 4] {
    Lens::through(shown.frame.camera, Rect::from_min_size(Pos2::ZERO, viewer::SHAPE)).corners()
}

fn cutter<'a>(view: &View<'a>) -> Option<Cutter<'a>> {
    Cutter::new(
        view.project,
        view.booth.at_hand().filter(|_| view.playback.is_none())?,
        Ripple::Off,
    )
}

/// The way from a marker to its handle: left for a camera and right for a place, and up unless
/// that hides an actor and down does not.
fn arm(canvas: &Canvas<'_>, marker: DVec2, is_camera: bool) -> Vec2 {
    let [up, down] = [-1.0, 1.0].map(|y| vec2(if is_camera { -1.0 } else { 1.0 }, y) * OFFSET);
    let hides = |arm: Vec2| {
        let centre = canvas.lens.to_screen(marker) + arm;
        let mut actors = canvas.source.iter().flat_map(|(_, map)| &map.actors);
        actors.any(|actor| {
            canvas.lens.to_screen(actor.at.0).distance(centre) < (HANDLE + size::ACTOR) / 2.0
        })
    };
    if hides(up) && !hides(down) { down } else { up }
}

impl MapView {
    pub(super) fn filming(&mut self, ui: &Ui, view: &mut View<'_>, canvas: &Canvas<'_>) {
        let Some(shown) = view.projection else { return };
        let (map, ink) = (canvas.source.map(|(file, _)| file.id()), view.colours.code);
        let strokes = shown.print.path.iter();
        let pieces = strokes.flat_map(|stroke| stroke.chunk_by(|from, to| from.map == to.map));
        for piece in pieces.filter(|piece| shown.map_id(piece[0].map) == map) {
            let mut points: Vec<_> =
                piece.iter().map(|pose| canvas.lens.to_screen(pose.at)).collect();
            points.dedup_by(|next, kept| next.distance(*kept) < 1.0);
            ground::line(canvas, points, false, Stroke::new(1.5, ink.gamma_multiply(0.7)), true);
        }
        if shown.map_id(shown.frame.camera.pose.map) == map {
            let corners = in_the_picture(shown).map(|corner| canvas.lens.to_screen(corner));
            canvas.painter.add(Shape::convex_polygon(
                corners.into(),
                ink.gamma_multiply(0.06),
                (1.0, ink),
            ));
            // The top of the picture.
            canvas.painter.line_segment([corners[0], corners[1]], (3.0, ink));
            let centre = canvas.lens.to_screen(shown.frame.camera.pose.at);
            canvas.painter.circle_stroke(centre, 3.0, (1.5, ink));
        }
        if self.tools.is_selecting() && view.picking.is_none() {
            self.ends(ui, view, canvas);
        }
    }

    fn ends(&mut self, ui: &Ui, view: &mut View<'_>, canvas: &Canvas<'_>) {
        let Some((cutter, (file, _))) = cutter(view).zip(canvas.source) else { return };
        let projector = view.booth.projector(cutter.file);
        let is_locked = projector.is_some_and(|own| own.locked.contains(&Track::Camera));
        for end in cutter.ends(file.path()).iter().filter(|end| !(end.is_camera && is_locked)) {
            let at = canvas.lens.to_screen(match &canvas.preview {
                Preview::End { marker, is_camera, to }
                    if (marker, *is_camera) == (end.id, end.is_camera) =>
                {
                    *to
                }
                _ => canvas.preview.moved(end.marker.id.as_str(), 0, end.marker.at.0),
            });
            // Each stands beside its marker, which may be an end of both kinds, and has a handle of its own.
            let (glyph, kind, ink) = match end.is_camera {
                true => (icons::VIDEO_CAMERA, "Camera end", view.colours.code),
                false => (icons::FLAG, "Place", view.colours.movement),
            };
            let arm = arm(canvas, end.marker.at.0, end.is_camera);
            let rect = Rect::from_center_size(at + arm, Vec2::splat(HANDLE));
            if !canvas.lens.rect.intersects(rect) {
                continue;
            }
            let response = ui
                .interact(rect, ui.id().with((kind, end.id)), Sense::click_and_drag())
                .on_hover_cursor(CursorIcon::Grab);
            let name = || format!("{kind} {}", file.item_name(end.marker.id.as_str()));
            widgets::name(&response, name);
            self.drag.begin(&response, |_| Dragged::End {
                marker: end.id.clone(),
                is_camera: end.is_camera,
            });
            if let Some(marker) = canvas.address(&end.marker.id).filter(|_| response.clicked()) {
                view.select(marker);
            }
            canvas.painter.line_segment([at, rect.center()], (1.5, ink));
            let fill = if response.hovered() { view.colours.hover } else { view.colours.panel };
            canvas.painter.circle(rect.center(), rect.width() / 2.0, fill, (1.5, ink));
            let small = egui::FontId { size: 12.0, ..font::icon() };
            canvas.painter.text(rect.center(), Align2::CENTER_CENTER, glyph, small, ink);
            canvas.labels.reserve(rect);
            response.tip_ui(|ui| {
                ui.label(format!(
                    "{}. Drag it anywhere, or onto a marker. Click for its height and facing.",
                    name()
                ));
            });
        }
    }

    /// Where an end is while its handle is at the pointer, and what dropping it there does.
    pub(super) fn carry_end(
        &self,
        view: &View<'_>,
        canvas: &Canvas<'_>,
        (marker, is_camera): (&MarkerId, bool),
        pointer: Pos2,
    ) -> (DVec2, Option<Change>) {
        let Some((cutter, (file, map))) = cutter(view).zip(canvas.source) else {
            return (canvas.lens.to_world(pointer), None);
        };
        let ends = cutter.ends(file.path());
        let Some(end) = ends.iter().find(|end| (end.id, end.is_camera) == (marker, is_camera))
        else {
            return (canvas.lens.to_world(pointer), None);
        };
        let foot = pointer - arm(canvas, end.marker.at.0, is_camera);
        let free = self.tools.snap(canvas.lens.to_world(foot));
        let is_under = |at: Pos2| at.distance(foot).min(at.distance(pointer)) <= size::ACTOR;
        match map.markers.iter().find(|other| is_under(canvas.lens.to_screen(other.at.0))) {
            Some(other) => (
                other.at.0,
                Some(cutter.move_end_onto(end, &format!("{}.{}", file.id(), other.id))),
            ),
            None => (free, Some(cutter.move_end_to(end, file.path(), free))),
        }
    }
}
