use greenroom_exchange::contract::{IfExists, read};
use greenroom_model::Project;
use serde_json::{Value as Json, json};

use crate::{AMBUSH, ambush, ambush_with, import, project};

fn found(text: impl ToString, project: Option<&Project>) -> Vec<String> {
    let findings = read(text.to_string().as_bytes(), project).findings;
    findings.iter().map(|found| format!("{} {}", found.code.as_str(), found.path)).collect()
}

#[test]
fn each_fault_has_its_code_and_path() {
    let name = |namespace, id| json!(format!("{}:{}", "n".repeat(namespace), "i".repeat(id)));
    for (pointer, value, expected) in [
        ("/id", name(32, 96), ""),
        ("/id", name(33, 1), "out_of_range id"),
        ("/id", name(1, 97), "out_of_range id"),
        ("/id", json!("ambush"), "out_of_range id"),
        ("/id", json!("saga:ambush\n"), "out_of_range id"),
        ("/name", json!(""), "out_of_range name"),
        ("/name", json!(7), "invalid_type name"),
        ("/kind", json!("quest"), "invalid_type kind"),
        ("/skip", json!("Never"), "invalid_type skip"),
        ("/camera_script", json!(null), ""),
        ("/camera_script", json!("Shake"), "out_of_range camera_script"),
        ("/duration_ticks", json!(2_147_483_647), ""),
        ("/duration_ticks", json!(2_147_483_648_u32), "out_of_range duration_ticks"),
        ("/duration_ticks", json!(0), "out_of_range duration_ticks"),
        ("/duration_ticks", json!(100.5), "invalid_type duration_ticks"),
        ("/duration_ticks", json!("100"), "invalid_type duration_ticks"),
        ("/staging", json!({}), "invalid_type staging"),
        ("/staging/0", json!([]), "invalid_type staging[0]"),
        ("/staging/0/role", json!("shore"), "missing_reference staging[0].role"),
        ("/staging/0/place", json!("guide"), "missing_reference staging[0].place"),
        ("/staging/2/toward", json!("shore"), ""),
        ("/staging/4/visible", json!(0), "invalid_type staging[4].visible"),
        ("/staging/5/audio", json!("../horn.ogg"), "out_of_range staging[5].audio"),
        ("/staging/6/at_ticks", json!(101), "out_of_range staging[6]"),
        ("/cast/1/actor", json!("saga:ferryman"), "out_of_range cast[1].actor"),
        ("/timeline/0/kind", json!("wipe"), "invalid_type timeline[0].kind"),
        ("/timeline/0/at_ticks", json!(-1), "out_of_range timeline[0].at_ticks"),
        ("/timeline/0/to_permille", json!(1001), "out_of_range timeline[0].to_permille"),
        ("/timeline/1/from", json!("saga:bank"), "out_of_range timeline[1].from"),
        ("/timeline/1/duration_ticks", json!(41), "out_of_range timeline[2]"),
        ("/timeline/2/duration_ticks", json!(61), "out_of_range timeline[2]"),
    ] {
        let json = ambush_with(&[(pointer, value.clone())]);
        assert_eq!(found(json, None).join(", "), expected, "{pointer}: {value}");
    }
}

#[test]
fn every_field_but_the_script_is_required() {
    for name in ambush().as_object().unwrap().keys() {
        let mut json = ambush_with(&[("/staging", json!([]))]);
        json.as_object_mut().unwrap().remove(name);
        let expected = (name != "camera_script").then(|| format!("invalid_type {name}"));
        assert_eq!(found(json, None), Vec::from_iter(expected));
    }
}

#[test]
fn lists_have_limits_and_unique_entries() {
    let item = |list, n| match list {
        "cast" => json!({"id": format!("r{n}"), "actor": format!("a:a{n}")}),
        "places" => json!({"id": format!("p{n}"), "marker": "a:b/c"}),
        "staging" => json!({"kind": "signal", "at_ticks": 0, "signal": "go"}),
        _ => json!({"kind": "subtitle", "at_ticks": 0, "duration_ticks": 1, "text": "a:b"}),
    };
    let with = |list, items: Json| {
        found(ambush_with(&[("/staging", json!([])), (&format!("/{list}"), items)]), None)
    };
    for (list, most) in [("cast", 16), ("places", 64), ("staging", 256), ("timeline", 256)] {
        let items = |count| (0..count).map(|n| item(list, n)).collect();
        assert_eq!(with(list, items(most)), [""; 0]);
        assert_eq!(with(list, items(most + 1)), [format!("out_of_range {list}")]);
    }
    let twice = json!([item("places", 0), item("places", 0)]);
    assert_eq!(with("places", twice), ["out_of_range places[1].id"]);
    let same_role = json!([item("cast", 0), {"id": "r0", "actor": "a:other"}]);
    assert_eq!(with("cast", same_role), ["out_of_range cast[1].id"]);
}

#[test]
fn all_faults_are_placed_in_the_order_of_the_text() {
    let text = AMBUSH
        .replace(r#""skip": "never","#, r#""skip": "never", "é": 1, "skip": 2,"#)
        .replace("\"easing\": \"out\"", "\"easin\": \"out\"");
    let findings = read(text.as_bytes(), None).findings;
    let placed = findings.iter().map(|found| {
        format!("{}:{} {} {found}", found.position.line, found.position.column, found.code.as_str())
    });
    assert_eq!(
        Vec::from_iter(placed),
        [
            "12:20 unknown_field é: `cutscene` has no such field",
            "12:28 out_of_range skip: this field appears twice",
            "26:5 invalid_type timeline[2].easing: this field is missing",
            "26:45 unknown_field timeline[2].easin: `camera` has no such field; did you mean `easing`?",
        ]
    );
}

#[test]
fn only_json_is_read_in_any_unicode_encoding() {
    for text in ["", "{", "{} {}", "{'a': 1}", "[1,]", "// a\n{}", "\"a\nb\"", &"[".repeat(9999)] {
        assert_eq!(found(text, None), ["syntax "], "{text}");
    }
    assert_eq!(found("[]", None), ["invalid_type "]);
    let marked = format!("\u{feff}{AMBUSH}");
    let wide: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.as_bytes(), &wide] {
        assert!(read(bytes, None).contract.is_some());
    }
    assert_eq!(read(b"{\n\xe9}", None).findings[0].position.line, 2);
}

#[test]
fn references_are_checked_against_a_project() {
    let mut history = project(&[]);
    let missing = found(AMBUSH, Some(history.project()));
    for path in ["camera_script", "cast[0].actor", "name", "timeline[1].to", "timeline[3].text"] {
        assert!(missing.contains(&format!("missing_reference {path}")), "{missing:?}");
    }
    import(&ambush(), &mut history, IfExists::Keep).unwrap();
    assert_eq!(found(AMBUSH, Some(history.project())), ["missing_asset staging[5].audio"]);
}

#[test]
fn what_is_no_number_is_named_and_an_endless_list_is_not_read() {
    let endless = format!("{{\"timeline\": [{}1]}}", "1,".repeat(100_001));
    for (text, expected) in [
        ("{\"duration_ticks\": NaN, \"a\": 1}", "this is not JSON: `NaN` is not allowed here"),
        (&endless, "a cutscene holds at most 100000 values"),
        (&"[".repeat(33), "arrays and objects are nested at most 32 deep"),
        (&format!("\"\\\"{}\"", "[".repeat(33)), "expected an object, but found a string"),
        (&" ".repeat((4 << 20) + 1), "a cutscene has at most 4 MB"),
    ] {
        let findings = read(text.as_bytes(), None).findings;
        assert_eq!(Vec::from_iter(findings.iter().map(ToString::to_string)), [expected]);
    }
}
