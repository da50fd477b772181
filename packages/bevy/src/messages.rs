//! The messages that the plugin writes.

use std::fmt;

use bevy::prelude::*;
use greenroom_runtime::{Event, Offer, RestoreReport};

use crate::Line;

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<GameStarted>()
        .add_message::<ProjectReloaded>()
        .add_message::<LineStarted>()
        .add_message::<LineEnded>()
        .add_message::<ChoiceOffered>()
        .add_message::<ChoiceClosed>()
        .add_message::<GreenroomEvent>()
        .add_message::<GreenroomError>();
}

/// The resource [`Greenroom`](crate::Greenroom) holds a new or a restored game. Its first step is in
/// the next frame at the earliest, so this is the time to spawn the actors.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct GameStarted {
    /// For a game that was restored from a save, what was dropped or moved.
    pub restored: Option<RestoreReport>,
}

/// The game goes on in a changed project, or in another language.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ProjectReloaded {
    /// What was dropped or moved.
    pub report: RestoreReport,
}

/// An actor begins a line. The message comes again for a line that a save holds.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct LineStarted {
    /// The line's own entity. Insert [`Done`](crate::Done) on it to end the line.
    pub entity: Entity,
    /// The speaker's entity.
    pub speaker: Option<Entity>,
    /// What is said.
    pub line: Line,
}

/// A line is over, or was cut off.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct LineEnded {
    /// The line's own entity, which has been despawned.
    pub entity: Entity,
    /// What was said.
    pub line: Line,
}

/// A choice waits for the player. The message comes again if the options change, after a pause, and
/// for a choice that a save holds. Answer with `choose` on [`Greenroom`](crate::Greenroom).
#[derive(Message, Clone, Debug, Deref)]
pub struct ChoiceOffered(pub Offer);

/// A choice has been answered or withdrawn. A scene may offer its next choice in the same frame, so
/// read these messages before [`ChoiceOffered`].
#[derive(Message, Clone, Debug, Deref)]
pub struct ChoiceClosed(pub Offer);

/// Any of the director's events, such as a signal or a quest's new stage.
#[derive(Message, Clone, Debug, Deref)]
pub struct GreenroomEvent(pub Event);

/// Something could not be loaded, answered or done. Play goes on. The plugin also logs the message.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct GreenroomError {
    /// A sentence that names the cause.
    pub message: String,
}

impl GreenroomError {
    pub(crate) fn logged(cause: impl fmt::Display) -> Self {
        log::error!("{cause}");
        Self { message: cause.to_string() }
    }
}
