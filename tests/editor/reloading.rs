//! Other programs, and other windows, change the project while it is open.

use std::fs;
use std::sync::mpsc;

use egui::{Key, Modifiers, PointerButton, vec2};
use tempfile::TempDir;

use crate::designer::{Designer, PATIENCE};
use crate::inn::{self, EMPTY, SUPPER, SUPPER_TEXT};

pub fn change_line(designer: &mut Designer, old: &str, new: &str) {
    designer.click(&format!("Says {old}"));
    designer.press(Key::Enter);
    designer.press_with(Modifiers::COMMAND, Key::A);
    designer.enter(new);
}

/// By rename, so that however slow the machine, no half of it is ever seen.
pub fn replace(folder: &TempDir, file: &str, text: &str) {
    inn::write(folder.path(), ".draft", text);
    fs::rename(folder.path().join(".draft"), folder.path().join(file)).expect("a rename");
}

fn on_disk(folder: &TempDir) -> String {
    fs::read_to_string(folder.path().join(SUPPER)).expect("the scene")
}

#[track_caller]
pub fn wait_for(designer: &mut Designer, part: &str) {
    designer.wait_until(|designer| designer.sees_part(part));
    designer.settle();
}

fn save(designer: &mut Designer) {
    designer.press_with(Modifiers::COMMAND, Key::S);
}

/// Whether the run is of a scene with these words in it.
fn plays(designer: &Designer, words: &str) -> bool {
    let mut files = designer.harness.state().run().expect("a run").project().files();
    files.any(|file| file.document().is_some_and(|document| document.text().contains(words)))
}

#[test]
fn a_change_on_disk_joins_an_unsaved_edit_and_the_run_replays_to_the_same_moment() {
    let (mut designer, folder) = inn::open();
    change_line(&mut designer, "Soup.", "Stew.");
    designer.click("Play scene Supper");
    designer.wait(0.5);
    designer.press(Key::Space);
    designer.click("Says Stew.");
    let now = |designer: &Designer| designer.harness.state().run().unwrap().simulation().now();
    let paused_at = now(&designer);
    replace(&folder, SUPPER, &SUPPER_TEXT.replace("Welcome.", "Come in."));
    designer.wait_until(|designer| plays(designer, "Come in."));
    designer.settle();
    assert!(plays(&designer, "Stew.") && now(&designer) == paused_at);
    assert!(designer.sees("Says Come in.") && designer.sees_part("kept your unsaved changes"));
    designer.press(Key::Delete);
    assert!(!designer.sees("Says Stew."), "the selection was lost");
    designer.undo();
    designer.check_undo("Reload scenes/supper.ron", SUPPER, &SUPPER_TEXT.replace("Soup.", "Stew."));
}

#[test]
fn an_idle_editor_is_woken_by_a_change_and_comes_to_rest_again() {
    let (mut designer, folder) = inn::open();
    let (wake, wakes) = mpsc::channel();
    designer.harness.ctx.set_request_repaint_callback(move |_| _ = wake.send(()));
    let is_at_rest = |designer: &Designer| !designer.harness.ctx.has_requested_repaint();
    for line in ["Stew.", "Pie."] {
        replace(&folder, SUPPER, &SUPPER_TEXT.replace("Soup.", line));
        while !designer.sees(&format!("Says {line}")) {
            while is_at_rest(&designer) {
                wakes.recv_timeout(PATIENCE).expect("a call to repaint");
            }
            designer.frame([]);
        }
        designer.wait_until(is_at_rest);
    }
}

#[test]
fn a_drag_goes_on_with_what_it_took_hold_of() {
    let (mut designer, folder) = inn::open();
    let (from, first) = (designer.rect("Phase 3: Pay").center(), designer.rect("Phase 1: Greet"));
    let to = first.left_center() + vec2(8.0, 0.0);
    designer.carry(from, to);
    replace(&folder, SUPPER, &SUPPER_TEXT.replace("phases: [", "phases: [Phase(id: \"knock\"),"));
    wait_for(&mut designer, "Phase 1: Knock");
    designer.button(to, PointerButton::Primary, false);
    designer.settle();
    assert!(inn::outline(&designer, "supper").starts_with("pay: host thanks | knock:"));
}

#[test]
fn files_come_and_go() {
    let (mut designer, folder) = inn::open();
    fs::rename(folder.path().join(SUPPER), folder.path().join("scenes/lunch.ron")).unwrap();
    designer
        .wait_until(|designer| designer.sees("Open scene Lunch") && !designer.sees("Says Soup."));
    assert!(!designer.sees_part("unsaved"));
}

#[test]
fn only_a_real_conflict_asks_and_each_is_chosen_alone() {
    let (mut designer, folder) = inn::open();
    change_line(&mut designer, "Soup.", "Stew.");
    change_line(&mut designer, "Thanks.", "Bless you.");
    let theirs =
        SUPPER_TEXT.replace("Soup.", "Pie.").replace("Thanks.", "Ta.").replace("Warmly", "Coldly");
    replace(&folder, SUPPER, &theirs);
    wait_for(&mut designer, "Supper was also changed on disk");
    designer.press(Key::Enter);
    designer.click("Later");
    assert!(designer.sees("Says Stew.") && !designer.sees("Merge"));
    designer.click("Choose…");
    assert!(designer.sees("On disk: Pie.") && designer.sees("Mine: Bless you."));
    for label in ["Mine: Stew.", "Merge", "On disk: Ta.", "Merge"] {
        designer.click(label);
    }
    assert_eq!(designer.text_of(SUPPER), theirs.replace("Pie.", "Stew."));
    assert!(on_disk(&folder) == theirs && !designer.sees("Choose…"));
}

#[test]
fn saving_to_quit_merges_first_and_then_goes_on() {
    let (mut designer, folder) = inn::open();
    change_line(&mut designer, "Soup.", "Stew.");
    designer.command("Quit");
    replace(&folder, SUPPER, &SUPPER_TEXT.replace("Soup.", "Pie.").replace("Thanks.", "Ta."));
    designer.click("Save");
    wait_for(&mut designer, "Mine: Stew.");
    assert!(!designer.has_closed && on_disk(&folder).contains("Pie."));
    designer.click("Mine: Stew.");
    designer.click("Merge");
    designer.wait_until(|designer| designer.has_closed);
    assert_eq!(on_disk(&folder), SUPPER_TEXT.replace("Soup.", "Stew.").replace("Thanks.", "Ta."));
}

#[test]
fn two_windows_keep_each_others_work() {
    let (mut first, folder) = inn::open();
    let mut second = Designer::opening(folder.path());
    change_line(&mut first, "Soup.", "Stew.");
    change_line(&mut second, "Thanks.", "Ta.");
    save(&mut first);
    save(&mut second);
    second.wait_until(|designer| !designer.sees("1 unsaved file"));
    wait_for(&mut first, "Says Ta.");
    assert_eq!(on_disk(&folder), SUPPER_TEXT.replace("Soup.", "Stew.").replace("Thanks.", "Ta."));
}

#[test]
fn a_broken_file_plays_on_is_not_saved_over_and_can_be_fixed() {
    let (mut designer, folder) = inn::open();
    change_line(&mut designer, "Soup.", "Stew.");
    let broken = SUPPER_TEXT.replace("\"ada\"),", "\"ada\")").replace("Thanks.", "Ta.");
    replace(&folder, SUPPER, &broken);
    wait_for(&mut designer, "last good version is in use. Line 3: a comma is missing");
    designer.click("Play scene Supper");
    assert!(plays(&designer, "Stew.") && designer.sees("1 error"));
    save(&mut designer);
    wait_for(&mut designer, "is broken on disk, so it was not saved over");
    designer.click("Keep editing");
    designer.click("Fix…");
    designer.click("Save this text");
    assert_eq!(on_disk(&folder), broken);
    designer.click("Cancel");
    designer.click("Fix…");
    designer.type_text(",");
    designer.click("Save this text");
    wait_for(&mut designer, "Says Ta.");
    assert!(designer.sees("Says Stew.") && designer.sees("No problems"));
}

#[test]
fn a_file_that_was_emptied_can_be_put_back() {
    let (mut designer, folder) = inn::open();
    replace(&folder, SUPPER, "");
    wait_for(&mut designer, "the file is empty");
    for label in ["Fix…", "Restore the missing end of the file", "Save this text"] {
        designer.click(label);
    }
    assert_eq!(on_disk(&folder), SUPPER_TEXT);
    wait_for(&mut designer, "No problems");
}

#[test]
fn a_scene_that_can_no_longer_play_leaves_the_run_as_it_was() {
    let (mut designer, folder) = inn::open();
    designer.click("Play scene Supper");
    let now = |designer: &Designer| designer.harness.state().run().unwrap().simulation().now();
    designer.press(Key::Space);
    replace(&folder, SUPPER, &SUPPER_TEXT.replace("gold >=", "glod >="));
    wait_for(&mut designer, "1 error");
    let paused_at = now(&designer);
    designer.press(Key::Space);
    designer.wait_until(|designer| now(designer) > paused_at);
    assert!(!plays(&designer, "glod"));
}

#[test]
fn a_script_that_does_not_compile_is_held_back_too() {
    let (folder, script) = (inn::folder(), "scripts/pan.rhai");
    inn::write(folder.path(), script, "fn camera(frame) { frame.camera }");
    let mut designer = Designer::opening(folder.path());
    replace(&folder, script, "// New.\nfn camera(frame) { frame.");
    replace(&folder, EMPTY, "Scene(name: \"Full\")");
    wait_for(
        &mut designer,
        "pan.rhai is broken on disk, so its last good version is in use. Line 2",
    );
    wait_for(&mut designer, "Open scene Full");
    assert!(!designer.text_of(script).contains("New"));
}

#[test]
fn a_line_that_is_open_for_typing_does_not_undo_a_change_on_disk_in_silence() {
    for (typed, expected) in [("", "Says Pie."), (" Hot.", "Says Soup. Hot.")] {
        let (mut designer, folder) = inn::open();
        designer.double_click("Says Soup.");
        replace(&folder, SUPPER, &SUPPER_TEXT.replace("Soup.", "Pie."));
        wait_for(&mut designer, "Says Pie.");
        designer.press(Key::End);
        designer.enter(typed);
        assert!(designer.sees(expected));
        assert_eq!(designer.sees_part("changed on disk to “Pie.”"), !typed.is_empty());
    }
}

#[test]
fn the_board_stays_scrolled() {
    let (folder, phases) = (inn::folder(), (0..30).map(|n| format!("Phase(id: \"p{n}\"),")));
    let long = SUPPER_TEXT.replace("phases: [", &format!("phases: [{}", String::from_iter(phases)));
    inn::write(folder.path(), SUPPER, &long);
    let mut designer = Designer::opening(folder.path());
    designer.go_to("Pay");
    designer.wait(1.0);
    let place = designer.rect("Says Thanks.");
    replace(&folder, SUPPER, &long.replace("Thanks.", "Ta."));
    wait_for(&mut designer, "Says Ta.");
    designer.wait(1.0);
    assert!(designer.rect("Says Ta.") == place && !designer.sees("Phase 1: P0"));
}
