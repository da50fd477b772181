//! Menus that the keyboard can open, walk and leave.

use egui::containers::menu::MenuState;
use egui::{
    Event, FocusDirection, Id, Key, LayerId, Modifiers, Order, Popup, PopupAnchor, Response,
    SetOpenCommand, Ui,
};

use super::focus;
use super::keyboard::{return_to, takes_key};
use crate::editor::theme::size;

/// Shows the menu of a right click or of Shift+F10, and returns whether it is open.
pub fn context_menu(response: &Response, contents: impl FnOnce(&mut Ui)) -> bool {
    context_menu_opened_by(response, response.secondary_clicked(), contents)
}

/// A [`context_menu`] for a widget that also answers to right clicks beside it.
pub fn context_menu_opened_by(
    response: &Response,
    is_right_clicked: bool,
    contents: impl FnOnce(&mut Ui),
) -> bool {
    let ctx = &response.ctx;
    let by_key = takes_key(response, Modifiers::SHIFT, Key::F10);
    let opens = by_key || is_right_clicked;
    let id = menu_id(response);
    if opens {
        let to_screen = ctx.layer_transform_to_global(response.layer_id).unwrap_or_default();
        let pointer = ctx.pointer_interact_pos().filter(|_| !by_key);
        let at = pointer.unwrap_or(to_screen * response.rect.left_bottom());
        ctx.data_mut(|data| data.insert_temp(id, at));
    }
    let Some(at) = ctx.data(|data| data.get_temp::<egui::Pos2>(id)) else { return false };
    let popup = Popup::menu(response).id(id).anchor(PopupAnchor::Position(at));
    let popup = popup.open_memory(opens.then_some(SetOpenCommand::Bool(true)));
    let shown = popup.show(|ui| {
        // Entries must not wrap, since the menu is measured before the opening click has changed
        // the selection.
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        menu(ui, response.id, contents);
    });
    shown.is_some()
}

/// Whether a widget's context menu or its dropdown is open.
pub fn is_menu_open(response: &Response) -> bool {
    [menu_id(response), Popup::default_response_id(response)]
        .into_iter()
        .any(|id| Popup::is_id_open(&response.ctx, id))
}

fn menu_id(response: &Response) -> Id {
    response.id.with("menu")
}

/// The entries of a menu that `opener` opened. The keys stay among them, until Enter has chosen one
/// or Escape none, and then the focus goes back.
pub fn menu(ui: &mut Ui, opener: Id, contents: impl FnOnce(&mut Ui)) {
    let ctx = ui.ctx().clone();
    if !focus::is_using_keyboard(&ctx) || ui.is_sizing_pass() {
        return contents(ui);
    }
    let focused = ui.memory(|memory| memory.focused());
    let layer = ctx.viewport(|window| Some(window.prev_pass.widgets.get(focused?)?.layer_id));
    if focused.is_none() || layer.is_some_and(|layer| layer.order < Order::Foreground) {
        focus::enter(ui, contents);
    } else {
        contents(ui);
    }
    let submenu = MenuState::from_ui(ui, |state, _| state.open_item);
    step_through(
        ui,
        submenu.map_or(ui.layer_id(), |id| LayerId::new(Order::Foreground, id)),
        focused,
    );
    let is_chosen = ui.input(|input| input.key_pressed(Key::Enter))
        && layer.is_some_and(|own| own.order == Order::Foreground)
        && submenu.is_none_or(|id| layer.is_some_and(|own| own.id == id));
    if is_chosen || ui.input(|input| input.key_pressed(Key::Escape)) {
        ui.close();
        return_to(&ctx, opener);
    } else if !ui.should_close() {
        ui.memory_mut(|memory| memory.set_modal_layer(ui.layer_id()));
    }
}

/// Moves the focus through a menu with the arrow keys. egui alone would go to the nearest control,
/// even one behind the menu.
fn step_through(ui: &Ui, menu: LayerId, focused: Option<Id>) {
    let [up, down, left, right] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight]
        .map(|key| ui.input(|input| input.key_pressed(key)));
    if !(up || down || left || right) || ui.ctx().text_edit_focused() {
        return;
    }
    let mut entries = ui.ctx().viewport(|window| {
        let controls = window.prev_pass.widgets.get_layer(menu);
        // The menu itself takes clicks too.
        let entries = controls.filter(|own| {
            own.enabled && own.sense.is_focusable() && own.rect.height() < 2.0 * size::ROW
        });
        Vec::from_iter(entries.map(|own| own.id))
    });
    if up {
        entries.reverse();
    }
    let after = entries.iter().skip_while(|id| Some(**id) != focused).nth(1);
    ui.memory_mut(|memory| {
        memory.move_focus(FocusDirection::None);
        if let Some(next) = after.or(entries.first()).filter(|_| up || down) {
            memory.request_focus(*next);
        }
    });
    ui.ctx().request_repaint();
}

/// The letters that were typed in a menu without a pause, in lower case. Returns `None` in a frame
/// with no new letter.
pub fn typed_in_menu(ui: &Ui) -> Option<String> {
    const PAUSE_SECONDS: f64 = 1.0;
    let (now, letters) = ui.input(|input| {
        let texts = input.events.iter().filter_map(|event| match event {
            Event::Text(text) => Some(text.to_lowercase()),
            _ => None,
        });
        (input.time, String::from_iter(texts))
    });
    (!letters.is_empty()).then(|| {
        ui.data_mut(|data| {
            let (last, typed) =
                data.get_temp_mut_or_default::<(f64, String)>(Id::new("typed in menu"));
            if now - std::mem::replace(last, now) > PAUSE_SECONDS {
                typed.clear();
            }
            typed.push_str(&letters);
            typed.clone()
        })
    })
}

/// A button that opens a [`menu`].
pub fn menu_button(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    let button = ui.button(label);
    Popup::menu(&button).show(|ui| menu(ui, button.id, contents));
    button
}
