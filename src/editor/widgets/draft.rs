//! Fields whose text or number reaches the project only when the typing ends.

use egui::text_edit::TextEditState;
use egui::{Id, Key, Response, TextEdit, Ui};
use greenroom_ops::DraftEnd;

use super::{claim_keys, name_field, select_all_text};
use crate::editor::command::Typing;

/// Text that is being typed, and is not yet in the project.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub text: String,
    /// The text that the draft began with. A reload may since have changed the project's text.
    pub original: String,
    has_begun: bool,
    /// The first key replaces the text.
    is_selected: bool,
}

impl Draft {
    pub fn is_new(&self) -> bool {
        !self.has_begun
    }

    pub fn of(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { original: text.clone(), text, ..Self::default() }
    }

    pub fn replacing(text: impl Into<String>) -> Self {
        Self { is_selected: true, ..Self::of(text) }
    }

    /// Lets the typing go on in another field, at the end of the text.
    pub fn reopen(&mut self) {
        (self.has_begun, self.is_selected) = (false, false);
    }

    /// Shows a field that takes the focus at first, and says how the typing ended, once it has.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        id: Id,
        label: &str,
        field: impl FnOnce(&mut String) -> TextEdit<'_>,
    ) -> Option<DraftEnd> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        if is_first {
            ui.data_mut(|data| data.remove::<TextEditState>(id));
            if self.is_selected {
                select_all_text(ui.ctx(), id, &self.text);
            }
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let entered = ui.input_mut(|input| {
            !input.modifiers.shift && input.consume_key(egui::Modifiers::NONE, Key::Enter)
        });
        let shift_enter = egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, Key::Enter);
        let response = ui.add(field(&mut self.text).id(id).return_key(shift_enter));
        name_field(&response, label);
        claim_keys(&response, Typing::Draft);
        if is_first {
            response.request_focus();
        }
        let ending = match ui.input(|input| input.key_pressed(Key::Escape)) {
            true => DraftEnd::Cancelled,
            false if entered => DraftEnd::Entered,
            false if ui.memory(|memory| memory.has_focus(id)) => return None,
            false => DraftEnd::Left,
        };
        response.surrender_focus();
        Some(if self.text.trim().is_empty() { DraftEnd::Abandoned } else { ending })
    }
}

/// One frame of a number field whose value is committed when the typing or the drag ends.
pub struct NumberDraft {
    pub response: Response,
    pub value: f64,
    /// How the typing or the drag ended, in the frame in which it ends with a new value.
    pub ending: Option<DraftEnd>,
}

impl NumberDraft {
    pub fn show(
        ui: &mut Ui,
        id: Id,
        old: f64,
        field: impl FnOnce(&mut Ui, &mut f64) -> Response,
    ) -> Self {
        let pending = ui.data_mut(|data| data.remove_temp::<(f64, bool)>(id));
        let (mut value, was_typed) = pending.unwrap_or((old, false));
        let response = field(ui, &mut value);
        claim_keys(&response, Typing::Draft);
        let is_open = response.has_focus() || response.dragged();
        if is_open {
            let is_typed = response.has_focus();
            ui.data_mut(|data| data.insert_temp(id, (value, is_typed)));
        }
        // egui sets the typed value once more in the frame after the field has ended.
        let is_repeat = pending.is_none() && response.lost_focus();
        let ending = match ui.input(|input| input.key_pressed(Key::Escape)) {
            _ if is_open || is_repeat || value == old => None,
            true => was_typed.then_some(DraftEnd::Cancelled),
            false => Some(DraftEnd::Left),
        };
        Self { response, value, ending }
    }
}
