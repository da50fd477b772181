//! Helpers that let the keyboard do all that the pointer does.

use egui::{Context, Event, Id, Key, Modifiers, Order, Popup, Response, Ui};

const LAST_FOCUSED: &str = "last focused";
const HAD_POPUP: &str = "had popup";

/// Whether the focus has just come to this widget. Unlike `gained_focus`, it sees the arrow keys.
pub fn has_just_gained_focus(response: &Response) -> bool {
    let (key, has_focus) = (Id::new(LAST_FOCUSED), response.has_focus());
    response.ctx.data_mut(|data| {
        let had_focus = data.get_temp::<Id>(key) == Some(response.id);
        if has_focus {
            data.insert_temp(key, response.id);
        } else if had_focus {
            data.remove::<Id>(key);
        }
        has_focus && !had_focus
    })
}

/// Gives a widget the focus as if it had never left, so that it selects nothing.
pub(super) fn return_to(ctx: &Context, id: Id) {
    ctx.memory_mut(|memory| memory.request_focus(id));
    ctx.data_mut(|data| data.insert_temp(Id::new(LAST_FOCUSED), id));
}

/// Notes whether a popup is open as the frame begins, so that the key that closes it reaches
/// nothing behind it.
pub fn track_popups(ctx: &Context) {
    let is_open = Popup::is_any_open(ctx);
    ctx.data_mut(|data| data.insert_temp(Id::new(HAD_POPUP), is_open));
}

/// Whether a menu or a dropdown was open when this frame began.
pub fn is_popup_open(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(Id::new(HAD_POPUP))).unwrap_or_default()
}

/// Takes a key that was pressed while the widget had the focus, unless it lies behind a popup.
pub fn takes_key(response: &Response, modifiers: Modifiers, key: Key) -> bool {
    response.has_focus()
        && (response.layer_id.order >= Order::Foreground || !is_popup_open(&response.ctx))
        && response.ctx.input_mut(|input| input.consume_key(modifiers, key))
}

/// Takes a key that was pressed without Ctrl or Alt. Holding the key down does not press it again.
pub fn takes_fresh_key(ctx: &Context, wanted: Key) -> bool {
    let is_fresh = |event: &Event| {
        matches!(event, Event::Key { key, pressed: true, repeat: false, modifiers, .. }
            if *key == wanted && !modifiers.command && !modifiers.alt)
    };
    ctx.input_mut(|input| input.events.extract_if(.., |event| is_fresh(event)).count() > 0)
}

/// Whether a view may act on keys: no text is being typed, and no popup or dialog is open.
pub fn may_use_keys(ui: &Ui) -> bool {
    !ui.ctx().text_edit_focused()
        && !is_popup_open(ui.ctx())
        && ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id()))
}

/// Takes a pair of keys that go back and forth, and returns -1, 0 or 1.
pub fn step_by_keys(ui: &Ui, modifiers: Modifiers, [back, forth]: [Key; 2]) -> isize {
    ui.input_mut(|input| {
        isize::from(input.consume_key(modifiers, forth))
            - isize::from(input.consume_key(modifiers, back))
    })
}
