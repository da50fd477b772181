//! Random conversations: who greets whom in passing, and who walks over to talk. The director's
//! stories decide what comes of each.

use greenroom_director::handles::ActorIx;
use greenroom_director::relink;
use greenroom_director::stage::Package;
use greenroom_director::{Director, Pair};
use greenroom_model::definitions::{SocialSettings, StoryEvent};
use greenroom_model::language::AlertLevel;
use greenroom_model::units::{Metres, Percent, Seconds, Ticks};
use serde::{Deserialize, Serialize};

use crate::neighbours::Neighbours;
use crate::{Body, Gait, Spot, World};

/// An actor's state for random conversations.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SocialState {
    /// When the actor next looks for someone to talk to.
    pub next_try: Ticks,
    pub approach: Option<Approach>,
    /// The actor who is walking over to this one.
    pub visitor: Option<ActorIx>,
    /// The events that the actor has sent, each with its target and the end of the pair's cooldown.
    sent: Vec<(StoryEvent, ActorIx, Ticks)>,
}

/// An actor's walk toward someone that it wants to talk to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Approach {
    pub target: ActorIx,
    /// The actor has sent the event, and waits for a scene to start.
    pub has_arrived: bool,
    pub gives_up_at: Ticks,
}

relink!(struct SocialState { next_try, approach, visitor, sent });
relink!(struct Approach { target, has_arrived, gives_up_at });

/// Why one actor cannot join a random conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConversationBlocker {
    /// The actor is dead or disabled.
    Absent,
    /// The actor has no task, or its task allows no conversations.
    Task,
    Asleep,
    Alerted,
    Shrunk,
    /// The actor is in a scene or a cutscene.
    HasAPart,
    Fleeing,
    Fighting,
    /// The actor is walking over to this other actor, or the reverse.
    Meeting(ActorIx),
}

/// Why no actor at all can start a random conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalConversationBlocker {
    PlayerTalksTo(ActorIx),
    ComplexScene,
}

impl Body {
    /// Schedules the first try of an actor who is new, or who missed its try while shrunk.
    pub(crate) fn schedule_first_try(&mut self, now: Ticks, settings: &SocialSettings) {
        if self.sociability.next_try <= now {
            self.sociability.next_try =
                now + Seconds(self.stream.between(0.0, settings.timer_min.0)).ticks();
        }
    }

    /// The end of the cooldown for sending this event to that actor.
    fn cooldown_end(&self, event: StoryEvent, to: ActorIx) -> Option<Ticks> {
        let sent = self.sociability.sent.iter();
        sent.filter(|(own, other, _)| *own == event && *other == to).map(|(.., until)| *until).max()
    }

    /// The actor whom this one is walking over to, or who is walking over to this one.
    fn meets(&self) -> Option<ActorIx> {
        self.sociability.approach.map(|approach| approach.target).or(self.sociability.visitor)
    }
}

impl World {
    /// How far an actor looks for someone to talk to, or `None` if its task allows no
    /// conversations.
    pub fn social_radius(&self, body: &Body) -> Option<Metres> {
        let (current_task, settings) = (&body.ai.current_task, &self.settings().social);
        Some(
            match current_task
                .active_package
                .as_ref()
                .filter(|_| current_task.allows_conversations)?
                .package
            {
                Package::Sandbox { radius, .. } => radius,
                _ if self.static_world.maps[body.spot.map].interior => settings.radius_interior,
                _ => settings.radius_exterior,
            },
        )
    }

    /// The chance that a try leads to an approach.
    pub fn social_chance(&self, body: &Body) -> Percent {
        let (settings, geometry) =
            (&self.settings().social, &self.static_world.maps[body.spot.map]);
        if geometry.interior { settings.chance_interior } else { settings.chance_exterior }
    }

    pub fn global_talk_blocker(&self, director: &Director) -> Option<GlobalConversationBlocker> {
        let complex =
            director.is_complex_scene().then_some(GlobalConversationBlocker::ComplexScene);
        self.talking.map(GlobalConversationBlocker::PlayerTalksTo).or(complex)
    }

    /// The first thing that keeps an actor from a conversation.
    pub fn talk_blocker(&self, actor: ActorIx, body: &Body) -> Option<ConversationBlocker> {
        Some(match body {
            _ if !body.is_active() => ConversationBlocker::Absent,
            _ if !body.ai.current_task.allows_conversations => ConversationBlocker::Task,
            _ if !body.has_eyes_open() => ConversationBlocker::Asleep,
            _ if body.alertness.level > AlertLevel::Free => ConversationBlocker::Alerted,
            _ if body.is_shrunk() => ConversationBlocker::Shrunk,
            _ if body.is_in_scene() => ConversationBlocker::HasAPart,
            _ if body.is_fleeing() => ConversationBlocker::Fleeing,
            _ if self.is_fighting(actor) => ConversationBlocker::Fighting,
            _ => ConversationBlocker::Meeting(body.meets()?),
        })
    }

    fn is_free_to_talk(&self, actor: ActorIx, body: &Body) -> bool {
        matches!(self.talk_blocker(actor, body), None | Some(ConversationBlocker::Meeting(_)))
    }

    fn is_available(&self, actor: ActorIx, body: &Body) -> bool {
        self.talk_blocker(actor, body).is_none()
    }

    /// The time until either of two actors may send the other this event again.
    pub fn cooldown_left(&self, event: StoryEvent, Pair { initiator, target }: Pair) -> Ticks {
        let until = |from, to| self.body(from).and_then(|body| body.cooldown_end(event, to));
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
        let walk = self.static_world.walking_distance(from, to)?;
        Some(if from.map != to.map || self.has_wall_between(from, to) {
            walk
        } else {
            from.distance(to)
        })
    }

    /// The next actor whom a moving actor greets at this tick. The candidates stand still, and have
    /// just come into range. The first one whose id comes after `after` is chosen.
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
                    && self.static_world.has_path(body.spot, other.spot)
            })
        })?;
        self.start_cooldown(StoryEvent::Hello, initiator, target);
        Some(target)
    }

    /// The actor to whom `actor` sends the Dialogue event at this tick, if any. Nothing is sent
    /// while `is_blocked`.
    pub(crate) fn seek_conversation(
        &mut self,
        actor: ActorIx,
        is_blocked: bool,
        neighbours: &mut Neighbours,
    ) -> Option<ActorIx> {
        let body = self.body(actor)?;
        if let Some(approach) = body.sociability.approach {
            let target = self.go_on_approaching(actor, approach, is_blocked)?;
            self.start_cooldown(StoryEvent::Dialogue, actor, target);
            return Some(target);
        }
        if self.now >= body.sociability.next_try
            && (body.ai.current_task.allows_conversations || body.meets().is_some())
        {
            let target = if is_blocked { None } else { self.choose_partner(actor, neighbours) };
            match target {
                Some(target) => self.begin_approach(actor, target),
                None => self.restart_social_timer(actor),
            }
        }
        None
    }

    fn choose_partner(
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
            if self.static_world.has_path(here, self.body(target)?.spot) {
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

    /// Updates an approach. Returns the target at the tick when the actor reaches it.
    fn go_on_approaching(
        &mut self,
        actor: ActorIx,
        approach: Approach,
        is_blocked: bool,
    ) -> Option<ActorIx> {
        let (target, settings) = (approach.target, &self.settings().social);
        let (own, other) = self.body(actor).zip(self.body(target))?;
        let is_willing =
            !is_blocked && self.is_free_to_talk(actor, own) && self.is_free_to_talk(target, other);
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
        self.restart_social_timer(actor);
    }

    pub(crate) fn restart_social_timer(&mut self, actor: ActorIx) {
        let (now, SocialSettings { timer_min, timer_max, .. }) =
            (self.now, &self.settings().social);
        let (least, most) = (timer_min.0, timer_max.0);
        if let Some(body) = self.body_mut(actor) {
            body.sociability.next_try = now + Seconds(body.stream.between(least, most)).ticks();
        }
    }

    pub(crate) fn start_cooldown(&mut self, event: StoryEvent, actor: ActorIx, target: ActorIx) {
        let (now, rest) = (self.now, self.settings().social.same_actor_seconds.ticks());
        if let Some(Body { sociability, .. }) = self.body_mut(actor) {
            sociability.sent.retain(|(.., until)| now < *until);
            sociability.sent.push((event, target, now + rest));
        }
    }
}
