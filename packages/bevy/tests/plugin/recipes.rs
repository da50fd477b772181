//! The manual's shorter examples, each with a test.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_greenroom::prelude::*;

use crate::assets::{change, export};
use crate::movement::{TO_THE_BAR, does};
use crate::{Game, inn, says};

fn send_a_stranger(mut commands: Commands) {
    commands.spawn((Actor::new("stranger"), Name::new("A stranger"), WalkStraight::default()));
    commands.queue(|world: &mut World| -> Result {
        let mut greenroom = world.resource_mut::<Greenroom>();
        greenroom.cast("the_toll", "carter", Some("stranger"))?;
        Ok(greenroom.command("start_quest(toll)")?)
    });
}

#[test]
fn a_stranger_pays_the_toll() {
    let mut game = Game::new();
    let project = game.world().load_asset("tollgate/greenroom.ron");
    game.apply(StartGame::new(project)).wait_for::<GameStarted>();
    let project = game.greenroom().project().clone();
    for actor in ["player", "yara", "bram", "hild"] {
        game.spawn_placed(&project, actor);
    }
    game.world_mut().run_system_once(send_a_stranger).expect("a system");
    game.run_until("stage(toll) == 20");
    assert!(game.said().contains(&"A stranger: Take it, then. Mind the turnips.".to_owned()));
}

fn glide(time: Res<Time>, mut actors: Query<(&mut Transform, &Destination)>) {
    for (mut transform, destination) in &mut actors {
        let stride = if destination.run { 6.0 } else { 2.0 } * time.delta_secs();
        transform.translation = transform.translation.move_towards(destination.position, stride);
    }
}

#[test]
fn the_games_own_movement_completes_a_package() {
    let mut game = Game::playing(&does(TO_THE_BAR));
    game.actor("ann").remove::<WalkStraight>();
    assert_eq!(game.run(20).position("ann"), Vec3::ZERO);
    game.add_systems(Update, glide);
    assert!((95..=98).contains(&game.run_until("not playing(s)")));
}

#[derive(Resource)]
struct Hour(f64);

fn clock(app: &mut App) {
    use bevy_greenroom::runtime::{Answer, Directive, Query};

    app.insert_resource(Hour(8.0))
        .answer_queries(|query, world| match query {
            Query::Hour => Some(Answer::Number(world.resource::<Hour>().0)),
            _ => None,
        })
        .perform_directives(|directive, world| match directive {
            Directive::SetClock { hour, .. } => {
                world.insert_resource(Hour(*hour));
                Some(Ok(()))
            }
            _ => None,
        });
}

#[test]
fn the_game_keeps_the_clock() {
    let mut game = Game::new();
    game.add_plugins(clock);
    let mut game = game.start(inn(&says("a", "One.")));
    assert!(game.holds("hour() == 8"));
    assert!(game.command("set_clock(21); kill(ann)").holds("hour() == 21 and dead(ann)"));
}

#[derive(Resource)]
struct QuickSave(Vec<u8>);

fn save(world: &mut World) {
    let bytes = world.resource::<Greenroom>().save(world);
    world.insert_resource(QuickSave(bytes));
}

fn load(mut commands: Commands, greenroom: Res<Greenroom>, save: Res<QuickSave>) {
    commands.queue(StartGame::new(greenroom.handle().clone()).with_save(save.0.clone()));
}

#[test]
fn a_quick_save_takes_the_game_back() {
    let mut game = Game::playing(&(says("a", "One.") + &says("b", "Two.")));
    game.world_mut().run_system_once(save).expect("a system");
    game.command("gold = 5").run(25);
    game.world_mut().run_system_once(load).expect("a system");
    assert_eq!(game.run(1).said(), ["Ann: One.", "Ann: Two.", "Ann: One."]);
    assert!(game.holds("gold == 1") && game.all::<Line>().len() == 1);
}

#[derive(Resource, Default)]
struct Notice(String);

fn show_reloads(mut reloads: MessageReader<ProjectReloaded>, mut notice: ResMut<Notice>) {
    for reload in reloads.read() {
        notice.0 = format!("Reloaded.\n{}", reload.report);
    }
}

#[test]
fn a_reload_says_what_it_dropped() {
    let mut game = Game::playing(&says("first", "One."));
    game.init_resource::<Notice>().add_systems(Update, show_reloads);
    change(&mut game, inn(&says("other", "Two.")));
    assert!(game.world().resource::<Notice>().0.contains("first"));
}

fn start_shipped(mut commands: Commands, assets: Res<AssetServer>) {
    commands.queue(StartGame::new(assets.load("game.greenroom")).with_seed(7).with_language("en"));
}

#[test]
fn the_shipped_game_plays_the_export() {
    let assets = tempfile::TempDir::new().expect("a folder");
    std::fs::write(assets.path().join("game.greenroom"), export(&says("a", "One.")))
        .expect("a file");
    let mut game = Game::with_assets(assets.path(), false);
    game.add_systems(Startup, start_shipped);
    game.wait_for::<GameStarted>();
    game.world_mut().spawn(Actor::new("ann"));
    assert_eq!(game.command("start_scene(s)").said(), ["Ann: One."]);
}
