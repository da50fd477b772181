//! How a quest's ending is marked in the journal.

use egui::Color32;
use egui_phosphor::regular as icons;
use greenroom_model::definitions::Ending;

use crate::editor::theme::Colours;

/// The icon, the word and the colour of an ending.
pub fn ending_mark(colours: &Colours, ending: Ending) -> (&'static str, &'static str, Color32) {
    match ending {
        Ending::Success => (icons::CHECK_CIRCLE, "Completed", colours.accent),
        Ending::Failure => (icons::X_CIRCLE, "Failed", colours.error),
    }
}
