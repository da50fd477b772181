//! Screenplays that are dropped or pasted, and finding their curly quotes.

use egui::{Event, Key, Modifiers};

use crate::designer::Designer;
use crate::inn::{self, SUPPER, SUPPER_TEXT};
use crate::script::{go_to_row, script};

const CELLAR: &str = "INT. CELLAR\n\nHOST\nIt’s “fine”.\n\nCOOK\n(sad)\nIt isn't.\n";

#[test]
fn a_dropped_screenplay_is_previewed_and_undone_in_one_step() {
    let ((mut designer, _folder), away) = (inn::open(), tempfile::tempdir().unwrap());
    let before = designer.texts();
    for name in ["cellar.fountain", "cellar.txt"] {
        let file = away.path().join(name);
        std::fs::write(&file, format!("{CELLAR}\nEXT. YARD")).unwrap();
        designer.drop_files(&[&file]);
        designer
            .wait_until(|designer| designer.sees("scenes/int_cellar.ron: INT. CELLAR, 2 lines"));
        designer.settle();
        assert_eq!(designer.texts(), before);
        designer.click("Import");
        designer.find("Says It isn't.");
        designer.check_holds("scenes/ext_yard.ron", "EXT. YARD");
        designer.undo();
        assert_eq!(designer.texts(), before);
    }
    let sheet = away.path().join("de.txt");
    std::fs::write(&sheet, "id\ttext\nsupper.soup\tSuppe.\n").unwrap();
    designer.drop_files(&[&sheet]);
    designer.find("Import translated lines");
}

#[test]
fn a_screenplay_is_pasted_on_the_board_or_between_two_rows() {
    let (mut designer, _folder) = inn::open();
    designer.click("Says Soup.");
    designer.send(Event::Paste(CELLAR.to_owned()));
    designer.check_holds(SUPPER, r#"role: "host", text: "It’s “fine”.""#);
    designer.check_undo("Paste lines", SUPPER, SUPPER_TEXT);

    designer.command("Script");
    go_to_row(&mut designer, 0);
    designer.send(Event::Paste(CELLAR.to_owned()));
    let rows =
        "Host: Welcome.\nHost (INT. CELLAR): It’s “fine”.\nCook (sad): It isn't.\nGuest: Soup.";
    assert!(script(&designer).starts_with(rows), "{}", script(&designer));
    designer.check_holds(SUPPER, r#"role: "cook", text: "It isn't.", emotion: Sad"#);
}

#[test]
fn either_kind_of_quote_finds_the_other() {
    let folder = inn::folder();
    let text = SUPPER_TEXT.replace("Soup.", "It’s “fine”.").replace("Thanks.", "It isn't.");
    inn::write(folder.path(), SUPPER, &text);
    for (typed, line, words) in
        [("it's \"fine", "supper.soup", "It’s “fine”."), ("isn’t", "supper.thanks", "It isn't.")]
    {
        let mut designer = Designer::opening(folder.path());
        designer.press_with(Modifiers::COMMAND, Key::P);
        designer.type_text(typed);
        designer.find(&format!("Choose {words}"));
        designer.press(Key::Escape);

        designer.command("Lines and");
        designer.click("Filter the lines");
        designer.type_text(typed);
        designer.wait_until(|designer| !designer.sees("supper.welcome in the original"));
        designer.wait_until(|designer| designer.sees(&format!("{line} in the original")));

        let query = greenroom_ops::search::Query { words: typed.into(), ..Default::default() };
        assert_eq!(query.hits(designer.project()).len(), 1);
    }
}
