//! Random gestures in one editor, on a copy of the demo. No thread may panic, and no work may be
//! lost: after each round, Undo and Redo must bring back every byte of the project.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use std::sync::atomic::{AtomicUsize, Ordering};

use egui::{Key, Modifiers, Pos2, TexturesDelta, vec2};
use egui_kittest::{Harness, TestRenderer};
use greenroom::editor::{Editor, Preferences};
use greenroom_model::Project;

use crate::designer::{Designer, SCREEN, key_event};
use crate::{HEAP, Outcome, gestures, megabytes};

pub const ROUNDS: u64 = 400;
const GESTURES_A_ROUND: usize = 250;
/// How many bytes the heap may grow after the first round, in which fonts load and caches fill.
///
/// egui keeps a little state for every widget that it has shown, so the heap does grow. The whole
/// soak has more gestures than three working days at one a second, and 150 MB is less than 2% of
/// the memory of a laptop with 8 GB. A leak of a project or a run with each gesture is far more.
const MOST_GROWTH: usize = 150_000_000;
/// Each round begins with one of these commands, so that every view has its share.
const OPENINGS: [&str; 12] = [
    "Play or pause",
    "Story graph",
    "Lines and",
    "Script",
    "Enlarge or restore",
    "Routines and",
    "Settings",
    "Variables",
    "Console",
    "Search and",
    "Take or release control",
    "Welcome",
];
/// The button of every dialog that asks for a path. Such a dialog is closed at once, so that nothing
/// is written outside the project's folder.
const BROWSE: &str = "Browse…";

/// The number of panics, on any thread.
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

        let heap = HEAP.allocated();
        held.push(heap);
        if (round + 1).is_multiple_of(10) {
            println!("Round {round}: {changes} changes so far, {:.1} MB", megabytes(heap));
        }
    }
    let (gestures, panics) = (held.len() * GESTURES_A_ROUND, PANICS.load(Ordering::Relaxed));
    println!("{gestures} gestures, {changes} changes, {panics} panics.");
    let first = held.first().copied().unwrap_or_default();
    let growth = held.iter().copied().fold(first, usize::max) - first;
    let [first, grown, bound] = [first, growth, MOST_GROWTH].map(megabytes);
    println!("The heap grew by {grown:.1} MB from {first:.1} MB. The bound is {bound:.0} MB.");
    if panics > 0 {
        Err("a thread panicked, or a round failed".into())
    } else if growth > MOST_GROWTH {
        Err("the heap grew too much".into())
    } else {
        Ok(())
    }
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
    Ok((Designer::built(editor, builder), folder))
}

/// The harness's own renderer would keep every glyph and picture until it first drew.
struct NoScreen;

impl TestRenderer for NoScreen {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        delta.clear();
    }

    #[cfg(feature = "screenshots")]
    fn render(
        &mut self,
        _: &egui::Context,
        _: &egui::FullOutput,
    ) -> Result<image::RgbaImage, String> {
        Err("the soak draws nothing".to_owned())
    }
}

/// Plays one round, and returns how many gestures changed the project.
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
    let (undo, redo) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
    // The last gestures may have been Undo, so the newest version is the one after Redo.
    repeat_z(designer, redo);
    let newest = designer.texts();
    repeat_z(designer, undo);
    check_texts(designer, &before, "is not undone");
    repeat_z(designer, redo);
    check_texts(designer, &newest, "is not redone");
    repeat_z(designer, undo);
    check_problems(designer.project());
    designer.command("Reset the layout");
    check_texts(designer, &before, "changed with the layout");
    changes
}

/// Presses Z with these modifiers more often than a round has undo steps.
fn repeat_z(designer: &mut Designer, modifiers: Modifiers) {
    designer.frame(vec![key_event(modifiers, Key::Z, true); 4 * GESTURES_A_ROUND]);
    designer.frame([key_event(modifiers, Key::Z, false)]);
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
