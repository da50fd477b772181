//! Measures how far an escorted actor lags behind its escort.

use greenroom_director::stage::FAR;

use crate::static_world::StaticWorld;
use crate::{LockStamp, Spot};

/// The last measured lag, which is cached because it takes three path searches.
#[derive(Clone, Debug)]
pub(crate) struct EscortLag {
    /// The spots of the escort, the escorted actor and the goal.
    spots: [Spot; 3],
    locks: LockStamp,
    pub metres: f64,
}

impl EscortLag {
    /// Measures the lag along the escort's path. The lag is negative if the escorted actor is
    /// ahead.
    pub fn measure(
        last: Option<Box<Self>>,
        static_world: &StaticWorld,
        spots: [Spot; 3],
    ) -> Box<Self> {
        let locks = static_world.lock_stamp();
        last.filter(|last| last.spots == spots && last.locks == locks).unwrap_or_else(|| {
            let [escort, escorted, goal] = spots;
            // A door may lead only one way.
            let walk = |from: Spot, to| {
                let metres = static_world
                    .walking_distance(from, to)
                    .or_else(|| static_world.walking_distance(to, from));
                metres.unwrap_or(from.distance(to))
            };
            let (own, theirs, apart) =
                (walk(escort, goal), walk(escorted, goal), walk(escorted, escort));
            // The three walks make a triangle, and this projects one side of it on the escort's.
            // Unlike the difference in distance to go, it counts one who is past the goal as ahead.
            let behind = (theirs * theirs - own * own - apart * apart) / (2.0 * own);
            let is_cut_off = apart >= FAR;
            Box::new(Self {
                spots,
                locks,
                metres: if is_cut_off { apart } else { behind.min(apart) },
            })
        })
    }
}
