//! The clock, and the tasks of an actor's day.

use crate::builder::{ProjectBuilder, timed};

fn routine(tasks: &str) -> ProjectBuilder {
    ProjectBuilder::new().actor("ann", (0, 0), &format!("routine: [{tasks}]"))
}

const EAST: &str = r#"Task(id: "post", package: Stand(at: "field.east"))"#;

#[test]
fn the_clock_runs_at_its_speed_and_wraps() {
    ProjectBuilder::new()
        .check("0 ? hour() == 8\n125 ? hour() == 8.5\n126 > set_clock(23.5)\n376 ? hour() == 0.5");
    ProjectBuilder::new().settings("clock: (speed: 3600)").clock("22:00").check("3 ? hour() == 1");
}

#[test]
fn hours_include_their_start_exclude_their_end_and_wrap_at_midnight() {
    routine(r#"Task(id: "night", hours: ("22:00", "06:00"), package: Sleep())"#)
        .settings("clock: (speed: 3600)")
        .clock("21:00")
        .check(
            "0..1 ? not asleep(ann)\n1..9 ? asleep(ann)\n9..25 ? not asleep(ann)\n25 ? asleep(ann)",
        );
}

#[test]
fn the_first_task_whose_condition_holds_is_done() {
    routine(r#"Task(id: "nap", when: "flag", package: Sleep()), Task(id: "up", package: Stand())"#)
        .check("0..1 ? not asleep(ann)\n1 > flag = true\n1 ? asleep(ann)\n2 > flag = false\n2 ? not asleep(ann)");
}

#[test]
fn an_actor_with_no_routine_follows_its_characters() {
    routine(EAST)
        .character("person", r#"routine: [Task(id: "nap", package: Sleep())]"#)
        .check("0..2 ? asleep(bob) and not asleep(ann)");
}

#[test]
fn an_order_outranks_the_routine_whose_place_is_where_the_actor_was_placed() {
    routine(r#"Task(id: "stay", package: Stand())"#).check(
        "0 > run(ann, field.east)
        2.4 ? distance(ann, field.east) <= 0.5
        12 ? distance(ann, field.origin) <= 0.5",
    );
}

#[test]
fn an_actor_in_a_scene_keeps_to_its_routine_until_it_is_given_a_package() {
    let hold = r#"Phase(id: "two", actions: [Package(id: "hold", role: "ann", package: Wait(seconds: 2))])"#;
    routine(EAST).scene("a", &["ann"], "", &[&timed("one", 2.0), hold]).preview("a").check(
        "2..4 ? distance(ann, point(2, 0)) < 0.001
        5 ? distance(ann, point(3, 0)) < 0.001",
    );
}

#[test]
fn an_actor_stops_and_turns_while_the_player_talks_to_it() {
    routine(EAST).player((0, -3)).check(
        "1 > talk(ann)
        1.05..3 ? distance(ann, point(1, 0)) < 0.001 and facing(ann, player)
        3 > end_talk()
        4 ? distance(ann, point(2, 0)) < 0.001",
    );
}

#[test]
fn the_dead_and_the_disabled_stay_where_they_are() {
    routine(EAST).check(
        "1 > disable(ann)
        2 > enable(ann)
        3 > kill(ann)
        3..5 ? dead(ann) and distance(ann, point(2, 0)) < 0.001",
    );
}
