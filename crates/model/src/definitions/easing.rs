//! How far a camera move has come at each moment.

use glam::DVec2;

use super::{Easing, EasingCurve};

/// How often the search for a time on a curve halves its range.
const HALVINGS: usize = 40;

impl Easing {
    /// The share of the way that is done after a share `t` of the time.
    pub fn at(self, t: f64) -> f64 {
        match self {
            Self::Linear => t,
            Self::Smooth => t * t * (3.0 - 2.0 * t),
            Self::In => t * t,
            Self::Out => 1.0 - (1.0 - t) * (1.0 - t),
        }
    }

    /// The same easing, as a curve with handles.
    pub fn curve(self) -> EasingCurve {
        let (y1, y2) = match self {
            Self::Linear => (1.0 / 3.0, 2.0 / 3.0),
            Self::Smooth => (0.0, 1.0),
            Self::In => (0.0, 1.0 / 3.0),
            Self::Out => (2.0 / 3.0, 1.0),
        };
        EasingCurve { x1: 1.0 / 3.0, y1, x2: 2.0 / 3.0, y2 }
    }
}

impl EasingCurve {
    /// The curve with these handles, which are kept within the unit square.
    pub fn with_handles(handles: [DVec2; 2]) -> Self {
        let [first, second] = handles.map(|handle| handle.max(DVec2::ZERO).min(DVec2::ONE));
        Self { x1: first.x, y1: first.y, x2: second.x, y2: second.y }
    }

    pub fn handles(self) -> [DVec2; 2] {
        [DVec2::new(self.x1, self.y1), DVec2::new(self.x2, self.y2)]
    }

    /// The share of the way that is done after a share `t` of the time.
    pub fn at(self, t: f64) -> f64 {
        if t > 0.0 && t < 1.0 { self.divided(self.parameter(t))[2].y } else { t }
    }

    /// The curves of the two parts of a move that is cut after a share `t` of its time.
    pub fn split(self, t: f64) -> [Self; 2] {
        let [a, b, cut, c, d] = self.divided(self.parameter(t));
        let within = |from: DVec2, to: DVec2, handles: [DVec2; 2]| {
            let size = (to - from).max(DVec2::splat(f64::EPSILON));
            Self::with_handles(handles.map(|handle| (handle - from) / size))
        };
        [within(DVec2::ZERO, cut, [a, b]), within(cut, DVec2::ONE, [c, d])]
    }

    /// The point at a parameter, between the handles of the part before it and of the part after.
    fn divided(self, parameter: f64) -> [DVec2; 5] {
        let [first, second] = self.handles();
        let (a, d) = (first * parameter, second.lerp(DVec2::ONE, parameter));
        let middle = first.lerp(second, parameter);
        let (b, c) = (a.lerp(middle, parameter), middle.lerp(d, parameter));
        [a, b, b.lerp(c, parameter), c, d]
    }

    fn parameter(self, t: f64) -> f64 {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..HALVINGS {
            let middle = f64::midpoint(low, high);
            *(if self.divided(middle)[2].x < t { &mut low } else { &mut high }) = middle;
        }
        low
    }
}
