//! The editor's rows of the table. They are a program of their own, since the allocator that
//! counts memory for the others would copy each mesh as it grows.

mod board;
mod common;
mod map;
mod scrubbing;
mod studio;
#[expect(dead_code, reason = "the other rows use the rest")]
mod table;
#[expect(dead_code, reason = "the other rows use the rest")]
mod town;
mod window;

fn main() -> common::Outcome<()> {
    common::report(&[
        ("board", board::measure),
        ("map", map::measure),
        ("scrub", scrubbing::measure),
    ])
}
