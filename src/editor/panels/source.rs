//! The text of a file that has no other view: a script, a sheet, or a definition that is broken.

use egui::text::{CCursor, CCursorRange};
use egui::{Id, ScrollArea, TextEdit, Ui};
use greenroom_model::{Edit, FilePath, ProjectFile};

use crate::editor::view::{Attention, Change, View};
use crate::editor::widgets;

const PROBLEMS_SHOWN: usize = 3;

pub fn id(file: &FilePath) -> Id {
    Id::new(("source", file))
}

pub fn show(ui: &mut Ui, view: &mut View<'_>, file: &ProjectFile) {
    let (path, id) = (file.path(), id(file.path()));
    ui.weak(path.as_str());
    for problem in file.problems().iter().take(PROBLEMS_SHOWN) {
        ui.horizontal_top(|ui| {
            ui.weak(format!("Line {}", problem.position.line));
            widgets::problem(ui, view.colours, problem);
        });
    }
    let Some(document) = file.document() else { return };
    // Typing gives plain line breaks, so a file that has only Windows' is edited without them.
    let stored = document.text();
    let is_crlf =
        stored.contains("\r\n") && stored.matches('\n').count() == stored.matches("\r\n").count();
    let mut text = if is_crlf { stored.replace("\r\n", "\n") } else { stored.to_owned() };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let response =
            ui.add_sized(ui.available_size(), TextEdit::multiline(&mut text).id(id).code_editor());
        widgets::name_field(&response, &format!("Text of {path}"));
        if response.changed() {
            let document =
                document.with_text(&text.replace('\n', if is_crlf { "\r\n" } else { "\n" }));
            view.change_by(
                id,
                Change::new("Edit text", vec![Edit::Write { file: path.clone(), document }]),
            );
        }
    });
    // After the field is drawn: under a palette that has just closed, it would let the focus go.
    if view.selection.file() == Some(path)
        && let Some(problem) = file.problems().first()
        && view.attends(&Attention::Show)
    {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        let cursor = CCursor::new(text[..problem.position.offset(&text)].chars().count());
        state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
}
