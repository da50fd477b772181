//! The list that completes keywords, labels, scenes and code inside a tag.

use std::ops::Range;

use egui::{
    Align2, Area, Button, Frame, Id, Key, Modifiers, Order, Rect, RichText, Sense, Ui, vec2,
};
use greenroom_model::{ProjectFile, Scope};
use greenroom_ops::script::completion::{self, Wanted};

use super::typing;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

const MOST: usize = 12;

struct Entry {
    inserted: String,
    label: String,
    detail: String,
}

/// The suggestions for one position of the cursor.
pub struct Suggestions {
    /// The bytes that a suggestion replaces. They end at the cursor.
    word: Range<usize>,
    entries: Vec<Entry>,
    current: usize,
    /// Whether the pointer is over the list, in which case a loss of focus may be a click on it.
    pub is_hovered: bool,
}

impl Suggestions {
    /// `None` if there is nothing to suggest.
    pub fn at(
        panel: &PanelContext<'_>,
        file: &ProjectFile,
        text: &str,
        cursor: usize,
    ) -> Option<Self> {
        let (word, entries) = match completion::wanted(panel.project, file, text, cursor)? {
            Wanted::Code(kind, code) => {
                let scope = Scope::of_file(panel.project, file.path());
                let found = widgets::complete(&text[code.clone()], code.len(), Some(kind), &scope);
                let entries = found.suggestions.into_iter().map(|own| Entry {
                    inserted: own.text,
                    label: own.label,
                    detail: own.detail,
                });
                (code.start + found.word.start..cursor, Vec::from_iter(entries))
            }
            Wanted::OneOf(candidates, word) => {
                let typed = &text[word.clone()];
                let ranked = candidates
                    .into_iter()
                    .filter_map(|own| Some((widgets::rank(typed, &own.word, "")?, own)));
                let mut ranked = Vec::from_iter(ranked);
                ranked.sort_by_key(|(rank, _)| *rank);
                let entries = ranked.into_iter().take(MOST).map(|(_, own)| Entry {
                    inserted: format!("{}{}", own.word, own.ending),
                    label: own.word,
                    detail: own.detail,
                });
                (word, entries.collect())
            }
        };
        // A word that is whole needs no help.
        let is_needed = entries.first().is_some_and(|first| first.inserted != text[word.clone()]);
        is_needed.then_some(Self { word, entries, current: 0, is_hovered: false })
    }

    pub fn is_at(&self, selection: &Range<usize>) -> bool {
        *selection == (self.word.end..self.word.end)
    }

    /// Takes the keys that move in the list, and returns the suggestion that Tab or Enter accepts.
    pub fn read_keys(&mut self, ui: &Ui) -> Option<usize> {
        let pressed = |key| {
            ui.input_mut(|input| !input.modifiers.shift && input.consume_key(Modifiers::NONE, key))
        };
        let (count, up, down) =
            (self.entries.len(), pressed(Key::ArrowUp), pressed(Key::ArrowDown));
        self.current = (self.current + count + usize::from(down) - usize::from(up)) % count;
        (pressed(Key::Tab) || pressed(Key::Enter)).then_some(self.current)
    }

    pub fn accept(&self, ui: &Ui, id: Id, text: &mut String, position: usize) {
        let Some(entry) =
            self.entries.get(position).filter(|_| text.get(self.word.clone()).is_some())
        else {
            return;
        };
        text.replace_range(self.word.clone(), &entry.inserted);
        let cursor = self.word.start + entry.inserted.len();
        typing::select(ui, id, text, cursor..cursor);
        ui.memory_mut(|memory| memory.request_focus(id));
    }

    /// Shows the list beside the cursor, and returns the suggestion that was clicked.
    pub fn show(&mut self, ui: &Ui, id: Id, cursor: Rect) -> Option<usize> {
        let has_room_below = ui.ctx().content_rect().bottom() - cursor.bottom() > size::POPUP_LIST;
        let (pivot, corner) = match has_room_below {
            true => (Align2::LEFT_TOP, cursor.left_bottom()),
            false => (Align2::LEFT_BOTTOM, cursor.left_top()),
        };
        let area = Area::new(id.with("suggestions"))
            .order(Order::Foreground)
            .pivot(pivot)
            .fixed_pos(corner);
        let mut clicked = None;
        let shown = area.show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(size::POPUP);
                ui.spacing_mut().item_spacing.y = 1.0;
                for (position, entry) in self.entries.iter().enumerate() {
                    let label = RichText::new(&entry.label).font(font::code());
                    let row = Button::selectable(position == self.current, label);
                    let row =
                        row.right_text(RichText::new(&entry.detail).small().weak()).truncate();
                    let response = ui.add(row.sense(Sense::CLICK).min_size(vec2(size::POPUP, 0.0)));
                    widgets::name(&response, || format!("Complete with {}", entry.label));
                    clicked = clicked.or(response.clicked().then_some(position));
                }
            })
        });
        self.is_hovered = shown.response.contains_pointer();
        clicked
    }
}
