//! The table of lines, and their trip to a translator and back.

use egui::{Event, Key};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, EMPTY, SUPPER};

const GERMAN: &str = "text/de.csv";
const SHEET: &str = "id;text;source;by\r\nsupper.welcome;Willkommen.;Welcome.;Kai\r\nsupper.soup;Suppe.;Soup.;Kai\r\n";

fn open() -> (Designer, TempDir) {
    let folder = inn::folder();
    inn::write(folder.path(), GERMAN, SHEET);
    (Designer::opening(folder.path()), folder)
}

fn show_the_table(designer: &mut Designer) {
    designer.command("Lines and");
    designer.click("Filter the lines");
    designer.type_text("supper.");
    designer.wait_until(|designer| designer.sees("Missing 2"));
}

#[test]
fn a_changed_line_alone_goes_stale_until_it_is_confirmed() {
    let (mut designer, _folder) = open();
    show_the_table(&mut designer);
    designer.fill_in("supper.soup in the original", "Stew.");
    designer.wait_until(|designer| designer.sees("Out of date 1") && designer.sees("Problems (1)"));
    designer.click("Out of date 1");
    designer.wait_until(|designer| !designer.sees("supper.welcome in de"));
    assert_eq!(designer.description("supper.soup in de"), "Out of date: Suppe.");
    assert_eq!(designer.text_of(GERMAN), SHEET);

    designer.right_click("supper.soup in de");
    designer.click("Mark as up to date");
    designer.wait_until(|designer| designer.sees("Out of date 0"));
    assert_eq!(designer.text_of(GERMAN), SHEET.replace("Soup.", "Stew."));
}

#[test]
fn a_column_is_typed_down_and_plays() {
    let (mut designer, _folder) = open();
    show_the_table(&mut designer);
    designer.fill_in("supper.soup in de", "- Suppe; heiß.");
    designer.enter("Danke.");
    let wanted =
        SHEET.replace("Suppe.", "\"'- Suppe; heiß.\"") + "supper.thanks;Danke.;Thanks.;\r\n";
    assert_eq!(designer.text_of(GERMAN), wanted);

    designer.go_to("Supper");
    designer.click("Language of the preview");
    designer.click("Play in de");
    designer.command("Play or pause");
    designer.wait_until(|designer| designer.sees_part("Ben: - Suppe; heiß."));
}

#[test]
fn a_sheet_goes_out_and_comes_back_in_a_new_language() {
    let ((mut designer, _folder), away) = (open(), tempfile::tempdir().unwrap());
    let (sheet, before) = (away.path().join("lines.csv"), designer.texts());
    designer.with_path("Export lines", &sheet);
    let text = std::fs::read_to_string(&sheet).unwrap();
    std::fs::write(&sheet, text.replace("Soup.,,", "Soup.,スープ。,")).unwrap();

    designer.drop_files(&[&sheet]);
    designer.click("Next");
    designer.find("Enter the language of the sheet.");
    designer.fill_in("Language", "ja");
    designer.find("1 new, 0 changed, 0 unchanged, 0 unknown, 0 duplicate, 0 refused.");
    assert_eq!(designer.texts(), before);
    designer.click("Import");
    assert_eq!(designer.text_of("text/ja.csv"), "id,source,text\nsupper.soup,Soup.,スープ。\n");
    designer.undo();
    assert_eq!(designer.texts(), before);
}

#[test]
fn a_workbook_goes_out_and_comes_back() {
    let ((mut designer, _folder), away) = (open(), tempfile::tempdir().unwrap());
    let workbook = away.path().join("lines.xlsx");
    designer.click("Language of the preview");
    designer.click("Play in de");
    designer.with_path("Export lines", &workbook);
    assert!(std::fs::read(&workbook).unwrap().starts_with(b"PK"));
    designer.drop_files(&[&workbook]);
    designer.fill_in("Language", "nl");
    designer.click("Import");
    designer.check_holds("text/nl.csv", "supper.soup,Soup.,Suppe.");
}

#[test]
fn the_preview_names_a_guessed_encoding_and_offers_the_others() {
    let ((mut designer, _folder), away) = (open(), tempfile::tempdir().unwrap());
    let sheet = away.path().join("lines.DE.csv");
    std::fs::write(&sheet, b"id,text\nsupper.soup,Br\x9fhe.\n").unwrap();
    designer.drop_files(&[&sheet]);
    designer.click("Next");
    assert!(designer.sees_part("which is a guess"));
    for (encoding, words) in
        [("UTF-8", "this is not UTF-8"), ("macintosh (Mac Roman)", "1 changed")]
    {
        designer.click("Encoding");
        designer.click(encoding);
        assert!(designer.sees_part(words), "{:?}", designer.labels());
    }
    designer.click("Import");
    designer.check_holds(GERMAN, "Brühe.");
}

#[test]
fn a_line_keeps_its_row_when_it_moves_to_another_scene_and_a_copy_gets_its_own() {
    let (mut designer, _folder) = open();
    let rows = |designer: &Designer| {
        let soups = designer
            .project()
            .localizable_texts()
            .into_iter()
            .filter(|line| line.text.as_str() == "Soup.");
        Vec::from_iter(soups.map(|line| format!("{} {}", line.item.file, line.id)))
    };
    designer.click("Says Soup.");
    designer.send(Event::Cut);
    designer.go_to("Empty");
    designer.paste();
    assert_eq!(rows(&designer), [format!("{EMPTY} supper.soup")]);
    designer.paste();
    assert_eq!(rows(&designer), [format!("{EMPTY} supper.soup"), format!("{EMPTY} empty.soup_2")]);

    designer.undo();
    designer.undo();
    designer.go_to("Supper");
    designer.paste();
    assert_eq!(rows(&designer), [format!("{SUPPER} supper.soup")]);
    assert!(!designer.text_of(SUPPER).contains("key"));
}

#[test]
fn words_are_counted_by_scene_and_by_speaker() {
    let (mut designer, _folder) = open();
    designer.command("Lines and");
    designer.click("Word counts");
    designer.wait_until(|designer| designer.sees("Supper: 3 lines, 3 words, 5 s"));
    designer.find("Ada: 2 lines, 2 words, 3 s");

    designer.click("Languages");
    designer.click("Add a language");
    designer.enter("../fr");
    assert!(designer.sees_part("is not a language code"));
    designer.press(Key::Escape);
    designer.click("Languages");
    designer.click("Add a language");
    designer.enter("fr");
    assert_eq!(designer.text_of("text/fr.csv"), "id,source,text\n");
}

#[test]
fn what_is_typed_is_kept_however_its_cell_is_left() {
    let (mut designer, _folder) = open();
    show_the_table(&mut designer);
    designer.click("supper.thanks in de");
    designer.type_text("Danke.");
    designer.click("supper.welcome in de");
    designer.type_text("..");
    designer.click("Supper");
    designer.check_holds(GERMAN, "supper.thanks;Danke.;Thanks.");
    designer.check_holds(GERMAN, "Willkommen...");
}
