//! The two actors of a random conversation must be able to reach each other.

use crate::builder::{ProjectBuilder, timed};
use crate::stories::with_chat;

const LONG_WALL: &str = r#"walls: [Wall(id: "w", points: [(0.5, -6), (0.5, 6)])]"#;
const CELL: &str =
    r#"walls: [Wall(id: "w", closed: true, points: [(0.5, -2), (4, -2), (4, 2), (0.5, 2)])]"#;

/// Ann and Bob stand a metre apart, and both like to talk.
fn pair(scenery: &str) -> ProjectBuilder {
    let task =
        |id| format!(r#"routine: [Task(id: "{id}", package: Stand(), conversations: true)]"#);
    let builder =
        ProjectBuilder::empty().actor("ann", (0, 0), &task("a")).actor("bob", (1, 0), &task("b"));
    with_chat(builder.scenery(scenery), "chat", 1)
        .story("s", r#"event: Dialogue, nodes: [Quest(id: "n", quest: "chat")]"#)
        .settings("social: (chance_exterior: 0)")
}

#[test]
fn nobody_sets_off_to_talk_to_someone_who_is_walled_in() {
    let eager = |scenery| pair(scenery).settings("social: (chance_exterior: 100)");
    eager(CELL).check("0..100 ? distance(ann, field.origin) == 0\nno social");
    eager(LONG_WALL).check("..60 ? finished(chat)\n0..8 ? not playing(chat)");
}

#[test]
fn actors_walk_around_a_wall_before_they_talk() {
    pair(LONG_WALL)
        .check("0 > converse(ann, bob)\n0..9 ? not in_phase(chat.one)\n..16 ? finished(chat)");
}

#[test]
fn actors_give_up_if_there_is_no_path_or_they_come_no_nearer() {
    pair(CELL).check("0 > converse(ann, bob)\n0 scene_ended chat could_not_meet");
    pair("").check(
        "0 > teleport(bob, field.east); converse(ann, bob); steer(bob, 0, true)
        30.05 scene_ended chat could_not_meet",
    );
    pair("").check("0 > teleport(bob, point(60, 0)); converse(ann, bob)\n..62 ? finished(chat)");
}

#[test]
fn actors_come_together_again_before_they_resume() {
    let parted = "0 > converse(ann, bob)\n0.5 > teleport(bob, field.east); set_alert(bob, disturb)";
    let run = pair("").check(&format!("{parted}\n0.5..8 ? paused(chat)"));
    let why = run.why().scene("chat").unwrap().to_string();
    assert!(why.contains("waits for Ann to reach Bob"), "{why}");
    pair("").check(&format!("{parted}\n0..20 ? paused(chat) or not playing(chat) or distance(ann, bob) < 2.2\n20 ? finished(chat)"));
    pair("").check(&format!("{parted}\n5 > set_alert(ann, disturb)\n30 ? finished(chat)"));
}

#[test]
fn only_a_pause_that_parts_them_brings_them_together_again() {
    let after = |package: &str| {
        let first = format!(
            r#"Phase(id: "go", actions: [Package(id: "g", role: "a", package: {package})])"#
        );
        let cast = [r#"a, alias: "one""#, r#"b, alias: "two""#];
        let aliases =
            r#"aliases: [Alias(id: "one", fill: Initiator), Alias(id: "two", fill: Target)]"#;
        pair("").quest("chat", aliases).scene(
            "chat",
            &cast,
            r#"quest: "chat", begin_on_quest_start: true"#,
            &[first, timed("one", 9.0)],
        )
    };
    after(r#"Travel(to: "b")"#).check(
        "0 > converse(ann, bob)
        1 > teleport(bob, field.east); set_alert(bob, disturb)
        1..30 ? paused(chat) or distance(ann, bob) < 2.2
        30 ? finished(chat)",
    );
    after(r#"Travel(to: "field.east")"#)
        .check("0 > converse(ann, bob)\n12 > set_alert(bob, disturb)\n15 scene_resumed chat");
}
