//! One step on the timeline: what it says, and its handles.

use egui::{
    Align2, Color32, CursorIcon, Key, Mesh, Modifiers, Painter, Rect, Response, Sense, Shape,
    Stroke, StrokeKind, Ui, Vec2, pos2, vec2,
};
use greenroom_model::definitions::{SceneStep, VisualStep};
use greenroom_model::units::Ticks;
use greenroom_ops::cutscene::{Clip, ClipStep, Edge, Span, Track};

use super::dragging::{Dragged, Preview};
use super::{Timeline, TimelineFrame, adding, camera_menus};
use crate::editor::labels;
use crate::editor::preferences::TimeUnit;
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{Colours, font, size};
use crate::editor::views::common;
use crate::editor::widgets;

/// A narrower clip has no words and no handles.
const NARROW: f32 = 3.0 * size::HANDLE;
/// The greatest width of the label of a clip that has no duration.
const FLAG: f32 = 150.0;
/// The choices of "Scale in time", in percent.
const SCALES: [u32; 6] = [50, 75, 90, 110, 150, 200];

pub(super) fn colour(colours: &Colours, step: ClipStep<'_>) -> Color32 {
    match step {
        ClipStep::Visual(VisualStep::Camera { .. }) => colours.code,
        ClipStep::Staging(SceneStep::Shot { .. }) => colours.warning,
        ClipStep::Visual(VisualStep::Fade { .. }) => colours.wall,
        ClipStep::Visual(VisualStep::Subtitle { .. }) => colours.speech,
        ClipStep::Staging(SceneStep::Walk { .. } | SceneStep::Put { .. }) => colours.movement,
        ClipStep::Staging(_) => colours.gesture,
    }
}

impl TimelineFrame<'_> {
    /// Where a clip lies. An instant has only its mark here, and not its words.
    pub(super) fn rect(&self, clip: usize, preview: &Preview) -> Rect {
        let (span, slot) = (preview.span(self, clip), self.layout.slots[clip]);
        let moved_to = preview.new_track(clip).and_then(|track| self.layout.row_of(&track));
        let y =
            moved_to.map_or(self.layout.lane(slot.row, slot.lane), |row| self.layout.lane(row, 0));
        let (left, right) = (self.axis.at(span.start), self.axis.at(span.end));
        match self.cutscene_ops.clips[clip].is_instant {
            true => Rect::from_x_y_ranges(left - size::ACTOR..=left + size::ACTOR, y),
            false => Rect::from_x_y_ranges(left..=right.max(left + 3.0), y),
        }
    }
}

impl Timeline {
    pub(super) fn clips(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        preview: &Preview,
    ) {
        let mut inner =
            ui.new_child(egui::UiBuilder::new().id(ui.id().with("clips")).max_rect(timeline.body));
        inner.shrink_clip_rect(timeline.body);
        let near = timeline.body.expand2(vec2(FLAG, size::LANE));
        let all = 0..timeline.cutscene_ops.clips.len();
        let is_heard = |clip: &usize| timeline.cutscene_ops.clips[*clip].step.audio().is_some();
        let mut shown: Vec<_> = all
            .filter(|clip| is_heard(clip) || timeline.rect(*clip, preview).intersects(near))
            .collect();
        // Tab visits clips by track and then by time. Dragged clips are drawn on top.
        shown.sort_by_key(|clip| {
            let is_held = preview.is_retiming() && timeline.selected.contains(clip);
            (is_held, timeline.layout.slots[*clip].row, timeline.cutscene_ops.clips[*clip].span)
        });
        for clip in shown {
            self.clip(&inner, panel, timeline, preview, clip);
        }
    }

    fn clip(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        preview: &Preview,
        position: usize,
    ) {
        let (clip, mut rect) =
            (&timeline.cutscene_ops.clips[position], timeline.rect(position, preview));
        let words = || labels::clip(&timeline.scope, clip.step);
        let from_full_name = || match labels::marker_of_clip(
            &timeline.scope,
            timeline.cutscene_ops.cutscene,
            clip.step,
        ) {
            Some(marker) => format!("{} ({marker})", words()),
            None => words(),
        };
        let is_locked = timeline.is_locked(&clip.track);
        let strength = if is_locked || timeline.cutscene_player.muted.contains(&clip.track) {
            0.45
        } else {
            1.0
        };
        let problem = timeline.problem(clip.id);
        let mark = problem.map(|problem| widgets::severity(panel.colours, problem));
        let left = match clip.is_instant {
            true => rect.right() + 1.0,
            false => rect.left().max(timeline.body.left()) + size::HANDLE,
        };
        let right = match timeline.layout.slots[position].next {
            _ if !clip.is_instant => rect.right() - if mark.is_some() { size::ROW } else { 4.0 },
            next => next
                .map_or(f32::MAX, |next| timeline.axis.at(next) - size::PADDING)
                .min(left + FLAG),
        };
        let ink = panel.colours.text.gamma_multiply(strength);
        let text = (right - left >= NARROW / 2.0)
            .then(|| widgets::fitted(ui, from_full_name(), font::small(), ink, right - left, 1));
        if let Some(text) = text.as_ref().filter(|_| clip.is_instant) {
            rect.max.x = left + text.size().x + size::GAP;
        }
        let sense = if is_locked { Sense::hover() } else { Sense::click_and_drag() };
        let response = ui.interact(rect, ui.id().with(("clip", clip.id)), sense);
        widgets::name(&response, words);
        widgets::describe(&response, || timing(timeline.unit, clip, clip.span));
        let outline = match mark {
            _ if preview.collides(position) => Some(panel.colours.error),
            _ if timeline.selected.contains(&position) => Some(panel.colours.text),
            mark => mark.map(|(_, colour)| colour),
        };
        let face =
            ClipPainter { clip, rect, outline, mark, is_hovered: response.hovered() && !is_locked };
        face.paint(ui.painter(), panel.colours, strength);
        if let Some(recording) = clip.step.audio().and_then(|audio| panel.recording(audio)) {
            let start = preview.span(timeline, position).start;
            let x = timeline.axis.at(start)..=timeline.axis.at(start + recording.length().ticks());
            // A subtitle cuts its voice off, and a sound plays on.
            let painter = ui.painter_at(if clip.is_instant { timeline.body } else { rect });
            let ink = colour(panel.colours, clip.step).gamma_multiply(0.5 * strength);
            common::waveform(
                &painter,
                recording,
                Rect::from_x_y_ranges(x, rect.y_range().shrink(2.0)),
                ink,
            );
        }
        if let ClipStep::Visual(VisualStep::Subtitle { .. }) = clip.step {
            common::take_dropped_sound(&response, panel, || timeline.cutscene_ops.item(clip.id));
        }
        if let Some(text) = text {
            ui.painter().galley(pos2(left, rect.center().y - text.size().y / 2.0), text, ink);
        }
        common::badges(ui, panel, timeline.file.path(), clip.id, rect);
        if !is_locked {
            self.handle(ui, panel, timeline, &response, position);
        }
        if response.hovered() && !self.drag.is_active() {
            let lines = [from_full_name(), timing(timeline.unit, clip, clip.span)];
            let mut response = response.on_hover_text(lines.join("\n"));
            for problem in timeline.problems_of(clip.id) {
                response = widgets::prose_tooltip(response, &problem.message);
            }
        }
    }

    fn handle(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        response: &Response,
        position: usize,
    ) {
        let (clip, rect) = (&timeline.cutscene_ops.clips[position], response.rect);
        let is_selected = timeline.selected.contains(&position);
        panel.select_by(response, || timeline.cutscene_ops.item(clip.id));
        if response.clicked() {
            response.request_focus();
            widgets::has_just_gained_focus(response);
        } else if response.has_focus() && widgets::has_just_gained_focus(response) && !is_selected {
            panel.request(Request::Reveal(timeline.cutscene_ops.item(clip.id)));
        }
        if response.double_clicked() || widgets::takes_key(response, Modifiers::NONE, Key::Enter) {
            self.prompt = adding::rewording(clip, rect.intersect(timeline.body).left_top());
            if self.prompt.is_none() {
                timeline.control(panel, CutsceneControl::Seek(clip.span.start));
            }
        }
        let held = |pressed: egui::Pos2, edge| Dragged::Clip {
            id: clip.id.to_owned(),
            edge,
            pressed: timeline.axis.ticks_at(pressed.x),
        };
        self.drag.begin(response, |pressed| held(pressed, None));
        // A menu costs a little even when it is shut, and there may be hundreds of clips.
        if is_selected || response.secondary_clicked() {
            widgets::context_menu(response, |ui| menu(ui, panel, timeline, position));
        }
        if clip.is_instant || rect.width() < NARROW {
            return;
        }
        for (edge, x) in [
            (Edge::Start, rect.left() + size::HANDLE / 2.0),
            (Edge::End, rect.right() - size::HANDLE / 2.0),
        ] {
            let grip =
                Rect::from_center_size(pos2(x, rect.center().y), vec2(size::HANDLE, rect.height()));
            let handle = ui
                .interact(grip, response.id.with(("edge", edge)), Sense::DRAG)
                .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
            widgets::name(&handle, || {
                format!("{} of {}", labels::edge(edge), labels::clip(&timeline.scope, clip.step))
            });
            panel.select_by(&handle, || timeline.cutscene_ops.item(clip.id));
            self.drag.begin(&handle, |pressed| held(pressed, Some(edge)));
            if response.contains_pointer() || handle.contains_pointer() {
                let ink = if handle.hovered() { panel.colours.text } else { panel.colours.muted };
                ui.painter().vline(x, rect.y_range().shrink(7.0), (2.0, ink));
            }
        }
    }
}

fn menu(ui: &mut Ui, panel: &mut PanelContext<'_>, timeline: &TimelineFrame<'_>, position: usize) {
    let (chosen, cutscene_ops) = (timeline.along_with(position), &timeline.cutscene_ops);
    let Some(all) = cutscene_ops.extent(&chosen) else { return };
    camera_menus::show(ui, panel, timeline, position);
    let can_split =
        chosen.iter().any(|clip| cutscene_ops.clips[*clip].span.straddles(timeline.tick()));
    let split = crate::editor::command::Command::Split;
    if widgets::command_button(ui, split, split.label(), can_split).clicked() {
        panel.attempt(cutscene_ops.split(&chosen, timeline.tick()));
    }
    for (edge, label) in [
        (Edge::Start, "Trim the start to the playhead"),
        (Edge::End, "Trim the end to the playhead"),
    ] {
        if ui.add_enabled(can_split, egui::Button::new(label)).clicked() {
            let plan = cutscene_ops.plan_trim_to(&chosen, edge, timeline.tick());
            panel.attempt(cutscene_ops.change_for_plan("Trim", &chosen, &plan));
        }
    }
    if ui.button("Move to the playhead").clicked() {
        let plan =
            cutscene_ops.plan_move(&chosen, i64::from(timeline.tick().0) - i64::from(all.start.0));
        panel.attempt(cutscene_ops.change_for_plan("Move", &chosen, &plan));
    }
    if ui.button("Loop this clip").clicked() {
        timeline.control(panel, CutsceneControl::Loop(Some(all)));
    }
    ui.menu_button("Scale in time", |ui| {
        for percent in
            SCALES.into_iter().filter(|percent| ui.button(format!("{percent}%")).clicked())
        {
            let length = (f64::from(all.length().0) * f64::from(percent) / 100.0).round();
            let plan =
                cutscene_ops.plan_scale(&chosen, Edge::End, all.start + Ticks(length as u32));
            panel.attempt(cutscene_ops.change_for_plan("Scale", &chosen, &plan));
        }
    });
    if cutscene_ops.clips[position].track == Track::Camera && ui.button("Show on the map").clicked()
    {
        timeline.control(panel, CutsceneControl::Seek(all.start));
        panel.request(Request::Focus(FocusRequest::Cast));
    }
    ui.separator();
    common::item_menu(ui, panel);
}

/// When a clip plays, such as "1 s to 2.5 s".
pub(super) fn timing(unit: TimeUnit, clip: &Clip<'_>, Span { start, end }: Span) -> String {
    let [from, to] = [start, end].map(|tick| unit.text(tick));
    match clip.is_instant {
        true => format!("at {from}"),
        false => format!("{from} to {to}"),
    }
}

struct ClipPainter<'a> {
    clip: &'a Clip<'a>,
    rect: Rect,
    outline: Option<Color32>,
    /// The icon of the clip's problem. It replaces the diamond of a clip with no duration.
    mark: Option<(&'static str, Color32)>,
    is_hovered: bool,
}

impl ClipPainter<'_> {
    fn paint(&self, painter: &Painter, colours: &Colours, strength: f32) {
        let (rect, accent) = (self.rect, colour(colours, self.clip.step));
        let tint = if self.is_hovered { 0.38 } else { 0.26 } * strength;
        let fill = colours.card.lerp_to_gamma(accent, tint);
        let pin = rect.left_center() + Vec2::X * size::ACTOR;
        if self.clip.is_instant {
            if self.is_hovered || self.outline.is_some() {
                painter.rect_filled(rect, size::RADIUS, fill);
            }
            let corners = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|side| pin + side * size::GAP);
            if self.mark.is_none() {
                let ink = accent.gamma_multiply(strength);
                painter.add(Shape::convex_polygon(corners.into(), ink, Stroke::NONE));
            }
        } else {
            let edge = (1.0, colours.card.lerp_to_gamma(accent, 0.7 * strength));
            painter.rect(rect, size::RADIUS - 1, fill, edge, StrokeKind::Inside);
        }
        if let ClipStep::Visual(&VisualStep::Fade { from_permille, to_permille, .. }) =
            self.clip.step
        {
            ramp(painter, rect.shrink(2.0), [from_permille, to_permille], colours.shadow);
        }
        if let Some(curve) = self.clip.step.easing().filter(|_| rect.width() >= NARROW) {
            let line = common::easing_line(curve, rect.shrink(3.0));
            painter.add(Shape::line(line, (1.5, accent.gamma_multiply(0.5 * strength))));
        }
        if let Some((glyph, ink)) = self.mark {
            let (at, anchor) = match self.clip.is_instant {
                true => (pin, Align2::CENTER_CENTER),
                false if rect.width() < NARROW => (rect.center(), Align2::CENTER_CENTER),
                false => (rect.right_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER),
            };
            painter.text(at, anchor, glyph, font::icon(), ink);
        }
        if let Some(outline) = self.outline {
            painter.rect_stroke(rect, size::RADIUS - 1, (1.5, outline), StrokeKind::Inside);
        }
    }
}

/// Draws a fade as a ramp, whose height shows how dark the picture is.
fn ramp(painter: &Painter, rect: Rect, [from, to]: [u32; 2], colour: Color32) {
    let top =
        |x, permille: u32| rect.lerp_inside(vec2(x, 1.0 - permille.min(1000) as f32 / 1000.0));
    let mut mesh = Mesh::default();
    for corner in [rect.left_bottom(), top(0.0, from), top(1.0, to), rect.right_bottom()] {
        mesh.colored_vertex(corner, colour);
    }
    mesh.indices.extend([0, 1, 2, 0, 2, 3]);
    painter.add(mesh);
}
