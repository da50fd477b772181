//! The project's variables: what each starts as, who sets and reads it and, in play, what it is
//! now.

mod uses;

use egui::{Align, DragValue, Layout, Rect, RichText, ScrollArea, TextEdit, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icons;
use greenroom_director::Value as LinkedValue;
use greenroom_model::definitions::{Manifest, Variable};
use greenroom_model::document::Value;
use greenroom_model::schema::{Describe, value_of};
use greenroom_model::{Edit, FilePath, Kind, language};
use greenroom_ops::DraftEnd;
use greenroom_ops::variables::address;
use greenroom_ops::{ChangeSet, IdAllocator};

use crate::editor::command::Typing;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Draft};

/// The shares of the width that the name, the type, the start and the present value have.
const COLUMNS: [f32; 4] = [0.28, 0.23, 0.28, 0.21];

/// The height of a variable whose uses are not listed.
const ENTRY: f32 = 2.0 * size::ROW + size::GAP;

/// The Variables view.
#[derive(Default)]
pub struct Variables {
    naming: Option<Draft>,
    /// The value that is being edited in play. The run is told once, when the editing ends.
    changing: Option<(String, LinkedValue)>,
    uses: uses::Uses,
}

fn cells(ui: &mut Ui, mut cell: impl FnMut(&mut Ui, usize)) {
    let width = ui.available_width() - size::ROW - 4.0 * size::GAP;
    ui.horizontal(|ui| {
        for (column, share) in
            COLUMNS.into_iter().map(|share| share * width).chain([size::ROW]).enumerate()
        {
            ui.allocate_ui_with_layout(
                vec2(share, size::ROW),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.set_width(share);
                    cell(ui, column);
                },
            );
        }
    });
}

impl Variables {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(manifest) = panel.project.manifest() else {
            return widgets::hint(ui, "The project file has errors. See the Problems view.");
        };
        if manifest.variables.is_empty() {
            ui.weak("A variable holds a value, such as the player's gold. Conditions test it, and fragments change it.");
        } else {
            cells(ui, |ui, column| {
                _ = ui.label(widgets::caption(["Name", "Type", "Initial value", "Now", ""][column]))
            });
        }
        self.uses.update(ui.ctx(), panel.project);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.list(ui, panel, manifest);
            self.add(ui, panel);
        });
    }

    /// Shows the variables that are in sight. Each takes two rows, and the open one takes more.
    fn list(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, manifest: &Manifest) {
        let (open, details) = self.uses.open_rows(manifest);
        let top_of = |position: usize| {
            position as f32 * ENTRY + if position > open { details as f32 * size::ROW } else { 0.0 }
        };
        let count = manifest.variables.len();
        let (_, list) = ui.allocate_space(vec2(ui.available_width(), top_of(count)));
        // One more entry at each end lets the keyboard's focus move out of sight.
        let near = ui.clip_rect().translate(-list.min.to_vec2()).expand(ENTRY).y_range();
        let first = ((near.min - details as f32 * size::ROW) / ENTRY) as usize;
        let positions = (first..count).skip_while(|position| top_of(position + 1) < near.min);
        for position in positions.take_while(|position| top_of(*position) <= near.max) {
            let Some((id, variable)) = manifest.variables.get_index(position) else { break };
            let (id, corner) = (id.as_str(), list.min + vec2(0.0, top_of(position)));
            let row = |ui: &mut Ui, row: usize| {
                let corner = corner + vec2(0.0, row as f32 * size::ROW);
                let rect = Rect::from_min_size(corner, vec2(list.width(), size::ROW));
                ui.new_child(UiBuilder::new().id(ui.id().with((id, row))).max_rect(rect))
            };
            cells(&mut row(ui, 0), |ui, column| self.cell(ui, panel, id, variable, column));
            self.uses.summary(&mut row(ui, 1), panel, manifest, id);
            for detail in (0..details).filter(|_| position == open) {
                if near.contains(top_of(position) + (detail + 2) as f32 * size::ROW) {
                    self.uses.place(&mut row(ui, detail + 2), panel, detail);
                }
            }
            let rule = list.top() + top_of(position + 1) - size::GAP / 2.0;
            ui.painter().hline(list.x_range(), rule, (1.0, panel.colours.line));
        }
    }

    fn cell(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        id: &str,
        variable: &Variable,
        column: usize,
    ) {
        match column {
            0 => {
                let name = RichText::new(id).font(font::code()).color(panel.colours.code);
                let is_selected = panel.selection.items().contains(&address(id));
                let response = ui.add(egui::Button::selectable(is_selected, name).truncate());
                panel.select_by(&response, || address(id));
                widgets::context_menu(&response, |ui| common::item_menu(ui, panel));
            }
            1 => {
                let present = variable.form();
                let menu = widgets::menu_button(ui, present.label, |ui| {
                    for form in Variable::shape().forms() {
                        if ui.button(form.label).on_hover_text(form.help).clicked()
                            && form.name != present.name
                        {
                            panel.change(ChangeSet::new(
                                "Change variable's type",
                                vec![Edit::set(address(id), form.blank())],
                            ));
                        }
                    }
                });
                widgets::name(&menu, || format!("Type of {id}"));
            }
            2 => {
                let mut value = LinkedValue::from(variable);
                let response = edit(ui, &mut value, &format!("Initial value of {id}"));
                if response.changed() {
                    panel.change_by(
                        response.id,
                        ChangeSet::new(
                            "Change variable",
                            vec![Edit::set(address(id), written(&value))],
                        ),
                    );
                }
            }
            3 => self.present_value(ui, panel, id),
            _ if widgets::icon_button(ui, icons::TRASH, &format!("Delete {id}")).clicked() => {
                panel.request(Request::Delete(vec![address(id)]));
            }
            _ => {}
        }
    }

    fn present_value(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, id: &str) {
        let run = panel.playback.map(|playback| playback.run());
        let Some(now) = run.and_then(|run| {
            Some(run.simulation().director().variable(run.program().names.variables.find(id)?))
        }) else {
            ui.weak("–").on_hover_text("In play, this shows the value and lets you change it.");
            return;
        };
        let changed = self.changing.take_if(|(changing, _)| changing == id);
        let mut value = changed.as_ref().map_or(now, |(_, value)| value).clone();
        let response = edit(ui, &mut value, &format!("{id} now"));
        widgets::claim_keys(&response, Typing::Draft);
        if (changed.is_none() && !response.changed())
            || ui.input(|input| input.key_pressed(egui::Key::Escape))
        {
            return;
        }
        let text = match &value {
            LinkedValue::Flag(flag) => flag.to_string(),
            _ if response.dragged() || response.has_focus() => {
                return self.changing = Some((id.to_owned(), value));
            }
            LinkedValue::Text(text) => language::quote(text),
            LinkedValue::Number(number) => number.to_string(),
            _ => return,
        };
        panel.change_run(format!("{id} = {text}"));
    }

    fn add(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(draft) = &mut self.naming else {
            self.naming = ui.button("Add a variable").clicked().then(Draft::default);
            return;
        };
        let ending = draft.show(ui, ui.id().with("new"), "Name of the new variable", |text| {
            TextEdit::singleline(text).hint_text("Name")
        });
        if let Some(ending) = ending.filter(|ending| *ending != DraftEnd::Abandoned) {
            let id = IdAllocator::new(panel.project, &FilePath::project(), panel.id_suffixes)
                .for_name(Kind::Variable, &draft.text);
            let edit = Edit::set(address(&id), value_of(&Variable::Number(0.0)));
            panel.change(ChangeSet::new("Add variable", vec![edit]).typed(ending));
        }
        self.naming.take_if(|_| ending.is_some());
    }
}

fn edit(ui: &mut Ui, value: &mut LinkedValue, label: &str) -> egui::Response {
    let response = match value {
        LinkedValue::Flag(flag) => {
            widgets::checkbox(ui, flag, if *flag { "true" } else { "false" })
        }
        LinkedValue::Number(number) => {
            let field = DragValue::new(number)
                .range(-1e15..=1e15)
                .clamp_existing_to_range(false)
                .speed(0.1);
            ui.add(field.custom_formatter(|number, _| number.to_string()))
        }
        LinkedValue::Text(shared) => {
            let mut text = shared.to_string();
            let response = ui.add(TextEdit::singleline(&mut text).desired_width(f32::INFINITY));
            *shared = text.into();
            response
        }
        _ => ui.weak("–"),
    };
    widgets::name_field(&response, label);
    response
}

fn written(value: &LinkedValue) -> Value {
    value_of(&match value {
        LinkedValue::Flag(flag) => Variable::Flag(*flag),
        LinkedValue::Number(number) => Variable::Number(*number),
        LinkedValue::Text(text) => Variable::Text(text.to_string()),
        _ => Variable::Number(0.0),
    })
}
