//! Stores the bodies. Unshrunk bodies are contiguous, for each tick to iterate over. Shrunk bodies
//! are shared between clones of a world until one clone changes them.

use std::sync::Arc;

use greenroom_director::handles::ActorIx;

use crate::Body;

/// The number of slots that are shared, and so copied, together.
const PAGE: usize = 128;

#[derive(Clone, Debug, Default)]
enum Slot {
    #[default]
    Empty,
    /// The body's index in `BodyStore::bodies`.
    Unshrunk(usize),
    Shrunk(Arc<Body>),
}

/// The bodies of all actors.
#[derive(Clone, Debug)]
pub(crate) struct BodyStore {
    pages: Vec<Arc<[Slot; PAGE]>>,
    pub unshrunk_bodies: Vec<(ActorIx, Body)>,
    /// The unshrunk actors, in the order of their ids.
    unshrunk: Vec<ActorIx>,
    /// The number of writes to the slots of shrunk actors.
    pub shrunk_writes: u64,
}

impl BodyStore {
    pub fn with_slots(count: usize) -> Self {
        let mut store = Self {
            pages: Vec::new(),
            unshrunk_bodies: Vec::new(),
            unshrunk: Vec::new(),
            shrunk_writes: 0,
        };
        store.make_room(count);
        store
    }

    /// Adds empty slots until there are at least `count`.
    pub fn make_room(&mut self, count: usize) {
        let empty = Arc::new(std::array::from_fn(|_| Slot::Empty));
        self.pages.resize(count.div_ceil(PAGE).max(self.pages.len()), empty);
    }

    fn slot(&self, actor: ActorIx) -> &Slot {
        let index = usize::from(actor);
        &self.pages[index / PAGE][index % PAGE]
    }

    fn slot_mut(&mut self, actor: ActorIx) -> &mut Slot {
        let index = usize::from(actor);
        self.shrunk_writes += 1;
        &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE]
    }

    pub fn get(&self, actor: ActorIx) -> Option<&Body> {
        match self.slot(actor) {
            Slot::Empty => None,
            Slot::Unshrunk(position) => Some(&self.unshrunk_bodies[*position].1),
            Slot::Shrunk(body) => Some(body),
        }
    }

    pub fn get_mut(&mut self, actor: ActorIx) -> Option<&mut Body> {
        if let Slot::Unshrunk(position) = *self.slot(actor) {
            return Some(&mut self.unshrunk_bodies[position].1);
        }
        if let Slot::Shrunk(body) = self.slot_mut(actor) { Some(Arc::make_mut(body)) } else { None }
    }

    pub fn unshrunk(&self) -> &[ActorIx] {
        &self.unshrunk
    }

    /// The unshrunk actors that `counts` accepts, in the order of their ids. This is the fastest
    /// way to find a few.
    pub fn unshrunk_where(&self, counts: impl Fn(&Body) -> bool) -> Vec<ActorIx> {
        let found = self.unshrunk_bodies.iter().filter(|(_, body)| counts(body));
        let mut actors: Vec<_> = found.map(|(actor, _)| *actor).collect();
        actors.sort_unstable();
        actors
    }

    /// Stores a body in an empty slot.
    pub fn insert(&mut self, actor: ActorIx, body: Body) {
        *self.slot_mut(actor) = if body.is_shrunk() {
            Slot::Shrunk(Arc::new(body))
        } else {
            self.unshrunk.insert(self.unshrunk.partition_point(|other| *other < actor), actor);
            self.unshrunk_bodies.push((actor, body));
            Slot::Unshrunk(self.unshrunk_bodies.len() - 1)
        };
    }

    pub fn remove(&mut self, actor: ActorIx) -> Option<Body> {
        match std::mem::take(self.slot_mut(actor)) {
            Slot::Empty => None,
            Slot::Shrunk(body) => Some(Arc::unwrap_or_clone(body)),
            Slot::Unshrunk(position) => {
                self.unshrunk.remove(self.unshrunk.partition_point(|other| *other < actor));
                let (_, body) = self.unshrunk_bodies.swap_remove(position);
                if let Some(&(moved, _)) = self.unshrunk_bodies.get(position) {
                    *self.slot_mut(moved) = Slot::Unshrunk(position);
                }
                Some(body)
            }
        }
    }
}
