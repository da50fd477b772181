//! Role flags, `pause_while`, and the player leaving.

use crate::builder::{ProjectBuilder, doing, timed};

fn scene(role: &str, fields: &str) -> ProjectBuilder {
    ProjectBuilder::new()
        .player((0, -3))
        .scene("a", &[role], fields, &[timed("one", 4.0)])
        .preview("a")
}

#[test]
fn each_role_flag_ignores_pauses_or_ends() {
    let interruptions = [
        ("on_combat", "combat", "start_combat(ann, bob)", "stop_combat(ann)"),
        ("on_combat", "combat", "start_combat(bob, ann)", "kill(bob)"),
        ("on_dialogue", "dialogue", "talk(ann)", "end_talk()"),
        (
            "on_observe_combat",
            "observed_combat",
            "teleport(bob, field.east); teleport(cat, field.east); start_combat(bob, cat)",
            "disable(cat)",
        ),
    ];
    for (flag, reason, begin, end) in interruptions {
        let check = |reaction: &str, log: &str| {
            scene(&format!("ann, {flag}: {reaction}"), "")
                .check(&format!("1 > {begin}\n3 > {end}\nno scene_paused\n{log}"));
        };
        check("Ignore", "4 scene_ended a completed");
        check("End", &format!("1 scene_ended a {reason}"));
        check(
            "Pause",
            &format!("1 scene_paused a {reason}\n3 scene_resumed a\n6 scene_ended a completed"),
        );
    }
}

#[test]
fn by_default_death_and_combat_end_a_scene_and_talk_pauses_it() {
    let builder = scene("ann", r#"on_end: "flag = true""#);
    builder.check("1 > kill(ann)\n1 scene_ended a death\n1 ? flag");
    builder.check("1 > talk(ann); start_combat(bob, ann)\n1 scene_ended a combat\nno scene_paused");
    builder.check("1 > teleport(player, field.corner); talk(ann)\n1..9 ? paused(a) and playing(a)");
}

#[test]
fn a_fight_behind_a_wall_or_a_back_is_not_seen() {
    let builder = scene("ann, on_observe_combat: End", "")
        .scenery(r#"walls: [Wall(id: "w", points: [(5, -5), (5, 5)])]"#);
    for place in ["field.east", "field.porch"] {
        builder.check(&format!(
            "0 > teleport(bob, {place}); teleport(cat, {place}); start_combat(bob, cat)
            4 scene_ended a completed"
        ));
    }
}

#[test]
fn no_player_talk_refuses_talk_while_the_scene_plays() {
    scene("ann, no_player_talk: true", "")
        .check("1 > talk(ann)\n1 talk_refused a ann\n4 ? finished(a)\n5 > talk(ann)");
}

#[test]
fn a_pause_freezes_packages_and_a_cut_line_starts_over() {
    let actions = r#"Package(id: "go", role: "ann", package: Travel(to: "field.east")),
        Package(id: "rest", role: "bob", package: Wait(seconds: 2)),
        Dialogue(id: "say", role: "ann", text: "One.", then: [Line(id: "two", text: "Two.")])"#;
    ProjectBuilder::new()
        .scene("a", &["ann", "bob"], r#"pause_while: "flag""#, &doing(actions))
        .check(
            "0 > start_scene(a)
        0 line a say ann One. 1.5
        1.5 line a say ann Two. 1.5
        1.75 > flag = true
        1.75 scene_paused a condition
        1.75..5 ? distance(ann, point(1.75, 0)) < 0.001 and not speaking(ann)
        5 > flag = false
        5 line a say ann Two. 1.5
        0..5.25 ? not done(a.rest)
        5.25 ? done(a.rest)",
        );
}

#[test]
fn passing_between_outdoors_and_indoors_ends_scenes_that_are_left_behind() {
    for leave in ["use_door(player, field.way_in)", "teleport(player, hut.bed)"] {
        scene("ann", "").check(&format!("1 > {leave}\n1 scene_ended a player_left"));
    }
    scene("ann", "").check(
        "0 > teleport(ann, hut.bed); teleport(player, hut.mat)
        1 > use_door(player, hut.way_out)
        1 scene_ended a player_left",
    );
}

#[test]
fn walking_through_a_door_is_leaving_too() {
    scene("ann", "")
        .check("0 > run(player, hut.bed)\n..2 ? in_map(player, hut)\n2 ? not playing(a)");
}

#[test]
fn another_exterior_or_a_scene_that_comes_along_is_not_leaving() {
    let ends = "4 scene_ended a completed";
    scene("player", "").check(&format!("1 > teleport(player, hut.bed)\n{ends}"));
    scene("ann", "on_player_left: Ignore").check(&format!("1 > teleport(player, hut.bed)\n{ends}"));
    scene("ann", "")
        .file("maps/moor.ron", r#"Map(markers: [Marker(id: "cairn", at: (0, 0))])"#)
        .check(&format!("1 > teleport(player, moor.cairn)\n{ends}"));
}

#[test]
fn a_scene_that_pauses_for_the_player_goes_on_when_the_player_is_back() {
    scene("ann", "on_player_left: Pause").check(
        "1 > teleport(player, hut.bed)
        1 scene_paused a player_left
        3 > use_door(player, hut.way_out)
        6 scene_ended a completed",
    );
}
