//! The whole text of a file, to type in.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Id, TextEdit, Ui};
use greenroom_model::FilePath;
use greenroom_model::document::{Document, Position};

pub struct SourceField<'a> {
    pub id: Id,
    pub file: &'a FilePath,
    pub document: &'a Document,
}

impl SourceField<'_> {
    /// Fills the room that there is, and gives the new text if it was changed. With `go_to`, it
    /// takes the focus and puts the cursor there.
    pub fn show(&self, ui: &mut Ui, go_to: Option<Position>) -> Option<Document> {
        // Typing gives plain line breaks, so a file that has only Windows' is edited without them.
        let stored = self.document.text();
        let is_crlf = stored.contains("\r\n")
            && stored.matches('\n').count() == stored.matches("\r\n").count();
        let mut text = if is_crlf { stored.replace("\r\n", "\n") } else { stored.to_owned() };
        let field = TextEdit::multiline(&mut text).id(self.id).code_editor();
        let mut shown = field.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        super::name_field(&shown.response, &format!("Text of {}", self.file));
        // After the field is drawn: under a palette that has just closed, it would let the focus go.
        if let Some(position) = go_to {
            let cursor = CCursor::new(text[..position.offset(&text)].chars().count());
            let place = shown.galley.pos_from_cursor(cursor).translate(shown.galley_pos.to_vec2());
            ui.scroll_to_rect(place, Some(Align::Center));
            shown.state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
            shown.state.store(ui.ctx(), self.id);
            ui.memory_mut(|memory| memory.request_focus(self.id));
        }
        let ending = if is_crlf { "\r\n" } else { "\n" };
        shown.response.changed().then(|| self.document.with_text(&text.replace('\n', ending)))
    }
}
