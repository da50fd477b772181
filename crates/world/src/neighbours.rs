//! Who is near a spot: a grid of the living, enabled and unshrunk, made anew at each tick.

use glam::IVec2;
use greenroom_director::handles::{ActorIx, MapIx};

use crate::{Spot, World};

/// The side of a cell, in metres.
const CELL: f64 = 4.0;
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Member {
    actor: ActorIx,
    spot: Spot,
    cell: IVec2,
    /// The next member of the same bucket.
    next: u32,
}

/// Cells are hashed into buckets, so that maps may be of any size. Answers are sorted, so that
/// the hashing never shows.
#[derive(Debug, Default)]
pub(crate) struct Neighbours {
    members: Vec<Member>,
    /// The first member of each. Their number is a power of two.
    buckets: Vec<u32>,
    found: Vec<ActorIx>,
}

/// It is no part of the state, and is kept only for its memory.
impl Clone for Neighbours {
    fn clone(&self) -> Self {
        Self::default()
    }
}

fn cell_of(at: glam::DVec2) -> IVec2 {
    // Counted from beyond the edge of any map, so that cutting off the fraction rounds down.
    ((at + 2.0 * greenroom_model::units::EXTENT) / CELL).as_ivec2()
}

impl Neighbours {
    pub fn survey(&mut self, world: &World) {
        self.members.clear();
        self.buckets.clear();
        self.buckets.resize((4 * world.crowd.unshrunk().len()).next_power_of_two(), END);
        for (actor, body) in world.unshrunk().filter(|(_, body)| body.is_active()) {
            let (spot, cell) = (body.spot, cell_of(body.spot.at));
            let bucket = self.bucket(spot.map, cell);
            let next = std::mem::replace(&mut self.buckets[bucket], self.members.len() as u32);
            self.members.push(Member { actor, spot, cell, next });
        }
    }

    fn bucket(&self, map: MapIx, cell: IVec2) -> usize {
        let row = (cell.y as usize).wrapping_add(usize::from(map).wrapping_mul(7919));
        row.wrapping_mul(0x9e37_79b1).wrapping_add(cell.x as usize) & (self.buckets.len() - 1)
    }

    /// In the order of their ids.
    pub fn within(&mut self, centre: Spot, radius: f64) -> &[ActorIx] {
        let is_near = |member: &Member| {
            member.spot.map == centre.map
                && member.spot.at.distance_squared(centre.at) <= radius * radius
        };
        self.found.clear();
        let across = 2.0 * radius / CELL + 1.0;
        if across * across > self.members.len() as f64 {
            self.found.extend(
                self.members.iter().filter(|member| is_near(member)).map(|member| member.actor),
            );
            return &self.found;
        }
        let (low, high) = (cell_of(centre.at - radius), cell_of(centre.at + radius));
        for y in low.y..=high.y {
            for cell in (low.x..=high.x).map(|x| IVec2::new(x, y)) {
                let mut next = self.buckets[self.bucket(centre.map, cell)];
                while let Some(member) = self.members.get(next as usize) {
                    if member.cell == cell && is_near(member) {
                        self.found.push(member.actor);
                    }
                    next = member.next;
                }
            }
        }
        self.found.sort_unstable();
        &self.found
    }
}
