//! Where a scene goes after a phase: `Goto`, `Play` and `End`.

use crate::builder::{ProjectBuilder, timed, timed_with};

fn says(id: &str, fields: &str) -> String {
    format!(
        r#"Phase(id: "{id}", {fields}, actions: [Dialogue(id: "{id}_line", role: "ann", text: "{id}", seconds: 1)])"#
    )
}

fn hub(first_actions: &str) -> ProjectBuilder {
    let hub = format!(
        r#"Phase(id: "hub", actions: [{first_actions} Choice(id: "c", options: [
            Option(id: "ask_rats", text: "Rats?", once: true, next: Goto("rats")),
            Option(id: "ask_pay", text: "Pay?", next: Goto("pay")),
            Option(id: "bye", text: "Bye", next: End)])])"#
    );
    let phases = [hub, says("rats", r#"next: Goto("hub")"#), says("pay", r#"next: Goto("hub")"#)];
    ProjectBuilder::new().scene("a", &["ann"], r#"repeat_while: "true""#, &phases).preview("a")
}

#[test]
fn a_hub_plays_its_topics_in_any_order_and_as_often_as_they_are_picked() {
    hub("").check(
        "1 > choose(a.ask_pay)
        1 line a pay_line ann pay 1
        2.5 ? done(a.pay_line) and not done(a.rats_line)
        3 > choose(a.ask_pay)
        3 line a pay_line ann pay 1
        5 > choose(a.ask_rats)
        5 line a rats_line ann rats 1
        7 > choose(a.ask_rats)
        7 error choose: `a.ask_rats` is not on offer; the scene offers `ask_pay`, `bye`
        8 > choose(a.bye)
        8 scene_ended a completed
        9 > start_scene(a)
        10 ? choosing(a) and times_chosen(a.ask_pay) == 2
        10 > choose(a.ask_rats)
        10 error choose: `a.ask_rats` is not on offer; the scene offers `ask_pay`, `bye`",
    );
}

#[test]
fn an_action_that_lasts_through_both_phases_goes_on_and_any_other_is_cut_off() {
    let walk = |through: &str| {
        hub(&format!(
            r#"Package(id: "walk", role: "ann", package: Travel(to: "field.far"), background: true, through: "{through}"),"#
        ))
    };
    walk("pay").check("1 > choose(a.ask_rats)\n3 > choose(a.ask_rats)\n0..3 ? not done(a.walk)\n3 error choose: `a.ask_rats` is not on offer; the scene offers `ask_pay`, `bye`");
    walk("rats").check("1 > choose(a.ask_pay)\n1..2 ? done(a.walk)\n2 ? not done(a.walk)");
}

#[test]
fn goto_respects_start_if_and_a_skipped_phase_does_not_follow_its_next() {
    let phases = [
        timed_with("one", 1.0, r#"next: Goto("three")"#),
        timed("two", 1.0),
        timed_with("three", 1.0, r#"start_if: "flag", next: Goto("two")"#),
        timed("four", 1.0),
    ];
    let project = ProjectBuilder::new().scene("a", &[], "", &phases).preview("a");
    project.check("0 phase_started a one\n1 phase_skipped a three\n1 phase_started a four");
    project.check(
        "0 > flag = true\n0 phase_started a one\n1 phase_started a three\n2 phase_started a two",
    );
}

#[test]
fn play_starts_the_next_scene_in_the_same_tick_ahead_of_one_that_waits() {
    let run = ProjectBuilder::new()
        .scene(
            "a",
            &["ann"],
            r#"on_end: "print('end')""#,
            &[timed_with("one", 1.0, r#"next: Play("b")"#)],
        )
        .scene("b", &["ann"], "", &[timed("one", 1.0)])
        .scene("rival", &["ann"], "", &[timed("one", 1.0)])
        .preview("a");
    run.check(
        "0 scene_started a
        0.5 > start_scene(rival)
        1 scene_ended a completed
        1 print end
        1 scene_started b
        2 scene_ended b completed
        2 scene_started rival",
    );
    assert!(!run.check("1.5 ? playing(b)").is_preview_over());
    assert!(run.check("2 ? finished(b)").is_preview_over());
}

#[test]
fn a_phase_that_ends_the_scene_completes_it_even_if_it_kills_a_speaker_or_stops_the_quest() {
    for effect in [r#"on_complete: "kill(ann)""#, r#"on_complete: "stop_quest(q)""#] {
        let phases =
            [timed_with("one", 1.0, &format!(r#"{effect}, next: Play("b")"#)), timed("two", 1.0)];
        ProjectBuilder::new()
            .quest("q", "")
            .scene("a", &["ann"], r#"quest: "q""#, &phases)
            .scene("b", &["bob"], "", &[timed("one", 9.0)])
            .preview("a")
            .check("1 scene_ended a completed\n1 ? playing(b)");
    }
}

#[test]
fn every_scene_of_a_previewed_chain_shares_its_stand_ins() {
    let scene = |next: &str| {
        format!(
            r#"Scene(cast: [Role(id: "smith")], phases: [Phase(id: "p", next: {next},
            actions: [Dialogue(id: "l", role: "smith", text: "Hm", seconds: 1)])])"#
        )
    };
    ProjectBuilder::new()
        .file("scenes/a.ron", &scene(r#"Play("b")"#))
        .file("scenes/b.ron", &scene("End"))
        .preview("a")
        .check("0 line a l smith Hm 1\n1 line b l smith Hm 1");
}

#[test]
fn a_loop_with_no_wait_is_an_error_and_stops_its_scene() {
    let phases = [r#"Phase(id: "one")"#, r#"Phase(id: "two", next: Goto("one"))"#];
    ProjectBuilder::new().scene("a", &[], "", &phases).preview("a").check(
        "0 error the scene `a` jumps back to the phase `one` for ever, with nothing to wait for in between, so it was stopped
        0 scene_ended a stopped
        1 ? not playing(a)",
    );
    ProjectBuilder::new()
        .scene("a", &[], "", &[r#"Phase(id: "one", next: Play("b"))"#])
        .scene("b", &[], "", &[r#"Phase(id: "one", next: Play("a"))"#])
        .preview("a")
        .check(
            "0 error scenes play the scene `b` again and again, with nothing to wait for in between, so they were stopped
            1 ? not playing(a) and not playing(b)",
        );
    let counted =
        r#"Phase(id: "one", start_if: "n < 500", on_complete: "n = n + 1", next: Goto("one"))"#;
    ProjectBuilder::new()
        .scene("a", &[], "", &[counted])
        .preview("a")
        .check("0 ? finished(a) and n == 500");
}

#[test]
fn check_finds_jumps_to_nowhere_and_phases_that_nothing_leads_to() {
    let with = |next: &str| {
        let phases = [timed_with("one", 1.0, &format!("next: {next}")), timed("two", 1.0)];
        ProjectBuilder::new().scene("a", &[], "", &phases).scene(
            "b",
            &[],
            "",
            &[timed("other", 1.0)],
        )
    };
    assert_eq!(with(r#"Goto("tow")"#).problem_codes(), ["missing_reference"]);
    assert_eq!(with(r#"Goto("b.other")"#).problem_codes(), ["out_of_range"]);
    assert_eq!(with(r#"Play("c")"#).problem_codes(), ["missing_reference", "unreachable_phase"]);
    assert_eq!(with("End").problem_codes(), ["unreachable_phase"]);
    let jumps = r#"stages: [Stage(number: 1, on_set: "jump_to(a.two)")]"#;
    assert_eq!(with("End").quest("q", jumps).problem_codes(), [""; 0]);
}
