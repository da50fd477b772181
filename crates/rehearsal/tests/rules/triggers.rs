//! When triggers fire.

use crate::builder::ProjectBuilder;

const PLACES: &str = r#"regions: [
    Region(id: "yard", points: [(8, -2), (12, -2), (12, 2), (8, 2)]),
    Region(id: "barn", points: [(8, 8), (12, 8), (12, 12), (8, 12)])],
    walls: [Wall(id: "fence", points: [(-4, -2), (-4, 3)])],"#;

fn trigger(id: &str, on: &str, fields: &str, run: &str) -> String {
    format!(r#"Trigger(id: "{id}", on: {on}, run: "{run}", {fields}),"#)
}

fn on_the_map(triggers: &[String]) -> ProjectBuilder {
    ProjectBuilder::new()
        .player((1, 0))
        .scenery(&format!("{PLACES} triggers: [{}]", triggers.concat()))
}

fn in_a_quest(fields: &str, triggers: &[String]) -> ProjectBuilder {
    on_the_map(&[]).quest("q", &format!("{fields} triggers: [{}]", triggers.concat()))
}

#[test]
fn a_region_is_left_before_the_next_is_entered_and_only_by_the_triggers_actor() {
    on_the_map(&[
        trigger("in_barn", r#"Enter("field.barn")"#, "", ""),
        trigger("in_yard", r#"Enter("field.yard")"#, "once: true", ""),
        trigger("out", r#"Leave("field.yard")"#, "", ""),
        trigger("ann_in", r#"Enter("field.yard")"#, r#"who: "ann""#, ""),
    ])
    .check(
        "0 > teleport(player, field.east)
        0 trigger field.in_yard
        1 > teleport(player, field.corner); teleport(bob, field.east)
        1 trigger field.out
        1 trigger field.in_barn
        2 > teleport(player, field.east); teleport(ann, field.east)
        2 trigger field.ann_in
        3 > teleport(player, hut.bed)
        3 trigger field.out",
    );
}

#[test]
fn a_quests_trigger_is_active_only_while_it_runs_and_being_inside_is_not_entering() {
    in_a_quest("", &[trigger("t", r#"Enter("field.yard")"#, "once: true", "")]).check(
        "1 > teleport(player, field.east); start_quest(q)
        2 > teleport(player, field.origin)
        3 > teleport(player, field.east)
        3 trigger q.t
        4 > teleport(player, field.origin); stop_quest(q)
        5 > teleport(player, field.east)
        6 > teleport(player, field.origin); start_quest(q); teleport(player, field.east)
        6 trigger q.t",
    );
}

#[test]
fn when_fires_each_time_its_condition_turns_true_and_as_it_becomes_active() {
    in_a_quest("", &[trigger("t", r#"When("flag")"#, r#"when: "n == 0""#, "")]).check(
        "0 > flag = true
        1 > start_quest(q)
        1 trigger q.t
        2 > flag = false
        3 > flag = true
        3 trigger q.t
        4 > flag = false; n = 1
        5 > flag = true
        6 > n = 0
        7 > stop_quest(q); start_quest(q)
        7 trigger q.t",
    );
    let alias = r#"starts_running: true, aliases: [Alias(id: "giver", fill: Actor("ann"))], stages: [Stage(number: 90)],"#;
    in_a_quest(alias, &[trigger("t", r#"When("dead(giver)")"#, "", "set_stage(q, 90)")])
        .check("1 > kill(ann)\n1 stage q 90");
}

#[test]
fn chance_is_rolled_once_for_each_event_and_for_a_condition_once_for_each_activation() {
    let count = |project: ProjectBuilder, cue: &str| {
        let cues: String = (1..=40).map(|at| format!("{at} > {cue}\n")).collect();
        let run = project.check(&format!("{cues}41 ? n > 8 and n < 32"));
        run.trace().iter().filter(|entry| entry.at.0 % 20 != 0).count()
    };
    let ping = trigger("t", r#"Signal("ping")"#, r#"when: "chance(50)""#, "n = n + 1");
    assert_eq!(
        count(
            on_the_map(&[ping]).settings("social: (timer_min: 999, timer_max: 999)"),
            "signal(ping)"
        ),
        0
    );
    let luck = trigger("t", r#"When("chance(50)")"#, "", "n = n + 1");
    assert_eq!(
        count(
            in_a_quest("", &[luck]).settings("social: (timer_min: 999, timer_max: 999)"),
            "stop_quest(q); start_quest(q)"
        ),
        0
    );
}

#[test]
fn a_signal_runs_its_triggers_before_the_next_statement_wherever_it_comes_from() {
    let film = r#"Cutscene(name: "Film", duration_ticks: 40, staging: [Signal(id: "s", at_ticks: 20, signal: "ping")])"#;
    on_the_map(&[trigger("t", r#"Signal("ping")"#, "", "print('second')")])
        .file("cutscenes/film.ron", film)
        .check(
            "0 > print('first'); signal(ping, 3); signal(pong); print('third'); play_cutscene(film)
        0 print first
        0 print second
        0 print third
        1 print second",
        );
}

#[test]
fn all_the_triggers_of_one_event_are_tested_before_any_runs() {
    on_the_map(&[
        trigger("on", r#"Use("field.origin")"#, r#"when: "not flag""#, "flag = true"),
        trigger("off", r#"Use("field.origin")"#, r#"when: "flag""#, "flag = false"),
    ])
    .check("1 > interact(field.origin)\n1 trigger field.on\n2 > interact(field.origin)\n2 trigger field.off");
}

#[test]
fn the_player_interacts_only_within_reach_and_not_through_a_wall() {
    on_the_map(&[trigger("t", r#"Use("field.porch")"#, "", "")]).check(
        "1 > interact(field.porch)
        1 error interact: `field.porch` is 6.1 m from the player, who can reach only 3 m
        2 > teleport(player, point(-3, 0)); interact(field.way_in)
        2 error interact: a wall stands between the player and `field.way_in`
        3 > teleport(player, point(-6, 0)); interact(field.porch); interact(field.way_in)
        3 trigger field.t
        3 ? in_map(player, hut)
        4 > interact(ann)
        4 error interact: `ann` is not on the player's map",
    );
}

#[test]
fn each_instance_of_a_quest_has_its_own_triggers() {
    in_a_quest("instances: 2,", &[trigger("t", r#"Signal("ping")"#, "once: true", "")]).check(
        "0 > start_quest(q); signal(ping)
        0 trigger q.t 1
        1 > start_quest(q); signal(ping); signal(ping)
        1 trigger q.t 2",
    );
}

#[test]
fn triggers_that_set_one_another_off_for_ever_are_stopped() {
    let endless = "0 error trigger: fragments set one another off without end, and were stopped";
    on_the_map(&[trigger("t", r#"Signal("ping")"#, "", "signal(ping)")])
        .check(&format!("0 > signal(ping)\n{endless}"));
    on_the_map(&[
        trigger("on", r#"When("not flag")"#, "", "flag = true"),
        trigger("off", r#"When("flag")"#, "", "flag = false"),
    ])
    .check(&format!("{endless}\n1 ? true"));
}

#[test]
fn check_finds_triggers_that_cannot_fire() {
    let codes =
        |on: &str, fields: &str| on_the_map(&[trigger("t", on, fields, "")]).problem_codes();
    assert_eq!(codes(r#"Talk("ann")"#, ""), [""; 0]);
    assert_eq!(codes(r#"Talk("ann")"#, r#"who: "bob""#), ["no_effect"]);
    assert_eq!(codes(r#"Enter("field.yart")"#, ""), ["missing_reference"]);
    assert_eq!(codes(r#"When("n")"#, ""), ["invalid_type"]);
}

#[test]
fn the_player_is_offered_a_marker_only_while_using_it_would_fire_a_trigger() {
    let project =
        on_the_map(&[trigger("t", r#"Use("field.east")"#, r#"when: "flag", once: true"#, "")]);
    let is_offered = |commands: &str| {
        let run = project.check(&format!("0 > teleport(player, field.east); {commands}"));
        run.simulation().nearest_interactable().is_some()
    };
    assert_eq!(
        ["", "flag = true", "flag = true; interact(field.east)"].map(is_offered),
        [false, true, false]
    );
}
