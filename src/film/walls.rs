//! A map's walls and doors, as the blocks that are drawn.

use glam::DVec2;
use greenroom_director::cutscene::WALL_THICKNESS;
use greenroom_model::Doorway;
use greenroom_model::definitions::{self, Door, Map};
use greenroom_render::{Material, Wall};

/// All lengths are in metres.
const DOOR_HEIGHT: f64 = 2.1;
const DOOR_THICKNESS: f64 = 0.08;
/// The width of a door's frame, and how far a frame or a shut door stands out from its wall.
const FRAME: f64 = 0.09;
const RELIEF: f64 = 0.03;

pub fn blocks(map: &Map, is_locked: impl Fn(&Door) -> bool) -> Vec<Wall> {
    let doors =
        Vec::from_iter(map.doors.iter().filter_map(|door| Some((door, map.doorway(door)?))));
    let doorways = Vec::from_iter(doors.iter().map(|(_, doorway)| *doorway));
    let mut blocks = Vec::new();
    for wall in &map.walls {
        let top = wall.height().0;
        for side in joined_sides(wall) {
            let pieces = Doorway::pieces(side, &doorways).into_iter();
            blocks.extend(
                pieces.map(|piece| block(piece, WALL_THICKNESS, [0.0, top], Material::Stone)),
            );
            for (door, doorway) in &doors {
                let Some(cut) = doorway.cut(side) else { continue };
                let gap = [cut.start, cut.end].map(|share| side[0].lerp(side[1], share));
                blocks.extend(around_gap(gap, top));
                let leaf = block(gap, DOOR_THICKNESS, [0.0, top.min(DOOR_HEIGHT)], Material::Wood);
                blocks.extend(is_locked(door).then_some(leaf));
            }
        }
    }
    // A door that leads elsewhere makes no opening, so it is drawn shut on the wall where it stands.
    for door in map.doors.iter().filter(|door| door.to.is_some()) {
        let Some(doorway) = map.doorway_at(door.at.0, door.width.0) else { continue };
        let top = (map.walls[doorway.wall].height().0 - RELIEF).min(DOOR_HEIGHT);
        blocks.push(block(doorway.span, WALL_THICKNESS + 2.0 * RELIEF, [0.0, top], Material::Wood));
    }
    blocks
}

fn block(
    [from, to]: [DVec2; 2],
    thickness: f64,
    [bottom, top]: [f64; 2],
    material: Material,
) -> Wall {
    Wall { from, to, thickness, bottom, top, material }
}

/// The frame of a doorway, and the wall above it. A gap in a low wall has only its two posts.
fn around_gap([from, to]: [DVec2; 2], wall_top: f64) -> Vec<Wall> {
    let (along, depth) = ((to - from).normalize_or_zero(), WALL_THICKNESS + 2.0 * RELIEF);
    let (outward, inward) = (along * (FRAME - RELIEF), along * RELIEF);
    let top = (wall_top + RELIEF).min(DOOR_HEIGHT);
    let posts = [[from - outward, from + inward], [to - inward, to + outward]];
    let mut blocks = Vec::from(posts.map(|post| block(post, depth, [0.0, top], Material::Wood)));
    if wall_top > DOOR_HEIGHT {
        blocks.push(block(
            [from - outward, to + outward],
            depth,
            [top, top + FRAME],
            Material::Wood,
        ));
        blocks.push(block([from, to], WALL_THICKNESS, [top + FRAME, wall_top], Material::Stone));
    }
    blocks
}

/// The sides of a wall, each made just long enough to fill its corners.
fn joined_sides(wall: &definitions::Wall) -> Vec<[DVec2; 2]> {
    let sides = Vec::from_iter(wall.sides().filter(|[from, to]| from != to));
    let direction = |[from, to]: [DVec2; 2]| (to - from).normalize_or_zero();
    let overlap = |before: [DVec2; 2], after: [DVec2; 2]| {
        let (one, other) = (direction(before), direction(after));
        let mitre = (one.perp_dot(other).abs() / (1.0 + one.dot(other))).min(1.0);
        if before[1] == after[0] { mitre * WALL_THICKNESS / 2.0 } else { 0.0 }
    };
    let joined = |(index, &side): (usize, &[DVec2; 2])| {
        let [before, after] = [sides.len() - 1, 1].map(|step| sides[(index + step) % sides.len()]);
        let along = direction(side);
        [side[0] - along * overlap(before, side), side[1] + along * overlap(side, after)]
    };
    sides.iter().enumerate().map(joined).collect()
}
