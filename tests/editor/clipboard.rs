//! Copying, deleting and renaming, which every view shares.

use egui::{Event, Key, Modifiers};

use crate::inn::{self, EMPTY, PROJECT, SUPPER, SUPPER_TEXT, check_step, outline};

#[test]
fn a_card_is_pasted_into_a_cell_a_new_phase_and_an_empty_scene() {
    let (mut designer, _folder) = inn::open();
    designer.click("Says Welcome.");
    designer.send(Event::Copy);
    for (cell, end) in [
        ("Guest in Pay", ", guest welcome_2"),
        ("Guest in a new phase", " | phase: guest welcome_2"),
    ] {
        designer.click(cell);
        designer.paste();
        assert!(outline(&designer, "supper").ends_with(&format!("pay: host thanks{end}")));
        designer.check_undo("Paste", SUPPER, SUPPER_TEXT);
    }
    designer.click("Open scene Empty");
    designer.paste();
    designer.check_holds(
        EMPTY,
        r#"// Warmly. Dialogue(id: "welcome", role: "host", text: "Welcome."), // not too loud"#,
    );
    assert!(designer.sees("Role Host") && designer.sees("No problems"));
}

#[test]
fn words_that_are_pasted_into_a_cell_are_a_line() {
    let (mut designer, _folder) = inn::open();
    for words in ["Hello", "Soup (hot), then?"] {
        designer.click("Host in Order");
        designer.send(Event::Paste(format!("{words}\r\n")));
        assert!(designer.sees(&format!("Says {words}")));
        designer.check_undo("Add line", SUPPER, SUPPER_TEXT);
    }
}

#[test]
fn all_is_selected_and_cut_even_from_a_cell() {
    let (mut designer, _folder) = inn::open();
    designer.click("Host in Order");
    designer.press_with(Modifiers::COMMAND, Key::A);
    designer.send(Event::Cut);
    assert!(designer.clipboard.contains("Soup.") && designer.clipboard.contains("Thanks."));
    check_step(&mut designer, "Cut 4 items", "greet: | order: | pay:");
}

#[test]
fn a_duplicate_has_new_ids() {
    let (mut designer, _folder) = inn::open();
    designer.click("Phase 3: Pay");
    designer.press_with(Modifiers::COMMAND, Key::D);
    assert!(outline(&designer, "supper").ends_with("pay: host thanks | pay_2: host thanks_2"));
    designer.check_undo("Duplicate phase", SUPPER, SUPPER_TEXT);
    designer.right_click("Open scene Supper");
    designer.click("Duplicate");
    assert_eq!(outline(&designer, "supper_copy"), outline(&designer, "supper"));
}

#[test]
fn deleting_or_cutting_what_is_in_use_first_shows_where() {
    let (mut designer, _folder) = inn::open();
    for entry in ["Delete", "Cut"] {
        designer.right_click("Role Guest");
        designer.click(entry);
        assert!(designer.sees("Supper › Soup › Role") && designer.text_of(SUPPER) == SUPPER_TEXT);
        designer.click("Delete anyway");
        check_step(&mut designer, "Delete role", "greet: host welcome | order: | pay: host thanks");
    }
}

#[test]
fn a_variable_has_its_uses_found_and_is_deleted_and_undo_shows_it() {
    let (mut designer, _folder) = inn::open();
    let before = designer.text_of(PROJECT);
    designer.click("Variables");
    designer.right_click("gold");
    assert!(!designer.sees("Rename"), "it would rename the project");
    designer.click("Delete");
    designer.click("Delete anyway");
    designer.click("1 error");
    designer.check_undo("Delete variable", PROJECT, &before);
    designer.right_click("gold");
    designer.click("Find uses");
    assert!(designer.sees("1 use of Inn › Variables › gold"));
    designer.click("Supper › Pay › Start if");
    assert_eq!(designer.find("Start if").value().as_deref(), Some("gold >= 5"));
}

#[test]
fn f2_changes_a_name_and_not_the_id_and_undo_goes_back_to_it() {
    let (mut designer, _folder) = inn::open();
    designer.click("Role Host");
    designer.press(Key::F2);
    designer.enter("Landlady");
    designer.check_holds(SUPPER, r#"Role(id: "host", name: "Landlady""#);
    designer.click("Open scene Empty");
    designer.check_undo("Change “Name”", SUPPER, SUPPER_TEXT);
    assert!(designer.sees("Role Host") && designer.sees("host"));
}
