//! A thousand unshrunk actors in sight, playing, with every overlay on and the pointer among them.

use egui::{Event, Key, Modifiers};

use crate::common::{Outcome, median};
use crate::table::{Goal, Row};
use crate::town;
use crate::window::{self, SIXTY_HERTZ, Window};

const ACTORS: usize = 1000;
/// A minute of play, at three frames to a tick.
const FRAMES: usize = 3600;
/// The overlays to switch on. The others are on from the start.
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
    window.pace = SIXTY_HERTZ.1;
    let (mut frames, mut stepping) = (Vec::new(), Vec::new());
    let now = |window: &Window| window.editor.run().map(|run| run.simulation().now());
    for _ in 0..FRAMES {
        let (before, frame) = (now(&window), window.frame(Vec::new()));
        stepping.extend((now(&window) != before).then_some(frame.took));
        frames.push(frame);
    }
    let simulation = window.editor.run().ok_or("nothing is playing")?.simulation();
    assert_eq!(simulation.world().unshrunk().count(), ACTORS + 1);
    assert!(stepping.len() >= FRAMES / 3 - 1);
    assert!(frames.iter().all(|own| own.shapes > 2 * ACTORS && own.shows("hears a can")));
    let [usual, slow] = window::rows("1,000 actors playing in view, all overlays", &frames, 0.25);
    let work = "The third of its frames that also play a step";
    Ok(vec![usual, Row::new(work, median(stepping), SIXTY_HERTZ, Goal::None), slow])
}
