//! A list that narrows as one types, for references, roles and the palette.

use egui::{Button, Id, Key, Modifiers, RichText, ScrollArea, TextEdit, Ui};
use greenroom_ops::search::folded;

use super::{claim_keys, name, name_field};
use crate::editor::command::Typing;
use crate::editor::theme::{font, size};

/// A row of a [`Picker`].
pub struct PickerEntry<T> {
    pub label: String,
    /// What or where the entry is. The text is shown faintly, and is searched too.
    pub detail: String,
    pub value: T,
}

/// What the user chose in a [`Picker`].
pub enum Picked<T> {
    Existing(T),
    /// What was typed, as the name of something new.
    New(String),
}

/// A search field above a list of entries.
pub struct Picker<'a> {
    pub id: Id,
    pub hint: &'a str,
    /// What to call something new, if one can be made here.
    pub new: Option<&'a str>,
}

#[derive(Clone, Default)]
struct State {
    query: String,
    current: usize,
    /// The pass in which the picker was last shown. After a gap, the picker starts afresh.
    shown: u64,
}

/// How well a label answers a query, best first; `None` if it does not.
pub fn rank(query: &str, label: &str, detail: &str) -> Option<u8> {
    let (query, label) = (folded(query.trim()), folded(label));
    let anywhere = || {
        let all = format!("{label} {}", folded(detail));
        query.split_whitespace().all(|word| all.contains(word))
    };
    let tests =
        [query.is_empty() || label == query, label.starts_with(&query), label.contains(&query)];
    tests
        .iter()
        .position(|passes| *passes)
        .map(|rank| rank as u8)
        .or_else(|| anywhere().then_some(3))
}

impl Picker<'_> {
    pub fn show<T: Clone>(self, ui: &mut Ui, choices: &[PickerEntry<T>]) -> Option<Picked<T>> {
        let pass = ui.ctx().cumulative_pass_nr();
        let stored = ui.data(|data| data.get_temp::<State>(self.id));
        let mut state = stored.filter(|state| state.shown + 1 >= pass).unwrap_or_default();
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(|key| {
            state.shown > 0 && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
        });
        let field =
            TextEdit::singleline(&mut state.query).id(self.id.with("query")).hint_text(self.hint);
        let field = ui.add(field.desired_width(f32::INFINITY).margin(size::GAP));
        name_field(&field, self.hint);
        if !field.has_focus() {
            field.request_focus();
        }
        claim_keys(&field, Typing::Draft);
        let (rows, new) = (self.rows(&state.query, choices), format!("“{}”", state.query.trim()));
        state.current = if field.changed() { 0 } else { state.current + usize::from(down) }
            .saturating_sub(usize::from(up))
            .min(rows.len().saturating_sub(1));
        let mut picked = (enter && !rows.is_empty()).then_some(state.current);
        if rows.is_empty() {
            ui.weak(if state.query.is_empty() {
                "There is nothing to choose yet."
            } else {
                "Nothing matches."
            });
        }
        let height = (rows.len() as f32 * (size::ROW + 1.0)).min(size::POPUP_LIST);
        let mut list = ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink([false, true]);
        if up || down || field.changed() || state.shown == 0 {
            list = list.vertical_scroll_offset(
                (state.current as f32 * (size::ROW + 1.0) - height / 2.0).max(0.0),
            );
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        list.show_rows(ui, size::ROW, rows.len(), |ui, visible| {
            for position in visible {
                let own =
                    rows[position].map(|choice| (choice.label.as_str(), choice.detail.as_str()));
                let (label, detail) = own.unwrap_or((&new, self.new.unwrap_or_default()));
                let row = Button::selectable(position == state.current, label).truncate();
                let row = row.right_text(RichText::new(detail).font(font::small()).weak());
                let response = ui.add(row.min_size(egui::vec2(ui.available_width(), size::ROW)));
                name(&response, || format!("Choose {label}"));
                picked = picked.or(response.clicked().then_some(position));
            }
        });
        let picked = picked.map(|position| match rows[position] {
            Some(choice) => Picked::Existing(choice.value.clone()),
            None => Picked::New(state.query.trim().to_owned()),
        });
        // What is picked may open another list in this one's place.
        let next =
            if picked.is_some() { State::default() } else { State { shown: pass.max(1), ..state } };
        ui.data_mut(|data| data.insert_temp(self.id, next));
        picked
    }

    /// The entries that match a query, best first. `None` is the row that makes something new.
    fn rows<'c, T>(
        &self,
        query: &str,
        choices: &'c [PickerEntry<T>],
    ) -> Vec<Option<&'c PickerEntry<T>>> {
        let ranked = choices.iter().filter_map(|choice| {
            Some((2 * rank(query, &choice.label, &choice.detail)?, Some(choice)))
        });
        // The new row ranks after the entries that begin with the query, and before those that
        // only contain it.
        let new = self.new.filter(|_| !query.trim().is_empty()).map(|_| (3, None));
        let mut rows: Vec<_> = ranked.chain(new).collect();
        rows.sort_by_key(|(rank, _)| *rank);
        rows.into_iter().map(|(_, row)| row).collect()
    }
}
