//! A shrunk actor's walk, planned once. The position at any tick is looked up, so a journey costs
//! nothing until someone asks.

pub mod timetable;

use greenroom_director::handles::MapIx;
use greenroom_director::relink;
use greenroom_director::relink::{Links, Relink};
use greenroom_model::units::{Degrees, Ticks};
use serde::{Deserialize, Serialize};

use crate::navigation::AT_A_POINT;
use crate::package::Patrol;
use crate::static_world::{Pose, Spot, StaticWorld};

/// A planned walk, as a list of timed points.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Journey {
    /// The points, of which there is at least one. A pause is two points on one spot, and a door is
    /// two points at one tick.
    points: Vec<Point>,
    /// After the last point, the journey goes on from this tick again.
    repeats_from: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Point {
    /// The position, with the direction that the actor faces on the way there.
    pose: Pose,
    tick: f64,
    /// On a patrol, the number of the marker that the actor is bound for on the way here.
    stop: usize,
}

// `stop` counts the markers of the actor's own patrol.
relink!(struct Point { pose, tick; stop });

/// A journey is kept whole or not at all.
impl Relink for Journey {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        let Self { points, repeats_from } = self;
        let points = points.into_iter().map(|point| point.relink(links)).collect::<Option<_>>()?;
        Some(Self { points, repeats_from })
    }
}

/// The state of a journey at some tick.
pub(super) struct Position {
    pub pose: Pose,
    /// The number of the patrol's next marker.
    pub stop: usize,
    /// What is left of a pause, counted as a walking actor counts it.
    pub wait: Ticks,
}

impl Journey {
    pub(super) fn at(&self, now: Ticks) -> Position {
        let (mut tick, last) = (f64::from(now.0), self.points[self.points.len() - 1]);
        if let Some(start) = self.repeats_from.filter(|_| tick >= last.tick) {
            tick = start + (tick - start) % (last.tick - start);
        }
        let next = self.points.partition_point(|point| point.tick <= tick).max(1);
        let (from, Some(to)) = (self.points[next - 1], self.points.get(next)) else {
            return Position { pose: last.pose, stop: last.stop, wait: Ticks::ZERO };
        };
        let (start, end) = (from.pose.spot, to.pose.spot);
        let at = start.at + (end.at - start.at) * ((tick - from.tick) / (to.tick - from.tick));
        let wait = if start == end { Ticks((to.tick - tick) as u32 + 1) } else { Ticks::ZERO };
        Position { pose: Pose { spot: Spot { at, ..start }, ..to.pose }, stop: to.stop, wait }
    }

    /// The tick by which the journey is over, or `None` if it repeats.
    pub(super) fn end(&self) -> Option<Ticks> {
        let last = self.points.last().filter(|_| self.repeats_from.is_none())?;
        Some(Ticks(last.tick.ceil() as u32))
    }

    pub(super) fn visits(&self, map: MapIx) -> bool {
        self.points.iter().any(|point| point.pose.spot.map == map)
    }

    /// Spots along the whole way, at most `step` metres apart.
    pub(super) fn steps(&self, step: f64) -> impl Iterator<Item = Spot> {
        let walked = self.points.array_windows().filter(|[from, to]| from.tick < to.tick);
        let between = walked.flat_map(move |[from, to]| {
            let (start, end) = (from.pose.spot, to.pose.spot);
            let count = (start.at.distance(end.at) / step).ceil();
            (1..count as u32)
                .map(move |n| Spot { at: start.at.lerp(end.at, f64::from(n) / count), ..start })
        });
        self.points.iter().map(|point| point.pose.spot).chain(between)
    }
}

/// Plans a journey leg by leg, with the timing that an unshrunk actor would have.
pub(super) struct Planner<'a> {
    static_world: &'a StaticWorld,
    /// The metres that the actor goes in a tick.
    stride: f64,
    last: Point,
    journey: Journey,
}

impl<'a> Planner<'a> {
    pub fn new(static_world: &'a StaticWorld, pose: Pose, now: Ticks, stride: f64) -> Self {
        let last = Point { pose, tick: now.0.into(), stop: 0 };
        Self {
            static_world,
            stride,
            last,
            journey: Journey { points: vec![last], repeats_from: None },
        }
    }

    /// The journey, or `None` if it takes no time.
    pub fn finish(self) -> Option<Journey> {
        (self.last.tick > self.journey.points[0].tick).then_some(self.journey)
    }

    fn push(&mut self, point: Point) {
        self.last = point;
        self.journey.points.push(point);
    }

    pub fn wait(&mut self, time: Ticks) {
        if time > Ticks::ZERO {
            self.push(Point { tick: self.last.tick + f64::from(time.0), ..self.last });
        }
    }

    /// Walks until `goal` is within reach. `None` if there is no way.
    pub fn walk(&mut self, goal: Spot) -> Option<()> {
        let (start, set_off) = (self.last.pose.spot, self.last.tick);
        if start.distance(goal) <= AT_A_POINT {
            self.wait(Ticks::ONE);
            return Some(());
        }
        let way = self.static_world.way(start, goal)?;
        let (end, length) = *way.last()?;
        let mut doors = way.array_windows().filter(|[from, to]| from.1 == to.1);
        let last_door = doors.next_back().map_or(0.0, |[_, (_, metres)]| *metres);
        let needed = (length - AT_A_POINT + end.distance(goal)).max(last_door);
        let ticks = (needed / self.stride).ceil().max(1.0);
        let (reached, mut walked) = (ticks * self.stride, 0.0);
        for (spot, metres) in way {
            let (from, Point { pose, stop, .. }) = (self.last.pose.spot, self.last);
            let facing = if metres > walked { Degrees::of(spot.at - from.at) } else { pose.facing };
            if metres > reached {
                let at = from.at.lerp(spot.at, (reached - walked) / (metres - walked));
                let pose = Pose { spot: Spot { at, ..from }, facing };
                self.push(Point { pose, tick: set_off + ticks, stop });
                break;
            }
            let tick = (set_off + metres / self.stride).min(set_off + ticks);
            self.push(Point { pose: Pose { spot, facing }, tick, stop });
            walked = metres;
        }
        if self.last.tick < set_off + ticks {
            self.push(Point { tick: set_off + ticks, ..self.last });
        }
        Some(())
    }

    /// Goes on with a patrol, from a pause of `wait` on the way to marker number `stop`. The
    /// journey ends early where there is no way on.
    pub fn patrol(&mut self, patrol: Patrol<'_>, (stop, wait): (usize, Ticks)) {
        /// After two legs an actor reaches each marker from the same side, so a round can repeat.
        const LEAD_IN: usize = 2;
        let Patrol { route, repeat: repeats, .. } = patrol;
        self.journey.points.iter_mut().chain([&mut self.last]).for_each(|point| point.stop = stop);
        self.wait(wait - Ticks::ONE);
        let legs = if repeats { LEAD_IN + route.len() } else { route.len() };
        let mut round_starts = None;
        for leg in 0..legs {
            let marker =
                route.get(self.last.stop).and_then(|marker| self.static_world.markers[*marker]);
            round_starts = round_starts.or((leg == LEAD_IN).then_some(self.last.tick));
            if marker.and_then(|marker| self.walk(marker.spot)).is_none() {
                return;
            }
            let Point { pose, stop, tick } = self.last;
            let pose = Pose { facing: patrol.facing(stop).unwrap_or(pose.facing), ..pose };
            self.push(Point { pose, stop: patrol.after(stop), tick });
            self.wait(patrol.pause(stop) - Ticks::ONE);
        }
        self.journey.repeats_from = round_starts.filter(|_| repeats);
    }
}
