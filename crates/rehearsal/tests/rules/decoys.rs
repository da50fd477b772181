//! How a can flies, and who notices it. A can covers 0.6 m a tick.

use glam::DVec2;
use greenroom_model::language::AlertLevel;

use crate::builder::ProjectBuilder;

/// The player throws from the origin.
fn range() -> ProjectBuilder {
    ProjectBuilder::empty().player((0, 0))
}

fn wall(fields: &str) -> String {
    format!(r#"walls: [Wall(id: "w", points: [(6, -20), (6, 20)], {fields})]"#)
}

const THROW: &str = "0 > throw_decoy(player, point(12, 0))";

#[test]
fn a_can_flies_to_its_target_its_range_a_wall_or_an_actor_and_over_low_walls() {
    let cases = [
        (range(), 12, 12.0, 20),
        (range(), 99, 25.0, 42),
        (range().scenery(&wall("")), 12, 5.99, 10),
        (range().scenery(&wall("low: true")), 12, 12.0, 20),
        (range().actor("ann", (2.9, 0.39), ""), 12, 2.9, 5),
        (range().actor("ann", (2.9, 0.41), ""), 12, 12.0, 20),
        (range().actor("ann", (2.9, 0), "disabled: true"), 12, 12.0, 20),
        (range(), 0, 0.0, 0),
    ];
    for (builder, aim, impact, tick) in cases {
        let run = builder.check(&format!("0 > throw_decoy(player, point({aim}, 0))\n5 ? true"));
        let can = &run.simulation().world().cans()[0];
        assert!(can.position.at.distance(DVec2::new(impact, 0.0)) < 1e-9, "{can:?}");
        assert_eq!(can.landed_at.map(|at| at.0), Some(tick));
    }
}

#[test]
fn a_can_cannot_be_thrown_to_another_map() {
    range().check("0 > throw_decoy(player, hut.bed)\n0 error throw_decoy: that place is not on the thrower's map");
}

#[test]
fn the_impact_is_heard_within_its_radius_and_half_that_through_a_wall() {
    range()
        .scenery(r#"walls: [Wall(id: "w", points: [(0, -5), (30, -5)])]"#)
        .actor("ann", (12, 14.9), "")
        .actor("bob", (12, 15.1), "")
        .actor("cat", (12, -7.4), r#"routine: [Task(id: "nap", package: Sleep())]"#)
        .actor("dan", (12, -7.6), "")
        .check(&format!("{THROW}\n1 decoy cat heard\n1 decoy ann heard\n1 ? not asleep(cat)"));
}

#[test]
fn a_passing_can_is_seen_from_the_front_and_heard_from_behind_or_through_a_wall_once() {
    let builder = range().settings("decoy: (find_radius: 0)").actor("ann", (8, 2), "facing: 180");
    builder.check(&format!("{THROW}\n0.4 decoy ann seen\n5 ? true"));
    builder
        .clone()
        .actor("ann", (8, 2), "facing: 140")
        .check(&format!("{THROW}\n0.4 decoy ann heard\n5 ? true"));
    builder
        .scenery(r#"walls: [Wall(id: "w", points: [(0, 1), (20, 1)])]"#)
        .check(&format!("{THROW}\n0.4 decoy ann heard\n5 ? true"));
}

#[test]
fn an_interest_in_a_flying_can_moves_to_its_impact_silently() {
    range().actor("ann", (8, 2), "").check(&format!(
        "{THROW}
        0.4 comment ann bait_heard false I heard something.
        0.4..1 ? distance(interest(ann), point(4.8, 0)) < 0.001
        1..2 ? distance(interest(ann), point(12, 0)) < 0.001"
    ));
}

#[test]
fn a_can_counts_as_flying_for_a_while_and_is_then_found_by_those_who_did_not_see_it() {
    let builder =
        range().actor("ann", (12, 30), "facing: 270").character("person", "species: Monster");
    let come = "teleport(ann, point(12, 3))";
    builder.check(&format!("{THROW}\n2.45 > {come}\n2.45 decoy ann seen\n9 ? true"));
    builder.check(&format!("{THROW}\n2.5 > {come}\n2.5 decoy ann found\n9 ? true"));
    builder.check(&format!("{THROW}\n3 > teleport(ann, point(12, -3))\n9 ? true\nno decoy"));
    builder.check(&format!("{THROW}\n3 > teleport(ann, point(12, 5.1))\n9 ? true\nno decoy"));
    builder
        .scenery(r#"walls: [Wall(id: "w", points: [(9, 1), (20, 1)])]"#)
        .check(&format!("{THROW}\n3 > {come}\n9 ? true\nno decoy"));
}

#[test]
fn a_person_walks_past_a_can_unless_searching_or_at_uber_alert() {
    let builder = range().actor("ann", (12, 30), "facing: 270");
    for level in AlertLevel::ALL
        .iter()
        .filter(|level| **level != AlertLevel::UberAlert)
        .map(|level| level.word())
    {
        builder.check(&format!(
            "{THROW}
            3 > teleport(ann, point(12, 3)); set_alert(ann, {level})
            4 > set_alert(ann, uber_alert)
            4 decoy ann found"
        ));
        if level != "free" {
            // A second can, far from the first, sets her searching.
            builder.check(&format!(
                "{THROW}
                2 > throw_decoy(player, point(12, 20))
                3.95 decoy ann heard
                4 > teleport(ann, point(12, -3)); set_alert(ann, alert); set_alert(ann, {level})
                4 decoy ann found
                4 ? distance(interest(ann), point(12, 0)) < 0.001 and alert_level(ann) >= alert"
            ));
        }
    }
}

#[test]
fn a_dog_tracks_the_thrower_until_it_is_free() {
    range()
        .character("hound", "species: Dog")
        .actor("fang", (12, 10), r#"character: "hound""#)
        .check(&format!(
            "{THROW}
        0..5 ? not tracking(fang)
        6..29 ? tracking(fang)
        7 > teleport(player, point(20, 20))
        25 ? distance(fang, player) <= 1.5
        30 ? not tracking(fang) and alert_level(fang) == free"
        ));
}

#[test]
fn a_hit_starts_no_combat_but_a_second_one_is_shot_back_at() {
    range().settings("decoy: (restrictor: 0)").actor("ann", (6.0, 0.1), "").check(&format!(
        "{THROW}
        0.5 decoy ann hit
        0..1.5 ? not fighting(ann)
        1 > throw_decoy(player, point(12, 0))
        1.5 decoy ann hit
        1.5..9.5 ? fighting(ann) and not fighting(player) and facing(ann, player)
        9.5 ? not fighting(ann) and not has_ghost(ann)"
    ));
}

#[test]
fn of_a_group_the_first_and_then_the_nearest_comments_and_all_react() {
    let builder = range()
        .actor("ann", (12, 9), r#"group: "band""#)
        .actor("bob", (12, 7), r#"group: "band""#)
        .actor("cat", (12, 11), "");
    let heard = "bait_heard false I heard something.";
    builder.check(&format!(
        "{THROW}\n1 comment bob {heard}\n1 comment cat {heard}\n1 ? searching(ann)"
    ));
    builder
        .actor("dan", (0, 2), r#"group: "band", facing: 90"#)
        .check(&format!("{THROW}\n0 comment dan {heard}\n1 comment cat {heard}"));
}

#[test]
fn the_thrower_the_player_the_dead_and_the_shrunk_are_not_affected() {
    range().actor("ann", (-3, 0), "").actor("bob", (3, 0), "").check(
        "0 > kill(bob); throw_decoy(ann, point(6, 0))
        5 ? true
        no decoy",
    );
    range()
        .settings("shrinking: (shrink_distance: 9, unshrink_distance: 8)")
        .actor("ann", (12, 0), "")
        .check(&format!("{THROW}\n5 ? shrunk(ann)\nno decoy"));
}

#[test]
fn old_cans_are_tidied_away() {
    let run = range().check(&format!("{}5 ? true", format!("{THROW}\n").repeat(40)));
    assert_eq!(run.simulation().world().cans().len(), 32);
}

#[test]
fn one_who_is_hit_from_behind_faces_the_ghost_while_it_lasts_and_then_looks_about() {
    range().scenery("light: 0").actor("ann", (6, 0), "").check(&format!(
        "{THROW}
        0.5..8.5 ? facing(ann, player) and has_ghost(ann)
        9.5 ? not facing(ann, player) and not has_ghost(ann)"
    ));
}
