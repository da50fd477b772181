//! Plays a greenroom project in a game, with the code that the editor previews it with.
//!
//! Load a [`Project`], and then take one of two ways:
//!
//! - A [`Director`] plays scenes, quests and cutscenes in your world, which it reaches through
//!   your [`Stage`].
//! - A [`Simulation`] brings the world of the preview too: walking, routines, detection and
//!   conversations. You draw it.
//!
//! Step either [`TICKS_PER_SECOND`] times a second. The same seed, commands and answers give the
//! same run on every machine.
//!
//! ```
//! use greenroom_runtime::{EventKind, Project, Simulation};
//!
//! # std::env::set_current_dir("../..")?;
//! let project = Project::open("projects/tollgate")?;
//! let mut simulation = Simulation::new(&project, 0, 8.0)?;
//! simulation.command("start_quest(toll)")?;
//! for event in simulation.step() {
//!     if let EventKind::Line { actor, text, .. } = event.kind {
//!         println!("{actor}: {text}");
//!     }
//! }
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```
//!
//! Things are named by their ids in the project: a marker, door or region as `map.marker`.
//! Lengths are in metres and angles in degrees; x points right and y down.
//!
//! Three Cargo features are on by default. A game may turn off the ones that it does not need.
//!
//! | Feature | Gives | Without it |
//! |---|---|---|
//! | `world` | [`Simulation`] | The type does not exist |
//! | `files` | [`Project::open`], and sound files in [`Project::from_files`] | `open` does not exist, and `from_files` refuses a sound file |
//! | `camera-scripts` | Cutscenes' camera scripts | The timeline moves the camera, and [`Project::errors`] and [`Frame::script_error`] say why |
//!
//! This is greenroom's only public Rust interface. A program written against one release builds
//! with every later one, and its saves can be restored by them.

mod adapter;
#[allow(unsafe_code)]
mod c;
mod call;
mod director;
mod error;
mod event;
mod playback;
mod project;
mod renamed_code;
mod save;
#[cfg(feature = "world")]
mod simulation;

pub use director::Director;
pub use error::{Error, ErrorKind};
pub use event::Event;
pub use greenroom_director::api::*;
pub use project::Project;
#[cfg(feature = "world")]
pub use simulation::{Actor, Simulation, Sound};

/// How many steps make a second of play.
pub const TICKS_PER_SECOND: u32 = greenroom_model::units::TICKS_PER_SECOND;
