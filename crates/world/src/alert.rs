//! How alarmed an actor is, what has its attention, and what it does about that.

use greenroom_director::Event;
use greenroom_director::handles::ActorIx;
use greenroom_director::relink;
use greenroom_director::stage::{Package, Place, Posture, Status};
use greenroom_model::definitions::AlertSettings;
use greenroom_model::language::AlertLevel;
use greenroom_model::units::{Degrees, Metres, Seconds, Ticks};
use serde::{Deserialize, Serialize};

use crate::body::AiState;
use crate::decoy::CanId;
use crate::navigation::{AT_A_POINT, AT_AN_ACTOR};
use crate::package::{ActivePackage, TimeStep, Walker};
use crate::{Spot, World};

/// How long an actor turns toward something, or looks at it, before going on.
const GLANCE: Seconds = Seconds(1.0);
/// How far an actor turns in each tick while it looks around at its interest.
const SWEEP: Degrees = Degrees(2.0);
/// How much further a startled creature runs from the cause.
const FLIGHT: Metres = Metres(20.0);

/// An actor's alert level, and what has its attention.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Alertness {
    pub level: AlertLevel,
    /// When the level drops a step, unless something happens first.
    pub drops_at: Ticks,
    /// The actor has had an interest at `alert` or above, and has not been `free` since.
    pub searching: bool,
    pub ghost: Option<Ghost>,
    /// The actor whose scent this one follows.
    pub tracking: Option<ActorIx>,
    interest: Option<Focus>,
    /// Until this tick, merely noticing someone does not draw the actor away from a can.
    pub(crate) baited_until: Ticks,
    glance: Option<Glance>,
    /// A command has sent the actor to its interest, so its level lasts until it gets there.
    #[serde(default)]
    is_sent: bool,
}

/// Where an actor believes its enemy to be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ghost {
    pub spot: Spot,
    pub until: Ticks,
    /// The actor faces the ghost, and counts as fighting.
    pub is_shot_at: bool,
}

/// A spot that has an actor's attention.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Focus {
    pub spot: Spot,
    /// The can whose impact this spot stands in for.
    pub can: Option<CanId>,
}

impl From<Spot> for Focus {
    fn from(spot: Spot) -> Self {
        Self { spot, can: None }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Glance {
    focus: Focus,
    /// The actor stops and turns its body, and not only its head.
    turns: bool,
    until: Ticks,
}

relink!(struct Alertness {
    level, drops_at, searching, ghost, tracking, interest, baited_until, glance, is_sent
});
relink!(struct Ghost { spot, until, is_shot_at });
relink!(struct Focus { spot, can });
relink!(struct Glance { focus, turns, until });

impl Alertness {
    pub fn interest(&self) -> Option<Spot> {
        self.interest.map(|focus| focus.spot)
    }

    /// The spot that the actor looks at.
    pub(crate) fn gaze_target(&self) -> Option<Spot> {
        self.glance.map(|glance| glance.focus.spot).or(self.interest())
    }

    pub(crate) fn move_to_impact(&mut self, can: CanId, impact: Spot) {
        let foci =
            self.interest.iter_mut().chain(self.glance.as_mut().map(|glance| &mut glance.focus));
        foci.filter(|focus| focus.can == Some(can)).for_each(|focus| *focus = impact.into());
    }

    fn note_search(&mut self) {
        self.searching |= self.interest.is_some() && self.level >= AlertLevel::Alert;
    }
}

/// How long a level lasts with no stimulus, and the one that follows it.
fn decay(level: AlertLevel, settings: &AlertSettings) -> (Seconds, AlertLevel) {
    use AlertLevel::{Alert, Danger, Disturb, Free, LightAlert, UberAlert};
    match level {
        Free => (Seconds(0.0), Free),
        Disturb => (settings.disturb_seconds, Free),
        LightAlert => (settings.light_alert_seconds, Disturb),
        Alert => (settings.alert_seconds, LightAlert),
        UberAlert => (settings.uber_alert_seconds, Alert),
        Danger => (settings.danger_seconds, UberAlert),
    }
}

impl World {
    pub(crate) fn alertness(&self, actor: ActorIx) -> Alertness {
        self.body(actor).map(|body| body.alertness).unwrap_or_default()
    }

    pub(crate) fn change_alertness(&mut self, actor: ActorIx, change: impl FnOnce(&mut Alertness)) {
        if let Some(body) = self.body_mut(actor) {
            change(&mut body.alertness);
            body.alertness.note_search();
        }
    }

    pub(crate) fn set_alert(&mut self, actor: ActorIx, level: AlertLevel) {
        if self.alertness(actor).level != level {
            self.announce(actor, |actor| Event::Alert { actor, level });
        }
        let drops_at = self.now + decay(level, &self.settings().alert).0.ticks();
        self.change_alertness(actor, |alertness| {
            *alertness = match level {
                AlertLevel::Free => Alertness { ghost: alertness.ghost, ..Alertness::default() },
                _ => Alertness { level, drops_at, ..*alertness },
            }
        });
    }

    /// Applies a stimulus, which restarts the level's timer and never lowers the level.
    pub(crate) fn raise_alert(&mut self, actor: ActorIx, at_least: AlertLevel) {
        self.set_alert(actor, self.alertness(actor).level.max(at_least));
    }

    /// Resets the alertness of an actor who shrinks, dies or leaves the world.
    pub(crate) fn calm_down(&mut self, actor: ActorIx) {
        self.set_alert(actor, AlertLevel::Free);
        if let Some(body) = self.body_mut(actor) {
            (body.alertness.ghost, body.ai.flight) = (None, None);
        }
    }

    /// Sets an actor's interest. A can's bonus ends when the interest moves elsewhere.
    pub(crate) fn draw_interest(&mut self, actor: ActorIx, focus: Focus) {
        self.change_alertness(actor, |own| {
            if own.interest.replace(focus).is_none_or(|former| former.spot != focus.spot) {
                (own.baited_until, own.is_sent) = (Ticks::ZERO, false);
            }
        });
    }

    /// Sends an actor to search at a spot, however long the walk is.
    pub(crate) fn investigate(&mut self, actor: ActorIx, spot: Spot) {
        self.raise_alert(actor, AlertLevel::Alert);
        self.unshrink(actor);
        self.draw_interest(actor, spot.into());
        self.change_alertness(actor, |own| (own.is_sent, own.glance) = (true, None));
        self.replan(actor);
    }

    pub(crate) fn is_baited(&self, actor: ActorIx) -> bool {
        self.now < self.alertness(actor).baited_until
    }

    pub(crate) fn glance(&mut self, actor: ActorIx, focus: Focus, turns: bool) {
        let until = self.now + GLANCE.ticks();
        self.change_alertness(actor, |own| own.glance = Some(Glance { focus, turns, until }));
    }

    pub(crate) fn set_ghost(&mut self, actor: ActorIx, spot: Spot, is_shot_at: bool) {
        let until = self.now + self.settings().decoy.ghost_seconds.ticks();
        self.change_alertness(actor, |own| own.ghost = Some(Ghost { spot, until, is_shot_at }));
    }

    pub(crate) fn shoots_at_a_ghost(&self, actor: ActorIx) -> bool {
        self.body(actor).and_then(|body| body.alertness.ghost).is_some_and(|ghost| ghost.is_shot_at)
    }

    pub(crate) fn take_flight(&mut self, actor: ActorIx, from: Place) {
        let distance = Metres(self.distance(Place::Actor(actor), from) + FLIGHT.0);
        if let Some(body) = self.body_mut(actor) {
            body.ai.flight =
                Some(ActivePackage::new(Package::Flee { from, distance }, body.spot, None).into());
        }
    }

    /// Expires ghosts, glances and alert levels, and moves a tracker's interest to its target.
    pub(crate) fn update_alertness(&mut self, actor: ActorIx) {
        let is_alert = |own: &&Alertness| own.level > AlertLevel::Free || own.ghost.is_some();
        let Some(&alertness) = self.body(actor).map(|body| &body.alertness).filter(is_alert) else {
            return;
        };
        let now = self.now;
        let scent = alertness
            .tracking
            .and_then(|other_body| self.body(other_body))
            .filter(|other_body| !other_body.disabled);
        let scent = scent.map(|other_body| Focus::from(self.spot_of(other_body)));
        self.change_alertness(actor, |own| {
            own.ghost.take_if(|ghost| now >= ghost.until);
            own.glance.take_if(|glance| now >= glance.until);
            own.interest = scent.or(own.interest);
        });
        if now >= alertness.drops_at {
            self.set_alert(actor, decay(alertness.level, &self.settings().alert).1);
        }
    }
}

/// Lets an actor flee, turn or investigate. Returns `false` if the actor is calm enough to go on as
/// usual.
pub(crate) fn react(ai: &mut AiState, walker: &mut Walker<'_>) -> bool {
    if let Some(flight) = &mut ai.flight {
        flight.update(walker);
        if !matches!(flight.status, Status::Running(_)) {
            ai.flight = None;
        }
        return true;
    }
    let alertness = &walker.body().alertness;
    let Alertness { level, tracking, glance, ghost, is_sent, .. } = *alertness;
    let shot_at = ghost.filter(|ghost| ghost.is_shot_at).map(|ghost| ghost.spot);
    if level < AlertLevel::LightAlert && tracking.is_none() && shot_at.is_none() {
        return false;
    }
    let interest = alertness.interest();
    walker.set_posture(Posture::Standing);
    let fixation = shot_at.or(glance.filter(|glance| glance.turns).map(|glance| glance.focus.spot));
    let goes = fixation.is_none() && (level >= AlertLevel::Alert || tracking.is_some());
    let Some(spot) = fixation.or(interest) else { return true };
    let reach = if tracking.is_some() { AT_AN_ACTOR } else { AT_A_POINT };
    let run = level >= AlertLevel::UberAlert;
    let to_go = goes.then(|| walker.approach(&mut ai.course, spot, reach, run)).flatten();
    if is_sent && goes {
        walker.world.set_alert(walker.actor, level);
        walker.body_mut().alertness.is_sent = to_go.is_some_and(|metres| metres > 0.0);
    }
    match to_go {
        None => walker.body_mut().turn_toward(spot),
        Some(0.0) if tracking.is_none() => look_about(walker, ghost),
        Some(_) => {}
    }
    true
}

/// Turns an actor to look around. An actor who believes its enemy to be elsewhere looks there
/// instead.
fn look_about(walker: &mut Walker<'_>, ghost: Option<Ghost>) {
    let has_time = walker.time_step == TimeStep::OneTick;
    let body = walker.body_mut();
    match ghost.filter(|ghost| body.spot.distance(ghost.spot) > AT_A_POINT) {
        Some(ghost) => body.turn_toward(ghost.spot),
        None if has_time => body.facing = Degrees((body.facing.0 + SWEEP.0).rem_euclid(360.0)),
        None => {}
    }
}
