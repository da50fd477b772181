//! The stops of a selected patrol: their times, their menus, and the handles that add one.

use egui::{
    Align2, Color32, DragValue, Popup, PopupCloseBehavior, Pos2, Rect, Sense, StrokeKind, Ui, vec2,
};
use greenroom_model::units::{Degrees, Seconds, Ticks};
use greenroom_ops::patrol::Patrol;
use greenroom_world::{PatrolPlan, Timetable};

use super::{Shown, arrowhead};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::views::map::camera::direction;
use crate::editor::views::map::dragging::Dragged;
use crate::editor::views::map::{Canvas, MapView, objects};
use crate::editor::widgets;

impl MapView {
    /// Shows each stop's number and time, and the handles that add a stop.
    pub(super) fn stops(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        (shown, timetable): (&Shown<'_>, &Timetable),
        colour: Color32,
    ) {
        let here = shown.plan.start.map;
        let patrol =
            shown.patrol.as_ref().filter(|_| self.tools.is_selecting() && panel.picking.is_none());
        for (position, (spot, _)) in
            shown.plan.stops.iter().enumerate().filter(|(_, (it, _))| it.map == here)
        {
            let at = canvas.transform.to_screen(spot.at);
            canvas.painter.circle_stroke(at, size::MARKER + 3.0, (1.5, colour));
            if let Some(facing) = shown.patrol.as_ref().and_then(|own| own.stop(position).facing) {
                arrowhead(canvas, at + direction(facing) * size::ROW, direction(facing), colour);
                canvas
                    .painter
                    .line_segment([at, at + direction(facing) * size::ROW], (1.5, colour));
            }
            let earlier =
                shown.plan.stops[..position].iter().filter(|(own, _)| own == spot).count();
            let words = stop_words(&shown.plan, timetable, position);
            let below =
                at + vec2(0.0, size::ACTOR + 4.0 + earlier as f32 * (size::CARD_LINE + 4.0));
            let rect = plate(panel, canvas, below, &words, colour);
            let sense = if patrol.is_some() { Sense::click() } else { Sense::hover() };
            let response = ui.interact(rect, ui.id().with(("stop", &shown.key, position)), sense);
            widgets::name(&response, || format!("Stop {words}"));
            if let Some(patrol) = patrol {
                let response = response.on_hover_text("Click to set this stop's wait and facing");
                let popup =
                    Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
                popup.show(|ui| stop_menu(ui, panel, patrol, position));
            }
        }
        let Some(patrol) = patrol else { return };
        for (position, leg) in timetable.legs.iter().enumerate().skip(1) {
            let pieces = leg.iter().flatten().filter(|[from, _]| from.map == here);
            let longest = pieces.max_by(|one, other| {
                one[0].distance(one[1]).total_cmp(&other[0].distance(other[1]))
            });
            let Some([from, to]) =
                longest.map(|ends| ends.map(|end| canvas.transform.to_screen(end.at)))
            else {
                continue;
            };
            if from.distance(to) > 2.0 * size::ROW {
                // A handle is off the middle, since the way back may be the same line.
                let (id, label) = (
                    ui.id().with(("leg", &shown.key, position)),
                    format!("Path after stop {position}"),
                );
                let knob = objects::knob(ui, panel, canvas, from.lerp(to, 0.42), id, &label);
                self.drag.begin(&knob.on_hover_text("Drag to add a stop"), |_| {
                    Dragged::Stop(patrol.task.clone(), position)
                });
            }
        }
    }
}

fn seconds(time: Ticks) -> String {
    format!("{} s", (time.seconds().0 * 10.0).round() / 10.0)
}

fn stop_words(plan: &PatrolPlan, timetable: &Timetable, position: usize) -> String {
    let (number, pause) = (position + 1, plan.stops[position].1);
    let mut words = match (timetable.arrivals.get(position), timetable.legs.get(position)) {
        (Some(arrival), _) => format!("{number}: at {}", seconds(*arrival)),
        (None, Some(None)) => format!("{number}: no way here"),
        (None, _) => number.to_string(),
    };
    if pause > Ticks::ZERO {
        words += &format!(", waits {}", seconds(pause));
    }
    match timetable.round.filter(|_| position == 0 && plan.stops.len() > 1) {
        Some(round) => format!("{words}, round of {}", seconds(round)),
        None => words,
    }
}

fn plate(
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    top: Pos2,
    words: &str,
    colour: Color32,
) -> Rect {
    let text = canvas.painter.layout_no_wrap(words.to_owned(), font::small(), panel.colours.text);
    let rect = Align2::CENTER_TOP.anchor_size(top, text.size() + vec2(size::PADDING, 3.0));
    canvas.painter.rect(rect, size::RADIUS, panel.colours.panel, (1.0, colour), StrokeKind::Inside);
    canvas.painter.galley(rect.center() - text.size() / 2.0, text, colour);
    canvas.labels.reserve(rect);
    rect
}

fn stop_menu(ui: &mut Ui, panel: &mut PanelContext<'_>, patrol: &Patrol<'_>, position: usize) {
    let (old, mut pause) = (patrol.stop(position), patrol.pause_at(position).0);
    let (mut new, mut turns) = (old.clone(), old.facing.is_some());
    egui::Grid::new("stop").num_columns(2).show(ui, |ui| {
        ui.label("Waits");
        let field = ui.add(DragValue::new(&mut pause).range(0.0..=3600.0).speed(0.1).suffix(" s"));
        widgets::name_field(&field, "Wait at this stop");
        if field.changed() {
            new.pause = Some(Seconds(greenroom_ops::rounded(pause)));
        }
        ui.end_row();
        ui.checkbox(&mut turns, "Faces")
            .on_hover_text("0 is right, and 90 is down. You can also turn the stop's marker.");
        let mut facing = old.facing.map_or(0.0, |own| own.0);
        let field =
            ui.add_enabled(turns, DragValue::new(&mut facing).range(-360.0..=360.0).suffix("°"));
        widgets::name_field(&field, "Facing at this stop");
        new.facing = turns.then_some(Degrees(facing));
        ui.end_row();
    });
    if new != old {
        let change =
            patrol.change_stops(|at, stop| if at == position { new.clone() } else { stop });
        panel.change_by(ui.id(), change);
    }
    if ui.button("Remove this stop").clicked() {
        panel.change(patrol.remove_stop(position));
        ui.close();
    }
}
