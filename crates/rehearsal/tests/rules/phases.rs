//! How phases start, end, repeat and stall.

use crate::builder::{ProjectBuilder, doing, timed, timed_with};

fn scene(fields: &str, phases: &[impl AsRef<str>]) -> ProjectBuilder {
    ProjectBuilder::new().scene("a", &["ann"], fields, phases).preview("a")
}

const LOUD: &str = r#"on_start: "print('start')", on_complete: "print('complete')""#;

#[test]
fn phases_follow_one_another_on_the_same_tick_with_their_fragments_between() {
    let fields = r#"on_begin: "print('begin')", on_end: "print('end')""#;
    scene(fields, &[timed_with("one", 2.0, LOUD), timed("two", 1.0)]).check(
        "0 scene_started a
        0 print begin
        0 phase_started a one
        0 print start
        2 phase_ended a one
        2 print complete
        2 phase_started a two
        3 phase_ended a two
        3 scene_ended a completed
        3 print end",
    );
}

#[test]
fn seconds_are_rounded_to_the_nearest_tick() {
    scene("", &[timed("one", 0.12), timed("two", 0.13)])
        .check("0.1 phase_ended a one\n0.25 phase_ended a two");
}

#[test]
fn a_skipped_phase_runs_neither_fragment() {
    let skipped = timed_with("one", 2.0, &format!(r#"start_if: "flag", {LOUD}"#));
    scene("", &[skipped, timed("two", 1.0)])
        .check("0 phase_skipped a one\n0 phase_started a two\n0 ? done(a.one_timer)\nno print");
}

#[test]
fn a_start_condition_sees_what_the_last_fragment_did() {
    let first = timed_with("one", 1.0, r#"on_complete: "flag = true""#);
    scene("", &[first, timed_with("two", 1.0, r#"start_if: "flag""#)]).check("1 ? in_phase(a.two)");
}

#[test]
fn on_start_runs_before_the_actions() {
    let phase = r#"Phase(id: "one", on_start: "n = 7",
        actions: [Dialogue(id: "say", role: "ann", text: "{n}", when: "n == 7")])"#;
    scene("", &[phase]).check("0 line a say ann 7 1.5");
}

#[test]
fn a_phase_with_nothing_to_wait_for_ends_at_once() {
    let actions = r#"Timer(id: "slow", seconds: 9, background: true),
        Look(id: "look", role: "ann", at: "bob"),
        Dialogue(id: "nag", role: "ann", text: "Well?", repeat: (1, 2))"#;
    scene("", &doing(actions)).check("0 scene_ended a completed");
    scene("", &doing("")).check("0 scene_ended a completed");
    scene("", &[""; 0]).check("0 scene_ended a completed");
}

#[test]
fn a_phase_waits_for_the_slowest_of_its_simultaneous_actions() {
    scene("", &doing(r#"Timer(id: "short", seconds: 1), Timer(id: "long", seconds: 3)"#))
        .check("0..1 ? not done(a.short)\n1 ? done(a.short)\n3 scene_ended a completed");
}

#[test]
fn actions_done_or_ends_with_whichever_is_first() {
    let builder = scene("", &[timed_with("one", 2.0, r#"ends: ActionsDoneOr("flag")"#)]);
    builder.check("2 scene_ended a completed");
    builder.check("1 > flag = true\n1 scene_ended a completed\n1 ? done(a.one_timer)");
}

#[test]
fn when_ends_only_by_its_condition() {
    scene("", &[timed_with("one", 1.0, r#"ends: When("flag")"#)])
        .check("5 > flag = true\n5 scene_ended a completed");
}

#[test]
fn a_repeat_keeps_its_actors_starts_on_the_next_tick_and_runs_begin_and_end_once() {
    let fields = r#"repeat_while: "n < 2", on_begin: "print('begin')", on_end: "print('end')""#;
    scene(fields, &[timed_with("one", 1.0, r#"on_complete: "n = n + 1""#)])
        .scene("b", &["ann"], "", &[timed("one", 1.0)])
        .check(
            "0 > start_scene(b)
            0 print begin
            0 phase_started a one
            1 ? done(a.one_timer) and playing(a) and waiting(b)
            1.05 phase_started a one
            1.05 ? not done(a.one_timer)
            2.05 print end
            2.05 phase_started b one",
        );
}

#[test]
fn a_jump_cuts_off_actions_runs_no_on_complete_and_ignores_start_if() {
    let last = timed_with("three", 1.0, r#"start_if: "flag""#);
    scene("", &[timed_with("one", 5.0, LOUD), timed("two", 1.0), last]).check(
        "0 phase_started a one
        0 print start
        1 > jump_to(a.three)
        1 phase_started a three
        1 ? done(a.one_timer) and done(a.two_timer)
        2 scene_ended a completed
        3 > jump_to(a.one)
        3 error jump_to: the scene `a` is not playing",
    );
}

#[test]
fn a_backward_jump_plays_actions_again() {
    scene("", &[timed("one", 1.0), timed("two", 1.0)])
        .check("1.5 > jump_to(a.one)\n1.5 ? not done(a.one_timer)\n3.5 scene_ended a completed");
}

#[test]
fn a_jump_from_on_complete_to_the_same_phase_plays_it_again() {
    let again = r#"on_complete: "n = n + 1; if n < 3 { jump_to(one) }""#;
    scene("", &[timed_with("one", 1.0, again)]).check("3 scene_ended a completed");
}

#[test]
fn a_scene_stalls_when_nothing_has_come_nearer_for_a_while() {
    let nagging = r#"Phase(id: "two", ends: When("flag"),
        actions: [Dialogue(id: "nag", role: "ann", text: "Well?", repeat: (1, 2))])"#;
    scene("", &[&timed("one", 200.0), nagging]).check(
        "0..320 ? not stalled(a)
        320 ? stalled(a)
        321 > flag = true
        321 ? not stalled(a)",
    );
}

#[test]
fn a_long_walk_is_progress_and_a_blocked_one_is_not() {
    let walk =
        scene("", &doing(r#"Package(id: "go", role: "ann", package: Travel(to: "field.east"))"#))
            .settings("rehearsal: (stall_seconds: 3)");
    walk.check("0..12 ? not stalled(a)\n12 ? finished(a)");
    walk.scenery(
        r#"walls: [Wall(id: "pen", points: [(-1, -1), (1, -1), (1, 1), (-1, 1)], closed: true)]"#,
    )
    .check("0..3 ? not stalled(a)\n3 ? stalled(a) and distance(ann, field.origin) == 0");
}

#[test]
fn saying_the_same_words_again_is_no_progress() {
    scene("", &doing(r#"Dialogue(id: "say", role: "ann", text: "Listen.", seconds: 5)"#))
        .settings("rehearsal: (stall_seconds: 3)")
        .check("4 > talk(ann)\n5 > end_talk()\n7..9 ? stalled(a)\n9.05 ? not stalled(a)");
}
