//! When a patrolling actor gets where, if nothing disturbs it.

use greenroom_director::handles::ActorIx;
use greenroom_model::units::{Degrees, Ticks};

use super::Planner;
use crate::package::Patrol;
use crate::static_world::Pose;
use crate::{Spot, StaticWorld, World};

/// A patrol to be timed.
#[derive(Clone, Debug, PartialEq)]
pub struct PatrolPlan {
    pub start: Spot,
    /// The metres that the actor walks in a tick.
    pub stride: f64,
    /// Each stop, with the pause there.
    pub stops: Vec<(Spot, Ticks)>,
    pub repeat: bool,
}

/// The paths and times of a patrol.
#[derive(Clone, Debug)]
pub struct Timetable {
    /// The straight pieces of the way to each stop, or `None` where there is no way. The first
    /// leg begins at the start. A patrol that repeats has one more, back to its first stop.
    pub legs: Vec<Option<Vec<[Spot; 2]>>>,
    /// When the actor first gets to each stop. The list ends where there is no way on.
    pub arrivals: Vec<Ticks>,
    /// How long one round takes.
    pub round: Option<Ticks>,
}

impl StaticWorld {
    pub fn timetable(&self, plan: &PatrolPlan) -> Timetable {
        let count = plan.stops.len();
        let closing = plan.stops.first().filter(|_| plan.repeat && count > 1);
        let stops = plan.stops.iter().chain(closing).map(|(spot, _)| *spot);
        let spots = Vec::from_iter([plan.start].into_iter().chain(stops));
        let legs = spots.array_windows().map(|&[from, to]| self.pieces_of_way(from, to)).collect();

        let pose = Pose { spot: plan.start, facing: Degrees(0.0) };
        let mut planner = Planner::new(self, pose, Ticks::ZERO, plan.stride);
        // The second round is measured, since the first begins away from the route.
        let visits =
            plan.stops.iter().cycle().take(if plan.repeat { 2 * count + 2 } else { count });
        let times = Vec::from_iter(visits.map_while(|(spot, pause)| {
            planner.walk(*spot)?;
            let arrival = Ticks(planner.last.tick as u32);
            planner.wait(*pause - Ticks::ONE);
            Some(arrival)
        }));
        let round = times.get(2 * count + 1).map(|last| *last - times[count + 1]);
        Timetable { legs, arrivals: times.into_iter().take(count).collect(), round }
    }

    /// A step through a door takes no walking, and is left out.
    fn pieces_of_way(&self, from: Spot, to: Spot) -> Option<Vec<[Spot; 2]>> {
        let way = [vec![(from, 0.0)], self.way(from, to)?].concat();
        let walked = way.array_windows().filter(|[start, end]| start.1 < end.1);
        Some(walked.map(|[start, end]| [start.0, end.0]).collect())
    }
}

impl World {
    /// For an actor on a patrol that repeats, the time until it has settled into its round, and
    /// how long that round takes.
    pub fn patrol_round(&self, actor: ActorIx) -> Option<[Ticks; 2]> {
        let body = self.body(actor)?;
        let package = body.ai.current_package()?;
        let stride = self.character_of(body).walk_speed.metres_per_tick();
        let mut planner = Planner::new(&self.static_world, body.pose(), Ticks::ZERO, stride);
        planner.patrol(Patrol::of(&package.package)?, package.patrol_progress());
        let start = planner.journey.repeats_from?;
        Some([start, planner.last.tick - start].map(|ticks| Ticks(ticks as u32)))
    }
}
