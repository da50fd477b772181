//! The timeline's gestures. Each is one undo step, which brings back the same bytes.

use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::designer::Designer;
use crate::film::{
    self, BACK, CHEERS, THERE, TOAST, TOAST_TEXT, WALK, at, check_step, drag_by, seek, select,
};

#[test]
fn clips_move_alone_together_and_to_another_role() {
    let (mut designer, _folder) = film::open();
    drag_by(&mut designer, WALK, 10.0);
    check_step(&mut designer, "Move step", "cross 30..70");
    drag_by(&mut designer, "Face Host", 10.0);
    check_step(&mut designer, "Move step", "turn 90");

    // The earliest stops them all at the start.
    select(&mut designer, &[WALK, CHEERS]);
    drag_by(&mut designer, CHEERS, -50.0);
    check_step(&mut designer, "Move 2 items", "cross 0..40, cheers 100..140");

    designer.drag(designer.rect(WALK).center(), at(&designer, 40.0, "Track Host"));
    designer.check_holds(TOAST, r#"duration_ticks: 40, role: "host", place"#);
    check_step(&mut designer, "Move step", "");

    designer.carry(designer.rect(WALK).center(), at(&designer, 90.0, WALK));
    designer.press(Key::Escape);
    designer.button(at(&designer, 90.0, WALK), PointerButton::Primary, false);
    assert_eq!(designer.text_of(TOAST), TOAST_TEXT);
}

#[test]
fn a_clip_tells_its_times_when_the_pointer_rests_on_it() {
    let (mut designer, _folder) = film::open();
    designer.harness.hover_at(designer.rect(WALK).center());
    designer.wait(1.5);
    designer.find("Walk to Seat (Table)\n1 s to 3 s");
}

#[test]
fn edges_snap_to_clips_and_the_playhead_unless_that_is_off() {
    let (mut designer, _folder) = film::open();
    drag_by(&mut designer, CHEERS, -19.0);
    check_step(&mut designer, "Move step", "cheers 100..140");
    seek(&mut designer, 171.0);
    drag_by(&mut designer, &format!("End of {CHEERS}"), 10.0);
    check_step(&mut designer, "Trim step", "cheers 120..171");
    designer.click("Snap");
    drag_by(&mut designer, CHEERS, -19.0);
    check_step(&mut designer, "Move step", "cheers 101..141");
}

#[test]
fn camera_moves_never_come_to_lie_on_one_another() {
    let (mut designer, _folder) = film::open();
    drag_by(&mut designer, BACK, -50.0);
    designer.find("One camera move cannot lie on another.");
    assert_eq!(designer.text_of(TOAST), TOAST_TEXT);
    drag_by(&mut designer, &format!("End of {THERE}"), 50.0);
    check_step(&mut designer, "Trim step", "there 0..100");
    designer.click(THERE);
    designer.press_with(Modifiers::COMMAND, Key::D);
    check_step(&mut designer, "Duplicate step", "lasts 240, there_2 160..240");
}

#[test]
fn many_clips_are_trimmed_and_scaled_as_one() {
    let (mut designer, _folder) = film::open();
    select(&mut designer, &[WALK, CHEERS]);
    drag_by(&mut designer, &format!("Start of {WALK}"), 10.0);
    check_step(&mut designer, "Trim 2 items", "cross 30..60, cheers 130..160");
    drag_by(&mut designer, &format!("End of {WALK}"), -70.0);
    assert!(film::outline(&designer).contains("cross 20..21"));
    designer.undo();

    // A box from beyond the end, over every track.
    designer.drag(at(&designer, 205.0, "Track Camera"), at(&designer, 5.0, "Face Host"));
    drag_by(&mut designer, "End of the selection", -80.0);
    check_step(
        &mut designer,
        "Scale 6 items",
        "cross 10..30, turn 40, dawn 0..10, there 0..40, back 50..80, cheers 60..80",
    );
    designer.right_click(WALK);
    designer.click("Scale in time ⏵");
    designer.click("150%");
    check_step(&mut designer, "Scale step", "cross 20..80");
}

#[test]
fn a_split_changes_nothing_that_is_seen() {
    let (mut designer, _folder) = film::open();
    let pictures = |designer: &mut Designer| {
        [5.0, 15.0, 25.0, 45.0, 70.0].map(|tick| {
            seek(designer, tick);
            designer.description("Picture")
        })
    };
    let (before, texts) = (pictures(&mut designer), designer.texts());
    for tick in [10.0, 30.0] {
        designer.click_at(at(&designer, 190.0, "Track Camera"));
        seek(&mut designer, tick);
        designer.press(Key::S);
    }
    assert_eq!(
        film::outline(&designer),
        "200: cross 20..30, cross_2 30..60, turn 80, dawn 0..10, dawn_2 10..20, there 0..10, \
         there_2 10..30, there_3 30..80, back 100..160, cheers 120..160"
    );
    designer
        .check_holds("maps/inn.ron", r#"Marker(id: "on_the_way", at: (1, 0), for_cutscene: true)"#);
    designer.wait_until(|designer| designer.sees("Place On the way"));
    assert_eq!(pictures(&mut designer), before);
    designer.find("No problems");
    designer.undo();
    designer.undo();
    assert_eq!(designer.texts(), texts);

    designer.click(CHEERS);
    designer.press(Key::S);
    designer.find("To split a clip, put the playhead inside it.");
}

#[test]
fn no_change_of_duration_drops_a_clip() {
    let (mut designer, _folder) = film::open();
    drag_by(&mut designer, "End of the cutscene", -120.0);
    check_step(&mut designer, "Change duration", "lasts 160");
    designer.fill_in("Duration", "2");
    assert!(designer.sees_part("The last clip ends at 0:08.00"));
    check_step(&mut designer, "Change duration", "lasts 160");
    drag_by(&mut designer, CHEERS, 50.0);
    check_step(&mut designer, "Move step", "lasts 210, cheers 170..210");

    designer.click("Open cutscene Toast");
    designer.fill_in("Lasts", "5.5");
    designer.find("2 errors");
    designer.click("Clips run past the end: extend the cutscene");
    designer.find("No problems");
}

#[test]
fn a_locked_track_cannot_be_touched() {
    let (mut designer, _folder) = film::open();
    designer.click(THERE);
    designer.click("Lock Camera");
    drag_by(&mut designer, BACK, 20.0);
    designer.press_with(Modifiers::COMMAND, Key::A);
    designer.press(Key::Delete);
    assert_eq!(film::outline(&designer), "200: there 0..80, back 100..160");
    seek(&mut designer, 40.0);
    designer.press(Key::S);
    designer.click("Unlock Camera");
    designer.press(Key::S);
    assert_eq!(film::outline(&designer), "200: there 0..40, there_2 40..80, back 100..160");
}

#[test]
fn a_track_is_still_locked_when_its_timeline_is_opened_again() {
    let (mut designer, _folder) = film::open();
    designer.click("Lock Camera");
    designer.click(THERE);
    designer.command("Close this view");
    assert!(!designer.sees("Unlock Camera"));
    designer.go_to("Toast");
    designer.find("Unlock Camera");
}

#[test]
fn clips_are_pasted_at_the_playhead_and_retimed_by_keys() {
    let (mut designer, _folder) = film::open();
    select(&mut designer, &[WALK, "Face Host"]);
    designer.send(Event::Copy);
    seek(&mut designer, 110.0);
    designer.paste();
    check_step(&mut designer, "Paste", "cross_2 110..150, turn_2 170");

    designer.click(WALK);
    (0..3).for_each(|_| designer.press_with(Modifiers::ALT, Key::ArrowRight));
    check_step(&mut designer, "Move step", "cross 23..63");
    designer.press_with(Modifiers::ALT | Modifiers::SHIFT, Key::ArrowLeft);
    check_step(&mut designer, "Trim step", "cross 20..59");
}

#[test]
fn each_track_adds_its_own_kinds_and_they_work_at_once() {
    let (mut designer, _folder) = film::open();
    seek(&mut designer, 90.0);
    for (track, entry, answer, step, added) in [
        ("Camera", "Camera move", "", "Add camera", "camera 90..100"),
        ("Shots", "Shot of…", "Guest", "Add shot", "shot_of_guest 90..130"),
        ("Fade", "Fade out", "", "Add fade", "fade_out 90..110"),
        ("Subtitles", "Subtitle…", "To us all.", "Add subtitle", "to_us_all 90..120"),
        ("Events", "Signal…", "clink", "Add signal", "clink 90"),
        ("Host", "Walk to…", "Hearth", "Add walk", "walk_hearth 90..147"),
        ("Host", "Put at…", "By the door", "Place role", "put_by_the_door 90"),
        ("Host", "Face…", "Guest", "Turn role", "face_guest 90"),
        ("Host", "Animate…", "bow", "Add animation", "bow 90..130"),
        ("Host", "Hide", "", "Hide role", "hide_host 90"),
    ] {
        designer.click(&format!("Add to {track}"));
        designer.click(entry);
        if !answer.is_empty() {
            designer.enter(answer);
        }
        designer.find("No problems");
        check_step(&mut designer, step, added);
    }
}

#[test]
fn a_subtitle_is_typed_in_place_and_warns_when_it_is_too_fast() {
    let (mut designer, _folder) = film::open();
    designer.double_click(CHEERS);
    designer.enter(" To the harvest, the house, and all who sit in it.");
    designer.find("1 warning");
    assert!(designer.sees_part("too fast to read: it shows for 2 s, and needs 2.85 s"));
    check_step(&mut designer, "Change text", "");
}

#[test]
fn a_role_is_reordered_and_takes_its_clips_when_it_goes() {
    let (mut designer, _folder) = film::open();
    let handle = |designer: &Designer, role| designer.rect(role).left_center() + vec2(20.0, 0.0);
    designer
        .drag(handle(&designer, "Role Guest"), handle(&designer, "Role Host") - vec2(0.0, 10.0));
    designer.check_holds(TOAST, r#"cast: [Role(id: "guest""#);
    check_step(&mut designer, "Move role", "");
    designer.click_at(handle(&designer, "Role Guest"));
    designer.press(Key::Delete);
    designer.click("Delete anyway");
    assert_eq!(
        film::outline(&designer),
        "200: dawn 0..20, there 0..80, back 100..160, cheers 120..160"
    );
    designer.find("No problems");
}

#[test]
fn it_zooms_from_one_tick_to_an_hour() {
    let (mut designer, _folder) = film::open();
    designer.harness.hover_at(at(&designer, 100.5, "Track Events"));
    let mut zoomed = |factor| {
        designer.send(Event::Zoom(factor));
        designer.description("Ruler")
    };
    assert_eq!(zoomed(1e6), "0:05.00 to 0:05.05");
    assert_eq!(zoomed(1e-9), "0:00.00 to 63:31.95");
    designer.click("Show the whole cutscene");
    designer.click(CHEERS);
    designer.press(Key::F);
    assert_eq!(designer.description("Ruler"), "0:05.95 to 0:08.10");
}

#[test]
fn the_inspector_takes_seconds_and_percent_for_ticks_and_permille() {
    let (mut designer, _folder) = film::open();
    designer.click("Fade in");
    let shown = ["Lasts", "From"].map(|label| designer.find(label).value().unwrap());
    assert_eq!(shown, ["1 s", "100%"]);
    designer.fill_in("Lasts", "1.52");
    designer.fill_in("From", "62.5");
    designer.check_holds(TOAST, "duration_ticks: 30, from_permille: 625,");
}
