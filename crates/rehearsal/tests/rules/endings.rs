//! How a scene gets to its end: its last phase, skipped phases, and cutscenes that must wait.

use greenroom_director::Value;
use greenroom_world::Simulation;

use crate::builder::{ProjectBuilder, doing, timed, timed_with};

const SKIPPED: &str = r#"Phase(id: "skipped", start_if: "flag")"#;

fn duel(fields: &str, phases: &[String]) -> ProjectBuilder {
    ProjectBuilder::new()
        .quest("q", "")
        .scene("a", &["ann", "bob"], &format!(r#"quest: "q", {fields}"#), phases)
        .scene("b", &["ann"], "", &[timed("one", 9.0)])
        .preview("a")
}

#[test]
fn a_scene_whose_last_phase_completed_has_completed() {
    for code in [
        "kill(bob)",
        "start_combat(ann, cat)",
        "set_alert(ann, alert)",
        "stop_quest(q)",
        "force_scene(b)",
    ] {
        let last = timed_with("last", 1.0, &format!(r#"on_complete: "{code}""#));
        duel("", std::slice::from_ref(&last)).check("1 scene_ended a completed\n1 ? finished(a)");
        if !code.starts_with("set_alert") {
            duel("", &[last, SKIPPED.into()])
                .check("1 phase_skipped a skipped\n1 scene_ended a completed");
        }
    }
    let instant = r#"Phase(id: "blow", on_start: "kill(bob)", on_complete: "n = 1")"#;
    duel("", &[timed("one", 1.0), instant.into()]).check("1 scene_ended a completed\n1 ? n == 1");
}

#[test]
fn a_last_phase_that_is_a_cutscene_completes_whatever_its_on_end_does() {
    for code in ["kill(bob)", "start_combat(ann, cat)", "stop_quest(q)"] {
        let film = format!(r#"Cutscene(name: "Film", duration_ticks: 20, on_end: "{code}")"#);
        let last = r#"Phase(id: "p", on_complete: "n = 1", actions: [Cutscene(id: "c", cutscene: "film")])"#;
        duel("", &[last.into()])
            .file("cutscenes/film.ron", &film)
            .check("1 scene_ended a completed\n1 ? n == 1");
    }
}

#[test]
fn a_scene_with_more_to_play_is_still_cut_short() {
    let kills = timed_with("one", 1.0, r#"on_complete: "kill(bob)""#);
    let ended = "1 scene_ended a death\n1 ? not finished(a)";
    duel("", &[kills.clone(), timed("two", 1.0)]).check(ended);
    duel(r#"repeat_while: "true""#, &[kills]).check(ended);
    duel("", &[timed("one", 1.0), timed_with("two", 1.0, r#"on_start: "kill(bob)""#)]).check(ended);
}

#[test]
fn an_action_that_spans_into_a_skipped_phase_still_finishes() {
    let first = |package: &str| {
        format!(
            r#"Phase(id: "one", actions: [Timer(id: "t", seconds: 1),
                Package(id: "go", role: "ann", package: {package}, through: "skipped")])"#
        )
    };
    let walk = first(r#"Travel(to: "field.east")"#);
    duel("", &[walk.clone(), SKIPPED.into(), timed("after", 1.0)]).check(
        "1 phase_skipped a skipped
        1..9.5 ? not done(a.go) and not in_phase(a.skipped) and not in_phase(a.after)
        9.6 ? in_phase(a.after) and distance(ann, field.east) <= 0.5",
    );
    let waiting = duel("", &[walk, SKIPPED.into()]);
    waiting.check("9 ? playing(a)\n9.6 ? finished(a)");
    let why = waiting.check("2 ? true").why().scene("a").unwrap().to_string();
    assert!(why.contains("is skipped, but") && why.contains("Ann travels to East"), "{why}");
    let endless = r#"Phase(id: "skipped", start_if: "flag", ends: When("flag"))"#;
    duel("", &[first("Stand()"), endless.into()]).check("1 scene_ended a completed");
}

fn films() -> ProjectBuilder {
    let builder = ProjectBuilder::new().settings("rehearsal: (stall_seconds: 0.5)");
    let film = |n| format!(r#"Cutscene(name: "Film", duration_ticks: 40, on_end: "n = n + {n}")"#);
    builder.file("cutscenes/first.ron", &film(1)).file("cutscenes/second.ron", &film(10))
}

const SECOND_WAITS: &str = "0 > play_cutscene(first)
    1 > start_scene(a)
    0 cutscene_started first
    2 cutscene_started second
    0..4 ? not stalled(a)
    4 ? n == 11";

#[test]
fn a_scenes_cutscene_waits_while_another_is_showing() {
    let builder = films().scene("a", &[], "", &doing(r#"Cutscene(id: "c", cutscene: "second")"#));
    builder.check(&format!("{SECOND_WAITS}\n4 scene_ended a completed"));
    let why = builder.check("0 > play_cutscene(first); start_scene(a)").why().scene("a").unwrap();
    assert!(why.to_string().contains("waiting for another cutscene"), "{why}");
}

#[test]
fn a_queued_cutscene_plays_even_if_its_phase_does_not_wait_for_it() {
    let background = doing(r#"Cutscene(id: "c", cutscene: "second", background: true)"#);
    let commanded = [r#"Phase(id: "p", on_start: "play_cutscene(second)")"#.to_owned()];
    for phases in [background, commanded] {
        films().scene("a", &[], "", &phases).check(&format!("{SECOND_WAITS}\n1 ? finished(a)"));
    }
}

#[test]
fn a_waiting_cutscene_outlives_a_save() {
    for fields in ["", "background: true"] {
        let action = format!(r#"Cutscene(id: "c", cutscene: "second", {fields})"#);
        let builder = films().scene("a", &[], "", &doing(&action));
        let run = builder.check("0 > play_cutscene(first); start_scene(a)");
        let saved = serde_json::to_string(&run.simulation().save()).unwrap();
        let layout = run.simulation().world().static_world().clone();
        let mut restored = Simulation::restore(
            layout,
            serde_json::from_str(&saved).unwrap(),
            &mut Default::default(),
        )
        .unwrap();
        (0..80).for_each(|_| restored.step([], &mut Vec::new()));
        let n = run.program().names.variables.find("n").unwrap();
        assert_eq!(*restored.director().variable(n), Value::Number(11.0));
    }
}
