//! The instances of quests, by id.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_model::{FileKind, Kind};
use serde::{Deserialize, Serialize};

use super::{Id, restore_pair, save_cast, save_pair};
use crate::program::Quest;
use crate::state::{Instance, InstanceKey, InstanceSlot, QuestProgress, State};
use crate::{Pair, Patch, Program, RestoreChangeKind};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedInstance {
    quest: Id,
    slot: InstanceSlot,
    aliases: BTreeMap<Id, Id>,
    /// The aliases that have a usual actor, and that the game has emptied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    emptied: Vec<Id>,
    conversation: Option<Pair<Id>>,
    #[serde(rename = "story")]
    progress: QuestProgress,
}

/// The present number of a stage. A quest with errors keeps them all, since it may be fixed later.
pub(super) fn find_stage(id: &str, quest: &Quest, stage: u32, patch: &mut Patch) -> Option<u32> {
    patch.find_item(Kind::Stage, FileKind::Quest, [id, &stage.to_string()], |_, number| {
        number.parse().ok().filter(|number| !quest.is_playable || quest.stages.contains_key(number))
    })
}

impl SavedInstance {
    pub fn of(key: InstanceKey, instance: &Instance, program: &Program) -> Self {
        let (names, aliases) = (&program.names, &program.quests[key.quest].aliases);
        Self {
            quest: names.quests.id(key.quest).clone(),
            slot: key.slot,
            aliases: save_cast(aliases.iter().map(|alias| &alias.id), &instance.aliases.raw, names),
            emptied: (aliases.iter().zip(&instance.aliases))
                .filter(|(alias, actor)| alias.usual.is_some() && actor.is_none())
                .map(|(alias, _)| alias.id.clone())
                .collect(),
            conversation: instance.conversation.map(|pair| save_pair(pair, names)),
            progress: instance.progress.clone(),
        }
    }

    /// An alias that is new, or whose actor is gone, gets its usual actor.
    pub fn restore(&self, state: &mut State, program: &Program, patch: &mut Patch) {
        let names = &program.names;
        let Some(index) = patch.find(&names.quests, &self.quest) else { return };
        let quest = &program.quests[index];
        let mut instance = Instance {
            aliases: quest.aliases.iter().map(|alias| alias.usual).collect(),
            conversation: self.conversation.as_ref().and_then(|it| restore_pair(it, names, patch)),
            progress: self.restore_progress(quest, patch),
        };
        let filled = self.aliases.iter().map(|(alias, actor)| (alias, Some(actor)));
        for (alias, actor) in filled.chain(self.emptied.iter().zip(std::iter::repeat(None))) {
            let find = |_: &str, id: &str| quest.aliases.position(|own| *own.id == *id);
            let found = patch.find_item(Kind::Alias, FileKind::Quest, [&self.quest, alias], find);
            let Some(slot) = found.map(|found| &mut instance.aliases[found]) else { continue };
            match actor.map(|id| patch.find(&names.actors, id)) {
                None => *slot = None,
                Some(kept @ Some(_)) => *slot = kept,
                Some(None) => {
                    let what = slot.map_or("is now empty".to_owned(), |usual| {
                        format!("is now filled by `{}`", names.actors.id(usual))
                    });
                    let id = format!("{}.{alias}", self.quest);
                    patch.note(RestoreChangeKind::Moved, Kind::Alias.word(), &id, what);
                }
            }
        }
        if self.progress.number > 0 {
            state.opening_quests.retain(|opening| *opening != index);
        }
        state.instances.insert(InstanceKey { quest: index, slot: self.slot }, instance);
    }

    /// A quest whose present stage is gone goes back to the highest earlier stage that it has done.
    fn restore_progress(&self, quest: &Quest, patch: &mut Patch) -> QuestProgress {
        let QuestProgress { stage, stages_done, set_since_stop, .. } = &self.progress;
        let mut find = |stage: &u32| find_stage(&self.quest, quest, *stage, patch);
        let has_no_stage = *stage == 0 && !stages_done.contains(stage);
        let present = if has_no_stage { Some(0) } else { find(stage) };
        let earlier = stages_done.range(..*stage).rev().find_map(&mut find).unwrap_or(0);
        let [stages_done, set_since_stop] = [stages_done, set_since_stop]
            .map(|stages| BTreeSet::from_iter(stages.iter().filter_map(&mut find)));
        if present.is_none() {
            let what =
                format_args!("goes back to stage {earlier}, since its stage {stage} is gone");
            patch.note(RestoreChangeKind::Moved, FileKind::Quest.word(), &self.quest, what);
        }
        let stage = present.unwrap_or(earlier);
        QuestProgress { stage, stages_done, set_since_stop, ..self.progress.clone() }
    }
}
