//! A run depends on its seed, and not on unrelated actors or scenes.

use crate::builder::{ProjectBuilder, doing, timed_with};
use crate::scenario::log;

fn nagging() -> ProjectBuilder {
    let actions = r#"Timer(id: "beat", seconds: 60),
        Dialogue(id: "nag", role: "bob", text: "Well?", seconds: 1, repeat: (1, 3))"#;
    ProjectBuilder::new()
        .actor("bob", (0, 3), r#"routine: [Task(id: "idle", package: Sandbox(radius: 9))]"#)
        .scene("m", &["bob"], r#"on_end: "print(distance(bob, field.far))""#, &doing(actions))
        .preview("m")
}

fn lines_and_prints(builder: &ProjectBuilder) -> Vec<String> {
    let mut lines = log(&builder.check("60 ? finished(m)"));
    lines.retain(|line| line.contains(" line m ") || line.contains(" print "));
    lines
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    assert_eq!(lines_and_prints(&nagging()), lines_and_prints(&nagging()));
    assert_ne!(lines_and_prints(&nagging()), lines_and_prints(&nagging().seed(1)));
}

#[test]
fn other_actors_and_scenes_change_nothing() {
    let other = r#"Timer(id: "beat", seconds: 60), Dialogue(id: "nag", role: "abe", text: "Eh?", repeat: (1, 3))"#;
    let busier = nagging()
        .actor("abe", (9, 9), r#"routine: [Task(id: "roam", package: Sandbox(radius: 9))]"#)
        .quest("q", "starts_running: true")
        .scene("a", &["abe"], r#"quest: "q", begin_on_quest_start: true"#, &doing(other));
    assert_eq!(lines_and_prints(&nagging()), lines_and_prints(&busier));
}

#[test]
fn a_repeating_line_pauses_within_its_bounds() {
    let times = lines_and_prints(&nagging()).into_iter().filter(|line| line.contains("line"));
    let times: Vec<f64> =
        times.map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect();
    let gaps: Vec<_> =
        times.array_windows().map(|[a, b]| ((b - a) * 20.0).round() as u32).collect();
    assert!(gaps.iter().all(|gap| (40..=80).contains(gap)), "{gaps:?}");
    assert!(gaps.iter().any(|gap| *gap != gaps[0]));
}

/// In how many of 40 seeds a condition holds after 5 s, having been the same since the start.
fn steady_count(builder: &ProjectBuilder, condition: &str) -> usize {
    let holds = |seed: &u64| {
        let mut run = builder.clone().seed(*seed).check("");
        let at_first = run.ask(condition).expect("an answer").is_true();
        for _ in 0..100 {
            run.step();
            assert_eq!(run.ask(condition).expect("an answer").is_true(), at_first);
        }
        at_first
    };
    (0..40).filter(holds).count()
}

#[test]
fn chance_is_rolled_once_for_a_phase_for_a_choice_of_task_and_for_an_onlooker() {
    let phase = timed_with("one", 9.0, r#"ends: When("chance(50)")"#);
    let task = r#"routine: [Task(id: "nap", when: "chance(50)", package: Sleep())]"#;
    let builder =
        ProjectBuilder::new().actor("ann", (0, 0), task).scene("a", &[], "", &[phase]).preview("a");
    for condition in ["finished(a)", "asleep(ann)", "chance(50)"] {
        assert!((10..=30).contains(&steady_count(&builder, condition)), "{condition}");
    }
}

#[test]
fn chance_is_rolled_anew_at_each_entry_into_a_phase() {
    let phase = timed_with("one", 0.0, r#"start_if: "chance(25)", on_start: "n = n + 1""#);
    ProjectBuilder::new()
        .scene("a", &[], r#"repeat_while: "true""#, &[phase])
        .preview("a")
        .check("50 ? n > 200 and n < 300 and chance(100) and not chance(0)");
}
