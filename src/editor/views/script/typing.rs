//! The keys that indent the rows of a script.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::{Event, Id, Key, TextEdit, Ui};
use greenroom_ops::script::indentation::{self, Shift};

/// The field's selection, in bytes of `text`.
pub fn selection(ui: &Ui, id: Id, text: &str) -> Option<Range<usize>> {
    let range = TextEdit::load_state(ui.ctx(), id)?.cursor.char_range()?;
    let [start, end] = range.sorted_cursors().map(|cursor| {
        text.char_indices().nth(cursor.index.into()).map_or(text.len(), |(byte, _)| byte)
    });
    Some(start..end)
}

pub fn select(ui: &Ui, id: Id, text: &str, selection: Range<usize>) {
    let [start, end] =
        [selection.start, selection.end].map(|byte| CCursor::new(text[..byte].chars().count()));
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
    state.store(ui.ctx(), id);
    ui.ctx().request_repaint();
}

/// Whether an event changes the text or moves the cursor.
fn is_typing(event: &Event) -> bool {
    match event {
        Event::Key { pressed, modifiers, .. } => *pressed && !modifiers.command,
        _ => matches!(event, Event::Text(_)),
    }
}

/// Handles Tab, Enter and Backspace, whose effect depends on the cursor's row.
#[derive(Default)]
pub struct Typing {
    /// Keys that wait for the next frame.
    waiting: Vec<Event>,
    /// Where the row begins, in bytes, that Enter has indented below an option or a jump.
    indented_row: Option<usize>,
}

impl Typing {
    /// Lets such a key have a frame to itself, so that it sees what was typed just before it.
    pub fn take_turns(&mut self, ui: &Ui) {
        let is_special = |event: &Event| {
            matches!(event, Event::Key { key: Key::Tab | Key::Enter, pressed: true, .. })
        };
        ui.input_mut(|input| {
            input.events.splice(..0, std::mem::take(&mut self.waiting));
            let first = input.events.iter().position(is_typing).unwrap_or_default();
            if let Some(special) =
                input.events.iter().position(|own| is_typing(own) && is_special(own))
            {
                self.waiting = input
                    .events
                    .extract_if(special.max(first + 1).., |own| is_typing(own))
                    .collect();
            }
        });
        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
    }

    /// Forgets the waiting keys, once the field has lost the focus.
    pub fn stop(&mut self) {
        *self = Self::default();
    }

    /// Indents or outdents the selected rows, and makes Enter keep the indentation or, after an
    /// option, deepen it. Call this before the field reads the keys. Returns whether the text has
    /// changed.
    pub fn indent(&mut self, ui: &Ui, id: Id, text: &mut String) -> bool {
        let is_outdented = self.outdent_next_option(ui, id, text);
        let Some(selected) = selection(ui, id, text) else { return is_outdented };
        let key = ui.input_mut(|input| self.read_key(&mut input.events, text, &selected));
        key.is_some_and(|way| shift(ui, id, text, selected, way)) || is_outdented
    }

    /// An option that is typed straight below another, or below the jump that ends another's
    /// branch, belongs to the same choice.
    fn outdent_next_option(&mut self, ui: &Ui, id: Id, text: &mut String) -> bool {
        let Some((start, selected)) = self.indented_row.zip(selection(ui, id, text)) else {
            return false;
        };
        let row = indentation::row_before(text, selected.start);
        let is_there = selected.start - row.len() == start;
        if is_there && row.trim().len() < 2 {
            return false;
        }
        self.indented_row = None;
        is_there && indentation::is_option(row) && shift(ui, id, text, selected, Shift::Out)
    }

    /// Takes the next key if it moves rows. After an Enter, this types the new row's indentation.
    fn read_key(
        &mut self,
        events: &mut Vec<Event>,
        text: &str,
        selected: &Range<usize>,
    ) -> Option<Shift> {
        let before = indentation::row_before(text, selected.start);
        let kept = indentation::of(before);
        let is_in_margin = selected.is_empty() && !kept.is_empty() && kept == before;
        let at = events.iter().position(is_typing)?;
        let Event::Key { key, modifiers, .. } = events[at] else { return None };
        let way = match key {
            Key::Tab if modifiers.is_none() => Shift::In,
            Key::Tab if modifiers.shift_only() => Shift::Out,
            Key::Backspace if modifiers.is_none() && is_in_margin => Shift::Out,
            Key::Enter if !modifiers.alt => {
                let rest = text[selected.end..].lines().next().unwrap_or_default();
                let is_answer = rest.trim().is_empty() && indentation::opens_a_branch(before);
                let is_after_jump = !kept.is_empty() && indentation::ends_a_branch(before);
                self.indented_row = (is_answer || is_after_jump).then_some(selected.start + 1);
                let more = " ".repeat(if is_answer { indentation::STEP } else { 0 });
                if is_answer || !kept.is_empty() {
                    events.insert(at + 1, Event::Text(format!("{kept}{more}")));
                }
                return None;
            }
            _ => return None,
        };
        events.remove(at);
        // A Tab out of habit only confirms the indentation that Enter has made.
        let is_confirmed = self.indented_row.take().is_some() && way == Shift::In;
        (!is_confirmed).then_some(way)
    }
}

/// Moves the selected rows by one level, and returns whether the text has changed.
fn shift(ui: &Ui, id: Id, text: &mut String, selected: Range<usize>, way: Shift) -> bool {
    let (shifted, selected) = indentation::shift(text, selected, way);
    select(ui, id, &shifted, selected);
    std::mem::replace(text, shifted) != *text
}
