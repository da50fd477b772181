//! With no pointer at all.

use egui::os::OperatingSystem;
use egui::{Key, Modifiers};

use crate::inn::{self, SUPPER, SUPPER_TEXT, check_step};

#[test]
fn alt_and_arrows_move_and_stretch_cards() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Soup.");
    for (modifiers, key, step, expected) in [
        (Modifiers::ALT, Key::ArrowRight, "Move card", "order: | pay: host thanks, guest soup"),
        (Modifiers::ALT, Key::ArrowUp, "Move card", "order: host soup | pay: host thanks"),
        (
            Modifiers::ALT | Modifiers::SHIFT,
            Key::ArrowRight,
            "Stretch card",
            "order: guest soup..pay | pay: host thanks",
        ),
    ] {
        designer.press_with(modifiers, key);
        check_step(
            &mut designer,
            step,
            &format!("greet: host welcome, guest enter..order | {expected}"),
        );
    }
    designer.command("About");
    designer.press_with(Modifiers::ALT, Key::ArrowRight);
    assert_eq!(designer.text_of(SUPPER), SUPPER_TEXT, "nothing moves behind a dialog");
}

#[test]
fn alt_and_arrows_reorder_phases_and_roles() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Order");
    designer.press_with(Modifiers::ALT, Key::ArrowRight);
    check_step(
        &mut designer,
        "Move phase",
        "greet: host welcome, guest enter | pay: host thanks | order: guest soup",
    );
    designer.go_to("Host");
    designer.press_with(Modifiers::ALT, Key::ArrowUp);
    designer.press_with(Modifiers::ALT, Key::ArrowDown);
    designer.check_undo("Move role", SUPPER, SUPPER_TEXT);
}

#[test]
fn arrows_select_what_they_reach_and_enter_edits_it() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Welcome.");
    assert_eq!(designer.focused(), "Says Welcome.");
    designer.press(Key::ArrowUp);
    assert_eq!(designer.focused(), "Phase 1: Greet");
    assert!(designer.sees("greet"), "the inspector shows the phase");
    designer.press(Key::Enter);
    designer.enter("Arrive");
    assert_eq!(designer.focused(), "Phase 1: Arrive");
}

#[test]
fn shift_f10_opens_the_menu_of_a_cell() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Welcome.");
    designer.press(Key::ArrowRight);
    assert_eq!(designer.focused(), "Host in Order");
    designer.press_with(Modifiers::SHIFT, Key::F10);
    assert_eq!(designer.focused(), "Line");
    designer.press(Key::ArrowDown);
    assert_eq!(designer.focused(), "Choice");
    designer.press(Key::ArrowDown);
    designer.press(Key::Enter);
    designer.enter("hearth");
    designer.check_holds(SUPPER, r#"role: "host", package: Travel(to: "inn.hearth")"#);
}

#[test]
fn a_scene_is_written_from_nothing() {
    let (mut designer, _folder) = inn::open();
    designer.press_with(Modifiers::COMMAND, Key::N);
    designer.enter("Dawn");
    assert_eq!(designer.focused(), "Add a role");
    designer.press(Key::Enter);
    designer.enter("Ada");
    designer.press(Key::ArrowRight);
    designer.enter("Up!");
    assert_eq!(inn::outline(&designer, "dawn"), "up: ada ada_up");
}

#[test]
fn backspace_deletes_on_a_mac_alone() {
    let (mut designer, _folder) = inn::open();
    designer.click("Says Soup.");
    for (system, stays) in [(OperatingSystem::Nix, true), (OperatingSystem::Mac, false)] {
        designer.harness.ctx.set_os(system);
        designer.press(Key::Backspace);
        assert_eq!(designer.sees("Says Soup."), stays);
    }
}

#[test]
fn no_file_is_named_as_a_device_of_windows() {
    let (mut designer, _folder) = inn::open();
    designer.press_with(Modifiers::COMMAND, Key::N);
    designer.enter("Con");
    let files = Vec::from_iter(designer.project().files().map(|file| file.id()));
    assert!(files.iter().any(|id| id.starts_with("con_2")) && !files.contains(&"con"), "{files:?}");
}

#[test]
fn resetting_the_layout_keeps_a_scene_that_was_behind_another_view() {
    let (mut designer, _folder) = inn::open();
    designer.command("Lines and");
    assert!(!designer.sees("Says Soup."));
    designer.command("Reset the layout");
    designer.find("Says Soup.");
}

#[test]
fn help_opens_the_page_of_the_view_at_hand() {
    let (mut designer, _folder) = inn::open();
    designer.click("Says Soup.");
    designer.press(Key::F1);
    designer.find("The board");
    designer.command("Console");
    designer.press(Key::F1);
    designer.press(Key::F1);
    designer.find("The language");
    designer.click("Contents");
    designer.click("a first scene");
    designer.find("A first scene in ten minutes");
    designer.click("Back");
    designer.find("The manual");
}

#[test]
fn a_view_has_the_window_to_itself_until_another_is_needed() {
    let (mut designer, _folder) = inn::open();
    designer.click("Says Soup.");
    designer.press_with(Modifiers::SHIFT, Key::F11);
    assert!(
        designer.sees("Says Soup.") && designer.sees("Inspector") && !designer.sees("Actor Ada")
    );
    designer.press(Key::Space);
    designer.find("Actor Ada");
}

#[test]
fn ctrl_and_plus_enlarges_wherever_the_keyboard_has_its_plus() {
    let (mut designer, _folder) = inn::open();
    let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
    for (modifiers, key, zoom) in [
        (Modifiers::COMMAND, Key::Plus, 1.1),
        (shifted, Key::Plus, 1.2),
        (Modifiers::COMMAND, Key::Equals, 1.3),
        (shifted, Key::Equals, 1.4),
        (Modifiers::COMMAND, Key::Minus, 1.3),
        (shifted, Key::Num0, 1.0),
    ] {
        designer.press_with(modifiers, key);
        assert_eq!(designer.harness.ctx.zoom_factor(), zoom, "{modifiers:?} {key:?}");
    }
}
