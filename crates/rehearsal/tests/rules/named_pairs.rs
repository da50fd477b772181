//! Awareness is tracked for each pair of actors that a condition names.

use greenroom_model::FileKind;
use greenroom_rehearsal::{TakeResult, TakeTester};

use crate::builder::ProjectBuilder;

/// Ann looks straight at Bob.
fn in_view() -> ProjectBuilder {
    ProjectBuilder::empty().actor("ann", (0, 0), "").actor("bob", (4, 0), "")
}

fn waits_for(
    builder: ProjectBuilder,
    cast: &[&str],
    fields: &str,
    condition: &str,
) -> ProjectBuilder {
    builder.scene("a", cast, fields, &[format!(r#"Phase(id: "p", ends: When("{condition}"))"#)])
}

const HIDES: &str =
    "0 > start_scene(a)\n1 > teleport(bob, hut.bed)\n0..1 ? playing(a)\n1.5 ? finished(a)";

#[test]
fn a_named_target_is_seen_and_then_lost() {
    let by_role = [r#"eye, actor: "ann""#, r#"mark, actor: "bob""#];
    waits_for(in_view(), &[], "", "awareness(ann, bob) == lost").check(HIDES);
    waits_for(in_view(), &by_role, "", "awareness(eye, mark) == lost").check(HIDES);
    waits_for(in_view().player((1, 0)), &[], "", "awareness(player, bob) == lost").check(HIDES);
    waits_for(in_view().player((-99, 0)), &[], "", "awareness(ann, bob) == lost").check(HIDES);
}

#[test]
fn aliases_that_an_event_fills_are_tracked_while_their_quest_runs() {
    let aliases = r#"aliases: [Alias(id: "one", fill: Initiator), Alias(id: "two", fill: Target)]"#;
    let builder = in_view()
        .quest("q", aliases)
        .story("s", r#"event: Hello, nodes: [Quest(id: "n", quest: "q")]"#);
    waits_for(builder, &[], r#"quest: "q""#, "awareness(one, two) == lost")
        .check(&format!("0 > greet(ann, bob)\n{HIDES}"));
}

#[test]
fn a_takes_own_pairs_are_tracked_and_any_other_is_checked_as_it_stands() {
    let take = r#"Take(seconds: 2, cues: [Cue(at: 1, run: "teleport(bob, hut.bed)")],
        expect: [At(2, "awareness(ann, bob) == lost")])"#;
    let project = in_view().file("takes/t.ron", take).project();
    let file = project.file_with_id(FileKind::Take, "t").unwrap();
    assert_eq!(TakeTester::new(&project).test(file, |_| Some(())), Some(TakeResult::Passed));
    in_view()
        .check("1 ? awareness(ann, bob) == seen and awareness(bob, ann) != seen\nno awareness");
}

#[test]
fn naming_a_pair_does_not_change_what_the_observer_does() {
    let hostile = in_view().character("bandit", "hostile: true").actor(
        "ann",
        (0, 0),
        r#"character: "bandit""#,
    );
    let scenario = "0..5 ? alert_level(ann) == free
        5 > start_combat(bob, ann)
        6 ? alert_level(ann) == danger
        7 > stop_combat(ann)
        7..80 ? not fighting(ann)
        80 ? alert_level(ann) == free";
    hostile.check(scenario);
    waits_for(hostile, &[], "", "awareness(ann, bob) == seen").check(scenario);
}
