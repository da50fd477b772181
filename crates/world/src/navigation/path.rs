//! The shortest way around walls, by A* over their corners. No graph is built beforehand: from
//! each corner the search aims at the goal, and learns only of the walls that are in the way.

use glam::DVec2;
use greenroom_model::units::Degrees;
use pathfinding::directed::astar::astar;

use super::AT_A_POINT;
use super::walls::Walls;
use crate::geometry::Segment;

/// A point that can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Corner([u64; 2]);

impl Corner {
    fn new(point: DVec2) -> Self {
        Self(point.to_array().map(f64::to_bits))
    }

    fn point(self) -> DVec2 {
        self.0.map(f64::from_bits).into()
    }
}

/// Converts a length to an integer cost, which compares the same on every machine.
pub(super) fn millimetres(metres: f64) -> u64 {
    (metres * 1000.0).ceil() as u64
}

/// The points to walk through, ending at `goal` or, if that is too near a wall, beside it.
pub fn find_path(walls: &Walls, start: DVec2, goal: DVec2) -> Option<Vec<DVec2>> {
    if walls.is_passable(Segment::new(start, goal)) {
        return Some(vec![goal]);
    }
    let ends = if walls.has_room(goal) { vec![goal] } else { standing_room(walls, goal) };
    let is_shut_in = |at| ends.iter().all(|end| walls.shut_off(at, *end)) && walls.has_room(at);
    if ends.is_empty() || is_shut_in(start) {
        return None;
    }
    // An actor who starts too near a wall may step away from it into either enclosure.
    let is_cramped = !walls.has_room(start);
    let (corners, _) = astar(
        &Corner::new(start),
        |corner| match corner.point() {
            at if is_cramped && is_shut_in(at) => Vec::new(),
            at => onward(walls, at, &ends),
        },
        |corner| millimetres((corner.point().distance(goal) - AT_A_POINT).max(0.0)),
        |corner| ends.contains(&corner.point()),
    )?;
    Some(corners.into_iter().skip(1).map(Corner::point).collect())
}

/// Points that are near enough to `goal`, far enough from the walls, and on its side of them.
fn standing_room(walls: &Walls, goal: DVec2) -> Vec<DVec2> {
    const DIRECTIONS: u32 = 16;
    let around = (0..DIRECTIONS).map(|step| Degrees(f64::from(step * 360) / f64::from(DIRECTIONS)));
    around
        .map(|angle| goal + angle.direction() * (AT_A_POINT - 0.02))
        .filter(|point| {
            walls.has_room(*point) && !walls.lies_across(Segment::new(goal, *point), true)
        })
        .collect()
}

fn onward(walls: &Walls, from: DVec2, ends: &[DVec2]) -> Vec<(Corner, u64)> {
    let (mut aims, mut met, mut reachable) = (ends.to_vec(), Vec::new(), Vec::new());
    while let Some(aim) = aims.pop() {
        match walls.first_in_the_way(Segment::new(from, aim)) {
            None => reachable.push((Corner::new(aim), millimetres(from.distance(aim)))),
            Some(side) if !met.contains(&side.number) => {
                met.push(side.number);
                aims.extend(side.segment.ways_around());
            }
            Some(_) => {}
        }
    }
    reachable
}
