//! The transport, and the panels that show a run.

use egui::{Key, Modifiers};

use crate::inn;

#[test]
fn the_transport_steps_plays_and_stops_and_alters_nothing() {
    let (mut designer, _folder) = inn::open();
    let before = designer.texts();
    designer.press(Key::Period);
    designer.press(Key::Period);
    assert!(designer.sees("0:00.05") && designer.sees("Play"), "{:?}", designer.labels());
    assert_eq!(designer.description("Phase 1: Greet"), "waiting for Ada");
    assert!(designer.description("Walks to Table").ends_with("m to go"));
    for label in ["Speed", "10×", "Play this scene"] {
        designer.click(label);
    }
    designer.wait_until(|designer| designer.sees("Scene “Supper” has ended"));
    assert_eq!(designer.description("Phase 3: Pay"), "skipped, because this was false: gold >= 5");
    designer.fill_in("Filter the transcript", "soup");
    assert!(!designer.sees("Ada: Welcome."));
    designer.click("Ben: Soup.");
    assert!(designer.sees("soup"), "the row leads to its card");
    designer.press_with(Modifiers::SHIFT, Key::Space);
    assert!(!designer.sees("Ben: Soup.") && !designer.sees_part("unsaved"));
    assert_eq!(designer.texts(), before);
}

#[test]
fn a_run_takes_a_changed_variable_the_console_and_an_edit() {
    let (mut designer, _folder) = inn::open();
    let before = designer.texts();
    designer.press(Key::Period);
    designer.click("Variables");
    designer.fill_in("gold now", "40");
    designer.command("Console");
    for entry in ["gold = gold + 1", "gold * 3", "glod + 1"] {
        designer.enter(entry);
    }
    assert!(
        designer.sees("123") && designer.sees_part("did you mean gold?"),
        "{:?}",
        designer.labels()
    );
    assert_eq!(designer.texts(), before);
    designer.click("Transcript");
    designer.double_click("Says Welcome.");
    designer.enter(" Sit.");
    designer.wait_until(|designer| designer.sees("Ada: Welcome. Sit."));
    designer.command("Console");
    designer.enter("gold * 5");
    assert!(designer.sees("205"), "the replay has kept what was given");
}

#[test]
fn an_idle_editor_does_not_repaint() {
    let (mut designer, _folder) = inn::open();
    for label in ["Says Soup.", "Only if", "Host in Order", "One tick forward"] {
        designer.click(label);
        designer.harness.remove_cursor();
        designer.wait(0.6);
        assert!(
            !designer.harness.ctx.has_requested_repaint(),
            "{label}: {:?}",
            designer.harness.ctx.repaint_causes()
        );
    }
}

#[test]
fn the_board_follows_the_live_phase() {
    let folder = inn::folder();
    let phase = |n| format!(r#"Phase(id: "p{n}", actions: [Timer(id: "t{n}", seconds: 0.1)]),"#);
    let phases: String = (1..=12).map(phase).collect();
    inn::write(folder.path(), inn::EMPTY, &format!("Scene(phases: [{phases}])"));
    let mut designer = crate::designer::Designer::opening(folder.path());
    designer.click("Open scene Empty");
    assert!(!designer.sees("Phase 12: P12"));
    designer.press(Key::Space);
    designer.wait_until(|designer| designer.sees("Scene “Empty” has ended"));
    assert!(designer.rect("Phase 12: P12").right() < designer.rect("Inspector").left());
}

#[test]
fn the_seed_counts_from_the_next_play() {
    let (mut designer, _folder) = inn::open();
    designer.fill_in("Seed", "7");
    designer.click("Play this scene");
    assert_eq!(designer.harness.state().run().unwrap().setup().seed, 7);
}
