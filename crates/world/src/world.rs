//! The state of the world, and what can be seen of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_director::Dice;
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_director::stage::{FAR, Place};
use greenroom_model::definitions::Character;
use greenroom_model::units::TimeOfDay;
use typed_index_collections::TiVec;

use crate::geometry::{Segment, is_in_cone};
use crate::layout::{Layout, Placement, Spot};
use crate::{Body, Clock};

#[derive(Clone, Debug)]
pub struct World {
    pub(crate) layout: Arc<Layout>,
    pub(crate) dice: Dice,
    pub(crate) clock: Clock,
    /// `None` until it is spawned.
    pub(crate) bodies: TiVec<ActorIx, Option<Body>>,
    /// Each attacker, and whom it attacks.
    pub(crate) fights: BTreeMap<ActorIx, ActorIx>,
    /// Whom the player talks to.
    pub(crate) talking: Option<ActorIx>,
    pub(crate) tickets_issued: u32,
    /// The maps that the player has left, for the director to hear of.
    pub(crate) departures: Vec<MapIx>,
}

impl World {
    pub(crate) fn new(layout: Arc<Layout>, seed: u64, start: TimeOfDay) -> Self {
        let mut world = Self {
            dice: Dice::new(seed).named("actor"),
            clock: Clock::new(start, layout.program.settings.clock.speed),
            bodies: TiVec::new(),
            fights: BTreeMap::new(),
            talking: None,
            tickets_issued: 0,
            departures: Vec::new(),
            layout,
        };
        let body = |actor, placement: &Placement| Body {
            disabled: placement.disabled,
            ..Body::new(placement.pose, placement.character, world.dice_of(actor))
        };
        let placements = world.layout.placements.iter_enumerated();
        let bodies =
            placements.map(|(actor, placement)| Some(body(actor, placement.as_ref()?))).collect();
        world.bodies = bodies;
        world
    }

    /// Made from its id, so that no other actor's coming or going changes its draws.
    pub(crate) fn dice_of(&self, actor: ActorIx) -> Dice {
        self.dice.named(self.layout.program.names.actors.id(actor))
    }

    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn body(&self, actor: ActorIx) -> Option<&Body> {
        self.bodies[actor].as_ref()
    }

    pub(crate) fn body_mut(&mut self, actor: ActorIx) -> Option<&mut Body> {
        self.bodies[actor].as_mut()
    }

    pub fn bodies(&self) -> impl Iterator<Item = (ActorIx, &Body)> {
        self.bodies.iter_enumerated().filter_map(|(actor, body)| Some((actor, body.as_ref()?)))
    }

    pub(crate) fn is_active(&self, actor: ActorIx) -> bool {
        self.body(actor).is_some_and(Body::is_active)
    }

    pub fn traits(&self, body: &Body) -> &Character {
        &self.layout.nature(body.character).traits
    }

    /// Whom the player talks to.
    pub fn talking(&self) -> Option<ActorIx> {
        self.talking
    }

    /// Whom it attacks, or else who attacks it.
    pub fn opponent(&self, actor: ActorIx) -> Option<ActorIx> {
        let attacker = || {
            self.fights.iter().find(|(_, victim)| **victim == actor).map(|(attacker, _)| *attacker)
        };
        self.fights.get(&actor).copied().or_else(attacker)
    }

    /// Where a place is. A point that names no map is on `map`.
    pub fn locate(&self, place: Place, map: MapIx) -> Option<Spot> {
        match place {
            Place::Actor(actor) => self.body(actor).map(|body| body.spot),
            Place::Marker(marker) => self.layout.markers[marker].map(|pose| pose.spot),
            Place::Point { map: own, at } => Some(Spot { map: own.unwrap_or(map), at }),
        }
    }

    pub(crate) fn distance(&self, from: Place, to: Place) -> f64 {
        let [from, to] =
            if matches!(from, Place::Point { map: None, .. }) { [to, from] } else { [from, to] };
        let from = self.locate(from, self.layout.empty_stage());
        from.and_then(|from| Some(from.distance(self.locate(to, from.map)?))).unwrap_or(FAR)
    }

    /// Puts an actor somewhere, however it gets there.
    pub(crate) fn relocate(&mut self, actor: ActorIx, to: Spot) {
        let Some(body) = self.bodies[actor].as_mut() else { return };
        let from = std::mem::replace(&mut body.spot, to).map;
        let maps = &self.layout.maps;
        if Some(actor) == self.layout.program.player && maps[from].interior != maps[to.map].interior
        {
            self.departures.push(from);
        }
    }

    /// Whether the target is in range, in the observer's view cone, and behind no wall.
    pub(crate) fn can_see(&self, observer: &Body, target: &Body) -> bool {
        let (ground, settings) =
            (&self.layout.maps[observer.spot.map], &self.layout.program.settings.detection);
        let range =
            settings.max_distance.0 * if ground.interior { 1.0 } else { settings.exterior_mult };
        let line = Segment::new(observer.spot.at, target.spot.at);
        observer.is_active()
            && observer.posture != greenroom_director::stage::Posture::Asleep
            && observer.spot.distance(target.spot) <= range
            && is_in_cone(observer.facing, self.traits(observer).view_degrees, line.vector())
            && !ground.walls.lies_across(line, target.sneaking)
    }

    pub(crate) fn sees_fight(&self, actor: ActorIx) -> bool {
        let Some(observer) = self.body(actor) else { return false };
        let others = self
            .fights
            .iter()
            .filter(|(attacker, victim)| ![**attacker, **victim].contains(&actor));
        let mut fighters = others
            .flat_map(|(attacker, victim)| [attacker, victim])
            .filter_map(|fighter| self.body(*fighter));
        fighters.any(|fighter| self.can_see(observer, fighter))
    }
}
