//! Takes and rehearsals: from a run to a test, and from a finding to a fixed scene.

use egui::{Key, Modifiers};

use crate::designer::Designer;
use crate::inn::{self, SUPPER, SUPPER_TEXT};

#[test]
fn a_run_becomes_a_take_that_an_edit_can_break() {
    let (mut designer, _folder) = inn::open();
    let take = "takes/supper_take.ron";
    designer.press(Key::Period);
    designer.command("Console");
    designer.enter("gold = 9");
    designer.click("Transcript");
    designer.click("Play");
    designer.wait_until(|designer| designer.sees("Scene “Supper” has ended"));
    designer.click("Save this run as a take");
    designer.click("Save take");
    designer.check_holds(
        take,
        r#"preview: "supper", seconds: 4.5, cues: [Cue(at: 0.05, run: "gold = 9")]"#,
    );
    designer.right_click("Ada: Thanks.");
    designer.click("Expect this in a take");
    designer.check_holds(take, r#"expect: [At(3, "speaking(ada) and not done(supper.thanks)")]"#);
    designer.wait_until(|designer| designer.sees("Supper take passes"));

    designer.click("Phase 3: Pay");
    designer.fill_in("Start if", "gold >= 10");
    designer.wait_until(|designer| designer.sees("Supper take fails"));
    designer.click("Open take Supper take");
    let failure = designer
        .labels()
        .into_iter()
        .find(|label| label.contains("the condition is false at 3 s, when"))
        .unwrap();
    assert!(!failure.contains("At("), "{failure}");
    designer.click(&failure);
    designer.wait_until(|designer| designer.sees("0:03.00") && designer.sees("Supper take"));
}

#[test]
fn ctrl_t_asks_for_a_name_and_a_take_that_expects_nothing_has_not_passed() {
    let (mut designer, _folder) = inn::open();
    designer.press(Key::Period);
    designer.press_with(Modifiers::COMMAND, Key::T);
    designer.enter("Ada can't pay");
    designer.check_holds("takes/ada_cant_pay.ron", r#"name: "Ada can't pay""#);
    designer.wait_until(|designer| designer.sees("Ada can't pay has no expectations"));
}

#[test]
fn a_take_fails_while_a_story_is_broken() {
    let folder = inn::folder();
    for (file, text) in [
        ("takes/calm.ron", r#"Take(seconds: 1, expect: [At(1, "true")])"#),
        ("story/talk.ron", "Story("),
    ] {
        let path = folder.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let mut designer = Designer::opening(folder.path());
    designer.wait_until(|designer| designer.sees("Calm fails"));
}

#[test]
fn a_finding_is_opened_explained_and_fixed() {
    let folder = inn::folder();
    let faulty = SUPPER_TEXT.replace(
        r#"id: "order","#,
        r#"id: "order", ends: When("distance(guest, inn.table) < 1"),"#,
    );
    inn::write(folder.path(), SUPPER, &faulty);
    let mut designer = Designer::opening(folder.path());
    designer.click("Rehearse");
    designer.wait_until(|designer| designer.sees("Open: Supper stalls in Order"));
    assert!(designer.sees_part("Greet was reached in"));
    designer.click("Coverage");
    assert!(!designer.sees_part("Greet was reached in"));

    designer.click("Open: Supper stalls in Order");
    designer.wait_until(|designer| {
        designer.sees("Supper stalls in Order fails") && designer.sees("The run")
    });
    assert!(designer.sees_part("false, since "), "{:?}", designer.labels());
    designer.click("Ends: Only when…");
    designer.click("When its actions finish, or when…");
    designer.wait_until(|designer| designer.sees("Supper stalls in Order passes"));
    designer.press_with(Modifiers::COMMAND, Key::R);
    designer.wait_until(|designer| designer.sees_part("runs found no problems"));
}

#[test]
fn a_warning_is_shown_and_is_no_problem() {
    let folder = inn::folder();
    let scene = r#"Scene(on_begin: "complex_scene(true)", cast: [Role(id: "guest", actor: "ada")], phases: [
        Phase(id: "toast", on_complete: "complex_scene(false)", actions: [Timer(id: "t", seconds: 1)])])"#;
    inn::write(folder.path(), inn::EMPTY, scene);
    let mut designer = Designer::opening(&folder.path().join(inn::EMPTY));
    designer.click("Rehearse");
    designer.wait_until(|designer| designer.sees_part("found no problems, with 1 warning"));
    assert!(designer.sees_part("complex_scene stays on") && !designer.sees_part("`"));
}

#[test]
fn coverage_says_when_the_project_has_been_edited_since() {
    let folder = inn::folder();
    let mut designer = Designer::opening(folder.path());
    designer.click("Rehearse");
    designer.wait_until(|designer| designer.sees_part("Greet was reached in"));
    assert!(!designer.sees_part("before the latest edits"));
    designer.click("Phase 3: Pay");
    designer.fill_in("Start if", "gold >= 10");
    assert!(designer.sees_part("runs, before the latest edits") && designer.sees("Out of date"));
}

#[test]
fn a_rehearsal_can_be_cancelled() {
    let folder = inn::folder();
    let endless =
        r#"Scene(phases: [Phase(id: "vigil", actions: [Timer(id: "long", seconds: 3000)])])"#;
    inn::write(folder.path(), inn::EMPTY, endless);
    let mut designer = Designer::opening(&folder.path().join(inn::EMPTY));
    designer.click("Rehearse");
    designer.click("Cancel");
    assert!(designer.sees_part("A rehearsal plays a scene hundreds of times"));
}
