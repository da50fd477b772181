//! A file is moved on disk while it has unsaved edits.

use std::fs;

use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, CHARACTER, EMPTY, SUPPER, SUPPER_TEXT};
use crate::reloading::{change_line, wait_for};

const MOVED: &str = "scenes/evening/supper.ron";

fn edited() -> (Designer, TempDir) {
    let (mut designer, folder) = inn::open();
    change_line(&mut designer, "Soup.", "Stew.");
    (designer, folder)
}

fn move_file(folder: &TempDir, from: &str, to: &str, text: &str) {
    inn::write(folder.path(), from, text);
    fs::create_dir_all(folder.path().join(to).parent().expect("a folder")).expect("a new folder");
    fs::rename(folder.path().join(from), folder.path().join(to)).expect("a rename");
}

#[track_caller]
fn check_saved_once(designer: &mut Designer, folder: &TempDir, [from, to]: [&str; 2], text: &str) {
    designer.press_with(Modifiers::COMMAND, Key::S);
    wait_for(designer, "Saved 1 file");
    assert!(!folder.path().join(from).exists() && !designer.texts().contains_key(from));
    assert_eq!(fs::read_to_string(folder.path().join(to)).expect("the file"), text);
}

#[test]
fn edits_follow_a_scene_to_another_folder_or_name() {
    let changed = SUPPER_TEXT.replace("Thanks.", "Ta.");
    for to in [MOVED, "scenes/dinner.ron"] {
        for text in [SUPPER_TEXT, &changed] {
            let (mut designer, folder) = edited();
            move_file(&folder, SUPPER, to, text);
            wait_for(&mut designer, &format!("{SUPPER} was moved to {to}"));
            designer.find("Says Stew.");
            check_saved_once(&mut designer, &folder, [SUPPER, to], &text.replace("Soup.", "Stew."));
        }
    }
}

#[test]
fn choosing_mine_keeps_one_scene() {
    let (mut designer, folder) = edited();
    move_file(&folder, SUPPER, MOVED, &SUPPER_TEXT.replace("Soup.", "Pie."));
    wait_for(&mut designer, "Mine: Stew.");
    designer.click("Mine: Stew.");
    designer.click("Merge");
    check_saved_once(
        &mut designer,
        &folder,
        [SUPPER, MOVED],
        &SUPPER_TEXT.replace("Soup.", "Stew."),
    );
}

#[test]
fn a_move_may_be_a_copy_and_a_later_deletion() {
    let (mut designer, folder) = edited();
    inn::write(folder.path(), MOVED, SUPPER_TEXT);
    designer.wait_until(|designer| designer.texts().contains_key(MOVED));
    fs::remove_file(folder.path().join(SUPPER)).unwrap();
    wait_for(&mut designer, "was moved to");
    check_saved_once(
        &mut designer,
        &folder,
        [SUPPER, MOVED],
        &SUPPER_TEXT.replace("Soup.", "Stew."),
    );
}

#[test]
fn saving_at_once_does_not_bring_the_old_file_back() {
    let (mut designer, folder) = edited();
    move_file(&folder, SUPPER, MOVED, SUPPER_TEXT);
    check_saved_once(
        &mut designer,
        &folder,
        [SUPPER, MOVED],
        &SUPPER_TEXT.replace("Soup.", "Stew."),
    );
}

#[test]
fn edits_follow_any_kind_of_file() {
    let (mut designer, folder) = inn::open();
    designer.click("Open character Local");
    designer.fill_in("Sneak", "70");
    let (text, to) = (designer.text_of(CHARACTER), "characters/villager.ron");
    move_file(&folder, CHARACTER, to, "Character()\n");
    wait_for(&mut designer, "was moved to");
    check_saved_once(&mut designer, &folder, [CHARACTER, to], &text);
}

#[test]
fn a_deleted_file_is_not_taken_for_another_that_is_new() {
    let (mut designer, folder) = edited();
    fs::remove_file(folder.path().join(SUPPER)).unwrap();
    move_file(&folder, EMPTY, "scenes/other.ron", "Scene()\n");
    wait_for(&mut designer, "On disk: Nothing");
    designer.wait_until(|designer| designer.texts().contains_key("scenes/other.ron"));
    assert_eq!(designer.text_of("scenes/other.ron"), "Scene()\n");
}

#[test]
fn a_change_on_disk_follows_a_scene_whose_id_was_changed_in_the_editor() {
    for (old, conflicts) in [("Thanks.", false), ("Soup.", true)] {
        let (mut designer, folder) = edited();
        designer.click("Open scene Supper");
        designer.command("Change id");
        designer.enter("dinner");
        crate::reloading::replace(&folder, SUPPER, &SUPPER_TEXT.replace(old, "Pie."));
        if conflicts {
            wait_for(&mut designer, "On disk: Pie.");
            designer.click("On disk: Pie.");
            designer.click("Merge");
        }
        designer.wait_until(|designer| designer.text_of("scenes/dinner.ron").contains("Pie."));
        assert_eq!(designer.text_of("scenes/dinner.ron").contains("Stew."), !conflicts);
        designer.press_with(Modifiers::COMMAND, Key::S);
        wait_for(&mut designer, "Saved 3 files");
        assert!(!folder.path().join(SUPPER).exists());
    }
}

fn typing() -> (Designer, TempDir) {
    let (mut designer, folder) = inn::open();
    designer.double_click("Says Soup.");
    designer.type_text(" Hot");
    (designer, folder)
}

#[test]
fn a_line_that_is_being_typed_follows_its_file() {
    for to in [MOVED, "scenes/dinner.ron"] {
        let (mut designer, folder) = typing();
        move_file(&folder, SUPPER, to, SUPPER_TEXT);
        designer.wait_until(|designer| designer.texts().contains_key(to));
        designer.enter(", please.");
        let text = SUPPER_TEXT.replace("Soup.", "Soup. Hot, please.");
        check_saved_once(&mut designer, &folder, [SUPPER, to], &text);
    }
}

#[test]
fn a_line_that_is_being_typed_outlives_its_card_and_its_file() {
    let without = SUPPER_TEXT.replace(r#"Dialogue(id: "soup", role: "guest", text: "Soup."),"#, "");
    for rest in [Some(&without), None] {
        let (mut designer, folder) = typing();
        match rest {
            Some(text) => crate::reloading::replace(&folder, SUPPER, text),
            None => fs::remove_file(folder.path().join(SUPPER)).unwrap(),
        }
        wait_for(&mut designer, "Choose…");
        designer.enter(", please.");
        designer.check_holds(SUPPER, "Soup. Hot, please.");
        wait_for(&mut designer, "On disk: Nothing");
    }
}

#[test]
fn a_new_line_that_is_being_typed_outlives_its_file() {
    let (mut designer, folder) = inn::open();
    designer.click("Guest in Pay");
    designer.type_text("Cider");
    fs::remove_file(folder.path().join(SUPPER)).unwrap();
    wait_for(&mut designer, "Choose…");
    designer.enter(", please.");
    designer.check_holds(SUPPER, r#"text: "Cider, please.""#);
    assert_eq!(designer.text_of(SUPPER).matches("Cider").count(), 1);
}

#[test]
fn a_file_that_has_left_the_project_is_said_to_be_gone() {
    let (mut designer, folder) = edited();
    fs::remove_file(folder.path().join(SUPPER)).unwrap();
    wait_for(&mut designer, "Choose…");
    designer.find("scenes/supper.ron was deleted from disk, but you have unsaved changes to it.");
    designer.find("Supper was deleted from disk");
}

#[test]
fn a_cell_that_is_being_typed_follows_its_file_or_outlives_it() {
    for path in [MOVED, SUPPER] {
        let (mut designer, folder) = inn::open();
        designer.press_with(Modifiers::COMMAND, Key::L);
        designer.wait_until(|designer| designer.sees("supper.soup in the original"));
        designer.click("supper.soup in the original");
        designer.press_with(Modifiers::COMMAND, Key::A);
        designer.type_text("Cider");
        if path == MOVED {
            move_file(&folder, SUPPER, MOVED, SUPPER_TEXT);
            designer.wait_until(|designer| designer.texts().contains_key(MOVED));
        } else {
            fs::remove_file(folder.path().join(SUPPER)).unwrap();
            wait_for(&mut designer, "Choose…");
        }
        designer.press(Key::Enter);
        designer.check_holds(path, r#"text: "Cider""#);
    }
}
