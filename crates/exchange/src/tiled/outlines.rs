//! Merges many small shapes into few long outlines.

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::limits::Budget;
use super::shapes::Contour;

/// Shapes are merged on a grid of this many steps to a pixel, so that touching is exact.
const STEPS_PER_PIXEL: f64 = 100.0;
/// The limit on a corner's distance from the origin, which keeps it within `i_overlay`'s range.
const MAX_PIXELS: f64 = 5_000_000.0;

/// A point on the grid, as `[x, y]`.
type Corner = [i64; 2];

/// The shapes to merge.
#[derive(Default)]
pub struct Outlines {
    /// Upright rectangles, as their least and greatest corners.
    boxes: Vec<[Corner; 2]>,
    /// The index of the latest box with each top and bottom. A row of solid tiles extends one box.
    latest_boxes: HashMap<[i64; 2], usize>,
    /// The other shapes that have an area, all wound in one direction.
    polygons: Vec<Vec<Corner>>,
    /// The sides of the shapes that have no area, each with its lesser end first.
    segments: Vec<[Corner; 2]>,
}

impl Outlines {
    /// Adds a shape, whose points are in pixels.
    pub fn add(
        &mut self,
        points: impl Iterator<Item = DVec2>,
        is_closed: bool,
        budget: &Budget,
    ) -> Result<(), String> {
        let on_grid = |point: DVec2| {
            let is_near = point.abs().cmple(DVec2::splat(MAX_PIXELS)).all();
            is_near.then(|| (point * STEPS_PER_PIXEL).round().as_i64vec2().to_array())
        };
        let mut corners = points.map(on_grid).collect::<Option<Vec<_>>>().ok_or_else(|| {
            format!("a collision shape does not lie within {MAX_PIXELS} pixels of the origin")
        })?;
        let count = corners.len() as u64;
        let area = if is_closed { doubled_area(&corners) } else { 0 };
        if area == 0 {
            corners.extend(corners.first().copied().filter(|_| is_closed));
            let sides = corners.array_windows().filter(|[from, to]| from != to);
            self.segments.extend(sides.map(|[from, to]| [*from.min(to), *from.max(to)]));
        } else if let Some([least, most]) = as_box(&corners) {
            let row = [least[1], most[1]];
            if let Some([from, to]) = self.latest_boxes.get(&row).map(|at| &mut self.boxes[*at])
                && least[0] <= to[0]
                && most[0] >= from[0]
            {
                (from[0], to[0]) = (from[0].min(least[0]), to[0].max(most[0]));
                return Ok(());
            }
            self.latest_boxes.insert(row, self.boxes.len());
            self.boxes.push([least, most]);
        } else {
            if area < 0 {
                corners.reverse();
            }
            self.polygons.push(corners);
        }
        budget.spend(count)
    }

    /// The outlines, in pixels, from the top down. Each hole in an area has an outline of its own.
    pub fn merged(self) -> Vec<Contour> {
        let boxes = self.boxes.into_iter().map(|[[left, top], [right, bottom]]| {
            vec![[left, top], [right, top], [right, bottom], [left, bottom]]
        });
        let to_library = |[x, y]: Corner| IntPoint::new(x as i32, y as i32);
        let areas: Vec<Vec<IntPoint>> = (boxes.chain(self.polygons))
            .map(|corners| corners.into_iter().map(to_library).collect())
            .collect();
        let union = Overlay::from_subj(&areas).overlay(OverlayRule::Subject, FillRule::NonZero);
        let rings = union.into_iter().flatten().map(|ring| {
            (Vec::from_iter(ring.iter().map(|point| [point.x, point.y].map(i64::from))), true)
        });
        let mut all: Vec<_> = rings.chain(chained(&straightened(self.segments))).collect();
        let reading_order = |[x, y]: &Corner| [*y, *x];
        for (corners, _) in all.iter_mut().filter(|(_, is_closed)| *is_closed) {
            let first = (0..corners.len()).min_by_key(|at| reading_order(&corners[*at]));
            corners.rotate_left(first.unwrap_or(0));
        }
        all.sort_by_key(|(corners, _)| corners.first().map(reading_order));
        let in_pixels = |[x, y]: Corner| DVec2::new(x as f64, y as f64) / STEPS_PER_PIXEL;
        let contour = |(corners, is_closed): (Vec<Corner>, bool)| Contour {
            points: corners.into_iter().map(in_pixels).collect(),
            is_closed,
        };
        all.into_iter().map(contour).collect()
    }
}

fn doubled_area(corners: &[Corner]) -> i128 {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    sides.map(|(from, to)| i128::from(from[0] * to[1] - from[1] * to[0])).sum()
}

/// The least and greatest corners of an area, if it is an upright rectangle.
fn as_box(corners: &[Corner]) -> Option<[Corner; 2]> {
    let [a, b, c, d] = *corners else { return None };
    let is_upright = [[a, b], [b, c], [c, d], [d, a]]
        .iter()
        .all(|[from, to]| from[0] == to[0] || from[1] == to[1]);
    is_upright.then(|| [a.min(b).min(c).min(d), a.max(b).max(c).max(d)])
}

/// Joins the segments that lie on one line, and touch or overlap.
fn straightened(segments: Vec<[Corner; 2]>) -> Vec<[Corner; 2]> {
    let with_line = |[from, to]: [Corner; 2]| {
        let (x, y) = (to[0] - from[0], to[1] - from[1]);
        let (mut divisor, mut rest) = (x.abs(), y.abs());
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let (x, y) = (x / divisor, y / divisor);
        ([x, y, from[0] * y - from[1] * x], [from, to])
    };
    let mut all = Vec::from_iter(segments.into_iter().map(with_line));
    all.sort_unstable();
    all.dedup_by(|(line, [from, to]), (earlier_line, [_, end])| {
        let joins = line == earlier_line && from <= end;
        if joins {
            *end = (*end).max(*to);
        }
        joins
    });
    all.into_iter().map(|(_, segment)| segment).collect()
}

/// Joins segments wherever exactly two of them end. Each chain comes with whether it is closed.
fn chained(segments: &[[Corner; 2]]) -> Vec<(Vec<Corner>, bool)> {
    let mut ends = BTreeMap::<Corner, Vec<usize>>::new();
    for (index, segment) in segments.iter().enumerate() {
        segment.iter().for_each(|end| ends.entry(*end).or_default().push(index));
    }
    let (mut is_used, mut chains) = (vec![false; segments.len()], Vec::new());
    // Open chains come first, so that only rings are left for the second round.
    let loose = ends.iter().filter(|(_, meeting)| meeting.len() != 2);
    for (start, meeting) in loose.chain(&ends) {
        for first in meeting {
            let (mut corners, mut at, mut next) = (vec![*start], *start, Some(*first));
            while let Some(index) = next.filter(|index| !is_used[*index]) {
                is_used[index] = true;
                let [from, to] = segments[index];
                at = if at == from { to } else { from };
                corners.push(at);
                next = match ends[&at][..] {
                    [one, other] => Some(if one == index { other } else { one }),
                    _ => None,
                };
            }
            if corners.len() > 1 {
                let is_closed = corners.pop_if(|last| last == start).is_some();
                chains.push((corners, is_closed));
            }
        }
    }
    chains
}
