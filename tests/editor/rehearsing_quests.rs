//! Rehearsing a quest: from a dead end on its flow graph to a take, and to a quest that is sound.

use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, QUEST};

const FINDING: &str = "If the player picks “No.” in scene “Plea”, nothing can set stage 20.";

const QUEST_TEXT: &str = r#"Quest(
    stages: [Stage(number: 10), Stage(number: 20, ending: Success)],
    triggers: [Trigger(id: "ask", on: Talk("ada"), once: true, run: "start_scene(plea)")],
)"#;

const PLEA_TEXT: &str = r#"Scene(quest: "debt", on_end: "if times_chosen(plea.no) == 0 { set_stage(debt, 20) }", phases: [
    Phase(id: "ask", actions: [Choice(id: "answer", options: [
        Option(id: "yes", text: "Yes."),
        Option(id: "no", text: "No."),
        Option(id: "rich", text: "Name your price.", when: "gold > 1000"),
    ])]),
])"#;

fn rehearsed() -> (Designer, TempDir) {
    let folder = inn::folder();
    let map = r#"Map(markers: [Marker(id: "table", at: (4, 0)), Marker(id: "hearth", at: (4, 4))], actors: [
        Actor(id: "ada", character: "local", at: (0, 4), essential: true),
        Actor(id: "ben", character: "local", at: (0, 0)),
        Actor(id: "player", character: "local", at: (8, 8))])"#;
    for (path, text) in [(QUEST, QUEST_TEXT), ("scenes/plea.ron", PLEA_TEXT), ("maps/inn.ron", map)]
    {
        inn::write(folder.path(), path, text);
    }
    let mut designer = Designer::opening(folder.path());
    designer.click("Open quest Debt");
    designer.click("Rehearse the quest");
    designer.wait_until(|designer| designer.sees(FINDING));
    (designer, folder)
}

#[test]
fn the_results_are_marked_on_the_flow_graph() {
    let (mut designer, _folder) = rehearsed();
    designer.click("Show the whole graph");
    for (node, verdict) in [
        ("Yes.", "In rehearsal: reached"),
        ("No.", "In rehearsal: the quest goes wrong here"),
        ("Name your price.", "In rehearsal: never reached"),
    ] {
        assert!(designer.description(&format!("Node {node}")).contains(verdict), "{node}");
    }
    designer.click("Coverage");
    assert!(!designer.description("Node No.").contains("In rehearsal"));
}

#[test]
fn a_click_on_a_finding_plays_it_and_changes_no_file() {
    for label in [FINDING, "Finding at No."] {
        let (mut designer, _folder) = rehearsed();
        let before = designer.texts();
        designer.click("Show the whole graph");
        designer.click(label);
        designer.wait_until(|designer| designer.sees("The run"));
        assert!(designer.sees(FINDING));
        designer.click("Open quest Debt");
        designer.click("Show the whole graph");
        assert!(designer.description("Node No.").contains("In play: "));
        assert!(!designer.description("Node Yes.").contains("In play: "));
        assert_eq!(designer.texts(), before);
    }
}

#[test]
fn a_finding_is_saved_as_a_take_that_passes_once_the_quest_is_sound() {
    let (mut designer, folder) = rehearsed();
    designer.click(&format!("Save as a take: {FINDING}"));
    designer.wait_until(|designer| designer.sees("Debt: dead end fails"));
    designer.check_holds("takes/debt_dead_end.ron", "choose(plea.no)");
    assert!(!designer.sees("Out of date"));

    inn::write(folder.path(), QUEST, &QUEST_TEXT.replace("once: true, ", ""));
    let plea = PLEA_TEXT.replace("times_chosen(plea.no) == 0", "times_chosen(plea.yes) > 0");
    inn::write(folder.path(), "scenes/plea.ron", &plea);
    designer.wait_until(|designer| designer.sees("Debt: dead end passes"));
    assert!(designer.sees("Out of date"));
    designer.press_with(Modifiers::COMMAND, Key::R);
    designer.wait_until(|designer| designer.sees_part("the quest can still be finished"));
}
