//! What stretch of time is in sight, and where each tick lies on the screen.

use egui::Rangef;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};

const HOUR: f64 = 3600.0 * TICKS_PER_SECOND as f64;
/// The margins that framing leaves before and after a span, as fractions of its length.
const MARGINS: (f64, f64) = (0.015, 0.06);
/// How far from the screen a position may be. Beyond it, an `f32` would blur the edges in sight.
const OVERHANG: f64 = 10_000.0;
/// The distances between a ruler's figures, each with how many parts it is divided into.
const STEPS: [(u32, u32); 16] = [
    (1, 1),
    (2, 2),
    (5, 5),
    (10, 5),
    (20, 4),
    (40, 4),
    (100, 5),
    (200, 5),
    (300, 3),
    (600, 3),
    (1200, 4),
    (2400, 4),
    (6000, 5),
    (12_000, 5),
    (36_000, 3),
    (72_000, 4),
];
/// The least room for one figure of the ruler, in points.
const FIGURE: f64 = 64.0;

/// The visible range of time, in ticks.
#[derive(Clone, Copy, Debug)]
pub struct TimeRange {
    pub first: f64,
    pub length: f64,
}

impl TimeRange {
    pub fn around(start: Ticks, end: Ticks) -> Self {
        let length = f64::from((end - start).0.max(1));
        Self {
            first: f64::from(start.0) - length * MARGINS.0,
            length: length * (1.0 + MARGINS.0 + MARGINS.1),
        }
    }

    pub fn last(self) -> f64 {
        self.first + self.length
    }

    /// Zooms around the tick `held`. The range stays between a tick and an hour, or a longer
    /// cutscene.
    pub fn zoomed(self, factor: f64, held: f64, duration: Ticks) -> Self {
        let longest = Self::around(Ticks::ZERO, duration.max(Ticks(HOUR as u32))).length;
        let length = (self.length / factor).clamp(1.0, longest);
        Self { first: held - (held - self.first) * length / self.length, length }
    }

    /// Scrolls the range, but never far before the start or past the end.
    pub fn moved(self, by: f64, duration: Ticks) -> Self {
        Self { first: (self.first + by).clamp(-self.length * MARGINS.0, duration.0.into()), ..self }
    }
}

/// Converts between ticks and x positions on the screen.
#[derive(Clone, Copy)]
pub struct Axis {
    pub window: TimeRange,
    pub x: Rangef,
}

impl Axis {
    /// The number of points per tick.
    pub fn scale(self) -> f64 {
        f64::from(self.x.span().max(1.0)) / self.window.length
    }

    pub fn at(self, tick: Ticks) -> f32 {
        self.between_ticks(tick.0.into())
    }

    pub fn between_ticks(self, ticks: f64) -> f32 {
        let offset = (ticks - self.window.first) * self.scale();
        self.x.min + offset.clamp(-OVERHANG, f64::from(self.x.span().max(0.0)) + OVERHANG) as f32
    }

    pub fn ticks_at(self, x: f32) -> f64 {
        self.window.first + f64::from(x - self.x.min) / self.scale()
    }

    pub fn nearest_tick(self, x: f32) -> Ticks {
        Ticks(self.ticks_at(x).round().clamp(0.0, i32::MAX.into()) as u32)
    }

    /// The ruler's marks, and for each whether it has a figure.
    pub fn marks(self) -> impl Iterator<Item = (Ticks, bool)> {
        let hours = (0..16).map(|doublings| (72_000_u32.saturating_mul(1 << doublings), 4));
        let mut steps = STEPS.into_iter().chain(hours);
        let (step, parts) = steps
            .find(|(step, _)| f64::from(*step) * self.scale() >= FIGURE)
            .unwrap_or((u32::MAX, 1));
        let first = self.window.first as u32 / step * step;
        let ticks = (first..=self.window.last() as u32).step_by((step / parts) as usize);
        ticks.map(move |tick| (Ticks(tick), tick % step == 0))
    }
}
