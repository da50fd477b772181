//! What part of the timeline is in sight: zooming, panning, and keeping up with the playhead.

use egui::{Rangef, Rect, Sense, Ui, Vec2, vec2};
use greenroom_model::units::Ticks;
use greenroom_ops::cutscene::Span;

use super::axis::TimeRange;
use super::{Timeline, TimelineFrame};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::FocusRequest;
use crate::editor::theme::size;
use crate::editor::widgets;

/// The shortest time that framing shows.
const NEAREST_FRAMING: Ticks = Ticks(10);

impl Timeline {
    pub(super) fn pan(&mut self, timeline: &TimelineFrame<'_>, by: Vec2) {
        if by.x != 0.0 {
            let window = self.window.unwrap_or(timeline.axis.window);
            self.window = Some(window.moved(
                f64::from(-by.x) / timeline.axis.scale(),
                timeline.cutscene_ops.timeline_end(),
            ));
        }
        let hidden = (timeline.layout.height() - timeline.body.height()).max(0.0);
        self.scroll = (self.scroll - by.y).clamp(0.0, hidden);
    }

    /// The tick `held` stays where it is on the screen.
    pub(super) fn zoom(&mut self, timeline: &TimelineFrame<'_>, factor: f64, held: f64) {
        self.window = Some(
            timeline
                .axis
                .window
                .zoomed(factor, held, timeline.cutscene_ops.timeline_end())
                .moved(0.0, timeline.cutscene_ops.timeline_end()),
        );
    }

    pub(super) fn scroll_to(&mut self, timeline: &TimelineFrame<'_>, y: Rangef) {
        let (above, below) = (timeline.body.top() - y.min, timeline.body.bottom() - y.max);
        self.pan(timeline, Vec2::Y * if above > 0.0 { above } else { below.min(0.0).max(above) });
    }

    /// Scrolls a page at a time, since text that moves steadily is hard to read.
    fn page_to(&mut self, timeline: &TimelineFrame<'_>, first: f64, last: f64) {
        let window = timeline.axis.window;
        if last < window.first || first > window.last() {
            self.window = Some(window.moved(
                first - window.length * 0.1 - window.first,
                timeline.cutscene_ops.timeline_end(),
            ));
        }
    }

    pub(super) fn scroll_and_zoom(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        area: Rect,
    ) {
        let before = (self.window.map(|window| (window.first, window.length)), self.scroll);
        let mut by = self.scroll_bars(ui, panel, timeline);
        if let Some(gesture) = widgets::pan_and_zoom(ui, area) {
            if gesture.zoom != 1.0 {
                self.zoom(
                    timeline,
                    gesture.zoom.into(),
                    timeline.axis.ticks_at(gesture.pointer.x.max(timeline.body.left())),
                );
            }
            by += gesture.pan + ui.input(|input| input.smooth_scroll_delta);
        }
        self.pan(timeline, by);
        if std::mem::replace(&mut self.followed, timeline.playhead) != timeline.playhead
            && !self.drag.is_active()
        {
            self.page_to(timeline, timeline.playhead, timeline.playhead);
        }
        if panel.selection.file() == Some(timeline.file.path()) {
            self.attend(panel, timeline);
        }
        if before != (self.window.map(|window| (window.first, window.length)), self.scroll) {
            ui.ctx().request_repaint();
        }
    }

    fn attend(&mut self, panel: &mut PanelContext<'_>, timeline: &TimelineFrame<'_>) {
        let selected = timeline.cutscene_ops.extent(&timeline.selected);
        if panel.take_focus_request(&FocusRequest::Frame) {
            self.window = selected.map(|Span { start, end }| {
                TimeRange::around(start, end.max(start + NEAREST_FRAMING))
            });
        } else if panel.take_focus_request(&FocusRequest::Show) {
            if let Some(span) = selected {
                self.page_to(timeline, span.start.0.into(), span.end.0.into());
            }
            let slot = timeline.selected.iter().min().map(|clip| timeline.layout.slots[*clip]);
            let role = timeline.layout.rows.iter().find(|row| {
                matches!(&row.track, super::Track::Role(role) if panel.selection.has_item(timeline.file.path(), role.as_str()))
            });
            if let Some(y) =
                slot.map(|slot| timeline.layout.lane(slot.row, slot.lane)).or(role.map(|row| row.y))
            {
                self.scroll_to(timeline, y.expand(size::GAP));
            }
        }
    }

    /// Shows a bar for each direction in which something is out of sight, and returns how far
    /// they have moved the view.
    fn scroll_bars(&self, ui: &Ui, panel: &PanelContext<'_>, timeline: &TimelineFrame<'_>) -> Vec2 {
        let (body, window) = (timeline.body, timeline.axis.window);
        let all = f64::from(timeline.cutscene_ops.timeline_end().0).max(window.last());
        let height = timeline.layout.height();
        let shown = [
            Rangef::new((window.first.max(0.0) / all) as f32, (window.last() / all) as f32),
            Rangef::new(self.scroll / height, (self.scroll + body.height()) / height),
        ];
        let mut by = Vec2::ZERO;
        for (axis, shown) in shown.into_iter().enumerate().filter(|(_, shown)| shown.span() < 1.0) {
            let (mut thumb, length) = (
                Rect::from_min_max(body.max - vec2(size::HANDLE, size::HANDLE), body.max),
                body.size()[axis],
            );
            let thumb_length = (shown.span() * length).max(size::ROW);
            let travel = (length - thumb_length).max(1.0) / (1.0 - shown.span());
            thumb.min[axis] = body.min[axis] + shown.min * travel;
            thumb.max[axis] = thumb.min[axis] + thumb_length;
            let response = ui.interact(thumb, ui.id().with(("scroll", axis)), Sense::DRAG);
            widgets::name(&response, || ["Scroll in time", "Scroll the tracks"][axis].to_owned());
            let strength = if response.hovered() || response.dragged() { 1.0 } else { 0.5 };
            ui.painter().rect_filled(
                thumb.shrink(2.0),
                2.0,
                panel.colours.faint.gamma_multiply(strength),
            );
            by[axis] = -response.drag_delta()[axis] / travel / shown.span() * length;
        }
        by
    }
}
