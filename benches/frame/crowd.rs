//! A thousand unshrunk actors in sight. Each frame plays one whole step.

use std::fmt::Write as _;

use egui::{Key, Modifiers};

use crate::{Outcome, Window, report};

const ACTORS: usize = 1000;
const FRAMES: usize = 1200;

const FILES: [(&str, &str); 3] = [
    (
        "greenroom.ron",
        r#"Project(format: 1, name: "Crowd", settings: (shrinking: (shrink_distance: 900, unshrink_distance: 800)))"#,
    ),
    ("characters/villager.ron", "Character()"),
    ("characters/thief.ron", "Character(sneak: 80)"),
];

/// An actor to 25 m² and a wall for every two. Half patrol around the walls, and half idle.
fn town() -> Result<String, std::fmt::Error> {
    const ACROSS: usize = 40;
    let (mut walls, mut markers, mut actors) = (String::new(), String::new(), String::new());
    for n in 0..ACTORS {
        let (x, y) = (n % ACROSS * 5, n / ACROSS * 5);
        write!(markers, r#"Marker(id: "m{n}", at: ({x}, {y})),"#)?;
        let package = if n % 2 == 0 {
            write!(
                walls,
                r#"Wall(id: "w{n}", points: [({}, {}), ({}, {})]),"#,
                x + 1,
                y + 1,
                x + 4,
                y + 3
            )?;
            format!(r#"Patrol(route: ["town.m{}", "town.m{n}"])"#, (n + 3 * ACROSS + 3) % ACTORS)
        } else {
            "Sandbox(radius: 4)".to_owned()
        };
        let routine = format!(r#"[Task(id: "t{n}", package: {package}, conversations: true)]"#);
        write!(
            actors,
            r#"Actor(id: "a{n}", character: "villager", at: ({x}, {y}), routine: {routine}),"#
        )?;
    }
    let player = r#"Actor(id: "player", character: "thief", at: (100, 62))"#;
    Ok(format!("Map(walls: [{walls}], markers: [{markers}], actors: [{actors} {player}])"))
}

pub fn measure() -> Outcome<()> {
    let town = town()?;
    let mut window = Window::open(FILES.into_iter().chain([("maps/town.ron", town.as_str())]))?;
    window.press(Modifiers::COMMAND, Key::M);
    window.press(Modifiers::NONE, Key::Space);
    window.press(Modifiers::NONE, Key::F);
    let frames: Vec<_> = (0..FRAMES).map(|_| window.frame(Vec::new())).collect();
    let simulation = window.editor.run().ok_or("nothing is playing")?.simulation();
    assert_eq!(simulation.world().unshrunk().count(), ACTORS + 1);
    assert!(
        simulation.now().0 as usize >= FRAMES && frames.iter().all(|own| own.shapes > 2 * ACTORS)
    );
    report("1,000 actors playing", &frames);
    Ok(())
}
