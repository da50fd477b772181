//! A compressed copy of a simulation, which is much smaller than a clone.

use crate::Simulation;

/// A simulation stored for rewinding. Unshrunk bodies are compressed, since most of their fields
/// are usually empty. Shrunk bodies stay shared with the simulation until it changes them.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The simulation without its unshrunk bodies.
    rest: Simulation,
    unshrunk: Box<[u8]>,
}

impl Simulation {
    pub fn snapshot(&self) -> Snapshot {
        let mut rest = self.clone();
        let bodies = std::mem::take(&mut rest.world.bodies.unshrunk_bodies);
        let packed = postcard::to_allocvec(&bodies).expect("bodies are plain data");
        Snapshot { rest, unshrunk: lz4_flex::compress_prepend_size(&packed).into() }
    }

    /// The number of writes to shrunk actors so far. A tick that adds many was a slow one.
    pub fn shrunk_writes(&self) -> u64 {
        self.world.bodies.shrunk_writes
    }
}

impl Snapshot {
    pub fn restore(&self) -> Simulation {
        let mut simulation = self.rest.clone();
        let packed = lz4_flex::decompress_size_prepended(&self.unshrunk).ok();
        let bodies = packed.and_then(|packed| postcard::from_bytes(&packed).ok());
        simulation.world.bodies.unshrunk_bodies = bodies.expect("it reads what it has packed");
        simulation
    }

    /// The size of the compressed bodies, in bytes.
    pub fn weight(&self) -> usize {
        self.unshrunk.len()
    }
}
