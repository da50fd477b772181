//! Starts a phase's actions, and sees them through.

use greenroom_model::units::{Metres, Ticks};

use super::Turn;
use crate::handles::{ActionIx, ActorIx};
use crate::program::{ActionKind, Dependency};
use crate::stage::{Order, Remaining, Status};
use crate::state::{ActionOutcome, ActionProgress, ActionState, ActiveAction, RunKey};

/// The result of updating an active action once.
pub(super) enum ActionUpdate {
    Unchanged,
    Changed,
    Done(ActionOutcome),
}

impl Turn<'_> {
    /// Updates each active action once, and returns whether any changed.
    pub(super) fn update_actions(&mut self, key: RunKey) -> bool {
        let (mut changed, mut position) = (false, 0);
        while position < self.run(key).active.len() {
            let update =
                self.change_action(key, position, |turn, active| turn.update_action(key, active));
            changed |= !matches!(update, ActionUpdate::Unchanged);
            match update {
                ActionUpdate::Done(_) => {}
                // The action's cutscene may have borrowed the actors of the actions that come next.
                ActionUpdate::Changed if self.borrowed_from(key).is_some() => break,
                _ => position += 1,
            }
        }
        changed
    }

    /// Changes the active action at a position, and ends it if it is then done.
    pub(super) fn change_action(
        &mut self,
        key: RunKey,
        position: usize,
        change: impl FnOnce(&mut Self, &mut ActiveAction) -> ActionUpdate,
    ) -> ActionUpdate {
        let mut active = self.run(key).active[position].clone();
        let (update, action) = (change(self, &mut active), active.action);
        self.run_mut(key).active[position] = active;
        if let ActionUpdate::Done(outcome) = update {
            self.end_actions(key, outcome, |other| other == action);
        }
        update
    }

    /// Cuts off the `chosen` actions as the scene moves on. A cutscene that one of them was waiting
    /// to show still gets its turn, just as one that is showing goes on.
    pub(super) fn cut_off(&mut self, key: RunKey, chosen: impl Fn(ActionIx) -> bool) {
        let actions = &self.scene(key).actions;
        let waiting = self.run(key).active.iter().filter_map(|active| {
            match (&actions[active.action].kind, active.progress.state) {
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
        self.end_actions(key, ActionOutcome::CutOff, chosen);
    }

    /// Ends the active actions that are `chosen`.
    pub(super) fn end_actions(
        &mut self,
        key: RunKey,
        outcome: ActionOutcome,
        chosen: impl Fn(ActionIx) -> bool,
    ) {
        let Some(run) = self.state.runs.get_mut(&key) else { return };
        for active in run.active.extract_if(.., |active| chosen(active.action)) {
            run.outcomes[active.action] = Some(outcome);
            if active.progress.state.is_offering() {
                run.shown.clear();
            }
            self.state.changes.insert(Dependency::Scene(key.scene));
            active.progress.ticket.into_iter().for_each(|ticket| self.stage.release(ticket));
        }
    }

    /// Holds or resumes a scene's orders. A line that is cut off starts over, ahead of the lines
    /// that were queued behind it. A choice is withdrawn, and offered again when the scene resumes.
    pub(super) fn freeze_actions(&mut self, key: RunKey, frozen: bool) {
        let Some(run) = self.state.runs.get_mut(&key) else { return };
        run.shown.clear();
        run.meeting.tickets.iter().for_each(|ticket| self.stage.hold(*ticket, frozen));
        for ActiveAction { progress, .. } in &mut run.active {
            match (progress.state, progress.ticket) {
                (ActionState::Speaking { .. }, Some(ticket)) if progress.left > Ticks::ZERO => {
                    self.stage.release(ticket);
                    *progress = ActionProgress {
                        state: ActionState::Queued { since: Ticks::ZERO },
                        ticket: None,
                        left: Ticks::ZERO,
                        ..*progress
                    };
                }
                (_, Some(ticket)) => self.stage.hold(ticket, frozen),
                (_, None) => {}
            }
        }
    }

    fn update_action(&mut self, key: RunKey, active: &mut ActiveAction) -> ActionUpdate {
        let action = &self.scene(key).actions[active.action];
        let actor = action.role.and_then(|role| self.run(key).cast[role]);
        let situation = actor.map(|actor| self.evaluator().situation(actor));
        if action.role.is_some()
            && situation.is_none_or(|situation| situation.dead || situation.disabled)
        {
            return ActionUpdate::Done(ActionOutcome::Absent);
        }
        match (&action.kind, actor, active.progress.state) {
            (ActionKind::Choice(choice), ..) => self.update_choice(key, active, choice),
            _ if active.progress.left > Ticks::ZERO => ActionUpdate::Unchanged,
            (ActionKind::Dialogue { .. }, Some(actor), _) => {
                self.update_dialogue(key, active, actor)
            }
            (_, _, ActionState::Before) if self.permits(action.when.as_ref(), key) => {
                self.start_action(key, &action.kind, actor, &mut active.progress)
            }
            (_, _, ActionState::Before) => ActionUpdate::Done(ActionOutcome::PassedOver),
            // The action waits for another cutscene, which will end, so this is no stall.
            (_, _, ActionState::Queued { .. }) if self.must_cutscene_wait() => {
                self.run_mut(key).counters.idle = Ticks::ZERO;
                ActionUpdate::Unchanged
            }
            (_, _, ActionState::Queued { .. }) => {
                self.start_action(key, &action.kind, actor, &mut active.progress)
            }
            (_, _, ActionState::Timed { .. }) => ActionUpdate::Done(ActionOutcome::Completed),
            (_, _, ActionState::Ordered { .. }) if action.can_complete => {
                self.update_package(key, &mut active.progress)
            }
            (
                _,
                _,
                ActionState::Ordered { .. }
                | ActionState::Looking
                | ActionState::Offering { .. }
                | ActionState::Showing { .. }
                | ActionState::Speaking { .. },
            ) => ActionUpdate::Unchanged,
        }
    }

    fn start_action(
        &mut self,
        key: RunKey,
        kind: &ActionKind,
        actor: Option<ActorIx>,
        progress: &mut ActionProgress,
    ) -> ActionUpdate {
        let (evaluator, context) = (self.evaluator(), self.context(key));
        let cast = |who| evaluator.actor(who, &context);
        let (state, order) = match (kind, actor) {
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
                None => return ActionUpdate::Done(ActionOutcome::Absent),
            },
            (ActionKind::Cutscene(_), _) if self.must_cutscene_wait() => {
                (ActionState::Queued { since: self.state.now }, None)
            }
            (&ActionKind::Cutscene(cutscene), _) => {
                if let Err(error) = self.play_cutscene(cutscene) {
                    self.fail(&error, context.instance);
                    return ActionUpdate::Done(ActionOutcome::PassedOver);
                }
                (ActionState::Showing { length: self.program.cutscenes[cutscene].duration }, None)
            }
            (ActionKind::Look(_) | ActionKind::Package(_), None)
            | (ActionKind::Dialogue { .. } | ActionKind::Choice(_), _) => {
                return ActionUpdate::Done(ActionOutcome::Absent);
            }
        };
        if let ActionState::Timed { length } | ActionState::Showing { length } = state {
            progress.left = length;
        }
        (progress.state, progress.ticket) = (state, order.map(|order| self.stage.order(order)));
        ActionUpdate::Changed
    }

    fn update_package(&mut self, key: RunKey, progress: &mut ActionProgress) -> ActionUpdate {
        let (ActionState::Ordered { extremes }, Some(ticket)) =
            (&mut progress.state, progress.ticket)
        else {
            return ActionUpdate::Unchanged;
        };
        match self.stage.status(ticket) {
            Status::Done => return ActionUpdate::Done(ActionOutcome::Completed),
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
                    self.run_mut(key).counters.idle = Ticks::ZERO;
                }
            }
        }
        ActionUpdate::Unchanged
    }
}
