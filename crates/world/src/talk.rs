//! The player's talk with an actor, which ends when the player walks away.

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::FAR;

use crate::World;
use crate::geometry::SLACK;

/// A talk ends when the two are this many metres further apart than when it began.
const WALKED_AWAY: f64 = 5.0;

impl World {
    pub(crate) fn begin_talk(&mut self, actor: ActorIx) {
        (self.talking, self.talk_began_at) = (Some(actor), None);
        self.unshrink(actor);
        self.end_talk_if_left();
    }

    /// A talk that began across maps is measured from when the two are first on one map.
    pub(crate) fn end_talk_if_left(&mut self) {
        let other = self.talking.and_then(|actor| self.body(actor));
        let Some(((_, player), other)) = self.player().zip(other) else { return };
        let gap = player.spot.distance(other.spot);
        self.talk_began_at = self.talk_began_at.or((gap < FAR).then_some(gap));
        if self.talk_began_at.is_some_and(|began_at| gap >= began_at + WALKED_AWAY - SLACK) {
            self.talking = None;
        }
    }
}
