//! The host interface: everything that the director knows of a world.

pub(crate) mod directive;
mod extra;
pub(crate) mod order;
pub(crate) mod place;
pub(crate) mod query;
pub(crate) mod status;

use serde::{Deserialize, Serialize};

use crate::api;
use crate::handles::{ActorIx, DoorIx, MarkerIx, RegionIx};
pub use crate::words::{Gait, Posture};
pub use directive::Directive;
pub use extra::Extra;
pub use order::{Gaze, Order, Package, PatrolStop};
pub use place::Place;
pub use query::{Answer, AnswerKind, Query};
pub use status::{Obstacle, Remaining, Status};

/// The distance between two maps, and to something that does not exist.
pub const FAR: f64 = 1e9;
/// The metres within which the player can talk to an actor or use something with `interact`.
pub const REACH: f64 = 3.0;
/// The error of a stage that does not implement `perform`.
pub const NO_PERFORM: &str = "the stage has no `perform`";

/// A game's world, as the director sees it.
///
/// A game writes `impl Stage for MyWorld`, and leaves `N` out. In the methods, `N::Actor` and
/// `N::Marker` are then an id as a `&str`. `N::Query`, `N::Directive`, `N::Order` and `N::Status` are
/// [`Query`](api::Query), [`Directive`](api::Directive), [`Order`](api::Order) and
/// [`Status`](api::Status).
///
/// Later releases add kinds of query, directive and order. Only a project that uses the new feature
/// sends them. So end each `match` with an arm that declines or, for an order, returns a ticket and
/// does nothing. A method that you leave out declines, or does nothing.
pub trait Stage<N: Naming = Named> {
    /// The facts about an actor that may pause or end its scene. The director asks several times a
    /// tick, for each actor in a scene.
    fn situation(&self, actor: N::Actor<'_>) -> Situation {
        _ = actor;
        Situation::default()
    }

    /// Answers a condition's question about the world. With `None`, or an answer of the wrong
    /// kind, the condition is false, and an error event says why. Only for one of the game's own
    /// questions does `None` give the question's preview answer.
    fn ask(&self, query: N::Query<'_>) -> Option<Answer> {
        _ = query;
        None
    }

    /// Does at once what a fragment, a command or a cutscene says. The text of an `Err` goes into
    /// an error event, and play goes on. Only for one of the game's own commands does an `Err`
    /// run the command's preview instead.
    fn perform(&mut self, directive: N::Directive<'_>) -> Result<(), String> {
        _ = directive;
        Err(NO_PERFORM.to_owned())
    }

    /// Begins something that lasts until its ticket is [released](Self::release).
    fn order(&mut self, order: N::Order<'_>) -> Ticket;

    /// The progress of a package, or of a line if the game has chosen to end lines itself. The
    /// director times all other orders.
    fn status(&self, ticket: Ticket) -> N::Status;

    /// Freezes an order while its scene is paused, or lets it go on. A line is released instead,
    /// and is ordered again from its start.
    fn hold(&mut self, ticket: Ticket, held: bool) {
        _ = (ticket, held);
    }

    /// Ends an order, whether or not it is done.
    fn release(&mut self, ticket: Ticket) {
        _ = ticket;
    }

    /// Tells the stage that a scene has taken an actor, or with `None` has let it go.
    fn engage(&mut self, actor: N::Actor<'_>, engagement: Option<Engagement>) {
        _ = (actor, engagement);
    }

    /// Where a marker is in the game's own level. A cutscene asks about each of its markers as it
    /// starts. With `None`, the marker is where its map has it.
    fn marker(&self, marker: N::Marker<'_>) -> Option<api::Pose> {
        _ = marker;
        None
    }
}

/// The types in which a [`Stage`] is addressed. A game always uses [`Named`], and never implements
/// this trait.
pub trait Naming {
    type Actor<'a>;
    type Marker<'a>;
    type Query<'a>;
    type Directive<'a>;
    type Order<'a>;
    type Status;
}

/// The [`Naming`] of a game's stage, which refers to things by their ids.
#[derive(Debug)]
pub enum Named {}

impl Naming for Named {
    type Actor<'a> = &'a str;
    type Marker<'a> = &'a str;
    type Query<'a> = api::Query<'a>;
    type Directive<'a> = api::Directive<'a>;
    type Order<'a> = api::Order<'a>;
    type Status = api::Status;
}

/// The [`Naming`] of the director and the preview's world, which refer to things by index.
#[derive(Debug)]
pub enum Indexed {}

impl Naming for Indexed {
    type Actor<'a> = ActorIx;
    type Marker<'a> = MarkerIx;
    type Query<'a> = &'a Query;
    type Directive<'a> = &'a Directive;
    type Order<'a> = Order;
    type Status = Status;
}

/// The stage that the director calls, with the questions about paths that only the preview's world
/// can answer. The runtime wraps a game's stage in one of these, and keeps the defaults.
pub trait Host: Stage<Indexed> {
    /// Tells the stage that a scene has let go of an actor whom a patch has removed.
    fn disengage_removed(&mut self, _actor: &str) {}

    /// Where an actor is going when no scene's package moves it.
    fn destination(&self, _actor: ActorIx) -> Option<Place> {
        None
    }

    /// Whether an actor's path to a place crosses the map that another actor is on.
    fn passes(&self, _actor: ActorIx, _to: Place, _other: ActorIx) -> bool {
        false
    }

    /// The distance between two actors around any wall between them, or `None` if there is no path.
    /// The distance is 0 if the stage cannot tell.
    fn talking_distance(&self, one: ActorIx, other: ActorIx) -> Option<f64> {
        match self.ask(&Query::Distance { from: Place::Actor(one), to: Place::Actor(other) }) {
            Some(Answer::Number(metres)) if metres.is_finite() => Some(metres),
            _ => Some(0.0),
        }
    }

    /// The regions of the sorted list `among` that an actor stands in, in the same order. `None`
    /// means that the stage cannot tell.
    fn regions_around(&self, actor: ActorIx, among: &[RegionIx]) -> Option<Vec<RegionIx>> {
        let answer = |&region: &RegionIx| match self.ask(&Query::Inside { actor, region }) {
            Some(Answer::Flag(is_inside)) => is_inside.then_some(Some(region)),
            _ => Some(None),
        };
        among.iter().filter_map(answer).collect()
    }

    /// What keeps an actor from reaching something. A stage that cannot tell keeps nobody back.
    fn reach_blocker(&self, actor: ActorIx, target: Interactable) -> Option<ReachBlocker> {
        let to = match target {
            Interactable::Actor(other) => Place::Actor(other),
            Interactable::Marker(marker) => Place::Marker(marker),
            Interactable::Door(_) => return None,
        };
        match self.ask(&Query::Distance { from: Place::Actor(actor), to })? {
            Answer::Number(metres) if metres > REACH => Some(ReachBlocker::Distance(metres)),
            _ => None,
        }
    }
}

/// Something that the player can talk to or use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interactable {
    Actor(ActorIx),
    Door(DoorIx),
    Marker(MarkerIx),
}

/// Why an actor cannot reach something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReachBlocker {
    /// The thing is this many metres away, or [`FAR`] if it is on another map.
    Distance(f64),
    Wall,
}

/// What a stage must know about the role that an actor plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Engagement {
    /// The actor keeps to its part, however alerted it is.
    pub ignores_alerts: bool,
}

/// The handle of an order. The stage chooses the number, and saves which order it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ticket(pub u64);

/// The facts about an actor that may pause or end its scene. By default, all are false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Situation {
    /// The actor has been killed.
    pub dead: bool,
    /// The actor is absent from the world, or has not been spawned.
    pub disabled: bool,
    /// The actor attacks or is attacked.
    pub fighting: bool,
    /// The player is talking to the actor.
    pub talking: bool,
    /// The actor sees others fight.
    pub sees_fight: bool,
    /// The actor's alert level is above `free`.
    pub alerted: bool,
}
