//! Where a shrunk actor is: standing somewhere, on a journey, or with the actor whom it follows.

use std::borrow::Cow;
use std::sync::Arc;

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::Posture;
use greenroom_model::units::Degrees;

use super::Shrunk;
use super::journey::Journey;
use crate::static_world::Pose;
use crate::{Body, Spot, World};

/// Where a shrunk actor is from now on.
#[derive(Clone)]
pub(super) struct ShrunkLocation {
    pub pose: Pose,
    pub posture: Posture,
    pub journey: Option<Arc<Journey>>,
    pub is_pinned: bool,
}

impl ShrunkLocation {
    pub fn standing(pose: Pose) -> Self {
        Self { pose, posture: Posture::Standing, journey: None, is_pinned: false }
    }

    fn is_at(&self, spot: Spot) -> bool {
        self.journey.is_none() && self.pose.spot == spot
    }

    pub fn of(body: &Body) -> Self {
        let Shrunk { journey, is_pinned, .. } = body.shrunk.clone().unwrap_or_default();
        Self { journey, is_pinned, ..Self::standing(body.pose()) }
    }
}

impl Body {
    pub(super) fn pose(&self) -> Pose {
        Pose { spot: self.spot, facing: self.facing }
    }

    /// Whether the actor is shrunk and on a journey.
    pub fn is_on_its_way(&self) -> bool {
        self.shrunk.as_ref().is_some_and(|shrunk| shrunk.journey.is_some())
    }

    /// The journey that decides where the actor is.
    fn unpinned_journey(&self) -> Option<&Journey> {
        self.shrunk.as_ref().filter(|shrunk| !shrunk.is_pinned)?.journey.as_deref()
    }
}

impl World {
    fn pose_of(&self, body: &Body) -> Pose {
        body.unpinned_journey().map_or(body.pose(), |journey| journey.at(self.now).pose)
    }

    /// Where an actor is. For a shrunk one, the body's own `spot` may be out of date.
    pub fn spot_of(&self, body: &Body) -> Spot {
        self.pose_of(body).spot
    }

    /// The way that an actor faces. For a shrunk one, the body's own `facing` may be out of date.
    pub fn facing_of(&self, body: &Body) -> Degrees {
        self.pose_of(body).facing
    }

    /// An actor's body, whose `spot` and `facing` are up to date even if it is shrunk.
    pub fn body_now(&self, actor: ActorIx) -> Option<Cow<'_, Body>> {
        let body = self.body(actor)?;
        Some(body.unpinned_journey().map_or(Cow::Borrowed(body), |journey| {
            let Pose { spot, facing } = journey.at(self.now).pose;
            Cow::Owned(Body { spot, facing, ..body.clone() })
        }))
    }

    /// Changes a body, and updates the index of shrunk actors.
    pub(crate) fn reindex(&mut self, actor: ActorIx, change: impl FnOnce(&mut Body)) {
        let Some(body) = self.bodies.get_mut(actor) else { return };
        self.shrunk_index.remove(actor, body);
        change(body);
        self.shrunk_index.insert(actor, body);
    }

    pub(super) fn unpin(&mut self, actor: ActorIx) {
        if let Some(shrunk) = self.body_mut(actor).and_then(|body| body.shrunk.as_mut()) {
            shrunk.is_pinned = false;
        }
    }

    /// Stops a shrunk actor where its journey has brought it.
    pub(crate) fn end_journey(&mut self, actor: ActorIx) {
        let Some(body) = self.body(actor) else { return };
        let Some(Shrunk { journey: Some(journey), leader, .. }) = &body.shrunk else { return };
        let (pose, position) = (self.pose_of(body), journey.at(self.now));
        if leader.is_none()
            && let Some(active_package) =
                self.body_mut(actor).and_then(|body| body.ai.current_task.active_package.as_mut())
        {
            active_package.resume_patrol(position.stop, position.wait);
        }
        self.move_with_followers(actor, ShrunkLocation::standing(pose));
    }

    pub(super) fn move_with_followers(&mut self, actor: ActorIx, location: ShrunkLocation) {
        self.set_location(actor, location);
        self.bring_followers(actor);
    }

    fn set_location(&mut self, actor: ActorIx, new: ShrunkLocation) {
        let change = |body: &mut Body| {
            (body.spot, body.facing, body.posture) = (new.pose.spot, new.pose.facing, new.posture);
            if let Some(shrunk) = &mut body.shrunk {
                (shrunk.journey, shrunk.is_pinned) = (new.journey.clone(), new.is_pinned);
            }
        };
        match self.bodies.get_mut(actor) {
            // The index stays valid, as it does for most changes of task.
            Some(body)
                if new.journey.is_none() && ShrunkLocation::of(body).is_at(new.pose.spot) =>
            {
                change(body)
            }
            _ => self.reindex(actor, change),
        }
    }

    /// Moves an actor's shrunk followers to that actor, unless it is in the player's range.
    pub(crate) fn bring_followers(&mut self, leader: ActorIx) {
        let mut train: Vec<_> = self.shrunk_index.followers(leader).collect();
        let is_out_of_range =
            |body: &&Body| !train.is_empty() && !self.is_in_range(self.spot_of(body));
        let Some(location) = self.body(leader).filter(is_out_of_range).map(ShrunkLocation::of)
        else {
            return;
        };
        // Each follower has one leader, so a ring of followers can only lead back to the first.
        while let Some(follower) = train.pop() {
            let is_seen = self.body(follower).is_some_and(|body| self.is_about_to_unshrink(body));
            if follower != leader && !is_seen {
                self.set_location(follower, location.clone());
                train.extend(self.shrunk_index.followers(follower));
            }
        }
    }

    /// Sets the actor whom a shrunk actor follows.
    pub(crate) fn set_leader(&mut self, follower: ActorIx, leader: Option<ActorIx>) {
        let shrunk = self.body(follower).and_then(|body| body.shrunk.as_ref());
        if shrunk.is_some_and(|shrunk| shrunk.leader != leader) {
            self.reindex(follower, |body| {
                body.shrunk.iter_mut().for_each(|own| own.leader = leader)
            });
        }
    }

    /// Notes that something other than its routine has put an actor where it is.
    pub(crate) fn note_displaced(&mut self, actor: ActorIx) {
        let now = self.now;
        self.body_mut(actor).into_iter().for_each(|body| body.displaced_at = Some(now));
    }
}
