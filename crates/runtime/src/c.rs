//! The C interface, over the public Rust one. `include/greenroom.h` is generated from it.
//!
//! Every function has the same terms of safety, which the header states at its top: a pointer is
//! null, or else valid for what it is declared to be, and not used once it is freed.

mod boundary;
mod casting;
mod data;
mod game;
mod json;
mod project;
mod reload;
mod stage;
