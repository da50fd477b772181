//! Carries state that holds indices from one project to another.
//!
//! To be saved, a value has its indices replaced by positions in a table of ids that is saved with
//! it. To be restored, it has those positions replaced by the indices of the present project.
//!
//! [`relink!`](crate::relink!) names every field and variant, and a bare `usize` is not [`Relink`].
//! So a new field does not compile until it is listed, and until its type says what it holds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use greenroom_model::definitions::{Emotion, StoryEvent};
use greenroom_model::language::{AlertLevel, Awareness};
use greenroom_model::units::{Degrees, Metres, Seconds, Ticks};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::handles::{ActorIx, CharacterIx, MapIx, MarkerIx, Names};
use crate::stage::{
    Engagement, Gait, Gaze, Obstacle, Package, PatrolStop, Place, Posture, Remaining, Status,
    Ticket,
};
use crate::{CommentKind, Dice, Patch, RandomStream, Sense};

/// A value whose indices can be replaced.
pub trait Relink: Sized {
    /// Returns `None` if the value needs something that is gone. An `Option` then becomes empty,
    /// and a `Vec`, a set or a map loses that entry.
    fn relink(self, links: &mut dyn Links) -> Option<Self>;
}

/// The replacement for each index.
pub trait Links {
    fn link(&mut self, table: Table, index: usize) -> Option<usize>;

    /// Whether the project has changed, so that paths which were planned in it may be wrong.
    fn is_patched(&self) -> bool;
}

/// What an index counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Table {
    Actors,
    Characters,
    Maps,
    Markers,
    Groups,
}

/// The ids for which a save's indices stand. The fallback map has an empty id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct IdTable(BTreeMap<Table, Vec<Arc<str>>>);

/// The links from a project to a save, which gather the indices that the save uses.
#[derive(Debug, Default)]
pub struct Saving(BTreeMap<Table, IndexSet<usize>>);

/// The links from a save to a project.
#[derive(Debug)]
pub struct Restoring {
    indices: BTreeMap<Table, Vec<Option<usize>>>,
    pub is_patched: bool,
}

impl Links for Saving {
    fn link(&mut self, table: Table, index: usize) -> Option<usize> {
        Some(self.0.entry(table).or_default().insert_full(index).0)
    }

    fn is_patched(&self) -> bool {
        false
    }
}

impl Links for Restoring {
    fn link(&mut self, table: Table, index: usize) -> Option<usize> {
        *self.indices.get(&table)?.get(index)?
    }

    fn is_patched(&self) -> bool {
        self.is_patched
    }
}

impl Saving {
    /// `groups` are the names of the world's groups, by index.
    pub fn finish(self, names: &Names, groups: &[Arc<str>]) -> IdTable {
        let id = |table, index: usize| match table {
            Table::Actors => names.actors.get(index.into()),
            Table::Characters => names.characters.get(index.into()),
            Table::Maps => names.maps.get(index.into()),
            Table::Markers => names.markers.get(index.into()),
            Table::Groups => groups.get(index),
        };
        let ids = self.0.into_iter().map(|(table, used)| {
            (table, used.iter().map(|at| id(table, *at).cloned().unwrap_or_default()).collect())
        });
        IdTable(ids.collect())
    }
}

impl IdTable {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn id(&self, table: Table, index: usize) -> &str {
        self.0.get(&table).and_then(|ids| ids.get(index)).map_or("", |id| id)
    }

    /// Finds each id in a project, whose groups have the names `groups`.
    pub fn links(&self, names: &Names, groups: &[Arc<str>], patch: &mut Patch) -> Restoring {
        let mut find = |table, id: &Arc<str>| match table {
            Table::Actors => patch.find(&names.actors, id).map(usize::from),
            Table::Characters => patch.find(&names.characters, id).map(usize::from),
            Table::Maps if id.is_empty() => Some(names.maps.iter().len()),
            Table::Maps => patch.find(&names.maps, id).map(usize::from),
            Table::Markers => patch.find(&names.markers, id).map(usize::from),
            Table::Groups => groups.iter().position(|name| name == id),
        };
        let indices = (self.0.iter())
            .map(|(table, ids)| (*table, ids.iter().map(|id| find(*table, id)).collect()));
        Restoring { indices: indices.collect(), is_patched: false }
    }
}

impl Restoring {
    /// The position by which a value of the save can name one of the project's maps.
    pub fn add_map(&mut self, map: MapIx) -> MapIx {
        let maps = self.indices.entry(Table::Maps).or_default();
        maps.push(Some(map.into()));
        MapIx::from(maps.len() - 1)
    }
}

/// Implements [`Relink`] for a struct, for an enum, or for types that hold no index.
///
/// The fields after a `;` are left as they are. Say in a comment why that is right.
#[macro_export]
macro_rules! relink {
    (struct $name:ident { $($field:ident),* $(; $($kept:ident),*)? }) => {
        impl $crate::relink::Relink for $name {
            fn relink(self, links: &mut dyn $crate::relink::Links) -> Option<Self> {
                let Self { $($field,)* $($($kept,)*)? } = self;
                Some(Self {
                    $($field: $crate::relink::Relink::relink($field, links)?,)*
                    $($($kept,)*)?
                })
            }
        }
    };
    (enum $name:ident { $($variant:ident $(($($part:ident),*))? $({ $($field:ident),* })?),* $(,)? }) => {
        impl $crate::relink::Relink for $name {
            fn relink(self, links: &mut dyn $crate::relink::Links) -> Option<Self> {
                Some(match self {$(
                    Self::$variant $(($($part),*))? $({ $($field),* })? => Self::$variant
                        $(($($crate::relink::Relink::relink($part, links)?),*))?
                        $({ $($field: $crate::relink::Relink::relink($field, links)?),* })?,
                )*})
            }
        }
    };
    (index $($name:ty: $table:ident),*) => {$(
        impl $crate::relink::Relink for $name {
            fn relink(self, links: &mut dyn $crate::relink::Links) -> Option<Self> {
                links.link($crate::relink::Table::$table, self.into()).map(Self::from)
            }
        }
    )*};
    (no_indices $($name:ty),*) => {$(
        impl $crate::relink::Relink for $name {
            fn relink(self, _: &mut dyn $crate::relink::Links) -> Option<Self> {
                Some(self)
            }
        }
    )*};
}

relink!(index ActorIx: Actors, CharacterIx: Characters, MapIx: Maps, MarkerIx: Markers);
relink!(no_indices bool, u16, u32, u64, f64, Arc<str>, DVec2, Degrees, Metres, Seconds, Ticks);
relink!(no_indices Dice, RandomStream, Ticket, Gait, Posture, Emotion, StoryEvent, AlertLevel);
relink!(no_indices Awareness, CommentKind, Sense);
relink!(struct Engagement { ignores_alerts });
relink!(struct Remaining { distance, time });
relink!(struct PatrolStop { pause, facing });
relink!(struct Gaze { at, face, emotion });
relink!(enum Place { Actor(actor), Marker(marker), Point { map, at } });
relink!(
    enum Status {
        Running(remaining),
        Blocked(obstacle),
        Done,
    }
);
relink!(
    enum Obstacle {
        NoPath,
        WaitingFor(actor),
        Fighting,
        Alerted,
        OtherPackage,
    }
);
relink!(enum Package {
    Travel { to, run },
    Patrol { route, repeat, pause, stops },
    Escort { who, to, wait_distance },
    Follow { who, distance },
    Flee { from, distance },
    Wait { seconds },
    Stay { at, posture },
    Sandbox { at, radius },
    Custom { name, done_after }
});

impl<T: Relink> Relink for Option<T> {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        Some(self.and_then(|value| value.relink(links)))
    }
}

impl<T: Relink> Relink for Vec<T> {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        Some(self.into_iter().filter_map(|value| value.relink(links)).collect())
    }
}

impl<T: Relink + Ord> Relink for BTreeSet<T> {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        Some(self.into_iter().filter_map(|value| value.relink(links)).collect())
    }
}

impl<K: Relink + Ord, V: Relink> Relink for BTreeMap<K, V> {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        Some(self.into_iter().filter_map(|entry| entry.relink(links)).collect())
    }
}

/// A slice, such as a route, is kept whole or not at all.
impl<T: Relink + Clone> Relink for Arc<[T]> {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        self.iter().map(|value| value.clone().relink(links)).collect()
    }
}

impl<T: Relink + Clone> Relink for Arc<T> {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        Arc::unwrap_or_clone(self).relink(links).map(Arc::new)
    }
}

impl<T: Relink> Relink for Box<T> {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        (*self).relink(links).map(Box::new)
    }
}

impl<T: Relink> Relink for [T; 2] {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        <(T, T)>::from(self).relink(links).map(Self::from)
    }
}

impl<A: Relink, B: Relink> Relink for (A, B) {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        Some((self.0.relink(links)?, self.1.relink(links)?))
    }
}

impl<A: Relink, B: Relink, C: Relink> Relink for (A, B, C) {
    fn relink(self, links: &mut dyn Links) -> Option<Self> {
        Some((self.0.relink(links)?, self.1.relink(links)?, self.2.relink(links)?))
    }
}
