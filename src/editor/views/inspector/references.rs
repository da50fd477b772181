//! Controls that choose: among the things of the project, or among the forms of a value.

use egui::{Button, PopupCloseBehavior, Response, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::{
    Action, Actor, ChoiceOption, Scene, Stage, Trigger, TriggerEvent,
};
use greenroom_model::document::{Node, PathStep};
use greenroom_model::schema::{Form, Shape};
use greenroom_model::{Kind, Scope, Symbol};
use greenroom_ops as ops;
use greenroom_ops::order;

use super::form::Slot;

use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::size;
use crate::editor::widgets::{self, Picked, Picker, PickerEntry};

fn opener(ui: &mut Ui, slot: &Slot<'_>, text: RichText, width: f32) -> Response {
    let caret = widgets::icon(icons::CARET_DOWN).size(10.0).weak();
    let shown = text.text().to_owned();
    let button = Button::new(text).right_text(caret).gap(1.0).truncate();
    let response = ui.add_sized(vec2(width, size::ROW), button);
    widgets::name(&response, || format!("{}: {shown}", slot.label));
    response
}

pub fn reference(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    slot: &Slot<'_>,
    kinds: &[Kind],
    scope: &Scope<'_>,
) {
    let written = slot.text();
    let text = match scope.resolve(kinds, &written) {
        Some(symbol) => RichText::new(labels::name(panel.project, &symbol)),
        None if !written.is_empty() => RichText::new(&written).color(panel.colours.error),
        None if slot.field_name() == Action::THROUGH => RichText::new("Same phase").weak(),
        None => RichText::new(if slot.is_optional { "None" } else { "Choose…" }).weak(),
    };
    ui.horizontal(|ui| {
        let is_on_map = kinds.contains(&Kind::Marker) || kinds.contains(&Kind::Actor);
        let response = opener(
            ui,
            slot,
            text,
            ui.available_width() - if is_on_map { size::ROW + size::GAP } else { 0.0 },
        );
        if panel.take_focus_request(&FocusRequest::Choose(slot.at.clone())) {
            egui::Popup::open_id(ui.ctx(), egui::Popup::default_response_id(&response));
        }
        egui::Popup::menu(&response)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .width(size::POPUP)
            .show(|ui| {
                ui.set_width(size::POPUP);
                let none = slot.is_optional.then(|| PickerEntry {
                    label: "None".to_owned(),
                    detail: String::new(),
                    value: None,
                });
                let choices =
                    candidates(slot, kinds, scope).into_iter().map(|(written, symbol)| {
                        PickerEntry {
                            label: labels::name(panel.project, &symbol),
                            detail: detail(scope, &symbol),
                            value: Some(written),
                        }
                    });
                let picker = Picker { id: slot.id(), hint: "Search", new: None };
                if let Some(Picked::Existing(written)) =
                    picker.show(ui, &Vec::from_iter(none.into_iter().chain(choices)))
                {
                    set_reference(panel, slot, written);
                    ui.close();
                }
            });
        if is_on_map {
            let is_picking = panel.picking == Some(&slot.at);
            let glyph = if is_picking { icons::X } else { icons::CROSSHAIR };
            if widgets::icon_button(ui, glyph, &format!("Pick “{}” on the map", slot.label))
                .clicked()
            {
                panel.request(Request::PickOnMap((!is_picking).then(|| slot.at.clone())));
            }
        }
    });
}

/// A new trigger gets its id from the first thing that it names, and its commands are typed next.
fn set_reference(panel: &mut PanelContext<'_>, slot: &Slot<'_>, written: Option<String>) {
    let owner = slot.at.owner();
    let is_target = slot.at == ops::triggers::target_of(&owner)
        && panel.selection.items() == std::slice::from_ref(&owner);
    let first = written.as_deref().filter(|_| is_target).and_then(|target| {
        ops::triggers::set_first_target(panel.project, &owner, target, panel.id_suffixes)
    });
    match first {
        Some(change) => panel.change_and_fill_in(change, |trigger| trigger.field(Trigger::RUN)),
        None => slot.set(panel, written.map(Into::into)),
    }
}

/// What a field can refer to. A phase is one of the scene's own, and a span ends in a later one.
fn candidates(slot: &Slot<'_>, kinds: &[Kind], scope: &Scope<'_>) -> Vec<(String, Symbol)> {
    // A choice's default is one of its own options.
    if kinds == [Kind::Option] {
        let options = ops::node(scope.project(), &slot.at.owner().field(Action::OPTIONS));
        let ids = options.into_iter().flat_map(Node::children).filter_map(Node::item_key);
        return ids
            .map(|id| (id.to_string(), Symbol::item(Kind::Option, slot.at.file.id(), &id)))
            .collect();
    }
    let mut candidates = order::candidates(scope, kinds);
    if slot.node.and_then(Node::parent).is_some_and(|it| it.name() == TriggerEvent::TALK_FORM.name)
    {
        candidates.retain(|(written, _)| written != Actor::PLAYER);
    }
    if let ([Kind::Phase], Some(scene)) =
        (kinds, scope.project().file(&slot.at.file).and_then(|file| file.definition::<Scene>()))
    {
        let own = scene
            .spans()
            .find(|(action, _)| Some(action.id().as_str()) == slot.at.path.item.as_deref());
        let first = own.map(|(_, span)| *span.start());
        candidates
            .retain(|(written, _)| !written.contains('.') && scene.phase_index(written) > first);
    }
    // An item cannot be chosen if a nearer item with the same id hides it.
    candidates.retain(|(written, symbol)| {
        kinds.len() == 1 || scope.resolve(kinds, written).as_ref() == Some(symbol)
    });
    candidates
}

fn detail(scope: &Scope<'_>, symbol: &Symbol) -> String {
    match (symbol.kind, scope.project().declaring_file(symbol)) {
        (Kind::Marker | Kind::Actor | Kind::Region, Some(holder)) => {
            format!("{} · {}", symbol.kind.noun(), holder.name())
        }
        (kind, _) => kind.noun().to_owned(),
    }
}

pub fn choice(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    slot: &Slot<'_>,
    forms: &'static [Form],
    scope: &Scope<'_>,
) {
    let value = slot.value();
    let present = value.as_ref().map(|value| value.name());
    let absent = match slot.field_name().as_str() {
        ChoiceOption::NEXT => "As the phase says",
        Stage::ENDING => "Not an ending",
        _ => "Not set",
    };
    let text = present.map_or_else(
        || RichText::new(absent).weak(),
        |name| RichText::new(slot.shape.form(name).map_or(name, |form| form.label)),
    );
    let response = opener(ui, slot, text, ui.available_width());
    let holds_code = |form: &Form| {
        form.fields.first().is_some_and(|own| matches!((own.shape)(), Shape::Code(_)))
    };
    // A condition that is kept from the old form is not selected, so typing does not replace it.
    let had_code = forms.iter().any(|form| present == Some(form.name) && holds_code(form));
    let entries = |ui: &mut Ui| {
        if slot.is_optional && ui.selectable_label(present.is_none(), absent).clicked() {
            slot.set(panel, None);
        }
        let mut typed = widgets::typed_in_menu(ui);
        for form in forms {
            let entry = ui.selectable_label(present == Some(form.name), form.label);
            let entry = if form.help.is_empty() { entry } else { entry.on_hover_text(form.help) };
            let begins_with = |typed: &mut String| form.label.to_lowercase().starts_with(&*typed);
            if typed.take_if(begins_with).is_some() {
                entry.request_focus();
            }
            if entry.clicked() && present != Some(form.name) {
                let new = ops::convert_to_form(value.as_ref(), slot.shape, form, scope);
                let lacks_a_target =
                    new.items().first().is_some_and(|own| own.as_text() == Some(""));
                slot.set(panel, Some(new));
                if lacks_a_target || (holds_code(form) && !had_code) {
                    panel.request(Request::Focus(FocusRequest::Choose(
                        slot.at.then(PathStep::Index(0)),
                    )));
                }
            }
        }
    };
    let popup = egui::Popup::menu(&response).width(response.rect.width());
    popup.show(|ui| widgets::menu(ui, response.id, entries));
}
