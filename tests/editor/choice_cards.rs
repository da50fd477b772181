//! Choices and branches, on the board and in the Inspector.

use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, SUPPER};

const HUB_TEXT: &str = r#"Scene(
    cast: [Role(id: "host", actor: "ada"), Role(id: "guest", actor: "ben")],
    phases: [
        Phase(id: "hub", actions: [Choice(id: "menu", role: "guest", options: [
            Option(id: "ask", text: "Any news?", once: true, spoken: true, on_pick: "gold = 1", next: Goto("news")),
            Option(id: "buy", text: "Soup.", when: "gold >= 5", next: Goto("soup")),
            Option(id: "bye", text: "Goodbye.", next: End),
        ])]),
        Phase(id: "news", next: Goto("hub"), actions: [Dialogue(id: "dry", role: "host", text: "The well is dry.")]),
        Phase(id: "soup", next: Play("empty"), actions: [Dialogue(id: "here", role: "host", text: "Here.")]),
    ],
)
"#;

fn open_the_hub() -> (Designer, TempDir) {
    let folder = inn::folder();
    inn::write(folder.path(), SUPPER, HUB_TEXT);
    (Designer::opening(folder.path()), folder)
}

#[test]
fn a_choice_is_added_and_its_options_are_typed_one_after_another() {
    let (mut designer, _folder) = inn::open();
    designer.right_click("Guest in Order");
    designer.click("Choice");
    for option in ["Yes, please.", "No.", "Maybe later."] {
        designer.enter(option);
    }
    designer.press(Key::Escape);
    let options = r#"Option(id: "yes_please", text: "Yes, please."), Option(id: "no", text: "No."), Option(id: "maybe_later", text: "Maybe later.")"#;
    designer.check_holds(SUPPER, &format!(r#"role: "guest", options: [{options}]"#));
    designer.right_click("Option No.");
    designer.click("Go to a new phase");
    assert!(designer.sees_part("Phase 3: No"), "{:?}", designer.labels());
    assert_eq!(designer.project().problems().next(), None);
}

#[test]
fn the_board_says_what_each_option_does_and_where_each_phase_leads() {
    let (designer, _folder) = open_the_hub();
    for (label, part) in [
        ("Option Any news?", "once, spoken · gold = 1 · go to News"),
        ("Option Soup.", "if gold >= 5 · go to Soup"),
        ("Phase 1: Hub", "Also reached by a jump from News. Then: as picked."),
        ("Phase 2: News", "Reached only by a jump from Hub. Then: go to Hub."),
        ("Phase 3: Soup", "Then: play Empty."),
    ] {
        assert!(designer.description(label).ends_with(part), "{}", designer.description(label));
    }
}

#[test]
fn an_option_is_edited_moved_and_given_a_jump_on_the_board() {
    let (mut designer, _folder) = open_the_hub();
    designer.double_click("Option Goodbye.");
    designer.enter(" For now.");
    designer.check_holds(SUPPER, r#"id: "bye", text: "Goodbye. For now.""#);
    designer.check_undo("Change option", SUPPER, HUB_TEXT);
    designer.click("Option Goodbye.");
    designer.press_with(Modifiers::ALT, Key::ArrowUp);
    assert!(designer.rect("Option Goodbye.").top() < designer.rect("Option Soup.").top());
    designer.check_undo("Move option", SUPPER, HUB_TEXT);
    let (from, to) = (designer.rect("Jump from Goodbye."), designer.rect("Phase 3: Soup"));
    designer.drag(from.center(), to.center());
    designer.check_holds(SUPPER, r#"text: "Goodbye.", next: Goto("soup")"#);
    designer.check_undo("Change “Then”", SUPPER, HUB_TEXT);
}

#[test]
fn a_phase_goes_only_to_its_own_scene_and_is_not_deleted_unasked() {
    let folder = inn::folder();
    inn::write(folder.path(), SUPPER, HUB_TEXT);
    inn::write(folder.path(), inn::EMPTY, r#"Scene(phases: [Phase(id: "elsewhere")])"#);
    let mut designer = Designer::opening(folder.path());
    for label in ["Phase 3: Soup", "Then: Play scene…", "Go to phase…"] {
        designer.click(label);
    }
    assert!(!designer.sees("Choose Elsewhere"));
    designer.click("Choose News");
    designer.check_holds(SUPPER, r#"id: "soup", next: Goto("news")"#);
    designer.click("Phase 2: News");
    designer.press(Key::Delete);
    assert!(designer.sees_part("It is used in 2 places."));
}

#[test]
fn the_inspector_sets_a_default_and_adds_clears_and_deletes_options() {
    let folder = inn::folder();
    inn::write(folder.path(), SUPPER, HUB_TEXT);
    let editor = greenroom::editor::Editor::open(folder.path(), Default::default()).unwrap();
    let mut designer = Designer::on_a_screen(editor, [1600.0, 1800.0]);
    designer.click("Option Goodbye.");
    for label in ["Then: End the scene", "As the phase says", "Go up to Menu"] {
        designer.click(label);
    }
    designer.check_holds(SUPPER, r#"Option(id: "bye", text: "Goodbye.")"#);
    for label in ["Set Time limit", "Accept Time limit", "When time is up: None", "Choose Goodbye."]
    {
        designer.click(label);
    }
    designer.check_holds(SUPPER, r#"seconds: 10, default: "bye""#);
    designer.click("Add to Options");
    designer.enter("Wait.");
    for label in ["Move Option 4 up", "Delete Option 2", "Clear Time limit"] {
        designer.click(label);
    }
    designer.check_holds(
        SUPPER,
        r#"Goto("news")), Option(id: "option", text: "Wait."), Option(id: "bye""#,
    );
    assert!(!designer.text_of(SUPPER).contains("default"));
}

#[test]
fn the_offered_and_the_picked_options_light_up_in_play() {
    let (mut designer, _folder) = open_the_hub();
    designer.click("Play this scene");
    designer.wait_until(|designer| designer.description("Option Any news?").ends_with("on offer"));
    assert!(designer.description("Option Soup.").ends_with("unavailable"));
    designer.right_click("Option Any news?");
    designer.click("Pick this option");
    designer
        .wait_until(|designer| designer.description("Option Any news?").contains("just picked"));
    designer.wait_until(|designer| {
        designer.description("Option Any news?").ends_with("unavailable · picked 1 time")
    });
}
