//! The triggers of quests and maps, linked.

use std::sync::Arc;

use greenroom_model::definitions::{self, Map, Quest};
use greenroom_model::ids::Someone;
use greenroom_model::language::Command;

use super::{ActorRef, Condition, Expression, Instruction, Linker};
use crate::handles::{MarkerIx, QuestIx, RegionIx, SceneIx};
use crate::{Dice, Value};

/// A linked trigger.
#[derive(Clone, Debug)]
pub(crate) struct Trigger {
    /// The id as `file.trigger`.
    pub id: Arc<str>,
    /// The quest that must be running. A map's trigger has none.
    pub quest: Option<QuestIx>,
    pub event: TriggerEvent,
    /// `None` is the player of a project that has no player's actor.
    pub who: Option<ActorRef>,
    pub when: Option<Condition>,
    pub once: bool,
    pub run: Box<[Instruction]>,
    /// The scenes that `run` itself may start.
    pub started_scenes: Vec<SceneIx>,
    /// Keeps the trigger's `chance` apart from that of other triggers.
    pub seed: Dice,
}

/// What sets a trigger off.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TriggerEvent {
    Talk(ActorRef),
    Enter(RegionIx),
    Leave(RegionIx),
    Use(MarkerIx),
    Signal(Arc<str>),
    When(Condition),
}

impl TriggerEvent {
    pub fn region(&self) -> Option<RegionIx> {
        match *self {
            Self::Enter(region) | Self::Leave(region) => Some(region),
            Self::Talk(_) | Self::Use(_) | Self::Signal(_) | Self::When(_) => None,
        }
    }

    /// Whether the director must test for the event at every tick, since no command causes it.
    pub fn is_polled(&self) -> bool {
        match self {
            Self::Enter(_) | Self::Leave(_) | Self::When(_) => true,
            Self::Talk(_) | Self::Use(_) | Self::Signal(_) => false,
        }
    }
}

impl Trigger {
    /// The triggers of the quest or the map that is being linked. One that names something missing
    /// is left out, and its file has an error for that.
    pub(super) fn all_in(linker: &Linker<'_>, quest: Option<QuestIx>) -> Vec<Self> {
        let Some(file) = linker.file else { return Vec::new() };
        let of_quest = file.valid_definition::<Quest>().map(|quest| &quest.triggers);
        let written = of_quest.or(file.valid_definition::<Map>().map(|map| &map.triggers));
        let link = |trigger| Self::link(trigger, file.id(), quest, linker);
        written.into_iter().flatten().filter_map(link).collect()
    }

    fn link(
        trigger: &definitions::Trigger,
        file: &str,
        quest: Option<QuestIx>,
        linker: &Linker<'_>,
    ) -> Option<Self> {
        use definitions::TriggerEvent as Written;
        let (names, id) = (&linker.program.names, format!("{file}.{}", trigger.id));
        let someone = |who: &Someone| linker.who(Someone::KINDS, who.as_str());
        let who = someone(&trigger.who);
        if who.is_none() && trigger.who.as_str() != definitions::Actor::PLAYER {
            return None;
        }
        let event = match &trigger.on {
            Written::Talk(actor) => TriggerEvent::Talk(someone(actor)?),
            Written::Enter(region) => TriggerEvent::Enter(names.regions.find(region.as_str())?),
            Written::Leave(region) => TriggerEvent::Leave(names.regions.find(region.as_str())?),
            Written::Use(marker) => TriggerEvent::Use(names.markers.find(marker.as_str())?),
            Written::Signal(name) => TriggerEvent::Signal(name.as_str().into()),
            Written::When(condition) => TriggerEvent::When(linker.condition(condition, "on")),
        };
        let run = linker.fragment(Some(&trigger.run), "run");
        Some(Self {
            seed: Dice::new(0).named("trigger").named(&id),
            id: id.into(),
            quest,
            event,
            who,
            when: linker.optional_condition(&trigger.when, "when"),
            once: trigger.once,
            started_scenes: started_scenes(&run),
            run,
        })
    }
}

fn started_scenes(block: &[Instruction]) -> Vec<SceneIx> {
    let of_one = |instruction: &Instruction| match instruction {
        Instruction::Do(Command::StartScene | Command::ForceScene, arguments)
            if let [Expression::Constant(Value::Scene(scene))] = **arguments =>
        {
            vec![scene]
        }
        Instruction::If(_, then, otherwise) => {
            [started_scenes(then), started_scenes(otherwise)].concat()
        }
        Instruction::Do(..)
        | Instruction::DoInGame(..)
        | Instruction::Assign(..)
        | Instruction::StartQuestWith(..)
        | Instruction::FillAlias(..)
        | Instruction::Broken(_) => Vec::new(),
    };
    block.iter().flat_map(of_one).collect()
}
