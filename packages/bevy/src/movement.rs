//! Tells the game where each actor should go, and walks the actors that the game does not move.

use std::collections::HashMap;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;

use crate::packages::Aim;
use crate::places::{bearing, set_world_transform, world_transform};
use crate::{Actor, Axes, Greenroom, Held, InScene, Line, Look, Portrayal};

/// Where an actor should go. The game moves the actor there in its own way, and the plugin removes
/// this component when the actor is near enough or should stop.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Destination {
    /// The position in the world. It changes if the goal moves.
    pub position: Vec3,
    /// The id of the goal's map, if the actor is on another.
    pub other_map: Option<String>,
    /// The actor should run.
    pub run: bool,
}

/// The rotation in the world that a standing actor should turn to.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Heading(pub Quat);

/// Marks an actor who cannot reach its [`Destination`]. The game inserts it and removes it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NoPath;

/// Has the plugin move an actor to its [`Destination`] in a straight line, through any wall, and
/// turn it to its [`Heading`]. The actor does not change maps.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
pub struct WalkStraight {
    /// The metres that the actor walks in a second.
    pub walk_speed: f32,
    /// The metres that the actor runs in a second.
    pub run_speed: f32,
}

impl Default for WalkStraight {
    fn default() -> Self {
        Self { walk_speed: 1.4, run_speed: 4.0 }
    }
}

type Walker<'a> = (Entity, &'a WalkStraight, AnyOf<(&'a Destination, &'a Heading)>);

pub(crate) fn walk_straight(world: &mut World, walkers: &mut QueryState<Walker<'static>>) {
    let (axes, seconds) = (*world.resource::<Axes>(), world.resource::<Time>().delta_secs());
    let mut moves = Vec::new();
    for (entity, speeds, (destination, heading)) in walkers.iter(world) {
        let mut transform = world_transform(world, entity);
        if let Some(Destination { position, other_map: None, run }) = destination {
            let (from, to) = (transform, transform.with_translation(*position));
            let speed = if *run { speeds.run_speed } else { speeds.walk_speed };
            let stride = speed * seconds * axes.units_per_metre();
            transform.translation = from.translation.move_towards(*position, stride);
            if let Some(facing) = bearing(&axes.pose("", &from), &axes.pose("", &to)) {
                transform.rotation = axes.rotation(facing);
            }
        } else if let Some(Heading(rotation)) = heading {
            transform.rotation = *rotation;
        }
        moves.push((entity, transform));
    }
    for (entity, transform) in moves {
        set_world_transform(world, entity, transform);
    }
}

/// The components that the plugin keeps up to date on an actor.
#[derive(Default)]
struct Steering {
    destination: Option<Destination>,
    heading: Option<Heading>,
    in_scene: Option<InScene>,
    in_cutscene: bool,
}

type Steered =
    (With<Actor>, Or<(With<Destination>, With<Heading>, With<InScene>, With<Portrayal>)>);

/// Gives each actor the components that follow from its orders, and takes the others away.
pub(crate) fn steer(world: &mut World, steered: &mut QueryState<Entity, Steered>) {
    let mut wanted = world.get_resource().map(|game| steering(game, world)).unwrap_or_default();
    for entity in steered.iter(world) {
        wanted.entry(entity).or_default();
    }
    for (entity, steering) in wanted {
        set(world, entity, steering.destination);
        set(world, entity, steering.heading);
        set(world, entity, steering.in_scene);
        if !steering.in_cutscene {
            set::<Portrayal>(world, entity, None);
        }
    }
}

fn steering(game: &Greenroom, world: &World) -> HashMap<Entity, Steering> {
    let (stage, axes) = (game.view(world), *world.resource::<Axes>());
    let (locator, mut wanted) = (stage.locator, HashMap::<Entity, Steering>::new());
    for (actor, in_scene) in &stage.state.in_scene {
        if let Some(entity) = locator.entity(actor) {
            wanted.entry(entity).or_default().in_scene = Some(*in_scene);
        }
    }
    for (actor, order) in stage.controlling_packages() {
        let Some((entity, own)) = locator.entity(actor).zip(locator.actor(actor)) else { continue };
        let steering = wanted.entry(entity).or_default();
        match stage.aim(order) {
            Aim::Go { to, run, .. } => {
                let position = axes.moved(world_transform(world, entity), &to).translation;
                let other_map = (to.map != own.map).then_some(to.map);
                steering.destination = Some(Destination { position, other_map, run });
            }
            Aim::Stand { facing, .. } => {
                steering.heading = facing.map(|facing| Heading(axes.rotation(facing)));
            }
            Aim::Blocked | Aim::Done => {}
        }
    }
    for order in stage.orders().filter(|order| !order.contains::<Held>()) {
        let line = order.get::<Line>().map(|line| (&line.actor, &line.gaze));
        let look = order.get::<Look>().map(|look| (&look.actor, &look.gaze));
        let Some((actor, Some(gaze))) = line.or(look) else { continue };
        let Some((entity, own)) = locator.entity(actor).zip(locator.actor(actor)) else { continue };
        let facing = locator.place(&gaze.at, Some(&own)).and_then(|at| bearing(&own, &at));
        let steering = wanted.entry(entity).or_default();
        if let Some(facing) = facing.filter(|_| gaze.face && steering.destination.is_none()) {
            steering.heading = Some(Heading(axes.rotation(facing)));
        }
    }
    for entity in stage.cutscene_cast().filter_map(|actor| locator.entity(actor)) {
        let steering = wanted.entry(entity).or_default();
        (steering.heading, steering.in_cutscene) = (None, true);
    }
    wanted
}

/// Inserts, changes or removes a component. An equal value does not count as a change.
pub(crate) fn set<C>(world: &mut World, entity: Entity, value: Option<C>)
where
    C: Component<Mutability = Mutable> + PartialEq,
{
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    match (entity.get_mut::<C>(), value) {
        (Some(mut old), Some(new)) => _ = old.set_if_neq(new),
        (None, Some(new)) => _ = entity.insert(new),
        (Some(_), None) => _ = entity.remove::<C>(),
        (None, None) => {}
    }
}
