//! The map through a cutscene's camera, with its cast, fade and subtitles.

use egui::{Align2, Color32, Rect, Sense, StrokeKind, Ui, Vec2, vec2};
use greenroom_director::cutscene::{CameraDriver, Pose};
use greenroom_director::handles::MapIx;
use greenroom_model::definitions::{Cutscene, Map};
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, ProjectFile};
use greenroom_world::World;

use crate::editor::state::cutscene_player::PreviewFrame;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::views::map::backdrop::Backdrop;
use crate::editor::views::map::camera::{ASPECT_RATIO, MapTransform};
use crate::editor::views::map::{Canvas, SharedMapState, ground, labels};
use crate::editor::widgets;

/// Half an actor's width, in metres.
const GIRTH: f64 = 0.3;
/// How much of a map's width a run's cutscene takes.
const INSET: f32 = 0.45;
const MOST_SUBTITLES: usize = 4;

/// The view that shows what a cutscene's camera sees.
#[derive(Default)]
pub struct Viewer {
    backdrop: Backdrop,
}

fn source<'a>(
    panel: &PanelContext<'a>,
    shown: &PreviewFrame<'_>,
) -> Option<(&'a ProjectFile, &'a Map)> {
    let file =
        panel.project.file_with_id(FileKind::Map, shown.map_id(shown.frame.camera.pose.map)?)?;
    Some((file, file.definition::<Map>()?))
}

fn letterboxed(room: Rect) -> Rect {
    Rect::from_center_size(
        room.center(),
        ASPECT_RATIO * (room.size() / ASPECT_RATIO).min_elem().max(0.0),
    )
}

impl Viewer {
    pub fn show(&mut self, ui: &mut Ui, panel: &PanelContext<'_>, shared: &mut SharedMapState) {
        let Some(shown) = panel.preview_frame else {
            let hint = match panel.playback {
                Some(_) => {
                    "No cutscene is playing in the run. Drag the playhead to preview this one."
                }
                None => "Open a cutscene, and it shows here as the player will see it.",
            };
            return widgets::hint(ui, hint);
        };
        let (room, strip) =
            ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - size::STATUS_BAR);
        ui.painter().rect_filled(room, 0.0, panel.colours.cinema);
        let world = shared.edit_world.world(ui, panel, source(panel, shown));
        self.picture(ui, panel, shown, letterboxed(room), world);
        ui.painter().rect_stroke(
            letterboxed(room),
            0.0,
            (1.0, panel.colours.line),
            StrokeKind::Outside,
        );
        let (words, ink) = driver(panel, shown);
        let strip = strip.shrink2(vec2(size::PADDING, 0.0));
        let camera = shown.frame.camera;
        let fade = shown.frame.fade_permille / 10.0;
        let fade = if fade > 0.0 { format!("{fade:.0}% black · ") } else { String::new() };
        let figures = format!("{fade}{:.1} m · {:.0}°", camera.height.0, camera.pose.facing.0);
        let figures = ui.painter().text(
            strip.right_center(),
            Align2::RIGHT_CENTER,
            figures,
            font::small(),
            panel.colours.muted,
        );
        let text = widgets::fitted(
            ui,
            &words,
            font::small(),
            ink,
            figures.left() - strip.left() - size::GAP,
            1,
        );
        ui.painter().galley(
            Align2::LEFT_CENTER.align_size_within_rect(text.size(), strip).min,
            text,
            ink,
        );
        labels::announce(ui, strip, usize::MAX, || words.clone());
        // A script's error is often too long for the strip, so the tooltip has all of it.
        ui.interact(strip, ui.id().with("driver"), Sense::hover()).on_hover_text(words);
    }

    /// Shows a run's cutscene in a corner of its camera's map, unless the Viewer shows it.
    pub fn show_on_map(&mut self, ui: &mut Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let shown = panel.preview_frame.filter(|_| panel.cutscenes.current().is_none());
        let is_here = |shown: &&PreviewFrame<'_>| {
            canvas.live.is_some_and(|(_, map)| map == shown.frame.camera.pose.map)
        };
        let Some(shown) = shown.filter(is_here) else { return };
        let room = canvas.transform.rect.shrink(size::PADDING);
        let size = letterboxed(Rect::from_min_size(room.min, room.size() * INSET)).size();
        let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(size, room);
        let mut inner =
            ui.new_child(egui::UiBuilder::new().id(ui.id().with("inset")).max_rect(rect));
        self.picture(&mut inner, panel, shown, rect, canvas.world);
        ui.painter().rect_stroke(rect, 0.0, (2.0, panel.colours.code), StrokeKind::Outside);
    }

    fn picture(
        &mut self,
        ui: &mut Ui,
        panel: &PanelContext<'_>,
        shown: &PreviewFrame<'_>,
        rect: Rect,
        world: Option<(&World, MapIx)>,
    ) {
        let (frame, colours) = (&shown.frame, panel.colours);
        let background = ui.interact(rect, ui.id().with("picture"), Sense::hover());
        widgets::name(&background, || "Picture".to_owned());
        widgets::describe(&background, || {
            let (at, tick) = (frame.camera.pose.at, Ticks(frame.tick as u32));
            let (height, fade) = (frame.camera.height.0, frame.fade_permille / 10.0);
            format!("{tick}, over {:.1}, {:.1} from {height:.1} m, {fade:.0}% black", at.x, at.y)
        });
        let canvas = Canvas::read_only(
            ui,
            source(panel, shown),
            world,
            MapTransform::through(frame.camera, rect),
            background,
        );
        canvas.painter.rect_filled(rect, 0.0, colours.ground);
        self.backdrop.paint(ui, panel, &canvas);
        ground::paint_floor(panel, &canvas);
        ground::paint_walls(panel, &canvas);
        bystanders(panel, shown, &canvas);
        for member in
            frame.cast.iter().filter(|own| own.visible && own.pose.map == frame.camera.pose.map)
        {
            let id = shown.actor_id(member.actor);
            let Some(foot) = figure(&canvas, member.pose, panel.actor_colour(id)) else { continue };
            let doing = member.clip.as_ref().map(|clip| format!(" ({})", clip.name));
            let name = format!("{}{}", panel.actor_name(id), doing.unwrap_or_default());
            canvas.painter.text(foot, Align2::CENTER_TOP, name, font::small(), colours.text);
        }
        let shade = colours.cinema.gamma_multiply(frame.fade_permille as f32 / 1000.0);
        canvas.painter.rect_filled(rect, 0.0, shade);
        subtitles(ui, panel, shown, &canvas);
    }
}

/// Draws the actors who are not in the cast.
fn bystanders(panel: &PanelContext<'_>, shown: &PreviewFrame<'_>, canvas: &Canvas<'_>) {
    let Some((world, map)) = canvas.world else { return };
    let names = &world.static_world().program().names;
    for (actor, body) in world.unshrunk().filter(|(_, body)| body.spot.map == map && !body.disabled)
    {
        let id = &**names.actors.id(actor);
        if shown.frame.cast.iter().all(|member| shown.actor_id(member.actor) != id) {
            let colour = panel.colour_of(id, body.character.map(|own| &**names.characters.id(own)));
            let pose = Pose { map, at: body.spot.at, facing: body.facing };
            figure(canvas, pose, colour.lerp_to_gamma(panel.colours.ground, 0.45));
        }
    }
}

/// Paints someone at their true size. Returns the point below them, if they are in the picture.
fn figure(canvas: &Canvas<'_>, pose: Pose, colour: Color32) -> Option<egui::Pos2> {
    let (at, radius) =
        (canvas.transform.to_screen(pose.at), canvas.transform.points(GIRTH).max(2.5));
    canvas.transform.rect.expand(2.0 * radius).contains(at).then(|| {
        let ahead =
            (canvas.transform.to_screen(pose.at + pose.facing.direction()) - at).normalized();
        canvas.painter.line_segment([at, at + ahead * radius * 1.6], (radius / 2.7, colour));
        canvas.painter.circle_filled(at, radius, colour);
        at + Vec2::Y * (radius * 1.6 + 1.0)
    })
}

/// Draws the subtitles over the fade, with the latest at the bottom.
fn subtitles(ui: &Ui, panel: &PanelContext<'_>, shown: &PreviewFrame<'_>, canvas: &Canvas<'_>) {
    let (rect, ink) = (canvas.transform.rect, panel.colours.on_cinema);
    let font =
        egui::FontId { size: (rect.height() / 17.0).round().clamp(11.0, 28.0), ..font::body() };
    let mut foot = rect.center_bottom() - Vec2::Y * rect.height() * 0.06;
    for (number, subtitle) in shown.frame.subtitles.iter().rev().take(MOST_SUBTITLES).enumerate() {
        let speaker = subtitle
            .actor
            .map(|actor| format!("{}: ", panel.speaker_name(shown.actor_id(actor), None)));
        let words = format!("{}{}", speaker.unwrap_or_default(), subtitle.text);
        let text = widgets::fitted(ui, &words, font.clone(), ink, rect.width() * 0.85, 3);
        let place = Align2::CENTER_BOTTOM.anchor_size(foot, text.size());
        let plate = place.expand2(vec2(size::GAP, 2.0));
        canvas.painter.rect_filled(plate, 3.0, panel.colours.cinema.gamma_multiply(0.7));
        canvas.painter.galley(place.min, text, ink);
        labels::announce(ui, place, number, || format!("“{words}”"));
        foot.y = plate.top() - size::GAP;
    }
}

/// Describes what controls the camera, and any error of the script.
fn driver(panel: &PanelContext<'_>, shown: &PreviewFrame<'_>) -> (String, Color32) {
    let cutscene = panel.project.definition::<Cutscene>(shown.cutscene());
    let script = cutscene.and_then(|cutscene| cutscene.camera_script.as_ref());
    let plain = |words: &str| (words.to_owned(), panel.colours.muted);
    match (shown.frame.driver, script, shown.preview.sampler.problem()) {
        (CameraDriver::Script, Some(script), _) => {
            (format!("Camera: script {script}"), panel.colours.accent)
        }
        (_, _, Some(problem)) => {
            let words = format!(
                "Camera: timeline, because the script failed. Line {}: {}",
                problem.line, problem.message
            );
            (words, panel.colours.warning)
        }
        (CameraDriver::Shot, ..) => plain("Camera: shot"),
        (CameraDriver::Player, ..) => {
            plain("Camera: follows the player, as there is no camera move")
        }
        (CameraDriver::Timeline | CameraDriver::Script, ..) => plain("Camera: timeline"),
    }
}
