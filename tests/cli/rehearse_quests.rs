//! `rehearse` for whole quests.

use serde_json::{Value, json};

use crate::Demo;

const QUEST: &str = "quests/keepsake.ron";

/// The ending for Yara's death no longer applies once the ring is found.
fn with_a_dead_end() -> Demo {
    let demo = Demo::new();
    demo.write(QUEST, demo.read(QUEST).replace("stage(keepsake) < 30", "stage(keepsake) < 20"));
    demo
}

fn objects(demo: &Demo, options: &str) -> Vec<Value> {
    let output = demo.run(format!("rehearse . --runs 1 --json {options}").trim());
    serde_json::from_str(&output.out).expect("it prints an array")
}

#[test]
fn the_options_choose_the_scenes_and_the_quests() {
    let demo = Demo::new();
    let ids = |options: &str, key: &str| {
        Vec::from_iter(objects(&demo, options).iter().filter_map(|it| it.get(key).cloned()))
    };
    let all = objects(&demo, "");
    assert!(all.is_sorted_by_key(|object| object.get("quest").is_some()));
    assert!(all.iter().any(|object| object["quest"] == "toll"));
    for options in ["--scenes-only", "--scene rumour", "--take toll_is_refused"] {
        assert!(ids(options, "quest").is_empty(), "{options}");
    }
    assert!(ids("--quest keepsake", "scene").is_empty());
    assert_eq!(ids("--quest keepsake --scene rumour", "scene"), ["rumour"]);
    assert_eq!(ids("--quest keepsake --scene rumour", "quest"), ["keepsake"]);
    demo.check("rehearse . --quest keepsak", 2, "", "keepsake");
    demo.check("rehearse . --quest toll --scenes-only", 2, "", "cannot be used with");
    demo.check("rehearse . --states 0", 2, "", "1 or more");
}

#[test]
fn a_dead_end_fails_the_project_and_its_take_fails_until_it_is_fixed() {
    let demo = with_a_dead_end();
    demo.check("rehearse . --runs 1 --scenes-only", 0, "pass", "");
    let found = "FAIL quest keepsake…If Yara dies…Widen that condition…Saved as takes/keepsake_dead_end.ron";
    demo.check("rehearse . --runs 1 --save", 1, found, "");
    demo.check("test . keepsake_dead_end", 1, "FAIL", "");
    demo.write(QUEST, Demo::new().read(QUEST));
    demo.check("test . keepsake_dead_end", 0, "1 passed", "");
    demo.check("rehearse . --quest keepsake", 0, "pass quest keepsake…can still be finished", "");
}

#[test]
fn the_cues_of_each_ending_in_the_json_lead_to_it() {
    let demo = with_a_dead_end();
    let quest = objects(&demo, "--quest keepsake").remove(0);
    assert_eq!((&quest["exhaustive"], &quest["warnings"]), (&json!(true), &json!([])));
    assert_eq!(quest["findings"][0]["kind"], "dead_end");
    assert_eq!(quest["unreached"], json!({"stages": [], "scenes": [], "options": [], "lines": []}));
    let endings = quest["endings_reached"].as_array().expect("it is a list");
    assert_eq!(Vec::from_iter(endings.iter().map(|ending| &ending["stage"])), [30, 40, 50]);
    for ending in endings {
        let cues = ending["cues"].as_array().expect("it is a list").iter();
        let cues: String =
            cues.map(|it| format!("Cue(at: {}, run: {}),", it["at"], it["run"])).collect();
        let expect = format!(r#"By(99, "stage_done(keepsake, {})")"#, ending["stage"]);
        demo.write(
            "takes/way.ron",
            format!("Take(seconds: 99, cues: [{cues}], expect: [{expect}])"),
        );
        demo.check("test . way", 0, "1 passed", "");
    }
}

#[test]
fn a_search_that_meets_its_limit_does_not_call_the_quest_sound() {
    let demo = Demo::new();
    let output = demo.run("rehearse . --quest keepsake --states 3");
    output.check(0, "open quest keepsake…not explored in full…stopped at its limit", "");
    assert!(!output.out.contains("can still be finished"));
    let quest = objects(&demo, "--quest keepsake --states 3").remove(0);
    assert_eq!(
        (&quest["exhaustive"], &quest["warnings"][0]["kind"]),
        (&json!(false), &json!("limit"))
    );
}
