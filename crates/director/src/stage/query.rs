//! The questions that the director asks a stage, and their answers.

use std::sync::Arc;

use greenroom_model::definitions::ValueType;

use super::{Host, Place};
use crate::declare::ToPublic;
use crate::handles::{ActorIx, CharacterIx, DoorIx, LightIx, MapIx, Names, RegionIx};
use crate::{EvalError, PortableValue, api};

host_types! {
    /// A question about the world. Answer with [`Answer::Flag`], unless the variant says otherwise.
    #[public(derive(Copy), serde(tag = "type", rename_all = "snake_case"))]
    pub enum Query as Query<'a> {
        /// Is the actor so far from the player that it runs no AI?
        Shrunk { actor: ActorIx as &'a str },
        /// Is the actor asleep?
        Asleep { actor: ActorIx as &'a str },
        /// Is the actor saying something? This is not asked while the actor says a scene's line.
        Speaking { actor: ActorIx as &'a str },
        /// Is the actor made from the character?
        Is { actor: ActorIx as &'a str, character: CharacterIx as &'a str },
        /// Does the actor belong to the group?
        InGroup { actor: ActorIx as &'a str, group: Arc<str> as &'a str },
        /// Is the actor on the map?
        InMap { actor: ActorIx as &'a str, map: MapIx as &'a str },
        /// Does the actor stand in the region?
        Inside { actor: ActorIx as &'a str, region: RegionIx as &'a str },
        /// The metres in a straight line, or 1e9 across maps, as an [`Answer::Number`].
        Distance { from: Place as Place<'a>, to: Place as Place<'a> },
        /// Does the actor face the place, within 15°?
        Facing { actor: ActorIx as &'a str, place: Place as Place<'a> },
        /// The observer's detection score for the target, as an [`Answer::Number`].
        Score { observer: ActorIx as &'a str, target: ActorIx as &'a str },
        /// What the observer knows of the target, as an [`Answer::Awareness`].
        Awareness { observer: ActorIx as &'a str, target: ActorIx as &'a str },
        /// How alarmed the actor is, as an [`Answer::Level`].
        AlertLevel { actor: ActorIx as &'a str },
        /// Is the actor searching for someone?
        Searching { actor: ActorIx as &'a str },
        /// The spot that has the actor's attention, as an [`Answer::Pose`].
        Interest { actor: ActorIx as &'a str },
        /// Where the actor believes its enemy to be, as an [`Answer::Pose`].
        Ghost { actor: ActorIx as &'a str },
        /// Is the actor running away?
        Fleeing { actor: ActorIx as &'a str },
        /// Is the actor following a scent?
        Tracking { actor: ActorIx as &'a str },
        /// Is the door locked? The director also asks this when the player uses a door. If the
        /// stage declines then, the door is as its map has it.
        Locked { door: DoorIx as &'a str },
        /// Is the light on?
        Lit { light: LightIx as &'a str },
        /// Where the actor is, as an [`Answer::Pose`]. A cutscene asks this about its cast and the
        /// player as it starts.
        Pose { actor: ActorIx as &'a str },
        /// The time of day, where 8.5 is 08:30, as an [`Answer::Number`].
        Hour,
        /// The game hours since the start, as an [`Answer::Number`]. If the stage declines, the
        /// director assumes that the project's clock has run evenly.
        HoursPassed,
        /// One of the project's own questions. If the stage declines, its preview answers.
        Custom {
            name: Arc<str> as &'a str,
            /// The arguments, in the order of the parameters.
            values: Arc<[PortableValue]> as &'a [Value],
            /// The type of the answer. An actor or a place is an [`Answer::Text`] with its id.
            returns: ValueType as ValueType,
        },
    }
}

/// A stage's answer to a [`Query`](api::Query).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// Yes or no.
    Flag(bool),
    /// A finite number.
    Number(f64),
    /// An alert level.
    Level(api::AlertLevel),
    /// A state of awareness.
    Awareness(api::Awareness),
    /// A spot on one of the project's maps, or `None` for nowhere.
    Pose(Option<api::Pose>),
    /// Some words, or the id of an actor or a marker. An empty id is nobody.
    Text(String),
}

/// The variant of [`Answer`] that a query needs.
#[derive(Clone, Copy, Debug)]
pub enum AnswerKind {
    Flag,
    Number,
    Level,
    Awareness,
    Pose,
    Text,
}

impl AnswerKind {
    pub fn of(query: api::Query<'_>) -> Self {
        use api::Query::*;
        match query {
            Shrunk { .. }
            | Asleep { .. }
            | Speaking { .. }
            | Is { .. }
            | InGroup { .. }
            | InMap { .. }
            | Inside { .. }
            | Facing { .. }
            | Searching { .. }
            | Fleeing { .. }
            | Locked { .. }
            | Lit { .. }
            | Tracking { .. } => Self::Flag,
            Distance { .. } | Score { .. } | Hour | HoursPassed => Self::Number,
            AlertLevel { .. } => Self::Level,
            Awareness { .. } => Self::Awareness,
            Interest { .. } | Ghost { .. } | Pose { .. } => Self::Pose,
            Custom { returns, .. } => match returns {
                api::ValueType::Number => Self::Number,
                api::ValueType::Flag => Self::Flag,
                api::ValueType::Text | api::ValueType::Actor | api::ValueType::Place => Self::Text,
            },
        }
    }
}

impl Query {
    /// Asks a stage, and returns an error unless the answer is of the right kind.
    pub(crate) fn ask(&self, stage: &dyn Host, names: &Names) -> Result<Answer, EvalError> {
        let answer = stage.ask(self).ok_or_else(|| EvalError::new("the stage gave no answer"))?;
        self.checked(answer, names)
    }

    /// Returns an error unless the answer is of the right kind.
    pub(crate) fn checked(&self, answer: Answer, names: &Names) -> Result<Answer, EvalError> {
        let (fits, wanted) = match AnswerKind::of(self.to_public(names)) {
            AnswerKind::Flag => (matches!(answer, Answer::Flag(_)), "true or false"),
            AnswerKind::Number => {
                (matches!(answer, Answer::Number(number) if number.is_finite()), "a finite number")
            }
            AnswerKind::Level => (matches!(answer, Answer::Level(_)), "an alert level"),
            AnswerKind::Awareness => {
                (matches!(answer, Answer::Awareness(_)), "a state of awareness")
            }
            AnswerKind::Pose => (matches!(answer, Answer::Pose(_)), "a pose"),
            AnswerKind::Text => (matches!(answer, Answer::Text(_)), "a text"),
        };
        let misfit = || EvalError::new(format!("the stage did not answer with {wanted}"));
        fits.then_some(answer).ok_or_else(misfit)
    }
}
