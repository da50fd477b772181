//! How far behind an escort the one whom it leads is.

use greenroom_director::stage::FAR;

use crate::Spot;
use crate::static_world::StaticWorld;

/// The last measure, kept because it takes three path searches.
#[derive(Clone, Debug)]
pub(crate) struct Lag {
    /// The escort, the one whom it leads, and the goal.
    spots: [Spot; 3],
    pub metres: f64,
}

impl Lag {
    /// The metres are along the escort's path, and negative for one who is ahead.
    pub fn measure(last: Option<Box<Self>>, layout: &StaticWorld, spots: [Spot; 3]) -> Box<Self> {
        last.filter(|last| last.spots == spots).unwrap_or_else(|| {
            let [escort, charge, goal] = spots;
            // A door may lead only one way.
            let walk = |from: Spot, to| {
                let metres =
                    layout.walking_distance(from, to).or_else(|| layout.walking_distance(to, from));
                metres.unwrap_or(from.distance(to))
            };
            let (own, theirs, apart) =
                (walk(escort, goal), walk(charge, goal), walk(charge, escort));
            // The three walks make a triangle, and this projects one side of it on the escort's.
            // Unlike the difference in distance to go, it counts one who is past the goal as ahead.
            let behind = (theirs * theirs - own * own - apart * apart) / (2.0 * own);
            let is_cut_off = apart >= FAR;
            Box::new(Self { spots, metres: if is_cut_off { apart } else { behind.min(apart) } })
        })
    }
}
