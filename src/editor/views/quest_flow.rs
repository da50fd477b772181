//! A quest's flow graph: its triggers, scenes, choices, stages and endings. Dragging from one node
//! to another connects them, and in play the path taken lights up.

mod camera;
mod connecting;
mod edges;
mod gestures;
mod look;
mod nodes;
mod picture;
mod rows;
mod toolbar;
mod verdicts;

use egui::{Id, Pos2, Rect, Sense, Ui, UiBuilder, Vec2, vec2};
use greenroom_model::{Address, FilePath};
use greenroom_rehearsal::flow::{FlowGraph, Phases, Trail};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::FocusRequest;
use crate::editor::theme::size;
use crate::editor::widgets::{self, Drag};
use camera::Camera;
use picture::Picture;
use verdicts::Verdicts;

const EMPTY: &str = "This quest has nothing in it yet. Add a trigger to say what sets it off, a \
    scene for the trigger to start, and a stage for each step of the story. Then drag from one to \
    another to connect them.";

/// The view of one quest.
#[derive(Default)]
pub struct QuestFlow {
    pub is_to_be_framed: bool,
    picture: Option<Picture>,
    phases: Phases,
    /// `None` until the graph is first shown.
    camera: Option<Camera>,
    gestures: Gestures,
    /// The node at which a run stood in the previous frame, and the size of the view then.
    followed: Option<(Address, Vec2)>,
}

/// What the user is in the middle of.
#[derive(Default)]
struct Gestures {
    /// The node from which an arrow is being dragged.
    arrow: Drag<Address>,
    /// The corner of the graph at which a selection box began.
    selection_box: Drag<Pos2>,
    /// The node that is brought into sight, and gets the keyboard's focus, in the next frame.
    to_focus: Option<Address>,
    /// The node that is brought into sight in the next frame.
    to_show: Option<Address>,
    /// The list of things to connect to opens in the next frame.
    opens_targets: bool,
    /// The user has asked to see the whole graph.
    frames_all: bool,
}

/// The graph as it is on the screen in one frame.
struct Canvas<'a> {
    id: Id,
    quest: &'a FilePath,
    picture: &'a Picture,
    camera: Camera,
    trail: Option<&'a Trail>,
    verdicts: Option<Verdicts<'a>>,
    /// The nodes that are selected, or that stand for something that is.
    selected: &'a [usize],
}

impl Canvas<'_> {
    fn rect_of(&self, node: usize) -> Rect {
        self.camera.to_screen() * self.picture.rects[node]
    }

    fn id_of(&self, node: usize) -> Id {
        self.id.with(&self.picture.graph.nodes[node].address)
    }
}

impl QuestFlow {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, quest: &FilePath) {
        self.update_picture(panel, quest);
        let Some(picture) = &self.picture else { return };
        let selected = picture.selected(panel);
        let subject = selected.last().map(|node| &picture.graph.nodes[*node].address);
        // What the toolbar asks for now must wait until its edit has been made.
        let (to_focus, to_show) = (self.gestures.to_focus.take(), self.gestures.to_show.take());
        toolbar::show(ui, panel, quest, (picture, subject), &mut self.phases, &mut self.gestures);
        let room = ui.available_rect_before_wrap();
        let mut ui = ui.new_child(UiBuilder::new().max_rect(room));
        ui.shrink_clip_rect(room);
        if picture.graph.nodes.len() == 1 {
            ui.add_space(room.height() / 4.0);
            return widgets::hint(&mut ui, EMPTY);
        }
        let trail = panel.playback.map(|own| Trail::of(&picture.graph, own.run().trace()));
        let camera = self.camera.get_or_insert_with(|| Camera::opening(picture.bounds, room));
        camera.fill(room, picture.bounds);
        camera.steer(&ui, picture.bounds);

        let is_at_hand = panel.selection.file() == Some(quest);
        if std::mem::take(&mut self.is_to_be_framed)
            || (is_at_hand && panel.take_focus_request(&FocusRequest::Frame))
        {
            let framed = selected.iter().filter(|node| **node != FlowGraph::START);
            let framed = framed.map(|node| picture.rects[*node]).reduce(Rect::union);
            framed.into_iter().for_each(|part| camera.frame(part));
            self.gestures.frames_all |= framed.is_none();
        }
        if std::mem::take(&mut self.gestures.frames_all) {
            camera.frame_all(picture.bounds);
        }
        let is_revealed = match is_at_hand {
            true => panel.take_focus_request(&FocusRequest::Show),
            // The request is left for the view of the selected file, which may be in sight too.
            false => *panel.focus_request == Some(FocusRequest::Show),
        };
        let latest = trail.as_ref().and_then(|trail| trail.latest);
        let now = latest.map(|node| (picture.graph.nodes[node].address.clone(), room.size()));
        let has_moved_on = std::mem::replace(&mut self.followed, now) != self.followed;
        let followed = latest.filter(|_| has_moved_on && !self.gestures.arrow.is_active());
        for part in followed.into_iter().flat_map(|node| picture.surroundings(node)) {
            camera.bring_into_sight(part);
        }
        let wanted = [subject.filter(|_| is_revealed), to_show.as_ref(), to_focus.as_ref()];
        for node in wanted.into_iter().flatten().filter_map(|own| picture.graph.position(own)) {
            camera.bring_into_sight(picture.rects[node]);
        }
        if self.gestures.arrow.is_active() {
            camera.pan_at_the_edge(&ui);
        }

        let (id, trail) = (ui.id().with("flow"), trail.as_ref());
        let verdicts = Verdicts::of(panel, quest, &picture.graph);
        let canvas =
            Canvas { id, quest, picture, camera: *camera, trail, verdicts, selected: &selected };
        if let Some(node) = to_focus.and_then(|own| picture.graph.position(&own)) {
            ui.memory_mut(|memory| memory.request_focus(canvas.id_of(node)));
        }
        let ground = ui.interact(room, id, Sense::CLICK | Sense::DRAG);
        widgets::name(&ground, || "Flow graph".to_owned());
        edges::paint(&ui, panel.colours, &canvas);
        self.gestures.nodes(&ui, panel, &canvas);
        self.gestures.ground(&ui, panel, &canvas, &ground);
        self.gestures.arrow(&ui, panel, &canvas);
    }

    /// Makes the picture again after an edit. The node that the user is working on, or else the one
    /// nearest to the middle, stays where it is on the screen.
    fn update_picture(&mut self, panel: &PanelContext<'_>, quest: &FilePath) {
        if self.picture.as_ref().is_some_and(|own| own.is_of(panel.project, self.phases)) {
            return;
        }
        let old =
            std::mem::replace(&mut self.picture, Picture::of(panel.project, quest, self.phases));
        let (Some(old), Some(new), Some(camera)) = (old, &self.picture, &mut self.camera) else {
            return;
        };
        let (in_sight, selected) = (camera.in_sight(), old.selected(panel));
        let kept = old.graph.nodes.iter().zip(&old.rects).enumerate();
        let kept = kept.filter_map(|(position, (node, rect))| {
            let shift = new.rects[new.graph.position(&node.address)?].min - rect.min;
            let is_at_hand = selected.contains(&position) && in_sight.intersects(*rect);
            let distance = if is_at_hand { 0.0 } else { rect.min.distance(in_sight.center()) };
            Some((distance, shift))
        });
        let anchor = kept.min_by(|one, other| one.0.total_cmp(&other.0));
        camera.corner += anchor.map_or(vec2(0.0, 0.0), |(_, shift)| shift);
        // A graph that fits in the view stays in it.
        if camera.in_sight().size().min(new.bounds.size()) == new.bounds.size() {
            camera.bring_into_sight(new.bounds.shrink(size::PADDING));
        }
    }
}
