//! A spatial index of shrunk actors. Clones of a world share it, cell by cell.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_model::units::Ticks;

use crate::fights::paired_with;
use crate::{Body, Spot};

/// The side of a cell, in metres.
const CELL: f64 = 32.0;
/// A journey is entered in the grid at steps of this length.
const STEP: f64 = CELL / 2.0;

type Cell = (MapIx, i32, i32);

fn cell(map: MapIx, at: DVec2) -> Cell {
    let cell = (at / CELL).floor().as_ivec2();
    (map, cell.x, cell.y)
}

/// The actors in each cell, each with a point in that cell.
#[derive(Clone, Debug, Default)]
struct Grid(Arc<BTreeMap<Cell, Arc<BTreeMap<ActorIx, DVec2>>>>);

impl Grid {
    fn insert(&mut self, actor: ActorIx, spot: Spot) {
        let members = Arc::make_mut(&mut self.0).entry(cell(spot.map, spot.at)).or_default();
        Arc::make_mut(members).insert(actor, spot.at);
    }

    fn remove(&mut self, actor: ActorIx, spot: Spot) {
        let (cells, cell) = (Arc::make_mut(&mut self.0), cell(spot.map, spot.at));
        let Some(members) = cells.get_mut(&cell).map(Arc::make_mut) else { return };
        members.remove(&actor);
        if members.is_empty() {
            cells.remove(&cell);
        }
    }

    /// The actors in the cells that a circle may touch, whose points are wanted, in id order.
    fn around(&self, radius: f64, centre: Spot, is_wanted: impl Fn(DVec2) -> bool) -> Vec<ActorIx> {
        let (low, high) =
            (cell(centre.map, centre.at - radius), cell(centre.map, centre.at + radius));
        let cells = self.0.range(low..=high).filter(|((.., y), _)| (low.2..=high.2).contains(y));
        let members = cells.flat_map(|(_, members)| members.iter());
        let mut actors: Vec<_> =
            members.filter(|(_, at)| is_wanted(**at)).map(|(actor, _)| *actor).collect();
        actors.sort_unstable();
        actors.dedup();
        actors
    }
}

/// Where shrunk actors stand, where their journeys pass, when those end, and whom the actors
/// follow.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShrunkIndex {
    standing: Grid,
    journeys: Grid,
    arrivals: Arc<BTreeSet<(Ticks, ActorIx)>>,
    /// Each leader, and a shrunk actor who follows it.
    followers: Arc<BTreeSet<(ActorIx, ActorIx)>>,
    /// The spot of the last search. No standing actor is within reach of a player there.
    searched_from: Option<Spot>,
}

impl ShrunkIndex {
    /// Does nothing for a body that is not shrunk.
    pub fn insert(&mut self, actor: ActorIx, body: &Body) {
        let Some(shrunk) = &body.shrunk else { return };
        if let Some(journey) = &shrunk.journey {
            journey.steps(STEP).for_each(|spot| self.journeys.insert(actor, spot));
            if let Some(end) = journey.end() {
                Arc::make_mut(&mut self.arrivals).insert((end, actor));
            }
        } else {
            self.standing.insert(actor, body.spot);
            self.searched_from = None;
        }
        if let Some(leader) = shrunk.leader {
            Arc::make_mut(&mut self.followers).insert((leader, actor));
        }
    }

    /// The body must be as it was when it was inserted.
    pub fn remove(&mut self, actor: ActorIx, body: &Body) {
        let Some(shrunk) = &body.shrunk else { return };
        if let Some(journey) = &shrunk.journey {
            journey.steps(STEP).for_each(|spot| self.journeys.remove(actor, spot));
            if let Some(end) = journey.end() {
                Arc::make_mut(&mut self.arrivals).remove(&(end, actor));
            }
        } else {
            self.standing.remove(actor, body.spot);
        }
        if let Some(leader) = shrunk.leader {
            Arc::make_mut(&mut self.followers).remove(&(leader, actor));
        }
    }

    pub fn has_followers(&self) -> bool {
        !self.followers.is_empty()
    }

    pub fn followers(&self, leader: ActorIx) -> impl Iterator<Item = ActorIx> {
        paired_with(&self.followers, leader)
    }

    /// The actors whose journeys are over by now.
    pub(super) fn arrived(&self, now: Ticks) -> Vec<ActorIx> {
        let due = self.arrivals.iter().take_while(|(end, _)| *end <= now);
        due.map(|(_, actor)| *actor).collect()
    }

    /// Every actor whose journey passes within `radius`, and some others.
    pub(super) fn passing(&self, radius: f64, centre: Spot) -> Vec<ActorIx> {
        self.journeys.around(radius + STEP, centre, |_| true)
    }

    /// The standing actors within `radius`. The caller unshrinks them, so a second search from the
    /// same spot is skipped.
    pub(super) fn newly_near(&mut self, radius: f64, centre: Spot) -> Vec<ActorIx> {
        if self.searched_from.replace(centre) == Some(centre) {
            return Vec::new();
        }
        self.standing.around(radius, centre, |at| at.distance_squared(centre.at) < radius * radius)
    }
}
