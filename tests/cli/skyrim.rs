//! An imported Skyrim scene plays as it does in the game.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Demo;

const LOOPING_TOPIC: &str = "DialogTopics/000821_Well.esp";

/// A new project `game`, beside the mod that was imported into it.
struct Well(Demo);

impl Well {
    fn new() -> Self {
        Self::changed(|_| {})
    }

    fn changed(change: impl FnOnce(&Demo)) -> Self {
        let folder = Demo::copy_of("crates/exchange/tests/exchange/well");
        change(&folder);
        folder.write("game/greenroom.ron", r#"Project(format: 1, name: "Well")"#);
        let import = folder.run("import spriggit . --into game");
        assert_eq!(import.status, Some(0), "{import:?}");
        assert_eq!(folder.run("check game --json").out.trim(), "[]");
        Self(folder)
    }

    /// The mod, with other infos in its looping line. Each has its flags, and may need the global
    /// to have a value. An info says its position.
    fn looping(infos: &[(&str, Option<u8>)]) -> Self {
        let info = |(at, (flags, dry)): (usize, &(&str, Option<u8>))| {
            let data =
                "{MutagenObjectType: GetGlobalValueConditionData, Global: '000801:Well.esp'}";
            let test = dry.map(|dry| format!("{{ComparisonValue: {dry}, Data: {data}}}"));
            format!(
                "- {{FormKey: '00090{at}:Well.esp', Flags: {{Flags: [{flags}]}}, \
                 Conditions: [{}], Responses: [{{Text: '{at}'}}]}}\n",
                test.unwrap_or_default()
            )
        };
        let infos = String::from_iter(infos.iter().enumerate().map(info));
        Self::changed(|folder| {
            std::fs::remove_dir_all(folder.at(LOOPING_TOPIC)).expect("a topic");
            let topic = format!("FormKey: 000821:Well.esp\nResponses:\n{infos}");
            folder.write(&format!("{LOOPING_TOPIC}.yaml"), topic);
        })
    }

    /// The events of one kind in a run with these cues.
    fn events(&self, kind: &str, seconds: u32, cues: &[(u32, &str)]) -> Vec<Value> {
        let cues = cues.iter().map(|(at, run)| format!("Cue(at: {at}, run: {run:?}),"));
        let cues = String::from_iter(cues);
        let start = r#"Cue(at: 0, run: "start_quest(wellquest)")"#;
        self.0.write(
            "game/takes/t.ron",
            format!("Take(seconds: {seconds}, cues: [{start}, {cues}])"),
        );
        let run = self.0.run("run game --take t --json");
        assert_eq!(run.status, Some(0), "{run:?}");
        let events = run.out.lines().map(|line| serde_json::from_str::<Value>(line).expect("JSON"));
        events.filter(|event| event["event"] == kind).collect()
    }

    /// How often each line is said.
    fn said(&self, seconds: u32, cues: &[(u32, &str)]) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for line in self.events("line", seconds, cues) {
            *counts.entry(line["text"].as_str().expect("words").to_owned()).or_default() += 1;
        }
        counts
    }
}

/// Checks that only these lines were said, and each about as often as the others.
#[track_caller]
fn check_even(said: BTreeMap<String, usize>, expected: &[&str]) {
    assert_eq!(Vec::from_iter(said.keys()), expected);
    let mean = said.values().sum::<usize>() / said.len();
    assert!(said.values().all(|count| count.abs_diff(mean) <= mean * 3 / 10), "{said:?}");
}

#[test]
fn a_random_response_is_drawn_evenly_from_those_whose_conditions_hold() {
    let well = Well::new();
    let mut cues = Vec::from_iter((0..200).map(|turn| (3 * turn, "start_scene(wellrandom)")));
    check_even(well.said(600, &cues), &["The water is cold.", "The water is sweet."]);
    cues.insert(0, (0, "wellisdry = 1"));
    check_even(well.said(60, &cues[..20]), &["Not a drop left."]);
    cues[0].1 = "wellisdry = 2";
    check_even(well.said(60, &cues[..20]), &["I have nothing to say."]);
}

#[test]
fn a_looping_line_draws_again_each_time() {
    let said = Well::new().said(90, &[(0, "start_scene(wellloop)")]);
    assert!(said.len() == 2 && said.values().all(|count| *count > 5), "{said:?}");
}

#[test]
fn a_draw_stops_at_the_end_of_its_group() {
    let (random, end) = ("Random", "Random, RandomEnd");
    let check = |infos: &[(&str, Option<u8>)], expected: [&[&str]; 2]| {
        let well = Well::looping(infos);
        for (set, expected) in ["wellisdry = 0", "wellisdry = 1"].into_iter().zip(expected) {
            let starts = (0..8).map(|turn| (91 * turn, "start_scene(wellloop)"));
            let cues = Vec::from_iter([(0, set)].into_iter().chain(starts));
            check_even(well.said(8 * 91, &cues), expected);
        }
    };
    check(
        &[(random, Some(0)), (end, Some(0)), (random, None), (random, None)],
        [&["0", "1"], &["2", "3"]],
    );
    check(
        &[(random, None), (random, None), (end, Some(1)), (random, None)],
        [&["0", "1"], &["0", "1", "2"]],
    );
    check(&[(random, Some(0)), (random, Some(0)), (random, Some(1))], [&["0", "1"], &["2"]]);
    check(&[(random, None), ("", Some(1)), (random, None)], [&["0", "2"], &["0"]]);
}

#[test]
fn get_stage_is_the_highest_stage_that_was_set() {
    let well = Well::new();
    let [high, low] = ["set_stage(wellquest, 30)", "set_stage(wellquest, 10)"];
    let start = (3, "start_scene(wellstage)");
    check_even(well.said(10, &[(1, high), (2, low), start]), &["The rope is mended."]);
    check_even(well.said(10, &[(2, low), start]), &["The rope is still broken."]);
}

#[test]
fn a_phase_ends_with_its_conditions_or_its_actions_whichever_is_first() {
    let (well, start) = (Well::new(), (0, "start_scene(wellphase)"));
    let ends = |seconds, cues: &[_]| well.events("scene_ended", seconds, cues).len();
    assert_eq!([ends(1, &[start]), ends(3, &[start])], [0, 1]);
    assert_eq!(ends(1, &[start, (0, "set_stage(wellquest, 50)")]), 1);
}

#[test]
fn get_is_alias_ref_is_answered_from_the_cast() {
    let start = [(0, "start_scene(wellalias)")];
    check_even(Well::new().said(5, &start), &["You are the one I sent for."]);
    let stranger = Well::changed(|folder| {
        let quest = "Quests/WellQuest - 000800_Well.esp.yaml";
        folder.write(quest, folder.read(quest).replace("000014:Skyrim.esm", "000901:Well.esp"));
    });
    check_even(stranger.said(5, &start), &["I do not know you."]);
}
