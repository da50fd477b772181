//! Random gestures in one editor, on a copy of the demo. After each round all of it is undone,
//! which must bring back every byte of the project, and the memory with it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use egui::{
    Color32, Context, FontId, FullOutput, Key, Modifiers, Pos2, TexturesDelta, Ui, UiBuilder, vec2,
};
use egui_kittest::{Harness, TestRenderer};
use greenroom::editor::{Editor, Preferences};
use greenroom_model::Project;

use crate::designer::{Designer, SCREEN, key_event};
use crate::{HEAP, Outcome, gestures, megabytes};

pub const ROUNDS: u64 = 400;
const GESTURES_A_ROUND: usize = 250;
/// From the second quarter of the rounds to the last, which is ten bytes a gesture. In the first,
/// fonts are loaded and caches fill.
const MOST_GROWTH: usize = 500_000;
/// Each round begins with one, so that every view has its share.
const OPENINGS: [&str; 12] = [
    "Play or pause",
    "Story graph",
    "Lines and",
    "Script",
    "Enlarge the map",
    "Routines and",
    "Settings",
    "Variables",
    "Console",
    "Search and",
    "Be the player",
    "Welcome",
];
/// Every dialog that asks for a path has it. They are closed at once, so that nothing is written
/// outside the project's folder.
const BROWSE: &str = "Browse…";

/// On any thread.
static PANICS: AtomicUsize = AtomicUsize::new(0);

pub fn soak(demo: &Project, rounds: Range<u64>) -> Outcome<()> {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        PANICS.fetch_add(1, Ordering::Relaxed);
        report(panic);
    }));
    let (mut desk, mut changes) = (open(demo)?, 0);
    let mut held = Vec::with_capacity(rounds.clone().count());
    for round in rounds {
        match catch_unwind(AssertUnwindSafe(|| play(&mut desk.0, round))) {
            Ok(count) => changes += count,
            Err(_) => {
                println!("Round {round} failed.");
                desk = open(demo)?;
            }
        }
        stretch_shaper(&mut desk.0);
        let heap = HEAP.allocated();
        held.push(heap);
        if (round + 1).is_multiple_of(10) {
            println!("Round {round}: {changes} changes so far, {:.1} MB", megabytes(heap));
        }
    }
    let (gestures, panics) = (held.len() * GESTURES_A_ROUND, PANICS.load(Ordering::Relaxed));
    println!("{gestures} gestures, {changes} changes, {panics} panics.");
    if is_level(&held) && panics == 0 { Ok(()) } else { Err("the soak failed".into()) }
}

/// What is held after a round depends on the files left open. What is never freed raises the least.
fn is_level(held: &[usize]) -> bool {
    let mut floors = Vec::new();
    for quarter in held.chunks(held.len().div_ceil(4).max(1)) {
        let [least, most] =
            [quarter.iter().min(), quarter.iter().max()].map(|end| *end.unwrap_or(&0));
        floors.push(least);
        println!("Quarter {}: {:.2} to {:.2} MB", floors.len(), megabytes(least), megabytes(most));
    }
    !matches!(floors[..], [_, second, _, last] if last > second + MOST_GROWTH)
}

fn open(demo: &Project) -> Outcome<(Designer, tempfile::TempDir)> {
    let folder = tempfile::tempdir()?;
    for (file, document) in demo.files().filter_map(|file| Some((file.path(), file.document()?))) {
        let path = folder.path().join(file.as_str());
        path.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::write(path, document.to_bytes())?;
    }
    let editor = Editor::open(folder.path(), Preferences::default())?;
    let builder = Harness::builder().with_size(SCREEN).renderer(NoScreen);
    let mut designer = Designer::built(editor, builder);
    stretch_tables(&mut designer);
    Ok((designer, folder))
}

/// egui and the harness reuse their tables of widgets, which stay as large as the busiest frame so far.
/// After an outsized one, a busy round no longer passes for a leak.
fn stretch_tables(designer: &mut Designer) {
    const WIDGETS: usize = 10_000;
    let is_due = AtomicBool::new(true);
    let crowd = move |ui: &mut Ui| {
        if is_due.swap(false, Ordering::Relaxed) {
            for _ in 0..WIDGETS {
                _ = ui.new_child(UiBuilder::new().max_rect(ui.clip_rect())).button("a");
            }
        }
    };
    designer.harness.ctx.on_end_pass("outsized frame", Arc::new(crowd));
    designer.settle();
}

/// The same for the buffer that holds the longest text so far, which starts anew when a font is loaded.
fn stretch_shaper(designer: &mut Designer) {
    const LETTERS: usize = 200_000;
    designer.harness.ctx.fonts_mut(|fonts| {
        fonts.layout_no_wrap("a".repeat(LETTERS), FontId::default(), Color32::WHITE)
    });
    designer.settle();
}

/// The harness's own renderer would keep every glyph and picture until it first drew.
struct NoScreen;

impl TestRenderer for NoScreen {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        delta.clear();
    }

    fn render(&mut self, _: &Context, _: &FullOutput) -> Result<image::RgbaImage, String> {
        Err("the soak draws nothing".to_owned())
    }
}

/// Says how many gestures changed the project.
fn play(designer: &mut Designer, round: u64) -> usize {
    let (mut below, before) = (gestures::dice(round), designer.texts());
    let (screen, menus) = (designer.harness.ctx.content_rect(), designer.rect("File").bottom());
    // The menus could leave the project, and the status bar would save it.
    let desk = screen.with_min_y(menus + 8.0).with_max_y(screen.bottom() - 30.0);
    designer.command(OPENINGS[round as usize % OPENINGS.len()]);
    let mut changes = 0;
    for _ in 0..GESTURES_A_ROUND {
        let mut places = gestures::controls(designer);
        // The ground of a map or a timeline is no control.
        let anywhere = |_| desk.lerp_inside(vec2(below(1000) as f32, below(1000) as f32) / 1000.0);
        let ground: Vec<Pos2> = (0..=places.len() / 3).map(anywhere).collect();
        places.retain(|place| desk.contains(*place));
        places.extend(ground);
        let last = designer.project().clone();
        gestures::any(designer, &places, &mut below);
        changes += usize::from(!designer.project().is_same(&last));
        if designer.sees(BROWSE) {
            designer.press(Key::Escape);
            assert!(!designer.sees(BROWSE), "Escape does not close the dialog");
        }
    }
    check_problems(designer.project());
    (0..3).for_each(|_| designer.press(Key::Escape));
    designer.command("Stop");
    (0..2).for_each(|_| designer.press(Key::Escape));
    designer.frame(vec![key_event(Modifiers::COMMAND, Key::Z, true); 4 * GESTURES_A_ROUND]);
    designer.frame([key_event(Modifiers::COMMAND, Key::Z, false)]);
    check_texts(designer, &before, "is not undone");
    check_problems(designer.project());
    designer.command("Reset the layout");
    check_texts(designer, &before, "changed with the layout");
    changes
}

fn check_texts(designer: &Designer, expected: &BTreeMap<String, String>, fault: &str) {
    let texts = designer.texts();
    let mut paths = expected.keys().chain(texts.keys());
    if let Some(path) = paths.find(|path| expected.get(*path) != texts.get(*path)) {
        let (text, focus) = (texts.get(path), designer.focused());
        panic!("{path} {fault}, with the focus on `{focus}`: {text:?}");
    }
}

/// Problems that were updated edit by edit are those of the same texts opened afresh.
fn check_problems(project: &Project) {
    let files = project.files().map(|file| (file.path().clone(), file.content().clone()));
    let afresh = Project::new(files).expect("its format is known");
    assert_eq!(Vec::from_iter(project.problems()), Vec::from_iter(afresh.problems()));
}
