//! Works out where a package sends its actor, and when the package is done.

use bevy::prelude::*;
use greenroom_runtime::{self as runtime, Pose, Posture};
use serde::{Deserialize, Serialize};

use crate::Place;
use crate::orders::Age;
use crate::places::{Locator, bearing, ground_distance};

/// An actor has arrived within these metres of a marker or a point.
const NEAR_A_SPOT: f64 = 0.5;
/// An actor has arrived within these metres of another actor.
const NEAR_AN_ACTOR: f64 = 1.5;
/// An actor is on another floor if it is this far above or below a place. Anything less is allowed,
/// since an actor's origin is often at its middle.
const FLOOR_HEIGHT: f64 = 2.0;
/// A follower runs while it is this many metres further behind than it should be.
const CATCH_UP: f64 = 3.0;

/// An order that decides where an actor goes or stays. If an actor has several, the latest controls it.
///
/// The plugin turns a package into a [`Destination`](crate::Destination). So a game reads this
/// component only for more, such as a posture or a custom behaviour.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Package {
    /// The actor's id.
    pub actor: String,
    /// What the actor does.
    pub behaviour: Behaviour,
    /// The position in a patrol's route of the stop that the actor is heading for.
    next_stop: usize,
    /// The ticks that the actor has stood at that stop, once it has arrived.
    at_stop: Option<Age>,
}

/// What a [`Package`] has its actor do. Distances are in metres, and markers and actors are ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Behaviour {
    /// Walk or run to a place.
    Travel { to: Place, run: bool },
    /// Walk from stop to stop, and start over if `repeat` is set.
    Patrol { route: Vec<PatrolStop>, repeat: bool },
    /// Lead `who` to a place, and wait while they are further behind than `wait_distance`.
    Escort { who: String, to: Place, wait_distance: f64 },
    /// Keep within `distance` of `who`.
    Follow { who: String, distance: f64 },
    /// Run until the place is `distance` away.
    Flee { from: Place, distance: f64 },
    /// Stand still for `seconds`.
    Wait { seconds: f64 },
    /// Stand, sit or sleep at the marker `at`, or else on the spot.
    Stay {
        at: Option<String>,
        #[serde(with = "posture_word")]
        posture: Posture,
    },
    /// Keep within `radius` of the marker `at`. The game may have the actor stroll there.
    Sandbox { at: Option<String>, radius: f64 },
    /// Face the actor `with` for a conversation, and first walk there if `approaches` is set.
    Converse { with: String, approaches: bool },
    /// Do what the game calls `name`. Unless the game decides, this is done after `done_after` seconds.
    Custom { name: String, done_after: Option<f64> },
}

/// One stop of a patrol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PatrolStop {
    /// The marker's id.
    pub marker: String,
    /// The seconds to stand there.
    pub pause: f64,
    /// The direction to face there, in degrees on the map.
    pub facing: Option<f64>,
}

/// What a package asks of its actor at one moment.
#[derive(Clone, Debug)]
pub(crate) enum Aim {
    /// Go to a pose, which is `metres` away.
    Go {
        to: Pose,
        run: bool,
        metres: f64,
    },
    /// Stand for `seconds`, or with 0 until something changes.
    Stand {
        facing: Option<f64>,
        seconds: f64,
    },
    Blocked,
    Done,
}

impl Aim {
    pub const IDLE: Self = Self::Stand { facing: None, seconds: 0.0 };

    pub fn wait(seconds: f64) -> Self {
        if seconds > 0.0 { Self::Stand { facing: None, seconds } } else { Self::Done }
    }

    fn face(facing: Option<f64>) -> Self {
        Self::Stand { facing, seconds: 0.0 }
    }

    /// Returns `None` if the actor is within `reach` already.
    fn go(from: &Pose, to: &Pose, reach: f64, run: bool) -> Option<Self> {
        let (metres, climb) = (ground_distance(from, to), (to.z - from.z).abs());
        let is_away = metres > reach || climb > FLOOR_HEIGHT.max(reach);
        is_away.then(|| Self::Go { to: to.clone(), run, metres: metres.hypot(climb) })
    }
}

impl Package {
    pub(crate) fn new(actor: &str, behaviour: Behaviour) -> Self {
        Self { actor: actor.to_owned(), behaviour, next_stop: 0, at_stop: None }
    }

    pub(crate) fn converse(actor: &str, with: &str, approaches: bool) -> Self {
        Self::new(actor, Behaviour::Converse { with: with.to_owned(), approaches })
    }

    /// Returns `None` for a kind of package that a later runtime has added.
    pub(crate) fn of(actor: &str, package: runtime::Package<'_>) -> Option<Self> {
        use runtime::Package as Given;
        let behaviour = match package {
            Given::Travel { to, run, .. } => Behaviour::Travel { to: Place::of(to)?, run },
            Given::Patrol { route, repeat, pause, stops, .. } => {
                let stop = |(index, marker): (usize, &&str)| {
                    let (own, is_end) = (stops.get(index), !repeat && index + 1 == route.len());
                    PatrolStop {
                        marker: (*marker).to_owned(),
                        pause: own.and_then(|own| own.pause).unwrap_or(if is_end {
                            0.0
                        } else {
                            pause
                        }),
                        facing: own.and_then(|own| own.facing),
                    }
                };
                Behaviour::Patrol { route: route.iter().enumerate().map(stop).collect(), repeat }
            }
            Given::Escort { who, to, wait_distance, .. } => {
                Behaviour::Escort { who: who.to_owned(), to: Place::of(to)?, wait_distance }
            }
            Given::Follow { who, distance, .. } => {
                Behaviour::Follow { who: who.to_owned(), distance }
            }
            Given::Flee { from, distance, .. } => {
                Behaviour::Flee { from: Place::of(from)?, distance }
            }
            Given::Wait { seconds, .. } => Behaviour::Wait { seconds },
            Given::Stay { at, posture, .. } => {
                Behaviour::Stay { at: at.map(str::to_owned), posture }
            }
            Given::Sandbox { at, radius, .. } => {
                Behaviour::Sandbox { at: at.map(str::to_owned), radius }
            }
            Given::Custom { name, done_after, .. } => {
                Behaviour::Custom { name: name.to_owned(), done_after }
            }
            _ => return None,
        };
        Some(Self::new(actor, behaviour))
    }

    pub(crate) fn aim(&self, age: Age, locator: Locator<'_>) -> Aim {
        let aim = locator.actor(&self.actor).and_then(|own| self.aim_from(&own, age, locator));
        aim.unwrap_or(Aim::Blocked)
    }

    /// Returns `None` if something that the package names is missing.
    fn aim_from(&self, own: &Pose, age: Age, locator: Locator<'_>) -> Option<Aim> {
        let find = |place: &Place| locator.place(place, Some(own));
        let marker = |id: &String| find(&Place::Marker(id.clone()));
        let reach = |to: &Place| match to {
            Place::Actor(_) => NEAR_AN_ACTOR,
            Place::Marker(_) | Place::Point { .. } => NEAR_A_SPOT,
        };
        Some(match &self.behaviour {
            Behaviour::Travel { to, run } => {
                Aim::go(own, &find(to)?, reach(to), *run).unwrap_or(Aim::Done)
            }
            Behaviour::Patrol { route, .. } => match (route.get(self.next_stop), self.at_stop) {
                (None, _) => Aim::Done,
                (Some(stop), Some(stood)) => {
                    Aim::Stand { facing: stop.facing, seconds: stood.left_of(stop.pause) }
                }
                (Some(stop), None) => Aim::go(own, &marker(&stop.marker)?, NEAR_A_SPOT, false)
                    .unwrap_or(Aim::face(stop.facing)),
            },
            Behaviour::Escort { who, to, wait_distance } => {
                let (other, goal) = (locator.actor(who)?, find(to)?);
                let is_behind = ground_distance(&other, &goal) > ground_distance(own, &goal);
                match Aim::go(own, &goal, reach(to), false) {
                    Some(_) if is_behind && ground_distance(own, &other) > *wait_distance => {
                        Aim::Blocked
                    }
                    aim => aim.unwrap_or(Aim::Done),
                }
            }
            Behaviour::Follow { who, distance } => {
                let other = locator.actor(who)?;
                let run = ground_distance(own, &other) > distance + CATCH_UP;
                Aim::go(own, &other, *distance, run).unwrap_or(Aim::IDLE)
            }
            Behaviour::Flee { from, distance } => flee(own, &find(from)?, *distance),
            Behaviour::Wait { seconds } | Behaviour::Custom { done_after: Some(seconds), .. } => {
                Aim::wait(age.left_of(*seconds))
            }
            Behaviour::Stay { at: Some(at), .. } => {
                let spot = marker(at)?;
                Aim::go(own, &spot, NEAR_A_SPOT, false).unwrap_or(Aim::face(Some(spot.facing)))
            }
            Behaviour::Sandbox { at: Some(at), radius } => {
                Aim::go(own, &marker(at)?, radius.max(NEAR_A_SPOT), false).unwrap_or(Aim::IDLE)
            }
            Behaviour::Converse { with, approaches } => {
                let other = locator.actor(with)?;
                let approach = Aim::go(own, &other, NEAR_AN_ACTOR, false).filter(|_| *approaches);
                approach.unwrap_or(Aim::face(bearing(own, &other)))
            }
            Behaviour::Stay { at: None, .. }
            | Behaviour::Sandbox { at: None, .. }
            | Behaviour::Custom { done_after: None, .. } => Aim::IDLE,
        })
    }

    /// Lets a tick pass for a patrol. `aim` is what the package asks of its actor now.
    pub(crate) fn advance_patrol(&mut self, aim: &Aim) {
        let Behaviour::Patrol { route, repeat } = &self.behaviour else { return };
        let (Some(stop), Aim::Stand { .. }) = (route.get(self.next_stop), aim) else { return };
        let stood = self.at_stop.map_or(Age(0), |Age(ticks)| Age(ticks.saturating_add(1)));
        self.at_stop = (stood.left_of(stop.pause) > 0.0).then_some(stood);
        if self.at_stop.is_none() {
            self.next_stop += 1;
            if *repeat {
                self.next_stop %= route.len();
            }
        }
    }
}

fn flee(own: &Pose, threat: &Pose, distance: f64) -> Aim {
    let metres = distance - ground_distance(own, threat);
    if metres <= 0.0 {
        return Aim::Done;
    }
    // The goal lies a little too far, so that an actor who stops short of it has still got away.
    let (sin, cos) = bearing(threat, own).unwrap_or(own.facing).to_radians().sin_cos();
    let mut to = own.clone();
    to.x += cos * (metres + NEAR_A_SPOT);
    to.y += sin * (metres + NEAR_A_SPOT);
    Aim::Go { to, run: true, metres }
}

mod posture_word {
    use greenroom_runtime::Posture;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(posture: &Posture, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(posture.word())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Posture, D::Error> {
        Ok(Posture::from_word(&String::deserialize(deserializer)?).unwrap_or(Posture::Standing))
    }
}
