//! First cuts, shots, easing, and the timeline's time.

use egui::{Key, vec2};

use crate::film::{self, CHEERS, THERE, TOAST, TOAST_TEXT, WALK, check_step, seek};
use crate::inn;

const CUT: &str = "cutscenes/supper_cut.ron";

#[test]
fn a_first_cut_is_one_step_and_its_shots_change_on_their_clips() {
    let (mut designer, _folder) = inn::open();
    let before = designer.texts();
    designer.command("Make a first cut");
    designer.wait_until(|designer| designer.sees("Ruler") && designer.sees("Picture"));
    designer.check_holds(CUT, r#"key: "supper.welcome""#);
    designer.right_click("Wide on Host");
    designer.click("Over the shoulder");
    designer.right_click("Host over the shoulder of Guest");
    designer.click("Shot of ⏵");
    designer.click("Guest");
    designer.find("Guest over the shoulder of Host");
    (0..3).for_each(|_| designer.undo());
    assert_eq!(designer.texts(), before);
}

#[test]
fn a_scene_is_watched_as_a_first_cut_with_nothing_saved() {
    let (mut designer, _folder) = inn::open();
    let before = designer.texts();
    designer.command("Watch a first cut");
    designer.wait_until(|designer| designer.sees("“Ada: Welcome.”"));
    designer.press(Key::Space);
    let bar = designer.rect("The first cut");
    designer.click_at(bar.left_top() + vec2(0.5, 4.0));
    assert!(designer.description("Picture").starts_with("0:00.0"));
    designer.command("Stop");
    assert!(!designer.sees("Picture") && designer.texts() == before);

    designer.go_to("Empty");
    for command in ["Watch a first cut", "Make a first cut"] {
        designer.command(command);
        designer.wait_until(|designer| designer.sees_part("nobody speaks when “Empty” is played"));
    }
    assert!(!designer.sees("Picture") && designer.texts() == before);
}

#[test]
fn time_is_inserted_and_removed_in_the_unit_that_the_user_prefers() {
    let (mut designer, _folder) = film::open();
    seek(&mut designer, 90.0);
    designer.click("Time…");
    designer.click("Insert at the playhead");
    check_step(&mut designer, "Insert time", "lasts 220, back 120..180, cheers 140..180");
    designer.click("Time…");
    designer.click("Frames, 24 a second");
    assert_eq!(designer.find("Playhead").value().unwrap(), "108 f");
    assert_eq!(designer.description(CHEERS), "144 f to 192 f");
    designer.click("Time…");
    designer.fill_in("Amount of time", "12");
    designer.click("Remove after the playhead");
    check_step(&mut designer, "Remove time", "lasts 190, back 90..150, cheers 110..150");
    designer.click(CHEERS);
    designer.fill_in("At", "168");
    designer.check_holds(TOAST, r#"id: "cheers", at_ticks: 140"#);
}

#[test]
fn a_handle_of_the_easing_is_dragged_in_one_step() {
    let (mut designer, _folder) = film::open();
    designer.click(THERE);
    let handle = designer.rect("Start of the easing").center();
    designer.drag(handle, handle + vec2(0.0, 20.0));
    assert!(designer.rect("Start of the easing").center().distance(handle + vec2(0.0, 20.0)) < 3.0);
    designer.check_holds(TOAST, "easing_curve: (");
    designer.check_undo("Change easing", TOAST, TOAST_TEXT);
}

#[test]
fn a_walk_through_a_wall_warns_until_it_goes_round() {
    let map = r#"Map(walls: [Wall(id: "bar", points: [(2, -1), (2, 1)])],
        markers: [Marker(id: "table", at: (4, 0)), Marker(id: "hearth", at: (4, 4))],
        actors: [Actor(id: "ada", character: "local", at: (0, 4)), Actor(id: "ben", character: "local", at: (0, 0))])"#;
    let (mut designer, _folder) = film::open_with(&[("maps/inn.ron", map)]);
    designer.wait_until(|designer| designer.sees("1 warning"));
    designer.click(WALK);
    assert!(designer.sees_part("passes through a wall"));
    designer.click("Around walls");
    designer.wait_until(|designer| designer.sees("No problems"));
}
