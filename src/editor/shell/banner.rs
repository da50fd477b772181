//! A bar under the panels that lists broken files, conflicts and work to recover.

use egui::{Align, Button, Color32, Frame, Id, Label, Layout, Margin, Panel, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::{FilePath, HeldVersion};

use super::dialog::Dialog;
use super::{ConflictPrompt, FixFileDialog};
use crate::editor::session::Session;
use crate::editor::state::request::Request;
use crate::editor::theme::{self, size};
use crate::editor::{labels, widgets};

/// The most files that the bar lists at once.
const MOST_FILES: usize = 3;

/// Shows the bar, and returns the dialog that one of its buttons asks for.
pub fn show(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) -> Option<Dialog> {
    let held = session.store.history.held();
    // The bar makes the panels smaller, so it does not appear in the middle of a drag.
    let is_dragging = ui.input(|input| input.pointer.any_down());
    let has_rows = !held.is_empty()
        || session.autosave.offer().is_some()
        || session.store.interrupted.is_some();
    let is_shown = ui.data_mut(|data| {
        let is_shown = data.get_temp_mut_or(Id::new("banner is shown"), false);
        *is_shown = has_rows && (*is_shown || !is_dragging);
        *is_shown
    });
    if !is_shown {
        return None;
    }
    let colours = theme::colours(ui.ctx());
    let margin = Margin::symmetric(size::PADDING as i8, size::GAP as i8);
    let frame = Frame::NONE.fill(colours.card).inner_margin(margin);
    let (mut opened, mut is_dismissed) = (None, false);
    Panel::bottom("banner").resizable(false).frame(frame).show(ui, |ui| {
        for (file, held) in held.iter().take(MOST_FILES) {
            opened = opened.take().or(held_file(ui, file, held));
        }
        if held.len() > MOST_FILES {
            ui.weak(format!("and {}", labels::counted(held.len() - MOST_FILES, "more file")));
        }
        let (mark, text) =
            ((icons::LIFEBUOY, colours.accent), "The editor closed with unsaved work.");
        if session.autosave.offer().is_some() && row(ui, mark, text, Some("Recover…")) {
            opened = Some(Dialog::Recovery);
        }
        if let Some(text) = &session.store.interrupted {
            is_dismissed = row(ui, (icons::WARNING, colours.warning), text, Some("Dismiss"));
        }
    });
    requests.extend(is_dismissed.then_some(Request::DismissInterruption));
    opened
}

fn held_file(ui: &mut Ui, file: &FilePath, held: &HeldVersion) -> Option<Dialog> {
    let colours = theme::colours(ui.ctx());
    match held {
        HeldVersion::Broken(broken) => {
            let (line, message) = (broken.problem.position.line, &broken.problem.message);
            let text = format!(
                "{file} is broken on disk, so its last good version is in use. Line {line}: {message}"
            );
            let button = broken.document.as_ref().map(|_| "Fix…");
            let is_clicked = row(ui, (icons::X_CIRCLE, colours.error), &text, button);
            let document = broken.document.as_ref().filter(|_| is_clicked)?;
            Some(Dialog::FixFile(FixFileDialog::new(file, document).into()))
        }
        HeldVersion::Conflicting(conflicts) => {
            let text = match conflicts.theirs {
                Some(_) => format!(
                    "{file} has changed on disk, and that conflicts with your unsaved changes."
                ),
                None => {
                    format!("{file} was deleted from disk, but you have unsaved changes to it.")
                }
            };
            row(ui, (icons::GIT_MERGE, colours.warning), &text, Some("Choose…"))
                .then(|| Dialog::Conflict(ConflictPrompt::about(file)))
        }
    }
}

/// Shows one row, and returns whether its button was clicked.
fn row(ui: &mut Ui, (glyph, colour): (&str, Color32), text: &str, button: Option<&str>) -> bool {
    let room = egui::vec2(ui.available_width(), size::ROW);
    let row = ui.allocate_ui_with_layout(room, Layout::right_to_left(Align::Center), |ui| {
        let is_clicked = button.is_some_and(|label| {
            ui.add(Button::new(label).fill(theme::colours(ui.ctx()).hover)).clicked()
        });
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(widgets::icon(glyph).color(colour));
            ui.add(Label::new(widgets::prose(ui, text, |words| words)).truncate());
        });
        is_clicked
    });
    row.inner
}
