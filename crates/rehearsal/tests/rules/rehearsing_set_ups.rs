//! How Rehearse deals with what is around a scene: its starter, other scenes, stand-ins and crowds.

use greenroom_model::{History, Kind, Symbol};
use greenroom_rehearsal::rehearse::FindingKind;

use crate::builder::{ProjectBuilder, timed, timed_with};
use crate::planted_faults::{passes, quick_project, until};
use crate::rehearsing_branches::{rehearsed, waiting_for, with_triggers};
use crate::rehearsing_endings::{assert_fixed, assert_sound};

#[test]
fn what_the_starter_does_first_is_done_for_the_scene() {
    let by_trigger = |run| {
        with_triggers(waiting_for("flag"), &[(r#"Use("field.east"), when: "not playing(s)""#, run)])
    };
    assert_sound(&by_trigger("flag = true; start_scene(s)"));
    assert_eq!(rehearsed(&by_trigger("flag = false; start_scene(s)"), 1).findings.len(), 1);
    let stage = r#"stages: [Stage(number: 10, on_set: "start_scene(s)")]"#;
    assert_sound(&waiting_for("stage(q) >= 10").quest("q", stage));
    let before = [timed_with("a", 1.0, r#"on_complete: "n = 3", next: Play("s")"#)];
    assert_sound(&waiting_for("n >= 3").scene("t", &["ann"], "", &before));
}

#[test]
fn a_scene_is_rehearsed_at_the_stage_that_starts_it_and_with_no_later_scene_as_a_rival() {
    let quest = r#"starts_running: true,
        stages: [Stage(number: 10, on_set: "enable(bob)"), Stage(number: 20), Stage(number: 30)],
        triggers: [
            Trigger(id: "begin", on: Talk("cat"), when: "stage(q) == 10", run: "start_scene(s)"),
            Trigger(id: "win", on: When("dead(bob)"), when: "stage(q) == 10", run: "set_stage(q, 20)"),
            Trigger(id: "end", on: Talk("cat"), when: "stage(q) == 20", run: "start_scene(t)")]"#;
    let builder =
        waiting_for("stage(q) == 20").quest("q", quest).actor("bob", (0, 3), "disabled: true");
    assert_sound(&builder.scene("t", &[], r#"on_begin: "set_stage(q, 30)""#, &[timed("a", 1.0)]));
}

/// The scene `chores` holds Ann from the start, and a trigger starts `s`.
fn busy(fields: &str, more: &[(&str, &str)]) -> ProjectBuilder {
    let fields = format!(r#"quest: "q", begin_on_quest_start: true, {fields}"#);
    let builder = quick_project()
        .quest("q", "starts_running: true")
        .scene("chores", &["ann"], &fields, &[timed("sweep", 20.0)])
        .scene("s", &["ann"], "", &[timed("a", 1.0)]);
    with_triggers(builder, &[&[(r#"Use("field.east")"#, "start_scene(s)")], more].concat())
}

#[test]
fn a_scene_whose_actor_is_kept_for_ever_fails() {
    let fields = [r#"repeat_while: "true""#, r#"repeat_while: "true", interruptible: true"#];
    let kind = assert_fixed(|fields| busy(fields, &[]), fields, "Scene “Chores” keeps Ann");
    assert_eq!(kind, FindingKind::NeverBegins);
}

#[test]
fn a_scene_may_wait_its_turn() {
    assert_sound(&busy("", &[]));
    assert_sound(&busy(r#"repeat_while: "hour() > 6""#, &[]));
    assert_sound(&busy(r#"repeat_while: "not flag""#, &[(r#"Talk("bob")"#, "flag = true")]));
    assert_sound(&busy(r#"repeat_while: "true""#, &[(r#"Talk("bob")"#, "stop_scene(chores)")]));
}

fn with_a_stand_in(on_death: &str) -> ProjectBuilder {
    let scene = format!(
        r#"Scene(cast: [Role(id: "ann", on_death: {on_death})], phases: [{}])"#,
        timed("a", 1.0)
    );
    quick_project().file("scenes/s.ron", &scene)
}

#[test]
fn a_stand_in_is_disturbed_and_a_take_names_it_by_its_role() {
    assert_fixed(with_a_stand_in, ["Pause", "End"], "is dead");
    let finding = rehearsed(&with_a_stand_in("Pause"), 30).findings.remove(0);
    assert_eq!(finding.steps, ["at 0:00.00: kill(s.ann)"]);

    let mut history = History::new(with_a_stand_in("Pause").project());
    let (file, edit) = finding.save(history.project());
    history.apply("Save", edit.as_slice(), None).unwrap();
    let renaming = history.project().rename_on_disk(&Symbol::new(Kind::Role, "s.ann"), "maid");
    history.apply("Rename", &renaming.unwrap().edits, None).unwrap();
    let take = history.project().file(&file).unwrap().document().unwrap().text();
    assert!(take.contains("kill(s.maid)"), "{take}");
}

#[test]
fn a_crowd_changes_no_verdict() {
    let build = |on_death: &str| {
        let phases = [timed("a", 1.0), until("b", "not asleep(cat)")];
        let town = (0..60).fold(quick_project(), |town, n| {
            town.actor(&format!("folk{n}"), (n % 10, 12 + n / 10), "")
        });
        town.scene("s", &[&format!("ann, on_death: {on_death}")], "", &phases)
    };
    let report = rehearsed(&build("Pause"), 12);
    let [finding] = &report.findings[..] else { panic!("{report:#?}") };
    assert!(
        !passes(finding, &build("Pause").project()) && passes(finding, &build("End").project())
    );
}
