//! The fullest cutscene that the contract allows, with a camera script, scrubbed back and forth
//! with every clip in sight.

use std::collections::HashSet;
use std::time::Duration;

use egui::{Event, Modifiers, PointerButton, pos2};

use crate::{Outcome, Window, report};

const ROLES: usize = 16;
const STEPS: usize = 256;
const TICKS_A_STEP: usize = 10;
const FRAMES: usize = 1200;
/// Where the ruler lies on the benchmark's screen.
const RULER: (f32, f32, f32) = (420.0, 1200.0, 130.0);
const SCRIPT: &str = "fn camera(frame) {
    let pose = frame.pose;
    for role in frame.cast.values() { pose.x += (role.x - pose.x) / 64.0; }
    pose
}";

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",\n")
}

fn map() -> String {
    let at = |n: usize| format!("at: ({}, {})", n % 8 * 2, n / 8);
    let markers = each(64, |n| format!(r#"Marker(id: "m{n}", {})"#, at(n)));
    let actors = each(ROLES, |n| format!(r#"Actor(id: "a{n}", character: "extra", {})"#, at(n)));
    format!("Map(markers: [{markers}], actors: [{actors}])")
}

fn cutscene() -> String {
    let cast = each(ROLES, |n| format!(r#"Role(id: "r{n}", actor: "a{n}")"#));
    let places = each(64, |n| format!(r#"Place(id: "p{n}", marker: "set.m{n}")"#));
    let staging = each(STEPS, |n| {
        let (at, role, place) = (n * TICKS_A_STEP, n % ROLES, n * 7 % 64);
        let head = format!(r#"id: "s{n}", at_ticks: {at}, role: "r{role}", duration_ticks: 100"#);
        match n % 5 {
            0 => format!(r#"Animate({head}, clip: "wave")"#),
            _ => format!(r#"Walk({head}, place: "p{place}")"#),
        }
    });
    let timeline = each(STEPS, |n| {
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

pub fn measure() -> Outcome<()> {
    let (map, cutscene) = (map(), cutscene());
    let mut window = Window::open([
        ("greenroom.ron", r#"Project(format: 1, name: "Film")"#),
        ("characters/extra.ron", "Character()"),
        ("scripts/drift.rhai", SCRIPT),
        ("maps/set.ron", &map),
        ("cutscenes/full.ron", &cutscene),
    ])?;
    assert_eq!(window.editor.project().problems().count(), 0);
    // Tall enough for all 21 tracks.
    window.screen.y = 1700.0;
    for _ in 0..10 {
        std::thread::sleep(Duration::from_millis(200));
        window.frame(Vec::new());
    }
    let (left, right, y) = RULER;
    let (pos, button, modifiers) = (pos2(left, y), PointerButton::Primary, Modifiers::NONE);
    window.frame(vec![Event::PointerMoved(pos)]);
    window.frame(vec![Event::PointerButton { pos, button, pressed: true, modifiers }]);
    let there_and_back = |frame: usize| {
        pos2(egui::lerp(left..=right, (frame % 400).abs_diff(200) as f32 / 200.0), y)
    };
    let frames: Vec<_> = (0..FRAMES)
        .map(|frame| window.frame(vec![Event::PointerMoved(there_and_back(frame))]))
        .collect();
    let subtitles: HashSet<_> = frames
        .iter()
        .flat_map(|own| &own.words)
        .filter(|words| words.ends_with("of many"))
        .collect();
    let is_scripted =
        |own: &crate::Frame| own.words.iter().any(|words| words == "The script drift is driving");
    assert!(
        subtitles.len() > 70 && frames.iter().all(|own| own.shapes > 2 * STEPS && is_scripted(own))
    );
    report("Scrubbing 256 + 256 steps and 16 roles", &frames);
    Ok(())
}
