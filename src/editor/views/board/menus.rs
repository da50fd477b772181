//! The entries of the board's context menus that set where an option or a phase leads.

use egui::{ScrollArea, Ui};
use greenroom_model::definitions::{ChoiceOption, Next};
use greenroom_model::language::Command;
use greenroom_model::{Edit, FileKind};
use greenroom_ops::{ChangeSet, order};

use super::BoardFrame;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::views::common;

pub(super) fn option(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    board: &BoardFrame<'_>,
    option: &ChoiceOption,
    is_offered: bool,
) {
    let id = option.id.as_str();
    if is_offered && ui.button("Pick this option").clicked() {
        let choose = Command::Choose.signature().name;
        panel.request(Request::RunCommand(format!("{choose}({}.{id})", board.file.id())));
    }
    if ui.button("Go to a new phase").clicked() {
        panel.change(board.scene_ops.add_branch(option));
    }
    ways_on(ui, panel, board, id);
    if option.next.is_some() && ui.button("Remove the jump").clicked() {
        panel.change(board.scene_ops.change_next(id, None));
    }
    ui.separator();
    for (name, is_set) in [(ChoiceOption::ONCE, option.once), (ChoiceOption::SPOKEN, option.spoken)]
    {
        let Some(field) = ChoiceOption::FORM.field(name) else { continue };
        if ui.checkbox(&mut { is_set }, field.label).on_hover_text(field.help).changed() {
            let edit = Edit::set(board.address(id).field(name), !is_set);
            panel.change(ChangeSet::new(format!("Change “{}”", field.label), vec![edit]));
        }
    }
    ui.separator();
    common::item_menu(ui, panel);
}

/// The entries that give the phase or the option with this id a jump.
pub(super) fn ways_on(ui: &mut Ui, panel: &mut PanelContext<'_>, board: &BoardFrame<'_>, id: &str) {
    let phases = board.scene.phases.iter().enumerate().map(|(position, phase)| {
        let name = board.file.item_name(phase.id.as_str());
        (format!("{}  {name}", position + 1), Next::Goto(phase.id.clone()))
    });
    let to_phase = ui.menu_button("Go to phase", |ui| pick(ui, phases.collect())).inner;
    let to_scene = ui.menu_button("Play scene", |ui| {
        let scenes = order::files(panel.project.files_of(FileKind::Scene)).into_iter();
        pick(ui, scenes.map(|scene| (scene.name(), Next::Play(scene.id().into()))).collect())
    });
    let end = ui.button("End the scene").clicked().then_some(Next::End);
    if let Some(next) = to_phase.flatten().or(to_scene.inner.flatten()).or(end) {
        panel.change(board.scene_ops.change_next(id, Some(&next)));
    }
}

fn pick(ui: &mut Ui, entries: Vec<(String, Next)>) -> Option<Next> {
    let mut picked = None;
    let list = ScrollArea::vertical().max_height(size::POPUP_LIST);
    list.show_rows(ui, ui.spacing().interact_size.y, entries.len(), |ui, in_sight| {
        for (label, next) in &entries[in_sight] {
            if ui.button(label).clicked() {
                picked = Some(next.clone());
            }
        }
    });
    picked
}
