//! Read-only reports on scenes, for the editor and for explanations.

use std::sync::Arc;

use greenroom_model::definitions::Role;
use greenroom_model::units::Ticks;

use crate::evaluate::Evaluator;
use crate::handles::{ActorIx, SceneIx};
use crate::program::{Action, ActionKind, Condition, Scene};
use crate::stage::{Obstacle, Remaining, Status};
use crate::state::{
    ActionOutcome, ActionState, ActiveAction, PhaseCursor, PhaseStatus, RunKey, SceneRun,
    SceneState,
};
use crate::{ConditionResult, Director, Host, Offer, Pair};

/// The present or last run of a scene.
#[derive(Clone, Copy)]
pub struct SceneReport<'a> {
    evaluator: Evaluator<'a>,
    key: RunKey,
    scene: &'a Scene,
    run: &'a SceneRun,
}

/// The state of an action, as the editor shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionStatus {
    Ahead,
    /// The action waits for its delay, or for the pause between repeats.
    Delayed(Ticks),
    /// The action's actor is saying something else, or another cutscene is showing. A choice waits
    /// for the lines of its phase.
    Queued,
    /// The choice waits for the player, and has this long left if it has a limit.
    Offered(Option<Ticks>),
    Running {
        remaining: Remaining,
        fraction: f64,
    },
    /// The action goes on until it is cut off.
    Ongoing,
    Blocked(Obstacle),
    Done(ActionOutcome),
}

/// The scene and the role that an actor is playing.
#[derive(Clone, Copy, Debug)]
pub struct RoleAssignment<'a> {
    pub scene: SceneIx,
    pub role: &'a Role,
}

impl Director {
    /// Reports on a scene's oldest run that has not ended, or else on an ended one. Returns `None`
    /// if the scene was never started.
    pub fn report<'a>(&'a self, scene: SceneIx, stage: &'a dyn Host) -> Option<SceneReport<'a>> {
        let live = self.state.live.iter().find(|key| key.scene == scene);
        let key = live.or_else(|| self.state.runs_of(scene).map(|(key, _)| key).next())?;
        Some(self.report_on(*key, stage))
    }

    /// The runs that wait or play, oldest first.
    pub fn live<'a>(&'a self, stage: &'a dyn Host) -> impl Iterator<Item = SceneReport<'a>> {
        self.state.live.iter().map(move |key| self.report_on(*key, stage))
    }

    /// The run that holds an actor.
    pub fn holder<'a>(&'a self, actor: ActorIx, stage: &'a dyn Host) -> Option<SceneReport<'a>> {
        Some(self.report_on(*self.state.holders.get(&actor)?, stage))
    }

    fn report_on<'a>(&'a self, key: RunKey, stage: &'a dyn Host) -> SceneReport<'a> {
        let (scene, run) = (&self.program.scenes[key.scene], &self.state.runs[&key]);
        SceneReport { evaluator: self.evaluator(stage), key, scene, run }
    }

    pub fn role_of(&self, actor: ActorIx) -> Option<RoleAssignment<'_>> {
        let key = self.state.holders.get(&actor)?;
        let role = self.state.runs[key].cast.position(|member| *member == Some(actor))?;
        Some(RoleAssignment {
            scene: key.scene,
            role: &self.program.scenes[key.scene].cast[role].flags,
        })
    }
}

impl<'a> SceneReport<'a> {
    pub fn scene(&self) -> SceneIx {
        self.key.scene
    }

    pub fn cast(&self) -> impl Iterator<Item = ActorIx> + use<'a> {
        self.run.actors()
    }

    pub fn state(&self) -> SceneState {
        self.run.state
    }

    /// The two actors who must meet before the scene plays its first phase, or resumes.
    pub fn gathering(&self) -> Option<Pair> {
        self.run.meeting.gathering
    }

    /// The id of the current phase, or of the skipped phase whose actions are still finishing.
    pub fn live_phase(&self) -> Option<&'a Arc<str>> {
        Some(self.scene.phase_ids.id(self.run.reached()?))
    }

    /// The id of the phase that the scene is about to enter or to test, if it is between phases.
    pub fn next_phase(&self) -> Option<&'a Arc<str>> {
        match self.run.position {
            PhaseCursor::Before(phase) | PhaseCursor::Jumping(phase) => {
                Some(self.scene.phase_ids.id(phase))
            }
            PhaseCursor::Opening(_)
            | PhaseCursor::In(_)
            | PhaseCursor::AfterLast
            | PhaseCursor::Repeating(_) => None,
        }
    }

    pub fn is_choosing(&self) -> bool {
        self.run.is_choosing()
    }

    /// Whether an action, other than a choice, is on its way to completing.
    pub fn has_running_action(&self) -> bool {
        self.run.active.iter().any(|active| {
            self.scene.actions[active.action].can_complete
                && matches!(
                    self.status(active),
                    ActionStatus::Running { .. } | ActionStatus::Delayed(_)
                )
        })
    }

    /// The ids of the options that the player can pick now.
    pub fn available_options(&self) -> impl Iterator<Item = &'a Arc<str>> + use<'a> {
        let (scene, available) = (self.scene, self.run.shown.iter().filter(|own| own.available));
        available.map(|shown| scene.option_ids.id(shown.option))
    }

    pub fn phase(&self, id: &str) -> PhaseStatus {
        let phase = self.scene.phase_ids.find(id);
        phase.map(|phase| self.run.phases[phase]).unwrap_or_default()
    }

    pub fn actor(&self, role: &str) -> Option<ActorIx> {
        self.run.cast[self.scene.cast.position(|other| *other.id == *role)?]
    }

    /// The ids of the actions that the live phase still waits for.
    pub fn awaited(&self) -> impl Iterator<Item = &'a Arc<str>> + use<'a> {
        let (scene, run) = (self.scene, self.run);
        let phase = run.phase().filter(|phase| scene.phases[*phase].ends.with_actions);
        let actions = phase.into_iter().flat_map(|phase| run.awaited(scene, phase));
        let skipped = run.reached().filter(|_| run.phase().is_none());
        let unfinished = skipped.into_iter().flat_map(|phase| run.unfinished(scene, phase));
        actions.chain(unfinished).map(|action| scene.action_ids.id(action))
    }

    /// The time since the scene last made progress.
    pub fn idle(&self) -> Ticks {
        self.run.counters.idle
    }

    pub fn is_stalled(&self) -> bool {
        self.evaluator.is_stalled(self.run)
    }

    /// The current result of the condition that would end the live phase.
    pub fn ending(&self) -> Option<ConditionResult> {
        self.test(&self.scene.phases[self.run.phase()?].ends.when)
    }

    /// The current result of a phase's `start_if`.
    pub fn start_if(&self, phase: &str) -> Option<ConditionResult> {
        self.test(&self.scene.phases[self.scene.phase_ids.find(phase)?].start_if)
    }

    /// The choice that the scene is offering.
    pub fn offer(&self) -> Option<Offer> {
        self.evaluator.state.offer(self.key, self.evaluator.program)
    }

    /// The id of the option that was picked in the live phase.
    pub fn picked(&self) -> Option<&'a Arc<str>> {
        self.run.phase().and(self.run.picked).map(|option| self.scene.option_ids.id(option))
    }

    /// How often an option has been picked in this game.
    pub fn times_chosen(&self, option: &str) -> u32 {
        let option = self.scene.option_ids.find(option).map(|option| (self.key.scene, option));
        option
            .and_then(|option| self.evaluator.state.times_chosen.get(&option))
            .copied()
            .unwrap_or(0)
    }

    /// The current result of an option's `when`.
    pub fn option_when(&self, option: &str) -> Option<ConditionResult> {
        self.test(&self.scene.options.get(self.scene.option_ids.find(option)?)?.line.when)
    }

    pub fn pause_while(&self) -> Option<ConditionResult> {
        self.test(&self.scene.pause_while)
    }

    pub fn repeat_while(&self) -> Option<ConditionResult> {
        self.test(&self.scene.repeat_while)
    }

    /// When a phase was last skipped, and the result of its `start_if` at that time.
    pub fn skip(&self, phase: &str) -> Option<&'a (Ticks, ConditionResult)> {
        Some(self.run.skips.get(&self.scene.phase_ids.find(phase)?)?)
    }

    fn test(&self, condition: &Option<Condition>) -> Option<ConditionResult> {
        Some(self.evaluator.test(condition.as_ref()?, &self.evaluator.context(self.key)))
    }

    pub fn action(&self, id: &str) -> ActionStatus {
        let scene = self.scene;
        let Some(action) = scene.action_ids.find(id) else { return ActionStatus::Ahead };
        match self.run.active.iter().find(|active| active.action == action) {
            Some(active) => self.status(active),
            None => self.run.outcomes[action].map_or(ActionStatus::Ahead, ActionStatus::Done),
        }
    }

    fn status(&self, ActiveAction { action, progress, .. }: &ActiveAction) -> ActionStatus {
        let Action { kind, can_complete, .. } = &self.scene.actions[*action];
        let is_choice = matches!(kind, ActionKind::Choice(_));
        let running = |remaining: Remaining, whole: Remaining| {
            let amount = |part: Remaining| part.distance.0 + part.time.seconds().0;
            ActionStatus::Running {
                remaining,
                fraction: 1.0 - amount(remaining) / amount(whole).max(f64::EPSILON),
            }
        };
        let of_time = |time| Remaining { time, ..Remaining::default() };
        match (progress.state, progress.ticket) {
            (ActionState::Before, _) if is_choice && progress.left == Ticks::ZERO => {
                ActionStatus::Queued
            }
            (ActionState::Offering { limit }, _) => {
                ActionStatus::Offered(limit.map(|_| progress.left))
            }
            (ActionState::Before, _) => ActionStatus::Delayed(progress.left),
            (ActionState::Queued { .. }, _) => ActionStatus::Queued,
            (
                ActionState::Timed { length }
                | ActionState::Speaking { length }
                | ActionState::Showing { length },
                _,
            ) => running(of_time(progress.left), of_time(length)),
            (ActionState::Ordered { extremes }, Some(ticket)) => {
                match self.evaluator.stage.status(ticket) {
                    Status::Blocked(obstacle) => ActionStatus::Blocked(obstacle),
                    Status::Running(now) if *can_complete => {
                        running(now, extremes.map_or(now, |(most, _)| most))
                    }
                    Status::Running(_) | Status::Done => ActionStatus::Ongoing,
                }
            }
            (ActionState::Looking | ActionState::Ordered { .. }, _) => ActionStatus::Ongoing,
        }
    }
}
