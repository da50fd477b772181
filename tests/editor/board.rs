//! The phase board, under the pointer.

use egui::{Event, Key, Modifiers, PointerButton, pos2, vec2};

use crate::designer::key_event;
use crate::inn::{self, SUPPER, SUPPER_TEXT, check_step, outline};

#[test]
fn typing_in_a_cell_makes_a_line_and_enter_goes_on_to_the_reply() {
    let (mut designer, _folder) = inn::open();
    designer.click("Guest in Pay");
    designer.enter("Fine soup.");
    designer.enter("Come again.");
    designer.press(Key::Escape);
    assert!(
        outline(&designer, "supper")
            .ends_with("guest guest_fine_soup | come_again: host host_come_again")
    );
    designer.undo();
    designer.check_undo("Add line", SUPPER, SUPPER_TEXT);
}

#[test]
fn tab_gives_the_line_to_the_next_role_and_escape_abandons_it() {
    let (mut designer, _folder) = inn::open();
    designer.click("Host in Order");
    designer.type_text("Never mind");
    designer.press(Key::Escape);
    assert_eq!(designer.text_of(SUPPER), SUPPER_TEXT);
    designer.type_text("Bread");
    designer.press(Key::Tab);
    designer.enter(" too.");
    designer.check_holds(SUPPER, r#"role: "guest", text: "Bread too.""#);
}

#[test]
fn keys_that_arrive_in_one_slow_frame_are_all_typed() {
    let (mut designer, _folder) = inn::open();
    designer.click("Host in Order");
    let mut events = Vec::new();
    for (key, text) in [
        (Key::I, "I"),
        (Key::Space, " "),
        (Key::F, "f"),
        (Key::Enter, ""),
        (Key::O, "O"),
        (Key::Enter, ""),
    ] {
        events.push(key_event(Modifiers::NONE, key, true));
        events.extend((!text.is_empty()).then(|| Event::Text(text.to_owned())));
        events.push(key_event(Modifiers::NONE, key, false));
    }
    designer.frame(events);
    designer.wait(0.4);
    assert!(designer.sees("Says I f") && designer.sees("Says O"), "{:?}", designer.labels());
    assert!(!designer.sees("Pause"), "the space was typed, and did not press Play");
}

#[test]
fn a_line_that_is_being_typed_is_kept_wherever_the_user_goes() {
    let (mut designer, folder) = inn::open();
    designer.click("Open scene Empty");
    designer.click("Open scene Supper");
    designer.click("Host in Order");
    designer.type_text("One.");
    designer.click("Says Soup.");
    assert!(designer.sees("Says One.") && designer.sees("soup"), "the click selects what it hit");
    designer.click("Guest in Pay");
    designer.type_text("Two.");
    designer.press_with(Modifiers::COMMAND, Key::S);
    assert!(std::fs::read_to_string(folder.path().join(SUPPER)).unwrap().contains("Two."));
    designer.click("Host in Pay");
    designer.type_text("Three.");
    designer.click("Empty");
    designer.check_holds(SUPPER, "Three.");
}

#[test]
fn a_double_click_edits_a_line_and_replaces_a_name() {
    let (mut designer, _folder) = inn::open();
    designer.double_click("Says Soup.");
    designer.enter(" Hot.");
    assert_eq!(designer.text_of(SUPPER), SUPPER_TEXT.replace("Soup.", "Soup. Hot."));
    designer.check_undo("Change line", SUPPER, SUPPER_TEXT);
    for (header, step, id) in
        [("Phase 2: Order", "Rename phase", "order"), ("Role Host", "Rename role", "host")]
    {
        designer.double_click(header);
        designer.enter("New");
        designer.check_holds(SUPPER, &format!(r#"id: "{id}", name: "New""#));
        designer.check_undo(step, SUPPER, SUPPER_TEXT);
    }
}

#[test]
fn cards_are_dragged_and_stretched() {
    let (mut designer, _folder) = inn::open();
    designer.drag(designer.rect("Says Welcome.").center(), designer.rect("Guest in Pay").center());
    designer.check_holds(
        SUPPER,
        r#"// Warmly. Dialogue(id: "welcome", role: "guest", text: "Welcome."), // not too loud"#,
    );
    check_step(
        &mut designer,
        "Move card",
        "greet: guest enter..order | order: guest soup | pay: host thanks, guest welcome",
    );
    for (handle, phase, expected) in [
        (
            "End",
            "Phase 3: Pay",
            "greet: host welcome, guest enter..pay | order: guest soup | pay: host thanks",
        ),
        (
            "End",
            "Phase 1: Greet",
            "greet: host welcome, guest enter | order: guest soup | pay: host thanks",
        ),
        (
            "Start",
            "Phase 3: Pay",
            "greet: host welcome | order: guest soup, guest enter | pay: host thanks",
        ),
    ] {
        let from = designer.rect(&format!("{handle} of Walks to Table")).center();
        designer.drag(from, pos2(designer.rect(phase).center().x, from.y));
        check_step(&mut designer, "Stretch card", expected);
    }
}

#[test]
fn a_card_that_is_dropped_past_the_last_phase_begins_a_new_one() {
    let (mut designer, _folder) = inn::open();
    designer
        .drag(designer.rect("Says Soup.").center(), designer.rect("Guest in a new phase").center());
    check_step(
        &mut designer,
        "Move card",
        "greet: host welcome, guest enter..order | order: | pay: host thanks | phase: guest soup",
    );
}

#[test]
fn escape_abandons_every_drag() {
    let (mut designer, _folder) = inn::open();
    let to = designer.rect("Guest in Pay").right_bottom();
    for held in ["Says Welcome.", "End of Walks to Table", "Phase 1: Greet", "Role Host"] {
        designer.carry(designer.rect(held).center(), to);
        designer.press(Key::Escape);
        designer.button(to, PointerButton::Primary, false);
        designer.settle();
        assert_eq!(designer.text_of(SUPPER), SUPPER_TEXT, "{held}");
    }
}

#[test]
fn headers_are_dragged_and_spans_stay_sensible() {
    let (mut designer, _folder) = inn::open();
    let end = designer.rect("Phase 3: Pay").right_center();
    designer.drag(designer.rect("Phase 1: Greet").center(), end);
    check_step(
        &mut designer,
        "Move phase",
        "order: guest soup, guest enter | pay: host thanks | greet: host welcome",
    );
    designer.drag(
        designer.rect("Phase 2: Order").center(),
        designer.rect("Phase 1: Greet").left_center(),
    );
    check_step(
        &mut designer,
        "Move phase",
        "order: guest soup, guest enter..greet | greet: host welcome | pay: host thanks",
    );
    designer.drag(designer.rect("Role Guest").center(), designer.rect("Role Host").center_top());
    assert!(designer.rect("Role Guest").top() < designer.rect("Role Host").top());
    designer.check_undo("Move role", SUPPER, SUPPER_TEXT);
}

#[test]
fn a_box_and_ctrl_select_several_cards_which_then_go_together() {
    let (mut designer, _folder) = inn::open();
    designer.click("Says Welcome.");
    for card in ["Says Soup.", "Says Thanks.", "Says Thanks."] {
        designer.holding(Modifiers::COMMAND, |designer| designer.click(card));
    }
    designer.drag(designer.rect("Says Welcome.").center(), designer.rect("Host in Order").center());
    check_step(
        &mut designer,
        "Move cards",
        "greet: guest enter..order | order: host welcome | pay: host thanks, guest soup",
    );

    // The field has the focus, and must not get the Delete.
    designer.click("Only if");
    let corner = designer.rect("Guest in Pay").center() + vec2(0.0, 80.0);
    designer.drag(corner, designer.rect("Host in Order").center());
    designer.press(Key::Delete);
    check_step(&mut designer, "Delete 3 items", "greet: host welcome | order: | pay:");
}

#[test]
fn the_menu_of_a_cell_adds_every_kind_of_action() {
    let (mut designer, _folder) = inn::open();
    for (entry, step) in [
        ("Walk", "walk"),
        ("Timer", "timer"),
        ("Look", "look"),
        ("Animate", "animate"),
        ("Sound", "sound"),
        ("Cutscene", "cutscene"),
    ] {
        designer.right_click("Host in Order");
        designer.click(entry);
        designer.press(Key::Escape);
        designer.check_undo(&format!("Add {step}"), SUPPER, SUPPER_TEXT);
    }
    designer.right_click("Host in Order");
    designer.click("Other package ⏵");
    designer.click("Sit");
    designer.check_holds(SUPPER, r#"role: "host", package: Sit(), background: true"#);
}

#[test]
fn phases_and_roles_are_added_by_name() {
    let (mut designer, _folder) = inn::open();
    designer.right_click("Phase 3: Pay");
    designer.click("Add a phase before");
    designer.enter("Eat");
    check_step(
        &mut designer,
        "Add phase",
        "greet: host welcome, guest enter..order | order: guest soup | eat: | pay: host thanks",
    );
    designer.click("Add a role");
    designer.enter("Old cook");
    assert_eq!(designer.description("Role Old cook"), "a stand-in");
    designer.check_undo("Add role", SUPPER, SUPPER_TEXT);
}

#[test]
fn a_role_that_an_alias_fills_shows_its_name() {
    let folder = inn::folder();
    inn::write(
        folder.path(),
        inn::QUEST,
        r#"Quest(aliases: [Alias(id: "old_debtor", fill: Actor("ben"))])"#,
    );
    inn::write(folder.path(), inn::EMPTY, r#"Scene(quest: "debt")"#);
    let mut designer = crate::designer::Designer::opening(&folder.path().join(inn::EMPTY));
    designer.click("Add a role");
    designer.click("Choose Old debtor");
    assert_eq!(designer.description("Role Old debtor"), "Ben, as Old debtor");
}

#[test]
fn rows_fold() {
    let (mut designer, _folder) = inn::open();
    let height = designer.rect("Role Host").height();
    designer.right_click("Role Guest");
    designer.click("Collapse all other rows");
    assert!(designer.rect("Role Host").height() < height / 2.0 && !designer.sees("Host in Order"));
    designer.click("Expand Host");
    assert_eq!(designer.rect("Role Host").height(), height);
}

#[test]
fn the_board_zooms_at_the_pointer_and_pans_under_pinned_headers() {
    let (mut designer, _folder) = inn::open_on([1280.0, 720.0]);
    let (card, role) = (designer.rect("Says Soup."), designer.rect("Role Host"));
    designer.frame([Event::PointerMoved(card.center())]);
    designer.send(Event::Zoom(1.5));
    let zoomed = designer.rect("Says Soup.");
    assert!(
        zoomed.width() > card.width() * 1.4 && (zoomed.center().x - card.center().x).abs() < 2.0,
        "{card:?} {zoomed:?}"
    );
    designer.button(card.center(), PointerButton::Middle, true);
    designer.send(Event::PointerMoved(card.center() - vec2(100.0, 0.0)));
    designer.button(card.center() - vec2(100.0, 0.0), PointerButton::Middle, false);
    assert!((designer.rect("Says Soup.").left() - (zoomed.left() - 100.0)).abs() < 2.0);
    assert_eq!(
        (designer.rect("Role Host"), designer.text_of(SUPPER).as_str()),
        (role, SUPPER_TEXT)
    );
    designer.press(Key::F);
    assert!(designer.rect("Says Soup.").width() < card.width(), "F fits the whole scene in");
}

#[test]
fn a_large_scene_is_compact_and_has_an_overview_to_move_by() {
    let cast = (0..24).map(|role| format!("Role(id: \"soldier_{role}\"),"));
    let phases = (0..60).map(|phase| {
        let line = format!(
            "Dialogue(id: \"line_{phase}\", role: \"soldier_{}\", text: \"Number {phase}.\")",
            phase % 24
        );
        format!("Phase(id: \"phase_{phase}\", actions: [{line}]),")
    });
    let text = format!(
        "Scene(cast: [{}], phases: [{}])",
        String::from_iter(cast),
        String::from_iter(phases)
    );
    let (_, folder) = inn::open();
    let file = folder.path().join("scenes/parade.ron");
    std::fs::write(&file, text).unwrap();
    let mut designer = crate::designer::Designer::opening(&file);
    let compact = designer.rect("Role Soldier 0").height();
    assert!(designer.sees("Role Soldier 6") && !designer.sees("Says Number 47."));

    let overview = designer.rect("Overview of the scene");
    designer.click_at(overview.lerp_inside(vec2(47.5 / 61.0, 0.9)));
    assert!(designer.sees("Says Number 47.") && !designer.sees("Role Soldier 0"));
    designer.click("Soldier 23 in Phase 47");
    designer.type_text("Halt.");
    designer.press(Key::Enter);
    designer.press(Key::Escape);
    designer.check_holds("scenes/parade.ron", "role: \"soldier_23\", text: \"Halt.\"");

    designer.drag(overview.center(), overview.min);
    designer.click("Compact cards");
    assert!(designer.rect("Role Soldier 0").height() > 2.0 * compact);
}

#[test]
fn a_drag_that_ends_out_of_sight_moves_nothing() {
    let (mut designer, _folder) = inn::open();
    let [from, to] = ["Says Soup.", "Says Thanks."].map(|card| designer.rect(card).center());
    designer.carry(from, to);
    designer.press_with(Modifiers::COMMAND, Key::L);
    designer.button(to, egui::PointerButton::Primary, false);
    designer.press_with(Modifiers::COMMAND, Key::W);
    designer.find("Says Soup.");
    assert_eq!(designer.text_of(SUPPER), SUPPER_TEXT);
}
