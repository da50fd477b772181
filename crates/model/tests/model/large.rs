//! Inputs so large that work which grows with the square of their size would not end in time.

use std::sync::mpsc;
use std::time::Duration;

use greenroom_model::History;

use crate::support::{apply, at, set, value, village};

const COUNT: usize = 10_000;
/// Many times what any of these takes in a debug build.
const PATIENCE: Duration = Duration::from_secs(40);

/// `COUNT` copies of `part`, each with its number for `#`.
fn many(part: &str) -> String {
    (0..COUNT).map(|number| part.replace('#', &number.to_string())).collect()
}

#[track_caller]
fn in_time<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    receiver.recv_timeout(PATIENCE).expect("an end in time")
}

/// `@` in `frame` stands for many of `part`.
#[track_caller]
fn check(file: &'static str, frame: &str, part: &str, problems: usize) {
    let text = frame.replace('@', &many(part));
    assert_eq!(in_time(move || village(&[(file, &text)]).problems().count()), problems);
}

#[test]
fn a_long_scene_whose_every_phase_is_wrong() {
    let phase = r#"Phase(id: "p#", ends: When("done(x#) and in_phase(p#)"),
        actions: [Package(id: "x#", role: "a", package: Sit(), through: "p#")]),"#;
    check("scenes/s.ron", r#"Scene(cast: [Role(id: "a")], phases: [@])"#, phase, COUNT);
}

#[test]
fn a_crowd_of_references_that_all_miss() {
    let door = r#"Door(id: "d#", at: (0, 0), to: "m.d#"), "#;
    let markers = many(r#"Marker(id: "m#", at: (0, 0)),"#);
    check("maps/m.ron", &format!("Map(markers: [{markers}], doors: [@])"), door, COUNT);
}

#[test]
fn a_long_take_whose_every_cue_is_wrong() {
    check("takes/t.ron", "Take(seconds: 1, cues: [@])", r#"Cue(at: 0, run: "kill(x#)"),"#, COUNT);
}

#[test]
fn a_large_cast() {
    check("scenes/s.ron", "Scene(cast: [@])", r#"Role(id: "r#", actor: "a#"),"#, COUNT);
}

#[test]
fn a_long_timeline() {
    let camera =
        r#"Camera(id: "c#", at_ticks: #, duration_ticks: 1, from: "town.gate", to: "town.well"),"#;
    check(
        "cutscenes/c.ron",
        r#"Cutscene(name: "C", duration_ticks: 99999, timeline: [@])"#,
        camera,
        0,
    );
}

#[test]
fn a_long_fragment_and_a_long_line() {
    check("scenes/s.ron", r#"Scene(on_end: "@")"#, r"gold = gold + #\n", 0);
    let bark = r#"Character(barks: {"warning": [Line(id: "l", text: "@")]})"#;
    check("characters/c.ron", bark, r#"\"{gold}\" "#, 0);
}

#[test]
fn edits_of_long_lists() {
    let map = format!(
        "Map(extra: {{{}}}, walls: [Wall(id: \"w\", points: [{}])])",
        many("\"k#\": \"\","),
        many("(#, 0),")
    );
    let (file, longer) = ("maps/m.ron", format!("[{}]", many("(#, 2), (#, 3),")));
    let expected = value(&longer);
    let points = in_time(move || {
        let mut history = History::new(village(&[(file, &map)]));
        apply(&mut history, set(file, ".extra.k7", "\"seven\""));
        apply(&mut history, set(file, "w.points", &format!("[{}]", many("(#, 1),"))));
        apply(&mut history, set(file, "w.points", &longer));
        history.project().value_at(&at(file, "w.points"))
    });
    assert!(points == Some(expected));
}
