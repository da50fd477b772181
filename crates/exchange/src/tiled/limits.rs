//! The limits on a map's size and nesting. The manual lists them.

use std::cell::Cell;

/// The limit on groups, or on properties, that lie inside one another.
pub const MAX_DEPTH: usize = 50;
/// The limit on the elements and texts of one XML file.
pub const MAX_XML_NODES: u32 = 4_000_000;
/// The limit on the attributes of one XML element. The parser compares each with all the others.
pub const MAX_ATTRIBUTES: usize = 200;

/// What the messages say of a file that is nested beyond [`MAX_DEPTH`].
pub fn too_deep() -> String {
    format!("this is nested too deeply; the limit is {MAX_DEPTH} levels")
}

/// A count of something that an import may have only so much of.
pub struct Budget {
    limit: u64,
    /// The words for what is counted, which follow the number in a message.
    what: &'static str,
    spent: Cell<u64>,
}

impl Budget {
    pub fn cells() -> Self {
        Self::new(1 << 24, "cells in all its layers")
    }

    pub fn tiles() -> Self {
        Self::new(250_000, "different tiles")
    }

    pub fn objects() -> Self {
        Self::new(100_000, "objects")
    }

    pub fn corners() -> Self {
        Self::new(1_000_000, "corners in its objects")
    }

    pub fn collision_corners() -> Self {
        Self::new(2_000_000, "corners in the collision shapes of its tiles")
    }

    pub fn properties() -> Self {
        Self::new(1_000_000, "properties, counting those that are inherited")
    }

    pub fn property_text() -> Self {
        Self::new(50_000_000, "bytes of text in its properties, counting those that are inherited")
    }

    fn new(limit: u64, what: &'static str) -> Self {
        Self { limit, what, spent: Cell::new(0) }
    }

    pub fn spend(&self, amount: u64) -> Result<(), String> {
        self.spent.set(self.spent.get().saturating_add(amount));
        if self.spent.get() > self.limit {
            return Err(format!("the map has more than {} {}", self.limit, self.what));
        }
        Ok(())
    }
}
