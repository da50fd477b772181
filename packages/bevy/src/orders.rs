//! The director's orders as entities. Each lives from when it is given until it is released.

use std::collections::BTreeMap;

use bevy::prelude::*;
use greenroom_runtime::{self as runtime, Emotion, TICKS_PER_SECOND, Ticket};
use serde::{Deserialize, Serialize};

use crate::{Package, Place};

/// Marks an entity as something that the director has ordered. The entity also has a [`Line`],
/// [`Look`], [`Animation`], [`Sound`], [`Package`] or [`Cutscene`].
///
/// The plugin despawns the entity when the order ends. So a subtitle or a voice that is spawned
/// as its child ends with it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order(pub(crate) Ticket);

/// Insert this on a [`Line`] or a [`Package`] to end it in the next step. A cutscene's lines keep
/// to its timeline.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Done;

/// Insert this on a [`Line`] or a [`Package`] to keep it going until the game inserts [`Done`].
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct UntilDone;

/// Marks an order whose scene is paused.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Held;

/// An order to say a line.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// The key by which translations and recordings know the line.
    pub key: String,
    /// The speaker's id.
    pub actor: String,
    /// The speaker's name, translated.
    pub name: String,
    /// The words, translated and with variables filled in.
    pub text: String,
    /// How long the line lasts, unless the game decides.
    pub seconds: f64,
    /// The voice file's path under the project's `audio/`.
    pub audio: Option<String>,
    /// How the line is said.
    #[serde(with = "emotion_word")]
    pub emotion: Emotion,
    /// Where the speaker looks.
    pub gaze: Option<Gaze>,
    /// The data that the designer has attached for the game.
    pub extra: BTreeMap<String, String>,
}

/// Where an actor looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gaze {
    /// The place to look at.
    pub at: Place,
    /// The actor turns its body as well as its head.
    pub face: bool,
}

impl Gaze {
    fn of(gaze: runtime::Gaze<'_>) -> Option<Self> {
        Some(Self { at: Place::of(gaze.at?)?, face: gaze.face })
    }
}

/// An order to look at something without speaking.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Look {
    /// The actor's id.
    pub actor: String,
    /// Where the actor looks.
    pub gaze: Option<Gaze>,
    /// The look on the actor's face.
    #[serde(with = "emotion_word")]
    pub emotion: Emotion,
}

/// An order to play an animation.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Animation {
    /// The actor's id.
    pub actor: String,
    /// The game's name for the animation.
    pub clip: String,
}

/// An order to play a sound.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sound {
    /// The file's path under the project's `audio/`.
    pub audio: String,
    /// Where the sound comes from, or `None` for everywhere.
    pub at: Option<Place>,
}

/// An order that hands actors over to a cutscene.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cutscene {
    /// The cutscene's id.
    pub id: String,
    /// The ids of the actors.
    pub cast: Vec<String>,
}

/// The ticks that an order has lasted, apart from pauses.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Age(pub u32);

impl Age {
    /// What is left of a time that began with the order.
    pub fn left_of(self, seconds: f64) -> f64 {
        let rate = f64::from(TICKS_PER_SECOND);
        ((seconds * rate).round() - f64::from(self.0)).max(0.0) / rate
    }
}

/// The component that says what an order is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum OrderKind {
    Line(Line),
    Look(Look),
    Animation(Animation),
    Sound(Sound),
    Package(Package),
    Cutscene(Cutscene),
}

impl OrderKind {
    /// Returns `None` for a kind of order that a later runtime has added.
    pub fn of(order: runtime::Order<'_>) -> Option<Self> {
        use runtime::Order as Given;
        Some(match order {
            Given::Say { key, actor, name, text, seconds, audio, emotion, gaze, extra, .. } => {
                Self::Line(Line {
                    key: key.to_owned(),
                    actor: actor.to_owned(),
                    name: name.to_owned(),
                    text: text.to_owned(),
                    seconds,
                    audio: audio.map(str::to_owned),
                    emotion,
                    gaze: Gaze::of(gaze),
                    extra: extra.clone(),
                })
            }
            Given::Look { actor, gaze, .. } => Self::Look(Look {
                actor: actor.to_owned(),
                gaze: Gaze::of(gaze),
                emotion: gaze.emotion,
            }),
            Given::Animate { actor, clip, .. } => {
                Self::Animation(Animation { actor: actor.to_owned(), clip: clip.to_owned() })
            }
            Given::Sound { audio, at, .. } => {
                Self::Sound(Sound { audio: audio.to_owned(), at: at.and_then(Place::of) })
            }
            Given::Package { actor, package, .. } => Self::Package(Package::of(actor, package)?),
            Given::Converse { actor, with, approaches, .. } => {
                Self::Package(Package::converse(actor, with, approaches))
            }
            Given::Cutscene { cutscene, cast, .. } => Self::Cutscene(Cutscene {
                id: cutscene.to_owned(),
                cast: cast.into_iter().map(str::to_owned).collect(),
            }),
            _ => return None,
        })
    }

    pub fn on(entity: EntityRef<'_>) -> Option<Self> {
        (entity.get().cloned().map(Self::Line))
            .or_else(|| entity.get().cloned().map(Self::Look))
            .or_else(|| entity.get().cloned().map(Self::Animation))
            .or_else(|| entity.get().cloned().map(Self::Sound))
            .or_else(|| entity.get().cloned().map(Self::Package))
            .or_else(|| entity.get().cloned().map(Self::Cutscene))
    }

    pub fn spawn(self, world: &mut World, shared: (Order, Age)) -> Entity {
        match self {
            Self::Line(line) => world.spawn((shared, line)),
            Self::Look(look) => world.spawn((shared, look)),
            Self::Animation(animation) => world.spawn((shared, animation)),
            Self::Sound(sound) => world.spawn((shared, sound)),
            Self::Package(package) => world.spawn((shared, package)),
            Self::Cutscene(cutscene) => world.spawn((shared, cutscene)),
        }
        .id()
    }
}

mod emotion_word {
    use greenroom_runtime::Emotion;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(emotion: &Emotion, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(emotion.word())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Emotion, D::Error> {
        Ok(Emotion::from_word(&String::deserialize(deserializer)?).unwrap_or(Emotion::Neutral))
    }
}
