//! Decides where a shrunk actor goes. If its task's destination is out of the player's range, the
//! actor jumps there. Otherwise it starts a journey, which takes as long as the walk would.

use std::sync::Arc;

use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_director::stage::{Package, Place, Posture};
use greenroom_model::units::{Metres, Seconds, Ticks};

use super::journey::Planner;
use super::location::ShrunkLocation;
use crate::body::MoveCommand;
use crate::navigation::AT_A_POINT;
use crate::package::{EscortLag, Patrol};
use crate::static_world::Pose;
use crate::{Body, Spot, World};

/// Why a shrunk actor is being placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlacementReason {
    NewTask,
    /// The actor goes on with the task that it has.
    SameTask,
}

impl World {
    pub(super) fn arrive(&mut self, actor: ActorIx) {
        self.unpin(actor);
        self.end_journey(actor);
        let Some(body) = self.body_mut(actor) else { return };
        body.displaced_at = None;
        // A patrol that has ended is done, or has no way on.
        let package = body
            .ai
            .current_task
            .active_package
            .as_ref()
            .map(|active_package| &active_package.package);
        if !matches!(package, Some(Package::Patrol { .. })) {
            self.place_shrunk(actor, PlacementReason::SameTask);
        }
    }

    /// Decides where a shrunk actor is from now on, by its order and its task.
    pub(crate) fn place_shrunk(&mut self, actor: ActorIx, reason: PlacementReason) {
        if !self.body(actor).is_some_and(|body| body.is_shrunk() && body.is_active()) {
            return;
        }
        // A player who has just come near must not see it vanish, and a flight needs its AI.
        let must_unshrink = |body| {
            self.is_about_to_unshrink(body)
                || (reason == PlacementReason::NewTask && self.must_flee(body))
        };
        if self.body(actor).is_some_and(must_unshrink) {
            return self.unshrink(actor);
        }
        self.end_journey(actor);
        self.set_leader(actor, None);
        let delay = self.carry_out_order(actor);
        let Some(body) = self.body(actor) else { return };
        let (location, leader) = match body.destination() {
            Some(Place::Actor(leader)) if let Some(other) = self.body(leader) => {
                if self.is_locked_out(body, self.spot_of(other)) {
                    (ShrunkLocation::standing(body.pose()), None)
                } else if self.is_in_range(self.spot_of(other)) && !other.is_shrunk() {
                    (ShrunkLocation::standing(body.pose()), Some(leader))
                } else if body.displaced_at.is_some() {
                    (self.walking(body, self.spot_of(other), delay), None)
                } else if self.is_about_to_unshrink(other) {
                    (ShrunkLocation::standing(body.pose()), Some(leader))
                } else {
                    (ShrunkLocation::of(other), Some(leader))
                }
            }
            Some(Place::Actor(unspawned)) => {
                (ShrunkLocation::standing(body.pose()), Some(unspawned))
            }
            _ => (self.on_task(body, reason, delay), None),
        };
        self.set_leader(actor, leader);
        self.move_with_followers(actor, location);
    }

    /// A shrunk actor may jump over walls to its task, but never past a locked door.
    fn is_locked_out(&self, body: &Body, goal: Spot) -> bool {
        self.static_world.door_in_the_way(body.spot, goal).is_some()
    }

    /// Places again the shrunk actors whose way may have changed, since a door of `map` was locked
    /// or unlocked.
    pub(crate) fn reroute_shrunk(&mut self, map: MapIx, was_locked: bool) {
        let is_held_up = |body: &Body| {
            let goal = body
                .destination()
                .map_or(Some(body.home.spot), |to| self.locate(to, body.spot.map));
            goal.is_some_and(|goal| goal.distance(body.spot) > AT_A_POINT)
        };
        let is_affected = |body: &Body| match body.shrunk.as_ref().map(|own| &own.journey) {
            None => false,
            Some(Some(journey)) => journey.visits(map),
            Some(None) => !was_locked && is_held_up(body),
        };
        let affected = self.bodies().filter(|(_, body)| is_affected(body)).map(|(actor, _)| actor);
        for actor in Vec::from_iter(affected) {
            self.place_shrunk(actor, PlacementReason::SameTask);
        }
    }

    pub(super) fn is_about_to_unshrink(&self, body: &Body) -> bool {
        let near = self.settings().shrinking.unshrink_distance.0;
        self.player().is_some_and(|(_, player)| player.spot.distance(self.spot_of(body)) < near)
    }

    /// Puts a shrunk actor where `walk` or `run` has sent it, and returns how long going there would
    /// have taken. Its routine waits for that long.
    fn carry_out_order(&mut self, actor: ActorIx) -> Ticks {
        let order = self.body_mut(actor).and_then(|body| body.ai.order.take());
        let (Some(body), Some(MoveCommand::Go(active_package))) = (self.body(actor), order) else {
            return Ticks::ZERO;
        };
        let Package::Travel { to, run } = active_package.package else { return Ticks::ZERO };
        let spot = self.locate(to, body.spot.map).filter(|spot| !self.is_locked_out(body, *spot));
        let Some(spot) = spot else { return Ticks::ZERO };
        let speed = if run {
            self.character_of(body).run_speed
        } else {
            self.character_of(body).walk_speed
        };
        let time =
            Seconds(self.static_world.walking_distance(body.spot, spot).unwrap_or(0.0) / speed.0);
        self.move_with_followers(actor, ShrunkLocation::standing(Pose { spot, ..body.pose() }));
        self.note_displaced(actor);
        time.ticks()
    }

    fn planner(&self, body: &Body, from: Pose, delay: Ticks) -> Planner<'_> {
        let (character, active_package) =
            (self.character_of(body), body.ai.current_task.active_package.as_ref());
        let runs = active_package
            .is_some_and(|own| matches!(own.package, Package::Travel { run: true, .. }));
        let speed = if runs { character.run_speed } else { character.walk_speed };
        let mut planner = Planner::new(&self.static_world, from, self.now, speed.metres_per_tick());
        planner.wait(delay);
        planner
    }

    /// With no way to the goal, the actor stays where it is.
    fn walking(&self, body: &Body, goal: Spot, delay: Ticks) -> ShrunkLocation {
        let mut planner = self.planner(body, body.pose(), delay);
        let journey = planner.walk(goal).and_then(|()| planner.finish()).map(Arc::new);
        let is_pinned = journey.is_some() && !self.is_in_range(goal);
        ShrunkLocation { journey, is_pinned, ..ShrunkLocation::standing(body.pose()) }
    }

    fn on_task(&self, body: &Body, reason: PlacementReason, delay: Ticks) -> ShrunkLocation {
        let (here, is_displaced) =
            (ShrunkLocation::standing(body.pose()), body.displaced_at.is_some());
        let Some(active_package) = &body.ai.current_task.active_package else { return here };
        let post =
            |at: Option<_>| at.map_or(Some(body.home), |marker| self.static_world.markers[marker]);
        let facing_on = |spot| (Pose { spot, ..here.pose }, Posture::Standing);
        let goal = match active_package.package {
            Package::Patrol { ref route, .. } => {
                let progress = active_package.patrol_progress();
                let first =
                    route.get(progress.0).and_then(|marker| self.static_world.markers[*marker]);
                let is_out_of_reach = |first: &Pose| {
                    !is_displaced
                        && !self.is_in_range(first.spot)
                        && !self.static_world.has_path(body.spot, first.spot)
                        && !self.is_locked_out(body, first.spot)
                };
                let pose = first.filter(is_out_of_reach).unwrap_or(here.pose);
                let mut planner = self.planner(body, pose, delay);
                if let Some(patrol) = Patrol::of(&active_package.package) {
                    planner.patrol(patrol, progress);
                }
                return ShrunkLocation { pose, journey: planner.finish().map(Arc::new), ..here };
            }
            Package::Escort { who, to, wait_distance }
                if reason == PlacementReason::SameTask
                    && self.waits_for(body, who, to, wait_distance) =>
            {
                None
            }
            Package::Travel { to, .. } | Package::Escort { to, .. } => {
                self.locate(to, body.spot.map).map(facing_on)
            }
            Package::Stay { at, posture } => post(at).map(|pose| (pose, posture)),
            Package::Sandbox { at, radius } => {
                let is_there = |centre: &Spot| {
                    reason == PlacementReason::SameTask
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
        let goal = goal.filter(|(pose, _)| !self.is_locked_out(body, pose.spot));
        let Some((pose, posture)) = goal else { return here };
        // With no way to a new task, it would never arrive.
        let is_stranded = || {
            reason == PlacementReason::NewTask && !self.static_world.has_path(body.spot, pose.spot)
        };
        if !self.is_in_range(pose.spot) && (!is_displaced || is_stranded()) {
            ShrunkLocation { pose, posture, ..here }
        } else if body.spot.distance(pose.spot) <= AT_A_POINT {
            ShrunkLocation { pose: Pose { spot: body.spot, ..pose }, posture, ..here }
        } else {
            self.walking(body, pose.spot, delay)
        }
    }

    /// Whether a shrinking escort must stay, because the escorted actor is behind or has left the
    /// map.
    fn waits_for(&self, body: &Body, who: ActorIx, to: Place, limit: Metres) -> bool {
        let escorted =
            self.body(who).filter(|escorted| !escorted.is_shrunk()).map(|escorted| escorted.spot);
        escorted.zip(self.locate(to, body.spot.map)).is_some_and(|(escorted, goal)| {
            let spots = [body.spot, escorted, goal];
            escorted.map != body.spot.map
                || EscortLag::measure(None, &self.static_world, spots).metres > limit.0
        })
    }

    /// Whether an actor's task is to flee from something that is still too near.
    fn must_flee(&self, body: &Body) -> bool {
        body.ai.current_task.active_package.as_ref().is_some_and(|active_package| {
            matches!(active_package.package, Package::Flee { from, distance }
                if self.distance(self.spot_of(body).into(), from) < distance.0)
        })
    }
}
