//! A take passes only if it was played in the whole world, and expected something.

use crate::Demo;

const TAKE: &str = "test . toll_is_paid";

#[test]
fn a_broken_file_that_is_part_of_every_run_fails_the_take_by_name() {
    let broken = [
        ("story/greetings.ron", "Story(event: Hello, nodes: ["),
        ("story/greetings.ron", r#"Story(event: Hello, nodes: [Quest(id: "n", quest: "nope")])"#),
        ("maps/moor.ron", "Map(light: 900)"),
        ("characters/deer.ron", "Character(speceis: Creature)"),
        ("quests/always.ron", "Quest(starts_running: true, stages: ["),
    ];
    for (file, text) in broken {
        let demo = Demo::new();
        demo.write(file, text);
        demo.check(
            TAKE,
            1,
            &format!("FAIL toll_is_paid…the take needs {file}, which has errors"),
            file,
        );
        demo.check("run . --take toll_is_paid", 1, "Bram", file);
        demo.check("run . --scene the_toll", 1, "Bram", file);
        demo.check(
            "rehearse . --scene the_toll",
            1,
            "",
            &format!("not rehearsed: {file} has errors"),
        );
    }
}

#[test]
fn a_broken_file_that_the_take_does_not_use_does_not_fail_it() {
    for file in
        ["scenes/unused.ron", "quests/unused.ron", "cutscenes/unused.ron", "takes/unused.ron"]
    {
        let demo = Demo::new();
        demo.write(file, "Scene(phases: [");
        demo.check(TAKE, 0, "pass toll_is_paid", "");
    }
}

#[test]
fn a_broken_scene_fails_the_take_that_names_it_or_starts_its_quest() {
    let demo = Demo::new();
    demo.write("quests/job.ron", "Quest()");
    demo.write("scenes/job.ron", r#"Scene(quest: "job", begin_on_quest_start: true, phazes: [])"#);
    let take = |run| {
        format!(r#"Take(seconds: 1, cues: [Cue(at: 0, run: "{run}")], expect: [At(1, "true")])"#)
    };
    demo.write("takes/starts.ron", take("start_quest(job)"));
    demo.write("takes/names.ron", take("stop_scene(job)"));
    demo.check("test . starts", 1, "FAIL starts…the scene `job` has errors", "");
    demo.check("test . names", 1, "FAIL names…the take needs scenes/job.ron", "phazes");
    demo.write("scenes/job.ron", r#"Scene(begin_on_quest_start: true, quest : "job""#);
    demo.check("test . starts", 1, "FAIL starts…the take needs scenes/job.ron", "");
}

#[test]
fn a_take_with_no_expectations_has_not_passed() {
    let demo = Demo::new();
    demo.write("takes/idle.ron", "Take(seconds: 1)");
    let output = demo.run("test . idle");
    assert_eq!(
        output.out,
        "---- idle: played, nothing expected\n0 passed, 0 failed, 1 with nothing expected\n"
    );
    assert_eq!(output.status, Some(0));
    demo.write(
        "takes/idle.ron",
        r#"Take(seconds: 1, cues: [Cue(at: 0, run: "start_scene(the_toll)")])"#,
    );
    demo.check("test . idle", 1, "FAIL idle…is not running", "");
}
