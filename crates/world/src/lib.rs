//! The world in which scenes are previewed: maps, doors, the clock, routines, packages, talk
//! and combat. With the director, it is the [`Simulation`].
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod behaviour;
mod body;
mod clock;
mod directives;
mod errand;
pub mod geometry;
mod layout;
pub mod navigation;
mod routine;
mod simulation;
mod stage;
mod stand_ins;
mod world;

pub use body::{Body, Gait};
pub use clock::Clock;
pub use layout::{Layout, Spot};
pub use simulation::Simulation;
pub use world::World;
