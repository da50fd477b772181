//! Finds when to walk, run and wait on a way, by a beam search in the real simulation.
//!
//! Many players advance together, one turn at a time. A player who is seen drops out. The others
//! compete for small cells of the way, so some press ahead while others wait behind for a gap.

use std::collections::{BTreeMap, HashMap};

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::Interactable;
use greenroom_director::{Dice, Event};
use greenroom_model::language::Awareness;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_world::geometry::polygon_contains;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::guide::Way;
use super::moves::{ARRIVED, Cell, Move, Mover, Outlook, Player};
use super::orders::{Order, Orders};
use super::situation::{Errand, locked_doors, walls};
use super::start::Start;

/// What it costs to be noticed, in metres.
const NOTICE_COST: f64 = 3.0;
/// How many moves into a cell are played in one turn, at most.
const TRIES: usize = 4;
/// No route lasts longer than this.
const LONGEST: Seconds = Seconds(900.0);
/// A guard blocks the way if it sees players who are less than this many metres behind the furthest.
const AT_THE_FRONT: f64 = 4.0;
/// A guard does not block the way if another sees those players more than this many times as often.
const RARELY: usize = 4;

/// How hard one search tries.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many cells are played in each turn.
    pub cells: usize,
    /// The side of a cell, in squares of the roadmap.
    pub cell: f64,
    /// The search ends when no player has come any further for this long.
    pub patience: Seconds,
}

/// The orders of one player, up to a tick.
#[derive(Clone)]
pub(super) struct Attempt {
    pub orders: Orders,
    pub end: Ticks,
}

/// How far a search that failed has come.
pub(super) struct Setback {
    pub attempt: Attempt,
    pub outlook: Outlook,
    /// The guards who saw the foremost players, with how often.
    pub blockers: BTreeMap<ActorIx, usize>,
    /// An error event that put a player out.
    pub error: Option<String>,
}

/// How one search has ended.
pub(super) enum Timing {
    Arrived(Attempt),
    Stuck(Setback),
    /// The player does not start on the way.
    OffTheWay,
}

/// Why a player drops out.
enum Loss {
    Seen(ActorIx),
    Error(String),
    Other,
}

/// What came of the moves into one cell.
#[derive(Default)]
struct Played {
    players: Vec<(Player, Outlook)>,
    arrived: Option<Player>,
    /// Each loss, with the metres that were left.
    losses: Vec<(Loss, f64)>,
}

/// Returns `None` if it is cancelled.
pub(super) fn search(
    start: &Start<'_>,
    way: &Way<'_>,
    effort: Effort,
    dice: Dice,
) -> Option<Timing> {
    let (mover, simulation) = (Mover { start, way, cell: effort.cell }, start.run.simulation());
    let Some(outlook) = mover.outlook(0, start.spot, walls(simulation.world(), start.spot.map))
    else {
        return Some(Timing::OffTheWay);
    };
    let (began, orders) = (simulation.now(), Orders::default());
    let first =
        Player { simulation: simulation.clone(), orders, spot: start.spot, leg: 0, cost: 0.0 };
    let (mut furthest, mut last_gain) = ((first.attempt(), outlook), (began, outlook.metres));
    let (mut players, mut visits, mut now) = (vec![first], HashMap::new(), began);
    let (mut sightings, mut error) = (BTreeMap::<_, usize>::new(), None);
    while !players.is_empty()
        && now < last_gain.0 + effort.patience.ticks()
        && now < began + LONGEST.ticks()
    {
        start.meter.add(0.0)?;
        now += start.turn;
        let turn_dice = dice.with(now.0.into());
        let moves = players.par_iter().enumerate().flat_map_iter(|(position, player)| {
            mover.moves(position, player, turn_dice.with(position as u64))
        });
        let cells = choose_cells(moves.collect(), effort.cells, &mut visits, dice);
        let played = cells.into_par_iter().map(|moves| mover.play_into_cell(moves, &players));
        let played: Vec<_> = played.collect();
        let arrived = played.iter().filter_map(|own| own.arrived.as_ref());
        if let Some(winner) = arrived.min_by(|one, other| one.cost.total_cmp(&other.cost)) {
            return Some(Timing::Arrived(winner.attempt()));
        }
        players.clear();
        for Played { players: survivors, losses, .. } in played {
            for (player, outlook) in survivors {
                if outlook.metres < furthest.1.metres {
                    furthest = (player.attempt(), outlook);
                }
                players.push(player);
            }
            for (loss, metres) in losses {
                match loss {
                    Loss::Seen(guard) => *sightings.entry((metres as u32, guard)).or_default() += 1,
                    Loss::Error(message) => _ = error.get_or_insert(message),
                    Loss::Other => {}
                }
            }
        }
        if furthest.1.metres < last_gain.1 - 1.0 {
            last_gain = (now, furthest.1.metres);
        }
    }
    let ((attempt, outlook), mut blockers) = (furthest, BTreeMap::new());
    let foremost = sightings.keys().next().map_or(0.0, |(metres, _)| f64::from(*metres));
    for ((metres, guard), count) in sightings {
        if f64::from(metres) <= outlook.metres.max(foremost) + AT_THE_FRONT {
            *blockers.entry(guard).or_default() += count;
        }
    }
    let most = blockers.values().copied().max().unwrap_or(0);
    blockers.retain(|_, count| *count * RARELY >= most);
    Some(Timing::Stuck(Setback { attempt, outlook, blockers, error }))
}

/// Groups the moves by their cell, best first, and keeps `count` cells. A third of these are the
/// foremost, a third have been played least often, and a third are safe places to wait in.
fn choose_cells(
    moves: Vec<Move>,
    count: usize,
    visits: &mut HashMap<Cell, u32>,
    dice: Dice,
) -> Vec<Vec<Move>> {
    let mut cells = IndexMap::<Cell, Vec<Move>>::new();
    moves.into_iter().for_each(|own| cells.entry(own.outlook.cell).or_default().push(own));
    let mut cells = Vec::from_iter(cells.into_values());
    for moves in &mut cells {
        moves.sort_by(|one, other| one.rank().total_cmp(&other.rank()));
    }
    let progress = |own: &Outlook| (usize::MAX - own.cell.0, own.cost.to_bits());
    let luck =
        |(leg, square, _): Cell| dice.with(leg as u64).with(square.x as u64).with(square.y as u64);
    if cells.len() > count {
        cells.sort_by_key(|moves| progress(&moves[0].outlook));
        cells[count / 3..].sort_by_cached_key(|moves| visits.get(&moves[0].outlook.cell).copied());
        cells[2 * count / 3..].sort_by_cached_key(|moves| {
            (moves[0].outlook.seen.to_bits(), luck(moves[0].outlook.cell))
        });
        cells.truncate(count);
    }
    cells.iter().for_each(|moves| *visits.entry(moves[0].outlook.cell).or_default() += 1);
    cells
}

impl Player {
    fn attempt(&self) -> Attempt {
        Attempt { orders: self.orders.clone(), end: self.simulation.now() }
    }
}

impl Mover<'_> {
    /// Plays moves until one gets through unnoticed. The first that is only noticed is kept too.
    fn play_into_cell(&self, mut moves: Vec<Move>, players: &[Player]) -> Played {
        let gait = |own: &Move| match own.order {
            Order::Go { run, .. } => Some(run),
            Order::Halt | Order::Use(_) => None,
        };
        let mut played = Played::default();
        for _ in 0..TRIES {
            let Some(&next) = moves.first() else { break };
            // A move that is much like one that has failed would fail too.
            moves.retain(|other| (other.player, gait(other)) != (next.player, gait(&next)));
            moves.sort_by_key(|other| gait(other) == gait(&next));
            let (player, is_noticed) = match self.play(&next, &players[next.player]) {
                Ok(outcome) => outcome,
                Err(loss) => {
                    played.losses.push((loss, next.outlook.metres));
                    continue;
                }
            };
            if player.leg == self.way.legs.len() {
                played.arrived = Some(player);
                break;
            }
            let walls = walls(player.simulation.world(), player.spot.map);
            let Some(outlook) = self.outlook(player.leg, player.spot, walls) else { continue };
            if !is_noticed || played.players.is_empty() {
                played.players.push((player, outlook));
            }
            if !is_noticed {
                break;
            }
        }
        played
    }

    /// Plays one turn, and returns the player and whether a guard has noticed it.
    fn play(&self, own: &Move, before: &Player) -> Result<(Player, bool), Loss> {
        let (start, mut player) = (self.start, Player { cost: own.cost, ..before.clone() });
        if own.is_new {
            player.orders = player.orders.and(player.simulation.next_tick(), own.order);
        }
        let order = own.is_new.then_some(own.order);
        let (notices, has_fired) = self.advance(&mut player, order, start.turn)?;
        player.cost += NOTICE_COST * f64::from(notices);
        let (world, spot) = (player.simulation.world(), player.spot);
        let errand = self.way.legs[player.leg].errand;
        let is_done = match errand {
            Errand::Use(_) if !matches!(own.order, Order::Use(_)) => false,
            Errand::Use(Interactable::Door(door)) => {
                spot != before.spot || !locked_doors(world, spot.map).contains(&door)
            }
            Errand::Use(Interactable::Marker(_) | Interactable::Actor(_)) => has_fired,
            Errand::Enter(region) => (world.static_world().region(region)).is_some_and(|own| {
                polygon_contains(own.1, spot.at) || (has_fired && own.0 != spot.map)
            }),
            Errand::Arrive => spot.distance(start.goal_spot) <= ARRIVED,
        };
        if !is_done && matches!(own.order, Order::Use(_)) {
            return Err(Loss::Other);
        } else if is_done && errand == Errand::Arrive {
            // The guards get one more look, at the player who stands at the goal.
            let order = (own.order != Order::Halt).then_some(Order::Halt);
            if let Some(order) = order {
                player.orders = player.orders.and(player.simulation.next_tick(), order);
            }
            self.advance(&mut player, order, Ticks(2))?;
            if player.spot.distance(start.goal_spot) > ARRIVED {
                return Err(Loss::Other);
            }
        }
        player.leg += usize::from(is_done);
        Ok((player, notices > 0))
    }

    /// Returns how often the player was noticed, and whether a trigger fired.
    fn advance(
        &self,
        player: &mut Player,
        order: Option<Order>,
        time: Ticks,
    ) -> Result<(u32, bool), Loss> {
        let mut code = order.map(|order| order.code(self.start.player));
        let (mut notices, mut has_fired, mut trace) = (0, false, Vec::new());
        for _ in 0..time.0 {
            player.simulation.step(code.take().as_deref(), &mut trace);
            let world = player.simulation.world();
            for entry in trace.drain(..) {
                match self.start.awareness_in(&entry, world) {
                    Some((guard, Awareness::Seen)) => return Err(Loss::Seen(guard)),
                    Some((_, Awareness::Noticed)) => notices += 1,
                    Some((_, Awareness::Unaware | Awareness::Lost)) | None => {}
                }
                has_fired |= matches!(entry.event, Event::Trigger { .. });
                if let Event::Error { message } = entry.event {
                    // A player on the move takes one more step before it halts, which may carry it
                    // out of reach. That is a bad move, and no fault of the project.
                    let spot = world.body(self.start.player).ok_or(Loss::Other)?.spot;
                    let is_a_miss = matches!(order, Some(Order::Use(target)) if !world.can_reach_from(spot, target));
                    return Err(if is_a_miss { Loss::Other } else { Loss::Error(message) });
                }
            }
            if let Some(attacker) = world.opponent(self.start.player) {
                return Err(Loss::Seen(attacker));
            }
        }
        let body = player.simulation.world().body(self.start.player);
        player.spot = body.filter(|body| body.is_active()).ok_or(Loss::Other)?.spot;
        Ok((notices, has_fired))
    }
}
