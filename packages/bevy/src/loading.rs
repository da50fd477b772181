//! Starts a game once its project has loaded, and keeps it going when the project changes.

use std::collections::BTreeSet;

use bevy::asset::{AssetLoadFailedEvent, LoadState};
use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use greenroom_runtime::{Director, Error, Project, RestoreReport};

use crate::renames;
use crate::save::SavedStage;
use crate::{GameStarted, Greenroom, GreenroomError, Ids, ProjectAsset, ProjectReloaded};

/// A command that starts a game as soon as its project has loaded, in place of any that is playing.
///
/// The plugin then writes [`GameStarted`]. If the project, the language or the save is refused, it
/// writes [`GreenroomError`] instead, and a game that is playing goes on.
#[derive(Clone, Debug)]
pub struct StartGame {
    project: Handle<ProjectAsset>,
    seed: u64,
    language: Option<String>,
    save: Option<Vec<u8>>,
}

impl StartGame {
    /// A new game with the seed 0, in the language that the project is written in.
    pub fn new(project: Handle<ProjectAsset>) -> Self {
        Self { project, seed: 0, language: None, save: None }
    }

    /// Seeds the new game's chances. A save has its own seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays in one of the project's languages, such as `de`.
    #[must_use]
    pub fn with_language(self, language: impl Into<String>) -> Self {
        Self { language: Some(language.into()), ..self }
    }

    /// Goes on from what [`Greenroom::save`] returned.
    #[must_use]
    pub fn with_save(self, save: Vec<u8>) -> Self {
        Self { save: Some(save), ..self }
    }
}

impl Command for StartGame {
    type Out = ();

    fn apply(self, world: &mut World) {
        world.insert_resource(Pending { start: self, has_failed: false });
    }
}

/// A command that ends the game's lines, choices and orders, and removes the resource [`Greenroom`].
#[derive(Clone, Copy, Debug)]
pub struct StopGame;

impl Command for StopGame {
    type Out = ();

    fn apply(self, world: &mut World) {
        world.remove_resource::<Pending>();
        if let Some(mut game) = world.remove_resource::<Greenroom>() {
            game.with_stage(world).1.release_all();
            game.announce(Vec::new(), &[], world);
        }
    }
}

/// A game that waits for its project. It waits on after a failure, since the project may be fixed.
#[derive(Resource)]
struct Pending {
    start: StartGame,
    has_failed: bool,
}

/// Where a game's project comes from.
pub(crate) struct Source {
    pub handle: Handle<ProjectAsset>,
    /// The project in the game's language.
    pub project: Project,
    pub next_language: Option<String>,
    language: Option<String>,
    /// The fingerprint of the last asset that was looked at, whether or not it was taken.
    fingerprint: Option<u64>,
}

pub(crate) fn start(world: &mut World) {
    let Some(Pending { start, has_failed }) = world.get_resource() else { return };
    let Some(asset) = world.resource::<Assets<ProjectAsset>>().get(&start.project) else {
        let state = world.resource::<AssetServer>().load_state(&start.project);
        if let (LoadState::Failed(error), false) = (state, has_failed) {
            world.resource_mut::<Pending>().has_failed = true;
            world.write_message(GreenroomError::logged(error));
        }
        return;
    };
    let prepared = prepare(start, asset);
    world.remove_resource::<Pending>();
    let (mut game, saved) = match prepared {
        Ok(prepared) => prepared,
        Err(error) => {
            world.write_message(GreenroomError::logged(error));
            return;
        }
    };
    StopGame.apply(world);
    game.project().errors().iter().for_each(|error| log::warn!("{error}"));
    world.resource_mut::<Ids>().introduce_all_again();
    game.update_actors(world);
    let restored = saved.map(|(saved, report)| {
        let (_, mut stage) = game.with_stage(world);
        saved.restore(&mut stage);
        renames::follow(&report, &mut stage);
        report
    });
    game.announce(game.offers(), &[], world);
    world.insert_resource(game);
    world.write_message(GameStarted { restored });
}

type Restored = (SavedStage, RestoreReport);

fn prepare(
    start: &StartGame,
    asset: &ProjectAsset,
) -> Result<(Greenroom, Option<Restored>), Box<dyn std::error::Error>> {
    let project = translated(asset, start.language.as_deref())?;
    let (mut director, restored) = match &start.save {
        Some(save) => {
            let (stage, director) = crate::save::read(save)?;
            let (director, report) = Director::restore_with_report(&project, director)?;
            (director, Some((stage, report)))
        }
        None => (Director::new(&project, start.seed), None),
    };
    // The stage times each line itself, so that the game can end any line early or late.
    director.let_stage_end_lines(true);
    let source = Source {
        handle: start.project.clone(),
        project,
        next_language: None,
        language: start.language.clone(),
        fingerprint: asset.fingerprint,
    };
    Ok((Greenroom::new(director, source), restored))
}

fn translated(project: &Project, language: Option<&str>) -> Result<Project, Error> {
    language.map_or_else(|| Ok(project.clone()), |language| project.in_language(language))
}

pub(crate) fn reload(
    world: &mut World,
    mut changes: Local<MessageCursor<AssetEvent<ProjectAsset>>>,
    mut failures: Local<MessageCursor<AssetLoadFailedEvent<ProjectAsset>>>,
) {
    let game = world.get_resource::<Greenroom>();
    let is_own = |id| game.is_some_and(|game| game.handle().id() == id);
    let changes = changes.read(world.resource());
    let changes = changes.filter(|it| matches!(it, AssetEvent::Modified { id } if is_own(*id)));
    let has_changed = changes.count() > 0;
    let failure = failures.read(world.resource()).filter(|failure| is_own(failure.id)).last();
    let failure = failure.map(|failure| GreenroomError::logged(&failure.error));
    let has_new_language = game.is_some_and(|game| game.source.next_language.is_some());
    world.write_message_batch(failure);
    if has_changed || has_new_language {
        world.resource_scope(|world, mut game: Mut<Greenroom>| {
            if has_changed && let Err(error) = take_changed_project(&mut game, world) {
                let message = format!("the changed project is not being played: {error}");
                world.write_message(GreenroomError::logged(message));
            }
            if let Err(error) = change_language(&mut game, world) {
                world.write_message(GreenroomError::logged(error));
            }
        });
    }
}

fn take_changed_project(
    game: &mut Greenroom,
    world: &mut World,
) -> Result<(), Box<dyn std::error::Error>> {
    let Some(asset) = world.resource::<Assets<ProjectAsset>>().get(game.handle()) else {
        return Ok(());
    };
    let last = std::mem::replace(&mut game.source.fingerprint, asset.fingerprint);
    if last.is_some() && last == asset.fingerprint {
        return Ok(());
    }
    // A file with an error does not play, so a slip of the pen would end a scene for good.
    let file = |error: &str| error.split(':').next().map(str::to_owned);
    let broken = BTreeSet::from_iter(game.project().errors().iter().map(|error| file(error)));
    let matters = |error: &String| !error.starts_with("takes/") && !broken.contains(&file(error));
    if let Some(error) = asset.errors().into_iter().find(matters) {
        return Err(error.into());
    }
    let project = translated(asset, game.source.language.as_deref())?;
    Ok(go_on_in(project, game, world)?)
}

fn change_language(game: &mut Greenroom, world: &mut World) -> Result<(), Error> {
    let Some(language) = game.source.next_language.take() else { return Ok(()) };
    go_on_in(game.project().in_language(&language)?, game, world)?;
    game.source.language = Some(language);
    Ok(())
}

fn go_on_in(project: Project, game: &mut Greenroom, world: &mut World) -> Result<(), Error> {
    let report = game.director.reload(&project)?;
    game.source.project = project;
    renames::follow(&report, &mut game.with_stage(world).1);
    // An entity whose actor has left the project becomes one of the game's own actors.
    world.resource_mut::<Ids>().introduce_all_again();
    game.update_actors(world);
    game.announce(game.offers(), &[], world);
    world.write_message(ProjectReloaded { report });
    Ok(())
}
