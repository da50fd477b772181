//! A table that many runs share, with the few rows that one of them changes or adds.

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use typed_index_collections::{TiSlice, TiVec};

/// A shared table with local changes. A clone copies only the changed rows, so a preview starts as
/// fast in a large project as in a small one.
#[derive(Clone)]
pub struct PatchedTable<K, V> {
    shared: Arc<TiSlice<K, V>>,
    own: Vec<(K, V)>,
    len: usize,
}

impl<K: Copy + PartialEq + From<usize>, V> PatchedTable<K, V>
where
    usize: From<K>,
{
    pub fn keys(&self) -> impl ExactSizeIterator<Item = K> + use<K, V> {
        (0..self.len).map(K::from)
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.keys().map(|key| (key, &self[key]))
    }

    /// Replaces a row, or adds the next one.
    pub fn set(&mut self, key: K, value: V) {
        self.len = self.len.max(usize::from(key) + 1);
        self.own.retain(|(other, _)| *other != key);
        self.own.insert(0, (key, value));
    }
}

impl<K: Copy + PartialEq, V> Index<K> for PatchedTable<K, V>
where
    usize: From<K>,
{
    type Output = V;

    fn index(&self, key: K) -> &V {
        let own = self.own.iter().find(|(other, _)| *other == key);
        own.map_or_else(|| &self.shared[key], |(_, value)| value)
    }
}

impl<K, V> From<TiVec<K, V>> for PatchedTable<K, V> {
    fn from(rows: TiVec<K, V>) -> Self {
        Self { len: rows.len(), shared: rows.into_boxed_slice().into(), own: Vec::new() }
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for PatchedTable<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatchedTable")
            .field("shared", &&self.shared.raw)
            .field("own", &self.own)
            .finish()
    }
}
