//! All that changes while the director plays.

use std::collections::{BTreeMap, BTreeSet, VecDeque, btree_map};
use std::ops::Range;
use std::sync::Arc;

use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};
use typed_index_collections::{TiSlice, TiVec};

use crate::cutscene::Opening;
use crate::handles::{
    ActionIx, ActorIx, AliasIx, CutsceneIx, MapIx, PhaseIx, QuestIx, RoleIx, SceneIx, VariableIx,
};
use crate::program::{Dependency, Scene};
use crate::stage::{Remaining, Ticket};
use crate::story::StoryState;
use crate::{ConditionResult, Dice, Entry, EvalError, Event, Pair, Program, Reason, Stream, Value};

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub now: Ticks,
    pub dice: Dice,
    /// For commands from outside.
    pub stream: Stream,
    pub variables: TiVec<VariableIx, Value>,
    /// The quests that run from the first moment and have yet to be started.
    pub opening_quests: Vec<QuestIx>,
    pub instances: BTreeMap<InstanceKey, Instance>,
    /// The present or last run of each scene that has ever been started.
    pub runs: BTreeMap<RunKey, SceneRun>,
    /// The runs that wait or play, oldest first.
    pub live: Vec<RunKey>,
    /// It is known that none of those waits, so they need not be looked through.
    pub is_queue_empty: bool,
    pub holders: BTreeMap<ActorIx, RunKey>,
    pub showing: Option<Showing>,
    /// The cutscenes that wait for the one showing, each with the scene that asked for it.
    pub waiting_cutscenes: VecDeque<(CutsceneIx, Option<SceneIx>)>,
    pub story: StoryState,
    pub changes: BTreeSet<Dependency>,
    pub reported: BTreeSet<EvalError>,
}

/// The cutscene that is showing.
#[derive(Clone, Debug)]
pub(crate) struct Showing {
    pub cutscene: CutsceneIx,
    /// The scene that started it.
    pub by: Option<SceneIx>,
    pub opening: Arc<Opening>,
    pub tick: Ticks,
    /// The beats before this tick have been played.
    pub next_beat_at: Ticks,
    pub ticket: Ticket,
    /// Its sounds and voices, each with the tick at which it ends.
    pub sounding: Vec<(Ticket, Ticks)>,
}

/// One of the places in which a quest's instances run. It is used again once its instance stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Slot(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InstanceKey {
    pub quest: QuestIx,
    pub slot: Slot,
}

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub aliases: TiVec<AliasIx, Option<ActorIx>>,
    /// The actors of the Dialogue event that started it.
    pub conversation: Option<Pair>,
    pub story: QuestStory,
}

/// How far an instance has come. It is kept when the instance stops.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct QuestStory {
    pub running: bool,
    /// Which start of its quest this is, from 1; 0 if it has stages but was never started.
    pub number: u32,
    pub stage: u32,
    pub stages_done: BTreeSet<u32>,
    /// The stages that were set after the instance stopped. Its next start keeps them.
    #[serde(default)]
    pub set_since_stop: BTreeSet<u32>,
    pub stream: Stream,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RunKey {
    pub scene: SceneIx,
    pub slot: Slot,
}

pub(crate) type Cast = Arc<TiSlice<RoleIx, Option<ActorIx>>>;

#[derive(Clone, Debug)]
pub(crate) struct SceneRun {
    pub standing: SceneState,
    pub cast: Cast,
    pub position: Position,
    pub phases: TiVec<PhaseIx, PhaseStatus>,
    pub outcomes: TiVec<ActionIx, Option<ActionOutcome>>,
    pub active: Vec<ActiveAction>,
    /// When each skipped phase was skipped, and what its condition came to. Only for show, and so
    /// not saved.
    pub skips: BTreeMap<PhaseIx, Arc<(Ticks, ConditionResult)>>,
    pub meeting: Meeting,
    /// The map on which the player left its actors behind.
    pub left_on: Option<MapIx>,
    pub tally: RunCounters,
}

/// A run's hold on the two actors whose conversation it is.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meeting {
    /// The run waits until these two are together.
    pub gathering: Option<Pair>,
    pub tickets: Vec<Ticket>,
}

/// The part of a run that names nothing in the project.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RunCounters {
    /// The number of the instance that it belongs to, if its quest has several.
    pub instance: Option<u32>,
    pub finished: bool,
    pub stream: Stream,
    /// Thrown anew at each entry into a phase.
    pub dice: Dice,
    /// How long there has been no progress.
    pub idle: Ticks,
    /// A scene resumes at most once a tick, so that `pause_while` cannot make it flutter for ever.
    pub resumed_at: Option<Ticks>,
    /// The nearest that the two of a conversation have been since they set off to meet.
    #[serde(default)]
    pub least_gap: Option<f64>,
    /// How far apart the two of a conversation were when it last played, if its packages move anyone.
    #[serde(default)]
    pub playing_gap: Option<f64>,
    /// The player is walking where one of the run's fragments sent them.
    #[serde(default)]
    pub has_sent_player: bool,
    /// Who put the player somewhere at this tick, by a command or a cutscene.
    #[serde(default)]
    pub player_put_by: Option<Mover>,
}

/// Who moved the player, as one run sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mover {
    ThisScene,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SceneState<A = ActorIx, S = SceneIx> {
    /// It holds none of its actors, since another scene holds this one.
    Waiting {
        actor: A,
        held_by: S,
    },
    Playing,
    Paused(StopCause<A>),
    Ended(StopCause<A>),
}

/// What stopped a scene, for a while or for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StopCause<A = ActorIx> {
    pub reason: Reason,
    /// Whom it befell.
    pub actor: Option<A>,
}

impl From<Reason> for StopCause {
    fn from(reason: Reason) -> Self {
        Self { reason, actor: None }
    }
}

impl SceneState {
    /// Whether it has begun and not ended.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Playing | Self::Paused(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Position<P = PhaseIx> {
    /// About to test whether this phase starts.
    Before(P),
    /// About to start this phase, whatever its condition.
    Jumping(P),
    /// Its `on_start` has run, and its actions come next.
    Opening(P),
    /// In a live phase, in the `on_complete` of one, or finishing the actions of a skipped one.
    In(P),
    AfterLast,
    /// It starts over on the tick after this one.
    Repeating(Ticks),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PhaseStatus {
    #[default]
    Ahead,
    Live,
    Ended,
    /// Its `start_if` was false.
    Skipped,
    JumpedOver,
}

/// How an action came to be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionOutcome {
    Completed,
    CutOff,
    /// Its `when` was false, or none of its phases started.
    PassedOver,
    /// Its actor was dead, disabled or missing.
    Absent,
}

#[derive(Clone, Debug)]
pub(crate) struct ActiveAction {
    pub action: ActionIx,
    pub work: ActionProgress,
    /// The lines of a dialogue that are still to be said, the present one first.
    pub lines: Range<usize>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ActionProgress {
    pub step: ActionState,
    pub ticket: Option<Ticket>,
    /// What is left of a delay, a timer, a line or a pause.
    pub left: Ticks,
    /// The least that was ever left of the present line. One that is cut starts over.
    pub least_left: Ticks,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ActionState {
    /// It begins when `left` runs out: after its delay, or after the pause between repeats.
    Before,
    Timed {
        length: Ticks,
    },
    /// A package, with the most and the least that ever remained of it.
    Ordered {
        extremes: Option<(Remaining, Remaining)>,
    },
    Looking,
    /// It waits for its actor to finish another line, or for another cutscene to end.
    Queued {
        since: Ticks,
    },
    Speaking {
        length: Ticks,
    },
    /// Its cutscene is showing, which no pause of the scene holds up.
    Showing {
        length: Ticks,
    },
}

impl State {
    pub fn new(program: &Program, seed: u64) -> Self {
        let dice = Dice::new(seed);
        Self {
            now: Ticks::ZERO,
            dice,
            stream: dice.named("commands").stream(),
            variables: TiVec::clone(&program.variables),
            opening_quests: program.opening_quests.to_vec(),
            instances: BTreeMap::new(),
            runs: BTreeMap::new(),
            live: Vec::new(),
            is_queue_empty: false,
            holders: BTreeMap::new(),
            showing: None,
            waiting_cutscenes: VecDeque::new(),
            story: StoryState::default(),
            changes: BTreeSet::new(),
            reported: BTreeSet::new(),
        }
    }

    pub fn elapse(&mut self, program: &Program) {
        self.now += Ticks::ONE;
        if let Some(showing) = &mut self.showing {
            showing.tick += Ticks::ONE;
        }
        for key in &self.live {
            if let Some(run) = self.runs.get_mut(key).filter(|run| run.standing.is_active()) {
                run.elapse(&program.scenes[key.scene]);
            }
        }
    }

    pub fn instances_of(&self, quest: QuestIx) -> btree_map::Range<'_, InstanceKey, Instance> {
        self.instances.range(
            InstanceKey { quest, slot: Slot(0) }..=InstanceKey { quest, slot: Slot(u32::MAX) },
        )
    }

    /// What tells an instance from the others of its quest, if that can have several.
    pub fn number_of(&self, key: Option<InstanceKey>, program: &Program) -> Option<u32> {
        let among_several = key.filter(|key| program.quests[key.quest].instances > 1)?;
        Some(self.instances.get(&among_several)?.story.number)
    }

    pub fn runs_of(&self, scene: SceneIx) -> impl Iterator<Item = (&RunKey, &SceneRun)> {
        self.runs.range(RunKey { scene, slot: Slot(0) }..=RunKey { scene, slot: Slot(u32::MAX) })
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

impl SceneRun {
    /// A run that has not begun.
    pub fn new(scene: &Scene, cast: Cast, instance: Option<u32>, mut stream: Stream) -> Self {
        let dice = stream.dice();
        let mut run = Self {
            standing: SceneState::Ended(Reason::Stopped.into()),
            cast,
            position: Position::AfterLast,
            phases: TiVec::new(),
            outcomes: TiVec::new(),
            active: Vec::new(),
            skips: BTreeMap::new(),
            meeting: Meeting::default(),
            left_on: None,
            tally: RunCounters {
                instance,
                finished: false,
                stream,
                dice,
                idle: Ticks::ZERO,
                resumed_at: None,
                least_gap: None,
                playing_gap: None,
                has_sent_player: false,
                player_put_by: None,
            },
        };
        run.rewind(scene);
        run
    }

    /// Goes back to before the first phase, with nothing done.
    pub fn rewind(&mut self, scene: &Scene) {
        self.position = scene.phases.first_key().map_or(Position::AfterLast, Position::Before);
        self.phases = scene.phase_ids.iter().map(|_| PhaseStatus::Ahead).collect();
        self.outcomes = scene.action_ids.iter().map(|_| None).collect();
    }

    /// Goes into a phase, and takes on those of its actions that are neither active nor done.
    pub fn open(&mut self, scene: &Scene, phase: PhaseIx) {
        self.position = Position::In(phase);
        for &action in &scene.phases[phase].covered_by {
            if self.outcomes[action].is_none()
                && self.active.iter().all(|active| active.action != action)
            {
                let left = scene.actions[action].delay;
                let work = ActionProgress {
                    step: ActionState::Before,
                    ticket: None,
                    left,
                    least_left: left,
                };
                self.active.push(ActiveAction { action, work, lines: 0..0 });
            }
        }
    }

    /// The phase that it is in, which is never a skipped one.
    pub fn phase(&self) -> Option<PhaseIx> {
        self.reached().filter(|phase| self.phases[*phase] != PhaseStatus::Skipped)
    }

    /// The phase that it is in, or the skipped one whose actions it is finishing.
    pub fn reached(&self) -> Option<PhaseIx> {
        match self.position {
            Position::Opening(phase) | Position::In(phase) if self.standing.is_active() => {
                Some(phase)
            }
            _ => None,
        }
    }

    /// The awaited actions that began before this phase and can finish. They hold up the scene
    /// even if the phase is skipped.
    pub fn unfinished(&self, scene: &Scene, phase: PhaseIx) -> impl Iterator<Item = ActionIx> {
        self.awaited(scene, phase).filter(|action| {
            scene.actions[*action].can_complete
                && self.active.iter().any(|active| active.action == *action)
        })
    }

    /// The actions that end with this phase, hold it up, and are not done.
    pub fn awaited(&self, scene: &Scene, phase: PhaseIx) -> impl Iterator<Item = ActionIx> {
        let ending = scene.phases[phase].last_of.iter().copied();
        ending
            .filter(|action| scene.actions[*action].holds_phase && self.outcomes[*action].is_none())
    }

    pub fn actors(&self) -> impl Iterator<Item = ActorIx> {
        self.cast.iter().flatten().copied()
    }

    pub fn is_speaking(&self, scene: &Scene, role: RoleIx) -> bool {
        self.active.iter().any(|active| {
            matches!(active.work.step, ActionState::Speaking { .. })
                && scene.actions[active.action].role == Some(role)
        })
    }

    fn elapse(&mut self, scene: &Scene) {
        self.tally.idle += Ticks::ONE;
        self.tally.player_put_by = None;
        let is_playing = self.standing == SceneState::Playing;
        let runs_down = |work: ActionProgress| {
            work.left > Ticks::ZERO
                && (is_playing || matches!(work.step, ActionState::Showing { .. }))
        };
        for ActiveAction { action, work, .. } in
            self.active.iter_mut().filter(|active| runs_down(active.work))
        {
            work.left = work.left - Ticks::ONE;
            let is_nearer =
                !matches!(work.step, ActionState::Speaking { .. }) || work.left < work.least_left;
            work.least_left = work.least_left.min(work.left);
            if is_nearer && scene.actions[*action].can_complete {
                self.tally.idle = Ticks::ZERO;
            }
        }
    }
}
