//! Checks values that are each in range, but may not fit together.

use greenroom_document::{Path, PathStep};

use super::Check;
use crate::definitions::{
    Door, Expectation, Manifest, Map, Package, Rename, Settings, Take, Task, Wall,
};
use crate::{Doorway, FileKind, Kind, ProblemCode, Symbol, Use};

pub(super) fn map(map: &Map, check: &mut Check<'_>) {
    let walls = map.walls.iter().map(|wall| (wall.id.as_str(), &wall.points, 2));
    let water = map.water.iter().map(|water| (water.id.as_str(), &water.points, 3));
    let regions = map.regions.iter().map(|region| (region.id.as_str(), &region.points, 3));
    for (id, points, least) in walls.chain(water).chain(regions) {
        if points.len() < least {
            let message = format!("{} needs at least {least} points", check.name(id));
            check.fault_at(ProblemCode::OutOfRange, &Path::item(id).field(Wall::POINTS), message);
        }
    }
    for (door, doorway) in map.doors.iter().zip(map.doorways()).filter(|own| own.0.to.is_none()) {
        let (name, path) = (check.name(door.id.as_str()), Path::item(&door.id));
        if doorway.is_none() {
            let message =
                format!("{name} does nothing, since it stands on no wall and leads to no marker");
            check.fault_at(ProblemCode::NoEffect, &path.field(Door::AT), message);
        } else if door.width.0 < Doorway::NARROWEST {
            let least = Doorway::NARROWEST;
            let message = format!("{name} is too narrow to walk through, which takes {least} m");
            check.fault_at(ProblemCode::NoEffect, &path.field(Door::WIDTH), message);
        }
    }
    for actor in &map.actors {
        routine(&actor.routine, check);
    }
}

pub(super) fn routine(tasks: &[Task], check: &mut Check<'_>) {
    for task in tasks {
        package(&task.package, &Path::item(&task.id), check);
        if task.hours.is_some_and(|(start, end)| start == end) {
            let message = "these hours start and end at the same time, so the task is never chosen";
            check.fault_at(
                ProblemCode::NoEffect,
                &Path::item(&task.id).field(Task::HOURS),
                message,
            );
        }
    }
}

pub(super) fn package(package: &Package, owner: &Path, check: &mut Check<'_>) {
    let Package::Patrol { route, stops, .. } = package else { return };
    if stops.len() > route.len() {
        let (stops, markers) = (stops.len(), route.len());
        let message = format!(
            "this patrol has more stops ({stops}) than markers ({markers}), so the last are ignored"
        );
        check.fault_at(ProblemCode::NoEffect, &owner.field(Task::PACKAGE), message);
    }
    if route.is_empty() {
        let message = "a patrol needs at least one marker";
        check.fault_at(ProblemCode::OutOfRange, &owner.field(Task::PACKAGE), message);
    }
}

pub(super) fn renames(renames: &[Rename], check: &mut Check<'_>) {
    for (position, rename) in renames.iter().enumerate() {
        if let Err(cause) = rename.subject() {
            let path = Path::root().field(Manifest::RENAMES).then(PathStep::Index(position));
            let message = format!("saved games cannot follow this rename: {cause}");
            check.fault_at(ProblemCode::NoEffect, &path, message);
        }
    }
}

pub(super) fn settings(settings: &Settings, check: &mut Check<'_>) {
    let group = |name| Path::root().field(Manifest::SETTINGS).field(name);
    let (shrink, unshrink) =
        (settings.shrinking.shrink_distance, settings.shrinking.unshrink_distance);
    if unshrink >= shrink {
        let message = format!(
            "`unshrink_distance` ({} m) must be smaller than `shrink_distance` ({} m)",
            unshrink.0, shrink.0
        );
        check.fault_at(ProblemCode::OutOfRange, &group(Settings::SHRINKING), message);
    }
    let (least, most) = (settings.social.timer_min, settings.social.timer_max);
    if least > most {
        let message =
            format!("`timer_min` ({} s) must not exceed `timer_max` ({} s)", least.0, most.0);
        check.fault_at(ProblemCode::OutOfRange, &group(Settings::SOCIAL), message);
    }
}

pub(super) fn take(take: &Take, check: &mut Check<'_>) {
    let end = take.seconds.ticks();
    let entry = |list, position| Path::root().field(list).then(PathStep::Index(position));
    for (position, cue) in take.cues.iter().enumerate().filter(|(_, cue)| cue.at.ticks() > end) {
        let message =
            format!("the take ends at {} s, before this cue at {} s", take.seconds.0, cue.at.0);
        check.fault_at(ProblemCode::NoEffect, &entry(Take::CUES, position), message);
    }
    for (position, expectation) in take.expect.iter().enumerate() {
        if let Expectation::At(at, _) = expectation
            && at.ticks() > end
        {
            let message = format!(
                "the take ends at {} s, before this expectation at {} s",
                take.seconds.0, at.0
            );
            check.fault_at(ProblemCode::OutOfRange, &entry(Take::EXPECT, position), message);
        }
    }
    let project = check.scope.project();
    let Some(language) = take.language.as_deref().filter(|_| project.manifest().is_some()) else {
        return;
    };
    let (path, localization) = (Path::root().field(Take::LANGUAGE), project.localization(language));
    if let Some(file) = localization.files().first() {
        let span = check.document.find(&path).map(|node| node.span()).unwrap_or_default();
        let symbol = Symbol::file(FileKind::Translation, file.id());
        check.results.uses.push(Use { symbol, span });
    } else if !localization.exists() {
        let message = check.scope.missing(&[Kind::File(FileKind::Translation)], language);
        check.fault_at(ProblemCode::MissingReference, &path, message);
    }
}
