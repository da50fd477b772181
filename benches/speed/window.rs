//! The editor with no screen. A frame is laid out and tessellated, but not drawn.

use std::time::Duration;

use egui::{
    Context, Event, FullOutput, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape,
};
use greenroom::editor::{Editor, Preferences};

use crate::common::{Files, Outcome, percentile, timed, write};
use crate::table::{Goal, Row};

pub const SIXTY_HERTZ: (&str, Duration) = ("a 60 Hz frame", Duration::from_micros(16_667));
/// A time between frames that keeps two clicks from counting as a double click.
const UNHURRIED: Duration = Duration::from_millis(50);

/// The editor on a project in a temporary folder, run one frame at a time.
pub struct Window {
    ctx: Context,
    pub editor: Editor,
    pub screen: egui::Vec2,
    /// The simulated time from one frame to the next.
    pub pace: Duration,
    time: f64,
    _folder: tempfile::TempDir,
}

/// How long a frame took, and what it showed.
pub struct Frame {
    pub took: Duration,
    /// The number of shapes. Each quad of a mesh counts as one.
    pub shapes: usize,
    pub words: Vec<String>,
}

impl Frame {
    pub fn shows(&self, part: &str) -> bool {
        self.words.iter().any(|words| words.contains(part))
    }
}

impl Window {
    /// Writes a project, and opens the last of its files.
    pub fn open(files: &Files) -> Outcome<Self> {
        let (folder, (last, _)) = (tempfile::tempdir()?, files.last().ok_or("there is no file")?);
        write(folder.path(), files)?;
        let editor = Editor::open(&folder.path().join(last), Preferences::default())?;
        assert_eq!(editor.project().problems().next(), None);
        let screen = egui::vec2(1600.0, 960.0);
        let mut window = Self {
            ctx: Context::default(),
            editor,
            screen,
            pace: UNHURRIED,
            time: 0.0,
            _folder: folder,
        };
        window.settle();
        Ok(window)
    }

    /// Gives background jobs time to finish.
    pub fn settle(&mut self) {
        for _ in 0..30 {
            std::thread::sleep(Duration::from_millis(50));
            self.frame(Vec::new());
        }
    }

    /// The number of frames that the editor asks for during `span`, with no input.
    pub fn frames_when_idle(&mut self, span: Duration) -> u32 {
        self.settle();
        let mut frames = 0;
        for _ in 0..span.div_duration_f64(SIXTY_HERTZ.1) as u32 {
            std::thread::sleep(SIXTY_HERTZ.1);
            if self.ctx.has_requested_repaint() {
                self.frame(Vec::new());
                frames += 1;
            }
        }
        frames
    }

    /// Presses and releases a key, and returns the time of the slower of the two frames.
    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> Duration {
        let [down, up] = [true, false].map(|pressed| {
            self.frame(vec![Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }])
        });
        down.took.max(up.took)
    }

    /// Runs a command from the palette.
    pub fn command(&mut self, name: &str) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        self.frame(Vec::new());
        self.frame(vec![Event::Text(name.to_owned())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
    }

    pub fn click(&mut self, label: &str) -> Outcome<()> {
        let pos = self.find(label)?.center();
        [true, false].into_iter().for_each(|pressed| self.button(pos, pressed));
        Ok(())
    }

    /// Finds a widget by its label. The accessibility tree is built only here, since a real window
    /// builds it only for a screen reader.
    pub fn find(&mut self, label: &str) -> Outcome<Rect> {
        self.ctx.enable_accesskit();
        let mut output = self.lay_out(Vec::new());
        self.ctx.disable_accesskit();
        let tree = output.platform_output.accesskit_update.take();
        output.drop_without_applying_deltas();
        let mut nodes = tree.into_iter().flat_map(|tree| tree.nodes).map(|(_, node)| node);
        let bounds = nodes.find(|node| node.label() == Some(label)).and_then(|node| node.bounds());
        let bounds = bounds.ok_or_else(|| format!("nothing is labelled {label}"))?;
        let corner = |x: f64, y: f64| Pos2::new(x as f32, y as f32);
        Ok(Rect::from_min_max(corner(bounds.x0, bounds.y0), corner(bounds.x1, bounds.y1)))
    }

    fn lay_out(&mut self, events: Vec<Event>) -> FullOutput {
        self.time += self.pace.as_secs_f64();
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.screen)),
            time: Some(self.time),
            predicted_dt: self.pace.as_secs_f32(),
            events,
            ..RawInput::default()
        };
        self.ctx.run_ui(input, |ui| self.editor.show(ui))
    }

    pub fn frame(&mut self, events: Vec<Event>) -> Frame {
        let (mut output, laying_out) = timed(|| self.lay_out(events));
        let shapes = std::mem::take(&mut output.shapes);
        let words = shapes.iter().filter_map(|own| match &own.shape {
            Shape::Text(text) => Some(text.galley.text().to_owned()),
            _ => None,
        });
        let counts = shapes.iter().map(|own| match &own.shape {
            Shape::Mesh(mesh) => mesh.vertices.len() / 4,
            _ => 1,
        });
        let (words, count) = (words.collect(), counts.sum());
        let (_, tessellating) = timed(|| self.ctx.tessellate(shapes, output.pixels_per_point));
        output.drop_without_applying_deltas();
        Frame { took: laying_out + tessellating, shapes: count, words }
    }
}

pub fn median(frames: &[Frame]) -> Duration {
    crate::common::median(frames.iter().map(|frame| frame.took))
}

/// The median frame, which may take `share` of one at 60 Hz, and a slow one.
pub fn rows(work: &str, frames: &[Frame], share: f64) -> [Row; 2] {
    let slow = percentile(frames.iter().map(|frame| frame.took), 99);
    [
        Row::new(work, median(frames), SIXTY_HERTZ, Goal::AtMost(share)),
        Row::new("The same, 99th percentile", slow, SIXTY_HERTZ, Goal::None),
    ]
}
