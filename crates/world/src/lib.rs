//! The world in which scenes are previewed: maps, routines and packages, detection, alerts and
//! decoys, random conversations and shrinking. With the director, it is the [`Simulation`].
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod alert;
mod behaviour;
mod body;
mod body_store;
mod clock;
mod cutscene;
mod decoy;
mod detection;
mod directives;
mod fights;
mod interaction;
pub mod navigation;
mod neighbours;
mod package;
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
mod static_world;
mod switches;
mod talk;
mod world;

pub use alert::{Alertness, Ghost};
pub use body::{Body, Driver};
pub use clock::Clock;
pub use decoy::Can;
pub use detection::{Score, Target, Terms, Undetectable};
pub use greenroom_director::geometry;
pub use greenroom_director::stage::Gait;
pub use routine::TaskOutcome;
pub use save::{RestoreError, Saved};
pub use shrinking::{PatrolPlan, Timetable};
pub use sight::SightBlocker;
pub use simulation::Simulation;
pub use snapshot::Snapshot;
pub use social::{Approach, ConversationBlocker, GlobalConversationBlocker, SocialState};
pub use sounds::Sound;
pub use start::WorldStart;
pub use static_world::{Spot, StaticWorld};
pub use switches::{Door, LockStamp};
pub use world::World;
