//! When actors send story events of their own accord.

use crate::builder::{ProjectBuilder, body, timed};
use crate::scenario::log;
use crate::stories::with_chat;

const EAGER: &str = "chance_exterior: 100, chance_interior: 100, timer_min: 10, timer_max: 10";
const NEVER: [f64; 0] = [];

fn task(id: &str, package: &str) -> String {
    format!(r#"routine: [Task(id: "{id}", package: {package}, conversations: true)]"#)
}

/// Ann and Bob stand `metres` apart, and both have tasks that allow conversations.
fn pair(metres: f64, social: &str) -> ProjectBuilder {
    ProjectBuilder::empty()
        .settings(&format!("social: ({social})"))
        .actor("ann", (0, 0), &task("ann_stands", "Stand()"))
        .actor("bob", (metres, 0), &task("bob_stands", "Stand()"))
}

fn with_story(builder: ProjectBuilder) -> ProjectBuilder {
    with_chat(builder, "chat", 1)
        .story("s", r#"event: Dialogue, nodes: [Quest(id: "n", quest: "chat")]"#)
}

/// The times at which Dialogue events are sent, within `seconds` after these commands.
fn dialogues(builder: &ProjectBuilder, commands: &str, seconds: u32) -> Vec<f64> {
    let lines = log(&builder.check(&format!("0 > n = 0; {commands}\n{seconds} ? true")));
    lines.iter().filter_map(|line| line.split_once(" social dialogue")?.0.parse().ok()).collect()
}

#[test]
fn the_first_try_comes_at_a_random_time_within_the_shortest_timer() {
    let first = |seed| dialogues(&pair(1.0, "chance_exterior: 100").seed(seed), "", 31)[0];
    let times: Vec<_> = (0..20).map(first).collect();
    assert!(
        times.iter().any(|time| *time < 5.0) && times.iter().any(|time| *time > 15.0),
        "{times:?}"
    );
}

#[test]
fn the_initiator_walks_over_and_the_scene_plays_and_the_timer_is_rolled_again() {
    let builder = with_story(pair(8.0, EAGER));
    let sent = dialogues(&builder, "", 20)[0];
    let run = builder.check(&format!(
        "{sent} ? distance(ann, bob) <= 1.7145 and distance(ann, bob) > 1.66 and in_phase(chat.one)
        {} ? finished(chat)",
        sent + 2.0
    ));
    for id in ["ann", "bob"] {
        assert_eq!(
            (body(&run, id).sociability.next_try - run.simulation().now()).seconds().0,
            10.0
        );
    }
}

#[test]
fn with_no_scene_the_initiator_waits_a_moment_and_goes_back() {
    let builder = pair(8.0, EAGER);
    let sent = dialogues(&builder, "", 20)[0];
    builder.check(&format!(
        "{sent}..{} ? distance(ann, bob) < 1.72\n{} ? distance(ann, bob) > 1.72",
        sent + 0.55,
        sent + 0.6
    ));
}

#[test]
fn the_same_two_do_not_talk_again_for_a_while() {
    let times = dialogues(&pair(1.0, EAGER), "", 300);
    assert_eq!(times.len(), 3);
    assert!(times.array_windows().all(|[a, b]| (120.0..131.0).contains(&(b - a))), "{times:?}");
}

#[test]
fn the_chance_is_rolled_at_each_try_and_differs_indoors() {
    let builder = pair(
        1.0,
        "chance_interior: 0, timer_min: 1, timer_max: 3, same_actor_seconds: 0, wait_seconds: 0",
    );
    // Two actors try about 200 times each.
    let count = dialogues(&builder, "", 400).len();
    assert!((75..125).contains(&count), "{count}");
    assert_eq!(dialogues(&builder.scenery("interior: true"), "", 100), NEVER);
}

#[test]
fn the_radius_differs_indoors_and_is_a_sandboxs_own() {
    let talks = |builder: ProjectBuilder| !dialogues(&builder, "", 45).is_empty();
    assert!(talks(pair(28.5, EAGER)) && !talks(pair(28.6, EAGER)));
    assert!(talks(pair(14.2, EAGER).scenery("interior: true")));
    assert!(!talks(pair(14.3, EAGER).scenery("interior: true")));
    let idlers = |radius: u32| {
        let idle = format!("Sandbox(radius: {radius})");
        pair(9.0, EAGER).actor("ann", (0, 0), &task("a", &idle)).actor(
            "bob",
            (9, 0),
            &task("b", &idle),
        )
    };
    assert!(talks(idlers(12)) && !talks(idlers(2)));
}

#[test]
fn what_keeps_two_from_talking() {
    let builder =
        pair(1.0, EAGER).actor("cat", (0, 1), "").scene("a", &["bob"], "", &[timed("one", 99.0)]);
    let interruptions = [
        "talk(cat)",
        "complex_scene(true)",
        "start_scene(a)",
        "set_alert(bob, alert)",
        "kill(bob)",
        "disable(bob)",
        "start_combat(cat, bob)",
    ];
    for interruption in interruptions {
        assert_eq!(dialogues(&builder, interruption, 20), NEVER, "{interruption}");
    }
    assert_eq!(dialogues(&builder, "complex_scene(true); complex_scene(false)", 20).len(), 1);
    assert_eq!(
        dialogues(&builder.clone().actor("bob", (1, 0), &task("nap", "Sleep()")), "", 20),
        NEVER
    );
    assert_eq!(dialogues(&builder.clone().actor("bob", (1, 0), ""), "", 20), NEVER);
    assert_eq!(dialogues(&builder.player((99, 0)), "", 20), NEVER);
}

#[test]
fn an_approach_is_given_up() {
    assert_eq!(dialogues(&pair(9.0, &format!("{EAGER}, approach_seconds: 3")), "", 60), NEVER);
}

#[test]
fn a_moving_actor_greets_a_standing_one_and_each_event_has_its_own_cooldown() {
    let builder = pair(5.0, "chance_exterior: 0, same_actor_seconds: 20");
    let pass = "run(ann, field.east)";
    builder.check(&format!(
        "0 > converse(ann, bob); {pass}
        0 social dialogue ann bob
        0.75 social hello ann bob
        30 > teleport(ann, field.origin); {pass}
        30.75 social hello ann bob"
    ));
    builder.check(&format!("0 > {pass}; run(bob, field.origin)\n1 ? true\nno social"));
    builder.check(&format!("0 > {pass}; complex_scene(true)\n3 ? true\nno social"));
    builder.actor("ann", (0, 0), "").check(&format!("0 > {pass}\n3 ? true\nno social"));
}

#[test]
fn a_mover_greets_all_whom_it_comes_near_at_once_until_a_scene_takes_it() {
    let gate = |social: &str| {
        pair(5.0, &format!("chance_exterior: 0, {social}"))
            .actor("bob", (5, 1), &task("bob_stands", "Stand()"))
            .actor("cat", (5, -1), &task("cat_stands", "Stand()"))
    };
    let first = "0 > run(ann, field.east)\n3 ? true\n0.8 social hello ann bob";
    // The result is the same with a conversation attempt on that tick, and with no cooldown.
    for social in ["", "timer_min: 0.05, timer_max: 0.05", "same_actor_seconds: 0"] {
        gate(social).check(&format!("{first}\n0.8 social hello ann cat"));
    }
    with_chat(gate(""), "chat", 2)
        .story("s", r#"event: Hello, nodes: [Quest(id: "n", quest: "chat")]"#)
        .check(first);
}
