//! A ten-second cutscene from nothing, as a new user would make it.

use egui::{Key, Modifiers, vec2};

use crate::designer::Designer;
use crate::film::{self, at, drag_by, seek};

/// In a project whose map has an actor called `lead`, and a marker called `goal`.
pub fn make_a_cutscene(designer: &mut Designer, lead: &str, goal: &str) {
    designer.command("New cutscene");
    designer.enter("Arrival");
    designer.click("Add a role");
    designer.enter(lead);
    for tick in [0.5, 81.0] {
        designer.double_click_at(at(designer, tick, "Track Camera"));
    }
    designer.wait_until(|designer| designer.sees("Camera end Camera 3"));
    let end = designer.rect("Camera end Camera 3").center();
    designer.drag(end, end + vec2(-20.0, 50.0));
    designer.double_click_at(at(designer, 20.0, &format!("Track {lead}")));
    designer.enter(goal);
    designer.double_click_at(at(designer, 100.0, "Track Subtitles"));
    designer.enter("So this is the place.");
    for tick in [5.0, 190.0] {
        designer.double_click_at(at(designer, tick, "Track Fade"));
    }
}

#[test]
fn a_cutscene_is_made_cut_and_scripted() {
    let (mut designer, _folder) = crate::inn::open();
    make_a_cutscene(&mut designer, "Ben", "Table");
    let made = "200: walk_table 20..77, camera 0..80, fade_in 0..20, camera_2 80..160, so_this_is_the 100..130, fade_out 180..200";
    assert_eq!(film::outline(&designer), made);
    designer.find("No problems");

    drag_by(&mut designer, "End of So this is the place.", 20.0);
    seek(&mut designer, 125.0);
    designer.press(Key::S);
    assert!(
        film::outline(&designer).contains("so_this_is_the 100..125, so_this_is_the_2 125..150")
    );
    designer.undo();
    designer.undo();
    assert_eq!(film::outline(&designer), made);

    designer.click("Script");
    designer.click("Write a camera script");
    designer.click("Text of scripts/arrival.rhai");
    let mut rewrite = |body: &str, driver: &str| {
        designer.press_with(Modifiers::COMMAND, Key::A);
        designer.send(egui::Event::Paste(format!("fn camera(frame) {{\n{body}\n}}")));
        designer.wait_until(|designer| designer.sees_part(driver));
        designer.description("Picture")
    };
    assert!(
        rewrite("loop {}", "Camera: timeline, because the script failed. Line 2: it takes more")
            .contains("from 10.0 m")
    );
    assert!(
        rewrite("frame.pose.height = 3.0; frame.pose", "Camera: script arrival")
            .contains("from 3.0 m")
    );
    rewrite("if frame.tick < 9 { throw 1 }\nframe.pose", "1 warning");
    designer.click("1 warning");
    assert!(designer.sees_part("this camera script fails"));
    designer.undo();
    designer.find("Ruler");
}
