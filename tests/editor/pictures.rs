//! The shape of the Viewer's picture, and the exports of stills, storyboards and videos.

use std::fs;

use egui::Key;
use greenroom::editor::{Editor, Preferences};

use crate::designer::Designer;
use crate::film::{self, TOAST, TOAST_TEXT, seek};
use crate::inn;

fn has_exported(designer: &Designer) -> bool {
    designer.sees_part("Exported to") && !designer.sees("Cancel")
}

#[test]
fn a_still_has_the_playheads_moment_and_the_viewers_shape() {
    let (mut designer, folder) = film::open();
    designer.click("Aspect ratio and guides");
    designer.click("1:1");
    assert!((designer.rect("Picture").aspect_ratio() - 1.0).abs() < 0.01);
    let path = folder.path().join("still.png");
    designer.with_path("Export a still…", &path);
    designer.wait_until(has_exported);
    let black = image::open(&path).unwrap().into_rgb8();
    assert!(black.dimensions() == (720, 720) && black[(9, 9)].0 == [0; 3]);

    seek(&mut designer, 40.0);
    designer.with_path("Export a still…", &path);
    assert!(designer.sees("This file exists already."));
    designer.click("Replace");
    designer.wait_until(has_exported);
    assert_ne!(image::open(&path).unwrap().into_rgb8()[(9, 9)].0, [0; 3]);
}

#[test]
fn a_scene_gets_a_storyboard_after_a_bad_path_is_corrected() {
    let folder = inn::folder();
    let mut designer = Designer::opening(&folder.path().join(inn::SUPPER));
    let texts = designer.texts();
    designer.with_path("Export a storyboard…", &folder.path().join("nowhere/board.html"));
    designer.wait_until(|designer| designer.sees_part("there is no folder"));
    let path = folder.path().join("board.html");
    designer.fill_in("Path of the file", &path.display().to_string());
    designer.wait_until(has_exported);
    assert!(fs::read_to_string(path).unwrap().contains("<b>Ben</b>Soup."));
    assert_eq!(designer.texts(), texts);
}

#[test]
fn a_video_shows_its_progress_and_cancel_leaves_no_file() {
    let long = TOAST_TEXT.replace("duration_ticks: 200", "duration_ticks: 12000");
    let (mut designer, _folder) = film::open_with(&[(TOAST, &long)]);
    let out = tempfile::TempDir::new().unwrap();
    designer.with_path("Export a video…", &out.path().join("long.gif"));
    designer.press(Key::Enter);
    assert!(designer.sees("Progress of the export"));
    designer.click("Cancel");
    assert!(!designer.sees("Progress of the export") && designer.sees_part("export was cancelled"));

    // By the time that another export is done, the first has long seen that it was cancelled.
    designer.with_path("Export a storyboard…", &out.path().join("board.html"));
    designer.wait_until(has_exported);
    assert_eq!(out.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_viewers_shape_is_remembered() {
    let (folder, home) = (inn::folder(), tempfile::tempdir().unwrap());
    inn::write(folder.path(), TOAST, TOAST_TEXT);
    let open = || {
        let preferences = Preferences::load(home.path().join("preferences.ron"));
        let mut designer =
            Designer::at(Editor::open(&folder.path().join(TOAST), preferences).unwrap());
        designer.wait_until(|designer| designer.sees("Picture"));
        designer.settle();
        designer
    };
    let mut designer = open();
    designer.click("Aspect ratio and guides");
    designer.click("1:1");
    drop(designer);
    assert!((open().rect("Picture").aspect_ratio() - 1.0).abs() < 0.01);
}

/// A camera looks at Ada and Ben from the origin, and from two seconds on there is a shot of Ada.
fn open_with_ben_at(at: &str, walls: &str) -> (Designer, tempfile::TempDir) {
    let map = format!(
        r#"Map(walls: [{walls}],
        markers: [Marker(id: "table", at: (0, 0), pitch: 0), Marker(id: "hearth", at: (4, 4))],
        actors: [Actor(id: "ada", character: "local", at: (3, 0)), Actor(id: "ben", character: "local", at: {at})])"#
    );
    let film = r#"Cutscene(name: "Toast", duration_ticks: 200,
        cast: [Role(id: "host", actor: "ada"), Role(id: "guest", actor: "ben")],
        staging: [Shot(id: "s", at_ticks: 40, duration_ticks: 40, role: "host", angle: EyeLevel)],
        timeline: [Camera(id: "c", at_ticks: 0, duration_ticks: 40, from: "inn.table", to: "inn.table")])"#;
    film::open_with(&[("maps/inn.ron", &map), (TOAST, film)])
}

#[test]
fn a_name_does_not_show_through_a_nearer_head() {
    for (at, is_named) in [("(9, 0)", false), ("(9, 2)", true)] {
        let (designer, _folder) = open_with_ben_at(at, "");
        assert_eq!((designer.sees("Name: Ada"), designer.sees("Name: Ben")), (true, is_named));
    }
}

#[test]
fn a_warning_gives_its_moment_in_the_unit_that_the_user_prefers() {
    let (mut designer, _folder) =
        open_with_ben_at("(9, 2)", r#"Wall(id: "w", points: [(4, -3), (4, 3)])"#);
    designer.wait_until(|designer| designer.sees("1 warning"));
    designer.click("1 warning");
    assert!(designer.sees_part("hides Host at 2 s"));
    designer.click("Time…");
    designer.click("Frames, 24 a second");
    designer.wait_until(|designer| designer.sees_part("hides Host at 48 f"));
}
