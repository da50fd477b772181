//! The places where the player can stand on one map, and the straight ways between them.

use glam::{DVec2, IVec2};
use greenroom_director::handles::MapIx;
use greenroom_model::definitions::Map;
use greenroom_world::geometry::Segment;
use greenroom_world::navigation::{CLEARANCE, Walls};
use indexmap::{IndexMap, IndexSet};
use pathfinding::directed::dijkstra::dijkstra_reach;

use super::start::Start;

/// The grid is coarser than 1 m if it would have more points than this.
const MOST_GRID_POINTS: f64 = 5000.0;
/// How far from a wall the places along it lie.
const BESIDE_A_WALL: f64 = CLEARANCE + 0.05;

/// A graph of places: a grid, with more places along walls, in doorways and on known paths.
pub(super) struct Roadmap {
    pub map: MapIx,
    pub places: Vec<DVec2>,
    /// For each place, its neighbours and their distances.
    edges: Vec<Vec<(usize, f64)>>,
    /// The side of a square of the grid.
    spacing: f64,
    squares: IndexMap<IVec2, Vec<usize>>,
}

/// How far a place is from the nearest of some sources.
#[derive(Clone, Copy)]
pub(super) struct Distance {
    pub cost: f64,
    pub metres: f64,
    /// The next place on the way. A source has none.
    pub next: Option<usize>,
}

impl Roadmap {
    /// Each of `paths` begins where the player can be, and must be a way in the roadmap too.
    pub fn new(map: MapIx, walls: &Walls, paths: &[&[DVec2]], start: &Start<'_>) -> Self {
        let id = start.run.program().names.maps.get(map);
        let definition = id.and_then(|id| start.run.project().definition::<Map>(id));
        let sides = Vec::from_iter(definition.iter().flat_map(|map| &map.walls).flat_map(|wall| {
            let corners = Vec::from_iter(wall.points.iter().map(|point| point.0));
            Vec::from_iter(Segment::chain(&corners, wall.closed))
        }));
        let doors = definition.iter().flat_map(|map| &map.doors).map(|door| door.at.0);
        let actors = definition.iter().flat_map(|map| &map.actors).map(|actor| actor.at.0);
        let on_paths = paths.iter().flat_map(|path| path.iter().copied());
        let things =
            sides.iter().flat_map(|side| [side.from, side.to]).chain(actors).chain(on_paths);
        let (low, high) = things.fold((DVec2::MAX, DVec2::MIN), |(low, high), at| {
            (low.min(at - 1.0), high.max(at + 1.0))
        });
        let mut origins = Vec::from_iter(paths.iter().filter_map(|path| path.first().copied()));
        origins.dedup();
        let is_reached = |at: DVec2| {
            origins.iter().any(|from| !walls.has_room(*from) || !walls.shut_off(*from, at))
        };
        // In the open, the player may have to go far round a guard.
        let range = start.run.simulation().world().static_world().detection_range(map).0;
        let margin = if is_reached(low) { 0.75 * range.min(100.0) } else { 0.0 };
        let (low, size) = ((low - margin).floor(), high - low + 2.0 * margin);
        let spacing = (size.x * size.y / MOST_GRID_POINTS).sqrt().max(1.0);
        let counts = (size / spacing).ceil().as_ivec2();
        let grid = (0..=counts.y).flat_map(|y| (0..=counts.x).map(move |x| IVec2::new(x, y)));
        let grid = grid.map(|square| low + (square.as_dvec2() + 0.5) * spacing);

        let along = |side: Segment| {
            let steps = (side.vector().length() / spacing).ceil().max(1.0);
            (0..=steps as u32).map(move |step| side.at(f64::from(step) / steps))
        };
        let beside = sides.iter().flat_map(|side| {
            let out = side.vector().normalize_or(DVec2::X) * BESIDE_A_WALL;
            let longer = Segment::new(side.from - out, side.to + out);
            along(longer).flat_map(move |at| [at + out.perp(), at - out.perp()])
        });
        // Places on paths and in doorways need their exact position. Any other is left out if one
        // is near it already.
        let exact = paths.iter().flat_map(|path| Segment::chain(path, false).flat_map(along));
        let (mut taken, mut exactly_taken) = (IndexSet::new(), IndexSet::new());
        let square = |at: DVec2, size: f64| (at / size).floor().as_ivec2();
        let places = (exact.chain(doors).map(|at| (at, true)))
            .chain(grid.chain(beside).map(|at| (at, false)))
            .filter(|(at, _)| walls.has_room(*at) && is_reached(*at))
            .filter(|(at, is_exact)| {
                let is_first = taken.insert(square(*at, spacing / 2.0));
                if *is_exact { exactly_taken.insert(square(*at, 0.01)) } else { is_first }
            });
        Self::joining(places.map(|(at, _)| at).collect(), map, spacing, walls)
    }

    fn joining(places: Vec<DVec2>, map: MapIx, spacing: f64, walls: &Walls) -> Self {
        let mut edges = vec![Vec::new(); places.len()];
        let mut roadmap =
            Self { map, places, edges: Vec::new(), spacing, squares: IndexMap::new() };
        for place in 0..roadmap.places.len() {
            let at = roadmap.places[place];
            for other in roadmap.near(at) {
                let way = Segment::new(at, roadmap.places[other]);
                let metres = way.vector().length();
                if metres <= 1.5 * spacing && walls.is_passable(way) {
                    edges[place].push((other, metres));
                    edges[other].push((place, metres));
                }
            }
            roadmap.squares.entry(roadmap.square(at)).or_default().push(place);
        }
        Self { edges, ..roadmap }
    }

    fn square(&self, at: DVec2) -> IVec2 {
        (at / (1.5 * self.spacing)).floor().as_ivec2()
    }

    fn near(&self, at: DVec2) -> impl Iterator<Item = usize> {
        let middle = self.square(at);
        let squares = (0..9).map(move |n| middle + IVec2::new(n % 3 - 1, n / 3 - 1));
        squares.filter_map(|square| self.squares.get(&square)).flatten().copied()
    }

    /// The nearest place with no wall before it.
    pub fn place_at(&self, at: DVec2, walls: &Walls) -> Option<usize> {
        let gap = |place: &usize| self.places[*place].distance_squared(at).to_bits();
        let is_clear =
            |place: &usize| !walls.lies_across(Segment::new(at, self.places[*place]), true);
        let nearest = self.near(at).min_by_key(gap).filter(is_clear);
        nearest.or_else(|| self.near(at).filter(is_clear).min_by_key(gap))
    }

    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// The distance of each place from the sources, each of which begins with a cost of its own.
    /// A metre at a place costs its weight, and a place with no weight is left out.
    pub fn distances(
        &self,
        sources: &[(usize, f64)],
        weights: &[Option<f64>],
        limit: f64,
    ) -> Vec<Option<Distance>> {
        const UNITS: f64 = 1000.0;
        let whole = |cost: f64| (cost * UNITS) as u64 + 1;
        let onward = |from: &Option<usize>| {
            let (edges, weight) = match *from {
                None => (sources, None),
                Some(from) => (&self.edges[from][..], weights[from]),
            };
            edges.iter().filter_map(move |&(to, metres)| {
                let there = weights[to]?;
                Some((Some(to), whole(metres * weight.map_or(1.0, |here| (here + there) / 2.0))))
            })
        };
        let mut distances: Vec<Option<Distance>> = vec![None; self.places.len()];
        for item in dijkstra_reach(&None, onward) {
            let (cost, next) = (item.total_cost as f64 / UNITS, item.parent.flatten());
            let Some(place) = item.node else { continue };
            if cost > limit {
                break;
            }
            let metres = next.and_then(|next| {
                Some(distances[next]?.metres + self.places[next].distance(self.places[place]))
            });
            distances[place] = Some(Distance { cost, metres: metres.unwrap_or(cost), next });
        }
        distances
    }

    /// Whether each place is within a walk of `metres` from one of `places`.
    pub fn around(&self, places: &[usize], metres: f64) -> Vec<bool> {
        let sources = Vec::from_iter(places.iter().map(|place| (*place, 0.0)));
        let distances = self.distances(&sources, &vec![Some(1.0); self.places.len()], metres);
        distances.iter().map(Option::is_some).collect()
    }
}
