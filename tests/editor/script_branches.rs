//! Writing choices, conditions and jumps in the Script view, with the keyboard alone.

use std::path::Path;
use std::process::Command;

use egui::{Event, Key, Modifiers};
use tempfile::TempDir;

use crate::designer::{Designer, key_event};
use crate::inn::{self, EMPTY};
use crate::script::{go_to_row, rewrite, script};

fn open() -> (Designer, TempDir) {
    let (mut designer, folder) = inn::open();
    designer.go_to("Empty");
    designer.command("Script");
    (designer, folder)
}

/// Types a text in which `\n` is Enter, `\t` is Tab and `⇤` is Shift+Tab.
fn keys(designer: &mut Designer, text: &str) {
    for part in text.split_inclusive(['\n', '\t', '⇤']) {
        designer.type_text(part.trim_end_matches(['\n', '\t', '⇤']));
        match part.chars().last() {
            Some('\n') => designer.press(Key::Enter),
            Some('\t') => designer.press(Key::Tab),
            Some('⇤') => designer.press_with(Modifiers::SHIFT, Key::Tab),
            _ => {}
        }
    }
}

fn run(project: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_greenroom"));
    let output = command
        .arg(arguments[0])
        .arg(project)
        .args(&arguments[1..])
        .output()
        .expect("the program runs");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).expect("the output is text")
}

#[test]
fn a_hub_with_three_topics_and_a_skill_check_is_typed_and_plays() {
    let (mut designer, folder) = open();
    keys(
        &mut designer,
        "# hub\nAda: What do you want?\n\
        -> Any work? <<on\t\n\tAda: Sweep the yard.\n<<set go\t = gold + 5>>\n<<ju\th\t\n\
        ⇤-> Any news?\n\tAda: The well is dry.\n<<jump hub>>\n\
        ⇤-> Bribe her <<if gold >= 5>> <<gr\t\n\t<<if gold >= 7>>\n\tAda: Go in.\n\
        ⇤<<else>>\n\tAda: Not enough.\n<<jump hub>>\n⇤<<endif>>\n\
        ⇤-> Drink <<once>> <<set gold = gold - 1>> <<jump hub>>\nAda: Mind the step.",
    );
    let expected = "\
# hub
Ada: What do you want?
-> Any work? <<once>>
    Ada: Sweep the yard.
    <<set gold = gold + 5>>
    <<jump hub>>
-> Any news?
    Ada: The well is dry.
    <<jump hub>>
-> Bribe her <<if gold >= 5>> <<greyed>>
    <<if gold >= 7>>
        Ada: Go in.
    <<else>>
        Ada: Not enough.
        <<jump hub>>
    <<endif>>
-> Drink <<once>>
    <<set gold = gold - 1>>
    <<jump hub>>
Ada: Mind the step.";
    designer.press(Key::Escape);
    assert_eq!(script(&designer), expected);
    assert_eq!(designer.project().problems().count(), 0);

    inn::write(folder.path(), EMPTY, &designer.text_of(EMPTY));
    run(folder.path(), &["check"]);
    let said = |picks: &[&str]| {
        let cue = |(turn, pick)| format!(r#"Cue(at: {turn}5, run: "choose(empty.{pick})"),"#);
        let cues = String::from_iter((1..).zip(picks).map(cue));
        let take = format!(r#"Take(preview: "empty", seconds: 50, cues: [{cues}])"#);
        inn::write(folder.path(), "takes/picks.ron", &take);
        let played = run(folder.path(), &["run", "--take", "picks"]);
        let lines = played.lines().filter_map(|line| Some(line.split_once("Ada: ")?.1));
        Vec::from_iter(lines.filter(|line| !line.starts_with("What"))).join(" ")
    };
    let success = "The well is dry. Sweep the yard. Go in. Mind the step.";
    assert_eq!(said(&["any_news", "any_work", "bribe_her"]), success);
    assert_eq!(said(&["drink", "any_work", "bribe_her"]), "Sweep the yard. Not enough.");
}

#[test]
fn tab_moves_rows_between_branches_and_undo_moves_them_back() {
    let (mut designer, _folder) = open();
    rewrite(&mut designer, "-> Yes\n    Ada: Good.\n-> No\nAda: Pity.\nAda: Bye.");
    designer.press(Key::Escape);
    let before = designer.text_of(EMPTY);
    designer.command("Script");
    go_to_row(&mut designer, 3);
    designer.press(Key::Tab);
    designer.check_holds(EMPTY, r#"text: "No", next: Goto("pity")"#);
    designer.press(Key::Home);
    designer.press_with(Modifiers::SHIFT, Key::ArrowDown);
    designer.press_with(Modifiers::SHIFT, Key::End);
    designer.press(Key::Tab);
    assert!(script(&designer).ends_with("-> No\n        Ada: Pity.\n    Ada: Bye."));
    designer.press(Key::Escape);
    designer.check_undo("Edit the script", EMPTY, &before);
}

#[test]
fn enter_indents_an_options_answer_and_the_next_option_comes_back_out() {
    let (mut designer, _folder) = open();
    keys(&mut designer, "-> Yes\nAda: Good.\n⇤-> Maybe\n-> No <<end>>\n-> Ask\n\t-> Why?");
    let expected = "-> Yes\n    Ada: Good.\n-> Maybe\n-> No <<end>>\n-> Ask\n    -> Why?";
    assert_eq!(script(&designer), expected);
}

#[test]
fn a_label_that_is_typed_before_its_options_is_their_phases_id() {
    let (mut designer, _folder) = open();
    keys(&mut designer, "Ada: Hi.\n# topics\n-> Again\n<<jump topics>>");
    designer.check_holds(EMPTY, r#"next: Goto("topics")"#);
}

#[test]
fn keys_that_arrive_in_one_frame_keep_their_order() {
    let (mut designer, _folder) = open();
    let (text, key) =
        (|text: &str| Event::Text(text.to_owned()), |key| key_event(Modifiers::NONE, key, true));
    designer.frame([
        text("-> A"),
        key(Key::Enter),
        key(Key::Tab),
        text("Ada: B"),
        key(Key::Enter),
        text("Ada: C"),
    ]);
    designer.settle();
    designer.settle();
    designer.press(Key::Enter);
    designer.press(Key::Backspace);
    assert_eq!(script(&designer), "-> A\n    Ada: B\n    Ada: C\n");
}

#[test]
fn tags_complete_commands_questions_and_scenes() {
    let (mut designer, _folder) = open();
    keys(&mut designer, "<<do start_q\tde\t)>>\n-> Go <<if dea\tbe\t)>>\n\t<<play ");
    designer.click("Complete with supper");
    assert_eq!(
        script(&designer),
        "<<do start_quest(debt)>>\n-> Go <<if dead(ben)>>\n    <<play supper>>"
    );
    designer.check_holds(EMPTY, r#"when: "dead(ben)", next: Play("supper")"#);
}

#[test]
fn a_problem_is_shown_on_its_row_and_the_row_stays_as_it_was_typed() {
    let (mut designer, _folder) = open();
    keys(&mut designer, "Ada: Hi.\n<<time soon>>\n-> Go <<if gld > 1>>");
    designer.press(Key::Escape);
    assert_eq!(script(&designer), "Ada: Hi.\n<<time soon>>\n-> Go <<if gld > 1>>");
    assert!(designer.sees_part("Give the time limit in seconds"));
    assert!(designer.sees_part("There is no variable gld"), "{:?}", designer.labels());
}

#[test]
fn tags_complete_the_games_own_functions() {
    let folder = inn::folder();
    let functions =
        r#"[Question(id: "has_key", returns: Flag, preview: "true"), Command(id: "give_key")]"#;
    inn::write(
        folder.path(),
        inn::PROJECT,
        &format!(r#"Project(format: 1, name: "Inn", functions: {functions})"#),
    );
    let mut designer = Designer::opening(folder.path());
    designer.go_to("Empty");
    designer.command("Script");
    keys(&mut designer, "-> Unlock <<if has_k\t>>\n\t<<do give_k\t>>");
    designer.check_holds(EMPTY, r#"when: "has_key()", on_pick: "give_key()""#);
}

#[test]
fn enter_takes_the_suggested_label_and_the_option_after_a_jump_comes_back_out() {
    let (mut designer, _folder) = open();
    keys(&mut designer, "# hub\n-> News\nAda: None.\n<<ju\n\n\n-> Bye\n<<end>>\n-> Wait");
    let expected = "# hub\n-> News\n    Ada: None.\n    <<jump hub>>\n-> Bye\n    <<end>>\n-> Wait";
    assert_eq!(script(&designer), expected);
}

#[test]
fn a_tag_that_is_being_typed_has_no_problem_until_its_row_is_left() {
    let (mut designer, _folder) = open();
    keys(&mut designer, "Ada: Hi.\n<<jx");
    assert!(!designer.sees_part("Error: "));
    designer.press(Key::ArrowUp);
    assert!(designer.sees_part("Error: "));
}

#[test]
fn rows_that_never_play_get_one_warning_in_the_scripts_own_words() {
    let (mut designer, _folder) = open();
    keys(&mut designer, "Ada: Hi.\n<<end>>\nAda: One.\nBen: Two.\nAda: Three.");
    let warnings = designer.labels().into_iter().filter(|label| label.starts_with("Warning: "));
    let warnings = Vec::from_iter(warnings);
    let is_plain = |warning: &str| warning.contains("Nothing leads to this row");
    assert!(matches!(&warnings[..], [only] if is_plain(only)), "{warnings:?}");
}

#[test]
fn a_missing_variable_is_added_with_the_type_that_fits_while_the_writer_types_on() {
    let (mut designer, _folder) = open();
    keys(&mut designer, "-> Smile <<if charm >= 2>>");
    designer.find("Add the variable “charm”");
    designer.press_with(Modifiers::COMMAND, Key::Period);
    designer.check_holds(inn::PROJECT, r#""charm": Number(0)"#);
    keys(&mut designer, "\n<<set smiled = true>>\n<<set mood = 'warm'>>");
    designer.press_with(Modifiers::COMMAND, Key::Period);
    designer.click("Add the variable “mood”");
    designer.check_holds(inn::PROJECT, r#""smiled": Flag(false), "mood": Text("")"#);
    assert_eq!(designer.project().problems().count(), 0);
}
