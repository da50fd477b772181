//! A value that is left out. A click opens its controls on a suggestion, which is written only
//! when the user changes or accepts it.

use egui::{Button, Id, Key, Popup, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_director::cutscene::EYE_LEVEL;
use greenroom_model::definitions::{Action, Line, Marker, Package, SceneStep, Task};
use greenroom_model::document::Value;
use greenroom_model::schema::Shape;
use greenroom_model::text::longest_wording;
use greenroom_model::units::Seconds;
use greenroom_model::{Address, Edit, Scope};
use greenroom_ops as ops;
use greenroom_ops::ChangeSet;

use super::form::Slot;
use super::values;
use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::size;
use crate::editor::widgets::{self, focus};

/// The one slot whose controls are open on a suggestion.
#[derive(Clone, Copy)]
struct Open {
    slot: Id,
    /// The pass in which the slot was last shown. After a gap, the slot is closed.
    shown: u64,
    is_new: bool,
}

/// The field in which a value that was left out is being typed, until it loses the focus.
#[derive(Clone)]
struct Typing {
    field: Id,
    at: Address,
    /// The edits that restore the old value in each selected item.
    back: Vec<Edit>,
}

/// What is typed is written at once, so Escape has to take it out again. Undo brings it back.
pub fn cancel_on_escape(ui: &Ui, panel: &mut PanelContext<'_>) {
    let Some(typing) = ui.data(|data| data.get_temp::<Typing>(Id::NULL)) else { return };
    let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    if is_cancelled || !ui.memory(|memory| memory.has_focus(typing.field)) {
        ui.data_mut(|data| data.remove::<Typing>(Id::NULL));
    }
    if is_cancelled && panel.project.value_at(&typing.at).is_some() {
        panel.change(ChangeSet::new("Cancel typing", typing.back));
    }
}

fn note_typing(ui: &Ui, panel: &PanelContext<'_>, slot: &Slot<'_>, field: Id) {
    let places = [slot.at.clone()].into_iter().chain(slot.others(panel));
    let back = places.map(|at| Edit::Set { value: panel.project.value_at(&at), at }).collect();
    ui.data_mut(|data| data.insert_temp(Id::NULL, Typing { field, at: slot.at.clone(), back }));
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, slot: &Slot<'_>, scope: &Scope<'_>) {
    let (meaning, suggestion) = meaning_and_suggestion(panel, slot, scope);
    let pass = ui.ctx().cumulative_pass_nr();
    let open = ui.data(|data| data.get_temp::<Open>(Id::NULL));
    let open = open.filter(|open| open.slot == slot.id() && open.shown + 1 >= pass);
    let is_open = match open {
        Some(open) => controls(ui, panel, slot, suggestion, open.is_new),
        // A group of fields has no controls until it exists.
        None if matches!(slot.shape, Shape::Record(_)) => {
            if button(ui, slot, meaning) {
                slot.set(panel, Some(suggestion));
            }
            false
        }
        None => button(ui, slot, meaning),
    };
    if is_open {
        let next = Open { slot: slot.id(), shown: pass, is_new: open.is_none() };
        ui.data_mut(|data| data.insert_temp(Id::NULL, next));
    }
    if is_open != open.is_some() {
        ui.ctx().request_repaint();
    }
}

fn button(ui: &mut Ui, slot: &Slot<'_>, meaning: String) -> bool {
    let button = Button::new(RichText::new(meaning).weak()).right_text("").truncate();
    let response = ui.add(button.min_size(vec2(ui.available_width(), size::ROW)));
    widgets::name(&response, || format!("Set {}", slot.label));
    response.clicked()
}

/// Shows the controls of a suggested value. Returns whether they stay open.
fn controls(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    slot: &Slot<'_>,
    value: Value,
    is_new: bool,
) -> bool {
    let (suggested, was_in_field) = (slot.suggesting(value.clone()), ui.ctx().text_edit_focused());
    let row = ui.horizontal_wrapped(|ui| {
        if is_new {
            focus::enter(ui, |ui| values::small(ui, panel, &suggested));
        } else {
            values::small(ui, panel, &suggested);
        }
        widgets::icon_button(ui, icons::CHECK, &format!("Accept {}", slot.label)).clicked()
    });
    let (pressed, rect) = (|key| ui.input(|input| input.key_pressed(key)), row.response.rect);
    let field = focus::focused(ui.ctx()).filter(|widget| rect.intersects(widget.rect));
    if let Some(field) = field.filter(|_| ui.ctx().text_edit_focused()) {
        note_typing(ui, panel, slot, field.id);
    }
    if row.inner || (was_in_field && !is_new && pressed(Key::Enter)) {
        slot.set(panel, Some(value));
        return false;
    }
    let is_clicked_away =
        ui.input(|input| input.pointer.any_click()) && !ui.rect_contains_pointer(rect);
    let is_tabbed_away = focus::focused(ui.ctx()).map_or_else(
        || ui.memory(|memory| memory.focused().is_some()),
        |widget| !rect.intersects(widget.rect),
    );
    // A colour is picked in a popup.
    let is_left = (is_clicked_away || is_tabbed_away) && !Popup::is_any_open(ui.ctx());
    !is_left && !pressed(Key::Escape)
}

/// A description of what applies while the value is left out, and the value to suggest.
fn meaning_and_suggestion(
    panel: &PanelContext<'_>,
    slot: &Slot<'_>,
    scope: &Scope<'_>,
) -> (String, Value) {
    let pair = |from: Value, to: Value| Value::Tuple(String::new(), vec![from, to]);
    let owner = ops::node(panel.project, &slot.at.owner());
    let is_choice = owner.is_some_and(|owner| owner.name() == Action::CHOICE_FORM.name);
    match (slot.field_name().as_str(), slot.shape) {
        (Action::SECONDS, _) if is_choice => ("No limit".to_owned(), 10.0.into()),
        (Line::SECONDS, _) => {
            let (length, source) = spoken_length(panel, slot);
            (
                format!("{}, from the {source}", labels::seconds(length)),
                greenroom_ops::rounded(length.0).into(),
            )
        }
        (Action::REPEAT, _) => ("Said once".to_owned(), pair(2.0.into(), 4.0.into())),
        (Task::HOURS, _) => ("All day".to_owned(), pair("08:00".into(), "18:00".into())),
        (Package::DONE_AFTER, _) => ("Never".to_owned(), 2.0.into()),
        (Marker::LENS, _) => ("Automatic".to_owned(), 50.0.into()),
        (Marker::ELEVATION, _) => ("From the height".to_owned(), EYE_LEVEL.0.into()),
        (Marker::PITCH, _) => ("Seen from above".to_owned(), 0.0.into()),
        (SceneStep::SIDE, shape) => ("As in the last shot".to_owned(), shape.blank()),
        (SceneStep::ANGLE, shape) => ("From the framing".to_owned(), shape.blank()),
        (_, Shape::Record(form)) => ("Add".to_owned(), ops::starting_value(form, scope)),
        (_, shape) => ("Not set".to_owned(), shape.blank()),
    }
}

fn spoken_length(panel: &PanelContext<'_>, slot: &Slot<'_>) -> (Seconds, &'static str) {
    let text = |field| {
        panel
            .project
            .value_at(&slot.at.owner().field(field))
            .and_then(|value| value.as_text().map(str::to_owned))
    };
    let audio = text(Line::AUDIO)
        .and_then(|path| panel.project.file_with_id(greenroom_model::FileKind::Audio, &path));
    if let Some(greenroom_model::Content::Asset { length: Some(length) }) =
        audio.map(|file| file.content())
    {
        return (*length, "audio");
    }
    let speech = panel
        .project
        .manifest()
        .map(|manifest| manifest.settings.speech.clone())
        .unwrap_or_default();
    let words = text(Line::TEXT).unwrap_or_default();
    (speech.length_of(&longest_wording(&words)).ticks().seconds(), "text")
}
