//! Walls that are made from tiles.

use greenroom_exchange::plan::ReportSection;
use greenroom_model::definitions::{Map, Wall};
use greenroom_model::{Address, Edit, FilePath, History};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::disk::{Disk, Imported, tmx};
use crate::assert_tells;

const SOLID: &str = r#"<object width="32" height="32"/>"#;

/// A tileset whose first tile has these collision shapes.
fn tileset(shapes: &str) -> String {
    format!(
        r#"<tileset firstgid="1" tilewidth="32" tileheight="32"><image source="ground.png"/>
        <tile id="0"><objectgroup>{shapes}</objectgroup></tile></tileset>"#
    )
}

/// A hidden layer. `#` is the first tile, and `h`, `v` and `d` are that tile with one flip.
fn layer(rows: &[impl AsRef<str>]) -> String {
    let number = |letter| match letter {
        '#' => "1",
        'h' => "2147483649",
        'v' => "1073741825",
        'd' => "536870913",
        _ => "0",
    };
    let numbers = Vec::from_iter(rows.iter().flat_map(|row| row.as_ref().chars().map(number)));
    let (width, height, data) = (rows[0].as_ref().len(), rows.len(), numbers.join(","));
    format!(
        r#"<layer name="Solid" visible="0" width="{width}" height="{height}"><data encoding="csv">{data}</data></layer>"#
    )
}

fn cave(shapes: &str, layers: &str) -> Disk {
    Disk::of("cases").with("cave.tmx", tmx(&(tileset(shapes) + layers)))
}

fn walls_of(imported: &Imported) -> &[Wall] {
    let file = imported.history.project().file(imported.plan.subject.as_ref().expect("a map"));
    &file.and_then(|file| file.definition::<Map>()).expect("a map").walls
}

/// Each wall as text, such as `0,0 1,0 1,1 closed`.
fn walls(imported: &Imported) -> Vec<String> {
    let text = |wall: &Wall| {
        let corners = wall.points.iter().map(|point| format!("{},{}", point.0.x, point.0.y));
        let flags = [(wall.closed, "closed"), (wall.low, "low")].into_iter();
        let flags = flags.filter(|(is_set, _)| *is_set).map(|(_, word)| word.to_owned());
        Vec::from_iter(corners.chain(flags)).join(" ")
    };
    walls_of(imported).iter().map(text).collect()
}

#[track_caller]
fn check(shapes: &str, rows: &[&str], expected: &[&str]) {
    assert_eq!(walls(&cave(shapes, &layer(rows)).import("cave.tmx")), expected);
}

#[test]
fn neighbouring_tiles_make_one_wall() {
    assert_eq!(walls(&Disk::of("cases").import("collision.tmx")), ["1,1 3,1 3,2 1,2 closed"]);
    check(SOLID, &["##.#", "#..."], &["0,0 2,0 2,1 1,1 1,2 0,2 closed", "3,0 4,0 4,1 3,1 closed"]);
    check(SOLID, &["###", "#.#", "###"], &["0,0 3,0 3,3 0,3 closed", "1,1 1,2 2,2 2,1 closed"]);
    let by_hand = r#"<object x="0.18" y="-0.36" width="31.45" height="16.36"/>"#;
    check(by_hand, &["###"], &["0,0 3,0 3,0.5 0,0.5 closed"]);
}

#[test]
fn shapes_flip_and_turn_with_their_tiles() {
    let slope = r#"<object y="32"><polygon points="0,0 32,0 32,-32"/></object>"#;
    check(slope, &["#h"], &["1,0 2,1 0,1 closed"]);
    check(slope, &["#", "v"], &["1,0 1,2 0,1 closed"]);
    let ledge = r#"<object width="32" height="8"/>"#;
    check(ledge, &["d", "d"], &["0,0 0.25,0 0.25,2 0,2 closed"]);
}

#[test]
fn lines_are_joined() {
    let fence = r#"<object y="16"><polyline points="0,0 32,0"/></object>"#;
    check(fence, &["#h#.#"], &["0,0.5 3,0.5", "4,0.5 5,0.5"]);
    let bend = r#"<object><polyline points="16,32 16,16 32,16"/></object>"#;
    check(bend, &["#h"], &["0.5,1 0.5,0.5 1.5,0.5 1.5,1"]);
    let diagonal = r#"<object><polyline points="0,32 32,0"/></object>"#;
    check(diagonal, &["#h", "h#"], &["1,0 2,1 1,2 0,1 closed"]);
}

#[test]
fn low_walls_stay_apart_and_other_classes_are_reported() {
    let shapes = r#"<object width="32" height="16"/><object type="hitbox" width="8" height="8"/>
        <object y="16" width="32" height="16"><properties><property name="low" value="true"/></properties></object>
        <object><point/></object>"#;
    let imported = cave(shapes, &layer(&["##"])).import("cave.tmx");
    assert_eq!(walls(&imported), ["0,0 2,0 2,0.5 0,0.5 closed", "0,0.5 2,0.5 2,1 0,1 closed low"]);
    imported.leaves_out("collision shapes of the class `hitbox`");
    imported.leaves_out("collision shapes that are points");
}

#[test]
fn a_tile_with_no_shapes_is_solid_if_it_or_its_layer_is_a_wall() {
    let disk = cave("", &layer(&["##"]));
    assert_eq!(walls(&disk.import("cave.tmx")), [""; 0]);
    for start in ["<tile ", "<layer "] {
        let with = |class| {
            let new = format!("{start}class=\"{class}\" ");
            disk.clone().replacing("cave.tmx", start, &new).import("cave.tmx")
        };
        assert_eq!(walls(&with("Wall")), ["0,0 2,0 2,1 0,1 closed"]);
        with("water").leaves_out("The class `water` of 2 tiles in the layer `Solid`");
    }
}

#[test]
fn tile_objects_make_walls_unless_they_are_something_else() {
    let objects = r#"<group offsetx="32"><objectgroup>
        <object id="1" gid="1" y="64" width="64" height="32" rotation="90"/>
        <object id="2" gid="1" name="ledge" type="wall" x="128" y="32"/>
        <object id="3" gid="1" name="guard" type="actor" x="256"/></objectgroup></group>"#;
    let imported = cave(r#"<object width="32" height="8"/>"#, objects).import("cave.tmx");
    let expected = ["5,0 6,0 6,0.25 5,0.25 closed", "1.75,2 2,2 2,4 1.75,4 closed"];
    assert_eq!(walls(&imported), expected);
    imported.has(&[("ledge", "closed", "true")]);
    imported.leaves_out("The collision shapes of the actor `guard` (object 3)");
}

fn set(history: &mut History, wall: &str, field: &str, value: &str) {
    let at = Address::item(&FilePath::parse("maps/cave.ron").expect("a path"), wall).field(field);
    history.apply("Edit", &[Edit::set(at, value)], None).expect("an edit");
}

#[test]
fn a_wall_keeps_the_designers_work_when_its_tiles_change() {
    let version = |rows: &[&str]| cave(SOLID, &layer(rows));
    let mut first = version(&["......", ".##..#", "......", ".##..."]).import("cave.tmx");
    set(&mut first.history, "tile_wall_1", "note", "Hedge");
    set(&mut first.history, "tile_wall_3", "note", "Fence");
    // A wall appears before the others, one grows at one end, one at both ends, and one goes.
    let changed = version(&[".....#", ".###..", "......", "####.."]);
    let second = changed.import_into("cave.tmx", first.history);
    second.has(&[
        ("tile_wall_1", "points", "[(1, 1), (4, 1), (4, 2), (1, 2)]"),
        ("tile_wall_1", "note", "Hedge"),
        ("tile_wall_3", "points", "[(0, 3), (4, 3), (4, 4), (0, 4)]"),
        ("tile_wall_3", "note", "Fence"),
    ]);
    assert_eq!(walls(&second).len(), 3);
    let third = changed.import_into("cave.tmx", second.history);
    assert!(third.plan.changes_nothing());
    let last = version(&["......", ".###.."]).import_into("cave.tmx", third.history);
    assert_tells(&last.plan, ReportSection::Kept, "`tile_wall_3`, which is gone from Tiled");
    assert_eq!(walls(&last).len(), 2);
}

#[test]
fn a_large_solid_map_has_one_wall_of_four_corners() {
    let row = "#".repeat(200);
    check(SOLID, &[row.as_str(); 200], &["0,0 200,0 200,200 0,200 closed"]);
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn walls_enclose_exactly_the_solid_cells_after_any_change(
        versions in prop::array::uniform2(prop::collection::vec("[#.]{6}", 6)),
    ) {
        let mut history = crate::project(&[]);
        for rows in versions {
            let disk = cave(SOLID, &layer(&rows));
            let imported = disk.import_into("cave.tmx", history);
            let sides = Vec::from_iter(walls_of(&imported).iter().flat_map(|wall| {
                wall.points.iter().zip(wall.points.iter().cycle().skip(1))
            }));
            for (y, row) in rows.iter().enumerate() {
                for (x, letter) in row.chars().enumerate() {
                    let (x, y) = (x as f64 + 0.5, y as f64 + 0.5);
                    let to_the_left = sides.iter().filter(|(from, to)| from.0.x < x && (from.0.y < y) != (to.0.y < y));
                    prop_assert_eq!(to_the_left.count() % 2 == 1, letter == '#');
                }
            }
            prop_assert!(disk.plan("cave.tmx", &imported.history).unwrap().changes_nothing());
            history = imported.history;
        }
    }
}
