//! The geometry of objects, in pixels of the map.

use glam::{DAffine2, DVec2};
use greenroom_model::document::Value;
use greenroom_model::units::{Degrees, EXTENT};

use super::level::{Object, Shape};

const CORNERS_OF_A_CIRCLE: usize = 24;

/// A shape as a list of points.
pub struct Contour {
    pub points: Vec<DVec2>,
    pub is_closed: bool,
}

impl Contour {
    /// The outline of an object whose layer has this offset. A tile object lies where Tiled draws it.
    pub fn of(object: &Object, offset: DVec2) -> Self {
        let size = object.size;
        let (mut points, is_closed): (Vec<DVec2>, _) = match &object.shape {
            Shape::Polyline(points) => (points.to_vec(), false),
            Shape::Polygon(points) => (points.to_vec(), true),
            Shape::Point => (vec![DVec2::ZERO], false),
            _ if size.x == 0.0 || size.y == 0.0 => (vec![DVec2::ZERO, size], false),
            Shape::Ellipse => (rounded_box(size, size / 2.0), true),
            Shape::Capsule => (rounded_box(size, DVec2::splat(size.min_element() / 2.0)), true),
            Shape::Rectangle | Shape::Text => (
                [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * size).into(),
                true,
            ),
        };
        points.dedup_by(|one, other| one.abs_diff_eq(*other, 1e-6));
        let shift = object.tile.as_ref().map_or(DVec2::ZERO, |tile| tile.offset_in(size));
        Self { points, is_closed }
            .transformed(frame(object, offset) * DAffine2::from_translation(shift))
    }

    pub fn transformed(mut self, frame: DAffine2) -> Self {
        self.points.iter_mut().for_each(|point| *point = frame.transform_point2(*point));
        self
    }

    pub fn in_metres(&self, metres_per_pixel: DVec2) -> Result<Self, String> {
        let points = Vec::from_iter(self.points.iter().map(|point| *point * metres_per_pixel));
        if !points.iter().all(|point| point.abs().cmple(DVec2::splat(EXTENT)).all()) {
            return Err(format!("it does not lie within {EXTENT} m of the origin"));
        }
        Ok(Self { points, is_closed: self.is_closed })
    }

    pub fn centre(&self) -> DVec2 {
        let [least, most] = bounds(&self.points);
        least.midpoint(most)
    }

    /// The points, as a map's file holds them.
    pub fn value(&self) -> Value {
        Value::List(self.points.iter().copied().map(point).collect())
    }
}

/// The least and greatest corners of the box around some points.
pub fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    [DVec2::min, DVec2::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default())
}

/// The transform from an object's box to the map. An object rotates about its position.
fn frame(object: &Object, offset: DVec2) -> DAffine2 {
    let along = Degrees(object.rotation).direction();
    let anchor = object.tile.as_ref().map_or(DVec2::ZERO, |placed| placed.tile.drawing.anchor);
    DAffine2::from_cols(along, along.perp(), offset + object.position)
        * DAffine2::from_translation(-anchor * object.size)
}

/// The transform from the pixels of an object's tile to the map's.
pub fn tile_frame(object: &Object, offset: DVec2) -> DAffine2 {
    let in_box = object.tile.as_ref().map(|placed| placed.frame_in(object.size));
    frame(object, offset) * in_box.unwrap_or(DAffine2::IDENTITY)
}

/// A box whose corners are quarters of an ellipse.
fn rounded_box(size: DVec2, radii: DVec2) -> Vec<DVec2> {
    const STEPS: usize = CORNERS_OF_A_CIRCLE / 4;
    let corners = [DVec2::ONE, DVec2::Y, DVec2::ZERO, DVec2::X].into_iter().enumerate();
    let arcs = corners.flat_map(|(quarter, corner)| {
        let centre = radii + corner * (size - 2.0 * radii);
        let angle = move |step| 90.0 * (quarter as f64 + step as f64 / STEPS as f64);
        (0..=STEPS).map(move |step| centre + Degrees(angle(step)).direction() * radii)
    });
    let mut points: Vec<_> = arcs.collect();
    let first = points[0];
    points.pop_if(|last| last.abs_diff_eq(first, 1e-6));
    points
}

/// Rounds to a millimetre, and turns `-0` into `0`. Dragging in Tiled leaves positions such as
/// 63.997 pixels, and its XML and JSON keep different numbers of digits.
pub fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3 + 0.0
}

pub fn point(metres: DVec2) -> Value {
    Value::point(rounded(metres.x), rounded(metres.y))
}
