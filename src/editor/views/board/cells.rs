//! The columns and rows behind the cards, and the strip of each cell in which something is added.

use egui::{
    Align2, Button, Event, Key, Modifiers, Rect, Response, Sense, Shape, Stroke, Ui, UiBuilder,
    vec2,
};
use egui_phosphor::regular as icons;
use greenroom_director::PhaseStatus;
use greenroom_model::definitions::{Action, Package};
use greenroom_model::schema::{Describe, Form, Shape as ValueShape};
use greenroom_model::{Address, ids};
use greenroom_ops::Selection;
use greenroom_ops::scene::Cell;

use super::typing::Target;
use super::{Board, BoardFrame, Refocus, is_unfocused};
use crate::editor::command::{Command, Typing};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{font, size};
use crate::editor::widgets::{self, Draft};

impl Board {
    pub(super) fn cells(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        background: &Response,
    ) {
        let (layout, painter) = (&board.layout, ui.painter_at(board.body));
        let columns = layout.columns_near(board.body.x_range());
        for phase in columns.clone().filter(|phase| *phase < board.scene.phases.len()) {
            let rect = Rect::from_x_y_ranges(
                layout.column(phase).shrink(2.0),
                board.window.top()..=layout.bottom(),
            );
            super::phases::paint_column(&painter, panel, board, phase, rect);
        }
        if background.clicked() {
            panel.request(Request::Select(Selection::nothing_in(board.file.path())));
        }
        let is_near = |row: &usize| {
            layout.rows[*row].y.intersects(board.body.y_range().expand(size::ROLE_ROW))
        };
        for row in (0..layout.rows.len()).filter(is_near) {
            let right = layout.column(board.scene.phases.len()).max;
            painter.hline(
                board.body.left()..=right,
                layout.rows[row].y.min,
                (1.0, panel.colours.line),
            );
            if !layout.rows[row].is_folded {
                for phase in columns.clone() {
                    self.strip(ui, panel, board, background, (phase, row));
                }
            }
        }
        if layout.rows.is_empty() {
            let hint = "Add a role for each speaker. Then type in its row.";
            painter.text(
                board.body.min + vec2(size::PADDING, size::PADDING + 4.0),
                Align2::LEFT_TOP,
                hint,
                font::body(),
                panel.colours.muted,
            );
        }
    }

    fn strip(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        background: &Response,
        (phase, row): (usize, usize),
    ) {
        let (cell, rect) = (board.layout.cell(phase, row), board.layout.free_strip(phase, row));
        let whole = Rect::from_x_y_ranges(board.layout.column(phase), board.layout.rows[row].y)
            .intersect(board.body);
        let response = ui.interact(rect, ui.id().with(&cell), Sense::click());
        widgets::name(&response, || cell_name(board, &cell));
        let is_in_cell = background.interact_pointer_pos().is_some_and(|at| whole.contains(at));
        let by_pointer =
            |test: fn(&Response) -> bool| test(&response) || (is_in_cell && test(background));
        let is_entered = widgets::takes_key(&response, Modifiers::NONE, Key::Enter);
        if self.refocus == Some(Refocus::Cell(cell.clone())) && is_unfocused(&response) {
            response.request_focus();
        }
        let is_clicked = by_pointer(Response::clicked) || by_pointer(Response::secondary_clicked);
        if is_clicked {
            response.request_focus();
        }
        if widgets::has_just_gained_focus(&response) || is_clicked {
            board.bring_into_sight(ui, rect);
            let mut selection = Selection::nothing_in(board.file.path());
            let holder = match board.scene.phases.get(phase) {
                Some(phase) => board.address(&phase.id),
                None => Address::root(board.file.path()),
            };
            selection.cell = Some((holder, cell.role.clone()));
            panel.request(Request::Select(selection));
        } else if !panel.selection.items().is_empty() {
            // Keys go to anything that has been selected since, such as by pasting or Ctrl+A.
            response.surrender_focus();
        }
        widgets::claim_keys(&response, Typing::Letters);
        if cell.role.is_some() {
            let has_keys = response.has_focus() && widgets::may_use_keys(ui);
            let typed = if has_keys { take_typed(ui) } else { String::new() };
            if !typed.trim().is_empty() || is_entered || by_pointer(Response::double_clicked) {
                self.begin_typing(
                    panel,
                    board,
                    Target::NewLine(cell.clone()),
                    Draft::of(typed.trim_start()),
                );
            }
        }
        let is_right_clicked = by_pointer(Response::secondary_clicked);
        widgets::context_menu_opened_by(&response, is_right_clicked, |ui| {
            self.add_menu(ui, panel, board, &cell)
        });
        let is_open = widgets::is_menu_open(&response);
        let is_pointed_at = ui.rect_contains_pointer(whole) && !self.drag.is_active();
        let is_first = board.layout.cards.is_empty() && (phase, row) == (0, 0);
        let is_typed_in = self
            .typing
            .as_ref()
            .is_some_and(|(target, _)| *target == Target::NewLine(cell.clone()));
        if is_typed_in || !(is_pointed_at || response.has_focus() || is_open || is_first) {
            return;
        }
        let ink = if response.has_focus() { panel.colours.accent } else { panel.colours.faint };
        let (painter, corners) = (
            ui.painter_at(board.body),
            [
                rect.left_top(),
                rect.right_top(),
                rect.right_bottom(),
                rect.left_bottom(),
                rect.left_top(),
            ],
        );
        painter.extend(Shape::dashed_line(&corners, Stroke::new(1.0, ink), 3.0, 3.0));
        if rect.height() < size::CARD_LINE {
            return;
        }
        let hint = if cell.role.is_some() { "Type to add a line" } else { "Add an action" };
        let hint = widgets::fitted(
            ui,
            hint,
            font::small(),
            panel.colours.muted,
            rect.width() - size::ROW - size::GAP,
            1,
        );
        painter.galley(rect.left_center() + vec2(size::GAP, -hint.size().y / 2.0), hint, ink);
        let corner = Rect::from_center_size(
            rect.right_center() - vec2(size::ROW / 2.0, 0.0),
            vec2(size::ROW, size::ROW),
        );
        let mut inner = ui.new_child(UiBuilder::new().id(response.id.with("add")).max_rect(corner));
        let add = widgets::icon_button(
            &mut inner,
            icons::PLUS,
            &format!("Add an action for {}", cell_name(board, &cell)),
        );
        let entries = |ui: &mut Ui| self.add_menu(ui, panel, board, &cell);
        // The menu has the id of the cell's, so the button stays while the menu is open.
        egui::Popup::menu(&add)
            .id(egui::Popup::default_response_id(&response))
            .show(|ui| widgets::menu(ui, add.id, entries));
    }

    pub(super) fn add_menu(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        cell: &Cell,
    ) {
        let entry = |ui: &mut Ui, label: &str, form: &Form| {
            ui.button(label).on_hover_text(form.help).clicked()
        };
        for form in Action::shape().forms() {
            let needs_role = form.field(Action::ROLE).is_some_and(|role| role.is_required());
            if needs_role && cell.role.is_none() {
                continue;
            }
            if form.name == Action::PACKAGE_FORM.name {
                // Walking is by far the most common package, so it has an entry of its own.
                let walk = &Package::TRAVEL_FORM;
                if entry(ui, "Walk", walk) {
                    add(panel, board, cell, form, Some(walk));
                }
                ui.menu_button("Other package", |ui| {
                    for package in Package::shape().forms() {
                        if package.name != walk.name && entry(ui, package.label, package) {
                            add(panel, board, cell, form, Some(package));
                        }
                    }
                });
            } else if form.name == Action::CHOICE_FORM.name {
                let is_full =
                    board.scene.phases.get(cell.phase).is_some_and(|it| it.choice().is_some());
                let entry =
                    ui.add_enabled(!is_full, Button::new(form.label)).on_hover_text(form.help);
                if entry.on_disabled_hover_text("This phase has a choice already.").clicked() {
                    let change = board.scene_ops.add_action(cell, form, None);
                    self.new_choice =
                        change.select.iter().flatten().find_map(|it| it.path.item.clone());
                    panel.change(change);
                }
            } else if entry(ui, form.label, form) {
                if form.name == Action::DIALOGUE_FORM.name {
                    self.begin_typing(
                        panel,
                        board,
                        Target::NewLine(cell.clone()),
                        Draft::default(),
                    );
                } else {
                    add(panel, board, cell, form, None);
                }
            }
        }
        ui.separator();
        if widgets::command_button(ui, Command::Paste, Command::Paste.label(), true).clicked() {
            panel.request(Request::Command(Command::Paste));
        }
    }
}

/// Adds an action, and asks at once for the first thing that it must refer to.
fn add(
    panel: &mut PanelContext<'_>,
    board: &BoardFrame<'_>,
    cell: &Cell,
    form: &Form,
    package: Option<&Form>,
) {
    let change = board.scene_ops.add_action(cell, form, package);
    let added = change.select.iter().flatten().next().cloned();
    let holder =
        |added: Address| if package.is_some() { added.field(Action::PACKAGE) } else { added };
    let mut needed = package
        .unwrap_or(form)
        .fields
        .iter()
        .filter(|field| field.is_required() && field.name != Action::ROLE);
    let needed = needed.find(|field| matches!((field.shape)(), ValueShape::Reference(_)));
    panel.change(change);
    if let Some((added, field)) = added.zip(needed) {
        panel.request(Request::Focus(FocusRequest::Choose(holder(added).field(field.name))));
    }
}

fn take_typed(ui: &Ui) -> String {
    ui.input_mut(|input| {
        let typed = input.events.extract_if(.., |event| {
            matches!(event, Event::Text(_) | Event::Ime(egui::ImeEvent::Commit(_)))
        });
        typed
            .filter_map(|event| {
                if let Event::Text(text) | Event::Ime(egui::ImeEvent::Commit(text)) = event {
                    Some(text)
                } else {
                    None
                }
            })
            .collect()
    })
}

fn cell_name(board: &BoardFrame<'_>, cell: &Cell) -> String {
    let role = cell
        .role
        .as_ref()
        .map_or_else(|| ids::display_name("scene"), |role| board.file.item_name(role.as_str()));
    let phase =
        board.scene.phases.get(cell.phase).map(|phase| board.file.item_name(phase.id.as_str()));
    format!("{role} in {}", phase.as_deref().unwrap_or("a new phase"))
}

pub(super) fn status(board: &BoardFrame<'_>, phase: usize) -> PhaseStatus {
    board
        .report
        .map(|report| report.phase(board.scene.phases[phase].id.as_str()))
        .unwrap_or_default()
}
