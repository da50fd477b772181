//! What the route finder reports.

use glam::DVec2;
use greenroom_model::ids::MapId;
use greenroom_model::units::Ticks;
use greenroom_model::{Project, Symbol};

use crate::format::{listed, metres, rounded};
use crate::quest::Playthrough;

/// The routes that were found, or why there are none.
#[derive(Clone, Debug, PartialEq)]
pub enum RouteReport {
    /// There is at least one route, and the quickest comes first.
    Found(Vec<Route>),
    NotFound(Box<NoRoute>),
}

impl RouteReport {
    pub fn routes(&self) -> &[Route] {
        match self {
            Self::Found(routes) => routes,
            Self::NotFound(_) => &[],
        }
    }

    /// Whether the search tried and gave up, so that a thorough one might still find a route.
    pub fn may_gain_from_more_search(&self) -> bool {
        matches!(self, Self::NotFound(failure) if failure.best_attempt.is_some())
    }
}

/// A point on a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub map: MapId,
    pub at: DVec2,
}

/// The line that the player has walked. A door to another place begins a new stretch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trail {
    pub stretches: Vec<(MapId, Vec<DVec2>)>,
}

impl Trail {
    pub fn metres(&self) -> f64 {
        let steps = self.stretches.iter().flat_map(|(_, points)| points.array_windows());
        steps.map(|[from, to]| from.distance(*to)).sum::<f64>() + 0.0
    }
}

/// A way to the goal. It has been played from the start, and no hostile actor saw the player.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// The time from the first order to the arrival.
    pub time: Ticks,
    pub trail: Trail,
    pub stops: Vec<Stop>,
    /// There is none if no hostile actor is ever in range.
    pub closest_call: Option<CloseCall>,
    /// The hostile actors who noticed the player, but never saw it.
    pub noticed_by: Vec<Symbol>,
    /// The take fails if the player is seen, or does not arrive.
    pub playthrough: Playthrough,
}

/// A place where the player stands still.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    /// The moment in the take at which the stop begins.
    pub at: Ticks,
    pub location: Location,
    pub kind: StopKind,
}

/// What the player stops for.
#[derive(Clone, Debug, PartialEq)]
pub enum StopKind {
    Wait(Ticks),
    /// The player uses this door or marker.
    Use(Symbol),
}

/// The moment at which a guard came nearest to seeing the player.
#[derive(Clone, Debug, PartialEq)]
pub struct CloseCall {
    pub guard: Symbol,
    /// The moment in the take.
    pub at: Ticks,
    /// Where the player was.
    pub location: Location,
    /// Where the guard was, on the same map.
    pub guard_at: DVec2,
    /// Whether sight adds to the score. Otherwise the guard can only hear the player.
    pub is_in_sight: bool,
    /// How much nearer to the guard the player would have been detected. There is none if no point
    /// between the two would do.
    pub metres_to_spare: Option<f64>,
    /// The guard's score for the player, before it is rounded.
    pub score: f64,
    /// The score above which the guard would have seen the player.
    pub seen_above: f64,
}

impl Route {
    /// The time and the length, as in `21.4 s, 48 m`.
    pub fn summary(&self) -> String {
        format!("{} s, {}", rounded(self.time.seconds().0), metres(self.trail.metres().round()))
    }

    /// Some sentences about the closest call, and about the guards who notice the player.
    pub fn risk(&self, project: &Project) -> String {
        let Some(call) = &self.closest_call else {
            return "No hostile actor is ever in range.".to_owned();
        };
        let (sight, sense) =
            if call.is_in_sight { ("in sight", "seen") } else { ("out of sight", "found") };
        let margin = match call.metres_to_spare {
            Some(spare) => format!("and would be {sense} {} nearer", metres(spare)),
            None => "and would be safe even nearer".to_owned(),
        };
        let noticed = match &self.noticed_by[..] {
            [] => "Nobody notices the player.".to_owned(),
            [only] => format!("{} notices the player.", project.name_of(only)),
            several => format!("{} notice the player.", listed(several, project)),
        };
        format!(
            "Closest call: at {} s, the player is {sight} {} from {}, {margin}. {noticed}",
            rounded(call.at.seconds().0),
            metres(call.guard_at.distance(call.location.at)),
            project.name_of(&call.guard),
        )
    }
}

/// Why no route was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoRouteReason {
    /// The player could not get there even with no guards.
    WalledOff,
    /// The search reached its limit. There may still be a route.
    GaveUp,
}

/// How far the player can get, and what is in the way.
#[derive(Clone, Debug, PartialEq)]
pub struct NoRoute {
    pub reason: NoRouteReason,
    /// The whole report, as sentences.
    pub explanation: Vec<String>,
    pub furthest: Location,
    /// The guards who block the way, those who do so most often first.
    pub blockers: Vec<Symbol>,
    /// The locked doors that the player can reach, but never open.
    pub locked_doors: Vec<Symbol>,
    /// The unseen run to the furthest point. There is none if the goal is walled off.
    pub best_attempt: Option<(Trail, Playthrough)>,
}
