//! Controls for numbers, flags and texts.

use egui::{DragValue, Event, Key, KeyboardShortcut, Modifiers, TextEdit, Ui, vec2};
use greenroom_model::definitions::{Action, Cue, Phase, Stage, Trigger};
use greenroom_model::document::Value;
use greenroom_model::schema::{self, CodeKind, NumberRange, Shape, TextKind};
use greenroom_model::text::Colour;
use greenroom_model::units::TimeOfDay;
use greenroom_model::{Kind, Scope};
use greenroom_ops::{self as ops, DraftEnd};

use super::form::Slot;
use crate::editor::command::Typing;
use crate::editor::preferences::TimeUnit;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::FocusRequest;
use crate::editor::theme::size;
use crate::editor::widgets::{self, CodeField, NumberDraft};

/// An empty text is left out, unless the field is needed.
fn filled(slot: &Slot<'_>, text: String) -> Option<Value> {
    (!text.is_empty() || !slot.is_optional).then(|| text.into())
}

pub fn text(ui: &mut Ui, panel: &mut PanelContext<'_>, slot: &Slot<'_>) {
    // A text with a default would jump back to it as soon as it was emptied.
    if slot.default.is_some() {
        return whole_text(ui, panel, slot);
    }
    let mut text = slot.text();
    let field = match slot.shape {
        Shape::Text(TextKind::Speech) => {
            let (rows, hint) = match ops::kind_at(panel.project, &slot.at.owner()) {
                Some(Kind::Option) => (1, "What the player can pick"),
                Some(Kind::Stage) => (1, "No entry"),
                _ => (3, "What is said"),
            };
            TextEdit::multiline(&mut text).desired_rows(rows).hint_text(hint)
        }
        _ if slot.at.path.steps.first().is_some_and(|step| step.to_string() == Trigger::ON) => {
            TextEdit::singleline(&mut text).hint_text("The signal's name")
        }
        Shape::Text(TextKind::Note) => TextEdit::multiline(&mut text).desired_rows(1),
        _ if slot.field_name() == schema::NAME && slot.at.path.steps.len() == 1 => {
            let id = slot.at.path.item.as_deref().unwrap_or(slot.at.file.id());
            TextEdit::singleline(&mut text).hint_text(greenroom_model::ids::display_name(id))
        }
        _ => TextEdit::singleline(&mut text),
    };
    let field = field.id(slot.id()).desired_width(f32::INFINITY).margin(vec2(size::GAP, 4.0));
    let is_done = ui.memory(|memory| memory.has_focus(slot.id()))
        && ui.input_mut(|input| {
            !input.modifiers.shift && input.consume_key(Modifiers::NONE, Key::Enter)
        });
    let response = ui.add(field.return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)));
    widgets::name_field(&response, &slot.label);
    if panel.take_focus_request(&FocusRequest::Choose(slot.at.clone())) {
        response.request_focus();
    }
    if response.changed() {
        slot.adjust(panel, filled(slot, text.clone()));
    }
    if is_done {
        response.surrender_focus();
        let (owner, suffixes) = (slot.at.owner(), panel.id_suffixes);
        if slot.at == owner.field(schema::NAME)
            && let Some(change) =
                ops::triggers::take_id_from_name(panel.project, &owner, &text, suffixes)
        {
            panel.change_by(slot.id(), change);
        }
    }
}

/// A text that is set only when the user has finished with it, since not every part of one is
/// valid.
fn whole_text(ui: &mut Ui, panel: &mut PanelContext<'_>, slot: &Slot<'_>) {
    whole_text_of_width(ui, panel, slot, ui.available_width() - size::ROW - size::GAP);
}

pub fn whole_text_of_width(ui: &mut Ui, panel: &mut PanelContext<'_>, slot: &Slot<'_>, width: f32) {
    let mut text =
        ui.data_mut(|data| data.remove_temp::<String>(slot.id())).unwrap_or_else(|| slot.text());
    let field = TextEdit::singleline(&mut text).id(slot.id()).desired_width(width);
    let response = ui.add(field.margin(vec2(size::GAP, 4.0)));
    widgets::name_field(&response, &slot.label);
    widgets::claim_keys(&response, Typing::Draft);
    if text == slot.text() {
        // Nothing is kept, so that a field that only has the focus follows a reload.
    } else if ui.memory(|memory| memory.has_focus(slot.id())) {
        ui.data_mut(|data| data.insert_temp(slot.id(), text));
    } else {
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        let ending = if is_cancelled { DraftEnd::Cancelled } else { DraftEnd::Left };
        slot.set_typed(panel, (!text.is_empty()).then(|| text.into()), ending);
    }
}

pub fn code(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    slot: &Slot<'_>,
    kind: CodeKind,
    scope: Scope<'_>,
) {
    let hint = match (kind, slot.field_name().as_str()) {
        (CodeKind::Condition, Action::WHEN | Phase::START_IF) => "always",
        (CodeKind::Condition, Cue::WAIT_FOR) => "nothing",
        (CodeKind::Condition, _) if slot.is_optional => "never",
        (CodeKind::Condition, _) => "a condition",
        (CodeKind::Value, _) => "a value",
        (CodeKind::Fragment, _) => "do nothing",
    };
    let mut text = slot.text();
    let field = CodeField { id: slot.id(), kind: Some(kind), scope, colours: panel.colours, hint };
    let (response, is_entered) = field.show(ui, &mut text);
    if panel.take_focus_request(&FocusRequest::Choose(slot.at.clone())) {
        widgets::select_all_text(ui.ctx(), slot.id(), &text);
        response.request_focus();
    }
    widgets::name_field(&response, &slot.label);
    if response.changed() {
        slot.adjust(panel, filled(slot, text));
    }
    if is_entered {
        response.surrender_focus();
    }
}

/// The controls that fit beside one another.
pub fn small(ui: &mut Ui, panel: &mut PanelContext<'_>, slot: &Slot<'_>) {
    match (slot.shape, slot.value()) {
        (Shape::Flag, value) => {
            let mut flag = value == Some(Value::Flag(true));
            let response = widgets::checkbox(ui, &mut flag, "");
            widgets::name_field(&response, &slot.label);
            if response.changed() {
                slot.set(panel, Some(flag.into()));
            }
        }
        (Shape::Number(scale), Some(Value::Number(value))) => number(ui, panel, slot, value, scale),
        (Shape::Point, _) => (0..2).for_each(|axis| {
            small(ui, panel, &slot.nth(axis, Shape::Number(NumberRange::COORDINATE)))
        }),
        (Shape::Pair(item), _) => {
            small(ui, panel, &slot.nth(0, item()));
            ui.weak("to");
            small(ui, panel, &slot.nth(1, item()));
        }
        (Shape::Text(TextKind::TimeOfDay), _) => time_of_day(ui, panel, slot),
        (Shape::Text(TextKind::Colour), _) => {
            let mut rgb = Colour::parse(&slot.text()).unwrap_or_default();
            let response = ui.color_edit_button_srgb(&mut rgb);
            widgets::name_field(&response, &slot.label);
            if response.changed() {
                slot.adjust(
                    panel,
                    Some(format!("#{:02x}{:02x}{:02x}", rgb[0], rgb[1], rgb[2]).into()),
                );
            }
        }
        _ => whole_text(ui, panel, slot),
    }
}

fn number(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    slot: &Slot<'_>,
    old: f64,
    scale: NumberRange,
) {
    // A stage's number is its id, which only a rename may change once something uses it.
    if slot.field_name() == Stage::NUMBER {
        return stage_number(ui, panel, slot, old);
    }
    if greenroom_ops::kind_at(panel.project, &slot.at.owner()) == Some(greenroom_model::Kind::Wall)
    {
        return wall_corner(ui, panel, slot, old, scale);
    }
    let mut value = old;
    let response = ui.add(number_field(&mut value, scale, TimeUnit::of(ui.ctx())));
    widgets::name_field(&response, &slot.label);
    let value = if scale.whole {
        value.round()
    } else if response.dragged() {
        greenroom_ops::rounded(value)
    } else {
        value
    };
    // Typing the very number that is suggested sets it too.
    let is_digit =
        |event: &Event| matches!(event, Event::Text(text) if text.parse::<f64>().is_ok());
    let is_confirmed = slot.suggestion.is_some()
        && response.has_focus()
        && ui.input(|input| input.events.iter().any(is_digit));
    if is_confirmed || (response.changed() && value != old) {
        slot.adjust(panel, Some(value.clamp(scale.min, scale.max).into()));
    }
}

/// The unit in which a number is shown, and how many of the file's units make one of it.
fn shown_unit(stored: &'static str) -> (&'static str, f64) {
    match stored {
        NumberRange::PERMILLE => ("%", 10.0),
        _ => (stored, 1.0),
    }
}

/// `value` is in the file's unit, whichever unit the field shows.
fn number_field(value: &mut f64, scale: NumberRange, time_unit: TimeUnit) -> DragValue<'_> {
    let (unit, factor) = shown_unit(scale.unit);
    let space = if ["", "°", "%"].contains(&unit) { "" } else { " " };
    let speed = if scale.whole || ["°", "%", "points"].contains(&scale.unit) { 0.5 } else { 0.05 };
    let field = DragValue::new(value)
        .range(scale.min..=scale.max)
        .clamp_existing_to_range(false)
        .speed(speed);
    if scale.unit == NumberRange::TICKS {
        return time_unit.field(field);
    }
    let field = field
        .custom_formatter(move |value, _| (value / factor).to_string())
        .suffix(format!("{space}{unit}"));
    if unit == scale.unit {
        return field;
    }
    field.custom_parser(move |text| Some(text.trim().parse::<f64>().ok()? * factor))
}

/// A wall changes only once the whole number is typed. On the way to 15, a 1 would push its
/// doorways aside.
fn wall_corner(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    slot: &Slot<'_>,
    old: f64,
    scale: NumberRange,
) {
    let draft = NumberDraft::show(ui, slot.id(), old, |ui, value| {
        let response = ui.add(number_field(value, scale, TimeUnit::of(ui.ctx())));
        if response.dragged() {
            *value = greenroom_ops::rounded(*value);
        }
        response
    });
    widgets::name_field(&draft.response, &slot.label);
    if let Some(ending) = draft.ending {
        slot.set_typed(panel, Some(draft.value.clamp(scale.min, scale.max).into()), ending);
    }
}

fn stage_number(ui: &mut Ui, panel: &mut PanelContext<'_>, slot: &Slot<'_>, old: f64) {
    let is_used = !panel.project.uses_of(&[slot.at.owner()]).is_empty();
    let draft = NumberDraft::show(ui, slot.id(), old, |ui, value| {
        let field =
            DragValue::new(value).range(0.0..=f64::from(u32::MAX)).max_decimals(0).speed(0.5);
        ui.add_enabled(!is_used, field)
            .on_disabled_hover_text("Conditions or fragments use this number.")
    });
    widgets::name_field(&draft.response, &slot.label);
    if let Some(ending) = draft.ending {
        let (project, number) = (panel.project, draft.value.round());
        let mut change = slot.change(panel, Some(number.into()));
        let stage = project.symbol_at(&slot.at.owner());
        change.edits.extend(stage.and_then(|it| project.record_rename(&it, &number.to_string())));
        panel.change(change.typed(ending));
    }
}

fn time_of_day(ui: &mut Ui, panel: &mut PanelContext<'_>, slot: &Slot<'_>) {
    let mut minutes = TimeOfDay::parse(&slot.text()).map_or(0, TimeOfDay::minutes);
    let parse = |text: &str| {
        let time = TimeOfDay::parse(text.trim())
            .or_else(|| TimeOfDay::parse(&format!("{}:00", text.trim())));
        time.map(|time| f64::from(time.minutes()))
    };
    let field = DragValue::new(&mut minutes)
        .range(0..=TimeOfDay::MINUTES_PER_DAY)
        .speed(5)
        .custom_parser(parse);
    let response = ui.add(
        field.custom_formatter(|minutes, _| TimeOfDay::from_minutes(minutes as u16).to_string()),
    );
    widgets::name_field(&response, &slot.label);
    if response.changed() {
        slot.adjust(panel, Some(TimeOfDay::from_minutes(minutes).to_string().into()));
    }
}
