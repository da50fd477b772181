//! A run of a scene, with ids in place of indices.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_model::{FileKind, Kind};
use serde::{Deserialize, Serialize};
use typed_index_collections::TiVec;

use super::action::SavedActive;
use super::{Id, restore_pair, save_cast, save_pair};
use crate::handles::{ActorIx, Directory, Names, RoleIx, SceneIx};
use crate::program::{ActorRef, Scene};
use crate::relink::{Restoring, Saving};
use crate::stage::Ticket;
use crate::state::{
    ActionOutcome, Instance, InstanceKey, InstanceSlot, MeetingOrders, PhaseCursor, PhaseStatus,
    RunCounters, RunKey, SceneRun, SceneState, ShownOption, State, StopCause,
};
use crate::turn::Repair;
use crate::{Pair, Patch, Program, RestoreChangeKind};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedRun {
    scene: Id,
    slot: InstanceSlot,
    #[serde(rename = "standing")]
    state: SceneState<Id, Id>,
    cast: BTreeMap<Id, Id>,
    position: PhaseCursor<Id>,
    /// The phases that the run has reached or passed.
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

/// What is needed to restore one run.
pub(super) struct RunRestorer<'a> {
    pub names: &'a Names,
    pub scene: &'a Scene,
    /// The scene's id in the save.
    pub id: &'a str,
    pub patch: &'a mut Patch,
    pub links: &'a mut Restoring,
    repairs: &'a mut Vec<Repair>,
    /// The actors whom scenes hold.
    taken: &'a mut BTreeSet<ActorIx>,
}

fn instance_key(key: RunKey, program: &Program) -> Option<InstanceKey> {
    program.scenes[key.scene].quest.map(|quest| InstanceKey { quest, slot: key.slot })
}

impl SavedRun {
    pub fn of(key: RunKey, state: &State, program: &Program, links: &mut Saving) -> Self {
        let (scene, run, names) = (&program.scenes[key.scene], &state.runs[&key], &program.names);
        let instance = instance_key(key, program).and_then(|own| state.instances.get(&own));
        let actor_id = |actor: ActorIx| names.actors.id(actor).clone();
        let cause = |StopCause { reason, actor }: StopCause| StopCause {
            reason,
            actor: actor.map(actor_id),
        };
        let phases = scene.phase_ids.iter().map(|(at, id)| (id.clone(), run.phases[at]));
        let outcomes =
            scene.action_ids.iter().filter_map(|(at, id)| Some((id.clone(), run.outcomes[at]?)));
        let position = run.position.convert(|phase| Some(scene.phase_ids.id(phase).clone()));
        Self {
            scene: names.scenes.id(key.scene).clone(),
            slot: key.slot,
            state: match run.state {
                SceneState::Waiting { actor, held_by } => SceneState::Waiting {
                    actor: actor_id(actor),
                    held_by: names.scenes.id(held_by).clone(),
                },
                SceneState::Playing => SceneState::Playing,
                SceneState::Paused(own) => SceneState::Paused(cause(own)),
                SceneState::Ended(own) => SceneState::Ended(cause(own)),
            },
            cast: save_cast(scene.cast.iter().map(|role| &role.id), &run.cast.raw, names),
            position: position.unwrap_or(PhaseCursor::AfterLast),
            phases: phases.filter(|(_, status)| *status != PhaseStatus::Ahead).collect(),
            outcomes: outcomes.collect(),
            active: SavedActive::all_of(scene, run, instance, names, links),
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

    /// Fills in the runs of a state whose quests have been restored.
    pub fn restore_all(
        runs: &[Self],
        state: &mut State,
        program: &Program,
        patch: &mut Patch,
        links: &mut Restoring,
    ) {
        let names = &program.names;
        let held = runs.iter().filter(|run| run.is_active()).flat_map(|run| run.cast.values());
        let mut taken = BTreeSet::from_iter(held.filter_map(|id| patch.find(&names.actors, id)));
        for saved in runs {
            let key = patch.find(&names.scenes, &saved.scene);
            let key = key.map(|scene| RunKey { scene, slot: saved.slot });
            let Some(key) = key.filter(|key| !state.runs.contains_key(key)) else {
                saved.abandon("it is gone", names, &mut state.repairs, patch);
                continue;
            };
            let (scene, instance) = (&program.scenes[key.scene], instance_key(key, program));
            let (repairs, taken) = (&mut state.repairs, &mut taken);
            let mut restorer =
                RunRestorer { names, scene, id: &saved.scene, patch, links, repairs, taken };
            let mut run =
                restorer.run(saved, key, instance.and_then(|it| state.instances.get(&it)));
            if run.state.is_active() {
                state.holders.extend(run.actors().map(|actor| (actor, key)));
            }
            if !matches!(run.state, SceneState::Ended(_)) {
                run.counters.instance = state.number_of(instance, program);
                state.live.push(key);
            }
            state.runs.insert(key, run);
        }
    }

    fn is_active(&self) -> bool {
        matches!(self.state, SceneState::Playing | SceneState::Paused(_))
    }

    fn tickets(&self) -> impl Iterator<Item = Ticket> {
        self.active.iter().filter_map(SavedActive::ticket).chain(self.meeting_tickets.clone())
    }

    /// Gives back the orders and the actors of a run whose scene cannot be played at all.
    fn abandon(&self, cause: &str, names: &Names, repairs: &mut Vec<Repair>, patch: &mut Patch) {
        if matches!(self.state, SceneState::Ended(_)) {
            return;
        }
        repairs.extend(self.tickets().map(Repair::Release));
        let held = self.cast.values().filter(|_| self.is_active());
        repairs.extend(held.map(|actor| disengagement(actor, names, patch)));
        repairs.push(Repair::SceneGone(self.scene.clone(), self.counters.instance));
        note_end(&self.scene, cause, patch);
    }
}

/// The stage knows an actor who is gone by the id in the save, whatever renames came in between.
fn disengagement(id: &Id, names: &Names, patch: &mut Patch) -> Repair {
    let present = patch.find(&names.actors, id).map(|actor| names.actors.id(actor));
    Repair::Engage(present.unwrap_or(id).clone(), None)
}

fn note_end(scene: &str, cause: &str, patch: &mut Patch) {
    let what = format_args!("ends, since {cause}");
    patch.note(RestoreChangeKind::Ended, FileKind::Scene.word(), scene, what);
}

impl RunRestorer<'_> {
    pub fn item<H: From<usize> + Into<usize>>(
        &mut self,
        kind: Kind,
        directory: &Directory<H>,
        id: &str,
    ) -> Option<H> {
        self.patch.find_item(kind, FileKind::Scene, [self.id, id], |_, id| directory.find(id))
    }

    fn run(&mut self, saved: &SavedRun, key: RunKey, instance: Option<&Instance>) -> SceneRun {
        let (scene, id) = (self.scene, self.names.scenes.id(key.scene).clone());
        let mut run = self.history(saved);
        if !scene.is_playable {
            saved.abandon("it has errors", self.names, self.repairs, self.patch);
            if let SceneState::Ended(cause) = &saved.state {
                run.state = SceneState::Ended(self.cause(cause));
            }
            return run;
        }
        let is_cast = self.cast(saved, &mut run, instance);
        let position =
            saved.position.clone().convert(|id| self.item(Kind::Phase, &scene.phase_ids, &id));
        run.position = position.unwrap_or(PhaseCursor::AfterLast);
        match self.state(&saved.state).filter(|_| is_cast || saved.is_active()) {
            Some(state) => run.state = state,
            None => self.repairs.push(Repair::StartRun(id.clone(), key.slot)),
        }
        if !run.state.is_active() {
            return run;
        }
        if position.is_some() && is_cast {
            self.resume(saved, &mut run, instance);
        } else {
            let cause =
                if is_cast { "its phase is gone" } else { "nobody can play one of its roles" };
            note_end(self.id, cause, self.patch);
            self.repairs.extend(saved.tickets().map(Repair::Release));
            self.repairs.push(Repair::EndRun(id, key.slot));
        }
        run
    }

    /// A run that has stopped, with what has become of its phases and actions.
    fn history(&mut self, saved: &SavedRun) -> SceneRun {
        let scene = self.scene;
        let nobody = scene.cast.iter().map(|_| None).collect::<TiVec<RoleIx, _>>();
        let mut run = SceneRun {
            position: PhaseCursor::AfterLast,
            left_on: saved.left_on.as_ref().and_then(|map| self.patch.find(&self.names.maps, map)),
            counters: saved.counters,
            ..SceneRun::new(scene, nobody.into_boxed_slice().into(), None, saved.counters.stream)
        };
        for (id, status) in saved.phases.iter().filter(|(_, it)| **it != PhaseStatus::Ahead) {
            if let Some(phase) = self.item(Kind::Phase, &scene.phase_ids, id) {
                run.phases[phase] = *status;
            }
        }
        for (id, outcome) in &saved.outcomes {
            if let Some(action) = self.item(Kind::Action, &scene.action_ids, id) {
                run.outcomes[action] = Some(*outcome);
            }
        }
        run
    }

    fn cause(&mut self, saved: &StopCause<Id>) -> StopCause {
        let actor = saved.actor.as_ref().and_then(|id| self.patch.find(&self.names.actors, id));
        StopCause { reason: saved.reason, actor }
    }

    /// Returns `None` for a run that waits for an actor or a scene that is gone.
    fn state(&mut self, saved: &SceneState<Id, Id>) -> Option<SceneState<ActorIx, SceneIx>> {
        Some(match saved {
            SceneState::Waiting { actor, held_by } => SceneState::Waiting {
                actor: self.patch.find(&self.names.actors, actor)?,
                held_by: self.patch.find(&self.names.scenes, held_by)?,
            },
            SceneState::Playing => SceneState::Playing,
            SceneState::Paused(cause) => SceneState::Paused(self.cause(cause)),
            SceneState::Ended(cause) => SceneState::Ended(self.cause(cause)),
        })
    }

    /// Gives each role its saved actor. If that actor is gone, the role takes the one that the scene
    /// now names, if that one is free. Returns `false` if a role that is needed has lost its actor.
    fn cast(&mut self, saved: &SavedRun, run: &mut SceneRun, instance: Option<&Instance>) -> bool {
        let (scene, names) = (self.scene, self.names);
        let (mut cast, mut is_whole) = (TiVec::from_iter(run.cast.iter().copied()), true);
        for (role_id, actor_id) in &saved.cast {
            let find = |_: &str, id: &str| scene.cast.position(|own| *own.id == *id);
            let role = self.patch.find_item(Kind::Role, FileKind::Scene, [self.id, role_id], find);
            let actor = self.patch.find(&names.actors, actor_id);
            if saved.is_active() && (role.is_none() || actor.is_none()) {
                self.repairs.push(disengagement(actor_id, names, self.patch));
            }
            let Some(role) = role else { continue };
            let named = || match scene.cast[role].player? {
                ActorRef::Actor(actor) => Some(actor),
                ActorRef::Alias(alias) => *instance?.aliases.get(alias)?,
                ActorRef::Role(_) | ActorRef::Initiator | ActorRef::Target => None,
            };
            cast[role] = actor;
            if actor.is_some() || matches!(saved.state, SceneState::Ended(_)) {
                continue;
            }
            cast[role] = named().filter(|actor| saved.is_active() && self.taken.insert(*actor));
            let Some(id) = cast[role].map(|actor| names.actors.id(actor)) else {
                is_whole &= saved.is_active() && scene.cast[role].flags.optional;
                continue;
            };
            self.repairs.push(Repair::Engage(id.clone(), Some(scene.cast[role].engagement())));
            let (role, what) =
                (format!("{}.{role_id}", self.id), format!("is now played by `{id}`"));
            self.patch.note(RestoreChangeKind::Moved, Kind::Role.word(), &role, what);
        }
        run.cast = cast.into_boxed_slice().into();
        is_whole
    }

    /// Puts a run back in the middle of its phase.
    fn resume(&mut self, saved: &SavedRun, run: &mut SceneRun, instance: Option<&Instance>) {
        let (scene, names) = (self.scene, self.names);
        for active in &saved.active {
            match self.active(active, run, instance) {
                Some(active) => run.active.push(active),
                None => self.repairs.extend(active.ticket().map(Repair::Release)),
            }
        }
        // The options are tested again at the next tick, and offered anew if they have changed.
        let offering = run.active.iter().find(|active| active.progress.state.is_offering());
        let offering = offering.map(|active| active.action);
        for &ShownOption { ref option, available } in &saved.shown {
            let option = self.item(Kind::Option, &scene.option_ids, option);
            let option = option.filter(|option| Some(scene.options[*option].action) == offering);
            run.shown.extend(option.map(|option| ShownOption { option, available }));
        }
        run.picked =
            saved.picked.as_ref().and_then(|id| self.item(Kind::Option, &scene.option_ids, id));
        let gathering = saved.gathering.as_ref().map(|pair| restore_pair(pair, names, self.patch));
        let has_lost_nobody = gathering != Some(None)
            && saved.cast.values().all(|id| {
                self.patch.find(&names.actors, id).is_some_and(|it| run.cast.contains(&Some(it)))
            });
        if has_lost_nobody {
            let tickets = saved.meeting_tickets.clone();
            run.meeting = MeetingOrders { gathering: gathering.flatten(), tickets };
        } else {
            self.repairs.extend(saved.meeting_tickets.iter().copied().map(Repair::Release));
        }
        // Opening the phase again starts only the actions that it has gained, or that start over.
        if let Some(phase) = run.phase().filter(|phase| run.position == PhaseCursor::In(*phase)) {
            run.open(scene, phase);
        }
    }
}

impl<P> PhaseCursor<P> {
    fn convert<Q>(self, convert: impl FnOnce(P) -> Option<Q>) -> Option<PhaseCursor<Q>> {
        Some(match self {
            Self::Before(phase) => PhaseCursor::Before(convert(phase)?),
            Self::Jumping(phase) => PhaseCursor::Jumping(convert(phase)?),
            Self::Opening(phase) => PhaseCursor::Opening(convert(phase)?),
            Self::In(phase) => PhaseCursor::In(convert(phase)?),
            Self::AfterLast => PhaseCursor::AfterLast,
            Self::Repeating(since) => PhaseCursor::Repeating(since),
        })
    }

    /// The phase that the scene is in, or is about to enter.
    pub(super) fn phase(self) -> Option<P> {
        match self {
            Self::Before(phase) | Self::Jumping(phase) | Self::Opening(phase) | Self::In(phase) => {
                Some(phase)
            }
            Self::AfterLast | Self::Repeating(_) => None,
        }
    }
}
