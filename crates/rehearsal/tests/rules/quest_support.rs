//! Builds small quests, rehearses them, and checks what every report must hold.

use greenroom_model::Project;
use greenroom_rehearsal::TakeRun;
use greenroom_rehearsal::quest::{Playthrough, QuestConfig, QuestReport, rehearse_quests};

use crate::builder::ProjectBuilder;

pub const STAGES: &str = "stages: [Stage(number: 10), Stage(number: 20, ending: Success)]";
pub const TWO_ENDINGS: &str = "stages: [Stage(number: 10), Stage(number: 20, ending: Success), Stage(number: 90, ending: Failure)]";
pub const WIN: &str = "set_stage(q, 20)";
pub const YARD: &str =
    r#"regions: [Region(id: "yard", points: [(8, -2), (12, -2), (12, 2), (8, 2)])]"#;

pub fn trigger(id: &str, on: &str, when: &str, run: &str) -> String {
    let when = if when.is_empty() { String::new() } else { format!("when: {when:?},") };
    format!("Trigger(id: {id:?}, on: {on}, {when} run: {run:?}),")
}

pub fn once(trigger: String) -> String {
    trigger.replacen("run:", "once: true, run:", 1)
}

pub fn choice(id: &str, fields: &str, options: &[&str]) -> String {
    let options: String =
        options.iter().map(|it| format!(r#"Option(text: "Well.", {it}),"#)).collect();
    format!(
        r#"Phase(id: "{id}", actions: [Choice(id: "{id}_choice", {fields} options: [{options}])])"#
    )
}

/// The player, and Ann and Bob, who are essential.
pub fn village() -> ProjectBuilder {
    let village = ProjectBuilder::empty().player((-2, 0));
    village.actor("ann", (0, 4), "essential: true").actor("bob", (6, 8), "essential: true")
}

pub fn with_quest(builder: ProjectBuilder, stages: &str, triggers: &[String]) -> ProjectBuilder {
    builder
        .quest("q", &format!("starts_running: true, {stages}, triggers: [{}]", triggers.concat()))
}

pub fn passes(project: &Project, playthrough: &Playthrough) -> bool {
    let mut run =
        TakeRun::of(project, &playthrough.take, |_, _| {}).expect("the take can be played");
    run.play_to_the_end();
    run.failures().is_empty()
}

/// Also checks that each ending's take passes, that each finding's take fails, and that neither
/// cheats.
#[track_caller]
pub fn rehearse_with(project: &Project, config: &QuestConfig) -> QuestReport {
    let report =
        rehearse_quests(project, config, &|_| Some(())).expect("nothing cancels it").remove(0).1;
    let report = report.expect("the quest can be played");
    let endings = report.endings.iter().map(|ending| (&ending.playthrough, true));
    for (playthrough, is_ending) in
        endings.chain(report.findings.iter().map(|it| (&it.playthrough, false)))
    {
        assert_eq!(passes(project, playthrough), is_ending, "{playthrough:#?}");
        let cheats = ["teleport", "set_stage", "start_scene", "stop_quest"];
        assert!(
            !cheats.iter().any(|it| cues(playthrough).concat().contains(it)),
            "{playthrough:#?}"
        );
    }
    report
}

#[track_caller]
pub fn rehearse(builder: &ProjectBuilder) -> QuestReport {
    rehearse_with(
        &builder.project(),
        &QuestConfig { quest: Some("q".into()), ..QuestConfig::default() },
    )
}

pub fn cues(playthrough: &Playthrough) -> Vec<&str> {
    playthrough.take.cues.iter().map(|cue| cue.run.as_str()).collect()
}

pub fn titles(report: &QuestReport) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.title.as_str()).collect()
}

#[track_caller]
pub fn assert_sound(builder: &ProjectBuilder) -> QuestReport {
    let report = rehearse(builder);
    assert!(report.is_sound(), "{:#?} {:?}", report.findings, report.limits);
    report
}

/// The first finding has this title, and one of its reasons has these words.
#[track_caller]
pub fn assert_fault(builder: &ProjectBuilder, title: &str, reason: &str) -> QuestReport {
    let report = rehearse(builder);
    assert_eq!(titles(&report).first(), Some(&title), "{:?}", report.limits);
    let why = report.findings[0].why.to_string();
    assert!(why.contains(reason), "{why}");
    assert!(report.is_exhaustive(), "{:?}", report.limits);
    report
}

pub fn errand(builder: ProjectBuilder, stages: &str, more: &[String]) -> ProjectBuilder {
    let triggers = [
        trigger("ask", r#"Talk("ann")"#, "stage(q) == 0", "set_stage(q, 10)"),
        trigger("fetch", r#"Use("field.east")"#, "stage(q) == 10", "flag = true"),
        trigger("give", r#"Talk("ann")"#, "flag", WIN),
    ];
    with_quest(builder, stages, &[&triggers, more].concat())
}

/// A scene with no cast, which begins with the quest and cannot be interrupted.
pub fn monologue(builder: ProjectBuilder, stages: &str, phases: &[String]) -> ProjectBuilder {
    with_quest(builder, stages, &[]).scene(
        "s",
        &[],
        r#"quest: "q", begin_on_quest_start: true"#,
        phases,
    )
}

pub fn verdict(condition: &str) -> String {
    format!(r#"Phase(id: "verdict", start_if: "{condition}", on_start: "{WIN}")"#)
}
