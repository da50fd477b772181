//! The state of the world, and what can be seen of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, CharacterIx, MapIx};
use greenroom_director::stage::{Engagement, FAR, Place};
use greenroom_director::{Comment, Dice, Event, Value};
use greenroom_model::definitions::{Character, Settings};
use greenroom_model::units::{Ticks, TimeOfDay};

use crate::body::Mind;
use crate::crowd::Crowd;
use crate::cutscene::ActiveCutscene;
use crate::fights::Fights;
use crate::routine::RoutineDependency;
use crate::shrinking::Outskirts;
use crate::sounds::Sounds;
use crate::static_world::{Pose, Spot, StaticWorld};
use crate::talk::TalkGap;
use crate::{Body, Can, Clock, Sound};

#[derive(Clone, Debug)]
pub struct World {
    pub(crate) layout: Arc<StaticWorld>,
    pub(crate) dice: Dice,
    /// The opening quests and the preview are being started, before the first tick.
    pub(crate) is_opening: bool,
    pub(crate) now: Ticks,
    pub(crate) clock: Clock,
    pub(crate) crowd: Crowd,
    pub(crate) outskirts: Outskirts,
    pub(crate) fights: Fights,
    pub(crate) cans: Vec<Can>,
    /// Whom the player talks to.
    pub(crate) talking: Option<ActorIx>,
    pub(crate) talk_gap: Option<TalkGap>,
    /// Each observer and target whose awareness is tracked because a condition names them.
    pub(crate) named_pairs: Arc<BTreeSet<[ActorIx; 2]>>,
    pub(crate) loan: Option<ActiveCutscene>,
    pub(crate) sounds: Sounds,
    pub(crate) tickets_issued: u32,
    /// Those whom a scene has taken before they have a body.
    pub(crate) unspawned_cast: BTreeMap<ActorIx, Engagement>,
    /// Those who are to choose their task again.
    pub(crate) undecided: Vec<ActorIx>,
    /// The last minute of the day that routines have heard of.
    pub(crate) stirred_at: u16,
    /// The spawned actors whose routines depend on each trigger.
    pub(crate) spawned_stirred_by: BTreeMap<RoutineDependency, BTreeSet<ActorIx>>,
    /// The last value of each of the layout's polled expressions.
    pub(crate) answers: Arc<[Option<Value>]>,
    pub(crate) news: Vec<News>,
    /// Stands in a body while its own mind is at work on the world.
    pub(crate) blank_mind: Option<Box<Mind>>,
}

/// What the director or the trace has yet to hear of.
#[derive(Clone, Debug)]
pub(crate) enum News {
    Event(Event),
    /// The director finds the words.
    Comment(ActorIx, Comment),
    PlayerLeft(MapIx),
}

impl World {
    /// A world with nobody in it, and no seed yet.
    pub(crate) fn empty(layout: Arc<StaticWorld>, start: TimeOfDay) -> Self {
        let clock = Clock::new(start, layout.program.settings.clock.speed);
        Self {
            layout: layout.clone(),
            dice: Dice::new(0),
            is_opening: false,
            now: Ticks::ZERO,
            clock,
            crowd: Crowd::with_seats(layout.placements.keys().len()),
            outskirts: Outskirts::default(),
            fights: Fights::default(),
            cans: Vec::new(),
            talking: None,
            talk_gap: None,
            named_pairs: Arc::default(),
            answers: vec![None; layout.polled.len()].into(),
            loan: None,
            sounds: Sounds::default(),
            tickets_issued: 0,
            unspawned_cast: BTreeMap::new(),
            undecided: Vec::new(),
            stirred_at: clock.time().minutes(),
            spawned_stirred_by: BTreeMap::new(),
            news: Vec::new(),
            blank_mind: None,
        }
    }

    /// Its stream is made from its id, so that no other actor's coming or going changes its draws.
    pub(crate) fn new_body(
        &self,
        actor: ActorIx,
        home: Pose,
        character: Option<CharacterIx>,
    ) -> Body {
        let dice = self.dice.named(self.layout.program.names.actors.id(actor));
        let mut body = Body::new(home, character, dice);
        body.expect_company(self.now, &self.settings().social);
        body
    }

    pub fn settings(&self) -> &Settings {
        &self.layout.program.settings
    }

    pub fn now(&self) -> Ticks {
        self.now
    }

    pub fn static_world(&self) -> &Arc<StaticWorld> {
        &self.layout
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// Oldest first.
    pub fn sounds(&self) -> &[Sound] {
        &self.sounds.0
    }

    /// `None` until it is spawned.
    pub fn body(&self, actor: ActorIx) -> Option<&Body> {
        self.crowd.get(actor)
    }

    pub(crate) fn body_mut(&mut self, actor: ActorIx) -> Option<&mut Body> {
        self.crowd.get_mut(actor)
    }

    /// Everyone, shrunk or not, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = (ActorIx, &Body)> {
        self.layout.placements.keys().filter_map(|actor| Some((actor, self.body(actor)?)))
    }

    /// In the order of their ids. The shrunk cost it nothing.
    pub fn unshrunk(&self) -> impl Iterator<Item = (ActorIx, &Body)> {
        self.crowd.unshrunk().iter().filter_map(|actor| Some((*actor, self.body(*actor)?)))
    }

    /// `visit` must not shrink or unshrink anyone.
    pub(crate) fn each_unshrunk(&mut self, mut visit: impl FnMut(&mut Self, ActorIx)) {
        for position in 0..self.crowd.unshrunk().len() {
            visit(self, self.crowd.unshrunk()[position]);
        }
    }

    pub fn player(&self) -> Option<(ActorIx, &Body)> {
        let player = self.layout.program.player?;
        Some((player, self.body(player)?))
    }

    pub(crate) fn is_player(&self, actor: ActorIx) -> bool {
        self.layout.program.player == Some(actor)
    }

    pub(crate) fn is_shrunk(&self, actor: ActorIx) -> bool {
        self.body(actor).is_some_and(Body::is_shrunk)
    }

    pub(crate) fn is_active(&self, actor: ActorIx) -> bool {
        self.body(actor).is_some_and(Body::is_active)
    }

    pub fn character_of(&self, body: &Body) -> &Character {
        &self.layout.archetype(body.character).traits
    }

    /// Whom the player talks to.
    pub fn talking(&self) -> Option<ActorIx> {
        self.talking
    }

    /// Whom it attacks, or else who attacks it.
    pub fn opponent(&self, actor: ActorIx) -> Option<ActorIx> {
        self.fights.opponents(actor).next()
    }

    pub fn attacks(&self, attacker: ActorIx, victim: ActorIx) -> bool {
        self.fights.victim(attacker) == Some(victim)
    }

    /// Whether it attacks, is attacked, or shoots at a ghost.
    pub fn is_fighting(&self, actor: ActorIx) -> bool {
        self.opponent(actor).is_some() || self.shoots_at_a_ghost(actor)
    }

    /// Where a place is. A point that names no map is on `map`.
    pub fn locate(&self, place: Place, map: MapIx) -> Option<Spot> {
        match place {
            Place::Actor(actor) => self.body(actor).map(|body| self.spot_of(body)),
            Place::Marker(marker) => self.layout.markers[marker].map(|pose| pose.spot),
            Place::Point { map: own, at } => Some(Spot { map: own.unwrap_or(map), at }),
        }
    }

    pub(crate) fn distance(&self, from: Place, to: Place) -> f64 {
        let [from, to] =
            if matches!(from, Place::Point { map: None, .. }) { [to, from] } else { [from, to] };
        let from = self.locate(from, self.layout.fallback_map());
        from.and_then(|from| Some(from.distance(self.locate(to, from.map)?))).unwrap_or(FAR)
    }

    /// Puts an actor somewhere, however it gets there, and with it the shrunk who follow it.
    pub(crate) fn relocate(&mut self, actor: ActorIx, to: Spot) {
        let Some(body) = self.crowd.get_mut(actor).filter(|body| body.spot != to) else { return };
        let from = body.spot;
        if body.is_shrunk() {
            self.reindex(actor, |body| body.spot = to);
        } else {
            body.spot = to;
        }
        let maps = &self.layout.maps;
        if self.is_player(actor) && maps[from.map].interior != maps[to.map].interior {
            self.news.push(News::PlayerLeft(from.map));
        }
        if self.outskirts.has_followers() {
            self.bring_followers(actor);
        }
    }

    /// Notes an event about an actor, made from its id.
    pub(crate) fn announce(&mut self, actor: ActorIx, event: impl FnOnce(Arc<str>) -> Event) {
        self.news.push(News::Event(event(self.layout.program.names.actors.id(actor).clone())));
    }

    pub(crate) fn comment(&mut self, actor: ActorIx, comment: Comment) {
        self.news.push(News::Comment(actor, comment));
    }
}
