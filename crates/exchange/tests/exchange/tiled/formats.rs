//! The same map in each of Tiled's formats.
//!
//! Tiled 1.8 converted `town/town.tmx` and its tilesets to the other files in that folder, apart from
//! `tree.tj`. Its `tmxrasterizer` drew `rasterized.png`.

use greenroom_exchange::plan::ReportSection;

use super::disk::{Disk, Imported, tmj, tmx};

const LISTS: [&str; 6] = ["light", "walls", "markers", "doors", "water", "lights"];

fn contents(imported: &Imported) -> [String; 6] {
    LISTS.map(|list| imported.field("", list))
}

#[test]
fn the_town_looks_as_it_does_in_tiled() {
    let disk = Disk::of("town");
    let town = disk.import("town.tmx");
    let reference = image::load_from_memory(disk.bytes("rasterized.png")).unwrap().into_rgba8();
    assert!(town.picture() == reference);
    town.has(&[
        ("", "light", "20.1"),
        // The tile is drawn at twice its size, and so is its offset.
        ("oak", "at", "(2.5, 1.75)"),
        ("oak", "note", "Old\nand tall"),
        ("oak", "extra.age", "90"),
        ("oak", "extra.wood", "oak"),
        ("oak", "extra.leaves", "#ff00aa00"),
        ("gate", "at", "(8, 3)"),
        ("gate", "to", "town.oak"),
        ("pond", "points", "[(1, 1), (2, 1), (2, 2)]"),
        ("lamp", "radius", "1"),
        ("tile_wall_1", "points", "[(0, 1), (3, 1), (3, 2), (0, 2)]"),
    ]);
}

#[test]
fn xml_and_json_give_the_same_map_in_every_mix() {
    let expected = Disk::of("town").import("town.tmx");
    for map in ["town.tmx", "town.tmj"] {
        for tileset in [".tsx", ".tsj"] {
            for template in ["tree.tx", "tree.tj"] {
                let disk = Disk::of("town")
                    .replacing(map, ".tsx", tileset)
                    .replacing(template, ".tsx", tileset)
                    .replacing(map, "tree.tx", template);
                assert!(disk.import(map).plan == expected.plan, "{map} {tileset} {template}");
            }
        }
    }
    let disk = Disk::of("town");
    let whole = disk.clone().with("town.json", disk.text("whole.json")).import("town.json");
    assert_eq!(contents(&whole), contents(&expected));
    assert!(whole.picture() == expected.picture());
}

#[test]
fn compressed_chunks_are_read_from_both_formats() {
    let disk = Disk::of("town");
    let expected = disk.import("town.tmx");
    for (source, map) in [("infinite.tmx", "town.tmx"), ("infinite.tmj", "town.tmj")] {
        let infinite = disk.clone().with(map, disk.text(source)).import(map);
        assert_eq!(contents(&infinite), contents(&expected));
        let (picture, whole) = (infinite.picture(), expected.picture());
        assert!(picture.enumerate_pixels().all(|(x, y, pixel)| whole[(x, y)] == *pixel));
        assert_eq!(picture.dimensions(), (64, 58));
    }
}

#[test]
fn saving_a_map_as_json_changes_nothing_in_the_project() {
    let disk = Disk::of("town");
    let again = disk.import_into("town.tmj", disk.import("town.tmx").history);
    assert!(again.plan.changes_nothing() && again.plan.has(ReportSection::Unchanged));
}

#[test]
fn a_json_map_is_read_with_its_json_tileset() {
    let village = Disk::of("cases").import("village.tmj");
    village.has(&[("well", "at", "(2, 3)"), ("fence", "points", "[(1, 1), (3, 1)]")]);
    assert_eq!(village.picture().dimensions(), (128, 128));
}

#[test]
fn the_json_of_tiled_1_0_is_read() {
    let map = tmj(r#""version": 1, "properties": {"interior": true},
        "tilesets": [{"firstgid": 1, "image": "ground.png", "tilewidth": 32, "tileheight": 32,
            "tiles": {"1": {"type": "marker"}}, "tileproperties": {"1": {"height": 4}}}],
        "layers": [{"type": "objectgroup", "objects": [{"id": 1, "name": "well", "gid": 2, "x": 0, "y": 32}]}]"#);
    let old = Disk::of("cases").with("old.json", map).import("old.json");
    old.has(&[("", "interior", "true"), ("well", "at", "(0.5, 0.5)"), ("well", "height", "4")]);
}

#[test]
fn old_xml_may_have_a_doctype_and_objects_with_no_ids() {
    let objects = r#"<objectgroup><object type="marker" x="32"/><object type="marker" x="64"/></objectgroup>"#;
    let map = format!("<!DOCTYPE map SYSTEM \"map.dtd\">\n{}", tmx(objects));
    let old = Disk::of("cases").with("old.tmx", map).import("old.tmx");
    old.has(&[("marker_1", "at", "(1, 0)"), ("marker_2", "at", "(2, 0)")]);
}

#[test]
fn a_wang_set_needs_no_type() {
    Disk::of("cases").import("wangset.tmx").has(&[("well", "at", "(2, 3)")]);
}

#[test]
fn a_tile_object_lies_where_its_tile_is_drawn() {
    let disk = Disk::of("cases");
    disk.import("offset.tmx").has(&[("well", "at", "(2, 2.5)")]);
    disk.import("sizeless.tmx").has(&[("post", "at", "(1.25, 3.5)")]);
    let changes = [
        // The offset turns with the object, but does not flip with it.
        ("gid=\"1\" x", "rotation=\"90\" gid=\"1\" x", "(0.5, 3)"),
        ("gid=\"1\" x", "gid=\"2147483649\" x", "(2, 2.5)"),
        ("columns=", "objectalignment=\"topright\" columns=", "(1, 3.5)"),
        ("columns=", "objectalignment=\"bottom\" columns=", "(1.5, 2.5)"),
    ];
    for (old, new, at) in changes {
        disk.clone()
            .replacing("offset.tmx", old, new)
            .import("offset.tmx")
            .has(&[("well", "at", at)]);
    }
    // The size comes from the image, from the tileset if the image is gone, or from a sub-rectangle.
    let changes = [
        (" width=\"16\" height=\"32\"", "", "(1.25, 3.5)"),
        ("post.png", "gone.png", "(1.25, 3.5)"),
        ("<tile id=\"0\"", "<tile id=\"0\" x=\"8\" width=\"8\" height=\"16\"", "(1.125, 3.75)"),
    ];
    for (old, new, at) in changes {
        let changed = disk.clone().replacing("sizeless.tmx", old, new);
        changed.import("sizeless.tmx").has(&[("post", "at", at)]);
    }
}

#[test]
fn positions_are_rounded_to_millimetres() {
    let objects = r#"<objectgroup><object id="1" type="marker" x="100000.1" y="63.997" rotation="-0.00001"/>
        <object id="2" type="wall" x="64" y="64" width="32" height="64" rotation="90"/></objectgroup>"#;
    Disk::of("cases").with("far.tmx", tmx(objects)).import("far.tmx").has(&[
        ("marker_1", "at", "(3125.003, 2)"),
        ("marker_1", "facing", ""),
        ("wall_2", "points", "[(2, 2), (2, 3), (0, 3), (0, 2)]"),
    ]);
}

#[test]
fn every_object_that_is_not_imported_is_named() {
    let town = Disk::of("town").replacing("town.tmx", "type=\"water\"", "type=\"swamp\"");
    let town = town.import("town.tmx");
    town.leaves_out("1 object of the class `swamp` in the layer `Things`: `Pond` (object 6)");
    town.leaves_out("2 objects with no class in the layer `Scenery`, kept only in the background picture: (object 1), (object 2)");
    town.leaves_out(
        "`plant` in the layer `Scenery`, kept only in the background picture: `Tree` (object 3)",
    );
}

#[test]
fn what_has_no_place_on_the_map_is_reported_in_either_format() {
    let xml = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="32" tileheight="16">
        <tileset firstgid="1" name="ice"><properties><property name="artist" value="Jo"/></properties>
          <tile id="0" type="floor"><properties><property name="slippery" value="1"/></properties>
            <animation/>
            <objectgroup><object width="8" height="8"><properties>
              <property name="low" value="true"/><property name="material" value="wood"/>
            </properties></object></objectgroup></tile></tileset>
        <layer name="Far" width="1" height="1" parallaxx="0.5"><data encoding="csv">1</data></layer>
        <objectgroup><object id="1" name="sign" type="marker"><text>Inn</text></object></objectgroup>
        </map>"#;
    let json = r#"{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 32, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "name": "ice", "properties": {"artist": "Jo"}, "tiles": [
          {"id": 0, "type": "floor", "properties": {"slippery": 1}, "animation": [], "objectgroup":
            {"objects": [{"width": 8, "height": 8, "properties": {"low": true, "material": "wood"}}]}}]}],
        "layers": [
          {"type": "tilelayer", "name": "Far", "width": 1, "height": 1, "parallaxx": 0.5, "data": [1]},
          {"objects": [{"id": 1, "name": "sign", "type": "marker", "text": {"text": "Inn"}}]}]}"#;
    for map in [xml, json] {
        let report = Disk::of("cases").with("pond", map).import("pond").plan.to_string();
        for line in [
            "The properties of the tileset `ice`",
            "The animations of tiles in the tileset `ice`",
            "The parallax of the layer `Far`",
            "The text in the marker `sign`",
            "32 by 16 pixels are stretched to a square",
            "The class `floor` of 1 tile in the layer `Far`",
            "The property `slippery` of tiles in tile layers",
            "The property `material` of tiles' collision shapes",
        ] {
            assert!(report.contains(line), "{line} is not in {report}");
        }
        assert!(!report.contains("`low`"), "{report}");
    }
}
