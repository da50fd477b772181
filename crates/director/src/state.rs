//! Everything that changes while the director plays.

mod action;
mod run;

use std::collections::{BTreeMap, BTreeSet, VecDeque, btree_map};
use std::sync::Arc;

use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};
use typed_index_collections::TiVec;

use crate::answers::Answers;
use crate::casting::Casting;
use crate::cutscene::CutsceneSetup;
use crate::handles::{ActorIx, AliasIx, CutsceneIx, OptionIx, QuestIx, SceneIx, VariableIx};
use crate::player::JournalRecord;
use crate::program::{Dependency, TextPart};
use crate::stage::Ticket;
use crate::story::StoryState;
use crate::triggers::TriggerState;
use crate::turn::Repair;
use crate::{Dice, Entry, EvalError, Event, FixedRolls, Pair, Program, RandomStream, Value};
pub use action::ActionOutcome;
pub(crate) use action::{ActionProgress, ActionState, ActiveAction};
pub(crate) use run::{
    Cast, MeetingOrders, PhaseCursor, PlayerMover, RunCounters, RunKey, SceneRun, ShownOption,
};
pub use run::{PhaseStatus, SceneState, StopCause};

/// The director's whole state of play.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub now: Ticks,
    pub dice: Dice,
    /// The random stream for commands from outside any scene or quest.
    pub stream: RandomStream,
    pub variables: TiVec<VariableIx, Value>,
    /// The variables that have been set, even to their starting values. A save holds only these.
    pub assigned: BTreeSet<VariableIx>,
    /// The quests that run from the first moment and have yet to be started.
    pub opening_quests: Vec<QuestIx>,
    pub instances: BTreeMap<InstanceKey, Instance>,
    /// The present or last run of each scene that has ever been started.
    pub runs: BTreeMap<RunKey, SceneRun>,
    /// The runs that wait or play, oldest first.
    pub live: Vec<RunKey>,
    /// True if no live run is waiting for actors, which saves a search.
    pub is_queue_empty: bool,
    /// The run that holds each actor.
    pub holders: BTreeMap<ActorIx, RunKey>,
    pub showing: Option<ShowingCutscene>,
    /// The cutscenes that wait for the one showing, each with the scene that asked for it.
    pub waiting_cutscenes: VecDeque<(CutsceneIx, Option<SceneIx>)>,
    pub story: StoryState,
    pub triggers: TriggerState,
    pub conversation: Option<Conversation>,
    pub journal: Vec<JournalRecord>,
    /// How often each option has been picked, if ever.
    pub times_chosen: BTreeMap<(SceneIx, OptionIx), u32>,
    /// How often each scene has completed, if ever.
    pub times_played: BTreeMap<SceneIx, u32>,
    /// In a preview, the previewed scene, or the last one that a `Play` has led to from it.
    pub previewed: Option<SceneIx>,
    pub answers: Answers,
    pub casting: Casting,
    /// Only Rehearse sets this, and it is not saved.
    pub rolls: Option<Arc<FixedRolls>>,
    pub changes: BTreeSet<Dependency>,
    /// The errors that are in the trace already.
    pub reported: BTreeSet<EvalError>,
    /// What a restore into a patched project has left to do.
    pub repairs: Vec<Repair>,
}

/// The player's talk with an actor, and the scene that a `Talk` trigger started for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conversation {
    pub actor: ActorIx,
    pub run: RunKey,
    /// The stage has reported the talk. Only then does the end of that report mean anything.
    pub is_talking: bool,
    /// One of the scene's own commands or cutscenes has moved the player or the actor.
    pub has_moved_them: bool,
}

/// The cutscene that is showing.
#[derive(Clone, Debug)]
pub(crate) struct ShowingCutscene {
    pub cutscene: CutsceneIx,
    /// The scene that started the cutscene.
    pub by: Option<SceneIx>,
    pub setup: Arc<CutsceneSetup>,
    pub tick: Ticks,
    /// The beats before this tick have been played.
    pub next_event_at: Ticks,
    pub ticket: Ticket,
    /// The tickets of the sounds and voices, each with the tick at which it ends.
    pub sounds: Vec<(Ticket, Ticks)>,
}

/// The slot that a quest's instance runs in. A slot is reused once its instance stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct InstanceSlot(pub u32);

/// Identifies one instance of a quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InstanceKey {
    pub quest: QuestIx,
    pub slot: InstanceSlot,
}

/// One instance of a quest.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub aliases: TiVec<AliasIx, Option<ActorIx>>,
    /// The actors of the Dialogue event that started the instance.
    pub conversation: Option<Pair>,
    pub progress: QuestProgress,
}

/// The progress of a quest's instance, which is kept when the instance stops.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct QuestProgress {
    pub running: bool,
    /// The number of the start, from 1. The number is 0 if stages were set but the quest never
    /// started.
    pub number: u32,
    pub stage: u32,
    pub stages_done: BTreeSet<u32>,
    /// The stages that were set after the instance stopped. Its next start keeps them.
    #[serde(default)]
    pub set_since_stop: BTreeSet<u32>,
    pub stream: RandomStream,
}

impl State {
    pub fn new(program: &Program, seed: u64) -> Self {
        let dice = Dice::new(seed);
        Self {
            now: Ticks::ZERO,
            dice,
            stream: dice.named("commands").stream(),
            variables: TiVec::clone(&program.variables),
            assigned: BTreeSet::new(),
            opening_quests: program.opening_quests.to_vec(),
            instances: BTreeMap::new(),
            runs: BTreeMap::new(),
            live: Vec::new(),
            is_queue_empty: false,
            holders: BTreeMap::new(),
            showing: None,
            waiting_cutscenes: VecDeque::new(),
            story: StoryState::default(),
            triggers: TriggerState::default(),
            conversation: None,
            journal: Vec::new(),
            times_chosen: BTreeMap::new(),
            times_played: BTreeMap::new(),
            previewed: program.preview,
            answers: Answers::default(),
            casting: Casting::default(),
            rolls: None,
            changes: BTreeSet::new(),
            reported: BTreeSet::new(),
            repairs: Vec::new(),
        }
    }

    pub fn elapse(&mut self, program: &Program) {
        self.now += Ticks::ONE;
        if let Some(showing) = &mut self.showing {
            showing.tick += Ticks::ONE;
        }
        for key in &self.live {
            if let Some(run) = self.runs.get_mut(key).filter(|run| run.state.is_active()) {
                run.elapse(&program.scenes[key.scene]);
            }
        }
    }

    /// The text of a line, with its variables as they are now.
    pub fn fill_in(&self, words: &[TextPart], program: &Program) -> Arc<str> {
        TextPart::join(words, |variable| self.variables[variable].to_portable(program))
    }

    pub fn instances_of(&self, quest: QuestIx) -> btree_map::Range<'_, InstanceKey, Instance> {
        self.instances.range(
            InstanceKey { quest, slot: InstanceSlot(0) }..=InstanceKey {
                quest,
                slot: InstanceSlot(u32::MAX),
            },
        )
    }

    /// The number of an instance, if its quest can have several.
    pub fn number_of(&self, key: Option<InstanceKey>, program: &Program) -> Option<u32> {
        let among_several = key.filter(|key| program.quests[key.quest].instances > 1)?;
        Some(self.instances.get(&among_several)?.progress.number)
    }

    pub fn runs_of(&self, scene: SceneIx) -> impl Iterator<Item = (&RunKey, &SceneRun)> {
        self.runs.range(
            RunKey { scene, slot: InstanceSlot(0) }..=RunKey {
                scene,
                slot: InstanceSlot(u32::MAX),
            },
        )
    }

    pub fn report_once(
        &mut self,
        error: EvalError,
        culprit: Option<SceneIx>,
        trace: &mut Vec<Entry>,
    ) {
        if !self.reported.contains(&error) {
            let event = Event::Error { message: error.to_string() };
            trace.push(Entry { culprit, ..Entry::new(self.now, event) });
            self.reported.insert(error);
        }
    }
}
