//! The game's own actors, and the roles and aliases that it gives them.

use std::ffi::c_char;

use super::boundary::{Fallible, guard, optional_text, slice, text};
use super::game::{GreenroomGame, enter};

/// Adds one of your own actors to a director. The actor need not be on any map. If `name` is NULL or
/// empty, the actor goes by the name of its role. An actor that has this id already gets the name,
/// and is back if it was removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_add_actor(
    game: *mut GreenroomGame,
    id: *const c_char,
    name: *const c_char,
) -> bool {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (mut game, id, name) =
            unsafe { (enter(game)?, text(id, "id")?, optional_text(name, "name")?) };
        game.directed()?.0.add_actor(id, name.unwrap_or_default())?;
        Ok(true)
    })
}

/// Removes an actor from a director. The actor counts as disabled from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_remove_actor(
    game: *mut GreenroomGame,
    id: *const c_char,
) -> bool {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (mut game, id) = unsafe { (enter(game)?, text(id, "id")?) };
        game.directed()?.0.remove_actor(id)?;
        Ok(true)
    })
}

/// Has an actor play a role each time that a director starts its scene from now on. With NULL, the
/// role has the actor or the alias that the scene names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_cast(
    game: *mut GreenroomGame,
    scene: *const c_char,
    role: *const c_char,
    actor: *const c_char,
) -> bool {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (mut game, scene, role, actor) = unsafe {
            (
                enter(game)?,
                text(scene, "scene")?,
                text(role, "role")?,
                optional_text(actor, "actor")?,
            )
        };
        game.directed()?.0.cast(scene, role, actor)?;
        Ok(true)
    })
}

/// Starts a quest in a director's next step. Each of the `count` aliases is filled by the actor at
/// the same position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_start_quest(
    game: *mut GreenroomGame,
    quest: *const c_char,
    aliases: *const *const c_char,
    actors: *const *const c_char,
    count: usize,
) -> bool {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (mut game, quest, pairs) = unsafe {
            let pairs =
                slice(aliases, count, "aliases")?.iter().zip(slice(actors, count, "actors")?);
            let pairs =
                pairs.map(|(&alias, &actor)| Ok((text(alias, "alias")?, text(actor, "actor")?)));
            (enter(game)?, text(quest, "quest")?, pairs.collect::<Fallible<Vec<_>>>()?)
        };
        game.directed()?.0.start_quest(quest, &pairs)?;
        Ok(true)
    })
}

/// Fills an alias of a running quest in a director's next step. NULL empties it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_fill_alias(
    game: *mut GreenroomGame,
    quest: *const c_char,
    alias: *const c_char,
    actor: *const c_char,
) -> bool {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (mut game, quest, alias, actor) = unsafe {
            (
                enter(game)?,
                text(quest, "quest")?,
                text(alias, "alias")?,
                optional_text(actor, "actor")?,
            )
        };
        game.directed()?.0.fill_alias(quest, alias, actor)?;
        Ok(true)
    })
}
