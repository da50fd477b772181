//! Quests, their stages, aliases and instances, and previews.

use greenroom_model::Project;
use greenroom_model::{Content, FilePath};

use crate::builder::{ProjectBuilder, doing, timed};
use crate::scenario;

const OPENING: &str = r#"quest: "q", begin_on_quest_start: true"#;

#[test]
fn a_quest_that_starts_running_starts_its_scenes_in_id_order_before_the_first_cue() {
    ProjectBuilder::new()
        .quest("q", "starts_running: true")
        .scene("b", &["ann"], OPENING, &[timed("one", 1.0)])
        .scene("a", &["ann"], OPENING, &[timed("one", 1.0)])
        .scene("c", &[], r#"quest: "q""#, &[timed("one", 1.0)])
        .check(
            "0 > print(playing(a)); start_quest(q)
            0 quest_started q
            0 scene_started a
            0 scene_waiting b
            0 print true
            1 scene_started b",
        );
}

#[test]
fn stopping_a_quest_ends_its_scenes_and_their_waits() {
    ProjectBuilder::new()
        .quest("q", "starts_running: true")
        .scene("a", &["ann"], &format!(r#"{OPENING}, on_end: "n = 1""#), &[timed("one", 2.0)])
        .scene("b", &["ann"], OPENING, &[timed("one", 2.0)])
        .check(
            "1 > stop_quest(q)
            1 scene_ended a quest_stopped
            1 scene_ended b quest_stopped
            1 quest_stopped q
            1..3 ? n == 1 and not running(q) and not playing(b)",
        );
}

#[test]
fn on_end_and_its_commands_come_before_the_end_of_the_quest() {
    let fields = format!(r#"{OPENING}, end_quest_on_end: true, on_end: "set_stage(q, 5)""#);
    ProjectBuilder::new()
        .quest(
            "q",
            r#"starts_running: true, stages: [Stage(number: 5, on_set: "print(running(q))")]"#,
        )
        .scene("a", &[], &fields, &[timed("one", 1.0)])
        .check("1 stage q 5\n1 print true\n1 quest_stopped q\n1 ? stage(q) == 5");
}

#[test]
fn the_stage_is_the_last_one_set_and_does_not_start_its_quest() {
    let stages =
        r#"stages: [Stage(number: 10), Stage(number: 20, on_set: "signal(gate, n, word, flag)")]"#;
    ProjectBuilder::new().quest("q", stages).check(
        r#"0 ? stage(q) == 0 and not stage_done(q, 10)
        1 > set_stage(q, 20); set_stage(q, 10)
        1 signal gate [0,"salt",false]
        1 ? stage(q) == 10 and stage_done(q, 20) and not running(q)
        2 > start_quest(q)
        2 ? stage(q) == 10
        3 > stop_quest(q); start_quest(q)
        3 ? stage(q) == 0 and not stage_done(q, 20)
        4 > set_stage(q, n + 3)
        4 error set_stage: the quest `q` has no stage 3"#,
    );
}

#[test]
fn an_alias_or_role_stands_for_its_actor_and_hides_an_actor_of_its_id() {
    let fields = format!(r#"{OPENING}, on_begin: "print(chief); print(ann)""#);
    ProjectBuilder::new()
        .quest("q", r#"starts_running: true, aliases: [Alias(id: "chief", fill: Actor("bob"))]"#)
        .scene("a", &[r#"ann, alias: "chief""#], &fields, &[timed("one", 1.0)])
        .check("0 print bob\n0 print bob");
}

#[test]
fn inside_an_instance_commands_mean_it_and_outside_a_stop_means_all() {
    let fields = format!(r#"{OPENING}, on_end: "stop_quest(q)""#);
    ProjectBuilder::new()
        .quest("q", "instances: 2")
        .scene("a", &[], &fields, &[timed("one", 2.0)])
        .check(
            "0 > start_quest(q)
        1 > start_quest(q); start_quest(q)
        0 quest_started q 1
        1 quest_started q 2
        2 quest_stopped q 1
        2 ? running(q) and playing(a)
        2.5 > start_quest(q)
        2.5 quest_started q 3
        2.75 > stop_quest(q)
        2.75 quest_stopped q 3
        2.75 quest_stopped q 2",
        );
}

#[test]
fn a_new_instance_knows_nothing_of_the_scenes_of_an_old_one() {
    let stage = r#"stages: [Stage(number: 1, on_set: "print(finished(a) or done(a.one_timer))")]"#;
    ProjectBuilder::new()
        .quest("q", &format!("instances: 2, {stage}"))
        .scene("a", &[], r#"quest: "q", end_quest_on_end: true"#, &[timed("one", 1.0)])
        .check(
            "0 > start_quest(q); start_scene(a)
            2 > start_quest(q); set_stage(q, 1)
            2 print false 2
            2 ? finished(a)",
        );
}

#[test]
fn a_preview_starts_the_quest_fills_event_aliases_and_forces_the_scene() {
    let line = r#"Dialogue(id: "say", role: "lead", text: "Hi.")"#;
    ProjectBuilder::new()
        .quest("q", r#"aliases: [Alias(id: "who", fill: Initiator, preview: "bob")]"#)
        .scene("rival", &["bob"], OPENING, &[timed("one", 9.0)])
        .scene("a", &[r#"lead, alias: "who""#], r#"quest: "q""#, &doing(line))
        .preview("a")
        .check("0 quest_started q\n0 scene_ended rival interrupted\n0 line a say bob Hi. 1.5");
}

#[test]
fn a_new_scene_plays_with_stand_ins_and_no_map() {
    let scene = r#"Scene(cast: [Role(id: "host"), Role(id: "guest")], phases: [
        Phase(id: "come", actions: [Package(id: "go", role: "guest", package: Travel(to: "host"))]),
        Phase(id: "talk", on_start: "print(distance(host, guest) <= 1.5)")])"#;
    let files =
        [(FilePath::PROJECT, r#"Project(format: 1, name: "New")"#), ("scenes/a.ron", scene)];
    let files = files.map(|(path, text)| (FilePath::parse(path).unwrap(), Content::from(text)));
    let setup = ProjectBuilder::empty().preview("a").setup;
    let run = scenario::check(&Project::new(files).unwrap(), setup, "1.8 print true");
    let program = run.program();
    let ids: Vec<_> =
        program.stand_ins.iter().map(|actor| &**program.names.actors.id(*actor)).collect();
    assert_eq!(ids, ["host", "guest"]);
}

#[test]
fn a_scene_with_an_error_does_not_stop_other_scenes() {
    let builder = ProjectBuilder::new().scene("a", &["nobody"], "", &[timed("one", 1.0)]).scene(
        "b",
        &["ann"],
        "",
        &[timed("one", 1.0)],
    );
    let scenario = "0 > start_scene(a); start_scene(b)
        0 error start_scene: the scene `a` has errors, so it cannot start
        1 scene_ended b completed";
    scenario::check(&builder.project_with_problems(), builder.setup, scenario);
}
