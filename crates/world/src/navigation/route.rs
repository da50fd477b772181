//! An actor's way to a goal, over any number of maps, and how far along it is.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;
use greenroom_director::relink;
use greenroom_director::relink::{Links, Relink};
use greenroom_model::units::{Degrees, TICKS_PER_SECOND, Ticks};
use pathfinding::directed::dijkstra::dijkstra;
use serde::{Deserialize, Serialize};

use super::AT_A_POINT;
use super::path::{find_path, millimetres};
use crate::LockStamp;
use crate::static_world::{Spot, StaticWorld};

/// How long an actor with no path waits before it looks for one again, if anything has moved.
const REPLAN_DELAY: Ticks = Ticks(TICKS_PER_SECOND);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Waypoint {
    spot: Spot,
    /// The waypoint is reached through a door, in no time.
    by_door: bool,
    /// The direction that an actor faces on its way to the waypoint.
    heading: Option<Degrees>,
    /// The metres to walk from the waypoint to the end.
    beyond: f64,
}

/// An actor's cached route to a goal, and its progress along the route.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Course {
    /// Where the actor was left, and the goal of the route.
    planned: Option<(Spot, Spot)>,
    /// The route, or `None` if there is no path. Clones of a world share it.
    route: Option<Arc<[Waypoint]>>,
    next: usize,
    since_planned: Ticks,
    /// The locks as they were when the route was planned.
    #[serde(default)]
    locks: LockStamp,
}

relink!(struct Waypoint { spot, by_door, heading, beyond });

/// After a patch the walls may be elsewhere, so the route is planned again.
impl Relink for Course {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        if links.is_patched() {
            return Some(Self::default());
        }
        let Self { planned, route, next, since_planned, locks } = self;
        let (planned, route) = (planned.relink(links)?, route.relink(links)?);
        Some(Self { planned, route, next, since_planned, locks })
    }
}

/// One tick's walk.
pub(crate) struct Leg {
    pub to: Spot,
    /// The direction of the walk, or `None` if there was none.
    pub heading: Option<Degrees>,
    pub remaining: f64,
}

impl Course {
    /// Goes `stride` metres from `here` toward `goal`. `None` if there is no way.
    pub fn follow(
        &mut self,
        static_world: &StaticWorld,
        here: Spot,
        goal: Spot,
        stride: f64,
    ) -> Option<Leg> {
        self.since_planned += Ticks::ONE;
        if self.locks != static_world.lock_stamp() || self.is_stale(here, goal) {
            *self = Self {
                locks: static_world.lock_stamp(),
                route: plan(static_world, here, goal),
                planned: Some((here, goal)),
                ..Self::default()
            };
        }
        let route = self.route.as_deref()?;
        let (mut leg, mut stride) = (Leg { heading: None, to: here, remaining: 0.0 }, stride);
        while let Some(waypoint) = route.get(self.next) {
            let gap = if waypoint.by_door { 0.0 } else { leg.to.at.distance(waypoint.spot.at) };
            leg.remaining = waypoint.beyond + (gap - stride).max(0.0);
            if stride <= 0.0 {
                break;
            }
            leg.heading = waypoint.heading;
            if gap > stride {
                leg.to.at += (waypoint.spot.at - leg.to.at) * (stride / gap);
                break;
            }
            (leg.to, stride, self.next) = (waypoint.spot, stride - gap, self.next + 1);
        }
        self.planned = self.planned.map(|(_, goal)| (leg.to, goal));
        Some(leg)
    }

    pub fn goal(&self) -> Option<Spot> {
        self.planned.map(|(_, goal)| goal)
    }

    /// Loads the next waypoint into the processor's cache.
    pub fn prefetch(&self) {
        std::hint::black_box(self.route.as_deref().and_then(|route| route.get(self.next).copied()));
    }

    fn is_stale(&self, here: Spot, goal: Spot) -> bool {
        let Some((left_at, planned_goal)) = self.planned else { return true };
        let (is_moved, drift) = (left_at != here, planned_goal.distance(goal));
        match self.route.as_deref().map(|route| route.get(self.next)) {
            None => (is_moved || drift > 0.0) && self.since_planned >= REPLAN_DELAY,
            Some(None) => is_moved || drift > 0.0,
            // A far goal may move further before the route to it is wrong.
            Some(Some(next)) => {
                let to_go = next.beyond + if next.by_door { 0.0 } else { here.distance(next.spot) };
                is_moved || drift > (to_go / 10.0).max(AT_A_POINT)
            }
        }
    }

    /// What is left of the route on the map of its next point.
    pub fn ahead(&self) -> impl Iterator<Item = Spot> {
        let rest = self.route.as_deref().map_or(&[][..], |route| &route[self.next..]);
        rest.iter().take_while(|waypoint| !waypoint.by_door).map(|waypoint| waypoint.spot)
    }
}

/// Doors are used only where walking will not do.
impl StaticWorld {
    /// Whether there is a path, around walls and through doors.
    pub fn has_path(&self, from: Spot, to: Spot) -> bool {
        plan(self, from, to).is_some()
    }

    /// Each point of the way after its start, with the metres to walk until then.
    pub fn way(&self, from: Spot, to: Spot) -> Option<Vec<(Spot, f64)>> {
        let (mut last, mut metres) = (from, 0.0);
        let measure = |waypoint: &Waypoint| {
            let from = std::mem::replace(&mut last, waypoint.spot);
            metres += if waypoint.by_door { 0.0 } else { from.distance(waypoint.spot) };
            (waypoint.spot, metres)
        };
        Some(plan(self, from, to)?.iter().map(measure).collect())
    }

    /// The length of the path, or `None` if there is none.
    pub(crate) fn walking_distance(&self, from: Spot, to: Spot) -> Option<f64> {
        self.way(from, to)?.last().map(|(_, metres)| *metres)
    }
}

fn plan(static_world: &StaticWorld, start: Spot, goal: Spot) -> Option<Arc<[Waypoint]>> {
    let mut route =
        walk(static_world, start, goal).or_else(|| through_doors(static_world, start, goal))?;
    let mut after: Option<Waypoint> = None;
    for waypoint in route.iter_mut().rev() {
        waypoint.beyond = after.map_or(0.0, |after| {
            after.beyond + if after.by_door { 0.0 } else { waypoint.spot.distance(after.spot) }
        });
        after = Some(*waypoint);
    }
    Some(route.into())
}

fn walk(static_world: &StaticWorld, from: Spot, to: Spot) -> Option<Vec<Waypoint>> {
    let points =
        (from.map == to.map).then(|| find_path(static_world.walls(from.map), from.at, to.at))??;
    let mut last = from.at;
    let waypoint = |at| {
        let way = at - std::mem::replace(&mut last, at);
        let heading = (way != DVec2::ZERO).then(|| Degrees::of(way));
        Waypoint { spot: Spot { at, ..from }, by_door: false, heading, beyond: 0.0 }
    };
    Some(points.into_iter().map(waypoint).collect())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stop {
    Start,
    /// The far side of a door, given by the indices of its map and of the door.
    Beyond(usize, usize),
    Goal,
}

/// A node of the search through doors. A path between two stops first costs the straight line, and
/// is searched for only if it is still the best. Among many doors, few are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SearchNode {
    At(Stop),
    Between(Stop, Stop),
}

fn through_doors(static_world: &StaticWorld, start: Spot, goal: Spot) -> Option<Vec<Waypoint>> {
    // A stop has two ends: the spot to walk to, and the spot where the actor then stands.
    let ends = |stop| match stop {
        Stop::Start => Some((start, start)),
        Stop::Goal => Some((goal, goal)),
        Stop::Beyond(map, door) => {
            let door = static_world.maps.raw[map].exits[door];
            Some((door.spot, static_world.markers[door.to]?.spot))
        }
    };
    let length = |from, to| {
        let way = walk(static_world, from, to)?;
        let (metres, _) = way
            .iter()
            .fold((0.0, from), |(sum, last), next| (sum + last.distance(next.spot), next.spot));
        Some(millimetres(metres))
    };
    let least = |from: Spot, to| millimetres((from.distance(to) - AT_A_POINT).max(0.0));
    let exit = |stop| match stop {
        Stop::Beyond(map, door) => Some(static_world.maps.raw[map].exits[door].to),
        Stop::Start | Stop::Goal => None,
    };
    let mut exits_left = BTreeSet::new();
    let mut onward = |step: &SearchNode| -> Option<Vec<(SearchNode, u64)>> {
        match *step {
            SearchNode::At(stop) if exit(stop).is_some_and(|exit| !exits_left.insert(exit)) => None,
            SearchNode::At(stop) => {
                let here = ends(stop)?.1;
                let doors = static_world.maps[here.map].exits.iter().enumerate();
                let doors = doors.filter(|(_, exit)| !static_world.is_locked(exit.door));
                let doors = doors.map(|(door, _)| Stop::Beyond(here.map.into(), door));
                let stops = doors.chain((stop != Stop::Start).then_some(Stop::Goal));
                let toward = |to| Some((SearchNode::Between(stop, to), least(here, ends(to)?.0)));
                Some(stops.filter_map(toward).collect())
            }
            SearchNode::Between(_, to)
                if exit(to).is_some_and(|exit| exits_left.contains(&exit)) =>
            {
                None
            }
            SearchNode::Between(from, to) => {
                let (here, there) = (ends(from)?.1, ends(to)?.0);
                Some(vec![(
                    SearchNode::At(to),
                    length(here, there)?.saturating_sub(least(here, there)),
                )])
            }
        }
    };
    let (steps, _) = dijkstra(
        &SearchNode::At(Stop::Start),
        |step| onward(step).unwrap_or_default(),
        |step| *step == SearchNode::At(Stop::Goal),
    )?;
    let mut route = Vec::new();
    for step in steps {
        let SearchNode::Between(from, to) = step else { continue };
        let (entrance, exit) = ends(to)?;
        route.extend(walk(static_world, ends(from)?.1, entrance)?);
        route.extend((to != Stop::Goal).then_some(Waypoint {
            spot: exit,
            by_door: true,
            heading: None,
            beyond: 0.0,
        }));
    }
    Some(route)
}
