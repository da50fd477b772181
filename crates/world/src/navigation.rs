//! How actors get about: walls in a spatial index, paths around them, and routes through doors.

mod barriers;
mod path;
mod route;
mod walls;

pub use path::find_path;
pub(crate) use route::{Course, Leg};
pub use walls::{CLEARANCE, Walls};

/// How near a marker or a point counts as there, in metres.
pub(crate) const AT_A_POINT: f64 = 0.5;
/// How near an actor counts as there, in metres.
pub(crate) const AT_AN_ACTOR: f64 = 1.5;
