//! Tells at once that walls shut a place off, which a search would learn only by trying every corner.
//!
//! The walls, and the gaps between them that are too narrow to pass, form a graph. Two places are
//! shut off from each other if the line between them crosses some loop of it an odd number of times.
//! So each loop has a random mark, each edge the XOR of its loops' marks, and along a line the marks
//! of the loops that it crosses evenly cancel out.

use glam::DVec2;
use greenroom_director::Dice;
use rstar::{AABB, RTree, RTreeObject};

use super::walls::{Along, CLEARANCE, Side, Surroundings};
use crate::geometry::Segment;

/// A little less than an actor needs, so that rounding never closes a way.
const TOO_NARROW: f64 = 2.0 * CLEARANCE - 0.001;

/// The edges that lie on a loop.
#[derive(Debug, Default)]
pub(super) struct Barriers(RTree<Barrier>);

#[derive(Debug)]
struct Barrier {
    segment: Segment,
    marks: u64,
}

impl RTreeObject for Barrier {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        self.segment.surroundings()
    }
}

impl Barriers {
    pub fn of(sides: &RTree<Side>) -> Self {
        let graph = Graph::of(sides);
        let marked = graph.edges.iter().zip(graph.marks()).filter(|(_, marks)| *marks != 0);
        let barriers = marked.map(|([from, to], marks)| Barrier {
            segment: Segment::new(graph.joints[*from], graph.joints[*to]),
            marks,
        });
        Self(RTree::bulk_load(barriers.collect()))
    }

    /// Whether the barriers separate the two ends of a line. Both ends must have room to stand.
    pub fn part(&self, line: Segment) -> bool {
        let near = self.0.locate_with_selection_function(Along(line));
        let crossed = near.filter(|barrier| straddles(barrier.segment, line));
        crossed.fold(0, |marks, barrier| marks ^ barrier.marks) != 0
    }
}

/// A joint on the line counts as on one side of it, for all its edges alike.
fn straddles(edge: Segment, line: Segment) -> bool {
    let [from, to] = [edge.from, edge.to].map(|end| line.vector().perp_dot(end - line.from));
    let ahead = || (edge.at(from / (from - to)) - line.from).dot(line.vector());
    (from > 0.0) != (to > 0.0) && (0.0..line.vector().length_squared()).contains(&ahead())
}

#[derive(Default)]
struct Graph {
    joints: Vec<DVec2>,
    edges: Vec<[usize; 2]>,
}

impl Graph {
    fn of(sides: &RTree<Side>) -> Self {
        let (mut graph, mut on_sides) = (Self::default(), Vec::new());
        let pairs = sides.intersection_candidates_with_other_tree(sides);
        for (one, other) in pairs.filter(|(one, other)| one.number < other.number) {
            let (gap, along) = one.segment.approach(other.segment);
            let along_other = other.segment.project(one.segment.at(along));
            if gap < TOO_NARROW {
                let link = [(one, along), (other, along_other)].map(|(side, along)| {
                    on_sides.push((side.number, along, graph.joints.len()));
                    graph.joints.push(side.segment.at(along));
                    graph.joints.len() - 1
                });
                graph.edges.push(link);
            }
        }
        on_sides.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let stretches = on_sides.array_windows().filter(|[from, to]| from.0 == to.0);
        graph.edges.extend(stretches.map(|[from, to]| [from.2, to.2]));
        graph
    }

    /// Each edge that a spanning forest leaves out closes one loop, with the branches between its ends.
    fn marks(&self) -> Vec<u64> {
        let branches = self.spanning_forest();
        let dice = |edge| Dice::new(edge as u64).fraction().to_bits();
        let mut marks = Vec::from_iter((0..self.edges.len()).map(dice));
        branches.iter().for_each(|branch| marks[branch.edge] = 0);
        let mut loose = vec![0; self.joints.len()];
        for (ends, mark) in self.edges.iter().zip(&marks) {
            ends.iter().for_each(|end| loose[*end] ^= mark);
        }
        for Branch { edge, stem, tip } in branches.into_iter().rev() {
            marks[edge] = loose[tip];
            loose[stem] ^= marks[edge];
        }
        marks
    }

    /// The branches of a spanning forest. A branch comes after the one that it grows from.
    fn spanning_forest(&self) -> Vec<Branch> {
        let mut leaving = vec![Vec::new(); self.joints.len()];
        for (edge, [one, other]) in self.edges.iter().copied().enumerate() {
            leaving[one].push((edge, other));
            leaving[other].push((edge, one));
        }
        let (mut branches, mut is_reached) = (Vec::new(), vec![false; self.joints.len()]);
        let mut stems = Vec::from_iter(0..self.joints.len());
        while let Some(stem) = stems.pop() {
            is_reached[stem] = true;
            for (edge, tip) in std::mem::take(&mut leaving[stem]) {
                if !std::mem::replace(&mut is_reached[tip], true) {
                    branches.push(Branch { edge, stem, tip });
                    stems.push(tip);
                }
            }
        }
        branches
    }
}

struct Branch {
    edge: usize,
    stem: usize,
    tip: usize,
}
