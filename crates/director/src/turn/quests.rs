//! Starts and stops quests, and sets their stages.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_model::definitions::StoryEvent;

use super::fragments::Origin;
use super::{Priority, Request, Turn};
use crate::evaluate::Context;
use crate::handles::{ActorIx, AliasIx, QuestIx, VariableIx};
use crate::player::JournalRecord;
use crate::program::{Dependency, Stage, TextPart};
use crate::state::{Instance, InstanceKey, InstanceSlot, QuestProgress, RunKey};
use crate::{EvalError, Event, Pair, Reason};

impl Turn<'_> {
    /// Does nothing if the quest has no instance to spare.
    pub(super) fn start_quest(&mut self, quest: QuestIx) -> Result<(), EvalError> {
        if let Some(key) = self.spare_instance(quest)? {
            self.start_instance(key, None, &[]);
        }
        Ok(())
    }

    /// A quest with no instance to spare is an error here, since the named actors would be lost.
    pub(super) fn start_quest_with(
        &mut self,
        quest: QuestIx,
        named: &[(AliasIx, ActorIx)],
    ) -> Result<(), EvalError> {
        let id = self.program.names.quests.id(quest);
        let running = || EvalError::new(format!("the quest `{id}` is running already"));
        let key = self.spare_instance(quest)?.ok_or_else(running)?;
        self.start_instance(key, None, named);
        Ok(())
    }

    /// Changes an alias in each running instance of a quest. A scene that has started keeps its cast.
    pub(super) fn fill_alias(
        &mut self,
        quest: QuestIx,
        alias: AliasIx,
        actor: Option<ActorIx>,
    ) -> Result<(), EvalError> {
        let (keys, triggers) =
            (self.running_instances(quest, None), &self.program.quests[quest].triggers);
        if keys.is_empty() {
            let id = self.program.names.quests.id(quest);
            return Err(EvalError::new(format!("the quest `{id}` is not running")));
        }
        for key in keys {
            self.state.instances.entry(key).and_modify(|instance| instance.aliases[alias] = actor);
        }
        self.note_triggers_changed(triggers);
        Ok(())
    }

    pub(super) fn spare_instance(&self, quest: QuestIx) -> Result<Option<InstanceKey>, EvalError> {
        let (definition, id) = (&self.program.quests[quest], self.program.names.quests.id(quest));
        if !definition.is_playable {
            return Err(EvalError::new(format!("the quest `{id}` has errors, so it cannot start")));
        }
        let taken = (0..).zip(self.state.instances_of(quest));
        let taken =
            taken.take_while(|(slot, (key, old))| key.slot.0 == *slot && old.progress.running);
        let slot = taken.count() as u32;
        Ok((slot < definition.instances).then_some(InstanceKey { quest, slot: InstanceSlot(slot) }))
    }

    pub(super) fn start_instance(
        &mut self,
        key: InstanceKey,
        event: Option<(StoryEvent, Pair)>,
        named: &[(AliasIx, ActorIx)],
    ) {
        let quest = key.quest;
        let starts =
            self.state.instances_of(quest).map(|(_, instance)| instance.progress.number).max();
        let mut instance = self.new_instance(quest, starts.unwrap_or(0) + 1, event);
        for &(alias, actor) in named {
            instance.aliases[alias] = Some(actor);
        }
        if let Some(Instance { progress: old, .. }) = self.state.instances.remove(&key) {
            let kept = if old.number == 0 { old.stages_done } else { old.set_since_stop };
            if !kept.is_empty() {
                (instance.progress.stage, instance.progress.stages_done) = (old.stage, kept);
            }
        }
        self.state.instances.insert(key, instance);
        self.emit_quest_event(key, |quest| Event::QuestStarted { quest });
        self.activate_triggers(&self.program.quests[quest].triggers, key.slot);
        for &scene in &self.program.quests[quest].opening_scenes {
            self.request(
                Request::StartScene { scene, priority: Priority::InTurn },
                "begin_on_quest_start",
                Some(key),
            );
        }
    }

    /// Emits an event about an instance, made from the id of its quest.
    fn emit_quest_event(&mut self, key: InstanceKey, event: impl FnOnce(Arc<str>) -> Event) {
        self.state.changes.insert(Dependency::Quest(key.quest));
        self.emit(event(self.program.names.quests.id(key.quest).clone()), Some(key));
    }

    fn new_instance(
        &self,
        quest: QuestIx,
        number: u32,
        event: Option<(StoryEvent, Pair)>,
    ) -> Instance {
        let pair = event.map(|(_, pair)| pair);
        let dice = self.state.dice.named("quest").named(self.program.names.quests.id(quest));
        Instance {
            aliases: self.program.quests[quest]
                .aliases
                .iter()
                .map(|alias| alias.filled(pair))
                .collect(),
            conversation: pair.filter(|_| matches!(event, Some((StoryEvent::Dialogue, _)))),
            progress: QuestProgress {
                running: number > 0,
                number,
                stage: 0,
                stages_done: BTreeSet::new(),
                set_since_stop: BTreeSet::new(),
                stream: dice.with(number.into()).stream(),
            },
        }
    }

    pub(super) fn running_instances(
        &self,
        quest: QuestIx,
        inside: Option<InstanceKey>,
    ) -> Vec<InstanceKey> {
        let running = self
            .evaluator()
            .instances(quest, inside)
            .filter(|(_, instance)| instance.progress.running);
        running.map(|(key, _)| *key).collect()
    }

    pub(super) fn stop_quest(
        &mut self,
        quest: QuestIx,
        inside: Option<InstanceKey>,
    ) -> Result<(), EvalError> {
        for key in self.running_instances(quest, inside) {
            self.state
                .instances
                .entry(key)
                .and_modify(|instance| instance.progress.running = false);
            self.note_triggers_changed(&self.program.quests[quest].triggers);
            let is_own = |run: &RunKey| run.slot == key.slot && self.instance_of(*run) == Some(key);
            for run in Vec::from_iter(self.state.live.iter().copied().filter(is_own)) {
                self.end(run, Reason::QuestStopped.into());
            }
            self.emit_quest_event(key, |quest| Event::QuestStopped { quest });
        }
        Ok(())
    }

    pub(super) fn stage_numbered(&self, quest: QuestIx, number: f64) -> Result<u32, EvalError> {
        let (stage, id) = (number as u32, self.program.names.quests.id(quest));
        let exists =
            f64::from(stage) == number && self.program.quests[quest].stages.contains_key(&stage);
        exists
            .then_some(stage)
            .ok_or_else(|| EvalError::new(format!("the quest `{id}` has no stage {number}")))
    }

    /// A quest that is not running takes the stage too, and keeps it for its next start.
    pub(super) fn set_stage(
        &mut self,
        quest: QuestIx,
        stage: u32,
        inside: Option<InstanceKey>,
    ) -> Result<(), EvalError> {
        let Stage { on_set, ending, .. } = &self.program.quests[quest].stages[&stage];
        let mut keys = self.running_instances(quest, inside);
        if keys.is_empty() {
            keys.push(
                inside
                    .filter(|inside| inside.quest == quest)
                    .unwrap_or(InstanceKey { quest, slot: InstanceSlot(0) }),
            );
        }
        // A stage that one of several instances sets in itself is not passed on to the next
        // instance.
        let is_private = self.program.quests[quest].instances > 1
            && inside.is_some_and(|inside| inside.quest == quest);
        for key in keys {
            let unstarted = self.new_instance(quest, 0, None);
            let progress = &mut self.state.instances.entry(key).or_insert(unstarted).progress;
            progress.stage = stage;
            progress.stages_done.insert(stage);
            if !progress.running && !is_private {
                progress.set_since_stop.insert(stage);
            }
            let context =
                Context { instance: Some(key), ..Context::outside(progress.stream.dice()) };
            let journal = self.write_journal(quest, stage);
            self.emit_quest_event(key, |quest| Event::Stage {
                quest,
                stage,
                journal,
                ending: *ending,
            });
            self.queue_fragment(on_set, context, Origin::Project);
        }
        Ok(())
    }

    /// Adds a stage's entry to the journal, if it has one, and returns its words.
    fn write_journal(&mut self, quest: QuestIx, stage: u32) -> Option<Arc<str>> {
        let (program, state) = (self.program, &mut *self.state);
        let words = program.quests[quest].stages[&stage].journal.as_ref()?;
        let value =
            |variable: VariableIx| (variable, state.variables[variable].to_portable(program));
        let values = TextPart::variables(words).into_iter().map(value).collect();
        state.journal.retain(|older| (older.quest, older.stage) != (quest, stage));
        state.journal.push(JournalRecord { quest, stage, at: state.now, values });
        Some(state.fill_in(words, program))
    }
}
