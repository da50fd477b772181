//! The designer as the player. Keys and clicks become commands, so the run can be replayed.

use egui::{Align, Frame, Key, Layout, Modifiers, Ui, UiBuilder};
use glam::DVec2;
use greenroom_director::handles::MapIx;
use greenroom_model::units::Degrees;
use greenroom_ops::point_value;
use greenroom_world::Body;

use super::Canvas;
use super::interaction::Interaction;
use crate::editor::command::Typing;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::Playback;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::widgets;

const DIRECTIONS: [(Key, DVec2); 4] =
    [(Key::W, DVec2::NEG_Y), (Key::A, DVec2::NEG_X), (Key::S, DVec2::Y), (Key::D, DVec2::X)];

/// The state of the keys and switches with which the designer controls the player.
#[derive(Default)]
pub struct PlayerControl {
    runs: bool,
    /// The next click throws a can.
    aims: bool,
    /// The heading and pace that the keys last asked for.
    steering: Option<(Degrees, bool)>,
}

impl PlayerControl {
    /// The player's body, if the designer controls it and it is on this map.
    pub(super) fn body<'a>(
        panel: &PanelContext<'_>,
        live: Option<(&'a Playback, MapIx)>,
    ) -> Option<&'a Body> {
        let (playback, map) = live.filter(|_| panel.is_player_controlled)?;
        playback
            .run()
            .simulation()
            .world()
            .player()
            .map(|(_, body)| body)
            .filter(|body| body.spot.map == map && body.is_active())
    }

    /// `has_ground` says that no tool wants the clicks.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        has_ground: bool,
    ) {
        let Some((body, (world, _))) = Self::body(panel, canvas.live).zip(canvas.world) else {
            return;
        };
        let is_free = widgets::typing_target(ui.ctx()) == Typing::Nobody
            && ui.memory(|memory| memory.top_modal_layer().is_none());
        let pressed =
            |key| is_free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [mut sneaks, throws] = [Key::C, Key::Q].map(pressed);
        let mut uses = is_free && widgets::takes_fresh_key(ui.ctx(), Key::E);
        let runs = self.runs != ui.input(|input| input.modifiers.shift);
        let nearby = canvas.live.and_then(|(own, _)| Interaction::nearest(panel, own.run()));
        nearby.iter().for_each(|nearby| nearby.prompt(ui, panel, canvas));
        let mut inner = ui.new_child(
            UiBuilder::new()
                .id(ui.id().with("player control"))
                .max_rect(canvas.transform.rect.shrink(size::GAP))
                .layout(Layout::bottom_up(Align::Min)),
        );
        Frame::NONE.show(&mut inner, |ui| {
            ui.horizontal(|ui| {
                let chip = |ui: &mut Ui, on, label: &str, help| {
                    widgets::chip(ui, panel.colours, on, label).on_hover_text(help).clicked()
                };
                sneaks |= chip(
                    ui,
                    body.sneaking,
                    "Sneak (C)",
                    "Move with W, A, S and D, or click the ground.",
                );
                self.runs ^= chip(ui, runs, "Run (Shift)", "Running is louder.");
                self.aims ^= chip(
                    ui,
                    self.aims,
                    "Throw a can (Q)",
                    "Then click where it should land. Q throws at the pointer.",
                );
                let usable = nearby.as_ref().filter(|nearby| nearby.command.is_some());
                uses |= usable.is_some_and(|Interaction { label, .. }| {
                    chip(
                        ui,
                        false,
                        &format!("{label} (E)"),
                        "E talks to the nearest actor, or uses the nearest door or marker.",
                    )
                });
            })
        });
        let mut commands = Vec::from_iter(self.steer(ui, is_free, runs));
        commands.extend(sneaks.then(|| format!("sneak(player, {})", !body.sneaking)));
        panel.requests.extend(nearby.filter(|_| uses).map(Interaction::request));
        let is_clicked =
            has_ground && (canvas.is_ground_clicked() || canvas.is_place_clicked.get());
        let pointer = ui
            .input(|input| input.pointer.latest_pos())
            .filter(|at| canvas.transform.rect.contains(*at));
        if let Some(at) = pointer
            .filter(|_| is_clicked || throws)
            .map(|pointer| point_value(canvas.transform.to_world(pointer)))
        {
            let verb = if throws || std::mem::take(&mut self.aims) {
                "throw_decoy"
            } else if runs {
                "run"
            } else {
                "walk"
            };
            commands.push(format!("{verb}(player, point{at})"));
        }
        if self.aims {
            self.aims = !(is_free && ui.input(|input| input.key_pressed(Key::Escape)));
            let range = canvas.transform.points(world.settings().decoy.range.0);
            canvas.painter.circle_stroke(
                canvas.transform.to_screen(body.spot.at),
                range,
                (1.0, panel.colours.code),
            );
            canvas.background.clone().on_hover_cursor(egui::CursorIcon::Crosshair);
        }
        if !commands.is_empty() {
            panel.request(Request::RunCommand(commands.join("; ")));
        }
    }

    /// Gives a steering command, but only when the held keys have changed.
    fn steer(&mut self, ui: &Ui, is_free: bool, runs: bool) -> Option<String> {
        let is_held = |key: &Key| {
            is_free && ui.input(|input| input.key_down(*key) && !input.modifiers.command)
        };
        let direction: DVec2 = DIRECTIONS
            .iter()
            .filter(|(key, _)| is_held(key))
            .map(|(_, direction)| *direction)
            .sum();
        let wanted =
            (direction != DVec2::ZERO).then(|| (Degrees(Degrees::of(direction).0.round()), runs));
        (std::mem::replace(&mut self.steering, wanted) != wanted).then(|| match wanted {
            Some((heading, runs)) => format!("steer(player, {}, {runs})", heading.0),
            None => "halt(player)".to_owned(),
        })
    }
}
