//! The fast model. It picks a way through the level from how often undisturbed guards see each
//! place, and leaves the timing to the real simulation.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, IVec2};
use greenroom_director::handles::MapIx;
use greenroom_world::geometry::polygon_contains;
use greenroom_world::{Gait, Spot};
use rayon::prelude::*;

use super::plans::{Link, Plan, Plans};
use super::roadmap::{Distance, Roadmap};
use super::situation::{Errand, SURE_REACH, locked_doors};
use super::start::{Start, hostiles};

/// What an errand costs, in metres. So a plan does nothing that it does not gain by.
const ERRAND_COST: f64 = 4.0;
/// How far the player may stray from a way, and how far around it a way counts as tried.
const LEEWAY: f64 = 3.5;

/// The shares of the time for which a sneaking player would be noticed and seen at a place.
#[derive(Clone, Copy, Default)]
pub(super) struct Exposure {
    pub noticed: f64,
    pub seen: f64,
}

impl Exposure {
    fn is_always_seen(self) -> bool {
        self.seen > 0.99
    }

    fn weight(self) -> f64 {
        if self.is_always_seen() { 100.0 } else { 1.0 + self.noticed + 6.0 * self.seen }
    }
}

/// The roadmap of a situation, and the exposure of each of its places.
pub(super) struct Ground {
    pub roadmap: Arc<Roadmap>,
    pub exposure: Vec<Exposure>,
}

/// The part of a way that leads to one errand.
pub(super) struct Leg<'a> {
    link: usize,
    pub errand: Errand,
    pub target: DVec2,
    pub ground: &'a Ground,
    /// The distance of each place from the errand. The player may go only where there is one.
    pub distances: Arc<[Option<Distance>]>,
    path: Vec<usize>,
    length: Distance,
    /// The metres of the later legs.
    pub later: f64,
}

/// A plan, with a path for each of its errands.
pub(super) struct Way<'a> {
    pub legs: Vec<Leg<'a>>,
    pub cost: f64,
}

impl Way<'_> {
    pub fn spots(&self) -> Vec<Spot> {
        let spots = self.legs.iter().flat_map(|leg| {
            let roadmap = &leg.ground.roadmap;
            leg.path.iter().map(|place| Spot { map: roadmap.map, at: roadmap.places[*place] })
        });
        spots.collect()
    }

    /// Whether the way crosses a place that is watched all the time.
    pub fn is_hopeless(&self) -> bool {
        let is_watched = |leg: &Leg<'_>, place: usize| leg.ground.exposure[place].is_always_seen();
        self.legs.iter().any(|leg| leg.path.iter().any(|place| is_watched(leg, *place)))
    }
}

/// Extra costs, by square of the map, that turn the next way aside from those that were tried.
#[derive(Default)]
pub(super) struct Penalties(HashMap<(MapIx, IVec2), f64>);

impl Penalties {
    fn square(roadmap: &Roadmap, place: usize) -> (MapIx, IVec2) {
        (roadmap.map, (roadmap.places[place] / roadmap.spacing()).floor().as_ivec2())
    }

    pub fn add_around(&mut self, roadmap: &Roadmap, places: &[usize], penalty: f64) {
        let around = roadmap.around(places, LEEWAY.max(2.0 * roadmap.spacing()));
        let places = (0..around.len()).filter(|place| around[*place]);
        let squares = places.map(|place| Self::square(roadmap, place));
        for square in indexmap::IndexSet::<_>::from_iter(squares) {
            *self.0.entry(square).or_default() += penalty;
        }
    }

    pub fn add_along(&mut self, way: &Way<'_>, penalty: f64) {
        way.legs.iter().for_each(|leg| self.add_around(&leg.ground.roadmap, &leg.path, penalty));
    }
}

/// The distances from the errands of some links, under one set of weights.
type KnownDistances = HashMap<usize, Arc<[Option<Distance>]>>;

/// Finds ways for plans. It works out the ground of a situation when it first needs it.
pub(super) struct Guide<'a> {
    start: &'a Start<'a>,
    plans: &'a Plans,
    roadmaps: Vec<OnceLock<Arc<Roadmap>>>,
    grounds: Vec<OnceLock<Ground>>,
}

impl<'a> Guide<'a> {
    pub fn new(start: &'a Start<'a>, plans: &'a Plans) -> Self {
        let roadmaps = plans.situations.iter().map(|_| OnceLock::new()).collect();
        let grounds = plans.situations.iter().map(|_| OnceLock::new()).collect();
        Self { start, plans, roadmaps, grounds }
    }

    /// Situations with the same map and the same locked doors share their roadmap.
    pub fn roadmap(&self, situation: usize) -> &Arc<Roadmap> {
        let Plans { situations, links, .. } = self.plans;
        let layout = |own: usize| {
            let map = situations[own].spot.map;
            (map, locked_doors(situations[own].world(), map))
        };
        let wanted = layout(situation);
        let alike = Vec::from_iter((0..situations.len()).filter(|own| layout(*own) == wanted));
        self.roadmaps[alike[0]].get_or_init(|| {
            let spots = Vec::from_iter(alike.iter().map(|own| [situations[*own].spot.at]));
            let paths = links.iter().filter(|link| alike.contains(&link.from));
            // One path to each errand is enough to join the places that matter.
            let mut paths = Vec::from_iter(paths);
            paths.sort_by_key(|link| format!("{:?}", link.errand));
            paths.dedup_by_key(|link| link.errand);
            let paths = paths.iter().map(|link| &link.path[..]);
            let paths = Vec::from_iter(paths.chain(spots.iter().map(|spot| &spot[..])));
            Roadmap::new(wanted.0, situations[situation].walls(), &paths, self.start).into()
        })
    }

    fn ground(&self, situation: usize) -> &Ground {
        self.grounds[situation].get_or_init(|| {
            let roadmap = self.roadmap(situation).clone();
            let forecast = &self.plans.situations[situation].forecast;
            let moments = Vec::from_iter(forecast.iter().map(|own| {
                let here = hostiles(own.world()).filter(|(_, spot)| spot.map == roadmap.map);
                (own.world(), Vec::from_iter(here.map(|(guard, _)| guard)))
            }));
            let (settings, share) =
                (&self.start.run.program().settings.detection, 1.0 / moments.len() as f64);
            let exposure = |at: &DVec2| {
                let mut exposure = Exposure::default();
                for (world, guards) in &moments {
                    let mut target = world.player_as_target_at(Spot { map: roadmap.map, at: *at });
                    (target.gait, target.sneaking) = (Gait::Walking, true);
                    let scores =
                        guards.iter().map(|guard| world.score_target(*guard, &target).total);
                    let highest = scores.fold(f64::MIN, f64::max);
                    exposure.noticed += if highest > settings.noticed_min { share } else { 0.0 };
                    exposure.seen += if highest > settings.unseen_min { share } else { 0.0 };
                }
                exposure
            };
            Ground { exposure: roadmap.places.par_iter().map(exposure).collect(), roadmap }
        })
    }

    /// The `count` cheapest ways, each of another plan. Returns `None` if it is cancelled.
    pub fn cheapest(&self, count: usize, penalties: &Penalties) -> Option<Vec<Way<'_>>> {
        let (mut known, mut ways) = (KnownDistances::new(), Vec::<Way<'_>>::new());
        let weight = |ground: &Ground, place: usize| {
            let penalty = penalties.0.get(&Penalties::square(&ground.roadmap, place));
            Some(ground.exposure[place].weight() * (1.0 + penalty.unwrap_or(&0.0)))
        };
        for plan in &self.plans.plans {
            self.start.meter.add(0.0)?;
            if ways.get(count - 1).is_none_or(|last| self.least_cost(plan) < last.cost) {
                ways.extend(self.way(plan, weight, &mut known));
                ways.sort_by(|one, other| one.cost.total_cmp(&other.cost));
                ways.truncate(count);
            }
        }
        Some(ways)
    }

    /// Whether no plan has a way round the places that are watched all the time. Returns `None` if
    /// it is cancelled.
    pub fn is_every_way_watched(&self) -> Option<bool> {
        let weight = |ground: &Ground, place: usize| {
            (!ground.exposure[place].is_always_seen()).then_some(1.0)
        };
        let mut known = KnownDistances::new();
        for plan in &self.plans.plans {
            self.start.meter.add(0.0)?;
            if self.way(plan, weight, &mut known).is_some() {
                return Some(false);
            }
        }
        Some(true)
    }

    /// No way for the plan costs less than this.
    fn least_cost(&self, plan: &Plan) -> f64 {
        let mut from = self.start.spot.at;
        let costs = plan.iter().map(|link| {
            let Link { path, lands, .. } = &self.plans.links[*link];
            let to = path[path.len() - 1];
            let before = std::mem::replace(&mut from, lands.map_or(to, |spot| spot.at));
            ERRAND_COST + (before.distance(to) - 2.0 * SURE_REACH).max(0.0)
        });
        costs.sum()
    }

    /// A metre at a place costs its `weight`, and a place with no weight is avoided.
    fn way(
        &self,
        plan: &Plan,
        weight: impl Fn(&Ground, usize) -> Option<f64>,
        known: &mut KnownDistances,
    ) -> Option<Way<'_>> {
        let (mut from, mut legs) = (self.start.spot.at, Vec::new());
        for &link in plan {
            let Link { from: situation, errand, lands, .. } = self.plans.links[link];
            let ground = self.ground(situation);
            let distances = known
                .entry(link)
                .or_insert_with(|| self.distances(link, |place| weight(ground, place)));
            let first = ground.roadmap.place_at(from, self.plans.situations[situation].walls())?;
            let path = std::iter::successors(Some(first), |place| distances[*place]?.next);
            let (path, length) = (Vec::from_iter(path), distances[first]?);
            from = lands.map_or(ground.roadmap.places[path[path.len() - 1]], |spot| spot.at);
            let (target, distances) = (self.target(link), distances.clone());
            legs.iter_mut().for_each(|earlier: &mut Leg<'_>| earlier.later += length.metres);
            legs.push(Leg { link, errand, target, ground, distances, path, length, later: 0.0 });
        }
        Some(Way { cost: legs.iter().map(|leg| leg.length.cost + ERRAND_COST).sum(), legs })
    }

    /// Keeps the player near the way's paths.
    pub fn narrow(&self, way: &mut Way<'_>) {
        for leg in &mut way.legs {
            let Ground { roadmap, exposure } = leg.ground;
            let around = roadmap.around(&leg.path, LEEWAY.max(2.0 * roadmap.spacing()));
            leg.distances =
                self.distances(leg.link, |place| around[place].then(|| exposure[place].weight()));
        }
    }

    fn target(&self, link: usize) -> DVec2 {
        let Link { from, errand, path, .. } = &self.plans.links[link];
        let own = match *errand {
            Errand::Use(target) => self.plans.situations[*from].world().spot_of_target(target),
            Errand::Arrive => Some(self.start.goal_spot),
            Errand::Enter(_) => None,
        };
        own.map_or(path[path.len() - 1], |spot| spot.at)
    }

    fn distances(
        &self,
        link: usize,
        weight: impl Fn(usize) -> Option<f64>,
    ) -> Arc<[Option<Distance>]> {
        let Link { from, errand, path, .. } = &self.plans.links[link];
        let (roadmap, world) = (&self.ground(*from).roadmap, self.plans.situations[*from].world());
        let (target, end) = (self.target(link), path[path.len() - 1]);
        let is_source = |at: DVec2| match *errand {
            _ if at.distance(end) < 0.02 => true,
            Errand::Use(used) => {
                at.distance(target) <= SURE_REACH
                    && world.can_reach_from(Spot { map: roadmap.map, at }, used)
            }
            Errand::Enter(region) => (world.static_world().region(region))
                .is_some_and(|(_, corners)| polygon_contains(corners, at)),
            Errand::Arrive => false,
        };
        let sources = roadmap.places.iter().enumerate().filter(|(_, at)| is_source(**at));
        let sources = Vec::from_iter(sources.map(|(place, at)| (place, at.distance(target))));
        let weights = Vec::from_iter((0..roadmap.places.len()).map(weight));
        roadmap.distances(&sources, &weights, f64::INFINITY).into()
    }
}
