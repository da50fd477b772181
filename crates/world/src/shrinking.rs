//! Actors far from the player run no AI, and are wherever their task points.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use greenroom_director::Event;
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_director::stage::{Package, Place, Posture};
use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};

use crate::body::Bidding;
use crate::fights::paired_with;
use crate::{Body, Gait, Spot, World};

/// The side of a cell of the outskirts, in metres.
const CELL: f64 = 32.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shrunk {
    visuals_until: Ticks,
    /// A command put it where it is, and there it stays until its task changes.
    pub is_pinned: bool,
    /// It is wherever this actor is.
    leader: Option<ActorIx>,
}

type Cell = (MapIx, i32, i32);

fn cell(map: MapIx, at: DVec2) -> Cell {
    let cell = (at / CELL).floor().as_ivec2();
    (map, cell.x, cell.y)
}

/// Where the shrunk are. Clones of a world share it, cell by cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outskirts {
    cells: Arc<BTreeMap<Cell, Arc<BTreeMap<ActorIx, DVec2>>>>,
    /// Each leader, and a shrunk actor who follows it.
    followers: Arc<BTreeSet<(ActorIx, ActorIx)>>,
    /// Nobody here is within reach of a player on this spot.
    searched_from: Option<Spot>,
}

impl Outskirts {
    pub fn insert(&mut self, actor: ActorIx, spot: Spot) {
        let members = Arc::make_mut(&mut self.cells).entry(cell(spot.map, spot.at)).or_default();
        Arc::make_mut(members).insert(actor, spot.at);
        self.searched_from = None;
    }

    pub fn remove(&mut self, actor: ActorIx, spot: Spot) {
        let (cells, cell) = (Arc::make_mut(&mut self.cells), cell(spot.map, spot.at));
        let Some(members) = cells.get_mut(&cell).map(Arc::make_mut) else { return };
        members.remove(&actor);
        if members.is_empty() {
            cells.remove(&cell);
        }
    }

    /// Takes in a body as it was saved, if it is shrunk.
    pub fn admit(&mut self, actor: ActorIx, body: &Body) {
        let Some(Shrunk { leader, .. }) = body.shrunk else { return };
        self.insert(actor, body.spot);
        Arc::make_mut(&mut self.followers).extend(leader.map(|leader| (leader, actor)));
    }

    pub fn followers(&self, leader: ActorIx) -> impl Iterator<Item = ActorIx> {
        paired_with(&self.followers, leader)
    }

    /// In the order of their ids.
    fn nearer_than(&self, radius: f64, centre: Spot) -> Vec<ActorIx> {
        let (low, high) =
            (cell(centre.map, centre.at - radius), cell(centre.map, centre.at + radius));
        let cells =
            self.cells.range(low..=high).filter(|((.., y), _)| (low.2..=high.2).contains(y));
        let members = cells.flat_map(|(_, members)| members.iter());
        let near = members.filter(|(_, at)| at.distance_squared(centre.at) < radius * radius);
        let mut actors: Vec<_> = near.map(|(actor, _)| *actor).collect();
        actors.sort_unstable();
        actors
    }
}

impl World {
    /// Whether its visuals are there: they outlast its shrinking by `unload_seconds`.
    pub fn has_visuals(&self, body: &Body) -> bool {
        body.shrunk.is_none_or(|shrunk| self.now < shrunk.visuals_until)
    }

    /// Shrinks those who are too far from the player, and brings back those who are near.
    pub(crate) fn shrink_and_unshrink(&mut self) {
        let Some(hero) = self.player().map(|(_, body)| body.spot) else { return };
        let settings = &self.settings().shrinking;
        let far = settings.shrink_distance.0;
        let near = settings.unshrink_distance.0.min(far);
        let leaves = |body: &Body| body.spot.distance(hero) > far && !body.has_a_part();
        let leaving = self.crowd.those(leaves);
        leaving.into_iter().for_each(|actor| self.shrink(actor));
        if self.outskirts.searched_from.replace(hero) != Some(hero) {
            self.outskirts
                .nearer_than(near, hero)
                .into_iter()
                .for_each(|actor| self.unshrink(actor));
        }
    }

    fn shrink(&mut self, actor: ActorIx) {
        self.end_approach(actor);
        self.forget_everyone(actor);
        self.calm_down(actor);
        let Some(mut body) = self.crowd.remove(actor) else { return };
        let visuals_until = self.now + self.settings().shrinking.unload_seconds.ticks();
        body.shrunk = Some(Shrunk { visuals_until, ..Shrunk::default() });
        (body.gait, body.bark) = (Gait::Still, None);
        let errand = body.mind.order.take_if(|order| matches!(order, Bidding::Go(_)));
        self.outskirts.insert(actor, body.spot);
        self.crowd.insert(actor, body);
        self.announce(actor, |actor| Event::Shrunk { actor });
        match errand {
            Some(Bidding::Go(errand)) if let Package::Travel { to, .. } = errand.package => {
                self.pin(actor, to)
            }
            _ => self.begin_task(actor),
        }
    }

    /// Does nothing to one who is not shrunk.
    pub(crate) fn unshrink(&mut self, actor: ActorIx) {
        if !self.is_shrunk(actor) {
            return;
        }
        self.lead(actor, None);
        let Some(mut body) = self.crowd.remove(actor) else { return };
        self.outskirts.remove(actor, body.spot);
        body.shrunk = None;
        body.expect_company(self.now, &self.settings().social);
        self.crowd.insert(actor, body);
        self.undecided.push(actor);
        self.announce(actor, |actor| Event::Unshrunk { actor });
    }

    /// Puts a shrunk actor somewhere until its task changes.
    pub(crate) fn pin(&mut self, actor: ActorIx, place: Place) {
        self.lead(actor, None);
        let Some(body) = self.body_mut(actor) else { return };
        let Some(shrunk) = &mut body.shrunk else { return };
        (shrunk.is_pinned, body.posture) = (true, Posture::Standing);
        self.move_to(actor, place);
    }

    /// Puts a shrunk actor where its task points, if it is not pinned and there is such a place.
    pub(crate) fn lodge(&mut self, actor: ActorIx) {
        let is_free =
            |body: &&Body| body.is_active() && body.shrunk.is_some_and(|shrunk| !shrunk.is_pinned);
        let Some(body) = self.body(actor).filter(is_free) else { return };
        let home = body.home.spot.into();
        let (mut posture, mut facing) = (Posture::Standing, body.facing);
        let place = body.mind.duty.errand.as_ref().and_then(|errand| match errand.package {
            Package::Travel { to, .. } | Package::Escort { to, .. } => Some(to),
            Package::Patrol { ref route, .. } => route.first().copied().map(Place::Marker),
            Package::Follow { who, .. } => Some(Place::Actor(who)),
            Package::Sandbox { at, .. } => Some(at.map_or(home, Place::Marker)),
            Package::Stay { at, posture: assumed } => {
                let pose = at.map_or(Some(body.home), |marker| self.layout.markers[marker])?;
                (posture, facing) = (assumed, pose.facing);
                Some(at.map_or(home, Place::Marker))
            }
            Package::Flee { .. } | Package::Wait { .. } | Package::Custom { .. } => None,
        });
        if let Some(body) = self.body_mut(actor) {
            (body.posture, body.facing) = (posture, facing);
        }
        self.lead(actor, if let Some(Place::Actor(leader)) = place { Some(leader) } else { None });
        place.into_iter().for_each(|place| self.move_to(actor, place));
    }

    fn move_to(&mut self, actor: ActorIx, place: Place) {
        if let Some(spot) = self.body(actor).and_then(|body| self.locate(place, body.spot.map)) {
            self.relocate(actor, spot);
        }
    }

    /// Says whom a shrunk actor goes along with.
    pub(crate) fn lead(&mut self, follower: ActorIx, leader: Option<ActorIx>) {
        let Some(shrunk) = self.body_mut(follower).and_then(|body| body.shrunk.as_mut()) else {
            return;
        };
        let former = std::mem::replace(&mut shrunk.leader, leader);
        if former != leader {
            let followers = Arc::make_mut(&mut self.outskirts.followers);
            former.into_iter().for_each(|former| _ = followers.remove(&(former, follower)));
            followers.extend(leader.map(|leader| (leader, follower)));
        }
    }
}
