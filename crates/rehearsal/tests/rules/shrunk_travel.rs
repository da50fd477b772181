//! Shrunk actors keep travelling, so that the player cannot tell that they shrink.

use greenroom_director::{Dice, Event};
use greenroom_model::units::Ticks;
use greenroom_rehearsal::{Cue, Run, Setup};
use greenroom_world::{Simulation, Spot};

use crate::builder::{ProjectBuilder, actor, body, doing, timed};

const NEVER_SHRINKS: &str = "shrinking: (shrink_distance: 90000, unshrink_distance: 80000)";

fn routine(id: &str, package: &str) -> String {
    format!(r#"routine: [Task(id: "{id}_task", package: {package})]"#)
}

/// The player stands at the origin, and Ann has one task.
fn ann(at: (i32, i32), package: &str) -> ProjectBuilder {
    ProjectBuilder::empty().player((0, 0)).actor("ann", at, &routine("ann", package))
}

fn spot(run: &Run, id: &str) -> Spot {
    run.simulation().world().body_now(actor(run, id)).expect("it is placed").spot
}

#[test]
fn an_actor_whose_task_points_into_range_walks_in() {
    ann((100, 0), r#"Sit(at: "field.east")"#).check(
        "0..60 ? shrunk(ann)
        30 ? distance(ann, point(70, 0)) < 0.001
        60.05 unshrunk ann
        90 ? distance(ann, field.east) <= 0.5",
    );
    ann((100, 0), r#"Follow(who: "player")"#)
        .check("0..14 ? distance(ann, player) > 40\n40 ? distance(ann, player) < 5");
    ann((100, 0), "Stand()").check(
        "1 > walk(ann, player)\n0..60 ? distance(ann, player) > 40\n99 ? distance(ann, player) < 5",
    );
}

#[test]
fn an_actor_does_not_vanish_as_the_player_arrives() {
    let task = r#"routine: [Task(id: "t", when: "in_map(player, field)", package: Stand(at: "field.far"))]"#;
    ProjectBuilder::new().player((0, 1)).actor("ann", (-900, 0), task).check(
        "0 > teleport(player, hut.bed); teleport(ann, field.origin)
        5 > use_door(player, hut.way_out); walk(bob, field.far)
        5..8 ? distance(ann, player) < 9 and distance(bob, player) < 9",
    );
}

#[test]
fn a_preview_finds_a_far_actor_as_placed_and_each_seed_moves_it_in_its_own_way() {
    let builder = ann((100, 0), r#"Sandbox(at: "field.far", radius: 20)"#).scene(
        "a",
        &["ann"],
        "",
        &[timed("one", 1.0)],
    );
    builder.clone().preview("a").check("0 ? distance(ann, point(100, 0)) == 0");
    let strolls = [1, 2].map(|seed| {
        spot(&builder.clone().seed(seed).check("1 > teleport(player, field.far)\n9 ? true"), "ann")
    });
    assert_ne!(strolls[0], strolls[1]);
}

#[test]
fn a_scene_that_only_holds_an_actor_does_not_delay_its_way_home() {
    let waits = doing(r#"Package(id: "w", role: "ann", package: Wait(seconds: 15))"#);
    ann((5, 0), r#"Stand(at: "field.far")"#)
        .scene("a", &["ann"], "", &waits)
        .check("0 > start_scene(a); run(player, field.far)\n16 ? distance(ann, field.far) == 0");
}

#[test]
fn a_shrunk_actor_keeps_to_the_manner_of_its_task() {
    ann((90, 0), r#"Travel(to: "field.east", run: true)"#)
        .check("10 ? distance(ann, point(50, 0)) < 0.001");
    ann((100, 0), r#"Flee(from: "bob", distance: 20)"#)
        .actor("bob", (99, 0), "")
        .check("9 ? distance(ann, bob) >= 20 and shrunk(ann)");
    ann((-30, 0), r#"Escort(who: "player", to: "field.far")"#)
        .check("1 > use_door(player, field.way_in)\n3 > use_door(player, hut.way_out)\n3 ? distance(ann, player) < 30");
    ann((200, 0), "Stand()")
        .check("0 > disable(ann); teleport(ann, point(90, 0))\n30 > enable(ann)\n60 ? distance(ann, point(90, 0)) == 0");
}

#[test]
fn an_actor_with_no_path_back_stays_away() {
    ann((9, 0), "Stand()")
        .file("maps/moor.ron", r#"Map(markers: [Marker(id: "cairn", at: (0, 0))])"#)
        .check("1 > teleport(ann, moor.cairn)\n1..200 ? in_map(ann, moor)");
}

#[test]
fn a_follower_comes_through_the_door_on_foot() {
    ann((2, 0), r#"Follow(who: "player", distance: 2)"#)
        .check("1 > teleport(player, hut.bed)\n0..2.5 ? in_map(ann, field)\n9 ? distance(ann, player) <= 2");
}

#[test]
fn an_actor_who_was_sent_away_from_a_far_task_stays_for_as_long_as_the_walk_back() {
    let far_post = ann((200, 0), r#"Sleep(at: "field.far")"#);
    far_post.check(
        "1 > teleport(ann, point(100, 0))
        1..100 ? distance(ann, point(100, 0)) == 0 and not asleep(ann)
        101 ? distance(ann, field.far) == 0 and asleep(ann)",
    );
    far_post.check("1 > teleport(ann, point(100, 0))\n2 > teleport(player, field.far)\n61.05 unshrunk ann\n61.05 ? distance(ann, player) > 39.9");
    far_post.check("1 > run(ann, point(100, 0))\n1..125 ? distance(ann, point(100, 0)) == 0\n126 ? asleep(ann)");
    let exits = doing(r#"Package(id: "go", role: "ann", package: Travel(to: "hut.bed"))"#);
    far_post.scene("a", &["ann"], "", &exits).check(
        "0 > teleport(ann, field.porch); start_scene(a)\n5 ? finished(a)\n5..8 ? distance(ann, hut.bed) <= 0.5",
    );
}

#[test]
fn a_body_stays_where_it_fell() {
    let walker = ann((100, 0), r#"Stand(at: "field.east")"#);
    walker.check(
        "30 > kill(ann)\n31 > walk(ann, field.far)\n30..99 ? distance(ann, point(70, 0)) < 0.001",
    );
    ann((9, 0), r#"Stand(at: "field.east")"#).check(
        "0 > kill(ann); run(ann, field.far)\n1 > teleport(player, hut.bed)\n9 ? distance(ann, point(9, 0)) == 0",
    );
}

#[test]
fn an_alert_a_fight_and_a_flight_go_on_out_of_range() {
    let builder = ann((9, 0), "Stand()").actor("bob", (9, 9), "");
    builder.check(
        "0 > set_alert(ann, alert)
        1 > use_door(player, field.way_in)
        0..15 ? alert_level(ann) == alert
        24 ? alert_level(ann) == free and shrunk(ann)
        25 > set_alert(ann, disturb)
        28 ? alert_level(ann) == free
        30 > start_combat(bob, ann)
        33 ? distance(ann, bob) <= 1.5",
    );
    ann((9, 0), r#"Flee(from: "player", distance: 80)"#)
        .check("30..60 ? distance(ann, player) >= 80 and shrunk(ann)");
}

#[test]
fn idlers_are_where_they_were_when_the_player_comes_back_out() {
    let mut run = ann((10, 0), r#"Sandbox(at: "field.east", radius: 9)"#)
        .check("20 ? distance(ann, field.east) > 1");
    run.queue_commands("use_door(player, field.way_in)").unwrap();
    run.step();
    let before = spot(&run, "ann");
    (0..100).for_each(|_| run.step());
    assert!(
        spot(&run, "ann") == before && run.ask("distance(ann, field.east) > 1").unwrap().is_true()
    );
}

#[test]
fn a_patrol_is_where_it_would_be_if_nobody_shrank() {
    let wall = r#"walls: [Wall(id: "w", points: [(90, -20), (90, 30)])]"#;
    let patrols = [
        r#"Patrol(route: ["field.east", "field.far"])"#,
        r#"Patrol(route: ["field.far", "field.corner", "field.porch"], pause: 7)"#,
        r#"Patrol(route: ["field.east", "field.far", "field.corner"], pause: 3, repeat: false)"#,
    ];
    for (patrol, player) in
        patrols.into_iter().flat_map(|patrol| [(patrol, (0, 5)), (patrol, (0, 900))])
    {
        let builder = ann((60, 0), patrol).scenery(wall).player(player);
        let [mut shrinking, mut plain] = [builder.clone(), builder.settings(NEVER_SHRINKS)]
            .map(|builder| builder.check("0 ? true"));
        for _ in 0..20_000 {
            shrinking.step();
            plain.step();
            let gap = spot(&shrinking, "ann").distance(spot(&plain, "ann"));
            assert!(gap < 0.5, "{patrol} is {gap} m off at {}", plain.simulation().now());
        }
        assert!(
            shrinking.trace().iter().any(|entry| matches!(entry.event, Event::Unshrunk { .. }))
                || player.1 > 5
        );
    }
}

#[test]
fn a_shrunk_patrol_goes_through_doors_and_takes_its_followers_along() {
    ann((10, 0), r#"Patrol(route: ["field.east", "hut.bed"])"#)
        .actor("bob", (9, 0), &routine("bob", r#"Follow(who: "ann")"#))
        .player((0, 900))
        .check(
            "17 ? in_map(ann, hut) and in_map(bob, hut)
            30 ? in_map(ann, field) and distance(ann, bob) == 0
            0..60 ? shrunk(ann) and shrunk(bob)",
        );
}

#[test]
fn every_kind_of_condition_counts_for_a_shrunk_actor() {
    let changes = [
        ("dead(bob)", "kill(bob)"),
        ("disabled(bob)", "disable(bob)"),
        ("hour() >= 12", "set_clock(12)"),
        ("fighting(bob)", "start_combat(bob, player)"),
        ("chance(100) and distance(bob, player) > 20", "teleport(bob, point(30, 0))"),
        ("not in_map(player, field)", "use_door(player, field.way_in)"),
    ];
    for (when, command) in changes {
        let tasks =
            format!(r#"routine: [Task(id: "t", when: "{when}", package: Stand(at: "field.far"))]"#);
        ProjectBuilder::empty().player((0, 0)).actor("bob", (3, 0), "").actor("ann", (100, 0), &tasks).check(&format!(
            "1 > {command}\n0..1 ? distance(ann, point(100, 0)) == 0\n1 ? distance(ann, field.far) == 0"
        ));
    }
}

fn scattered() -> ProjectBuilder {
    let tasks = |id: &str, first: &str, second: &str| {
        format!(
            r#"routine: [Task(id: "{id}1", when: "flag", package: {first}), Task(id: "{id}2", package: {second})]"#
        )
    };
    ProjectBuilder::empty()
        .player((0, 0))
        .actor(
            "ann",
            (90, 0),
            &tasks("a", r#"Stand(at: "field.far")"#, r#"Sit(at: "field.corner")"#),
        )
        .actor(
            "bob",
            (0, 80),
            &tasks(
                "b",
                r#"Follow(who: "ann")"#,
                r#"Patrol(route: ["field.far", "field.east"], pause: 2)"#,
            ),
        )
        .actor(
            "cat",
            (0, -80),
            &tasks("c", r#"Sandbox(at: "field.east", radius: 60)"#, r#"Follow(who: "bob")"#),
        )
        .actor("dan", (-80, 0), &tasks("d", r#"Travel(to: "player")"#, r#"Follow(who: "cat")"#))
}

/// Ten minutes of commands, none of which puts anyone near the player.
fn commands(seed: u64) -> Vec<Cue> {
    let mut stream = Dice::new(seed).stream();
    let cue = |second: u32| {
        let who = *stream.dice().pick(&["ann", "bob", "cat", "dan"]).expect("an actor");
        let [x, y] = [(); 2].map(|()| stream.between(-150.0, 150.0).round());
        let texts = [
            "flag = not flag".to_owned(),
            format!("run(player, point({x}, {y}))"),
            format!("run({who}, point({x}, {y}))"),
            format!("walk({who}, ann)"),
            format!("halt({who})"),
            format!("set_alert({who}, disturb)"),
            format!(
                "if distance(player, point({x}, {y})) > 41 {{ teleport({who}, point({x}, {y})) }}"
            ),
        ];
        Cue {
            at: Ticks(second * 20),
            text: stream.dice().pick(&texts).expect("a command").as_str().into(),
        }
    };
    (0..600).step_by(6).map(cue).collect()
}

#[test]
fn nobody_ever_appears_or_vanishes_within_range() {
    let (project, ids) = (scattered().project(), ["ann", "bob", "cat", "dan"]);
    for seed in 0..6 {
        let cues = commands(seed);
        let mut run =
            Run::with_project(&project, Setup { seed, ..Setup::default() }, cues.clone()).unwrap();
        for tick in (0..12_000).map(Ticks) {
            let before = ids.map(|id| spot(&run, id));
            run.step();
            let player = spot(&run, "player");
            for (id, before) in ids.into_iter().zip(before) {
                let (after, sent) = (spot(&run, id), format!("teleport({id}"));
                let is_seen = |spot: Spot| spot.distance(player) < 39.5;
                let was_sent = || cues.iter().any(|cue| cue.at == tick && cue.text.contains(&sent));
                let has_jumped = before.distance(after) > 0.5;
                assert!(
                    !has_jumped || !(is_seen(after) || is_seen(before) && !was_sent()),
                    "seed {seed}: {id} jumped from {before:?} to {after:?} at {tick}"
                );
                assert!(!is_seen(after) || !body(&run, id).is_shrunk());
            }
        }
    }
}

#[test]
fn a_restored_save_goes_on_as_the_original_does() {
    let project = scattered().project();
    for seed in 0..6 {
        let mut run = Run::with_project(&project, Setup::default(), commands(seed)).unwrap();
        (0..1000 + 777 * seed).for_each(|_| run.step());
        let mut original = run.simulation().clone();
        let saved =
            serde_json::from_str(&serde_json::to_string(&original.save()).unwrap()).unwrap();
        let mut restored = Simulation::restore(
            original.world().static_world().clone(),
            saved,
            &mut Default::default(),
        )
        .unwrap();
        let ends = [&mut original, &mut restored].map(|simulation| {
            let mut trace = Vec::new();
            (0..4000).for_each(|_| simulation.step([], &mut trace));
            (trace, serde_json::to_string(&simulation.save()).unwrap())
        });
        assert!(ends[0] == ends[1], "seed {seed}");
    }
}

#[test]
fn a_save_from_before_journeys_sets_its_shrunk_actors_on_their_way() {
    let run =
        ann((100, 0), r#"Stand(at: "field.east")"#).check("0 > sneak(ann, true)\n0 ? shrunk(ann)");
    let mut saved = serde_json::to_value(run.simulation().save()).unwrap();
    saved.as_object_mut().unwrap().remove("has_journeys").unwrap();
    saved["bodies"][0][1]["shrunk"] = serde_json::json!({"visuals_until": 0, "is_pinned": true});
    let layout = run.simulation().world().static_world().clone();
    let mut restored = Simulation::restore(
        layout,
        serde_json::from_value(saved).unwrap(),
        &mut Default::default(),
    )
    .unwrap();
    (0..600).for_each(|_| restored.step([], &mut Vec::new()));
    let ann = restored.world().body_now(actor(&run, "ann")).unwrap();
    assert!((ann.spot.at.x - 70.0).abs() < 0.1, "{:?}", ann.spot);
}
