//! The world in which scenes are previewed: maps, routines and packages, detection, alerts and
//! decoys, random conversations and shrinking. With the director, it is the [`Simulation`].
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod alert;
mod behaviour;
mod body;
mod clock;
mod crowd;
mod cutscene;
mod decoy;
mod detection;
mod directives;
mod errand;
mod fights;
pub mod geometry;
mod layout;
pub mod navigation;
mod neighbours;
mod routine;
mod save;
mod shrinking;
mod sight;
mod simulation;
mod snapshot;
mod social;
mod sounds;
mod stage;
mod stand_ins;
mod start;
mod talk;
mod world;

pub use alert::{Alertness, Ghost};
pub use body::{Body, Driver, Gait};
pub use clock::Clock;
pub use decoy::Can;
pub use detection::{Score, Target, Terms, Undetectable};
pub use layout::{Layout, Spot};
pub use routine::TaskVerdict;
pub use save::{RestoreError, Saved};
pub use sight::Hidden;
pub use simulation::Simulation;
pub use snapshot::Snapshot;
pub use social::{Approach, Hush, Reticence, Sociability};
pub use sounds::Sound;
pub use start::WorldStart;
pub use world::World;
