//! Tests where a scene can go from each phase.

use greenroom_model::definitions::Scene;
use greenroom_model::{Destination, Exit, Successor};

use crate::support::{path, village};

/// The successors of each phase of a scene, in words.
fn successors(scene: &str) -> Vec<String> {
    let project = village(&[("scenes/s.ron", scene)]);
    assert_eq!(Vec::from_iter(project.problems().map(|problem| &problem.message)), [""; 0]);
    let file = project.file(&path("scenes/s.ron")).expect("the scene's file");
    let scene = file.definition::<Scene>().expect("a scene");
    let word = |Successor { exit, to }| {
        let exit = match exit {
            Exit::Completed => "done",
            Exit::Picked(option) => option.id.as_str(),
            Exit::Skipped => "skip",
            Exit::Jumped => "jump",
        };
        let to = match to {
            Destination::Phase(phase) => scene.phases[phase].id.as_str(),
            Destination::AfterLast => "after",
            Destination::End => "end",
            Destination::Scene(other) => other.as_str(),
        };
        format!("{exit}>{to}")
    };
    let of_phase = |phase| Vec::from_iter(scene.successors(file, phase).map(word)).join(" ");
    (0..scene.phases.len()).map(of_phase).collect()
}

#[test]
fn phases_follow_in_order_and_a_skipped_phase_ignores_its_next() {
    let scene = r#"Scene(phases: [Phase(id: "a"), Phase(id: "b", start_if: "paid", next: End), Phase(id: "c")])"#;
    assert_eq!(successors(scene), ["done>b", "done>end skip>c", "done>after"]);
}

#[test]
fn a_jump_within_the_scene_is_a_successor_but_a_jump_in_another_scene_is_not() {
    let scene = r#"Scene(phases: [
        Phase(id: "opening", on_start: "jump_to(chat.opening)",
            on_complete: "if paid { jump_to(c) } else { jump_to(s.opening) }"),
        Phase(id: "b"), Phase(id: "c")])"#;
    assert_eq!(successors(scene)[0], "done>b jump>c jump>opening");
}

#[test]
fn a_phase_with_a_choice_completes_without_a_pick_only_if_it_may_offer_nothing_or_time_out() {
    let with = |choice: &str, option: &str| {
        successors(&format!(
            r#"Scene(phases: [Phase(id: "a", next: Goto("a"), actions: [Choice(id: "c", {choice} options: [
                Option(id: "yes", text: "Yes", next: Play("chat"), {option}),
                Option(id: "again", text: "Again", once: true)])])])"#
        ))
    };
    assert_eq!(with("", ""), ["yes>chat again>a"]);
    assert_eq!(with("", r#"when: "paid""#), ["yes>chat again>a done>a"]);
    assert_eq!(with("seconds: 5,", ""), ["yes>chat again>a done>a"]);
    assert_eq!(with(r#"seconds: 5, default: "yes","#, ""), ["yes>chat again>a"]);
}
