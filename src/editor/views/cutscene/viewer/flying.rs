//! Flies the camera with the pointer and the keys, and sets a key from where it is.

use egui::{
    Button, CursorIcon, EventFilter, Key, Modifiers, PointerButton, Response, RichText, Ui, Vec2,
};
use glam::{DVec2, DVec3};
use greenroom_director::cutscene::{Camera, CameraPose};
use greenroom_model::definitions::LENSES;
use greenroom_model::units::{Degrees, EXTENT};
use greenroom_model::{FileKind, FilePath};
use greenroom_ops::cutscene::{CutsceneOps, Ripple, Track};

use crate::editor::command::Typing;
use crate::editor::state::cutscene_player::{CutsceneControl, CutscenePlayer, PreviewFrame};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::LONGEST_FRAME;
use crate::editor::state::request::Request;
use crate::editor::theme::font;
use crate::editor::widgets;

const HELP: &str = "Drag the picture to look around, and turn the wheel to go forward. Drag with Shift \
    to slide. Ctrl and the wheel change the lens.\nWith the keyboard, W, A, S and D move, Q and E go down \
    and up, the arrows look around, and Z and X change the lens.";
/// The speed of a camera near the ground, in metres a second. A higher one is faster.
const SPEED: f64 = 3.0;
/// The seconds of flight that one point of the wheel or of a slide is worth.
const SECONDS_A_POINT: f64 = 0.003;
const LOWEST: f64 = 0.05;

/// The camera of the current cutscene, which the user may be flying.
pub struct Flying<'a> {
    pub is_on: bool,
    file: &'a FilePath,
    player: &'a CutscenePlayer,
    shown: &'a PreviewFrame<'a>,
}

/// What the user asks of the camera in one frame.
#[derive(Default, PartialEq)]
struct Steering {
    /// The seconds of flight to the right, ahead and up.
    travel: DVec3,
    /// The turn to the right and downward, in heights of the picture.
    turn: DVec2,
    /// The logarithm of the factor by which the lens grows.
    zoom: f64,
}

impl<'a> Flying<'a> {
    /// `None` during a run and for an unsaved cut, which have no timeline to take a key.
    pub fn of(panel: &PanelContext<'a>, shown: &'a PreviewFrame<'a>) -> Option<Self> {
        let file = panel
            .cutscenes
            .current()
            .filter(|file| file.kind() == FileKind::Cutscene && panel.playback.is_none())?;
        let player = panel.cutscenes.player(file)?;
        Some(Self { is_on: player.flown.is_some(), file, player, shown })
    }

    fn fly(&self, ui: &Ui, panel: &mut PanelContext<'_>, camera: Option<Camera>) {
        panel.request(Request::Cutscene(self.file.clone(), CutsceneControl::Fly(camera)));
        ui.ctx().request_repaint();
    }

    pub fn steer(&self, ui: &Ui, panel: &mut PanelContext<'_>, picture: &Response) {
        if picture.drag_started() || (picture.clicked() && self.is_on) {
            picture.request_focus();
        }
        if picture.hovered() {
            ui.ctx().set_cursor_icon(if picture.dragged() {
                CursorIcon::Grabbing
            } else {
                CursorIcon::Grab
            });
        }
        let mut steering = by_pointer(ui, picture);
        if self.is_on {
            widgets::claim_keys(picture, Typing::Flying);
            let keys = EventFilter {
                horizontal_arrows: true,
                vertical_arrows: true,
                escape: true,
                tab: false,
            };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(picture.id, keys));
            if widgets::takes_key(picture, Modifiers::NONE, Key::Escape) {
                return self.fly(ui, panel, None);
            } else if widgets::takes_key(picture, Modifiers::NONE, Key::K) {
                return self.set_key(ui, panel);
            } else if picture.has_focus() && widgets::may_use_keys(ui) {
                steering.add_keys(ui);
            }
        }
        if steering != Steering::default() {
            picture.request_focus();
            self.fly(ui, panel, Some(steering.applied_to(self.shown.frame.camera)));
        }
    }

    /// Adds the buttons to a row that runs from right to left.
    pub fn buttons(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, picture: &Response) {
        if self.is_on {
            let cutscene_ops = CutsceneOps::new(panel.project, self.file, Ripple::Off);
            let (label, help) = match cutscene_ops
                .is_some_and(|own| own.shots_at(self.player.tick()).next().is_some())
            {
                true => (
                    "Replace shot",
                    "Removes the shot at the playhead, and sets a key with this view. (K)",
                ),
                false => ("Set key", "Makes this the camera's view at the playhead. (K)"),
            };
            let text = RichText::new(label).font(font::small()).color(panel.colours.on_accent);
            if ui.add(Button::new(text).fill(panel.colours.accent)).on_hover_text(help).clicked() {
                self.set_key(ui, panel);
            }
        }
        if widgets::chip(ui, panel.colours, self.is_on, "Fly").on_hover_text(HELP).clicked() {
            self.fly(ui, panel, (!self.is_on).then_some(self.shown.frame.camera));
            picture.request_focus();
        }
    }

    fn set_key(&self, ui: &Ui, panel: &mut PanelContext<'_>) {
        let Some(cutscene_ops) = CutsceneOps::new(panel.project, self.file, Ripple::Off) else {
            return;
        };
        let (tick, camera, locked) =
            (self.player.tick(), self.shown.frame.camera, &self.player.locked);
        let change = if locked.contains(&Track::Camera) {
            Err("The Camera track is locked. Unlock it to set a key.".to_owned())
        } else if locked.contains(&Track::Shots) && cutscene_ops.shots_at(tick).next().is_some() {
            Err("The Shots track is locked. Unlock it to replace this shot.".to_owned())
        } else {
            cutscene_ops.with_id_suffixes(panel.id_suffixes).set_key(
                tick,
                self.shown.map_id(camera.pose.map),
                camera,
            )
        };
        if change.is_ok() {
            self.fly(ui, panel, None);
        }
        panel.attempt(change);
    }
}

fn by_pointer(ui: &Ui, picture: &Response) -> Steering {
    let precise = |points: Vec2| DVec2::new(points.x.into(), points.y.into());
    let (drag, mut steering) = (precise(picture.drag_delta()), Steering::default());
    if picture.dragged_by(PointerButton::Middle) || ui.input(|input| input.modifiers.shift) {
        steering.travel = DVec3::new(-drag.x, 0.0, drag.y) * SECONDS_A_POINT;
    } else {
        steering.turn = drag / f64::from(picture.rect.height().max(1.0));
    }
    if picture.hovered() {
        let (wheel, zoom) =
            ui.input(|input| (precise(input.smooth_scroll_delta), input.zoom_delta()));
        steering.travel += DVec3::new(-wheel.x, wheel.y, 0.0) * SECONDS_A_POINT;
        steering.zoom = f64::from(zoom).ln();
    }
    steering
}

impl Steering {
    fn add_keys(&mut self, ui: &Ui) {
        ui.input(|input| {
            let is_held =
                |key| !input.modifiers.command && (input.key_down(key) || input.key_pressed(key));
            let pace = if input.modifiers.shift { 3.0 } else { 1.0 };
            let seconds = f64::from(input.stable_dt.min(LONGEST_FRAME)) * pace;
            let axis =
                |less, more| seconds * f64::from(i8::from(is_held(more)) - i8::from(is_held(less)));
            self.travel +=
                DVec3::new(axis(Key::A, Key::D), axis(Key::S, Key::W), axis(Key::Q, Key::E));
            self.turn += DVec2::new(
                axis(Key::ArrowLeft, Key::ArrowRight),
                axis(Key::ArrowUp, Key::ArrowDown),
            );
            self.zoom += axis(Key::Z, Key::X);
        });
    }

    fn applied_to(&self, camera: Camera) -> Camera {
        let view = camera.view;
        let way = view.right() * self.travel.x
            + view.forward() * self.travel.y
            + DVec3::Z * self.travel.z;
        let eye = view.eye + way * SPEED.max(view.eye.z);
        // A longer lens turns more slowly, so that the picture moves at the same pace.
        let turn = self.turn * 1.5 * view.fov.0;
        let flown = CameraPose {
            eye: eye.clamp(DVec3::new(-EXTENT, -EXTENT, LOWEST), DVec3::splat(EXTENT)),
            yaw: Degrees((view.yaw.0 + turn.x).rem_euclid(360.0)),
            pitch: Degrees((view.pitch.0 + turn.y).clamp(-90.0, 90.0)),
            fov: CameraPose::fov_of(
                (view.lens() * self.zoom.exp()).clamp(*LENSES.start(), *LENSES.end()),
            ),
        };
        Camera::with_view(camera.pose.map, flown, camera.distance())
    }
}
