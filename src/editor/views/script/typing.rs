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
        self.waiting.clear();
    }
}

/// Indents or outdents the selected rows, and makes Enter keep the indentation. Call this before
/// the field reads the keys. Returns whether the text has changed.
pub fn indent(ui: &Ui, id: Id, text: &mut String) -> bool {
    let Some(selected) = selection(ui, id, text) else { return false };
    let before = indentation::row_before(text, selected.start);
    let kept = indentation::of(before);
    let is_in_margin = selected.is_empty() && !kept.is_empty() && kept == before;
    let shift = ui.input_mut(|input| {
        let at = input.events.iter().position(is_typing)?;
        let Event::Key { key, modifiers, .. } = input.events[at] else { return None };
        let shift = match key {
            Key::Tab if modifiers.is_none() => Shift::In,
            Key::Tab if modifiers.shift_only() => Shift::Out,
            Key::Backspace if modifiers.is_none() && is_in_margin => Shift::Out,
            Key::Enter if !kept.is_empty() && !modifiers.alt => {
                input.events.insert(at + 1, Event::Text(kept.to_owned()));
                return None;
            }
            _ => return None,
        };
        input.events.remove(at);
        Some(shift)
    });
    let Some(shift) = shift else { return false };
    let (shifted, selected) = indentation::shift(text, selected, shift);
    select(ui, id, &shifted, selected);
    std::mem::replace(text, shifted) != *text
}
