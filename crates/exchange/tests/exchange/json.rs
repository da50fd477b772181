//! A whole project as JSON, and back.

use greenroom_json::{export, read, schema};
use greenroom_model::definitions::{Manifest, Scene, Take, Translation};
use greenroom_model::units::Seconds;
use greenroom_model::{Content, FilePath, Project};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Json;

use crate::project;

fn awkward() -> Project {
    let manifest = r#"Project(format: 1, name: "\"é\\\n", extra: {"type": "a", "tree": "oak"},
        variables: {"source": Text("it's"), "tiny": Number(1e-20), "seen": Flag(true)},
        settings: (social: (chance_exterior: 50)))"#;
    let long = ["seen"; 120].join(" or ");
    let scene = format!(
        r#"Scene(cast: [Role(id: "a")], on_end: "if not seen {{ tiny = -tiny }} else {{ print('x') }}",
        phases: [Phase(id: "p", ends: When("{long}"), actions: [
            Dialogue(id: "d", role: "a", text: "Hi", repeat: (1, 2), then: [Line(id: "l", text: "{{tiny}}")]),
            Package(id: "s", role: "a", package: Stand()),
        ])])"#
    );
    let take = r#"Take(seed: 18446744073709551615, seconds: 1, expect: [By(1, "seen")])"#;
    let mut project = project(&[
        ("greenroom.ron", manifest),
        ("scenes/deep/talk.ron", &scene),
        ("takes/try.ron", take),
        ("characters/man.ron", "Character()"),
        ("scripts/pan.rhai", "fn camera(frame) { frame.pose }"),
        ("text/de.csv", "id,text\ntalk.d,\"Ja, \"\"du\"\";\nda\"\ntalk.l,''=1"),
    ])
    .project()
    .clone();
    let asset =
        |path, length| (FilePath::parse(path).expect("a path"), Some(Content::Asset { length }));
    project.update([asset("audio/de/hi.ogg", Some(Seconds(0.1))), asset("images/a.png", None)]);
    project
}

#[test]
fn what_is_read_is_what_was_exported() {
    let before = awkward();
    let text = export(&before).unwrap();
    let after = read(&text).unwrap();
    assert_eq!(export(&after).unwrap(), text);
    assert_eq!(after.definition::<Manifest>("greenroom"), before.manifest());
    assert_eq!(after.definition::<Scene>("talk"), before.definition("talk"));
    assert_eq!(after.definition::<Take>("try").unwrap().seed, u64::MAX);
    assert_eq!(
        after.definition::<Translation>("de").unwrap().text("talk.d"),
        Some("Ja, \"du\";\nda")
    );
    assert!(text.contains(r#""audio":{"de/hi.ogg":{"seconds":0.1}},"images":{"a.png":{}}"#));
}

#[test]
fn damage_is_placed_and_named() {
    let text = export(&awkward()).unwrap();
    for (sound, broken, cause) in [
        (
            r#""version":1"#,
            "\n\"version\":2",
            "line 2, column 11: this version of greenroom reads only",
        ),
        (r#""format":1"#, r#""format":9"#, "install a newer version"),
        (r#""role":"a""#, r#""role":7"#, "expected a string"),
        (r#""role":"a""#, r#""part":"a""#, "knows no `part` here"),
        (r#""role":"a""#, r#""role":"b""#, "in the scene `talk`: there is no role `b`"),
        ("Neutral", "Calm", "expected one of Neutral, Anger"),
        (r#""talk":"#, r#""../talk":"#, "`../talk` names no file"),
        (r#""seconds":0.1}}"#, r#""seconds":-1}}"#, "expected seconds from 0"),
    ] {
        let error = read(&text.replacen(sound, broken, 1)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(read(&"[".repeat(100_000)).is_err() && read("").is_err());
}

#[test]
fn every_reference_in_the_schema_leads_somewhere() {
    let text = schema();
    let json: Json = serde_json::from_str(&text).unwrap();
    let names = text.split("\"#/$defs/").skip(1).filter_map(|rest| rest.split('"').next());
    let names = Vec::from_iter(names);
    assert!(
        names.contains(&"CastMember") && names.iter().all(|name| json["$defs"][name].is_object())
    );
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_changed_export_is_refused_or_sound(at: prop::sample::Index, patch in "[-0-9a-z\"{}\\[\\],:]{0,3}") {
        let mut text = export(&awkward()).unwrap();
        let start = text.floor_char_boundary(at.index(text.len()));
        text.replace_range(start..text.ceil_char_boundary(start + 1), &patch);
        prop_assert!(read(&text).ok().is_none_or(|project| export(&project).is_ok()));
    }
}
