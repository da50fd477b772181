//! The components that make an entity an actor or a marker, and the index of their ids.

use std::collections::{BTreeSet, HashMap};

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Greenroom;

/// Makes an entity the actor with this id. The actor whose id is `player` is the player.
///
/// An id that the project does not have adds an actor of the game's own, whose name is the entity's
/// `Name`. An actor counts as disabled while it has no entity, or has Bevy's `Disabled`.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = Self::inserted, on_discard = Self::discarded)]
#[require(Transform)]
#[reflect(Component)]
pub struct Actor(pub String);

impl Actor {
    /// The id of the player's actor.
    pub const PLAYER: &str = "player";

    /// The actor with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    fn inserted(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let Some(Self(id)) = world.get::<Self>(entity).cloned() else { return };
        let name = name_of(&world, entity);
        // The director learns of the actor at once, so that a command can name the actor. It is told
        // again before the next step, which reports any error and finds a `Name` that came later.
        if let Some(mut game) = world.get_resource_mut::<Greenroom>() {
            _ = game.introduce(&id, &name);
        }
        if let Some(mut ids) = world.get_resource_mut::<Ids>() {
            ids.actors.add(&id, entity);
            ids.changed_actors.insert(id);
        }
    }

    fn discarded(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let Some(Self(id)) = world.get::<Self>(entity).cloned() else { return };
        if let Some(mut ids) = world.get_resource_mut::<Ids>() {
            ids.actors.remove(&id, entity);
            ids.changed_actors.insert(id);
        }
    }
}

/// The name of one of the game's own actors. One with an empty name goes by the name of its role.
pub(crate) fn name_of(world: &World, entity: Entity) -> String {
    world.get::<Name>(entity).map_or("", Name::as_str).to_owned()
}

/// Puts the marker with this id, such as `tollgate.gate`, where the entity is. A marker that has no
/// entity is where the project's map has it.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = Self::inserted, on_discard = Self::discarded)]
#[require(Transform)]
#[reflect(Component)]
pub struct Marker(pub String);

impl Marker {
    /// The marker with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    fn inserted(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let Some(Self(id)) = world.get::<Self>(entity).cloned() else { return };
        if let Some(mut ids) = world.get_resource_mut::<Ids>() {
            ids.markers.add(&id, entity);
        }
    }

    fn discarded(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let Some(Self(id)) = world.get::<Self>(entity).cloned() else { return };
        if let Some(mut ids) = world.get_resource_mut::<Ids>() {
            ids.markers.remove(&id, entity);
        }
    }
}

/// Finds the entity of an actor or a marker. If several entities have one id, the newest counts.
#[derive(Resource, Debug, Default)]
pub struct Ids {
    actors: Index,
    markers: Index,
    /// The actors that have come or gone since the last step.
    pub(crate) changed_actors: BTreeSet<String>,
}

impl Ids {
    /// The entity of an actor.
    pub fn actor(&self, id: &str) -> Option<Entity> {
        self.actors.get(id)
    }

    /// The entity of a marker, given as `map.marker`.
    pub fn marker(&self, id: &str) -> Option<Entity> {
        self.markers.get(id)
    }

    /// Has every actor that has an entity made known to a new director.
    pub(crate) fn introduce_all_again(&mut self) {
        self.changed_actors.extend(self.actors.0.keys().cloned());
    }
}

/// The entities that have each id, oldest first. Two have one while a level replaces another.
#[derive(Debug, Default)]
struct Index(HashMap<String, Vec<Entity>>);

impl Index {
    fn get(&self, id: &str) -> Option<Entity> {
        self.0.get(id)?.last().copied()
    }

    fn add(&mut self, id: &str, entity: Entity) {
        self.0.entry(id.to_owned()).or_default().push(entity);
    }

    fn remove(&mut self, id: &str, entity: Entity) {
        let Some(entities) = self.0.get_mut(id) else { return };
        entities.retain(|other| *other != entity);
        if entities.is_empty() {
            self.0.remove(id);
        }
    }
}

/// The id of the project's map that an actor is on. An actor without this is on the player's map,
/// and a player without it is on the map where the project places the player.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct OnMap(pub String);

/// The id of the character that an actor is made from. The command `spawn` makes an entity with
/// this component, so observe it to give that entity a body.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Character(pub String);

/// Marks an actor who has been killed. The command `kill` inserts it, and so may the game.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Dead;

/// Marks an actor who attacks or is attacked. The game inserts it, and scenes respond.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Fighting;

/// Marks an actor who sees others fight. The game inserts it, and scenes respond.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct SeesFight;

/// Marks an actor who is alerted. The game inserts it, and scenes respond.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Alerted;

/// Marks an actor whom a scene has taken. The game's own AI should leave the actor alone.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InScene {
    /// The actor keeps to its part, however alerted it is.
    pub ignores_alerts: bool,
}

/// How a member of a cutscene's cast looks. The cutscene also sets the actor's `Transform`.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Portrayal {
    /// The actor can be seen.
    pub visible: bool,
    /// The actor is walking.
    pub walking: bool,
    /// The animation that the actor plays.
    pub clip: Option<String>,
}
