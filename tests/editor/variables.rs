//! Who sets and reads each variable, in the Variables view.

use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, PROJECT, QUEST};

const MANIFEST: &str = r#"Project(
    format: 1,
    name: "Inn",
    variables: {"gold": Number(2), "spare": Flag(false)},
    functions: [Command(id: "tip", preview: "gold = gold - 1")],
)
"#;

fn at_the_variables(manifest: &str) -> (Designer, TempDir) {
    let folder = inn::folder();
    inn::write(folder.path(), PROJECT, manifest);
    let quest =
        r#"Quest(stages: [Stage(number: 10, on_set: "gold = 0", journal: "I had {gold}.")])"#;
    inn::write(folder.path(), QUEST, quest);
    let mut designer = Designer::opening(folder.path());
    designer.click("Variables");
    designer.wait_until(|designer| designer.sees("Uses of gold"));
    (designer, folder)
}

#[test]
fn each_place_that_sets_or_reads_a_variable_is_a_link() {
    let (mut designer, _folder) = at_the_variables(MANIFEST);
    assert_eq!(designer.description("Uses of gold"), "Set in 2 places, read in 3 places");
    assert!(designer.sees("Nothing sets it, nothing reads it"));
    designer.click("Uses of gold");
    for link in [
        "Set by Inn › Tip › In preview",
        "Set by Debt › Stage 10 › On set",
        "Read by Inn › Tip › In preview",
        "Read by Debt › Stage 10 › Journal",
    ] {
        designer.find(link);
    }
    designer.click("Read by Supper › Pay › Start if");
    assert_eq!(designer.find("Start if").value().as_deref(), Some("gold >= 5"));
}

#[test]
fn set_by_the_game_follows_a_rename_and_a_deletion() {
    let (mut designer, _folder) = at_the_variables(MANIFEST);
    designer.click("spare is set by the game");
    designer.check_holds(PROJECT, r#"set_by_game: ["spare"]"#);
    designer.wait_until(|designer| designer.sees("The game sets it, nothing reads it"));
    designer.click("spare is set by the game");
    assert!(!designer.text_of(PROJECT).contains("set_by_game"));
    designer.undo();

    designer.click("spare");
    designer.press_with(Modifiers::SHIFT, Key::F2);
    designer.enter("is_open");
    designer.check_holds(PROJECT, r#"set_by_game: ["is_open"]"#);
    let before = designer.text_of(PROJECT);
    designer.click("Delete is_open");
    assert_eq!(designer.text_of(PROJECT).matches("is_open").count(), 1, "only the rename is left");
    assert!(designer.sees("No problems"));
    designer.check_undo("Delete variable", PROJECT, &before);
}

#[test]
fn only_the_variables_in_sight_are_laid_out() {
    let many = String::from_iter((0..2000).map(|n| format!(r#""v{n}": Number(0), "#)));
    let (mut designer, _folder) =
        at_the_variables(&MANIFEST.replace(r#""spare""#, &format!(r#"{many}"spare""#)));
    let shown = designer.labels().iter().filter(|label| label.starts_with("Type of ")).count();
    assert!((2..20).contains(&shown), "{shown}");
    designer.frame([Event::PointerMoved(designer.rect("Uses of gold").center())]);
    designer.frame([Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, -1e6),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    }]);
    designer.wait_until(|designer| designer.sees("Type of spare"));
    assert!(!designer.sees("Type of gold"));
}
