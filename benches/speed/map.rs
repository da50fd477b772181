//! A thousand unshrunk actors in sight, playing, with every overlay on and the pointer among them.

use egui::{Event, Key, Modifiers};

use crate::common::Outcome;
use crate::table::Row;
use crate::town;
use crate::window::{self, Window};

const ACTORS: usize = 1000;
const FRAMES: usize = 1200;
/// The others are on from the start.
const OVERLAYS: [&str; 6] = ["Sight", "Meters", "Hearing", "Social", "Shrinking", "Heat map"];

pub fn measure() -> Outcome<Vec<Row>> {
    let mut window = Window::open(&town::files(ACTORS, 0))?;
    window.command("Play the world");
    window.press(Modifiers::COMMAND, Key::M);
    window.settle();
    window.click("Show the whole map")?;
    OVERLAYS.into_iter().try_for_each(|overlay| window.click(overlay))?;
    window.frame(vec![Event::PointerMoved((window.screen / 2.0).to_pos2())]);
    window.settle();
    let frames: Vec<_> = (0..FRAMES).map(|_| window.frame(Vec::new())).collect();
    let simulation = window.editor.run().ok_or("nothing is playing")?.simulation();
    assert_eq!(simulation.world().unshrunk().count(), ACTORS + 1);
    assert!(simulation.now().0 as usize >= FRAMES);
    assert!(frames.iter().all(|own| own.shapes > 2 * ACTORS && own.shows("hears a can")));
    Ok(window::rows("1,000 actors playing in view, all overlays", &frames, 0.25).into())
}
