//! The player's talk with an actor, which ends when the player walks away.

use greenroom_director::handles::ActorIx;
use greenroom_director::relink;
use serde::{Deserialize, Serialize};

use crate::World;
use crate::geometry::TOLERANCE;

/// A talk ends when the two are this many metres further apart than when it began.
const WALKED_AWAY: f64 = 5.0;

/// How far apart the two were when the talk began.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TalkGap {
    metres: f64,
    /// The metres are those of the walk through doors.
    across_maps: bool,
}

relink!(struct TalkGap { metres, across_maps });

impl World {
    pub(crate) fn begin_talk(&mut self, actor: ActorIx) {
        (self.talking, self.talk_gap) = (Some(actor), None);
        self.unshrink(actor);
        self.end_talk_if_left();
    }

    pub(crate) fn end_talk_if_left(&mut self) {
        let other = self.talking.and_then(|actor| self.body(actor));
        let Some(((_, player), other)) = self.player().zip(other) else { return };
        let (from, to) = (player.spot, other.spot);
        let across_maps = self.talk_gap.map_or(from.map != to.map, |gap| gap.across_maps);
        let by_doors = (across_maps && from.map != to.map)
            .then(|| self.static_world.walking_distance(from, to));
        let metres = by_doors.flatten().unwrap_or(from.distance(to));
        let began = self.talk_gap.get_or_insert(TalkGap { metres, across_maps });
        if metres >= began.metres + WALKED_AWAY - TOLERANCE {
            self.talking = None;
        }
    }
}
