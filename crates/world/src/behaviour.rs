//! Decides what controls an actor. The priorities, highest first, are a cutscene, combat, an alert,
//! a scene's package, a move command, a conversation and the routine.

use std::hint::black_box;

use glam::DVec2;
use greenroom_director::handles::ActorIx;
use greenroom_director::stage::{Place, Posture, Status};
use greenroom_model::units::{Degrees, EXTENT, Ticks};

use crate::alert;
use crate::body::{AiState, Driver, MoveCommand};
use crate::geometry::Segment;
use crate::navigation::AT_AN_ACTOR;
use crate::package::{TimeStep, Walker};
use crate::{Body, Gait, Spot, World};

/// The number of actors that fit in the processor's fastest cache.
const BATCH: usize = 32;

impl World {
    /// Lets one tick pass.
    pub(crate) fn elapse(&mut self) {
        self.clock.tick();
        self.now += Ticks::ONE;
        let count = self.bodies.unshrunk().len();
        for first in (0..count).step_by(BATCH) {
            let batch = first..count.min(first + BATCH);
            if count > BATCH {
                self.prefetch(&self.bodies.unshrunk()[batch.clone()]);
            }
            batch
                .for_each(|position| self.act(self.bodies.unshrunk()[position], TimeStep::OneTick));
        }
    }

    /// Loads the data that these actors' routines need into the processor's cache. A large crowd
    /// outgrows the cache, and in this tight loop the waits for memory overlap.
    fn prefetch(&self, actors: &[ActorIx]) {
        for body in actors.iter().filter_map(|actor| self.body(*actor)) {
            let AiState { scene_orders, order, current_task, flight, .. } = &*body.ai;
            black_box((body.spot.map, body.came_from.map, body.alertness.level, body.gait));
            black_box((scene_orders.len(), order.is_some(), flight.is_some()));
            current_task
                .active_package
                .iter()
                .for_each(|active_package| active_package.prefetch(&self.static_world));
        }
    }

    /// Lets an actor respond to a new order or task, with no time passing.
    pub(crate) fn replan(&mut self, actor: ActorIx) {
        self.act(actor, TimeStep::NoTime);
    }

    fn act(&mut self, actor: ActorIx, time_step: TimeStep) {
        let Some(body) =
            self.bodies.get_mut(actor).filter(|body| body.is_active() && !body.is_shrunk())
        else {
            return;
        };
        if time_step == TimeStep::OneTick {
            (body.gait, body.came_from) = (Gait::Still, body.spot);
            body.bark.take_if(|(_, until)| self.now >= *until);
        }
        if body.cutscene_part.is_some() {
            (body.ai.driver, body.displaced_at) = (Driver::Cutscene, Some(self.now));
            return;
        }
        let mut ai =
            std::mem::replace(&mut body.ai, self.placeholder_ai.take().unwrap_or_default());
        ai.driver = decide(&mut ai, &mut Walker { world: self, actor, time_step });
        let Some(body) = self.bodies.get_mut(actor) else { return };
        self.placeholder_ai = Some(std::mem::replace(&mut body.ai, ai));
        let (is_on_routine, spot) = (body.is_at_its_routine(), body.spot);
        if !is_on_routine {
            let is_displaced = body.gait != Gait::Still || body.displaced_at.is_some();
            body.displaced_at = is_displaced.then_some(self.now);
        } else if body.displaced_at.is_some_and(|at| at < self.now) && self.is_in_range(spot) {
            self.body_mut(actor).into_iter().for_each(|body| body.displaced_at = None);
        }
        self.turn(actor);
    }

    /// Turns a standing actor toward its opponent, the player who talks to it, or what its scene
    /// says.
    fn turn(&mut self, actor: ActorIx) {
        let Some(body) = self
            .body(actor)
            .filter(|body| body.gait == Gait::Still && body.ai.driver != Driver::Alert)
        else {
            return;
        };
        let player = self.static_world.program.player.filter(|_| self.talking == Some(actor));
        let other = self
            .opponent(actor)
            .or(player)
            .and_then(|other| self.body(other))
            .map(|other| other.spot);
        let gaze = || self.locate(body.gaze().filter(|gaze| gaze.face)?.at?, body.spot.map);
        if let Some((spot, body)) = other.or_else(gaze).zip(self.body_mut(actor)) {
            body.turn_toward(spot);
        }
    }
}

impl Body {
    fn is_at_its_routine(&self) -> bool {
        match self.ai.driver {
            Driver::Nothing | Driver::Conversation => true,
            Driver::Routine => !self.is_fleeing(),
            Driver::Cutscene | Driver::Combat | Driver::Alert | Driver::Scene | Driver::Order => {
                false
            }
        }
    }
}

fn decide(ai: &mut AiState, walker: &mut Walker<'_>) -> Driver {
    let (world, actor) = (&*walker.world, walker.actor);
    let victim =
        world.fights.victim(actor).and_then(|victim| world.body(victim)).map(|victim| victim.spot);
    // The player is free to run from an attack.
    let is_player = world.is_player(actor);
    let stands_its_ground = world.opponent(actor).is_some() && !is_player;
    let is_talked_to = world.talking == Some(actor);
    if victim.is_some() || stands_its_ground {
        walker.set_posture(Posture::Standing);
        victim.map(|victim| walker.approach(&mut ai.course, victim, AT_AN_ACTOR, true));
        return Driver::Combat;
    }
    if walker.body().ignores_alerts() || is_player {
        ai.flight = None;
    } else if alert::react(ai, walker) {
        return Driver::Alert;
    }
    // Two speakers come together again while their scene's packages are still held.
    let is_rejoining = ai.conversation().is_some_and(|(_, approaches)| approaches);
    if let Some((active_package, held)) =
        ai.scene_package().filter(|(_, held)| !(*held && is_rejoining))
    {
        if !held {
            active_package.update(walker);
        }
        return Driver::Scene;
    }
    if ai.order.is_none() && !is_talked_to && converse(ai, walker) {
        return Driver::Conversation;
    }
    match (&mut ai.order, &mut ai.current_task.active_package) {
        (Some(MoveCommand::Go(active_package)), _) => {
            active_package.update(walker);
            if active_package.status == Status::Done {
                ai.order = None;
            }
            Driver::Order
        }
        (&mut Some(MoveCommand::Steer { heading, run }), _) => {
            steer(walker, heading, run);
            Driver::Order
        }
        (None, Some(active_package)) if !is_talked_to => {
            active_package.update(walker);
            Driver::Routine
        }
        (None, _) => {
            walker.set_posture(Posture::Standing);
            Driver::Nothing
        }
    }
}

/// Walks up to a conversation partner, or stays with them. A seated actor stays seated.
fn converse(ai: &mut AiState, walker: &mut Walker<'_>) -> bool {
    let own =
        walker.body().sociability.approach.map(|approach| (approach.target, !approach.has_arrived));
    let Some((other, approaches)) = ai.conversation().or(own) else { return false };
    let Some(spot) = walker.locate(Place::Actor(other)) else { return false };
    let settings = &walker.world.settings().social;
    let is_walled_off = approaches && walker.world.has_wall_between(walker.body().spot, spot);
    let reach = if is_walled_off {
        0.0
    } else {
        settings.trigger_distance.0.min(settings.greeting_distance.0)
    };
    let is_on_its_way = approaches
        && walker.approach(&mut ai.course, spot, reach, false).is_some_and(|left| left > 0.0);
    let body = walker.body_mut();
    if is_on_its_way || body.posture != Posture::Sitting {
        body.posture = Posture::Standing;
    }
    if !is_on_its_way && body.posture == Posture::Standing {
        body.turn_toward(spot);
    }
    true
}

fn steer(walker: &mut Walker<'_>, heading: Degrees, run: bool) {
    walker.set_posture(Posture::Standing);
    let here = walker.body().spot;
    let aim = (here.at + heading.direction() * walker.stride(run))
        .clamp(DVec2::splat(-EXTENT), DVec2::splat(EXTENT));
    let at = walker.world.static_world.walls(here.map).slide(Segment::new(here.at, aim));
    walker.step_to(Spot { at, ..here }, run);
    walker.body_mut().facing = Degrees(heading.0.rem_euclid(360.0));
}
