//! Whether a take passes, and each way in which it fails.

use egui::{Label, RichText, Sense, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::FilePath;
use greenroom_rehearsal::TakeResult;

use crate::editor::verdicts::Verdict;
use crate::editor::view::{Request, View};
use crate::editor::widgets::{self, Tip};

const FAILURES_SHOWN: usize = 8;
const NOTHING_EXPECTED: &str =
    "Played, nothing expected. To make it a test, right-click an event in the Transcript.";

pub fn show(ui: &mut Ui, view: &mut View<'_>, take: &FilePath) {
    let Some(Verdict { result, .. }) = view.verdicts.of(take) else { return };
    let summary = match result {
        TakeResult::Passed => Some((icons::CHECK_CIRCLE, view.colours.accent, "This take passes.")),
        TakeResult::NothingExpected => {
            Some((icons::MINUS_CIRCLE, view.colours.faint, NOTHING_EXPECTED))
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
        let words = failure.to_string();
        ui.horizontal_top(|ui| {
            ui.label(widgets::icon(icons::X_CIRCLE).color(view.colours.error));
            let label = Label::new(RichText::new(words).small().color(view.colours.error));
            let response = ui.add(label.wrap().sense(Sense::click())).tip("Go to that moment");
            if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                view.request(Request::PlayTo(take.clone(), failure.at()));
            }
        });
    }
}
