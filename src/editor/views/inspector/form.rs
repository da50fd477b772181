//! Lays out a record's fields, and gives each the control that its shape calls for.

use egui::{Align, CollapsingHeader, Id, Label, Layout, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::{Function, Line};
use greenroom_model::document::{Node, PathStep, Value};
use greenroom_model::schema::{self, Brackets, Field, Form, Presence, Shape, TextKind};
use greenroom_model::{Address, Scope};
use greenroom_ops as ops;
use greenroom_ops::ChangeSet;
use greenroom_ops::DraftEnd;

use super::fields::{self, Detail};
use super::{collections, functions, optional, references, values};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::FocusRequest;
use crate::editor::theme::size;
use crate::editor::widgets;

/// One place that holds a value, whether or not one is written there.
#[derive(Clone)]
pub struct Slot<'a> {
    pub at: Address,
    pub label: String,
    pub shape: Shape,
    pub node: Option<Node<'a>>,
    pub default: Option<Value>,
    pub is_optional: bool,
    /// A value that is shown but not written yet, and its place: this slot or the one around it.
    pub suggestion: Option<(Address, Value)>,
}

impl<'a> Slot<'a> {
    fn of(holder: &Address, node: Option<Node<'a>>, field: &Field) -> Self {
        Self {
            at: holder.field(field.name),
            label: field.label.to_owned(),
            shape: (field.shape)(),
            node: node.and_then(|node| node.field(field.name)),
            default: field.default(),
            is_optional: matches!(field.presence, Presence::Optional),
            suggestion: None,
        }
    }

    pub fn suggesting(&self, value: Value) -> Self {
        let suggestion = Some((self.at.clone(), value.clone()));
        Self { default: Some(value), suggestion, ..self.clone() }
    }

    pub fn part(&self, step: PathStep, shape: Shape, node: Option<Node<'a>>) -> Self {
        let label = match &step {
            PathStep::Index(position) => match shape {
                Shape::Record(form) => format!("{} {}", form.label, position + 1),
                _ => format!("{} {}", self.label, position + 1),
            },
            PathStep::Field(key) => key.clone(),
        };
        Self {
            default: self.suggestion.as_ref().and_then(|(_, whole)| whole.get(&step)).cloned(),
            suggestion: self.suggestion.clone(),
            at: self.at.then(step),
            label,
            shape,
            node: node.map(Node::unwrapped),
            is_optional: false,
        }
    }

    pub fn nth(&self, position: usize, shape: Shape) -> Self {
        self.part(
            PathStep::Index(position),
            shape,
            self.node.and_then(|node| node.children().nth(position)),
        )
    }

    pub fn id(&self) -> Id {
        Id::new(("inspector", &self.at))
    }

    pub fn value(&self) -> Option<Value> {
        self.node.map(Node::value).or_else(|| self.default.clone())
    }

    pub fn text(&self) -> String {
        self.value().and_then(|value| value.as_text().map(str::to_owned)).unwrap_or_default()
    }

    pub fn field_name(&self) -> String {
        self.at.path.steps.last().map(PathStep::to_string).unwrap_or_default()
    }

    pub fn change(&self, panel: &PanelContext<'_>, value: Option<Value>) -> ChangeSet {
        let mut edits = match &self.suggestion {
            Some((at, whole)) if *at != self.at => {
                ops::set_field(panel.project, at, Some(whole.clone()))
            }
            _ => Vec::new(),
        };
        edits.extend(ops::set_field(panel.project, &self.at, value.clone()));
        for other in self.others(panel) {
            edits.extend(ops::set_field(panel.project, &other, value.clone()));
        }
        ChangeSet::new(format!("Change “{}”", self.label), edits)
    }

    /// The same field of the other selected items, if it changes with this one.
    pub fn others(&self, panel: &PanelContext<'_>) -> Vec<Address> {
        let is_shared = matches!(
            self.shape,
            Shape::Flag | Shape::Number(_) | Shape::Enum(_) | Shape::Reference(_)
        );
        let items = panel.selection.items();
        let ([step], true) =
            (&self.at.path.steps[..], is_shared && items.contains(&self.at.owner()))
        else {
            return Vec::new();
        };
        let others = items.iter().map(|item| item.then(step.clone()));
        others
            .filter(|other| *other != self.at && panel.project.shape_at(other).is_some())
            .collect()
    }

    /// Sets the value, as one undo step.
    pub fn set(&self, panel: &mut PanelContext<'_>, value: Option<Value>) {
        panel.change(self.change(panel, value));
    }

    pub fn set_typed(&self, panel: &mut PanelContext<'_>, value: Option<Value>, ending: DraftEnd) {
        panel.change(self.change(panel, value).typed(ending));
    }

    /// Sets the value as part of a drag or of typing, which together make one undo step.
    pub fn adjust(&self, panel: &mut PanelContext<'_>, value: Option<Value>) {
        panel.change_by(self.id(), self.change(panel, value));
    }

    /// Offers to leave out a value that may be, if one is written.
    pub fn clear_button(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        if self.is_optional
            && self.node.is_some()
            && widgets::icon_button(ui, icons::X, &format!("Clear {}", self.label)).clicked()
        {
            let edits = ops::set_field(panel.project, &self.at, None);
            panel.change(ChangeSet::new(format!("Clear “{}”", self.label), edits));
        }
    }
}

pub fn record<'a>(
    ui: &mut Ui,
    panel: &mut PanelContext<'a>,
    at: &Address,
    node: Option<Node<'a>>,
    form: &'static Form,
    detail: Detail,
) {
    if at.path.steps.is_empty() {
        problems(ui, panel, at, false);
    }
    let has_words = form.field(Line::TEXT).is_some();
    let (usual, rare) = fields::usual_and_rare(form, node, detail);
    let is_subject = detail == Detail::Full && at.path.steps.is_empty();
    let renames = is_subject && panel.take_focus_request(&FocusRequest::Rename);
    for field in usual {
        row(ui, panel, &Slot::of(at, node, field), field);
    }
    if detail == Detail::Full && !rare.is_empty() {
        let more = CollapsingHeader::new(RichText::new("More").weak())
            .id_salt(at)
            .open((renames && !has_words && fields::is_nameless(form)).then_some(true));
        more.show_unindented(ui, |ui| {
            for field in rare {
                row(ui, panel, &Slot::of(at, node, field), field);
            }
        });
    }
    // The focus is requested after the field is drawn, or a palette that has just closed takes it.
    if renames {
        let slot = at.field(if has_words { Line::TEXT } else { schema::NAME });
        let (id, text) = (Id::new(("inspector", &slot)), panel.project.value_at(&slot));
        widgets::select_all_text(
            ui.ctx(),
            id,
            text.as_ref().and_then(Value::as_text).unwrap_or_default(),
        );
        ui.memory_mut(|memory| memory.request_focus(id));
    }
}

fn row<'a>(ui: &mut Ui, panel: &mut PanelContext<'a>, slot: &Slot<'a>, field: &Field) {
    match slot.shape {
        Shape::Text(TextKind::Speech) if field.name == Line::TEXT => control(ui, panel, slot),
        Shape::List(_)
            if field.name == Function::PARAMS
                && let Some(function) = functions::at(panel.project, &slot.at) =>
        {
            return functions::parameters(ui, panel, slot, function, field.help);
        }
        Shape::List(item) => return collections::list(ui, panel, slot, item(), field.help),
        Shape::Table { key, value } => {
            return collections::table(ui, panel, slot, (key(), value()), field.help);
        }
        Shape::Record(form) if slot.node.is_some() || !slot.is_optional => {
            let header = CollapsingHeader::new(&slot.label)
                .id_salt(&slot.at)
                .default_open(slot.is_optional || has_problem(panel, &slot.at));
            let shown = header.show(ui, |ui| {
                record(ui, panel, &slot.at, slot.node, form, Detail::Full);
                slot.clear_button(ui, panel);
            });
            shown.header_response.on_hover_text(field.help);
            return problems(ui, panel, &slot.at, false);
        }
        // Beside its label in a narrow panel, code would break in the middle of its words.
        Shape::Code(_) | Shape::Text(TextKind::Speech) => {
            let label = ui.label(RichText::new(&slot.label).small().weak());
            label.on_hover_text(field.help);
            control(ui, panel, slot);
        }
        _ => labelled(ui, &slot.label, || tooltip(field), |ui| control(ui, panel, slot)),
    }
    details(ui, panel, slot);
}

/// The fields of the form that a choice has, and the slot's problems.
pub fn details<'a>(ui: &mut Ui, panel: &mut PanelContext<'a>, slot: &Slot<'a>) {
    let form = slot
        .node
        .and_then(|node| slot.shape.form(node.name()))
        .filter(|form| !form.fields.is_empty());
    let Some(form) = form else { return problems(ui, panel, &slot.at, true) };
    problems(ui, panel, &slot.at, false);
    if form.brackets == Brackets::Named {
        return record(ui, panel, &slot.at, slot.node, form, Detail::Full);
    }
    for (position, field) in form.fields.iter().enumerate() {
        let part = Slot {
            label: format!("{} {}", slot.label, noun((field.shape)())),
            ..slot.nth(position, (field.shape)())
        };
        match part.shape {
            Shape::Code(_) => control(ui, panel, &part),
            _ => labelled(ui, "", String::new, |ui| control(ui, panel, &part)),
        }
        problems(ui, panel, &part.at, true);
    }
}

fn noun(shape: Shape) -> &'static str {
    match shape {
        Shape::Code(_) => "condition",
        Shape::Reference([.., kind]) => kind.noun(),
        Shape::Text(_) => "name",
        _ => "value",
    }
}

fn tooltip(field: &Field) -> String {
    let unit = if let Shape::Number(scale) = (field.shape)() { Some(scale.unit) } else { None };
    let default =
        field.default().zip(unit).map(|(default, unit)| format!("\nDefault: {default} {unit}"));
    let origin = field.origin.map(|origin| format!("\nFrom {origin}"));
    format!("{}{}{}", field.help, default.unwrap_or_default(), origin.unwrap_or_default())
}

/// A label, and a control that has the rest of the width.
pub fn labelled(
    ui: &mut Ui,
    label: &str,
    tooltip: impl FnOnce() -> String,
    control: impl FnOnce(&mut Ui),
) {
    ui.horizontal_top(|ui| {
        let width = size::LABEL_COLUMN.min(ui.available_width() * 0.45);
        ui.allocate_ui_with_layout(
            vec2(width, size::ROW),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_width(width);
                let response = ui.add(Label::new(RichText::new(label).small().weak()).wrap());
                if response.hovered() && !label.is_empty() {
                    response.on_hover_text(format!("{label}: {}", tooltip()));
                }
            },
        );
        ui.vertical(control);
    });
}

pub fn control<'a>(ui: &mut Ui, panel: &mut PanelContext<'a>, slot: &Slot<'a>) {
    let scope = Scope::of_file(panel.project, &slot.at.file).within(slot.at.path.item.as_deref());
    ui.scope_builder(egui::UiBuilder::new().id(slot.id().with("control")), |ui| match slot.shape {
        Shape::Reference(kinds) => references::reference(ui, panel, slot, kinds, &scope),
        Shape::Enum(forms) => references::choice(ui, panel, slot, forms, &scope),
        Shape::Code(kind) => values::code(ui, panel, slot, kind, scope),
        Shape::Text(TextKind::Plain | TextKind::Note | TextKind::Speech) => {
            values::text(ui, panel, slot)
        }
        _ if slot.value().is_none() => optional::show(ui, panel, slot, &scope),
        _ => {
            _ = ui.horizontal_wrapped(|ui| {
                values::small(ui, panel, slot);
                slot.clear_button(ui, panel);
            })
        }
    });
}

fn has_problem(panel: &PanelContext<'_>, at: &Address) -> bool {
    let mut problems = panel.project.file(&at.file).into_iter().flat_map(|file| file.problems());
    problems.any(|problem| {
        problem.path.item == at.path.item && problem.path.steps.starts_with(&at.path.steps)
    })
}

/// The problems at a place, or also at the places inside it.
pub fn problems(ui: &mut Ui, panel: &PanelContext<'_>, at: &Address, inside_too: bool) {
    let is_here = |path: &greenroom_model::document::Path| {
        path.item == at.path.item
            && if inside_too {
                path.steps.starts_with(&at.path.steps)
            } else {
                path.steps == at.path.steps
            }
    };
    let problems =
        panel.project.file(&at.file).into_iter().flat_map(|file| panel.problems_in(file));
    for problem in problems.filter(|problem| is_here(&problem.path)) {
        widgets::problem(ui, panel.colours, problem);
    }
}
