//! Getting about by keys: between views, in menus, and down long lists.

use egui::{Key, Modifiers};

use crate::designer::{Designer, key_event};
use crate::inn::{self, SUPPER};

#[test]
fn f6_goes_round_the_views_and_comes_back_to_the_card() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Soup.");
    let mut stops = Vec::new();
    for _ in 0..5 {
        designer.press(Key::F6);
        stops.push(designer.focused());
    }
    assert_eq!(stops[4], "Says Soup.", "{stops:?}");
    stops.dedup();
    assert_eq!(stops.len(), 5);
    designer.press(Key::F6);
    designer.press_with(Modifiers::SHIFT, Key::F6);
    assert_eq!(designer.focused(), "Says Soup.");
}

#[test]
fn an_empty_view_gives_the_focus_to_its_hint() {
    let (mut designer, _folder) = inn::open();
    designer.command("Transcript");
    assert!(
        designer.find("Press Play, or Space. What is said and done will show here.").is_focused()
    );
}

#[test]
fn going_to_a_name_that_the_project_shares_with_its_map_opens_the_map() {
    let mut designer = Designer::with_the_demo();
    designer.go_to("The marsh");
    assert!(!designer.sees("Map of Tollgate"));
    designer.go_to("Tollgate");
    assert!(designer.sees("Map of Tollgate"));
}

#[test]
fn f6_passes_through_the_map_and_keeps_the_selection() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Soup.");
    designer.press(Key::F6);
    assert_eq!(designer.focused(), "Map of Inn");
    assert!(designer.sees("Role: Guest"));
    tab_to(&mut designer, "Marker Table", 2);
    assert!(!designer.sees("Role: Guest"));
}

#[test]
fn f6_enters_a_map_at_what_is_selected_and_not_where_tab_last_was() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Soup.");
    designer.press(Key::F6);
    tab_to(&mut designer, "Marker Table", 2);
    designer.click("Actor Ben");
    designer.press_with(Modifiers::COMMAND, Key::I);
    (0..2).for_each(|_| designer.press_with(Modifiers::SHIFT, Key::F6));
    assert_eq!(designer.focused(), "Actor Ben");

    designer.go_to("Soup.");
    designer.press(Key::F6);
    assert_eq!(designer.focused(), "Map of Inn");
}

#[test]
fn enter_on_a_map_is_no_click_on_its_ground() {
    let (mut designer, _folder) = inn::open();
    let before = designer.texts();
    designer.go_to("Soup.");
    designer.press(Key::F6);
    designer.press(Key::Enter);
    assert!(designer.sees("Role: Guest"));

    designer.click("Place: light");
    designer.go_to("Soup.");
    designer.harness.hover_at(designer.rect("Map of Inn").center());
    designer.press(Key::F6);
    designer.press(Key::Enter);
    assert_eq!((designer.focused().as_str(), designer.texts()), ("Map of Inn", before));
}

#[test]
fn the_players_keys_are_not_typed_into_the_cell_that_had_the_focus() {
    let mut designer = Designer::with_the_demo();
    designer.go_to("Hold there");
    designer.press(Key::ArrowRight);
    let before = designer.texts();
    designer.press_with(Modifiers::COMMAND, Key::B);
    designer.enter("dddd");
    assert_eq!(designer.texts(), before);
}

#[test]
fn the_inspector_is_one_key_from_a_card() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Soup.");
    designer.press_with(Modifiers::COMMAND, Key::I);
    tab_to(&mut designer, "Turns to face", 14);
    designer.press(Key::Enter);
    designer.check_holds(SUPPER, r#"text: "Soup.", face: true"#);
}

#[test]
fn a_view_that_is_asked_for_has_the_focus_and_scrolls_after_it() {
    let mut designer = Designer::with_the_demo();
    designer.press_with(Modifiers::COMMAND, Key::Comma);
    let top = designer.rect(&designer.focused()).top();
    let mut lowest = top;
    for _ in 0..30 {
        designer.press(Key::Tab);
        designer.settle();
        lowest = lowest.max(designer.rect(&designer.focused()).bottom());
    }
    assert!(top > designer.rect("File").bottom() && lowest > top + 200.0);
    assert!(lowest < designer.rect("Transcript").top(), "{lowest}");
}

#[test]
fn the_keys_stay_in_a_menu_until_it_is_answered() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Soup.");
    designer.press_with(Modifiers::SHIFT, Key::F10);
    designer.press(Key::Escape);
    assert_eq!(designer.focused(), "Says Soup.");
    designer.press_with(Modifiers::SHIFT, Key::F10);
    let first = designer.focused();
    (0..2).for_each(|_| designer.press(Key::ArrowUp));
    (0..2).for_each(|_| designer.press(Key::ArrowDown));
    assert_eq!(designer.focused(), first);
    designer.press(Key::ArrowUp);
    assert_eq!(designer.focused(), "Delete");
    designer.press(Key::Enter);
    assert!(!designer.sees("Says Soup.") && !designer.sees("Duplicate"));
}

#[test]
fn a_menu_within_a_menu_is_walked_too() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Welcome.");
    designer.press(Key::ArrowRight);
    designer.press_with(Modifiers::SHIFT, Key::F10);
    [Key::ArrowDown, Key::ArrowDown, Key::ArrowDown, Key::Enter, Key::ArrowUp, Key::Enter]
        .into_iter()
        .for_each(|key| designer.press(key));
    designer.check_holds(SUPPER, r#"role: "host", package: Custom("#);
    assert!(!designer.sees("Walk"));
}

#[test]
fn a_choice_leads_on_to_its_condition() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Order");
    designer.press_with(Modifiers::COMMAND, Key::I);
    tab_to(&mut designer, "Ends: When its actions finish", 14);
    designer.press(Key::Enter);
    (0..2).for_each(|_| designer.press(Key::ArrowDown));
    designer.press(Key::Enter);
    designer.enter("1 < 2");
    designer.check_holds(SUPPER, r#"ends: When("1 < 2")"#);

    designer.click("Ends: Only when…");
    designer.click("When its actions finish, or when…");
    designer.type_text(" ");
    designer.check_holds(SUPPER, r#"ends: ActionsDoneOr("1 < 2")"#);
}

#[test]
fn going_back_to_a_control_that_has_just_gone_is_no_harm() {
    let (mut designer, _folder) = inn::open();
    designer.go_to("Soup.");
    designer.press_with(Modifiers::COMMAND, Key::I);
    let key = |modifiers, key| [true, false].map(|down| key_event(modifiers, key, down));
    designer.frame([Key::Delete, Key::F6, Key::F6].map(|own| key(Modifiers::NONE, own)).concat());
    designer.settle();
    assert!(!designer.sees("Says Soup."));
}

#[test]
fn a_node_of_the_story_is_selected_and_has_its_menu() {
    let mut designer = Designer::with_the_demo();
    designer.command("Story graph");
    tab_to(&mut designer, "Node Fresh bread", 40);
    designer.press_with(Modifiers::SHIFT, Key::F10);
    assert!(designer.sees("Duplicate"));
}

#[test]
fn a_subtitle_is_gone_to_and_a_scene_comes_before_its_quest() {
    let mut designer = Designer::with_the_demo();
    designer.go_to("Raise the bar");
    assert!(designer.sees("Playhead"));
    designer.go_to("The toll");
    assert!(designer.sees("Phase 2: Haggle"));
}

#[track_caller]
fn tab_to(designer: &mut Designer, label: &str, most: usize) {
    let mut stops = vec![designer.focused()];
    while designer.focused() != label {
        assert!(stops.len() < most, "{stops:?}");
        designer.press(Key::Tab);
        stops.push(designer.focused());
    }
}
