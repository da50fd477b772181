//! Fires triggers. All the triggers for one event are tested before any of them runs, so that one
//! cannot change the answer for the next.

use std::sync::Arc;

use super::fragments::Origin;
use super::{Request, Turn};
use crate::evaluate::Context;
use crate::handles::{ActorIx, RegionIx, TriggerIx};
use crate::program::TriggerEvent;
use crate::state::InstanceSlot;
use crate::triggers::{PolledTriggers, TriggerKey};
use crate::{EvalError, Event};

impl Turn<'_> {
    /// Starts some triggers afresh. An actor who is in a region already has not entered it.
    pub(super) fn activate_triggers(&mut self, triggers: &[TriggerIx], slot: InstanceSlot) {
        for &trigger in triggers {
            let key = TriggerKey { trigger, slot };
            self.state.triggers.memory.remove(&key);
            if let Some((actor, region)) = self.evaluator().watched_region(key) {
                let is_inside = self.regions_around(actor, &[region]).contains(&region);
                self.turn_on(key, is_inside);
            }
        }
        self.note_triggers_changed(triggers);
    }

    /// Notes that these triggers have become active or inactive.
    pub(super) fn note_triggers_changed(&mut self, triggers: &[TriggerIx]) {
        if triggers.iter().any(|trigger| self.program.triggers[*trigger].event.is_polled()) {
            self.state.triggers.polled = None;
            self.state.triggers.regions.clear();
        }
    }

    /// Sets off the triggers whose region has been entered or left, or whose condition has turned
    /// true. Returns whether there were any.
    pub(super) fn poll_triggers(&mut self) -> bool {
        if self.program.triggers.is_empty() {
            return false;
        }
        self.current_scene = None;
        let polled = self.state.triggers.polled.take();
        let polled = polled.unwrap_or_else(|| Arc::new(self.evaluator().polled_triggers()));
        let mut due = self.crossed_regions(&polled);
        for (key, context) in &polled.conditions {
            if let TriggerEvent::When(condition) = &self.program.triggers[key.trigger].event {
                let holds = self.is_true_in(condition, context);
                due.extend((self.turn_on(*key, holds) && holds).then_some(*key));
            }
        }
        self.state.triggers.polled = Some(polled);
        self.set_off(due)
    }

    /// The triggers whose actor has just left their region, and then those whose actor has entered.
    fn crossed_regions(&mut self, polled: &PolledTriggers) -> Vec<TriggerKey> {
        let mut crossed = Vec::new();
        for (&actor, own) in &polled.by_actor {
            let around = self.regions_around(actor, &own.regions);
            if self.state.triggers.regions.get(&actor) == Some(&around) {
                continue;
            }
            for &(key, region) in &own.triggers {
                let is_inside = around.contains(&region);
                let is_entry =
                    matches!(self.program.triggers[key.trigger].event, TriggerEvent::Enter(_));
                if self.turn_on(key, is_inside) && is_inside == is_entry {
                    crossed.push((is_entry, key));
                }
            }
            self.state.triggers.regions.insert(actor, around);
        }
        crossed.sort_unstable();
        crossed.into_iter().map(|(_, key)| key).collect()
    }

    fn regions_around(&mut self, actor: ActorIx, among: &[RegionIx]) -> Vec<RegionIx> {
        self.stage.regions_around(actor, among).unwrap_or_else(|| {
            let message =
                "a trigger asked whether an actor is inside a region, but the stage gave no answer";
            self.report_once(EvalError::new(message));
            Vec::new()
        })
    }

    /// Records the result of a polled trigger's test, and returns whether that has changed.
    fn turn_on(&mut self, key: TriggerKey, is_on: bool) -> bool {
        let has_changed = self.state.triggers.memory(key).is_on != is_on;
        if has_changed {
            self.state.triggers.memory.entry(key).or_default().is_on = is_on;
        }
        has_changed
    }

    pub(super) fn signal(&mut self, name: &str) {
        let active = self.state.active_triggers(self.program);
        let due = active
            .filter(|(_, own)| matches!(&own.event, TriggerEvent::Signal(it) if **it == *name));
        self.set_off(due.map(|(key, _)| key).collect());
    }

    /// The active triggers for something that the player does, in order.
    pub(super) fn triggers_of_player(
        &self,
        is_it: impl Fn(&TriggerEvent, &Context) -> bool,
    ) -> Vec<TriggerKey> {
        let evaluator = self.evaluator();
        let due = self.state.active_triggers(self.program).filter(|(key, trigger)| {
            let context = evaluator.trigger_context(*key);
            let who = evaluator.trigger_actor(trigger, &context);
            who == self.program.player && is_it(&trigger.event, &context)
        });
        due.map(|(key, _)| key).collect()
    }

    /// Queues each trigger whose `when` holds, and returns whether there was one.
    pub(super) fn set_off(&mut self, due: Vec<TriggerKey>) -> bool {
        let mut is_any_queued = false;
        for key in due {
            if self.accepts_event(key) {
                self.queue_trigger(key);
                is_any_queued = true;
            }
        }
        is_any_queued
    }

    /// Counts an event for a trigger, and returns whether its `when` holds.
    pub(super) fn accepts_event(&mut self, key: TriggerKey) -> bool {
        let memory = self.state.triggers.memory.entry(key).or_default();
        memory.events = memory.events.wrapping_add(1);
        let when = self.program.triggers[key.trigger].when.as_ref();
        when.is_none_or(|when| self.is_true_in(when, &self.event_context(key)))
    }

    pub(super) fn queue_trigger(&mut self, key: TriggerKey) {
        self.request(Request::Fire(key), "trigger", key.instance(self.program));
    }

    /// The context for a trigger's latest event.
    fn event_context(&self, key: TriggerKey) -> Context {
        let context = self.evaluator().trigger_context(key);
        Context {
            dice: context.dice.with(self.state.triggers.memory(key).events.into()),
            ..context
        }
    }

    /// Does nothing if an earlier trigger for the same event has stopped this one's quest.
    pub(super) fn fire(&mut self, key: TriggerKey) -> Result<(), EvalError> {
        if self.state.is_active(key, self.program) {
            let (trigger, context) = (&self.program.triggers[key.trigger], self.event_context(key));
            self.state.triggers.memory.entry(key).or_default().has_fired = true;
            self.emit(Event::Trigger { trigger: trigger.id.clone() }, context.instance);
            self.queue_fragment(&trigger.run, context, Origin::Project);
        }
        Ok(())
    }
}
