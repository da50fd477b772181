//! What the keyboard does on the timeline, in place of a drag.

use egui::{Key, Modifiers, Ui};
use greenroom_model::units::Ticks;
use greenroom_ops::cutscene::Edge;

use super::TimelineFrame;
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::widgets;

const SIDEWAYS: [Key; 2] = [Key::ArrowLeft, Key::ArrowRight];
const UPRIGHT: [Key; 2] = [Key::ArrowUp, Key::ArrowDown];

/// Edits the selection by keyboard. Alt and an arrow moves it by a tick or to the next role, and
/// adding Shift moves its end. A selected role moves past its neighbour.
pub(super) fn retime(ui: &Ui, panel: &mut PanelContext<'_>, timeline: &TimelineFrame<'_>) {
    let (cutscene_ops, chosen) = (&timeline.cutscene_ops, &timeline.selected);
    if panel.selection.file() != Some(cutscene_ops.file) || !widgets::may_use_keys(ui) {
        return;
    }
    let trim = widgets::step_by_keys(ui, Modifiers::ALT | Modifiers::SHIFT, SIDEWAYS) as i64;
    let across = widgets::step_by_keys(ui, Modifiers::ALT, SIDEWAYS) as i64;
    let down = widgets::step_by_keys(ui, Modifiers::ALT, UPRIGHT);
    let cast = &cutscene_ops.cutscene.cast;
    let role =
        cast.iter().position(|role| panel.selection.has_item(cutscene_ops.file, role.id.as_str()));
    let change = match (chosen.iter().min(), role) {
        _ if (trim, across, down) == (0, 0, 0) => return,
        (Some(_), _) if trim != 0 => cutscene_ops.change_for_plan(
            "Trim",
            chosen,
            &cutscene_ops.plan_trim(chosen, Edge::End, trim),
        ),
        (Some(first), _) => {
            let row = timeline.layout.slots[*first].row;
            let to = timeline
                .layout
                .rows
                .get(row.saturating_add_signed(down))
                .filter(|row| !timeline.is_locked(&row.track));
            let from = &timeline.layout.rows[row].track;
            cutscene_ops.change_for_plan(
                "Move",
                chosen,
                &cutscene_ops.plan_move_across_tracks(
                    chosen,
                    across,
                    from,
                    to.map_or(from, |row| &row.track),
                ),
            )
        }
        (None, Some(role)) if down != 0 => Ok(cutscene_ops.move_role(
            cast[role].id.as_str(),
            if down < 0 { role.saturating_sub(1) } else { role + 2 },
        )),
        _ => return,
    };
    match change {
        Ok(change) => panel.change_by(ui.id().with(&change.name), change),
        Err(reason) => panel.request(Request::Refuse(reason)),
    }
    panel.request(Request::Focus(FocusRequest::Show));
}

/// Takes the playhead to the start or the end, or to the next edge of a clip either way.
pub(super) fn seek(ui: &Ui, panel: &mut PanelContext<'_>, timeline: &TimelineFrame<'_>) {
    if panel.cutscenes.current() != Some(timeline.cutscene_ops.file) || !widgets::may_use_keys(ui) {
        return;
    }
    let edges =
        timeline.cutscene_ops.clips.iter().flat_map(|clip| [clip.span.start, clip.span.end]);
    let (now, end) = (timeline.tick(), timeline.duration());
    let takes = |key: &Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, *key));
    let tick = match [Key::Home, Key::End, Key::PageUp, Key::PageDown].into_iter().find(takes) {
        None => return,
        Some(Key::Home) => Ticks::ZERO,
        Some(Key::PageUp) => edges.filter(|edge| *edge < now).fold(Ticks::ZERO, Ticks::max),
        Some(Key::PageDown) => edges.filter(|edge| *edge > now).fold(end, Ticks::min),
        Some(_) => end,
    };
    timeline.control(panel, CutsceneControl::Seek(tick));
}
