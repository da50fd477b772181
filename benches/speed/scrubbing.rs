//! The fullest cutscene that the contract allows, with a camera script, scrubbed back and forth
//! with every clip in sight.

use std::collections::HashSet;

use egui::Event;

use crate::common::{Outcome, each};
use crate::table::Row;
use crate::window::{self, Window};

const ROLES: usize = 16;
const STEPS: usize = 256;
const TICKS_A_STEP: usize = 10;
const FRAMES: usize = 1200;
const SCRIPT: &str = "fn camera(frame) {
    let pose = frame.pose;
    for role in frame.cast.values() { pose.x += (role.x - pose.x) / 64.0; }
    pose
}";

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    each(count, |n| item(n) + ",\n")
}

fn map() -> String {
    let at = |n: usize| format!("at: ({}, {})", n % 8 * 2, n / 8);
    let markers = list(64, |n| format!(r#"Marker(id: "m{n}", {})"#, at(n)));
    let actors = list(ROLES, |n| format!(r#"Actor(id: "a{n}", character: "extra", {})"#, at(n)));
    format!("Map(markers: [{markers}], actors: [{actors}])")
}

fn cutscene() -> String {
    let cast = list(ROLES, |n| format!(r#"Role(id: "r{n}", actor: "a{n}")"#));
    let places = list(64, |n| format!(r#"Place(id: "p{n}", marker: "set.m{n}")"#));
    let staging = list(STEPS, |n| {
        let (at, role, place) = (n * TICKS_A_STEP, n % ROLES, n * 7 % 64);
        let head = format!(r#"id: "s{n}", at_ticks: {at}, role: "r{role}", duration_ticks: 100"#);
        match n % 5 {
            0 => format!(r#"Animate({head}, clip: "wave")"#),
            _ => format!(r#"Walk({head}, place: "p{place}")"#),
        }
    });
    let timeline = list(STEPS, |n| {
        let head = format!(r#"id: "v{n}", at_ticks: {}, duration_ticks: 30"#, n * TICKS_A_STEP);
        match n % 3 {
            0 => format!(r#"Camera({head}, from: "set.m{}", to: "set.m{}")"#, n % 64, (n + 3) % 64),
            1 => format!("Fade({head}, from_permille: 300, to_permille: 0)"),
            _ => format!(r#"Subtitle({head}, text: "Line {n} of many")"#),
        }
    });
    format!(
        r#"Cutscene(name: "Full", duration_ticks: {}, camera_script: "drift", cast: [{cast}],
        places: [{places}], staging: [{staging}], timeline: [{timeline}])"#,
        (STEPS + 10) * TICKS_A_STEP
    )
}

pub fn measure() -> Outcome<Vec<Row>> {
    let files = [
        ("greenroom.ron", r#"Project(format: 1, name: "Film")"#),
        ("characters/extra.ron", "Character()"),
        ("scripts/drift.rhai", SCRIPT),
        ("maps/set.ron", &map()),
        ("cutscenes/full.ron", &cutscene()),
    ];
    let mut window = Window::open(&files.map(|(path, text)| (path.into(), text.into())).into())?;
    // The screen is tall enough for all 21 tracks.
    window.screen.y = 1700.0;
    window.settle();
    let ruler = window.find("Ruler")?.shrink(2.0);
    let there_and_back = |frame: usize| {
        ruler.left_center().lerp(ruler.right_center(), (frame % 400).abs_diff(200) as f32 / 200.0)
    };
    window.button(ruler.center(), true);
    let frames: Vec<_> = (0..FRAMES)
        .map(|frame| window.frame(vec![Event::PointerMoved(there_and_back(frame))]))
        .collect();
    // The words on the screen include the playhead's time.
    let moments: HashSet<_> = frames.iter().map(|own| &own.words).collect();
    let scripted = frames.iter().filter(|own| own.shows("Camera: script drift")).count();
    assert!(moments.len() > 150, "only {} moments were seen", moments.len());
    assert_eq!(scripted, FRAMES);
    assert!(frames.iter().all(|own| own.shapes > 2 * STEPS));
    Ok(window::rows("Scrubbing 256 + 256 steps and 16 roles", &frames, 1.0).into())
}
