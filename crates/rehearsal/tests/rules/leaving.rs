//! When the player has not left a scene, and when an escort or a talk lets the player go.

use crate::builder::{ProjectBuilder, doing, timed, timed_with};

fn package(role: &str, package: &str, fields: &str) -> String {
    format!(r#"Package(id: "{role}_goes", role: "{role}", package: {package}, {fields}),"#)
}

fn scene(cast: &[&str], phases: &[String]) -> ProjectBuilder {
    ProjectBuilder::new().player((-4, 0)).scene("a", cast, "", phases).preview("a")
}

const GOES_IN: &str = "1 > use_door(player, field.way_in)";
const GOES_ON: &str = "..30 ? finished(a)";

#[test]
fn the_scene_itself_may_take_the_player_indoors() {
    let walk = doing(&package("player", r#"Travel(to: "hut.bed")"#, ""));
    scene(&["ann", "player"], &walk).check(GOES_ON);
    let teleport = timed_with("one", 2.0, r#"on_start: "teleport(player, hut.bed)""#);
    scene(&["ann"], &[teleport]).check(GOES_ON);
    let sends = timed_with("one", 9.0, r#"on_start: "walk(player, hut.mat)""#);
    scene(&["ann"], &[sends]).check(GOES_ON);
    let film = r#"Cutscene(name: "Film", duration_ticks: 20, cast: [Role(id: "hero", actor: "player")],
        places: [Place(id: "bed", marker: "hut.bed")],
        staging: [Put(id: "put", at_ticks: 5, role: "hero", place: "bed")])"#;
    let [shows] = doing(r#"Cutscene(id: "c", cutscene: "film")"#);
    scene(&["ann"], &[shows, timed("after", 1.0)]).file("cutscenes/film.ron", film).check(GOES_ON);
    scene(&["ann"], &[timed("one", 9.0)])
        .file("cutscenes/film.ron", film)
        .check("0 > play_cutscene(film)\n0.25 scene_ended a player_left");
}

#[test]
fn a_command_from_outside_is_leaving_even_while_the_scene_walks_the_player() {
    let walk = doing(&package("player", r#"Travel(to: "field.corner")"#, ""));
    scene(&["ann", "player"], &walk).check(&format!("{GOES_IN}\n1 scene_ended a player_left"));
}

#[test]
fn the_player_has_not_left_a_cast_that_is_on_its_way() {
    for goes in [
        r#"Travel(to: "player")"#,
        r#"Travel(to: "hut.bed")"#,
        r#"Escort(who: "player", to: "hut.bed")"#,
    ] {
        scene(&["ann"], &doing(&package("ann", goes, ""))).check(&format!("{GOES_IN}\n{GOES_ON}"));
    }
    let train = package("ann", r#"Travel(to: "player")"#, "")
        + package("bob", r#"Follow(who: "ann")"#, "background: true").as_str();
    scene(&["ann", "bob"], &doing(&train)).check(&format!("{GOES_IN}\n{GOES_ON}"));
    let companion = r#"routine: [Task(id: "t", package: Follow(who: "player"))]"#;
    scene(&["ann"], &[timed("one", 2.0), timed("two", 9.0)])
        .actor("ann", (0, 0), companion)
        .check(&format!("{GOES_IN}\n{GOES_ON}"));
}

#[test]
fn the_player_has_left_an_actor_who_goes_elsewhere_or_cannot_come() {
    let to = |place: &str| {
        scene(&["ann"], &doing(&package("ann", &format!(r#"Travel(to: "{place}")"#), "")))
    };
    to("field.east").check(&format!("{GOES_IN}\n1 scene_ended a player_left"));
    to("player")
        .file("maps/vault.ron", r#"Map(interior: true, markers: [Marker(id: "in", at: (0, 0))])"#)
        .check("1 > teleport(player, vault.in)\n1.05 scene_ended a player_left");
}

#[test]
fn an_escort_follows_a_player_who_goes_ahead_through_a_one_way_door_or_toward_a_further_map() {
    let hut = r#"Map(interior: true, markers: [Marker(id: "mat", at: (0, 0))],
        doors: [Door(id: "down", at: (9, 0), to: "vault.in")])"#;
    let leads = doing(&package("ann", r#"Escort(who: "player", to: "vault.in")"#, ""));
    scene(&["ann"], &leads)
        .file("maps/hut.ron", hut)
        .file("maps/vault.ron", r#"Map(interior: true, markers: [Marker(id: "in", at: (0, 0))])"#)
        .check(&format!("0 > run(player, vault.in)\n{GOES_ON}"));
}

#[test]
fn the_dead_are_not_left_behind() {
    scene(&["ann, on_death: Ignore"], &[timed("one", 3.0)])
        .check(&format!("0 > kill(ann)\n{GOES_IN}\n{GOES_ON}"));
}

fn escort(player: (i32, i32), to: &str) -> ProjectBuilder {
    let leads = format!(r#"Escort(who: "player", to: "{to}", wait_distance: 4)"#);
    scene(&["ann"], &doing(&package("ann", &leads, ""))).player(player)
}

#[test]
fn an_escort_waits_only_for_a_player_who_is_behind_along_the_path() {
    for ahead_or_aside in [(30, 0), (9, 20)] {
        escort(ahead_or_aside, "field.east").check("9.6 ? finished(a)");
    }
    escort((-1, 0), "field.east").check("20 ? distance(ann, point(3, 0)) < 0.1 and playing(a)");
    // The path goes up, around the wall's end, and down again.
    let wall = r#"walls: [Wall(id: "w", points: [(5, -50), (5, 12)])]"#;
    escort((7, 14), "field.east").scenery(wall).check("13 ? distance(ann, field.origin) > 11");
    escort((4, -1), "field.east").scenery(wall).check("30 ? distance(ann, field.origin) < 7");
}

#[test]
fn a_talk_ends_when_the_player_is_5_m_further_away_than_it_began() {
    let speech = |at| scene(&["ann, on_dialogue: Pause"], &[timed("one", 1.0)]).player((at, 0));
    for from in [1, 100] {
        speech(from).check(
            "0 > talk(ann); steer(player, 0, false)\n0 scene_paused a dialogue\n5 scene_resumed a",
        );
    }
    speech(-4).check("0 > teleport(ann, hut.bed); talk(ann); steer(player, 0, false)\n0..5 ? paused(a)\n5 ? not paused(a)");
    speech(30).check("0 > talk(ann); run(player, ann)\n0..20 ? paused(a)");
}

#[test]
fn the_player_takes_no_routine_from_a_character() {
    let routine = r#"routine: [Task(id: "t", package: Sandbox(at: "field.east", radius: 5), conversations: true)]"#;
    ProjectBuilder::empty()
        .settings("social: (chance_exterior: 100)")
        .character("idler", routine)
        .actor("player", (0, 0), r#"character: "idler""#)
        .actor("ann", (9, 0), r#"character: "idler""#)
        .check("0..120 ? distance(player, field.origin) == 0\nno social");
}

#[test]
fn someone_who_flees_uses_a_door() {
    let flees = doing(&package("ann", r#"Flee(from: "bob", distance: 20)"#, ""));
    let yard =
        r#"walls: [Wall(id: "w", closed: true, points: [(-6, -4), (4, -4), (4, 4), (-6, 4)])]"#;
    let builder = ProjectBuilder::new().scene("a", &["ann"], "", &flees);
    builder.clone().scenery(yard).check("0 > start_scene(a)\n3 ? finished(a) and in_map(ann, hut)");
    let alley = r#"walls: [Wall(id: "w", points: [(9, -1), (-6, -1), (-6, 1), (9, 1)])]"#;
    let cornered = builder.clone().scenery(alley).actor("bob", (3, 0), "");
    cornered.check("0 > start_scene(a)\n2 ? in_map(ann, hut)");
    builder.check("0 > start_scene(a)\n9 ? finished(a)\n0..9 ? in_map(ann, field)");
    builder.check(
        "0 > teleport(ann, hut.mat); teleport(bob, hut.bed); start_scene(a)
        1 ? finished(a) and in_map(ann, field)",
    );
}
