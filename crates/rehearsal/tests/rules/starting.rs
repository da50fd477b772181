//! How scenes get their actors, and the ways in which commands end them.

use crate::builder::{ProjectBuilder, timed, timed_with};

fn rivals(first: &str) -> ProjectBuilder {
    ProjectBuilder::new()
        .scene("a", &["ann"], first, &[timed("one", 2.0)])
        .scene("b", &["ann", "bob"], "", &[timed("one", 2.0)])
        .scene("c", &["bob"], "", &[timed("one", 1.0)])
}

#[test]
fn a_scene_waits_for_all_its_actors_and_holds_none_meanwhile() {
    rivals("").check(
        "0 > start_scene(a); start_scene(b); start_scene(c)
        0 scene_started a
        0 scene_waiting b
        0 scene_started c
        0..2 ? waiting(b) and not playing(b)
        2 scene_started b
        4 ? finished(b)",
    );
}

#[test]
fn waiting_scenes_are_tried_oldest_first() {
    rivals("").check(
        "0 > start_scene(b)
        1 > start_scene(c); start_scene(a)
        0 scene_started b
        2 scene_started c
        2 scene_started a",
    );
    rivals("").scene("z", &["ann"], "", &[timed("one", 1.0)]).check(
        "0 > start_scene(a); start_scene(z)
        1 > stop_scene(a); start_scene(b)
        0 scene_started a
        1 scene_started z
        2 scene_started b",
    );
}

#[test]
fn an_interruptible_scene_is_stopped_at_once_even_for_one_that_must_wait() {
    rivals(r#"interruptible: true, on_end: "n = 1""#).check(
        "0 > start_scene(a); start_scene(c)
        0.5 > start_scene(b)
        0.5 scene_ended a interrupted
        0.5 ? waiting(b) and n == 1 and not finished(a)
        1 scene_ended c completed
        1 ? playing(b)",
    );
}

#[test]
fn force_stops_all_in_the_way_even_for_a_waiting_scene_and_leaves_a_playing_one_alone() {
    rivals("").check(
        "0 > start_scene(a); start_scene(c); start_scene(b)
        0.5 > force_scene(b)
        1 > force_scene(b)
        0.5 scene_ended a interrupted
        0.5 scene_ended c interrupted
        2.5 scene_ended b completed",
    );
}

#[test]
fn starting_a_scene_that_plays_or_waits_does_nothing() {
    rivals("").check(
        "0 > start_scene(a); start_scene(b)
        1 > start_scene(a); start_scene(b)
        0 scene_started a
        0 scene_waiting b
        2 scene_started b
        5 ? not playing(a) and not playing(b)",
    );
}

#[test]
fn a_scene_needs_its_quest_and_its_required_roles() {
    ProjectBuilder::new()
        .quest("q", r#"aliases: [Alias(id: "who", fill: Target)]"#)
        .scene("a", &[r#"lead, alias: "who""#], r#"quest: "q""#, &[timed("one", 1.0)])
        .check(
            "0 > start_scene(a)
            0 error start_scene: the scene `a` cannot start, since its quest `q` is not running
            1 > start_quest(q); start_scene(a)
            1 error start_scene: the scene `a` cannot start, since its role `lead` is empty
            0..2 ? not playing(a) and not waiting(a)",
        );
}

#[test]
fn on_end_runs_once_for_each_on_begin_and_neither_for_a_wait() {
    let fragments = r#"on_begin: "print('begin')", on_end: "print('end')""#;
    rivals(fragments).check(
        "0 > start_scene(b); start_scene(a)
        1 > stop_scene(a); start_scene(a)
        2 print begin
        3 > stop_scene(a); stop_scene(a)
        3 print end
        4 > start_scene(a)
        4 print begin
        6 print end",
    );
}

#[test]
fn a_stop_runs_no_on_complete_and_no_repeat() {
    let phase = timed_with("one", 2.0, r#"on_complete: "n = 1""#);
    ProjectBuilder::new().scene("a", &[], r#"repeat_while: "true""#, &[phase]).check(
        "0 > start_scene(a)
        1 > stop_scene(a)
        1 scene_ended a stopped
        1..4 ? n == 0 and not playing(a) and not finished(a)",
    );
}

#[test]
fn finished_is_about_the_last_run() {
    rivals("").check(
        "0 > start_scene(a)
        2 ? finished(a)
        3 > start_scene(a)
        4 > stop_scene(a)
        3..6 ? not finished(a)",
    );
}

#[test]
fn assignments_and_scene_commands_act_in_the_order_written() {
    rivals(r#"on_begin: "print(n)""#).check(
        "0 > start_scene(a); print(playing(a)); n = 1; n = n + 1; stop_scene(a); start_scene(c)
        0 scene_started a
        0 print 0
        0 print true
        0 scene_ended a stopped
        0 scene_started c",
    );
}

#[test]
fn fragments_that_never_stop_setting_one_another_off_are_stopped() {
    let message = "fragments set one another off without end, and were stopped";
    let again =
        ProjectBuilder::new().scene("a", &[], r#"on_end: "start_scene(a)""#, &[timed("one", 0.0)]);
    again.check(&format!("0 > start_scene(a)\n0 error start_scene: {message}\n1 ? not playing(a)"));
    let circle = timed_with("one", 1.0, r#"on_start: "jump_to(one)""#);
    let circle = ProjectBuilder::new().scene("a", &[], "", &[circle]);
    circle.check(
        "0 > start_scene(a)
        0 error the scene `a` jumps back to the phase `one` for ever, with nothing to wait for in between, so it was stopped
        0 scene_ended a stopped",
    );
    let stage = r#"stages: [Stage(number: 1, on_set: "set_stage(q, 1); set_stage(q, 1)")]"#;
    let stage = ProjectBuilder::new().quest("q", stage);
    stage.check(&format!("0 > set_stage(q, 1)\n0 error set_stage: {message}"));
}

#[test]
fn endless_fragments_do_not_affect_other_scenes() {
    ProjectBuilder::new()
        .scene("a", &[], r#"on_end: "start_scene(a)""#, &[timed("one", 0.0)])
        .scene("b", &[], r#"on_end: "start_scene(c)""#, &[timed("one", 0.0)])
        .scene("c", &[], "", &[timed("one", 1.0)])
        .quest("q", r#"stages: [Stage(number: 1, on_set: "set_stage(q, 1)")]"#)
        .check(
            "0 > set_stage(q, 1); start_scene(a); start_scene(b)
            0 error set_stage: fragments set one another off without end, and were stopped
            0 error start_scene: fragments set one another off without end, and were stopped
            0 ? playing(c)",
        );
}
