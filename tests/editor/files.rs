//! Saving, leaving, and files that are not as they should be.

use std::fs::{read_to_string, set_permissions};

use egui::{Key, Modifiers};
use greenroom::editor::{Editor, Preferences};

use crate::designer::Designer;
use crate::inn::{self, SUPPER, SUPPER_TEXT};

fn delete_a_card(designer: &mut Designer) {
    designer.click("Says Soup.");
    designer.press(Key::Delete);
}

#[test]
fn quitting_asks_and_saves() {
    let (mut designer, folder) = inn::open();
    delete_a_card(&mut designer);
    assert!(designer.sees("Supper •") && designer.sees("1 unsaved file"));
    designer.command("Quit");
    designer.click("Cancel");
    assert!(!designer.has_closed);
    designer.command("Quit");
    designer.click("Save");
    assert_eq!(read_to_string(folder.path().join(SUPPER)).unwrap(), designer.text_of(SUPPER));
    assert!(designer.has_closed);
}

#[test]
fn a_read_only_file_is_spared_and_a_copy_is_offered_in_a_free_folder() {
    let (home, original) = (tempfile::tempdir().unwrap(), inn::folder());
    let project = home.path().join("Inn");
    std::fs::rename(original.path(), &project).unwrap();
    let mut permissions = project.join(SUPPER).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    set_permissions(project.join(SUPPER), permissions).unwrap();
    let mut designer = Designer::opening(&project);
    delete_a_card(&mut designer);
    designer.press_with(Modifiers::COMMAND, Key::S);
    assert!(designer.sees_part("read-only"));
    designer.click("Save a copy…");
    designer.click("Save here");
    assert_eq!(read_to_string(project.join(SUPPER)).unwrap(), SUPPER_TEXT);
    assert_eq!(
        read_to_string(home.path().join("Inn 2").join(SUPPER)).unwrap(),
        designer.text_of(SUPPER)
    );
}

#[test]
fn the_demo_asks_where_and_projects_and_layouts_are_remembered() {
    let (home, folder) = (tempfile::tempdir().unwrap(), inn::folder());
    let preferences = || Preferences::load(home.path().join("preferences.ron"));
    let mut designer = Designer::at(Editor::open(folder.path(), preferences()).unwrap());
    designer.click("Open scene Empty");
    designer.command("Open the demo");
    designer.press_with(Modifiers::COMMAND, Key::S);
    designer.enter(home.path().join("demo").to_str().unwrap());
    let mut designer = Designer::at(Editor::resume(preferences()));
    assert!(designer.sees("demo") && designer.sees("Open scene The toll"));
    let recent = folder.path().canonicalize().unwrap();
    for label in ["File", "Open recent ⏵", recent.to_str().unwrap()] {
        designer.click(label);
    }
    assert!(designer.sees("Empty") && designer.sees("Supper") && !designer.sees("Says Soup."));
}

#[test]
fn a_broken_file_is_fixed_as_text() {
    let folder = inn::folder();
    inn::write(folder.path(), SUPPER, &SUPPER_TEXT.replace("\"ada\"),", "\"ada\")"));
    let mut designer = Designer::opening(folder.path());
    designer.click("Play scene Supper");
    assert!(designer.sees_part("Supper cannot play yet"));
    designer.go_to("Supper");
    designer.type_text(",");
    designer.press(Key::Escape);
    assert!(
        designer.sees("Says Soup.") && designer.sees("No problems"),
        "{}",
        designer.text_of(SUPPER)
    );
}

#[test]
fn the_whole_file_menu_fits_on_the_screen_with_its_imports_and_exports_in_submenus() {
    for (submenu, entry) in
        [("Import ⏵", "Import Yarn scripts…"), ("Export ⏵", "Export for a game…")]
    {
        let mut designer = Designer::with_the_demo();
        designer.click("File");
        assert!(designer.rect("Quit").bottom() < 640.0 && !designer.sees(entry));
        designer.click(submenu);
        designer.click(entry);
        assert!(designer.sees("Cancel"), "{entry}");
    }
}

#[test]
fn the_project_id_is_shown_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let (mut designer, _) = crate::ground::new_project(folder.path());
    designer.command("Project name and language");
    assert!(designer.sees("Language") && !designer.sees("Project id"));
    designer.click("More");
    assert!(designer.sees("Project id"));
}
