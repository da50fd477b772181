//! The headings of a storyboard, which say what each picture shows.

use std::ops::Range;

use greenroom_director::cutscene::{CameraPose, EYE_LEVEL, Frame, Scenery};
use greenroom_model::definitions::{Framing, Map};
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Symbol};

use super::Reel;

/// The most metres that a close-up and a medium shot show, from top to bottom.
const CLOSE: f64 = 0.9;
const MEDIUM: f64 = 2.0;
/// A camera that tilts further down than this many degrees looks from above.
const OVERHEAD: f64 = 75.0;
/// A heading names this many people at the most.
const MOST_NAMES: usize = 3;
/// A heading leaves out a movement of less than this share of the picture's height.
const SLIGHT: f64 = 0.05;
/// The ticks before its end at which a move is last looked at, since the next may begin with a cut.
const INSTANT: f64 = 0.001;

pub fn of_shot(framing: Framing, role: &str, other: Option<String>) -> String {
    match (framing, other) {
        (Framing::Close, _) => format!("Close-up of {role}"),
        (Framing::OverTheShoulder, Some(other)) => format!("{role}, over the shoulder of {other}"),
        (Framing::TwoShot, Some(other)) => format!("Two-shot of {role} and {other}"),
        (Framing::Medium, _) | (Framing::OverTheShoulder | Framing::TwoShot, None) => {
            format!("Medium shot of {role}")
        }
        (Framing::Wide, Some(other)) => format!("Wide shot of {role} and {other}"),
        (Framing::Wide, None) => format!("Wide shot of {role}"),
    }
}

/// Whom a camera move shows in one of its frames, how large, and how the camera moves.
pub fn of_move(reel: &Reel, frame: &Frame, span: &Range<Ticks>) -> String {
    let instance = reel.sampler.instance();
    let (view, map) = (frame.camera.view, instance.map_id(frame.camera.pose.map));
    let walls = map.and_then(|id| reel.project.definition::<Map>(id));
    let walls = walls.map(|map| Scenery::of(map)).unwrap_or_default();
    let aspect = f64::from(reel.size[0]) / f64::from(reel.size[1]);
    let present =
        frame.cast.iter().filter(|own| own.visible && own.pose.map == frame.camera.pose.map);
    // Each of those in the picture has the metres that the picture shows where they stand.
    let mut seen = Vec::from_iter(present.filter_map(|member| {
        let face = member.pose.at.extend(EYE_LEVEL.0);
        let at = view.project(face).filter(|_| !walls.hides(view.eye, face))?;
        let height = (face - view.eye).dot(view.forward()) * view.spread();
        (at.x.abs() < aspect && at.y.abs() < 1.0).then_some((height, member.actor))
    }));
    seen.sort_by(|one, other| one.0.total_cmp(&other.0));
    let size = match seen.first() {
        _ if view.pitch.0 > OVERHEAD => "Overhead view",
        None => "View",
        Some((..CLOSE, _)) => "Close-up",
        Some((..MEDIUM, _)) => "Medium shot",
        Some(_) => "Wide shot",
    };
    let program = instance.program();
    let names = seen.iter().map(|(_, actor)| program.names.actors.id(*actor));
    let mut names = Vec::from_iter(names.map(|id| program.speaker_name(&reel.project, id, None)));
    if names.len() > MOST_NAMES {
        let others = names.split_off(MOST_NAMES - 1).len();
        names.push(format!("{others} others"));
    }
    let subject = match names.split_last() {
        None => map.map_or_else(
            || "the ground".to_owned(),
            |id| reel.project.name_of(&Symbol::file(FileKind::Map, id)),
        ),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    };
    let ends = [f64::from(span.start.0), f64::from(span.end.0) - INSTANT];
    let movement = match ends.map(|tick| instance.moving_camera(tick)) {
        [Some(from), Some(to)] => movement(from.view, to.view, frame.camera.height.0),
        _ => None,
    };
    format!("{size} of {subject}{}", movement.map(|words| format!(", {words}")).unwrap_or_default())
}

/// The greatest change from one pose to another, where the picture shows `height` metres.
fn movement(from: CameraPose, to: CameraPose, height: f64) -> Option<&'static str> {
    let way = (to.eye - from.eye) / height;
    let turn = (to.yaw.0 - from.yaw.0 + 180.0).rem_euclid(360.0) - 180.0;
    let is_overhead = from.pitch.0 > OVERHEAD;
    let ahead =
        if is_overhead { ["tracking up", "tracking down"] } else { ["moving in", "pulling back"] };
    let changes = [
        (way.truncate().dot(from.yaw.direction()), ahead),
        (way.dot(from.right()), ["tracking right", "tracking left"]),
        (way.z, ["rising", "descending"]),
        (
            turn / from.fov.0,
            if is_overhead { ["turning"; 2] } else { ["panning right", "panning left"] },
        ),
        ((to.pitch.0 - from.pitch.0) / from.fov.0, ["tilting down", "tilting up"]),
        (to.lens() / from.lens() - 1.0, ["zooming in", "zooming out"]),
    ];
    let (change, [more, less]) =
        changes.into_iter().max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))?;
    (change.abs() > SLIGHT).then_some(if change > 0.0 { more } else { less })
}
