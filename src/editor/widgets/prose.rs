//! Sentences that quote code between backticks, as the reports of the command line do.

use egui::text::LayoutJob;
use egui::{Align, Color32, FontSelection, Response, RichText, Ui};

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

/// Shows a sentence in one colour, apart from its quoted code.
pub fn prose_label(ui: &mut Ui, colour: Color32, sentence: &str) {
    ui.label(prose(ui, sentence, |words| words.color(colour)));
}

/// Shows a sentence while the pointer rests on a widget.
pub fn prose_tooltip(response: Response, sentence: &str) -> Response {
    response.on_hover_ui(|ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.label(prose(ui, sentence, |words| words));
    })
}
