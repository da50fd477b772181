//! The game's own questions and commands: adding one by its name, and its parameters.

use egui::{Align, Layout, RichText, TextEdit, Ui, vec2};
use greenroom_model::definitions::{Function, Parameter};
use greenroom_model::document::{Node, PathStep};
use greenroom_model::schema::{Describe, Form};
use greenroom_model::{Address, FilePath, Project};
use greenroom_ops::{DraftEnd, functions};

use super::collections;
use super::form::{self, Slot};
use super::values;
use crate::editor::command::Command;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets::{self, Draft};

/// The width of the dropdown for a parameter's type.
const TYPE_COLUMN: f32 = 80.0;

/// The function that is declared at an address, if there is one.
pub fn at<'a>(project: &'a Project, address: &Address) -> Option<&'a Function> {
    let id = address.path.item.as_deref().filter(|_| address.file == FilePath::project())?;
    project.manifest()?.function(id)
}

/// Asks for the name of a new function, once its form has been chosen.
pub fn name_a_new_one(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    list: &Slot<'_>,
    chosen: Option<&'static Form>,
) {
    let id = list.id().with("new");
    let pending = ui.data(|data| data.get_temp::<(&'static Form, Draft)>(id));
    let Some((form, mut draft)) = chosen.map(|form| (form, Draft::default())).or(pending) else {
        if list.node.is_none() {
            let hint = "Add what scenes can ask your game, such as “has item”, or tell it to do.";
            ui.label(RichText::new(hint).small().weak());
        }
        return;
    };
    // The menu gives the focus back as it closes, so the field opens in the next frame.
    let ending = chosen.is_none().then(|| {
        let example =
            if form.field(Function::RETURNS).is_some() { "has item" } else { "give item" };
        let label = format!("Name of the new {}", form.label.to_lowercase());
        draft.show(ui, id.with("name"), &label, |text| {
            let field =
                TextEdit::singleline(text).hint_text(format!("A name, such as “{example}”"));
            field.desired_width(f32::INFINITY).margin(vec2(size::GAP, 4.0))
        })
    });
    let Some(ending) = ending.flatten() else {
        if draft.is_new() {
            ui.ctx().request_repaint();
        }
        return ui.data_mut(|data| _ = data.insert_temp(id, (form, draft)));
    };
    ui.data_mut(|data| data.remove::<(&'static Form, Draft)>(id));
    if ending != DraftEnd::Abandoned {
        panel.change(functions::add(panel.project, form, &draft.text).typed(ending));
    }
}

/// Shows how code calls the function, with a button that renames it everywhere.
pub fn usage(ui: &mut Ui, panel: &mut PanelContext<'_>, function: &Function) {
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(function.usage()).font(font::code()).color(panel.colours.speech));
        let rename = format!("Rename {} everywhere", function.id());
        if widgets::icon_button(ui, egui_phosphor::regular::PENCIL_SIMPLE, &rename).clicked() {
            panel.request(Request::Command(Command::ChangeId));
        }
    });
}

/// Shows one row for each parameter: its name, its type, and buttons that move and remove it.
pub fn parameters<'a>(
    ui: &mut Ui,
    panel: &mut PanelContext<'a>,
    list: &Slot<'a>,
    function: &Function,
    help: &str,
) {
    if ui.push_id(list.id(), |ui| collections::heading(ui, &list.label, help)).inner.clicked() {
        panel.change(functions::add_parameter(function));
    }
    let [name, value_type] = Parameter::FORM.fields else { return };
    for (position, node) in list.node.into_iter().flat_map(Node::children).enumerate() {
        let entry = list.part(PathStep::Index(position), Parameter::shape(), Some(node));
        let entry = Slot { label: format!("Parameter {}", position + 1), ..entry };
        let [name, value_type] = [(0, name), (1, value_type)].map(|(at, field)| Slot {
            label: format!("{} of parameter {}", field.label, position + 1),
            ..entry.nth(at, (field.shape)())
        });
        let (row, layout) =
            (vec2(ui.available_width(), size::ROW), Layout::right_to_left(Align::Center));
        ui.push_id(entry.id(), |ui| {
            ui.allocate_ui_with_layout(row, layout, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                collections::entry_buttons(ui, panel, &entry);
                if position == 0 {
                    ui.add_space(size::ROW);
                }
                let cell = vec2(TYPE_COLUMN, size::ROW);
                ui.allocate_ui_with_layout(cell, Layout::top_down(Align::Min), |ui| {
                    form::control(ui, panel, &value_type);
                });
                values::whole_text_of_width(ui, panel, &name, ui.available_width());
            })
        });
        form::problems(ui, panel, &entry.at, true);
    }
}
