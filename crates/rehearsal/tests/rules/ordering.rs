//! Statements take effect in the order written, and what a quest or the clock keeps.

use crate::builder::{ProjectBuilder, timed, timed_with};

fn job() -> ProjectBuilder {
    ProjectBuilder::new()
        .quest("q", r#"stages: [Stage(number: 1, on_set: "n = n + 1"), Stage(number: 2)]"#)
}

#[test]
fn each_statement_sees_what_the_earlier_ones_did() {
    let builder = job()
        .scene(
            "a",
            &["ann"],
            r#"on_begin: "word = 'begun'", on_end: "word = 'ended'""#,
            &[timed("one", 9.0), timed("two", 9.0)],
        )
        .cutscene("film", 40, "");
    let cases = [
        ("set_stage(q, 1)", "stage(q) == 1 and n == 1"),
        ("start_quest(q)", "running(q)"),
        ("start_quest(q); stop_quest(q)", "not running(q)"),
        ("start_scene(a)", "playing(a) and word == 'begun'"),
        ("start_scene(a); stop_scene(a)", "not playing(a) and word == 'ended'"),
        ("start_scene(a); jump_to(a.two)", "in_phase(a.two)"),
        ("play_cutscene(film)", "showing(film)"),
        ("play_cutscene(film); skip_cutscene()", "not showing(film)"),
        ("if true { set_stage(q, 1); n = n * 5 }", "n == 5"),
    ];
    for (commands, seen) in cases {
        builder.check(&format!("1 > {commands}; flag = {seen}\n1 ? flag"));
        let fields = format!(r#"on_start: "{commands}; flag = {seen}""#);
        let other = builder.clone().scene("b", &[], "", &[timed_with("only", 1.0, &fields)]);
        other.check("1 > start_scene(b)\n1 ? flag");
    }
}

#[test]
fn a_scenes_jump_or_stop_on_itself_waits_for_the_end_of_the_fragment() {
    let scene = |code: &str| {
        let first = timed_with("one", 1.0, &format!(r#"on_complete: "{code}""#));
        let last = timed_with("three", 9.0, r#"on_start: "word = 'third'""#);
        job()
            .scene("a", &["ann"], r#"on_end: "n = n * 10""#, &[first, timed("two", 9.0), last])
            .preview("a")
    };
    scene("stop_scene(a); flag = playing(a); set_stage(q, 1)")
        .check("1 ? flag and n == 10\n1 scene_ended a stopped");
    scene("if true { jump_to(three) }; word = 'first'")
        .check("1 ? in_phase(a.three) and word == 'third'");
    scene("stop_scene(a); start_scene(a)").check("1.5 ? in_phase(a.one)\n1 scene_ended a stopped");
}

#[test]
fn stages_may_set_each_other_hundreds_of_times_over() {
    let stage = r#"stages: [Stage(number: 1, on_set: "n = n + 1; if n < 900 { set_stage(q, 1) }; flag = true")]"#;
    ProjectBuilder::new().quest("q", stage).check("0 > set_stage(q, 1)\n0 ? n == 900");
}

#[test]
fn a_scene_that_gives_way_cannot_take_its_actors_back_in_on_end() {
    let builder = ProjectBuilder::new()
        .scene(
            "idle",
            &["ann"],
            r#"interruptible: true, on_end: "start_scene(idle)""#,
            &[timed("one", 9.0)],
        )
        .scene("news", &["ann"], "", &[timed("one", 1.0)]);
    for command in ["start_scene", "force_scene"] {
        builder.check(&format!(
            "0 > start_scene(idle)\n1 > {command}(news)\n1 ? playing(news) and waiting(idle)\n2 ? playing(idle)"
        ));
    }
}

#[test]
fn a_quest_starts_again_with_only_the_stages_that_were_set_after_it_stopped() {
    job().check(
        "0 > start_quest(q); set_stage(q, 1); stop_quest(q); set_stage(q, 2); start_quest(q)
        0 ? stage(q) == 2 and stage_done(q, 2) and not stage_done(q, 1)
        1 > stop_quest(q); start_quest(q)
        1 ? stage(q) == 0 and not stage_done(q, 2)",
    );
}

#[test]
fn set_clock_moves_time_forward() {
    let run = ProjectBuilder::new()
        .clock("22:00")
        .check("0 > set_clock(22); set_clock(7)\n0 ? hour() == 7");
    let clock = run.simulation().world().clock();
    assert_eq!((clock.hours_passed(), clock.day()), (9.0, 2));
}
