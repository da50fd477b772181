//! The behaviour diff of scenes with choices.

use greenroom_rehearsal::compare;

use crate::builder::{ProjectBuilder, timed_with};
use crate::rehearsing_branches::choice;

/// What plays differently once `old` is replaced in a hub, whose `left` leads to a timed choice.
fn differences(old: &str, new: &str) -> Vec<String> {
    let phases = [
        choice(
            "hub",
            "",
            &[r#"left, next: Goto("inner")"#, r#"right, next: Goto("hub")"#, "bye, next: End"],
        ),
        choice("inner", "seconds: 4,", &[r#"pay, on_pick: "n = 5", next: End"#, "flee, next: End"]),
        timed_with("late", 2.0, "next: End"),
    ];
    let changed = phases.clone().map(|phase| phase.replace(old, new));
    assert_ne!(phases, changed);
    let [before, after] =
        [phases, changed].map(|it| ProjectBuilder::new().scene("s", &[], "", &it).project());
    let found = compare(&before, &after, &|_| Some(())).expect("nobody cancels it");
    found.iter().map(|difference| difference.summary()).collect()
}

#[test]
fn a_change_inside_a_branch_is_found_and_named_by_its_pick() {
    assert_eq!(differences("n = 5", "n = 6"), ["after “pay”, n ends as 6, not 5"]);
    assert_eq!(
        differences("seconds: 2", "seconds: 3"),
        ["after time is up, the scene is 1 s longer"]
    );
    assert_eq!(differences("n = 5", "n = 2 + 3"), [""; 0]);
}

#[test]
fn a_new_option_changes_its_choice_and_not_the_picks() {
    let found =
        differences(r#"Option(id: "flee""#, r#"Option(id: "beg", text: "beg"), Option(id: "flee""#);
    let [summary] = &found[..] else { panic!("{found:#?}") };
    assert!(summary.contains("only now: Choice: 1. pay  2. beg  3. flee"), "{summary}");
    assert!(!summary.contains("picks"), "{summary}");
}
