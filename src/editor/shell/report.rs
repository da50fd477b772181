//! What was found in a file from outside, or what something would do, before it is done.

use egui::{ScrollArea, Ui};

use super::dialog::{DialogAnswer, buttons};
use super::{TransferOptions, encoding_field};
use crate::editor::font_fallback;
use crate::editor::theme::size;
use crate::editor::widgets;

/// A dialog with a title, a list of lines and perhaps an action to confirm.
pub struct Report {
    pub title: String,
    pub lines: Vec<String>,
    /// The verb of the button that goes ahead, and what it does.
    pub offer: Option<(&'static str, Box<DialogAnswer>)>,
    /// The import of a CSV file that the report is about, which can be run in another encoding.
    pub sheet: Option<TransferOptions>,
}

impl Report {
    pub fn show(&self, ui: &mut Ui) -> Option<DialogAnswer> {
        ui.heading(&self.title);
        ScrollArea::vertical().max_height(size::POPUP_LIST).auto_shrink([false, true]).show(
            ui,
            |ui| {
                for line in &self.lines {
                    font_fallback::want(ui.ctx(), line);
                    ui.label(widgets::prose(ui, line, |words| words));
                }
            },
        );
        if let Some(mut options) = self.sheet.clone()
            && encoding_field::show(ui, &mut options.encoding)
        {
            return Some(DialogAnswer::Transfer(options));
        }
        match &self.offer {
            Some((verb, _)) => {
                buttons(ui, [(*verb, DialogAnswer::Confirm), ("Cancel", DialogAnswer::Dismiss)])
            }
            None => buttons(ui, [("Close", DialogAnswer::Dismiss)]),
        }
    }
}
