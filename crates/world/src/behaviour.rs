//! Who decides what an actor does, highest first: a cutscene, combat, an alert, a scene's package,
//! an order, a conversation, its routine.

use std::hint::black_box;

use glam::DVec2;
use greenroom_director::handles::ActorIx;
use greenroom_director::stage::{Place, Posture, Status};
use greenroom_model::units::{Degrees, EXTENT, Ticks};

use crate::alert;
use crate::body::{Bidding, Driver, Mind};
use crate::errand::{Pace, Walker};
use crate::geometry::Segment;
use crate::navigation::AT_AN_ACTOR;
use crate::{Body, Gait, Spot, World};

/// So many actors fit in the processor's nearest cache.
const BATCH: usize = 32;

impl World {
    /// Lets one tick pass.
    pub(crate) fn elapse(&mut self) {
        self.clock.tick();
        self.now += Ticks::ONE;
        let count = self.crowd.unshrunk().len();
        for first in (0..count).step_by(BATCH) {
            let batch = first..count.min(first + BATCH);
            if count > BATCH {
                self.fetch(&self.crowd.unshrunk()[batch.clone()]);
            }
            batch.for_each(|position| self.act(self.crowd.unshrunk()[position], Pace::OneTick));
        }
    }

    /// Reads what these actors' routines are about to need. A large crowd outgrows the processor's
    /// cache, and in so tight a loop the waits for memory overlap.
    fn fetch(&self, actors: &[ActorIx]) {
        for body in actors.iter().filter_map(|actor| self.body(*actor)) {
            let Mind { parts, order, duty, flight, .. } = &*body.mind;
            black_box((body.spot.map, body.came_from.map, body.alertness.level, body.gait));
            black_box((parts.len(), order.is_some(), flight.is_some()));
            duty.errand.iter().for_each(|errand| errand.fetch(&self.layout));
        }
    }

    /// Lets an actor take in a new order or task, with no time passing.
    pub(crate) fn take_stock(&mut self, actor: ActorIx) {
        self.act(actor, Pace::NoTime);
    }

    fn act(&mut self, actor: ActorIx, pace: Pace) {
        let Some(body) =
            self.crowd.get_mut(actor).filter(|body| body.is_active() && !body.is_shrunk())
        else {
            return;
        };
        if pace == Pace::OneTick {
            (body.gait, body.came_from) = (Gait::Still, body.spot);
            body.bark.take_if(|(_, until)| self.now >= *until);
        }
        if body.portrayal.is_some() {
            (body.mind.driver, body.displaced_at) = (Driver::Cutscene, Some(self.now));
            return;
        }
        let mut mind =
            std::mem::replace(&mut body.mind, self.blank_mind.take().unwrap_or_default());
        mind.driver = decide(&mut mind, &mut Walker { world: self, actor, pace });
        let Some(body) = self.crowd.get_mut(actor) else { return };
        self.blank_mind = Some(std::mem::replace(&mut body.mind, mind));
        let (is_own_doing, spot) = (body.is_at_its_routine(), body.spot);
        if !is_own_doing {
            let is_displaced = body.gait != Gait::Still || body.displaced_at.is_some();
            body.displaced_at = is_displaced.then_some(self.now);
        } else if body.displaced_at.is_some_and(|at| at < self.now) && self.is_in_range(spot) {
            self.body_mut(actor).into_iter().for_each(|body| body.displaced_at = None);
        }
        self.turn(actor);
    }

    /// An actor who stands turns to its opponent, the player who talks to it, or what its scene says.
    fn turn(&mut self, actor: ActorIx) {
        let Some(body) = self
            .body(actor)
            .filter(|body| body.gait == Gait::Still && body.mind.driver != Driver::Alert)
        else {
            return;
        };
        let player = self.layout.program.player.filter(|_| self.talking == Some(actor));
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
        match self.mind.driver {
            Driver::Nothing | Driver::Conversation => true,
            Driver::Routine => !self.is_fleeing(),
            Driver::Cutscene | Driver::Combat | Driver::Alert | Driver::Scene | Driver::Order => {
                false
            }
        }
    }
}

fn decide(mind: &mut Mind, walker: &mut Walker<'_>) -> Driver {
    let (world, actor) = (&*walker.world, walker.actor);
    let victim =
        world.fights.victim(actor).and_then(|victim| world.body(victim)).map(|victim| victim.spot);
    // The player is free to run from an attack.
    let is_player = world.is_player(actor);
    let stands_its_ground = world.opponent(actor).is_some() && !is_player;
    let is_talked_to = world.talking == Some(actor);
    if victim.is_some() || stands_its_ground {
        walker.assume(Posture::Standing);
        victim.map(|victim| walker.approach(&mut mind.course, victim, AT_AN_ACTOR, true));
        return Driver::Combat;
    }
    if walker.body().ignores_alerts() || is_player {
        mind.flight = None;
    } else if alert::react(mind, walker) {
        return Driver::Alert;
    }
    // Two speakers come together again while their scene's packages are still held.
    let is_rejoining = mind.conversation().is_some_and(|(_, approaches)| approaches);
    if let Some((errand, held)) = mind.package().filter(|(_, held)| !(*held && is_rejoining)) {
        if !held {
            errand.pursue(walker);
        }
        return Driver::Scene;
    }
    if mind.order.is_none() && !is_talked_to && converse(mind, walker) {
        return Driver::Conversation;
    }
    match (&mut mind.order, &mut mind.duty.errand) {
        (Some(Bidding::Go(errand)), _) => {
            errand.pursue(walker);
            if errand.status == Status::Done {
                mind.order = None;
            }
            Driver::Order
        }
        (&mut Some(Bidding::Steer { heading, run }), _) => {
            steer(walker, heading, run);
            Driver::Order
        }
        (None, Some(errand)) if !is_talked_to => {
            errand.pursue(walker);
            Driver::Routine
        }
        (None, _) => {
            walker.assume(Posture::Standing);
            Driver::Nothing
        }
    }
}

/// Walks up to someone, or stays with them. One who sits stays seated.
fn converse(mind: &mut Mind, walker: &mut Walker<'_>) -> bool {
    let own =
        walker.body().sociability.approach.map(|approach| (approach.target, !approach.has_arrived));
    let Some((other, approaches)) = mind.conversation().or(own) else { return false };
    let Some(spot) = walker.locate(Place::Actor(other)) else { return false };
    let settings = &walker.world.settings().social;
    let is_walled_off = approaches && walker.world.has_wall_between(walker.body().spot, spot);
    let reach = if is_walled_off {
        0.0
    } else {
        settings.trigger_distance.0.min(settings.greeting_distance.0)
    };
    let is_on_its_way = approaches
        && walker.approach(&mut mind.course, spot, reach, false).is_some_and(|left| left > 0.0);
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
    walker.assume(Posture::Standing);
    let here = walker.body().spot;
    let aim = (here.at + heading.direction() * walker.stride(run))
        .clamp(DVec2::splat(-EXTENT), DVec2::splat(EXTENT));
    let at = walker.world.layout.maps[here.map].walls.slide(Segment::new(here.at, aim));
    walker.step_to(Spot { at, ..here }, run);
    walker.body_mut().facing = Degrees(heading.0.rem_euclid(360.0));
}
