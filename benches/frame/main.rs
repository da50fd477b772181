//! What a frame of the editor costs, laid out and tessellated, against a frame at 60 Hz.

mod crowd;
mod scrubbing;

use std::hint::black_box;
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, RawInput, Rect, Shape};
use greenroom::editor::{Editor, Preferences};

const FRAME: Duration = Duration::from_micros(16_667);
const TICK: f32 = 0.05;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

struct Window {
    ctx: Context,
    editor: Editor,
    screen: egui::Vec2,
    time: f64,
    _folder: tempfile::TempDir,
}

/// How long a frame took, and what it showed.
struct Frame {
    took: Duration,
    shapes: usize,
    words: Vec<String>,
}

impl Window {
    /// Writes a project, and opens the last of its files.
    fn open<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Outcome<Self> {
        let folder = tempfile::tempdir()?;
        let mut last = folder.path().to_owned();
        for (path, text) in files {
            last = folder.path().join(path);
            last.parent().map(std::fs::create_dir_all).transpose()?;
            std::fs::write(&last, text)?;
        }
        let (editor, screen) =
            (Editor::open(&last, Preferences::default())?, egui::vec2(1600.0, 960.0));
        let mut window =
            Self { ctx: Context::default(), editor, screen, time: 0.0, _folder: folder };
        (0..2).for_each(|_| _ = window.frame(Vec::new()));
        Ok(window)
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.frame(vec![Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        }]);
        self.frame(Vec::new());
    }

    fn frame(&mut self, events: Vec<Event>) -> Frame {
        self.time += f64::from(TICK);
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, self.screen)),
            time: Some(self.time),
            predicted_dt: TICK,
            events,
            ..RawInput::default()
        };
        let began = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| self.editor.show(ui));
        let (shapes, laid_out) = (std::mem::take(&mut output.shapes), began.elapsed());
        let words = shapes.iter().filter_map(|own| match &own.shape {
            Shape::Text(text) => Some(text.galley.text().to_owned()),
            _ => None,
        });
        let (words, count, began) = (words.collect(), shapes.len(), Instant::now());
        black_box(self.ctx.tessellate(shapes, output.pixels_per_point));
        let took = laid_out + began.elapsed();
        output.drop_without_applying_deltas();
        Frame { took, shapes: count, words }
    }
}

fn report(title: &str, frames: &[Frame]) {
    let mut times: Vec<_> = frames.iter().map(|frame| frame.took).collect();
    times.sort();
    println!("{title}");
    for (name, percent) in [("median", 50), ("99th percentile", 99)] {
        let time = times[times.len() * percent / 100];
        let share = time.div_duration_f64(FRAME);
        println!("  {name}: {:.2} ms, {share:.2} of a 60 Hz frame", time.as_secs_f64() * 1e3);
    }
}

fn main() -> Outcome<()> {
    crowd::measure()?;
    scrubbing::measure()
}
