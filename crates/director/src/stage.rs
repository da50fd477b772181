//! All that the director knows of a world: a few methods over plain, serialisable data.

use std::sync::Arc;

use glam::DVec2;
use greenroom_model::definitions::Emotion;
use greenroom_model::language::{AlertLevel, Awareness};
use greenroom_model::units::{Degrees, Metres, Seconds, Ticks};
use serde::{Deserialize, Serialize};

use crate::EvalError;
use crate::cutscene::{Figure, Pose};
use crate::handles::{ActorIx, CharacterIx, CutsceneIx, DoorIx, MapIx, MarkerIx, RegionIx};

/// The distance across maps, and to what does not exist.
pub const FAR: f64 = 1e9;

pub trait Stage {
    /// What has befallen an actor. It is asked each tick, for each actor in a scene.
    fn situation(&self, actor: ActorIx) -> Situation;

    /// Answers a condition's question about the world.
    fn ask(&self, query: &Query) -> Result<Answer, EvalError>;

    /// Does what a fragment or a cue says, at once.
    fn perform(&mut self, directive: &Directive) -> Result<(), EvalError>;

    /// Begins something that lasts until its ticket is released.
    fn order(&mut self, order: Order) -> Ticket;

    /// How far a package has come. The director times all other orders itself.
    fn status(&self, ticket: Ticket) -> Status;

    /// Freezes an order while its scene is paused, or lets it go on.
    fn hold(&mut self, ticket: Ticket, held: bool);

    /// Ends an order, done or not.
    fn release(&mut self, ticket: Ticket);

    /// A scene has taken an actor, or with `None` has let it go.
    fn engage(&mut self, _actor: ActorIx, _engagement: Option<Engagement>) {}

    /// Where an actor is going when no package of a scene moves it.
    fn destination(&self, _actor: ActorIx) -> Option<Place> {
        None
    }

    /// Whether an actor's way to a place leads over the map that another actor is on.
    fn passes(&self, _actor: ActorIx, _to: Place, _other: ActorIx) -> bool {
        false
    }

    /// How far apart two actors are for a talk: around any wall between them, and `None` if one
    /// cannot reach the other. A stage that cannot tell has them together.
    fn talking_distance(&self, one: ActorIx, other: ActorIx) -> Option<f64> {
        match self.ask(&Query::Distance(Place::Actor(one), Place::Actor(other))) {
            Ok(Answer::Number(metres)) => Some(metres),
            _ => Some(0.0),
        }
    }
}

/// What a stage must know of an actor's role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Engagement {
    /// It keeps to its part, however alerted it is.
    pub ignores_alerts: bool,
}

pub(crate) fn is_on(stage: &dyn Stage, actor: ActorIx, map: MapIx) -> bool {
    stage.ask(&Query::InMap(actor, map)) == Ok(Answer::Flag(true))
}

/// Stands for an order. Its number is the stage's to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ticket(pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Situation {
    pub dead: bool,
    pub disabled: bool,
    /// It attacks or is attacked.
    pub fighting: bool,
    /// The player talks to it.
    pub talking: bool,
    pub sees_fight: bool,
    /// Its alert level is above `free`.
    pub alerted: bool,
}

/// `A` is an actor, or in a program whatever will stand for one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Place<A = ActorIx> {
    Actor(A),
    Marker(MarkerIx),
    /// With no map, it is on the map of whatever it is compared with or given to.
    Point {
        map: Option<MapIx>,
        at: DVec2,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    Shrunk(ActorIx),
    Asleep(ActorIx),
    /// Asked only of an actor who is not saying a scene's line.
    Speaking(ActorIx),
    Is(ActorIx, CharacterIx),
    InGroup(ActorIx, Arc<str>),
    InMap(ActorIx, MapIx),
    Inside(ActorIx, RegionIx),
    Distance(Place, Place),
    Facing(ActorIx, Place),
    Score {
        observer: ActorIx,
        target: ActorIx,
    },
    Awareness {
        observer: ActorIx,
        target: ActorIx,
    },
    AlertLevel(ActorIx),
    Searching(ActorIx),
    Interest(ActorIx),
    Ghost(ActorIx),
    Fleeing(ActorIx),
    Tracking(ActorIx),
    /// Asked of the player and the cast, as a cutscene starts.
    Pose(ActorIx),
    Hour,
    /// The game hours since the start.
    HoursPassed,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Flag(bool),
    Number(f64),
    Level(AlertLevel),
    Awareness(Awareness),
    Place(Option<Place>),
    /// `None` for an actor who is nowhere yet.
    Pose(Option<Pose>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Directive {
    Kill(ActorIx),
    SetEnabled(ActorIx, bool),
    Teleport(ActorIx, Place),
    Spawn {
        actor: ActorIx,
        character: CharacterIx,
        at: MarkerIx,
    },
    Go {
        actor: ActorIx,
        to: Place,
        run: bool,
    },
    Steer {
        actor: ActorIx,
        heading: Degrees,
        run: bool,
    },
    Halt(ActorIx),
    UseDoor(ActorIx, DoorIx),
    Sneak(ActorIx, bool),
    Talk(ActorIx),
    EndTalk,
    StartCombat {
        attacker: ActorIx,
        victim: ActorIx,
    },
    StopCombat(ActorIx),
    SetAlert(ActorIx, AlertLevel),
    ThrowDecoy(ActorIx, Place),
    SetClock {
        hour: f64,
    },
    /// Given each tick for each of a cutscene's cast. A `Show` step comes as `SetEnabled`.
    Portray(Figure),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Package {
        actor: ActorIx,
        package: Package,
    },
    Say {
        actor: ActorIx,
        text: Arc<str>,
        length: Ticks,
        audio: Option<Arc<str>>,
        gaze: Gaze,
    },
    Look {
        actor: ActorIx,
        gaze: Gaze,
    },
    Animate {
        actor: ActorIx,
        clip: Arc<str>,
    },
    Sound {
        audio: Arc<str>,
        at: Option<Place>,
    },
    /// It walks up to the other or else stays as it is, unless a package or a command moves it.
    Converse {
        actor: ActorIx,
        with: ActorIx,
        approaches: bool,
    },
    /// Only `Portray` moves the cast, and nobody detects them or the player.
    Cutscene {
        cutscene: CutsceneIx,
        cast: Arc<[ActorIx]>,
    },
}

impl Order {
    /// Whom it is given to, if it is given to one.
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
}

/// Where an actor looks, and how.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gaze<A = ActorIx> {
    pub at: Option<Place<A>>,
    /// It turns its body too.
    pub face: bool,
    pub emotion: Emotion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Package<A = ActorIx> {
    Travel { to: Place<A>, run: bool },
    Patrol { route: Arc<[MarkerIx]>, repeat: bool, pause: Seconds },
    Escort { who: A, to: Place<A>, wait_distance: Metres },
    Follow { who: A, distance: Metres },
    Flee { from: Place<A>, distance: Metres },
    Wait { seconds: Seconds },
    Stay { at: Option<MarkerIx>, posture: Posture },
    Sandbox { at: Option<MarkerIx>, radius: Metres },
    Custom { name: Arc<str>, done_after: Option<Seconds> },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Posture {
    #[default]
    Standing,
    Sitting,
    Asleep,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Running(Remaining),
    Blocked(Obstacle),
    Done,
}

/// What is left of a package. It makes progress when either part is less than ever before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remaining {
    pub distance: Metres,
    pub time: Ticks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    NoPath,
    /// An escort waits for whom it leads.
    WaitingFor(ActorIx),
    Fighting,
    /// It looks into something, or runs from it.
    Alerted,
    /// A later package of the same scene has the actor.
    OtherPackage,
}

impl<A: Copy> Place<A> {
    pub(crate) fn cast(self, actor: impl Fn(A) -> Option<ActorIx>) -> Option<Place> {
        Some(match self {
            Self::Actor(who) => Place::Actor(actor(who)?),
            Self::Marker(marker) => Place::Marker(marker),
            Self::Point { map, at } => Place::Point { map, at },
        })
    }
}

impl<A: Copy> Gaze<A> {
    pub(crate) fn cast(self, actor: impl Fn(A) -> Option<ActorIx>) -> Gaze {
        Gaze { at: self.at.and_then(|at| at.cast(actor)), face: self.face, emotion: self.emotion }
    }
}

impl<A: Copy> Package<A> {
    /// The place or the actor that it leads to. For a patrol, that is the end of the route.
    pub fn destination(&self) -> Option<Place<A>> {
        match *self {
            Self::Travel { to, .. } | Self::Escort { to, .. } => Some(to),
            Self::Follow { who, .. } => Some(Place::Actor(who)),
            Self::Patrol { ref route, .. } => route.last().copied().map(Place::Marker),
            Self::Stay { at, .. } | Self::Sandbox { at, .. } => at.map(Place::Marker),
            Self::Flee { .. } | Self::Wait { .. } | Self::Custom { .. } => None,
        }
    }

    /// Whether it takes its actor away from where the actor stands.
    pub(crate) fn moves(&self) -> bool {
        matches!(self, Self::Flee { .. } | Self::Sandbox { .. }) || self.destination().is_some()
    }

    /// The package with real actors, or `None` if one that it needs is missing.
    pub(crate) fn cast(&self, actor: impl Fn(A) -> Option<ActorIx> + Copy) -> Option<Package> {
        Some(match self.clone() {
            Self::Travel { to, run } => Package::Travel { to: to.cast(actor)?, run },
            Self::Patrol { route, repeat, pause } => Package::Patrol { route, repeat, pause },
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
