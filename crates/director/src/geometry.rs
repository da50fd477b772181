//! Segments and polygons, in metres.

use glam::DVec2;
use greenroom_model::units::Degrees;

/// The tolerance for rounding errors.
pub const TOLERANCE: f64 = 1e-9;
/// How far actors keep from walls, in metres.
pub const CLEARANCE: f64 = 0.3;

/// Four points of an octagon around a wall's end, along and across the wall, for a radius of 1.
const CAP: [DVec2; 4] = [
    DVec2::new(TAN_22_5, 1.0),
    DVec2::new(1.0, TAN_22_5),
    DVec2::new(1.0, -TAN_22_5),
    DVec2::new(TAN_22_5, -1.0),
];
const TAN_22_5: f64 = std::f64::consts::SQRT_2 - 1.0;
const CAP_RADIUS: f64 = CLEARANCE + 0.002;

/// A straight line between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    pub fn new(from: DVec2, to: DVec2) -> Self {
        Self { from, to }
    }

    /// The sides of a chain of points, and if it is `closed`, the one from its end to its start.
    pub fn chain(points: &[DVec2], closed: bool) -> impl Iterator<Item = Self> {
        let closing = points.last().zip(points.first()).filter(|_| closed && points.len() > 2);
        let sides = points.array_windows().map(|[from, to]| (from, to));
        sides.chain(closing).map(|(from, to)| Self::new(*from, *to))
    }

    pub fn vector(self) -> DVec2 {
        self.to - self.from
    }

    /// How far along the segment, from 0 to 1, the point nearest to `point` lies.
    pub fn project(self, point: DVec2) -> f64 {
        let length_squared = self.vector().length_squared();
        if length_squared == 0.0 {
            return 0.0;
        }
        ((point - self.from).dot(self.vector()) / length_squared).clamp(0.0, 1.0)
    }

    pub fn at(self, along: f64) -> DVec2 {
        self.from + self.vector() * along
    }

    pub fn distance(self, point: DVec2) -> f64 {
        self.at(self.project(point)).distance(point)
    }

    /// Where the segment first comes within `radius` of `point`. The segment must come that near.
    pub fn entry(self, point: DVec2, radius: f64) -> DVec2 {
        let (direction, offset) = (self.vector().normalize_or_zero(), point - self.from);
        let aside = direction.perp_dot(offset);
        let ahead = direction.dot(offset) - (radius * radius - aside * aside).max(0.0).sqrt();
        self.from + direction * ahead.max(0.0)
    }

    /// How far along this segment it crosses or touches `other`.
    pub fn crossing(self, other: Self) -> Option<f64> {
        let (denominator, offset) =
            (self.vector().perp_dot(other.vector()), other.from - self.from);
        let along = offset.perp_dot(other.vector()) / denominator;
        let along_other = offset.perp_dot(self.vector()) / denominator;
        ((0.0..=1.0).contains(&along) && (0.0..=1.0).contains(&along_other)).then_some(along)
    }

    /// The points by which an actor can walk round either end of a wall that lies here.
    pub fn ways_around(self) -> impl Iterator<Item = DVec2> {
        let Self { from, to } = self;
        let along = self.vector().normalize_or(DVec2::X) * CAP_RADIUS;
        CAP.into_iter().flat_map(move |cap| [to + along.rotate(cap), from - along.rotate(cap)])
    }

    /// The least distance between two segments, and how far along this one that is.
    pub fn approach(self, other: Self) -> (f64, f64) {
        if let Some(along) = self.crossing(other) {
            return (0.0, along);
        }
        let to_end = |end| (self.distance(end), self.project(end));
        let rest = [to_end(other.from), to_end(other.to), (other.distance(self.to), 1.0)];
        let nearer = |best: (f64, f64), next: (f64, f64)| if next.0 < best.0 { next } else { best };
        rest.into_iter().fold((other.distance(self.from), 0.0), nearer)
    }
}

pub fn polygon_contains(corners: &[DVec2], point: DVec2) -> bool {
    let is_to_the_right = |side: &Segment| {
        (side.from.y > point.y) != (side.to.y > point.y)
            && point.x < side.at((point.y - side.from.y) / side.vector().y).x
    };
    Segment::chain(corners, true).filter(is_to_the_right).count() % 2 == 1
}

/// Whether `offset` lies in a cone of the whole `width` around `facing`. A zero offset does.
pub fn is_in_cone(facing: Degrees, width: Degrees, offset: DVec2) -> bool {
    offset.dot(facing.direction())
        >= offset.length() * (Degrees(width.0 / 2.0).direction().x - TOLERANCE)
}
