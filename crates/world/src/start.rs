//! Sets up a world. Most actors of a large project start far from the player, on a task that only
//! the hour decides. They are set up once, and all runs that start at that hour share them.

use std::sync::Arc;

use greenroom_director::handles::ActorIx;
use greenroom_director::{Dice, Director};
use greenroom_model::units::TimeOfDay;

use crate::shrinking::Shrunk;
use crate::{StaticWorld, World};

/// What the worlds of one project have in common at one hour, whatever their seed or preview.
#[derive(Debug)]
pub struct WorldStart {
    shared: World,
    /// The actors whom each world places for itself.
    others: Vec<ActorIx>,
}

impl WorldStart {
    /// Sets up the shared actors. `static_world` must not be a preview's.
    pub fn new(static_world: Arc<StaticWorld>, clock: TimeOfDay) -> Self {
        let static_world = static_world.reset();
        let mut shared = World::empty(static_world.clone(), clock);
        let is_shared = |actor: &ActorIx| {
            let character =
                static_world.placements[*actor].as_ref().and_then(|placed| placed.character);
            static_world.starts_shrunk(*actor)
                && static_world.routine(*actor, character).depends_only_on_the_hour()
        };
        let (far, others): (Vec<_>, Vec<_>) = static_world.placements.keys().partition(is_shared);
        // The player's position decides what is in range.
        static_world
            .program
            .player
            .into_iter()
            .for_each(|player| shared.place(player, Shrunk::default()));
        shared.dirty.clear();
        far.into_iter().for_each(|actor| shared.place(actor, Shrunk::shared()));
        shared.choose_tasks(&mut Director::new(static_world.program.clone(), 0), &mut Vec::new());
        static_world.program.player.into_iter().for_each(|player| _ = shared.bodies.remove(player));
        Self { shared, others }
    }

    /// Makes a world. `static_world` is the one that this start was made from, or a preview's copy
    /// of it.
    pub(crate) fn world(&self, static_world: Arc<StaticWorld>, seed: u64) -> World {
        self.world_with_dice(static_world, Dice::new(seed).named("actor"))
    }

    pub(crate) fn world_with_dice(&self, static_world: Arc<StaticWorld>, dice: Dice) -> World {
        let static_world = static_world.reset();
        let mut world = World {
            static_world: static_world.clone(),
            dice,
            is_opening: true,
            ..self.shared.clone()
        };
        world.bodies.make_room(static_world.placements.keys().len());
        for actor in self.others.iter().chain(&static_world.program.stand_ins) {
            world.place(*actor, Shrunk::default());
        }
        world
    }
}

impl StaticWorld {
    fn starts_shrunk(&self, actor: ActorIx) -> bool {
        let spot = |actor: ActorIx| Some(self.placements[actor].as_ref()?.pose.spot);
        let far = self.program.settings.shrinking.shrink_distance.0;
        let spots = self.program.player.and_then(spot).zip(spot(actor));
        spots.is_some_and(|(player, own)| player.distance(own) > far)
    }
}

impl World {
    /// Puts an actor where its map has it, and shrinks it with `shrunk` if that is out of range.
    fn place(&mut self, actor: ActorIx, shrunk: Shrunk) {
        let Some(placement) = &self.static_world.placements[actor] else { return };
        let mut body = self.new_body(actor, placement.pose, placement.character);
        body.disabled = placement.disabled;
        body.shrunk = self.static_world.starts_shrunk(actor).then_some(shrunk);
        self.shrunk_index.insert(actor, &body);
        self.bodies.insert(actor, body);
        self.dirty.push(actor);
    }
}
