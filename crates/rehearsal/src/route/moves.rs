//! What a player of the timing search may do in one turn, and how promising each move looks.

use glam::{DVec2, IVec2};
use greenroom_director::Dice;
use greenroom_model::units::{Degrees, Ticks};
use greenroom_world::geometry::Segment;
use greenroom_world::navigation::{Walls, find_path};
use greenroom_world::{Simulation, Spot};

use super::guide::{Leg, Way};
use super::orders::{Destination, Order, Orders};
use super::situation::{Errand, walls};
use super::start::Start;

/// How near to its destination a walk ends.
pub(super) const ARRIVED: f64 = 0.5 + 1e-6;
/// What a metre and a new order cost. These keep routes short and their takes simple.
const METRE_COST: f64 = 0.3;
const ORDER_COST: f64 = 0.5;
/// What it costs to end a turn at a place that is always seen.
const EXPOSURE_COST: f64 = 3.0;
/// How many places ahead on the way a move may aim.
const AIMS: [usize; 2] = [3, 10];

/// One of the players that the timing search plays at once, each in a world of its own.
#[derive(Clone)]
pub(super) struct Player {
    pub simulation: Simulation,
    pub orders: Orders,
    pub spot: Spot,
    /// The position of the leg that the player is on.
    pub leg: usize,
    /// The cost of the moves so far.
    pub cost: f64,
}

/// A small part of a leg, for which players compete. The last number is a band of distance from
/// the errand, which tells the two sides of a wall apart.
pub(super) type Cell = (usize, IVec2, u32);

/// A move that has not been played yet, and where it should lead.
#[derive(Clone, Copy)]
pub(super) struct Move {
    /// The position of the player who makes it.
    pub player: usize,
    pub order: Order,
    /// Whether the order must be given. Otherwise the player is carrying it out already.
    pub is_new: bool,
    pub cost: f64,
    pub outlook: Outlook,
}

/// How a point looks as a place to be on a leg.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub cell: Cell,
    pub place: usize,
    /// The guide's cost from here to the errand.
    pub cost: f64,
    /// The metres from here to the goal.
    pub metres: f64,
    /// The share of the time for which the place is seen.
    pub seen: f64,
}

impl Move {
    /// Among the moves into one cell, the lowest rank is tried first.
    pub fn rank(&self) -> f64 {
        self.cost + self.outlook.cost + EXPOSURE_COST * self.outlook.seen
    }
}

/// Makes the moves for players on one way.
pub(super) struct Mover<'a> {
    pub start: &'a Start<'a>,
    pub way: &'a Way<'a>,
    /// The side of a cell.
    pub cell: f64,
}

impl Mover<'_> {
    /// Returns `None` if the point is off the way.
    pub fn outlook(&self, leg: usize, spot: Spot, walls: &Walls) -> Option<Outlook> {
        let Leg { ground, distances, target, later, .. } = &self.way.legs[leg];
        let (roadmap, at) = (&ground.roadmap, spot.at);
        let place = roadmap.place_at(at, walls).filter(|_| spot.map == roadmap.map)?;
        let here = distances[place]?;
        let (cost, metres) = match here.next.and_then(|next| Some((next, distances[next]?))) {
            Some((next, there)) => {
                let rate = (here.cost - there.cost) / (here.metres - there.metres).max(0.01);
                let gap = at.distance(roadmap.places[next]);
                (there.cost + gap * rate, there.metres + gap)
            }
            None => (at.distance(*target), at.distance(*target)),
        };
        let size = self.cell * roadmap.spacing();
        let cell = (leg, (at / size).floor().as_ivec2(), (metres / (4.0 * size)) as u32);
        let seen = ground.exposure[place].seen;
        Some(Outlook { cell, place, cost, metres: metres + later, seen })
    }

    pub fn moves(&self, position: usize, player: &Player, dice: Dice) -> Vec<Move> {
        let (world, Spot { map, at }) = (player.simulation.world(), player.spot);
        let (walls, leg) = (walls(world, map), &self.way.legs[player.leg]);
        let Some((body, here)) =
            world.body(self.start.player).zip(self.outlook(player.leg, player.spot, walls))
        else {
            return Vec::new();
        };
        let current = player.orders.last().filter(|_| body.has_order()).unwrap_or(Order::Halt);
        let mut moves = Vec::new();
        let mut add = |order: Order, metres: f64, outlook: Outlook| {
            let is_new = order != current;
            let cost = player.cost + METRE_COST * metres + if is_new { ORDER_COST } else { 0.0 };
            moves.push(Move { player: position, order, is_new, cost, outlook });
        };
        add(Order::Halt, 0.0, here);
        if let Errand::Use(target) = leg.errand
            && world.can_reach_from(player.spot, target)
        {
            // Where this leads is known only once it is played, so it has a cell of its own.
            let cell = (player.leg + 1, here.cell.1, u32::MAX);
            add(Order::Use(target), 0.0, Outlook { cell, ..here });
        }
        let mut aims = self.aims(leg, here.place, at, walls, dice);
        if let Order::Go { to, .. } = current
            && !aims.contains(&to)
        {
            aims.push(to);
        }
        let character = world.character_of(body);
        for to in aims {
            let point = match to {
                Destination::Point(point) => point,
                Destination::Marker(_) => leg.target,
            };
            let Some(path) = find_path(walls, at, point) else { continue };
            for (run, speed) in [(false, character.walk_speed), (true, character.run_speed)] {
                let (end, metres) = walked(at, &path, speed.metres_per_tick(), self.start.turn);
                let outlook = self.outlook(player.leg, Spot { map, at: end }, walls);
                if let Some(outlook) = outlook.filter(|_| metres > 0.0) {
                    add(Order::Go { to, run }, metres, outlook);
                }
            }
        }
        moves
    }

    /// Some places further along the way, and some to the side.
    fn aims(
        &self,
        leg: &Leg<'_>,
        place: usize,
        at: DVec2,
        walls: &Walls,
        dice: Dice,
    ) -> Vec<Destination> {
        let ahead = std::iter::successors(Some(place), |place| leg.distances[*place]?.next);
        let places = &leg.ground.roadmap.places;
        let ahead = Vec::from_iter(ahead.take(AIMS[1] + 1).map(|place| places[place]));
        let last = ahead[ahead.len() - 1];
        let end = match leg.errand {
            Errand::Arrive => Destination::Marker(self.start.goal),
            // A locked door itself has no room to stand in.
            Errand::Use(_) if !walls.is_passable(Segment::new(last, leg.target)) => {
                Destination::near(last)
            }
            Errand::Use(_) | Errand::Enter(_) => Destination::near(leg.target),
        };
        let mut aims =
            Vec::from(AIMS.map(|n| ahead.get(n).map_or(end, |at| Destination::near(*at))));
        aims.dedup();
        let turn = dice.fraction() * 90.0;
        aims.extend((0..4).filter_map(|quarter| {
            let direction = Degrees(turn + f64::from(quarter * 90)).direction();
            let mut ends = [5.0, 2.5, 1.2].into_iter().map(|metres| at + direction * metres);
            ends.find(|end| walls.is_passable(Segment::new(at, *end))).map(Destination::near)
        }));
        aims
    }
}

/// Where a walk along `path` is after some time, and how far it has gone.
fn walked(from: DVec2, path: &[DVec2], stride: f64, time: Ticks) -> (DVec2, f64) {
    let corners = || [from].into_iter().chain(path.iter().copied());
    let length: f64 = corners().zip(path).map(|(from, to)| from.distance(*to)).sum();
    let metres = (stride * f64::from(time.0)).min(length - ARRIVED).max(0.0);
    let (mut at, mut left) = (from, metres);
    for corner in path {
        let next = at.move_towards(*corner, left);
        (left, at) = ((left - at.distance(next)).max(0.0), next);
    }
    (at, metres)
}
