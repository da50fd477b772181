//! Starts a phase's actions, and sees them through.

use greenroom_model::units::{Metres, Ticks};

use super::Turn;
use crate::handles::{ActionIx, ActorIx};
use crate::program::{ActionKind, Dependency};
use crate::stage::{Order, Remaining, Status};
use crate::state::{ActionOutcome, ActionProgress, ActionState, ActiveAction, RunKey};

/// What one look at an active action came to.
pub(super) enum Drive {
    Unchanged,
    Changed,
    Done(ActionOutcome),
}

impl Turn<'_> {
    /// Looks at each active action once, and says whether any changed.
    pub(super) fn drive_actions(&mut self, key: RunKey) -> bool {
        let (mut changed, mut position) = (false, 0);
        while let Some(mut active) = self.run(key).active.get(position).cloned() {
            let (drive, action) = (self.drive(key, &mut active), active.action);
            self.run_mut(key).active[position] = active;
            changed |= !matches!(drive, Drive::Unchanged);
            match drive {
                Drive::Done(outcome) => self.retire(key, outcome, |other| other == action),
                // Its cutscene may have borrowed the actors of the actions that come next.
                Drive::Changed if self.borrowed_from(key).is_some() => break,
                _ => position += 1,
            }
        }
        changed
    }

    /// Cuts off the `chosen` actions as the scene moves on. A cutscene that one of them was waiting
    /// to show still gets its turn, just as one that is showing goes on.
    pub(super) fn cut_off(&mut self, key: RunKey, chosen: impl Fn(ActionIx) -> bool) {
        let actions = &self.scene(key).actions;
        let waiting = self.run(key).active.iter().filter_map(|active| {
            match (&actions[active.action].kind, active.work.step) {
                (&ActionKind::Cutscene(cutscene), ActionState::Queued { .. })
                    if chosen(active.action) =>
                {
                    Some(cutscene)
                }
                _ => None,
            }
        });
        for cutscene in Vec::from_iter(waiting) {
            self.keep_cutscene_waiting(cutscene, Some(key.scene));
        }
        self.retire(key, ActionOutcome::CutOff, chosen);
    }

    /// Ends the active actions that are `chosen`.
    pub(super) fn retire(
        &mut self,
        key: RunKey,
        outcome: ActionOutcome,
        chosen: impl Fn(ActionIx) -> bool,
    ) {
        let Some(run) = self.state.runs.get_mut(&key) else { return };
        for active in run.active.extract_if(.., |active| chosen(active.action)) {
            run.outcomes[active.action] = Some(outcome);
            self.state.changes.insert(Dependency::Scene(key.scene));
            active.work.ticket.into_iter().for_each(|ticket| self.stage.release(ticket));
        }
    }

    /// A line that is cut starts over, ahead of those that were queued behind it.
    pub(super) fn freeze_actions(&mut self, key: RunKey, frozen: bool) {
        let Some(run) = self.state.runs.get_mut(&key) else { return };
        run.meeting.tickets.iter().for_each(|ticket| self.stage.hold(*ticket, frozen));
        for ActiveAction { work, .. } in &mut run.active {
            match (work.step, work.ticket) {
                (ActionState::Speaking { .. }, Some(ticket)) if work.left > Ticks::ZERO => {
                    self.stage.release(ticket);
                    *work = ActionProgress {
                        step: ActionState::Queued { since: Ticks::ZERO },
                        ticket: None,
                        left: Ticks::ZERO,
                        ..*work
                    };
                }
                (_, Some(ticket)) => self.stage.hold(ticket, frozen),
                (_, None) => {}
            }
        }
    }

    fn drive(&mut self, key: RunKey, active: &mut ActiveAction) -> Drive {
        let action = &self.scene(key).actions[active.action];
        let actor = action.role.and_then(|role| self.run(key).cast[role]);
        let situation = actor.map(|actor| self.stage.situation(actor));
        if action.role.is_some()
            && situation.is_none_or(|situation| situation.dead || situation.disabled)
        {
            return Drive::Done(ActionOutcome::Absent);
        }
        if active.work.left > Ticks::ZERO {
            return Drive::Unchanged;
        }
        match (&action.kind, actor, active.work.step) {
            (ActionKind::Dialogue { .. }, Some(actor), _) => self.drive_speech(key, active, actor),
            (_, _, ActionState::Before) if self.permits(action.when.as_ref(), key) => {
                self.start_action(key, &action.kind, actor, &mut active.work)
            }
            (_, _, ActionState::Before) => Drive::Done(ActionOutcome::PassedOver),
            // The action waits for another cutscene, which will end, so this is no stall.
            (_, _, ActionState::Queued { .. }) if self.must_cutscene_wait() => {
                self.run_mut(key).tally.idle = Ticks::ZERO;
                Drive::Unchanged
            }
            (_, _, ActionState::Queued { .. }) => {
                self.start_action(key, &action.kind, actor, &mut active.work)
            }
            (_, _, ActionState::Timed { .. }) => Drive::Done(ActionOutcome::Completed),
            (_, _, ActionState::Ordered { .. }) if action.can_complete => {
                self.follow_package(key, &mut active.work)
            }
            (
                _,
                _,
                ActionState::Ordered { .. }
                | ActionState::Looking
                | ActionState::Showing { .. }
                | ActionState::Speaking { .. },
            ) => Drive::Unchanged,
        }
    }

    fn start_action(
        &mut self,
        key: RunKey,
        kind: &ActionKind,
        actor: Option<ActorIx>,
        work: &mut ActionProgress,
    ) -> Drive {
        let (reader, context) = (self.reader(), self.context(key));
        let cast = |who| reader.actor(who, &context);
        let (step, order) = match (kind, actor) {
            (ActionKind::Timed { length, effect }, _) => {
                (ActionState::Timed { length: *length }, effect.order(actor, cast))
            }
            (ActionKind::Look(gaze), Some(actor)) => {
                (ActionState::Looking, Some(Order::Look { actor, gaze: gaze.cast(cast) }))
            }
            (ActionKind::Package(package), Some(actor)) => match package.cast(cast) {
                Some(package) => (
                    ActionState::Ordered { extremes: None },
                    Some(Order::Package { actor, package }),
                ),
                None => return Drive::Done(ActionOutcome::Absent),
            },
            (ActionKind::Cutscene(_), _) if self.must_cutscene_wait() => {
                (ActionState::Queued { since: self.state.now }, None)
            }
            (&ActionKind::Cutscene(cutscene), _) => {
                if let Err(error) = self.play_cutscene(cutscene) {
                    self.fail(&error, context.instance);
                    return Drive::Done(ActionOutcome::PassedOver);
                }
                (ActionState::Showing { length: self.program.cutscenes[cutscene].duration }, None)
            }
            (ActionKind::Look(_) | ActionKind::Package(_), None)
            | (ActionKind::Dialogue { .. }, _) => return Drive::Done(ActionOutcome::Absent),
        };
        if let ActionState::Timed { length } | ActionState::Showing { length } = step {
            work.left = length;
        }
        (work.step, work.ticket) = (step, order.map(|order| self.stage.order(order)));
        Drive::Changed
    }

    fn follow_package(&mut self, key: RunKey, work: &mut ActionProgress) -> Drive {
        let (ActionState::Ordered { extremes }, Some(ticket)) = (&mut work.step, work.ticket)
        else {
            return Drive::Unchanged;
        };
        match self.stage.status(ticket) {
            Status::Done => return Drive::Done(ActionOutcome::Completed),
            Status::Blocked(_) => {}
            Status::Running(now) => {
                let (most, least) = extremes.get_or_insert((now, now));
                let before = *least;
                *most = Remaining {
                    distance: Metres(most.distance.0.max(now.distance.0)),
                    time: most.time.max(now.time),
                };
                *least = Remaining {
                    distance: Metres(least.distance.0.min(now.distance.0)),
                    time: least.time.min(now.time),
                };
                if *least != before {
                    self.run_mut(key).tally.idle = Ticks::ZERO;
                }
            }
        }
        Drive::Unchanged
    }
}
