//! How a `Talk` trigger starts a conversation, and how that begins and ends with the talk.

use greenroom_rehearsal::Run;

use crate::builder::{ProjectBuilder, doing, timed, timed_with};

fn talk(id: &str, fields: &str, run: &str) -> String {
    format!(r#"Trigger(id: "{id}", on: Talk("ann"), run: "{run}", {fields}),"#)
}

/// Talking to Ann starts the scene `chat`.
fn chat(phases: &[String]) -> ProjectBuilder {
    ProjectBuilder::new()
        .player((1, 0))
        .scenery(&format!("triggers: [{}]", talk("t", "", "start_scene(chat)")))
        .scene("chat", &["ann"], "", phases)
}

fn is_talking(run: &Run) -> bool {
    run.simulation().world().talking().is_some()
}

#[test]
fn only_the_first_talk_trigger_whose_condition_holds_fires() {
    let quest =
        |triggers: &[String]| format!("starts_running: true, triggers: [{}]", triggers.concat());
    ProjectBuilder::new()
        .player((1, 0))
        .scenery(&format!("triggers: [{}]", talk("t", "", "")))
        .quest("z", &quest(&[talk("t", "once: true", "")]))
        .quest("y", &quest(&[talk("one", r#"when: "flag""#, ""), talk("two", "once: true", "")]))
        .check(
            "1 > interact(ann)
            1 trigger y.two
            2 > talk(ann)
            2 trigger z.t
            3 > talk(ann)
            3 trigger field.t
            4 > flag = true; talk(ann); talk(bob)
            4 trigger y.one
            5 > kill(ann); talk(ann)",
        );
}

#[test]
fn the_talk_does_not_pause_its_conversation_and_ends_with_it() {
    let project = chat(&[timed("one", 2.0)]);
    assert!(is_talking(
        &project.check("1 > interact(ann)\n2 > interact(ann)\n1 trigger field.t\nno scene_paused")
    ));
    assert!(!is_talking(&project.check("1 > interact(ann)\n3 scene_ended chat completed")));
}

#[test]
fn the_conversation_goes_on_through_play() {
    let project = chat(&[timed_with("one", 1.0, r#"next: Play("more")"#)]).scene(
        "more",
        &["ann"],
        "",
        &[timed("one", 2.0)],
    );
    assert!(is_talking(&project.check("0 > talk(ann)\n2 ? playing(more)\nno scene_paused")));
    assert!(!is_talking(&project.check("0 > talk(ann)\n3 ? finished(more)")));
}

#[test]
fn the_conversation_ends_when_the_player_leaves_it() {
    for leaves in ["teleport(player, field.east)", "end_talk()", "talk(bob)"] {
        chat(&[timed("one", 60.0)])
            .check(&format!("0 > talk(ann)\n1 > {leaves}\n1 scene_ended chat player_left"));
    }
    chat(&[timed("one", 60.0)]).check("0 > talk(ann)\n1 > kill(ann)\n1 scene_ended chat death");
}

#[test]
fn a_conversation_that_parts_the_two_or_ends_its_own_talk_plays_on() {
    let goes = doing(r#"Package(id: "go", role: "ann", package: Travel(to: "field.corner"))"#);
    let own = |command: &str| [timed_with("one", 3.0, &format!(r#"on_start: "{command}""#))];
    for phases in [goes, own("teleport(ann, field.corner)"), own("end_talk()")] {
        chat(&phases).check("0 > talk(ann)\n..20 ? finished(chat)");
    }
}

#[test]
fn a_scene_that_only_follows_from_the_talk_is_the_conversation_if_it_casts_the_actor() {
    let with = |cast| {
        let quest = format!(
            r#"starts_running: true, stages: [Stage(number: 1, on_set: "start_scene(a)")], triggers: [{}]"#,
            talk("t", "", "set_stage(q, 1)")
        );
        ProjectBuilder::new().player((1, 0)).quest("q", &quest).scene(
            "a",
            &[cast],
            "",
            &[timed("one", 5.0)],
        )
    };
    with("ann").check("0 > talk(ann)\n1 > end_talk()\n1 scene_ended a player_left");
    with("bob").check("0 > talk(ann)\n1 > end_talk()\n5 scene_ended a completed");
}

#[test]
fn a_scene_that_holds_the_actor_plays_on_while_the_conversation_waits_for_it() {
    chat(&[timed("one", 1.0)]).scene("busy", &["ann"], "", &[timed("one", 3.0)]).check(
        "0 > start_scene(busy)
        1 > talk(ann)
        3 scene_ended busy completed
        4 scene_ended chat completed",
    );
}
