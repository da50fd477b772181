//! A window that ends with unsaved work. Dropping the editor is what a crash comes to.

use std::path::Path;

use egui::{Key, Modifiers};
use greenroom::editor::{Editor, Preferences};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, SUPPER, SUPPER_TEXT};
use crate::reloading::{change_line, replace, wait_for};

const OFFER: &str = "Recover unsaved work?";

fn crashed() -> TempDir {
    let (mut designer, folder) = inn::open();
    change_line(&mut designer, "Soup.", "Stew.");
    folder
}

fn offered(folder: &TempDir) -> Designer {
    let mut designer = Designer::opening(folder.path());
    wait_for(&mut designer, OFFER);
    designer
}

fn kept_in(project: &Path) -> usize {
    let entries = project.join(".greenroom/recovery").read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().extension().is_some_and(|end| end == "ron")).count()
}

#[test]
fn work_is_offered_until_it_is_taken_and_merges_with_the_disk() {
    let folder = crashed();
    offered(&folder).click("Later");
    let theirs = SUPPER_TEXT.replace("Thanks.", "Ta.");
    replace(&folder, SUPPER, &theirs);
    let mut designer = offered(&folder);
    designer.press(Key::Escape);
    designer.click("Recover…");
    designer.click("Recover");
    assert!(
        designer.sees("Says Stew.") && designer.sees("Says Ta.") && designer.sees("1 unsaved file")
    );
    designer.check_undo("Recover unsaved work", SUPPER, &theirs);
}

#[test]
fn recovered_work_that_conflicts_asks() {
    let folder = crashed();
    replace(&folder, SUPPER, &SUPPER_TEXT.replace("Soup.", "Pie."));
    let mut designer = offered(&folder);
    designer.click("Recover");
    wait_for(&mut designer, "On disk: Pie.");
    assert!(designer.sees("Mine: Stew."));
}

#[test]
fn nothing_is_left_by_saving_or_by_choosing_to_discard() {
    let ways: [fn(&mut Designer); 4] = [
        |designer| designer.click("Discard changes"),
        |designer| {
            designer.click("Recover");
            designer.press_with(Modifiers::COMMAND, Key::S);
        },
        |designer| {
            designer.click("Recover");
            designer.command("Quit");
            designer.click("Discard changes");
        },
        |designer| {
            designer.click("Recover");
            designer.command("Open the demo");
            designer.click("Discard changes");
        },
    ];
    for way in ways {
        let folder = crashed();
        assert_eq!(kept_in(folder.path()), 1);
        way(&mut offered(&folder));
        assert_eq!(kept_in(folder.path()), 0);
    }
}

#[test]
fn work_is_kept_while_the_window_is_open_and_a_second_window_leaves_it() {
    let (mut first, folder) = inn::open();
    change_line(&mut first, "Soup.", "Stew.");
    first.wait_until(|_| kept_in(folder.path()) == 1);
    let mut second = Designer::opening(folder.path());
    second.command("Quit");
    assert!(second.has_closed);
    drop((second, first));
    offered(&folder).click("Recover");
}

#[test]
fn work_on_the_demo_is_kept_too() {
    let home = tempfile::tempdir().unwrap();
    let demo =
        || Designer::at(Editor::resume(Preferences::load(home.path().join("preferences.ron"))));
    let mut designer = demo();
    designer.press_with(Modifiers::COMMAND, Key::N);
    designer.enter("Ambush");
    drop(designer);
    let mut designer = demo();
    wait_for(&mut designer, "scenes/ambush.ron is new");
    designer.click("Recover");
    assert!(designer.sees("Open scene Ambush"));
}

/// Leaves the folder as a save does that is killed after the first of its two new quests.
fn interrupt_a_save(folder: &std::path::Path) {
    let step =
        |id| format!("(file: \"quests/{id}.ron\", old: None, new: Some(7), moved_from: None)");
    let plan = format!("(name: \"save\", steps: [{}, {}])", step("first"), step("second"));
    for (file, text) in
        [("plan.ron", &*plan), ("versions", "Quest()Quest()"), ("progress", "\x01\0")]
    {
        inn::write(folder, &format!(".greenroom/journal/{file}"), text);
    }
    inn::write(folder, "quests/first.ron", "Quest()");
}

#[test]
fn an_interrupted_save_is_finished_on_opening_or_by_the_next_save() {
    const TOLD: &str = "An interrupted change (save) is now finished.";
    let folder = inn::folder();
    interrupt_a_save(folder.path());
    let mut designer = Designer::opening(folder.path());
    assert!(designer.sees("Open quest Second") && designer.sees(TOLD));
    designer.click("Dismiss");
    assert!(!designer.sees(TOLD));

    let (mut designer, folder) = inn::open();
    interrupt_a_save(folder.path());
    designer.press_with(egui::Modifiers::COMMAND, egui::Key::S);
    designer.wait_until(|designer| designer.sees("Open quest Second") && designer.sees(TOLD));
}
