//! What the director remembers about triggers, and which of them it must test at each tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Program;
use crate::evaluate::{Context, Evaluator};
use crate::handles::{ActorIx, RegionIx, TriggerIx};
use crate::program::{Trigger, TriggerEvent};
use crate::state::{InstanceKey, InstanceSlot, State};

/// Identifies a map's trigger, or a quest's trigger in one instance of the quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TriggerKey {
    pub trigger: TriggerIx,
    pub slot: InstanceSlot,
}

/// What has happened to a trigger since it became active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TriggerMemory {
    /// The trigger's condition held, or its actor was in its region, when that was last tested.
    pub is_on: bool,
    /// How often the trigger's event has happened, which seeds the `chance` in its `when`.
    pub events: u32,
    pub has_fired: bool,
}

/// The state of all triggers.
#[derive(Clone, Debug, Default)]
pub(crate) struct TriggerState {
    /// A trigger that nothing has happened to has no entry.
    pub memory: BTreeMap<TriggerKey, TriggerMemory>,
    /// `None` after the set of active triggers has changed.
    pub polled: Option<Arc<PolledTriggers>>,
    /// The regions that each polled actor was last in. While these stay the same, the actor's
    /// triggers need no test.
    pub regions: BTreeMap<ActorIx, Vec<RegionIx>>,
}

/// The active triggers whose events nobody reports.
#[derive(Debug, Default)]
pub(crate) struct PolledTriggers {
    pub conditions: Vec<(TriggerKey, Context)>,
    pub by_actor: BTreeMap<ActorIx, RegionTriggers>,
}

/// The `Enter` and `Leave` triggers of one actor.
#[derive(Debug, Default)]
pub(crate) struct RegionTriggers {
    /// The triggers' regions, sorted, each once.
    pub regions: Vec<RegionIx>,
    pub triggers: Vec<(TriggerKey, RegionIx)>,
}

impl TriggerState {
    pub fn memory(&self, key: TriggerKey) -> TriggerMemory {
        self.memory.get(&key).copied().unwrap_or_default()
    }
}

impl TriggerKey {
    pub fn instance(self, program: &Program) -> Option<InstanceKey> {
        program.triggers[self.trigger].quest.map(|quest| InstanceKey { quest, slot: self.slot })
    }
}

impl State {
    /// The triggers that can fire now: those of quests before those of maps, files in the order of
    /// their ids, and then as written.
    pub fn active_triggers<'a>(
        &self,
        program: &'a Program,
    ) -> impl Iterator<Item = (TriggerKey, &'a Trigger)> {
        program.triggers.iter_enumerated().flat_map(move |(trigger, definition)| {
            let instances = definition.quest.into_iter().flat_map(|quest| self.instances_of(quest));
            let of_map = definition.quest.is_none().then_some(InstanceSlot(0));
            let slots = instances.map(|(key, _)| key.slot).chain(of_map);
            let keys = slots.map(move |slot| TriggerKey { trigger, slot });
            keys.filter(|key| self.is_active(*key, program)).map(move |key| (key, definition))
        })
    }

    /// Whether the trigger's quest, if it has one, is running, and the trigger is not used up.
    pub fn is_active(&self, key: TriggerKey, program: &Program) -> bool {
        let is_running = |own| self.instances.get(&own).is_some_and(|it| it.progress.running);
        key.instance(program).is_none_or(is_running)
            && !(program.triggers[key.trigger].once && self.triggers.memory(key).has_fired)
    }
}

impl Evaluator<'_> {
    /// The context for a trigger's code. Its `chance` stays the same while the trigger is active.
    pub fn trigger_context(self, key: TriggerKey) -> Context {
        let instance = key.instance(self.program);
        let started = instance.and_then(|instance| self.state.instances.get(&instance));
        let number = started.map_or(0, |instance| instance.progress.number);
        let dice = self.state.dice.and(self.program.triggers[key.trigger].seed).with(number.into());
        Context { instance, ..Context::outside(dice) }
    }

    /// The actor whom a trigger is about. The player may be one that the game has added.
    pub fn trigger_actor(self, trigger: &Trigger, context: &Context) -> Option<ActorIx> {
        trigger.who.map_or(self.program.player, |who| self.actor(who, context))
    }

    /// The actor and the region of an `Enter` or `Leave` trigger.
    pub fn watched_region(self, key: TriggerKey) -> Option<(ActorIx, RegionIx)> {
        let trigger = &self.program.triggers[key.trigger];
        let region = trigger.event.region()?;
        Some((self.trigger_actor(trigger, &self.trigger_context(key))?, region))
    }

    pub fn polled_triggers(self) -> PolledTriggers {
        let mut polled = PolledTriggers::default();
        for (key, trigger) in self.state.active_triggers(self.program) {
            if let TriggerEvent::When(_) = trigger.event {
                polled.conditions.push((key, self.trigger_context(key)));
            } else if let Some((actor, region)) = self.watched_region(key) {
                let own = polled.by_actor.entry(actor).or_default();
                own.regions.push(region);
                own.triggers.push((key, region));
            }
        }
        for RegionTriggers { regions, .. } in polled.by_actor.values_mut() {
            regions.sort_unstable();
            regions.dedup();
        }
        polled
    }
}
