//! Classes and properties, and what they inherit.

use greenroom_model::definitions::Map;

use super::disk::{Disk, tmj, tmx};

const PROJECT: &str = "village.tiled-project";

#[test]
fn an_object_has_its_own_class_or_its_templates() {
    let disk = Disk::of("cases");
    disk.import("template.tmx").has(&[("well", "at", "(2, 3)")]);
    for key in ["type", "class"] {
        let disk = disk.clone().replacing("spot.tx", "name=", &format!("{key}=\"light\" name="));
        disk.import("template.tmx").has(&[("well", "at", "(2, 3)"), ("well", "radius", "")]);
        let plain = disk.replacing("template.tmx", " name=\"well\" class=\"marker\"", "");
        plain.import("template.tmx").has(&[("spot", "at", "(2, 3)"), ("spot", "radius", "5")]);
    }
}

#[test]
fn an_object_takes_its_templates_shape_and_rotation_unless_it_has_its_own() {
    let template = r#"<template><object type="wall" rotation="90"><polyline points="0,0 32,0"/></object></template>"#;
    let objects = r#"<objectgroup><object id="1" template="fence.tx" x="32"/>
        <object id="2" template="fence.tx" rotation="0"><polyline points="0,0 64,0"/></object></objectgroup>"#;
    let disk = Disk::of("cases").with("fence.tx", template).with("farm.tmx", tmx(objects));
    disk.import("farm.tmx")
        .has(&[("wall_1", "points", "[(1, 0), (1, 1)]"), ("wall_2", "points", "[(0, 0), (2, 0)]")]);
}

#[test]
fn a_list_may_hold_an_empty_colour() {
    let map = tmj(
        r##""layers": [{"type": "objectgroup", "objects": [{"id": 1, "name": "well", "type": "marker",
        "properties": [{"name": "tints", "type": "list", "value": [
            {"type": "color", "value": "#ff336699"}, {"type": "color", "value": ""}]}]}]}]"##,
    );
    let disk = Disk::of("cases").with("colours.tmj", map);
    for map in ["colours.tmx", "colours.tmj"] {
        let extra = disk.import(map).field("well", "extra");
        assert!(extra.contains(r##""tints.0": "#ff336699""##), "{extra}");
        assert!(extra.contains(r#""tints.1": """#), "{extra}");
    }
}

#[test]
fn a_class_gives_its_defaults() {
    let disk = Disk::of("cases/defaults");
    disk.import("lamps.tmx").has(&[("lamp", "level", "30"), ("lamp", "radius", "8")]);
    // The object's size says more than a default does.
    let sized = disk.clone().replacing("lamps.tmx", "x=\"64\"", "width=\"64\" height=\"64\"");
    sized
        .replacing("lamps.tmx", "<point/>", "")
        .import("lamps.tmx")
        .has(&[("lamp", "radius", "1")]);
    let for_properties = disk.clone().replacing(PROJECT, "\"object\"", "\"property\"");
    for_properties.import("lamps.tmx").has(&[("lamp", "radius", "5")]);
    let unfit = disk.clone().replacing(PROJECT, "\"value\": 8", "\"value\": -8");
    unfit.import("lamps.tmx").leaves_out("A default of the class `light`: its property `radius`");
    let second = disk.clone().with("zoo.tiled-project", "{}").import("lamps.tmx");
    second.leaves_out("The classes of zoo.tiled-project");
    let cut = disk.with(PROJECT, "{").refusal("lamps.tmx");
    assert!(cut.starts_with("village.tiled-project:1: the file ends too soon"), "{cut}");
}

#[test]
fn the_map_and_the_members_of_a_property_have_defaults() {
    let project = r#"{"propertyTypes": [
        {"name": "mood", "type": "enum", "values": ["calm"]},
        {"name": "purse", "useAs": ["property"], "members": [{"name": "gold", "value": 1}, {"name": "gems", "value": 2}]},
        {"name": "chest", "useAs": ["property"], "members": [{"name": "locked", "value": true},
            {"name": "purse", "type": "class", "propertyType": "purse", "value": {"gems": 5}}]},
        {"name": "cave", "useAs": ["map"], "members": [{"name": "metres_per_tile", "value": 2}]}]}"#;
    let xml = tmx(r#"<objectgroup><object id="1" type="marker" x="32"><properties>
        <property name="loot" type="class" propertytype="chest"><properties>
        <property name="purse" type="class" propertytype="purse"><properties>
        <property name="gold" type="float" value="0.10000000000000001"/>
        </properties></property></properties></property></properties></object></objectgroup>"#);
    let json = tmj(
        r#""class": "cave", "layers": [{"type": "objectgroup", "objects": [{"id": 1, "class": "marker", "x": 32,
        "properties": [{"name": "loot", "type": "class", "propertytype": "chest", "value": {"purse": {"gold": 0.1}}}]}]}]"#,
    );
    let disk = Disk::of("cases").with(PROJECT, project).with("cave.tmj", json);
    let disk = disk.with("cave.tmx", xml.replace("<map ", "<map class=\"cave\" "));
    for map in ["cave.tmx", "cave.tmj"] {
        let cave = disk.import(map);
        cave.has(&[("marker_1", "at", "(2, 0)")]);
        let extra = cave.field("marker_1", "extra");
        for member in [r#"locked": "true""#, r#"purse.gems": "5""#, r#"purse.gold": "0.1""#] {
            assert!(extra.contains(&format!("\"loot.{member}")), "{map}: {extra}");
        }
    }
}

#[test]
fn the_object_types_of_tiled_1_8_give_their_defaults() {
    let xml = r#"<objecttypes><objecttype name="light"><property name="radius" type="float" default="7"/></objecttype></objecttypes>"#;
    let json =
        r#"[{"name": "light", "properties": [{"name": "radius", "type": "float", "value": 7}]}]"#;
    let disk = Disk::of("cases/defaults").with(PROJECT, r#"{"objectTypesFile": "types"}"#);
    disk.import("lamps.tmx").leaves_out("The object types: types does not exist");
    for types in [xml, json] {
        disk.clone().with("types", types).import("lamps.tmx").has(&[("lamp", "radius", "7")]);
    }
}

#[test]
fn spellings_of_one_property_override_one_another_or_must_agree() {
    let properties = |pairs: &[(&str, &str)]| {
        let each = pairs
            .iter()
            .map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
        format!("<properties>{}</properties>", String::from_iter(each))
    };
    let disk = |class: &str, inherited: &[(&str, &str)], own: &[(&str, &str)]| {
        let template = format!(
            r#"<template><object type="{class}">{}</object></template>"#,
            properties(inherited)
        );
        let object = format!(
            r#"<objectgroup><object id="1" name="it" template="it.tx">{}</object></objectgroup>"#,
            properties(own)
        );
        Disk::of("cases").with("it.tx", template).with("yard.tmx", tmx(&object))
    };
    for (inherited, own) in [("radius", "Radius"), ("Radius", "radius")] {
        disk("light", &[(inherited, "2")], &[(own, "3")])
            .import("yard.tmx")
            .has(&[("it", "radius", "3")]);
    }
    let agreeing = [("Radius", "3"), ("radius", "3"), ("Tint", "a"), ("tint", "b")];
    let expected = [("it", "radius", "3"), ("it", "extra.Tint", "a"), ("it", "extra.tint", "b")];
    disk("light", &[], &agreeing).import("yard.tmx").has(&expected);
    for (class, one, other) in [("light", "Radius", "radius"), ("door", "To", "to")] {
        let refusal = disk(class, &[], &[(one, "2"), (other, "3")]).refusal("yard.tmx");
        assert!(
            refusal.contains(&format!("`{one}` and `{other}` give different values")),
            "{refusal}"
        );
    }
}

#[test]
fn an_empty_list_or_class_is_kept_as_an_empty_text() {
    let json = tmj(
        r#""layers": [{"type": "objectgroup", "objects": [{"id": 1, "name": "well", "type": "marker",
        "properties": [{"name": "tints", "type": "list", "value": []}, {"name": "loot", "type": "class", "value": {}}]}]}]"#,
    );
    let xml = tmx(r#"<objectgroup><object id="1" name="well" type="marker"><properties>
        <property name="tints" type="list"/><property name="loot" type="class"/></properties></object></objectgroup>"#);
    let disk = Disk::of("cases").with("a.tmj", json).with("a.tmx", xml);
    for map in ["a.tmj", "a.tmx"] {
        let extra = disk.import(map).field("well", "extra");
        assert!(extra.contains(r#""tints": """#) && extra.contains(r#""loot": """#), "{extra}");
    }
}

#[test]
fn each_of_many_doors_finds_its_own_wall() {
    let objects = (1..=200).map(|at| {
        // Every other door stands a little more than half a metre from its wall.
        let (x, door, gap) = (at * 96, at + 1000, 15 + at % 2 * 2);
        format!(
            r#"<object id="{at}" type="wall" x="{x}"><polyline points="0,0 0,128"/></object>
            <object id="{door}" type="door" x="{}" y="64"/>"#,
            x + gap
        )
    });
    let map = tmx(&format!("<objectgroup>{}</objectgroup>", String::from_iter(objects)));
    let imported = Disk::of("cases").with("a.tmx", map).import("a.tmx");
    for at in 1001..=1200 {
        assert_eq!(imported.field(&format!("door_{at}"), "to").is_empty(), at % 2 == 0, "{at}");
    }
    let map = imported.history.project().definition::<Map>("a").expect("the map");
    assert_eq!(map.doorways(), Vec::from_iter(map.doors.iter().map(|door| map.doorway(door))));
}
