//! `run` and `test`.

use serde_json::{Value, json};

use crate::{Demo, TOLL};

fn scene(demo: &Demo, rest: &str) {
    demo.write("scenes/s.ron", format!(r#"Scene(cast: [Role(id: "a", actor: "bram")], {rest})"#));
}

fn trace(demo: &Demo, line: &str) -> Vec<Value> {
    let output = demo.run(line);
    output.check(0, "{", "");
    output.out.lines().map(|line| serde_json::from_str(line).expect("JSON")).collect()
}

#[test]
fn the_toll_prints_its_conversation() {
    let demo = Demo::new();
    let lines = "Bram: Hold there.…Osk (anger): Five?…Osk (sad): Take it…[Scene “The toll” ends]";
    demo.check("run . --scene the_toll", 0, lines, "");
    demo.check("run . --take toll_is_refused", 0, "I have 3 coins…the ford for you", "");
    demo.check("run . --take toll_is_refused --language de", 0, "Halt.…ganze 3 Münzen", "");
}

#[test]
fn the_trace_has_the_fields_of_the_contract() {
    let demo = Demo::new();
    demo.write("quests/q.ron", "Quest(stages: [Stage(number: 5)])");
    scene(
        &demo,
        r#"quest: "q", phases: [Phase(id: "never", start_if: "false"), Phase(id: "p",
            on_complete: "signal(go, 1.5, true, 'a'); print('b'); set_stage(q, 5)",
            actions: [Dialogue(id: "x", role: "a", text: "Hi.", seconds: 0.5)])]"#,
    );
    let trace = trace(&demo, "run . --scene s --json");
    for expected in [
        json!({"t": 0.0, "event": "quest_started", "quest": "q"}),
        json!({"t": 0.0, "event": "scene_started", "scene": "s"}),
        json!({"t": 0.0, "event": "phase_skipped", "scene": "s", "phase": "never"}),
        json!({"t": 0.0, "event": "phase_started", "scene": "s", "phase": "p"}),
        json!({"t": 0.0, "event": "line", "scene": "s", "action": "x", "actor": "bram", "text": "Hi.", "seconds": 0.5}),
        json!({"t": 0.5, "event": "phase_ended", "scene": "s", "phase": "p"}),
        json!({"t": 0.5, "event": "signal", "name": "go", "values": [1.5, true, "a"]}),
        json!({"t": 0.5, "event": "print", "value": "b"}),
        json!({"t": 0.5, "event": "stage", "quest": "q", "stage": 5}),
        json!({"t": 0.5, "event": "scene_ended", "scene": "s", "reason": "completed"}),
    ] {
        assert!(trace.contains(&expected), "{expected} is not in {trace:#?}");
    }
    assert!(trace.is_sorted_by_key(|entry| entry["t"].as_f64()));
}

#[test]
fn the_seed_decides_the_run() {
    let demo = Demo::new();
    let with = |seed| trace(&demo, &format!("run . --scene the_toll --json --seed {seed}"));
    assert_eq!(with(0), trace(&demo, "run . --scene the_toll --json"));
    assert_eq!(with(u64::MAX), with(u64::MAX));
    assert!((1..5).any(|seed| with(seed) != with(0)));
}

#[test]
fn a_scene_that_does_not_end_is_a_problem() {
    let demo = Demo::new();
    scene(&demo, r#"phases: [Phase(id: "p", actions: [Timer(id: "t", seconds: 2)])]"#);
    demo.check("run . --scene s --seconds 2", 0, "ends]", "");
    demo.check(
        "run . --scene s --seconds 1.95",
        1,
        "begins]",
        "within 1.95 s…`p`…Timer “T”: 0.05 s left",
    );
    scene(&demo, r#"phases: [Phase(id: "p", ends: When("gold < 0"))]"#);
    demo.check(
        "run . --scene s",
        1,
        "begins]",
        "did not end within 600 s…gold < 0: false, since gold is 12…stalled",
    );
}

#[test]
fn a_distance_between_maps_is_put_into_words_and_stays_a_number_in_the_trace() {
    let demo = Demo::new();
    scene(
        &demo,
        r#"phases: [Phase(id: "well", ends: When("distance(a, cellar.stairs) < 1"),
            on_start: "print(distance(a, cellar.stairs)); signal(gap, distance(a, cellar.stairs))")]"#,
    );
    demo.check(
        "run . --scene s --seconds 1",
        1,
        "  too far to measure\n…Signal gap, too far to measure\n",
        "Phase “Well” is still playing…< 1: false, since Bram is on another map\n",
    );
    demo.check("run . --scene s --seconds 1 --json", 1, r#""value":1000000000"#, "another map");
}

#[test]
fn only_problems_in_what_is_played_count() {
    let demo = Demo::new();
    demo.write("scenes/other.ron", "Scene(");
    demo.write("text/fr.csv", "id\n");
    demo.check("run . --scene the_toll", 0, "ends]", "");
    demo.check("test . toll_is_paid", 0, "1 passed", "");
    demo.check("run . --scene the_toll --language fr", 1, "", "text/fr.csv:1:1");
    assert_eq!(demo.run("run . --scene other").status, Some(1));
    demo.write(TOLL, demo.read(TOLL).replace("\"osk\"", "\"oks\""));
    demo.check("test . toll_is_paid", 1, "FAIL toll_is_paid", "did you mean `osk`?");
    demo.write("greenroom.ron", "Project(");
    demo.check("run . --scene the_toll", 1, "", "greenroom.ron:1:9");
}

#[test]
fn bad_arguments_exit_with_2() {
    let demo = Demo::new();
    for (line, message) in [
        ("run . --scene the_tol", "did you mean `the_toll`?"),
        ("run . --take the_toll", "there is no take `the_toll`"),
        ("run . --scene the_toll --take toll_is_paid", "cannot be used with"),
        ("run . --scene the_toll --seconds -1", "expected seconds from 0"),
        ("run . --scene the_toll --seconds NaN", "expected seconds from 0"),
        ("run . --scene the_toll --seed -1", "invalid value '-1'"),
        ("run . --scene the_toll --language xx", "xx"),
        ("test . toll_is_paid toll_is_payd", "did you mean `toll_is_paid`?"),
    ] {
        demo.check(line, 2, "", message);
    }
}

#[test]
fn takes_are_checked() {
    let demo = Demo::new();
    let three = "test . toll_is_paid takes/toll_is_refused.ron player_interrupts";
    demo.check(three, 0, "pass toll_is_paid…3 passed, 0 failed", "");
    std::fs::remove_dir_all(demo.at("takes")).unwrap();
    demo.write("takes/a.ron", r#"Take(seconds: 1, expect: [At(1, "gold < 0")])"#);
    demo.write("takes/b.ron", "Take(");
    demo.write("takes/more/c.ron", "Take(seconds: 1)");
    demo.check(
        "test .",
        1,
        "FAIL a…gold < 0…false at 1 s, when gold is 12…FAIL b…c: played…0 passed, 2 failed",
        "takes/b.ron:1:6",
    );
    let output = demo.run("run . --take a");
    assert!(output.status == Some(1) && output.err.contains("gold < 0"), "{output:?}");
}
