//! Scenes with one planted fault each, which Rehearse must find, and correct scenes, which must
//! pass.

use greenroom_model::{FileKind, History, Project};
use greenroom_rehearsal::TakeRun;
use greenroom_rehearsal::rehearse::{
    Finding, RehearsalConfig, RehearsalReport, RunEnding, rehearse,
};

use crate::builder::{ProjectBuilder, timed, timed_with};

/// Role flags with which nothing that happens to the actor stops the scene.
const IGNORE_ALL: &str =
    "on_death: Ignore, on_combat: Ignore, on_dialogue: Ignore, on_alert: Ignore";

/// A project in which scenes stall and alerts drop soon, which keeps the tests quick.
pub fn quick_project() -> ProjectBuilder {
    let alert = "alert: (alert_seconds: 8, uber_alert_seconds: 2, danger_seconds: 2, light_alert_seconds: 1, disturb_seconds: 1)";
    ProjectBuilder::new()
        .player((-9, 0))
        .settings(&format!("rehearsal: (stall_seconds: 10), {alert}"))
}

/// A phase that ends when a condition is true.
pub fn until(id: &str, condition: &str) -> String {
    format!(r#"Phase(id: "{id}", ends: When("{condition}"))"#)
}

fn with(id: &str, fields: &str, actions: &str) -> String {
    format!(r#"Phase(id: "{id}", actions: [{actions}], {fields})"#)
}

pub fn report_on(project: &Project, config: RehearsalConfig) -> RehearsalReport {
    let config = RehearsalConfig {
        scene: Some("s".into()),
        runs: config.runs.or(80.try_into().ok()),
        ..config
    };
    let mut all = rehearse(project, &config, &|_| Some(())).expect("nobody cancels it");
    all.pop().expect("there is one scene").1.expect("it can be played")
}

/// Whether a finding's take passes, once it is saved.
pub fn passes(finding: &Finding, project: &Project) -> bool {
    let (mut history, (file, edit)) = (History::new(project.clone()), finding.save(project));
    history.apply("Save", edit.as_slice(), None).expect("it is a new file");
    let (project, file) = (history.project(), history.project().file(&file).expect("it is saved"));
    assert_eq!((file.path().kind(), file.problems()), (FileKind::Take, &[][..]));
    let mut take = TakeRun::new(project, file, |_, _| {}).expect("the take has no errors");
    take.play_to_the_end();
    take.failures().is_empty()
}

/// Checks that Rehearse reports one finding, whose take fails until the scene is fixed. `build`
/// makes the scene `s` around the faulty part or the fixed one.
#[track_caller]
pub fn assert_found(
    build: impl Fn(&str) -> ProjectBuilder,
    [faulty, fixed]: [&str; 2],
    steps: &[&str],
    why: &str,
) {
    let project = build(faulty).project();
    let report = report_on(&project, RehearsalConfig::default());
    let [finding] = &report.findings[..] else { panic!("{:#?}", report.findings) };
    let are_as_expected = finding.steps.iter().zip(steps).all(|(step, part)| step.contains(part));
    assert!(are_as_expected && finding.steps.len() == steps.len(), "{:#?}", finding.steps);
    assert!(finding.take.cues.len() <= 3 && finding.at <= finding.take.seconds.ticks());
    assert!(finding.why.to_string().contains(why), "{}", finding.why);
    assert!(!passes(finding, &project), "it passes before the scene is fixed");
    assert!(passes(finding, &build(fixed).project()), "it fails after the scene is fixed");
}

#[test]
fn a_talk_makes_a_scene_miss_its_moment() {
    let build = |flag: &str| {
        let phases = [
            timed("greet", 2.0),
            until("listen", "in_phase(song.verse) or not playing(song) and n == 0"),
        ];
        let cast = format!("ann, on_alert: End, {flag}");
        let song = [timed("verse", 8.0), timed_with("chorus", 1.0, r#"on_start: "n = 1""#)];
        quick_project().scene("song", &[], "", &song).scene(
            "s",
            &[&cast],
            r#"on_begin: "n = 0; start_scene(song)""#,
            &phases,
        )
    };
    assert_found(
        build,
        ["", "no_player_talk: true"],
        &["talk(ann)", "end_talk()"],
        "n == 0: false, since n is 1",
    );
}

#[test]
fn a_fight_draws_an_actor_from_its_mark() {
    let build = |flag: &str| {
        let phases = [timed("a", 2.0), until("pose", "distance(ann, field.origin) < 1")];
        quick_project().scene(
            "s",
            &[&format!("ann, on_alert: Ignore, on_combat: {flag}")],
            "",
            &phases,
        )
    };
    assert_found(
        build,
        ["Pause", "End"],
        &["start_combat(ann, player)", "stop_combat("],
        "distance(ann, field.origin) < 1: false, since Ann is 7.",
    );
}

#[test]
fn a_death_pauses_a_scene_for_ever() {
    let build = |flag: &str| {
        quick_project().scene(
            "s",
            &[&format!("ann, on_death: {flag}")],
            "",
            &[timed("a", 1.0), timed("b", 1.0)],
        )
    };
    assert_found(build, ["Pause", "End"], &["kill(ann)"], "Ann is dead");
}

#[test]
fn a_disabled_actor_never_arrives() {
    let build = |ends: &str| {
        let go = r#"Package(id: "go", role: "ann", package: Travel(to: "field.east", run: true))"#;
        let fields = format!(r#"ends: {ends}("distance(ann, field.east) < 1")"#);
        quick_project().scene("s", &["ann"], "", &[with("walk", &fields, go)])
    };
    assert_found(build, ["When", "ActionsDoneOr"], &["disable(ann)"], "Ann is disabled");
}

#[test]
fn a_can_lures_an_actor_from_its_mark() {
    let build = |flag: &str| {
        let phases = [timed("a", 2.0), until("pose", "distance(ann, field.origin) < 1")];
        quick_project().scene("s", &[&format!("ann, on_alert: {flag}")], "", &phases)
    };
    assert_found(
        build,
        ["Pause", "Ignore"],
        &["throw_decoy(player, "],
        "distance(ann, field.origin) < 1",
    );
}

#[test]
fn a_player_who_walks_away_leaves_a_variable_unset() {
    let build = |test: &str| {
        let texts = format!(r#"on_complete: "if {test} {{ flag = true }}""#);
        let phases = [timed_with("tell", 6.0, &texts), until("ask", "flag")];
        quick_project().scene(
            "s",
            &[&format!("ann, {IGNORE_ALL}")],
            r#"on_begin: "flag = false""#,
            &phases,
        )
    };
    assert_found(
        build,
        ["distance(player, field.origin) < 20", "true"],
        &["(player, point("],
        "flag: false",
    );
}

#[test]
fn leaving_by_a_door_makes_a_throw_impossible() {
    let build = |flag: &str| {
        let phases = [timed_with("a", 2.0, r#"on_complete: "throw_decoy(ann, player)""#)];
        quick_project().scene("s", &["ann"], &format!("on_player_left: {flag}"), &phases)
    };
    assert_found(
        build,
        ["Ignore", "End"],
        &["use_door(player, field.way_in)"],
        "not on the thrower's map",
    );
}

#[test]
fn a_rival_changes_a_variable_that_the_scene_needs() {
    let build = |last: &str| {
        let builder = quick_project().scene(
            "spend",
            &["bob"],
            "",
            &[timed_with("p", 1.0, r#"on_start: "n = 5""#)],
        );
        builder.scene(
            "s",
            &["ann"],
            r#"on_begin: "n = 0""#,
            &[timed("a", 3.0), until("pose", last)],
        )
    };
    assert_found(
        build,
        ["n == 0", "n >= 0"],
        &["start_scene(spend)"],
        "n == 0: false, since n is 5",
    );
}

#[test]
fn an_awaited_actor_sleeps_while_the_clock_stands_still() {
    let build = |speed: &str| {
        let night = r#"routine: [Task(id: "nap", hours: ("01:00", "02:00"), package: Sleep())]"#;
        let phases = [timed("a", 1.0), until("call", "not asleep(bob)")];
        let settings = format!("rehearsal: (stall_seconds: 10), clock: (speed: {speed})");
        quick_project().settings(&settings).actor("bob", (0, 3), night).scene("s", &[], "", &phases)
    };
    assert_found(build, ["0", "600"], &["game clock at 01:00"], "not asleep(bob): false");
}

#[test]
fn one_value_falls_between_two_branches() {
    let build = |sign: &str| {
        let branch = |id, test: &str| {
            timed_with(id, 1.0, &format!(r#"start_if: "{test}", on_complete: "flag = true""#))
        };
        let phases =
            [branch("poor", "n < 5"), branch("rich", &format!("n {sign} 5")), until("end", "flag")];
        quick_project().scene("s", &["ann"], "", &phases)
    };
    assert_found(build, [">", ">="], &["n = 5"], "flag: false");
}

#[test]
fn a_fault_is_found_behind_several_values_an_hour_or_arithmetic() {
    for (set, gate, steps) in [
        ("", "flag and n > 2 and word == 'sugar'", &["flag = true; n = 3; word = 'sugar'"][..]),
        ("", "hour() >= 22 and n > 2", &["game clock at 22:", "n = 3"]),
        ("", "n / 2 == 10", &["n = 20"]),
        ("flag = n > 50", "flag", &["n = 51"]),
    ] {
        let build = |end: &str| {
            let first = timed_with("a", 1.0, &format!(r#"on_complete: "print(1); {set}""#));
            let second = format!(r#"Phase(id: "b", start_if: "{gate}", ends: When("{end}"))"#);
            quick_project().scene("s", &["ann"], "", &[first, second])
        };
        assert_found(build, ["asleep(cat)", "true"], steps, "asleep(cat)");
    }
}

#[test]
fn a_wait_for_a_place_that_is_walled_in_is_a_stall_however_late_it_comes() {
    let cell =
        r#"walls: [Wall(id: "cell", points: [(8, 8), (12, 8), (12, 12), (8, 12)], closed: true)]"#;
    let build = |delay: f64, reach: &str| {
        let phases = [
            timed("a", delay),
            until("lurk", &format!("distance(player, field.corner) < {reach}")),
        ];
        quick_project().scenery(cell).scene("s", &["ann"], "", &phases).project()
    };
    let report = report_on(&build(1.0, "1"), RehearsalConfig::default());
    let [finding] = &report.findings[..] else { panic!("{:#?}", report.findings) };
    assert!(!passes(finding, &build(100.0, "1")));
    assert_eq!(report_on(&build(1.0, "4"), RehearsalConfig::default()).findings, []);
}

#[test]
fn variables_that_on_begin_always_sets_are_not_varied() {
    let start =
        r#"quest: "q", on_begin: "set_stage(q, 10); if word == 'x' { n = 1 } else { n = 2 }""#;
    let builder =
        quick_project().quest("q", r#"stages: [Stage(number: 10, on_set: "flag = true")]"#);
    let phases = [timed("a", 1.0), until("b", "flag and n > 0 and n != 1.5")];
    assert_no_findings(builder.scene("s", &["ann"], start, &phases), &[]);
}

#[test]
fn a_fault_is_found_behind_a_wait_and_a_value() {
    let build = |ends: &str| {
        let go = r#"Package(id: "go", role: "ann", package: Travel(to: "field.east", run: true))"#;
        let fields = format!(r#"start_if: "n > 2", ends: {ends}("distance(ann, field.east) < 1")"#);
        quick_project().scene(
            "s",
            &["ann"],
            "",
            &[until("wait", "distance(player, field.corner) < 2"), with("walk", &fields, go)],
        )
    };
    let project = build("When").project();
    let report = report_on(&project, RehearsalConfig::default());
    let [finding] = &report.findings[..] else { panic!("{:#?}", report.findings) };
    let mut cues: Vec<_> = finding.take.cues.iter().map(|cue| cue.run.as_str()).collect();
    cues.sort_unstable();
    assert_eq!(cues, ["disable(ann)", "n = 3", "teleport(player, field.corner)"]);
    assert!(!passes(finding, &project) && passes(finding, &build("ActionsDoneOr").project()));
}

#[test]
fn a_rival_interrupts_a_scene_that_this_one_needs() {
    let build = |when: &str| {
        let cast = format!("bob, {IGNORE_ALL}");
        let fetch = [timed_with("fetch", 3.0, r#"on_complete: "flag = true""#)];
        let helper = quick_project().scene(
            "helper",
            &[&cast],
            &format!("on_player_left: Ignore, {when}"),
            &fetch,
        );
        let builder = helper.scene("chore", &["bob"], "", &[timed("sweep", 1.0)]);
        let fields = r#"on_begin: "start_scene(helper)""#;
        builder.scene("s", &["ann"], fields, &[until("wait", "flag")])
    };
    let steps = ["_scene(chore)"];
    assert_found(build, ["", r#"on_end: "flag = true""#], &steps, "flag: false");
}

#[track_caller]
fn assert_no_findings(builder: ProjectBuilder, waits: &[&str]) -> RehearsalReport {
    let report = report_on(&builder.project(), RehearsalConfig::default());
    assert_eq!(report.findings, []);
    assert_eq!(Vec::from_iter(report.waits.iter().map(|wait| &*wait.text)), waits);
    assert_eq!((report.runs, report.never_reached().next()), (80, None));
    report
}

const HELLO: &str = r#"Dialogue(id: "hello", role: "ann", text: "Hello.", then: [Line(id: "well", text: "Well?")])"#;

#[test]
fn a_plain_conversation_has_no_findings() {
    let reply = r#"Dialogue(id: "reply", role: "bob", text: "No.", instead: [Line(id: "yes", when: "word == 'yes'", text: "Yes.")])"#;
    let report = assert_no_findings(
        quick_project().scene(
            "s",
            &["ann", "bob"],
            "",
            &[with("a", "", HELLO), with("b", "", reply)],
        ),
        &[],
    );
    let [shortest, _, longest] = report.spread().unwrap().map(|length| length.seconds().0);
    assert!(shortest < 4.5 && longest >= 34.5, "{shortest} to {longest}");
    assert_eq!(report.endings.iter().map(|(_, runs)| runs).sum::<usize>(), 80);
}

#[test]
fn a_timer_longer_than_a_stall_has_no_findings() {
    assert_no_findings(quick_project().scene("s", &["ann"], "", &[timed("vigil", 35.0)]), &[]);
}

#[test]
fn a_wait_for_the_player_has_no_findings() {
    let phases = [until("lurk", "distance(player, field.corner) < 3"), with("a", "", HELLO)];
    assert_no_findings(
        quick_project().scene("s", &["ann"], "", &phases),
        &["Phase “Lurk” waits for the player to come to Corner"],
    );
}

#[test]
fn a_wait_for_the_player_to_enter_and_to_leave_has_no_findings() {
    let hook = r#"regions: [Region(id: "hook", points: [(20, 0), (30, 0), (30, 10), (29, 10), (29, 1), (20, 1)])]"#;
    let phases = [
        until("come", "inside(player, field.hook)"),
        until("go", "distance(player, ann) > 40"),
        until("home", "in_map(player, hut)"),
    ];
    let waits = [
        "Phase “Come” waits for the player to enter Hook",
        "Phase “Go” waits for the player to go away",
        "Phase “Home” waits for the player to enter Hut",
    ];
    assert_no_findings(
        quick_project().scenery(hook).scene("s", &["ann"], "on_player_left: Ignore", &phases),
        &waits,
    );
}

#[test]
fn a_wait_for_the_games_variables_has_no_findings() {
    let phases = [until("hold", "flag and n >= 3"), with("a", "", HELLO)];
    assert_no_findings(
        quick_project().scene("s", &["ann"], "", &phases),
        &["Phase “Hold” waits for the game to set flag = true; n = 3"],
    );
}

#[test]
fn a_repeating_scene_has_no_findings() {
    let report = assert_no_findings(
        quick_project().scene("s", &["ann"], r#"repeat_while: "true""#, &[with("a", "", HELLO)]),
        &[],
    );
    assert_eq!(report.endings[0].0, RunEnding::StillPlaying);
}

#[test]
fn an_escort_of_the_player_has_no_findings() {
    let lead =
        r#"Package(id: "lead", role: "ann", package: Escort(who: "player", to: "field.corner"))"#;
    assert_no_findings(
        quick_project().scene("s", &["ann"], "", &[with("show", "", lead)]),
        &["Phase “Show” waits for the player to come to Corner"],
    );
}

#[test]
fn a_scene_that_pauses_while_the_player_is_away_has_no_findings() {
    let fields = r#"on_player_left: Pause, pause_while: "distance(player, field.origin) > 15""#;
    let report = report_on(
        &quick_project().scene("s", &["ann"], fields, &[timed("a", 5.0)]).project(),
        RehearsalConfig::default(),
    );
    let mut waits: Vec<_> = report.waits.iter().map(|wait| &*wait.text).collect();
    waits.sort_unstable();
    assert_eq!(report.findings, []);
    assert_eq!(
        waits,
        [
            "The paused scene waits for the player to come back",
            "The paused scene waits for the player to come to Origin"
        ]
    );
}

#[test]
fn a_hostile_cast_that_the_player_keeps_alert_has_no_findings() {
    let builder = quick_project()
        .character("brute", "hostile: true")
        .actor("ann", (0, 0), r#"character: "brute""#)
        .player((-40, 0));
    let report = report_on(
        &builder.scene("s", &["ann, on_combat: Pause"], "", &[timed("a", 5.0)]).project(),
        RehearsalConfig::default(),
    );
    assert_eq!(report.findings, []);
    assert_eq!(
        Vec::from_iter(report.waits.iter().map(|wait| &*wait.text)),
        ["The paused scene waits for the player to go away"]
    );
}

#[test]
fn branches_by_chance_and_a_faulty_rival_give_no_findings() {
    let phases = [timed_with("rare", 1.0, r#"start_if: "chance(30)""#), with("a", "", HELLO)];
    let rival = quick_project().scene(
        "clumsy",
        &["ann"],
        r#"on_begin: "n = 1 / n""#,
        &[until("never", "dead(cat)")],
    );
    assert_no_findings(rival.scene("s", &["ann"], "interruptible: true", &phases), &[]);
}
