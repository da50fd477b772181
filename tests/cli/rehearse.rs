//! `rehearse`, and `diff --behaviour`.

use serde_json::{Value, json};

use crate::{Demo, TOLL};

/// The toll as it was first written: it waits for a carter who may never arrive.
fn stalling() -> Demo {
    let demo = Demo::new();
    demo.write(TOLL, demo.read(TOLL).replace("ActionsDoneOr(", "When("));
    demo
}

#[test]
fn a_saved_finding_fails_until_the_scene_is_fixed() {
    let (demo, take) = (stalling(), "the_toll_stalls_in_crossing");
    let found = format!(
        "FAIL the_toll: 24 runs, 1 stall…The toll stalls in Crossing at…disable(osk)…\
         distance(carter, tollgate.yard) < 2: …Osk is disabled…Saved as takes/{take}.ron…\
         Endings: …stalled…Length: from"
    );
    for _ in 0..2 {
        demo.check("rehearse . --scene the_toll --runs 24 --save", 1, &found, "");
    }
    assert!(!demo.at(&format!("takes/{take}_2.ron")).exists());
    demo.check(&format!("test . {take}"), 1, "FAIL…when stalled(the_toll) is true", "");
    demo.write(TOLL, Demo::new().read(TOLL));
    demo.check(&format!("test . {take}"), 0, "1 passed", "");
    demo.check("check .", 0, "", "No problems");
}

#[test]
fn every_scene_is_rehearsed_unless_one_is_named_or_a_take_starts_fewer() {
    let demo = Demo::new();
    demo.check("rehearse . --runs 6", 0, "pass fresh_bread: 6 runs…pass rumour…pass the_toll", "");
    let refused = demo.run("rehearse . --take toll_is_refused --scene the_toll --runs 1");
    refused.check(0, "pass the_toll: 1 run…Never reached: line `protest`, phase `pays`", "");
    demo.write("takes/blink.ron", "Take(seconds: 0)");
    demo.check("rehearse . --take blink", 0, "", "starts no scene");
    demo.check(
        "rehearse . --take blink --scene rumour --runs 2",
        0,
        "pass rumour: 2 runs…1 completed",
        "",
    );
}

#[test]
fn the_json_has_findings_waits_endings_lengths_and_what_was_not_reached() {
    let demo = Demo::new();
    let scene = r#"Scene(cast: [Role(id: "a", actor: "bram")], phases: [
        Phase(id: "lurk", ends: When("distance(player, tollgate.well) < 2"), on_complete: "print(1 / rumours)"),
        Phase(id: "never", start_if: "false", actions: [Dialogue(id: "hi", role: "a", text: "Hi.")])])"#;
    demo.write("scenes/s.ron", scene);
    let output = demo.run("rehearse . --scene s --runs 1 --seed 4 --json");
    output.check(1, "[", "");
    let expected = json!([{
        "scene": "s",
        "runs": 1,
        "findings": [{
            "kind": "error",
            "phase": null,
            "message": "a number was divided by zero",
            "t": 1.05,
            "seed": 4,
            "clock": "08:00",
            "cues": [{"at": 1.05, "run": "teleport(player, tollgate.well)"}],
            "why": "a number was divided by zero\n  Scene “S” has ended: at 0:01.05\n    The last phase is over",
            "fix": "Correct the command or the condition that has the error.",
            "file": null,
        }],
        "warnings": [],
        "waits": [{"phase": "lurk", "until": "teleport(player, tollgate.well)"}],
        "endings": {"completed": 1},
        "seconds": {"min": 1.05, "median": 1.05, "max": 1.05},
        "unreached": {"phases": ["never"], "lines": ["hi"], "options": []},
    }]);
    assert_eq!(serde_json::from_str::<Value>(&output.out).expect("JSON"), expected);
}

#[test]
fn each_sample_scene_gets_the_verdict_that_its_name_says() {
    for (name, finding, warning) in [
        ("fails_ended_by_its_own_fight", Some("ends_early"), None),
        ("fails_endless_loop", Some("endless_loop"), None),
        ("fails_waits_for_a_dead_walker", Some("stall"), None),
        // This one's fault is in its quest.
        ("fails_interrupted_for_good", None, None),
        ("sound_cleans_up_in_on_end", None, None),
        ("sound_escort", None, None),
        ("sound_plain_chat", None, None),
        ("sound_waits_for_dusk", None, None),
        ("warns_clean_up_is_skipped", None, Some("skipped_clean_up")),
        ("warns_line_to_the_dead", None, Some("line_to_the_dead")),
    ] {
        let project = Demo::copy_of(&format!("tests/cli/rehearsals/{name}"));
        let output = project.run("rehearse . --scene main --runs 60 --json --save");
        let status = i32::from(finding.is_some());
        output.check(status, "[", "");
        let report = serde_json::from_str::<Value>(&output.out).expect("JSON");
        for (list, kind) in [("findings", finding), ("warnings", warning)] {
            let all = report[0][list].as_array().expect("a list").iter();
            let kinds = Vec::from_iter(all.filter_map(|it| it["kind"].as_str()));
            assert_eq!(kinds, kind.as_slice(), "{name}: {report:#}");
        }
        assert_eq!(project.run("test .").status, Some(status), "{name}");
    }
}

#[test]
fn a_warning_and_a_fix_are_printed() {
    let [warns, fails] = ["warns_line_to_the_dead", "fails_endless_loop"]
        .map(|name| Demo::copy_of(&format!("tests/cli/rehearsals/{name}")));
    let warning = "pass main: 20 runs, 1 warning…Warning: The line…even if Bob is dead";
    warns.check("rehearse . --scene main --runs 20", 0, warning, "");
    let finding = "1 endless loop…phase “Done” can never play…To fix this: Check that the loop";
    fails.check("rehearse . --scene main --runs 1", 1, finding, "");
}

#[test]
fn a_file_with_errors_stops_only_the_scenes_that_need_it() {
    let demo = Demo::new();
    demo.write("scenes/other.ron", "Scene(");
    demo.write("takes/broken.ron", "Take(");
    demo.check("rehearse . --scene rumour --runs 2", 0, "pass rumour", "");
    demo.check(
        "rehearse . --runs 1",
        1,
        "pass the_toll",
        "scenes/other.ron:1:7…`other` was not rehearsed",
    );
    demo.check("rehearse . --take broken", 1, "", "takes/broken.ron:1:6");
    demo.write("greenroom.ron", "Project(");
    demo.check("rehearse . --scene rumour", 1, "", "greenroom.ron:1:9");
}

#[test]
fn bad_arguments_exit_with_2() {
    let demo = Demo::new();
    for (flags, message) in [
        ("--scene the_tol", "did you mean `the_toll`?"),
        ("--take the_toll", "there is no take `the_toll`"),
        ("--runs 0", "'0'…expected a whole number from 1 to 1000000"),
        ("--runs -1", "invalid value '-1'"),
        ("--seed x", "'x'…expected a whole number, 0 or more"),
        ("--seed 99999999999999999999", "too large for a seed"),
    ] {
        demo.check(&format!("rehearse . {flags}"), 2, "", message);
    }
}

#[test]
fn the_behaviour_diff_tells_only_what_plays_differently() {
    let [old, new] = [Demo::new(), Demo::new()];
    for demo in [&old, &new] {
        std::fs::remove_dir_all(demo.at("takes")).expect("a folder");
    }
    let against = |path: &str| {
        let earlier = old.at(path).display().to_string();
        new.run_with(&["diff", &earlier, path, "--behaviour"])
    };
    new.write(TOLL, old.read(TOLL).replace("gold >= 5", "gold > 4"));
    against(".").check(0, "", "");
    new.write(TOLL, old.read(TOLL).replace("gold >= 5", "gold >= 50"));
    for path in [".", "greenroom.ron", TOLL] {
        let expected = "scene `the_toll`: phase “Pays” is now skipped…the scene is 7.2 s shorter…first differ at 0:11.90";
        against(path).check(1, expected, "");
    }
    new.write("loose.ron", "Scene()");
    new.check("diff loose.ron loose.ron --behaviour", 2, "", "neither file is in a project");
    new.check("diff . loose.ron --behaviour", 2, "", "loose.ron");
}
