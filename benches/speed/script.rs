//! Scrolls a conversation of 500 phases in the Script view, and types in it.

use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};

use crate::board::branching_files;
use crate::common::{Outcome, median};
use crate::table::{Goal, Row};
use crate::window::{SIXTY_HERTZ, Window};

const PHASES: usize = 500;
const OTHER_SCENES: usize = 100;
const FRAMES: usize = 600;
/// The scrolling speed, in points for each frame.
const SCROLL: f32 = 60.0;
const LETTERS: usize = 21;

pub fn measure() -> Outcome<Vec<Row>> {
    let mut window = Window::open(&branching_files(OTHER_SCENES, PHASES))?;
    window.command("Script");
    window.settle();
    // The first row is a label, and the second is a line.
    window.press(Modifiers::COMMAND, Key::Home);
    window.press(Modifiers::NONE, Key::ArrowDown);
    window.press(Modifiers::NONE, Key::End);
    window.settle();
    let over_the_script = window.find("Text of the script")?.center_top() + vec2(0.0, 100.0);
    window.frame(vec![Event::PointerMoved(over_the_script)]);
    let turn = |frame| Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, if frame < FRAMES / 2 { -SCROLL } else { SCROLL }),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    let scrolling = Vec::from_iter((0..FRAMES).map(|frame| window.frame(vec![turn(frame)]).took));

    let letters = Vec::from_iter((0..LETTERS).map(|_| {
        let before = window.editor.project().clone();
        let frames = [vec![Event::Text("a".to_owned())], Vec::new()].map(|own| window.frame(own));
        assert!(!window.editor.project().is_same(&before));
        frames[0].took.max(frames[1].took)
    }));
    Ok(vec![
        Row::new(
            "The script of 500 phases, scrolling",
            median(scrolling),
            SIXTY_HERTZ,
            Goal::AtMost(0.25),
        ),
        Row::new(
            "The slower frame of a letter typed there",
            median(letters),
            SIXTY_HERTZ,
            Goal::None,
        ),
    ])
}
