//! The walls of one map, and what they stop.

use std::sync::OnceLock;

use glam::DVec2;
use greenroom_model::Doorway;
use greenroom_model::definitions::Wall;
use rstar::{AABB, RTree, RTreeObject, SelectionFunction};

use super::barriers::Barriers;
pub use crate::geometry::CLEARANCE;
use crate::geometry::{Segment, TOLERANCE};

/// One straight piece of a wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    /// The side's index among the map's sides, which breaks ties whatever the R-tree's order.
    pub number: u32,
    pub segment: Segment,
    pub low: bool,
}

impl RTreeObject for Side {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        self.segment.surroundings()
    }
}

/// Something that has a place in an R-tree of walls.
pub(super) trait Surroundings {
    /// The bounding box, widened by the clearance that actors keep.
    fn surroundings(self) -> AABB<[f64; 2]>;
}

impl Surroundings for Segment {
    fn surroundings(self) -> AABB<[f64; 2]> {
        let Self { from, to } = self;
        AABB::from_corners((from.min(to) - CLEARANCE).into(), (from.max(to) + CLEARANCE).into())
    }
}

/// Selects the boxes that a segment passes through: for a long diagonal, far fewer than its own box holds.
pub(super) struct Along(pub Segment);

impl<T: RTreeObject<Envelope = AABB<[f64; 2]>>> SelectionFunction<T> for Along {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 2]>) -> bool {
        let (low, high) = (DVec2::from(envelope.lower()), DVec2::from(envelope.upper()));
        let (half_box, half_line) = ((high - low) / 2.0, self.0.vector() / 2.0);
        let offset = self.0.at(0.5) - (low + high) / 2.0;
        offset.abs().cmple(half_box + half_line.abs()).all()
            && offset.perp_dot(half_line).abs() <= half_box.dot(half_line.perp().abs())
    }

    fn should_unpack_leaf(&self, leaf: &T) -> bool {
        SelectionFunction::<T>::should_unpack_parent(self, &leaf.envelope())
    }
}

/// The walls of one map, in an R-tree.
#[derive(Debug, Default)]
pub struct Walls {
    sides: RTree<Side>,
    /// The barriers, which are computed when a path is first blocked.
    barriers: OnceLock<Barriers>,
}

impl Walls {
    pub fn new(walls: &[Wall]) -> Self {
        Self::with_doorways(walls, &[])
    }

    /// The walls with a gap at each of the `open` doorways.
    pub fn with_doorways(walls: &[Wall], open: &[Doorway]) -> Self {
        let mut sides = Vec::new();
        for wall in walls {
            for [from, to] in wall.sides().flat_map(|side| Doorway::pieces(side, open)) {
                let segment = Segment::new(from, to);
                sides.push(Side { number: sides.len() as u32, segment, low: wall.low });
            }
        }
        Self { sides: RTree::bulk_load(sides), barriers: OnceLock::new() }
    }

    /// These walls, and a low wall round each polygon.
    #[must_use]
    pub fn with_polygons(&self, polygons: &[Vec<DVec2>]) -> Self {
        let mut sides = Vec::from_iter(self.sides.iter().cloned());
        for segment in polygons.iter().flat_map(|corners| Segment::chain(corners, true)) {
            sides.push(Side { number: sides.len() as u32, segment, low: true });
        }
        Self { sides: RTree::bulk_load(sides), barriers: OnceLock::new() }
    }

    fn near(&self, line: Segment) -> impl Iterator<Item = &Side> {
        self.sides.locate_with_selection_function(Along(line))
    }

    /// The first side that an actor would come too near on its way. One that starts too near a
    /// side may stay as near, so that it can get away.
    pub(crate) fn first_in_the_way(&self, way: Segment) -> Option<&Side> {
        let blocking = self.near(way).filter_map(|side| {
            let (gap, along) = way.approach(side.segment);
            (gap < side.segment.distance(way.from).min(CLEARANCE) - TOLERANCE)
                .then_some((along, side))
        });
        let first = blocking.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.number.cmp(&b.1.number)));
        first.map(|(_, side)| side)
    }

    pub fn is_passable(&self, way: Segment) -> bool {
        self.first_in_the_way(way).is_none()
    }

    /// Whether an actor may stand at `point`.
    pub fn has_room(&self, point: DVec2) -> bool {
        self.near(Segment::new(point, point))
            .all(|side| side.segment.distance(point) >= CLEARANCE - TOLERANCE)
    }

    /// Whether there is surely no way between two points that have room.
    pub fn shut_off(&self, one: DVec2, other: DVec2) -> bool {
        self.barriers.get_or_init(|| Barriers::of(&self.sides)).part(Segment::new(one, other))
    }

    /// How far along the line each wall lies across it. A low one counts only if `low_too`.
    fn crossings(&self, line: Segment, low_too: bool) -> impl Iterator<Item = f64> {
        let sides = self.near(line).filter(move |side| low_too || !side.low);
        sides.filter_map(move |side| line.crossing(side.segment)).filter(|along| *along > TOLERANCE)
    }

    /// Whether a wall lies across the line. A low one counts only if `low_too`.
    pub fn lies_across(&self, line: Segment, low_too: bool) -> bool {
        self.crossings(line, low_too).next().is_some()
    }

    /// How far along the line, from 0 to 1, the first wall lies across it.
    pub fn first_across(&self, line: Segment, low_too: bool) -> Option<f64> {
        self.crossings(line, low_too).min_by(f64::total_cmp)
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = &Side> {
        self.sides.iter()
    }

    pub(crate) fn sides_within(&self, centre: DVec2, radius: f64) -> impl Iterator<Item = &Side> {
        let square = AABB::from_corners((centre - radius).into(), (centre + radius).into());
        let sides = self.sides.locate_in_envelope_intersecting(square);
        sides.filter(move |side| side.segment.distance(centre) <= radius)
    }

    /// Where an actor ends up who tries to go this way: at its end, along a wall, or where it is.
    pub(crate) fn slide(&self, way: Segment) -> DVec2 {
        let Some(side) = self.first_in_the_way(way) else { return way.to };
        let outward =
            (way.from - side.segment.at(side.segment.project(way.from))).normalize_or_zero();
        let along = Segment::new(way.from, way.to - outward * way.vector().dot(outward));
        if self.is_passable(along) { along.to } else { way.from }
    }
}
