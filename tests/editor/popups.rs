//! Tooltips and menus.

use egui::{Event, Key, Modifiers};

use crate::designer::{Designer, key_event};
use crate::{film, ground, inn};

#[test]
fn a_tooltip_goes_with_the_pointer_from_one_widget_to_the_next() {
    const BREAKPOINTS: &str = "Breakpoints";
    const SEED: &str = "The same seed gives the same run. A new seed applies from the next Play.";
    let mut designer = Designer::with_the_demo();
    let [seed, breakpoints] = ["Seed", BREAKPOINTS].map(|label| designer.rect(label).center());
    for (place, is_seed) in [(seed, true), (breakpoints, false), (seed, true)] {
        designer.harness.hover_at(place);
        designer.wait(1.0);
        assert_eq!(designer.sees(SEED), is_seed);
    }
}

#[test]
fn a_menu_is_as_wide_as_its_entries_whatever_was_selected_before() {
    let (mut designer, _folder) = inn::open();
    designer.right_click("Says Soup.");
    let height = |label| {
        let entry = designer.labels().into_iter().find(|own| own.starts_with(label));
        designer.rect(&entry.unwrap()).height()
    };
    assert_eq!(height("Set or clear a breakpoint"), height("Duplicate"));
}

#[test]
fn a_cut_name_and_a_greyed_icon_have_tooltips() {
    const NAME: &str = "The night that the inn ran out of soup, and what came of it";
    let folder = inn::folder();
    inn::write(folder.path(), "scenes/night.ron", &format!("Scene(name: {NAME:?})"));
    let mut designer = Designer::opening(folder.path());
    for (label, tip) in [(&*format!("Open scene {NAME}"), NAME), ("Stop", "Stop (Shift+Space)")] {
        assert!(!designer.sees(tip));
        designer.harness.hover_at(designer.rect(label).center());
        designer.wait(1.5);
        designer.find(tip);
    }
}

#[test]
fn keys_that_are_typed_in_a_dropdown_are_no_shortcuts() {
    for opener in ["Easing: Linear", "Add to Camera", "Edit", "Overlays", "Breakpoints"] {
        let (mut designer, _folder) = film::open();
        film::seek(&mut designer, 40.0);
        designer.click(film::THERE);
        designer.click(opener);
        // First all at once, before a key has moved the focus into the menu.
        let keys = [Key::End, Key::S, Key::I, Key::O, Key::Period, Key::Space, Key::Delete];
        designer.frame(keys.map(|key| key_event(Modifiers::NONE, key, true)));
        designer.frame(keys.map(|key| key_event(Modifiers::NONE, key, false)));
        keys.into_iter().for_each(|key| designer.press(key));
        designer.press_with(Modifiers::ALT, Key::ArrowRight);
        designer.press(Key::Escape);
        assert_eq!(designer.text_of(film::TOAST), film::TOAST_TEXT, "in {opener}");
        assert_eq!(designer.find("Playhead").value().unwrap(), "2 s", "in {opener}");
        assert!(!designer.sees("Start of the loop"), "in {opener}");
        designer.press(Key::Period);
        assert_eq!(designer.find("Playhead").value().unwrap(), "2.05 s", "after {opener}");
    }
}

#[test]
fn a_letter_in_the_menu_of_a_cell_begins_no_line() {
    let (mut designer, _folder) = inn::open();
    designer.right_click("Host in Order");
    designer.frame([key_event(Modifiers::NONE, Key::W, true), Event::Text("w".to_owned())]);
    designer.settle();
    assert!(!designer.harness.ctx.text_edit_focused());
    assert_eq!(designer.text_of(inn::SUPPER), inn::SUPPER_TEXT);
}

#[test]
fn a_menu_keeps_its_keys_from_the_map() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, ground) = ground::new_project(home.path());
    ground.place(&mut designer, "wall", &[(16.0, 12.0), (16.0, 9.0)]);
    designer.click("Edit");
    designer.press(Key::Escape);
    designer.press(Key::Enter);
    designer.check_holds("maps/square.ron", "points: [(16, 12), (16, 9)]");

    designer.click("Take or release control of the player");
    designer.click("Edit");
    designer.press(Key::C);
    let world = designer.harness.state().run().unwrap().simulation().world();
    assert!(!world.player().unwrap().1.sneaking);
}

#[test]
fn typing_in_a_dropdown_goes_to_the_entry_that_begins_so() {
    let (mut designer, _folder) = film::open();
    designer.click(film::THERE);
    designer.click("Easing: Linear");
    for (key, letter) in [(Key::S, "s"), (Key::M, "m"), (Key::O, "o")] {
        designer.frame([key_event(Modifiers::NONE, key, true), Event::Text(letter.to_owned())]);
    }
    designer.press(Key::Enter);
    designer.check_holds(film::TOAST, r#"to: "inn.hearth", easing: Smooth)"#);
}
