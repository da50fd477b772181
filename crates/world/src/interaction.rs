//! What the player can reach, to talk to it or to use it.

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::{FAR, Interactable, Place, REACH, ReachBlocker};
use greenroom_model::Doorway;

use crate::geometry::{Segment, TOLERANCE};
use crate::{Simulation, Spot, World};

/// A door or a lever may be set into a wall, so a wall this many metres from it is not in the way.
const WALL_DEPTH: f64 = 0.25;

impl World {
    /// Where something is. An actor who has not been spawned is nowhere.
    pub fn spot_of_target(&self, target: Interactable) -> Option<Spot> {
        let anywhere = self.static_world.fallback_map();
        match target {
            Interactable::Actor(actor) => self.locate(Place::Actor(actor), anywhere),
            Interactable::Marker(marker) => self.locate(Place::Marker(marker), anywhere),
            Interactable::Door(door) => self.static_world.doors[door].map(|door| door.spot),
        }
    }

    /// An actor can reach over a low wall, such as a counter.
    pub(crate) fn out_of_reach(
        &self,
        actor: ActorIx,
        target: Interactable,
    ) -> Option<ReachBlocker> {
        let ends = self.spot_of_target(Interactable::Actor(actor)).zip(self.spot_of_target(target));
        let Some((from, to)) = ends else { return Some(ReachBlocker::Distance(FAR)) };
        self.reach_blocker_between(from, to, target)
    }

    /// Whether an actor who stood at this spot could reach the target.
    pub fn can_reach_from(&self, from: Spot, target: Interactable) -> bool {
        let to = self.spot_of_target(target);
        to.is_some_and(|to| self.reach_blocker_between(from, to, target).is_none())
    }

    fn reach_blocker_between(
        &self,
        from: Spot,
        to: Spot,
        target: Interactable,
    ) -> Option<ReachBlocker> {
        if from.distance(to) > REACH + TOLERANCE {
            return Some(ReachBlocker::Distance(from.distance(to)));
        }
        let depth = match target {
            Interactable::Actor(_) => 0.0,
            Interactable::Door(door)
                if self.static_world.door(door).is_some_and(|own| own.span.is_some()) =>
            {
                Doorway::DEPTH
            }
            Interactable::Door(_) | Interactable::Marker(_) => WALL_DEPTH,
        };
        let line = Segment::new(from.at, to.at.move_towards(from.at, depth));
        self.static_world.walls(from.map).lies_across(line, false).then_some(ReachBlocker::Wall)
    }
}

impl Simulation {
    /// Whether the target is an actor for whom a talk would fire no trigger and concern no scene.
    pub fn has_nothing_to_say(&self, target: Interactable) -> bool {
        matches!(target, Interactable::Actor(actor) if !self.director.reacts_to_talk(actor, &self.world))
    }

    /// The nearest thing that the player can `interact` with: a living actor, a door that is locked
    /// or leads to a marker, or a marker whose use would fire a trigger. A stand-in does not count,
    /// since it is not on the map.
    /// An actor who has nothing to say comes after everything else.
    pub fn nearest_interactable(&self) -> Option<Interactable> {
        let (world, program) = (&self.world, self.director.program());
        let (player, body) = world.player().filter(|(_, body)| body.is_active())?;
        let others = world.unshrunk().filter(|(actor, other)| {
            *actor != player && other.is_active() && !program.stand_ins.contains(actor)
        });
        let layout = &world.static_world;
        let doors = layout
            .doors_of(body.spot.map)
            .filter(|(door, own)| own.to.is_some() || layout.is_locked(*door));
        let targets = (others.map(|(actor, _)| Interactable::Actor(actor)))
            .chain(doors.map(|(door, _)| Interactable::Door(door)))
            .chain(self.director.usable_markers(world).map(Interactable::Marker))
            .filter(|target| world.out_of_reach(player, *target).is_none());
        let distance =
            |target| world.spot_of_target(target).map_or(FAR, |to| body.spot.distance(to));
        let mut targets = Vec::from_iter(targets);
        targets.sort_by(|one, other| distance(*one).total_cmp(&distance(*other)));
        targets
            .iter()
            .find(|target| !self.has_nothing_to_say(**target))
            .or(targets.first())
            .copied()
    }
}
