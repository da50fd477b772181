//! A package that is being carried out.

mod escort;
mod flight;
mod patrol;
mod walker;

use std::hint::black_box;

use greenroom_director::handles::{ActorIx, MarkerIx};
use greenroom_director::relink;
use greenroom_director::stage::{Obstacle, Package, Place, Posture, Remaining, Status};
use greenroom_model::units::{Degrees, Metres, Seconds, Ticks};
use serde::{Deserialize, Serialize};

use crate::geometry::Segment;
use crate::navigation::{AT_A_POINT, AT_AN_ACTOR, Course};
use crate::static_world::{Pose, Spot, StaticWorld};
pub(crate) use escort::EscortLag;
use flight::flee_destination;
pub(crate) use patrol::Patrol;
pub(crate) use walker::{TimeStep, Walker};

/// The least and the most seconds that a sandboxing actor stands between two strolls.
const IDLE_SECONDS: (f64, f64) = (3.0, 10.0);
/// A follower who is this many metres too far behind runs.
const RUN_TO_CATCH_UP: f64 = 5.0;
/// How often a fleeing actor looks for a better destination.
const RETHINK_FLIGHT: Seconds = Seconds(1.0);
/// The status of a package that is never done.
const ONGOING: Status = Status::Running(Remaining { distance: Metres(0.0), time: Ticks::ZERO });

/// A package that an actor is carrying out, with its progress.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ActivePackage {
    pub package: Package,
    pub status: Status,
    progress: Progress,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Progress {
    /// The spot that a package with no `at` uses, and the direction to face there, if any.
    anchor: (Spot, Option<Degrees>),
    course: Course,
    /// The index of the patrol's next marker.
    stop: usize,
    /// What is left of a wait or a pause.
    wait: Ticks,
    /// The destination that a sandboxing or fleeing actor has chosen.
    #[serde(rename = "whim")]
    chosen_spot: Option<Spot>,
    #[serde(skip)]
    lag: Option<Box<EscortLag>>,
}

relink!(struct ActivePackage { package, status, progress });
// `stop` counts the package's own markers, and `lag` is a cache that is not saved.
relink!(struct Progress { anchor, course, wait, chosen_spot; stop, lag });

impl ActivePackage {
    pub fn new(package: Package, anchor: Spot, facing: Option<Degrees>) -> Self {
        let wait = package.duration().map_or(Ticks::ZERO, Seconds::ticks);
        let progress = Progress {
            anchor: (anchor, facing),
            course: Course::default(),
            stop: 0,
            wait,
            chosen_spot: None,
            lag: None,
        };
        Self { package, status: ONGOING, progress }
    }

    /// Whether this is what [`new`](Self::new) makes of a task's package, for an actor with this home.
    pub fn is_for(&self, package: &Package, home: Pose) -> bool {
        self.package == *package && self.progress.anchor == (home.spot, Some(home.facing))
    }

    pub fn course(&self) -> &Course {
        &self.progress.course
    }

    /// The index of a patrol's next marker, and what is left of its pause.
    pub fn patrol_progress(&self) -> (usize, Ticks) {
        (self.progress.stop, self.progress.wait)
    }

    /// Sets a patrol's progress. Does nothing if the package is not a patrol.
    pub fn resume_patrol(&mut self, stop: usize, wait: Ticks) {
        if matches!(self.package, Package::Patrol { .. }) {
            (self.progress.stop, self.progress.wait) = (stop, wait);
        }
    }

    /// Loads the data that an update needs into the processor's cache.
    pub fn prefetch(&self, static_world: &StaticWorld) {
        self.progress.course.prefetch();
        if let Package::Patrol { route, .. } = &self.package {
            black_box(route.get(self.progress.stop).map(|marker| static_world.markers[*marker]));
        }
    }

    pub fn update(&mut self, walker: &mut Walker<'_>) {
        let progress = &mut self.progress;
        if walker.time_step == TimeStep::OneTick {
            progress.wait = progress.wait - Ticks::ONE;
        }
        walker.set_posture(Posture::Standing);
        let status = match self.package {
            Package::Travel { to, run } => progress.travel(walker, to, run),
            Package::Patrol { .. } => {
                Patrol::of(&self.package).and_then(|patrol| progress.patrol(walker, patrol))
            }
            Package::Escort { who, to, wait_distance } => {
                progress.escort(walker, who, to, wait_distance)
            }
            Package::Follow { who, distance } => progress.follow(walker, who, distance),
            Package::Flee { from, distance } => progress.flee(walker, from, distance),
            Package::Stay { at, posture } => progress.stay(walker, at, posture),
            Package::Sandbox { at, radius } => progress.idle(walker, at, radius),
            Package::Custom { done_after: None, .. } => Some(ONGOING),
            Package::Wait { .. } | Package::Custom { .. } => Some(running(0.0, progress.wait)),
        };
        self.status = status.unwrap_or(Status::Blocked(Obstacle::NoPath));
    }
}

/// The status for what remains, which is `Done` if nothing does.
fn running(metres: f64, time: Ticks) -> Status {
    if metres <= 0.0 && time == Ticks::ZERO {
        return Status::Done;
    }
    Status::Running(Remaining { distance: Metres(metres), time })
}

fn reach(place: Place) -> f64 {
    if matches!(place, Place::Actor(_)) { AT_AN_ACTOR } else { AT_A_POINT }
}

/// Each package returns `None` when it has no path.
impl Progress {
    fn travel(&mut self, walker: &mut Walker<'_>, to: Place, run: bool) -> Option<Status> {
        let goal = walker.locate(to)?;
        Some(running(walker.approach(&mut self.course, goal, reach(to), run)?, Ticks::ZERO))
    }

    fn patrol(&mut self, walker: &mut Walker<'_>, patrol: Patrol<'_>) -> Option<Status> {
        let Patrol { route, repeat, .. } = patrol;
        let Some(&marker) = route.get(self.stop) else {
            return Some(running(0.0, self.wait.min(patrol.pause(route.len().saturating_sub(1)))));
        };
        let spot = |walker: &Walker<'_>, marker| walker.locate(Place::Marker(marker));
        let goal = spot(walker, marker)?;
        let to_go = match self.wait {
            Ticks::ZERO => walker.approach(&mut self.course, goal, AT_A_POINT, false)?,
            _ => walker.gap(goal),
        };
        let status = if repeat {
            ONGOING
        } else {
            let later = &route[self.stop..];
            let legs = later
                .array_windows()
                .filter_map(|&[from, to]| spot(walker, from).zip(spot(walker, to)));
            let beyond: f64 = legs
                .filter(|(from, to)| from.map == to.map)
                .map(|(from, to)| from.distance(to))
                .sum();
            let pauses = (self.stop..route.len()).map(|stop| patrol.pause(stop).0);
            let pauses = Ticks(pauses.fold(0, u32::saturating_add));
            let remaining =
                Remaining { distance: Metres(to_go + beyond), time: self.wait + pauses };
            Status::Running(remaining)
        };
        if self.wait == Ticks::ZERO && to_go <= 0.0 {
            let body = walker.body_mut();
            body.facing = patrol.facing(self.stop).unwrap_or(body.facing);
            (self.stop, self.wait) = (patrol.after(self.stop), patrol.pause(self.stop));
        }
        Some(if self.stop == route.len() { running(0.0, self.wait) } else { status })
    }

    fn escort(
        &mut self,
        walker: &mut Walker<'_>,
        who: ActorIx,
        to: Place,
        limit: Metres,
    ) -> Option<Status> {
        let (here, goal, escorted) =
            (walker.body().spot, walker.locate(to)?, walker.locate(Place::Actor(who)));
        let last = self.lag.take();
        let keeps_up = |escorted: Spot| {
            let static_world = &walker.world.static_world;
            (here.distance(escorted) <= limit.0 && static_world.is_passable(here, escorted.at))
                || self
                    .lag
                    .insert(EscortLag::measure(last, static_world, [here, escorted, goal]))
                    .metres
                    <= limit.0
        };
        if here.distance(goal) > reach(to) && !escorted.is_some_and(keeps_up) {
            escorted.into_iter().for_each(|escorted| walker.body_mut().turn_toward(escorted));
            return Some(Status::Blocked(Obstacle::WaitingFor(who)));
        }
        self.travel(walker, to, false)
    }

    fn follow(
        &mut self,
        walker: &mut Walker<'_>,
        who: ActorIx,
        distance: Metres,
    ) -> Option<Status> {
        let leader = walker.locate(Place::Actor(who))?;
        let run = walker.body().spot.distance(leader) > distance.0 + RUN_TO_CATCH_UP;
        walker.approach(&mut self.course, leader, distance.0.max(AT_A_POINT), run).map(|_| ONGOING)
    }

    fn flee(&mut self, walker: &mut Walker<'_>, from: Place, distance: Metres) -> Option<Status> {
        let Some(threat) = walker.locate(from) else { return Some(Status::Done) };
        let short_by = |walker: &Walker<'_>| distance.0 - walker.body().spot.distance(threat);
        if short_by(walker) > 0.0 {
            if self.wait == Ticks::ZERO {
                (self.chosen_spot, self.wait) =
                    (flee_destination(walker, threat, distance), RETHINK_FLIGHT.ticks());
            }
            walker.approach(&mut self.course, self.chosen_spot?, AT_A_POINT, true)?;
        }
        Some(running(short_by(walker), Ticks::ZERO))
    }

    fn post(&self, walker: &Walker<'_>, at: Option<MarkerIx>) -> Option<(Spot, Option<Degrees>)> {
        let Some(marker) = at else { return Some(self.anchor) };
        walker.world.static_world.markers[marker].map(|Pose { spot, facing }| (spot, Some(facing)))
    }

    fn stay(
        &mut self,
        walker: &mut Walker<'_>,
        at: Option<MarkerIx>,
        posture: Posture,
    ) -> Option<Status> {
        let (spot, facing) = self.post(walker, at)?;
        if walker.approach(&mut self.course, spot, AT_A_POINT, false)? <= 0.0 {
            walker.set_posture(posture);
            let body = walker.body_mut();
            body.facing = facing.unwrap_or(body.facing);
        }
        Some(ONGOING)
    }

    fn idle(
        &mut self,
        walker: &mut Walker<'_>,
        at: Option<MarkerIx>,
        radius: Metres,
    ) -> Option<Status> {
        let (centre, _) = self.post(walker, at)?;
        let is_astray = walker.body().spot.distance(centre) > radius.0 + AT_A_POINT;
        if self.chosen_spot.is_none() && (self.wait == Ticks::ZERO || is_astray) {
            let stream = &mut walker.body_mut().stream;
            let offset =
                Degrees(stream.between(0.0, 360.0)).direction() * stream.between(0.0, 1.0).sqrt();
            let at = centre.at + offset * (radius.0 - AT_A_POINT).max(0.0);
            // What is behind a wall from the centre may be another room altogether.
            let is_open = walker
                .world
                .static_world
                .walls(centre.map)
                .is_passable(Segment::new(centre.at, at));
            self.chosen_spot = Some(if is_open { Spot { at, ..centre } } else { centre });
        }
        let Some(goal) = self.chosen_spot else { return Some(ONGOING) };
        let to_go = walker.approach(&mut self.course, goal, AT_A_POINT, false);
        if to_go.is_none() && !walker.world.static_world.is_passable(centre, goal.at) {
            // A door has been locked since the spot was chosen.
            self.chosen_spot = Some(centre);
        }
        if to_go? <= 0.0 {
            let pause = walker.body_mut().stream.between(IDLE_SECONDS.0, IDLE_SECONDS.1);
            (self.chosen_spot, self.wait) = (None, Seconds(pause).ticks());
        }
        Some(ONGOING)
    }
}
