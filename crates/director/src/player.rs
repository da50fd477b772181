//! What the player is shown: the choices on offer, the journal, and the things to use.

use std::sync::Arc;

use greenroom_model::definitions::Ending;
use greenroom_model::units::{Seconds, Ticks};

use crate::handles::{ActorIx, MarkerIx, QuestIx, SceneIx, VariableIx};
use crate::program::{TextPart, TriggerEvent};
use crate::state::{ActionState, RunKey, State};
use crate::{Director, Host, OfferedOption, PortableValue, Program};

host_types! {
    /// A choice that waits for the player.
    pub struct Offer as Offer {
        scene: Arc<str> as String,
        /// The id of the choice.
        action: Arc<str> as String,
        /// The options to show, in order.
        options: Vec<OfferedOption> as Vec<OfferedOption>,
        /// The whole time that the player is given, if there is a limit.
        seconds: Option<Seconds> as Option<f64>,
        /// What is left of that time.
        seconds_left: Option<Seconds> as Option<f64>,
    }

    /// One entry of the player's journal.
    pub struct JournalEntry as JournalEntry {
        quest: Arc<str> as String,
        /// The quest's name, translated.
        title: Arc<str> as String,
        stage: u32,
        /// The words, translated, and with the values that variables had when the stage was set.
        text: Arc<str> as String,
        /// How the quest's story ends, if this stage is marked as an ending.
        ending: Option<Ending> as Option<Ending>,
        /// The tick at which the stage was set.
        tick: Ticks as u32,
    }
}

/// What the director keeps of a journal entry. The words come from the project, so that a saved
/// game follows a change of language.
#[derive(Clone, Debug)]
pub(crate) struct JournalRecord {
    pub quest: QuestIx,
    pub stage: u32,
    pub at: Ticks,
    /// The values of the variables that the entry uses.
    pub values: Arc<[(VariableIx, PortableValue)]>,
}

impl State {
    /// The choice that a run is offering, if any.
    pub(crate) fn offer(&self, key: RunKey, program: &Program) -> Option<Offer> {
        let (scene, run) = (&program.scenes[key.scene], &self.runs[&key]);
        let active = run.active.iter().find(|active| active.progress.state.is_offering());
        let active = active.filter(|_| run.is_choosing())?;
        let ActionState::Offering { limit } = active.progress.state else { return None };
        let options = run.shown.iter().map(|shown| OfferedOption {
            id: scene.option_ids.id(shown.option).clone(),
            text: self.fill_in(&scene.options[shown.option].line.words, program),
            available: shown.available,
        });
        Some(Offer {
            scene: program.names.scenes.id(key.scene).clone(),
            action: scene.action_ids.id(active.action).clone(),
            options: options.collect(),
            seconds: limit.map(Ticks::seconds),
            seconds_left: limit.map(|_| active.progress.left.seconds()),
        })
    }

    fn journal_entry(&self, record: &JournalRecord, program: &Program) -> Option<JournalEntry> {
        let quest = &program.quests[record.quest];
        let stage = quest.stages.get(&record.stage)?;
        let value = |variable| {
            let kept = record.values.iter().find(|(own, _)| *own == variable);
            kept.map_or_else(|| self.variables[variable].to_portable(program), |it| it.1.clone())
        };
        Some(JournalEntry {
            quest: program.names.quests.id(record.quest).clone(),
            title: quest.title.clone(),
            stage: record.stage,
            text: TextPart::join(stage.journal.as_ref()?, value),
            ending: stage.ending,
            tick: record.at,
        })
    }
}

impl Director {
    /// The choices that wait for the player, the oldest scene's first. A paused scene offers none.
    pub fn offers(&self) -> impl Iterator<Item = Offer> {
        self.state.live.iter().filter_map(|key| self.state.offer(*key, &self.program))
    }

    /// The player's journal, oldest entry first. A stage that is set again moves its entry to the end.
    pub fn journal(&self) -> impl Iterator<Item = JournalEntry> {
        let records = self.state.journal.iter();
        records.filter_map(|record| self.state.journal_entry(record, &self.program))
    }

    /// The actor whom the player is talking to through a `Talk` trigger, and the scene of that talk.
    pub fn conversation(&self) -> Option<(ActorIx, SceneIx)> {
        self.state.conversation.map(|conversation| (conversation.actor, conversation.run.scene))
    }

    /// Whether a talk with this actor would fire a trigger now, or would concern a scene.
    pub fn reacts_to_talk(&self, actor: ActorIx, stage: &dyn Host) -> bool {
        let evaluator = self.evaluator(stage);
        self.state.holders.contains_key(&actor)
            || self.state.active_triggers(&self.program).any(|(key, _)| {
                evaluator.listener(key) == Some(actor)
                    && evaluator.next_when(key).is_none_or(|when| when.reading.is_true())
            })
    }

    /// The markers whose use would fire a trigger now. One may come twice.
    pub fn usable_markers(&self, stage: &dyn Host) -> impl Iterator<Item = MarkerIx> {
        self.state.active_triggers(&self.program).filter_map(move |(key, trigger)| {
            let TriggerEvent::Use(marker) = trigger.event else { return None };
            self.evaluator(stage)
                .next_when(key)
                .is_none_or(|when| when.reading.is_true())
                .then_some(marker)
        })
    }
}
