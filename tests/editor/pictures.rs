//! The shape of the Viewer's picture, and the exports of stills, storyboards and videos.

use std::fs;

use egui::Key;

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
    designer.wait_until(|designer| designer.sees_part("nowhere does not exist"));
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
    assert!(!designer.sees("Progress of the export"));

    // By the time that another export is done, the first has long seen that it was cancelled.
    designer.with_path("Export a storyboard…", &out.path().join("board.html"));
    designer.wait_until(has_exported);
    assert_eq!(out.path().read_dir().unwrap().count(), 1);
}
