//! Connects two things of a flow graph, by dragging an arrow or by choosing from a list.

use egui::{Key, Stroke, StrokeKind, Ui};
use greenroom_model::definitions::{Phase, Scene};
use greenroom_model::{Address, FileKind, FilePath, Kind};
use greenroom_ops::{order, quest};

use super::{Canvas, Gestures, edges, picture};
use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::size;
use crate::editor::widgets::{Picked, Picker, PickerEntry};

pub const LABEL: &str = "Connect to…";
/// The key that opens the list for the node that has the focus.
pub const KEY: Key = Key::C;

impl Gestures {
    /// Shows the arrow that is being dragged, and connects its ends when it is dropped.
    pub(super) fn arrow(&mut self, ui: &Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>) {
        let Some(drag) = self.arrow.progress(ui.ctx()) else { return };
        let (graph, rects) = (&canvas.picture.graph, &canvas.picture.rects);
        let Some(from) = graph.position(&drag.what) else { return };
        let to_screen = canvas.camera.to_screen();
        let pointer = to_screen.inverse() * drag.pointer;
        let under = rects.iter().position(|rect| rect.expand(size::GAP / 2.0).contains(pointer));
        let to = under.filter(|to| *to != from && canvas.camera.room.contains(drag.pointer));
        let change =
            to.map(|to| quest::connect(panel.project, &drag.what, &graph.nodes[to].address));
        if drag.is_dropped {
            return change.into_iter().for_each(|change| panel.attempt(change));
        }
        let is_refused = matches!(change, Some(Err(_)));
        let stroke =
            Stroke::new(2.0, if is_refused { panel.colours.error } else { panel.colours.accent });
        let (start, end) =
            (picture::output(rects[from]), to.map_or(pointer, |to| picture::input(rects[to])));
        let points = [start].into_iter().chain(picture::curve((start, 1.0), (end, 1.0)));
        ui.painter().line(points.map(|point| to_screen * point).collect(), stroke);
        edges::arrowhead(ui.painter(), to_screen * end, egui::Vec2::RIGHT, stroke);
        if let Some(to) = to {
            ui.painter().rect_stroke(canvas.rect_of(to), size::RADIUS, stroke, StrokeKind::Outside);
        }
        if is_refused {
            ui.ctx().set_cursor_icon(egui::CursorIcon::NotAllowed);
        }
    }
}

/// Shows a list of what a thing can be connected to, and returns whether one was chosen.
pub fn choose_target(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    quest: &FilePath,
    from: &Address,
) -> bool {
    let project = panel.project;
    let entry =
        |label, detail: &str, value| PickerEntry { label, detail: detail.to_owned(), value };
    let mut entries = Vec::new();
    if let Some(scene) = project.file(&from.file).filter(|_| quest::can_jump(project, from)) {
        for id in scene.item_ids(Kind::Phase) {
            entries.push(entry(scene.item_name(id), "phase", Address::item(&from.file, id)));
        }
        let end = Address::root(&from.file).field(Scene::ON_END);
        entries.push(entry("The end of the scene".to_owned(), "", end));
    }
    if let Some(file) = project.file(quest) {
        for id in file.item_ids(Kind::Stage) {
            let name = if file.has_name(id) { file.item_name(id) } else { String::new() };
            entries.push(entry(format!("Stage {id}"), &name, Address::item(quest, id)));
        }
    }
    let mut scenes = order::files(project.files_of(FileKind::Scene));
    scenes.sort_by_key(|scene| scene.likely_quest() != Some(quest.id()));
    for scene in scenes.into_iter().filter(|scene| *scene.path() != from.file) {
        entries.push(entry(scene.name(), "scene", Address::root(scene.path())));
    }
    ui.weak(format!("From {}", labels::location(project, from)));
    let picker = Picker { id: ui.id(), hint: "A phase, a stage or a scene", new: None };
    let Some(Picked::Existing(to)) = picker.show(ui, &entries) else { return false };
    panel.attempt(quest::connect(project, from, &to));
    true
}

/// Shows the menu entry that takes a jump away, if the thing has one.
pub fn remove_jump_button(ui: &mut Ui, panel: &mut PanelContext<'_>, from: &Address) {
    let has_jump = quest::can_jump(panel.project, from)
        && panel.project.value_at(&from.field(Phase::NEXT)).is_some();
    if has_jump && ui.button("Remove the jump").clicked() {
        panel.change(quest::set_jump(from, None));
    }
}
