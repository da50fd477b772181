//! Random conversations: who greets whom in passing, and who walks over to talk. What comes of
//! either is for the director's stories to say.

use greenroom_director::Pair;
use greenroom_director::handles::ActorIx;
use greenroom_director::stage::Package;
use greenroom_model::definitions::{SocialSettings, StoryEvent};
use greenroom_model::language::AlertLevel;
use greenroom_model::units::{Metres, Seconds, Ticks};

use crate::neighbours::Neighbours;
use crate::{Body, Gait, World};

#[derive(Clone, Debug, Default)]
pub struct Sociability {
    /// When it next looks for someone to talk to.
    pub next_try: Ticks,
    pub approach: Option<Approach>,
    /// Who is on the way to it.
    pub visitor: Option<ActorIx>,
    /// To whom it has sent an event, and until when neither sends the other that one again.
    sent: Vec<(StoryEvent, ActorIx, Ticks)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Approach {
    pub target: ActorIx,
    /// It has sent the event, and waits for a scene to come of it.
    pub has_arrived: bool,
    pub gives_up_at: Ticks,
}

impl Body {
    /// Sets its first try, for an actor who is new or has been shrunk past its time.
    pub(crate) fn expect_company(&mut self, now: Ticks, settings: &SocialSettings) {
        if self.sociability.next_try <= now {
            self.sociability.next_try =
                now + Seconds(self.stream.between(0.0, settings.timer_min.0)).ticks();
        }
    }

    fn has_sent(&self, event: StoryEvent, to: ActorIx, now: Ticks) -> bool {
        self.sociability
            .sent
            .iter()
            .any(|&(own, other, until)| own == event && other == to && now < until)
    }

    fn is_in_an_approach(&self) -> bool {
        self.sociability.approach.is_some() || self.sociability.visitor.is_some()
    }
}

impl World {
    /// How far it looks for someone to talk to. `None` if its task allows no conversations.
    pub fn social_radius(&self, body: &Body) -> Option<Metres> {
        let (duty, settings) = (&body.mind.duty, &self.settings().social);
        Some(match duty.errand.as_ref().filter(|_| duty.allows_conversations)?.package {
            Package::Sandbox { radius, .. } => radius,
            _ if self.layout.maps[body.spot.map].interior => settings.radius_interior,
            _ => settings.radius_exterior,
        })
    }

    fn is_at_leisure(&self, actor: ActorIx, body: &Body) -> bool {
        body.mind.duty.allows_conversations
            && body.has_eyes_open()
            && body.alertness.level == AlertLevel::Free
            && !(body.is_shrunk()
                || body.has_a_part()
                || body.is_fleeing()
                || self.is_fighting(actor))
    }

    fn is_available(&self, actor: ActorIx, body: &Body) -> bool {
        !body.is_in_an_approach() && self.is_at_leisure(actor, body)
    }

    /// Whether an available actor may send this event to `target`.
    fn may_address(&self, event: StoryEvent, Pair { initiator, target }: Pair) -> bool {
        self.body(initiator).zip(self.body(target)).is_some_and(|(own, other)| {
            initiator != target
                && self.is_available(target, other)
                && !own.has_sent(event, target, self.now)
                && !other.has_sent(event, initiator, self.now)
        })
    }

    /// Whom a mover greets next at this tick: of those who stand still and whom it has just come
    /// near, the first whose id comes `after` that one's.
    pub(crate) fn greet(
        &mut self,
        initiator: ActorIx,
        after: Option<ActorIx>,
        neighbours: &mut Neighbours,
    ) -> Option<ActorIx> {
        let body = self
            .body(initiator)
            .filter(|body| body.gait != Gait::Still && body.mind.duty.allows_conversations)?;
        let near = self.settings().social.greeting_distance.0;
        let standing = neighbours.standing_within(body.spot, near).iter().copied();
        let target = standing.filter(|target| Some(*target) > after).find(|&target| {
            self.body(target).is_some_and(|other| {
                body.came_from.distance(other.spot) > near
                    && self.is_available(initiator, body)
                    && self.may_address(StoryEvent::Hello, Pair { initiator, target })
                    && !self.has_wall_between(body.spot, other.spot)
            })
        })?;
        self.remember(StoryEvent::Hello, initiator, target);
        Some(target)
    }

    /// To whom an actor sends the Dialogue event at this tick. Nobody does while `is_hushed`.
    pub(crate) fn seek_company(
        &mut self,
        actor: ActorIx,
        is_hushed: bool,
        neighbours: &mut Neighbours,
    ) -> Option<ActorIx> {
        let body = self
            .body(actor)
            .filter(|body| body.mind.duty.allows_conversations || body.is_in_an_approach())?;
        if let Some(approach) = body.sociability.approach {
            let target = self.go_on_approaching(actor, approach, is_hushed)?;
            self.remember(StoryEvent::Dialogue, actor, target);
            return Some(target);
        }
        if self.now >= body.sociability.next_try {
            let target = if is_hushed { None } else { self.choose_company(actor, neighbours) };
            match target {
                Some(target) => self.begin_approach(actor, target),
                None => self.wind_timer(actor),
            }
        }
        None
    }

    fn choose_company(
        &mut self,
        initiator: ActorIx,
        neighbours: &mut Neighbours,
    ) -> Option<ActorIx> {
        let body = self.body(initiator).filter(|body| self.is_available(initiator, body))?;
        let near = neighbours.within(body.spot, self.social_radius(body)?.0).iter().copied();
        let valid: Vec<_> = near
            .filter(|&target| self.may_address(StoryEvent::Dialogue, Pair { initiator, target }))
            .collect();
        let (settings, is_indoors) =
            (&self.settings().social, self.layout.maps[body.spot.map].interior);
        let chance = if is_indoors { settings.chance_interior } else { settings.chance_exterior };
        let stream = &mut self.body_mut(initiator)?.stream;
        let target = *stream.dice().pick(&valid)?;
        (stream.dice().fraction() < chance.fraction()).then_some(target)
    }

    fn begin_approach(&mut self, actor: ActorIx, target: ActorIx) {
        let gives_up_at = self.now + self.settings().social.approach_seconds.ticks();
        if let Some(body) = self.body_mut(actor) {
            body.sociability.approach = Some(Approach { target, has_arrived: false, gives_up_at });
        }
        if let Some(body) = self.body_mut(target) {
            body.sociability.visitor = Some(actor);
        }
    }

    /// The target, at the tick when the actor reaches it.
    fn go_on_approaching(
        &mut self,
        actor: ActorIx,
        approach: Approach,
        is_hushed: bool,
    ) -> Option<ActorIx> {
        let (target, settings) = (approach.target, &self.settings().social);
        let (own, other) = self.body(actor).zip(self.body(target))?;
        let is_willing =
            !is_hushed && self.is_at_leisure(actor, own) && self.is_at_leisure(target, other);
        if is_willing
            && !approach.has_arrived
            && own.spot.distance(other.spot) <= settings.trigger_distance.0
        {
            let gives_up_at = self.now + settings.wait_seconds.ticks();
            self.body_mut(actor)?.sociability.approach =
                Some(Approach { target, has_arrived: true, gives_up_at });
            return Some(target);
        }
        if !is_willing || self.now >= approach.gives_up_at {
            self.end_approach(actor);
        }
        None
    }

    pub(crate) fn end_approach(&mut self, actor: ActorIx) {
        let Some(approach) = self.body_mut(actor).and_then(|body| body.sociability.approach.take())
        else {
            return;
        };
        if let Some(target) = self.body_mut(approach.target) {
            target.sociability.visitor.take_if(|visitor| *visitor == actor);
        }
        self.wind_timer(actor);
    }

    pub(crate) fn wind_timer(&mut self, actor: ActorIx) {
        let (now, SocialSettings { timer_min, timer_max, .. }) =
            (self.now, &self.settings().social);
        let (least, most) = (timer_min.0, timer_max.0);
        if let Some(body) = self.body_mut(actor) {
            body.sociability.next_try = now + Seconds(body.stream.between(least, most)).ticks();
        }
    }

    pub(crate) fn remember(&mut self, event: StoryEvent, actor: ActorIx, target: ActorIx) {
        let (now, rest) = (self.now, self.settings().social.same_actor_seconds.ticks());
        if let Some(Body { sociability, .. }) = self.body_mut(actor) {
            sociability.sent.retain(|(.., until)| now < *until);
            sociability.sent.push((event, target, now + rest));
        }
    }
}
