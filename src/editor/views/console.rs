//! The Console, which answers questions and gives commands to the run.

use egui::{Key, Panel, RichText, Ui};
use greenroom_model::Scope;

use crate::editor::command::Typing;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::font;
use crate::editor::widgets::{self, CodeField};

const REMEMBERED: usize = 200;

/// The Console view, with its input and its history.
#[derive(Default)]
pub struct Console {
    text: String,
    /// Each entry, with its answer or its error.
    log: Vec<(String, Result<String, String>)>,
    /// How many entries back the arrow keys have gone.
    recalled: usize,
}

impl Console {
    pub fn record(&mut self, entered: String, reply: Result<String, String>) {
        self.log.drain(..self.log.len().saturating_sub(REMEMBERED));
        self.log.push((entered, reply));
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        Panel::bottom("prompt")
            .frame(egui::Frame::NONE)
            .show_separator_line(false)
            .show(ui, |ui| self.prompt(ui, panel));
        if self.log.is_empty() {
            return widgets::hint(
                ui,
                "Ask the run a question, such as hour(), or give it a command, such as set_clock(22).",
            );
        }
        widgets::scroll_area().stick_to_bottom(true).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (entered, reply) in &self.log {
                ui.label(RichText::new(format!("› {entered}")).font(font::code()).weak());
                match reply {
                    Ok(answer) if answer.is_empty() => {}
                    Ok(answer) => _ = ui.label(answer),
                    Err(reason) => widgets::prose_label(ui, panel.colours.error, reason),
                }
            }
        });
    }

    fn prompt(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let (scope, hint) = (Scope::global(panel.project), "A question or a command");
        let field =
            CodeField { id: ui.id().with("text"), kind: None, scope, colours: panel.colours, hint };
        let (response, is_entered) = field.show(ui, &mut self.text);
        widgets::name_field(&response, hint);
        widgets::claim_keys(&response, Typing::Draft);
        if panel.take_focus_request(&FocusRequest::Console) {
            response.request_focus();
        }
        if is_entered && !self.text.trim().is_empty() {
            self.recalled = 0;
            panel.request(Request::Console(std::mem::take(&mut self.text)));
        }
        let [back, forth] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| response.has_focus() && ui.input(|input| input.key_pressed(key)));
        if (back || forth) && (self.recalled > 0 || self.text.is_empty()) {
            self.recalled = (self.recalled + usize::from(back))
                .saturating_sub(usize::from(forth))
                .min(self.log.len());
            self.text = self
                .log
                .get(self.log.len() - self.recalled)
                .map(|(entered, _)| entered.clone())
                .unwrap_or_default();
        }
    }
}
