//! Turns a path of the search into a playthrough: shortens it, and plays it in the whole world.

use greenroom_model::units::Ticks;
use greenroom_world::Simulation;

use super::moves::Move;
use super::outlook::StateKey;
use super::playing::{Fidelity, Moment, Mover, Outcome, Record};
use super::search::Hop;
use super::setting::Setting;

/// How many seeds are tried to find one with the luck that a path needs.
const SEEDS: u64 = 1000;

/// A path that has been played.
#[derive(Clone)]
pub(super) struct PlayedPath {
    pub seed: u64,
    first: Moment,
    pub moves: Vec<(Move, Outcome)>,
    /// Where the same moves led in the search's own world, which is quicker to play on in.
    pub simplified_end: Option<Simulation>,
}

impl PlayedPath {
    pub fn moment_before(&self, position: usize) -> &Moment {
        position.checked_sub(1).map_or(&self.first, |last| &self.moves[last].1.moment)
    }

    pub fn last(&self) -> &Moment {
        self.moment_before(self.moves.len())
    }

    pub fn end(&self) -> Ticks {
        self.last().simulation.now()
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.moves.iter().map(|(_, outcome)| &outcome.record)
    }

    /// The position of the last move that is not a wait.
    pub fn last_deed(&self) -> usize {
        self.moves.iter().rposition(|(action, _)| *action != Move::Wait).unwrap_or(0)
    }

    fn hops(&self) -> Vec<Hop> {
        let hop = |(action, outcome): &(Move, Outcome)| Hop {
            action: action.clone(),
            to: outcome.moment.outlook.key,
        };
        self.moves.iter().map(hop).collect()
    }

    /// Keeps the first `kept` moves, and then plays `hops`. Each leads to its own state if it can,
    /// and else to the next that comes. Returns `None` if a move cannot be made.
    fn replayed(&self, kept: usize, hops: &[Hop], mover: &Mover<'_>) -> Option<Self> {
        let mut added = Vec::<(Move, Outcome)>::new();
        for Hop { action, to } in hops {
            let from = added.last().map_or(self.moment_before(kept), |(_, it)| &it.moment);
            let is_ahead = *action == Move::Wait && from.outlook.key == *to;
            if !(is_ahead || from.outlook.key == StateKey::GOAL) {
                let (mut outcomes, _) = mover.outcomes(from, action, Some(*to));
                let position =
                    outcomes.iter().position(|it| it.moment.outlook.key == *to).unwrap_or(0);
                added.push((
                    action.clone(),
                    (position < outcomes.len()).then(|| outcomes.swap_remove(position))?,
                ));
            }
        }
        let moves = self.moves[..kept].iter().cloned().chain(added).collect();
        Some(Self { seed: self.seed, first: self.first.clone(), moves, simplified_end: None })
    }

    /// Leaves out every move that is not needed.
    fn shortened(mut self, mover: &Mover<'_>, is_right: &dyn Fn(&Self) -> bool) -> Self {
        let (hops, deed) = (self.hops(), self.last_deed());
        let sooner =
            (1..deed).find_map(|kept| self.replayed(kept, &hops[deed..], mover).filter(is_right));
        self = sooner.unwrap_or(self);
        for position in (1..self.last_deed()).rev() {
            let hops = self.hops();
            if hops.get(position).is_some_and(|hop| hop.action != Move::Wait) {
                self = self
                    .replayed(position, &hops[position + 1..], mover)
                    .filter(is_right)
                    .unwrap_or(self);
            }
        }
        self
    }
}

impl Setting<'_> {
    /// Plays the first of some paths that `is_right`, in the search's own world and then in the whole
    /// one. Returns `None` if none comes out right in both.
    pub fn confirm(
        &self,
        searcher: &Mover<'_>,
        paths: &[Vec<Hop>],
        is_right: &dyn Fn(&PlayedPath) -> bool,
    ) -> Option<PlayedPath> {
        let real = self.mover(searcher.slice, searcher.goals, Fidelity::Real);
        let play = |mover: &Mover<'_>, hops: &[Hop], seeds| {
            let mut seeds =
                self.seeds(mover.slice, seeds).take_while(|_| self.meter.add(0.0).is_some());
            seeds.find_map(|seed| {
                let (first, moves) = (self.first_moment(mover, seed), Vec::new());
                let empty = PlayedPath { seed, first, moves, simplified_end: None };
                empty.replayed(0, hops, mover).filter(is_right)
            })
        };
        paths.iter().find_map(|path| {
            let long = play(searcher, path, 16)?;
            let short = long.clone().shortened(searcher, is_right);
            let is_shorter = short.hops() != long.hops();
            [short].into_iter().chain(is_shorter.then_some(long)).find_map(|own| {
                let simplified_end = Some(own.last().simulation.clone());
                Some(PlayedPath { simplified_end, ..play(&real, &own.hops(), SEEDS)? })
            })
        })
    }
}
