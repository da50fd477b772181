use greenroom_exchange::contract::{IfExists, read};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

use crate::{AMBUSH, errors, export, import, project};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn name() -> impl Strategy<Value = String> {
    "(game|saga|[a-z][a-z0-9_]{0,31}):(stand_in|stage|if|[a-z][a-z0-9_]{0,95})"
}

/// A marker's id begins with its namespace, so that no two become one in a project.
fn marker() -> impl Strategy<Value = String> {
    ("game|saga|wilds", "stage|river", "[0-9]")
        .prop_map(|(namespace, map, id)| format!("{namespace}:{map}/{namespace}_{id}"))
}

fn staging_step() -> impl Strategy<Value = Json> {
    let words = vec(any::<char>(), 0..8).prop_map(String::from_iter);
    let framing = select(&["medium", "close", "wide"][..]);
    (0..8, words, any::<bool>(), framing).prop_map(|(kind, words, flag, framing)| match kind {
        0 => json!({"kind": "put", "role": "put", "place": "fade"}),
        1 => json!({"kind": "walk", "duration_ticks": 3, "role": "put", "place": "fade"}),
        2 => json!({"kind": "face", "role": "put", "toward": if flag { "put" } else { "fade" }}),
        3 => json!({"kind": "animate", "duration_ticks": 1, "role": "put", "clip": words}),
        4 => json!({"kind": "show", "role": "put", "visible": flag}),
        5 => json!({"kind": "sound", "audio": "a b/ü.ogg"}),
        6 => json!({"kind": "signal", "signal": words}),
        _ => json!({"kind": "shot", "duration_ticks": 10, "role": "put", "framing": framing}),
    })
}

fn visual_step() -> impl Strategy<Value = Json> {
    let easing = select(&["linear", "smooth", "in", "out"][..]);
    prop_oneof![
        (marker(), marker(), easing, 1..=10).prop_map(|(from, to, easing, ticks)| json!({
            "kind": "camera", "duration_ticks": ticks, "from": from, "to": to, "easing": easing
        })),
        (0..=1000, 0..=1000).prop_map(|(from, to)| json!({
            "kind": "fade", "duration_ticks": 30, "from_permille": from, "to_permille": to
        })),
        name().prop_map(|text| json!({"kind": "subtitle", "duration_ticks": 30, "text": text})),
    ]
}

/// Spaces the steps ten ticks apart, with the latest first.
fn timed(step: impl Strategy<Value = Json>) -> impl Strategy<Value = Vec<Json>> {
    vec(step, 0..10).prop_map(|mut steps| {
        for (position, step) in steps.iter_mut().rev().enumerate() {
            step["at_ticks"] = json!(10 * position);
        }
        steps
    })
}

prop_compose! {
    fn cutscene()(
        (id, name, actor, script) in (name(), name(), name(), proptest::option::of(name())),
        (marker, skip, ticks) in (marker(), "allowed|never", 200..=i32::MAX),
        (staging, timeline) in (timed(staging_step()), timed(visual_step())),
    ) -> Json {
        // The role and the place have the ids that steps would be given.
        let mut json = json!({
            "kind": "cutscene", "id": id, "name": name, "duration_ticks": ticks, "skip": skip,
            "cast": [{"id": "put", "actor": actor}], "places": [{"id": "fade", "marker": marker}],
            "staging": staging, "timeline": timeline,
        });
        if let Some(script) = script {
            json["camera_script"] = script.into();
        }
        json
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn what_is_imported_is_exported_the_same(json in cutscene()) {
        let mut history = project(&[]);
        let file = import(&json, &mut history, IfExists::Keep).unwrap().file;
        prop_assert_eq!(errors(&history), [""; 0]);
        prop_assert_eq!(export(&history, file.id()), Ok(json));
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_text_makes_the_reader_panic(
        is_whole in any::<bool>(),
        splices in vec((any::<Index>(), 0..6_usize, r#"[\[\]{}",:\\ue0-9\n -]{0,4}|\\ud800|.{0,3}"#), 1..4),
    ) {
        let mut bytes = Vec::from(if is_whole { AMBUSH } else { "" });
        for (at, length, text) in splices {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), text.bytes());
        }
        let reading = read(&bytes, None);
        prop_assert_eq!(reading.contract.is_some(), reading.findings.is_empty());
        let text = reading.text.unwrap_or_default();
        for finding in reading.findings {
            prop_assert!(text.get(finding.span.range()).is_some(), "{finding:?}");
        }
    }
}
