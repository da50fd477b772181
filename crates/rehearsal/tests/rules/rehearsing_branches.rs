//! How Rehearse deals with choices, triggers and the game's own functions.

use greenroom_director::Reason;
use greenroom_model::definitions::Take;
use greenroom_rehearsal::rehearse::{RehearsalConfig, RehearsalReport, RunEnding};

use crate::builder::{ProjectBuilder, timed, timed_with};
use crate::planted_faults::{passes, quick_project, report_on, until};

/// A phase with only a choice. Each option is its id, and then any fields.
pub fn choice(id: &str, fields: &str, options: &[&str]) -> String {
    let option = |option: &&str| {
        let (id, fields) = option.split_once(',').unwrap_or((option, ""));
        format!(r#"Option(id: "{id}", text: "{id}", {fields}),"#)
    };
    let options: String = options.iter().map(option).collect();
    format!(r#"Phase(id: "{id}", actions: [Choice(id: "{id}_c", {fields} options: [{options}])])"#)
}

pub fn rehearsed(builder: &ProjectBuilder, runs: usize) -> RehearsalReport {
    let config = RehearsalConfig { runs: runs.try_into().ok(), ..RehearsalConfig::default() };
    report_on(&builder.project(), config)
}

fn unreached(report: &RehearsalReport) -> Vec<&str> {
    report.never_reached().map(|item| item.split().1).collect()
}

/// The scene `s` waits for a condition, and then plays the phase `after`.
pub fn waiting_for(condition: &str) -> ProjectBuilder {
    quick_project().scene("s", &["ann"], "", &[until("hold", condition), timed("after", 1.0)])
}

pub fn with_triggers(builder: ProjectBuilder, triggers: &[(&str, &str)]) -> ProjectBuilder {
    let trigger = |(n, (on, run))| format!(r#"Trigger(id: "t{n}", on: {on}, run: "{run}"),"#);
    let triggers: String = triggers.iter().copied().enumerate().map(trigger).collect();
    let region = r#"Region(id: "yard", points: [(20, 20), (30, 20), (30, 30)])"#;
    builder.scenery(&format!("regions: [{region}], triggers: [{triggers}]"))
}

#[track_caller]
pub fn assert_waits(builder: &ProjectBuilder, words: &str) {
    let report = rehearsed(builder, 1);
    assert_eq!(report.endings, [(RunEnding::Ended(Reason::Completed), 1)], "{words}: {report:#?}");
    assert!(report.findings.is_empty() && report.waits[0].text.contains(words), "{report:#?}");
}

#[test]
fn a_hub_is_explored_and_left() {
    let back = r#"next: Goto("hub")"#;
    let topics = [
        r#"news, once: true, next: Goto("told")"#,
        r#"nag, next: Goto("hub")"#,
        r#"more, when: "times_chosen(news) > 0", next: Goto("hub")"#,
        r#"snap, when: "times_chosen(nag) > 2", next: Play("t")"#,
        r#"never, when: "hour() > 30", next: End"#,
        "bye, next: End",
    ];
    let builder = quick_project()
        .scene("s", &[], "", &[choice("hub", "", &topics), timed_with("told", 1.0, back)])
        .scene("t", &[], "", &[timed_with("one", 1.0, r#"next: Play("s")"#)]);
    let report = rehearsed(&builder, 100);
    assert_eq!(report.endings, [(RunEnding::Ended(Reason::Completed), 100)]);
    assert_eq!((unreached(&report), report.findings.len()), (vec!["never"], 0));
    assert_eq!(report, rehearsed(&builder, 100));
}

#[test]
fn a_hub_with_no_way_out_keeps_playing() {
    let builder =
        quick_project().scene("s", &[], "", &[choice("hub", "", &[r#"a, next: Goto("hub")"#])]);
    assert_eq!(rehearsed(&builder, 2).endings, [(RunEnding::StillPlaying, 2)]);
}

#[test]
fn a_deep_branch_is_reached_even_behind_a_condition() {
    let fork = |n| {
        let options = [format!("on{n}"), format!("a{n}, next: End"), format!("b{n}, next: End")];
        choice(&format!("fork{n}"), "", &options.each_ref().map(String::as_str))
    };
    let mut phases = Vec::from_iter((0..7).map(fork));
    phases.push(choice("last", "", &[r#"rich, when: "n >= 50""#, "poor, next: End"]));
    phases.push(timed_with("secret", 1.0, r#"start_if: "flag""#));
    assert_eq!(unreached(&rehearsed(&quick_project().scene("s", &[], "", &phases), 120)), [""; 0]);
}

#[test]
fn a_timed_choice_sometimes_lapses() {
    let phases = [choice("now", "seconds: 2,", &["duck, next: End"]), timed("hit", 1.0)];
    let report = rehearsed(&quick_project().scene("s", &[], "", &phases), 20);
    assert!(report.coverage.iter().all(|item| item.runs > 0), "{report:#?}");
}

#[test]
fn a_stall_in_a_branch_is_saved_with_its_picks() {
    let build = |ends: &str| {
        let phases = [
            choice("first", "", &["stop, next: End", "go"]),
            choice("second", "", &[r#"pay, on_pick: "flag = true", next: End"#, "wait"]),
            until("hold", ends),
        ];
        quick_project().scene("s", &[], "", &phases)
    };
    let report = rehearsed(&build("flag"), 30);
    let [finding] = &report.findings[..] else { panic!("{report:#?}") };
    assert_eq!(finding.steps, ["at 0:01.00: choose(s.go)", "at 0:02.00: choose(s.wait)"]);
    assert!(
        !passes(finding, &build("flag").project()) && passes(finding, &build("true").project())
    );
}

#[test]
fn a_takes_own_picks_come_first() {
    let phases = [choice("a", "", &["x, next: End", "y"]), choice("b", "", &["z"])];
    let take = r#"Take(preview: "s", seconds: 9, cues: [Cue(at: 5, run: "choose(s.y)")])"#;
    let project = quick_project().scene("s", &[], "", &phases).file("takes/t.ron", take).project();
    let take = project.definition::<Take>("t").map(|take| (**take).clone());
    let config = RehearsalConfig { take, runs: 6.try_into().ok(), ..RehearsalConfig::default() };
    let report = report_on(&project, config);
    assert_eq!((unreached(&report), report.findings.len()), (vec!["x"], 0));
}

#[test]
fn disturbing_an_open_choice_or_a_conversation_finds_nothing() {
    let chat = [choice("chat", "", &[r#"again, next: Goto("chat")"#, "bye"])];
    let builder = quick_project()
        .scene(
            "s",
            &["ann"],
            "",
            &[choice("ask", "", &["yes", "no, next: End"]), timed("after", 2.0)],
        )
        .scene("t", &["ann"], "", &chat);
    let report = rehearsed(&with_triggers(builder, &[(r#"Talk("ann")"#, "start_scene(t)")]), 80);
    assert_eq!(report.findings, []);
}

#[test]
fn waiting_for_a_long_conversation_is_no_stall() {
    let chat = Vec::from_iter((0..15).map(|n| choice(&format!("p{n}"), "", &[&format!("o{n}")])));
    let builder = quick_project()
        .scene("s", &[], r#"on_begin: "start_scene(t)""#, &[until("hold", "finished(t)")])
        .scene("t", &[], "", &chat);
    assert_eq!(rehearsed(&builder, 1).endings, [(RunEnding::Ended(Reason::Completed), 1)]);
}

#[test]
fn a_wait_that_a_trigger_ends_is_no_stall() {
    for (on, words) in [
        (r#"Talk("ann")"#, "the player to talk to Ann"),
        (r#"Use("field.east")"#, "the player to use East"),
        (r#"Enter("field.yard")"#, "the player to enter Yard"),
        (r#"Leave("field.yard")"#, "the player to leave Yard"),
        (r#"Signal("bell")"#, "the game to send the signal bell"),
        (r#"When("distance(player, field.corner) < 2")"#, "the player to come to Corner"),
        (r#"When("word == 'go'")"#, "the game to set word = 'go'"),
    ] {
        assert_waits(&with_triggers(waiting_for("flag"), &[(on, "flag = true")]), words);
    }
}

#[test]
fn a_wait_may_need_several_triggers_or_one_option_of_a_conversation() {
    let levers =
        [(r#"Use("field.east"), when: "n == 2""#, "flag = true"), (r#"Talk("bob")"#, "n = n + 1")];
    assert_waits(
        &with_triggers(waiting_for("flag"), &levers),
        "talk to Bob, and then for the player to use East",
    );
    let options = ["a", "b", r#"c, on_pick: "flag = true""#, "d", "e"];
    let builder = waiting_for("flag").scene("t", &["bob"], "", &[choice("ask", "", &options)]);
    assert_waits(&with_triggers(builder, &[(r#"Talk("bob")"#, "start_scene(t)")]), "talk to Bob");
}

#[test]
fn a_trigger_that_cannot_fire_leaves_a_stall() {
    let builder = with_triggers(
        waiting_for("flag"),
        &[(r#"Talk("bob"), when: "asleep(cat)""#, "flag = true")],
    );
    assert_eq!(rehearsed(&builder, 1).endings, [(RunEnding::Stalled, 1)]);
}

#[test]
fn the_game_may_change_its_answers_and_the_variables_that_it_sets() {
    let functions = r#"functions: [
        Question(id: "count", params: [("extra", Number)], returns: Number, preview: "n + extra"),
        Question(id: "is_raining", returns: Flag, preview: "false"),
        Command(id: "give", preview: "n = n + 1; flag = true")],"#;
    let waiting = |condition: &str, more: &str| {
        waiting_for(condition)
            .manifest(&format!("{functions} {more}"))
            .quest("q", r#"stages: [Stage(number: 1, on_set: "give()")]"#)
    };
    assert_waits(&waiting("count(1) > 3", ""), "the game to set n = ");
    assert_waits(&waiting("flag", r#"set_by_game: ["flag"],"#), "the game to set flag = true");
    for stuck in ["flag", "is_raining() and asleep(bob)"] {
        assert_eq!(rehearsed(&waiting(stuck, ""), 1).endings, [(RunEnding::Stalled, 1)]);
    }
    let report = rehearsed(&waiting("is_raining()", ""), 1);
    assert!(report.findings.is_empty() && report.waits[0].text.ends_with("answer to is_raining()"));
}

#[test]
fn an_essential_actor_is_never_killed_or_disabled() {
    let findings = |fields: &str| {
        let phases = [timed("a", 1.0), until("b", "not dead(bob) and not disabled(bob)")];
        let builder = quick_project().actor("bob", (0, 3), fields).scene("s", &[], "", &phases);
        rehearsed(&builder, 30).findings.len()
    };
    assert_eq!([findings(""), findings("essential: true")], [1, 0]);
}
