//! The tools for rooms, doorways and patrols, and for starting the player somewhere.

use egui::{CursorIcon, Key, Modifiers, PointerButton, Shape, Ui};
use glam::DVec2;
use greenroom_model::definitions::Actor;
use greenroom_model::{Address, ProjectFile};
use greenroom_ops::patrol::Patroller;
use greenroom_ops::{rounded, walls};

use super::{Tool, Tools};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::views::common;
use crate::editor::views::map::{Canvas, MapView, ground, patrols};
use crate::editor::widgets;

/// The pointer is on a wall, a marker or an actor within this many points of it.
const GRIP: f32 = size::PADDING;

fn grip(canvas: &Canvas<'_>) -> f64 {
    f64::from(GRIP / canvas.transform.points(1.0))
}

fn pointer(canvas: &Canvas<'_>) -> Option<DVec2> {
    canvas.background.hover_pos().map(|at| canvas.transform.to_world(at))
}

/// The actor for whom a patrol is drawn: the first that is selected, or has a selected task.
pub(super) fn patroller<'a>(
    panel: &PanelContext<'a>,
    canvas: &Canvas<'a>,
) -> Option<Patroller<'a>> {
    patrols::patrollers(panel, canvas).find(|Patroller { actor, .. }| {
        let mut ids = actor.routine.iter().map(|task| task.id.as_str()).chain([actor.id.as_str()]);
        actor.id.as_str() != Actor::PLAYER && ids.any(|id| canvas.is_selected(panel, id))
    })
}

impl Tools {
    /// Where a doorway goes, if this point is on a wall.
    pub fn place_in_wall(&self, canvas: &Canvas<'_>, at: DVec2, width: f64) -> Option<DVec2> {
        walls::place_in_wall(canvas.source?.1, [at, self.snap(at)], grip(canvas), width)
    }

    /// Shows the doorway that a click here would make, and returns its position.
    pub(super) fn preview_doorway(
        &self,
        panel: &PanelContext<'_>,
        canvas: &Canvas<'_>,
        at: DVec2,
    ) -> Option<DVec2> {
        let at = self.place_in_wall(canvas, at, walls::DOORWAY_WIDTH)?;
        let span = canvas.source?.1.doorway_at(at, walls::DOORWAY_WIDTH)?.span;
        let stroke = (ground::wall_width(canvas) + 2.0, panel.colours.accent);
        canvas.painter.line_segment(span.map(|end| canvas.transform.to_screen(end)), stroke);
        Some(at)
    }

    /// The position of the marker or the drawn stop at a point, or else the point on the grid.
    pub fn snap_to_markers(&self, canvas: &Canvas<'_>, at: DVec2) -> DVec2 {
        let markers = canvas.source.iter().flat_map(|(_, map)| &map.markers).map(|own| own.at.0);
        let near = markers
            .chain(self.points.iter().copied())
            .filter(|own| own.distance(at) <= grip(canvas));
        near.min_by(|one, other| one.distance(at).total_cmp(&other.distance(at)))
            .unwrap_or_else(|| self.snap(at))
    }

    pub(super) fn draw_room(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        file: &ProjectFile,
    ) {
        let (ground, transform) = (&canvas.background, canvas.transform);
        ground.clone().on_hover_cursor(CursorIcon::Crosshair);
        if ground.drag_started_by(PointerButton::Primary) {
            let pressed = ui.input(|input| input.pointer.press_origin());
            self.points = Vec::from_iter(pressed.map(|at| self.snap(transform.to_world(at))));
        }
        let Some(pointer) = ground.interact_pointer_pos().or(ground.hover_pos()) else { return };
        let to = self.snap(transform.to_world(pointer));
        canvas.painter.circle_filled(transform.to_screen(to), 3.0, panel.colours.accent);
        let Some(&from) = self.points.first() else {
            return self.points.extend(canvas.is_ground_clicked().then_some(to));
        };
        let corners = walls::room_corners([from, to]).map(|at| transform.to_screen(at));
        canvas.painter.add(Shape::closed_line(corners.into(), (1.5, panel.colours.accent)));
        let [width, depth] = (to - from).abs().to_array().map(rounded);
        canvas.labels.remark(pointer, format!("{width} × {depth} m"), panel.colours.accent);
        if canvas.is_ground_clicked() || ground.drag_stopped_by(PointerButton::Primary) {
            self.points.clear();
            panel.attempt(walls::room(panel.project, file.path(), [from, to], panel.id_suffixes));
        }
    }

    /// The patrol that is being drawn: its actor, and its stops with the one under the pointer.
    pub fn patrol_draft<'a>(
        &self,
        panel: &PanelContext<'a>,
        canvas: &Canvas<'a>,
    ) -> Option<(Patroller<'a>, Vec<DVec2>)> {
        self.tool.filter(|tool| *tool == Tool::Patrol)?;
        let next = pointer(canvas).map(|at| self.snap_to_markers(canvas, at));
        let next = next.filter(|at| ![self.points.first(), self.points.last()].contains(&Some(at)));
        Some((patroller(panel, canvas)?, self.points.iter().copied().chain(next).collect()))
    }

    pub(super) fn draw_patrol(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
    ) {
        canvas.background.clone().on_hover_cursor(CursorIcon::Crosshair);
        let clicked = pointer(canvas).filter(|_| canvas.is_ground_clicked());
        let Some(patroller) = patroller(panel, canvas) else {
            self.points.clear();
            return Self::choose_patroller(panel, canvas, clicked);
        };
        let clicked = clicked.map(|at| self.snap_to_markers(canvas, at));
        let ends = [self.points.first(), self.points.last()];
        let is_at_an_end = clicked.is_some_and(|at| ends.contains(&Some(&at)));
        self.points.extend(clicked.filter(|_| !is_at_an_end));
        let is_entered = || {
            widgets::may_use_keys(ui)
                && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter))
        };
        if (is_at_an_end && self.points.len() > 1) || (!self.points.is_empty() && is_entered()) {
            let mut tasks = patroller.actor.routine.iter().map(|task| task.id.as_str());
            let change =
                patroller.draw(&self.points, tasks.find(|id| canvas.is_selected(panel, id)));
            panel.change(change);
            self.choose_tool(None);
        }
    }

    /// Selects the actor who was clicked.
    fn choose_patroller(panel: &mut PanelContext<'_>, canvas: &Canvas<'_>, clicked: Option<DVec2>) {
        let Some(((file, map), clicked)) = canvas.source.zip(clicked) else { return };
        let position = |actor: &Actor| {
            let in_the_run = canvas.live.and_then(|(playback, _)| {
                let handle = playback.run().program().names.actors.find(actor.id.as_str())?;
                Some(playback.position(handle, playback.run().simulation().world().body(handle)?))
            });
            in_the_run.unwrap_or(actor.at.0)
        };
        let mut others = map.actors.iter().filter(|actor| actor.id.as_str() != Actor::PLAYER);
        match others.find(|actor| position(actor).distance(clicked) <= grip(canvas)) {
            Some(actor) => panel.select(Address::item(file.path(), &actor.id)),
            None => panel.request(Request::Refuse(
                "Click an actor first. The player cannot patrol.".to_owned(),
            )),
        }
    }

    pub(super) fn start_at_click(
        &mut self,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        file: &ProjectFile,
    ) {
        canvas.background.clone().on_hover_cursor(CursorIcon::Crosshair);
        let Some(at) = pointer(canvas) else { return };
        canvas.painter.circle_stroke(
            canvas.transform.to_screen(at),
            size::ACTOR,
            (1.5, panel.colours.accent),
        );
        if canvas.is_ground_clicked() {
            panel.request(Request::StartPlayerAt(file.path().clone(), at));
            self.choose_tool(None);
        }
    }
}

impl MapView {
    /// The menu of a right click on the ground or on a shape. From the keyboard, "here" is the
    /// middle of the view.
    pub(in crate::editor::views::map) fn ground_menu(
        &mut self,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
    ) {
        let (Some((file, _)), ground) = (canvas.source, &canvas.background) else { return };
        if ground.secondary_clicked() {
            self.tools.menu_at =
                ground.interact_pointer_pos().map(|at| canvas.transform.to_world(at));
        }
        let at =
            self.tools.menu_at.unwrap_or(canvas.transform.to_world(canvas.transform.rect.center()));
        let is_open = widgets::context_menu(ground, |ui| {
            if ui.button("Start the player here").clicked() {
                panel.request(Request::StartPlayerAt(file.path().clone(), at));
            }
            if !canvas.controls_player
                && panel.selection.items().iter().any(|item| item.path.item.is_some())
            {
                ui.separator();
                common::item_menu(ui, panel);
            }
        });
        self.tools.menu_at.take_if(|_| !is_open);
    }
}
