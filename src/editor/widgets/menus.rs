//! Menus that the keyboard can open, walk and leave.

use egui::containers::menu::MenuState;
use egui::{
    Context, Event, FocusDirection, Id, Key, LayerId, Modifiers, Order, Popup, PopupAnchor,
    Response, SetOpenCommand, Ui,
};

use super::keyboard::{return_to, takes_key};
use super::{Layers, focus};
use crate::editor::theme::size;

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
    let ctx = &response.ctx;
    let by_key = takes_key(response, Modifiers::SHIFT, Key::F10);
    let opens = by_key || is_right_clicked;
    let Some(id) = layer(ctx, menu_id(response), opens) else { return false };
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
        // It is measured before the click that opened it has changed the selection.
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        menu(ui, response.id, contents);
    });
    shown.is_some()
}

/// What opens under a button when it is clicked.
pub fn dropdown<'a>(button: &Response) -> Popup<'a> {
    dropdown_of(button.id, button)
}

/// For a button that is shown only while its `owner` has need of it.
pub fn dropdown_of<'a>(owner: Id, button: &Response) -> Popup<'a> {
    match layer(&button.ctx, owner, button.clicked()) {
        Some(id) => Popup::menu(button).id(id),
        None => Popup::menu(button).open(false),
    }
}

/// Opens a button's [`dropdown`] with no click.
pub fn open_menu(button: &Response) {
    Popup::open_id(&button.ctx, Layers::Menus.lend(&button.ctx, button.id));
}

/// Whether a widget's context menu is open, or a [`dropdown_of`] it.
pub fn is_menu_open(response: &Response) -> bool {
    let ctx = &response.ctx;
    let is_open = |owner| layer(ctx, owner, false).is_some_and(|id| Popup::is_id_open(ctx, id));
    is_open(menu_id(response)) || is_open(response.id)
}

fn layer(ctx: &Context, owner: Id, opens: bool) -> Option<Id> {
    if opens { Some(Layers::Menus.lend(ctx, owner)) } else { Layers::Menus.lent_to(ctx, owner) }
}

fn menu_id(response: &Response) -> Id {
    response.id.with("menu")
}

/// The entries of a menu that `opener` opened. The keys stay among them, until Enter has chosen one
/// or Escape none, and then the focus goes back.
pub fn menu(ui: &mut Ui, opener: Id, contents: impl FnOnce(&mut Ui)) {
    let ctx = ui.ctx().clone();
    if !focus::is_on_keys(&ctx) || ui.is_sizing_pass() {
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

/// Left to itself, an arrow finds the nearest control, even one behind the menu.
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

/// In a frame in which a letter is typed in a menu: all that was typed without a pause, in lower case.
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
    dropdown(&button).show(|ui| menu(ui, button.id, contents));
    button
}
