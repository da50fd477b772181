//! A copy refers to its own contents, and there is only ever one player.

use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::{film, inn};

const YARD: &str = "maps/yard.ron";
const YARD_TEXT: &str = r#"Map(
    regions: [Region(id: "pen", points: [(0, 0), (3, 0), (3, 3)])],
    markers: [Marker(id: "post", at: (8, 0)), Marker(id: "well", at: (8, 8))],
    doors: [Door(id: "in", at: (0, 8), to: "inn.table"), Door(id: "hole", at: (4, 8), to: "yard.well")],
    actors: [
        Actor(id: "player", name: "Player", character: "local", at: (0, 4), facing: 90),
        Actor(id: "dog", character: "local", at: (4, 0), routine: [
            Task(id: "heel", when: "not dead(cook)", package: Follow(who: "cook")),
        ]),
        Actor(id: "cook", character: "local", at: (4, 4), routine: [
            // On watch.
            Task(id: "watch", when: "inside(player, yard.pen) and in_map(ada, yard)", package: Patrol(route: ["yard.post", "yard.well"])),
        ]),
    ],
)
"#;

fn open(path: &str, text: &str) -> (Designer, TempDir) {
    let folder = inn::folder();
    inn::write(folder.path(), path, text);
    (Designer::opening(&folder.path().join(path)), folder)
}

fn duplicate(designer: &mut Designer, entry: &str) {
    designer.right_click(entry);
    designer.click("Duplicate");
}

#[test]
fn a_duplicated_map_uses_its_own_markers_regions_and_actors() {
    let (mut designer, _folder) = open(YARD, YARD_TEXT);
    duplicate(&mut designer, "Open map Yard");
    for part in [
        r#"route: ["yard_copy.post", "yard_copy.well"]"#,
        r#"when: "inside(player, yard_copy.pen) and in_map(ada, yard_copy)""#,
        r#"when: "not dead(cook_2)", package: Follow(who: "cook_2")"#,
        r#"to: "yard_copy.well""#,
        r#"to: "inn.table""#,
        "// On watch.",
        r#"actors: [Actor(id: "dog_2""#,
    ] {
        designer.check_holds("maps/yard_copy.ron", part);
    }
    assert_eq!(designer.text_of(YARD), YARD_TEXT);
    designer.find("No problems");
}

#[test]
fn a_duplicated_scene_or_quest_names_itself() {
    let scene = r#"Scene(phases: [Phase(id: "wait", start_if: "not in_phase(empty.wait)", on_start: "stop_scene(empty); start_scene(supper)")])"#;
    let (mut designer, _folder) = open(inn::EMPTY, scene);
    duplicate(&mut designer, "Open scene Empty");
    designer.check_holds("scenes/empty_copy.ron", "not in_phase(empty_copy.wait)");
    designer.check_holds("scenes/empty_copy.ron", "stop_scene(empty_copy); start_scene(supper)");

    let quest =
        r#"Quest(stages: [Stage(number: 10, on_set: "set_stage(debt, 20)"), Stage(number: 20)])"#;
    let (mut designer, _folder) = open(inn::QUEST, quest);
    duplicate(&mut designer, "Open quest Debt");
    designer.check_holds("quests/debt_copy.ron", "set_stage(debt_copy, 20)");
}

#[test]
fn things_that_are_copied_together_refer_to_one_another() {
    let (mut designer, _folder) = open(YARD, YARD_TEXT);
    film::select(&mut designer, &["Actor Cook", "Marker Post"]);
    designer.send(egui::Event::Copy);
    designer.press_with(Modifiers::COMMAND, Key::D);
    designer.check_holds(YARD, r#"route: ["yard.post_2", "yard.well"]"#);
    designer.undo();
    designer.click("Open map Inn");
    designer.paste();
    designer.check_holds("maps/inn.ron", r#"route: ["inn.post", "yard.well"]"#);
}

#[test]
fn placing_the_player_on_a_second_map_moves_the_player_there() {
    let (mut designer, _folder) = open(YARD, YARD_TEXT);
    let before = designer.texts();
    designer.click("Open map Inn");
    let spot =
        designer.rect("Actor Ada").center().lerp(designer.rect("Marker Table").center(), 0.5);
    designer.click("Place: actor");
    designer.click_at(spot);
    designer.enter("Player");
    let moved =
        r#"Actor(id: "player", name: "Player", character: "local", at: (2, 2), facing: 90)"#;
    designer.check_holds("maps/inn.ron", moved);
    designer.check_holds(YARD, r#"actors: [Actor(id: "dog""#);
    designer.find("There is only one player, who now starts here and no longer on Yard.");
    designer.undo();
    assert_eq!(designer.texts(), before);
}

#[test]
fn a_copy_of_the_player_is_not_called_player() {
    let (mut designer, _folder) = open(YARD, YARD_TEXT);
    designer.click("Actor Player");
    designer.send(egui::Event::Copy);
    designer.click("Open map Inn");
    designer.paste();
    designer.find("Actor Player 2");
}
