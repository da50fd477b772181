//! The walls of a map, as a cutscene's camera and cast meet them. The world has a faster index of
//! walls, but a game with its own world does not link that.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use glam::{DVec2, DVec3};
use greenroom_model::Doorway;
use greenroom_model::definitions::{Door, Map};

use crate::geometry::{CLEARANCE, Segment, TOLERANCE};

/// The search for a way gives up after it has tried this many corners.
const MOST_CORNERS: usize = 4000;
/// How thick a wall is in a camera's picture, in metres.
pub const WALL_THICKNESS: f64 = 0.2;

/// The walls of one map, with a gap at each doorway that is unlocked at the start.
#[derive(Debug, Default)]
pub struct Scenery {
    sides: Vec<Side>,
}

/// One straight piece of a wall.
#[derive(Debug)]
struct Side {
    segment: Segment,
    height: f64,
}

impl Scenery {
    /// The walls as they are when a game begins, so a locked door is shut.
    pub fn of(map: &Map) -> Self {
        Self::with_open(map, |door| !door.locked)
    }

    /// The walls with every doorway open.
    pub fn unlocked(map: &Map) -> Self {
        Self::with_open(map, |_| true)
    }

    fn with_open(map: &Map, is_open: fn(&Door) -> bool) -> Self {
        let open = map.doors.iter().filter(|door| is_open(door));
        let open = Vec::from_iter(open.filter_map(|door| map.doorway(door)));
        let mut sides = Vec::new();
        for wall in &map.walls {
            let pieces = wall.sides().flat_map(|side| Doorway::pieces(side, &open));
            let height = wall.height().0;
            sides.extend(pieces.map(|[from, to]| Side { segment: Segment::new(from, to), height }));
        }
        Self { sides }
    }

    /// The points of a walk round a map's walls. A frame does not depend on which doors have been
    /// unlocked, so the walk uses a door that starts locked only if there is no other way.
    pub fn walk(map: &Map, start: DVec2, goal: DVec2) -> Option<Vec<DVec2>> {
        let has_locks = map.doors.iter().any(|door| door.locked);
        let through_locks = || has_locks.then(|| Self::unlocked(map).way(start, goal))?;
        Self::of(map).way(start, goal).or_else(through_locks)
    }

    fn near(&self, line: Segment) -> impl Iterator<Item = (usize, &Side)> {
        let (low, high) = (line.from.min(line.to) - CLEARANCE, line.from.max(line.to) + CLEARANCE);
        self.sides.iter().enumerate().filter(move |(_, Side { segment, .. })| {
            segment.from.max(segment.to).cmpge(low).all()
                && segment.from.min(segment.to).cmple(high).all()
        })
    }

    /// Whether a wall stands between a camera and a point.
    pub fn hides(&self, eye: DVec3, point: DVec3) -> bool {
        let line = Segment::new(eye.truncate(), point.truncate());
        self.near(line).any(|(_, side)| {
            let crossing = line.crossing(side.segment).filter(|along| *along < 1.0 - TOLERANCE);
            crossing.is_some_and(|along| eye.lerp(point, along).z < side.height)
        })
    }

    /// Whether a point is inside a wall.
    pub fn encloses(&self, point: DVec3) -> bool {
        let at = point.truncate();
        self.near(Segment::new(at, at)).any(|(_, side)| {
            point.z < side.height && side.segment.distance(at) < WALL_THICKNESS / 2.0
        })
    }

    /// Whether a walk passes through a wall. It may begin or end at one.
    pub fn is_crossed_by(&self, way: Segment) -> bool {
        let mut crossings = self.near(way).filter_map(|(_, side)| way.crossing(side.segment));
        crossings.any(|along| along > TOLERANCE && along < 1.0 - TOLERANCE)
    }

    /// The points of the shortest way round the walls, from `start` to `goal` and with both.
    fn way(&self, start: DVec2, goal: DVec2) -> Option<Vec<DVec2>> {
        // Each corner has the metres that lead to it, and the corner before it.
        let mut corners: Vec<(DVec2, f64, Option<usize>)> = vec![(start, 0.0, None)];
        let (mut open, mut tried) = (BinaryHeap::from([Reverse((0, 0))]), HashSet::new());
        while let Some(Reverse((_, corner))) = open.pop().filter(|_| tried.len() < MOST_CORNERS) {
            let (at, walked, _) = corners[corner];
            if at == goal {
                let back = std::iter::successors(Some(corner), |corner| corners[*corner].2);
                let mut way = Vec::from_iter(back.map(|corner| corners[corner].0));
                way.reverse();
                return Some(way);
            } else if tried.insert(at.to_array().map(f64::to_bits)) {
                for next in self.onward(at, goal) {
                    let walked = walked + at.distance(next);
                    let millimetres = ((walked + next.distance(goal)) * 1000.0) as u64;
                    open.push(Reverse((millimetres, corners.len())));
                    corners.push((next, walked, Some(corner)));
                }
            }
        }
        None
    }

    /// The goal if it is in plain reach, and otherwise the ways round whatever is in the way.
    fn onward(&self, from: DVec2, goal: DVec2) -> Vec<DVec2> {
        let (mut aims, mut met, mut reachable) = (vec![goal], HashSet::new(), Vec::new());
        while let Some(aim) = aims.pop() {
            let way = Segment::new(from, aim);
            let blocking = self.near(way).filter_map(|(number, side)| {
                // A walk may begin or end nearer to a wall than actors otherwise come.
                let at_goal = if aim == goal { side.segment.distance(goal) } else { CLEARANCE };
                let room = side.segment.distance(from).min(at_goal).min(CLEARANCE);
                let (gap, along) = way.approach(side.segment);
                (gap < room - TOLERANCE).then_some((along, number))
            });
            match blocking.min_by(|one, other| one.0.total_cmp(&other.0)) {
                None => reachable.push(aim),
                Some((_, side)) if met.insert(side) => {
                    aims.extend(self.sides[side].segment.ways_around());
                }
                Some(_) => {}
            }
        }
        reachable
    }
}
