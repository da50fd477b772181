//! Phase 0: the two actors of a Dialogue event come together before its scene plays.

use super::Turn;
use crate::Pair;
use crate::stage::{Answer, Order, Place, Query};
use crate::state::{Meeting, RunKey};

impl Turn<'_> {
    /// The initiator sets off, and the target stops.
    pub(super) fn call_meeting(&mut self, key: RunKey, pair: Pair) {
        let Pair { initiator, target } = pair;
        let orders = [
            Order::Converse { actor: initiator, with: target, approaches: true },
            Order::Converse { actor: target, with: initiator, approaches: false },
        ];
        let tickets = orders.map(|order| self.stage.order(order)).into();
        self.run_mut(key).meeting = Meeting { gathering: Some(pair), tickets };
    }

    /// Whether they are near enough, or one of them cannot come at all.
    pub(super) fn has_gathered(&self, pair: Pair) -> bool {
        let is_absent = |actor| {
            let situation = self.stage.situation(actor);
            situation.dead || situation.disabled
        };
        let [from, to] = pair.both().map(Place::Actor);
        let near = self.program.settings.social.greeting_distance.0;
        let gap = self.stage.ask(&Query::Distance(from, to));
        !matches!(gap, Ok(Answer::Number(gap)) if gap > near)
            || pair.both().into_iter().any(is_absent)
    }

    /// Ends phase 0. Those of the two who are in the cast stay where they are.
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
