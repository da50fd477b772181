//! Explores every state of the story that moves can lead to. States are taken in batches, and the
//! results of a batch are merged in order, so that they do not depend on the threads.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::atomic::Ordering;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::facts::FactIx;
use super::items::ItemIx;
use super::moves::{Move, MoveFinder};
use super::outlook::StateKey;
use super::playing::{Moment, Mover, Outcome};
use super::report::SearchLimit;

/// How many states are explored at once.
const BATCH: usize = 128;
/// The work that one state may take on average, in steps of one actor.
const WORK_FOR_A_STATE: u64 = 2500;

/// The index of a state. The first is the moment before the run begins.
pub(super) type StateIx = usize;

/// A move, and the state that it leads to.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Hop {
    pub action: Move,
    pub to: StateKey,
}

/// A move from a state, by the position of the move among that state's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Transition {
    pub from: StateIx,
    pub edge: usize,
}

/// One state of the story.
pub(super) struct State {
    pub key: StateKey,
    /// The move by which the search first came here.
    pub found_by: Option<Transition>,
    pub edges: Vec<(Move, u32)>,
    /// Every move from the state has been tried.
    pub is_explored: bool,
    /// Some part of the quest was reached on the first way here.
    pub has_begun: bool,
    /// The near facts that the player's usual moves may not be able to change.
    subtle: Box<[FactIx]>,
}

/// How much a search may do, and in which order.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub states: usize,
    /// The search goes breadth first while fewer states than this wait, and else depth first.
    pub breadth: usize,
    /// The search stops this many states after it last reached one of the items that it wants.
    pub patience: Option<usize>,
    /// The share of the whole rehearsal that the search is.
    pub share: f64,
}

/// The states that have been found, and the moves between them.
pub(super) struct Search {
    pub states: Vec<State>,
    positions: HashMap<StateKey, StateIx>,
    /// The moves that reach each item. Only the endings have more than the first.
    pub reached: BTreeMap<ItemIx, Vec<Transition>>,
    /// The first move that raised each error.
    pub errors: IndexMap<String, Transition>,
    pub limits: BTreeSet<SearchLimit>,
    /// The search has stopped to let a smaller one look for the rest.
    pub has_stopped_early: bool,
    /// The subtle facts that some move has changed.
    changed: BTreeSet<FactIx>,
}

/// A move's outcome, without its moment if the state is known already.
struct Found {
    action: Move,
    key: StateKey,
    moment: Option<Box<Moment>>,
    reached: Vec<ItemIx>,
    errors: Vec<String>,
    changed: Vec<FactIx>,
    has_begun: bool,
}

impl Search {
    /// Explores from any of `starts`, which are one state. Returns `None` if it is cancelled.
    pub fn explore(
        mover: &Mover<'_>,
        starts: &[Moment],
        wanted: &[ItemIx],
        budget: Budget,
    ) -> Option<Self> {
        let (positions, reached, errors, limits, changed) = Default::default();
        let mut search = Self {
            states: Vec::new(),
            positions,
            reached,
            errors,
            limits,
            has_stopped_early: false,
            changed,
        };
        let (mut waiting, mut shown, mut last_success) = (VecDeque::new(), 0.0, None);
        search.add_state(starts[0].outlook.key, None);
        let beginnings = |start: &Moment| {
            let finder =
                MoveFinder::new(mover.slice, mover.project, &start.outlook, &start.simulation);
            let is_fresh = start.simulation.next_tick().0 == 0;
            search.try_moves(
                mover,
                start,
                if is_fresh { finder.beginnings() } else { vec![Move::Begin([].into())] },
            )
        };
        for (found, is_all) in starts.par_iter().map(beginnings).collect::<Vec<_>>() {
            search.merge(0, found, is_all, mover, &mut waiting);
        }
        let has_met_expectation =
            |search: &Self| mover.expected.and(search.position(StateKey::GOAL)).is_some();
        while !waiting.is_empty() && !has_met_expectation(&search) {
            let count = wanted.iter().filter(|item| search.reached.contains_key(item)).count();
            if count > last_success.map_or(0, |(count, _)| count) {
                last_success = Some((count, search.states.len()));
            }
            let since = last_success.map(|(_, states)| search.states.len() - states);
            if budget
                .patience
                .zip(since)
                .is_some_and(|(most, since)| since > most || count == wanted.len())
            {
                search.has_stopped_early = true;
                break;
            }
            let work = mover.work.load(Ordering::Relaxed);
            if search.states.len() > budget.states
                || work > WORK_FOR_A_STATE.saturating_mul(budget.states.max(10_000) as u64)
            {
                search.limits.insert(SearchLimit::States(search.states.len()));
                break;
            }
            let size = BATCH.min(budget.breadth).min(waiting.len());
            let first = if waiting.len() < budget.breadth { 0 } else { waiting.len() - size };
            let batch = Vec::from_iter(waiting.drain(first..first + size));
            let explore = |(state, moment): (StateIx, Box<Moment>)| {
                let finder = MoveFinder::new(
                    mover.slice,
                    mover.project,
                    &moment.outlook,
                    &moment.simulation,
                );
                (state, search.try_moves(mover, &moment, finder.moves()))
            };
            for (state, (found, is_all)) in batch.into_par_iter().map(explore).collect::<Vec<_>>() {
                search.merge(state, found, is_all, mover, &mut waiting);
            }
            // The number of states is not known in advance, so the share nears its end ever slower.
            let states = search.states.len() as f64;
            let done = budget.share * states / (states + 5000.0);
            mover.meter.add(done - std::mem::replace(&mut shown, done))?;
        }
        mover.meter.add(budget.share - shown)?;
        search.reopen_unsure_states(mover);
        Some(search)
    }

    fn add_state(&mut self, key: StateKey, found_by: Option<Transition>) -> StateIx {
        let is_explored = [StateKey::GOAL, StateKey::HOPELESS].contains(&key);
        self.states.push(State {
            key,
            found_by,
            edges: Vec::new(),
            is_explored,
            has_begun: false,
            subtle: Box::default(),
        });
        if found_by.is_some() {
            self.positions.insert(key, self.states.len() - 1);
        }
        self.states.len() - 1
    }

    /// Returns what the moves lead to, and whether every outcome of `chance` was tried.
    fn try_moves(&self, mover: &Mover<'_>, from: &Moment, moves: Vec<Move>) -> (Vec<Found>, bool) {
        let (mut found, mut is_all) = (Vec::<Found>::new(), true);
        for action in moves {
            let (outcomes, is_every_luck) = mover.outcomes(from, &action, None);
            is_all &= is_every_luck;
            for Outcome { moment, mut record } in outcomes {
                let key = moment.outlook.key;
                let subtle =
                    mover.slice.near_questions(&from.outlook).filter(|(_, it)| it.is_subtle);
                let has_changed =
                    |fact: &FactIx| from.outlook.values[*fact] != moment.outlook.values[*fact];
                let changed = subtle.map(|(fact, _)| fact).filter(has_changed).collect();
                let has_begun = !record.reached.is_empty();
                record
                    .reached
                    .retain(|it| mover.goals.contains(it) || !self.reached.contains_key(it));
                let errors = record.errors.into_iter().map(|(_, message)| message);
                let is_new =
                    !self.positions.contains_key(&key) && found.iter().all(|it| it.key != key);
                found.push(Found {
                    action: action.clone(),
                    key,
                    changed,
                    has_begun,
                    moment: is_new.then(|| moment.into()),
                    reached: record.reached,
                    errors: errors.filter(|message| !self.errors.contains_key(message)).collect(),
                });
            }
        }
        (found, is_all)
    }

    fn merge(
        &mut self,
        from: StateIx,
        found: Vec<Found>,
        is_every_luck: bool,
        mover: &Mover<'_>,
        waiting: &mut VecDeque<(StateIx, Box<Moment>)>,
    ) {
        self.states[from].is_explored = is_every_luck;
        self.limits.extend((!is_every_luck).then_some(SearchLimit::Chance));
        for Found { action, key, moment, reached, errors, changed, has_begun } in found {
            self.changed.extend(changed);
            let transition = Transition { from, edge: self.states[from].edges.len() };
            let to = self.positions.get(&key).copied().unwrap_or_else(|| {
                let state = self.add_state(key, Some(transition));
                self.states[state].has_begun = has_begun || self.states[from].has_begun;
                let moment = moment.filter(|_| !self.states[state].is_explored);
                waiting
                    .extend(moment.filter(|it| self.admit(state, it, mover)).map(|it| (state, it)));
                state
            });
            if to == from && reached.is_empty() && errors.is_empty() {
                continue;
            }
            self.states[from].edges.push((action, to as u32));
            for item in reached {
                let ways = self.reached.entry(item).or_default();
                ways.extend((ways.is_empty() || mover.goals.contains(&item)).then_some(transition));
            }
            errors
                .into_iter()
                .for_each(|message| _ = self.errors.entry(message).or_insert(transition));
        }
        self.states[from].edges.shrink_to_fit();
    }

    /// Notes what is unsure about a new state, and returns whether it is to be explored.
    fn admit(&mut self, state: StateIx, moment: &Moment, mover: &Mover<'_>) -> bool {
        let (slice, outlook) = (mover.slice, &moment.outlook);
        let subtle = slice.near_questions(outlook).filter(|(_, question)| question.is_subtle);
        self.states[state].subtle = subtle.map(|(fact, _)| fact).collect();
        let Some(fact) = outlook.overgrown else { return true };
        let largest = slice.outline.largest_number as u64;
        self.limits.insert(SearchLimit::Number { name: slice.names[fact].to_string(), largest });
        !slice.facts[fact].is_calculated_with
    }

    /// A state is not fully explored if it has a subtle fact that no move has ever changed.
    fn reopen_unsure_states(&mut self, mover: &Mover<'_>) {
        for state in &mut self.states {
            for fact in state.subtle.iter().filter(|fact| !self.changed.contains(fact)) {
                state.is_explored = false;
                self.limits.insert(SearchLimit::Condition(mover.slice.names[*fact].to_string()));
            }
        }
    }

    pub fn position(&self, key: StateKey) -> Option<StateIx> {
        self.positions.get(&key).copied()
    }

    /// Whether no state is left to explore.
    pub fn is_complete(&self) -> bool {
        self.states.iter().all(|state| state.is_explored)
    }
}
