//! Moves one actor, for whatever controls the actor at this tick.

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::{Place, Posture};

use crate::navigation::{Course, Leg};
use crate::{Body, Gait, Spot, World};

/// Whether time passes in an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeStep {
    OneTick,
    /// The actor plans, and finds out whether it is there already, but does not move.
    NoTime,
}

/// The world, borrowed to move one actor.
pub(crate) struct Walker<'a> {
    pub world: &'a mut World,
    pub actor: ActorIx,
    pub time_step: TimeStep,
}

impl Walker<'_> {
    pub fn body(&self) -> &Body {
        self.world.body(self.actor).expect("only an actor with a body acts")
    }

    pub fn body_mut(&mut self) -> &mut Body {
        self.world.body_mut(self.actor).expect("only an actor with a body acts")
    }

    pub fn set_posture(&mut self, posture: Posture) {
        self.body_mut().posture = posture;
    }

    pub fn locate(&self, place: Place) -> Option<Spot> {
        self.world.locate(place, self.body().spot.map)
    }

    /// The straight distance to a spot on the same map, and 0 to any other.
    pub fn gap(&self, spot: Spot) -> f64 {
        let here = self.body().spot;
        if here.map == spot.map { here.distance(spot) } else { 0.0 }
    }

    pub fn stride(&self, run: bool) -> f64 {
        let character = self.world.character_of(self.body());
        match self.time_step {
            TimeStep::NoTime => 0.0,
            TimeStep::OneTick if run => character.run_speed.metres_per_tick(),
            TimeStep::OneTick => character.walk_speed.metres_per_tick(),
        }
    }

    pub fn step_to(&mut self, to: Spot, run: bool) {
        if to != self.body().spot {
            self.body_mut().gait = if run { Gait::Running } else { Gait::Walking };
            self.world.relocate(self.actor, to);
        }
    }

    /// Takes a step toward `goal`, unless it is within `reach`. Returns the metres that are then
    /// left, which are 0 on arrival, or `None` if there is no way.
    pub fn approach(
        &mut self,
        course: &mut Course,
        goal: Spot,
        reach: f64,
        run: bool,
    ) -> Option<f64> {
        let here = self.body().spot;
        if here.distance(goal) <= reach {
            return Some(0.0);
        }
        let Leg { heading, to, remaining } =
            course.follow(&self.world.static_world, here, goal, self.stride(run))?;
        if let Some(heading) = heading {
            self.body_mut().facing = heading;
        }
        self.step_to(to, run);
        Some(if to.distance(goal) <= reach { 0.0 } else { (remaining - reach).max(f64::EPSILON) })
    }
}
