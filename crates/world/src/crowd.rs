//! Where bodies are kept. The unshrunk lie together, for each tick to run through. The shrunk are
//! shared between clones of a world until one of them is written.

use std::sync::Arc;

use greenroom_director::handles::ActorIx;

use crate::Body;

/// The seats that are shared, and so copied, together.
const PAGE: usize = 128;

#[derive(Clone, Debug, Default)]
enum Seat {
    #[default]
    Empty,
    /// Its position in `Crowd::bodies`.
    Unshrunk(usize),
    Shrunk(Arc<Body>),
}

#[derive(Clone, Debug)]
pub(crate) struct Crowd {
    pages: Vec<Arc<[Seat; PAGE]>>,
    pub bodies: Vec<(ActorIx, Body)>,
    /// In the order of their ids.
    unshrunk: Vec<ActorIx>,
    /// How often the seat of a shrunk actor has been written.
    pub upheaval: u64,
}

impl Crowd {
    pub fn with_seats(count: usize) -> Self {
        let mut crowd =
            Self { pages: Vec::new(), bodies: Vec::new(), unshrunk: Vec::new(), upheaval: 0 };
        crowd.make_room(count);
        crowd
    }

    /// Adds empty seats until there are at least `count`.
    pub fn make_room(&mut self, count: usize) {
        let empty = Arc::new(std::array::from_fn(|_| Seat::Empty));
        self.pages.resize(count.div_ceil(PAGE).max(self.pages.len()), empty);
    }

    fn seat(&self, actor: ActorIx) -> &Seat {
        let index = usize::from(actor);
        &self.pages[index / PAGE][index % PAGE]
    }

    fn seat_mut(&mut self, actor: ActorIx) -> &mut Seat {
        let index = usize::from(actor);
        self.upheaval += 1;
        &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE]
    }

    pub fn get(&self, actor: ActorIx) -> Option<&Body> {
        match self.seat(actor) {
            Seat::Empty => None,
            Seat::Unshrunk(position) => Some(&self.bodies[*position].1),
            Seat::Shrunk(body) => Some(body),
        }
    }

    pub fn get_mut(&mut self, actor: ActorIx) -> Option<&mut Body> {
        if let Seat::Unshrunk(position) = *self.seat(actor) {
            return Some(&mut self.bodies[position].1);
        }
        if let Seat::Shrunk(body) = self.seat_mut(actor) { Some(Arc::make_mut(body)) } else { None }
    }

    pub fn unshrunk(&self) -> &[ActorIx] {
        &self.unshrunk
    }

    /// Some of the unshrunk, in the order of their ids. It is the quickest way to find a few.
    pub fn those(&self, counts: impl Fn(&Body) -> bool) -> Vec<ActorIx> {
        let found = self.bodies.iter().filter(|(_, body)| counts(body));
        let mut actors: Vec<_> = found.map(|(actor, _)| *actor).collect();
        actors.sort_unstable();
        actors
    }

    /// Seats a body, in an empty seat, among the shrunk or the unshrunk as it says.
    pub fn insert(&mut self, actor: ActorIx, body: Body) {
        *self.seat_mut(actor) = if body.is_shrunk() {
            Seat::Shrunk(Arc::new(body))
        } else {
            self.unshrunk.insert(self.unshrunk.partition_point(|other| *other < actor), actor);
            self.bodies.push((actor, body));
            Seat::Unshrunk(self.bodies.len() - 1)
        };
    }

    pub fn remove(&mut self, actor: ActorIx) -> Option<Body> {
        match std::mem::take(self.seat_mut(actor)) {
            Seat::Empty => None,
            Seat::Shrunk(body) => Some(Arc::unwrap_or_clone(body)),
            Seat::Unshrunk(position) => {
                self.unshrunk.remove(self.unshrunk.partition_point(|other| *other < actor));
                let (_, body) = self.bodies.swap_remove(position);
                if let Some(&(moved, _)) = self.bodies.get(position) {
                    *self.seat_mut(moved) = Seat::Unshrunk(position);
                }
                Some(body)
            }
        }
    }
}
