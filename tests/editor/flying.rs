//! Flying the camera in the Viewer, and setting keys from it.

use egui::{Key, vec2};
use greenroom_director::cutscene::{CameraPose, CutsceneSampler};

use crate::designer::Designer;
use crate::film::{self, TOAST, TOAST_TEXT, outline, seek};

fn view_at(designer: &Designer, tick: f64) -> CameraPose {
    let sampler = CutsceneSampler::new(designer.project(), "toast", None).expect("it links");
    sampler.frame(tick).camera.view
}

/// Tilts the camera up and turns it to the right. Returns what the picture then shows.
fn look_around(designer: &mut Designer) -> String {
    let picture = designer.rect("Picture");
    designer.drag(picture.center(), picture.center() + vec2(0.2, -0.4) * picture.height());
    designer.description("Picture")
}

fn set_key_at(designer: &mut Designer, tick: f32, button: &str) {
    seek(designer, tick);
    let flown = look_around(designer);
    let place = |description: &str| description.rsplit_once(',').map(|(place, _)| place.to_owned());
    designer.click(button);
    designer.wait_until(|designer| place(&designer.description("Picture")) == place(&flown));
    assert!(!designer.sees(button) && view_at(designer, tick.into()).pitch.0 < 85.0);
}

#[test]
fn flying_changes_nothing_and_escape_gives_the_camera_back() {
    let (mut designer, _folder) = film::open();
    seek(&mut designer, 40.0);
    let before = designer.description("Picture");
    designer.click("Fly");
    let shown = |designer: &Designer| {
        let figures = designer.labels().into_iter().find(|label| label.ends_with(" m up"));
        (designer.description("Picture"), figures)
    };
    for key in [Key::S, Key::D, Key::ArrowUp, Key::X] {
        let earlier = shown(&designer);
        (0..4).for_each(|_| designer.press(key));
        assert_ne!(shown(&designer), earlier, "{key:?} did nothing");
    }
    assert_eq!(designer.text_of(TOAST), TOAST_TEXT, "S splits no clip");
    designer.press(Key::Escape);
    assert!(designer.description("Picture") == before && !designer.sees("Set key"));
}

#[test]
fn a_key_within_a_move_splits_it_in_one_step() {
    let (mut designer, _folder) = film::open();
    let (map, ends) =
        (designer.text_of("maps/inn.ron"), [0.0, 80.0].map(|tick| view_at(&designer, tick)));
    set_key_at(&mut designer, 40.0, "Set key");
    assert_eq!([0.0, 80.0].map(|tick| view_at(&designer, tick)), ends);
    assert!(view_at(&designer, 39.99).eye.distance(view_at(&designer, 40.0).eye) < 0.01);
    assert!(outline(&designer).contains("there 0..40") && outline(&designer).contains(" 40..80"));
    assert_eq!(designer.text_of("maps/inn.ron").matches("for_cutscene").count(), 1);
    designer.check_undo("Set camera key", TOAST, TOAST_TEXT);
    assert_eq!(designer.text_of("maps/inn.ron"), map);
}

#[test]
fn a_key_at_an_end_or_in_a_gap_leaves_no_jump_and_no_spare_marker() {
    let (mut designer, _folder) = film::open();
    let clips = outline(&designer);
    set_key_at(&mut designer, 80.0, "Set key");
    set_key_at(&mut designer, 80.0, "Set key");
    assert_eq!((view_at(&designer, 100.0), outline(&designer)), (view_at(&designer, 80.0), clips));
    assert_eq!(designer.text_of("maps/inn.ron").matches("for_cutscene").count(), 1);
    designer.check_holds("maps/inn.ron", r#"Marker(id: "hearth", at: (4, 4))"#);
    set_key_at(&mut designer, 90.0, "Set key");
    assert!(
        outline(&designer).contains(" 80..90")
            && view_at(&designer, 100.0) == view_at(&designer, 90.0)
    );
}

#[test]
fn the_first_key_holds_the_camera_and_the_second_moves_it() {
    let (mut designer, _folder) =
        film::open_with(&[(TOAST, r#"Cutscene(name: "Toast", duration_ticks: 200)"#)]);
    set_key_at(&mut designer, 0.0, "Set key");
    let first = view_at(&designer, 0.0);
    set_key_at(&mut designer, 60.0, "Set key");
    assert!(view_at(&designer, 0.0) == first && view_at(&designer, 60.0) != first);
    assert_eq!(view_at(&designer, 200.0), view_at(&designer, 60.0));
}

#[test]
fn a_key_replaces_the_shot_that_would_hide_it_unless_a_track_is_locked() {
    let shot = r#"staging: [Shot(id: "near", at_ticks: 160, duration_ticks: 40, role: "host"),"#;
    let (mut designer, _folder) =
        film::open_with(&[(TOAST, &TOAST_TEXT.replace("staging: [", shot))]);
    designer.click("Lock Camera");
    seek(&mut designer, 170.0);
    look_around(&mut designer);
    designer.press(Key::K);
    assert!(
        designer.sees_part("The Camera track is locked") && outline(&designer).contains("near")
    );
    designer.click("Unlock Camera");
    set_key_at(&mut designer, 170.0, "Replace shot");
    assert!(!outline(&designer).contains("near") && outline(&designer).contains(" 160..200"));
}
