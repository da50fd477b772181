//! The game's own questions and commands, as a preview plays them.

use crate::builder::ProjectBuilder;

fn declaring(functions: &str) -> ProjectBuilder {
    ProjectBuilder::new().manifest(&format!("functions: [{functions}],"))
}

const INVENTORY: &str = r#"
    Question(id: "has_item", params: [("who", Actor), ("item", Text)], returns: Flag,
        preview: "who == ann and item == word"),
    Question(id: "owner", returns: Actor, preview: "bob"),
    Command(id: "give", params: [("item", Text), ("n", Number)],
        preview: "if not has_item(ann, item) { word = item; print(n) }"),
    Command(id: "rumble")"#;

#[test]
fn a_preview_runs_with_the_parameters_as_names() {
    declaring(INVENTORY).check(
        "0 ? has_item(ann, 'salt') and not has_item(bob, 'salt') and distance(owner(), ann) == 3
        1 > give('key', 2); print(has_item(ann, 'key')); rumble()
        1 command give [\"key\",2]
        1 print 2
        1 print true
        1 command rumble []",
    );
}

#[test]
fn a_projects_own_function_hides_a_built_in_one_and_may_share_a_variables_id() {
    let own = r#"Question(id: "dead", params: [("x", Number)], returns: Number, preview: "x * 2"),
        Question(id: "n", returns: Number, preview: "n + 1")"#;
    declaring(own).check("0 ? dead(4) == 8 and n() == 1");
}

#[test]
fn a_routine_follows_the_answer_to_the_games_question() {
    let routine =
        r#"routine: [Task(id: "t", when: "is_open()", package: Travel(to: "field.east"))]"#;
    declaring(r#"Question(id: "is_open", returns: Flag, preview: "flag")"#)
        .player((500, 0))
        .actor("ann", (0, 0), routine)
        .check("0..5 ? distance(ann, field.origin) == 0\n5 > flag = true\n..20 ? distance(ann, field.east) < 1");
}

#[test]
fn check_finds_wrong_calls_and_wrong_previews() {
    let called = |run: &str| {
        declaring(INVENTORY)
            .quest("q", &format!(r#"stages: [Stage(number: 1, on_set: "{run}")]"#))
            .problem_codes()
    };
    assert_eq!(called("give('key', 1)"), [""; 0]);
    for wrong in ["give('key')", "give(1, 1)", "has_item(ann, 'key')", "print(rumble())"] {
        assert_eq!(called(wrong), ["invalid_type"], "{wrong}");
    }
    assert_eq!(called("giev('key', 1)"), ["missing_reference"]);
    let declared = |function: &str| declaring(function).problem_codes();
    assert_eq!(declared(r#"Question(id: "f", returns: Flag, preview: "1")"#), ["invalid_type"]);
    assert_eq!(declared(r#"Question(id: "f", returns: Flag, preview: "f()")"#), ["out_of_range"]);
    assert_eq!(
        declared(r#"Command(id: "f", params: [("x", Number)], preview: "x = 1")"#),
        ["invalid_type"]
    );
    assert_eq!(
        declared(r#"Command(id: "f", params: [("x", Flag), ("x", Text)])"#),
        ["out_of_range"]
    );
    assert_eq!(declared(r#"Command(id: "f", params: [("x", Thing)])"#), ["invalid_type"]);
    assert_eq!(declared(r#"Command(id: "f", params: ["x"])"#), ["invalid_type"]);
}
