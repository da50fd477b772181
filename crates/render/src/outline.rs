//! Convex polygons in the picture, and the samples of each pixel that they cover.

use std::ops::Range;

use glam::{BVec4A, DVec2, DVec3, Vec4};

use crate::camera::Projection;

/// Where in a pixel its four samples lie. The grid is rotated, so that an edge that is nearly level or
/// nearly upright still gets four shades.
pub const SAMPLES_X: Vec4 = Vec4::new(0.375, 0.875, 0.125, 0.625);
pub const SAMPLES_Y: Vec4 = Vec4::new(0.125, 0.375, 0.625, 0.875);

/// A convex polygon in pixels.
pub struct Outline {
    pub rows: Range<usize>,
    width: usize,
    /// Each edge's upper end, the `y` of its lower end, and its change of `x` for each row.
    edges: Vec<[f32; 4]>,
}

/// The samples of one row that a polygon covers.
pub struct Span {
    pub columns: Range<usize>,
    left: Vec4,
    right: Vec4,
}

impl Outline {
    /// Projects a convex polygon of the world. Returns `None` if it is out of sight.
    pub fn of(corners: &[DVec3], projection: &Projection) -> Option<Self> {
        let seen = projection.clip(corners);
        let pixels = Vec::from_iter(seen.iter().map(|corner| projection.to_pixel(*corner)));
        let (top, bottom) = pixels
            .iter()
            .fold((f64::MAX, 0.0_f64), |(top, bottom), at| (top.min(at.y), bottom.max(at.y)));
        // An edge always runs downward, so two polygons that share it leave no gap.
        let edge = |(from, to): (&DVec2, &DVec2)| {
            let (upper, lower) = if from.y < to.y { (from, to) } else { (to, from) };
            let slope = (lower.x - upper.x) / (lower.y - upper.y);
            [upper.x, upper.y, lower.y, slope].map(|number| number as f32)
        };
        let edges = pixels.iter().zip(pixels.iter().cycle().skip(1)).map(edge);
        (top < bottom).then(|| Self {
            rows: top as usize..(bottom as usize + 1).min(projection.size.y as usize),
            width: projection.size.x as usize,
            edges: edges.filter(|[_, top, bottom, _]| top < bottom).collect(),
        })
    }

    #[inline]
    pub fn span(&self, row: usize) -> Span {
        let y = SAMPLES_Y + row as f32;
        let (mut left, mut right) = (Vec4::splat(f32::MAX), Vec4::splat(-1.0));
        for &[x, top, bottom, slope] in &self.edges {
            let crosses = y.cmpge(Vec4::splat(top)) & y.cmplt(Vec4::splat(bottom));
            let at = (y - top) * slope + x;
            left = Vec4::select(crosses, left.min(at), left);
            right = Vec4::select(crosses, right.max(at), right);
        }
        let end = ((right.max_element() + 1.0) as usize).min(self.width);
        let columns = (left.min_element() as usize).min(end)..end;
        Span { columns, left: left - SAMPLES_X, right: right - SAMPLES_X }
    }
}

impl Span {
    /// Which samples of the pixel in this column are covered.
    #[inline]
    pub fn covers(&self, column: f32) -> BVec4A {
        let x = Vec4::splat(column);
        x.cmpge(self.left) & x.cmplt(self.right)
    }
}
