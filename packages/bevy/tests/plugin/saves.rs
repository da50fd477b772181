//! Saving and restoring.

use bevy::prelude::*;
use bevy_greenroom::prelude::*;
use bevy_greenroom::runtime::Project;

use crate::lines::MENU;
use crate::movement::{TO_THE_BAR, does};
use crate::{Game, inn, inn_files, says};

fn save(game: &Game) -> Vec<u8> {
    game.world().resource::<Greenroom>().save(game.world())
}

/// Restores a game in a new app. The entities are the game's to save, so this copies them.
fn restored(game: &mut Game, project: Project) -> Game {
    let mut new = Game::new();
    let handle = new.world_mut().add_asset(project);
    new.apply(StartGame::new(handle).with_save(save(game))).run(1);
    for (entity, actor) in game.all::<Actor>() {
        let old = game.world().entity(entity);
        let (transform, name) = (old.get::<Transform>().copied(), old.get::<Name>().cloned());
        let body = (actor, transform.unwrap_or_default(), WalkStraight::default());
        let mut actor = new.world_mut().spawn(body);
        name.into_iter().for_each(|name| _ = actor.insert(name));
    }
    new
}

#[test]
fn a_restored_game_is_in_the_middle_of_its_line_and_then_of_its_choice() {
    let phases = says("a", "One.") + MENU;
    let mut game = Game::new().start(inn(&phases));
    game.command("interact(ann)").run(15);

    let mut game = restored(&mut game, inn(&phases));
    assert!(game.take::<GameStarted>()[0].restored.is_some());
    assert_eq!(game.said(), ["Ann: One."]);
    assert!(game.run(4).take::<ChoiceOffered>().is_empty());
    assert_eq!(game.run(1).take::<ChoiceOffered>().len(), 1);

    let mut game = restored(&mut game, inn(&phases));
    assert_eq!(game.take::<ChoiceOffered>().len(), 1);
    assert_eq!(game.greenroom().talking_to(), Some("ann"));
    assert!(game.choose("s", "bye").holds("not playing(s)"));
}

#[test]
fn a_patrol_goes_on_from_any_tick() {
    let phases = does(r#"Patrol(route: ["inn.bar", "inn.door"], pause: 2, repeat: false)"#);
    let whole = Game::playing(&phases).run_until("not playing(s)");
    for ticks in (0..whole).step_by(29) {
        let mut game = restored(Game::playing(&phases).run(ticks), inn(&phases));
        // An actor who is spawned after the start stands still for its first frame.
        let rest = game.run_until("not playing(s)");
        assert!((whole..=whole + 1).contains(&(ticks + rest)), "{ticks} + {rest} of {whole}");
    }
}

#[test]
fn the_games_own_actor_keeps_its_part() {
    let phases = says("a", "One.") + &says("b", "Two.");
    let mut game = Game::new().start(inn(&phases));
    game.world_mut().spawn((Actor::new("bob"), Name::new("Bob")));
    game.greenroom().cast("s", "ann", Some("bob")).expect("a role");
    let mut game = restored(game.command("start_scene(s)"), inn(&phases));
    assert_eq!(game.run(30).said(), ["Bob: One.", "Bob: Two."]);
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn a_line_that_a_patch_has_removed_ends() {
    let mut game = Game::playing(&says("a", "One."));
    let mut game = restored(&mut game, inn(&says("b", "Two.")));
    let report = game.take::<GameStarted>().remove(0).restored.expect("a report");
    assert!(!report.is_empty());
    assert!(game.run(1).all::<Line>().is_empty() && game.holds("not playing(s)"));
}

#[test]
fn a_walk_follows_the_renames_of_its_actor_and_its_marker() {
    let mut game = Game::playing(&does(TO_THE_BAR));
    let saved = save(game.run(20));
    let renames = r#"format: 1, renames: [Rename(kind: "actor", from: "ann", to: "anna"),
        Rename(kind: "marker", file: "map:inn", from: "bar", to: "counter")],"#;
    let files = inn_files(&does(TO_THE_BAR)).into_iter().map(|(path, text)| {
        let text = text.replace(r#"actor: "ann""#, r#"actor: "anna""#);
        let text = text.replace(r#"Actor(id: "ann""#, r#"Actor(id: "anna""#);
        let text = text.replace(r#"Talk("ann")"#, r#"Talk("anna")"#);
        (path, text.replace(r#"bar""#, r#"counter""#).replace("format: 1,", renames))
    });
    let project = Project::from_files(files).expect("a project");
    assert_eq!(project.errors(), [""; 0]);

    let mut game = Game::new();
    game.spawn_placed(&project, "anna");
    let handle = game.world_mut().add_asset(project);
    game.apply(StartGame::new(handle).with_save(saved)).run(2);
    assert!(game.actor("anna").contains::<bevy_greenroom::InScene>());
    game.run_until("not playing(s)");
    assert!(game.holds("distance(anna, inn.counter) <= 0.5"));
}

#[test]
fn a_damaged_save_is_refused_and_the_game_goes_on() {
    let mut game = Game::playing(&(says("a", "One.") + MENU));
    let (whole, handle) = (save(&game), game.greenroom().handle().clone());
    let cut = (0..whole.len() - 1).step_by(37).map(|length| whole[..length].to_vec());
    let changed = (0..whole.len()).step_by(37).map(|at| {
        let mut save = whole.clone();
        save[at] ^= 1;
        save
    });
    game.take::<GameStarted>();
    for damaged in cut.chain(changed) {
        game.apply(StartGame::new(handle.clone()).with_save(damaged)).run(1);
        assert_eq!(game.errors().len(), 1);
    }
    assert!(game.take::<GameStarted>().is_empty() && game.holds("playing(s)"));
}
