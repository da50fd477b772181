//! Finds ways for the player to reach a marker without being seen by a hostile actor.
//!
//! The search has four steps:
//!
//! 1. It lists the [plans](plans): which keys, levers and doors to use, and in which order.
//! 2. The [guide](guide) picks a way for a plan on a [roadmap](roadmap). It avoids the places that
//!    undisturbed guards often see, and the ways that were tried before.
//! 3. The [timing](timing) search plays many players at once along that way, in the real
//!    simulation. So guards hear, stop and turn as they do in play.
//! 4. The winner's orders are written as a take, which is played from the start as the
//!    [proof](proof).

mod close_call;
mod finder;
mod guide;
mod moves;
mod orders;
mod plans;
mod proof;
mod report;
mod roadmap;
mod situation;
mod start;
mod timing;

use greenroom_model::Project;
use greenroom_model::definitions::Take;
use greenroom_model::ids::MarkerId;
use greenroom_model::units::TimeOfDay;

use crate::progress::ProgressMeter;
use crate::{Progress, RunError};
pub use proof::is_saved_route;
pub use report::{
    CloseCall, Location, NoRoute, NoRouteReason, Route, RouteReport, Stop, StopKind, Trail,
};

/// Where a route must lead, and what it starts from.
#[derive(Clone, Debug, PartialEq)]
pub struct RouteConfig {
    /// The goal, written `map.marker`.
    pub to: MarkerId,
    /// The routes begin after this take's last cue, and not in a fresh world.
    pub take: Option<Take>,
    /// This seeds the search and, if there is no take, the world.
    pub seed: u64,
    /// The time of day, if there is no take.
    pub clock: TimeOfDay,
    /// The search stops when it has this many routes.
    pub routes: usize,
    /// Whether the search tries much longer before it gives up.
    pub is_thorough: bool,
}

impl RouteConfig {
    pub const USUAL_ROUTES: usize = 6;

    pub fn to(marker: MarkerId) -> Self {
        let (clock, routes) = (TimeOfDay::MORNING, Self::USUAL_ROUTES);
        Self { to: marker, take: None, seed: 0, clock, routes, is_thorough: false }
    }
}

/// Why the search for a route cannot begin.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RouteError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("{0}")]
    NoMarker(String),
    #[error("there is no player: no map has an actor whose id is `player`")]
    NoPlayer,
    #[error("the player is dead or disabled at the start")]
    PlayerIsOut,
    #[error("the set-up has an error: {0}")]
    SetUp(String),
}

/// Searches on all threads of rayon's current pool. The result does not depend on their number.
/// Returns `None` if it is cancelled.
pub fn find_routes(
    project: &Project,
    config: &RouteConfig,
    progress: Progress<'_>,
) -> Option<Result<RouteReport, RouteError>> {
    find_routes_one_by_one(project, config, progress, &|_| ())
}

/// Like [`find_routes`]. Each time that a route is proved, `on_route` gets all the routes so far,
/// quickest first.
pub fn find_routes_one_by_one(
    project: &Project,
    config: &RouteConfig,
    progress: Progress<'_>,
    on_route: &dyn Fn(Vec<Route>),
) -> Option<Result<RouteReport, RouteError>> {
    let meter = ProgressMeter::new(progress);
    match start::Start::new(project, config, &meter)? {
        Ok(start) => finder::find(&start, config, on_route).map(Ok),
        Err(error) => Some(Err(error)),
    }
}
