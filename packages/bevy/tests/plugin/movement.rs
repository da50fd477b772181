//! Packages, markers and cutscenes.

use bevy::prelude::*;
use bevy_greenroom::prelude::*;
use bevy_greenroom::runtime::Pose;
use bevy_greenroom::{Alerted, Held, Package, Portrayal};

use crate::{Game, inn};

pub fn does(package: &str) -> String {
    format!(r#"Phase(id: "p", actions: [Package(id: "move", role: "ann", package: {package})]),"#)
}

pub const TO_THE_BAR: &str = r#"Travel(to: "inn.bar")"#;

#[test]
fn poses_convert_both_ways() {
    let pose = Pose::new("inn", 3.0, 4.0, 90.0).with_z(2.0);
    let (solid, flat) = (Axes::ThreeD, Axes::TwoD { units_per_metre: 16.0 });
    assert_eq!(solid.transform(&pose).translation, Vec3::new(3.0, 2.0, 4.0));
    assert!(solid.transform(&pose).forward().abs_diff_eq(Vec3::Z, 1e-5));
    assert_eq!(flat.transform(&pose).translation, Vec3::new(48.0, -64.0, 0.0));
    assert!(flat.transform(&pose).local_x().abs_diff_eq(Vec3::NEG_Y, 1e-5));
    for (axes, z) in [(solid, 2.0), (flat, 0.0)] {
        let back = axes.pose("inn", &axes.transform(&pose));
        assert_eq!((back.x, back.y, back.z, back.facing.round()), (3.0, 4.0, z, 90.0));
    }
}

#[test]
fn a_marker_is_where_its_entity_is_and_otherwise_where_its_map_has_it() {
    let mut game = Game::new().start(inn(&does(TO_THE_BAR)));
    let floor = game.world_mut().spawn(Transform::from_xyz(0.0, 12.0, 0.0)).id();
    game.world_mut().spawn((
        Marker::new("inn.bar"),
        Transform::from_xyz(3.0, 0.0, 4.0),
        ChildOf(floor),
    ));
    assert!(game.holds("distance(ann, inn.bar) == 13"));
    game.command("start_scene(s)").run_until("not playing(s)");
    assert!(game.position("ann").distance(Vec3::new(3.0, 12.0, 4.0)) < 2.1);

    game.world_mut().despawn(floor);
    let height = game.position("ann").y;
    assert_eq!(
        game.command("teleport(ann, inn.bar)").position("ann"),
        Vec3::new(10.0, height, 0.0)
    );
    assert!(game.holds("distance(inn.bar, ann) == 0 and facing(ann, inn.door)"));
}

#[test]
fn a_flat_game_walks_in_its_own_units_and_keeps_its_order_of_drawing() {
    let mut game = Game::new();
    game.insert_resource(Axes::TwoD { units_per_metre: 10.0 });
    let mut game = game.start(inn(&does(r#"Travel(to: "inn.door")"#)));
    game.actor("ann").insert(Transform::from_xyz(100.0, 0.0, 7.0));
    assert_eq!(game.command("start_scene(s)").run_until("not playing(s)"), 65);
    assert!(game.position("ann").abs_diff_eq(Vec3::new(100.0, -45.5, 7.0), 0.01));
}

#[test]
fn each_package_ends_when_and_where_it_should() {
    let patrol = r#"Patrol(route: ["inn.bar", "inn.door"], pause: 2, repeat: false)"#;
    for (package, seconds, end) in [
        (TO_THE_BAR, 6.8, Vec2::new(9.5, 0.0)),
        (r#"Travel(to: "inn.bar", run: true)"#, 2.4, Vec2::new(9.6, 0.0)),
        (patrol, 12.05, Vec2::new(9.95, 4.5)),
        (r#"Flee(from: "player", distance: 9)"#, 2.0, Vec2::new(0.0, -8.0)),
        ("Wait(seconds: 3)", 3.0, Vec2::ZERO),
        (r#"Custom(name: "juggle", done_after: 2)"#, 2.0, Vec2::ZERO),
    ] {
        let mut game = Game::playing(&does(package));
        let took = f64::from(game.run_until("not playing(s)")) / 20.0;
        let at = game.position("ann").xz();
        assert!((took - seconds).abs() < 0.11 && at.distance(end) < 0.25, "{package}: {took} {at}");
        assert!(!game.actor("ann").contains::<Destination>() && game.all::<Package>().is_empty());
    }
}

#[test]
fn packages_that_never_end_keep_their_actor_in_place() {
    for (package, place) in [
        (r#"Sit(at: "inn.bar")"#, "distance(ann, inn.bar) <= 0.5 and facing(ann, inn.door)"),
        (r#"Sandbox(at: "inn.bar", radius: 3)"#, "distance(ann, inn.bar) <= 3"),
        (r#"Follow(who: "player", distance: 2)"#, "distance(ann, player) <= 2"),
    ] {
        let endless = does(package).replace("actions:", r#"ends: When("gold == 0"), actions:"#);
        let mut game = Game::playing(&endless);
        assert!(game.command("teleport(player, inn.door)").run(400).holds(place), "{package}");
        assert!(game.holds("playing(s)") && !game.actor("ann").contains::<Destination>());
    }
}

#[test]
fn an_escort_waits_for_its_follower() {
    let mut game =
        Game::playing(&does(r#"Escort(who: "player", to: "inn.bar", wait_distance: 4)"#));
    assert!(game.run(400).holds("playing(s) and distance(ann, player) < 4.1"));
    game.command("walk(player, inn.bar)").run_until("not playing(s)");
    assert!(game.holds("distance(ann, inn.bar) <= 0.5"));
}

#[test]
fn an_alert_pauses_a_walk() {
    let mut game = Game::playing(&does(TO_THE_BAR));
    game.run(10).actor("ann").insert(Alerted);
    let stopped = game.run(1).position("ann");
    assert_eq!((game.run(40).position("ann"), game.all::<Held>().len()), (stopped, 1));
    game.actor("ann").remove::<Alerted>();
    game.run_until("distance(ann, inn.bar) <= 0.5");
}

#[test]
fn a_scene_overrules_a_command_to_walk_until_it_ends() {
    let mut game = Game::playing(&does("Wait(seconds: 1)"));
    assert_eq!(game.command("walk(ann, inn.bar)").run(15).position("ann"), Vec3::ZERO);
    assert!(game.run(20).position("ann").x > 0.5);
    let stopped = game.command("halt(ann)").position("ann");
    assert_eq!(game.run(20).position("ann"), stopped);
    assert!(game.all::<Package>().is_empty());
}

#[test]
fn the_game_takes_an_actor_to_another_map() {
    let mut game = Game::playing(&does(r#"Travel(to: "yard.well")"#));
    let destination = game.run(20).actor("ann").get::<Destination>().cloned().expect("a goal");
    assert_eq!(
        (destination.other_map.as_deref(), game.position("ann")),
        (Some("yard"), Vec3::ZERO)
    );
    game.actor("ann").insert(OnMap("yard".into()));
    game.run_until("not playing(s)");
    assert!(game.holds("distance(ann, yard.well) <= 0.5 and distance(ann, player) > 1000"));
}

#[test]
fn the_demos_toll_and_its_cutscene_play() {
    let mut game = Game::new();
    let project = game.world().load_asset("tollgate/greenroom.ron");
    game.apply(StartGame::new(project)).wait_for::<GameStarted>();
    let project = game.greenroom().project().clone();
    for actor in ["player", "yara", "bram", "osk", "hild"] {
        game.spawn_placed(&project, actor);
    }
    game.command("start_quest(toll)").run_until("stage(toll) == 20");
    assert_eq!(
        game.said()[..2],
        ["Bram: Hold there. Nobody crosses for free.", "Osk: Five? It was two at harvest!"]
    );

    // The cutscene's camera starts at this marker, and its close-up looks at the captain.
    game.world_mut()
        .spawn((Marker::new("tollgate.overlook"), Transform::from_xyz(-50.0, 0.0, 3.0)));
    game.command("play_cutscene(gate_opens)");
    assert!(game.greenroom().frame().expect("a frame").camera.x < -40.0);
    let portrayal = game.run(135).actor("hild").get::<Portrayal>().cloned().expect("a part");
    assert_eq!(portrayal.clip.as_deref(), Some("wave_on"));
    assert_eq!(game.position("hild"), Vec3::new(30.0, 0.0, 20.0));
    let camera = Axes::camera(&game.greenroom().frame().expect("a frame").view);
    let to_captain = (game.position("hild") + Vec3::Y * 1.6 - camera.translation).normalize();
    assert!(camera.forward().dot(to_captain) > 0.95, "{camera:?}");
    assert!(!game.run(70).actor("hild").contains::<Portrayal>());
    assert_eq!(game.errors(), [""; 0]);
}
