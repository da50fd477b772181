//! Lists and maps: of items, which have ids, and of plain values.

use egui::{
    Align, Button, CollapsingHeader, Frame, Label, Layout, PopupCloseBehavior, Response, RichText,
    Ui, vec2,
};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::{ChoiceOption, TriggerEvent};
use greenroom_model::document::{Node, Path, PathStep, Value};
use greenroom_model::schema::{Describe, Form, Shape, TextKind};
use greenroom_model::text::BarkKind;
use greenroom_model::{Address, Edit, Kind, Scope};
use greenroom_ops as ops;
use greenroom_ops::ChangeSet;
use greenroom_ops::patrol::keep_stops_in_step;

use super::fields::Detail;
use super::form::{self, Slot};
use super::functions;

use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::size;
use crate::editor::views::common;
use crate::editor::widgets::{self, Picked, Picker, PickerEntry};

/// A list with more entries than this begins collapsed.
const SHORT: usize = 8;

/// A heading with a button that adds to what is under it.
pub fn heading(ui: &mut Ui, label: &str, help: &str) -> Response {
    ui.add_space(2.0);
    let row = ui.horizontal(|ui| {
        let caption = ui.label(widgets::caption(label));
        if !help.is_empty() {
            caption.on_hover_text(help);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            widgets::icon_button(ui, icons::PLUS, &format!("Add to {label}"))
        })
        .inner
    });
    row.inner
}

/// The form to add: the only one, or the one that is chosen from a menu.
fn chosen_form(add: &Response, forms: &'static [Form]) -> Option<&'static Form> {
    if let [only] = forms {
        return add.clicked().then_some(only);
    }
    let mut chosen = None;
    let entries = |ui: &mut Ui| {
        for form in forms {
            chosen =
                chosen.or(ui.button(form.label).on_hover_text(form.help).clicked().then_some(form));
        }
    };
    egui::Popup::menu(add).show(|ui| widgets::menu(ui, add.id, entries));
    chosen
}

pub fn list<'a>(
    ui: &mut Ui,
    panel: &mut PanelContext<'a>,
    slot: &Slot<'a>,
    item: Shape,
    help: &str,
) {
    let add = ui.push_id(slot.id(), |ui| heading(ui, &slot.label, help)).inner;
    let entries = || slot.node.into_iter().flat_map(Node::children);
    let count = slot.node.map_or(0, Node::child_count);
    match item.item_kind() {
        Some(Kind::Function) => {
            functions::name_a_new_one(ui, panel, slot, chosen_form(&add, item.forms()));
        }
        Some(Kind::Trigger) => {
            if let Some(event) = chosen_form(&add, TriggerEvent::shape().forms()) {
                common::add_trigger(panel, &slot.at.file, event, None);
            }
        }
        Some(kind) => {
            if let Some(form) = chosen_form(&add, item.forms()) {
                let (edit, added) =
                    ops::new_item(panel.project, &slot.at, form, Vec::new(), panel.id_suffixes);
                let change = ChangeSet::new(format!("Add {}", kind.noun()), vec![edit]);
                let words = added.field(ChoiceOption::TEXT);
                panel.change(if is_shown_in_place(kind) {
                    change
                } else {
                    change.selecting(vec![added])
                });
                if kind == Kind::Option {
                    panel.request(Request::Focus(FocusRequest::Choose(words)));
                }
            }
        }
        None => {
            let scope = Scope::of_file(panel.project, &slot.at.file);
            let new = match item.forms() {
                [] => add
                    .clicked()
                    .then(|| entries().last().map_or_else(|| item.blank(), |last| last.value())),
                forms => chosen_form(&add, forms).map(|form| ops::starting_value(form, &scope)),
            };
            if let Some(new) = new {
                slot.set(
                    panel,
                    Some(Value::List(entries().map(Node::value).chain([new]).collect())),
                );
                if matches!(item, Shape::Reference(_)) {
                    let added = slot.at.then(PathStep::Index(count));
                    panel.request(Request::Focus(FocusRequest::Choose(added)));
                }
            }
        }
    }
    form::problems(ui, panel, &slot.at, false);
    let mut show = |ui: &mut Ui| {
        let entries = Vec::from_iter(entries());
        for position in 0..count {
            match item.item_kind() {
                Some(kind) => listed_item(ui, panel, slot, &entries, position, (kind, item)),
                None => plain_entry(
                    ui,
                    panel,
                    &slot.part(PathStep::Index(position), item, Some(entries[position])),
                ),
            }
        }
    };
    // A list that was short when it was first seen stays open as it grows.
    let is_long = ui.data_mut(|data| *data.get_temp_mut_or(slot.id(), count > SHORT));
    if is_long {
        CollapsingHeader::new(RichText::new(format!("All {count}")).weak())
            .id_salt(&slot.at)
            // The list opens when an entry is added, so that the new entry is visible.
            .open(add.clicked().then_some(true))
            .show_unindented(ui, show);
    } else {
        show(ui);
    }
}

/// Whether such items are small enough to be edited inside their holder.
fn is_shown_in_place(kind: Kind) -> bool {
    matches!(kind, Kind::Line | Kind::Option | Kind::Task | Kind::Stage | Kind::Alias | Kind::Place)
}

fn inset<'a>(
    ui: &mut Ui,
    panel: &mut PanelContext<'a>,
    contents: impl FnOnce(&mut Ui, &mut PanelContext<'a>),
) {
    Frame::NONE
        .fill(panel.colours.inset)
        .corner_radius(size::RADIUS)
        .inner_margin(size::GAP)
        .show(ui, |ui| contents(ui, panel));
}

fn listed_item<'a>(
    ui: &mut Ui,
    panel: &mut PanelContext<'a>,
    list: &Slot<'a>,
    entries: &[Node<'a>],
    position: usize,
    (kind, shape): (Kind, Shape),
) {
    let (node, in_place) = (entries[position], is_shown_in_place(kind));
    if !in_place
        && !ui
            .is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, vec2(size::ROW, size::ROW)))
    {
        ui.allocate_space(vec2(0.0, size::ROW));
        if kind == Kind::Trigger {
            ui.allocate_space(vec2(0.0, ui.text_style_height(&egui::TextStyle::Small)));
        }
        return;
    }
    let (Some(id), Some(file)) = (node.item_key(), panel.project.file(&list.at.file)) else {
        return;
    };
    let at = Address { file: list.at.file.clone(), path: Path::item(&id) };
    let name = match (kind, functions::at(panel.project, &at)) {
        (Kind::Stage, _) => format!("Stage {id}"),
        (Kind::Option, _) if !file.has_name(&id) => format!("Option {}", position + 1),
        (_, Some(function)) => function.usage(),
        _ => file.item_name(&id),
    };
    let title = |ui: &mut Ui, panel: &mut PanelContext<'_>| {
        let row = vec2(ui.available_width(), size::ROW);
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if widgets::icon_button(ui, icons::TRASH, &format!("Delete {name}")).clicked() {
                panel.request(Request::Delete(vec![at.clone()]));
            }
            if let Some(above) = position.checked_sub(1).and_then(|above| entries[above].item_key())
                && widgets::icon_button(ui, icons::ARROW_UP, &format!("Move {name} up")).clicked()
            {
                let edit = Edit::Move {
                    item: at.clone(),
                    list: list.at.path.clone(),
                    before: Some(above.into_owned()),
                };
                panel.change(ChangeSet::new(format!("Move {}", kind.noun()), vec![edit]));
            }
            let link = Button::new(name.as_str()).right_text("");
            let link = ui.add_sized(
                vec2(ui.available_width(), size::ROW),
                link.truncate().frame_when_inactive(false),
            );
            widgets::name(&link, || format!("Inspect {name}"));
            if link.on_hover_text("Show all its fields").clicked() {
                panel.request(Request::Reveal(at.clone()));
            }
        });
    };
    ui.scope_builder(egui::UiBuilder::new().id(egui::Id::new(&at)), |ui| {
        match shape.form(node.name()).filter(|_| in_place) {
            None => {
                title(ui, panel);
                if kind == Kind::Trigger {
                    ui.add(
                        Label::new(
                            RichText::new(labels::trigger(panel.project, file, &id)).small().weak(),
                        )
                        .truncate(),
                    );
                }
                if matches!(kind, Kind::Trigger | Kind::Function) {
                    form::problems(ui, panel, &at, true);
                }
            }
            Some(form) => inset(ui, panel, |ui, panel| {
                title(ui, panel);
                form::record(ui, panel, &at, Some(node), form, Detail::Summary);
            }),
        }
    });
}

/// Swaps an entry of a list with the one above it, if there is one.
fn moved_up(slot: &Slot<'_>) -> Option<Edit> {
    let mut list = slot.at.clone();
    let PathStep::Index(position @ 1..) = list.path.steps.pop()? else { return None };
    let mut values: Vec<_> = slot.node?.parent()?.children().map(Node::value).collect();
    values.get(position)?;
    values.swap(position - 1, position);
    Some(Edit::set(list, Value::List(values)))
}

/// The buttons that remove an entry of a list, and move it up.
pub fn entry_buttons(ui: &mut Ui, panel: &mut PanelContext<'_>, slot: &Slot<'_>) {
    if widgets::icon_button(ui, icons::X, &format!("Remove {}", slot.label)).clicked() {
        let stops = keep_stops_in_step(panel.project, &slot.at, |stops, at| _ = stops.remove(at));
        let mut edits = Vec::from_iter([Edit::unset(slot.at.clone())].into_iter().chain(stops));
        edits.extend(ops::walls::doorways_following(panel.project, &slot.at, &edits));
        panel.change(ChangeSet::new(format!("Remove “{}”", slot.label), edits));
    }
    if let Some(edit) = moved_up(slot)
        && widgets::icon_button(ui, icons::ARROW_UP, &format!("Move {} up", slot.label)).clicked()
    {
        let stops = keep_stops_in_step(panel.project, &slot.at, |stops, at| stops.swap(at - 1, at));
        let mut edits = Vec::from_iter([edit].into_iter().chain(stops));
        edits.extend(ops::walls::doorways_following(panel.project, &slot.at, &edits));
        panel.change(ChangeSet::new(format!("Move “{}”", slot.label), edits));
    }
}

fn plain_entry<'a>(ui: &mut Ui, panel: &mut PanelContext<'a>, slot: &Slot<'a>) {
    let entry = |ui: &mut Ui, panel: &mut PanelContext<'a>| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            entry_buttons(ui, panel, slot);
            ui.vertical(|ui| match slot.shape {
                Shape::Record(_) => _ = ui.weak(&slot.label),
                _ => form::control(ui, panel, slot),
            });
        });
        form::details(ui, panel, slot);
    };
    ui.push_id(slot.id(), |ui| {
        if slot.shape.forms().is_empty() { entry(ui, panel) } else { inset(ui, panel, entry) }
    });
}

pub fn table<'a>(
    ui: &mut Ui,
    panel: &mut PanelContext<'a>,
    slot: &Slot<'a>,
    (key, value): (Shape, Shape),
    help: &str,
) {
    let add = ui.push_id(slot.id(), |ui| heading(ui, &slot.label, help)).inner;
    let has = |key: &str| slot.node.is_some_and(|node| node.field(key).is_some());
    egui::Popup::menu(&add).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(size::POPUP);
        let known = if matches!(key, Shape::Text(TextKind::BarkKind)) {
            &BarkKind::BUILT_IN[..]
        } else {
            &[]
        };
        let choice = |key: &&str| PickerEntry {
            label: (*key).to_owned(),
            detail: String::new(),
            value: (*key).to_owned(),
        };
        let picker = Picker { id: slot.id(), hint: "Key", new: Some("a new key") };
        if let Some(Picked::Existing(key) | Picked::New(key)) =
            picker.show(ui, &Vec::from_iter(known.iter().filter(|key| !has(key)).map(choice)))
        {
            if !has(&key) {
                panel.change(ChangeSet::new(
                    format!("Add to “{}”", slot.label),
                    vec![Edit::set(slot.at.field(&key), value.blank())],
                ));
            }
            ui.close();
        }
    });
    for node in slot.node.into_iter().flat_map(Node::children) {
        let entry = slot.part(PathStep::Field(node.key().into_owned()), value, Some(node));
        match value {
            Shape::List(item) if node.children().next().is_some() => {
                list(ui, panel, &entry, item(), "")
            }
            Shape::List(item) => {
                list(ui, panel, &entry, item(), "");
                Slot { is_optional: true, ..entry }.clear_button(ui, panel);
            }
            _ => form::labelled(ui, &entry.label, String::new, |ui| plain_entry(ui, panel, &entry)),
        }
    }
}
