//! The scene as a screenplay, and search and replace.

use egui::{Event, ImeEvent, Key, Modifiers};
use greenroom_model::FilePath;
use greenroom_model::ProblemCode;
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, EMPTY, SUPPER, SUPPER_TEXT};

const FIELD: &str = "Text of the script";

fn open() -> (Designer, TempDir) {
    let (mut designer, folder) = inn::open();
    designer.click("Show the script");
    (designer, folder)
}

pub fn script(designer: &Designer) -> String {
    designer.find(FIELD).value().unwrap_or_default()
}

pub fn rewrite(designer: &mut Designer, text: &str) {
    designer.press_with(Modifiers::COMMAND, Key::A);
    designer.send(Event::Paste(text.to_owned()));
}

/// Puts the cursor at the end of a row.
pub fn go_to_row(designer: &mut Designer, row: usize) {
    designer.press_with(Modifiers::CTRL | Modifiers::COMMAND, Key::Home);
    (0..row).for_each(|_| designer.press(Key::ArrowDown));
    designer.press(Key::End);
}

fn lines(designer: &Designer, path: &str) -> Vec<String> {
    let all = designer.project().localizable_texts_in(&FilePath::parse(path).expect("a path"));
    let spoken = all.iter().filter(|line| line.is_spoken());
    spoken.map(|line| format!("{} {}", line.id, line.text)).collect()
}

/// A new speaker who is on no map has no actor yet, which is worth a warning.
fn problems(designer: &Designer) -> Vec<ProblemCode> {
    designer.project().problems().map(|problem| problem.code).collect()
}

#[test]
fn twenty_pasted_lines_are_a_scene_that_plays() {
    let (mut designer, _folder) = open();
    designer.go_to("Empty");
    designer.command("Script");
    let rows =
        (0..20).map(|n| format!("{}: Line {n}: go.", ["Ada", "Old Tom (angry)", "猫"][n % 3]));
    designer.send(Event::Paste(Vec::from_iter(rows).join("\r\n")));
    designer.check_holds(
        EMPTY,
        r#"Role(id: "ada", actor: "ada"), Role(id: "old_tom", name: "Old Tom")"#,
    );
    designer.check_holds(EMPTY, r#"role: "old_tom", text: "Line 1: go.", emotion: Anger"#);
    assert_eq!(designer.text_of(EMPTY).matches("Phase(").count(), 20);
    assert_eq!(problems(&designer), [ProblemCode::EmptyRole; 2]);
    designer.find("20 lines, 60 words, 30 s");

    designer.press(Key::Escape);
    designer.press(Key::Space);
    designer.wait_until(|designer| designer.sees_part("Line 2: go."));
    designer.check_undo("Edit the script", EMPTY, "Scene()\n");
}

#[test]
fn a_conversation_can_be_pasted_on_the_board_too() {
    let (mut designer, _folder) = inn::open();
    designer.click("Says Soup.");
    designer.send(Event::Paste(
        "Host: More?\n\nGuest (cont'd): No.\nGuest (cont'd): Well, yes.\n".into(),
    ));
    assert_eq!(
        lines(&designer, SUPPER)[3..],
        ["supper.host_more More?", "supper.guest_no No.", "supper.guest_well Well, yes."]
    );
    designer.check_holds(SUPPER, r#"then: [Line(id: "guest_well""#);
    designer.check_undo("Paste lines", SUPPER, SUPPER_TEXT);
}

#[test]
fn typing_changes_only_the_words_and_leaves_no_trace_of_the_way_there() {
    let (mut designer, _folder) = open();
    assert_eq!(script(&designer), "Host: Welcome.\nGuest: Soup.\nHost: Thanks.");
    go_to_row(&mut designer, 0);
    // All of the row goes, a letter at a time, and is typed again.
    (0.."Host: Welcome.".len()).for_each(|_| designer.press(Key::Backspace));
    "Guest: Hello.".chars().for_each(|letter| designer.type_text(&letter.to_string()));
    designer.find("Says Hello.");
    let wanted = SUPPER_TEXT.replace(r#""host", text: "Welcome.""#, r#""guest", text: "Hello.""#);
    assert_eq!(designer.text_of(SUPPER), wanted);
    designer.check_undo("Edit the script", SUPPER, SUPPER_TEXT);
    assert!(script(&designer).starts_with("Host: Welcome."));
}

#[test]
fn a_revised_script_keeps_the_ids_of_lines_that_moved_or_changed_a_little() {
    let (mut designer, _folder) = open();
    rewrite(
        &mut designer,
        "Host: Welcome in.\nHost: Thanks.\nCook (whispering): None left.\nGuest: Soup.",
    );
    let wanted = [
        "supper.welcome Welcome in.",
        "supper.thanks Thanks.",
        "supper.cook_none_left None left.",
        "supper.soup Soup.",
    ];
    assert_eq!(lines(&designer, SUPPER), wanted);
    for kept in [
        "// not too loud",
        r#"start_if: "gold >= 5""#,
        r#"through: "order""#,
        r#"note: "whispering""#,
    ] {
        designer.check_holds(SUPPER, kept);
    }
    assert_eq!(problems(&designer), [ProblemCode::EmptyRole]);
}

#[test]
fn a_deleted_row_takes_its_phase_only_if_nothing_else_is_there() {
    let (mut designer, _folder) = open();
    go_to_row(&mut designer, 2);
    designer.press(Key::Enter);
    designer.enter("Guest: Bye.");
    designer.type_text("no speaker");
    designer.press(Key::Escape);
    designer.find("Row 5 does not start with a speaker and a colon, so it is kept as a note on the row above.");
    designer.check_holds(SUPPER, r#"note: "no speaker""#);
    assert_eq!(designer.text_of(SUPPER).matches("Phase(").count(), 4);

    designer.command("Script");
    rewrite(&mut designer, "Guest: Soup.");
    assert_eq!(lines(&designer, SUPPER), ["supper.soup Soup."]);
    assert_eq!(designer.text_of(SUPPER).matches("Phase(").count(), 3);
    designer.check_holds(SUPPER, r#"Package(id: "enter""#);
}

#[test]
fn a_variant_is_a_row_and_outlives_its_line() {
    let mut designer = Designer::with_the_demo();
    designer.command("Script");
    let text = script(&designer);
    assert!(
        text.contains(
            "Carter (anger): Five? It was two at harvest!\nCarter (instead): I have {gold}"
        )
    );
    rewrite(&mut designer, &text.replace("Carter (anger): Five? It was two at harvest!\n", ""));
    designer.check_holds("scenes/the_toll.ron", r#"Dialogue(id: "plead", role: "carter", text: "I have {gold} coins to my name.", when: "gold < 5")"#);
}

#[test]
fn an_input_method_composes_in_the_script_and_on_a_card() {
    let (mut designer, _folder) = open();
    let compose = |designer: &mut Designer| {
        for text in ["す", "すうぷ", ""] {
            designer.send(Event::Ime(ImeEvent::Preedit {
                text: text.into(),
                active_range_chars: None,
            }));
        }
        designer.send(Event::Ime(ImeEvent::Commit("スープ".into())));
        assert!(designer.harness.output().platform_output.ime.is_some());
    };
    go_to_row(&mut designer, 1);
    compose(&mut designer);
    designer.double_click("Says Soup.スープ");
    compose(&mut designer);
    designer.press(Key::Enter);
    assert_eq!(designer.text_of(SUPPER), SUPPER_TEXT.replace("Soup.", "Soup.スープスープ"));
}

#[test]
fn replacing_is_previewed_spares_what_is_not_spoken_and_is_one_step() {
    let folder = inn::folder();
    let text = SUPPER_TEXT
        .replace("Welcome.", "Gold? {gold} GOLD.")
        .replace("Soup.", "Golden soup, gold.")
        .replace("Thanks.", "Gold!");
    inn::write(folder.path(), SUPPER, &text);
    let mut designer = Designer::opening(folder.path());
    designer.press_with(Modifiers::COMMAND, Key::F);
    designer.type_text("gold");
    designer.click("Whole word");
    designer.click("Replace with");
    designer.type_text("tin");
    designer.wait_until(|designer| designer.sees("Golden soup, goldtin."));
    designer.click("Replace in “Gold!”");
    assert_eq!(designer.text_of(SUPPER), text);
    designer.click("Replace in 2 lines");
    assert_eq!(
        designer.text_of(SUPPER),
        text.replace("Gold? {gold} GOLD", "tin? {gold} tin").replace(", gold.", ", tin.")
    );
    designer.wait_until(|designer| designer.sees("gold >= 5"));
    designer.check_undo("Replace in 2 lines", SUPPER, &text);
}

#[test]
fn follow_ups_and_variants_go_where_their_rows_are() {
    let (mut designer, _folder) = open();
    let start = "Host: Welcome.\nGuest: Soup.\n";
    for rest in [
        "Guest (cont'd): One.\nGuest (cont'd): Three!\nGuest (instead): Stew?\nHost: Thanks.",
        "Guest (cont'd): One.\nGuest (cont'd): Two,\nGuest (cont'd): Three!\nGuest (instead): Stew?\nGuest (cont'd): Hot.\nHost: Thanks.",
        "Guest (cont'd): Three!\nGuest (cont'd): One.\nHost: Thanks.\nHost (instead): Stew?\nHost (cont'd): Hot.",
        "Host: Three!\nHost: Thanks.\nHost (cont'd): Hot.",
    ] {
        let before = lines(&designer, SUPPER);
        designer.command("Script");
        rewrite(&mut designer, &format!("{start}{rest}"));
        // Leaving shows the script as the scene has it.
        designer.press(Key::Escape);
        assert_eq!(script(&designer), format!("{start}{rest}"));
        let is_kept = |line: &&String| rest.contains(line.split_once(' ').expect("two parts").1);
        assert!(before.iter().filter(is_kept).all(|line| lines(&designer, SUPPER).contains(line)));
    }
}

#[test]
fn a_row_that_is_cut_and_pasted_into_another_script_is_the_same_line() {
    let folder = inn::folder();
    inn::write(folder.path(), SUPPER, &SUPPER_TEXT.replace(r#""Soup.""#, r#""Soup.", seconds: 3"#));
    let mut designer = Designer::opening(folder.path());
    designer.command("Script");
    rewrite(&mut designer, "Host: Welcome.\nHost: Thanks.");
    designer.go_to("Empty");
    designer.command("Script");
    rewrite(&mut designer, "Guest: Soup.\nGuest: Soup.");
    assert_eq!(lines(&designer, EMPTY), ["supper.soup Soup.", "empty.guest_soup Soup."]);
    designer.check_holds(EMPTY, "seconds: 3");
}
