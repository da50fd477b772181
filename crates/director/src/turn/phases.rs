//! Takes a scene from phase to phase.

use greenroom_model::units::Ticks;

use super::Turn;
use crate::evaluate::Context;
use crate::handles::{PhaseIx, SceneIx};
use crate::program::Condition;
use crate::state::{ActionOutcome, InstanceKey, PhaseStatus, Position, RunKey, SceneState};
use crate::{EvalError, Event, Reason};

impl Turn<'_> {
    /// Takes one step with a run, if it can take one at this tick.
    pub(super) fn advance(&mut self, key: RunKey) -> bool {
        if !self.run(key).standing.is_active() {
            return false;
        }
        self.acting = Some(key.scene);
        // The phase's `on_complete` has run.
        if let Position::In(phase) = self.run(key).position
            && self.run(key).phases[phase] == PhaseStatus::Ended
        {
            self.move_past(key, phase);
        }
        if self.run(key).position == Position::AfterLast && !self.repeats(key) {
            self.end(key, Reason::Completed.into());
            return true;
        }
        if self.heed_interruptions(key) {
            return true;
        }
        if self.run(key).standing != SceneState::Playing {
            return false;
        }
        if let Some(pair) = self.run(key).meeting.gathering {
            return self.gather(key, pair);
        }
        let position = self.run(key).position;
        match position {
            Position::Before(phase) => self.enter(key, phase, false),
            Position::Jumping(phase) => self.enter(key, phase, true),
            Position::Opening(phase) => {
                let scene = self.scene(key);
                self.run_mut(key).open(scene, phase);
            }
            Position::In(_) if self.drive_actions(key) => {}
            Position::In(phase) if self.run(key).phases[phase] == PhaseStatus::Skipped => {
                return self.leave_skipped(key, phase);
            }
            Position::In(phase) if self.is_over(key, phase) => self.complete(key, phase),
            Position::AfterLast => {
                let (now, run) = (self.state.now, self.run_mut(key));
                (run.position, run.tally.dice) =
                    (Position::Repeating(now), run.tally.stream.dice());
            }
            Position::Repeating(since) if since < self.state.now => {
                let scene = self.scene(key);
                self.run_mut(key).rewind(scene);
            }
            Position::In(_) | Position::Repeating(_) => {
                self.note_gap(key);
                return false;
            }
        }
        true
    }

    fn enter(&mut self, key: RunKey, phase: PhaseIx, is_forced: bool) {
        let definition = &self.scene(key).phases[phase];
        let id = self.scene(key).phase_ids.id(phase).clone();
        let tally = &mut self.run_mut(key).tally;
        tally.dice = tally.stream.dice();
        if let Some(start_if) = definition.start_if.as_ref().filter(|_| !is_forced)
            && !self.holds(start_if, key)
        {
            self.skip(key, phase, start_if);
            self.leave_skipped(key, phase);
            return;
        }
        let run = self.run_mut(key);
        (run.position, run.phases[phase], run.tally.idle) =
            (Position::Opening(phase), PhaseStatus::Live, Ticks::ZERO);
        self.announce(key, |scene| Event::PhaseStarted { scene, phase: id });
        self.execute_as(key, &definition.on_start);
    }

    fn skip(&mut self, key: RunKey, phase: PhaseIx, start_if: &Condition) {
        let skip = (self.state.now, self.reader().test(start_if, &self.context(key)));
        let run = self.run_mut(key);
        run.skips.insert(phase, skip.into());
        (run.position, run.phases[phase]) = (Position::In(phase), PhaseStatus::Skipped);
        let (phase, condition) =
            (self.scene(key).phase_ids.id(phase).clone(), start_if.source.clone());
        self.announce(key, |scene| Event::PhaseSkipped { scene, phase, condition });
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
            || definition.ends.when.as_ref().is_some_and(|when| self.holds(when, key))
    }

    fn complete(&mut self, key: RunKey, phase: PhaseIx) {
        self.close_actions(key, phase);
        self.announce_end(key, phase);
        let run = self.run_mut(key);
        (run.position, run.phases[phase]) = (Position::In(phase), PhaseStatus::Ended);
        self.execute_as(key, &self.scene(key).phases[phase].on_complete);
    }

    fn announce_end(&mut self, key: RunKey, phase: PhaseIx) {
        let phase = self.scene(key).phase_ids.id(phase).clone();
        self.announce(key, |scene| Event::PhaseEnded { scene, phase });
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

    fn move_past(&mut self, key: RunKey, phase: PhaseIx) {
        let next = self.scene(key).phases[phase].next;
        self.run_mut(key).position = next.map_or(Position::AfterLast, Position::Before);
    }

    fn repeats(&mut self, key: RunKey) -> bool {
        self.scene(key).repeat_while.as_ref().is_some_and(|again| self.holds(again, key))
    }

    /// Whether the scene would end if it played on from the phase `first`: every phase from
    /// there would be skipped, no action would finish in one, and the scene would not repeat.
    fn has_nothing_left(&mut self, key: RunKey, first: Option<PhaseIx>) -> bool {
        let (scene, mut stream) = (self.scene(key), self.run(key).tally.stream);
        let mut rest = scene.phases_from(first);
        let is_skipped = rest.all(|(phase, definition)| {
            let context = Context { dice: stream.dice(), ..self.context(key) };
            definition.start_if.as_ref().is_some_and(|start_if| !self.holds_in(start_if, &context))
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
            Position::Opening(_) => self.is_over(key, phase),
            _ => {
                scene.phases[phase].ends.with_actions && run.awaited(scene, phase).next().is_none()
            }
        };
        let completes = is_over && self.has_nothing_left(key, scene.phases[phase].next);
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
            Position::In(phase) if run.phases[phase] == PhaseStatus::Ended => {
                scene.phases[phase].next
            }
            Position::Before(phase) if run.phases.contains(&PhaseStatus::Ended) => Some(phase),
            _ => return false,
        };
        if !self.has_nothing_left(key, first) {
            return false;
        }
        for (phase, definition) in scene.phases_from(first) {
            let tally = &mut self.run_mut(key).tally;
            tally.dice = tally.stream.dice();
            definition.start_if.iter().for_each(|start_if| self.skip(key, phase, start_if));
            self.close_actions(key, phase);
        }
        self.run_mut(key).position = Position::AfterLast;
        true
    }

    pub(super) fn jump_to(
        &mut self,
        scene: SceneIx,
        target: PhaseIx,
        inside: Option<InstanceKey>,
    ) -> Result<(), EvalError> {
        let begun = self.reader().runs(scene, inside).filter(|(_, run)| run.standing.is_active());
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
            self.announce_end(key, phase);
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
        run.position = Position::Jumping(target);
        // The statements after another's jump see the new phase. A paused scene enters it later.
        if run.standing == SceneState::Playing && self.acting != Some(key.scene) {
            self.enter(key, target, true);
        }
    }
}
