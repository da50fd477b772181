//! Where a door without a destination opens a wall.

use std::ops::Range;

use glam::DVec2;

use crate::definitions::{Door, Map, Wall};

/// The opening that a door makes in a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    /// The position of the nearest wall among the map's walls.
    pub wall: usize,
    /// The position of the nearest side among that wall's [sides](Wall::sides).
    pub side: usize,
    /// The two ends of the opening, on the line of that side.
    pub span: [DVec2; 2],
    centre: DVec2,
    /// The direction of the side.
    along: DVec2,
    width: f64,
}

impl Wall {
    /// The two ends of each straight piece of the wall.
    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let ends = self.points.last().zip(self.points.first());
        let closing = ends.filter(|_| self.closed && self.points.len() > 2);
        let sides = self.points.array_windows().map(|[from, to]| (from, to));
        sides.chain(closing).map(|(from, to)| [from.0, to.0])
    }
}

impl Map {
    /// The opening that a door makes. There is none if the door leads to a marker, or if it stands
    /// on no wall.
    pub fn doorway(&self, door: &Door) -> Option<Doorway> {
        door.to.is_none().then(|| self.doorway_at(door.at.0, door.width.0))?
    }

    /// The [`doorway`](Self::doorway) of each door, in their order. Each side of a wall is tried only
    /// with the doors in its column or in its row, so this stays quick on a large map.
    pub fn doorways(&self) -> Vec<Option<Doorway>> {
        let sorted = [0, 1].map(|axis| {
            let doors = self.doors.iter().enumerate().filter(|(_, door)| door.to.is_none());
            let mut doors = Vec::from_iter(doors.map(|(index, door)| (door.at.0[axis], index)));
            doors.sort_by(|one, other| one.0.total_cmp(&other.0));
            doors
        });
        let mut nearest: Vec<Option<Doorway>> = vec![None; self.doors.len()];
        for (wall, side, ends @ [from, to]) in self.sides() {
            let (least, most) = (from.min(to) - Doorway::DEPTH, from.max(to) + Doorway::DEPTH);
            let [column, row] = [0, 1].map(|axis| {
                let rest = &sorted[axis][sorted[axis].partition_point(|own| own.0 < least[axis])..];
                &rest[..rest.partition_point(|own| own.0 <= most[axis])]
            });
            for &(_, index) in if column.len() < row.len() { column } else { row } {
                let door = &self.doors[index];
                if let Some(found) = Doorway::in_side(ends, door.at.0, door.width.0)
                    && nearest[index].is_none_or(|other| found.gap() < other.gap())
                {
                    nearest[index] = Some(Doorway { wall, side, ..found });
                }
            }
        }
        nearest
    }

    /// The doorways that are not locked at the start.
    pub fn open_doorways(&self) -> Vec<Doorway> {
        let all = self.doors.iter().zip(self.doorways());
        all.filter_map(|(door, doorway)| doorway.filter(|_| !door.locked)).collect()
    }

    /// The ends of every side, after the positions of its wall and of the side in that wall.
    fn sides(&self) -> impl Iterator<Item = (usize, usize, [DVec2; 2])> {
        self.walls.iter().enumerate().flat_map(|(wall, own)| {
            own.sides().enumerate().map(move |(side, ends)| (wall, side, ends))
        })
    }

    /// The opening that a doorway at this point would make.
    pub fn doorway_at(&self, centre: DVec2, width: f64) -> Option<Doorway> {
        let near = self.sides().filter_map(|(wall, side, ends)| {
            Some(Doorway { wall, side, ..Doorway::in_side(ends, centre, width)? })
        });
        near.min_by(|one, other| one.gap().total_cmp(&other.gap()))
    }
}

impl Doorway {
    /// A doorway opens the walls within this many metres of the door. So it opens both faces of a
    /// wall that is a metre thick, and the walls of two rooms that touch.
    pub const DEPTH: f64 = 0.501;
    /// The least width that an actor can pass, in metres.
    pub const NARROWEST: f64 = 0.61;

    /// The opening in a wall of only one side, if a door at `centre` stands on that side.
    pub fn in_side([from, to]: [DVec2; 2], centre: DVec2, width: f64) -> Option<Self> {
        let along = (to - from).try_normalize()?;
        let foot = from + along * (centre - from).dot(along).clamp(0.0, from.distance(to));
        let span = [-0.5, 0.5].map(|half| foot + along * half * width);
        let doorway = Self { wall: 0, side: 0, span, centre, along, width };
        (doorway.gap() <= Self::DEPTH && doorway.cut([from, to]).is_some()).then_some(doorway)
    }

    /// The metres from the door to its wall.
    fn gap(&self) -> f64 {
        self.span[0].midpoint(self.span[1]).distance(self.centre)
    }

    /// The part of a side that the doorway takes away, with 0 at its start and 1 at its end. A side
    /// that runs across the doorway's wall stays whole.
    pub fn cut(&self, [from, to]: [DVec2; 2]) -> Option<Range<f64>> {
        let local = |vector: DVec2| [vector.dot(self.along), self.along.perp_dot(vector)];
        let (start, run) = (local(from - self.centre), local(to - from));
        if run[0].abs() <= run[1].abs() {
            return None;
        }
        let mut cut = 0.0..1.0_f64;
        for ((start, run), half) in start.into_iter().zip(run).zip([self.width / 2.0, Self::DEPTH])
        {
            if run != 0.0 {
                let [one, other] = [-half, half].map(|edge| (edge - start) / run);
                cut = one.min(other).max(cut.start)..one.max(other).min(cut.end);
            } else if start.abs() > half {
                return None;
            }
        }
        (cut.start < cut.end).then_some(cut)
    }

    /// What is left of a side once these doorways are open.
    pub fn pieces(side: [DVec2; 2], open: &[Self]) -> Vec<[DVec2; 2]> {
        /// A shorter piece is only a rounding error, in metres.
        const SHORTEST: f64 = 1e-6;
        let mut cuts = Vec::from_iter(open.iter().filter_map(|doorway| doorway.cut(side)));
        if cuts.is_empty() {
            return vec![side];
        }
        cuts.sort_by(|one, other| one.start.total_cmp(&other.start));
        let ([from, to], mut done, mut pieces) = (side, 0.0, Vec::new());
        for cut in cuts.into_iter().chain(std::iter::once(1.0..1.0)) {
            if (cut.start - done) * from.distance(to) > SHORTEST {
                pieces.push([from.lerp(to, done), from.lerp(to, cut.start)]);
            }
            done = cut.end.max(done);
        }
        pieces
    }
}
