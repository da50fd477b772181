//! Finds the actors near a spot.

use glam::{DVec2, IVec2};
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_model::units::EXTENT;

use crate::{Gait, Spot, World};

/// The side of a cell, in metres.
const CELL: f64 = 4.0;
const END: u32 = u32::MAX;

/// A grid of the living, enabled and unshrunk actors, rebuilt at each tick. Standing actors have
/// their own grid, since each moving actor searches for them at each tick.
#[derive(Debug, Default)]
pub(crate) struct Neighbours {
    standing: Grid,
    moving: Grid,
    found: Vec<ActorIx>,
}

/// A clone is empty. The grid is not state, and is kept only to reuse its memory.
impl Clone for Neighbours {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Neighbours {
    pub fn rebuild(&mut self, world: &World) {
        let capacity = world.bodies.unshrunk().len();
        self.standing.reset(capacity);
        self.moving.reset(capacity);
        for (actor, body) in
            world.bodies.unshrunk_bodies.iter().filter(|(_, body)| body.is_active())
        {
            let grid = if body.gait == Gait::Still { &mut self.standing } else { &mut self.moving };
            grid.insert(*actor, body.spot);
        }
    }

    /// The actors within `radius`, in the order of their ids.
    pub fn within(&mut self, centre: Spot, radius: f64) -> &[ActorIx] {
        self.standing_within(centre, radius);
        self.moving.gather(centre, radius, &mut self.found);
        &self.found
    }

    /// The standing actors within `radius`, in the order of their ids.
    pub fn standing_within(&mut self, centre: Spot, radius: f64) -> &[ActorIx] {
        self.found.clear();
        self.standing.gather(centre, radius, &mut self.found);
        &self.found
    }
}

#[derive(Clone, Copy, Debug)]
struct Member {
    actor: ActorIx,
    spot: Spot,
    cell: IVec2,
    /// The next member of the same bucket.
    next: u32,
}

/// Cells are hashed into buckets, so that maps may be of any size.
#[derive(Debug, Default)]
struct Grid {
    members: Vec<Member>,
    /// The first member of each bucket. The number of buckets is a power of two.
    buckets: Vec<u32>,
}

fn cell_of(at: DVec2) -> IVec2 {
    // Cells are counted from beyond the edge of any map, so that truncation rounds down.
    ((at + 2.0 * EXTENT) / CELL).as_ivec2()
}

impl Grid {
    fn reset(&mut self, capacity: usize) {
        self.members.clear();
        self.buckets.clear();
        self.buckets.resize((2 * capacity).next_power_of_two(), END);
    }

    fn bucket(&self, map: MapIx, cell: IVec2) -> usize {
        let row = (cell.y as usize).wrapping_add(usize::from(map).wrapping_mul(7919));
        row.wrapping_mul(0x9e37_79b1).wrapping_add(cell.x as usize) & (self.buckets.len() - 1)
    }

    fn insert(&mut self, actor: ActorIx, spot: Spot) {
        let cell = cell_of(spot.at);
        let bucket = self.bucket(spot.map, cell);
        let next = std::mem::replace(&mut self.buckets[bucket], self.members.len() as u32);
        self.members.push(Member { actor, spot, cell, next });
    }

    /// Adds the actors within `radius` to `found`, and sorts it, so that the hash order never
    /// shows.
    fn gather(&self, centre: Spot, radius: f64, found: &mut Vec<ActorIx>) {
        let is_near = |member: &&Member| {
            member.spot.map == centre.map
                && member.spot.at.distance_squared(centre.at) <= radius * radius
        };
        let across = 2.0 * radius / CELL + 1.0;
        if across * across > self.members.len() as f64 {
            found.extend(self.members.iter().filter(is_near).map(|member| member.actor));
        } else {
            let (low, high) = (cell_of(centre.at - radius), cell_of(centre.at + radius));
            for y in low.y..=high.y {
                for cell in (low.x..=high.x).map(|x| IVec2::new(x, y)) {
                    let mut next = self.buckets[self.bucket(centre.map, cell)];
                    while let Some(member) = self.members.get(next as usize) {
                        if member.cell == cell && is_near(&member) {
                            found.push(member.actor);
                        }
                        next = member.next;
                    }
                }
            }
        }
        found.sort_unstable();
    }
}

#[cfg(test)]
mod tests {
    use greenroom_director::Dice;

    use super::*;

    #[test]
    fn a_grid_finds_what_a_plain_search_does() {
        let mut stream = Dice::new(1).stream();
        let mut spot = |n: usize| Spot {
            map: (n % 2).into(),
            at: DVec2::new(stream.between(-40.0, 40.0), stream.between(-40.0, 40.0)),
        };
        let spots: Vec<_> = (0..500).map(&mut spot).collect();
        let mut grid = Grid::default();
        // Too few buckets, so that cells share them.
        grid.reset(4);
        spots.iter().enumerate().for_each(|(n, spot)| grid.insert(n.into(), *spot));
        for n in 0..200 {
            let (centre, radius, mut found) = (spot(n), n as f64 / 4.0, Vec::new());
            grid.gather(centre, radius, &mut found);
            let near = (0..spots.len()).filter(|n| spots[*n].distance(centre) <= radius);
            assert_eq!(found, near.map(ActorIx::from).collect::<Vec<_>>());
        }
    }
}
