//! What a recording looks like, and how one is dropped on its line.

use egui::{Color32, Painter, Rangef, Rect, Response};
use greenroom_model::Address;

use crate::editor::sound::Recording;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;

/// The distance from one bar to the next, in points.
const PITCH: f32 = 2.0;

/// Draws the visible part of a waveform that spans `rect`.
pub fn waveform(painter: &Painter, recording: &Recording, rect: Rect, colour: Color32) {
    let seen = rect.intersect(painter.clip_rect());
    let bars = |x: f32| ((x - rect.left()) / PITCH) as u32;
    for bar in bars(seen.left())..bars(seen.right()) {
        let [from, to] = [bar, bar + 1].map(|edge| edge as f32 * PITCH);
        let reach =
            (recording.peak(from / rect.width(), to / rect.width()) * rect.height() / 2.0).max(0.5);
        painter.vline(
            rect.left() + from,
            Rangef::point(rect.center().y).expand(reach),
            (1.0, colour),
        );
    }
}

/// Takes a lone sound file that is dropped on a line's card or clip.
pub fn take_dropped_sound(
    response: &Response,
    panel: &mut PanelContext<'_>,
    line: impl FnOnce() -> Address,
) {
    let is_one_sound = |input: &egui::InputState| matches!(&input.raw.dropped_files[..], [only] if greenroom_files::is_audio_file(only.path()));
    if response.contains_pointer()
        && response.ctx.input(is_one_sound)
        && let Some(file) = response.ctx.input_mut(|input| input.raw.dropped_files.pop())
    {
        panel.request(Request::AttachRecording(line(), file.path().to_owned()));
    }
}
