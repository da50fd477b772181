//! The state of the world, and what can be seen of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, CharacterIx, MapIx};
use greenroom_director::stage::{Engagement, FAR, Place, Ticket};
use greenroom_director::{Comment, Dice, Event, Value};
use greenroom_model::definitions::{Character, Settings};
use greenroom_model::units::{Ticks, TimeOfDay};

use crate::body::AiState;
use crate::body_store::BodyStore;
use crate::cutscene::ActiveCutscene;
use crate::fights::Fights;
use crate::routine::RoutineDependency;
use crate::shrinking::ShrunkIndex;
use crate::sounds::Sounds;
use crate::static_world::{Pose, Spot, StaticWorld};
use crate::talk::TalkGap;
use crate::{Body, Can, Clock, Sound};

/// Everything in the preview's world that changes: the actors, the clock, fights, cans and sounds.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) static_world: Arc<StaticWorld>,
    pub(crate) dice: Dice,
    /// The opening quests and the preview are being started, before the first tick.
    pub(crate) is_opening: bool,
    pub(crate) now: Ticks,
    pub(crate) clock: Clock,
    pub(crate) bodies: BodyStore,
    pub(crate) shrunk_index: ShrunkIndex,
    pub(crate) fights: Fights,
    pub(crate) cans: Vec<Can>,
    /// The actor whom the player is talking to.
    pub(crate) talking: Option<ActorIx>,
    pub(crate) talk_gap: Option<TalkGap>,
    /// Each observer and target whose awareness is tracked because a condition names them.
    pub(crate) named_pairs: Arc<BTreeSet<[ActorIx; 2]>>,
    pub(crate) cutscene: Option<ActiveCutscene>,
    pub(crate) sounds: Sounds,
    pub(crate) tickets_issued: u32,
    /// The holder of each ticket that was issued before a patch changed that actor's index.
    pub(crate) moved_tickets: BTreeMap<Ticket, ActorIx>,
    /// The actors whom a scene has taken before they were spawned.
    pub(crate) unspawned_cast: BTreeMap<ActorIx, Engagement>,
    /// The actors who must choose their task again.
    pub(crate) dirty: Vec<ActorIx>,
    /// The last minute of the day that was reported to routines.
    pub(crate) last_minute: u16,
    /// The spawned actors whose routines have each dependency.
    pub(crate) spawned_dependents: BTreeMap<RoutineDependency, BTreeSet<ActorIx>>,
    /// The last value of each polled expression.
    pub(crate) answers: Arc<[Option<Value>]>,
    pub(crate) notifications: Vec<Notification>,
    /// The placeholder that is swapped in while an actor's AI state is borrowed.
    pub(crate) placeholder_ai: Option<Box<AiState>>,
}

/// Something that the director or the trace must still be told.
#[derive(Clone, Debug)]
pub(crate) enum Notification {
    Event(Event),
    /// A bark, for which the director chooses the words.
    Comment(ActorIx, Comment),
    PlayerLeft(MapIx),
}

impl World {
    /// A world with nobody in it, and no seed yet.
    pub(crate) fn empty(static_world: Arc<StaticWorld>, start: TimeOfDay) -> Self {
        let clock = Clock::new(start, static_world.program.settings.clock.speed);
        Self {
            static_world: static_world.clone(),
            dice: Dice::new(0),
            is_opening: false,
            now: Ticks::ZERO,
            clock,
            bodies: BodyStore::with_slots(static_world.placements.keys().len()),
            shrunk_index: ShrunkIndex::default(),
            fights: Fights::default(),
            cans: Vec::new(),
            talking: None,
            talk_gap: None,
            named_pairs: Arc::default(),
            answers: vec![None; static_world.polled.len()].into(),
            cutscene: None,
            sounds: Sounds::default(),
            tickets_issued: 0,
            moved_tickets: BTreeMap::new(),
            unspawned_cast: BTreeMap::new(),
            dirty: Vec::new(),
            last_minute: clock.time().minutes(),
            spawned_dependents: BTreeMap::new(),
            notifications: Vec::new(),
            placeholder_ai: None,
        }
    }

    /// Makes a body. Its random stream is seeded from the actor's id, so that adding or removing
    /// other actors does not change its draws.
    pub(crate) fn new_body(
        &self,
        actor: ActorIx,
        home: Pose,
        character: Option<CharacterIx>,
    ) -> Body {
        let dice = self.dice.named(self.static_world.program.names.actors.id(actor));
        let mut body = Body::new(home, character, dice);
        body.schedule_first_try(self.now, &self.settings().social);
        body
    }

    pub fn settings(&self) -> &Settings {
        &self.static_world.program.settings
    }

    pub fn now(&self) -> Ticks {
        self.now
    }

    pub fn static_world(&self) -> &Arc<StaticWorld> {
        &self.static_world
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The sounds that are playing, oldest first.
    pub fn sounds(&self) -> &[Sound] {
        &self.sounds.0
    }

    /// An actor's body, or `None` until the actor is spawned.
    pub fn body(&self, actor: ActorIx) -> Option<&Body> {
        self.bodies.get(actor)
    }

    pub(crate) fn body_mut(&mut self, actor: ActorIx) -> Option<&mut Body> {
        self.bodies.get_mut(actor)
    }

    /// Every actor, shrunk or not, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = (ActorIx, &Body)> {
        self.static_world.placements.keys().filter_map(|actor| Some((actor, self.body(actor)?)))
    }

    /// The unshrunk actors, in the order of their ids. Shrunk actors add no cost.
    pub fn unshrunk(&self) -> impl Iterator<Item = (ActorIx, &Body)> {
        self.bodies.unshrunk().iter().filter_map(|actor| Some((*actor, self.body(*actor)?)))
    }

    /// Visits each unshrunk actor. `visit` must not shrink or unshrink anyone.
    pub(crate) fn each_unshrunk(&mut self, mut visit: impl FnMut(&mut Self, ActorIx)) {
        for position in 0..self.bodies.unshrunk().len() {
            visit(self, self.bodies.unshrunk()[position]);
        }
    }

    pub fn player(&self) -> Option<(ActorIx, &Body)> {
        let player = self.static_world.program.player?;
        Some((player, self.body(player)?))
    }

    pub(crate) fn is_player(&self, actor: ActorIx) -> bool {
        self.static_world.program.player == Some(actor)
    }

    pub(crate) fn is_shrunk(&self, actor: ActorIx) -> bool {
        self.body(actor).is_some_and(Body::is_shrunk)
    }

    pub(crate) fn is_active(&self, actor: ActorIx) -> bool {
        self.body(actor).is_some_and(Body::is_active)
    }

    pub fn character_of(&self, body: &Body) -> &Character {
        &self.static_world.archetype(body.character).definition
    }

    /// The actor whom the player is talking to.
    pub fn talking(&self) -> Option<ActorIx> {
        self.talking
    }

    /// The actor's victim, or else its first attacker.
    pub fn opponent(&self, actor: ActorIx) -> Option<ActorIx> {
        self.fights.opponents(actor).next()
    }

    pub fn attacks(&self, attacker: ActorIx, victim: ActorIx) -> bool {
        self.fights.victim(attacker) == Some(victim)
    }

    /// Whether an actor attacks, is attacked, or shoots at a ghost.
    pub fn is_fighting(&self, actor: ActorIx) -> bool {
        self.opponent(actor).is_some() || self.shoots_at_a_ghost(actor)
    }

    /// Where a place is. A point that names no map is on `map`.
    pub fn locate(&self, place: Place, map: MapIx) -> Option<Spot> {
        match place {
            Place::Actor(actor) => self.body(actor).map(|body| self.spot_of(body)),
            Place::Marker(marker) => self.static_world.markers[marker].map(|pose| pose.spot),
            Place::Point { map: own, at } => Some(Spot { map: own.unwrap_or(map), at }),
        }
    }

    pub(crate) fn distance(&self, from: Place, to: Place) -> f64 {
        let [from, to] =
            if matches!(from, Place::Point { map: None, .. }) { [to, from] } else { [from, to] };
        let from = self.locate(from, self.static_world.fallback_map());
        from.and_then(|from| Some(from.distance(self.locate(to, from.map)?))).unwrap_or(FAR)
    }

    /// Moves an actor to a spot, together with its shrunk followers.
    pub(crate) fn relocate(&mut self, actor: ActorIx, to: Spot) {
        let Some(body) = self.bodies.get_mut(actor).filter(|body| body.spot != to) else { return };
        let from = body.spot;
        if body.is_shrunk() {
            self.reindex(actor, |body| body.spot = to);
        } else {
            body.spot = to;
        }
        let maps = &self.static_world.maps;
        if self.is_player(actor) && maps[from.map].interior != maps[to.map].interior {
            self.notifications.push(Notification::PlayerLeft(from.map));
        }
        if self.shrunk_index.has_followers() {
            self.bring_followers(actor);
        }
    }

    /// Queues an event about an actor, made from the actor's id.
    pub(crate) fn announce(&mut self, actor: ActorIx, event: impl FnOnce(Arc<str>) -> Event) {
        self.notifications.push(Notification::Event(event(
            self.static_world.program.names.actors.id(actor).clone(),
        )));
    }

    pub(crate) fn comment(&mut self, actor: ActorIx, comment: Comment) {
        self.notifications.push(Notification::Comment(actor, comment));
    }
}
