//! A map on the screen, so that a test can point at it in metres.

use egui::{Key, Pos2, Vec2, vec2};

use crate::designer::Designer;

/// The mapping from metres to the screen. It holds until the camera moves.
#[derive(Clone, Copy)]
pub struct Ground {
    origin: Pos2,
    scale: f32,
}

impl Ground {
    /// Measures the mapping from two things whose labels and positions are known.
    pub fn between(designer: &Designer, known: [(&str, Vec2); 2]) -> Self {
        let [first, second] = known.map(|(label, _)| designer.rect(label).center());
        let scale = first.distance(second) / (known[0].1 - known[1].1).length();
        Self { origin: first - known[0].1 * scale, scale }
    }

    /// The map of a new project.
    pub fn of_the_square(designer: &Designer) -> Self {
        Self::between(
            designer,
            [("Marker Fountain", vec2(9.0, 12.0)), ("Marker Gate", vec2(21.0, 5.0))],
        )
    }

    pub fn at(self, x: f32, y: f32) -> Pos2 {
        self.origin + vec2(x, y) * self.scale
    }

    /// Takes up a tool of the map, and clicks at each point.
    pub fn place(self, designer: &mut Designer, tool: &str, points: &[(f32, f32)]) {
        designer.click(&format!("Place: {tool}"));
        for &(x, y) in points {
            designer.click_at(self.at(x, y));
        }
    }
}

/// A new project, with its map enlarged.
pub fn new_project(folder: &std::path::Path) -> (Designer, Ground) {
    let mut designer = Designer::with_the_demo();
    designer.click("File");
    designer.click("New project…");
    designer.enter(folder.join("game").to_str().expect("the path is text"));
    designer.click("Open map The square");
    designer.click("Enlarge or restore the map");
    let ground = Ground::of_the_square(&designer);
    (designer, ground)
}

/// Plays until something is seen, which must happen within so many seconds of the run.
#[track_caller]
pub fn wait_for(designer: &mut Designer, label: &str, seconds: f32) {
    for _ in 0..(seconds * 4.0) as usize {
        if designer.sees(label) {
            return;
        }
        designer.wait(0.25);
    }
    designer.find(label);
}

/// Asks the run a question, as the console would.
pub fn holds(designer: &Designer, condition: &str) -> bool {
    let run = designer.harness.state().run().expect("something is playing");
    run.ask(condition).expect("the question makes sense").is_true()
}

/// Types a number over the one in a field.
pub fn set_number(designer: &mut Designer, label: &str, number: &str) {
    designer.click(label);
    designer.type_text(number);
    designer.press(Key::Enter);
}
