//! Decides which ways to try and how hard, and explains a search that finds nothing.

use std::collections::BTreeMap;

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::Interactable;
use greenroom_model::language::Awareness;
use greenroom_model::units::Seconds;
use greenroom_world::Spot;
use greenroom_world::geometry::Segment;

use super::guide::{Guide, Penalties, Way};
use super::plans::Plans;
use super::proof::prove;
use super::situation::{Errand, locked_doors, walls};
use super::start::Start;
use super::timing::{Effort, Setback, Timing, search};
use super::{NoRoute, NoRouteReason, Route, RouteConfig, RouteReport};
use crate::format::{listed, metres, rounded};

/// The effort for one way.
const NARROW: Effort = Effort { cells: 30, cell: 1.5, patience: Seconds(60.0) };
/// The efforts for the whole level, if no single way has worked, each with its number of plans.
const WIDE: [(Effort, usize); 2] = [
    (Effort { cells: 120, cell: 1.5, patience: Seconds(90.0) }, 2),
    (Effort { cells: 45, cell: 0.8, patience: Seconds(180.0) }, 1),
];
/// These take their place if every way leads through a place that is always watched. The player
/// may still slip across it or make the guard turn, and the guard may leave after the forecast.
const WATCHED: [(Effort, usize); 2] = [
    (Effort { cells: 120, cell: 1.5, patience: Seconds(15.0) }, 1),
    (Effort { cells: 15, cell: 1.5, patience: Seconds(180.0) }, 1),
];
/// These take their place in a thorough search.
const THOROUGH: [(Effort, usize); 2] = [
    (Effort { cells: 120, cell: 1.5, patience: Seconds(120.0) }, 4),
    (Effort { cells: 450, cell: 0.8, patience: Seconds(180.0) }, 2),
];
/// How many ways the guide is asked for, for each route that is wanted and besides.
const WAYS_FOR_A_ROUTE: usize = 2;
const SPARE_WAYS: usize = 6;
/// Two routes differ if one goes further than this from the other, or behind a wall from it.
const APART: f64 = 5.0;

/// What tells a route or a way from another.
struct Shape {
    errands: Vec<Errand>,
    spots: Vec<Spot>,
}

/// The state of one search for routes.
struct Finder<'a> {
    start: &'a Start<'a>,
    on_route: &'a dyn Fn(Vec<Route>),
    routes: Vec<(Route, Shape)>,
    searches: u64,
    /// The failed search that came nearest to the goal, and the errand that it was on.
    furthest: Option<(Setback, Errand)>,
    blockers: BTreeMap<ActorIx, usize>,
    error: Option<String>,
}

/// Returns `None` if it is cancelled.
pub(super) fn find<'a>(
    start: &'a Start<'a>,
    config: &RouteConfig,
    on_route: &'a dyn Fn(Vec<Route>),
) -> Option<RouteReport> {
    let (routes, blockers, wanted) = (Vec::new(), BTreeMap::new(), config.routes.max(1));
    let mut finder =
        Finder { start, on_route, routes, searches: 0, furthest: None, blockers, error: None };
    let world = start.run.simulation().world();
    let changes = start.run.trace().iter().filter_map(|entry| start.awareness_in(entry, world));
    finder.blockers.extend(changes.filter(|own| own.1 == Awareness::Seen).map(|own| (own.0, 1)));
    if !finder.blockers.is_empty() {
        return Some(finder.gave_up("The player is seen at the start, before it can move."));
    }
    let plans = Plans::of(start)?;
    let guide = Guide::new(start, &plans);
    if plans.plans.is_empty() && plans.is_complete {
        return Some(walled_off(start, &plans, &guide));
    }
    let is_watched = guide.is_every_way_watched()?;
    let ways = wanted.saturating_mul(WAYS_FOR_A_ROUTE).saturating_add(SPARE_WAYS);
    finder.try_single_ways(&guide, if is_watched { 1 } else { ways }, wanted)?;
    if finder.routes.is_empty() {
        let efforts = match (config.is_thorough, is_watched) {
            (true, _) => THOROUGH,
            (false, true) => WATCHED,
            (false, false) => WIDE,
        };
        finder.try_the_whole_level(&guide, efforts, wanted)?;
    }
    let routes = finder.quickest_first();
    Some(if !routes.is_empty() {
        RouteReport::Found(routes)
    } else if plans.plans.is_empty() {
        finder
            .gave_up("The search gave up, since there are too many things to use to try them all.")
    } else if is_watched {
        finder.gave_up(
            "The goal is not walled off, but every way to it is watched, so the search gave up.",
        )
    } else {
        finder
            .gave_up("The goal is not walled off, but the search gave up. A route may still exist.")
    })
}

impl Finder<'_> {
    fn try_single_ways(&mut self, guide: &Guide<'_>, rounds: usize, wanted: usize) -> Option<()> {
        let (mut penalties, mut tried) = (Penalties::default(), Vec::new());
        for _ in 0..rounds {
            self.start.meter.add(0.6 / rounds as f64)?;
            let Some(mut way) = guide.cheapest(1, &penalties)?.pop() else { break };
            penalties.add_along(&way, 1.0);
            let shape = Shape::of(&way, way.spots());
            let is_new = tried.iter().all(|other| self.differ(&shape, other));
            if !is_new || (way.is_hopeless() && !tried.is_empty()) {
                continue;
            }
            tried.push(shape);
            guide.narrow(&mut way);
            if let Some((leg, place)) = self.try_way(&way, NARROW)? {
                penalties.add_around(&way.legs[leg].ground.roadmap, &[place], 8.0);
            }
            if self.routes.len() >= wanted {
                break;
            }
        }
        Some(())
    }

    /// Goes on to the next effort only if the one before it has found nothing.
    fn try_the_whole_level(
        &mut self,
        guide: &Guide<'_>,
        efforts: [(Effort, usize); 2],
        wanted: usize,
    ) -> Option<()> {
        for (effort, count) in efforts {
            for way in guide.cheapest(count, &Penalties::default())? {
                if self.routes.len() < wanted {
                    self.try_way(&way, effort)?;
                    self.start.meter.add(0.2 / count as f64)?;
                }
            }
            if !self.routes.is_empty() {
                break;
            }
        }
        Some(())
    }

    fn quickest_first(&self) -> Vec<Route> {
        let mut routes = Vec::from_iter(self.routes.iter().map(|(route, _)| route.clone()));
        routes.sort_by_key(|route| route.time);
        routes
    }

    /// Returns the leg and the place at which the player got stuck, if it did.
    fn try_way(&mut self, way: &Way<'_>, effort: Effort) -> Option<Option<(usize, usize)>> {
        self.searches += 1;
        match search(self.start, way, effort, self.start.dice.with(self.searches))? {
            Timing::Arrived(attempt) => {
                if let Some(proof) = prove(&attempt, self.start).filter(|own| own.has_arrived) {
                    let shape = Shape::of(way, proof.spots.into_iter().step_by(5).collect());
                    if self.routes.iter().all(|(_, other)| self.differ(&shape, other)) {
                        self.routes.push((proof.route, shape));
                        (self.on_route)(self.quickest_first());
                    }
                }
                Some(None)
            }
            Timing::Stuck(mut setback) => {
                let (outlook, error) = (setback.outlook, setback.error.take());
                self.error = self.error.take().or(error);
                for (guard, count) in &setback.blockers {
                    *self.blockers.entry(*guard).or_default() += count;
                }
                if self.furthest.as_ref().is_none_or(|own| outlook.metres < own.0.outlook.metres) {
                    self.furthest = Some((setback, way.legs[outlook.cell.0].errand));
                }
                Some(Some((outlook.cell.0, outlook.place)))
            }
            Timing::OffTheWay => Some(None),
        }
    }

    fn differ(&self, one: &Shape, other: &Shape) -> bool {
        let world = self.start.run.simulation().world();
        let is_beside = |here: &Spot, there: &Spot| {
            here.distance(*there) <= APART
                && !walls(world, here.map).lies_across(Segment::new(here.at, there.at), false)
        };
        let strays = |one: &Shape, other: &Shape| {
            // One point alone may only be hidden by a corner.
            let apart =
                one.spots.iter().filter(|here| !other.spots.iter().any(|own| is_beside(here, own)));
            one.errands.iter().any(|errand| !other.errands.contains(errand)) || apart.count() > 2
        };
        strays(one, other) || strays(other, one)
    }

    fn gave_up(self, headline: &str) -> RouteReport {
        let start = self.start;
        let mut explanation = vec![headline.to_owned()];
        let (mut furthest, mut best_attempt) = (start.spot, None);
        if let Some((setback, errand)) = &self.furthest
            && let Some(proof) = prove(&setback.attempt, start)
        {
            furthest = proof.spots.last().copied().unwrap_or(furthest);
            let target = match *errand {
                Errand::Use(target) => target,
                Errand::Enter(_) | Errand::Arrive => Interactable::Marker(start.goal),
            };
            explanation
                .push(format!("Unseen, the player gets {}.", as_far_as(furthest, target, start)));
            best_attempt = Some((proof.route.trail, proof.route.playthrough));
        }
        let mut blockers = Vec::from_iter(self.blockers);
        blockers.sort_by_key(|(_, count)| usize::MAX - count);
        let blockers = blockers.iter().map(|(guard, _)| start.symbol(Interactable::Actor(*guard)));
        let blockers = Vec::from_iter(blockers);
        if !blockers.is_empty() {
            explanation
                .push(format!("The way is blocked by {}.", listed(&blockers, start.run.project())));
        }
        explanation
            .extend(self.error.map(|error| format!("Some tries ended in an error: {error}.")));
        RouteReport::NotFound(Box::new(NoRoute {
            reason: NoRouteReason::GaveUp,
            explanation,
            furthest: start.location(furthest),
            blockers,
            locked_doors: Vec::new(),
            best_attempt,
        }))
    }
}

impl Shape {
    fn of(way: &Way<'_>, spots: Vec<Spot>) -> Self {
        Self { errands: way.legs.iter().map(|leg| leg.errand).collect(), spots }
    }
}

fn walled_off(start: &Start<'_>, plans: &Plans, guide: &Guide<'_>) -> RouteReport {
    let (goal, situations) = (start.goal_spot, &plans.situations);
    let on_its_map = (0..situations.len()).filter(|own| situations[*own].spot.map == goal.map);
    let places = on_its_map.flat_map(|own| &guide.roadmap(own).places);
    let nearest = places.min_by_key(|at| at.distance(goal.at).to_bits());
    let nearest = nearest.map(|at| Spot { at: *at, ..goal });
    let mut doors = Vec::from_iter(situations.iter().flat_map(|own| {
        let is_reached = |door| own.path_to(Errand::Use(Interactable::Door(door)), start).is_some();
        locked_doors(own.world(), own.spot.map).into_iter().filter(move |door| is_reached(*door))
    }));
    doors.sort_unstable();
    doors.dedup();
    let doors = doors.into_iter().filter_map(|door| {
        let target = Interactable::Door(door);
        let map = start.run.simulation().world().spot_of_target(target)?.map;
        let stays_locked =
            situations.iter().all(|own| locked_doors(own.world(), map).contains(&door));
        stays_locked.then(|| start.symbol(target))
    });
    let locked_doors = Vec::from_iter(doors);
    let mut explanation = vec![
        "The goal is walled off: the player could not get there even with no guards.".to_owned(),
        match nearest {
            Some(spot) => {
                format!("The player gets {}.", as_far_as(spot, Interactable::Marker(start.goal), start))
            }
            None => "No open door leads to the goal's map. Start from a take that puts the player there."
                .to_owned(),
        },
    ];
    if !locked_doors.is_empty() {
        let doors = listed(&locked_doors, start.run.project());
        explanation.push(format!("Nothing that the player can use unlocks {doors}."));
    }
    RouteReport::NotFound(Box::new(NoRoute {
        reason: NoRouteReason::WalledOff,
        explanation,
        furthest: start.location(nearest.unwrap_or(start.spot)),
        blockers: Vec::new(),
        locked_doors,
        best_attempt: None,
    }))
}

/// Words such as `as far as (4, 7.5), 6 m from Safe`.
fn as_far_as(spot: Spot, target: Interactable, start: &Start<'_>) -> String {
    let there = start.run.simulation().world().spot_of_target(target);
    let name = start.run.project().name_of(&start.symbol(target));
    let gap = match there.filter(|there| there.map == spot.map) {
        Some(there) => format!("{} from {name}", metres(spot.distance(there))),
        None => format!("on the way to {name}"),
    };
    format!("as far as ({}, {}), {gap}", rounded(spot.at.x), rounded(spot.at.y))
}
