//! A table that many runs share, with the few rows that one of them changes or adds.

use std::fmt;
use std::ops::Index;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

use typed_index_collections::{TiSlice, TiVec};

/// A shared table with local changes. A clone copies only the changed rows, so a preview starts as
/// fast in a large project as in a small one.
#[derive(Clone)]
pub struct PatchedTable<K, V> {
    shared: Rows<K, V>,
    own: Vec<(K, V)>,
    len: usize,
}

/// The shared rows of a table.
#[derive(Clone)]
enum Rows<K, V> {
    Ready(Arc<TiSlice<K, V>>),
    /// The function makes each row when that is first used.
    OnDemand(Arc<[OnceLock<Box<V>>]>, Arc<dyn Fn(K) -> V + Send + Sync + RefUnwindSafe>),
}

impl<K: Copy + PartialEq + From<usize>, V> PatchedTable<K, V>
where
    usize: From<K>,
{
    /// A table whose rows are made when they are first used. `make` must not use this table.
    pub(crate) fn on_demand(
        len: usize,
        make: impl Fn(K) -> V + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        let rows = (0..len).map(|_| OnceLock::new()).collect();
        Self { shared: Rows::OnDemand(rows, Arc::new(make)), own: Vec::new(), len }
    }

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
        if let Some((_, value)) = self.own.iter().find(|(other, _)| *other == key) {
            return value;
        }
        match &self.shared {
            Rows::Ready(rows) => &rows[key],
            Rows::OnDemand(rows, make) => {
                rows[usize::from(key)].get_or_init(|| Box::new(make(key)))
            }
        }
    }
}

impl<K, V> From<TiVec<K, V>> for PatchedTable<K, V> {
    fn from(rows: TiVec<K, V>) -> Self {
        Self {
            len: rows.len(),
            shared: Rows::Ready(rows.into_boxed_slice().into()),
            own: Vec::new(),
        }
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for PatchedTable<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shared: &dyn fmt::Debug = match &self.shared {
            Rows::Ready(rows) => &&rows.raw,
            Rows::OnDemand(rows, _) => rows,
        };
        f.debug_struct("PatchedTable").field("shared", shared).field("own", &self.own).finish()
    }
}
