//! Random conversations: who greets whom in passing, and who walks over to talk. What comes of
//! either is for the director's stories to say.

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::Package;
use greenroom_director::{Director, Pair};
use greenroom_model::definitions::{SocialSettings, StoryEvent};
use greenroom_model::language::AlertLevel;
use greenroom_model::units::{Metres, Percent, Seconds, Ticks};
use serde::{Deserialize, Serialize};

use crate::neighbours::Neighbours;
use crate::{Body, Gait, Spot, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SocialState {
    /// When it next looks for someone to talk to.
    pub next_try: Ticks,
    pub approach: Option<Approach>,
    /// Who is on the way to it.
    pub visitor: Option<ActorIx>,
    /// To whom it has sent an event, and until when neither sends the other that one again.
    sent: Vec<(StoryEvent, ActorIx, Ticks)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Approach {
    pub target: ActorIx,
    /// It has sent the event, and waits for a scene to come of it.
    pub has_arrived: bool,
    pub gives_up_at: Ticks,
}

/// Why an actor is not to be drawn into a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TalkBlocker {
    /// It is dead or disabled.
    Absent,
    /// Its task allows no conversations, or it has none.
    Task,
    Asleep,
    Alerted,
    Shrunk,
    /// It is in a scene or a cutscene.
    HasAPart,
    Fleeing,
    Fighting,
    /// It is on its way to this actor, or this actor to it.
    Meeting(ActorIx),
}

/// Why nobody at all starts a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalTalkBlocker {
    PlayerTalksTo(ActorIx),
    ComplexScene,
}

impl Body {
    /// Sets its first try, for an actor who is new or has been shrunk past its time.
    pub(crate) fn expect_company(&mut self, now: Ticks, settings: &SocialSettings) {
        if self.sociability.next_try <= now {
            self.sociability.next_try =
                now + Seconds(self.stream.between(0.0, settings.timer_min.0)).ticks();
        }
    }

    /// Until when it does not send this event to that actor again.
    fn rests_until(&self, event: StoryEvent, to: ActorIx) -> Option<Ticks> {
        let sent = self.sociability.sent.iter();
        sent.filter(|(own, other, _)| *own == event && *other == to).map(|(.., until)| *until).max()
    }

    /// Whom it is on its way to, or who is on the way to it.
    fn meets(&self) -> Option<ActorIx> {
        self.sociability.approach.map(|approach| approach.target).or(self.sociability.visitor)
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

    /// The chance that a try leads to an approach.
    pub fn social_chance(&self, body: &Body) -> Percent {
        let (settings, ground) = (&self.settings().social, &self.layout.maps[body.spot.map]);
        if ground.interior { settings.chance_interior } else { settings.chance_exterior }
    }

    pub fn global_talk_blocker(&self, director: &Director) -> Option<GlobalTalkBlocker> {
        let complex = director.is_complex_scene().then_some(GlobalTalkBlocker::ComplexScene);
        self.talking.map(GlobalTalkBlocker::PlayerTalksTo).or(complex)
    }

    /// The first thing that keeps an actor from a conversation.
    pub fn talk_blocker(&self, actor: ActorIx, body: &Body) -> Option<TalkBlocker> {
        Some(match body {
            _ if !body.is_active() => TalkBlocker::Absent,
            _ if !body.mind.duty.allows_conversations => TalkBlocker::Task,
            _ if !body.has_eyes_open() => TalkBlocker::Asleep,
            _ if body.alertness.level > AlertLevel::Free => TalkBlocker::Alerted,
            _ if body.is_shrunk() => TalkBlocker::Shrunk,
            _ if body.has_a_part() => TalkBlocker::HasAPart,
            _ if body.is_fleeing() => TalkBlocker::Fleeing,
            _ if self.is_fighting(actor) => TalkBlocker::Fighting,
            _ => TalkBlocker::Meeting(body.meets()?),
        })
    }

    fn is_at_leisure(&self, actor: ActorIx, body: &Body) -> bool {
        matches!(self.talk_blocker(actor, body), None | Some(TalkBlocker::Meeting(_)))
    }

    fn is_available(&self, actor: ActorIx, body: &Body) -> bool {
        self.talk_blocker(actor, body).is_none()
    }

    /// How long it is until either of two actors may send the other this event again.
    pub fn cooldown_left(&self, event: StoryEvent, Pair { initiator, target }: Pair) -> Ticks {
        let until = |from, to| self.body(from).and_then(|body| body.rests_until(event, to));
        until(initiator, target).max(until(target, initiator)).unwrap_or_default() - self.now
    }

    /// Whether an available actor may send this event to `target`.
    fn may_address(&self, event: StoryEvent, pair: Pair) -> bool {
        pair.initiator != pair.target
            && self.body(pair.target).is_some_and(|other| self.is_available(pair.target, other))
            && self.cooldown_left(event, pair) == Ticks::ZERO
    }

    /// The straight distance if no tall wall is between the spots, or else the walk around it.
    /// `None` if there is no way from one to the other.
    pub(crate) fn distance_to_talk(&self, from: Spot, to: Spot) -> Option<f64> {
        let walk = self.layout.walking_distance(from, to)?;
        Some(if from.map != to.map || self.has_wall_between(from, to) {
            walk
        } else {
            from.distance(to)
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
        let body = self.body(initiator).filter(|body| body.gait != Gait::Still)?;
        let near = self.settings().social.greeting_distance.0;
        let standing = neighbours.standing_within(body.spot, near).iter().copied();
        let target = standing.filter(|target| Some(*target) > after).find(|&target| {
            self.body(target).is_some_and(|other| {
                body.came_from.distance(other.spot) > near
                    && self.is_available(initiator, body)
                    && self.may_address(StoryEvent::Hello, Pair { initiator, target })
                    && !self.has_wall_between(body.spot, other.spot)
                    && self.layout.has_path(body.spot, other.spot)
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
        let body = self.body(actor)?;
        if let Some(approach) = body.sociability.approach {
            let target = self.go_on_approaching(actor, approach, is_hushed)?;
            self.remember(StoryEvent::Dialogue, actor, target);
            return Some(target);
        }
        if self.now >= body.sociability.next_try
            && (body.mind.duty.allows_conversations || body.meets().is_some())
        {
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
        // The player goes nowhere without being told to.
        let is_free =
            |body: &&Body| !self.is_player(initiator) && self.is_available(initiator, body);
        let body = self.body(initiator).filter(is_free)?;
        let near = neighbours.within(body.spot, self.social_radius(body)?.0).iter().copied();
        let mut valid: Vec<_> = near
            .filter(|&target| self.may_address(StoryEvent::Dialogue, Pair { initiator, target }))
            .collect();
        let (chance, here) = (self.social_chance(body), body.spot);
        let dice = self.body_mut(initiator)?.stream.dice();
        if valid.is_empty()
            || self.body_mut(initiator)?.stream.dice().fraction() >= chance.fraction()
        {
            return None;
        }
        // A path is searched for last, since that costs the most.
        loop {
            let target = *dice.pick(&valid)?;
            if self.layout.has_path(here, self.body(target)?.spot) {
                return Some(target);
            }
            valid.retain(|other| *other != target);
        }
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
            && !self.has_wall_between(own.spot, other.spot)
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
