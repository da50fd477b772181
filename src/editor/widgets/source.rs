//! The whole text of a file, to type in, with its lines numbered and a script in colour.

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::text_edit::TextEditOutput;
use egui::{Align, Align2, Color32, Id, Margin, Rect, TextBuffer, TextEdit, TextFormat, Ui, pos2};
use greenroom_model::document::{Document, Position};
use greenroom_model::{FileKind, FilePath, Problem};

use crate::editor::theme::{self, Colours, font, size};

/// The room for the numbers, in points.
const GUTTER: i8 = 36;
const KEYWORDS: [&str; 17] = [
    "break", "const", "continue", "do", "else", "false", "fn", "for", "if", "in", "let", "loop",
    "return", "switch", "throw", "true", "while",
];

/// A text editor for a whole file.
pub struct SourceField<'a> {
    pub id: Id,
    pub file: &'a FilePath,
    pub document: &'a Document,
    /// The problems whose lines are marked.
    pub problems: &'a [&'a Problem],
}

impl SourceField<'_> {
    /// Fills the room that there is, and gives the new text if it was changed. With `go_to`, it
    /// takes the focus and puts the cursor there.
    pub fn show(&self, ui: &mut Ui, go_to: Option<Position>) -> Option<Document> {
        // Typing gives plain line breaks, so a file with only Windows line breaks is edited with
        // plain ones.
        let stored = self.document.text();
        let is_crlf = stored.contains("\r\n")
            && stored.matches('\n').count() == stored.matches("\r\n").count();
        let mut text = if is_crlf { stored.replace("\r\n", "\n") } else { stored.to_owned() };
        let colours = theme::colours(ui.ctx());
        let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, width: f32| {
            let mut job =
                LayoutJob::simple(buffer.as_str().to_owned(), font::code(), colours.text, width);
            if self.file.kind() == FileKind::Script {
                job = LayoutJob { wrap: job.wrap, ..highlight(buffer.as_str(), colours) };
            }
            ui.painter().layout_job(job)
        };
        let field =
            TextEdit::multiline(&mut text).id(self.id).code_editor().layouter(&mut layouter);
        let field = field.margin(Margin { left: GUTTER, ..Margin::same(size::GAP as i8) });
        let mut shown = field.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        super::name_field(&shown.response, &format!("Text of {}", self.file));
        self.number_lines(ui, &shown);
        // The focus is requested after the field is drawn. Under a palette that has just closed,
        // the field would lose it.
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

    fn number_lines(&self, ui: &Ui, shown: &TextEditOutput) {
        let (colours, mut line, mut begins_line) = (theme::colours(ui.ctx()), 0, true);
        for row in &shown.galley.rows {
            line += usize::from(begins_line);
            let y = row.rect().translate(shown.galley_pos.to_vec2()).y_range();
            let is_first_row = std::mem::replace(&mut begins_line, row.ends_with_newline);
            if !ui.clip_rect().y_range().intersects(y) {
                continue;
            }
            let problem = self.problems.iter().find(|problem| problem.position.line == line);
            let ink = problem.map(|problem| super::severity(colours, problem).1);
            if let Some(ink) = ink {
                ui.painter().rect_filled(
                    Rect::from_x_y_ranges(shown.response.rect.x_range(), y),
                    0.0,
                    ink.gamma_multiply(0.14),
                );
            }
            if is_first_row {
                let at = pos2(shown.galley_pos.x - size::PADDING, y.min);
                ui.painter().text(
                    at,
                    Align2::RIGHT_TOP,
                    line,
                    font::code(),
                    ink.unwrap_or(colours.faint),
                );
            }
        }
    }
}

fn highlight(mut rest: &str, colours: &Colours) -> LayoutJob {
    let mut job = LayoutJob::default();
    loop {
        let (length, colour) = token(rest, colours);
        let (own, after) = rest.split_at(length);
        job.append(own, 0.0, TextFormat::simple(font::code(), colour));
        if after.is_empty() {
            return job;
        }
        rest = after;
    }
}

/// The length and the colour of what Rhai text begins with.
fn token(text: &str, colours: &Colours) -> (usize, Color32) {
    let through = |start: usize, end: &str| {
        text[start..].find(end).map_or(text.len(), |at| start + at + end.len())
    };
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    match text.chars().next() {
        _ if text.starts_with("//") => (through(2, "\n"), colours.muted),
        _ if text.starts_with("/*") => (through(2, "*/"), colours.muted),
        Some('"') => (through(1, "\""), colours.accent),
        Some('0'..='9') => (word, colours.accent),
        _ if KEYWORDS.contains(&&text[..word]) => (word, colours.movement),
        _ if word > 0 && text[word..].starts_with('(') => (word, colours.speech),
        _ if word > 0 => (word, colours.text),
        other => (other.map_or(0, char::len_utf8), colours.code),
    }
}
