//! Takes a scene from phase to phase.

use greenroom_model::units::Ticks;

use super::Turn;
use crate::evaluate::Context;
use crate::handles::{PhaseIx, SceneIx};
use crate::program::{Condition, Next};
use crate::state::{ActionOutcome, InstanceKey, PhaseCursor, PhaseStatus, RunKey, SceneState};
use crate::{EvalError, Event, Reason};

impl Turn<'_> {
    /// Advances a run by one step, and returns whether it could at this tick.
    pub(super) fn advance(&mut self, key: RunKey) -> bool {
        if !self.run(key).state.is_active() {
            return false;
        }
        self.current_scene = Some(key.scene);
        // The phase's `on_complete` has run.
        if let PhaseCursor::In(phase) = self.run(key).position
            && self.run(key).phases[phase] == PhaseStatus::Ended
        {
            self.move_past(key, phase);
            if !self.run(key).state.is_active() {
                return true;
            }
        }
        if self.run(key).position == PhaseCursor::AfterLast && !self.repeats(key) {
            self.end(key, Reason::Completed.into());
            return true;
        }
        if self.apply_interruptions(key) {
            return true;
        }
        if self.run(key).state != SceneState::Playing {
            return false;
        }
        if let Some(pair) = self.run(key).meeting.gathering {
            return self.gather(key, pair);
        }
        let position = self.run(key).position;
        match position {
            PhaseCursor::Before(phase) => self.enter(key, phase, false),
            PhaseCursor::Jumping(phase) => self.enter(key, phase, true),
            PhaseCursor::Opening(phase) => {
                let scene = self.scene(key);
                self.run_mut(key).open(scene, phase);
            }
            PhaseCursor::In(_) if self.update_actions(key) => {}
            PhaseCursor::In(phase) if self.run(key).phases[phase] == PhaseStatus::Skipped => {
                return self.leave_skipped(key, phase);
            }
            PhaseCursor::In(phase) if self.is_over(key, phase) => self.complete(key, phase),
            PhaseCursor::AfterLast => {
                let (now, run) = (self.state.now, self.run_mut(key));
                (run.position, run.counters.dice) =
                    (PhaseCursor::Repeating(now), run.counters.stream.dice());
            }
            PhaseCursor::Repeating(since) if since < self.state.now => {
                let scene = self.scene(key);
                self.run_mut(key).rewind(scene);
            }
            PhaseCursor::In(_) | PhaseCursor::Repeating(_) => {
                self.record_gap(key);
                return false;
            }
        }
        true
    }

    fn enter(&mut self, key: RunKey, phase: PhaseIx, is_forced: bool) {
        let definition = &self.scene(key).phases[phase];
        let id = self.scene(key).phase_ids.id(phase).clone();
        let counters = &mut self.run_mut(key).counters;
        counters.dice = counters.stream.dice();
        if let Some(start_if) = definition.start_if.as_ref().filter(|_| !is_forced)
            && !self.is_true(start_if, key)
        {
            self.skip(key, phase, start_if);
            self.leave_skipped(key, phase);
            return;
        }
        let (scene, run) = (self.scene(key), self.run_mut(key));
        // A `Goto` may have led back here, and the phase then plays anew.
        run.forget_outcomes(scene, phase, |span| *span.start() == phase);
        run.picked = None;
        (run.position, run.phases[phase], run.counters.idle) =
            (PhaseCursor::Opening(phase), PhaseStatus::Live, Ticks::ZERO);
        self.emit_scene_event(key, |scene| Event::PhaseStarted { scene, phase: id });
        self.queue_scene_fragment(key, &definition.on_start);
    }

    fn skip(&mut self, key: RunKey, phase: PhaseIx, start_if: &Condition) {
        let skip = (self.state.now, self.evaluator().test(start_if, &self.context(key)));
        let (scene, run) = (self.scene(key), self.run_mut(key));
        run.forget_outcomes(scene, phase, |span| *span.start() == phase && *span.end() > phase);
        run.skips.insert(phase, skip.into());
        (run.position, run.phases[phase]) = (PhaseCursor::In(phase), PhaseStatus::Skipped);
        let (phase, condition) =
            (self.scene(key).phase_ids.id(phase).clone(), start_if.source.clone());
        self.emit_scene_event(key, |scene| Event::PhaseSkipped { scene, phase, condition });
    }

    /// Moves on once the actions that span into the phase have finished, and says whether it did.
    fn leave_skipped(&mut self, key: RunKey, phase: PhaseIx) -> bool {
        let is_free = self.run(key).unfinished(self.scene(key), phase).next().is_none();
        if is_free {
            self.close_actions(key, phase);
            self.move_past(key, phase);
        }
        is_free
    }

    fn is_over(&mut self, key: RunKey, phase: PhaseIx) -> bool {
        let (scene, run) = (self.scene(key), self.run(key));
        let definition = &scene.phases[phase];
        (definition.ends.with_actions && run.awaited(scene, phase).next().is_none())
            || definition.ends.when.as_ref().is_some_and(|when| self.is_true(when, key))
    }

    fn complete(&mut self, key: RunKey, phase: PhaseIx) {
        self.close_actions(key, phase);
        self.emit_phase_ended(key, phase);
        let run = self.run_mut(key);
        (run.position, run.phases[phase]) = (PhaseCursor::In(phase), PhaseStatus::Ended);
        self.queue_scene_fragment(key, &self.scene(key).phases[phase].on_complete);
    }

    fn emit_phase_ended(&mut self, key: RunKey, phase: PhaseIx) {
        let phase = self.scene(key).phase_ids.id(phase).clone();
        self.emit_scene_event(key, |scene| Event::PhaseEnded { scene, phase });
    }

    /// Cuts off the actions that last through this phase, or passes them over if they never began.
    fn close_actions(&mut self, key: RunKey, phase: PhaseIx) {
        let ending = &self.scene(key).phases[phase].last_of;
        self.cut_off(key, |action| ending.contains(&action));
        let run = self.run_mut(key);
        ending
            .iter()
            .for_each(|action| _ = run.outcomes[*action].get_or_insert(ActionOutcome::PassedOver));
    }

    fn repeats(&mut self, key: RunKey) -> bool {
        self.scene(key).repeat_while.as_ref().is_some_and(|again| self.is_true(again, key))
    }

    /// Whether the scene would end if it went on to `first`. Unless that ends it, every phase from
    /// there must be skipped, no action may finish in one, and the scene must not repeat.
    fn has_nothing_left(&mut self, key: RunKey, first: Next) -> bool {
        if matches!(first, Next::End | Next::Scene(_)) {
            return true;
        }
        let (scene, mut stream) = (self.scene(key), self.run(key).counters.stream);
        let mut rest = scene.phases_from(first);
        let is_skipped = rest.all(|(phase, definition)| {
            let context = Context { dice: stream.dice(), ..self.context(key) };
            definition
                .start_if
                .as_ref()
                .is_some_and(|start_if| !self.is_true_in(start_if, &context))
                && self.run(key).unfinished(scene, phase).next().is_none()
        });
        is_skipped && !self.repeats(key)
    }

    /// Completes the last phase if it has nothing more to wait for, so that what its own `on_start`
    /// or cutscene has just done cannot cut it short. Says whether it did.
    pub(super) fn complete_if_done(&mut self, key: RunKey) -> bool {
        let (scene, run) = (self.scene(key), self.run(key));
        let Some(phase) = run.phase().filter(|phase| run.phases[*phase] == PhaseStatus::Live)
        else {
            return false;
        };
        let is_over = match run.position {
            PhaseCursor::Opening(_) => self.is_over(key, phase),
            _ => {
                scene.phases[phase].ends.with_actions && run.awaited(scene, phase).next().is_none()
            }
        };
        let completes = is_over && self.has_nothing_left(key, self.next_after(key, phase));
        if completes {
            self.complete(key, phase);
        }
        completes
    }

    /// Skips the remaining phases if the last one to play has completed, and says whether it has.
    pub(super) fn skip_to_the_end(&mut self, key: RunKey) -> bool {
        self.complete_if_done(key);
        let (scene, run) = (self.scene(key), self.run(key));
        let first = match run.position {
            PhaseCursor::In(phase) if run.phases[phase] == PhaseStatus::Ended => {
                self.next_after(key, phase)
            }
            PhaseCursor::Before(phase) if run.phases.contains(&PhaseStatus::Ended) => {
                Next::Phase(phase)
            }
            _ => return false,
        };
        if !self.has_nothing_left(key, first) {
            return false;
        }
        for (phase, definition) in scene.phases_from(first) {
            let counters = &mut self.run_mut(key).counters;
            counters.dice = counters.stream.dice();
            definition.start_if.iter().for_each(|start_if| self.skip(key, phase, start_if));
            self.close_actions(key, phase);
        }
        if matches!(first, Next::Phase(_) | Next::AfterLast) {
            self.run_mut(key).position = PhaseCursor::AfterLast;
        }
        true
    }

    pub(super) fn jump_to(
        &mut self,
        scene: SceneIx,
        target: PhaseIx,
        inside: Option<InstanceKey>,
    ) -> Result<(), EvalError> {
        let begun = self.evaluator().runs(scene, inside).filter(|(_, run)| run.state.is_active());
        let keys: Vec<_> = begun.map(|(key, _)| *key).collect();
        if keys.is_empty() {
            let id = self.program.names.scenes.id(scene);
            return Err(EvalError::new(format!("the scene `{id}` is not playing")));
        }
        keys.into_iter().for_each(|key| self.jump(key, target));
        Ok(())
    }

    fn jump(&mut self, key: RunKey, target: PhaseIx) {
        self.open_meeting(key);
        self.cut_off(key, |_| true);
        let run = self.run(key);
        if let Some(phase) = run.phase().filter(|phase| run.phases[*phase] == PhaseStatus::Live) {
            self.emit_phase_ended(key, phase);
        }
        let (scene, run) = (self.scene(key), self.run_mut(key));
        let is_backward = run.phases[target] != PhaseStatus::Ahead;
        for (action, outcome) in scene.actions.iter().zip(&mut run.outcomes) {
            if *action.span.end() < target {
                outcome.get_or_insert(ActionOutcome::PassedOver);
            } else if is_backward {
                *outcome = None;
            }
        }
        for (phase, status) in run.phases.iter_mut_enumerated() {
            *status = match *status {
                _ if phase >= target => PhaseStatus::Ahead,
                PhaseStatus::Ahead => PhaseStatus::JumpedOver,
                PhaseStatus::Live => PhaseStatus::Ended,
                past => past,
            };
        }
        run.position = PhaseCursor::Jumping(target);
        // The statements after another's jump see the new phase. A paused scene enters it later.
        if run.state == SceneState::Playing && self.current_scene != Some(key.scene) {
            self.enter(key, target, true);
        }
    }
}
