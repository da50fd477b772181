//! A run of a scene, with ids in place of indices.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Id, RestoreError, Restored, find, restore_cast, restore_pair, save_cast, save_pair};
use crate::handles::{ActorIx, Names, SceneIx};
use crate::program::{ActionKind, Scene};
use crate::stage::Ticket;
use crate::state::{
    ActionOutcome, ActionProgress, ActionState, ActiveAction, InstanceSlot, MeetingOrders,
    PhaseCursor, PhaseStatus, RunCounters, RunKey, SceneRun, SceneState, ShownOption, StopCause,
};
use crate::{Pair, Program};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedRun {
    pub scene: Id,
    pub slot: InstanceSlot,
    #[serde(rename = "standing")]
    state: SceneState<Id, Id>,
    cast: BTreeMap<Id, Id>,
    position: PhaseCursor<Id>,
    phases: BTreeMap<Id, PhaseStatus>,
    outcomes: BTreeMap<Id, ActionOutcome>,
    active: Vec<SavedActive>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shown: Vec<ShownOption<Id>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    picked: Option<Id>,
    gathering: Option<Pair<Id>>,
    meeting_tickets: Vec<Ticket>,
    left_on: Option<Id>,
    #[serde(rename = "tally")]
    counters: RunCounters,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedActive {
    action: Id,
    /// The line that is being said.
    line: Option<Id>,
    #[serde(rename = "work")]
    progress: ActionProgress,
}

impl SavedRun {
    pub fn of(key: RunKey, run: &SceneRun, program: &Program) -> Self {
        let (scene, names) = (&program.scenes[key.scene], &program.names);
        let save_active = |active: &ActiveAction| SavedActive {
            action: scene.action_ids.id(active.action).clone(),
            line: match &scene.actions[active.action].kind {
                ActionKind::Dialogue { speech, .. } => {
                    speech.lines[active.lines.clone()].first().map(|line| line.id.clone())
                }
                _ => None,
            },
            progress: active.progress,
        };
        let actor_id =
            |actor: ActorIx| Ok::<_, std::convert::Infallible>(names.actors.id(actor).clone());
        let Ok(state) =
            run.state.convert(actor_id, |scene: SceneIx| Ok(names.scenes.id(scene).clone()));
        let Ok(position) = run
            .position
            .convert(|phase| Ok::<_, std::convert::Infallible>(scene.phase_ids.id(phase).clone()));
        let outcomes =
            scene.action_ids.iter().filter_map(|(at, id)| Some((id.clone(), run.outcomes[at]?)));
        Self {
            scene: names.scenes.id(key.scene).clone(),
            slot: key.slot,
            state,
            cast: save_cast(scene.cast.iter().map(|role| &role.id), &run.cast.raw, names),
            position,
            phases: scene.phase_ids.iter().map(|(at, id)| (id.clone(), run.phases[at])).collect(),
            outcomes: outcomes.collect(),
            active: run.active.iter().map(save_active).collect(),
            shown: (run.shown.iter())
                .map(|&ShownOption { option, available }| ShownOption {
                    option: scene.option_ids.id(option).clone(),
                    available,
                })
                .collect(),
            picked: run.phase().and(run.picked).map(|option| scene.option_ids.id(option).clone()),
            gathering: run.meeting.gathering.map(|pair| save_pair(pair, names)),
            meeting_tickets: run.meeting.tickets.clone(),
            left_on: run.left_on.map(|map| names.maps.id(map).clone()),
            counters: run.counters,
        }
    }

    pub fn restore(&self, scene: &Scene, names: &Names) -> Restored<SceneRun> {
        if !scene.is_playable {
            return Err(RestoreError(self.scene.clone()));
        }
        let cast = restore_cast(scene.cast.iter().map(|role| &role.id), &self.cast, names)?;
        let position = self.position.clone().convert(|phase| find(&scene.phase_ids, &phase))?;
        let mut run = SceneRun {
            state: self
                .state
                .clone()
                .convert(|id| find(&names.actors, &id), |id| find(&names.scenes, &id))?,
            cast: cast.into_boxed_slice().into(),
            position,
            phases: scene
                .phase_ids
                .iter()
                .map(|(_, id)| self.phases.get(id).copied().unwrap_or_default())
                .collect(),
            outcomes: scene
                .action_ids
                .iter()
                .map(|(_, id)| self.outcomes.get(id).copied())
                .collect(),
            active: self
                .active
                .iter()
                .map(|active| active.restore(scene))
                .collect::<Restored<_>>()?,
            // The options are tested again at the next tick, and offered anew if they have changed.
            shown: (self.shown.iter())
                .filter_map(|shown| {
                    Some(ShownOption {
                        option: scene.option_ids.find(&shown.option)?,
                        available: shown.available,
                    })
                })
                .collect(),
            picked: self.picked.as_ref().map(|id| find(&scene.option_ids, id)).transpose()?,
            skips: BTreeMap::new(),
            meeting: MeetingOrders {
                gathering: restore_pair(self.gathering.as_ref(), names)?,
                tickets: self.meeting_tickets.clone(),
            },
            left_on: self.left_on.as_ref().map(|map| find(&names.maps, map)).transpose()?,
            counters: self.counters,
        };
        // Opening the phase again starts only the actions that it has gained.
        if let Some(phase) = run.phase().filter(|phase| position == PhaseCursor::In(*phase)) {
            run.open(scene, phase);
        }
        Ok(run)
    }
}

impl SavedActive {
    fn restore(&self, scene: &Scene) -> Restored<ActiveAction> {
        let action = find(&scene.action_ids, &self.action)?;
        let kind = &scene.actions[action].kind;
        let lines = match (&self.line, kind) {
            _ if !self.progress.state.fits(kind) => None,
            (None, _) => Some(0..0),
            (Some(id), ActionKind::Dialogue { speech, .. }) => {
                let line = speech.lines.iter().position(|line| line.id == *id);
                line.and_then(|line| {
                    Some(line..speech.variants().find(|lines| lines.contains(&line))?.end)
                })
            }
            (Some(_), _) => None,
        };
        Ok(ActiveAction {
            action,
            progress: self.progress,
            lines: lines.ok_or_else(|| RestoreError(self.action.clone()))?,
        })
    }
}

impl ActionState {
    fn fits(self, kind: &ActionKind) -> bool {
        let fits = match kind {
            ActionKind::Dialogue { .. } => {
                matches!(self, Self::Queued { .. } | Self::Speaking { .. })
            }
            ActionKind::Choice(_) => {
                matches!(self, Self::Offering { .. } | Self::Queued { .. } | Self::Speaking { .. })
            }
            ActionKind::Package(_) => matches!(self, Self::Ordered { .. }),
            ActionKind::Timed { .. } => matches!(self, Self::Timed { .. }),
            ActionKind::Look(_) => matches!(self, Self::Looking),
            ActionKind::Cutscene(_) => matches!(self, Self::Queued { .. } | Self::Showing { .. }),
        };
        fits || matches!(self, Self::Before)
    }
}

impl<A, S> SceneState<A, S> {
    fn convert<B, T, E>(
        self,
        actor: impl Fn(A) -> Result<B, E>,
        scene: impl Fn(S) -> Result<T, E>,
    ) -> Result<SceneState<B, T>, E> {
        let pause = |pause: StopCause<A>| {
            Ok(StopCause { reason: pause.reason, actor: pause.actor.map(&actor).transpose()? })
        };
        Ok(match self {
            Self::Waiting { actor: held, held_by } => {
                SceneState::Waiting { actor: actor(held)?, held_by: scene(held_by)? }
            }
            Self::Playing => SceneState::Playing,
            Self::Paused(cause) => SceneState::Paused(pause(cause)?),
            Self::Ended(cause) => SceneState::Ended(pause(cause)?),
        })
    }
}

impl<P> PhaseCursor<P> {
    fn convert<Q, E>(self, convert: impl Fn(P) -> Result<Q, E>) -> Result<PhaseCursor<Q>, E> {
        Ok(match self {
            Self::Before(phase) => PhaseCursor::Before(convert(phase)?),
            Self::Jumping(phase) => PhaseCursor::Jumping(convert(phase)?),
            Self::Opening(phase) => PhaseCursor::Opening(convert(phase)?),
            Self::In(phase) => PhaseCursor::In(convert(phase)?),
            Self::AfterLast => PhaseCursor::AfterLast,
            Self::Repeating(since) => PhaseCursor::Repeating(since),
        })
    }
}
