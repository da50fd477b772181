//! What the player has done, by id: choices, finished scenes, triggers and the journal. The memory of
//! something that the project has lost is dropped, since nothing depends on it.

use std::collections::BTreeMap;

use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind};
use serde::{Deserialize, Serialize};

use super::quest::find_stage;
use super::{Id, restore_variables};
use crate::player::JournalRecord;
use crate::program::Trigger;
use crate::state::{Conversation, InstanceSlot, RunKey, State};
use crate::triggers::{TriggerKey, TriggerMemory};
use crate::turn::Repair;
use crate::{Patch, PortableValue, Program};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SavedPlayer {
    /// The ids of a scene and of an option, and how often that was picked.
    times_chosen: Vec<(Id, Id, u32)>,
    times_played: BTreeMap<Id, u32>,
    triggers: Vec<SavedTrigger>,
    conversation: Option<SavedConversation>,
    journal: Vec<SavedEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedTrigger {
    trigger: Id,
    /// A quest and a map may have the same id.
    of_quest: bool,
    slot: InstanceSlot,
    memory: TriggerMemory,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedConversation {
    actor: Id,
    scene: Id,
    slot: InstanceSlot,
    is_talking: bool,
    has_moved_them: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedEntry {
    quest: Id,
    stage: u32,
    at: Ticks,
    values: BTreeMap<Id, PortableValue>,
}

impl SavedPlayer {
    pub fn of(state: &State, program: &Program) -> Self {
        let names = &program.names;
        let times_chosen = state.times_chosen.iter().map(|(&(scene, option), times)| {
            let option = program.scenes[scene].option_ids.id(option);
            (names.scenes.id(scene).clone(), option.clone(), *times)
        });
        let times_played = state
            .times_played
            .iter()
            .map(|(scene, times)| (names.scenes.id(*scene).clone(), *times));
        let triggers = state.triggers.memory.iter().map(|(key, memory)| {
            let Trigger { id, quest, .. } = &program.triggers[key.trigger];
            SavedTrigger {
                trigger: id.clone(),
                of_quest: quest.is_some(),
                slot: key.slot,
                memory: *memory,
            }
        });
        let journal = state.journal.iter().map(|record| SavedEntry {
            quest: names.quests.id(record.quest).clone(),
            stage: record.stage,
            at: record.at,
            values: (record.values.iter())
                .map(|(variable, value)| (names.variables.id(*variable).clone(), value.clone()))
                .collect(),
        });
        let conversation = state.conversation.map(|own| SavedConversation {
            actor: names.actors.id(own.actor).clone(),
            scene: names.scenes.id(own.run.scene).clone(),
            slot: own.run.slot,
            is_talking: own.is_talking,
            has_moved_them: own.has_moved_them,
        });
        Self {
            times_chosen: times_chosen.collect(),
            times_played: times_played.collect(),
            triggers: triggers.collect(),
            conversation,
            journal: journal.collect(),
        }
    }

    /// Fills in a state whose runs have been restored.
    pub fn restore(&self, state: &mut State, program: &Program, patch: &mut Patch) {
        let names = &program.names;
        state.times_chosen.extend(self.times_chosen.iter().filter_map(|(id, option, times)| {
            let scene = patch.find(&names.scenes, id)?;
            let find = |_: &str, option: &str| program.scenes[scene].option_ids.find(option);
            let option = patch.find_item(Kind::Option, FileKind::Scene, [id, option], find)?;
            Some(((scene, option), *times))
        }));
        // The saves of the first release say only whether a scene has finished.
        let finished = state.runs.iter().filter(|(_, run)| run.counters.finished);
        state.times_played.extend(finished.map(|(key, _)| (key.scene, 1)));
        let counted = self.times_played.iter();
        let counted =
            counted.filter_map(|(id, times)| Some((patch.find(&names.scenes, id)?, *times)));
        state.times_played.extend(counted);
        let triggers = program.triggers.iter_enumerated();
        let by_id: BTreeMap<_, _> = triggers
            .map(|(index, own)| ((own.id.to_string(), own.quest.is_some()), index))
            .collect();
        state.triggers.memory.extend(self.triggers.iter().filter_map(|saved| {
            let holder = if saved.of_quest { FileKind::Quest } else { FileKind::Map };
            let find = |file: &str, id: &str| by_id.get(&(format!("{file}.{id}"), saved.of_quest));
            let ids = saved.trigger.split_once('.')?.into();
            let trigger = *patch.find_item(Kind::Trigger, holder, ids, find)?;
            Some((TriggerKey { trigger, slot: saved.slot }, saved.memory))
        }));
        state.journal.extend(self.journal.iter().filter_map(|entry| {
            let quest = patch.find(&names.quests, &entry.quest)?;
            let stage = find_stage(&entry.quest, &program.quests[quest], entry.stage, patch)?;
            let values = restore_variables(&entry.values, program, patch).into();
            Some(JournalRecord { quest, stage, at: entry.at, values })
        }));
        state.conversation = self.conversation.as_ref().and_then(|saved| {
            let run = RunKey { scene: patch.find(&names.scenes, &saved.scene)?, slot: saved.slot };
            let SavedConversation { is_talking, has_moved_them, .. } = *saved;
            let actor = patch.find(&names.actors, &saved.actor)?;
            state.live.contains(&run).then_some(Conversation {
                actor,
                run,
                is_talking,
                has_moved_them,
            })
        });
        if self.conversation.is_some() && state.conversation.is_none() {
            state.repairs.push(Repair::EndTalk);
        }
    }
}
