//! The route finder's report as JSON.

use glam::DVec2;
use greenroom_model::{FilePath, Symbol};
use greenroom_rehearsal::route::{
    CloseCall, Location, NoRoute, NoRouteReason, Route, RouteConfig, RouteReport, StopKind,
};
use serde_json::{Value, json};

pub fn report(config: &RouteConfig, report: &RouteReport, file: Option<&FilePath>) -> Value {
    let failure = match report {
        RouteReport::Found(_) => None,
        RouteReport::NotFound(own) => Some(failure(own)),
    };
    json!({
        "to": config.to,
        "found": failure.is_none(),
        "routes": Value::from_iter(report.routes().iter().map(route)),
        "failure": failure,
        "file": file.map(FilePath::as_str),
    })
}

fn route(route: &Route) -> Value {
    let uses = route.stops.iter().filter_map(|stop| match &stop.kind {
        StopKind::Use(target) => Some(&*target.id),
        StopKind::Wait(_) => None,
    });
    let path = route.trail.stretches.iter().map(|(map, points)| {
        json!({"map": map, "points": Value::from_iter(points.iter().copied().map(point))})
    });
    let cues = route.playthrough.take.cues.iter();
    json!({
        "seconds": route.time.seconds().0,
        "metres": rounded(route.trail.metres()),
        "closest_call": route.closest_call.as_ref().map(close_call),
        "noticed_by": ids(&route.noticed_by),
        "uses": Value::from_iter(uses),
        "path": Value::from_iter(path),
        "cues": Value::from_iter(cues.map(|cue| json!({"at": cue.at.0, "run": cue.run.as_str()}))),
    })
}

fn close_call(call: &CloseCall) -> Value {
    json!({
        "actor": *call.guard.id,
        "at": call.at.seconds().0,
        "place": place(&call.location),
        "distance": rounded(call.guard_at.distance(call.location.at)),
        "in_sight": call.is_in_sight,
        "metres_to_spare": call.metres_to_spare.map(rounded),
        "score": rounded(call.score),
        "seen_above": call.seen_above,
    })
}

fn failure(failure: &NoRoute) -> Value {
    json!({
        "reason": match failure.reason {
            NoRouteReason::WalledOff => "walled_off",
            NoRouteReason::GaveUp => "gave_up",
        },
        "message": failure.explanation.join(" "),
        "furthest": place(&failure.furthest),
        "blockers": ids(&failure.blockers),
        "locked_doors": ids(&failure.locked_doors),
    })
}

fn ids(symbols: &[Symbol]) -> Value {
    symbols.iter().map(|symbol| &*symbol.id).collect()
}

fn place(location: &Location) -> Value {
    json!({"map": location.map, "at": point(location.at)})
}

fn point(at: DVec2) -> Value {
    json!([rounded(at.x), rounded(at.y)])
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
