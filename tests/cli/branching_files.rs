//! The commands that read and rewrite files, on choices, triggers, journals and functions.

use serde_json::{Value, json};

use crate::Demo;

const FAVOUR: &str = "scenes/favour.ron";
const WATER: &str = "quests/water.ron";
const PROJECT: &str = "greenroom.ron";

#[track_caller]
fn replace(demo: &Demo, file: &str, old: &str, new: &str) {
    assert!(demo.read(file).contains(old), "{file} has no {old}");
    demo.write(file, demo.read(file).replacen(old, new, 1));
}

/// What `diff` says of a changed copy of the side quest.
fn differences(changed: &Demo) -> String {
    let original = Demo::side_quest();
    changed.run_with(&["diff", &original.at("").to_string_lossy(), "."]).out
}

#[test]
fn a_rename_follows_every_use_and_keeps_the_translations() {
    for (change, file, part) in [
        ("option favour.yes agreed", "takes/agree.ron", "choose(favour.agreed)"),
        ("option freeze stay", "scenes/quick.ron", r#"default: "stay""#),
        ("phase thanks blessing", FAVOUR, r#"Goto("blessing")"#),
        ("scene quick ambush", FAVOUR, r#"Play("ambush")"#),
        ("scene favour plea", "takes/agree.ron", "choose(plea.yes)"),
        ("trigger water.greet hello", WATER, r#"Trigger(id: "hello""#),
        ("trigger arrive come", "maps/square.ron", r#"Trigger(id: "come""#),
        ("region market stalls", "maps/square.ron", r#"Enter("square.stalls")"#),
        ("marker well spring", WATER, r#"Use("square.spring")"#),
        ("function has_item carries", FAVOUR, "carries(player, 'key')"),
        ("function give_item open", WATER, "open('key')"),
        ("function gold purse", PROJECT, r#"id: "purse", returns: Number, preview: "gold""#),
        ("variable gold coins", PROJECT, r#"id: "gold", returns: Number, preview: "coins""#),
        ("variable gold coins", "text/de.csv", "Ada zahlt {coins, plural"),
        ("variable gender sex", "text/de.csv", "Hilfe, {sex, select"),
        ("variable has_key has_item", PROJECT, "{ has_item = true }"),
        ("variable open ajar", PROJECT, r#"set_by_game: ["ajar"]"#),
        ("stage water.10 15", WATER, "stage(water) == 15 and open"),
        ("quest water errand", "quests/errand.ron", r#"key: "water.10""#),
    ] {
        let demo = Demo::side_quest();
        demo.check(&format!("rename . {change}"), 0, ".ron", "");
        assert!(demo.read(file).contains(part), "{change}: {}", demo.read(file));
        demo.check("check .", 0, "", "No problems");
        let german = "gute Frau…Gern.…Ada zahlt 2 Münzen.…“Stillstehen”";
        demo.check("run . --take agree --language de", 0, german, "");
        let original = Demo::side_quest();
        let same =
            ["diff", &original.at("").to_string_lossy(), ".", "--behaviour"].map(String::from);
        if change.starts_with("option") || change.starts_with("function") {
            demo.run_with(&same.each_ref().map(String::as_str)).check(0, "", "");
        }
    }
}

#[test]
fn a_variable_cannot_take_the_name_of_a_parameter_that_would_hide_it() {
    Demo::side_quest().check("rename . variable has_key item", 2, "", "nothing was renamed");
}

#[test]
fn diff_describes_the_changes_in_words() {
    let demo = Demo::side_quest();
    for (file, old, new) in [
        (FAVOUR, r#"Goto("thanks")"#, r#"Play("quick")"#),
        (FAVOUR, r#"Option(id: "no""#, r#"Option(id: "later", text: "Later."), Option(id: "no""#),
        (FAVOUR, "Walk away", "Leave"),
        (WATER, r#"Use("square.well")"#, r#"Talk("ada")"#),
        (WATER, "I fetched", "I drew"),
        (WATER, "ending: Success),", r#"ending: Failure), Stage(number: 30, journal: "Later."),"#),
        (
            WATER,
            "triggers: [",
            r#"triggers: [Trigger(id: "late", on: When("hour() > 20"), run: ""),"#,
        ),
        (PROJECT, r#"[("item", Text)]"#, r#"[("item", Text), ("count", Number)]"#),
        (PROJECT, "functions: [", r#"functions: [Command(id: "rumble"),"#),
    ] {
        replace(&demo, file, old, new);
    }
    let expected = r#"greenroom.ron
    Command rumble added
    Command give_item: Parameters: entry 2 added: count (Number)
quests/water.ron
    Stage 20: Journal changed: "I fetched the water." → "I drew the water."
    Stage 20: Ending changed: Success → Failure
    Stage 30 added: "Later."
    Trigger Late added: A condition turns true "hour() > 20"
    Trigger Fill: On changed: The player uses square.well → The player talks to ada
scenes/favour.ron
    Ask: Answer: Option Yes: Then changed: Go to phase thanks → Play scene quick
    Ask: Answer: Option Later added: "Later."
    Ask: Answer: Option No: Text changed: "Walk away" → "Leave"
"#;
    assert_eq!(differences(&demo), expected);
}

#[test]
fn two_people_add_to_the_same_list() {
    for (file, place, item) in [
        (FAVOUR, "options: [", r#"Option(id: "ID", text: "Hm."),"#),
        (WATER, "triggers: [", r#"Trigger(id: "ID", on: Talk("ada"), run: ""),"#),
        (PROJECT, "functions: [", r#"Command(id: "ID", params: [("n", Number)]),"#),
    ] {
        let demo = Demo::side_quest();
        let base = demo.read(file);
        let with = |ids: &[&str]| {
            let items: String =
                ids.iter().map(|id| format!("\n{}", item.replace("ID", id))).collect();
            base.replacen(place, &format!("{place}{items}"), 1)
        };
        demo.write("base", &base);
        demo.write("theirs", with(&["theirs"]));
        demo.write("both", with(&["ours", "theirs"]));
        demo.write(file, with(&["ours"]));
        demo.check(&format!("merge base {file} theirs"), 0, "", "");
        demo.check(&format!("diff both {file}"), 0, "", "");
        demo.check("check .", 0, "", "No problems");
    }
}

#[test]
fn two_people_add_a_quests_first_trigger_or_change_one_jump() {
    let demo = Demo::side_quest();
    let quest = |id| format!(r#"Quest(triggers: [Trigger(id: "{id}", on: Talk("ada"), run: "")])"#);
    demo.write("base", "Quest(name: \"Q\")");
    demo.write("ours", quest("one").replace("Quest(", "Quest(name: \"Q\", "));
    demo.write("theirs", quest("two").replace("Quest(", "Quest(name: \"Q\", "));
    demo.check("merge base ours theirs", 0, "", "");
    demo.check("diff base ours", 1, "Trigger One added…Trigger Two added", "");
    demo.write("ours", demo.read(FAVOUR).replace(r#"Goto("thanks")"#, "End"));
    demo.write("theirs", demo.read(FAVOUR).replace(r#"Goto("thanks")"#, r#"Goto("ask")"#));
    let conflict = "Option Yes: Then: changed on both sides";
    demo.check(&format!("merge {FAVOUR} ours theirs"), 1, "", conflict);
}

#[test]
fn fmt_changes_only_the_layout() {
    let demo = Demo::side_quest();
    demo.check("fmt .", 0, FAVOUR, "");
    demo.check("fmt . --check", 0, "", "");
    assert!(demo.read(PROJECT).contains(r#"("who", Actor)"#));
    assert_eq!(differences(&demo), "");
}

#[test]
fn set_reaches_the_fields_of_options_triggers_and_functions() {
    for (file, field, value, part) in [
        (FAVOUR, "no.next", r#"Play("quick")"#, r#""Walk away", next: Play("quick")"#),
        (FAVOUR, "no.next", "", r#""Walk away")"#),
        (FAVOUR, "thanks.next.0", "favour", r#"Play("favour")"#),
        ("scenes/quick.ron", "react.default", "duck", r#"default: "duck""#),
        (WATER, "fill.on", r#"Talk("ada")"#, r#""fill", on: Talk("ada")"#),
        (WATER, "10.ending", "Failure", "ending: Failure"),
        (PROJECT, "gold.preview", "gold + 1", r#"preview: "gold + 1""#),
        (PROJECT, "gold", "7", r#""gold": Number(7)"#),
        (PROJECT, "has_item.params.0.0", "owner", r#"("owner", Actor)"#),
        (PROJECT, "has_item.params.0.value_type", "Place", r#"("who", Place)"#),
        (PROJECT, "has_item.params.0", r#"("at", Place)"#, r#"[("at", Place), ("item", Text)]"#),
        (PROJECT, "set_by_game.1", "gold", r#"["open", "gold"]"#),
    ] {
        let demo = Demo::side_quest();
        demo.run_with(&["set", file, field, value]).check(0, "", "");
        assert!(demo.read(file).contains(part), "{field}: {}", demo.read(file));
    }
    Demo::side_quest().check("set greenroom.ron has_item.params.0.1 Thing", 2, "", "Thing");
}

#[test]
fn the_export_has_options_triggers_and_functions() {
    let all: Value = serde_json::from_str(&Demo::side_quest().run("export json .").out).unwrap();
    let options = &all["scenes"]["favour"]["phases"][0]["actions"][1]["options"];
    assert_eq!(options[2]["next"]["type"], "Goto", "{all:#}");
    assert_eq!(all["quests"]["water"]["triggers"][0]["on"]["type"], "Talk");
    let parameter = json!({"name": "who", "value_type": "Actor"});
    assert_eq!(all["project"]["functions"][0]["params"][0], parameter, "{all:#}");
}
