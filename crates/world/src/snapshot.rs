//! A simulation put by for later, in a fraction of the room that a clone takes.

use crate::Simulation;

/// Most of a body is room for what seldom befalls it, so the unshrunk are kept packed. The shrunk
/// stay shared with the simulation, until it writes them.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// With no unshrunk bodies.
    rest: Simulation,
    unshrunk: Box<[u8]>,
}

impl Simulation {
    pub fn snapshot(&self) -> Snapshot {
        let mut rest = self.clone();
        let bodies = std::mem::take(&mut rest.world.crowd.bodies);
        let packed = postcard::to_allocvec(&bodies).expect("bodies are plain data");
        Snapshot { rest, unshrunk: lz4_flex::compress_prepend_size(&packed).into() }
    }

    /// Grows with all that is done to shrunk actors. A tick that adds much to it was a slow one.
    pub fn shrunk_writes(&self) -> u64 {
        self.world.crowd.upheaval
    }
}

impl Snapshot {
    pub fn restore(&self) -> Simulation {
        let mut simulation = self.rest.clone();
        let packed = lz4_flex::decompress_size_prepended(&self.unshrunk).ok();
        let bodies = packed.and_then(|packed| postcard::from_bytes(&packed).ok());
        simulation.world.crowd.bodies = bodies.expect("it reads what it has packed");
        simulation
    }

    /// The bytes that its unshrunk actors take.
    pub fn weight(&self) -> usize {
        self.unshrunk.len()
    }
}
