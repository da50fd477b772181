//! The geometry of objects, in pixels of the map.

use glam::{DAffine2, DVec2};
use greenroom_model::document::Value;
use greenroom_model::units::Degrees;
use tiled::{Object, ObjectAlignment, ObjectShape};

const CORNERS_OF_A_CIRCLE: usize = 24;

/// An object's shape as a list of points.
pub struct Contour {
    pub points: Vec<DVec2>,
    pub is_closed: bool,
}

impl Contour {
    pub fn of(object: &Object<'_>, offset: DVec2) -> Self {
        let size = size(object);
        let pairs = |points: &[(f32, f32)]| {
            points.iter().map(|(x, y)| DVec2::new((*x).into(), (*y).into())).collect()
        };
        let (mut points, is_closed): (Vec<DVec2>, _) = match &object.shape {
            ObjectShape::Polyline { points } => (pairs(points), false),
            ObjectShape::Polygon { points } => (pairs(points), true),
            _ if size.x == 0.0 || size.y == 0.0 => (vec![DVec2::ZERO, size], false),
            ObjectShape::Ellipse { .. } => (rounded_box(size, size / 2.0), true),
            ObjectShape::Capsule { .. } => {
                (rounded_box(size, DVec2::splat(size.min_element() / 2.0)), true)
            }
            _ => (
                [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * size).into(),
                true,
            ),
        };
        points.dedup_by(|one, other| one.abs_diff_eq(*other, 1e-6));
        let frame = frame(object, offset);
        Self {
            points: points.into_iter().map(|point| frame.transform_point2(point)).collect(),
            is_closed,
        }
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        [DVec2::min, DVec2::max]
            .map(|pick| self.points.iter().copied().reduce(pick).unwrap_or_default())
    }

    pub fn centre(&self) -> DVec2 {
        let [least, most] = self.bounds();
        least.midpoint(most)
    }
}

/// The transform from an object's own coordinates to the map's. An object rotates about its
/// position.
pub fn frame(object: &Object<'_>, offset: DVec2) -> DAffine2 {
    let along = Degrees(object.rotation.into()).direction();
    let position = offset + DVec2::new(object.x.into(), object.y.into());
    DAffine2::from_cols(along, along.perp(), position)
        * DAffine2::from_translation(-anchor(object) * size(object))
}

pub fn size(object: &Object<'_>) -> DVec2 {
    let size = match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } => DVec2::new(width.into(), height.into()),
        _ => DVec2::ZERO,
    };
    // Older versions give a tile no size of its own.
    let tileset = object.get_tile().filter(|_| size == DVec2::ZERO).map(|tile| tile.get_tileset());
    tileset
        .map_or(size, |tileset| DVec2::new(tileset.tile_width.into(), tileset.tile_height.into()))
}

/// The point of an object's box that its position refers to, from 0 to 1 on each axis.
fn anchor(object: &Object<'_>) -> DVec2 {
    use ObjectAlignment::*;
    let alignment = object.get_tile().map_or(TopLeft, |tile| tile.get_tileset().object_alignment);
    let x = match alignment {
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
        _ => 0.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        _ => 1.0,
    };
    DVec2::new(x, y)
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

/// Rounds to a tenth of a millimetre, and turns `-0` into `0`.
pub fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

pub fn point(metres: DVec2) -> Value {
    Value::point(rounded(metres.x), rounded(metres.y))
}
