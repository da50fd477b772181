//! Files that are damaged, mistaken for others, or too large.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::disk::{Disk, tmj, tmx};
use crate::project;

#[track_caller]
fn assert_refused(disk: &Disk, map: &str, start: &str) {
    let refusal = disk.refusal(map);
    assert!(refusal.starts_with(start), "{refusal}");
}

#[test]
fn a_file_of_another_kind_is_named_for_what_it_is() {
    let disk = Disk::of("town").with("notes.txt", "Hello").with("scene.json", r#"{"id": "a"}"#);
    for (file, cause) in [
        ("props.tsx", "this is a tileset, and not a map"),
        ("props.tsj", "this is a tileset, and not a map"),
        ("tree.tj", "this is a template, and not a map"),
        ("notes.txt", "this is not a Tiled map"),
        ("scene.json", "this is not a Tiled map"),
    ] {
        assert_refused(&disk, file, &format!("{file}: {cause}"));
    }
}

#[test]
fn bad_json_is_refused_with_its_place() {
    for (old, new, start) in [
        (
            "\"x\": 64,\n     \"y\": 96",
            "\"x\": \"far\"",
            "village.tmj:32: invalid type: string \"far\", expected a number",
        ),
        ("[1, 1, ", "[1, ", "village.tmj: the layer `Ground`: it has only 15 of its 16 tiles"),
        ("\"infinite\": false,", "\"infinite\": false", "village.tmj:5: this is not JSON"),
        ("ground.tsj", "gone.tsj", "village.tmj: gone.tsj does not exist"),
        ("ground.tsj", "spot.tx", "spot.tx: this is a template, and not a tileset"),
    ] {
        let disk = Disk::of("cases");
        let disk = disk.clone().with("village.tmj", disk.text("village.tmj").replace('\r', ""));
        assert_refused(&disk.replacing("village.tmj", old, new), "village.tmj", start);
    }
}

#[test]
fn a_map_beyond_a_limit_is_refused() {
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + &close.repeat(depth);
    let groups = |depth| {
        tmj(&format!(r#""layers": [{}]"#, nested(r#"{"type": "group", "layers": ["#, "]}", depth)))
    };
    let members = nested(r#"<properties><property type="class">"#, "</property></properties>", 999);
    let huge = r#""layers": [{"type": "tilelayer", "width": 5000, "height": 5000, "data": []}]"#;
    let crowd = format!(r#""layers": [{{"objects": [{}{{}}]}}]"#, "{},".repeat(100_000));
    for (map, words) in [
        (groups(52), "nested too deeply; the limit is 50 levels"),
        (groups(9999), "nested too deeply"),
        (tmx(&format!("<group {}/>", "a='>' ".repeat(201))), "more than 200 attributes"),
        (tmx(&members), "nested too deeply"),
        (tmj(huge), "more than 16777216 cells"),
        (tmj(&crowd), "more than 100000 objects"),
    ] {
        let refusal = Disk::of("cases").with("big.json", map).refusal("big.json");
        assert!(refusal.starts_with("big.json:") && refusal.contains(words), "{refusal}");
    }
    Disk::of("cases").with("deep.json", groups(50)).import("deep.json");
}

#[test]
fn a_class_that_holds_itself_is_refused() {
    let project = r#"{"propertyTypes": [{"name": "light", "useAs": ["object"],
        "members": [{"name": "spare", "propertyType": "light", "value": {}}]}]}"#;
    let disk = Disk::of("cases/defaults").with("village.tiled-project", project);
    assert_refused(
        &disk,
        "lamps.tmx",
        "lamps.tmx: the light `lamp` (object 1): its property `spare",
    );
}

const FILES: [(&str, &str); 9] = [
    ("town.tmx", "town.tmx"),
    ("town.tmx", "stones.tsx"),
    ("town.tmx", "props.tsx"),
    ("town.tmx", "tree.tx"),
    ("town.tmj", "town.tmj"),
    ("whole.json", "whole.json"),
    ("infinite.tmx", "infinite.tmx"),
    ("infinite.tmj", "infinite.tmj"),
    ("town.tmx", "town.tiled-project"),
];
const WORDS: [&str; 14] = [
    "",
    "0",
    "1",
    "3",
    "-1",
    "0.001",
    "1e30",
    "1e308",
    "4294967295",
    "2147483647",
    "null",
    "[]",
    "{}",
    "wall",
];

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_is_imported_or_refused_by_name(
        (map, file) in select(&FILES[..]),
        changes in prop::collection::vec((any::<Index>(), select(&WORDS[..])), 1..4),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        let classes = Disk::of("cases/defaults").text("village.tiled-project");
        let disk = Disk::of("town").with("town.tiled-project", classes);
        let mut text = disk.text(file);
        for (position, word) in changes {
            let is_digit = |letter: char| letter.is_ascii_digit();
            let digits = Vec::from_iter(text.match_indices(is_digit).map(|(at, _)| at));
            let at = *position.get(&digits);
            let start = text[..at].trim_end_matches(is_digit).len();
            let end = text.len() - text[at..].trim_start_matches(is_digit).len();
            text.replace_range(start..end, word);
        }
        text.truncate(cut.map_or(text.len(), |cut| cut.index(text.len())));
        if let Err(refusal) = disk.with(file, text).plan(map, &project(&[])) {
            let name = refusal.0.split(':').next().unwrap_or_default();
            prop_assert!(FILES.iter().any(|(_, file)| *file == name), "{refusal}");
        }
    }
}
