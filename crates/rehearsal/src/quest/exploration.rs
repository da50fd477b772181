//! Runs the searches for one quest. The first looks for its endings and dead ends. Each further one
//! looks only for what has not been reached yet.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::facts::Answers;
use super::items::ItemIx;
use super::moves::Move;
use super::outline::{Id, Outline};
use super::outlook::StateKey;
use super::playing::{Fidelity, Moment, Mover};
use super::playthrough::PlayedPath;
use super::report::{QuestReport, SearchLimit};
use super::search::{Budget, Search, Transition};
use super::setting::Setting;
use crate::Run;
use crate::progress::ProgressMeter;

/// The first search goes breadth first while fewer states than this wait. Each holds a world.
const BREADTH: usize = 6000;
/// However low the limit, the further searches may explore this many states, to find the endings.
const MIN_FURTHER_STATES: usize = 5000;
/// The share of the progress bar that the first search gets.
const FIRST_SHARE: f64 = 0.9;

/// The rehearsal of one quest.
pub(super) struct Exploration<'a> {
    pub quest: Id,
    pub setting: Setting<'a>,
}

/// What the searches have found, as paths that were played in the whole world.
#[derive(Default)]
pub(super) struct Discoveries {
    pub states: usize,
    pub reached: BTreeSet<ItemIx>,
    pub endings: BTreeMap<ItemIx, PlayedPath>,
    pub dead_ends: Vec<(PlayedPath, Answers)>,
    /// The ways into a state from which only a kill ends the quest, and only in failure.
    pub only_by_killing: Vec<PlayedPath>,
    pub errors: IndexMap<String, PlayedPath>,
    /// No ending can be reached at all.
    pub is_hopeless: bool,
    /// If so, the way to the highest stage.
    pub furthest: Option<(u32, PlayedPath)>,
    /// What has not been reached cannot be.
    pub is_complete: bool,
    pub limits: BTreeSet<SearchLimit>,
}

impl<'a> Exploration<'a> {
    pub fn new(
        quest: &str,
        outline: &'a Outline,
        origin: &'a Run,
        meter: &'a ProgressMeter<'a>,
    ) -> Self {
        Self { quest: quest.into(), setting: Setting::new(Some(quest), outline, origin, meter) }
    }

    /// Returns `None` if the rehearsal is cancelled.
    pub fn report(&self, states: usize, share: f64) -> Option<QuestReport> {
        let fidelity = self.setting.quickest_fidelity();
        let mut found = self.discover(fidelity, states, share)?;
        let is_unconfirmed = |limit: &SearchLimit| matches!(limit, SearchLimit::Unconfirmed(_));
        if fidelity == Fidelity::Simplified && found.limits.iter().any(is_unconfirmed) {
            let exact = self.discover(Fidelity::EveryLuck, states, 0.0)?;
            found = if exact.limits.len() < found.limits.len() { exact } else { found };
        }
        Some(self.describe(&found))
    }

    fn discover(&self, fidelity: Fidelity, states: usize, share: f64) -> Option<Discoveries> {
        let (setting, mut found) = (&self.setting, Discoveries::default());
        let endings = &setting.items.endings;
        if !endings.is_empty() {
            self.find_dead_ends(fidelity, states, share * FIRST_SHARE, &mut found)?;
        }
        let mut states_left = (states / 2).max(MIN_FURTHER_STATES);
        loop {
            let wanted = (0..setting.items.all.len()).filter(|item| !found.reached.contains(item));
            let wanted = Vec::from_iter(wanted);
            found.is_complete = wanted.is_empty();
            if wanted.is_empty() {
                break;
            }
            let slice = setting.slice(&setting.items.steps_of(wanted.iter().copied()));
            let mover = setting.mover(&slice, &[], fidelity);
            let budget =
                Budget { states: states_left, breadth: 16, patience: Some(300), share: 0.0 };
            let search = Search::explore(&mover, &setting.first_moments(&mover), &wanted, budget)?;
            states_left = states_left.saturating_sub(search.states.len());
            let is_stopped = search.limits.iter().any(|it| matches!(it, SearchLimit::States(_)));
            let is_last = !search.has_stopped_early || is_stopped;
            found.is_complete = search.is_complete();
            self.gather(search, &mover, &mut found);
            if is_last {
                break;
            }
        }
        setting.meter.add(share * if endings.is_empty() { 1.0 } else { 1.0 - FIRST_SHARE })?;
        Some(found)
    }

    /// A game that may give any answer would make up for every item that the player has lost. So
    /// if the project hands out items, a second search leaves those to the project.
    fn find_dead_ends(
        &self,
        fidelity: Fidelity,
        states: usize,
        share: f64,
        found: &mut Discoveries,
    ) -> Option<()> {
        let (setting, items) = (&self.setting, &self.setting.items);
        let slice = || setting.slice(&items.steps_of(items.endings.iter().copied()));
        let all = [Answers::Any, Answers::Previewed];
        let all = &all[..=usize::from(slice().has_handouts())];
        for &answers in all {
            let (slice, share) = (slice().with_answers(answers), share / all.len() as f64);
            let mover = setting.mover(&slice, &items.endings, fidelity);
            let budget = Budget { states, breadth: BREADTH, patience: None, share };
            let search = Search::explore(&mover, &setting.first_moments(&mover), &[], budget)?;
            let is_dead = search.dead_ends();
            found.is_hopeless |= is_dead[0] && answers == Answers::Any;
            for path in self.ways_into(&search, &is_dead, &is_dead, &mover) {
                let limit = || SearchLimit::Unconfirmed("a dead end".to_owned());
                found.limits.extend(path.is_none().then(limit));
                found.dead_ends.extend(path.map(|path| (path, answers)));
            }
            let wanted = items.endings.iter().copied().filter(|it| !items.failures.contains(it));
            let is_lost = search.needs_a_kill(wanted);
            let is_open =
                is_lost.iter().zip(&is_dead).map(|(is_lost, is_dead)| *is_lost && !is_dead);
            let ways = self.ways_into(&search, &Vec::from_iter(is_open), &is_lost, &mover);
            found.only_by_killing.extend(ways.into_iter().flatten());
            self.gather(search, &mover, found);
        }
        Some(())
    }

    /// Adds a search's endings, errors and limits, and what it has reached.
    fn gather(&self, search: Search, mover: &Mover<'_>, found: &mut Discoveries) {
        let (setting, items) = (&self.setting, &self.setting.items);
        let shortest = search.shortest_ways();
        let cost = |last: &Transition| {
            shortest.get(&last.from).map_or(0, |way| way.1) + search.hop(*last).action.cost()
        };
        let paths = |ways: &[Transition]| {
            let best = ways.iter().copied().min_by_key(cost);
            let short = best.map(|last| search.path(last, |state| Some(shortest.get(&state)?.0)));
            Vec::from_iter(short.into_iter().chain([search.first_path(ways[0])]))
        };
        let confirm = |item: ItemIx| {
            let is_right = |path: &PlayedPath| path.records().any(|it| it.reached.contains(&item));
            setting.confirm(mover, &paths(search.reached.get(&item)?), &is_right)
        };
        let is_new =
            |item: &ItemIx| search.reached.contains_key(item) && !found.reached.contains(item);
        let endings = Vec::from_iter(items.endings.iter().copied().filter(is_new));
        for (item, path) in endings.into_par_iter().map(|it| (it, confirm(it))).collect::<Vec<_>>()
        {
            match path {
                Some(path) => _ = found.endings.insert(item, path),
                None => {
                    let number = items.stage_number(item).unwrap_or_default();
                    found
                        .limits
                        .insert(SearchLimit::Unconfirmed(format!("a way to stage {number}")));
                }
            }
        }
        let stages =
            search.reached.keys().filter_map(|item| Some((items.stage_number(*item)?, *item)));
        let is_further =
            |(number, _): &(u32, _)| found.furthest.as_ref().is_none_or(|old| old.0 < *number);
        if let Some((number, item)) = stages.max().filter(is_further).filter(|_| found.is_hopeless)
        {
            found.furthest = confirm(item).map(|path| (number, path)).or(found.furthest.take());
        }
        for (message, last) in &search.errors {
            let is_right = |path: &PlayedPath| {
                path.records().flat_map(|it| &it.errors).any(|it| it.1 == *message)
            };
            // An error that the whole world does not have comes from the actors who were left out.
            if !found.errors.contains_key(message)
                && let Some(path) = setting.confirm(mover, &paths(&[*last]), &is_right)
            {
                found.errors.insert(message.clone(), path);
            }
        }
        found.states += search.states.len();
        found.reached.extend(search.reached.keys());
        let is_stopped = found.limits.iter().any(|it| matches!(it, SearchLimit::States(_)));
        let limits = search.limits.into_iter();
        found
            .limits
            .extend(limits.filter(|it| !(is_stopped && matches!(it, SearchLimit::States(_)))));
    }

    /// The shortest way from a state that is not `lost` into a `target`, for each thing that the
    /// player can do to cause that. A way is `None` if it comes out differently in the whole world.
    fn ways_into(
        &self,
        search: &Search,
        is_target: &[bool],
        is_lost: &[bool],
        mover: &Mover<'_>,
    ) -> Vec<Option<PlayedPath>> {
        if !is_target.contains(&true) {
            return Vec::new();
        }
        let shortest = search.shortest_ways();
        let before = |state| Some(shortest.get(&state)?.0);
        let mut causes = Vec::<((Move, bool), u32, Transition)>::new();
        for (from, state) in search.states.iter().enumerate().filter(|(from, _)| !is_lost[*from]) {
            for edge in (0..state.edges.len()).filter(|it| is_target[state.edges[*it].1 as usize]) {
                let last = Transition { from, edge };
                let backward = std::iter::successors(Some(last), |later| before(later.from));
                let deed = backward.map(|it| search.hop(it).action).find(|it| *it != Move::Wait);
                let cause = (deed.unwrap_or(Move::Wait), state.has_begun);
                let cost = shortest.get(&from).map_or(0, |way| way.1);
                match causes.iter_mut().find(|(own, ..)| *own == cause) {
                    Some(known) if cost < known.1 => *known = (cause, cost, last),
                    Some(_) => {}
                    None => causes.push((cause, cost, last)),
                }
            }
        }
        causes.sort_by_key(|(_, cost, _)| *cost);
        let is_among = |states: &[bool], moment: &Moment| {
            let key = moment.outlook.key;
            search.position(key).map_or(key == StateKey::HOPELESS, |state| states[state])
        };
        let confirm = |((_, has_begun), _, last): &(_, _, Transition)| {
            let is_right = |path: &PlayedPath| {
                let keeps_its_start = !has_begun || path.records().any(|it| !it.reached.is_empty());
                is_among(is_target, path.last())
                    && !is_among(is_lost, path.moment_before(path.last_deed()))
                    && (keeps_its_start || !path.records().any(|it| it.has_other_ending))
            };
            self.setting.confirm(
                mover,
                &[search.path(*last, before), search.first_path(*last)],
                &is_right,
            )
        };
        causes.par_iter().map(confirm).collect()
    }
}
