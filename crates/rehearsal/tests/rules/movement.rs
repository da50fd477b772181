//! Packages, orders, doors, talk and combat. People here walk at 1 m/s and run at 4.

use greenroom_director::ActionStatus;
use greenroom_director::stage::Obstacle;

use crate::builder::{ProjectBuilder, doing};

fn package(package: &str) -> ProjectBuilder {
    let action = format!(r#"Package(id: "go", role: "ann", package: {package})"#);
    ProjectBuilder::new().scene("a", &["ann, on_combat: Ignore"], "", &doing(&action)).preview("a")
}

/// A scene with a package that never finishes. Setting `flag` ends it.
fn endless(package: &str) -> ProjectBuilder {
    let phase = format!(
        r#"Phase(id: "main", ends: ActionsDoneOr("flag"),
            actions: [Package(id: "go", role: "ann", package: {package})])"#
    );
    ProjectBuilder::new().scene("a", &["ann"], "", &[phase]).preview("a")
}

#[test]
fn travel_arrives_half_a_metre_from_a_marker_and_a_metre_and_a_half_from_an_actor() {
    package(r#"Travel(to: "field.east")"#).check("0..9.5 ? playing(a)\n9.55 ? finished(a)");
    package(r#"Travel(to: "field.east", run: true)"#).check("2.4 scene_ended a completed");
    package(r#"Travel(to: "cat", run: true)"#).check("1.15 scene_ended a completed");
    package(r#"Travel(to: "field.origin")"#).check("0 scene_ended a completed");
}

#[test]
fn actors_go_around_walls_low_ones_too_and_through_one_another() {
    package(r#"Travel(to: "field.east")"#)
        .scenery(r#"walls: [Wall(id: "w", points: [(5, -9), (5, 5)], low: true)]"#)
        .actor("bob", (5.0, 5.3), "")
        .check("0..14 ? playing(a) and distance(ann, point(5, 5)) >= 0.3\n14.5 ? finished(a)");
}

#[test]
fn actors_go_through_doors() {
    package(r#"Travel(to: "hut.bed")"#)
        .check("0..4.9 ? in_map(ann, field)\n5.1 ? in_map(ann, hut)\n8.6 ? finished(a)");
}

#[test]
fn the_door_that_is_taken_is_the_nearest_on_foot() {
    let yard = r#"Map(markers: [Marker(id: "start", at: (0, 0))],
        walls: [
            Wall(id: "cage", points: [(1, -1), (3, -1), (3, 1), (1, 1)], closed: true),
            Wall(id: "fence", points: [(-20, 2), (20, 2)]),
        ],
        doors: [
            Door(id: "caged", at: (2, 0), to: "hut.bed"),
            Door(id: "fenced", at: (0, 3), to: "hut.mat"),
            Door(id: "roundabout", at: (0, -6), to: "field.east"),
            Door(id: "open", at: (-8, 0), to: "hut.mat"),
        ])"#;
    ProjectBuilder::new().file("maps/yard.ron", yard).check(
        "0 > teleport(ann, yard.start); walk(ann, hut.bed)
        0..7.9 ? in_map(ann, yard)
        8.1 ? distance(ann, hut.mat) < 0.5",
    );
}

#[test]
fn with_no_path_an_actor_stands_and_says_so() {
    let run = package(r#"Travel(to: "field.east")"#)
        .scenery(
            r#"walls: [Wall(id: "w", points: [(8, -2), (12, -2), (12, 2), (8, 2)], closed: true)]"#,
        )
        .check("0..5 ? distance(ann, field.origin) == 0");
    let report = run.simulation().report(run.program().preview.unwrap()).unwrap();
    assert_eq!(report.action("go"), ActionStatus::Blocked(Obstacle::NoPath));
}

#[test]
fn a_patrol_pauses_at_each_marker_and_is_done_unless_it_repeats() {
    let route = r#"route: ["field.east", "field.corner"], pause: 2"#;
    package(&format!("Patrol({route}, repeat: false)")).check(
        "9.6..11.5 ? distance(ann, point(9.5, 0)) < 0.06
        20.9 ? playing(a)
        21.2 ? finished(a) and distance(ann, field.corner) <= 0.5",
    );
    endless(&format!("Patrol({route})"))
        .check("22 ? distance(ann, field.corner) <= 0.5\n33 ? distance(ann, field.east) <= 0.5 and playing(a)");
}

#[test]
fn an_escort_waits_for_whom_it_leads() {
    package(r#"Escort(who: "bob", to: "field.east", wait_distance: 5)"#).check(
        "6..20 ? distance(ann, point(5, 0)) < 0.1
        20 > walk(bob, field.east)
        26 ? finished(a)",
    );
}

#[test]
fn a_follower_keeps_its_distance_and_is_never_done() {
    endless(r#"Follow(who: "bob")"#).check(
        "0 > walk(bob, field.corner)
        20..30 ? distance(ann, bob) > 1.9 and distance(ann, bob) <= 2 and playing(a)",
    );
}

#[test]
fn fleeing_is_done_when_far_enough() {
    package(r#"Flee(from: "bob", distance: 10.9)"#).check(
        "0..2 ? fleeing(ann)\n2 ? finished(a) and distance(ann, bob) >= 10.9 and not fleeing(ann)",
    );
}

#[test]
fn a_fugitive_who_cannot_get_far_enough_gets_as_far_as_it_can() {
    package(r#"Flee(from: "bob")"#)
        .scenery(
            r#"walls: [Wall(id: "w", points: [(-4, -8), (8, -8), (8, 8), (-4, 8)], closed: true)]"#,
        )
        .check("5..9 ? distance(ann, bob) > 8 and playing(a)");
}

#[test]
fn wait_and_custom_are_done_after_their_time() {
    package("Wait(seconds: 2)").check("2 scene_ended a completed");
    package(r#"Custom(name: "juggle", done_after: 1.5)"#).check("1.5 scene_ended a completed");
    endless(r#"Custom(name: "juggle")"#).check("0..30 ? playing(a)");
}

#[test]
fn standing_sitting_and_sleeping_go_to_their_marker_face_its_way_and_are_never_done() {
    for (name, sleeps) in [("Stand", false), ("Sit", false), ("Sleep", true)] {
        endless(&format!(r#"{name}(at: "field.east")"#)).check(&format!(
            "0..9 ? not asleep(ann)
            10..20 ? playing(a) and facing(ann, field.corner) and asleep(ann) == {sleeps}
            20 > flag = true
            20.05 ? not asleep(ann)"
        ));
    }
}

#[test]
fn a_scenes_sandbox_with_no_marker_is_around_where_the_actor_stands() {
    endless("Sandbox(radius: 3)").check(
        "0 > teleport(ann, field.corner)
        0..120 ? distance(ann, field.corner) <= 3
        ..120 ? distance(ann, field.corner) > 1",
    );
}

#[test]
fn combat_outranks_a_package_which_outranks_an_order() {
    package(r#"Travel(to: "field.east", run: true)"#).check(
        "0 > walk(ann, field.porch)
        1 ? distance(ann, point(4, 0)) < 0.001
        1 > start_combat(ann, cat)
        3 ? distance(ann, cat) <= 1.5 and facing(ann, cat) and facing(cat, ann)
        1..4 ? fighting(ann) and fighting(cat) and not dead(cat)
        4 > stop_combat(cat)
        ..8 ? finished(a)
        25 ? distance(ann, field.porch) <= 0.5",
    );
}

#[test]
fn steering_goes_on_until_a_halt_and_stops_short_of_walls() {
    let builder =
        ProjectBuilder::new().scenery(r#"walls: [Wall(id: "w", points: [(5, -5), (5, 5)])]"#);
    builder.check(
        "0 > steer(ann, 90, true)\n1 > halt(ann)\n1..3 ? distance(ann, point(0, 4)) < 0.001",
    );
    builder.check("0 > steer(ann, 0, true)\n2..4 ? distance(ann, point(4.6, 0)) <= 0.101");
}

#[test]
fn the_player_may_run_from_an_attack_and_others_stand() {
    ProjectBuilder::new().player((0, -3)).check(
        "0 > start_combat(ann, player); run(player, point(0, -20))
        0 > start_combat(bob, cat); run(cat, field.corner)
        2 ? distance(player, point(0, -11)) < 0.001 and distance(cat, point(0, 6)) == 0",
    );
}

#[test]
fn a_door_is_used_at_once_but_only_from_its_map() {
    ProjectBuilder::new().check(
        "0 > use_door(ann, field.way_in)
        0 ? distance(ann, hut.mat) == 0 and distance(ann, bob) == 1000000000
        1 > use_door(bob, hut.way_out)
        1 error use_door: `bob` is not on the map of `hut.way_out`",
    );
}

#[test]
fn a_spawned_actor_is_disabled_until_then() {
    let scene = r#"on_begin: "spawn(person, field.east, dan)""#;
    ProjectBuilder::new().scene("a", &[], scene, &doing("")).check(
        "0 ? disabled(dan)
        1 > start_scene(a)
        1 ? not disabled(dan) and is(dan, person) and facing(dan, field.corner)",
    );
}

#[test]
fn questions_about_regions_and_groups() {
    ProjectBuilder::new()
        .actor("ann", (0, 0), r#"group: "watch""#)
        .scenery(r#"regions: [Region(id: "yard", points: [(-1, -1), (2, -1), (0, 2)])]"#)
        .check(
            "0 ? inside(ann, field.yard) and not inside(bob, field.yard)
            0 ? in_group(ann, 'watch') and not in_group(bob, 'watch')
            0 ? facing(ann, point(10, 2.6)) and not facing(ann, point(10, 2.8))",
        );
}
