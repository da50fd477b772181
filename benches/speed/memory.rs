//! The rows of the table that count memory too. They are a program of their own, since counting
//! takes another allocator than the editor's.

#[expect(dead_code, reason = "the other rows use the rest")]
mod common;
mod crowd;
mod rewind;
#[expect(dead_code, reason = "the other rows use the rest")]
mod table;
mod town;

fn main() -> common::Outcome<()> {
    common::report(&[("crowd", crowd::measure), ("rewind", rewind::measure)])
}
