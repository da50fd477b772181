//! Takes the player somewhere on foot. The player keeps out of the regions that would set off a
//! trigger, if there is a way round.

use glam::DVec2;
use greenroom_director::Value;
use greenroom_director::handles::{ActorIx, RegionIx};
use greenroom_director::stage::{Interactable, Place};
use greenroom_model::units::{Degrees, Ticks};
use greenroom_world::geometry::{Segment, polygon_contains};
use greenroom_world::navigation::find_path;
use greenroom_world::{Spot, World};

use super::moves::Errand;
use super::outline::Cause;
use super::playing::{Fidelity, Play};
use crate::rehearse::places::{open_spot, point, within};

/// How far the player keeps from a region when going round it, or goes past a limit, in metres.
const MARGIN: f64 = 1.0;
/// A walk is over when the player has stood still for this long.
const STANDSTILL: Ticks = Ticks(20);
/// No walk lasts longer than this.
const LONGEST_WALK: Ticks = Ticks(72_000);

/// Whether the player is in a region.
pub(super) fn is_inside(region: RegionIx, world: &World) -> bool {
    world.player().is_some_and(|(_, body)| contains(region, body.spot, world))
}

fn contains(region: RegionIx, spot: Spot, world: &World) -> bool {
    let outline = world.static_world().region(region);
    outline.is_some_and(|(map, corners)| map == spot.map && polygon_contains(corners, spot.at))
}

/// The spots at a distance around a centre, in sixteen directions.
fn ring(centre: Spot, radius: f64) -> impl Iterator<Item = Spot> {
    let heading = |turn: u8| Degrees(22.5 * f64::from(turn)).direction();
    (0..16).map(move |turn| Spot { at: centre.at + heading(turn) * radius, ..centre })
}

/// A polygon whose corners lie a margin further from its middle.
fn widened(corners: &[DVec2]) -> Vec<DVec2> {
    let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
    corners.iter().map(|corner| corner + (corner - middle).normalize_or_zero() * MARGIN).collect()
}

impl Play<'_> {
    fn here(&self) -> Option<Spot> {
        Some(self.world().player()?.1.spot)
    }

    /// The nearest of some spots that the player can walk to.
    fn nearest(&self, spots: impl Iterator<Item = Spot>) -> Option<Spot> {
        let (here, mut spots) = (self.here()?, Vec::from_iter(spots));
        spots.sort_by(|one, other| here.distance(*one).total_cmp(&here.distance(*other)));
        let layout = self.world().static_world();
        spots
            .into_iter()
            .find(|it| layout.walls(it.map).has_room(it.at) && layout.has_path(here, *it))
    }

    /// Goes to where the player can talk to an actor, or use a door or a marker.
    pub fn approach(&mut self, target: Interactable) -> Option<()> {
        let (world, here) = (self.world(), self.here()?);
        let (there, is_in_reach) = (world.spot_of_target(target)?, |world: &World| {
            world.player().is_some_and(|(_, body)| world.can_reach_from(body.spot, target))
        });
        if is_in_reach(world) {
            return Some(());
        }
        let place = match target {
            // A locked door is part of its wall, so the player stops on one side of it.
            Interactable::Door(_) => {
                let around = ring(there, 0.8).chain(ring(there, 1.5));
                self.nearest(around.filter(|spot| world.can_reach_from(*spot, target)))?.into()
            }
            _ if !world.static_world().has_path(here, there) => {
                let around = ring(there, 1.5).chain(ring(there, 2.4));
                self.nearest(around.filter(|spot| world.can_reach_from(*spot, target)))?.into()
            }
            Interactable::Actor(actor) => Place::Actor(actor),
            Interactable::Marker(marker) => Place::Marker(marker),
        };
        let is_uneventful = self.mover.fidelity == Fidelity::Simplified
            && self.is_quiet()
            && self.mover.slice.near_questions(self.from).next().is_none();
        if is_uneventful && let Some(name) = self.name_of(place) {
            return self.cue(format!("teleport(player, {name})"));
        }
        self.travel(place, &|_| false)?;
        // An actor may have been reached through a wall, which the player must still go round.
        if !is_in_reach(self.world()) {
            self.travel(self.world().spot_of_target(target)?.into(), &is_in_reach)?;
        }
        Some(())
    }

    /// Enters or leaves a region. A player who is on the far side already comes back first.
    pub fn cross(&mut self, region: RegionIx, is_entering: bool) -> Option<()> {
        if is_inside(region, self.world()) == is_entering {
            self.cross(region, !is_entering)?;
        }
        let goal = if is_entering { self.spot_in(region) } else { self.spot_outside(region) };
        let has_crossed = |world: &World| is_inside(region, world) == is_entering;
        self.travel(goal?.into(), &has_crossed)?;
        has_crossed(self.world()).then_some(())
    }

    fn spot_in(&self, region: RegionIx) -> Option<Spot> {
        let (world, middle) = (self.world(), within(region, self.world())?);
        let corners = world.static_world().region(region)?.1.iter();
        let edges =
            corners.map(|at| Spot { at: at.move_towards(middle.at, 1.5 * MARGIN), ..middle });
        let others = edges.filter(|spot| contains(region, *spot, world));
        self.nearest([middle].into_iter()).or_else(|| self.nearest(others))
    }

    fn spot_outside(&self, region: RegionIx) -> Option<Spot> {
        let (world, here) = (self.world(), self.here()?);
        let sides = Segment::chain(world.static_world().region(region)?.1, true);
        let beyond = sides.flat_map(|side| {
            let across = side.vector().perp().normalize_or_zero() * 1.5 * MARGIN;
            [0.1, 0.5, 0.9]
                .into_iter()
                .flat_map(move |along| [across, -across].map(|it| side.at(along) + it))
        });
        let exits = world.static_world().exits(here.map);
        let exits = exits.filter_map(|(marker, _)| world.locate(Place::Marker(marker), here.map));
        let spots = beyond.map(|at| Spot { at, ..here }).chain(exits);
        self.nearest(spots.filter(|spot| !contains(region, *spot, world)))
    }

    pub fn run_errand(&mut self, errand: Errand) -> Option<()> {
        let (world, here) = (self.world(), self.here()?);
        let place = match errand {
            Errand::To(Place::Marker(marker)) | Errand::Out(marker, _) | Errand::OneWay(marker) => {
                Place::Marker(marker)
            }
            Errand::To(place) => {
                let there = world.locate(place, here.map)?;
                let around = [1.5, 3.0, 6.0].into_iter().flat_map(|radius| ring(there, radius));
                let mut spots = [there].into_iter().chain(around);
                spots.find(|spot| world.static_world().has_path(here, *spot))?.into()
            }
            Errand::Into(region) => self.spot_in(region)?.into(),
            Errand::AwayFrom(place, metres) => {
                let centre = world.locate(place, here.map)?;
                let exits = world.static_world().exits(centre.map);
                let exits =
                    exits.filter_map(|(marker, _)| world.locate(Place::Marker(marker), here.map));
                let further = ring(centre, metres + MARGIN).chain(exits);
                self.nearest(further.filter(|spot| spot.distance(centre) > metres))?.into()
            }
            Errand::InFrontOf(actor) => {
                let (there, body) =
                    (world.locate(Place::Actor(actor), here.map)?, world.body(actor)?);
                open_spot(there, 2.0, body.facing, world).into()
            }
        };
        self.travel(place, &|_| false)
    }

    /// Throws a can to one side of an actor.
    pub fn distract(&mut self, actor: ActorIx) -> Option<()> {
        let (world, here) = (self.world(), self.here()?);
        let there = world.locate(Place::Actor(actor), here.map).filter(|it| it.map == here.map)?;
        let aim = open_spot(there, 3.0, world.body(actor)?.facing, world);
        self.cue(format!("throw_decoy(player, {})", point(aim.at)))
    }

    /// A place as a cue writes it. A point on another map cannot be written.
    fn name_of(&self, place: Place) -> Option<String> {
        match place {
            Place::Point { map, at } => {
                map.is_none_or(|it| Some(it) == self.here().map(|own| own.map)).then(|| point(at))
            }
            named => Some(
                Value::Place(named).to_portable(self.simulation.director().program()).to_string(),
            ),
        }
    }

    /// Runs to a place, and stops early if `is_there`.
    fn travel(&mut self, to: Place, is_there: &dyn Fn(&World) -> bool) -> Option<()> {
        let (world, here) = (self.world(), self.here()?);
        let there =
            world.locate(to, here.map).filter(|it| world.static_world().has_path(here, *it))?;
        if there.map != here.map {
            let markers = self.simulation.director().program().names.markers.iter();
            let is_on_the_way = |marker: &Place| {
                let spot = world.locate(*marker, here.map).filter(|spot| spot.map == there.map);
                let layout = world.static_world();
                spot.is_some_and(|spot| layout.has_path(here, spot) && layout.has_path(spot, there))
            };
            let first = markers.map(|(marker, _)| Place::Marker(marker)).find(is_on_the_way);
            let has_arrived =
                |world: &World| world.player().is_some_and(|(_, it)| it.spot.map == there.map);
            self.run_to(first.unwrap_or(to), &has_arrived)?;
            if is_there(self.world()) || !has_arrived(self.world()) {
                return Some(());
            }
        }
        for at in self.detour(there).unwrap_or_default() {
            self.run_to(Place::Point { map: None, at }, is_there)?;
        }
        if is_there(self.world()) { Some(()) } else { self.run_to(to, is_there) }
    }

    /// The corners of a way round the regions that the direct way would cross.
    fn detour(&self, there: Spot) -> Option<Vec<DVec2>> {
        let (world, here, slice) = (self.world(), self.here()?, self.mover.slice);
        let regions = self.from.events.iter().filter_map(|event| match &slice.events[*event].1 {
            Cause::Cross(region) => self.simulation.director().program().names.regions.find(region),
            _ => None,
        });
        let holds_an_end =
            |corners: &[DVec2]| [here.at, there.at].iter().any(|at| polygon_contains(corners, *at));
        let outlines = regions.filter_map(|region| world.static_world().region(region));
        let avoided = outlines.filter(|(map, corners)| *map == here.map && !holds_an_end(corners));
        let avoided = avoided.map(|(_, own)| {
            Some(widened(own)).filter(|it| !holds_an_end(it)).unwrap_or(own.to_vec())
        });
        let avoided = Some(Vec::from_iter(avoided)).filter(|all| !all.is_empty())?;
        let walls = world.static_world().walls(here.map);
        let direct = [vec![here.at], find_path(walls, here.at, there.at)?].concat();
        let crosses = |leg: Segment| {
            avoided
                .iter()
                .flat_map(|it| Segment::chain(it, true))
                .any(|side| leg.crossing(side).is_some())
        };
        if !Segment::chain(&direct, false).any(crosses) {
            return None;
        }
        let mut way = find_path(&walls.with_polygons(&avoided), here.at, there.at)?;
        way.pop();
        Some(way)
    }

    fn run_to(&mut self, to: Place, is_there: &dyn Fn(&World) -> bool) -> Option<()> {
        self.cue(format!("run(player, {})", self.name_of(to)?))?;
        let (mut spot, mut still) = (self.here()?, Ticks::ZERO);
        for _ in 0..LONGEST_WALK.0 {
            if is_there(self.world()) || still > STANDSTILL {
                break;
            }
            self.step()?;
            let body = self.world().player()?.1;
            if !body.has_order() {
                return Some(());
            }
            let is_held = self.simulation.director().showing().is_some();
            let has_moved = std::mem::replace(&mut spot, body.spot) != body.spot;
            still = if has_moved || is_held { Ticks::ZERO } else { still + Ticks::ONE };
        }
        self.cue("halt(player)")
    }
}
