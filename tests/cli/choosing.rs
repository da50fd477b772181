//! `run --choose`, and the other commands that play scenes with choices.

use serde_json::{Value, json};

use crate::Demo;

fn events(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).expect("JSON")).collect()
}

#[test]
fn choices_are_answered_by_id_or_position_to_the_end_of_the_chain() {
    let demo = Demo::side_quest();
    let expected = "0:01.00  [Choice]
             1. Use the key (unavailable)
             2. Of course.
             3. Walk away
0:01.05  [The player picks “Of course.”]…Ada: Bless you.…[Choice, with 3 s to pick]…“Duck!”…[Scene “Quick” ends]";
    for list in ["yes,duck", "2,1", "favour.yes --choose 1"] {
        demo.check(&format!("run . --scene favour --choose {list}"), 0, expected, "");
    }
}

#[test]
fn without_a_terminal_the_run_stops_at_an_unanswered_choice() {
    let demo = Demo::side_quest();
    let options = "at 1 s: a choice needs an answer…`favour`…2. Of course. [yes]…3. Walk away [no]";
    demo.check("run . --scene favour", 1, "[Choice]", options);
    let output = demo.run("run . --scene favour --choose yes --json");
    output.check(1, "{", "`quick` offers…1. Duck! [duck]");
    assert_eq!(events(&output.out).pop().unwrap()["action"], "react");
}

#[test]
fn a_wrong_entry_is_an_error_and_a_spare_one_a_warning() {
    let demo = Demo::side_quest();
    for (list, cause) in [
        ("yess", "no option `yess`; did you mean `yes`?"),
        ("1", "`unlock` is unavailable"),
        ("bribe", "`bribe` is unavailable"),
        ("0", "there is no option 0"),
        ("4", "there is no option 4, as the choice shows 3"),
    ] {
        let listed = format!("{cause}…2. Of course.");
        demo.check(&format!("run . --scene favour --choose {list}"), 1, cause, &listed);
    }
    let output = demo.run("run . --scene favour --choose nope --json");
    assert_eq!(events(&output.out).pop().unwrap()["event"], "error");
    demo.check("run . --scene favour --choose no,duck,2", 0, "ends]", "warning…`duck`, `2`");
}

#[test]
fn a_take_never_stops_at_a_choice() {
    let demo = Demo::side_quest();
    demo.check("run . --take listen", 0, "[Choice]", "");
    demo.check("run . --take listen --choose yes", 0, "Bless you.…Time is up", "");
    demo.check("run . --take listen --choose yes,yes", 1, "Error…Time is up", "no option `yes`");
}

#[test]
fn the_last_scene_of_a_chain_must_end_and_be_playable() {
    let demo = Demo::side_quest();
    demo.write("scenes/quick.ron", r#"Scene(phases: [Phase(id: "hold", ends: When("open"))])"#);
    let message = "the scene `quick` did not end within 9 s…`hold`…open: false";
    demo.check("run . --scene favour --choose yes --seconds 9", 1, "Bless you.", message);
    demo.write("scenes/quick.ron", r#"Scene(on_end: "glod = 1")"#);
    demo.check("run . --scene favour --choose no", 1, "ends]", "scenes/quick.ron");
}

#[test]
fn rehearse_lists_the_options_that_no_run_picked() {
    let demo = Demo::side_quest();
    let line = "rehearse . --scene favour --runs 40";
    demo.check(line, 0, "pass favour", "");
    assert_eq!(demo.run("set scenes/favour.ron no.when hour()>99").status, Some(0));
    demo.check(line, 0, "Never reached: option `no`\n", "");
    let report: Value = serde_json::from_str(&demo.run(&format!("{line} --json")).out).unwrap();
    assert_eq!(report[0]["unreached"], json!({"phases": [], "lines": [], "options": ["no"]}));
}
