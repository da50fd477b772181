//! Plays a project while you edit it. Save in the editor, and the game goes on with the change.
//!
//! `cargo run -p greenroom-runtime --example hot_reload projects/tollgate "start_quest(toll)"`
//!
//! The runtime watches nothing itself. This example uses the crate `notify-debouncer-full`.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use greenroom_runtime::{EventKind, Project, Simulation, TICKS_PER_SECOND};
use notify_debouncer_full::notify::RecursiveMode;
use notify_debouncer_full::{DebounceEventResult, new_debouncer};

/// A save in the editor may write several files, so the watcher waits this long for the last.
const SETTLING_TIME: Duration = Duration::from_millis(200);

type Failure = Box<dyn std::error::Error>;

/// Goes on with the project as it is on disk, and says what that has changed.
fn reload(game: &mut Simulation, folder: &Path) -> Result<String, Failure> {
    let project = Project::open(folder)?;
    // A scene with errors would end. The game keeps the last good project until they are fixed.
    // An error in a take does not matter, since a game plays no takes.
    if let Some(error) = project.errors().into_iter().find(|error| !error.starts_with("takes/")) {
        return Err(error.into());
    }
    Ok(game.reload(&project)?.to_string())
}

/// Whether a path is among git's files, or the editor's copies of unsaved edits.
fn is_ignored(path: &Path) -> bool {
    path.iter().any(|part| part == ".git" || part == ".greenroom")
}

/// Plays until `show` says to stop.
pub fn play(
    folder: &Path,
    commands: &str,
    mut show: impl FnMut(&str) -> ControlFlow<()>,
) -> Result<(), Failure> {
    let (sender, changes) = mpsc::channel();
    let mut watcher = new_debouncer(SETTLING_TIME, None, move |events: DebounceEventResult| {
        // Reading the project is an event too, and must not cause another reload.
        let changes = events.iter().flatten().filter(|event| !event.kind.is_access());
        if changes.flat_map(|event| &event.paths).any(|path| !is_ignored(path)) {
            _ = sender.send(());
        }
    })?;
    watcher.watch(folder, RecursiveMode::Recursive)?;

    let mut game = Simulation::new(&Project::open(folder)?, 0, 8.0)?;
    game.command(commands)?;
    loop {
        let mut texts = Vec::new();
        // This wait stands for the rest of a game's frame. A game would call `try_recv`.
        if changes.recv_timeout(Duration::from_secs(1) / TICKS_PER_SECOND).is_ok() {
            texts.push(match reload(&mut game, folder) {
                Ok(report) => format!("Reloaded.\n{report}"),
                Err(error) => format!("Not reloaded: {error}"),
            });
        }
        for event in game.step() {
            if let EventKind::Line { actor, text, .. } = event.kind {
                texts.push(format!("{actor}: {text}"));
            }
        }
        if texts.iter().any(|text| show(text.trim_end()).is_break()) {
            return Ok(());
        }
    }
}

fn main() -> Result<(), Failure> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or("usage: hot_reload FOLDER [COMMANDS]")?;
    play(folder.as_ref(), &arguments.next().unwrap_or_default(), |text| {
        println!("{text}");
        ControlFlow::Continue(())
    })
}
