use crate::{Demo, TOLL};

const PROJECT: &str = "greenroom.ron";

/// Checks that the first `old` in the file becomes `new`, and that nothing else changes.
#[track_caller]
fn check(file: &str, field: &str, value: &str, old: &str, new: &str) {
    let demo = Demo::new();
    let before = demo.read(file);
    assert!(before.contains(old));
    demo.run_with(&["set", file, field, value]).check(0, "", "");
    assert_eq!(demo.read(file), before.replacen(old, new, 1));
}

#[track_caller]
fn check_refused(file: &str, field: &str, value: &str, message: &str) {
    let demo = Demo::new();
    let before = demo.read(file);
    demo.run_with(&["set", file, field, value]).check(2, "", message);
    assert_eq!(demo.read(file), before);
}

#[test]
fn text_is_plain() {
    let old = "Five? It was two at harvest!";
    check(TOLL, "protest.text", "\"Six\"\\é\n", old, r#"\"Six\"\\é\n"#);
    for literal in ["None", "42", "-- no", "Anger(1)", old] {
        check(TOLL, "protest.text", literal, old, literal);
    }
    check(TOLL, "pays.start_if", "gold > 4", "gold >= 5", "gold > 4");
}

#[test]
fn other_values_are_ron() {
    check(TOLL, "silence.seconds", "2.50", "seconds: 2", "seconds: 2.5");
    check(TOLL, "protest.emotion", "Fear", "Anger", "Fear");
    check(TOLL, "hurry.repeat", "(1,3)", "(2, 4)", "(1, 3)");
    check("maps/tollgate.ron", "post.facing", "-90", "facing: 150", "facing: -90");
}

#[test]
fn fields_nest() {
    check(TOLL, "roll_up.package.to", "tollgate.gate", "tollgate.stop_line", "tollgate.gate");
    check(TOLL, "hurry.repeat.1", "5", "(2, 4)", "(2, 5)");
    check("takes/toll_is_paid.ron", "cues.0.at", "1", "at: 0", "at: 1");
    check(PROJECT, "settings.social.chance_exterior", "75", "exterior: 50", "exterior: 75");
    let deer = "characters/deer.ron";
    check(deer, "extra.7", "x", ",\n)", ",\n    extra: {\n        \"7\": \"x\",\n    },\n)");
}

#[test]
fn a_definition_has_fields_of_its_own() {
    check(TOLL, "name", "Dues", "The toll", "Dues");
    check(TOLL, "the_toll.name", "Dues", "The toll", "Dues");
    check(TOLL, "interruptible", "true", "    on_begin", "    interruptible: true,\n    on_begin");
}

#[test]
fn an_item_may_be_called_like_a_field_or_like_its_file() {
    let demo = Demo::new();
    demo.write("scenes/s.ron", r#"Scene(cast: [Role(id: "name"), Role(id: "s")])"#);
    for arguments in ["name A", "name.name B", "s.name C", "s.interruptible true"] {
        demo.check(&format!("set scenes/s.ron {arguments}"), 0, "", "");
    }
    let cast = r#"[Role(id: "name", name: "B"), Role(id: "s", name: "C")]"#;
    assert_eq!(
        demo.read("scenes/s.ron"),
        format!(r#"Scene(name: "A", interruptible: true, cast: {cast})"#)
    );
}

#[test]
fn variables_and_stages() {
    for (field, value) in [("gold", "20"), ("gold", "Number(20)"), ("variables.gold", "20")] {
        check(PROJECT, field, value, "Number(12)", "Number(20)");
    }
    check(PROJECT, "toll_paid", "true", r#"paid": Flag(false)"#, r#"paid": Flag(true)"#);
    check(
        PROJECT,
        "variables.cry",
        "Text(\"Ho\")",
        ",\n    },",
        ",\n        \"cry\": Text(\"Ho\"),\n    },",
    );
    check("quests/toll.ron", "20.on_set", "gold = 0", "signal(open_gate)", "gold = 0");
}

#[test]
fn a_default_or_empty_value_removes_the_field() {
    check(TOLL, "give_in.emotion", "Neutral", ", emotion: Sad", "");
    check(TOLL, "hurry.repeat", "None", ", repeat: (2, 4)", "");
    check(TOLL, "name", "", "    name: \"The toll\",\n", "");
    check("characters/guard.ron", "colour", "None", "    colour: \"#5b9cf2\",\n", "");
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    check_refused(TOLL, "hlat.text", "a", "no item or field `hlat`; did you mean `halt`?");
    check_refused(TOLL, "interuptible", "true", "did you mean `interruptible`?");
    check_refused(TOLL, "halt.txt", "a", "no field `halt.txt`; did you mean `text`?");
    check_refused(TOLL, "halt", "a", "name a field of `halt`");
    check_refused(TOLL, "", "a", "no item or field");
    check_refused(TOLL, "halt..", "a", "no field");
    check_refused(TOLL, "hurry.repeat.2", "1", "no field `hurry.repeat.2`");
    check_refused(TOLL, "hurry.repeat.18446744073709551615", "1", "no field");
    check_refused(TOLL, "silence.seconds", "soon", "expected a number");
    check_refused(TOLL, "silence.seconds", "2,5", "`2,5` is not a valid value");
    check_refused(TOLL, "silence.seconds", "-1", "out of range");
    check_refused(TOLL, "silence.seconds", "", "needs a value");
    check_refused(TOLL, "halt.emotion", "anger", "did you mean `Anger`?");
    check_refused(TOLL, "halt.id", "protest", "`protest` too");
    check_refused(PROJECT, "glod", "1", "did you mean `gold`?");
    check_refused(PROJECT, "gold", "true", "expected a number");
    check_refused(PROJECT, "format", "2", "out of range");
    check_refused("takes/toll_is_paid.ron", "seed", "9007199254740993", "too large");
    check_refused("text/de.csv", "id", "a", "not a .ron file");
    Demo::new().check("set scenes/none.ron name a", 2, "", "does not exist");
}

#[test]
fn a_missing_reference_is_saved_and_reported() {
    let demo = Demo::new();
    for line in ["halt", "hurry"] {
        demo.check(&format!("set {TOLL} {line}.role gaurd"), 1, "", "did you mean `guard`?");
    }
    assert_eq!(demo.read(TOLL).matches("gaurd").count(), 2);
    demo.check(&format!("set {TOLL} halt.role guard"), 0, "", "");
}

#[test]
fn a_file_that_does_not_parse_is_never_written() {
    let demo = Demo::new();
    demo.write(TOLL, "Scene(name: \"A\"");
    demo.check(&format!("set {TOLL} name B"), 1, "", "error[syntax]…the_toll.ron:1:16");
    assert_eq!(demo.read(TOLL), "Scene(name: \"A\"");
}
