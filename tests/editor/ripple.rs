//! Ripple, which keeps all unlocked tracks in step.

use egui::Key;

use crate::film::{self, BACK, THERE, TOAST, WALK, check_step, drag_by, select};

#[test]
fn the_later_clips_of_every_track_follow() {
    let (mut designer, _folder) = film::open();
    designer.click("Ripple");
    drag_by(&mut designer, &format!("End of {THERE}"), 50.0);
    let later = "lasts 210, turn 130, there 0..130, back 150..210, cheers 170..210";
    check_step(&mut designer, "Trim step", later);
    drag_by(&mut designer, &format!("Start of {WALK}"), 10.0);
    check_step(&mut designer, "Trim step", "cross 20..50, turn 70, back 90..150, cheers 110..150");
    drag_by(&mut designer, WALK, 10.0);
    check_step(&mut designer, "Move step", "cross 30..70, turn 90, back 110..170, cheers 130..170");
    designer.click("Fade in");
    designer.right_click("Fade in");
    designer.click("Scale in time ⏵");
    designer.click("150%");
    let scaled = "cross 30..70, turn 90, dawn 0..30, back 110..170, cheers 130..170";
    check_step(&mut designer, "Scale step", scaled);
    designer.click("Fade in");
    designer.press(Key::Delete);
    check_step(&mut designer, "Delete step", "cross 0..40, turn 60, back 80..140, cheers 100..140");
}

#[test]
fn a_locked_track_stays() {
    let (mut designer, _folder) = film::open();
    designer.click("Ripple");
    designer.click("Lock Subtitles");
    drag_by(&mut designer, &format!("End of {THERE}"), 10.0);
    check_step(&mut designer, "Trim step", "turn 90, there 0..90, back 110..170");
    drag_by(&mut designer, WALK, 10.0);
    check_step(&mut designer, "Move step", "cross 30..70, turn 90, back 110..170");
    designer.click("Fade in");
    designer.press(Key::Delete);
    check_step(&mut designer, "Delete step", "cross 0..40, turn 60, back 80..140");
}

#[test]
fn all_tracks_stop_where_one_camera_move_meets_another() {
    let (mut designer, _folder) = film::open();
    designer.click("Ripple");
    designer.click(WALK);
    designer.press(Key::Delete);
    check_step(&mut designer, "Delete step", "turn 60, back 80..140, cheers 100..140");
}

#[test]
fn what_begins_in_the_time_that_is_taken_out_begins_at_the_cut() {
    let (mut designer, _folder) = film::open();
    designer.click("Ripple");
    designer.click(BACK);
    designer.press(Key::Delete);
    check_step(&mut designer, "Delete step", "cheers 100..140");
}

#[test]
fn clips_that_are_trimmed_side_by_side_count_once() {
    let both = r#"Cutscene(duration_ticks: 200, name: "Both", timeline: [
        Camera(id: "there", at_ticks: 0, duration_ticks: 80, from: "inn.table", to: "inn.hearth"),
        Subtitle(id: "a", at_ticks: 10, duration_ticks: 60, text: "One"),
        Subtitle(id: "b", at_ticks: 140, duration_ticks: 20, text: "Last"),
    ])"#;
    let (mut designer, _folder) = film::open_with(&[(TOAST, both)]);
    designer.click("Ripple");
    for (by, outline) in [
        (20.0, "200: there 0..100, a 10..90, b 160..180"),
        (-20.0, "200: there 0..60, a 10..50, b 120..140"),
    ] {
        select(&mut designer, &[THERE, "One"]);
        drag_by(&mut designer, "End of One", by);
        assert_eq!(film::outline(&designer), outline);
        designer.undo();
    }
}
