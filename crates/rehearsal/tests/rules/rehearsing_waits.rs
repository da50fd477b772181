//! Which waits Rehearse accepts, because time, the player or the game can end them.

use greenroom_rehearsal::rehearse::RunEnding;

use crate::builder::{timed, timed_with};
use crate::planted_faults::{quick_project, until};
use crate::rehearsing_branches::{assert_waits, rehearsed, waiting_for, with_triggers};
use crate::rehearsing_endings::{assert_fixed, assert_sound};

#[test]
fn an_hour_comes_if_the_day_has_it() {
    for (condition, words) in [
        ("hour() >= 19", "19:00"),
        ("hour() > 21.5 and hour() < 22", "21:30"),
        ("hour() < 6", "00:00"),
        ("hour() >= 22 and distance(player, field.corner) < 2", "22:00 and the player to come"),
    ] {
        assert_waits(&waiting_for(condition), words);
    }
    assert_sound(&waiting_for("hour() >= 19"));
    for never in ["hour() >= 24", "hour() > 22 and hour() < 4"] {
        assert_eq!(rehearsed(&waiting_for(never), 1).endings, [(RunEnding::Stalled, 1)]);
    }
}

#[test]
fn a_routine_brings_an_actor_in_time() {
    let task =
        r#"routine: [Task(id: "sup", hours: ("19:00", "22:00"), package: Stand(at: "hut.bed"))]"#;
    assert_waits(&waiting_for("in_map(bob, hut)").actor("bob", (0, 3), task), "19:00");
}

#[test]
fn the_player_can_kill_anyone_who_is_not_essential() {
    assert_waits(&waiting_for("dead(bob) and dead(cat)"), "the death of Bob and the death of Cat");
    let by_trigger = with_triggers(waiting_for("flag"), &[(r#"When("dead(bob)")"#, "flag = true")]);
    assert_waits(&by_trigger, "the death of Bob");
    for builder in [waiting_for("dead(bob)"), by_trigger] {
        let report = rehearsed(&builder.actor("bob", (0, 3), "essential: true"), 1);
        assert_eq!(report.endings, [(RunEnding::Stalled, 1)]);
    }
}

#[test]
fn the_player_can_fight_and_raise_an_alarm() {
    assert_waits(&waiting_for("fighting(bob)"), "the player to attack Bob");
    assert_waits(&waiting_for("alert_level(cat) > free"), "Cat");
}

#[test]
fn a_kill_that_fails_the_quest_does_not_count_as_a_way_on() {
    let quest = r#"starts_running: true, stages: [Stage(number: 20), Stage(number: 90, ending: Failure)],
        triggers: [Trigger(id: "late", on: When("dead(bob)"), run: "set_stage(q, 90)")]"#;
    let report = rehearsed(&waiting_for("stage(q) >= 20").quest("q", quest), 1);
    assert_eq!(report.endings, [(RunEnding::Stalled, 1)]);
}

#[test]
fn another_scene_may_take_long_and_wait_for_the_player_on_its_way() {
    let build = |commands: &str| {
        let phases = [
            timed("work", 60.0),
            until("one", "distance(player, field.corner) < 2"),
            until("two", "distance(player, field.east) < 2"),
            timed_with("rest", 30.0, &format!(r#"on_complete: "{commands}""#)),
        ];
        let quest = "starts_running: true, stages: [Stage(number: 10), Stage(number: 20)]";
        let fields = r#"quest: "q", begin_on_quest_start: true, on_player_left: Ignore"#;
        let own = [until("hold", "stage(q) == 20")];
        quick_project().quest("q", quest).scene("t", &[], fields, &phases).scene("s", &[], "", &own)
    };
    assert_sound(&build("set_stage(q, 20)"));
    assert_eq!(rehearsed(&build("set_stage(q, 10)"), 1).endings, [(RunEnding::Stalled, 1)]);
}

#[test]
fn a_trigger_may_count_and_its_quest_may_be_the_games_to_start() {
    let quest = r#"triggers: [Trigger(id: "pick", on: Use("field.east"), run: "n = n + 1")]"#;
    assert_sound(&waiting_for("n == 10").quest("q", quest));
}

#[test]
fn a_scene_cannot_wait_for_another_that_needs_its_actor() {
    let build = |actor: &str| {
        let fields = r#"on_begin: "start_scene(t)""#;
        let cast = format!(r#"helper, actor: "{actor}""#);
        quick_project().scene("t", &[&cast], "", &[timed("a", 1.0)]).scene(
            "s",
            &["ann"],
            fields,
            &[until("hold", "not waiting(t) and not playing(t)")],
        )
    };
    assert_fixed(build, ["ann", "bob"], "waiting(t)");
}
