//! The buttons over a map: its tools, its overlays, and the ways to play on it.

use egui::{Align, Frame, Layout, Popup, PopupCloseBehavior, Rect, Response, Ui, UiBuilder};
use egui_phosphor::regular as icons;
use greenroom_ops::Selection;

use super::tools::{TOOLS, Tool};
use super::{Canvas, MapView};
use crate::editor::command::Command;
use crate::editor::state::overlays::Overlay;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::widgets;

/// A map this large has room for a chip for each overlay. A smaller one has a menu.
const ROOMY: egui::Vec2 = egui::vec2(740.0, 420.0);

fn button(ui: &mut Ui, panel: &PanelContext<'_>, glyph: &str, label: &str, on: bool) -> Response {
    let glyph =
        widgets::icon(glyph).color(if on { panel.colours.accent } else { panel.colours.muted });
    let response = ui.add(egui::Button::selectable(on, glyph));
    widgets::name(&response, || label.to_owned());
    response.on_hover_text(label)
}

fn stays_open(button: &Response) -> Popup<'_> {
    egui::Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside)
}

impl MapView {
    /// Shows the buttons, and returns the place that they take.
    pub(super) fn bar(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
    ) -> Rect {
        let Some((file, _)) = canvas.source else { return Rect::NOTHING };
        let (colours, is_roomy) = (panel.colours, canvas.transform.rect.size().min(ROOMY) == ROOMY);
        let frame = Frame::NONE
            .fill(colours.panel)
            .stroke((1.0, colours.line))
            .corner_radius(size::RADIUS)
            .inner_margin(2.0);
        let builder = UiBuilder::new()
            .id(ui.id().with("bar"))
            .max_rect(canvas.transform.rect.shrink(size::GAP))
            .layout(Layout::top_down(Align::Min));
        let ui = &mut ui.new_child(builder);
        frame.show(ui, |ui| {
            (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) =
                (egui::Vec2::splat(1.0), 5.0);
            ui.horizontal_wrapped(|ui| {
                for tool in [None].into_iter().chain(TOOLS.map(Some)) {
                    self.tool_button(ui, panel, tool);
                }
                ui.add_space(size::GAP);
                self.tools.is_free ^=
                    button(ui, panel, icons::MAGNET, "Snap to half metres", !self.tools.is_free)
                        .clicked();
                stays_open(&button(ui, panel, icons::IMAGE, "Background picture", false))
                    .show(|ui| self.backdrop.menu(ui, panel, canvas));
                if !is_roomy {
                    stays_open(&button(ui, panel, icons::STACK, "Overlays", false))
                        .show(|ui| chips(ui, panel));
                }
                if button(ui, panel, icons::FRAME_CORNERS, "Show the whole map", false).clicked() {
                    panel.request(Request::Select(Selection::nothing_in(file.path())));
                    panel.request(Request::Command(Command::Frame));
                }
                for (glyph, command, on) in [
                    (icons::ARROWS_OUT, Command::EnlargeMap, false),
                    (icons::GAME_CONTROLLER, Command::BeThePlayer, panel.is_player_controlled),
                ] {
                    if button(ui, panel, glyph, command.label(), on).clicked() {
                        panel.request(Request::Command(command));
                    }
                }
                self.tool_button(ui, panel, Some(Tool::StartHere));
            })
        });
        if is_roomy {
            ui.horizontal(|ui| chips(ui, panel));
        }
        if canvas.overlays.has(Overlay::Heat) {
            self.heat.controls(ui, panel, canvas, frame);
        }
        canvas.labels.reserve(ui.min_rect());
        ui.min_rect()
    }

    fn tool_button(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, tool: Option<Tool>) {
        let label = tool.map_or("Select and move".to_owned(), Tool::label);
        let icon = tool.map_or(icons::CURSOR, Tool::icon);
        if button(ui, panel, icon, &label, self.tools.tool() == tool).clicked() {
            self.tools.choose_tool(tool);
            panel.request(Request::PickOnMap(None));
        }
    }
}

fn chips(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    for (overlay, label, help) in Overlay::ALL {
        if widgets::chip(ui, panel.colours, panel.overlays.has(overlay), label)
            .on_hover_text(help)
            .clicked()
        {
            panel.request(Request::ToggleOverlay(overlay));
        }
    }
}
