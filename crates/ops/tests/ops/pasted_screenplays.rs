//! Pasting a standard screenplay, and who is taken for a speaker.

use greenroom_ops::script::{role_names, rows_of_screenplay};

use crate::screenplay::Writer;
use crate::support::*;

fn pasted(text: &str) -> Writer {
    let mut writer = Writer::of("Scene()");
    let rows = rows_of_screenplay(text, &[]).expect("a text within the limits");
    writer.paste_over(rows.as_deref().unwrap_or(text));
    writer
}

fn roles(writer: &Writer) -> Vec<String> {
    role_names(writer.project.file(&path(SUPPER)).expect("the scene"))
}

#[test]
fn a_screenplay_becomes_lines_with_its_action_as_notes() {
    let writer = pasted(
        "Title: Supper\nAuthor: Kai\n\nINT. INN - NIGHT\n\nADA\n(angry)\nPay {gold}: now.\n(instead)\nOr <<if you like>> later.\n\n\
         Ben stands (slowly): tall, sad, wet. /* Cut. */\n\nBEN ^\nNo.\n\nEXT. ROAD",
    );
    let rows = [
        "Ada (anger, INT. INN - NIGHT↵Title: Supper↵Author: Kai): Pay {{gold}}: now.",
        "Ada (cont'd, instead): Or <\u{2060}<if you like>> later.",
        "Ben (At the same time as the line above↵Ben stands (slowly)\u{2060}: tall, sad, wet.↵Boneyard: Cut.↵EXT. ROAD): No.",
    ];
    assert_eq!(writer.reread(), rows.join("\n"));
    assert_contains(&writer.project, SUPPER, r#"Role(id: "ada", actor: "ada")"#);
    assert!(!contains(&writer.project, SUPPER, "emotion: Sad"));
    assert_eq!(writer.project.problems().filter(|own| own.is_error()).count(), 0);
}

#[test]
fn rows_of_a_script_are_not_taken_for_a_screenplay() {
    for rows in [
        "ADA: NO!\nBEN: YES.",
        "ACT ONE\nAda: Hello.",
        "ACT ONE\nCy: Hello.\nDi: Hello.",
        "# HUB\nAda: Well?\n-> OK\n    Ben: Good.",
        "田中：はい\n鈴木：いいえ",
        "Just some words,\non two rows.",
    ] {
        assert_eq!(rows_of_screenplay(rows, &["Ada".to_owned()]), Ok(None), "{rows}");
    }
    let refusal = rows_of_screenplay(&"ADA\nHi.\n\n".repeat(501), &[]).unwrap_err();
    assert!(refusal.contains("more than 500 lines"), "{refusal}");
}

#[test]
fn a_colon_inside_a_sentence_makes_no_speaker() {
    for sentence in [
        "The ferry leaves at 10:30",
        "10:30. The bell rings.",
        "Die Fähre geht um 10:30",
        "船は10：30に出る",
        "There is one rule: pay first.",
        "The sign reads: Keep out.",
        "She turns: nothing.",
        "Ada looks at the clock: noon.",
        "Die Fähre hat eine Regel: zahlen.",
        "See https://example.com",
    ] {
        let writer = pasted(&format!("Ada: Hello.\n{sentence}"));
        assert_eq!(roles(&writer), ["Ada"], "{sentence}");
        assert_contains(&writer.project, SUPPER, sentence);
    }
    let names = ["Guard 2", "Second guard", "Old man at the gate", "The two guards", "He Who Is"];
    let rows = names.map(|name| format!("{name}: 10:30, I said."));
    assert_eq!(roles(&pasted(&rows.join("\n"))), names);
}

#[test]
fn accents_make_two_people_and_apostrophes_do_not() {
    let names = ["René", "Rene", "Rene\u{301}", "O'Brien", "O’Brien", "田中"];
    let typed = names.map(|name| format!("{name}: Hello.")).join("\n");
    let printed = names.map(|name| format!("{}\nHello.", name.to_uppercase())).join("\n\n");
    for text in [typed, printed] {
        assert_eq!(roles(&pasted(&text)), ["René", "Rene", "O'Brien", "田中"], "{text}");
    }
}
