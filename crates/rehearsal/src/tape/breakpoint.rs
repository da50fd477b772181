//! Where play is to stop.

use std::sync::Arc;

use greenroom_director::{ActionStatus, Event, Outcome};
use greenroom_model::units::Ticks;
use greenroom_model::{Fault, Kind, Symbol};

use crate::Run;
use crate::run::Watch;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breakpoint {
    /// When this phase, action or line begins.
    Item(Symbol),
    /// When this condition turns true.
    Condition(Arc<str>),
}

/// A breakpoint, set in one version of the project.
#[derive(Clone, Debug)]
pub(super) struct Trap {
    pub point: Breakpoint,
    watch: Option<Watch>,
}

/// How far along what a trap waits for is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sensed {
    NotYet,
    UnderWay,
    Completed,
}

impl Trap {
    pub fn set(point: Breakpoint, run: &Run) -> Result<Self, Fault> {
        let watch = match &point {
            Breakpoint::Condition(text) => Some(run.watch(text)?),
            Breakpoint::Item(_) => None,
        };
        Ok(Self { point, watch })
    }

    pub fn sense(&self, run: &Run) -> Sensed {
        match (&self.point, &self.watch) {
            _ if !run.has_played(Ticks::ZERO) => Sensed::NotYet,
            (_, Some(watch)) if run.holds(watch) => Sensed::UnderWay,
            (Breakpoint::Item(item), _) if item.kind == Kind::Action => match status(item, run) {
                Some(
                    ActionStatus::Running { .. } | ActionStatus::Ongoing | ActionStatus::Blocked(_),
                ) => Sensed::UnderWay,
                Some(ActionStatus::Done(Outcome::Completed)) => Sensed::Completed,
                _ => Sensed::NotYet,
            },
            _ => Sensed::NotYet,
        }
    }

    /// Whether the tick that was played last came to it. `before` was sensed ahead of that tick.
    pub fn springs(&self, before: Sensed, run: &Run) -> bool {
        let is_named = |scene: &str, id: &str| matches!(&self.point, Breakpoint::Item(item) if item.split() == (Some(scene), id));
        let is_announced = run.latest().iter().any(|entry| match &entry.event {
            Event::PhaseStarted { scene, phase } => is_named(scene, phase),
            Event::Line { scene, line, .. } => is_named(scene, line),
            _ => false,
        });
        is_announced
            || matches!(
                (before, self.sense(run)),
                (Sensed::NotYet, Sensed::UnderWay | Sensed::Completed)
                    | (Sensed::Completed, Sensed::UnderWay)
            )
    }
}

fn status(action: &Symbol, run: &Run) -> Option<ActionStatus> {
    let (scene, id) = action.split();
    Some(run.simulation().report(run.program().names.scenes.find(scene?)?)?.action(id))
}
