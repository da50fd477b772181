//! Playing: a director with its stage, or a simulation, behind one handle.

use std::ffi::c_char;
use std::sync::{Mutex, MutexGuard, TryLockError};

use super::boundary::{Failure, Fallible, borrow, guard, hand_over, slice, take_back, text};
use super::data::GreenroomData;
use super::json::{event_to_json, hand_out, value_to_json};
use super::project::GreenroomProject;
use super::stage::{Callbacks, GreenroomStage};
#[cfg(feature = "world")]
use crate::Simulation;
use crate::{Director, RestoreReport};

/// How many steps make a second of play.
pub const GREENROOM_TICKS_PER_SECOND: u32 = 20;
const _: () = assert!(GREENROOM_TICKS_PER_SECOND == crate::TICKS_PER_SECOND);

/// A director with your stage, or a whole simulation. A game takes one call at a time. A second
/// call meanwhile, from the game's own stage or from another thread, fails.
pub struct GreenroomGame(Mutex<Game>, pub(super) Mutex<RestoreReport>);

pub(super) enum Game {
    Directed(Box<Director>, Callbacks),
    #[cfg(feature = "world")]
    Simulated(Box<Simulation>),
}

impl Game {
    fn hand_over(self) -> *mut GreenroomGame {
        self.hand_over_with(RestoreReport::default())
    }

    fn hand_over_with(self, report: RestoreReport) -> *mut GreenroomGame {
        hand_over(GreenroomGame(Mutex::new(self), Mutex::new(report)))
    }

    pub fn directed(&mut self) -> Fallible<(&mut Director, &Callbacks)> {
        match self {
            Self::Directed(director, stage) => Ok((director, stage)),
            #[cfg(feature = "world")]
            Self::Simulated(_) => {
                Err(Failure::misuse("this is for a director, not a simulation".into()))
            }
        }
    }

    #[cfg(feature = "world")]
    fn simulated(&self) -> Fallible<&Simulation> {
        match self {
            Self::Simulated(simulation) => Ok(simulation),
            Self::Directed(..) => {
                Err(Failure::misuse("this is for a simulation, not a director".into()))
            }
        }
    }
}

/// # Safety
/// `game` is null, or valid for `'a`.
pub(super) unsafe fn enter<'a>(game: *const GreenroomGame) -> Fallible<MutexGuard<'a, Game>> {
    // SAFETY: the caller's promise.
    unsafe { borrow(game, "game") }?.0.try_lock().map_err(|error| {
        Failure::misuse(match error {
            TryLockError::WouldBlock => "the game is in the middle of another call".into(),
            TryLockError::Poisoned(_) => "an earlier fault has broken the game; free it".into(),
        })
    })
}

/// A new game on your stage, which is copied. The same seed gives the same run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_director_new(
    project: *const GreenroomProject,
    stage: *const GreenroomStage,
    seed: u64,
) -> *mut GreenroomGame {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (project, stage) = unsafe { (borrow(project, "project")?, Callbacks::copy(stage)?) };
        Ok(Game::Directed(Director::new(&project.0, seed).into(), stage).hand_over())
    })
}

/// Goes on from a director's save. Restore your stage too, with what each ticket stands for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_director_restore(
    project: *const GreenroomProject,
    stage: *const GreenroomStage,
    save: *const u8,
    length: usize,
) -> *mut GreenroomGame {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (project, stage, save) = unsafe {
            (borrow(project, "project")?, Callbacks::copy(stage)?, slice(save, length, "save")?)
        };
        let (director, report) = Director::restore_with_report(&project.0, save)?;
        Ok(Game::Directed(director.into(), stage).hand_over_with(report))
    })
}

/// A new game in the world of the editor's preview, at an hour from 0 to 24. A preview starts at 8.
/// The functions for simulations exist only with the feature `world`, which is on by default.
#[cfg(feature = "world")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_simulation_new(
    project: *const GreenroomProject,
    seed: u64,
    hour: f64,
) -> *mut GreenroomGame {
    guard(|| {
        // SAFETY: the terms of the interface.
        let project = unsafe { borrow(project, "project") }?;
        Ok(Game::Simulated(Simulation::new(&project.0, seed, hour)?.into()).hand_over())
    })
}

/// Goes on from a simulation's save.
#[cfg(feature = "world")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_simulation_restore(
    project: *const GreenroomProject,
    save: *const u8,
    length: usize,
) -> *mut GreenroomGame {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (project, save) =
            unsafe { (borrow(project, "project")?, slice(save, length, "save")?) };
        let (simulation, report) = Simulation::restore_with_report(&project.0, save)?;
        Ok(Game::Simulated(simulation.into()).hand_over_with(report))
    })
}

/// Plays one tick, and returns the list of its events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_step(game: *mut GreenroomGame) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        let mut game = unsafe { enter(game) }?;
        let events = match &mut *game {
            Game::Directed(director, stage) => director.step(stage),
            #[cfg(feature = "world")]
            Game::Simulated(simulation) => simulation.step(),
        };
        Ok(hand_out(&Vec::from_iter(events.iter().map(event_to_json))))
    })
}

/// Gives commands in the project's language. They are checked now, and run in the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_command(
    game: *mut GreenroomGame,
    commands: *const c_char,
) -> bool {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (mut game, commands) = unsafe { (enter(game)?, text(commands, "commands")?) };
        match &mut *game {
            Game::Directed(director, _) => director.command(commands)?,
            #[cfg(feature = "world")]
            Game::Simulated(simulation) => simulation.command(commands)?,
        }
        Ok(true)
    })
}

/// The value of an expression in the project's language: a number, a flag or a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_ask(
    game: *const GreenroomGame,
    expression: *const c_char,
) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (game, expression) = unsafe { (enter(game)?, text(expression, "expression")?) };
        Ok(hand_out(&value_to_json(match &*game {
            Game::Directed(director, stage) => director.ask(expression, stage)?,
            #[cfg(feature = "world")]
            Game::Simulated(simulation) => simulation.ask(expression)?,
        })))
    })
}

/// The list of the choices that wait for the player. Show them for as long as they are listed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_offers(game: *const GreenroomGame) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        Ok(hand_out(&match &*unsafe { enter(game) }? {
            Game::Directed(director, _) => director.offers(),
            #[cfg(feature = "world")]
            Game::Simulated(simulation) => simulation.offers(),
        }))
    })
}

/// Picks an option in the next step. If it is not on offer by then, that step has an error event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_choose(
    game: *mut GreenroomGame,
    scene: *const c_char,
    option: *const c_char,
) -> bool {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (mut game, scene, option) =
            unsafe { (enter(game)?, text(scene, "scene")?, text(option, "option")?) };
        match &mut *game {
            Game::Directed(director, _) => director.choose(scene, option)?,
            #[cfg(feature = "world")]
            Game::Simulated(simulation) => simulation.choose(scene, option)?,
        }
        Ok(true)
    })
}

/// The list of the entries in the player's journal, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_journal(game: *const GreenroomGame) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        Ok(hand_out(&match &*unsafe { enter(game) }? {
            Game::Directed(director, _) => director.journal(),
            #[cfg(feature = "world")]
            Game::Simulated(simulation) => simulation.journal(),
        }))
    })
}

/// What the cutscene shows, `fraction` of a tick after the latest step. NULL, with no error, if
/// none is showing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_frame(
    game: *const GreenroomGame,
    fraction: f64,
) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        let game = unsafe { enter(game) }?;
        Ok(hand_out(&match &*game {
            Game::Directed(director, _) => director.frame(fraction),
            #[cfg(feature = "world")]
            Game::Simulated(simulation) => simulation.frame(fraction),
        }))
    })
}

/// Tells a director that the player has gone from `map` indoors, or from it outdoors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_player_left(
    game: *mut GreenroomGame,
    map: *const c_char,
) -> bool {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (mut game, map) = unsafe { (enter(game)?, text(map, "map")?) };
        let (director, stage) = game.directed()?;
        director.player_left(map, stage)?;
        Ok(true)
    })
}

/// Leaves it to your stage to end the lines of scenes. A line then lasts until `status` of its ticket
/// is done. A cutscene's subtitles keep to its timeline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_let_stage_end_lines(game: *mut GreenroomGame, on: bool) -> bool {
    guard(|| {
        // SAFETY: the terms of the interface.
        unsafe { enter(game) }?.directed()?.0.let_stage_end_lines(on);
        Ok(true)
    })
}

/// Whether a director's `complex_scene` is on, under which no random conversation should start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_is_complex_scene(game: *const GreenroomGame) -> bool {
    // SAFETY: the terms of the interface.
    guard(|| Ok(unsafe { enter(game) }?.directed()?.0.is_complex_scene()))
}

/// The list of a simulation's actors who are not shrunk.
#[cfg(feature = "world")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_actors(game: *const GreenroomGame) -> *mut GreenroomData {
    // SAFETY: the terms of the interface.
    guard(|| Ok(hand_out(&Vec::from_iter(unsafe { enter(game) }?.simulated()?.actors()))))
}

/// Any one of a simulation's actors. NULL, with no error, if there is none of this id.
#[cfg(feature = "world")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_actor(
    game: *const GreenroomGame,
    id: *const c_char,
) -> *mut GreenroomData {
    // SAFETY: the terms of the interface.
    guard(|| unsafe { Ok(hand_out(&enter(game)?.simulated()?.actor(text(id, "id")?))) })
}

/// The list of the voices and sounds that are playing in a simulation.
#[cfg(feature = "world")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_sounds(game: *const GreenroomGame) -> *mut GreenroomData {
    // SAFETY: the terms of the interface.
    guard(|| Ok(hand_out(&Vec::from_iter(unsafe { enter(game) }?.simulated()?.sounds()))))
}

/// The bytes from which the game can go on. Their number is written to `length`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_save(game: *const GreenroomGame, length: *mut usize) -> *mut u8 {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (game, length) = unsafe { (enter(game)?, length.as_mut()) };
        let length = length.ok_or_else(|| Failure::misuse("`length` is NULL".into()))?;
        let save = match &*game {
            Game::Directed(director, _) => director.save(),
            #[cfg(feature = "world")]
            Game::Simulated(simulation) => simulation.save(),
        };
        *length = save.len();
        Ok(Box::into_raw(save.into_boxed_slice()).cast())
    })
}

/// Frees a save, given the length that came with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_save_free(save: *mut u8, length: usize) {
    if !save.is_null() {
        // SAFETY: by the terms of the interface, these are the parts of the box that was saved to.
        drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(save, length)) });
    }
}

/// Frees a game, without releasing its orders. A call from the game's own stage does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_game_free(game: *mut GreenroomGame) {
    // SAFETY: the terms of the interface.
    let own = unsafe { game.as_ref() };
    if own.is_some_and(|own| !matches!(own.0.try_lock(), Err(TryLockError::WouldBlock))) {
        // SAFETY: the terms of the interface, and no call on it is under way.
        unsafe { take_back(game) }
    }
}
