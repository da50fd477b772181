//! A cutscene on the map: the camera's path, what it sees now, and the ends that can be dragged.

use egui::{Align2, CursorIcon, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use egui_phosphor::regular as icons;
use glam::DVec2;
use greenroom_model::ProjectFile;
use greenroom_model::ids::MarkerId;
use greenroom_ops::ChangeSet;
use greenroom_ops::cutscene::{CutsceneOps, Ripple, Track};

use super::camera::Camera;
use super::dragging::{Dragged, Preview};
use super::{Canvas, MapView, ground};
use crate::editor::state::cutscene_player::PreviewFrame;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::FocusRequest;
use crate::editor::theme::{font, size};
use crate::editor::widgets;
use crate::film;

/// How far a handle stands from its marker, along each axis. In points.
const OFFSET: f32 = 15.0;
/// The ground in sight is drawn this many times as far as the camera's subject is.
const REACH: f64 = 2.0;
const HANDLE: f32 = 2.5 * size::ACTOR;

/// The cutscene and the points that a map last framed.
#[derive(Default)]
pub struct CameraPathFraming {
    cutscene: Option<String>,
    ends: usize,
}

impl CameraPathFraming {
    /// Frames a cutscene when it becomes current, and shows the ends that a new clip adds.
    pub fn keep_in_sight(
        &mut self,
        panel: &PanelContext<'_>,
        map: &ProjectFile,
        camera: &mut Camera,
        rect: Rect,
    ) {
        let Some((shown, cutscene_ops)) = panel.preview_frame.zip(cutscene_ops(panel)) else {
            return self.cutscene = None;
        };
        let ends: Vec<_> =
            cutscene_ops.marker_handles(map.path()).iter().map(|end| end.marker.at.0).collect();
        if self.cutscene.as_deref() != Some(shown.cutscene())
            || *panel.focus_request == Some(FocusRequest::Cast)
        {
            camera.make_room_for(rect, &visited_points(panel, shown, Some(map.id())));
        } else if ends.len() > self.ends {
            camera.bring_into_sight(rect, &ends);
        }
        *self = Self { cutscene: Some(shown.cutscene().to_owned()), ends: ends.len() };
    }
}

/// The points that the camera and the cast visit on one map.
fn visited_points(
    panel: &PanelContext<'_>,
    shown: &PreviewFrame<'_>,
    map: Option<&str>,
) -> Vec<DVec2> {
    let poses = shown
        .preview
        .path
        .iter()
        .flatten()
        .copied()
        .chain(shown.frame.cast.iter().map(|own| own.pose));
    let mut points: Vec<_> =
        poses.filter(|pose| shown.map_id(pose.map) == map).map(|pose| pose.at).collect();
    if shown.map_id(shown.frame.camera.pose.map) == map {
        points.extend(frustum(panel, shown));
    }
    points
}

/// The corners of the picture at the depth of the camera's subject, seen from above and clockwise from
/// the top left.
fn frustum(panel: &PanelContext<'_>, shown: &PreviewFrame<'_>) -> [DVec2; 4] {
    let (camera, aspect) = (shown.frame.camera, panel.cutscenes.picture.aspect.ratio());
    let [right, up] = [camera.view.right() * aspect, camera.view.up()]
        .map(|side| side.truncate() * camera.height.0 / 2.0);
    [up - right, up + right, right - up, -right - up].map(|corner| camera.pose.at + corner)
}

/// Paints the camera, the edges of its frustum, and the ground that it sees.
fn paint_frustum(panel: &PanelContext<'_>, shown: &PreviewFrame<'_>, canvas: &Canvas<'_>) {
    let (camera, ink) = (shown.frame.camera, panel.colours.code);
    let to_screen = |at: DVec2| canvas.transform.to_screen(at);
    let (eye, corners) =
        (to_screen(camera.view.eye.truncate()), frustum(panel, shown).map(to_screen));
    let aspect = panel.cutscenes.picture.aspect.ratio();
    let ground = film::camera(camera.view).ground_in_sight(aspect, REACH * camera.distance());
    let ground = ground.into_iter().map(to_screen).collect();
    canvas.painter.add(Shape::convex_polygon(ground, ink.gamma_multiply(0.08), Stroke::NONE));
    for (index, corner) in corners.into_iter().enumerate() {
        canvas.painter.line_segment([eye, corner], (1.0, ink.gamma_multiply(0.45)));
        // The thick line marks the top of the picture.
        let width = if index == 0 { 3.0 } else { 1.0 };
        canvas.painter.line_segment([corner, corners[(index + 1) % 4]], (width, ink));
    }
    canvas.painter.circle(eye, 3.5, panel.colours.panel, (1.5, ink));
}

fn cutscene_ops<'a>(panel: &PanelContext<'a>) -> Option<CutsceneOps<'a>> {
    CutsceneOps::new(
        panel.project,
        panel.cutscenes.current().filter(|_| panel.playback.is_none())?,
        Ripple::Off,
    )
    .map(|cutscene_ops| cutscene_ops.with_id_suffixes(panel.id_suffixes))
}

/// The way from a marker to its handle: left for a camera and right for a place, and up unless
/// that hides an actor and down does not.
fn arm(canvas: &Canvas<'_>, marker: DVec2, is_camera: bool) -> Vec2 {
    let [up, down] = [-1.0, 1.0].map(|y| vec2(if is_camera { -1.0 } else { 1.0 }, y) * OFFSET);
    let hides = |arm: Vec2| {
        let centre = canvas.transform.to_screen(marker) + arm;
        let mut actors = canvas.source.iter().flat_map(|(_, map)| &map.actors);
        actors.any(|actor| {
            canvas.transform.to_screen(actor.at.0).distance(centre) < (HANDLE + size::ACTOR) / 2.0
        })
    };
    if hides(up) && !hides(down) { down } else { up }
}

impl MapView {
    pub(super) fn camera_path(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
    ) {
        let Some(shown) = panel.preview_frame else { return };
        let (map, ink) = (canvas.source.map(|(file, _)| file.id()), panel.colours.code);
        let strokes = shown.preview.path.iter();
        let pieces = strokes.flat_map(|stroke| stroke.chunk_by(|from, to| from.map == to.map));
        for piece in pieces.filter(|piece| shown.map_id(piece[0].map) == map) {
            let mut points: Vec<_> =
                piece.iter().map(|pose| canvas.transform.to_screen(pose.at)).collect();
            points.dedup_by(|next, kept| next.distance(*kept) < 1.0);
            ground::line(canvas, points, false, Stroke::new(1.5, ink.gamma_multiply(0.7)), true);
        }
        if shown.map_id(shown.frame.camera.pose.map) == map {
            paint_frustum(panel, shown, canvas);
        }
        if self.tools.is_selecting() && panel.picking.is_none() {
            self.ends(ui, panel, canvas);
        }
    }

    fn ends(&mut self, ui: &Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>) {
        let Some((cutscene_ops, (file, _))) = cutscene_ops(panel).zip(canvas.source) else {
            return;
        };
        let cutscene_player = panel.cutscenes.player(cutscene_ops.file);
        let is_locked = cutscene_player.is_some_and(|own| own.locked.contains(&Track::Camera));
        for end in cutscene_ops
            .marker_handles(file.path())
            .iter()
            .filter(|end| !(end.is_camera && is_locked))
        {
            let at = canvas.transform.to_screen(match &canvas.preview {
                Preview::End { marker, is_camera, to }
                    if (marker, *is_camera) == (end.id, end.is_camera) =>
                {
                    *to
                }
                _ => canvas.preview.moved(end.marker.id.as_str(), 0, end.marker.at.0),
            });
            // Each handle stands beside its marker, since one marker may be a camera's end and a
            // place.
            let (glyph, kind, ink) = match end.is_camera {
                true => (icons::VIDEO_CAMERA, "Camera end", panel.colours.code),
                false => (icons::FLAG, "Place", panel.colours.movement),
            };
            let arm = arm(canvas, end.marker.at.0, end.is_camera);
            let rect = Rect::from_center_size(at + arm, Vec2::splat(HANDLE));
            if !canvas.transform.rect.intersects(rect) {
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
                panel.select(marker);
            }
            canvas.painter.line_segment([at, rect.center()], (1.5, ink));
            let fill = if response.hovered() { panel.colours.hover } else { panel.colours.panel };
            canvas.painter.circle(rect.center(), rect.width() / 2.0, fill, (1.5, ink));
            let small = egui::FontId { size: 12.0, ..font::icon() };
            canvas.painter.text(rect.center(), Align2::CENTER_CENTER, glyph, small, ink);
            canvas.labels.reserve(rect);
            response.on_hover_ui(|ui| {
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
        panel: &PanelContext<'_>,
        canvas: &Canvas<'_>,
        (marker, is_camera): (&MarkerId, bool),
        pointer: Pos2,
    ) -> (DVec2, Option<ChangeSet>) {
        let Some((cutscene_ops, (file, map))) = cutscene_ops(panel).zip(canvas.source) else {
            return (canvas.transform.to_world(pointer), None);
        };
        let ends = cutscene_ops.marker_handles(file.path());
        let Some(end) = ends.iter().find(|end| (end.id, end.is_camera) == (marker, is_camera))
        else {
            return (canvas.transform.to_world(pointer), None);
        };
        let foot = pointer - arm(canvas, end.marker.at.0, is_camera);
        let free = self.tools.snap(canvas.transform.to_world(foot));
        let is_under = |at: Pos2| at.distance(foot).min(at.distance(pointer)) <= size::ACTOR;
        match map.markers.iter().find(|other| is_under(canvas.transform.to_screen(other.at.0))) {
            Some(other) => (
                other.at.0,
                Some(cutscene_ops.move_handle_onto(end, &format!("{}.{}", file.id(), other.id))),
            ),
            None => (free, Some(cutscene_ops.move_handle_to(end, file.path(), free))),
        }
    }
}
