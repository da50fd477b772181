//! Brings the two actors of a Dialogue event together before the event's scene plays, and again
//! before the scene resumes.

use greenroom_model::units::Ticks;

use super::Turn;
use crate::program::{Action, ActionKind};
use crate::stage::Order;
use crate::state::{MeetingOrders, RunKey};
use crate::{Pair, Reason};

impl Turn<'_> {
    /// The two actors of the Dialogue event that started a run.
    pub(super) fn conversation(&self, key: RunKey) -> Option<Pair> {
        let instance = self.instance_of(key).filter(|_| self.scene(key).begin_on_quest_start)?;
        self.state.instances.get(&instance)?.conversation
    }

    /// Sends the initiator toward the target, and stops the target.
    pub(super) fn call_meeting(&mut self, key: RunKey, pair: Pair) {
        self.close_meeting(key);
        let Pair { initiator, target } = pair;
        let orders = [
            Order::Converse { actor: initiator, with: target, approaches: true },
            Order::Converse { actor: target, with: initiator, approaches: false },
        ];
        let tickets = orders.map(|order| self.stage.order(order)).into();
        let run = self.run_mut(key);
        (run.meeting, run.counters.least_gap) =
            (MeetingOrders { gathering: Some(pair), tickets }, None);
    }

    /// Stops two actors who are coming together again, since the scene has a new cause to pause.
    pub(super) fn hold_meeting(&mut self, key: RunKey) {
        let Some(run) = self.state.runs.get_mut(&key) else { return };
        if run.counters.least_gap.take().is_some() {
            run.meeting.tickets.iter().for_each(|ticket| self.stage.hold(*ticket, true));
        }
    }

    /// Records how far apart the scene's own packages have put a conversation's two actors.
    pub(super) fn record_gap(&mut self, key: RunKey) {
        let moves =
            |action: &Action| matches!(&action.kind, ActionKind::Package(own) if own.moves());
        if self.scene(key).actions.iter().any(moves)
            && let Some(pair) = self.conversation(key)
        {
            self.run_mut(key).counters.playing_gap = self.gap(pair);
        }
    }

    /// The two actors who must meet again before a paused run resumes, if the pause separated them.
    pub(super) fn must_meet_again(&mut self, key: RunKey) -> Option<Pair> {
        let (pair, run) = (self.conversation(key)?, self.run(key));
        let (is_gathering, is_on_the_way) =
            (run.meeting.gathering.is_some(), run.counters.least_gap.is_some());
        let are_cast = pair.both().into_iter().all(|actor| run.cast.contains(&Some(actor)));
        let near = self.program.settings.social.greeting_distance.0;
        let allowed = run.counters.playing_gap.unwrap_or(0.0) + near;
        let are_parted = are_cast && self.gap(pair).is_none_or(|gap| gap > allowed);
        if !is_gathering && !are_parted {
            return None;
        }
        if !(is_gathering && is_on_the_way) {
            self.call_meeting(key, pair);
        }
        Some(pair)
    }

    /// How far the initiator is from the target, or `None` with no way there. It is 0 if one of
    /// them is dead or disabled, since the role's flags then say what the scene does.
    fn gap(&self, pair: Pair) -> Option<f64> {
        let is_absent = |actor| {
            let situation = self.evaluator().situation(actor);
            situation.dead || situation.disabled
        };
        if pair.both().into_iter().any(is_absent) {
            return Some(0.0);
        }
        self.stage.talking_distance(pair.initiator, pair.target)
    }

    fn is_near(&self, gap: Option<f64>) -> bool {
        gap.is_some_and(|gap| gap <= self.program.settings.social.greeting_distance.0)
    }

    /// Lets the run go on once the two are together. Ends it if there is no way between them, or if
    /// they have come no nearer for `approach_seconds`. Says whether it did either.
    pub(super) fn gather(&mut self, key: RunKey, pair: Pair) -> bool {
        let gap = self.gap(pair);
        if self.is_near(gap) {
            self.open_meeting(key);
            return true;
        }
        let patience = self.program.settings.social.approach_seconds.ticks();
        let counters = &mut self.run_mut(key).counters;
        if gap.is_some_and(|gap| counters.least_gap.is_none_or(|least| gap < least)) {
            (counters.least_gap, counters.idle) = (gap, Ticks::ZERO);
        }
        let gives_up = gap.is_none() || counters.idle > patience;
        if gives_up {
            self.end(key, Reason::CouldNotMeet.into());
        }
        gives_up
    }

    /// Ends the wait for the two actors. Each one who is in the cast stays where it is.
    pub(super) fn open_meeting(&mut self, key: RunKey) {
        let Some(Pair { initiator, target }) = self.run(key).meeting.gathering else { return };
        self.close_meeting(key);
        for (actor, with) in [(initiator, target), (target, initiator)] {
            if self.run(key).cast.contains(&Some(actor)) {
                let ticket = self.stage.order(Order::Converse { actor, with, approaches: false });
                self.run_mut(key).meeting.tickets.push(ticket);
            }
        }
    }

    pub(super) fn close_meeting(&mut self, key: RunKey) {
        let meeting = std::mem::take(&mut self.run_mut(key).meeting);
        meeting.tickets.into_iter().for_each(|ticket| self.stage.release(ticket));
    }
}
