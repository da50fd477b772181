//! Actors far from the player run no AI. The player must not be able to tell, so an actor in the
//! middle of something stays unshrunk, and a shrunk one comes into range only on foot.

mod index;
mod journey;
mod location;
mod placing;

use std::sync::Arc;

use greenroom_director::Event;
use greenroom_director::handles::ActorIx;
use greenroom_director::relink;
use greenroom_director::stage::Place;
use greenroom_model::language::AlertLevel;
use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};

use crate::body::MoveCommand;
use crate::{Body, Gait, Spot, World};
pub(crate) use index::ShrunkIndex;
use journey::Journey;
pub use journey::timetable::{PatrolPlan, Timetable};
pub(crate) use placing::PlacementReason;

/// The state that an actor has only while it is shrunk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shrunk {
    visuals_until: Ticks,
    /// The actor's journey. The body's `spot` is where the journey began.
    #[serde(default)]
    journey: Option<Arc<Journey>>,
    /// The actor stays where its journey began, until the journey ends or comes into range.
    is_pinned: bool,
    /// The actor that this one follows, and whose position it shares.
    leader: Option<ActorIx>,
    /// The body is shared with other runs, so it gets this run's random stream as it unshrinks.
    #[serde(default)]
    is_shared: bool,
}

relink!(struct Shrunk { visuals_until, journey, is_pinned, leader, is_shared });

impl Shrunk {
    pub fn shared() -> Self {
        Self { is_shared: true, ..Self::default() }
    }
}

impl World {
    /// Whether an actor's visuals are loaded. They stay for `unload_seconds` after it shrinks.
    pub fn has_visuals(&self, body: &Body) -> bool {
        body.shrunk.as_ref().is_none_or(|shrunk| self.now < shrunk.visuals_until)
    }

    /// Whether an actor on this spot would stay unshrunk for being near the player.
    pub(crate) fn is_in_range(&self, spot: Spot) -> bool {
        let far = self.settings().shrinking.shrink_distance.0;
        self.player().is_none_or(|(_, player)| player.spot.distance(spot) <= far)
    }

    /// Whether an actor must stay unshrunk, however far it is from the player.
    fn is_busy(&self, actor: ActorIx, body: &Body) -> bool {
        let is_near =
            |place| self.locate(place, body.spot.map).is_some_and(|to| self.is_in_range(to));
        let is_going_near = || match (&body.ai.order, body.destination()) {
            (Some(MoveCommand::Steer { .. }), _) => true,
            (Some(MoveCommand::Go(_)), Some(place)) => is_near(place),
            (None, Some(place @ Place::Actor(leader))) => !self.is_shrunk(leader) && is_near(place),
            _ => false,
        };
        let is_occupied = || {
            body.alertness.level > AlertLevel::Free
                || body.is_fleeing()
                || self.is_fighting(actor)
                || self.talking == Some(actor)
                || is_going_near()
        };
        body.is_in_scene() || (body.is_active() && is_occupied())
    }

    /// Unshrinks an actor to whom a command has given something to do.
    pub(crate) fn unshrink_if_busy(&mut self, actor: ActorIx) {
        if self.body(actor).is_some_and(|body| self.is_busy(actor, body)) {
            self.unshrink(actor);
        }
    }

    /// Shrinks the actors who are too far from the player, and unshrinks the ones who are near.
    pub(crate) fn shrink_and_unshrink(&mut self) {
        let Some(player) = self.player().map(|(_, body)| body.spot) else { return };
        let settings = &self.settings().shrinking;
        let far = settings.shrink_distance.0;
        let near = settings.unshrink_distance.0.min(far);
        for actor in self
            .bodies
            .unshrunk_where(|body| body.spot.distance(player) > far && !body.is_in_scene())
        {
            if self.body(actor).is_some_and(|body| !self.is_busy(actor, body)) {
                self.shrink(actor);
            }
        }
        self.shrunk_index.arrived(self.now).into_iter().for_each(|actor| self.arrive(actor));
        for actor in self.shrunk_index.passing(near, player) {
            self.meet_if_near(actor, |spot| spot.distance(player) < near);
        }
        self.shrunk_index
            .newly_near(near, player)
            .into_iter()
            .for_each(|actor| self.unshrink(actor));
        self.unshrink_followers();
    }

    /// Unshrinks an actor who is on a journey, if either it or the journey is near the player.
    fn meet_if_near(&mut self, actor: ActorIx, is_near: impl Fn(Spot) -> bool) {
        let Some(body) = self.body(actor) else { return };
        let Some(journey) = body.shrunk.as_ref().and_then(|own| own.journey.as_ref()) else {
            return;
        };
        if is_near(self.spot_of(body)) {
            self.unshrink(actor);
        } else if is_near(journey.at(self.now).pose.spot) {
            self.unpin(actor);
            self.unshrink(actor);
        }
    }

    /// Unshrinks the followers of actors in range, since they must walk the way themselves.
    fn unshrink_followers(&mut self) {
        if self.shrunk_index.has_followers() {
            let leaders = self.bodies.unshrunk_where(|body| self.is_in_range(body.spot));
            let followers =
                leaders.into_iter().flat_map(|leader| self.shrunk_index.followers(leader));
            Vec::from_iter(followers).into_iter().for_each(|follower| self.unshrink(follower));
        }
    }

    fn shrink(&mut self, actor: ActorIx) {
        self.end_approach(actor);
        self.forget_unnamed(actor);
        self.calm_down(actor);
        let Some(mut body) = self.bodies.remove(actor) else { return };
        let visuals_until = self.now + self.settings().shrinking.unload_seconds.ticks();
        body.shrunk = Some(Shrunk { visuals_until, ..Shrunk::default() });
        (body.gait, body.bark) = (Gait::Still, None);
        self.shrunk_index.insert(actor, &body);
        self.bodies.insert(actor, body);
        self.announce(actor, |actor| Event::Shrunk { actor });
        self.place_shrunk(actor, PlacementReason::SameTask);
    }

    /// Does nothing if the actor is not shrunk.
    pub(crate) fn unshrink(&mut self, actor: ActorIx) {
        if !self.is_shrunk(actor) {
            return;
        }
        self.end_journey(actor);
        self.set_leader(actor, None);
        let Some(mut body) = self.bodies.remove(actor) else { return };
        self.shrunk_index.remove(actor, &body);
        if body.shrunk.take().is_some_and(|shrunk| shrunk.is_shared) {
            let fresh = self.new_body(actor, body.home, body.character);
            (body.stream, body.sociability) = (fresh.stream, fresh.sociability);
            // A scene that opens the run finds its cast where the maps have them.
            if self.is_opening && body.displaced_at.is_none() {
                (body.spot, body.facing, body.posture) = (fresh.spot, fresh.facing, fresh.posture);
            }
        }
        body.schedule_first_try(self.now, &self.settings().social);
        self.bodies.insert(actor, body);
        self.dirty.push(actor);
        self.announce(actor, |actor| Event::Unshrunk { actor });
    }
}
