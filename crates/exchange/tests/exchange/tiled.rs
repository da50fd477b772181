//! A made-up map with tiles of two pixels a side, and changes to it.

mod classes;
mod collision;
mod disk;
mod formats;
mod limits;

use std::io::{Cursor, Write};
use std::path::Path;

use base64::Engine;
use greenroom_exchange::plan::{ImportPlan, PlanError, ReportSection};
use greenroom_exchange::tiled;
use greenroom_model::document::Document;
use greenroom_model::{Edit, FileKind, FilePath, History, Project};
use image::RgbaImage;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{apply, assert_tells, errors, project, written};

const YARD: &str = include_str!("yard.tmx");
const MAP: &str = "maps/stable_yard.ron";
const DATA: &str =
    "<data encoding=\"csv\">\n1,2147483649,1073741825,536870913,\n2684354561,0,2,2\n</data>";
const COLOURS: [(char, [u8; 4]); 7] = [
    ('r', [255, 0, 0, 255]),
    ('g', [0, 255, 0, 255]),
    ('b', [0, 0, 255, 255]),
    ('w', [255; 4]),
    ('k', [0, 0, 0, 255]),
    ('.', [0; 4]),
    // Black at half strength over red.
    ('d', [127, 0, 0, 255]),
];
const GROUND: [&str; 4] = ["rggrbwrb", "bwwbrggw", "br..kkkk", "wg..kkkk"];

fn png(rows: &[&str]) -> Vec<u8> {
    let colour = |letter| COLOURS.iter().find(|(own, _)| *own == letter).expect("a colour").1;
    let pixels = rows.concat().chars().flat_map(colour).collect();
    let mut png = Cursor::new(Vec::new());
    let image =
        RgbaImage::from_raw(rows[0].len() as u32, rows.len() as u32, pixels).expect("even rows");
    image.write_to(&mut png, image::ImageFormat::Png).expect("a PNG");
    png.into_inner()
}

fn picture(plan: &ImportPlan) -> Vec<String> {
    let image = image::load_from_memory(&plan.picture.as_ref().expect("a picture").1)
        .expect("a PNG")
        .into_rgba8();
    let letter = |pixel: &image::Rgba<u8>| {
        COLOURS.iter().find(|(_, own)| *own == pixel.0).map_or('?', |(letter, _)| *letter)
    };
    image.rows().map(|row| row.map(letter).collect()).collect()
}

#[track_caller]
fn yard_with(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(YARD.replace("\r\n", "\n"), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

fn import_at(scale: Option<f64>, tmx: &str, into: &mut History) -> Result<ImportPlan, PlanError> {
    let read = |path: &Path| {
        match path.to_string_lossy().replace('\\', "/").as_str() {
        "Stable Yard.tmx" => Ok(tmx.into()),
        "sets/ground.tsx" => Ok(include_bytes!("ground.tsx").into()),
        "sets/ground.png" => Ok(png(&[".......", ".rg.kk.", ".bw.kk.", "......."])),
        "post.tx" => Ok(br#"<template><object template="post.tx" name="Post" type="marker"><point/></object></template>"#.into()),
        other => Err(format!("{other} does not exist")),
    }
    };
    Ok(apply(tiled::import(Path::new("Stable Yard.tmx"), &[], &read, scale, into.project())?, into))
}

#[track_caller]
fn import(tmx: &str, into: &mut History) -> ImportPlan {
    let plan = import_at(None, tmx, into).expect("an import");
    assert_eq!(errors(into), [""; 0]);
    plan
}

#[track_caller]
fn assert_written(history: &History, expected: &[(&str, &str, &str)]) {
    for (item, field, value) in expected {
        assert_eq!(written(history, MAP, item, field), *value, "{item}.{field}");
    }
}

fn text(project: &Project) -> String {
    let map = project.file_with_id(FileKind::Map, "stable_yard").and_then(|map| map.document());
    map.expect("the map").text().to_owned()
}

#[track_caller]
fn edit(history: &mut History, old: &str, new: &str) {
    let (file, text) = (FilePath::parse(MAP).expect("a path"), text(history.project()));
    assert!(text.contains(old), "{text}");
    let document = Document::new(text.replacen(old, new, 1));
    history.apply("Edit", &[Edit::Write { file, document }], None).expect("an edit");
}

#[test]
fn each_class_becomes_its_thing() {
    let mut history = project(&[]);
    let plan = import(YARD, &mut history);
    assert_written(
        &history,
        &[
            ("", "name", "Stable Yard"),
            ("", "interior", "true"),
            ("fence", "points", "[(2, 2), (2, 4), (1, 4), (1, 2)]"),
            ("fence", "closed", "true"),
            ("fence", "low", "true"),
            ("wall_2", "points", "[(12, 2), (14, 2), (14, 5)]"),
            ("wall_2", "closed", ""),
            ("the_very_far_back_yard", "points", "[(2, 7), (22, 7), (2, 27)]"),
            ("old_well", "name", "Old Well"),
            ("old_well", "at", "(7, 8)"),
            ("old_well", "facing", "270"),
            ("old_well", "extra.loot", "a \"key\""),
            ("lamp", "at", "(5, 15)"),
            ("lamp", "radius", "3"),
            ("lamp", "level", "80"),
            ("hatch", "to", "stable_yard.old_well"),
            ("groom", "at", "(4.5, 8.5)"),
            ("groom", "character", "stable_hand"),
        ],
    );
    let pond = written(&history, MAP, "pond", "points");
    assert!(
        pond.starts_with("[(21, 3), ")
            && pond.contains("(19, 2)")
            && pond.matches('(').count() == 24,
        "{pond}"
    );
    assert_tells(&plan, ReportSection::LeftOut, "1 object of the class `prop`");
    assert_tells(&plan, ReportSection::StandIn, "characters/stable_hand.ron");
    assert_eq!(history.project().problems().count(), 0);
}

#[test]
fn a_tile_is_a_metre_unless_told_otherwise() {
    let told = yard_with(&[(
        "name=\"Interior\" type=\"bool\" value=\"true\"",
        "name=\"metres_per_tile\" value=\"3\"",
    )]);
    for (scale, at, width) in [(None, "(21, 24)", "12"), (Some(0.5), "(3.5, 4)", "2")] {
        let mut history = project(&[]);
        import_at(scale, &told, &mut history).unwrap();
        assert_written(&history, &[("old_well", "at", at), ("", "background.metres_wide", width)]);
    }
}

#[test]
fn tiles_are_flipped_in_every_encoding() {
    let tiles = [1, 0x8000_0001_u32, 0x4000_0001, 0x2000_0001, 0xA000_0001, 0, 2, 2];
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(
        &bytes[..],
        ruzstd::encoding::CompressionLevel::Uncompressed,
    );
    let packed = [
        ("zlib", zlib.finish().unwrap()),
        ("gzip", gzip.finish().unwrap()),
        ("zstd", zstd),
        ("", bytes),
    ];
    let packed = packed.map(|(compression, bytes)| {
        let text = base64::engine::general_purpose::STANDARD.encode(bytes);
        format!("<data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data>")
    });
    let listed =
        format!("<data>{}</data>", tiles.map(|tile| format!("<tile gid=\"{tile}\"/>\n")).concat());
    for data in packed.iter().map(String::as_str).chain([DATA, &listed]) {
        assert_eq!(
            picture(&import(&yard_with(&[(DATA, data)]), &mut project(&[]))),
            GROUND,
            "{data}"
        );
    }
}

#[test]
fn layers_have_their_offsets_and_opacity() {
    let layer = |attributes| {
        format!(
            "<layer name=\"Over\" {attributes} width=\"1\" height=\"1\"><data encoding=\"csv\">2</data></layer>"
        )
    };
    let over = format!(
        "<group opacity=\"0.5\" offsetx=\"-1\">{}</group>{}{}<group id=\"2\"",
        layer("offsetx=\"0\" offsety=\"-1\""),
        layer("offsetx=\"6\" visible=\"0\""),
        layer("offsetx=\"2\" offsety=\"2\"")
    );
    let mut history = project(&[]);
    let plan = import(&yard_with(&[("<group id=\"2\"", &over)]), &mut history);
    assert_eq!(picture(&plan), ["??.......", "?dggrbwrb", ".bwwbrggw", ".brkkkkkk", ".wgkkkkkk"]);
    assert_written(
        &history,
        &[("", "background.at", "(-0.5, -0.5)"), ("", "background.metres_wide", "4.5")],
    );
    assert_tells(&plan, ReportSection::LeftOut, "hidden layer `Over`");
}

#[test]
fn an_infinite_map_is_as_large_as_its_tiles_and_a_picture_has_a_limit() {
    let chunk = |x| format!("<chunk x=\"{x}\" y=\"-1\" width=\"1\" height=\"1\">1</chunk>");
    let infinite = |far| {
        yard_with(&[
            ("infinite=\"0\"", "infinite=\"1\""),
            (DATA, &format!("<data encoding=\"csv\">\n{}\n{}</data>", chunk(-20), chunk(far))),
        ])
    };
    let mut history = project(&[]);
    assert_eq!(picture(&import(&infinite(-18), &mut history)), ["rg..rg", "bw..bw"]);
    assert_written(&history, &[("", "background.at", "(-20, -1)")]);
    assert_eq!(picture(&import(&infinite(50_000), &mut history))[0].len(), 4096);
}

#[test]
fn importing_again_updates_by_id_and_keeps_what_was_added() {
    let mut history = project(&[]);
    import(YARD, &mut history);
    let again = import(YARD, &mut history);
    assert_eq!((again.edits, again.picture), (vec![], None));

    let added = r#"actors: [
        // Ours.
        Actor(id: "cat", character: "stable_hand", at: (1, 1)),
        Actor(id: "copy", character: "stable_hand", at: (1, 1), extra: {"tiled": "groom 8 name"}),"#;
    edit(&mut history, "actors: [", added);
    edit(
        &mut history,
        "id: \"groom\",",
        r#"id: "groom", routine: [Task(id: "rest", when: "inside(groom, stable_yard.the_very_far_back_yard)", package: Sleep())],"#,
    );
    edit(&mut history, "id: \"pond\",", "id: \"pond\", note: \"Deep\",");
    let changed = yard_with(&[
        ("gid=\"2\" x=\"4\"", "gid=\"2\" x=\"6\""),
        ("name=\"low\"", "name=\"paint\""),
        ("name=\"loot\"", "name=\"height\" value=\"4\"/><property name=\"prize\""),
        ("type=\"wall\" x=\"20\"", "x=\"20\""),
        ("type=\"Water\"", ""),
        ("type=\"region\"", ""),
        ("name=\"Lamp\" type=\"light\"", "name=\"Lamp\" type=\"marker\""),
        ("type=\"prop\"", "type=\"marker\""),
        ("0,2,2", "0,2,1"),
    ]);
    let before = history.project().clone();
    let plan = import(&changed, &mut history);
    assert_written(
        &history,
        &[
            ("cat", "at", "(1, 1)"),
            ("copy", "at", "(1, 1)"),
            ("groom", "at", "(5.5, 8.5)"),
            ("rest", "package", "Sleep()"),
            ("fence", "low", ""),
            ("fence", "extra.paint", "true"),
            ("old_well", "height", "4"),
            ("old_well", "extra.loot", ""),
            ("wall_2", "id", ""),
            ("pond", "note", "Deep"),
            ("lamp", "radius", ""),
            ("barrel", "at", "(2, 2)"),
            ("", "background.image", plan.picture.as_ref().unwrap().0.id()),
        ],
    );
    assert_tells(&plan, ReportSection::Changed, "The actor `groom`: at");
    assert_tells(&plan, ReportSection::Removed, "The wall `wall_2`");
    assert_tells(
        &plan,
        ReportSection::Kept,
        "`the_very_far_back_yard`, which is gone from Tiled but is in use",
    );
    assert!(text(history.project()).contains("// Ours."));
    assert_eq!(import(&changed, &mut history).edits, []);
    history.undo();
    assert_eq!(text(history.project()), text(&before));
}

fn with_objects(objects: &str) -> String {
    yard_with(&[("</objectgroup>", &format!("{objects}</objectgroup>"))])
}

#[test]
fn objects_of_one_name_keep_their_ids_when_one_goes() {
    let posts = |numbers: std::ops::Range<u32>| {
        with_objects(
            &numbers
                .map(|number| {
                    format!("<object id=\"{number}\" template=\"post.tx\" x=\"{number}\"/>")
                })
                .collect::<String>(),
        )
    };
    let mut history = project(&[]);
    import(&posts(10..13), &mut history);
    import(&posts(11..100), &mut history);
    assert_written(
        &history,
        &[("post_2", "at", "(7.5, 2)"), ("post_3", "at", "(8, 2)"), ("post_89", "at", "(51.5, 2)")],
    );
    assert_eq!(import(&posts(11..100), &mut history).edits, []);
}

#[test]
fn comments_stay_when_many_items_change_and_cost_no_edit_for_each() {
    let posts = |numbers: std::ops::Range<u32>, y| {
        let post = |number| format!("<object id=\"{number}\" type=\"marker\" y=\"{y}\"/>");
        with_objects(&numbers.map(post).collect::<String>())
    };
    let comments = [
        ("markers: [", "markers: [ // First.\n\n        // Alone.\n"),
        ("id: \"marker_40\",", "id: \"marker_40\", // Inside."),
        (
            "        Marker(\n            id: \"marker_41\"",
            "        // Above.\n        Marker(id: \"marker_41\"",
        ),
        (
            "    ],\n    doors",
            "        Marker(id: \"ours\", at: (0, 0)) // Last.\n    ],\n    doors",
        ),
    ];
    for newline in ["\n", "\r\n"] {
        let (mut history, mut plain) = (project(&[]), project(&[]));
        import(&posts(10..60, 0), &mut history);
        comments.iter().for_each(|(old, new)| edit(&mut history, old, new));
        let before = text(history.project());
        edit(&mut history, &before, &before.replace('\n', newline));
        let changed = posts(30..80, 2).replace("type=\"light\"", "type=\"marker\"");
        assert!(import(&changed, &mut history).edits.len() < 5);
        import(&changed, &mut plain);
        for item in (10..80).map(|number| format!("marker_{number}")).chain(["lamp".into()]) {
            assert_eq!(written(&history, MAP, &item, "at"), written(&plain, MAP, &item, "at"));
        }
        let after = text(history.project());
        for kept in ["// First.", "// Alone.", "// Inside.", "// Above.", "(0, 0)), // Last."] {
            assert!(after.contains(kept), "{after}");
        }
        assert!(after.contains(&"// Last.\n        Marker(\n".replace('\n', newline)), "{after}");
        assert_eq!(after.matches('\n').count(), after.matches(newline).count());
        assert_eq!(import(&changed, &mut history).edits, []);
    }
}

#[test]
fn a_door_on_a_wall_that_leads_nowhere_is_a_doorway() {
    let tmx = with_objects(
        r#"<object id="20" type="wall" x="40" y="0"><polyline points="0,0 0,40"/></object>
        <object id="21" name="Arch" type="door" x="40" y="20"><properties>
        <property name="locked" type="bool" value="true"/><property name="unlock_if" value="hour() > 9"/>
        </properties></object>"#,
    );
    let mut history = project(&[]);
    import(&tmx, &mut history);
    assert_written(&history, &[("arch", "locked", "true"), ("arch", "unlock_if", "hour() > 9")]);
    assert!(!text(history.project()).contains("beyond_arch"));
    assert_eq!(import(&tmx, &mut history).edits, []);
}

#[test]
fn what_is_missing_is_stood_in_for_and_what_is_taken_is_avoided() {
    let door = |id, to| {
        format!(
            "<object id=\"{id}\" type=\"door\"><properties><property name=\"To\" value=\"{to}\"/></properties></object>"
        )
    };
    let objects =
        [door(20, "Hay Loft.Top Step"), door(21, "inn.bar"), door(22, "Old Well"), door(23, "")]
            .concat();
    let tmx = with_objects(
        &(objects
            + r#"<object id="24" name="Player" type="actor"/><object id="25" type="light"/><object id="26" type="wall"/>"#),
    );
    let mut history = project(&[
        ("characters/hero.ron", "Character()"),
        ("maps/inn.ron", r#"Map(actors: [Actor(id: "player", character: "hero", at: (0, 0))])"#),
    ]);
    let plan = import(&tmx, &mut history);
    assert_written(
        &history,
        &[
            ("door_20", "to", "hay_loft.top_step"),
            ("door_21", "to", "inn.bar"),
            ("door_22", "to", "stable_yard.old_well"),
            ("door_23", "to", "stable_yard.beyond_door_23"),
            ("player_2", "character", "stand_in"),
            ("light_25", "radius", "5"),
        ],
    );
    assert_tells(&plan, ReportSection::StandIn, "maps/hay_loft.ron");
    assert_tells(&plan, ReportSection::LeftOut, "since `player` is taken");
    assert_tells(&plan, ReportSection::LeftOut, "wall (object 26)");
    assert_eq!(import(&tmx, &mut history).edits, []);
}

#[test]
fn bad_maps_are_refused_with_their_place() {
    let cases = [
        (("0,2,2", "0,2"), ":7: the layer `Ground`: it has only 7 of its 8 tiles"),
        (("0,2,2", "0,2,x"), ":7: the layer `Ground`: `x` is not a tile's number"),
        (
            ("name=\"Ground\" width=\"4\"", "width=\"4000000000\""),
            ":7: the map has more than 16777216 cells",
        ),
        (("sets/ground", "gone"), ":6: gone.tsx does not exist"),
        (("x=\"30\"", "x=\"far\""), ":23: `x` should be a number, but is `far`"),
        (("x=\"30\"", "x=\"1e30\""), ": the water `Pond` (object 3): it does not lie within"),
        (
            ("value=\"80\"", "value=\"180\""),
            ": the light `Lamp` (object 6): its property `level` should be a number from 0 to 100",
        ),
        (
            ("value=\"5\"", "value=\"6\""),
            ": the door `Hatch` (object 7): it leads to object 6, which is not a marker",
        ),
        (("</map>", ""), ":50: the file ends too soon"),
        (("orthogonal", "isometric"), ": this map is isometric"),
        (("tilewidth=\"2\"", "tilewidth=\"0\""), ": its tiles have no size"),
        (
            (
                "<group id",
                &format!("{}{}<group id", "<group>".repeat(9999), "</group>".repeat(9999)),
            ),
            ":13: this is nested too deeply",
        ),
    ];
    for (change, words) in cases {
        let refusal = import_at(None, &yard_with(&[change]), &mut project(&[])).unwrap_err().0;
        assert!(refusal.starts_with(&format!("Stable Yard.tmx{words}")), "{refusal}");
    }
}

#[test]
fn an_external_tileset_may_have_an_end_tag() {
    let tmx = yard_with(&[("ground.tsx\"/>", "ground.tsx\">\n</tileset>")]);
    assert_eq!(picture(&import(&tmx, &mut project(&[]))), GROUND);
}

#[test]
fn a_missing_image_costs_only_the_picture() {
    let embedded =
        r#"name="old" tilewidth="2" tileheight="2"><image source="gone.png"/></tileset>"#;
    let plan = import(&yard_with(&[("source=\"sets/ground.tsx\"/>", embedded)]), &mut project(&[]));
    assert_tells(&plan, ReportSection::LeftOut, "gone.png does not exist");
    assert_eq!(plan.picture, None);
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_map_updates_soundly_or_is_refused_for_its_own_fault(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&["", "0", "-1", "5", "inf", "1e30", "4294967295", "marker", "actor", "Lamp"][..])), 1..4),
    ) {
        let mut parts: Vec<&str> = YARD.split('"').collect();
        for (part, value) in changes {
            let position = part.index(parts.len() / 2) * 2 + 1;
            parts[position] = value;
        }
        let (mut history, tmx) = (project(&[]), parts.join("\""));
        import(YARD, &mut history);
        match import_at(None, &tmx, &mut history) {
            Ok(_) => prop_assert_eq!(import(&tmx, &mut history).edits, []),
            Err(refusal) => prop_assert!(refusal.0.starts_with("Stable Yard.tmx"), "{refusal}"),
        }
    }
}

#[test]
fn importing_again_keeps_the_scale_a_changed_id_and_a_value_that_was_filled_in_here() {
    let objects = r#"<objectgroup><object id="901" name="Bob" class="actor" x="2" y="2"/>
        <object id="902" name="Torch" class="light" x="2" y="2"/></objectgroup></map>"#;
    let (tmx, mut history) = (yard_with(&[("</map>", objects)]), project(&[]));
    import_at(Some(2.0), &tmx, &mut history).unwrap();
    let bob = greenroom_model::Symbol::new(greenroom_model::Kind::Actor, "bob");
    let mut edits = history.project().rename(&bob, "robert").unwrap();
    edits.push(Edit::set(
        greenroom_model::Address::item(&FilePath::parse(MAP).unwrap(), "torch").field("radius"),
        12.0,
    ));
    history.apply("Edit", &edits, None).unwrap();
    assert_eq!(import(&tmx, &mut history).edits, []);
    import(&tmx.replace("Torch", "Brand"), &mut history);
    assert_written(&history, &[("torch", "radius", "12"), ("robert", "at", "(2, 2)")]);
}

#[test]
fn importing_again_keeps_triggers_and_essential_actors() {
    let mut history = project(&[]);
    import(YARD, &mut history);
    let trigger = r#"triggers: [Trigger(id: "hi", on: Talk("groom"), run: "print(1)")], actors: ["#;
    edit(&mut history, "actors: [", trigger);
    edit(&mut history, "id: \"groom\",", "id: \"groom\", essential: true,");
    import(&yard_with(&[("gid=\"2\" x=\"4\"", "gid=\"2\" x=\"6\"")]), &mut history);
    let kept =
        [("groom", "at", "(5.5, 8.5)"), ("groom", "essential", "true"), ("hi", "run", "print(1)")];
    assert_written(&history, &kept);
}
