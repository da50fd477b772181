//! Spans, delays, lines and translations.

use crate::builder::{ProjectBuilder, doing, timed, timed_with};

fn scene(phases: &[impl AsRef<str>]) -> ProjectBuilder {
    ProjectBuilder::new().scene("a", &["ann", "bob"], "", phases).preview("a")
}

fn spanning(first: &str, action: &str) -> String {
    format!(
        r#"Phase(id: "one", {first} actions: [Timer(id: "beat", seconds: 1),
            Timer(id: "span", through: "two", {action})])"#
    )
}

#[test]
fn an_action_holds_up_only_its_last_phase() {
    scene(&[spanning("", "seconds: 5"), timed("two", 1.0)])
        .check("1 phase_ended a one\n5 phase_ended a two");
}

#[test]
fn an_action_starts_its_delay_after_the_first_of_its_phases_that_starts() {
    let span = spanning(r#"start_if: "flag","#, "seconds: 2, delay: 0.5");
    scene(&[timed("zero", 1.0), span, timed("two", 1.0)]).check("3.5 scene_ended a completed");
}

#[test]
fn an_action_finishes_before_the_scene_goes_past_its_skipped_last_phase() {
    let skipped = timed_with("two", 1.0, r#"start_if: "flag""#);
    scene(&[spanning("", "seconds: 5"), skipped, timed("three", 1.0)])
        .check("0..5 ? not done(a.span)\n5..7 ? done(a.span)\n6 scene_ended a completed");
}

#[test]
fn an_action_whose_condition_is_false_is_passed_over() {
    scene(&doing(r#"Timer(id: "slow", seconds: 9, when: "flag"), Timer(id: "beat", seconds: 1)"#))
        .check("0 ? done(a.slow)\n0.5 > flag = true\n1 scene_ended a completed");
}

#[test]
fn animation_sound_and_look_run_beside_a_package() {
    let actions = r#"Package(id: "go", role: "ann", package: Travel(to: "field.east")),
        Animate(id: "wave", role: "ann", clip: "wave", seconds: 1),
        Sound(id: "ring", audio: "bell.ogg"),
        Look(id: "watch", role: "bob", at: "ann", face: true)"#;
    scene(&doing(actions)).audio("bell.ogg", 2.5).check(
        "0..1 ? not done(a.wave)
        1 ? done(a.wave) and distance(ann, point(1, 0)) < 0.001
        0..2.5 ? not done(a.ring)
        2.5 ? done(a.ring)
        0..9 ? facing(bob, ann) and not done(a.watch)",
    );
}

#[test]
fn a_line_lasts_its_seconds_else_its_audio_else_as_long_as_its_text() {
    let line = r#"Dialogue(id: "say", role: "ann", text: "Set.", seconds: 1, audio: "v.ogg", then: [
        Line(id: "voiced", text: "Voiced.", audio: "v.ogg"),
        Line(id: "short", text: "Short."),
        Line(id: "long", text: "äääääääääääääääääääääääääääääääää")])"#;
    scene(&doing(line)).audio("v.ogg", 4.0).check(
        "0 line a say ann Set. 1
        1 line a say ann Voiced. 4
        5 line a say ann Short. 1.5
        6.5 line a say ann äääääääääääääääääääääääääääääääää 2.2
        0..8.7 ? speaking(ann) and not speaking(bob)
        8.7 ? finished(a) and not speaking(ann)",
    );
}

#[test]
fn the_first_variant_that_holds_replaces_the_line_and_brings_its_own_sequel() {
    let line = r#"Dialogue(id: "say", role: "ann", text: "Plain.", then: [Line(id: "t", text: "Too.")],
        instead: [
            Line(id: "no", when: "n > 5", text: "No."),
            Line(id: "yes", when: "n > 0", text: "{n} {word}.", then: [
                Line(id: "unsaid", when: "flag", text: "Never."), Line(id: "so", text: "So.")]),
            Line(id: "late", when: "n > 0", text: "Late.")])"#;
    scene(&doing(line)).check("0 line a say ann Plain. 1.5\n1.5 line a say ann Too. 1.5");
    scene(&doing(line)).check(
        "0 > n = 2\n0 line a say ann 2 salt. 1.5\n1.5 line a say ann So. 1.5\n3 ? finished(a)",
    );
}

#[test]
fn a_variant_is_drawn_only_with_those_of_its_random_group_that_hold() {
    let line = r#"Dialogue(id: "say", role: "ann", text: "Plain.", instead: [
        Line(id: "no", when: "n > 5", text: "No.", random_group: "a"),
        Line(id: "yes", when: "n > 0", text: "Yes.", random_group: "a"),
        Line(id: "other", when: "n > 0", text: "Other.", random_group: "b")])"#;
    for seed in 0..12 {
        let mut project = scene(&doing(line));
        project.setup.seed = seed;
        project.check("0 > n = 2\n0 line a say ann Yes. 1.5");
    }
}

#[test]
fn one_actors_lines_queue_and_two_actors_overlap() {
    let lines = r#"Dialogue(id: "first", role: "ann", text: "A."),
        Dialogue(id: "late", role: "ann", text: "C.", delay: 0.5),
        Dialogue(id: "second", role: "ann", text: "B."),
        Dialogue(id: "other", role: "bob", text: "D.")"#;
    scene(&doing(lines)).check(
        "0 line a first ann A. 1.5
        0 line a other bob D. 1.5
        1.5 line a second ann B. 1.5
        3 line a late ann C. 1.5",
    );
}

#[test]
fn a_repeating_line_tests_its_condition_after_each_pause() {
    let actions = r#"Timer(id: "beat", seconds: 10),
        Dialogue(id: "nag", role: "ann", text: "Well?", seconds: 1, repeat: (2, 2), when: "not flag")"#;
    scene(&doing(actions)).check(
        "0 line a nag ann Well? 1
        3 line a nag ann Well? 1
        5 > flag = true
        7 > flag = false
        8 line a nag ann Well? 1
        12 ? finished(a)",
    );
}

#[test]
fn actions_of_the_disabled_the_dead_and_the_missing_complete_at_once() {
    let actions = r#"Dialogue(id: "say", role: "ann", text: "Hm.", seconds: 9),
        Package(id: "go", role: "bob", package: Travel(to: "field.far")),
        Timer(id: "wait", role: "extra", seconds: 9, delay: 5)"#;
    let cast = ["ann, on_death: Ignore", "bob", "extra, optional: true"];
    ProjectBuilder::new()
        .scene("a", &cast, r#"on_begin: "print(dead(extra))""#, &doing(actions))
        .check(
            "0 > start_scene(a)
        0 print false
        0 ? done(a.wait)
        1 > kill(ann)
        1 ? done(a.say) and not speaking(ann)
        2 > disable(bob)
        2 scene_ended a completed",
        );
}

#[test]
fn a_translation_changes_words_lengths_and_voices_and_falls_back_on_the_original() {
    let line = r#"Dialogue(id: "say", role: "ann", text: "Hi.", audio: "hi.ogg", then: [
        Line(id: "keyed", key: "shared.salt", text: "{word}.", audio: "hi2.ogg"),
        Line(id: "left", text: "Bye.")])"#;
    let sheet = "text,note,id,source\nHallo.,,a.say,Hi.\nEs ist {word} und sonst gar nichts.,,shared.salt,\n";
    let mut builder = scene(&doing(line))
        .file("text/de.csv", sheet)
        .audio("hi.ogg", 1.0)
        .audio("hi2.ogg", 1.0)
        .audio("de/hi.ogg", 3.0);
    builder.setup.options.language = Some("de".into());
    builder.check(
        "0 line a say ann Hallo. 3
        3 line a say ann Es ist salt und sonst gar nichts. 2.2
        5.2 line a say ann Bye. 1.5",
    );
}
