//! Whether a take passes, and each way in which it fails.

use egui::{Label, RichText, Sense, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::FilePath;
use greenroom_rehearsal::TakeResult;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::state::take_statuses::TakeStatus;
use crate::editor::widgets;

const FAILURES_SHOWN: usize = 8;
const NOTHING_EXPECTED: &str =
    "This take has no expectations. To make it a test, right-click an event in the Transcript.";

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, take: &FilePath) {
    let Some(TakeStatus { result, .. }) = panel.take_statuses.of(take) else { return };
    let summary = match result {
        TakeResult::Passed => {
            Some((icons::CHECK_CIRCLE, panel.colours.accent, "This take passes."))
        }
        TakeResult::NothingExpected => {
            Some((icons::MINUS_CIRCLE, panel.colours.faint, NOTHING_EXPECTED))
        }
        TakeResult::Failed(_) => None,
    };
    if let Some((glyph, colour, words)) = summary {
        ui.horizontal_top(|ui| {
            ui.label(widgets::icon(glyph).color(colour));
            ui.add(Label::new(RichText::new(words).small().weak()).wrap());
        });
    }
    for failure in result.failures().iter().take(FAILURES_SHOWN) {
        let style = |words: RichText| words.small().color(panel.colours.error);
        let label = Label::new(widgets::prose(ui, &failure.for_editor(), style));
        ui.horizontal_top(|ui| {
            ui.label(widgets::icon(icons::X_CIRCLE).color(panel.colours.error));
            let response =
                ui.add(label.wrap().sense(Sense::click())).on_hover_text("Go to that moment");
            if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                panel.request(Request::PlayTo(take.clone(), failure.at()));
            }
        });
    }
}
