//! What the pointer and the keys do to the nodes of a flow graph, and to the ground between them.

use egui::{FocusDirection, Key, Modifiers, Rect, Response, Sense, Ui, Vec2};
use greenroom_model::Address;
use greenroom_ops::Selection;

use super::{Canvas, Gestures, connecting, nodes, picture, verdicts};
use crate::editor::command::Command;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::views::common;
use crate::editor::widgets::{self, focus};

const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::LEFT),
    (Key::ArrowRight, Vec2::RIGHT),
    (Key::ArrowUp, Vec2::UP),
    (Key::ArrowDown, Vec2::DOWN),
];

impl Gestures {
    /// Shows the nodes that are in sight, and the one that has the keyboard's focus.
    pub(super) fn nodes(&mut self, ui: &Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>) {
        let (in_sight, focused) = (canvas.camera.in_sight(), ui.memory(|memory| memory.focused()));
        for (position, rect) in canvas.picture.rects.iter().enumerate() {
            if in_sight.intersects(*rect) || focused.is_some_and(|id| id == canvas.id_of(position))
            {
                self.node(ui, panel, canvas, position);
                verdicts::play_button(ui, panel, canvas, position);
            }
        }
    }

    fn node(&mut self, ui: &Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>, at: usize) {
        let node = &canvas.picture.graph.nodes[at];
        // The dot from which arrows start reaches beyond the node.
        let rect = canvas.rect_of(at).expand2(Vec2::X * 5.0 * canvas.camera.zoom);
        let response = ui.interact(rect, canvas.id_of(at), Sense::click_and_drag());
        widgets::name(&response, || format!("Node {}", node.title));
        widgets::describe(&response, || nodes::description(panel.colours, canvas, at));
        focus::skip_ring(&response);
        nodes::paint(ui, panel.colours, canvas, at, response.hovered() || response.has_focus());

        if widgets::has_just_gained_focus(&response) && focus::is_using_keyboard(ui.ctx()) {
            panel.select(node.address.owner());
            self.show_next_frame(ui, &node.address);
        } else if !response.gained_focus() {
            panel.select_by(&response, || node.address.owner());
        }
        if response.clicked() || response.secondary_clicked() {
            response.request_focus();
        }
        self.arrow.begin(&response, |_| node.address.clone());
        if response.double_clicked() || widgets::takes_key(&response, Modifiers::NONE, Key::Enter) {
            open(panel, canvas, &node.address);
        }
        if response.has_focus() {
            self.keys(ui, canvas, &response, at);
        }
        let has_menu = widgets::context_menu(&response, |ui| {
            if ui.button("Open").clicked() {
                open(panel, canvas, &node.address);
            }
            self.opens_targets |= ui.button(connecting::LABEL).clicked();
            connecting::remove_jump_button(ui, panel, &node.address);
            ui.separator();
            common::item_menu(ui, panel);
        });
        if !has_menu && !self.arrow.is_active() {
            response.on_hover_ui(|ui| nodes::tooltip(ui, panel.colours, canvas, at));
        }
    }

    fn show_next_frame(&mut self, ui: &Ui, node: &Address) {
        self.to_show = Some(node.clone());
        ui.ctx().request_repaint();
    }

    fn keys(&mut self, ui: &Ui, canvas: &Canvas<'_>, response: &Response, at: usize) {
        for (key, direction) in ARROWS {
            if widgets::takes_key(response, Modifiers::NONE, key) {
                ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
                let next = neighbour(canvas, at, direction);
                self.to_focus = next.map(|next| canvas.picture.graph.nodes[next].address.clone());
                ui.ctx().request_repaint();
            }
        }
        if widgets::takes_key(response, Modifiers::NONE, connecting::KEY) {
            self.opens_targets = true;
            ui.ctx().request_repaint();
        }
    }

    /// A click selects the quest itself, and a drag selects what its box touches.
    pub(super) fn ground(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        ground: &Response,
    ) {
        let to_screen = canvas.camera.to_screen();
        if ground.clicked() {
            panel.request(Request::Select(Selection::nothing_in(canvas.quest)));
        }
        self.selection_box.begin(ground, |pointer| to_screen.inverse() * pointer);
        let Some(drag) = self.selection_box.progress(ui.ctx()) else { return };
        let area = Rect::from_two_pos(drag.what, to_screen.inverse() * drag.pointer);
        widgets::paint_selection_box(ui.painter(), panel.colours, to_screen * area);
        if drag.is_dropped {
            let nodes = canvas.picture.graph.nodes.iter().zip(&canvas.picture.rects);
            let caught = nodes.filter(|(_, rect)| area.intersects(**rect));
            let mut caught = Vec::from_iter(caught.map(|(node, _)| node.address.clone()));
            // A selection holds items of one file.
            caught.retain(|address| address.path.item.is_some());
            let file = caught.first().map_or(canvas.quest, |first| &first.file).clone();
            caught.retain(|address| address.file == file);
            panel.select_boxed(ui.ctx(), &file, caught);
        }
    }
}

/// Opens the view that shows a thing. The quest's own things open in the Inspector.
fn open(panel: &mut PanelContext<'_>, canvas: &Canvas<'_>, address: &Address) {
    panel.request(Request::Reveal(address.clone()));
    if address.file == *canvas.quest {
        panel.request(Request::Command(Command::Rename));
    }
}

/// The node that an arrow key goes to. Left and Right follow an edge if they can.
fn neighbour(canvas: &Canvas<'_>, from: usize, direction: Vec2) -> Option<usize> {
    let (graph, rects) = (&canvas.picture.graph, &canvas.picture.rects);
    let offset = |node: usize| picture::input(rects[node]) - picture::input(rects[from]);
    let is_that_way = |node: &usize| {
        offset(*node).dot(direction) > 0.0 && (direction.x != 0.0 || offset(*node).x == 0.0)
    };
    let nearest = |nodes: Vec<usize>| {
        let nodes = nodes.into_iter().filter(is_that_way);
        nodes.min_by(|one, other| offset(*one).length().total_cmp(&offset(*other).length()))
    };
    let joined = graph.edges.iter().filter(|edge| edge.from == from || edge.to == from);
    let joined = joined.map(|edge| if edge.from == from { edge.to } else { edge.from });
    nearest(joined.collect()).or_else(|| nearest((0..rects.len()).collect()))
}
