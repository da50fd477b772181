//! The things that a stage does at once.

use std::sync::Arc;

use greenroom_model::language::AlertLevel;
use greenroom_model::units::Degrees;

use super::Place;
use crate::PortableValue;
use crate::cutscene::Figure;
use crate::handles::{ActorIx, CharacterIx, DoorIx, LightIx, MarkerIx};

host_types! {
    /// Something for the stage to do at once.
    #[public(serde(tag = "type", rename_all = "snake_case"))]
    pub enum Directive as Directive<'a> {
        /// Kill the actor.
        Kill { actor: ActorIx as &'a str },
        /// Take the actor out of the world, or bring it back. A cutscene's `Show` step sends this.
        SetEnabled { actor: ActorIx as &'a str, enabled: bool },
        /// Put the actor at a place.
        Teleport { actor: ActorIx as &'a str, to: Place as Place<'a> },
        /// Make a new actor from a character, at the marker `at`.
        Spawn {
            actor: ActorIx as &'a str,
            character: CharacterIx as &'a str,
            at: MarkerIx as &'a str,
        },
        /// Have the actor walk or run to a place.
        Go { actor: ActorIx as &'a str, to: Place as Place<'a>, run: bool },
        /// Have the actor keep walking or running in one direction, given in degrees.
        Steer { actor: ActorIx as &'a str, heading: Degrees as f64, run: bool },
        /// Cancel the actor's `Go` or `Steer`.
        Halt { actor: ActorIx as &'a str },
        /// Take the actor through a door.
        UseDoor { actor: ActorIx as &'a str, door: DoorIx as &'a str },
        /// Lock or unlock a door.
        SetLocked { door: DoorIx as &'a str, locked: bool },
        /// Put a light on or out.
        SetLight { light: LightIx as &'a str, on: bool },
        /// Have the actor go to a place, search there, and then return to what it was doing.
        Investigate { actor: ActorIx as &'a str, place: Place as Place<'a> },
        /// Have the actor sneak, or stop sneaking.
        Sneak { actor: ActorIx as &'a str, on: bool },
        /// Have the player begin to talk to the actor.
        Talk { actor: ActorIx as &'a str },
        /// Have the player stop talking.
        EndTalk,
        /// Begin a fight.
        StartCombat { attacker: ActorIx as &'a str, victim: ActorIx as &'a str },
        /// End every fight that the actor is in.
        StopCombat { actor: ActorIx as &'a str },
        /// Set the actor's alert level.
        SetAlert { actor: ActorIx as &'a str, level: AlertLevel as AlertLevel },
        /// Have the actor throw a can at a place.
        ThrowDecoy { actor: ActorIx as &'a str, to: Place as Place<'a> },
        /// Set the time of day, where 8.5 is 08:30.
        SetClock { hour: f64 },
        /// Pose a member of a cutscene's cast. The director sends this for each member at each tick.
        Portray { figure: Figure as Figure },
        /// Carry out one of the project's own commands. If the stage declines, its preview runs.
        Custom {
            name: Arc<str> as &'a str,
            /// The arguments, in the order of the parameters.
            values: Arc<[PortableValue]> as &'a [Value],
        },
    }
}

/// How a directive moves an actor.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Movement {
    Instant,
    OnFoot,
}

impl Directive {
    /// The actor that this directive moves, if it moves one.
    pub(crate) fn movement(&self) -> Option<(ActorIx, Movement)> {
        match *self {
            Self::Teleport { actor, .. }
            | Self::UseDoor { actor, .. }
            | Self::Portray { figure: Figure { actor, .. } } => Some((actor, Movement::Instant)),
            Self::Go { actor, .. } | Self::Steer { actor, .. } => Some((actor, Movement::OnFoot)),
            Self::Kill { .. }
            | Self::SetEnabled { .. }
            | Self::Spawn { .. }
            | Self::Halt { .. }
            | Self::SetLocked { .. }
            | Self::SetLight { .. }
            | Self::Investigate { .. }
            | Self::Sneak { .. }
            | Self::Talk { .. }
            | Self::EndTalk
            | Self::StartCombat { .. }
            | Self::StopCombat { .. }
            | Self::SetAlert { .. }
            | Self::ThrowDecoy { .. }
            | Self::SetClock { .. }
            | Self::Custom { .. } => None,
        }
    }
}
