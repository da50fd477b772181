//! Measures how near a guard comes to seeing the player.

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::Interactable;
use greenroom_world::{Spot, World};

use super::CloseCall;
use super::start::Start;

/// The distance to spare is measured in steps of this many metres.
const STEP: f64 = 0.1;

/// The guard's chance of seeing the player at this moment, if that is a closer call than `record`.
/// The guard sees the player when its score is above `seen_above`.
pub(super) fn nearer_than(
    record: Option<&CloseCall>,
    guard: ActorIx,
    seen_above: f64,
    world: &World,
    start: &Start<'_>,
) -> Option<CloseCall> {
    let (body, player) = (world.body(guard)?, world.body(start.player)?);
    if guard == start.player || !world.character_of(body).hostile {
        return None;
    }
    let terms = world.score(guard, start.player).terms.ok()?;
    // The rounded score would not do, since it makes every near miss exactly 0.
    let score = terms.sum();
    if record.is_some_and(|call| score - seen_above <= call.score - call.seen_above) {
        return None;
    }
    let would_see = |metres: &f64| {
        let nearer = Spot { at: player.spot.at.move_towards(body.spot.at, *metres), ..player.spot };
        world.score_target(guard, &world.player_as_target_at(nearer)).total > seen_above
    };
    let steps = (player.spot.distance(body.spot) / STEP).ceil() as u32;
    Some(CloseCall {
        guard: start.symbol(Interactable::Actor(guard)),
        at: world.now(),
        location: start.location(player.spot),
        guard_at: body.spot.at,
        is_in_sight: terms.sight > 0.0,
        metres_to_spare: (1..steps).map(|step| f64::from(step) * STEP).find(would_see),
        score,
        seen_above,
    })
}
