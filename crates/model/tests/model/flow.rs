//! Tests which phases can follow a phase.

use greenroom_model::Successor::{self, End, Jump, Next, Repeat};
use greenroom_model::definitions::Scene;

use crate::support::{path, village};

/// The successors of each phase of a scene.
fn successors(scene: &str) -> Vec<Vec<Successor>> {
    let project = village(&[("scenes/s.ron", scene)]);
    assert_eq!(project.problems().count(), 0);
    let file = project.file(&path("scenes/s.ron")).expect("the scene's file");
    let scene = file.definition::<Scene>().expect("a scene");
    (0..scene.phases.len()).map(|phase| scene.successors(file, phase).collect()).collect()
}

#[test]
fn phases_follow_in_order_and_the_last_one_ends_or_repeats_the_scene() {
    let phases = r#"phases: [Phase(id: "a"), Phase(id: "b")]"#;
    assert_eq!(successors(&format!("Scene({phases})")), [vec![Next(1)], vec![End]]);
    let repeating = format!(r#"Scene(repeat_while: "paid", {phases})"#);
    assert_eq!(successors(&repeating), [vec![Next(1)], vec![End, Repeat]]);
}

#[test]
fn a_jump_within_the_scene_is_a_successor_but_a_jump_in_another_scene_is_not() {
    let scene = r#"Scene(phases: [
        Phase(id: "opening", on_start: "jump_to(chat.opening)",
            on_complete: "if paid { jump_to(c) } else { jump_to(s.opening) }"),
        Phase(id: "b"), Phase(id: "c")])"#;
    assert_eq!(successors(scene)[0], [Next(1), Jump(2), Jump(0)]);
}
