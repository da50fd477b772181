//! Watching a cutscene: the playhead, the viewer, the map and the camera script.

use egui::{Key, Modifiers, PointerButton};

use crate::designer::Designer;
use crate::film::{self, TOAST, TOAST_TEXT, at, seek};
use crate::inn;

fn clock(designer: &Designer) -> String {
    designer.description("Picture").split(',').next().unwrap_or_default().to_owned()
}

#[test]
fn scrubbing_either_way_shows_what_playing_shows() {
    let (mut designer, _folder) = film::open();
    assert_eq!(designer.description("Picture"), "0:00.00, over 4.0, 0.0 from 10.0 m, 100% black");
    designer.press(Key::Space);
    designer.wait_until(|designer| designer.sees("“Ada: Cheers!”"));
    designer.press(Key::Space);
    let (played, tick) =
        (designer.description("Picture"), designer.find("Playhead").value().unwrap());
    let tick = tick.trim_end_matches(" s").parse::<f32>().unwrap() * 20.0;

    designer.carry(at(&designer, 190.0, "Ruler"), at(&designer, 10.0, "Ruler"));
    designer.settle();
    assert_eq!(designer.description("Picture"), "0:00.50, over 4.0, 0.5 from 10.0 m, 50% black");
    assert!(!designer.sees("“Ada: Cheers!”"));
    designer.button(at(&designer, tick, "Ruler"), PointerButton::Primary, false);
    designer.settle();
    assert_eq!(designer.description("Picture"), played);
    assert_eq!(designer.text_of(TOAST), TOAST_TEXT);
}

#[test]
fn the_transport_steps_loops_and_stops_at_the_end() {
    let (mut designer, _folder) = film::open();
    seek(&mut designer, 40.0);
    designer.press(Key::Comma);
    assert_eq!(clock(&designer), "0:01.95");
    designer.press(Key::Period);
    designer.press(Key::I);
    seek(&mut designer, 50.0);
    designer.press(Key::O);
    designer.press(Key::Space);
    for _ in 0..25 {
        designer.frame([]);
        assert!(("0:02.00".."0:02.50").contains(&clock(&designer).as_str()));
    }
    designer.press_with(Modifiers::SHIFT, Key::Space);
    assert_eq!(clock(&designer), "0:02.00");

    film::drag_by(&mut designer, "Start of the loop", -10.0);
    designer.press_with(Modifiers::SHIFT, Key::Space);
    assert_eq!(clock(&designer), "0:01.50");
    designer.command("Clear the loop");
    seek(&mut designer, 190.0);
    designer.press(Key::Space);
    designer.wait(1.0);
    assert!(clock(&designer) == "0:10.00" && !designer.sees("Pause"));
}

#[test]
fn a_muted_track_is_left_out_of_the_picture_alone() {
    let (mut designer, _folder) = film::open();
    designer.click("Mute Fade");
    designer.wait_until(|designer| designer.description("Picture").ends_with(" 0% black"));
    assert_eq!(designer.text_of(TOAST), TOAST_TEXT);
    designer.click("Unmute Fade");
    designer.wait_until(|designer| designer.description("Picture").ends_with("100% black"));
}

#[test]
fn a_run_shows_its_cutscene_and_the_timeline_follows_it() {
    let folder = inn::folder();
    inn::write(folder.path(), TOAST, TOAST_TEXT);
    let scene =
        r#"Scene(phases: [Phase(id: "film", actions: [Cutscene(id: "show", cutscene: "toast")])])"#;
    inn::write(folder.path(), inn::EMPTY, scene);
    let mut designer = Designer::opening(&folder.path().join(inn::EMPTY));
    designer.click("Open map Inn");
    designer.click("Play scene Empty");
    designer.click("Open map Inn");
    designer.wait_until(|designer| designer.sees("Picture") && clock(designer).starts_with("0:02"));
    designer.press(Key::Space);
    let moment = clock(&designer);
    designer.click("Open cutscene Toast");
    assert_eq!(clock(&designer), moment);

    seek(&mut designer, 10.0);
    designer.wait_until(|designer| designer.sees("Picture") && clock(designer) == "0:00.50");
    assert!(designer.harness.state().run().is_none());
}

#[test]
fn a_timeline_is_not_covered_by_its_viewer_or_map_wherever_things_are_docked() {
    for tab in ["Problems", "Inn"] {
        let (mut designer, _folder) = film::open();
        designer.click("Open scene Supper");
        let board = designer.rect("Says Soup.").center();
        designer.drag(designer.rect(tab).center(), designer.rect("Toast").center());
        assert!(designer.rect(tab).top() < board.y, "{tab} is not among the boards");
        designer.click("Open cutscene Toast");
        designer.wait_until(|designer| designer.sees("Picture"));
        designer.settle();
        assert!(designer.sees("Ruler") && designer.sees("Picture"), "with {tab}");
    }
}

#[test]
fn the_viewer_has_the_window_to_itself_and_goes_on_playing() {
    for clicked in ["Picture", "Viewer"] {
        let (mut designer, _folder) = film::open();
        let small = designer.rect("Picture");
        designer.click(clicked);
        designer.press_with(Modifiers::SHIFT, Key::F11);
        assert!(!designer.sees("Ruler"), "after a click on {clicked}");
        assert!(designer.rect("Picture").width() > 2.0 * small.width());
        designer.press(Key::Period);
        assert_eq!(clock(&designer), "0:00.05");
        designer.press_with(Modifiers::SHIFT, Key::F11);
        assert!(designer.sees("Ruler") && designer.rect("Picture") == small);
    }
}

#[test]
fn a_map_that_has_the_window_keeps_the_handles_of_its_cutscene() {
    let (mut designer, _folder) = film::open();
    designer.click("Marker Hearth");
    designer.press_with(Modifiers::SHIFT, Key::F11);
    assert!(!designer.sees("Ruler") && designer.sees("Camera end Hearth"));
}
