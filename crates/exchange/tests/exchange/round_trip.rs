use greenroom_exchange::contract::{ExportError, IfExists, ImportError, ReportLine};
use greenroom_model::{FileKind, FilePath, History};
use serde_json::json;

use crate::{ambush, ambush_with, errors, export, import, project};

fn text<'a>(history: &'a History, path: &str) -> &'a str {
    let file = history.project().file(&FilePath::parse(path).expect("a path"));
    file.and_then(|file| file.document()).expect("a text").text()
}

fn cutscene(fields: &str) -> String {
    format!(r#"Cutscene(name: "Mine", duration_ticks: 50, {fields})"#)
}

#[test]
fn an_import_adds_what_is_missing_and_says_so() {
    let river =
        "Map(\n    markers: [\n        Marker(id: \"bank\", at: (1, 2)), // muddy\n    ],\n)\n";
    let mut history = project(&[("maps/north/river.ron", river)]);
    let report = import(&ambush(), &mut history, IfExists::Keep).unwrap().report;
    assert_eq!(
        Vec::from_iter(report.iter().map(ReportLine::to_string)),
        [
            "Imported cutscenes/ambush.ron.",
            "Made up the words of `saga:get_down` from that key.",
            "Added the missing script scripts/shake.rhai, which leaves the camera as it is.",
            "Added the missing marker `ford` to maps/north/river.ron; move it to where it belongs.",
            "Added characters/stand_in.ron for stand-ins.",
            "Added a stand-in for the missing actor `ferryman` to maps/north/river.ron.",
            "Added a stand-in for the missing actor `ylva` to maps/north/river.ron.",
        ]
    );
    assert!(text(&history, "maps/north/river.ron").contains("at: (1, 2)), // muddy"));
    assert_eq!(errors(&history), [""; 0]);
    assert_eq!(export(&history, "ambush"), Ok(ambush()));
    history.undo();
    assert!(history.unsaved().is_empty());
}

#[test]
fn a_cutscene_is_replaced_only_when_asked_and_keeps_its_words() {
    let mine = cutscene(
        r#"on_end: "print(1)", timeline: [Subtitle(id: "a", at_ticks: 0, duration_ticks: 5,
           text: "Duck!", key: "saga:get_down", status: Final, comments: [Comment(text: "Louder")])]"#,
    );
    let mut history = project(&[("cutscenes/act/ambush.ron", &mine)]);
    let file = FilePath::parse("cutscenes/act/ambush.ron").unwrap();
    let refused = import(&ambush(), &mut history, IfExists::Keep);
    assert_eq!(refused, Err(ImportError::Exists(file.clone())));
    let replaced = import(&ambush(), &mut history, IfExists::Replace).unwrap();
    assert_eq!(replaced.report[0], ReportLine::Replaced(file.clone()));
    for kept in ["Mine", "print(1)", "Duck!", "status: Final", "Louder"] {
        assert!(text(&history, file.as_str()).contains(kept), "{kept}");
    }
    assert_eq!(export(&history, "ambush"), Ok(ambush()));
    let again = import(&ambush(), &mut history, IfExists::Keep).unwrap();
    assert_eq!((again.edits, again.report), (vec![], vec![ReportLine::Unchanged(file)]));
}

#[test]
fn what_a_project_cannot_hold_is_refused() {
    let refusal = |json, files| import(&json, &mut project(files), IfExists::Keep).unwrap_err();
    let two_banks = ambush_with(&[("/timeline/1/to", json!("wilds:river/bank"))]);
    assert!(matches!(refusal(two_banks, &[]), ImportError::SameMarker { .. }));
    let scene = [("scenes/ambush.ron", r#"Scene(name: "A")"#)];
    assert!(refusal(ambush(), &scene).to_string().contains("scenes/ambush.ron has the id"));
    let wall = [("maps/river.ron", r#"Map(walls: [Wall(id: "ford", points: [(0, 0), (1, 1)])])"#)];
    assert!(refusal(ambush(), &wall).to_string().contains("maps/river.ron"));
}

#[test]
fn keys_that_do_not_fit_are_derived_and_stay_apart() {
    let id = "c".repeat(96);
    let mine = cutscene(
        r#"name_key: "Title", timeline: [
           Subtitle(id: "a", at_ticks: 0, duration_ticks: 5, text: "A", key: "LINE_1"),
           Subtitle(id: "b", at_ticks: 5, duration_ticks: 5, text: "B")]"#,
    );
    let history = project(&[(&format!("cutscenes/{id}.ron"), &mine), ("cutscenes/c.ron", &mine)]);
    let (short, long) = (export(&history, "c").unwrap(), export(&history, &id).unwrap());
    assert_eq!(short["name"], "game:c_name");
    assert_eq!(short["timeline"][0]["text"], "game:c_a_text");
    assert_ne!(long["timeline"][0]["text"], long["timeline"][1]["text"]);
}

#[test]
fn what_the_check_would_refuse_is_not_exported() {
    let fade = |id, ticks| {
        format!(
            r#"Fade(id: "f{id}", at_ticks: 0, duration_ticks: {ticks}, from_permille: 0, to_permille: 0),"#
        )
    };
    let timeline =
        |steps: String| project(&[("cutscenes/c.ron", &cutscene(&format!("timeline: [{steps}]")))]);
    let refused = export(&timeline(fade(0, 0)), "c").unwrap_err();
    assert!(refused.to_string().contains("out_of_range: timeline[0].duration_ticks"), "{refused}");
    let crowded = timeline((0..257).map(|id| fade(id, 1)).collect());
    let refused = export(&crowded, "c").unwrap_err();
    assert!(refused.to_string().contains("timeline: this has 257 items"), "{refused}");
    let (late, file) = (timeline(fade(0, 51)), FilePath::new(FileKind::Cutscene, "c"));
    assert!(matches!(export(&late, "c"), Err(ExportError::Broken(path, _)) if path == file));
}

#[test]
fn what_the_contract_cannot_hold_of_cameras_and_walks_is_reported() {
    let map = r#"Map(markers: [Marker(id: "a", at: (0, 0), lens: 35)],
        actors: [Actor(id: "x", character: "p", at: (0, 0)), Actor(id: "y", character: "p", at: (1, 0))])"#;
    let mine = cutscene(
        r#"cast: [Role(id: "x", actor: "x"), Role(id: "y", actor: "y")],
        places: [Place(id: "a", marker: "m.a")],
        staging: [
            Walk(id: "w", at_ticks: 0, duration_ticks: 5, role: "x", place: "a", around_walls: true),
            Shot(id: "s", at_ticks: 0, duration_ticks: 5, role: "x", other: "y", framing: TwoShot)],
        timeline: [Camera(id: "c", at_ticks: 0, duration_ticks: 5, from: "m.a", to: "m.a", through: ["m.a"])]"#,
    );
    let files =
        [("maps/m.ron", map), ("characters/p.ron", "Character()"), ("cutscenes/c.ron", &mine)];
    let history = project(&files);
    assert_eq!(export(&history, "c").unwrap()["staging"][1]["framing"], "medium");
    let file = history.project().file_with_id(FileKind::Cutscene, "c").unwrap();
    assert_eq!(
        greenroom_exchange::contract::export(file, history.project()).unwrap().left_out,
        ["`w.around_walls`", "`s.framing`", "`s.other`", "`c.through`", "`m.a.lens`"]
    );
}
