//! Winding a run back, acting in its past, stopping it at a breakpoint, and asking why.

use egui::{Key, Modifiers, Pos2};
use greenroom_model::units::Ticks;

use crate::designer::Designer;
use crate::inn;

fn now(designer: &Designer) -> Ticks {
    designer.harness.state().run().expect("there is a run").simulation().now()
}

/// On the transport's bar, which is 30 s long at first.
fn moment(designer: &Designer, seconds: f32) -> Pos2 {
    let bar = designer.rect("The run").shrink(6.0);
    bar.lerp_inside(egui::vec2(seconds / 30.0, 0.3))
}

pub fn play_to_the_end(designer: &mut Designer) {
    designer.click("Play this scene");
    designer.wait_until(|designer| designer.sees("Supper has ended"));
}

#[test]
fn scrubbing_shows_each_moment_as_it_was() {
    let (mut designer, _folder) = inn::open();
    (0..21).for_each(|_| designer.press(Key::Period));
    let look = |designer: &Designer| {
        (
            designer.rect("Actor Ben"),
            designer.description("Phase 1: Greet"),
            designer.description("Walks to Table"),
        )
    };
    let then = look(&designer);
    designer.press(Key::Space);
    designer.wait_until(|designer| designer.sees("Scene “Supper” has ended"));
    let end = now(&designer);

    designer.drag(moment(&designer, 2.5), moment(&designer, 1.0));
    assert_eq!((now(&designer), look(&designer)), (Ticks(20), then));
    designer.press(Key::Comma);
    assert_eq!(now(&designer), Ticks(19));
    designer.click("Ben: Soup.");
    assert_eq!(now(&designer), Ticks(30));
    designer.click_at(moment(&designer, 25.0));
    assert_eq!(now(&designer), end);
}

#[test]
fn acting_in_the_past_branches_and_an_edit_keeps_the_moment() {
    let (mut designer, _folder) = inn::open();
    play_to_the_end(&mut designer);
    designer.click_at(moment(&designer, 1.0));
    designer.double_click("Says Soup.");
    designer.enter(" Hot.");
    designer.wait_until(|designer| designer.sees("Ben: Soup. Hot."));
    assert_eq!(now(&designer), Ticks(20));

    designer.click("Variables");
    designer.fill_in("gold now", "9");
    designer.click("Transcript");
    assert!(!designer.sees("Ben: Soup. Hot."), "the old future is gone");
    designer.press(Key::Space);
    designer.wait_until(|designer| designer.sees("Ada: Thanks."));
}

#[test]
fn play_from_here_says_when_it_had_to_force_its_way() {
    let (mut designer, _folder) = inn::open();
    designer.right_click("Phase 2: Order");
    designer.click("Play from here");
    designer.wait_until(|designer| designer.sees("Ben: Soup."));
    assert!(designer.sees("Ada: Welcome.") && !designer.sees_part("forced"));
    designer.click("Phase 3: Pay");
    designer.press(Key::F5);
    designer.wait_until(|designer| {
        designer.sees_part(
            "The scene does not reach phase “Pay” by itself, so it was forced with gold = ",
        )
    });
    designer.find("Ada: Thanks.");
}

#[test]
fn play_pauses_at_a_phase_an_action_and_a_condition() {
    let (mut designer, _folder) = inn::open();
    for item in ["Says Welcome.", "Phase 2: Order"] {
        designer.click(item);
        designer.press(Key::F9);
    }
    designer.find("Play pauses at Order");
    designer.click("Breakpoints");
    designer.fill_in("Pause when this condition is true", "distance(ben, inn.table) < 3");
    designer.press(Key::Escape);
    designer.press(Key::Escape);
    for (point, tick) in
        [("Supper › Welcome", 0), ("distance(ben, inn.table) < 3", 15), ("Supper › Order", 30)]
    {
        designer.press(Key::Space);
        designer.wait_until(|designer| designer.sees(&format!("Paused at {point}")));
        assert_eq!(now(&designer), Ticks(tick));
    }
}

#[test]
fn why_answers_for_the_scene_and_for_what_is_selected() {
    let (mut designer, _folder) = inn::open();
    (0..11).for_each(|_| designer.press(Key::Period));
    assert!(designer.sees("1 s left"), "{:?}", designer.labels());
    designer.click("Actor Ada");
    designer.holding(Modifiers::COMMAND, |designer| designer.click("Actor Ben"));
    assert!(designer.sees_part("Ben and Ada"), "{:?}", designer.labels());

    play_to_the_end(&mut designer);
    designer.click("Phase 3: Pay");
    assert!(designer.sees("false, since gold is 2"), "{:?}", designer.labels());
}
