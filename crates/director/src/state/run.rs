//! The state of one run of a scene.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};
use typed_index_collections::{TiSlice, TiVec};

use super::{ActionOutcome, ActionProgress, ActionState, ActiveAction, InstanceSlot};
use crate::handles::{ActionIx, ActorIx, MapIx, OptionIx, PhaseIx, RoleIx, SceneIx};
use crate::program::Scene;
use crate::stage::Ticket;
use crate::{ConditionResult, Dice, Pair, RandomStream, Reason};

/// Identifies the run of a scene for one instance of the scene's quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RunKey {
    pub scene: SceneIx,
    pub slot: InstanceSlot,
}

/// The actor in each role of a scene.
pub(crate) type Cast = Arc<TiSlice<RoleIx, Option<ActorIx>>>;

/// The state of one scene from its start to its end.
#[derive(Clone, Debug)]
pub(crate) struct SceneRun {
    pub state: SceneState,
    pub cast: Cast,
    pub position: PhaseCursor,
    pub phases: TiVec<PhaseIx, PhaseStatus>,
    pub outcomes: TiVec<ActionIx, Option<ActionOutcome>>,
    pub active: Vec<ActiveAction>,
    /// The options on offer. The list is empty while the scene offers no choice.
    pub shown: Vec<ShownOption>,
    /// The option that was picked in the present phase.
    pub picked: Option<OptionIx>,
    /// When each skipped phase was skipped, and the result of its condition. Only the editor uses
    /// this, so it is not saved.
    pub skips: BTreeMap<PhaseIx, Arc<(Ticks, ConditionResult)>>,
    pub meeting: MeetingOrders,
    /// The map on which the player left the scene's actors behind.
    pub left_on: Option<MapIx>,
    pub counters: RunCounters,
}

/// The orders that keep the two actors of a conversation together.
#[derive(Clone, Debug, Default)]
pub(crate) struct MeetingOrders {
    /// The run waits until these two are together.
    pub gathering: Option<Pair>,
    pub tickets: Vec<Ticket>,
}

/// The part of a scene's run that names nothing in the project, and so is saved as it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RunCounters {
    /// The number of the quest's instance, if the quest can have several.
    pub instance: Option<u32>,
    pub finished: bool,
    pub stream: RandomStream,
    /// The seed for `chance`, which is renewed at each entry into a phase.
    pub dice: Dice,
    /// How long there has been no progress.
    pub idle: Ticks,
    /// The tick of the last resume. A scene resumes at most once a tick, so that `pause_while`
    /// cannot cause an endless loop.
    pub resumed_at: Option<Ticks>,
    /// The least distance between a conversation's two actors since they set off to meet.
    #[serde(default)]
    pub least_gap: Option<f64>,
    /// The distance between a conversation's two actors when the scene last played, if its packages
    /// move anyone.
    #[serde(default)]
    pub playing_gap: Option<f64>,
    /// The player is walking where one of the run's fragments sent them.
    #[serde(default)]
    pub has_sent_player: bool,
    /// Who moved the player at this tick, by a command or a cutscene.
    #[serde(default)]
    pub player_put_by: Option<PlayerMover>,
}

/// Who moved the player, as one run sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PlayerMover {
    ThisScene,
    Other,
}

/// Whether a scene waits, plays, is paused or has ended. In a save, `A` and `S` are ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SceneState<A = ActorIx, S = SceneIx> {
    /// The scene holds none of its actors, because another scene holds this actor.
    Waiting {
        actor: A,
        held_by: S,
    },
    Playing,
    Paused(StopCause<A>),
    Ended(StopCause<A>),
}

/// Why a scene paused or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StopCause<A = ActorIx> {
    pub reason: Reason,
    /// The actor whom the reason concerns.
    pub actor: Option<A>,
}

impl From<Reason> for StopCause {
    fn from(reason: Reason) -> Self {
        Self { reason, actor: None }
    }
}

impl SceneState {
    /// Whether the scene has begun and not ended.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Playing | Self::Paused(_))
    }
}

/// Where a scene is in its list of phases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PhaseCursor<P = PhaseIx> {
    /// The scene is about to test whether this phase starts.
    Before(P),
    /// The scene is about to start this phase, whatever its condition.
    Jumping(P),
    /// The phase's `on_start` has run, and its actions come next.
    Opening(P),
    /// The scene plays this phase, runs its `on_complete`, or finishes its actions after skipping
    /// it.
    In(P),
    AfterLast,
    /// The scene starts over on the tick after this one.
    Repeating(Ticks),
}

/// What has happened to a phase in one run of its scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PhaseStatus {
    #[default]
    Ahead,
    Live,
    Ended,
    /// The phase's `start_if` was false.
    Skipped,
    JumpedOver,
}

/// An option that the player can see. In a save, `O` is its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ShownOption<O = OptionIx> {
    pub option: O,
    pub available: bool,
}

impl SceneRun {
    /// A run that has not begun.
    pub fn new(scene: &Scene, cast: Cast, instance: Option<u32>, mut stream: RandomStream) -> Self {
        let dice = stream.dice();
        let mut run = Self {
            state: SceneState::Ended(Reason::Stopped.into()),
            cast,
            position: PhaseCursor::AfterLast,
            phases: TiVec::new(),
            outcomes: TiVec::new(),
            active: Vec::new(),
            shown: Vec::new(),
            picked: None,
            skips: BTreeMap::new(),
            meeting: MeetingOrders::default(),
            left_on: None,
            counters: RunCounters {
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
        self.position =
            scene.phases.first_key().map_or(PhaseCursor::AfterLast, PhaseCursor::Before);
        self.phases = scene.phase_ids.iter().map(|_| PhaseStatus::Ahead).collect();
        self.outcomes = scene.action_ids.iter().map(|_| None).collect();
    }

    /// Lets those of a phase's actions whose span is `chosen` play again.
    pub fn forget_outcomes(
        &mut self,
        scene: &Scene,
        phase: PhaseIx,
        chosen: impl Fn(&RangeInclusive<PhaseIx>) -> bool,
    ) {
        let actions = scene.phases[phase].covered_by.iter();
        for &action in actions.filter(|action| chosen(&scene.actions[**action].span)) {
            self.outcomes[action] = None;
        }
    }

    pub fn is_choosing(&self) -> bool {
        !self.shown.is_empty()
    }

    /// Enters a phase, and activates its actions that are neither active nor done.
    pub fn open(&mut self, scene: &Scene, phase: PhaseIx) {
        self.position = PhaseCursor::In(phase);
        for &action in &scene.phases[phase].covered_by {
            if self.outcomes[action].is_none()
                && self.active.iter().all(|active| active.action != action)
            {
                let left = scene.actions[action].delay;
                let progress = ActionProgress {
                    state: ActionState::Before,
                    ticket: None,
                    left,
                    least_left: left,
                };
                self.active.push(ActiveAction { action, progress, lines: 0..0 });
            }
        }
    }

    /// The current phase, unless that was skipped.
    pub fn phase(&self) -> Option<PhaseIx> {
        self.reached().filter(|phase| self.phases[*phase] != PhaseStatus::Skipped)
    }

    /// The current phase, or the skipped phase whose actions are still finishing.
    pub fn reached(&self) -> Option<PhaseIx> {
        match self.position {
            PhaseCursor::Opening(phase) | PhaseCursor::In(phase) if self.state.is_active() => {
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
            matches!(active.progress.state, ActionState::Speaking { .. })
                && scene.actions[active.action].role == Some(role)
        })
    }

    pub(super) fn elapse(&mut self, scene: &Scene) {
        self.counters.idle =
            if self.is_choosing() { Ticks::ZERO } else { self.counters.idle + Ticks::ONE };
        self.counters.player_put_by = None;
        let is_playing = self.state == SceneState::Playing;
        let runs_down = |progress: ActionProgress| {
            progress.left > Ticks::ZERO
                && (is_playing || matches!(progress.state, ActionState::Showing { .. }))
        };
        for ActiveAction { action, progress, .. } in
            self.active.iter_mut().filter(|active| runs_down(active.progress))
        {
            progress.left = progress.left - Ticks::ONE;
            let is_nearer = !matches!(progress.state, ActionState::Speaking { .. })
                || progress.left < progress.least_left;
            progress.least_left = progress.least_left.min(progress.left);
            if is_nearer && scene.actions[*action].can_complete {
                self.counters.idle = Ticks::ZERO;
            }
        }
    }
}
