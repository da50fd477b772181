//! The warnings of a rehearsal.

use greenroom_rehearsal::rehearse::WarningKind;

use crate::builder::{ProjectBuilder, timed, timed_with};
use crate::planted_faults::quick_project;
use crate::rehearsing_branches::{rehearsed, waiting_for, with_triggers};
use crate::rehearsing_endings::assert_sound;

#[track_caller]
fn assert_warns(builder: &ProjectBuilder, kind: WarningKind, words: &str) {
    let report = rehearsed(builder, 40);
    let ([], [warning]) = (&report.findings[..], &report.warnings[..]) else {
        panic!("{report:#?}")
    };
    assert!(warning.kind == kind && warning.message.contains(words), "{warning:#?}");
}

#[test]
fn a_line_to_the_dead_gets_a_warning_unless_it_is_written_for_them() {
    let build = |fields: &str| {
        let say = |id, role, fields| {
            format!(
                r#"Phase(id: "{id}", actions: [Dialogue(id: "{id}_line", role: "{role}", text: "Well?", {fields})])"#
            )
        };
        let phases = [timed("a", 1.0), say("ask", "ann", fields), say("reply", "bob", "")];
        quick_project().scene("s", &["ann", "bob, on_death: Ignore"], "", &phases)
    };
    for fields in [r#"look_at: "bob""#, ""] {
        assert_warns(&build(fields), WarningKind::LineToTheDead, "“Well?” is spoken to Bob");
    }
    assert_sound(&build(r#"look_at: "bob", when: "dead(bob)""#));
    assert_sound(&build(r#"look_at: "bob", when: "not dead(bob)""#));
    assert_sound(&build(r#"look_at: "field.east""#));
}

#[test]
fn a_variable_that_stays_set_gets_a_warning_if_something_tests_it() {
    let build = |on_end: &str, when: &str| {
        let fields = format!(r#"on_begin: "flag = true", on_end: "{on_end}""#);
        let phases = [timed_with("a", 2.0, r#"on_complete: "flag = false; n = 1""#)];
        let trigger = format!(r#"Talk("bob"), when: "{when}""#);
        with_triggers(
            quick_project().scene("s", &["ann"], &fields, &phases),
            &[(&trigger, "print(1)")],
        )
    };
    assert_warns(&build("print(1)", "not flag"), WarningKind::SkippedCleanUp, "`flag` stays true");
    assert_sound(&build("flag = false", "not flag"));
    assert_sound(&build("print(1)", "n == 1"));
}

#[test]
fn a_variable_that_nothing_sets_gets_a_warning_unless_the_game_sets_it() {
    let gated = [timed_with("a", 1.0, r#"start_if: "flag""#)];
    let looping =
        [timed_with("a", 5.0, r#"on_complete: "if not flag { jump_to(a) }""#), timed("b", 1.0)];
    for builder in [
        waiting_for("flag"),
        with_triggers(waiting_for("n > 0"), &[(r#"When("flag")"#, "n = 1")]),
        quick_project().scene("s", &[], "", &gated),
        quick_project().scene("s", &[], "", &looping),
    ] {
        assert_warns(&builder, WarningKind::UnsetVariable, "`flag`, which nothing sets");
        assert_sound(&builder.manifest(r#"set_by_game: ["flag"],"#));
    }
}

#[test]
fn disabling_someone_who_must_die_gets_a_warning() {
    assert_warns(&waiting_for("dead(bob)"), WarningKind::DisabledBeforeDeath, "if Bob is disabled");
    assert_sound(&waiting_for("dead(bob) or disabled(bob)"));
}

#[test]
fn waiting_for_a_scene_that_nothing_starts_gets_a_warning() {
    let builder =
        waiting_for("flag").scene("t", &[], r#"on_end: "flag = true""#, &[timed("a", 1.0)]);
    assert_warns(&builder, WarningKind::UnstartedScene, "scene “T”, which nothing starts");
}
