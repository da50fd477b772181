//! Takes a scene to where a phase's or an option's `next` leads.

use super::{Job, Priority, Request, Turn};
use crate::handles::{PhaseIx, SceneIx};
use crate::program::Next;
use crate::state::{InstanceKey, PhaseCursor, PhaseStatus, RunKey};
use crate::{EvalError, Reason};

impl Turn<'_> {
    /// Where a run goes when it leaves a phase. A skipped phase leads to the following one.
    pub(super) fn next_after(&self, key: RunKey, phase: PhaseIx) -> Next {
        let (scene, run) = (self.scene(key), self.run(key));
        if run.phases[phase] == PhaseStatus::Skipped {
            return scene.phases[phase].following;
        }
        run.picked.and_then(|option| scene.options[option].next).unwrap_or(scene.phases[phase].next)
    }

    /// Moves on from a phase that has completed or been skipped. This may end the run.
    pub(super) fn move_past(&mut self, key: RunKey, phase: PhaseIx) {
        match self.next_after(key, phase) {
            Next::Phase(target) => self.go_to(key, phase, target),
            Next::AfterLast => self.run_mut(key).position = PhaseCursor::AfterLast,
            Next::End | Next::Scene(_) => self.end(key, Reason::Completed.into()),
        }
    }

    /// An action that lasts through both phases goes on. Any other is cut off, or begins afresh.
    fn go_to(&mut self, key: RunKey, from: PhaseIx, target: PhaseIx) {
        let (scene, inside) = (self.scene(key), self.instance_of(key));
        if target <= from && self.is_endless(Request::JumpTo(key.scene, target), inside) {
            return self.stop_endless_jumps(key.scene, target, inside);
        }
        self.cut_off(key, |action| !scene.actions[action].span.contains(&target));
        let run = self.run_mut(key);
        run.position = PhaseCursor::Before(target);
        run.forget_outcomes(scene, target, |span| *span.start() < target && !span.contains(&from));
    }

    pub(super) fn stop_endless_jumps(
        &mut self,
        scene: SceneIx,
        target: PhaseIx,
        inside: Option<InstanceKey>,
    ) {
        let (id, phase) =
            (self.program.names.scenes.id(scene), self.program.scenes[scene].phase_ids.id(target));
        self.report_once(EvalError::new(format!(
            "the scene `{id}` jumps back to the phase `{phase}` for ever, with nothing to wait for \
             in between, so it was stopped"
        )));
        self.stop_scene(scene, inside);
    }

    /// The scene that a run whose phase has just completed plays next.
    pub(super) fn sequel(&self, key: RunKey) -> Option<SceneIx> {
        let run = self.run(key);
        let phase = run.phase().filter(|phase| run.phases[*phase] == PhaseStatus::Ended)?;
        if let Next::Scene(sequel) = self.next_after(key, phase) { Some(sequel) } else { None }
    }

    /// Starts the scene that an ended run leads to. It has the first claim on the run's actors.
    pub(super) fn play_sequel(&mut self, ended: RunKey, sequel: SceneIx) {
        let inside = self.instance_of(ended);
        let request = Request::StartScene { scene: sequel, priority: Priority::First };
        if self.has_run_too_often(request, inside) {
            let id = self.program.names.scenes.id(sequel);
            self.report_once(EvalError::new(format!(
                "scenes play the scene `{id}` again and again, with nothing to wait for in between, \
                 so they were stopped"
            )));
            return self.pass_talk_on(ended, None);
        }
        if self.state.previewed == Some(ended.scene) {
            self.state.previewed = Some(sequel);
            if self.program.scenes[sequel].quest != self.scene(ended).quest {
                self.start_quest_for_preview(sequel);
            }
        }
        self.request(request, "Play", inside);
        self.queue(Job::PassTalkOn { ended, next: sequel });
    }
}
