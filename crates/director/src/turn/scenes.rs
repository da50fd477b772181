//! How scenes get their actors, and give them back.

use typed_index_collections::TiVec;

use super::{Job, Priority, Request, Turn};
use crate::evaluate::Context;
use crate::handles::{ActorIx, RoleIx, SceneIx};
use crate::state::{
    ActionOutcome, Cast, InstanceKey, InstanceSlot, PhaseStatus, RunKey, SceneRun, SceneState,
    StopCause,
};
use crate::{EvalError, Event, Reason};

impl Turn<'_> {
    pub(super) fn start_scene(
        &mut self,
        scene: SceneIx,
        priority: Priority,
        name: &'static str,
        inside: Option<InstanceKey>,
    ) -> Result<(), EvalError> {
        let (definition, names) = (&self.program.scenes[scene], &self.program.names);
        let id = names.scenes.id(scene);
        if !definition.is_playable {
            return Err(EvalError::new(format!("the scene `{id}` has errors, so it cannot start")));
        }
        let Some(quest) = definition.quest else {
            return self.start_run(RunKey { scene, slot: InstanceSlot(0) }, priority, name, inside);
        };
        let instances = self.running_instances(quest, inside);
        if instances.is_empty() {
            let quest = names.quests.id(quest);
            return Err(EvalError::new(format!(
                "the scene `{id}` cannot start, since its quest `{quest}` is not running"
            )));
        }
        for InstanceKey { slot, .. } in instances {
            self.request(Request::StartRun { key: RunKey { scene, slot }, priority }, name, inside);
        }
        Ok(())
    }

    pub(super) fn start_run(
        &mut self,
        key: RunKey,
        priority: Priority,
        name: &'static str,
        inside: Option<InstanceKey>,
    ) -> Result<(), EvalError> {
        // Older scenes have the first pick of actors that have just come free.
        if priority == Priority::InTurn && self.admit_waiting() {
            self.request(Request::StartRun { key, priority }, name, inside);
            return Ok(());
        }
        // The fragments that have run since the command may have stopped the quest.
        if self.instance_of(key).is_some_and(|own| !self.state.instances[&own].progress.running) {
            return Ok(());
        }
        let force = priority == Priority::Force;
        if !self.state.live.contains(&key) {
            self.enqueue_run(key)?;
        } else if !force || self.run(key).state.is_active() {
            return Ok(());
        }
        self.interrupt_holders(key, force);
        match self.held_actor(key, |_| true) {
            None => self.reserve_actors(key),
            Some((actor, holder)) => {
                self.wait(key, actor, holder);
                let names = &self.program.names;
                let (actor, held_by) =
                    (names.actors.id(actor).clone(), names.scenes.id(holder.scene).clone());
                self.emit_scene_event(key, |scene| Event::SceneWaiting { scene, actor, held_by });
            }
        }
        Ok(())
    }

    /// Casts a run and puts it at the back of the queue.
    fn enqueue_run(&mut self, key: RunKey) -> Result<(), EvalError> {
        let (scene, cast) = (self.scene(key), self.cast(key)?);
        let dice = self.state.dice.named("scene").named(self.program.names.scenes.id(key.scene));
        let instance = self.state.number_of(self.instance_of(key), self.program);
        let run = match self.state.runs.remove(&key) {
            Some(last) if last.counters.instance == instance => SceneRun { cast, ..last },
            Some(last) => SceneRun::new(scene, cast, instance, last.counters.stream),
            None => SceneRun::new(scene, cast, instance, dice.with(key.slot.0.into()).stream()),
        };
        self.state.runs.insert(key, run);
        self.state.live.push(key);
        Ok(())
    }

    fn cast(&self, key: RunKey) -> Result<Cast, EvalError> {
        let context =
            Context { instance: self.instance_of(key), ..Context::outside(self.state.dice) };
        let mut cast = TiVec::<RoleIx, Option<ActorIx>>::new();
        for (index, role) in self.scene(key).cast.iter_enumerated() {
            let by_game = self.state.casting.roles.get(&(key.scene, index)).copied();
            let actor = by_game.or_else(|| self.evaluator().actor(role.player?, &context));
            let fault = match actor {
                None if !role.flags.optional => "is empty",
                Some(_) if cast.contains(&actor) => "has the actor of another role",
                _ => "",
            };
            if !fault.is_empty() {
                let scene = self.program.names.scenes.id(key.scene);
                return Err(EvalError::new(format!(
                    "the scene `{scene}` cannot start, since its role `{}` {fault}",
                    role.id
                )));
            }
            cast.push(actor);
        }
        Ok(cast.into_boxed_slice().into())
    }

    /// Finds one of this run's actors that another run holds, among the runs that `counts` accepts.
    fn held_actor(
        &self,
        key: RunKey,
        counts: impl Fn(RunKey) -> bool,
    ) -> Option<(ActorIx, RunKey)> {
        let held = self
            .run(key)
            .actors()
            .filter_map(|actor| Some((actor, *self.state.holders.get(&actor)?)));
        held.into_iter().find(|(_, holder)| *holder != key && counts(*holder))
    }

    fn interrupt_holders(&mut self, key: RunKey, force: bool) {
        while let Some((actor, holder)) =
            self.held_actor(key, |holder| force || self.scene(holder).interruptible)
        {
            self.end(holder, StopCause { reason: Reason::Interrupted, actor: Some(actor) });
        }
    }

    fn wait(&mut self, key: RunKey, actor: ActorIx, holder: RunKey) {
        self.run_mut(key).state = SceneState::Waiting { actor, held_by: holder.scene };
        self.state.is_queue_empty = false;
    }

    /// Admits the oldest waiting scene that can have all its actors, and says whether there was one.
    pub(super) fn admit_waiting(&mut self) -> bool {
        if std::mem::replace(&mut self.state.is_queue_empty, true) {
            return false;
        }
        for position in 0..self.state.live.len() {
            let key = self.state.live[position];
            if !matches!(self.run(key).state, SceneState::Waiting { .. }) {
                continue;
            }
            match self.held_actor(key, |holder| !self.scene(holder).interruptible) {
                Some((actor, holder)) => self.wait(key, actor, holder),
                None => {
                    self.interrupt_holders(key, false);
                    self.reserve_actors(key);
                    self.state.is_queue_empty = false;
                    return true;
                }
            }
        }
        false
    }

    /// Reserves a run's actors. The run begins after the `on_end` of the interrupted scenes, so
    /// those fragments cannot take the actors.
    fn reserve_actors(&mut self, key: RunKey) {
        self.state.holders.extend(self.state.runs[&key].actors().map(|actor| (actor, key)));
        self.queue(Job::Begin(key));
    }

    /// Does nothing if the run has begun or been stopped since its actors were reserved.
    pub(super) fn begin(&mut self, key: RunKey) {
        let (scene, run) = (self.scene(key), self.run(key));
        let is_reserved = run.actors().all(|actor| self.state.holders.get(&actor) == Some(&key));
        if run.state.is_active() || !is_reserved || !self.state.live.contains(&key) {
            return;
        }
        *self.run_mut(key) = SceneRun {
            state: SceneState::Playing,
            ..SceneRun::new(scene, run.cast.clone(), run.counters.instance, run.counters.stream)
        };
        for (role, actor) in scene.cast.iter().zip(self.state.runs[&key].cast.iter()) {
            let Some(actor) = *actor else { continue };
            self.stage.engage(actor, Some(role.engagement()));
        }
        if let Some(pair) = self.conversation(key) {
            self.call_meeting(key, pair);
        }
        self.emit_scene_event(key, |scene| Event::SceneStarted { scene });
        self.queue_scene_fragment(key, &scene.on_begin);
    }

    pub(super) fn stop_scene(&mut self, scene: SceneIx, inside: Option<InstanceKey>) {
        let keys = self.evaluator().runs(scene, inside).map(|(key, _)| *key);
        for key in keys.filter(|key| self.state.live.contains(key)).collect::<Vec<_>>() {
            self.end(key, Reason::Stopped.into());
        }
    }

    /// Ends a run that plays or waits. A run that never began does not run `on_end`. A run with
    /// nothing left to play counts as completed, unless `stop_scene` ends it.
    pub(super) fn end(&mut self, key: RunKey, mut cause: StopCause) {
        let (scene, had_begun) = (self.scene(key), self.run(key).state.is_active());
        let stops_quest = scene.end_quest_on_end && cause.reason != Reason::QuestStopped;
        let is_cut_short = !matches!(cause.reason, Reason::Completed | Reason::Stopped);
        if had_begun && is_cut_short && self.skip_to_the_end(key) {
            cause = Reason::Completed.into();
        }
        let is_completed = cause.reason == Reason::Completed;
        let sequel = self.sequel(key).filter(|_| is_completed);
        self.end_actions(key, ActionOutcome::CutOff, |_| true);
        self.state.live.retain(|live| *live != key);
        self.close_meeting(key);
        for actor in self.state.runs[&key].actors() {
            if self.state.holders.get(&actor) == Some(&key) {
                self.state.holders.remove(&actor);
            }
            if had_begun {
                self.stage.engage(actor, None);
            }
        }
        let run = self.run_mut(key);
        if let Some(phase) = run.phase() {
            run.phases[phase] = PhaseStatus::Ended;
        }
        run.state = SceneState::Ended(cause);
        run.counters.finished |= is_completed;
        if is_completed {
            let times = self.state.times_played.entry(key.scene).or_default();
            *times = times.saturating_add(1);
        }
        let actor = cause.actor.map(|actor| self.program.names.actors.id(actor).clone());
        self.emit_scene_event(key, |scene| Event::SceneEnded {
            scene,
            reason: cause.reason,
            actor,
        });
        if had_begun {
            self.queue_scene_fragment(key, &scene.on_end);
        }
        if let Some(quest) = scene.quest.filter(|_| stops_quest) {
            self.request(Request::StopQuest(quest), "end_quest_on_end", self.instance_of(key));
        }
        match sequel {
            Some(sequel) => self.queue(Job::PlaySequel { ended: key, sequel }),
            None => self.pass_talk_on(key, None),
        }
    }
}
