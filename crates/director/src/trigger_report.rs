//! Read-only reports on triggers, for explanations and for Rehearse.

use std::sync::Arc;

use crate::evaluate::{Context, Evaluator};
use crate::handles::{ActorIx, TriggerIx};
use crate::program::TriggerEvent;
use crate::state::InstanceSlot;
use crate::triggers::TriggerKey;
use crate::{ConditionResult, Director, Host, Program};

/// The present state of a trigger.
#[derive(Clone, Debug, PartialEq)]
pub struct TriggerReport {
    /// The trigger's quest, if it has one, is running, and the trigger is not used up.
    pub is_active: bool,
    pub has_fired: bool,
    /// How often the trigger has been set off, whether or not its `when` held.
    pub events: u32,
    /// The actor who must talk, use, enter or leave.
    pub who: Option<ActorIx>,
    /// The actor of a `Talk` trigger.
    pub listener: Option<ActorIx>,
    /// The id of an earlier `Talk` trigger that would fire instead of this one.
    pub preceded_by: Option<Arc<str>>,
    /// The current result of a `When` trigger's condition.
    pub condition: Option<ConditionResult>,
    /// The current result of the trigger's `when`.
    pub when: Option<ConditionResult>,
}

impl Program {
    /// Finds the trigger `file.trigger`. A quest and a map may have the same id.
    pub fn find_trigger(&self, id: &str, of_quest: bool) -> Option<TriggerIx> {
        self.triggers.position(|own| *own.id == *id && own.quest.is_some() == of_quest)
    }
}

impl Director {
    /// Whether a trigger has fired since it became active, in the first instance of its quest.
    pub fn has_fired(&self, trigger: TriggerIx) -> bool {
        self.state.triggers.memory(TriggerKey { trigger, slot: InstanceSlot(0) }).has_fired
    }

    /// Reports on the trigger `file.trigger`, in the first instance of its quest that it is active
    /// in. Returns `None` if there is no such trigger, or if it names something missing.
    pub fn trigger_report(&self, id: &str, stage: &dyn Host) -> Option<TriggerReport> {
        let (program, evaluator) = (&*self.program, self.evaluator(stage));
        let trigger = program.triggers.position(|trigger| *trigger.id == *id)?;
        let mut active = self.state.active_triggers(program).map(|(key, _)| key);
        let active = active.find(|key| key.trigger == trigger);
        let key = active.unwrap_or(TriggerKey { trigger, slot: InstanceSlot(0) });
        let (definition, context) = (&program.triggers[trigger], evaluator.trigger_context(key));
        let (memory, listener) = (self.state.triggers.memory(key), evaluator.listener(key));
        let mut earlier = self
            .state
            .active_triggers(program)
            .take_while(|(other, _)| listener.is_some() && other.trigger < trigger);
        let preceded_by = earlier.find(|(other, _)| {
            evaluator.listener(*other) == listener
                && evaluator.next_when(*other).is_none_or(|when| when.reading.is_true())
        });
        let condition = if let TriggerEvent::When(condition) = &definition.event {
            Some(evaluator.test(condition, &context))
        } else {
            None
        };
        Some(TriggerReport {
            is_active: active.is_some(),
            has_fired: memory.has_fired,
            events: memory.events,
            who: definition.who.and_then(|who| evaluator.actor(who, &context)),
            listener,
            preceded_by: preceded_by.map(|(_, other)| other.id.clone()),
            condition,
            when: evaluator.next_when(key),
        })
    }
}

impl Evaluator<'_> {
    /// The actor of a `Talk` trigger.
    pub fn listener(self, key: TriggerKey) -> Option<ActorIx> {
        let TriggerEvent::Talk(who) = self.program.triggers[key.trigger].event else { return None };
        self.actor(who, &self.trigger_context(key))
    }

    /// The result that a trigger's `when` would have if its event happened now.
    pub fn next_when(self, key: TriggerKey) -> Option<ConditionResult> {
        let (when, context) =
            (self.program.triggers[key.trigger].when.as_ref()?, self.trigger_context(key));
        let event = self.state.triggers.memory(key).events.wrapping_add(1);
        Some(self.test(when, &Context { dice: context.dice.with(event.into()), ..context }))
    }
}
