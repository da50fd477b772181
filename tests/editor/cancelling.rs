//! Escape cancels what was typed, and Undo brings it back. A field that is only visited writes nothing.

use egui::{Key, Modifiers, vec2};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::ground::Ground;
use crate::inn::{self, CHARACTER, PROJECT, QUEST, SUPPER, SUPPER_TEXT};
use crate::{film, reloading};

/// Types over what the open field holds.
#[track_caller]
fn check_undo_brings_back(designer: &mut Designer, typed: &str, path: &str, part: &str) {
    let before = designer.texts();
    designer.press_with(Modifiers::COMMAND, Key::A);
    designer.type_text(typed);
    designer.press(Key::Escape);
    assert_eq!(designer.texts(), before);
    designer.undo();
    designer.check_holds(path, part);
    designer.find("Undone: Cancel typing");
    designer.undo();
    assert_eq!(designer.texts(), before);
}

fn after(clicks: &[&str]) -> (Designer, TempDir) {
    let (mut designer, folder) = inn::open();
    clicks.iter().for_each(|label| designer.click(label));
    (designer, folder)
}

#[test]
fn a_line_or_a_name_on_the_board() {
    let (mut designer, _folder) = after(&["Guest in Pay"]);
    designer.press(Key::Enter);
    check_undo_brings_back(&mut designer, "Cider", SUPPER, r#"role: "guest", text: "Cider""#);
    for (label, part) in
        [("Says Soup.", r#"text: "Cider""#), ("Phase 2: Order", r#"name: "Cider""#)]
    {
        designer.double_click(label);
        check_undo_brings_back(&mut designer, "Cider", SUPPER, part);
    }
}

#[test]
fn the_name_of_a_file_a_variable_or_a_marker() {
    let (mut designer, _folder) = after(&["New quest"]);
    check_undo_brings_back(&mut designer, "Cider", "quests/cider.ron", "Cider");
    let (mut designer, _folder) = after(&["Variables", "Add a variable"]);
    check_undo_brings_back(&mut designer, "Cider", PROJECT, r#""cider": Number(0)"#);
    let (mut designer, _folder) = inn::open();
    let markers = [("Marker Table", vec2(4.0, 0.0)), ("Marker Hearth", vec2(4.0, 4.0))];
    Ground::between(&designer, markers).place(&mut designer, "marker", &[(2.0, 2.0)]);
    check_undo_brings_back(&mut designer, "Cider", "maps/inn.ron", r#"id: "cider""#);
}

#[test]
fn a_cell_of_the_lines_table() {
    let (mut designer, _folder) = inn::open();
    designer.press_with(Modifiers::COMMAND, Key::L);
    designer.click("supper.soup in the original");
    check_undo_brings_back(&mut designer, "Cider", SUPPER, r#"text: "Cider""#);
}

#[test]
fn a_subtitle_or_the_duration_on_the_timeline() {
    let (mut designer, _folder) = film::open();
    designer.click("Add to Subtitles");
    designer.click("Subtitle…");
    check_undo_brings_back(&mut designer, "Cider", film::TOAST, r#"text: "Cider""#);
    designer.click("Duration");
    check_undo_brings_back(&mut designer, "50", film::TOAST, "duration_ticks: 1000");
}

#[test]
fn a_field_of_the_inspector_that_is_set_at_the_end() {
    let (mut designer, _folder) = after(&["Open project Inn", "Language"]);
    check_undo_brings_back(&mut designer, "de", PROJECT, r#"language: "de""#);
    let (mut designer, _folder) = after(&["Open quest Debt", "Add to Stages", "Number"]);
    check_undo_brings_back(&mut designer, "15", QUEST, "number: 15");
}

#[test]
fn a_click_that_begins_something_else_keeps_what_was_typed() {
    let (mut designer, _folder) = after(&["Guest in Order"]);
    designer.type_text("Cider");
    designer.click("Add a phase");
    designer.check_holds(SUPPER, r#"text: "Cider""#);
    designer.press(Key::Escape);
    let markers = [("Marker Table", vec2(4.0, 0.0)), ("Marker Hearth", vec2(4.0, 4.0))];
    let ground = Ground::between(&designer, markers);
    ground.place(&mut designer, "marker", &[(2.0, 2.0)]);
    designer.type_text("Cider");
    ground.place(&mut designer, "wall", &[]);
    designer.check_holds("maps/inn.ron", r#"id: "cider""#);
}

#[test]
fn escape_with_nothing_typed_is_no_step() {
    let (mut designer, _folder) = inn::open();
    reloading::change_line(&mut designer, "Soup.", "Stew.");
    designer.double_click("Says Stew.");
    designer.press(Key::Escape);
    designer.check_undo("Change line", SUPPER, SUPPER_TEXT);
}

#[test]
fn the_correction_of_a_broken_file() {
    let ways_back: [fn(&mut Designer); 2] = [Designer::undo, |own| own.click("Fix…")];
    for way_back in ways_back {
        let (mut designer, folder) = inn::open();
        reloading::replace(&folder, SUPPER, &SUPPER_TEXT.replace("\"ada\"),", "\"ada\")"));
        reloading::wait_for(&mut designer, "a comma is missing");
        designer.click("Fix…");
        designer.type_text(",");
        designer.press(Key::Escape);
        assert!(!designer.sees("Save this text"));
        way_back(&mut designer);
        designer.find("The file has no errors now.");
    }
}

#[test]
fn an_automatic_value_stays_automatic_when_its_field_is_only_visited() {
    let ways_out: [fn(&mut Designer); 2] =
        [|own| own.press(Key::Escape), |own| own.click("Only if")];
    for (field, way_out) in ["Set Lasts", "Set Repeats after"]
        .into_iter()
        .flat_map(|own| ways_out.map(|way| (own, way)))
    {
        let (mut designer, _folder) = after(&["Says Soup.", field]);
        way_out(&mut designer);
        assert_eq!(designer.text_of(SUPPER), SUPPER_TEXT);
        designer.find(field);
    }
    let (mut designer, _folder) = after(&["Open character Local", "Add to Routine"]);
    let before = designer.text_of(CHARACTER);
    for field in ["Set Hours", "Set Colour"] {
        designer.click(field);
        designer.press(Key::Escape);
        assert_eq!(designer.text_of(CHARACTER), before);
    }
}

#[test]
fn an_automatic_value_is_fixed_by_typing_or_by_accepting_it() {
    let (mut designer, _folder) = after(&["Says Soup.", "Set Lasts"]);
    designer.enter("3.5");
    designer.check_holds(SUPPER, r#"text: "Soup.", seconds: 3.5"#);
    designer.check_undo("Change “Lasts”", SUPPER, SUPPER_TEXT);
    designer.click("Set Lasts");
    designer.press(Key::Enter);
    designer.check_holds(SUPPER, r#"text: "Soup.", seconds: 1.5"#);
    designer.click("Set Repeats after");
    designer.click("Accept Repeats after");
    designer.check_holds(SUPPER, "repeat: (2, 4)");
}

#[test]
fn escape_leaves_a_value_automatic_though_a_number_was_typed() {
    for (field, part) in [("Set Lasts", "seconds: 3"), ("Set Repeats after", "repeat: (3, 4)")] {
        let (mut designer, _folder) = after(&["Says Soup.", field]);
        check_undo_brings_back(&mut designer, "3", SUPPER, part);
    }
}
