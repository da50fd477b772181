//! Chooses where a fleeing actor runs to.

use glam::DVec2;
use greenroom_model::units::{Degrees, Metres};

use super::Walker;
use crate::geometry::Segment;
use crate::navigation::{AT_A_POINT, find_path};
use crate::{Body, Spot};

/// Finds a reachable spot that is far enough from the threat, as directly away from it as possible.
/// Indoors, or if the path to that spot passes the threat, a nearby door on the actor's side is
/// preferred. The fallbacks are any door, and then the furthest spot in a straight line, if that is
/// better than staying.
pub(super) fn flee_destination(
    walker: &Walker<'_>,
    threat: Spot,
    distance: Metres,
) -> Option<Spot> {
    const TURNS: [f64; 12] = [0., 30., -30., 60., -60., 90., -90., 120., -120., 150., -150., 180.];
    let (Body { spot: here, facing, .. }, static_world) =
        (walker.body(), &walker.world.static_world);
    let (geometry, on_this_map) = (&static_world.maps[here.map], |at| Spot { at, ..*here });
    let walls = static_world.walls(here.map);
    let away =
        (here.at - threat.at).normalize_or(facing.direction()) * (distance.0 + 2.0 * AT_A_POINT);
    let ways = TURNS.map(|turn| away.rotate(Degrees(turn).direction()));
    // The spot beyond the nearest wanted door that leads far enough.
    let by_door = |is_wanted: &dyn Fn(Spot) -> bool| {
        let mut doors =
            Vec::from_iter(static_world.open_exits(here.map).filter(|door| is_wanted(door.spot)));
        doors.sort_by(|a, b| here.distance(a.spot).total_cmp(&here.distance(b.spot)));
        doors.into_iter().find_map(|door| {
            let exit = static_world.markers[door.to]?.spot;
            let serves = exit.distance(threat) >= distance.0;
            (serves && find_path(walls, here.at, door.spot.at).is_some()).then_some(exit)
        })
    };
    let mut far_enough = ways.iter().map(|way| threat.at + way);
    let in_the_open = far_enough.find_map(|at| Some((at, find_path(walls, here.at, at)?)));
    let passes_the_threat = in_the_open.as_ref().is_some_and(|(_, path)| {
        let (points, gap) = ([&[here.at], &path[..]].concat(), here.distance(threat));
        Segment::chain(&points, false).any(|leg| leg.distance(threat.at) < gap / 2.0)
    });
    let is_handy = |door| {
        (geometry.interior || passes_the_threat)
            && here.distance(door) < distance.0.min(threat.distance(door))
    };
    let in_plain_reach = |way: &DVec2| {
        let mut nearer =
            [1.0, 0.5, 0.25, 0.125, 0.0625].into_iter().map(|share| here.at + way * share);
        nearer.find(|at| walls.is_passable(Segment::new(here.at, *at))).map(on_this_map)
    };
    let corner = || {
        (ways.iter().filter_map(in_plain_reach))
            .max_by(|a, b| a.distance(threat).total_cmp(&b.distance(threat)))
            .filter(|spot| spot.distance(threat) > here.distance(threat) + AT_A_POINT)
    };
    let beyond_a_door = || {
        let mut far_enough = ways.iter().map(|way| on_this_map(threat.at + way));
        by_door(&|_| true).or_else(|| far_enough.find(|spot| static_world.has_path(*here, *spot)))
    };
    by_door(&is_handy)
        .or(in_the_open.map(|(at, _)| on_this_map(at)))
        .or_else(beyond_a_door)
        .or_else(corner)
}
