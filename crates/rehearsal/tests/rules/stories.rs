//! How a story event finds its quest, and phase 0 of the scene that comes of it.

use std::collections::BTreeSet;

use greenroom_director::NodeOutcome;
use greenroom_rehearsal::Run;

use crate::builder::{ProjectBuilder, timed};
use crate::scenario::log;

const PAIR: &str =
    r#"aliases: [Alias(id: "first", fill: Initiator), Alias(id: "second", fill: Target)]"#;

/// A quest whose scene of the same id holds both actors for 2 s.
pub fn with_chat(builder: ProjectBuilder, id: &str, instances: u32) -> ProjectBuilder {
    let fields = format!(
        r#"quest: "{id}", begin_on_quest_start: true, end_quest_on_end: true, interruptible: true"#
    );
    let cast = [r#"teller, alias: "first""#, r#"listener, alias: "second""#];
    builder.quest(id, &format!("instances: {instances}, {PAIR}")).scene(
        id,
        &cast,
        &fields,
        &[timed("one", 2.0)],
    )
}

fn node(id: &str, fields: &str) -> String {
    format!(r#"Quest(id: "{id}", quest: "{id}", {fields}),"#)
}

/// A Hello story, over the quests `p`, `q` and `r`, which run until they are stopped.
fn story(pick: &str, nodes: &[String]) -> ProjectBuilder {
    let builder =
        ["p", "q", "r"].iter().fold(ProjectBuilder::new(), |builder, id| builder.quest(id, ""));
    builder.story("s", &format!("event: Hello, pick: {pick}, nodes: [{}]", nodes.concat()))
}

fn node_results(run: &Run) -> Vec<(&str, NodeOutcome)> {
    let path = run.simulation().director().story_path(0.into()).expect("an event came by");
    path.tried.iter().map(|(id, result)| (&**id, result.clone())).collect()
}

/// The quest that each of many greetings starts.
fn draws(builder: &ProjectBuilder) -> String {
    let run = builder
        .check(&"0 > stop_quest(p); stop_quest(q); stop_quest(r); greet(ann, bob)\n".repeat(60));
    log(&run).iter().filter_map(|line| line.strip_prefix("0 quest_started ")).collect()
}

#[test]
fn in_order_takes_the_first_node_that_passes_and_the_path_says_why_not() {
    let picky = r#"when: "in_group(initiator, 'x') or distance(target, cat) == 0""#;
    let branch = format!(r#"Branch(id: "b", nodes: [{}]),"#, node("p", picky));
    let builder = story("InOrder", &[branch, node("q", ""), node("r", "")]);
    builder.check("0 > greet(ann, cat)\n0 social hello ann cat\n0 quest_started p");
    let run =
        builder.check("0 > greet(ann, bob); greet(ann, bob)\n0 quest_started q\n0 quest_started r");
    let condition =
        NodeOutcome::Condition("in_group(initiator, 'x') or distance(target, cat) == 0".into());
    let expected = [
        ("p", condition),
        ("b", NodeOutcome::NoNodePassed),
        ("q", NodeOutcome::NoSpareInstance),
        ("r", NodeOutcome::Passed),
    ];
    assert_eq!(node_results(&run), expected);
}

#[test]
fn a_branch_whose_condition_is_false_is_not_entered() {
    let branch = format!(r#"Branch(id: "b", when: "flag", nodes: [{}]),"#, node("p", ""));
    story("InOrder", &[branch])
        .check("0 > greet(ann, bob)\n1 > flag = true; greet(ann, bob)\n1 quest_started p");
}

#[test]
fn random_takes_any_and_shuffle_any_that_is_not_yet_used() {
    let nodes = [node("p", ""), node("q", ""), node("r", "")];
    let is_round = |round: &[u8]| round.iter().collect::<BTreeSet<_>>().len() == 3;
    let (random, shuffled) = (draws(&story("Random", &nodes)), draws(&story("Shuffle", &nodes)));
    assert!(["p", "q", "r"].iter().all(|id| random.matches(id).count() >= 10), "{random}");
    assert!(!random.as_bytes().chunks(3).all(is_round), "{random}");
    assert!(shuffled.len() == 60 && shuffled.as_bytes().chunks(3).all(is_round), "{shuffled}");
    assert_ne!(shuffled, shuffled[..3].repeat(20));
}

#[test]
fn a_shuffle_refills_when_none_of_the_unused_passes() {
    let nodes = [node("p", ""), node("q", r#"when: "flag""#)];
    assert_eq!(draws(&story("Shuffle", &nodes)), "p".repeat(60));
}

#[test]
fn chance_is_rolled_for_each_event() {
    let started = draws(&story("InOrder", &[node("p", r#"when: "chance(50)""#)])).len();
    assert!((20..=40).contains(&started), "{started}");
}

#[test]
fn the_first_quest_uses_the_event_up_unless_it_shares_it_and_stories_go_in_id_order() {
    story("InOrder", &[node("r", "")])
        .story("a", &format!("event: Dialogue, nodes: [{}]", node("r", "")))
        .story("b", &format!("event: Hello, nodes: [{}]", node("q", "shares_event: true")))
        .story("c", &format!("event: Hello, nodes: [{}]", node("p", "")))
        .check("0 > greet(ann, bob)\n0 quest_started q\n0 quest_started p");
}

#[test]
fn a_node_resets_after_its_game_hours() {
    let builder =
        story("InOrder", &[node("p", "hours_until_reset: 2")]).settings("clock: (speed: 3600)");
    let start = "0 > greet(ann, bob); stop_quest(p)\n0 quest_started p";
    builder
        .check(&format!("{start}\n1.95 > greet(ann, bob)\n2 > greet(ann, bob)\n2 quest_started p"));
    builder.check(&format!("{start}\n1 > set_clock(10); greet(ann, bob)\n1 quest_started p"));
    let run = builder.check(&format!("{start}\n0.5 > set_clock(9); greet(ann, bob)"));
    assert_eq!(node_results(&run), [("p", NodeOutcome::NotReset { hours_left: 1.0 })]);
}

fn chatting(event: &str) -> ProjectBuilder {
    with_chat(ProjectBuilder::new(), "chat", 2)
        .story("s", &format!("event: {event}, nodes: [{}]", node("chat", "")))
}

#[test]
fn several_pairs_hold_the_same_conversation_at_once() {
    chatting("Hello").actor("dan", (0, 9), "").check(
        "0 > greet(ann, bob)
        1 > greet(cat, dan); greet(ann, ann)
        0 scene_started chat 1
        1 scene_started chat 2
        1 error greet: an actor cannot talk to itself
        1.5 > kill(dan)
        1.5 scene_ended chat death 2
        2 scene_ended chat completed 1",
    );
}

#[test]
fn in_phase_0_the_initiator_comes_over_and_the_target_stops() {
    chatting("Dialogue")
        .actor("bob", (10, 0), r#"routine: [Task(id: "go", package: Travel(to: "field.far"))]"#)
        .check(
            "0 > converse(ann, bob)
        0 social dialogue ann bob
        0 scene_started chat 1
        0..7.9 ? playing(chat) and not in_phase(chat.one)
        7.9 phase_started chat one 1
        0..9.95 ? distance(bob, field.east) == 0
        9 ? facing(bob, ann) and facing(ann, bob)
        11 ? distance(bob, field.east) > 1",
        );
}

#[test]
fn a_target_keeps_its_seat_and_a_hello_controls_nobody() {
    let sits = r#"routine: [Task(id: "sit", package: Sit())]"#;
    chatting("Dialogue")
        .actor("bob", (0, 3), sits)
        .check("0 > converse(ann, bob)\n0..3 ? facing(bob, point(9, 3))");
    chatting("Hello")
        .check("0 > greet(ann, cat)\n0 phase_started chat one 1\n0..3 ? distance(ann, cat) == 6");
}

#[test]
fn a_quest_scene_takes_an_actor_from_a_chat() {
    chatting("Dialogue").scene("duty", &["cat"], "", &[timed("one", 1.0)]).check(
        "0 > converse(ann, cat)
        1 > start_scene(duty)
        1 scene_ended chat interrupted 1
        1 quest_stopped chat 1
        1..3 ? distance(ann, point(0, 1)) < 0.001
        2 scene_ended duty completed",
    );
}
