//! Review statuses, comments and the cast list, and options and journal entries among the lines.

use egui::Modifiers;
use greenroom::editor::{Editor, Preferences};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, EMPTY, PROJECT, QUEST, SUPPER, SUPPER_TEXT};

const CHOICE: &str = r#"Scene(cast: [Role(id: "me", actor: "ben")], phases: [Phase(id: "ask", actions: [
    Choice(id: "answer", role: "me", options: [
        Option(id: "pay", text: "{gold, plural, one {A coin} other {All my # coins}}", spoken: true, status: Final),
        Option(id: "run", text: "Run away", when: "gold < 5", next: End),
    ]),
])])"#;
const DEBT: &str = r#"Quest(
    stages: [Stage(number: 10, journal: "I owe Ada.")],
    triggers: [Trigger(id: "nag", on: Talk("ada"), run: "print(1)")],
)"#;

fn open() -> (Designer, TempDir) {
    let folder = inn::folder();
    inn::write(folder.path(), EMPTY, CHOICE);
    inn::write(folder.path(), QUEST, DEBT);
    let manifest = r#"Project(format: 1, name: "Inn", variables: {"gold": Number(2)},
        functions: [Command(id: "give_item")])"#;
    inn::write(folder.path(), PROJECT, manifest);
    let mut preferences = Preferences::load(folder.path().join("preferences.ron"));
    preferences.author = "Kim".to_owned();
    (Designer::at(Editor::open(folder.path(), preferences).expect("the project opens")), folder)
}

fn show_the_table(designer: &mut Designer) {
    designer.command("Lines and");
    designer.wait_until(|designer| designer.sees("Review supper.soup"));
}

#[test]
fn the_inspector_reviews_every_selected_line_and_the_cards_show_it() {
    let (mut designer, _folder) = open();
    designer.click("Says Soup.");
    designer.holding(Modifiers::COMMAND, |designer| designer.click("Says Thanks."));
    designer.click("Set review status: No status");
    designer.click("Set to Needs work");
    assert_eq!(designer.text_of(SUPPER).matches("status: NeedsWork").count(), 2);
    designer.find("Review status: Needs work");
    designer.check_undo("Set status of 2 lines", SUPPER, SUPPER_TEXT);

    designer.click("Says Soup.");
    designer.click("Add a comment");
    designer.enter("Stew?");
    designer.check_holds(SUPPER, r#"comments: [Comment(author: "Kim", text: "Stew?")]"#);
    designer.find("Kim: Stew?");
    designer.click("Edit “Stew?”");
    designer.enter("!");
    designer.click("Resolve “Stew?!”");
    assert!(designer.sees("Kim (resolved)") && !designer.sees("Kim: Stew?!"));
    designer.click("Delete “Stew?!”");
    assert!(!designer.text_of(SUPPER).contains("comments"));
}

#[test]
fn a_comment_is_signed_with_the_stored_name_and_kept_when_its_field_is_left() {
    let (mut designer, folder) = open();
    designer.click("Says Soup.");
    designer.click("Change your name");
    designer.enter("Lee");
    assert_eq!(Preferences::load(folder.path().join("preferences.ron")).author, "Lee");
    designer.click("Add a comment");
    designer.type_text("Half a thou");
    designer.click("Open quest Debt");
    designer
        .check_holds(SUPPER, r#""Soup.", comments: [Comment(author: "Lee", text: "Half a thou")]"#);
}

#[test]
fn the_lines_view_reviews_rows_of_several_files_and_says_when_it_is_filtered() {
    let (mut designer, _folder) = open();
    show_the_table(&mut designer);
    designer.click("Select empty.run");
    designer.click("Select supper.welcome");
    designer.click("Add a comment");
    designer.enter("Dull.");
    designer.click("Set review status: No status");
    designer.click("Set to Draft");
    designer
        .wait_until(|designer| designer.description("Review empty.run") == "Draft, 1 open comment");
    assert!(!designer.sees_part("Filtered"));

    designer.click("Open comments 2");
    designer.wait_until(|designer| designer.sees("Filtered to 2 of 13 rows: with open comments"));
    designer.click("Resolve 2 comments");
    designer.wait_until(|designer| designer.sees("No line matches the filter."));
    designer.click("Show all");
    designer.click("Filter by status: Any status");
    designer.click("Final");
    designer.wait_until(|designer| designer.sees("Filtered to 1 of 13 rows: final"));
    // The rows that the filter hides are not changed.
    designer.click("Select all listed lines");
    designer.click("Set review status: Final");
    designer.click("Set to No status");
    assert!(!designer.text_of(EMPTY).contains("Final"));
    designer.check_holds(SUPPER, "status: Draft");
}

#[test]
fn options_and_journal_entries_are_edited_counted_and_found() {
    let (mut designer, _folder) = open();
    show_the_table(&mut designer);
    let description = designer.description("empty.run in the original");
    assert!(description.ends_with("(if gold < 5 · then the scene ends)"), "{description}");
    designer.fill_in("empty.run in the original", "Flee");
    designer.check_holds(EMPTY, r#"Option(id: "run", text: "Flee""#);
    designer.click("Filter the lines");
    designer.type_text("owe");
    designer.wait_until(|designer| designer.sees_part("Filtered to 1 of"));
    designer.fill_in("debt.10 in the original", "I owe Ada a lot.");
    designer.check_holds(QUEST, r#"Stage(number: 10, journal: "I owe Ada a lot.")"#);
    designer.click("Show all");
    designer.click("Word counts");
    designer.wait_until(|designer| designer.sees("Unspoken options: 1 line, 1 word, 0 s"));
    designer.find("Journal entries: 1 line, 5 words, 0 s");

    for (name, heading) in
        [("Flee", "Option"), ("I owe", "Stage"), ("Nag", "Trigger"), ("give_item", "Command")]
    {
        designer.go_to(name);
        designer.find(heading);
    }
}

#[test]
fn the_cast_list_counts_sorts_and_leads_to_a_speakers_lines() {
    let (mut designer, _folder) = open();
    designer.command("Cast list");
    designer.wait_until(|designer| designer.sees("Show the lines of Ben"));
    let numbers = designer.description("Show the lines of Ben");
    assert_eq!(numbers, "Scenes 2, Lines 2, Words 5, Final 1 of 2, Recorded 0 of 2, Length 3 s");
    let is_ben_first = |designer: &Designer| {
        designer.rect("Show the lines of Ben").top() < designer.rect("Show the lines of Ada").top()
    };
    assert!(is_ben_first(&designer));
    designer.click("Sort by Speaker");
    assert!(!is_ben_first(&designer));
    designer.click("Sort by Speaker");
    assert!(is_ben_first(&designer));
    designer.click("Show the lines of Ben");
    designer.wait_until(|designer| designer.sees("Filtered to 2 of 13 rows: said by Ben"));
    assert!(designer.sees("Go to empty.pay") && !designer.sees("Go to supper.welcome"));
}

#[test]
fn the_script_marks_an_options_status_as_its_card_does() {
    let (mut designer, _folder) = open();
    let marks = |designer: &Designer| {
        designer.labels().iter().filter(|label| *label == "Review status: Final").count()
    };
    designer.go_to("Empty");
    assert_eq!(marks(&designer), 1);
    designer.press_with(Modifiers::COMMAND, egui::Key::E);
    assert_eq!(marks(&designer), 2);
}
