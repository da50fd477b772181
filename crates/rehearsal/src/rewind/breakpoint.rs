//! Breakpoints, and how a tick is found to hit one.

use std::sync::Arc;

use greenroom_director::{ActionOutcome, ActionStatus};
use greenroom_model::units::Ticks;
use greenroom_model::{Fault, Kind, Symbol};

use crate::Run;
use crate::events::{Milestone, milestone};
use crate::run::CompiledCondition;

/// A moment at which play stops.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breakpoint {
    /// Play stops when this phase, action or line begins.
    Item(Symbol),
    /// Play stops when this condition turns true.
    Condition(Arc<str>),
}

/// A breakpoint whose condition is compiled for one version of the project.
#[derive(Clone, Debug)]
pub(super) struct ArmedBreakpoint {
    pub point: Breakpoint,
    condition: Option<CompiledCondition>,
}

/// The state of the action or condition that a breakpoint waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TargetState {
    NotYet,
    UnderWay,
    Completed,
}

impl ArmedBreakpoint {
    pub fn set(point: Breakpoint, run: &Run) -> Result<Self, Fault> {
        let condition = match &point {
            Breakpoint::Condition(text) => Some(run.compile_condition(text)?),
            Breakpoint::Item(_) => None,
        };
        Ok(Self { point, condition })
    }

    pub fn target_state(&self, run: &Run) -> TargetState {
        match (&self.point, &self.condition) {
            _ if !run.has_played(Ticks::ZERO) => TargetState::NotYet,
            (_, Some(condition)) if run.holds(condition) => TargetState::UnderWay,
            (Breakpoint::Item(item), _) if item.kind == Kind::Action => match status(item, run) {
                Some(
                    ActionStatus::Running { .. }
                    | ActionStatus::Ongoing
                    | ActionStatus::Offered(_)
                    | ActionStatus::Blocked(_),
                ) => TargetState::UnderWay,
                Some(ActionStatus::Done(ActionOutcome::Completed)) => TargetState::Completed,
                _ => TargetState::NotYet,
            },
            _ => TargetState::NotYet,
        }
    }

    /// Whether the last tick hit this breakpoint. `before` is the state before that tick.
    pub fn is_hit(&self, before: TargetState, run: &Run) -> bool {
        let is_named = |scene: &str, id: &str| matches!(&self.point, Breakpoint::Item(item) if item.split() == (Some(scene), id));
        let is_announced = run.latest().iter().any(|entry| match milestone(&entry.event) {
            Some((scene, Milestone::PhaseStarted(id) | Milestone::Line { id, .. })) => {
                is_named(scene, id)
            }
            Some((
                _,
                Milestone::SceneStarted | Milestone::SceneEnded { .. } | Milestone::PhaseSkipped(_),
            ))
            | None => false,
        });
        is_announced
            || matches!(
                (before, self.target_state(run)),
                (TargetState::NotYet, TargetState::UnderWay | TargetState::Completed)
                    | (TargetState::Completed, TargetState::UnderWay)
            )
    }
}

fn status(action: &Symbol, run: &Run) -> Option<ActionStatus> {
    let (scene, id) = action.split();
    Some(run.simulation().report(run.program().names.scenes.find(scene?)?)?.action(id))
}
