//! Whether a take passes, and each way in which it fails.

use egui::{Label, RichText, Sense, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::FilePath;

use crate::editor::verdicts::Verdict;
use crate::editor::view::{Request, View};
use crate::editor::widgets::{self, Tip};

const FAILURES_SHOWN: usize = 8;

pub fn show(ui: &mut Ui, view: &mut View<'_>, take: &FilePath) {
    let Some(Verdict { failures, .. }) = view.verdicts.of(take) else { return };
    if failures.is_empty() {
        ui.horizontal(|ui| {
            ui.label(widgets::icon(icons::CHECK_CIRCLE).color(view.colours.accent));
            ui.label(RichText::new("This take passes.").small().weak());
        });
    }
    for (at, words) in failures.iter().take(FAILURES_SHOWN) {
        ui.horizontal_top(|ui| {
            ui.label(widgets::icon(icons::X_CIRCLE).color(view.colours.error));
            let label = Label::new(RichText::new(words).small().color(view.colours.error));
            let response = ui.add(label.wrap().sense(Sense::click())).tip("Go to that moment");
            if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                view.request(Request::PlayTo(take.clone(), *at));
            }
        });
    }
}
