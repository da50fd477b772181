//! Every kind of field is changed through the inspector.

use egui::Key;
use greenroom::editor::{Editor, Preferences};

use crate::designer::Designer;
use crate::inn::{self, CHARACTER, PROJECT, QUEST, SUPPER, SUPPER_TEXT};

#[test]
fn a_line_gets_a_feeling_a_variant_and_a_sequel() {
    let (mut designer, _folder) = inn::open();
    designer.click("Says Soup.");
    for label in ["Emotion: Neutral", "Happy", "Add to Instead"] {
        designer.click(label);
    }
    designer.fill_in("Text", "Water.");
    designer.check_holds(
        SUPPER,
        r#"text: "Soup.", instead: [Line(id: "line", text: "Water.")], emotion: Happy"#,
    );
    designer.click("Add to Then");
    assert_eq!(designer.description("Says Soup."), "SAYS · HAPPY · 1 VARIANT · +1");
}

#[test]
fn a_place_is_picked_on_the_map_and_a_route_is_built_and_reordered() {
    let (mut designer, _folder) = inn::open();
    for label in ["Walks to Table", "Pick “To” on the map", "Marker Hearth"] {
        designer.click(label);
    }
    assert_eq!(designer.text_of(SUPPER), SUPPER_TEXT.replace("inn.table", "inn.hearth"));
    for label in [
        "Does: Travel",
        "Patrol",
        "Add to Route",
        "Choose Table",
        "Add to Route",
        "Choose Hearth",
        "Move Route 2 up",
    ] {
        designer.click(label);
    }
    designer.check_holds(SUPPER, r#"Patrol(route: ["inn.hearth", "inn.table"])"#);
}

#[test]
fn a_condition_is_completed_and_its_mistake_leads_back_to_it() {
    let (mut designer, _folder) = inn::open();
    designer.click("Phase 2: Order");
    designer.click("Start if");
    designer.type_text("gol");
    designer.press(Key::Tab);
    designer.enter(" > glod");
    designer.check_holds(SUPPER, r#"start_if: "gold > glod""#);
    let message = designer.project().problems().next().unwrap().message.clone();
    assert!(message.contains("did you mean `gold`") && designer.sees(&message.replace('`', "")));
    for label in ["Open scene Empty", "1 error", &message] {
        designer.click(label);
    }
    assert_eq!(designer.find("Start if").value().as_deref(), Some("gold > glod"));
    designer.check_undo("Change “Start if”", SUPPER, SUPPER_TEXT);
}

#[test]
fn a_quest_gets_stages_and_aliases() {
    let (mut designer, _folder) = inn::open();
    designer.click("Open quest Debt");
    designer.click("Add to Stages");
    designer.fill_in("Number", "15");
    designer.fill_in("On set", "gold = 0");
    for label in ["Add to Aliases", "Filled by actor: Choose…", "Choose Ben"] {
        designer.click(label);
    }
    designer.check_holds(QUEST, r#"stages: [Stage(number: 15, on_set: "gold = 0")], aliases: [Alias(id: "alias", fill: Actor("ben"))]"#);
}

#[test]
fn a_character_gets_a_routine_barks_and_extras() {
    let (mut designer, _folder) = inn::open_on([1600.0, 1400.0]);
    designer.click("Open character Local");
    designer.fill_in("Sneak", "500");
    designer.check_holds(CHARACTER, "sneak: 100");
    designer.click("Add to Routine");
    designer.click("Set Hours");
    designer.fill_in("Hours 2", "21");
    designer.check_holds(CHARACTER, r#"hours: ("08:00", "21:00"), package: Stand()"#);
    designer.click("Add to Barks");
    designer.enter("cheer");
    designer.click("Add to cheer");
    designer.fill_in("Text", "Hurrah!");
    designer.check_holds(CHARACTER, r#"barks: {"cheer": [Line(id: "line", text: "Hurrah!")]"#);
    designer.click("More");
    designer.click("Add to Extra");
    designer.enter("voice");
    designer.fill_in("voice", "low");
    designer.check_holds(CHARACTER, r#""voice": "low""#);
}

#[test]
fn the_project_gets_a_language_and_a_variable() {
    let (mut designer, _folder) = inn::open();
    designer.click("Open project Inn");
    designer.fill_in("Language", "de");
    designer.check_holds(PROJECT, r#"language: "de""#);
    designer.click("Variables");
    designer.click("Add a variable");
    designer.enter("Is fed");
    for label in ["Type of is_fed", "Flag", "Initial value of is_fed"] {
        designer.click(label);
    }
    designer.check_holds(PROJECT, r#""is_fed": Flag(true)"#);
}

#[test]
fn every_kind_of_file_is_made_with_no_error_and_a_take_gets_a_cue() {
    let (mut designer, _folder) = inn::open();
    for kind in ["scene", "cutscene", "map", "quest", "character", "take"] {
        designer.click(&format!("New {kind}"));
        designer.enter(&format!("My {kind}"));
        assert!(designer.sees(&format!("Open {kind} My {kind}")));
    }
    designer.click("Add to Cues");
    assert!(designer.sees("Cue 1"));
    designer.fill_in("Run", "gold = 9");
    designer.check_holds("takes/my_take.ron", r#"Cue(at: 0, run: "gold = 9")"#);
    let errors: Vec<_> =
        designer.project().problems().filter(|problem| problem.is_error()).collect();
    assert!(errors.is_empty(), "{errors:?}");
}

#[test]
fn a_row_that_is_too_wide_for_a_small_screen_wraps() {
    let mut designer =
        Designer::on_a_screen(Editor::resume(Preferences::default()), [1280.0, 720.0]);
    designer.go_to("Edda");
    designer.command("Routines and");
    designer.click("Task: Stands at Mill");
    assert!(designer.rect("Clear Hours").right() < 1280.0);
}
