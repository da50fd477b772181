//! What the player's E key does: talking, going through doors and using markers. A scene that a
//! `Talk` trigger starts is the conversation, and begins and ends together with the talk.

use super::{Job, Turn};
use crate::evaluate::Context;
use crate::handles::{ActorIx, DoorIx, SceneIx, TriggerIx};
use crate::program::TriggerEvent;
use crate::stage::{Answer, Directive, FAR, Interactable, Query, REACH, ReachBlocker};
use crate::state::{Conversation, RunKey, SceneState, StopCause};
use crate::{EvalError, Event, PortableValue, Reason};

impl Turn<'_> {
    pub(super) fn interact(&mut self, target: Interactable) -> Result<(), EvalError> {
        let no_player = || EvalError::new("no map has an actor whose id is `player`");
        let player = self.program.player.ok_or_else(no_player)?;
        self.check_reach(player, target)?;
        match target {
            Interactable::Actor(actor) => self.talk(actor),
            Interactable::Door(door) if self.is_locked(door) => self.try_to_unlock(door),
            Interactable::Door(door) if self.program.doorways.contains(&door) => Ok(()),
            Interactable::Door(door) => {
                self.perform(&Directive::UseDoor { actor: player, door }, self.current_scene)
            }
            Interactable::Marker(marker) => {
                let due = self.triggers_of_player(|event, _| *event == TriggerEvent::Use(marker));
                self.set_off(due);
                Ok(())
            }
        }
    }

    fn is_locked(&self, door: DoorIx) -> bool {
        match self.stage.ask(&Query::Locked { door }) {
            Some(Answer::Flag(is_locked)) => is_locked,
            _ => self.program.locks.get(&door).is_some_and(|lock| lock.starts_locked),
        }
    }

    /// Unlocks a door if its `unlock_if` holds. Each try has its own `chance`.
    fn try_to_unlock(&mut self, door: DoorIx) -> Result<(), EvalError> {
        let (program, id) = (self.program, self.program.names.doors.id(door));
        let context = Context::outside(self.state.dice.named(id).with(self.state.now.0.into()));
        if program.unlock_if(door).is_some_and(|condition| self.is_true_in(condition, &context)) {
            return self.perform(&Directive::SetLocked { door, locked: false }, self.current_scene);
        }
        self.emit(Event::DoorLocked { door: id.clone() }, None);
        Ok(())
    }

    fn check_reach(&self, player: ActorIx, target: Interactable) -> Result<(), EvalError> {
        let names = &self.program.names;
        let id = match target {
            Interactable::Actor(actor) => names.actors.id(actor),
            Interactable::Door(door) => names.doors.id(door),
            Interactable::Marker(marker) => names.markers.id(marker),
        };
        Err(EvalError::new(match self.stage.reach_blocker(player, target) {
            _ if !self.is_present(player) => "the player is dead or disabled".to_owned(),
            _ if target == Interactable::Actor(player) => {
                "the player cannot talk to itself".to_owned()
            }
            None => return Ok(()),
            Some(ReachBlocker::Wall) => format!("a wall stands between the player and `{id}`"),
            Some(ReachBlocker::Distance(metres)) if metres >= FAR => {
                format!("`{id}` is not on the player's map")
            }
            Some(ReachBlocker::Distance(metres)) => {
                let metres = PortableValue::Number((metres * 10.0).ceil() / 10.0);
                format!("`{id}` is {metres} m from the player, who can reach only {REACH} m")
            }
        }))
    }

    fn is_present(&self, actor: ActorIx) -> bool {
        let situation = self.evaluator().situation(actor);
        !situation.dead && !situation.disabled
    }

    /// Begins a talk, and fires the first of the actor's `Talk` triggers whose `when` holds.
    pub(super) fn talk(&mut self, actor: ActorIx) -> Result<(), EvalError> {
        if self.state.conversation.is_some_and(|own| own.actor == actor) || self.refuses_talk(actor)
        {
            return Ok(());
        }
        let performed = self.perform(&Directive::Talk { actor }, self.current_scene);
        if !self.is_present(actor) {
            return performed;
        }
        self.walk_out_of_conversation();
        let due = self.triggers_of_player(|event, context| {
            matches!(*event, TriggerEvent::Talk(who) if self.evaluator().actor(who, context) == Some(actor))
        });
        // A game need not model talks for their triggers to work, so its refusal is then no error.
        let Some(key) = due.into_iter().find(|key| self.accepts_event(*key)) else {
            return performed;
        };
        self.queue_trigger(key);
        self.queue(Job::FindConversation {
            actor,
            trigger: key.trigger,
            older: self.state.live.clone(),
        });
        Ok(())
    }

    /// Whether the actor's role has `no_player_talk`. A refusal goes into the trace.
    fn refuses_talk(&mut self, actor: ActorIx) -> bool {
        let Some(&key) = self.state.holders.get(&actor) else { return false };
        let role = self.run(key).cast.position(|member| *member == Some(actor));
        let refuses = role.is_some_and(|role| self.scene(key).cast[role].flags.no_player_talk);
        if refuses {
            let actor = self.program.names.actors.id(actor).clone();
            self.emit_scene_event(key, |scene| Event::TalkRefused { scene, actor });
        }
        refuses
    }

    /// Picks the conversation among the scenes that a `Talk` trigger has started. `older` are the
    /// runs from before it fired. A scene that only follows from the trigger, such as an ambush that
    /// a new stage starts, counts only if it casts the actor.
    pub(super) fn find_conversation(
        &mut self,
        actor: ActorIx,
        trigger: TriggerIx,
        older: &[RunKey],
    ) {
        let named = &self.program.triggers[trigger].started_scenes;
        let rank = |key: RunKey| {
            let casts_actor = self.run(key).cast.contains(&Some(actor));
            let (is_named, is_new) = (named.contains(&key.scene), !older.contains(&key));
            let counts = if is_new { casts_actor || is_named } else { casts_actor && is_named };
            counts.then_some(((!casts_actor, !is_named), key))
        };
        let best =
            self.state.live.iter().filter_map(|key| rank(*key)).min_by_key(|(rank, _)| *rank);
        let is_talking = self.evaluator().situation(actor).talking;
        if let Some((_, run)) = best {
            self.state.conversation =
                Some(Conversation { actor, run, is_talking, has_moved_them: false });
        }
    }

    /// Ends the talk. A conversation that ends its own talk plays on as an ordinary scene.
    pub(super) fn end_talk(&mut self) -> Result<(), EvalError> {
        let performed = self.perform(&Directive::EndTalk, self.current_scene);
        let Some(conversation) = self.state.conversation else { return performed };
        if self.current_scene == Some(conversation.run.scene) {
            self.state.conversation = None;
        }
        self.walk_out_of_conversation();
        Ok(())
    }

    fn walk_out_of_conversation(&mut self) {
        let left = self.state.conversation.take().filter(|own| self.state.live.contains(&own.run));
        if let Some(Conversation { run, actor, .. }) = left {
            self.end(run, StopCause { reason: Reason::PlayerLeft, actor: Some(actor) });
        }
    }

    /// Ends the conversation if the player has walked away. If the talk ended because the actor is
    /// gone, or because the scene parted the two, the scene plays on as an ordinary one.
    pub(super) fn watch_conversation(&mut self) {
        let Some(conversation) = self.state.conversation else { return };
        let Conversation { actor, run, has_moved_them, .. } = conversation;
        if self.evaluator().situation(actor).talking {
            self.state.conversation = Some(Conversation { is_talking: true, ..conversation });
        } else if conversation.is_talking {
            let mut both = self.program.player.into_iter().chain([actor]);
            let is_moving_them = both.any(|one| self.evaluator().has_moving_package(run, one));
            if has_moved_them || is_moving_them || !self.is_present(actor) {
                self.state.conversation = None;
            }
            self.walk_out_of_conversation();
        }
    }

    /// Notes that a scene's command or cutscene has moved an actor.
    pub(super) fn note_moved(&mut self, actor: ActorIx, by: Option<SceneIx>) {
        let Some(conversation) = &mut self.state.conversation else { return };
        let is_talker = actor == conversation.actor || Some(actor) == self.program.player;
        conversation.has_moved_them |= is_talker && by == Some(conversation.run.scene);
    }

    /// Whether the player's talk with `actor` leaves a run alone. That is so for the conversation
    /// itself. The talk also pauses no scene that the conversation waits for, or neither could go on.
    pub(super) fn is_spared_by_talk(&self, key: RunKey, actor: ActorIx, would_pause: bool) -> bool {
        self.state.conversation.is_some_and(|own| {
            let is_waiting = matches!(self.run(own.run).state, SceneState::Waiting { .. });
            own.actor == actor && (own.run == key || (is_waiting && would_pause))
        })
    }

    /// After a run has ended, passes its talk on to the scene that it plays next, or else ends it.
    pub(super) fn pass_talk_on(&mut self, ended: RunKey, next: Option<SceneIx>) {
        let Some(conversation) = self.state.conversation.take_if(|own| own.run == ended) else {
            return;
        };
        let runs =
            next.into_iter().flat_map(|next| self.evaluator().runs(next, self.instance_of(ended)));
        let next = runs.map(|(key, _)| *key).find(|key| self.state.live.contains(key));
        self.state.conversation = next.map(|run| Conversation { run, ..conversation });
        if next.is_none() {
            // A stage that does not model talks has none to end.
            _ = self.stage.perform(&Directive::EndTalk);
        }
    }
}
