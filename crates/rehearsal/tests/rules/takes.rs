//! How a take's expectations are checked.

use greenroom_model::FileKind;
use greenroom_model::units::Ticks;
use greenroom_rehearsal::TakeRun;

use crate::builder::ProjectBuilder;

/// The failures of a take of 3 s, in which `n` is 1 from 1 s to 2 s.
fn failures(expect: &str, end: Option<Ticks>) -> Vec<String> {
    let take = format!(
        r#"Take(seconds: 3, expect: [{expect}],
            cues: [Cue(at: 2, run: "n = 0"), Cue(at: 1, run: "n = 5"), Cue(at: 1, run: "n = 1")])"#
    );
    let project = ProjectBuilder::new().file("takes/t.ron", &take).project();
    let file = project.file_with_id(FileKind::Take, "t").expect("it was added");
    let shorten = |_: &mut _, own: &mut Ticks| *own = end.unwrap_or(*own);
    let mut take = TakeRun::new(&project, file, shorten).expect("the take has no errors");
    take.play_to_the_end();
    take.failures().iter().map(ToString::to_string).collect()
}

#[test]
fn expectations_are_checked_at_the_end_of_a_tick() {
    let met = r#"At(0.95, "n == 0"), At(1, "n == 1"), At(3, "n == 0"), By(1, "n == 1"),
        By(3, "n == 1"), Always("n < 2"), Never("n == 5")"#;
    assert_eq!(failures(met, None), [""; 0]);
}

#[test]
fn each_unmet_expectation_fails_once_with_its_time() {
    let unmet = r#"At(2, "n == 1"), By(0.95, "n == 1"), Always("n == 0"), Never("n == 1"), At(0, "1 / n > 0")"#;
    assert_eq!(
        failures(unmet, None),
        [
            r#"At(0, "1 / n > 0"): error at 0 s: a number was divided by zero"#,
            r#"By(0.95, "n == 1"): the condition has not come true by 0.95 s, when n is 0"#,
            r#"Always("n == 0"): the condition is false at 1 s, when n is 1"#,
            r#"Never("n == 1"): the condition is true at 1 s, when n is 1"#,
            r#"At(2, "n == 1"): the condition is false at 2 s, when n is 0"#,
        ]
    );
}

#[test]
fn a_failure_says_where_the_actors_are() {
    assert_eq!(
        failures(r#"At(1, "distance(ann, hut.bed) < 1 or distance(ann, bob) < n")"#, None),
        [
            r#"At(1, "distance(ann, hut.bed) < 1 or distance(ann, bob) < n"): the condition is false at 1 s, when Ann is on another map and Ann is 3 m from Bob and n is 1"#
        ]
    );
}

#[test]
fn a_take_that_is_cut_short_is_not_checked_on_what_was_not_yet_due() {
    assert_eq!(failures(r#"At(2, "n == 7"), By(2, "n == 1")"#, Some(Ticks(10))), [""; 0]);
}
