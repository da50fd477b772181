//! The rows of the table that also count memory. These are a separate program, since counting needs
//! a different allocator from the editor's.

#[expect(dead_code, reason = "the other rows use the rest")]
mod common;
mod crowd;
#[path = "../../crates/rehearsal/tests/rules/levels.rs"]
mod levels;
mod quests;
mod rewind;
mod routes;
mod table;
mod town;

fn main() -> common::Outcome<()> {
    common::report(&[
        ("crowd", crowd::measure),
        ("rewind", rewind::measure),
        ("quests", quests::measure),
        ("routes", routes::measure),
    ])
}
