//! Triggers, the journal and the game's own functions, in the Inspector and in completion.

use egui::Key;

use crate::inn::{self, PROJECT, QUEST, SUPPER};

#[test]
fn an_actor_gets_a_talk_trigger_in_a_quest_and_then_lists_it() {
    let (mut designer, _folder) = inn::open_on([1600.0, 1400.0]);
    designer.go_to("Ben");
    for label in ["Essential", "Add a Talk trigger", "While “Debt” runs"] {
        designer.click(label);
    }
    designer.enter("start_scene(supper)");
    designer.check_holds("maps/inn.ron", "essential: true");
    designer.check_holds(
        QUEST,
        r#"Trigger(id: "talk_ben", on: Talk("ben"), run: "start_scene(supper)")"#,
    );
    designer.go_to("Ben");
    designer.click("Inspect Talk ben");
    designer.fill_in("Name", "Ask for the bill");
    designer.check_holds(QUEST, r#"Trigger(id: "ask_for_the_bill", name: "Ask for the bill""#);
    designer.undo();
    designer.check_holds(QUEST, r#"Trigger(id: "talk_ben", on:"#);
    designer.right_click("Marker Table");
    assert!(designer.sees_part("Add a Use trigger"));
}

#[test]
fn a_trigger_changes_its_event_and_shows_its_actor_only_for_a_region() {
    let (mut designer, _folder) = inn::open();
    for label in ["Open quest Debt", "Add to Triggers", "The player talks to…"] {
        designer.click(label);
    }
    designer.click("Choose Ada");
    assert_eq!(designer.focused(), "Run");
    assert_eq!(designer.project().problems().next(), None);
    assert!(designer.sees("On actor: Ada") && !designer.sees_part("Who"));
    for label in ["On: The player talks to…", "The player uses…", "Choose Table"] {
        designer.click(label);
    }
    designer.check_holds(QUEST, r#"on: Use("inn.table")"#);
    for label in ["On: The player uses…", "Entering…"] {
        designer.click(label);
    }
    designer.press(Key::Escape);
    assert!(designer.sees_part("Who") && designer.sees("no region is chosen"));
    designer.click("Go up to Debt");
    assert!(designer.sees("no region is chosen"));
    designer.click("Delete Talk ada");
    assert!(!designer.text_of(QUEST).contains("Trigger"));
}

#[test]
fn a_stage_gets_a_journal_entry_and_an_ending() {
    let (mut designer, _folder) = inn::open();
    for label in ["Open quest Debt", "Add to Stages", "Ending: Not an ending", "Success"] {
        designer.click(label);
    }
    designer.fill_in("Journal", "I paid.");
    designer.check_holds(QUEST, r#"Stage(number: 10, journal: "I paid.", ending: Success)"#);
}

#[test]
fn an_unnamed_stage_is_found_by_its_number_and_keeps_still_while_its_entry_is_typed() {
    let folder = inn::folder();
    inn::write(folder.path(), QUEST, "Quest(stages: [Stage(number: 10), Stage(number: 20)])");
    let mut designer = crate::designer::Designer::opening(folder.path());
    designer.go_to("stage 20");
    let before = designer.rect("Journal");
    designer.fill_in("Journal", "I paid.");
    designer.check_holds(QUEST, r#"Stage(number: 20, journal: "I paid.")"#);
    assert_eq!(designer.rect("Journal"), before);
    assert!(designer.sees_part("No status"));
}

#[test]
fn a_question_is_declared_completed_and_renamed() {
    let (mut designer, _folder) = inn::open();
    designer.command("The game's questions and commands");
    for label in ["Add to Set by game", "Choose gold", "Add to Functions", "Question"] {
        designer.click(label);
    }
    designer.enter("Is armed");
    designer.click("Add to Parameters");
    designer.fill_in("Name of parameter 1", "suspect");
    for label in ["Type of parameter 1: Text", "Actor"] {
        designer.click(label);
    }
    designer.fill_in("Note", "The actor has a weapon.");
    designer.fill_in("In preview", "fighting(sus");
    designer.enter(")");
    designer.check_holds(PROJECT, r#"set_by_game: ["gold"]"#);
    designer.check_holds(
        PROJECT,
        r#"params: [("suspect", Actor)], returns: Flag, preview: "fighting(suspect)""#,
    );

    designer.click("Phase 2: Order");
    designer.fill_in("Start if", "is_ar");
    assert!(designer.sees("The actor has a weapon.") && designer.sees("Complete with ada"));
    designer.enter("ada)");
    designer.command("The game's questions and commands");
    for label in ["Inspect is_armed(suspect)", "Rename is_armed everywhere"] {
        designer.click(label);
    }
    designer.enter("has_weapon");
    designer.check_holds(SUPPER, r#"start_if: "has_weapon(ada)""#);
    assert_eq!(designer.project().problems().next(), None);
}

#[test]
fn the_console_completes_options_and_things_to_use() {
    let folder = inn::folder();
    let scene = r#"Scene(phases: [Phase(id: "ask", actions: [Choice(id: "menu", options: [Option(id: "yes", text: "Yes.")])])])"#;
    inn::write(folder.path(), inn::EMPTY, scene);
    let mut designer = crate::designer::Designer::opening(folder.path());
    designer.command("Console");
    designer.type_text("choose(");
    assert!(designer.sees("Complete with empty.yes"));
    designer.type_text("empty.yes); interact(");
    assert!(designer.sees("Complete with ben") && designer.sees("Complete with inn.table"));
}
