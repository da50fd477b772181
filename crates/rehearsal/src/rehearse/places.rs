//! Finds places, and writes places and actors as the text of a cue.

use glam::DVec2;
use greenroom_director::Value;
use greenroom_director::handles::{ActorIx, MapIx, RegionIx};
use greenroom_director::stage::Place;
use greenroom_model::units::{Degrees, EXTENT};
use greenroom_world::geometry::polygon_contains;
use greenroom_world::{Spot, World};

use crate::format::rounded;

/// How a cue names an actor. Returns `None` for an actor who is not in the world.
pub(super) fn id_of(actor: ActorIx, world: &World) -> Option<&str> {
    world.body(actor).map(|_| world.static_world().program().name_in_cues(actor))
}

pub(crate) fn point(at: DVec2) -> String {
    let at = at.clamp(DVec2::splat(-EXTENT), DVec2::splat(EXTENT));
    format!("point({}, {})", rounded(at.x), rounded(at.y))
}

/// A marker of a map, or else an actor on it.
pub(crate) fn landmark(map: MapIx, world: &World) -> Option<Place> {
    let markers = world
        .static_world()
        .program()
        .names
        .markers
        .iter()
        .map(|(marker, _)| Place::Marker(marker));
    let actors = world.bodies().map(|(actor, _)| actor);
    let mut places = markers.chain(actors.map(Place::Actor));
    places.find(|place| world.locate(*place, map).is_some_and(|spot| spot.map == map))
}

/// The commands that put the player somewhere.
pub(super) fn bring_player(to: Place, world: &World) -> Option<String> {
    let here = world.player()?.1.spot.map;
    let spot = world.locate(to, here)?;
    match to {
        Place::Actor(actor) if let Some(id) = id_of(actor, world) => {
            Some(format!("teleport(player, {id})"))
        }
        Place::Marker(_) => Some(format!(
            "teleport(player, {})",
            Value::Place(to).to_portable(world.static_world().program())
        )),
        _ if spot.map == here => Some(format!("teleport(player, {})", point(spot.at))),
        // A point is on the map of whoever goes there, so the player first goes to that map.
        _ => {
            let arrival = bring_player(landmark(spot.map, world)?, world)?;
            Some(format!("{arrival}; teleport(player, {})", point(spot.at)))
        }
    }
}

/// A spot at `distance` that no wall hides, as near to `heading` as possible, or else a nearer
/// spot.
pub(crate) fn open_spot(from: Spot, distance: f64, heading: Degrees, world: &World) -> Spot {
    const TURNS: [f64; 8] = [0., 45., -45., 90., -90., 135., -135., 180.];
    let spots = [1.0, 0.5, 0.25].into_iter().flat_map(|share| {
        TURNS.map(|turn| from.at + Degrees(heading.0 + turn).direction() * distance * share)
    });
    let at = { spots }.find(|at| world.static_world().is_passable(from, *at)).unwrap_or(from.at);
    Spot { at, ..from }
}

/// A spot in a region of any shape, near its middle.
pub(crate) fn within(region: RegionIx, world: &World) -> Option<Spot> {
    let (map, corners) = world.static_world().region(region)?;
    let centre = corners.iter().sum::<DVec2>() / corners.len() as f64;
    // Each polygon has a corner whose triangle with its neighbours lies inside it.
    let corner = |n: usize| corners[n % corners.len()];
    let ears = (0..corners.len()).map(|n| (corner(n) + corner(n + 1) + corner(n + 2)) / 3.0);
    let at = [centre].into_iter().chain(ears).find(|at| polygon_contains(corners, *at))?;
    Some(Spot { map, at })
}
