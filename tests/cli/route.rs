//! `route`: its reports, the take that it saves, and its refusals.

use serde_json::{Value, json};

use crate::Demo;

/// A ring of corridors, with the safe in the corner opposite to the way in.
fn ring(walls: &str, actors: &str) -> String {
    format!(
        r#"Map(interior: true, light: 100,
            walls: [Wall(id: "outer", closed: true, points: [(-1, -1), (11, -1), (11, 11), (-1, 11)]),
                Wall(id: "inner", closed: true, points: [(1, 1), (9, 1), (9, 9), (1, 9)]), {walls}],
            markers: [Marker(id: "way_in", at: (0, 0)), Marker(id: "safe", at: (10, 10)),
                Marker(id: "gate", at: (5, 5))],
            actors: [{actors}])"#
    )
}

fn game() -> Demo {
    let demo = Demo::new();
    demo.check("new game", 0, "", "Made");
    demo.write("game/characters/guard.ron", "Character(hostile: true)");
    demo.write("game/maps/ring.ron", ring("", ""));
    let cues = r#"[Cue(at: 1, run: "teleport(player, ring.way_in)")]"#;
    demo.write(
        "game/takes/inside.ron",
        format!("Take(seconds: 2, clock: \"22:00\", cues: {cues})"),
    );
    demo
}

fn json_of(demo: &Demo, line: &str, status: i32) -> Value {
    let output = demo.run(line);
    assert_eq!(output.status, Some(status), "{output:#?}");
    serde_json::from_str(&output.out).expect("JSON")
}

#[test]
fn a_saved_route_is_a_take_that_fails_when_a_new_guard_sees_it() {
    let demo = game();
    let line = "route game --to safe --take inside --save way";
    demo.check(
        line,
        0,
        "2 unseen routes to Safe…Route 1: …Route 2: …Saved route 1 as takes/way.ron",
        "",
    );
    let saved = demo.read("game/takes/way.ron");
    assert!(saved.contains("22:00") && saved.contains("teleport(player, ring.way_in)"), "{saved}");
    demo.check("test game way", 0, "1 passed", "");
    demo.check(line, 0, "Saved", "");
    assert_eq!(demo.read("game/takes/way.ron"), saved);

    let guard = r#"Actor(id: "ann", character: "guard", at: (10.5, 10.5), facing: 225)"#;
    demo.write("game/maps/ring.ron", ring("", guard));
    demo.check("test game way", 1, "FAIL way…fighting(player) is true: Ann sees Player at (", "");
}

#[test]
fn the_json_gives_each_route_or_the_reason_why_there_is_none() {
    let demo = game();
    let found = json_of(&demo, "route game --to ring.safe --take inside --routes 1 --json", 0);
    let route = &found["routes"][0];
    assert_eq!((&found["found"], &found["failure"]), (&json!(true), &Value::Null));
    assert_eq!(route["path"][0]["points"][0], json!([0.0, 0.0]));
    assert!(route["seconds"].as_f64() > Some(4.0) && route["metres"].as_f64() > Some(16.0));

    let none = json_of(&demo, "route game --to ring.gate --take inside --save way --json", 1);
    assert_eq!((&none["failure"]["reason"], &none["file"]), (&json!("walled_off"), &Value::Null));
    assert!(!demo.at("game/takes/way.ron").exists());
    demo.check("route game --to ring.safe", 1, "No unseen route…walled off…Start from a take", "");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let demo = game();
    let before = demo.read("game/takes/inside.ron");
    for (arguments, cause) in [
        ("--to ring.sfae", "there is no marker `ring.sfae`; did you mean `ring.safe`?"),
        ("--to gate", "write `ring.gate` or `square.gate`"),
        ("--to safe --take insde", "did you mean `inside`?"),
        ("--to safe --save ../out", "cannot name a take"),
        ("--to safe --save inside", "takes/inside.ron exists, and is not a saved route"),
        ("--to safe --seed -1", "0 or more"),
        ("--to safe --routes 0", "from 1 to 50"),
        ("--json", "--to"),
    ] {
        demo.check(&format!("route game {arguments}"), 2, "", cause);
    }
    assert_eq!(demo.read("game/takes/inside.ron"), before);
    demo.write(
        "game/takes/dead.ron",
        r#"Take(seconds: 1, cues: [Cue(at: 0, run: "kill(player)")])"#,
    );
    demo.check("route game --to safe --take dead", 2, "", "the player is dead");
    demo.write("game/maps/ring.ron", ring("Wall(", ""));
    demo.check("route game --to safe", 1, "", "maps/ring.ron…no route was looked for");
}
