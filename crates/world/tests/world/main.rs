//! The parts of the world that stand alone. Its rules are tested through takes, in the rehearsal crate.

mod paths;
