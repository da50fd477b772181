//! The whole run as a bar, with its events marked. Dragging along it winds the run both ways.

use egui::{Align2, Rangef, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use greenroom_model::FileKind;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_rehearsal::NarrationKind;

use crate::editor::labels;
use crate::editor::session::Session;
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::playback::{Playback, RunSource, TranscriptRow};
use crate::editor::state::request::Request;
use crate::editor::theme::{self, font, size};
use crate::editor::widgets;

/// The bar is this long at first, and doubles as the run outgrows it.
const FIRST_LENGTH: u32 = 30 * TICKS_PER_SECOND;
/// How near a mark the pointer must be to show its tooltip, in points.
const NEAR: f32 = 4.0;

pub fn show(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    let room = vec2(ui.available_width().max(0.0), size::ROW + 4.0);
    let rect = ui.allocate_space(room).1.shrink2(vec2(size::PADDING, 0.0));
    if rect.width() < size::ROW {
        return;
    }
    let colours = theme::colours(ui.ctx());
    let (x, y) = (rect.x_range(), rect.top() + size::PADDING);
    ui.painter().hline(x, y, (3.0, colours.line));
    if let Some(playback) = &session.transport.playback {
        bar(ui, playback, rect, y, requests);
    } else {
        first_cut_bar(ui, session, rect, y, requests);
    }
    let Some((words, is_urgent)) = state(ui, session) else { return };
    let ink = if is_urgent { colours.warning } else { colours.muted };
    let text = widgets::fitted(ui, &words, font::small(), ink, x.span(), 1);
    let place = Align2::LEFT_TOP.anchor_size(pos2(x.min, y + size::GAP), text.size());
    ui.painter().galley(place.min, text, ink);
    let label = ui.interact(place, ui.id().with("state"), Sense::hover());
    label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &words));
}

/// The caption under the bar, and whether it is a warning.
fn state(ui: &Ui, session: &Session) -> Option<(String, bool)> {
    if let Some(seek_job) = &session.transport.seek_job {
        ui.ctx().request_repaint_after_secs(0.1);
        return Some((
            format!("Seeking: {:.0}%. Press Stop to cancel", seek_job.fraction() * 100.0),
            true,
        ));
    }
    if let Some(scene) =
        session.cutscenes.watched.as_ref().and_then(|own| session.project().file(own))
    {
        return Some((format!("A first cut of {}, not saved", scene.name()), false));
    }
    let (playback, project) = (session.transport.playback.as_ref()?, session.project());
    let file = match &playback.source {
        RunSource::Scene(id) => project.file_with_id(FileKind::Scene, id.as_str()),
        source => source.take().and_then(|take| project.file(take)),
    };
    let name = match &playback.source {
        RunSource::Playthrough(take) => take.name.clone(),
        _ => file.map(|file| file.name()),
    };
    let name = name.unwrap_or_else(|| "The world".to_owned());
    Some(match (playback.catching_up(), &playback.stopped_at) {
        (Some(fraction), _) => {
            (format!("Replaying with your change: {:.0}%", fraction * 100.0), false)
        }
        (_, Some(point)) => (format!("Paused at {}", labels::breakpoint(project, point)), true),
        _ if playback.is_rewound() => {
            (format!("{name}, rewound: any input now replaces the rest of the run"), false)
        }
        _ if playback.is_over() => (format!("{name} has ended"), false),
        _ if playback.is_waiting() => ("Waiting for your choice".to_owned(), false),
        _ => (name, false),
    })
}

/// A first cut that is only being watched has no timeline, so it is scrubbed here.
fn first_cut_bar(ui: &Ui, session: &Session, rect: Rect, y: f32, requests: &mut Vec<Request>) {
    let watched = session.cutscenes.watched.as_ref().zip(session.cutscene_player());
    let Some((scene, player)) = watched else { return };
    let Some(duration) = player.duration(session.project(), scene) else { return };
    let (colours, x, length) = (theme::colours(ui.ctx()), rect.x_range(), duration.0 as f32);
    let now = egui::lerp(x, player.playhead() as f32 / length);
    ui.painter().hline(x.min..=now, y, (3.0, colours.accent));
    ui.painter().circle_filled(pos2(now, y), 5.0, colours.text);
    let response = ui.interact(rect, ui.id().with("first cut"), Sense::click_and_drag());
    widgets::name(&response, || "The first cut".to_owned());
    if let Some(pointer) = response.interact_pointer_pos() {
        let tick = Ticks(((pointer.x - x.min) / x.span() * length).round() as u32).min(duration);
        requests.push(Request::Cutscene(scene.clone(), CutsceneControl::Seek(tick)));
    }
}

fn bar(ui: &Ui, playback: &Playback, rect: Rect, y: f32, requests: &mut Vec<Request>) {
    let (colours, painter, x) = (theme::colours(ui.ctx()), ui.painter(), rect.x_range());
    let furthest = playback.rewindable().furthest();
    let growing =
        || FIRST_LENGTH.saturating_mul(furthest.0.div_ceil(FIRST_LENGTH).next_power_of_two());
    let length =
        playback.end().filter(|end| *end >= furthest).map_or_else(growing, |end| end.0.max(1))
            as f32;
    let at = |tick: Ticks| egui::lerp(x, tick.0 as f32 / length);
    let tick_at =
        |pointer: f32| Ticks(((pointer - x.min) / x.span() * length).round() as u32).min(furthest);
    let response = ui.interact(
        rect.expand2(vec2(size::GAP, 4.0)),
        ui.id().with("scrubber"),
        Sense::click_and_drag(),
    );
    widgets::name(&response, || "The run".to_owned());
    widgets::describe(&response, || format!("0:00.00 to {}", Ticks(length as u32)));
    // Where marks share a pixel, the most important one is painted.
    let mut marks: Vec<Option<&TranscriptRow>> = vec![None; x.span() as usize + 1];
    for row in playback.whole_transcript() {
        if let Some(mark) = marks.get_mut((at(row.at) - x.min) as usize) {
            *mark = [*mark, Some(row)]
                .into_iter()
                .flatten()
                .max_by_key(|row| importance(row.narration.kind));
        }
    }
    for row in marks.iter().flatten() {
        let kind = row.narration.kind;
        let ink =
            if kind == NarrationKind::Speech { colours.speech } else { colours.of_narration(kind) };
        painter.vline(
            at(row.at),
            Rangef::new(y - 4.5 - f32::from(importance(kind) + 1), y - 3.5),
            (1.5, ink),
        );
    }
    painter.hline(x.min..=at(furthest), y, (3.0, colours.faint));
    painter.hline(x.min..=at(playback.now()), y, (3.0, colours.accent));
    let is_lit = response.hovered() || response.has_focus();
    painter.circle_filled(
        pos2(at(playback.now()), y),
        if is_lit { 6.0 } else { 5.0 },
        colours.text,
    );
    let nearest = |pointer: f32| {
        let near = marks.iter().flatten().filter(|row| (at(row.at) - pointer).abs() <= NEAR);
        near.min_by(|one, other| {
            (at(one.at) - pointer).abs().total_cmp(&(at(other.at) - pointer).abs())
        })
    };
    if let Some(pointer) = response.interact_pointer_pos() {
        // A click on a mark goes to that very tick.
        let marked = nearest(pointer.x)
            .filter(|_| !response.dragged() && !response.drag_stopped() && pointer.y < y - 2.0);
        let tick = marked.map_or(tick_at(pointer.x), |row| row.at);
        requests
            .extend((tick != playback.now() || playback.is_playing).then_some(Request::Seek(tick)));
    } else if let Some(row) = response.hover_pos().and_then(|pointer| nearest(pointer.x)) {
        response.on_hover_text_at_pointer(format!("{}  {}", row.at, row.narration.text));
    }
}

fn importance(kind: NarrationKind) -> u8 {
    match kind {
        NarrationKind::World | NarrationKind::Message => 0,
        NarrationKind::Direction => 1,
        NarrationKind::Speech => 2,
        NarrationKind::Interruption => 3,
        NarrationKind::Error => 4,
    }
}
