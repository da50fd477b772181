//! Every number of the simulation, with its unit, its default and where it comes from.

use egui::{Align, DragValue, Label, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::{Manifest, Settings};
use greenroom_model::document::Value;
use greenroom_model::schema::{Field, Shape};
use greenroom_model::{Address, Edit, FilePath};
use greenroom_ops::ChangeSet;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// The widths of the name, the value, the reset button and the default. The origin has the rest.
const COLUMNS: [f32; 4] = [170.0, 130.0, size::ROW, 120.0];

/// The Settings view.
#[derive(Default)]
pub struct SettingsPage {
    filter: String,
}

fn cells(ui: &mut Ui, mut cell: impl FnMut(&mut Ui, usize)) {
    ui.horizontal(|ui| {
        for column in 0..=COLUMNS.len() {
            let width = COLUMNS.get(column).copied().unwrap_or(ui.available_width().max(0.0));
            ui.allocate_ui_with_layout(
                vec2(width, size::ROW),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.set_width(width);
                    cell(ui, column);
                },
            );
        }
    });
}

impl SettingsPage {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        if panel.project.manifest().is_none() {
            return widgets::hint(ui, "The project file has errors. See the Problems view.");
        }
        cells(ui, |ui, column| match column {
            0 => widgets::name_field(
                &ui.add(TextEdit::singleline(&mut self.filter).hint_text("Filter")),
                "Filter the settings",
            ),
            _ => _ = ui.label(widgets::caption(["", "Value", "", "Default", "Origin"][column])),
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for group in Settings::FORM.fields {
                self.group(ui, panel, group);
            }
        });
    }

    fn group(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, group: &Field) {
        let passes = |field: &&Field| {
            let words = format!(
                "{} {} {} {}",
                group.label,
                field.name,
                field.help,
                field.origin.unwrap_or_default()
            );
            widgets::rank(&self.filter, field.label, &words).is_some()
        };
        let Shape::Record(form) = (group.shape)() else { return };
        let fields: Vec<_> = form.fields.iter().filter(passes).collect();
        if fields.is_empty() {
            return;
        }
        ui.add_space(size::PADDING);
        ui.horizontal(|ui| {
            ui.label(RichText::new(group.label).font(font::strong()));
            ui.weak(group.help);
        });
        let at = Address::root(&FilePath::project()).field(Manifest::SETTINGS).field(group.name);
        for field in fields {
            ui.push_id((group.name, field.name), |ui| {
                row(ui, panel, &at.field(field.name), group, field)
            });
        }
        let problems = panel.project.file(&at.file).into_iter().flat_map(|file| file.problems());
        for problem in problems.filter(|problem| problem.path.steps.starts_with(&at.path.steps)) {
            widgets::problem(ui, panel.colours, problem);
        }
    }
}

fn row(ui: &mut Ui, panel: &mut PanelContext<'_>, at: &Address, group: &Field, field: &Field) {
    let Some(default) = field.default() else { return };
    let (value, label) = (
        panel.project.value_at(at).unwrap_or(default.clone()),
        format!("{}: {}", group.label, field.label),
    );
    let unit = if let Shape::Number(scale) = (field.shape)() { scale.unit } else { "" };
    let origin = field.origin.unwrap_or("greenroom's own");
    let change = |edit| ChangeSet::new(format!("Change “{}”", field.label), vec![edit]);
    cells(ui, |ui, column| match (column, (field.shape)()) {
        (0, _) => {
            let tooltip = format!("{}\n{}.{}\n{origin}", field.help, group.name, field.name);
            ui.add(Label::new(field.label).truncate()).on_hover_text(tooltip);
        }
        (1, Shape::Number(scale)) => {
            let mut number = value.as_number().unwrap_or_default();
            let control = DragValue::new(&mut number)
                .range(scale.min..=scale.max)
                .clamp_existing_to_range(false)
                .speed(0.1);
            let response = ui.add(
                control.custom_formatter(|number, _| number.to_string()).suffix(format!(" {unit}")),
            );
            widgets::name_field(&response, &label);
            if response.changed() {
                let number = if response.dragged() {
                    greenroom_ops::rounded(number).clamp(scale.min, scale.max)
                } else {
                    number
                };
                panel.change_by(response.id, change(Edit::set(at.clone(), number)));
            }
        }
        (1, shape) => {
            let chosen = shape.form(value.name()).map_or(value.name(), |form| form.label);
            let menu = widgets::menu_button(ui, chosen, |ui| {
                for form in shape.forms() {
                    if ui.button(form.label).on_hover_text(form.help).clicked() {
                        panel.change(change(Edit::set(
                            at.clone(),
                            Value::Word(form.name.to_owned()),
                        )));
                    }
                }
            });
            widgets::name(&menu, || label.clone());
        }
        (2, _)
            if value != default
                && widgets::icon_button(
                    ui,
                    icons::ARROW_COUNTER_CLOCKWISE,
                    &format!("Reset {label}"),
                )
                .clicked() =>
        {
            panel.change(change(Edit::unset(at.clone())));
        }
        (3, _) => _ = ui.weak(format!("{default} {unit}")),
        (4, _) => _ = ui.add(Label::new(RichText::new(origin).weak()).truncate()),
        _ => {}
    });
}
