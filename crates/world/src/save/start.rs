//! How the actors of a game start. A save leaves out every actor who is still just like that.

use std::fmt::{self, Write};
use std::sync::Arc;

use greenroom_director::handles::ActorIx;
use greenroom_director::{Dice, Director};
use typed_index_collections::TiVec;

use crate::{Body, Clock, StaticWorld, World, WorldStart};

/// The start of one game, in the form in which saves are compared with it.
#[derive(Debug)]
pub(crate) struct GameStart {
    /// Each actor's packed body, which is empty if no map places the actor.
    bodies: TiVec<ActorIx, Box<[u8]>>,
    /// A hash of everything in the project that decides where actors go.
    pub fingerprint: Dice,
}

fn packed(body: &Body) -> Box<[u8]> {
    postcard::to_allocvec(body).expect("a body is plain data").into()
}

impl GameStart {
    /// `world` is the one that [`World::at_the_start`] gave.
    pub fn of(world: &World) -> Self {
        let actors = world.static_world.placements.keys();
        Self {
            bodies: actors.map(|actor| world.body(actor).map(packed).unwrap_or_default()).collect(),
            fingerprint: world.static_world.fingerprint(),
        }
    }

    pub fn is_unchanged(&self, actor: ActorIx, body: &Body) -> bool {
        self.bodies[actor] == packed(body)
    }
}

impl World {
    /// The world of the game that has this seed and this clock, before any quest has started.
    pub(super) fn at_the_start(static_world: &Arc<StaticWorld>, dice: Dice, clock: Clock) -> Self {
        let start = WorldStart::new(static_world.clone(), clock.start());
        let mut world = start.world_with_dice(static_world.clone(), dice);
        let (mut director, mut trace) =
            (Director::new(static_world.program.clone(), 0), Vec::new());
        world.is_opening = false;
        world.choose_tasks(&mut director, &mut trace);
        world.shrink_and_unshrink();
        world.choose_tasks(&mut director, &mut trace);
        world
    }
}

/// Hashes the text that is written to it.
struct Hash(Dice);

impl Write for Hash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.named(text);
        Ok(())
    }
}

impl StaticWorld {
    /// A difference only makes actors choose their tasks and their paths again, so the hash need not
    /// be the same in another release.
    fn fingerprint(&self) -> Dice {
        let mut hash = Hash(Dice::new(0));
        let mut add = |part: &dyn fmt::Debug| _ = write!(hash, "{part:?}");
        add(&(&self.markers, &self.doors, &self.regions, &self.program.settings));
        for placement in self.placements.iter().filter_map(|(_, own)| own.as_ref()) {
            add(&(placement.pose, placement.character, placement.disabled));
            placement.routine.describe(&mut add);
        }
        for archetype in self.characters.iter() {
            add(&(archetype.definition.walk_speed, archetype.definition.run_speed));
            archetype.routine.describe(&mut add);
        }
        self.maps.keys().flat_map(|map| self.walls(map).sides()).for_each(|side| add(side));
        let director = Director::new(self.program.clone(), 0);
        let variables = self.program.names.variables.iter();
        variables.for_each(|(variable, _)| add(director.variable(variable)));
        hash.0
    }
}
