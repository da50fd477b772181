//! What a frame of the editor costs with a thousand unshrunk actors in sight, against a frame at
//! 60 Hz. Each frame here plays one whole step, and is laid out and tessellated.

use std::error::Error;
use std::fmt::Write as _;
use std::hint::black_box;
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, RawInput, Rect};
use greenroom::editor::{Editor, Preferences};

const FRAME: Duration = Duration::from_micros(16_667);
const TICK: f32 = 0.05;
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

struct Window {
    ctx: Context,
    editor: Editor,
    time: f64,
}

impl Window {
    /// Returns the number of shapes, and how long they took.
    fn frame(&mut self, keys: &[(Modifiers, Key)]) -> (usize, Duration) {
        self.time += f64::from(TICK);
        let press = |&(modifiers, key)| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        };
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1600.0, 960.0))),
            time: Some(self.time),
            predicted_dt: TICK,
            events: keys.iter().map(press).collect(),
            ..RawInput::default()
        };
        let began = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| self.editor.show(ui));
        let shapes = std::mem::take(&mut output.shapes);
        let count = shapes.len();
        black_box(self.ctx.tessellate(shapes, output.pixels_per_point));
        let took = began.elapsed();
        output.drop_without_applying_deltas();
        (count, took)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, town) = (tempfile::tempdir()?, town()?);
    for (path, text) in FILES.into_iter().chain([("maps/town.ron", town.as_str())]) {
        let path = folder.path().join(path);
        path.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::write(path, text)?;
    }
    let editor = Editor::open(&folder.path().join("maps/town.ron"), Preferences::default())?;
    let mut window = Window { ctx: Context::default(), editor, time: 0.0 };
    for key in [
        None,
        None,
        Some((Modifiers::COMMAND, Key::M)),
        Some((Modifiers::NONE, Key::Space)),
        None,
        Some((Modifiers::NONE, Key::F)),
    ] {
        window.frame(key.as_slice());
    }
    let (shapes, mut times): (Vec<_>, Vec<_>) = (0..FRAMES).map(|_| window.frame(&[])).unzip();
    let simulation = window.editor.run().ok_or("nothing is playing")?.simulation();
    assert_eq!(simulation.world().unshrunk().count(), ACTORS + 1);
    assert!(
        simulation.now().0 as usize >= FRAMES && shapes.iter().all(|shapes| *shapes > 2 * ACTORS)
    );
    times.sort();
    for (name, time) in
        [("median", times[FRAMES / 2]), ("99th percentile", times[FRAMES * 99 / 100])]
    {
        println!(
            "{name}: {:.2} ms, {:.2} of a 60 Hz frame",
            time.as_secs_f64() * 1e3,
            time.div_duration_f64(FRAME)
        );
    }
    Ok(())
}
