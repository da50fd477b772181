//! Plays a greenroom project in a Bevy game. The manual's page `docs/bevy.md` builds a small game.
//!
//! 1. Add the [`GreenroomPlugin`].
//! 2. Load a [`ProjectAsset`], and queue [`StartGame`]. The resource [`Greenroom`] then appears.
//! 3. Put [`Actor`] and [`Marker`] on your entities.
//! 4. Read messages such as [`LineStarted`] and [`ChoiceOffered`].
//! 5. Give the project your own questions and commands with [`GreenroomAppExt`].

mod actors;
mod asset;
mod axes;
mod extensions;
mod game;
mod loading;
mod messages;
mod movement;
mod orders;
mod packages;
mod places;
mod renames;
mod save;
mod stage;
mod watch;

use bevy::asset::AssetTrackingSystems;
use bevy::prelude::*;

pub use actors::{
    Actor, Alerted, Character, Dead, Fighting, Ids, InScene, Marker, OnMap, Portrayal, SeesFight,
};
pub use asset::ProjectAsset;
pub use axes::Axes;
pub use extensions::{Arguments, GreenroomAppExt, IntoAnswer};
pub use game::{Greenroom, PlayerLeft, has_stepped};
/// The runtime, whose types this crate's interface uses.
pub use greenroom_runtime as runtime;
pub use loading::{StartGame, StopGame};
pub use messages::{
    ChoiceClosed, ChoiceOffered, GameStarted, GreenroomError, GreenroomEvent, LineEnded,
    LineStarted, ProjectReloaded,
};
pub use movement::{Destination, Heading, NoPath, WalkStraight};
pub use orders::{Animation, Cutscene, Done, Gaze, Held, Line, Look, Order, Sound, UntilDone};
pub use packages::{Behaviour, Package, PatrolStop};
pub use places::Place;

/// The names that most games need.
pub mod prelude {
    pub use crate::runtime::EventKind;
    pub use crate::{
        Actor, Arguments, Axes, ChoiceClosed, ChoiceOffered, Dead, Destination, Done, GameStarted,
        Greenroom, GreenroomAppExt, GreenroomError, GreenroomEvent, GreenroomPlugin,
        GreenroomSystems, Heading, Ids, Line, LineEnded, LineStarted, Marker, NoPath, OnMap,
        ProjectAsset, ProjectReloaded, StartGame, StopGame, UntilDone, WalkStraight, has_stepped,
    };
}

/// Loads projects, and plays one. Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct GreenroomPlugin;

/// The plugin's systems, which run in `PreUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GreenroomSystems;

impl Plugin for GreenroomPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((asset::plugin, watch::plugin, messages::plugin))
            .init_resource::<Axes>()
            .init_resource::<Ids>()
            .init_resource::<extensions::Extensions>()
            .register_type::<Actor>()
            .register_type::<Marker>()
            .register_type::<OnMap>()
            .register_type::<WalkStraight>()
            .configure_sets(PreUpdate, GreenroomSystems.after(AssetTrackingSystems));
        // Loading comes after the steps, so that the game has a frame to spawn what a project needs.
        let systems = (
            movement::walk_straight,
            game::play,
            loading::start,
            loading::reload,
            movement::steer,
            watch::follow_folder,
        );
        app.add_systems(PreUpdate, systems.chain().in_set(GreenroomSystems));
    }
}
