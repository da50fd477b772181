//! Going on in a changed project, and the report of what that has changed.

use std::sync::PoisonError;

use super::boundary::{borrow, guard};
use super::data::GreenroomData;
use super::game::{Game, GreenroomGame, enter};
use super::json::hand_out;
use super::project::GreenroomProject;

/// The list of what the game's latest restore or reload has renamed, dropped or moved. Each entry
/// has a `kind`, a `thing`, an `id` and a `message`, and a rename also has a `new_id`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_restore_report(
    game: *const GreenroomGame,
) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        let game = unsafe { borrow(game, "game") }?;
        Ok(hand_out(&game.1.lock().unwrap_or_else(PoisonError::into_inner).changes))
    })
}

/// Goes on in a changed project, and returns the list that `greenroom_restore_report` then gives.
/// After an error the result is NULL, and the game plays on in the project that it had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_reload(
    game: *mut GreenroomGame,
    project: *const GreenroomProject,
) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (handle, mut game, project) =
            unsafe { (borrow(game, "game")?, enter(game)?, borrow(project, "project")?) };
        let report = match &mut *game {
            Game::Directed(director, _) => director.reload(&project.0)?,
            #[cfg(feature = "world")]
            Game::Simulated(simulation) => simulation.reload(&project.0)?,
        };
        let list = hand_out(&report.changes);
        *handle.1.lock().unwrap_or_else(PoisonError::into_inner) = report;
        Ok(list)
    })
}
