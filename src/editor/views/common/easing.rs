//! An easing as a line.

use egui::{Pos2, Rect, vec2};
use greenroom_model::definitions::EasingCurve;

/// How many straight pieces the line has.
const PIECES: u8 = 24;

/// The points of an easing's graph, from the bottom left of a rectangle to its top right.
pub fn easing_line(curve: EasingCurve, rect: Rect) -> Vec<Pos2> {
    let times = (0..=PIECES).map(|piece| f32::from(piece) / f32::from(PIECES));
    times.map(|time| rect.lerp_inside(vec2(time, 1.0 - curve.at(time.into()) as f32))).collect()
}
