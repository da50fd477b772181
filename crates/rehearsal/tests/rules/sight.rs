//! Light, and the outlines that a map view draws.

use glam::DVec2;
use greenroom_model::units::Metres;
use greenroom_rehearsal::Run;
use greenroom_world::Spot;
use greenroom_world::geometry::polygon_contains;

use crate::builder::{ProjectBuilder, actor, body};

fn yard() -> Run {
    let scenery = r#"light: 10,
        lights: [Light(id: "a", at: (0, 0), radius: 10, level: 60), Light(id: "b", at: (0, 0), radius: 1, level: 60)],
        walls: [Wall(id: "tall", points: [(4, 1), (4, 3)]), Wall(id: "low", points: [(4, -1), (4, -3)], low: true)]"#;
    ProjectBuilder::new().scenery(scenery).check("")
}

#[test]
fn light_fades_linearly_is_blocked_by_tall_walls_and_is_at_most_100() {
    let run = yard();
    let at = |x, y| Spot { at: DVec2::new(x, y), ..body(&run, "ann").spot };
    let spots = [at(0.0, 0.0), at(5.0, 0.0), at(11.0, 0.0), at(6.0, 2.5), at(6.0, -2.5)];
    let light = spots.map(|spot| run.simulation().world().static_world().light_at(spot).round());
    assert_eq!(light, [100.0, 40.0, 10.0, 10.0, 31.0]);
}

#[test]
fn outlines_hold_just_what_is_lit_and_what_is_in_sight() {
    let run = yard();
    let (world, ann, centre) =
        (run.simulation().world(), actor(&run, "ann"), body(&run, "ann").spot);
    let lit = world.static_world().light_outline(centre, Metres(10.0));
    let cone = |sneaks| [vec![centre.at], world.sight_outline(ann, sneaks)].concat();
    let (upright, crouching) = (cone(false), cone(true));
    for (x, y) in (-6..6).flat_map(|x| (-6..6).map(move |y| (x, y))) {
        let spot = Spot { at: DVec2::new(f64::from(x) + 0.37, f64::from(y) + 0.41), ..centre };
        let mut target = world.player_as_target_at(spot);
        assert_eq!(polygon_contains(&lit, spot.at), target.light > 10.0, "{spot:?}");
        for (outline, sneaking) in [(&upright, false), (&crouching, true)] {
            target.sneaking = sneaking;
            assert_eq!(
                polygon_contains(outline, spot.at),
                world.score_target(ann, &target).line_of_sight,
                "{spot:?}"
            );
        }
    }
}
