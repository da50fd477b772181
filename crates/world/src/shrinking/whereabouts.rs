//! Where a shrunk actor is. It is at once where its task points if that is out of the player's
//! range. Otherwise it is on a journey, which takes as long as the walk would.

use std::borrow::Cow;
use std::sync::Arc;

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::{Package, Place, Posture};
use greenroom_model::units::{Degrees, Seconds, Ticks};

use super::Shrunk;
use super::journey::{Journey, Planner};
use crate::body::Bidding;
use crate::layout::Pose;
use crate::navigation::AT_A_POINT;
use crate::{Body, Spot, World};

/// Why a shrunk actor is being placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occasion {
    NewTask,
    /// It goes on with the task that it has.
    GoingOn,
}

/// Where a shrunk actor is from now on.
#[derive(Clone)]
struct Whereabouts {
    pose: Pose,
    posture: Posture,
    journey: Option<Arc<Journey>>,
    is_pinned: bool,
}

impl Whereabouts {
    fn standing(pose: Pose) -> Self {
        Self { pose, posture: Posture::Standing, journey: None, is_pinned: false }
    }

    fn is_at(&self, spot: Spot) -> bool {
        self.journey.is_none() && self.pose.spot == spot
    }

    fn of(body: &Body) -> Self {
        let Shrunk { journey, is_pinned, .. } = body.shrunk.clone().unwrap_or_default();
        Self { journey, is_pinned, ..Self::standing(body.pose()) }
    }
}

impl Body {
    fn pose(&self) -> Pose {
        Pose { spot: self.spot, facing: self.facing }
    }

    /// Whether it is shrunk, and has yet to reach where its task points, or patrols.
    pub fn is_on_its_way(&self) -> bool {
        self.shrunk.as_ref().is_some_and(|shrunk| shrunk.journey.is_some())
    }

    /// The journey that says where it is.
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

    /// Changes a body, and keeps the outskirts in step with it.
    pub(crate) fn reindex(&mut self, actor: ActorIx, change: impl FnOnce(&mut Body)) {
        let Some(body) = self.crowd.get_mut(actor) else { return };
        self.outskirts.remove(actor, body);
        change(body);
        self.outskirts.insert(actor, body);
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
            && let Some(errand) =
                self.body_mut(actor).and_then(|body| body.mind.duty.errand.as_mut())
        {
            errand.resume_patrol(position.stop, position.wait);
        }
        self.settle(actor, Whereabouts::standing(pose));
    }

    pub(super) fn arrive(&mut self, actor: ActorIx) {
        self.unpin(actor);
        self.end_journey(actor);
        let Some(body) = self.body_mut(actor) else { return };
        body.displaced_at = None;
        // A patrol that has ended is done, or has no way on.
        let package = body.mind.duty.errand.as_ref().map(|errand| &errand.package);
        if !matches!(package, Some(Package::Patrol { .. })) {
            self.lodge(actor, Occasion::GoingOn);
        }
    }

    /// Decides where a shrunk actor is from now on, by its order and its task.
    pub(crate) fn lodge(&mut self, actor: ActorIx, occasion: Occasion) {
        if !self.body(actor).is_some_and(|body| body.is_shrunk() && body.is_active()) {
            return;
        }
        // The player has just come near, and must not see it vanish.
        if self.body(actor).is_some_and(|body| self.is_about_to_unshrink(body)) {
            return self.unshrink(actor);
        }
        self.end_journey(actor);
        self.lead(actor, None);
        let delay = self.carry_out_order(actor);
        let Some(body) = self.body(actor) else { return };
        let (whereabouts, leader) = match body.destination() {
            Some(Place::Actor(leader)) if let Some(other) = self.body(leader) => {
                if self.is_in_range(self.spot_of(other)) && !other.is_shrunk() {
                    (Whereabouts::standing(body.pose()), Some(leader))
                } else if body.displaced_at.is_some() {
                    (self.walking(body, self.spot_of(other), delay), None)
                } else if self.is_about_to_unshrink(other) {
                    (Whereabouts::standing(body.pose()), Some(leader))
                } else {
                    (Whereabouts::of(other), Some(leader))
                }
            }
            Some(Place::Actor(unspawned)) => (Whereabouts::standing(body.pose()), Some(unspawned)),
            _ => (self.on_task(body, occasion, delay), None),
        };
        self.lead(actor, leader);
        self.settle(actor, whereabouts);
    }

    fn is_about_to_unshrink(&self, body: &Body) -> bool {
        let near = self.settings().shrinking.unshrink_distance.0;
        self.player().is_some_and(|(_, player)| player.spot.distance(self.spot_of(body)) < near)
    }

    /// Puts a shrunk actor where `walk` or `run` has sent it, and returns how long going there would
    /// have taken. Its routine waits for that long.
    fn carry_out_order(&mut self, actor: ActorIx) -> Ticks {
        let order = self.body_mut(actor).and_then(|body| body.mind.order.take());
        let (Some(body), Some(Bidding::Go(errand))) = (self.body(actor), order) else {
            return Ticks::ZERO;
        };
        let Package::Travel { to, run } = errand.package else { return Ticks::ZERO };
        let Some(spot) = self.locate(to, body.spot.map) else { return Ticks::ZERO };
        let speed = if run { self.traits(body).run_speed } else { self.traits(body).walk_speed };
        let time = Seconds(self.layout.walking_distance(body.spot, spot).unwrap_or(0.0) / speed.0);
        self.settle(actor, Whereabouts::standing(Pose { spot, ..body.pose() }));
        self.note_displaced(actor);
        time.ticks()
    }

    fn planner(&self, body: &Body, from: Pose, delay: Ticks) -> Planner<'_> {
        let mut planner =
            Planner::new(&self.layout, from, self.now, self.traits(body).walk_speed.stride());
        planner.wait(delay);
        planner
    }

    /// With no way to the goal, the actor stays where it is.
    fn walking(&self, body: &Body, goal: Spot, delay: Ticks) -> Whereabouts {
        let mut planner = self.planner(body, body.pose(), delay);
        let journey = planner.walk(goal).and_then(|()| planner.finish()).map(Arc::new);
        let is_pinned = journey.is_some() && !self.is_in_range(goal);
        Whereabouts { journey, is_pinned, ..Whereabouts::standing(body.pose()) }
    }

    fn on_task(&self, body: &Body, occasion: Occasion, delay: Ticks) -> Whereabouts {
        let (here, is_displaced) =
            (Whereabouts::standing(body.pose()), body.displaced_at.is_some());
        let Some(errand) = &body.mind.duty.errand else { return here };
        let post = |at: Option<_>| at.map_or(Some(body.home), |marker| self.layout.markers[marker]);
        let facing_on = |spot| (Pose { spot, ..here.pose }, Posture::Standing);
        let goal = match errand.package {
            Package::Patrol { ref route, repeat, pause } => {
                let progress = errand.patrol_progress();
                let first = route.get(progress.0).and_then(|marker| self.layout.markers[*marker]);
                let is_out_of_reach = |first: &Pose| {
                    !is_displaced
                        && !self.is_in_range(first.spot)
                        && !self.layout.has_a_way(body.spot, first.spot)
                };
                let pose = first.filter(is_out_of_reach).unwrap_or(here.pose);
                let mut planner = self.planner(body, pose, delay);
                planner.patrol(route, repeat, pause.ticks(), progress);
                return Whereabouts { pose, journey: planner.finish().map(Arc::new), ..here };
            }
            Package::Travel { to, .. } | Package::Escort { to, .. } => {
                self.locate(to, body.spot.map).map(facing_on)
            }
            Package::Stay { at, posture } => post(at).map(|pose| (pose, posture)),
            Package::Sandbox { at, radius } => {
                let is_there = |centre: &Spot| {
                    occasion == Occasion::GoingOn
                        && body.spot.distance(*centre) <= radius.0
                        && !self.is_in_range(*centre)
                };
                post(at).map(|pose| pose.spot).filter(|centre| !is_there(centre)).map(facing_on)
            }
            Package::Follow { .. }
            | Package::Flee { .. }
            | Package::Wait { .. }
            | Package::Custom { .. } => None,
        };
        let Some((pose, posture)) = goal else { return here };
        if !is_displaced && !self.is_in_range(pose.spot) {
            Whereabouts { pose, posture, ..here }
        } else if body.spot.distance(pose.spot) <= AT_A_POINT {
            Whereabouts { pose: Pose { spot: body.spot, ..pose }, posture, ..here }
        } else {
            self.walking(body, pose.spot, delay)
        }
    }

    fn settle(&mut self, actor: ActorIx, whereabouts: Whereabouts) {
        self.set_whereabouts(actor, whereabouts);
        self.bring_followers(actor);
    }

    fn set_whereabouts(&mut self, actor: ActorIx, new: Whereabouts) {
        let change = |body: &mut Body| {
            (body.spot, body.facing, body.posture) = (new.pose.spot, new.pose.facing, new.posture);
            if let Some(shrunk) = &mut body.shrunk {
                (shrunk.journey, shrunk.is_pinned) = (new.journey.clone(), new.is_pinned);
            }
        };
        match self.crowd.get_mut(actor) {
            // The index holds, as it does for most changes of task.
            Some(body) if new.journey.is_none() && Whereabouts::of(body).is_at(new.pose.spot) => {
                change(body)
            }
            _ => self.reindex(actor, change),
        }
    }

    /// Puts the shrunk who follow an actor where it is, unless that is in the player's range.
    pub(crate) fn bring_followers(&mut self, leader: ActorIx) {
        let mut train: Vec<_> = self.outskirts.followers(leader).collect();
        let is_out_of_range =
            |body: &&Body| !train.is_empty() && !self.is_in_range(self.spot_of(body));
        let Some(whereabouts) = self.body(leader).filter(is_out_of_range).map(Whereabouts::of)
        else {
            return;
        };
        // Each has one leader, so a ring of followers can only lead back to the first.
        while let Some(follower) = train.pop() {
            let is_seen = self.body(follower).is_some_and(|body| self.is_about_to_unshrink(body));
            if follower != leader && !is_seen {
                self.set_whereabouts(follower, whereabouts.clone());
                train.extend(self.outskirts.followers(follower));
            }
        }
    }

    /// Says whom a shrunk actor goes along with.
    pub(crate) fn lead(&mut self, follower: ActorIx, leader: Option<ActorIx>) {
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
