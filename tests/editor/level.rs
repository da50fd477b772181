//! The tools for a stealth level: rooms, doorways, patrols, the start, and the heat map in editing.

use egui::{Key, PointerButton, vec2};
use egui_kittest::kittest::{By, Queryable};
use greenroom_director::program::Linker;
use greenroom_model::definitions::Map;
use greenroom_world::Simulation;
use tempfile::TempDir;

use crate::designer::Designer;
use crate::ground::{Ground, holds, set_number, wait_for};
use crate::inn;

const MAP: &str = "maps/yard.ron";
const ROUND: &str =
    r#"routine: [Task(id: "round", package: Patrol(route: ["yard.well", "yard.post"], pause: 2))]"#;
const VAULT: &str = r#"walls: [Wall(id: "vault", closed: true, points: [(14, 4), (20, 4), (20, 10), (14, 10)])],
    doors: [Door(id: "hatch", at: (14, 7), locked: true, unlock_if: "true")],
    lights: [Light(id: "lamp", at: (17, 6), radius: 4, level: 50, off: true)],"#;

/// A yard with a guard, who has these fields, and a cook, who is not hostile.
fn open(scenery: &str, guard: &str) -> (Designer, Ground, TempDir) {
    let folder = inn::folder();
    let yard = format!(
        r#"Map({scenery}
    markers: [Marker(id: "well", at: (0, 0)), Marker(id: "post", at: (10, 0)), Marker(id: "gate", at: (24, 16))],
    actors: [
        Actor(id: "guard", character: "watch", at: (2, 2), {guard}),
        Actor(id: "cook", character: "hand", at: (22, 14), facing: 90),
        Actor(id: "player", character: "hand", at: (0, 16)),
    ],
)"#
    );
    inn::write(folder.path(), MAP, &yard);
    inn::write(
        folder.path(),
        "characters/watch.ron",
        "Character(hostile: true, walk_speed: 1, sneak: 0)",
    );
    inn::write(folder.path(), "characters/hand.ron", "Character(sneak: 0)");
    let mut designer = Designer::opening(&folder.path().join(MAP));
    designer.click("Open map Yard");
    designer.click("Enlarge or restore the map");
    designer.click("Show the whole map");
    let ground = Ground::between(
        &designer,
        [("Marker Well", vec2(0.0, 0.0)), ("Marker Gate", vec2(24.0, 16.0))],
    );
    (designer, ground, folder)
}

/// Waits for the label that begins with these words.
fn label(designer: &mut Designer, start: &str) -> String {
    designer.wait_until(|designer| designer.labels().iter().any(|own| own.starts_with(start)));
    designer.labels().into_iter().find(|own| own.starts_with(start)).expect("it was seen")
}

#[track_caller]
fn has(designer: &Designer, part: &str) {
    let compact = |text: &str| {
        String::from_iter(text.split_whitespace()).replace(",)", ")").replace(",]", "]")
    };
    let text = designer.text_of(MAP);
    assert!(compact(&text).contains(&compact(part)), "{part} is not in {text}");
}

#[test]
fn a_room_gets_a_doorway_that_moves_with_its_wall() {
    let (mut designer, ground, _folder) = open("", "");
    designer.click("Place: room");
    designer.drag(ground.at(12.0, 10.0), ground.at(6.0, 4.0));
    has(
        &designer,
        r#"Wall(id: "room", points: [(6, 4), (12, 4), (12, 10), (6, 10)], closed: true)"#,
    );
    designer.click_at(ground.at(12.0, 4.0));
    designer.click_at(ground.at(16.0, 8.0));
    has(&designer, "[(12, 4), (16, 4), (16, 8), (12, 8)]");
    ground.place(&mut designer, "door", &[(6.2, 8.1)]);
    designer.enter("Arch");
    has(&designer, r#"Door(id: "arch", at: (6, 8))"#);
    assert!(designer.sees("No problems"));

    designer.drag(ground.at(8.0, 10.0), ground.at(7.0, 12.0));
    has(&designer, r#"Door(id: "arch", at: (5, 10))"#);
    designer.drag(designer.rect("Corner 4").center(), ground.at(5.0, 9.0));
    has(&designer, r#"Door(id: "arch", at: (5, 8.5))"#);
    designer.undo();
    designer.undo();
    has(&designer, r#"Door(id: "arch", at: (6, 8))"#);
}

#[test]
fn a_doorway_follows_its_wall_when_a_corner_is_typed_or_removed_in_the_inspector() {
    let wall = r#"walls: [Wall(id: "fence", points: [(4, 8), (20, 8), (22, 14)])], doors: [Door(id: "gap", at: (12, 8))],"#;
    let (mut designer, ground, _folder) = open(wall, "");
    designer.click_at(ground.at(7.0, 8.0));
    let type_over = |designer: &mut Designer, old: f64, digits: &str| {
        let field = By::new().predicate(move |node| node.numeric_value() == Some(old));
        let at = designer.harness.get(field).rect().center();
        designer.click_at(at);
        digits.chars().for_each(|digit| designer.type_text(&digit.to_string()));
        designer.press(Key::Enter);
    };
    type_over(&mut designer, 20.0, "18");
    has(&designer, r#"[(4, 8), (18, 8), (22, 14)])], doors: [Door(id: "gap", at: (12, 8))"#);
    type_over(&mut designer, 18.0, "10");
    has(&designer, r#"Door(id: "gap", at: (9.5, 8))"#);
    designer.click("Remove Points 2");
    let map = designer.project().definition::<Map>("yard").unwrap();
    assert!(map.walls[0].points.len() == 2 && map.doorway(&map.doors[0]).is_some(), "{map:?}");
}

#[test]
fn a_drawn_patrol_shows_the_times_that_the_run_then_keeps() {
    let (mut designer, ground, _folder) = open(VAULT, "");
    let before = designer.text_of(MAP);
    ground.place(&mut designer, "patrol", &[(2.0, 2.0), (10.1, 0.1), (12.0, 7.0), (22.0, 7.0)]);
    designer.press(Key::Enter);
    has(&designer, r#"Patrol(route: ["yard.post", "yard.guard_stop_1", "yard.guard_stop_2"])"#);
    let last = label(&mut designer, "Stop 3: at ");
    let seconds: f32 = last["Stop 3: at ".len()..].trim_end_matches(" s").parse().unwrap();
    designer.command("Play the world");
    let run = designer.harness.state().run().unwrap();
    let (mut simulation, guard) =
        (run.simulation().clone(), run.program().names.actors.find("guard").unwrap());
    // The guard would chase a player whom he sees.
    let disable = Linker::global(run.program(), run.project()).commands("disable(player)").unwrap();
    simulation.step([&*disable], &mut Vec::new());
    let gap = |simulation: &Simulation| {
        simulation.world().body(guard).unwrap().spot.at.distance((22.0, 7.0).into())
    };
    while gap(&simulation) > 0.5 && simulation.now().seconds().0 < 60.0 {
        simulation.step([], &mut Vec::new());
    }
    let now = simulation.now().seconds().0;
    assert!(seconds > 27.0 && (now - f64::from(seconds)).abs() < 0.11, "{last}, {now}");
    designer.undo();
    assert_eq!(designer.text_of(MAP), before);
}

#[test]
fn stops_are_dragged_added_timed_turned_and_removed() {
    let (mut designer, ground, _folder) = open(VAULT, ROUND);
    designer.click("Actor Guard");
    label(&mut designer, "Stop 2: at ");
    designer.drag(designer.rect("Path after stop 1").center(), ground.at(5.0, 8.0));
    has(&designer, r#"["yard.well", "yard.guard_stop_1", "yard.post"]"#);
    label(&mut designer, "Stop 3: at ");
    designer.drag(ground.at(5.0, 8.0), ground.at(17.0, 8.0));
    label(&mut designer, "Stop 2: no way here");
    designer.drag(designer.rect("Turn").center(), ground.at(17.0, 12.0));
    has(&designer, "stops: [(), (facing: 90)]");
    let first = label(&mut designer, "Stop 1: ");
    designer.click(&first);
    set_number(&mut designer, "Wait at this stop", "5");
    has(&designer, "stops: [(pause: 5), (facing: 90)]");
    designer.click("Remove this stop");
    has(
        &designer,
        r#"Patrol(route: ["yard.guard_stop_1", "yard.post"], pause: 2, stops: [(facing: 90)])"#,
    );
}

#[test]
fn the_player_starts_at_the_pointer_and_the_map_shows_locks_and_lamps_as_they_are() {
    let (mut designer, ground, _folder) = open(VAULT, "facing: 180");
    let before = designer.text_of(MAP);
    assert!(designer.sees("Hatch is locked") && designer.sees("Lamp is out"));
    designer.button(ground.at(12.5, 7.0), PointerButton::Secondary, true);
    designer.button(ground.at(12.5, 7.0), PointerButton::Secondary, false);
    designer.settle();
    designer.click("Start the player here");
    assert!(holds(&designer, "distance(player, point(12.5, 7)) < 0.1"));
    wait_for(&mut designer, "E: Unlock Hatch", 1.0);
    designer.press(Key::E);
    designer.wait(0.2);
    assert!(!designer.sees("Hatch is locked") && holds(&designer, "not locked(yard.hatch)"));

    designer.click("Choose where to start the player");
    designer.click_at(ground.at(6.0, 12.0));
    assert!(
        holds(&designer, "distance(player, point(6, 12)) < 0.1")
            && designer.sees("Hatch is locked")
    );
    assert_eq!(designer.text_of(MAP), before);
}

#[test]
fn the_heat_map_works_with_no_run_for_each_pace_and_over_a_cycle() {
    let (mut designer, ground, _folder) = open(&format!("interior: true, {VAULT}"), ROUND);
    designer.click("Heat map");
    let says = |designer: &mut Designer, (x, y), labels: &[&str]| {
        designer.harness.hover_at(ground.at(x, y));
        designer.wait_until(|designer| labels.iter().all(|label| designer.sees(label)));
    };
    // The cook looks at this spot, but is not hostile.
    says(&mut designer, (22.0, 15.5), &["1 hostile actor", "At 0 s", "here: unnoticed"]);
    says(&mut designer, (7.0, 0.0), &["here: seen"]);
    for (pace, words) in
        [("Sneaking", "For a player who sneaks"), ("Running", "For a player who runs")]
    {
        designer.click(pace);
        designer.wait_until(|designer| designer.sees(words));
    }
    designer.click("Sneaking");
    designer.click("Patrol cycle");
    says(&mut designer, (13.0, 0.0), &["Over a cycle of 22 s"]);
    let share = label(&mut designer, "here: seen ");
    let share: u32 = share["here: seen ".len()..].split('%').next().unwrap().parse().unwrap();
    assert!((20..=70).contains(&share) && designer.harness.state().run().is_none(), "{share}");
}
