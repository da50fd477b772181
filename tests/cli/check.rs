use serde_json::{Value, json};

use crate::Demo;

#[test]
fn a_correct_project_has_no_problems() {
    let demo = Demo::new();
    demo.check("check .", 0, "", "No problems");
    demo.check("check greenroom.ron --json", 0, "[]", "");
}

#[test]
fn a_problem_has_its_place_and_its_source_line() {
    let demo = Demo::new();
    demo.write("scenes/é/s.ron", "Scene(\r\n\tname: \"é🌍\", quest: \"tol\",\r\n)");
    let report = "error[missing_reference]…`toll`?…scenes/é/s.ron:2:21…quest: \"tol\",…^^^^^";
    demo.check("check .", 1, report, "1 error and 0 warnings");
    let output = demo.run("check . --json");
    output.check(1, "[", "");
    let expected = json!([{
        "severity": "error",
        "code": "missing_reference",
        "message": "there is no quest `tol`; did you mean `toll`?",
        "file": "scenes/é/s.ron",
        "line": 2,
        "column": 21,
    }]);
    assert_eq!(serde_json::from_str::<Value>(&output.out).unwrap(), expected);
}

#[test]
fn warnings_alone_are_fine() {
    let demo = Demo::new();
    demo.write("scenes/s.ron", "Scene(end_quest_on_end: true)");
    demo.check("check .", 0, "warning[no_effect]", "0 errors and 1 warning");
    demo.check("check . --json", 0, r#""severity": "warning""#, "");
}

#[test]
fn a_path_that_is_not_a_project_cannot_be_checked() {
    let demo = Demo::new();
    demo.check("check nowhere", 2, "", "nowhere does not exist");
    demo.check("check scenes --json", 2, "", "scenes is not a project");
    demo.write("greenroom.ron", "Project(format: 2)");
    demo.check("check .", 2, "", "newer version");
}

#[test]
fn any_damage_is_shown_as_a_problem() {
    let demo = Demo::new();
    let wide = |count| format!("Scene(name: \"{}\", x: 1)", "🌍é\t漢".repeat(count));
    for (text, place) in [
        (Vec::new(), "1:1"),
        (b"\n".into(), "2:1"),
        (b"Scene(\r".into(), "1:7"),
        (b"\0\x1b[2J".into(), "1:1"),
        (b"Scene(\n\xff".into(), "2:1"),
        (b"Scene(name: [\n\n1])".into(), "1:13"),
        (wide(100).into_bytes(), "1:417"),
        (wide(100_000).into_bytes(), "1:400017"),
    ] {
        demo.write("scenes/s.ron", text);
        demo.check("check .", 1, &format!("error[…scenes/s.ron:{place}"), "1 error");
    }
}

#[test]
fn a_damaged_sound_file_that_nothing_plays_is_no_problem() {
    let demo = Demo::new();
    let rate_of_zero =
        b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\0\0\0\0\0\0\0\0\x02\0\x10\0data\0\0\0\0";
    demo.write("audio/damaged.wav", rate_of_zero);
    demo.check("check . --json", 0, "[]", "");
}
