//! Takes a scene from phase to phase.

use greenroom_model::units::Ticks;

use super::Turn;
use crate::handles::{PhaseIx, SceneIx};
use crate::state::{InstanceKey, Outcome, PhaseStatus, Position, RunKey, Standing};
use crate::{Event, Mishap, Reason};

impl Turn<'_> {
    /// Takes one step with a run, if it can take one at this tick.
    pub(super) fn advance(&mut self, key: RunKey) -> bool {
        if !self.run(key).standing.is_begun() {
            return false;
        }
        self.acting = Some(key.scene);
        if self.heed_interruptions(key) {
            return true;
        }
        if self.run(key).standing != Standing::Playing {
            return false;
        }
        if let Some(pair) = self.run(key).meeting.gathering {
            if !self.has_gathered(pair) {
                return false;
            }
            self.open_meeting(key);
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
            Position::In(phase) if self.is_over(key, phase) => self.complete(key, phase),
            Position::AfterLast => self.finish_or_repeat(key),
            Position::Repeating(since) if since < self.state.now => {
                let scene = self.scene(key);
                self.run_mut(key).rewind(scene);
            }
            Position::In(_) | Position::Repeating(_) => return false,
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
            let skip = (self.state.now, self.reader().test(start_if, &self.context(key)));
            self.run_mut(key).skips.insert(phase, skip.into());
            let condition = start_if.source.clone();
            self.announce(key, |scene| Event::PhaseSkipped { scene, phase: id, condition });
            self.close_actions(key, phase);
            return self.move_past(key, phase, PhaseStatus::Skipped);
        }
        let run = self.run_mut(key);
        (run.position, run.phases[phase], run.tally.idle) =
            (Position::Opening(phase), PhaseStatus::Live, Ticks::ZERO);
        self.announce(key, |scene| Event::PhaseStarted { scene, phase: id });
        self.execute(&definition.on_start, &self.context(key));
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
        self.execute(&self.scene(key).phases[phase].on_complete, &self.context(key));
        self.move_past(key, phase, PhaseStatus::Ended);
    }

    fn announce_end(&mut self, key: RunKey, phase: PhaseIx) {
        let phase = self.scene(key).phase_ids.id(phase).clone();
        self.announce(key, |scene| Event::PhaseEnded { scene, phase });
    }

    /// Cuts off the actions that last through this phase, or passes them over if they never began.
    fn close_actions(&mut self, key: RunKey, phase: PhaseIx) {
        let ending = &self.scene(key).phases[phase].last_of;
        self.retire(key, Outcome::CutOff, |action| ending.contains(&action));
        let run = self.run_mut(key);
        ending
            .iter()
            .for_each(|action| _ = run.outcomes[*action].get_or_insert(Outcome::PassedOver));
    }

    fn move_past(&mut self, key: RunKey, phase: PhaseIx, status: PhaseStatus) {
        let (run, next) = (self.run_mut(key), PhaseIx::from(usize::from(phase) + 1));
        run.phases[phase] = status;
        run.position = if run.phases.get(next).is_some() {
            Position::Before(next)
        } else {
            Position::AfterLast
        };
    }

    fn finish_or_repeat(&mut self, key: RunKey) {
        if self.scene(key).repeat_while.as_ref().is_some_and(|again| self.holds(again, key)) {
            let now = self.state.now;
            let run = self.run_mut(key);
            (run.position, run.tally.dice) = (Position::Repeating(now), run.tally.stream.dice());
        } else {
            self.end(key, Reason::Completed.into());
        }
    }

    pub(super) fn jump_to(
        &mut self,
        scene: SceneIx,
        target: PhaseIx,
        inside: Option<InstanceKey>,
    ) -> Result<(), Mishap> {
        let begun = self.reader().runs(scene, inside).filter(|(_, run)| run.standing.is_begun());
        let keys: Vec<_> = begun.map(|(key, _)| *key).collect();
        if keys.is_empty() {
            let id = self.program.names.scenes.id(scene);
            return Err(Mishap::new(format!("the scene `{id}` is not playing")));
        }
        keys.into_iter().for_each(|key| self.jump(key, target));
        Ok(())
    }

    fn jump(&mut self, key: RunKey, target: PhaseIx) {
        self.open_meeting(key);
        self.retire(key, Outcome::CutOff, |_| true);
        if let Some(phase) = self.run(key).phase() {
            self.announce_end(key, phase);
        }
        let (scene, run) = (self.scene(key), self.run_mut(key));
        let is_backward = run.phases[target] != PhaseStatus::Ahead;
        for (action, outcome) in scene.actions.iter().zip(&mut run.outcomes) {
            if *action.span.end() < target {
                outcome.get_or_insert(Outcome::PassedOver);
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
    }
}
