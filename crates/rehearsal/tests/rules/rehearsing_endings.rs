//! How Rehearse judges scenes that end too soon, and scenes that never end.

use greenroom_rehearsal::rehearse::{FindingKind, WarningKind};

use crate::builder::{ProjectBuilder, timed, timed_with};
use crate::planted_faults::{passes, quick_project, until};
use crate::rehearsing_branches::{choice, rehearsed, with_triggers};

const RUNS: usize = 30;

/// Checks that the faulty project has one finding, whose take passes only in the fixed project, and
/// that the fixed project has none.
#[track_caller]
pub fn assert_fixed(
    build: impl Fn(&str) -> ProjectBuilder,
    [faulty, fixed]: [&str; 2],
    why: &str,
) -> FindingKind {
    let report = rehearsed(&build(faulty), RUNS);
    let [finding] = &report.findings[..] else { panic!("{faulty}: {report:#?}") };
    assert!(finding.why.to_string().contains(why), "{}", finding.why);
    assert!(!passes(finding, &build(faulty).project()), "it passes before the fix");
    assert!(passes(finding, &build(fixed).project()), "it fails after the fix: {finding:#?}");
    assert_eq!(rehearsed(&build(fixed), RUNS).findings, [], "{fixed}");
    finding.kind.clone()
}

#[track_caller]
pub fn assert_sound(builder: &ProjectBuilder) {
    let report = rehearsed(builder, RUNS);
    assert_eq!((report.findings, report.warnings), (vec![], vec![]));
}

fn duel(bob: &str, phases: &[String]) -> ProjectBuilder {
    quick_project().scene("s", &["ann, on_combat: Ignore", &format!("bob, {bob}")], "", phases)
}

#[test]
fn a_scene_that_its_own_command_ends_early_fails() {
    for (command, fixed) in
        [("start_combat(ann, bob)", "on_combat: Ignore"), ("kill(bob)", "on_death: Ignore")]
    {
        let phases =
            [timed_with("a", 1.0, &format!(r#"on_complete: "{command}""#)), timed("b", 1.0)];
        let kind = assert_fixed(|bob| duel(bob, &phases), ["", fixed], "phase “B” does not play");
        assert!(matches!(kind, FindingKind::EndsEarly { .. }));
    }
}

#[test]
fn a_stage_or_a_trigger_may_be_what_ends_it() {
    let phases =
        [timed_with("a", 1.0, r#"on_complete: "set_stage(q, 1); signal(go)""#), timed("b", 1.0)];
    let by_stage = |on_set: &str| {
        let quest = format!(r#"stages: [Stage(number: 1, on_set: "{on_set}")]"#);
        quick_project().quest("q", &quest).scene("s", &["ann"], r#"quest: "q""#, &phases)
    };
    assert_fixed(by_stage, ["stop_quest(q)", "print(1)"], "quest stopped");
    let by_trigger = |run: &str| with_triggers(by_stage("print(1)"), &[(r#"Signal("go")"#, run)]);
    assert_fixed(by_trigger, ["kill(ann)", "kill(bob)"], "Ann is dead");
}

#[test]
fn a_last_phase_may_fight_or_kill_unless_that_loses_its_commands() {
    for last in ["on_start: \"start_combat(ann, bob)\"", "on_complete: \"kill(bob)\""] {
        assert_sound(&duel("", &[timed("a", 1.0), timed_with("b", 1.0, last)]));
    }
    let last = [timed_with("b", 1.0, r#"on_start: "kill(bob)", on_complete: "flag = true""#)];
    assert_fixed(|bob| duel(bob, &last), ["", "on_death: Ignore"], "does not complete");
}

#[test]
fn waiting_for_a_death_that_ends_the_scene_fails() {
    let phases = [until("fight", "dead(bob)"), timed("cheer", 1.0)];
    assert_fixed(|bob| duel(bob, &phases), ["", "on_death: Ignore"], "“Cheer” does not play");
}

#[test]
fn a_branch_that_ends_in_a_fight_fails_only_if_it_was_to_go_on() {
    let build = |next: &str| {
        let attack = format!(r#"attack, on_pick: "start_combat(ann, bob)", {next}"#);
        duel("", &[choice("ask", "", &[&attack, "talk"]), timed("peace", 1.0)])
    };
    assert_fixed(build, [r#"next: Goto("peace")"#, "next: End"], "“Peace” does not play");
    let report = rehearsed(&build(""), RUNS);
    assert_eq!((report.findings.len(), report.warnings[0].kind), (0, WarningKind::EndsEarly));
}

/// The phase `round` runs some commands, and the phase `after` follows.
fn rounds(commands: &str) -> ProjectBuilder {
    let round = timed_with("round", 5.0, &format!(r#"on_complete: "{commands}""#));
    quick_project().scene("s", &["ann"], "", &[round, timed("after", 1.0)])
}

#[test]
fn a_loop_that_never_reaches_its_limit_fails() {
    for faulty in [
        "n = 1; if n < 3 { jump_to(round) }",
        "n = n - 1; if n < 3 { jump_to(round) }",
        "n = n + 2; if n != 3 { jump_to(round) }",
        "if n < 3 { jump_to(round) }",
        "jump_to(round)",
    ] {
        let fixed = "n = n + 1; if n != 3 { jump_to(round) }";
        let kind = assert_fixed(rounds, [faulty, fixed], "phase “After” can never play");
        assert!(matches!(kind, FindingKind::EndlessLoop { .. }));
    }
}

#[test]
fn a_scene_that_repeats_by_a_count_must_reach_it() {
    let build = |commands: &str| {
        let round = timed_with("round", 5.0, &format!(r#"on_complete: "{commands}""#));
        quick_project().scene("s", &[], r#"repeat_while: "n < 3""#, &[round])
    };
    assert_fixed(build, ["n = 1", "n = n + 1"], "it never ends");
}

#[test]
fn a_loop_may_count_far_or_wait_for_the_player_the_clock_or_a_trigger() {
    assert_sound(&rounds("n = n + 1; if n < 200 { jump_to(round) }"));
    for test in ["distance(player, field.corner) > 2", "hour() > 5", "not dead(bob)", "chance(90)"]
    {
        assert_sound(&rounds(&format!("if {test} {{ jump_to(round) }}")));
    }
    for run in ["flag = true", "jump_to(s.after)"] {
        let builder = rounds("if not flag { jump_to(round) }");
        assert_sound(&with_triggers(builder, &[(r#"Use("field.east")"#, run)]));
    }
}

#[test]
fn an_ambient_loop_is_sound() {
    let phases = [
        timed("a", 2.0),
        timed_with("night", 2.0, r#"start_if: "hour() > 22""#),
        timed_with("b", 2.0, r#"next: Goto("a")"#),
    ];
    assert_sound(&quick_project().scene("s", &["ann"], "", &phases));
}

#[test]
fn a_hub_must_have_a_way_out() {
    let build = |bye: &str| {
        let hub = choice("hub", "", &[r#"news, next: Goto("hub")"#, &format!("bye, {bye}")]);
        quick_project().scene("s", &[], "", &[hub])
    };
    for faulty in [r#"next: Goto("hub")"#, r#"when: "asleep(bob)", next: End"#] {
        assert_fixed(build, [faulty, "next: End"], "the player can never finish it");
    }
    assert_sound(&build(r#"when: "times_chosen(news) > 20", next: End"#));
}

#[test]
fn a_scene_may_wait_for_the_player_to_unlock_a_door_that_has_a_key() {
    let room = |key: &str| {
        let map = format!(
            r#"Map(walls: [Wall(id: "room", closed: true, points: [(5, 5), (15, 5), (15, 15), (5, 15)])],
                doors: [Door(id: "gate", at: (10, 5), width: 2, locked: true, {key})],
                markers: [Marker(id: "safe", at: (10, 10))],
                actors: [Actor(id: "player", character: "folk", at: (0, 0))])"#
        );
        ProjectBuilder::empty().character("folk", "").file("maps/yard.ron", &map)
    };
    for condition in ["distance(player, yard.safe) < 1", "not locked(yard.gate)"] {
        let findings = |key| {
            let builder = room(key).scene("s", &[], "", &[until("wait", condition)]);
            rehearsed(&builder, 1).findings.len()
        };
        assert_eq!([findings(r#"unlock_if: "flag""#), findings("")], [0, 1], "{condition}");
    }
}
