//! Measures each goal for speed and memory beside its baseline, and prints the table that
//! docs/performance.md holds. Arguments choose among the parts: `cargo bench --bench speed crowd`.

mod common;
mod crowd;
mod opening;
mod rehearse;
mod rewind;
mod studio;
mod table;
mod town;

fn main() -> common::Outcome<()> {
    common::report(&[
        ("crowd", crowd::measure),
        ("rewind", rewind::measure),
        ("rehearse", rehearse::measure),
        ("open", opening::measure),
    ])
}
