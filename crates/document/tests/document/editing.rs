use greenroom_document::{Document, Draft, EditError, Path, Snippet, Value};

fn value(text: &str) -> Value {
    Document::new(text).root().expect("valid RON").value()
}

#[track_caller]
fn check(before: &str, edit: impl Fn(&mut Draft) -> Result<(), EditError>, after: &str) {
    for newline in ["\n", "\r\n"] {
        let in_style = |text: &str| format!("{text}\n").replace('\n', newline);
        let mut draft = Document::new(in_style(before)).draft().expect("valid RON");
        edit(&mut draft).expect("a valid edit");
        assert_eq!(draft.document().text(), in_style(after));
    }
}

#[track_caller]
fn check_set(before: &str, new: &str, after: &str) {
    check(before, |draft| draft.set(&Path::root(), &value(new)), after);
}

#[test]
fn setting_touches_only_what_differs() {
    check_set(
        "A(\n\tn:1.50 , // why\n\tat: ( 1,2 ),\n)",
        "A(n: 1.5, at: (1, 3))",
        "A(\n\tn:1.50 , // why\n\tat: ( 1,3 ),\n)",
    );
}

#[test]
fn a_new_field_follows_the_layout_around_it() {
    check_set("A(a: 1, c: 3)", "A(a: 1, b: 2, c: 3, d: 4)", "A(a: 1, b: 2, c: 3, d: 4)");
    check_set("A(\n\ta: 1 // one\n)", "A(a: 1, b: 2)", "A(\n\ta: 1, // one\n\tb: 2,\n)");
}

#[test]
fn an_item_on_one_line_is_broken_up_when_it_gains_items() {
    check_set(
        "A(\n    x: [\n        P(id: \"p\"),\n    ],\n)",
        "A(x: [P(id: \"p\", y: [T(id: \"t\")])])",
        "A(\n    x: [\n        P(\n            id: \"p\",\n            y: [\n                \
         T(id: \"t\"),\n            ],\n        ),\n    ],\n)",
    );
}

#[test]
fn a_removed_field_leaves_no_gap_but_leaves_its_comment() {
    check_set("A(a: 1, b: 2, c: 3)", "A(b: 2)", "A(b: 2)");
    check_set("A(\n  a: 1,\n  b: 2,\n)", "A(b: 2)", "A(\n  b: 2,\n)");
    check_set("A(\n  a: 1, // why\n  b: 2,\n)", "A(b: 2)", "A(\n  // why\n  b: 2,\n)");
}

#[test]
fn a_list_without_ids_keeps_the_comments_of_entries_that_stay() {
    check_set(
        "A(x: [\n  C(at: 1),\n  C(at: 2), // two\n])",
        "A(x: [C(at: 2)])",
        "A(x: [\n  C(at: 2), // two\n])",
    );
}

#[test]
fn comments_move_with_their_item_and_others_stay() {
    let moved = |draft: &mut Draft| {
        let snippet = draft.take(&Path::item("a"))?;
        draft.insert(&Path::item("b").field("y"), 9, &snippet)
    };
    check(
        "A(x: [ // list\n  // heading\n\n  // above\n  I(\n    id: \"a\", // inside\n  ), // after\n  \
         I(id: \"b\", y: [\n    I(id: \"c\")\n  ]),\n])",
        moved,
        "A(x: [ // list\n  // heading\n\n  I(id: \"b\", y: [\n    I(id: \"c\"),\n    // above\n    \
         I(\n      id: \"a\", // inside\n    ), // after\n  ]),\n])",
    );
}

#[test]
fn moving_does_not_indent_the_inside_of_a_text() {
    let mut draft =
        Document::new("A(x: [\n  I(id: \"a\", t: \"one\n  two\"),\n], y: [\n      I(),\n])")
            .draft()
            .unwrap();
    let snippet = draft.take(&Path::item("a")).unwrap();
    draft.insert(&Path::root().field("y"), 0, &snippet).unwrap();
    assert_eq!(draft.find(&Path::item("a").field("t")).unwrap().text().unwrap(), "one\n  two");
}

#[test]
fn snippets_survive_the_clipboard() {
    let text = "// above\nI(id: \"a\"), // after\nI(\n    id: \"b\",\n),\n";
    let snippets = Snippet::parse_all(text).unwrap();
    assert_eq!(snippets.iter().map(Snippet::to_string).collect::<String>(), text);
    let renamed = snippets[0].with_value(&value("I(id: \"c\")")).unwrap();
    assert_eq!(renamed.to_string(), "// above\nI(id: \"c\"), // after\n");
}

#[test]
fn a_document_that_does_not_parse_cannot_be_edited() {
    assert!(matches!(Document::new("A(").draft(), Err(EditError::Syntax(_))));
}

#[test]
fn a_key_that_stands_twice_keeps_both_values() {
    check_set("A(a: 1, a: 2)", "A(a: 1, a: 2, b: 3)", "A(a: 1, a: 2, b: 3)");
}
