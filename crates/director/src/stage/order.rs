//! The things that a stage does over time.

use std::sync::Arc;

use greenroom_model::definitions::Emotion;
use greenroom_model::units::{Degrees, Metres, Seconds};
use serde::{Deserialize, Serialize};

use super::{Extra, Place, Posture};
use crate::handles::{ActorIx, CutsceneIx, MarkerIx};

// In the internal forms, `A` is an actor, or in a program a reference to one.
host_types! {
    /// Something for the stage to do until the order's ticket is released.
    #[public(serde(tag = "type", rename_all = "snake_case"))]
    pub enum Order as Order<'a> {
        /// Carry out a package. If an actor has several, the latest one controls the actor.
        Package { actor: ActorIx as &'a str, package: Package as Package<'a> },
        /// Say a line, or a subtitle that has a speaker.
        Say {
            actor: ActorIx as &'a str,
            /// The words, translated and with variables filled in.
            text: Arc<str> as &'a str,
            /// How long the line lasts, unless it is cut off.
            seconds: Seconds as f64,
            /// The voice file's path under `audio/`.
            audio: Option<Arc<str>> as Option<&'a str>,
            gaze: Gaze as Gaze<'a>,
            /// The line's id in translation sheets, which is the same in every language.
            key: Arc<str> as &'a str,
            /// The speaker's name, translated.
            name: Arc<str> as &'a str,
            emotion: Emotion as Emotion,
            /// The line's `extra`.
            extra: Extra as &'a std::collections::BTreeMap<String, String>,
        },
        /// Look at something without speaking.
        Look { actor: ActorIx as &'a str, gaze: Gaze as Gaze<'a> },
        /// Play the animation that the game calls `clip`.
        Animate { actor: ActorIx as &'a str, clip: Arc<str> as &'a str },
        /// Play a sound.
        Sound {
            /// The file's path under `audio/`.
            audio: Arc<str> as &'a str,
            /// Where the sound comes from, or `None` for everywhere.
            at: Option<Place> as Option<Place<'a>>,
        },
        /// Stay with another actor for a conversation, unless a package or a directive moves this one.
        Converse {
            actor: ActorIx as &'a str,
            with: ActorIx as &'a str,
            /// The actor first walks up to the other, and the scene waits for that.
            approaches: bool,
        },
        /// Hand actors over to a cutscene. Only `Directive::Portray` moves them until the release.
        Cutscene { cutscene: CutsceneIx as &'a str, cast: Arc<[ActorIx]> as Vec<&'a str> },
    }

    /// Where an actor looks, and with what expression.
    #[internal(derive(Copy, Serialize, Deserialize))]
    #[public(derive(Copy))]
    pub struct Gaze<A = ActorIx> as Gaze<'a> {
        /// The place to look at, if there is one.
        at: Option<Place<A>> as Option<Place<'a>>,
        /// The actor turns its body as well as its head.
        face: bool,
        emotion: Emotion as Emotion,
    }

    /// What an actor does at one marker of a patrol.
    #[internal(derive(Copy, Default, Serialize, Deserialize))]
    #[public(derive(Copy))]
    pub struct PatrolStop as PatrolStop {
        /// The seconds to stand here, in place of the patrol's `pause`.
        pause: Option<Seconds> as Option<f64>,
        /// The direction to face here, in degrees.
        facing: Option<Degrees> as Option<f64>,
    }

    /// A behaviour that decides where an actor goes or stays. Distances are in metres.
    #[internal(derive(Serialize, Deserialize))]
    #[public(serde(tag = "type", rename_all = "snake_case"))]
    pub enum Package<A = ActorIx> as Package<'a> {
        /// Walk or run to a place. The package is done on arrival.
        Travel { to: Place<A> as Place<'a>, run: bool },
        /// Walk from marker to marker.
        Patrol {
            route: Arc<[MarkerIx]> as Vec<&'a str>,
            /// The patrol starts over after the last marker, and so is never done.
            repeat: bool,
            /// The seconds to stand at each marker.
            pause: Seconds as f64,
            /// What the actor does at each marker. The list may be shorter than the route.
            #[internal(serde(default))]
            stops: Arc<[PatrolStop]> as Vec<PatrolStop>,
        },
        /// Lead another actor to a place. The package is done on arrival.
        Escort {
            who: A as &'a str,
            to: Place<A> as Place<'a>,
            /// The escort waits while the other actor is further behind than this.
            wait_distance: Metres as f64,
        },
        /// Keep within `distance` of another actor. The package is never done.
        Follow { who: A as &'a str, distance: Metres as f64 },
        /// Run away from a place. The package is done at `distance` from that place.
        Flee { from: Place<A> as Place<'a>, distance: Metres as f64 },
        /// Stand still. The package is done after `seconds`.
        Wait { seconds: Seconds as f64 },
        /// Stand, sit or sleep at the marker `at`, or else on the spot. The package is never done.
        Stay { at: Option<MarkerIx> as Option<&'a str>, posture: Posture as Posture },
        /// Wander around the marker `at`, or else around the spot. The package is never done.
        Sandbox { at: Option<MarkerIx> as Option<&'a str>, radius: Metres as f64 },
        /// Do something that only the game can do.
        Custom {
            /// The game's name for the behaviour.
            name: Arc<str> as &'a str,
            /// The seconds that the package takes in a preview. With `None`, it is never done.
            done_after: Option<Seconds> as Option<f64>,
        },
    }
}

impl Order {
    /// The actor who gets the order, if it is for one actor.
    pub fn actor(&self) -> Option<ActorIx> {
        match *self {
            Self::Package { actor, .. }
            | Self::Say { actor, .. }
            | Self::Look { actor, .. }
            | Self::Animate { actor, .. }
            | Self::Converse { actor, .. } => Some(actor),
            Self::Sound { .. } | Self::Cutscene { .. } => None,
        }
    }

    /// The audio file that the order plays, and where the sound comes from.
    pub fn audio(&self) -> Option<(&Arc<str>, Option<Place>)> {
        match self {
            Self::Say { actor, audio, .. } => Some((audio.as_ref()?, Some(Place::Actor(*actor)))),
            Self::Sound { audio, at } => Some((audio, *at)),
            Self::Package { .. }
            | Self::Look { .. }
            | Self::Animate { .. }
            | Self::Converse { .. }
            | Self::Cutscene { .. } => None,
        }
    }
}

impl<A: Copy> Gaze<A> {
    /// The gaze with its actor resolved.
    pub(crate) fn cast(self, actor: impl Fn(A) -> Option<ActorIx>) -> Gaze {
        Gaze { at: self.at.and_then(|at| at.cast(actor)), face: self.face, emotion: self.emotion }
    }
}

impl<A: Copy> Package<A> {
    /// The place or the actor that the package leads to. For a patrol, that is the last marker.
    pub fn destination(&self) -> Option<Place<A>> {
        match *self {
            Self::Travel { to, .. } | Self::Escort { to, .. } => Some(to),
            Self::Follow { who, .. } => Some(Place::Actor(who)),
            Self::Patrol { ref route, .. } => route.last().copied().map(Place::Marker),
            Self::Stay { at, .. } | Self::Sandbox { at, .. } => at.map(Place::Marker),
            Self::Flee { .. } | Self::Wait { .. } | Self::Custom { .. } => None,
        }
    }

    /// Whether the package takes its actor away from where the actor stands.
    pub(crate) fn moves(&self) -> bool {
        match self {
            Self::Travel { .. }
            | Self::Escort { .. }
            | Self::Follow { .. }
            | Self::Flee { .. }
            | Self::Sandbox { .. } => true,
            Self::Patrol { .. } | Self::Stay { .. } => self.destination().is_some(),
            Self::Wait { .. } | Self::Custom { .. } => false,
        }
    }

    /// Whether the package flees or leads to an actor, so that its goal is not a fixed spot.
    pub fn has_moving_goal(&self) -> bool {
        match self {
            Self::Flee { .. } | Self::Follow { .. } => true,
            Self::Travel { to, .. } | Self::Escort { to, .. } => matches!(to, Place::Actor(_)),
            Self::Patrol { .. }
            | Self::Wait { .. }
            | Self::Stay { .. }
            | Self::Sandbox { .. }
            | Self::Custom { .. } => false,
        }
    }

    /// The time after which the package is done, if only time decides that.
    pub fn duration(&self) -> Option<Seconds> {
        match *self {
            Self::Wait { seconds } => Some(seconds),
            Self::Custom { done_after, .. } => done_after,
            Self::Travel { .. }
            | Self::Patrol { .. }
            | Self::Escort { .. }
            | Self::Follow { .. }
            | Self::Flee { .. }
            | Self::Stay { .. }
            | Self::Sandbox { .. } => None,
        }
    }

    /// The package with its actors resolved, or `None` if one of them is missing.
    pub(crate) fn cast(&self, actor: impl Fn(A) -> Option<ActorIx> + Copy) -> Option<Package> {
        Some(match self.clone() {
            Self::Travel { to, run } => Package::Travel { to: to.cast(actor)?, run },
            Self::Patrol { route, repeat, pause, stops } => {
                Package::Patrol { route, repeat, pause, stops }
            }
            Self::Escort { who, to, wait_distance } => {
                Package::Escort { who: actor(who)?, to: to.cast(actor)?, wait_distance }
            }
            Self::Follow { who, distance } => Package::Follow { who: actor(who)?, distance },
            Self::Flee { from, distance } => Package::Flee { from: from.cast(actor)?, distance },
            Self::Wait { seconds } => Package::Wait { seconds },
            Self::Stay { at, posture } => Package::Stay { at, posture },
            Self::Sandbox { at, radius } => Package::Sandbox { at, radius },
            Self::Custom { name, done_after } => Package::Custom { name, done_after },
        })
    }
}

impl Package {
    /// The other actor whom the package leads, follows, goes to or flees from.
    pub fn other_actor(&self) -> Option<ActorIx> {
        match *self {
            Self::Escort { who, .. }
            | Self::Follow { who, .. }
            | Self::Travel { to: Place::Actor(who), .. }
            | Self::Flee { from: Place::Actor(who), .. } => Some(who),
            Self::Travel { .. }
            | Self::Flee { .. }
            | Self::Patrol { .. }
            | Self::Wait { .. }
            | Self::Stay { .. }
            | Self::Sandbox { .. }
            | Self::Custom { .. } => None,
        }
    }
}
