//! Draws rooms, puts doorways in walls, and moves them with their walls.

use glam::DVec2;
use greenroom_model::definitions::{Door, Map, Wall};
use greenroom_model::document::Value;
use greenroom_model::ids::DoorId;
use greenroom_model::schema::ID;
use greenroom_model::units::Point;
use greenroom_model::{Address, Doorway, Edit, FilePath, History, Kind, Project};

use crate::{ChangeSet, IdAllocator, IdSuffixes, new_item, point_value};

/// The width of a new doorway, in metres.
pub const DOORWAY_WIDTH: f64 = 1.0;

/// The four corners of the room between two opposite ones.
pub fn room_corners([one, other]: [DVec2; 2]) -> [DVec2; 4] {
    let (low, high) = (one.min(other), one.max(other));
    [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)]
}

/// Adds a closed wall with four sides.
pub fn room(
    project: &Project,
    map: &FilePath,
    opposite: [DVec2; 2],
    suffixes: IdSuffixes,
) -> Result<ChangeSet, String> {
    if (opposite[0] - opposite[1]).abs().min_element() < Doorway::NARROWEST {
        return Err("That room would be too narrow to stand in. Draw it from one corner to the opposite one.".to_owned());
    }
    let fields = vec![
        (ID, IdAllocator::new(project, map, suffixes).generate(Kind::Wall, "room").into()),
        (Wall::POINTS, Value::List(room_corners(opposite).map(point_value).into())),
        (Wall::CLOSED, true.into()),
    ];
    let list = Address::root(map).field(Map::WALLS);
    let (edit, added) = new_item(project, &list, &Wall::FORM, fields, suffixes);
    Ok(ChangeSet::new("Add room", vec![edit]).selecting(vec![added]))
}

/// The point that lies `metres` along a side, moved so that a doorway of this width fits there.
fn fitted([from, to]: [DVec2; 2], metres: f64, width: f64) -> DVec2 {
    let length = from.distance(to);
    let margin = width.min(length) / 2.0;
    from + (to - from).normalize_or_zero() * metres.clamp(margin, length - margin)
}

/// How far along a side the point nearest to `at` lies, in metres.
fn along([from, to]: [DVec2; 2], at: DVec2) -> f64 {
    (at - from).dot((to - from).normalize_or_zero()).clamp(0.0, from.distance(to))
}

/// The side that is nearest to a point, with its distance.
fn nearest(sides: impl Iterator<Item = [DVec2; 2]>, at: DVec2) -> Option<([DVec2; 2], f64)> {
    let measured = sides.map(|side| (side, fitted(side, along(side, at), 0.0).distance(at)));
    measured.min_by(|one, other| one.1.total_cmp(&other.1))
}

/// Where a doorway goes if the pointer is within `reach` metres of a wall. `snapped` is the pointer
/// on the grid, which decides the place along that wall.
pub fn place_in_wall(
    map: &Map,
    [pointer, snapped]: [DVec2; 2],
    reach: f64,
    width: f64,
) -> Option<DVec2> {
    let (side, gap) = nearest(map.walls.iter().flat_map(Wall::sides), pointer)?;
    (gap <= reach).then(|| fitted(side, along(side, snapped), width))
}

/// The doorways that stand in walls which get new corners, each with its new position.
pub fn carried_doorways(map: &Map, walls: &[(&str, Vec<DVec2>)]) -> Vec<(DoorId, DVec2)> {
    let carried = |door: &Door| {
        let doorway = map.doorway(door)?;
        let old = &map.walls[doorway.wall];
        let (_, corners) = walls.iter().find(|(id, _)| *id == old.id.as_str())?;
        let new = Wall { points: corners.iter().copied().map(Point).collect(), ..old.clone() };
        let (at, width, before) = (door.at.0, door.width.0, old.sides().nth(doorway.side)?);
        if new.points.len() != old.points.len() {
            let (side, _) = nearest(new.sides(), at)?;
            return (!new.sides().any(|own| own == before))
                .then(|| (door.id.clone(), fitted(side, along(side, at), width)));
        }
        let mut sides = [before, new.sides().nth(doorway.side)?];
        let shifts = [0, 1].map(|end| sides[1][end] - sides[0][end]);
        if shifts[0].abs_diff_eq(shifts[1], 1e-9) {
            return Some((door.id.clone(), at + shifts[0]));
        }
        // The doorway keeps its distance from the end that has moved less.
        if shifts[0].length() > shifts[1].length() {
            sides.iter_mut().for_each(|side| side.reverse());
        }
        Some((door.id.clone(), fitted(sides[1], along(sides[0], at), width)))
    };
    if walls.is_empty() { Vec::new() } else { map.doors.iter().filter_map(carried).collect() }
}

/// The edits that keep the doorways in the wall at `wall` when `edits` reshape it. There are none if
/// that address is not in a wall, or if the edits would be refused.
pub fn doorways_following(project: &Project, wall: &Address, edits: &[Edit]) -> Vec<Edit> {
    let moved = || {
        let id = wall.path.item.as_deref()?;
        let map = project.file(&wall.file)?.definition::<Map>()?;
        let old = map.walls.iter().find(|own| own.id.as_str() == id)?;
        let mut trial = History::new(project.clone());
        trial.apply("", edits, None).ok()?;
        let walls = &trial.project().file(&wall.file)?.definition::<Map>()?.walls;
        let new = walls.iter().find(|own| own.id == old.id && own.points != old.points)?;
        Some(carried_doorways(map, &[(id, new.points.iter().map(|point| point.0).collect())]))
    };
    move_doors(&wall.file, &moved().unwrap_or_default())
}

/// The edits that put doors at new positions.
pub fn move_doors(map: &FilePath, doors: &[(DoorId, DVec2)]) -> Vec<Edit> {
    let edit = |(id, at): &(DoorId, DVec2)| {
        Edit::set(Address::item(map, id).field(Door::AT), point_value(*at))
    };
    doors.iter().map(edit).collect()
}
