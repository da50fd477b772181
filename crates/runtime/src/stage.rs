use crate::{Answer, Directive, Order, Query};

pub(crate) const NO_PERFORM: &str = "the stage has no `perform`";

/// Your game's world, as a [`Director`](crate::Director) sees it.
///
/// Questions, directives and orders gain new kinds from release to release, which only a project
/// that uses the new feature sends. So end each `match` with an arm that declines or, for an
/// order, gives a ticket and does nothing. The methods that you leave out decline, or do nothing.
pub trait Stage {
    /// What has befallen an actor, which may pause or end its scene. It is asked several times a
    /// tick, for each actor in a scene.
    fn situation(&self, actor: &str) -> Situation {
        _ = actor;
        Situation::default()
    }

    /// Answers a condition's question about the world. With `None`, or an answer of the wrong
    /// kind, the condition is false, and an error event says why.
    fn ask(&self, query: Query<'_>) -> Option<Answer> {
        _ = query;
        None
    }

    /// Does what a fragment, a command or a cutscene says, at once. The text of an `Err` goes into
    /// an error event, and play goes on.
    fn perform(&mut self, directive: Directive<'_>) -> Result<(), String> {
        _ = directive;
        Err(NO_PERFORM.to_owned())
    }

    /// Begins something that lasts until its ticket is [released](Self::release).
    fn order(&mut self, order: Order<'_>) -> Ticket;

    /// How far an [`Order::Package`] has come. The director times all other orders itself.
    fn status(&self, ticket: Ticket) -> Status;

    /// Freezes an order while its scene is paused, or lets it go on. A line is released instead,
    /// and is ordered again from its start.
    fn hold(&mut self, ticket: Ticket, held: bool) {
        _ = (ticket, held);
    }

    /// Ends an order, done or not.
    fn release(&mut self, ticket: Ticket) {
        _ = ticket;
    }

    /// A scene has taken an actor, or with `None` has let it go.
    fn engage(&mut self, actor: &str, engagement: Option<Engagement>) {
        _ = (actor, engagement);
    }
}

/// Stands for an order. The stage chooses its number, and saves what it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub u64);

/// What has befallen an actor. By default, nothing has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Situation {
    /// It has been killed.
    pub dead: bool,
    /// It is absent from the world, or has not been spawned.
    pub disabled: bool,
    /// It attacks or is attacked.
    pub fighting: bool,
    /// The player talks to it.
    pub talking: bool,
    /// It sees others fight.
    pub sees_fight: bool,
    /// Its alert level is above `free`.
    pub alerted: bool,
}

/// What a stage must know of an actor's role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Engagement {
    /// It keeps to its part, however alerted it is.
    pub ignores_alerts: bool,
}

/// How far a package has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// It is under way. Its scene counts as `stalled` once neither figure has fallen for long.
    Running {
        /// The metres that are left to go, or 0.
        metres: f64,
        /// The seconds that are left to wait, or 0.
        seconds: f64,
    },
    /// It cannot go on for now.
    Blocked,
    /// It is complete.
    Done,
}
