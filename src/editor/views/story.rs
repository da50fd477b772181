//! The story graph: events, branches, quests and their scenes. Wires are dragged from an output
//! to an input; in play, each node says how the last event fared there.

mod layout;
mod nodes;
mod wiring;

use std::collections::HashSet;

use egui::{Pos2, Rect, Stroke, Ui, Vec2};
use egui_graph::edge::{Edge, EdgeShape};
use egui_graph::node::{EdgeEvent, Node};
use egui_graph::{AutoPan, Graph, NodeId, SocketKind};
use greenroom_director::NodeOutcome;
use greenroom_model::{FileKind, Project};
use greenroom_ops::Selection;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::size;
use crate::editor::widgets::{self, focus};
use layout::{GraphLayout, NodeKind};

/// The least zoom at which the graph opens.
const LEGIBLE: f32 = 0.6;

/// The panning speed of a drag at the edge, in points per second.
const DRAG_PAN_SPEED: f32 = 250.0;

/// The Story graph view.
#[derive(Default)]
pub struct StoryGraph {
    pub is_to_be_framed: bool,
    graph: egui_graph::View,
    /// The layout, and the version of the project that it was made from.
    cached_layout: Option<(Project, GraphLayout)>,
    /// The node at which the wire that is being dragged begins.
    wire: Option<NodeId>,
    sender: nodes::EventPrompt,
}

impl StoryGraph {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        if panel.project.files_of(FileKind::Story).next().is_none() {
            widgets::invitation(
                ui,
                "A story chooses a quest, and so a scene, when two actors meet.",
            );
            if ui.vertical_centered(|ui| ui.button("Create a story").clicked()).inner {
                panel.request(Request::Focus(FocusRequest::Create(FileKind::Story)));
            }
            return;
        }
        self.update_layout(ui, panel);
        let Some((_, layout)) = &self.cached_layout else { return };
        let selected =
            layout.nodes.iter().filter(|node| panel.selection.items().contains(&node.address));
        let selected: HashSet<_> = selected.map(|node| node.id).collect();
        let graph = Graph::new("story")
            .selected_nodes(selected.clone())
            .zoom_range(0.25..=1.0)
            .auto_pan(Some(AutoPan { max_speed: DRAG_PAN_SPEED, ..AutoPan::DEFAULT }))
            .background(false)
            .align(false);
        let (wire, sender) = (&mut self.wire, &mut self.sender);
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            *wire = None;
        }
        // The graph misses a click that is over within a frame, as a touchpad's tap is.
        let is_tap =
            ui.input(|input| input.pointer.primary_pressed() && input.pointer.primary_released());
        let shown = graph.show(&mut self.graph, ui, |ui, show| {
            report_bounds(ui);
            let mut loose_end = None;
            let show = show.nodes(ui, |context, ui| {
                for node in &layout.nodes {
                    let (inputs, outputs) = (
                        !matches!(node.kind, NodeKind::Event(_)),
                        !matches!(node.kind, NodeKind::Scene),
                    );
                    let shape = Node::from_id(node.id)
                        .inputs(inputs.into())
                        .outputs(outputs.into())
                        .max_width(size::STORY_NODE);
                    let shape = shape
                        .socket_color(panel.colours.muted)
                        .socket_radius(4.0)
                        .animation_time(0.0);
                    let response =
                        shape.show(context, ui, |frame| nodes::show(frame, panel, node, sender));
                    for (_, socket) in response.sockets().inputs() {
                        widgets::name(socket, || format!("Input of {}", node.title));
                    }
                    for (_, socket) in response.sockets().outputs() {
                        widgets::name(socket, || format!("Output of {}", node.title));
                    }
                    match response.edge_event() {
                        Some(EdgeEvent::Started { .. }) => *wire = Some(node.id),
                        Some(EdgeEvent::Ended { kind, .. }) => loose_end = Some((node, kind)),
                        Some(EdgeEvent::Cancelled) | None => {}
                    }
                    let response = response.into_inner().response;
                    widgets::name(&response, || format!("Node {}", node.title));
                    let is_come_to = widgets::has_just_gained_focus(&response)
                        && focus::is_using_keyboard(ui.ctx());
                    if response.secondary_clicked() || is_come_to {
                        panel.select(node.address.clone());
                    } else if is_tap {
                        panel.select_by(&response, || node.address.clone());
                    }
                    widgets::context_menu(&response, |ui| nodes::menu(ui, panel, node));
                }
            });
            if let Some((end, kind)) = loose_end
                && let Some(start) = wire.take().and_then(|id| layout.node(id))
            {
                let (from, to) =
                    if kind == SocketKind::Input { (start, end) } else { (end, start) };
                panel.request(
                    wiring::connect(panel.project, from, to)
                        .map_or_else(Request::Refuse, Request::Apply),
                );
            }
            show.edges(ui, |context, ui| {
                for (from, to) in &layout.wires {
                    let node_outcome =
                        |id| layout.node(id).and_then(|node| nodes::node_outcome(panel, node));
                    // A scene has no outcome of its own: it begins if its quest does.
                    let begun = layout
                        .node(*to)
                        .filter(|to| matches!(to.kind, NodeKind::Scene))
                        .and(node_outcome(*from));
                    let stroke = match node_outcome(*to)
                        .or(begun.filter(|node_outcome| **node_outcome == NodeOutcome::Passed))
                    {
                        Some(NodeOutcome::Passed) => Stroke::new(3.0, panel.colours.accent),
                        Some(_) => Stroke::new(1.5, panel.colours.warning),
                        None => Stroke::new(1.5, panel.colours.faint),
                    };
                    Edge::new((*from, 0), (*to, 0), &mut false)
                        .stroke(stroke)
                        .hovered_stroke(stroke)
                        .show(context, ui);
                }
                if let Some(dragged) = context.in_progress(ui).filter(|_| wire.is_some()) {
                    dragged.show_styled(
                        ui,
                        Some(Stroke::new(2.0, panel.colours.accent)),
                        EdgeShape::default(),
                    );
                }
            });
        });
        if let Some(now) = shown.selection_changed.filter(|now| *now != selected) {
            let addresses = layout
                .nodes
                .iter()
                .filter(|node| now.contains(&node.id))
                .map(|node| node.address.clone());
            let selection = addresses
                .fold(Selection::default(), |selection, address| selection.with(vec![address]));
            panel.request(Request::Select(selection));
        } else if is_tap && shown.response.clicked() {
            panel.request(Request::Select(Selection::default()));
        }
    }

    /// Nodes stay where the user has put them until the graph's shape changes.
    fn update_layout(&mut self, ui: &Ui, panel: &mut PanelContext<'_>) {
        let is_first = self.cached_layout.is_none();
        if self.cached_layout.as_ref().is_none_or(|(project, _)| !project.is_same(panel.project)) {
            let earlier = self.cached_layout.as_ref().map(|(_, layout)| layout);
            let layout = GraphLayout::of(panel.project, earlier);
            let is_same_shape = |old: &GraphLayout| {
                old.wires == layout.wires && old.nodes.len() == layout.nodes.len()
            };
            if !earlier.is_some_and(is_same_shape) {
                self.graph.layout = layout.nodes.iter().map(|node| (node.id, node.at)).collect();
            }
            self.cached_layout = Some((panel.project.clone(), layout));
        }
        let is_at_hand = panel.selection.file().is_some_and(|file| file.kind() == FileKind::Story);
        if is_at_hand
            && panel.take_focus_request(&FocusRequest::Show)
            && let Some((_, layout)) = &self.cached_layout
            && let Some(id) = panel.selection.subject().and_then(|kind| layout.id_of(&kind))
            && let Some(at) = self.graph.layout.get(&id)
            && !self.graph.scene_rect.contains_rect(Rect::from_min_size(*at, layout::CELL * 0.75))
        {
            self.graph.scene_rect.set_center(*at + layout::CELL / 2.0);
        }
        self.is_to_be_framed |= is_at_hand && panel.take_focus_request(&FocusRequest::Frame);
        if std::mem::take(&mut self.is_to_be_framed) || is_first {
            self.frame(ui, panel, is_first);
        }
    }

    /// Centres the selected nodes. With none, or with a story as a whole, it shows the whole graph.
    fn frame(&mut self, ui: &Ui, panel: &PanelContext<'_>, is_first: bool) {
        let (layout, room) = (&self.graph.layout, ui.available_size());
        let around = |corners: Vec<Pos2>| {
            let bounds = Rect::from_points(&corners);
            let corner = bounds.min - Vec2::splat(2.0 * size::PADDING);
            Rect::from_min_size(corner, bounds.size() + layout::CELL)
        };
        let nodes = self.cached_layout.iter().flat_map(|(_, layout)| &layout.nodes);
        let selected = nodes
            .filter(|node| !matches!(node.kind, NodeKind::Event(_)))
            .filter(|node| panel.selection.items().contains(&node.address));
        let selected = Vec::from_iter(selected.filter_map(|node| layout.get(&node.id).copied()));
        self.graph.scene_rect = if is_first || selected.is_empty() {
            let all = around(layout.values().copied().collect());
            let size = all.size().max(room);
            Rect::from_min_size(all.min, if is_first { size.min(room / LEGIBLE) } else { size })
        } else {
            let bounds = around(selected);
            Rect::from_center_size(bounds.center(), bounds.size().max(room))
        };
    }
}

/// egui gives screen readers the bounds of a panned widget as if it had not been panned.
fn report_bounds(ui: &Ui) {
    if let Some(transform) = ui.ctx().layer_transform_to_global(ui.layer_id()) {
        let (scale, [x, y]) = (
            transform.scaling.into(),
            [transform.translation.x, transform.translation.y].map(f64::from),
        );
        let affine = egui::accesskit::Affine::new([scale, 0.0, 0.0, scale, x, y]);
        ui.ctx().accesskit_node_builder(ui.unique_id(), |node| node.set_transform(affine));
    }
}
