//! Sentences that quote code between backticks, as the reports of the command line do.

use egui::text::LayoutJob;
use egui::{Align, FontSelection, RichText, Ui};

use crate::editor::theme::{self, font};

/// A sentence with its quoted code in the code font, and with no backticks. `style` styles the
/// other words. A backtick with no partner is shown as it is.
pub fn prose(ui: &Ui, sentence: &str, style: impl Fn(RichText) -> RichText) -> LayoutJob {
    let (mut job, mut rest) = (LayoutJob::default(), sentence);
    let mut add = |text: RichText| {
        text.append_to(&mut job, ui.style(), FontSelection::Default, Align::Center)
    };
    while let Some((words, quoted)) = rest.split_once('`')
        && let Some((code, after)) = quoted.split_once('`')
    {
        add(style(RichText::new(words)));
        add(RichText::new(code).font(font::code()).color(theme::colours(ui.ctx()).code));
        rest = after;
    }
    add(style(RichText::new(rest)));
    job
}
