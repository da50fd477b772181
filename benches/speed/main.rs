//! Measures each goal for speed beside its baseline, and prints the table that
//! docs/performance.md holds. Arguments choose among the parts: `cargo bench --bench speed -- open`.

mod board;
mod camera;
mod common;
mod flow;
mod large_files;
mod map;
mod opening;
mod playing_all;
mod rehearse;
mod script;
mod scrubbing;
mod studio;
#[expect(dead_code, reason = "the other rows use the rest")]
mod table;
#[expect(dead_code, reason = "the other rows use the rest")]
mod town;
mod window;

#[global_allocator]
static AS_IN_THE_EDITOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> common::Outcome<()> {
    common::report(&[
        ("rehearse", rehearse::measure),
        ("open", opening::measure),
        ("large", large_files::measure),
        ("all", playing_all::measure),
        ("board", board::measure),
        ("script", script::measure),
        ("flow", flow::measure),
        ("map", map::measure),
        ("scrub", scrubbing::measure),
        ("camera", camera::measure),
    ])
}
