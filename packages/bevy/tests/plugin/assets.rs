//! Loading a project from disk, and following its changes.

use std::fs;
use std::path::Path;

use bevy::prelude::*;
use bevy_greenroom::prelude::*;
use tempfile::TempDir;

use crate::lines::MENU;
use crate::{Game, inn, inn_files, says};

/// Replaces a file as the editor does, by renaming a hidden one.
fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    let folder = path.parent().expect("a folder");
    fs::create_dir_all(folder).expect("a folder");
    fs::write(folder.join(".greenroom-1.tmp"), bytes).expect("a file");
    fs::rename(folder.join(".greenroom-1.tmp"), path).expect("a rename");
}

fn scene(phases: &str) -> String {
    let file = inn_files(phases).into_iter().find(|(path, _)| *path == "scenes/s.ron");
    file.expect("the scene").1
}

/// What `greenroom export compact` writes.
pub fn export(phases: &str) -> Vec<u8> {
    let files = inn_files(phases).into_iter().map(|(path, text)| {
        let path = greenroom_model::FilePath::parse(path).expect("a project's file");
        (path, greenroom_model::Content::from_bytes(text.as_bytes()))
    });
    let project = greenroom_model::Project::new(files).expect("a known format");
    greenroom_compact::export(&project).expect("no errors")
}

fn folder(phases: &str) -> TempDir {
    let assets = TempDir::new().expect("a folder");
    for (path, text) in inn_files(phases) {
        write(&assets.path().join("inn").join(path), text);
    }
    assets
}

fn watching(assets: &TempDir, path: &'static str) -> Game {
    let mut game = Game::with_assets(assets.path(), true);
    let project = game.world().load_asset(path);
    game.apply(StartGame::new(project));
    game.world_mut().spawn_batch(["ann", "player"].map(Actor::new));
    game
}

fn playing(assets: &TempDir, path: &'static str) -> Game {
    let mut game = watching(assets, path);
    game.wait_for::<GameStarted>();
    game.command("gold = 7; start_scene(s)");
    game
}

#[test]
fn a_save_in_the_editor_changes_the_scene_that_is_playing() {
    let assets = folder(&(says("a", "One.") + &says("b", "Two.")));
    let mut game = playing(&assets, "inn/greenroom.ron");
    let changed = scene(&(says("a", "One.") + &says("b", "Twice {gold}.")));
    write(&assets.path().join("inn/scenes/s.ron"), changed);
    assert!(game.wait_for::<ProjectReloaded>().report.is_empty());
    assert_eq!(game.run(30).said(), ["Ann: One.", "Ann: Twice 7."]);
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn files_that_are_added_moved_and_removed_are_noticed() {
    let assets = folder(MENU);
    let (mut game, scenes) =
        (playing(&assets, "inn/greenroom.ron"), assets.path().join("inn/scenes"));
    write(&scenes.join("more/t.ron"), scene(MENU));
    game.wait_for::<ProjectReloaded>();
    assert!(game.holds("not playing(t)"));

    fs::rename(scenes.join("more/t.ron"), scenes.join("u.ron")).expect("a rename");
    game.wait_for::<ProjectReloaded>();
    assert!(game.command("stop_scene(s); start_scene(u)").holds("playing(u)"));

    game.take::<ChoiceClosed>();
    fs::remove_file(scenes.join("u.ron")).expect("a removal");
    assert!(game.wait_for::<ProjectReloaded>().report.to_string().contains("`u`"));
    assert_eq!(game.take::<ChoiceClosed>()[0].scene, "u");
    assert!(game.run(1).holds("gold == 7"));
    assert!(!game.actor("ann").contains::<bevy_greenroom::InScene>());
}

#[test]
fn a_new_error_is_held_back_until_it_is_fixed() {
    let assets = folder(MENU);
    let (mut game, file) =
        (playing(&assets, "inn/greenroom.ron"), assets.path().join("inn/scenes/s.ron"));
    fs::write(&file, "Scene(").expect("a file");
    assert!(game.wait_for::<GreenroomError>().message.contains("scenes/s.ron:1:"));
    assert!(game.run(5).holds("playing(s)"));

    fs::write(&file, scene(&MENU.replace("Bye.", "Farewell."))).expect("a file");
    game.take::<ChoiceOffered>();
    game.wait_for::<ProjectReloaded>();
    assert_eq!(game.take::<ChoiceOffered>()[0].options[1].text, "Farewell.");
}

#[test]
fn an_export_loads_once_it_is_whole_and_then_reloads() {
    let assets = TempDir::new().expect("a folder");
    let (file, first) = (assets.path().join("inn.greenroom"), export(&says("a", "One.")));
    write(&file, &first[..first.len() / 2]);
    let mut game = watching(&assets, "inn.greenroom");
    assert!(game.wait_for::<GreenroomError>().message.contains("inn.greenroom"));

    write(&file, first);
    game.wait_for::<GameStarted>();
    assert_eq!(game.command("start_scene(s)").run(30).said(), ["Ann: One."]);
    write(&file, export(&says("a", "Two.")));
    game.wait_for::<ProjectReloaded>();
    assert_eq!(game.command("start_scene(s)").said(), ["Ann: Two."]);
}

#[test]
fn a_missing_project_is_reported_once() {
    let mut game = Game::new();
    let project = game.world().load_asset("nowhere/greenroom.ron");
    let error = game.apply(StartGame::new(project)).wait_for::<GreenroomError>();
    assert!(error.message.contains("nowhere"));
    assert_eq!(game.run(5).errors(), [""; 0]);
}

/// Replaces the project's asset, as a reload does.
pub fn change(game: &mut Game, project: bevy_greenroom::runtime::Project) -> ProjectReloaded {
    let handle = game.greenroom().handle().clone();
    let mut assets = game.world_mut().resource_mut::<Assets<ProjectAsset>>();
    assets.insert(&handle, project.into()).expect("a live handle");
    game.wait_for()
}

#[test]
fn a_walk_that_a_reload_drops_stops() {
    let mut game = Game::playing(&crate::movement::does(crate::movement::TO_THE_BAR));
    assert!(!change(&mut game, inn(MENU)).report.is_empty());
    assert!(!game.run(1).actor("ann").contains::<Destination>());
}
