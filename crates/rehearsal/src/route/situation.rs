//! The state of a level after the player has used some things, and what the player can do next.
//! The player is disabled here and moves by teleport, so the guards are never disturbed.

use glam::DVec2;
use greenroom_director::handles::{DoorIx, MapIx, RegionIx};
use greenroom_director::stage::{Interactable, Place, REACH};
use greenroom_director::{Event, Value};
use greenroom_model::language::Command;
use greenroom_model::units::{Degrees, Seconds};
use greenroom_world::geometry::{Segment, polygon_contains};
use greenroom_world::navigation::{Walls, find_path};
use greenroom_world::{Simulation, Spot, World};

use super::orders::{Order, actor, command};
use super::start::Start;

/// The moments of a forecast, in seconds. They are uneven, so that they fit no patrol's rhythm.
const FORECAST: [f64; 12] = [0.0, 2.0, 5.0, 9.0, 15.0, 22.0, 30.0, 39.0, 49.0, 60.0, 72.0, 85.0];
/// A walk ends half a metre short, so the player aims for a place this near to what it will use.
pub(super) const SURE_REACH: f64 = REACH - 0.6;

/// One thing that a plan has the player do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    Use(Interactable),
    /// Step into a region that has a trigger.
    Enter(RegionIx),
    /// Reach the goal.
    Arrive,
}

/// A state of the level, with a forecast of how it goes on if the player does nothing.
pub(super) struct Situation {
    /// Where the player has come to.
    pub spot: Spot,
    pub forecast: Vec<Simulation>,
    /// The position in the forecast at which the fewest doors are locked.
    most_open: usize,
}

impl Situation {
    pub fn new(mut simulation: Simulation, spot: Spot, start: &Start<'_>) -> Self {
        let (begins, mut trace) = (simulation.now(), Vec::new());
        simulation.step([&[command(Command::Disable, [actor(start.player)])][..]], &mut trace);
        let forecast = Vec::from_iter(FORECAST.map(|seconds| {
            while simulation.now() < begins + Seconds(seconds).ticks() {
                simulation.step([], &mut trace);
            }
            simulation.clone()
        }));
        let locked = |at: &usize| locked_doors(forecast[*at].world(), spot.map).len();
        Self { spot, most_open: (0..forecast.len()).min_by_key(locked).unwrap_or(0), forecast }
    }

    /// The world when it is most open.
    pub fn world(&self) -> &World {
        self.forecast[self.most_open].world()
    }

    pub fn walls(&self) -> &Walls {
        walls(self.world(), self.spot.map)
    }

    /// The errands on the player's map that may change something.
    pub fn errands(&self, start: &Start<'_>) -> Vec<Errand> {
        let (names, world) = (&start.run.program().names, self.world());
        let usable =
            self.forecast.iter().flat_map(|own| own.director().usable_markers(own.world()));
        let mut markers = Vec::from_iter(usable);
        markers.sort_unstable();
        markers.dedup();
        let (layout, first) = (world.static_world(), self.forecast[0].world().static_world());
        let doors = layout.doors_of(self.spot.map);
        let doors = doors.filter(|(door, own)| own.to.is_some() || first.is_locked(*door));
        let doors = doors.map(|(door, _)| Interactable::Door(door));
        let uses = markers.into_iter().map(Interactable::Marker).chain(doors).filter(|target| {
            world.spot_of_target(*target).is_some_and(|spot| spot.map == self.spot.map)
        });
        let regions = names.regions.iter().map(|(region, _)| region).filter(|region| {
            world.static_world().region(*region).is_some_and(|(map, _)| map == self.spot.map)
        });
        uses.map(Errand::Use).chain(regions.map(Errand::Enter)).collect()
    }

    /// A way from the player's spot to a place where the errand can be done, if there is one.
    pub fn path_to(&self, errand: Errand, start: &Start<'_>) -> Option<Vec<DVec2>> {
        let (world, walls) = (self.world(), self.walls());
        let places = match errand {
            Errand::Arrive if start.goal_spot.map == self.spot.map => vec![start.goal_spot.at],
            Errand::Arrive => Vec::new(),
            Errand::Use(target) => {
                let centre = world.spot_of_target(target)?.at;
                let ring = |radius| {
                    (0..12).map(move |n| centre + Degrees(f64::from(n * 30)).direction() * radius)
                };
                let around = [0.6, 1.4, SURE_REACH, REACH - 0.05].into_iter().flat_map(ring);
                let reaches = |at| world.can_reach_from(Spot { at, ..self.spot }, target);
                around.filter(|at| walls.has_room(*at) && reaches(*at)).collect()
            }
            Errand::Enter(region) => {
                let (_, corners) = world.static_world().region(region)?;
                let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
                let inner =
                    Segment::chain(corners, true).map(|side| side.at(0.5).lerp(middle, 0.3));
                let places = [middle].into_iter().chain(inner);
                places.filter(|at| walls.has_room(*at) && polygon_contains(corners, *at)).collect()
            }
        };
        let path = places.into_iter().find_map(|at| find_path(walls, self.spot.at, at))?;
        Some([self.spot.at].into_iter().chain(path).collect())
    }

    /// The level after the errand is done from `at`, at the first moment when that has an effect.
    pub fn after(&self, errand: Errand, at: DVec2, start: &Start<'_>) -> Option<Simulation> {
        let (player, spot) = (actor(start.player), Spot { at, ..self.spot });
        let mut code = vec![
            command(Command::Enable, [player.clone()]),
            command(Command::Teleport, [player, Value::Place(Place::from(spot))]),
        ];
        if let Errand::Use(target) = errand {
            code.extend(Order::Use(target).code(start.player));
        }
        let interval = start.run.program().settings.detection.interval.ticks().0;
        self.forecast.iter().find_map(|before| {
            let (mut after, mut trace) = (before.clone(), Vec::new());
            if after.next_tick().0.is_multiple_of(interval) {
                after.step([], &mut Vec::new());
            }
            let locks = locked_doors(after.world(), spot.map);
            after.step([&code[..]], &mut trace);
            let has_moved = after.world().body(start.player)?.spot != spot;
            let has_fired = trace.iter().any(|entry| matches!(entry.event, Event::Trigger { .. }));
            let has_effect = match errand {
                Errand::Use(Interactable::Door(_)) => {
                    has_moved || locks != locked_doors(after.world(), spot.map)
                }
                Errand::Use(Interactable::Marker(_) | Interactable::Actor(_))
                | Errand::Enter(_)
                | Errand::Arrive => has_fired,
            };
            has_effect.then_some(after)
        })
    }
}

pub(super) fn walls(world: &World, map: MapIx) -> &Walls {
    world.static_world().walls(map)
}

pub(super) fn locked_doors(world: &World, map: MapIx) -> Vec<DoorIx> {
    let layout = world.static_world();
    layout.doors_of(map).map(|(door, _)| door).filter(|door| layout.is_locked(*door)).collect()
}
