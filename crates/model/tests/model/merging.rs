//! Tests three-way merges, and the conflicts that they report.

use greenroom_model::document::Document;
use greenroom_model::merge::{Merge, Side};

const SCENE: &str = r#"// A toll.
Scene(
    cast: [
        Role(id: "carter", actor: "osk"),
    ],
    phases: [
        Phase(
            id: "haggle",
            actions: [
                Dialogue(id: "protest", role: "carter", text: "Five?"), // short
                Timer(id: "beat", seconds: 1),
            ],
        ),
        Phase(
            id: "stare",
            actions: [
                Timer(id: "silence", seconds: 2),
            ],
        ),
        Phase(id: "pays"),
    ],
)
"#;
const BEAT: &str = "                Timer(id: \"beat\", seconds: 1),\n";
const SILENCE: &str = "                Timer(id: \"silence\", seconds: 2),\n";
const PAYS: &str = "        Phase(id: \"pays\"),\n";
const HAGGLE: &str = "        Phase(\n            id: \"haggle\"";

type Changes<'a> = &'a [(&'a str, &'a str)];

fn stare() -> &'static str {
    let start = SCENE.find("        Phase(\n            id: \"stare\"");
    &SCENE[start.expect("a phase")..SCENE.find(PAYS).expect("a phase")]
}

#[track_caller]
fn changed(text: &str, changes: Changes<'_>) -> String {
    changes.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "no {old} in {text}");
        text.replacen(old, new, 1)
    })
}

fn merge(base: &str, ours: &str, theirs: &str) -> Merge {
    Merge::new(&Document::new(base), &Document::new(ours), &Document::new(theirs))
}

#[track_caller]
fn check_into(base: &str, ours: Changes<'_>, theirs: Changes<'_>, expected: Changes<'_>) {
    let merge = merge(base, &changed(base, ours), &changed(base, theirs));
    assert_eq!(merge.conflicts(), []);
    assert_eq!(merge.marked().text(), changed(base, expected));
}

/// Whoever merges, the result is as if the changes were made one after the other.
#[track_caller]
fn check_both(base: &str, one: Changes<'_>, other: Changes<'_>) {
    check_into(base, one, other, &[one, other].concat());
    check_into(base, other, one, &[one, other].concat());
}

/// The only changes conflict, so settling gives one side's text.
#[track_caller]
fn check_conflict(base: &str, ours: Changes<'_>, theirs: Changes<'_>, told: &str) -> Merge {
    let (ours, theirs) = (changed(base, ours), changed(base, theirs));
    let merge = merge(base, &ours, &theirs);
    let conflicts = merge
        .conflicts()
        .iter()
        .map(|conflict| format!("{}: {}", conflict.place, conflict.cause()));
    assert_eq!(Vec::from_iter(conflicts), [told]);
    assert_eq!(merge.resolved(|_| Side::Ours).text(), ours);
    assert_eq!(merge.resolved(|_| Side::Theirs).text(), theirs);
    merge
}

fn markers(ours: &str, theirs: &str) -> String {
    format!("<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n")
}

#[test]
fn two_phases_added_at_one_place_are_both_kept_with_their_comments() {
    let ours = "        // Ours.\n        Phase(id: \"bribe\"),\n";
    let theirs = "        Phase(id: \"threat\"), // Theirs.\n";
    let [ours, theirs, both] =
        [ours, theirs, &[ours, theirs].concat()].map(|new| [new, PAYS].concat());
    check_into(SCENE, &[(PAYS, &ours)], &[(PAYS, &theirs)], &[(PAYS, &both)]);
}

#[test]
fn different_fields_and_comments_of_one_line_are_all_kept() {
    check_both(SCENE, &[("Five?", "Six?")], &[("?\")", "?\", emotion: Anger)")]);
    check_both(SCENE, &[("Five?", "Six?")], &[("// short", "// shorter")]);
    check_both(SCENE, &[("role: \"carter\", ", "")], &[("// A toll.", "// The toll.")]);
    let comments = [[("1),", "1), // a")], [("1),", "1), // b")], [("1),", "1), // a // b")]];
    check_into(SCENE, &comments[0], &comments[1], &comments[2]);
}

#[test]
fn a_field_joins_an_item_that_the_other_side_broke_up() {
    let lines = "Phase(\n            id: \"pays\",\n            name: \"Pays\",\n        )";
    let (broken, longer) =
        ([("Phase(id: \"pays\")", lines)], [("\"pays\"", "\"pays\", note: \"!\"")]);
    let both = [broken[0], ("\"Pays\",", "\"Pays\",\n            note: \"!\",")];
    check_into(SCENE, &broken, &longer, &both);
}

#[test]
fn an_edit_follows_an_item_that_moved_or_was_renamed() {
    check_both(SCENE, &[(BEAT, ""), (SILENCE, &[SILENCE, BEAT].concat())], &[("ds: 1", "ds: 3")]);
    check_both(
        SCENE,
        &[(stare(), ""), (HAGGLE, &[stare(), HAGGLE].concat())],
        &[("ds: 2", "ds: 3")],
    );
    check_both(SCENE, &[("\"stare\"", "\"glare\"")], &[("ds: 2", "ds: 3")]);
    check_both(SCENE, &[("\"protest\"", "\"moan\", key: \"toll.protest\"")], &[("Five", "Six")]);
    check_both(SCENE, &[(stare(), ""), (BEAT, &[BEAT, SILENCE].concat())], &[("ds: 2", "ds: 3")]);
}

#[test]
fn a_change_of_id_clashes_with_another_and_with_a_removal_but_not_with_an_edit() {
    let hush = [("\"silence\"", "\"hush\"")];
    for theirs in [("\"silence\"", "\"quiet\""), (SILENCE, BEAT.replace("beat", "other").as_str())]
    {
        let merge = merge(SCENE, &changed(SCENE, &hush), &changed(SCENE, &[theirs]));
        assert_eq!(merge.conflicts().len(), 1, "{theirs:?}");
        assert!(!merge.resolved(|_| Side::Theirs).text().contains("hush"));
    }
    let reworded = [("\"protest\"", "\"moan\", key: \"toll.protest\""), ("Five", "Six")];
    check_both(SCENE, &reworded, &[("role: \"carter\", ", "")]);
}

#[test]
fn a_list_or_group_that_one_side_emptied_keeps_what_the_other_added() {
    let list = format!("            actions: [\n{SILENCE}            ],\n");
    let wait = SILENCE.replace("silence", "wait");
    check_into(
        SCENE,
        &[(&list, "")],
        &[(SILENCE, &[SILENCE, &wait].concat())],
        &[(SILENCE, &wait)],
    );
    let project = "Project(format: 1, settings: (social: (a: 1)))";
    let (reset, added) = ([(", settings: (social: (a: 1))", "")], [("a: 1", "a: 1, b: 2")]);
    check_into(project, &reset, &added, &[("a: 1", "b: 2")]);
    let variables =
        ["\"a\": Flag(true)", "\"b\": Number(1)", "\"a\": Flag(true), \"b\": Number(1)"];
    let [a, b, both] = variables.map(|entries| format!("format: 1, variables: {{{entries}}}"));
    check_into(project, &[("format: 1", &a)], &[("format: 1", &b)], &[("format: 1", &both)]);
}

#[test]
fn two_new_orders_are_both_kept_unless_they_disagree() {
    let story = |ids: &str| {
        let nodes: String = ids.chars().map(|id| format!("Branch(id: \"{id}\"),\n")).collect();
        format!("Story(nodes: [\n{nodes}])")
    };
    let merged = |ours, theirs| merge(&story("abcdef"), &story(ours), &story(theirs));
    assert_eq!(merged("bcadef", "abcfde").marked().text(), story("bcafde"));
    assert_eq!(merged("fabcde", "abxcdefy").marked().text(), story("fabxcdey"));
    assert_eq!(merged("bcadef", "bcdefa").conflicts()[0].cause(), "put into two different orders");
    assert_eq!(merged("cabdef", "abdefc").conflicts()[0].place, "Nodes");
}

#[test]
fn a_clash_marks_its_item_alone_and_the_rest_is_merged() {
    let told = "Haggle: Osk's line: changed on both sides";
    let conflict =
        check_conflict(SCENE, &[("Five", "Six")], &[("Five", "Ten")], told).conflicts()[0].clone();
    assert_eq!([conflict.ours, conflict.theirs], ["\"Six?\"", "\"Ten?\""]);
    let ours = changed(SCENE, &[("Five", "Six"), ("ds: 2", "ds: 5")]);
    let merge = merge(SCENE, &ours, &changed(SCENE, &[("Five", "Ten"), ("ds: 1", "ds: 4")]));
    let line = SCENE.split_inclusive('\n').find(|line| line.contains("Five")).unwrap();
    let marked = markers(&line.replace("Five", "Six"), &line.replace("Five", "Ten"));
    let expected = changed(SCENE, &[(line, &marked), ("ds: 2", "ds: 5"), ("ds: 1", "ds: 4")]);
    assert_eq!(merge.marked().text(), expected);
}

#[test]
fn each_clash_is_settled_on_its_own() {
    let [ours, theirs] =
        ["ds: 7", "ds: 8"].map(|new| changed(SCENE, &[("ds: 1", new), ("ds: 2", new)]));
    let resolved = merge(SCENE, &ours, &theirs).resolved(|conflict| Side::BOTH[conflict]);
    assert_eq!(resolved.text(), changed(SCENE, &[("ds: 1", "ds: 7"), ("ds: 2", "ds: 8")]));
}

#[test]
fn removing_what_the_other_side_worked_on_is_a_conflict() {
    let told = "Stare: removed on one side and changed on the other";
    let merge = check_conflict(SCENE, &[(stare(), "")], &[("ds: 2", "ds: 3")], told);
    let marked = markers("", &stare().replace("ds: 2", "ds: 3"));
    assert_eq!(merge.marked().text(), changed(SCENE, &[(stare(), &marked)]));
    check_conflict(SCENE, &[("2),", "2), // long")], &[(stare(), "")], told);
    check_conflict(
        SCENE,
        &[(BEAT, ""), (SILENCE, &[SILENCE, BEAT].concat())],
        &[(stare(), "")],
        told,
    );
    check_both(SCENE, &[(stare(), "")], &[("Five", "Six")]);
}

#[test]
fn what_cannot_be_mixed_is_a_conflict() {
    let [a, b] =
        ["name", "note"].map(|field| format!("{PAYS}        Phase(id: \"new\", {field}: \"\"),\n"));
    check_conflict(SCENE, &[(PAYS, &a)], &[(PAYS, &b)], "New: added on both sides, differently");
    let told = "Haggle: Beat: changed on both sides";
    check_conflict(SCENE, &[("Timer", "Animate")], &[("ds: 1", "ds: 1, delay: 1")], told);
    let told = "Haggle: Osk's line: its comment changed on both sides";
    check_conflict(SCENE, &[("short", "brief")], &[("short", "terse")], told);
    let map = "Map(walls: [Wall(id: \"w\", points: [(0, 0), (1, 1)])])";
    check_conflict(
        map,
        &[("0, 0", "0, 2")],
        &[("1, 1", "1, 2")],
        "W: Points: changed on both sides",
    );
    let told = "Seed: changed on both sides";
    check_conflict(
        "Take(seed: 1)",
        &[("1", "18014398509481985")],
        &[("1", "18014398509481986")],
        told,
    );
}

#[test]
fn an_item_moved_to_two_places_is_a_clash_and_never_doubled() {
    let story =
        r#"Story(nodes: [Branch(id: "a", nodes: []), Branch(id: "b", nodes: []), Quest(id: "q")])"#;
    let into = |branch| format!("\"{branch}\", nodes: [Quest(id: \"q\")]");
    let (out, a, b) = ((", Quest(id: \"q\")", ""), "\"a\", nodes: []", "\"b\", nodes: []");
    let told = "A: Q: moved to two different places";
    let merge = check_conflict(story, &[out, (a, &into("a"))], &[out, (b, &into("b"))], told);
    assert_eq!(merge.conflicts()[0].theirs, "In B: Nodes");
    let ours = [("[]), Branch(id: \"b\", nodes: [])", "[Branch(id: \"b\", nodes: [])])")];
    let theirs = [("Branch(id: \"a\", nodes: []), ", ""), ("[]", "[Branch(id: \"a\", nodes: [])]")];
    check_conflict(story, &ours, &theirs, "The file: changed on both sides");
}

#[test]
fn cues_are_merged_one_by_one() {
    let take = "Take(cues: [Cue(at: 1), Cue(at: 2)])";
    check_both(take, &[("1", "0")], &[("2)", "2), Cue(at: 3)")]);
    check_conflict(take, &[("1", "0")], &[("1", "3")], "Cues: changed on both sides");
}

#[test]
fn line_endings_indentation_and_encoding_are_those_that_a_side_chose() {
    let windows =
        |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n").replace("    ", "\t"));
    let added = [(PAYS, &*[PAYS, &stare().replace("\"s", "\"x")].concat())];
    let ours = Document::from_bytes(windows(SCENE).as_bytes()).unwrap();
    let (base, theirs) = (Document::new(SCENE), Document::new(changed(SCENE, &added)));
    for merge in [Merge::new(&base, &ours, &theirs), Merge::new(&base, &theirs, &ours)] {
        assert_eq!(String::from_utf8(merge.marked().to_bytes()).unwrap(), windows(theirs.text()));
    }
}

#[test]
fn scripts_and_broken_files_are_merged_by_lines() {
    let script = "fn camera(frame) {\n    let a = 1;\n    let b = 2;\n    let c = 3;\n}\n";
    check_both(script, &[("1", "4")], &[("3", "5")]);
    check_conflict(script, &[("2", "4")], &[("2", "5")], "Line 3: changed on both sides");
    check_both(SCENE, &[("cast: [", "cast [")], &[("Five", "Six")]);
}

#[test]
fn translations_are_merged_by_row_and_column() {
    let sheet = "id;source;text\r\na.x;One;Eins\r\na.y;\"Two\";Zwei\r\n";
    check_both(sheet, &[("Eins", "1")], &[("Zwei", "2")]);
    check_both(sheet, &[("Eins", "\"1;\"")], &[("One", "Once")]);
    check_both(sheet, &[("a.x;One;Eins\r\n", "")], &[("Zwei\r\n", "Zwei\r\nb.x;;B\r\n")]);
    let noted = [("text", "text;note"), ("Eins", "Eins;ok"), ("Zwei", "Zwei;")];
    check_both(sheet, &noted, &[("Eins", "1")]);
    let rows = ["Zwei\r\nb;;B\r\n", "Zwei\r\nc;;C\r\n", "Zwei\r\nb;;B\r\nc;;C\r\n"];
    let [b, c, both] = rows.map(|rows| [("Zwei\r\n", rows)]);
    check_into(sheet, &b, &c, &both);
    check_conflict(sheet, &[("Eins", "1")], &[("Eins", "I")], "a.x.text: changed on both sides");
    let told = "a.x: removed on one side and changed on the other";
    check_conflict(sheet, &[("a.x;One;Eins\r\n", "")], &[("Eins", "I")], told);
    let merge = merge("", "id,text\na,A\n", "id,text\nb,B\n");
    assert_eq!(merge.marked().text(), "id,text\na,A\nb,B\n");
}

#[test]
fn the_variables_that_the_game_sets_and_a_functions_parameters_merge_one_by_one() {
    const PROJECT: &str = r#"Project(
    format: 1,
    name: "Game",
    set_by_game: ["day", "open"],
    functions: [Command(id: "give", params: [("who", Actor), ("item", Text)])],
)
"#;
    let (adds, removes) = ((r#""open"]"#, r#""open", "rain"]"#), (r#""day", "#, ""));
    check_both(PROJECT, &[adds], &[removes]);
    let both = (adds.0, r#""open", "rain", "fog"]"#);
    check_into(PROJECT, &[adds], &[(adds.0, r#""open", "fog"]"#)], &[both]);
    let (renames, retypes) = ((r#""who""#, r#""owner""#), ("Text)", "Number)"));
    check_both(PROJECT, &[renames], &[retypes]);
    check_both(PROJECT, &[("Actor)", "Place)")], &[("Text)]", r#"Text), ("count", Number)]"#)]);
    check_both(PROJECT, &[(r#""item""#, r#""thing""#)], &[("Text)]", r#"Text), ("n", Number)]"#)]);
    for (ours, theirs) in [
        (renames, (renames.0, r#""taker""#)),
        (renames, ("Actor)", "Place)")),
        (retypes, (retypes.0, "Flag)")),
    ] {
        let merge = merge(PROJECT, &changed(PROJECT, &[ours]), &changed(PROJECT, &[theirs]));
        assert_eq!(merge.conflicts().len(), 1, "{ours:?} and {theirs:?}");
    }
}
