//! Says a dialogue's lines: one speaker at a time, with variants, follow-ups and repeats.

use std::ops::Range;

use greenroom_model::units::{Seconds, Ticks};

use super::Turn;
use super::actions::ActionUpdate;
use crate::Event;
use crate::handles::{ActorIx, SceneIx};
use crate::program::{ActionKind, ActorRef, Line, Speech};
use crate::stage::{Gaze, Order, Status};
use crate::state::{ActionOutcome, ActionState, ActiveAction, InstanceKey, RunKey, SceneState};

/// A time longer than any line, so that the first tick of a new line counts as progress.
const NOT_STARTED: Ticks = Ticks(u32::MAX);

impl Turn<'_> {
    /// Updates a dialogue whose delay, line or pause has run out.
    pub(super) fn update_dialogue(
        &mut self,
        key: RunKey,
        active: &mut ActiveAction,
        actor: ActorIx,
    ) -> ActionUpdate {
        let action = &self.scene(key).actions[active.action];
        let ActionKind::Dialogue { speech, gaze, repeat } = &action.kind else {
            return ActionUpdate::Unchanged;
        };
        let outcome = match active.progress.state {
            ActionState::Before if self.permits(action.when.as_ref(), key) => {
                (active.progress.state, active.progress.least_left) =
                    (ActionState::Queued { since: self.state.now }, NOT_STARTED);
                return ActionUpdate::Changed;
            }
            ActionState::Before => ActionOutcome::PassedOver,
            ActionState::Queued { .. } if !self.is_next_to_speak(key, active) => {
                return ActionUpdate::Unchanged;
            }
            ActionState::Queued { .. } => {
                if active.lines.is_empty() {
                    active.lines = self.choose_variant(key, speech).unwrap_or_default();
                }
                return self.say(key, active, actor, &speech.lines[active.lines.start], *gaze);
            }
            _ => {
                active
                    .progress
                    .ticket
                    .take()
                    .into_iter()
                    .for_each(|ticket| self.stage.release(ticket));
                active.progress.least_left = NOT_STARTED;
                active.lines.start += 1;
                let permits = |line: &Line| self.permits(line.when.as_ref(), key);
                match speech.next_line(&mut active.lines, permits) {
                    Some(line) => return self.say(key, active, actor, line, *gaze),
                    None => ActionOutcome::Completed,
                }
            }
        };
        let Some((least, most)) = repeat else { return ActionUpdate::Done(outcome) };
        let pause = Seconds(self.run_mut(key).counters.stream.between(least.0, most.0));
        (active.progress.state, active.progress.left) =
            (ActionState::Before, pause.ticks().max(Ticks::ONE));
        ActionUpdate::Changed
    }

    /// The lines of the first variant whose condition holds. If it is in a random group, it is drawn
    /// with the next ones whose conditions hold, as long as those are in its group.
    fn choose_variant(&mut self, key: RunKey, speech: &Speech) -> Option<Range<usize>> {
        let head = |lines: &Range<usize>| &speech.lines[lines.start];
        let mut possible =
            speech.variants().filter(|lines| self.permits(head(lines).when.as_ref(), key));
        let first = possible.next()?;
        let group = &head(&first).random_group;
        if group.is_none() {
            return Some(first);
        }
        let others = possible.take_while(|lines| head(lines).random_group == *group);
        let drawn = Vec::from_iter(std::iter::once(first).chain(others));
        let roll = self.run_mut(key).counters.stream.dice();
        let (count, by_seed) = (drawn.len() as u64, (roll.fraction() * drawn.len() as f64) as u64);
        let fixed = self.state.rolls.as_ref().map(|fixed| fixed.position(roll, count, by_seed));
        drawn.get(fixed.unwrap_or(by_seed) as usize).cloned()
    }

    /// Lets the lines that a scene is speaking run out at once.
    pub(super) fn skip_lines(&mut self, scene: SceneIx, inside: Option<InstanceKey>) {
        for key in Vec::from_iter(self.evaluator().runs(scene, inside).map(|(key, _)| *key)) {
            for ActiveAction { progress, .. } in &mut self.run_mut(key).active {
                if let ActionState::Speaking { .. } = progress.state {
                    progress.left = Ticks::ZERO;
                }
            }
        }
    }

    /// Ends each line that the stage has finished, and keeps the others going past their length.
    pub fn follow_lines(&mut self) {
        for key in &self.state.live {
            let playing = self.state.runs.get_mut(key).filter(|it| it.state == SceneState::Playing);
            let Some(run) = playing else { continue };
            for ActiveAction { action, progress, .. } in &mut run.active {
                let (ActionState::Speaking { .. }, Some(ticket)) =
                    (progress.state, progress.ticket)
                else {
                    continue;
                };
                progress.left = match self.stage.status(ticket) {
                    Status::Done => Ticks::ZERO,
                    Status::Running(_) | Status::Blocked(_) => progress.left.max(Ticks::ONE),
                };
                // A player may take any time over a line, so the wait is no stall.
                if self.program.scenes[key.scene].actions[*action].can_complete {
                    run.counters.idle = Ticks::ZERO;
                }
            }
        }
    }

    /// Whether the dialogue's actor is silent, and has no other line that has waited longer.
    fn is_next_to_speak(&self, key: RunKey, own: &ActiveAction) -> bool {
        let (actions, run) = (&self.scene(key).actions, self.run(key));
        let turn = |active: &ActiveAction| match active.progress.state {
            ActionState::Speaking { .. } => Some((false, false, Ticks::ZERO, active.action)),
            ActionState::Queued { since } => {
                Some((true, active.lines.is_empty(), since, active.action))
            }
            _ => None,
        };
        let same_speaker = run
            .active
            .iter()
            .filter(|other| actions[other.action].role == actions[own.action].role);
        same_speaker.filter_map(turn).min() == turn(own)
    }

    pub(super) fn say(
        &mut self,
        key: RunKey,
        active: &mut ActiveAction,
        actor: ActorIx,
        line: &Line,
        gaze: Gaze<ActorRef>,
    ) -> ActionUpdate {
        let text = self.evaluator().fill_in(&line.words);
        let length =
            line.length.unwrap_or_else(|| self.program.settings.speech.length_of(&text).ticks());
        let context = self.context(key);
        let gaze = Gaze {
            emotion: line.emotion,
            ..gaze.cast(|who| self.evaluator().actor(who, &context))
        };
        let (scene, names) = (self.scene(key), &self.program.names);
        let role = scene.actions[active.action].role.map(|role| &scene.cast[role]);
        let name = self.evaluator().speaker_name(actor, role);
        let usual_key = || format!("{}.{}", names.scenes.id(key.scene), line.id).into();
        let line_key = line.key.clone().unwrap_or_else(usual_key);
        let order = Order::Say {
            actor,
            text: text.clone(),
            seconds: length.seconds(),
            audio: line.audio.clone(),
            gaze,
            key: line_key.clone(),
            name: name.clone(),
            emotion: line.emotion,
            extra: line.extra.clone(),
        };
        let progress = &mut active.progress;
        (progress.state, progress.left, progress.ticket) =
            (ActionState::Speaking { length }, length, Some(self.stage.order(order)));
        let action = self.scene(key).action_ids.id(active.action).clone();
        let (actor, seconds) = (self.program.names.actors.id(actor).clone(), length.seconds());
        self.emit_scene_event(key, |scene| Event::Line {
            scene,
            action,
            actor,
            text,
            seconds,
            emotion: line.emotion,
            line: line.id.clone(),
            key: line_key,
            name,
            audio: line.audio.clone(),
            extra: line.extra.clone(),
        });
        ActionUpdate::Changed
    }
}
