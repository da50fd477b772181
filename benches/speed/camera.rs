//! The camera's picture: the first cut of the demo's toll scene, scrubbed in the editor and drawn at
//! 720p.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use egui::{Event, Key, Modifiers};
use greenroom::film::{Aspect, FilmExport, Product, Reel};
use greenroom_files::Folder;
use greenroom_model::{FileKind, FilePath, Project};
use greenroom_rehearsal::FirstCut;

use crate::common::{Files, Outcome, percentile, timed};
use crate::table::{Goal, Row};
use crate::window::{self, Frame, Window};

const SCENE: &str = "the_toll";
const FRAMES: usize = 600;
const FRAMES_A_SECOND: f64 = 30.0;

pub fn measure() -> Outcome<Vec<Row>> {
    let demo =
        Folder::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("projects/tollgate"))?.load()?;
    let mut rows = scrubbing(&FirstCut::of(&demo, SCENE)?)?;
    rows.extend(exporting(&demo)?);
    Ok(rows)
}

fn scrubbing(cut: &FirstCut) -> Outcome<Vec<Row>> {
    let texts = cut
        .project
        .files()
        .filter_map(|file| Some((file.path().to_string(), file.document()?.text().to_owned())));
    let mut files: Files = texts.collect();
    files.sort_by_key(|(path, _)| path == cut.file.as_str());
    let mut window = Window::open(&files)?;
    let ruler = window.find("Ruler")?.shrink(2.0);
    window.button(ruler.center(), true);
    let there_and_back = |frame: usize| {
        ruler.left_center().lerp(ruler.right_center(), (frame % 300).abs_diff(150) as f32 / 150.0)
    };
    let frames = Vec::from_iter(
        (0..FRAMES).map(|frame| window.frame(vec![Event::PointerMoved(there_and_back(frame))])),
    );
    window.button(ruler.left_center(), false);
    let lenses: HashSet<_> =
        frames.iter().flat_map(|own| &own.words).filter(|words| words.ends_with(" m up")).collect();
    assert!(lenses.len() > 2, "only {} shots were seen", lenses.len());
    let mut rows =
        Vec::from(frame_rows("Scrubbing the demo's first cut, with the Viewer", &frames));

    window.click("Picture")?;
    window.press(Modifiers::SHIFT, Key::F11);
    assert!(window.find("Picture")?.width() > 1100.0);
    window.press(Modifiers::SHIFT, Key::Space);
    window.press(Modifiers::NONE, Key::Space);
    window.pace = window::SIXTY_HERTZ.1;
    let frames = Vec::from_iter((0..FRAMES).map(|_| window.frame(Vec::new())));
    rows.extend(frame_rows("Playing it, with the Viewer maximised", &frames));
    Ok(rows)
}

/// A frame whose picture has not changed draws nothing, so the slow frames must meet the goal too.
fn frame_rows(work: &str, frames: &[Frame]) -> [Row; 2] {
    [(on_these_cores(work), 50), ("The same, 99th percentile".to_owned(), 99)].map(
        |(work, percent)| {
            let time = percentile(frames.iter().map(|frame| frame.took), percent);
            Row::new(work, time, window::SIXTY_HERTZ, Goal::AtMost(1.0))
        },
    )
}

fn on_these_cores(work: &str) -> String {
    format!("{work}, {} cores", std::thread::available_parallelism().map_or(1, usize::from))
}

fn exporting(demo: &Project) -> Outcome<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let export = FilmExport {
        product: Product::Video,
        subject: FilePath::new(FileKind::Scene, SCENE),
        path: folder.path().join("toll.gif"),
        aspect: Aspect::Widescreen,
        height: Some(720),
        shows_thirds: false,
        language: None,
    };
    let mut reel = Reel::new(&export, demo, None)?;
    let (ticks, seconds) = (f64::from(reel.duration().0), reel.duration().seconds().0);
    let count = (seconds * FRAMES_A_SECOND) as u32;
    let draw = |frame: u32| reel.picture(ticks * f64::from(frame) / f64::from(count)).pixels.len();
    let (pixels, drawing) = timed(|| (0..count).map(draw).sum::<usize>());
    assert_eq!(pixels, count as usize * 1280 * 720);
    let (written, writing) = timed(|| export.write(demo, None, &|_| Some(())));
    written?;
    let real_time = ("real time", Duration::from_secs_f64(seconds));
    Ok(vec![
        Row::new(
            on_these_cores("Drawing it at 720p, 30 frames a second"),
            drawing,
            real_time,
            Goal::Faster(1.0),
        ),
        Row::new(on_these_cores("Exporting it as a 720p GIF"), writing, real_time, Goal::None),
    ])
}
