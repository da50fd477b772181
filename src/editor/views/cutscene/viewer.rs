//! The world through a cutscene's camera, and the controls under that picture.

mod flying;
mod names;
mod screen;

use egui::{
    Align, Align2, Color32, Label, Layout, Rect, Response, RichText, Sense, StrokeKind, Ui,
    UiBuilder, vec2,
};
use greenroom_director::cutscene::CameraDriver;
use greenroom_model::definitions::Cutscene;
use greenroom_model::units::Ticks;

use crate::editor::preferences::PictureOptions;
use crate::editor::state::cutscene_player::PreviewFrame;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::views::map::{Canvas, labels};
use crate::editor::widgets;
use crate::film::Aspect;
use flying::Flying;
use screen::Screen;

/// How much of a map's width a run's cutscene takes.
const INSET: f32 = 0.45;

/// The view that shows what a cutscene's camera sees.
#[derive(Default)]
pub struct Viewer {
    screen: Screen,
}

fn letterboxed(room: Rect, aspect: Aspect) -> Rect {
    let shape = vec2(aspect.ratio() as f32, 1.0);
    Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem().max(0.0))
}

impl Viewer {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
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
            ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - size::TAB_BAR);
        ui.painter().rect_filled(room, 0.0, panel.colours.cinema);
        let (rect, flying) =
            (letterboxed(room, panel.cutscenes.picture.aspect), Flying::of(panel, shown));
        let sense = if flying.is_some() { Sense::click_and_drag() } else { Sense::hover() };
        let picture = self.picture(ui, panel, shown, rect, sense);
        ui.painter().rect_stroke(rect, 0.0, (1.0, panel.colours.line), StrokeKind::Outside);
        if let Some(flying) = &flying {
            flying.steer(ui, panel, &picture);
        }
        let strip = UiBuilder::new().max_rect(strip.shrink2(vec2(size::GAP, 0.0)));
        let ui = &mut ui.new_child(strip.layout(Layout::right_to_left(Align::Center)));
        options_menu(ui, panel);
        if let Some(flying) = &flying {
            flying.buttons(ui, panel, &picture);
        }
        let view = shown.frame.camera.view;
        let fade = shown.frame.fade_permille / 10.0;
        let fade = if fade > 0.0 { format!("{fade:.0}% black · ") } else { String::new() };
        let figures = format!("{fade}{:.0} mm · {:.1} m up", view.lens(), view.eye.z);
        ui.label(RichText::new(figures).font(font::small()).color(panel.colours.muted));
        let (words, ink) = match self.screen.complaint() {
            _ if flying.is_some_and(|own| own.is_on) => {
                ("Flying, with no key set".to_owned(), panel.colours.accent)
            }
            Some(complaint) => (complaint.to_owned(), panel.colours.warning),
            None => driver(panel, shown),
        };
        // A script's error is often too long for the strip. The label's tooltip then has all of it.
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let words = widgets::prose(ui, &words, |words| words.font(font::small()).color(ink));
            ui.add(Label::new(words).truncate());
        });
    }

    /// Shows a run's cutscene in a corner of its camera's map, unless the Viewer shows it.
    pub fn show_on_map(&mut self, ui: &mut Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let shown = panel.preview_frame.filter(|_| panel.cutscenes.current().is_none());
        let is_here = |shown: &&PreviewFrame<'_>| {
            canvas.live.is_some_and(|(_, map)| map == shown.frame.camera.pose.map)
        };
        let Some(shown) = shown.filter(is_here) else { return };
        let room = canvas.transform.rect.shrink(size::PADDING);
        let corner = Rect::from_min_size(room.min, room.size() * INSET);
        let size = letterboxed(corner, panel.cutscenes.picture.aspect).size();
        let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(size, room);
        let inner = ui.new_child(UiBuilder::new().id(ui.id().with("inset")).max_rect(rect));
        self.picture(&inner, panel, shown, rect, Sense::hover());
        ui.painter().rect_stroke(rect, 0.0, (2.0, panel.colours.code), StrokeKind::Outside);
    }

    fn picture(
        &mut self,
        ui: &Ui,
        panel: &PanelContext<'_>,
        shown: &PreviewFrame<'_>,
        rect: Rect,
        sense: Sense,
    ) -> Response {
        let scene = self.screen.scene(ui, panel, shown);
        for (number, subtitle) in scene.subtitles.iter().enumerate() {
            labels::announce(ui, rect.with_min_y(rect.bottom()), number, || {
                match &subtitle.speaker {
                    Some((name, _)) => format!("“{name}: {}”", subtitle.text),
                    None => format!("“{}”", subtitle.text),
                }
            });
        }
        let people = scene.figures.clone();
        self.screen.paint(ui, scene, rect);
        if panel.cutscenes.picture.shows_names {
            names::show(ui, panel, shown, &people, rect);
        }
        let (response, frame) = (ui.interact(rect, ui.id().with("picture"), sense), &shown.frame);
        widgets::name(&response, || "Picture".to_owned());
        widgets::describe(&response, || {
            let (at, tick) = (frame.camera.pose.at, Ticks(frame.tick as u32));
            let (height, fade) = (frame.camera.height.0, frame.fade_permille / 10.0);
            format!("{tick}, over {:.1}, {:.1} from {height:.1} m, {fade:.0}% black", at.x, at.y)
        });
        response
    }
}

fn options_menu(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let before = panel.cutscenes.picture;
    let mut options: PictureOptions = before;
    let button = widgets::menu_button(ui, &before.aspect.to_string(), |ui| {
        for aspect in Aspect::all() {
            ui.radio_value(&mut options.aspect, aspect, aspect.to_string());
        }
        ui.separator();
        widgets::checkbox(ui, &mut options.shows_thirds, "Thirds");
        widgets::checkbox(ui, &mut options.shows_names, "Names");
    });
    widgets::name(&button, || "Aspect ratio and guides".to_owned());
    button.on_hover_text("Aspect ratio and guides");
    if options != before {
        panel.request(Request::SetPicture(options));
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
