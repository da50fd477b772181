use glam::{DVec2, IVec2};
use greenroom_model::definitions::Wall;
use greenroom_model::units::Point;
use greenroom_world::geometry::{Segment, polygon_contains};
use greenroom_world::navigation::{CLEARANCE, Walls, find_path};
use pathfinding::directed::bfs::bfs_reach;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const ROOM: f64 = 10.0;
/// The flood fill's step. It keeps a step more than it must from walls, and so never crosses one.
const CELL: f64 = 0.2;

fn wall(points: &[DVec2], closed: bool) -> Wall {
    Wall {
        id: "wall".into(),
        points: points.iter().copied().map(Point).collect(),
        closed,
        low: false,
        name: None,
        note: None,
        extra: Default::default(),
    }
}

/// Often on whole metres, as designers draw, so that walls touch, overlap and have no length.
fn point() -> impl Strategy<Value = DVec2> {
    (0.0..ROOM, 0.0..ROOM, any::<bool>())
        .prop_map(|(x, y, snaps)| if snaps { DVec2::new(x, y).round() } else { DVec2::new(x, y) })
}

fn room() -> impl Strategy<Value = Vec<Wall>> {
    let chain = (prop::collection::vec(point(), 2..4), any::<bool>());
    prop::collection::vec(chain, 1..5).prop_map(|chains| {
        let outline = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * ROOM);
        let inner = chains.iter().map(|(points, closed)| wall(points, *closed));
        inner.chain([wall(&outline, true)]).collect()
    })
}

fn sides(walls: &[Wall]) -> Vec<Segment> {
    let of = |wall: &Wall| {
        let points: Vec<_> = wall.points.iter().map(|point| point.0).collect();
        Segment::chain(&points, wall.closed).collect::<Vec<_>>()
    };
    walls.iter().flat_map(of).collect()
}

fn room_at(sides: &[Segment], point: DVec2) -> f64 {
    sides.iter().map(|side| side.distance(point)).fold(f64::INFINITY, f64::min)
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_global_rejects: 10_000, ..Config::default() })]

    #[test]
    fn a_path_keeps_clear_of_walls_and_arrives(walls in room(), start in point(), goal in point()) {
        let sides = sides(&walls);
        prop_assume!(room_at(&sides, start) >= CLEARANCE);
        let path = find_path(&Walls::new(&walls), start, goal);
        prop_assume!(path.is_some());
        let points: Vec<_> = [start].into_iter().chain(path.into_iter().flatten()).collect();
        for leg in Segment::chain(&points, false) {
            for step in 0..=100 {
                prop_assert!(room_at(&sides, leg.at(f64::from(step) / 100.0)) > CLEARANCE - 1e-6);
            }
        }
        prop_assert!(points[points.len() - 1].distance(goal) <= 0.5);
    }

    #[test]
    fn a_path_is_found_wherever_a_flood_fill_reaches(walls in room(), start in (1..50, 1..50)) {
        let (sides, index, start) = (sides(&walls), Walls::new(&walls), IVec2::from(start));
        let centre = |cell: IVec2| cell.as_dvec2() * CELL;
        let is_roomy = |cell: &IVec2| room_at(&sides, centre(*cell)) >= CLEARANCE + CELL;
        prop_assume!(is_roomy(&start));
        let beside = |cell: &IVec2| [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|step| cell + step);
        let flooded: Vec<_> = bfs_reach(start, |cell| beside(cell).into_iter().filter(is_roomy)).collect();
        for goal in flooded.into_iter().rev().step_by(150) {
            prop_assert!(find_path(&index, centre(start), centre(goal)).is_some(), "to {goal}");
        }
    }

    #[test]
    fn a_ring_shuts_off_what_is_inside_though_it_has_narrow_gaps(
        mut walls in room(),
        ring in prop::collection::vec(point(), 3..7),
        gap in 0.0..0.29,
        [one, other] in [point(), point()],
    ) {
        for Segment { from, to } in Segment::chain(&ring, true) {
            walls.push(wall(&[from.move_towards(to, gap), to], false));
        }
        let index = Walls::new(&walls);
        prop_assume!(polygon_contains(&ring, one) != polygon_contains(&ring, other));
        prop_assume!([one, other].iter().all(|end| room_at(&sides(&walls), *end) > CLEARANCE + gap));
        prop_assert!(index.shut_off(one, other));
        prop_assert_eq!(find_path(&index, one, other), None);
    }
}

#[test]
fn a_gap_is_passable_once_an_actor_fits() {
    let is_shut = |gap: f64| {
        let outline =
            [(5.0, 0.0), (0.0, 0.0), (0.0, 9.0), (9.0, 9.0), (9.0, 0.0), (5.0 + gap, 0.0)];
        let walls = Walls::new(&[wall(&outline.map(DVec2::from), false)]);
        // The line between them passes through a corner.
        walls.shut_off(DVec2::splat(4.0), DVec2::splat(12.0))
    };
    assert_eq!([0.0, 0.59, 0.6, 2.0].map(is_shut), [true, true, false, false]);
}
