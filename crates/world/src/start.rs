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
    /// `layout` must not be a preview's.
    pub fn new(layout: Arc<StaticWorld>, clock: TimeOfDay) -> Self {
        let mut shared = World::empty(layout.clone(), clock);
        let is_shared = |actor: &ActorIx| {
            let character = layout.placements[*actor].as_ref().and_then(|placed| placed.character);
            layout.starts_shrunk(*actor)
                && layout.routine(*actor, character).depends_only_on_the_hour()
        };
        let (far, others): (Vec<_>, Vec<_>) = layout.placements.keys().partition(is_shared);
        // The player says what is in range.
        layout
            .program
            .player
            .into_iter()
            .for_each(|player| shared.place(player, Shrunk::default()));
        shared.undecided.clear();
        far.into_iter().for_each(|actor| shared.place(actor, Shrunk::shared()));
        shared.choose_tasks(&mut Director::new(layout.program.clone(), 0), &mut Vec::new());
        layout.program.player.into_iter().for_each(|player| _ = shared.crowd.remove(player));
        Self { shared, others }
    }

    /// `layout` is the one that this was made from, or a preview's layout made from that.
    pub(crate) fn world(&self, layout: Arc<StaticWorld>, seed: u64) -> World {
        let dice = Dice::new(seed).named("actor");
        let mut world =
            World { layout: layout.clone(), dice, is_opening: true, ..self.shared.clone() };
        world.crowd.make_room(layout.placements.keys().len());
        for actor in self.others.iter().chain(&layout.program.stand_ins) {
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
        let Some(placement) = &self.layout.placements[actor] else { return };
        let mut body = self.new_body(actor, placement.pose, placement.character);
        body.disabled = placement.disabled;
        body.shrunk = self.layout.starts_shrunk(actor).then_some(shrunk);
        self.outskirts.insert(actor, &body);
        self.crowd.insert(actor, body);
        self.undecided.push(actor);
    }
}
