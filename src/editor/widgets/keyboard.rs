//! What lets the keyboard do all that the pointer does.

use egui::{Id, Key, Modifiers, Popup, PopupAnchor, Response, SetOpenCommand, Ui};

/// Whether the focus has just come to this widget. Unlike `gained_focus`, it sees the arrow keys.
pub fn is_arrived_at(response: &Response) -> bool {
    let (key, has_focus) = (Id::new("last focused"), response.has_focus());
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

/// Takes a key that was pressed while the widget had the focus.
pub fn takes_key(response: &Response, modifiers: Modifiers, key: Key) -> bool {
    response.has_focus() && response.ctx.input_mut(|input| input.consume_key(modifiers, key))
}

/// Alt and an arrow belong to a text that is being typed, and to nothing behind a dialog.
pub fn has_the_keys(ui: &Ui) -> bool {
    !ui.ctx().text_edit_focused() && ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id()))
}

/// -1, 0 or 1, for a pair of keys that go back and forth.
pub fn step_by_keys(ui: &Ui, modifiers: Modifiers, [back, forth]: [Key; 2]) -> isize {
    ui.input_mut(|input| {
        isize::from(input.consume_key(modifiers, forth))
            - isize::from(input.consume_key(modifiers, back))
    })
}

/// The menu of a right click, or of Shift+F10. Says whether it is open.
pub fn context_menu(response: &Response, contents: impl FnOnce(&mut Ui)) -> bool {
    context_menu_opened_by(response, response.secondary_clicked(), contents)
}

/// For a widget that also answers to right clicks beside it.
pub fn context_menu_opened_by(
    response: &Response,
    is_right_clicked: bool,
    contents: impl FnOnce(&mut Ui),
) -> bool {
    let (ctx, id) = (&response.ctx, response.id.with("menu"));
    let by_key = takes_key(response, Modifiers::SHIFT, Key::F10);
    let opens = by_key || is_right_clicked;
    if opens {
        let pointer = ctx.pointer_interact_pos().filter(|_| !by_key);
        let at = pointer.unwrap_or(response.rect.left_bottom());
        ctx.data_mut(|data| data.insert_temp(id, (at, by_key)));
    }
    let Some((at, wants_focus)) = ctx.data(|data| data.get_temp::<(egui::Pos2, bool)>(id)) else {
        return false;
    };
    let menu = Popup::menu(response).id(id).anchor(PopupAnchor::Position(at));
    let shown = menu.open_memory(opens.then_some(SetOpenCommand::Bool(true))).show(|ui| {
        if wants_focus && !ui.is_sizing_pass() {
            // The first entry takes it.
            ui.memory_mut(|memory| {
                memory.stop_text_input();
                memory.move_focus(egui::FocusDirection::Next);
            });
            ui.data_mut(|data| data.insert_temp(id, (at, false)));
        }
        contents(ui);
    });
    shown.is_some()
}
