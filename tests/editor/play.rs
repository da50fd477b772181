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
    designer.wait_until(|designer| designer.sees("Supper has ended"));
    assert_eq!(designer.description("Phase 3: Pay"), "skipped, since this was false: gold >= 5");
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
        designer.sees("123") && designer.sees_part("did you mean `gold`"),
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
