//! Merges the order of entries that have keys.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::{Side, Versions};

/// Beyond this many keys, two new orders are not compared pair by pair, and count as a conflict.
const MAX_KEYS_COMPARED: usize = 5000;

/// A key, and the number of equal keys before it.
pub type NumberedKey<K> = (K, usize);

/// Numbers the keys, so that equal keys can be told apart.
pub fn numbered<K: Clone + Eq + Hash>(keys: impl IntoIterator<Item = K>) -> Vec<NumberedKey<K>> {
    let mut counts = HashMap::new();
    let number = |key: K| {
        let count = counts.entry(key.clone()).or_insert(0);
        *count += 1;
        (key, *count - 1)
    };
    keys.into_iter().map(number).collect()
}

/// The smallest set of keys that must move to turn the order of `old` into that of `new`. Only
/// shared keys count.
pub fn moved<'k, K: Eq + Hash>(old: &[K], new: &'k [K]) -> HashSet<&'k K> {
    let places = places(old);
    let shared: Vec<_> = new.iter().filter_map(|key| Some((key, *places.get(key)?))).collect();
    // Patience sorting finds the longest increasing subsequence.
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (index, (_, place)) in shared.iter().enumerate() {
        let length = ends.partition_point(|end| shared[*end].1 < *place);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..ends.len().min(length + 1), [index]);
    }
    let mut moved: HashSet<_> = shared.iter().map(|(key, _)| *key).collect();
    for index in std::iter::successors(ends.last().copied(), |index| previous[*index]) {
        moved.remove(shared[index].0);
    }
    moved
}

fn places<K: Eq + Hash>(keys: &[K]) -> HashMap<&K, usize> {
    keys.iter().enumerate().map(|(place, key)| (key, place)).collect()
}

/// Merges three versions of a sequence in which no key appears twice.
pub struct OrderMerger<'k, K> {
    all: Versions<&'k [K]>,
    places: Versions<HashMap<&'k K, usize>>,
}

impl<'k, K: Eq + Hash> OrderMerger<'k, K> {
    pub fn new(all: Versions<&'k [K]>) -> Self {
        Self { all, places: all.map(places) }
    }

    /// The position of a key in each version.
    pub fn places(&self, key: &K) -> Versions<Option<usize>> {
        self.places.each_ref().map(|places| places.get(key).copied())
    }

    /// Whether both sides replaced the same entry, and differently. This is for entries whose key
    /// is their content.
    pub fn is_rewritten_twice(&self) -> bool {
        let is_gone = |key| matches!(self.places(key), Versions { ours: None, theirs: None, .. });
        let is_own = |key| {
            let Versions { base, ours, theirs } = self.places(key);
            base.is_none() && ours.is_some() != theirs.is_some()
        };
        self.all.base.iter().any(is_gone) && self.all.ours.iter().chain(self.all.theirs).any(is_own)
    }

    /// Every key that either side has, with the moves of both sides. If the moves conflict,
    /// `resolve` chooses a side. An added key stays after the key that it followed, and our
    /// additions come first.
    pub fn merged(&self, resolve: impl FnOnce() -> Side) -> Vec<&'k K> {
        let is_common = |key: &&K| self.places(key).transpose().is_some();
        let common = self.all.map(|keys| Vec::from_iter(keys.iter().filter(is_common)));
        let moves = common.each_ref().map(|keys| moved(&common.base, keys));
        let frame = match common.changed_side() {
            Some(side) => common.each_ref().side(side).clone(),
            None => (self.with_both_moves(&common, &moves))
                .unwrap_or_else(|| common.each_ref().side(resolve()).clone()),
        };
        let mut runs: HashMap<Option<&K>, Vec<&K>> = HashMap::new();
        for side in Side::BOTH {
            let (mut anchor, mut run) = (None, Vec::new());
            let moved_away = moves.each_ref().side(side.other());
            for key in self.all.side(side) {
                let is_shared = side == Side::Theirs && self.places(key).ours.is_some();
                if !is_common(&key) && !is_shared {
                    run.push(key);
                } else if !is_common(&key) {
                    let woven = runs.entry(anchor).or_default();
                    if !run.is_empty()
                        && let Some(place) = woven.iter().position(|other| *other == key)
                    {
                        woven.splice(place..place, run.drain(..));
                    }
                } else if !moved_away.contains(&key) || moves.each_ref().side(side).contains(&key) {
                    runs.entry(anchor.replace(key)).or_default().append(&mut run);
                }
            }
            runs.entry(anchor).or_default().append(&mut run);
        }
        let anchors = std::iter::once(None).chain(frame.into_iter().map(Some));
        anchors
            .flat_map(|anchor| anchor.into_iter().chain(runs.remove(&anchor).unwrap_or_default()))
            .collect()
    }

    /// The order that swaps every pair of keys that either side swapped. `None` if there is no such
    /// order, or if a key was moved to two places.
    fn with_both_moves(
        &self,
        common: &Versions<Vec<&'k K>>,
        moves: &Versions<HashSet<&&'k K>>,
    ) -> Option<Vec<&'k K>> {
        let destinations = |keys: &[&'k K]| {
            let (mut last_still, mut destinations) = (None, HashMap::new());
            for key in keys {
                match (moves.ours.contains(key), moves.theirs.contains(key)) {
                    (true, true) => drop(destinations.insert(*key, last_still)),
                    (false, false) => last_still = Some(*key),
                    _ => {}
                }
            }
            destinations
        };
        if common.base.len() > MAX_KEYS_COMPARED
            || destinations(&common.ours) != destinations(&common.theirs)
        {
            return None;
        }
        let places = common.base.iter().filter_map(|key| self.places(key).transpose());
        let places = Vec::from_iter(places);
        let mut merged = vec![None; places.len()];
        for (key, own) in common.base.iter().zip(&places) {
            let is_before =
                |other: &&Versions<usize>| other.zip(*own).map(|(a, b)| a < b).changed_or_ours();
            merged[places.iter().filter(is_before).count()] = Some(*key);
        }
        merged.into_iter().collect()
    }
}
