//! What can be read from the states and moves that a search has found: dead ends and shortest ways.

use std::collections::HashMap;

use super::items::ItemIx;
use super::moves::Move;
use super::outlook::StateKey;
use super::search::{Hop, Search, StateIx, Transition};

impl Search {
    /// For each state, whether it is certain that no goal can be reached from it.
    pub fn dead_ends(&self) -> Vec<bool> {
        self.cut_off_from(self.position(StateKey::GOAL), |_| true)
    }

    /// For each state, whether the player can reach none of the `wanted` goals from it, and any
    /// other goal only by killing.
    pub fn needs_a_kill(&self, wanted: impl Iterator<Item = ItemIx>) -> Vec<bool> {
        let ways = wanted.filter_map(|item| self.reached.get(&item)).flatten();
        let is_lost = self.cut_off_from(ways.map(|way| way.from), |_| true);
        let is_peaceful = |action: &Move| !matches!(action, Move::Kill(_));
        let is_stuck = self.cut_off_from(self.position(StateKey::GOAL), is_peaceful);
        is_lost.into_iter().zip(is_stuck).map(|(is_lost, is_stuck)| is_lost && is_stuck).collect()
    }

    /// For each state, whether it is certain that the allowed moves lead to none of the `targets`.
    fn cut_off_from(
        &self,
        targets: impl IntoIterator<Item = StateIx>,
        is_allowed: impl Fn(&Move) -> bool,
    ) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (from, state) in self.states.iter().enumerate() {
            let edges = state.edges.iter().filter(|(action, _)| is_allowed(action));
            edges.for_each(|(_, to)| sources[*to as usize].push(from as u32));
        }
        let unexplored = (0..self.states.len()).filter(|state| !self.states[*state].is_explored);
        let mut pending = Vec::from_iter(unexplored.chain(targets));
        let mut is_cut_off = vec![true; self.states.len()];
        while let Some(state) = pending.pop() {
            if std::mem::take(&mut is_cut_off[state]) {
                pending.extend(sources[state].iter().map(|from| *from as usize));
            }
        }
        is_cut_off
    }

    /// For each state but the first, the last move of the shortest way to it, and that way's cost.
    pub fn shortest_ways(&self) -> HashMap<StateIx, (Transition, u32)> {
        let edges = |from: &StateIx| {
            self.states[*from].edges.iter().map(|(action, to)| (*to as usize, action.cost()))
        };
        let parents = pathfinding::directed::dijkstra::dijkstra_all(&0, edges);
        let way = |(to, (from, cost)): (StateIx, (StateIx, u32))| {
            let edges =
                self.states[from].edges.iter().enumerate().filter(|(_, it)| it.1 as usize == to);
            let (edge, _) = edges.min_by_key(|(_, (action, _))| action.cost())?;
            Some((to, (Transition { from, edge }, cost)))
        };
        parents.into_iter().filter_map(way).collect()
    }

    pub fn hop(&self, Transition { from, edge }: Transition) -> Hop {
        let (action, to) = &self.states[from].edges[edge];
        Hop { action: action.clone(), to: self.states[*to as usize].key }
    }

    /// The moves that end with `last`. `before` gives the move that leads to a state.
    pub fn path(
        &self,
        last: Transition,
        before: impl Fn(StateIx) -> Option<Transition>,
    ) -> Vec<Hop> {
        let backward = std::iter::successors(Some(last), |later| before(later.from));
        let mut path = Vec::from_iter(backward.map(|transition| self.hop(transition)));
        path.reverse();
        path
    }

    /// The moves by which the search first came to `last`.
    pub fn first_path(&self, last: Transition) -> Vec<Hop> {
        self.path(last, |state| self.states[state].found_by)
    }
}
