//! Gives ids to the walls that tiles make. Tiled has no number for such a wall, so a later import
//! recognises it by where it lies.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use glam::DVec2;
use greenroom_model::definitions::Wall;
use greenroom_model::document::Value;

use super::collision::TileWall;
use super::existing::{ExistingMap, OldTileWall};
use super::properties::TiledItem;
use super::shapes::{Contour, bounds, rounded};

/// Two walls with no corner in common are the same wall if their boxes share this much of the larger.
const LEAST_OVERLAP: f64 = 0.25;

/// Makes the walls' items. `others` are the items that objects have made.
pub fn items(
    walls: &[TileWall],
    metres_per_pixel: DVec2,
    others: &[TiledItem],
    existing: &ExistingMap<'_>,
) -> Result<Vec<TiledItem>, String> {
    let taken: HashSet<&str> = others.iter().map(|item| item.id.as_str()).collect();
    let mut old = existing.tile_walls();
    old.retain(|wall| !taken.contains(wall.id));
    let new = walls.iter().map(|wall| wall.contour.in_metres(metres_per_pixel));
    let new =
        new.collect::<Result<Vec<_>, _>>().map_err(|cause| format!("a tile's wall: {cause}"))?;
    let mut fresh_ids = (1_u64..)
        .map(|number| format!("tile_wall_{number}"))
        .filter(|id| !taken.contains(id.as_str()) && !existing.has_id(id));
    let items = walls.iter().zip(&new).zip(matches(&new, &old)).map(|((wall, contour), found)| {
        let id = found.map(|index| old[index].id.to_owned()).or_else(|| fresh_ids.next());
        let mut item = TiledItem::new(&Wall::FORM, id.unwrap_or_default(), 0);
        item.set(Wall::POINTS, contour.value());
        for (field, _) in [(Wall::CLOSED, contour.is_closed), (Wall::LOW, wall.is_low)]
            .into_iter()
            .filter(|(_, is_set)| *is_set)
        {
            item.set(field, Value::from(true));
        }
        item
    });
    Ok(items.collect())
}

/// For each new wall, the index of the old wall that it replaces.
fn matches(new: &[Contour], old: &[OldTileWall<'_>]) -> Vec<Option<usize>> {
    let key = |point: &DVec2| point.to_array().map(|part| rounded(part).to_bits());
    let mut owners = HashMap::<_, Vec<usize>>::new();
    for (index, wall) in old.iter().enumerate() {
        wall.points.iter().for_each(|point| owners.entry(key(point)).or_default().push(index));
    }
    let mut shared = BTreeMap::<(usize, usize), usize>::new();
    for (index, wall) in new.iter().enumerate() {
        for owner in wall.points.iter().filter_map(|point| owners.get(&key(point))).flatten() {
            *shared.entry((index, *owner)).or_default() += 1;
        }
    }
    let mut pairs = Vec::from_iter(shared);
    // Among pairs that share as many corners, a wall that has not changed wins.
    pairs.sort_by_key(|((wall, owner), count)| {
        (Reverse(*count), new[*wall].points.len() + old[*owner].points.len())
    });
    let (mut found, mut is_matched) = (vec![None; new.len()], vec![false; old.len()]);
    for ((wall, owner), _) in pairs {
        if found[wall].is_none() && !is_matched[owner] {
            (found[wall], is_matched[owner]) = (Some(owner), true);
        }
    }
    // A wall that the designer has worked on is worth a second look, in case every corner moved.
    let mut left: Vec<_> = (0..new.len())
        .filter(|wall| found[*wall].is_none())
        .map(|wall| (wall, bounds(&new[wall].points)))
        .collect();
    for (owner, wall) in old.iter().enumerate() {
        if wall.has_additions && !is_matched[owner] {
            let own = bounds(&wall.points);
            let shares = left.iter().map(|(_, other)| overlap(own, *other)).enumerate();
            let best = shares.max_by(|one, other| one.1.total_cmp(&other.1));
            if let Some((at, _)) = best.filter(|(_, share)| *share >= LEAST_OVERLAP) {
                found[left.swap_remove(at).0] = Some(owner);
            }
        }
    }
    found
}

/// The share of the larger of two boxes that lies in both. A margin gives a straight line an area.
fn overlap(one: [DVec2; 2], other: [DVec2; 2]) -> f64 {
    const MARGIN: f64 = 0.01;
    let area =
        |[least, most]: [DVec2; 2]| (most - least + MARGIN).max(DVec2::ZERO).element_product();
    area([one[0].max(other[0]), one[1].min(other[1])]) / area(one).max(area(other))
}
