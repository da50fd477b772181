//! The ruler, and what stands on it: the playhead, the loop, the cutscene's
//! end and the edges of the selection.

use egui::{
    Align2, Color32, CursorIcon, Painter, Rangef, Rect, Response, Sense, Shape, Stroke, Ui, pos2,
    vec2,
};
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_ops::cutscene::{Edge, Span};

use super::dragging::{Dragged, Preview};
use super::{Timeline, TimelineFrame};
use crate::editor::labels;
use crate::editor::preferences::TimeUnit;
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// The height of the loop's band, at the top of the ruler, and of the selection's, at its foot.
const BAND: f32 = 7.0;

pub(super) fn paint_grid(
    painter: &Painter,
    panel: &PanelContext<'_>,
    timeline: &TimelineFrame<'_>,
) {
    let y = timeline.body.top()..=timeline.layout.bottom();
    for (tick, _) in timeline.axis.marks().filter(|(_, has_figure)| *has_figure) {
        painter.vline(
            timeline.axis.at(tick),
            y.clone(),
            (1.0, panel.colours.line.gamma_multiply(0.6)),
        );
    }
}

/// A time in its shortest form, such as `1:09` or `1:09.80`, or else its frame.
fn figure(unit: TimeUnit, tick: Ticks) -> String {
    let whole = tick.to_string();
    if unit != TimeUnit::Seconds {
        unit.text(tick)
    } else if tick.0.is_multiple_of(TICKS_PER_SECOND) {
        whole.trim_end_matches(".00").to_owned()
    } else {
        whole
    }
}

impl Timeline {
    pub(super) fn ruler(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        preview: &Preview,
    ) {
        let (ruler, colours) = (timeline.ruler, panel.colours);
        let area = ruler.union(timeline.body);
        let mut ui = ui.new_child(egui::UiBuilder::new().id(ui.id().with("ruler")).max_rect(area));
        ui.shrink_clip_rect(area);
        let painter = ui.painter();
        painter.rect_filled(ruler, 0.0, colours.well);
        let duration = preview.duration.unwrap_or(timeline.duration());
        for (tick, has_figure) in timeline.axis.marks() {
            let x = timeline.axis.at(tick);
            let top = if has_figure { ruler.top() + BAND + 2.0 } else { ruler.bottom() - BAND };
            painter.vline(x, top..=ruler.bottom(), (1.0, colours.faint.gamma_multiply(0.6)));
            if !has_figure {
                continue;
            }
            let time =
                painter.layout_no_wrap(figure(timeline.unit, tick), font::small(), colours.text);
            let place = Rect::from_min_size(pos2(x + 4.0, top - 1.0), time.size());
            // The end's handle would cover it.
            if !place.x_range().expand(size::PADDING).contains(timeline.axis.at(duration)) {
                painter.galley(place.min, time, colours.text);
                if timeline.unit != TimeUnit::Seconds {
                    let (below, seconds) = (place.left_bottom(), figure(TimeUnit::Seconds, tick));
                    painter.text(below, Align2::LEFT_TOP, seconds, font::tiny(), colours.muted);
                }
            }
        }
        let response = ui.interact(ruler, ui.id().with("scale"), Sense::DRAG);
        widgets::name(&response, || "Ruler".to_owned());
        widgets::describe(&response, || {
            let [first, last] =
                [ruler.left(), ruler.right()].map(|x| timeline.axis.nearest_tick(x));
            format!("{first} to {last}")
        });
        self.drag.begin(&response, |_| Dragged::Playhead { from: timeline.tick() });
        // A press that is let go within one frame is never a drag.
        let is_clicked = response.hovered() && ui.input(|input| input.pointer.primary_clicked());
        if let Some(at) = ui.ctx().pointer_interact_pos().filter(|_| is_clicked) {
            timeline.control(
                panel,
                CutsceneControl::Seek(timeline.axis.nearest_tick(at.x).min(timeline.duration())),
            );
        }
        self.end(&ui, panel, timeline, duration);
        if let Some(looped) = preview.looped.or(timeline.cutscene_player.looped) {
            let y = Rangef::new(ruler.top(), ruler.top() + BAND);
            let x = self.band(&ui, timeline, (looped, y), ("loop", colours.accent), Dragged::Loop);
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(x, area.y_range()),
                0.0,
                colours.accent.gamma_multiply(0.06),
            );
        }
        let selected =
            timeline.selected.iter().map(|clip| preview.span(timeline, *clip)).reduce(Span::union);
        if let Some(selected) =
            selected.filter(|span| timeline.selected.len() > 1 && span.start < span.end)
        {
            let y = Rangef::new(ruler.bottom() - BAND, ruler.bottom());
            self.band(&ui, timeline, (selected, y), ("selection", colours.speech), Dragged::Scale);
        }
        paint_playhead(ui.painter(), panel, timeline);
    }

    fn grip(&mut self, ui: &Ui, rect: Rect, label: &str, dragged: Dragged) -> Response {
        let response = ui.interact(rect, ui.id().with(label), Sense::DRAG);
        widgets::name(&response, || label.to_owned());
        self.drag.begin(&response, |_| dragged);
        response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
    }

    /// A stretch of time with a grip at each edge. Returns where it lies.
    fn band(
        &mut self,
        ui: &Ui,
        timeline: &TimelineFrame<'_>,
        (span, y): (Span, Rangef),
        (noun, ink): (&str, Color32),
        dragged: fn(Edge) -> Dragged,
    ) -> Rangef {
        let x = Rangef::new(timeline.axis.at(span.start), timeline.axis.at(span.end));
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(x, y.shrink(2.0)),
            0.0,
            ink.gamma_multiply(0.7),
        );
        for edge in [Edge::Start, Edge::End] {
            let knob = Rect::from_center_size(
                pos2(timeline.axis.at(edge.of(span)), y.center()),
                vec2(size::HANDLE, BAND),
            );
            let label = format!("{} of the {noun}", labels::edge(edge));
            let grip = self.grip(ui, knob.expand(3.0), &label, dragged(edge));
            ui.painter().rect_filled(knob.expand(if grip.hovered() { 1.0 } else { 0.0 }), 2.0, ink);
            if let Dragged::Scale(_) = dragged(edge) {
                grip.on_hover_text("Drag to scale the selection in time");
            }
        }
        x
    }

    fn end(
        &mut self,
        ui: &Ui,
        panel: &PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        duration: Ticks,
    ) {
        let (x, ruler) = (timeline.axis.at(duration), timeline.ruler);
        let after = Rect::from_x_y_ranges(x..=ruler.right().max(x), ruler.y_range());
        ui.painter().rect_filled(after, 0.0, panel.colours.panel.gamma_multiply(0.75));
        let knob = Rect::from_min_max(
            pos2(x, ruler.top() + BAND + 3.0),
            pos2(x + size::PADDING, ruler.bottom() - BAND - 3.0),
        );
        let grip = self.grip(ui, knob, "End of the cutscene", Dragged::Duration);
        let ink = if grip.hovered() { panel.colours.text } else { panel.colours.muted };
        ui.painter().vline(
            x,
            ruler.top()..=timeline.layout.bottom().max(ruler.bottom()),
            (1.0, ink),
        );
        ui.painter().rect_filled(knob.with_max_x(x + size::GAP), 2.0, ink);
        grip.on_hover_text("Drag to change how long the cutscene is");
    }
}

fn paint_playhead(painter: &Painter, panel: &PanelContext<'_>, timeline: &TimelineFrame<'_>) {
    let (x, ink) = (timeline.axis.between_ticks(timeline.playhead), panel.colours.accent);
    let tip = pos2(x, timeline.ruler.bottom());
    let head = [(-5.0, -12.0), (5.0, -12.0), (5.0, -5.0), (0.0, 0.0), (-5.0, -5.0)];
    painter.add(Shape::convex_polygon(
        head.map(|(x, y)| tip + vec2(x, y)).into(),
        ink,
        Stroke::NONE,
    ));
    painter.vline(x, timeline.ruler.top()..=timeline.body.bottom(), (1.5, ink));
}
