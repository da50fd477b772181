//! Entities as actors, and the game's own questions and commands.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_greenroom::prelude::*;
use bevy_greenroom::runtime::Project;
use bevy_greenroom::{Character, PlayerLeft};

use crate::{Game, inn, inn_files, says};

#[test]
fn an_entity_is_an_actor_from_when_it_is_spawned_until_it_is_despawned() {
    let mut game = Game::new();
    game.world_mut().spawn((Actor::new("early"), Transform::from_xyz(3.0, 4.0, 0.0)));
    let mut game = game.start(inn(&says("a", "One.")));
    let late = game.world_mut().spawn((Actor::new("late"), Name::new("Mr Late"))).id();
    assert!(game.holds("distance(early, late) == 5 and not disabled(late)"));

    game.greenroom().cast("s", "ann", Some("late")).expect("a role");
    assert_eq!(game.command("start_scene(s)").said(), ["Mr Late: One."]);
    game.world_mut().despawn(late);
    assert!(game.run(1).holds("not playing(s)"));

    game.world_mut().spawn((Actor::new("late"), Name::new("Mrs Late")));
    game.greenroom().cast("s", "ann", Some("late")).expect("a role");
    assert_eq!(game.command("start_scene(s)").said(), ["Mrs Late: One."]);
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn an_actor_whose_entity_is_replaced_plays_on() {
    let mut game = Game::playing(&says("a", "One."));
    let old = game.actor("ann").id();
    game.world_mut().spawn(Actor::new("ann"));
    game.world_mut().despawn(old);
    assert_eq!(game.run_until("not playing(s)"), 20);
}

#[test]
fn a_bad_id_is_reported() {
    let mut game = Game::playing(&says("a", "One."));
    game.world_mut().spawn(Actor::new("Two Words"));
    assert!(game.run(1).errors()[0].contains("Two Words"));
}

#[test]
fn commands_change_entities() {
    let mut game = Game::playing(
        &says("a", "One.")
            .replace("actions:", r#"on_complete: "spawn(person, yard.well, ghost)", actions:"#),
    );
    assert!(game.holds("disabled(ghost)"));
    game.run_until("not disabled(ghost)");
    assert_eq!(game.actor("ghost").get(), Some(&Character("person".into())));
    assert!(game.holds("distance(ghost, yard.well) == 0"));
    assert_eq!(
        game.command("teleport(ghost, ann)").actor("ghost").get(),
        Some(&OnMap("inn".into()))
    );

    let ann = game.actor("ann").id();
    let hat = game.world_mut().spawn(ChildOf(ann)).id();
    assert!(game.command("disable(ann)").holds("disabled(ann)"));
    assert!(game.world().entity(hat).contains::<Disabled>());
    assert!(game.command("enable(ann); kill(ann)").holds("dead(ann) and not disabled(ann)"));
    assert!(
        game.actor("ann").contains::<Dead>() && !game.world().entity(hat).contains::<Disabled>()
    );
    assert_eq!(game.errors(), [""; 0]);

    assert!(game.command("sneak(player, true)").errors()[0].contains("sneak"));
}

#[test]
fn going_indoors_leaves_a_scene_behind() {
    let mut game = Game::playing(&says("a", "One."));
    game.actor("ann").insert(OnMap("inn".into()));
    game.actor("player").insert(OnMap("yard".into()));
    assert!(game.apply(PlayerLeft("inn".into())).run(1).holds("not playing(s)"));
}

#[derive(Resource, Default)]
struct Fame(f64);

fn with_functions(game: Game) -> Game {
    let mut files = inn_files(&says("a", "One."));
    files.retain(|(path, _)| *path != "greenroom.ron");
    let manifest = r#"Project(format: 1, name: "Inn", variables: {"gold": Number(1)}, functions: [
        Question(id: "fame", returns: Number, preview: "99"),
        Command(id: "boast", params: [("by", Number), ("loudly", Flag)], preview: "gold = 50")])"#;
    files.push(("greenroom.ron", manifest.into()));
    game.start(Project::from_files(files).expect("a project"))
}

fn boast(In(arguments): In<Arguments>, mut fame: ResMut<Fame>) {
    let factor = if arguments.flag(1) == Some(true) { 2.0 } else { 1.0 };
    fame.0 += factor * arguments.number(0).unwrap_or_default();
}

#[test]
fn a_question_sees_what_a_command_did_in_the_same_step() {
    let mut game = Game::new();
    game.init_resource::<Fame>()
        .add_project_command("boast", boast)
        .add_project_question("fame", |_: In<Arguments>, fame: Res<Fame>| fame.0);
    assert!(with_functions(game).command("boast(3, true); gold = fame()").holds("gold == 6"));
}

#[test]
fn previews_stand_in_for_systems_that_the_game_has_not_added() {
    assert!(
        with_functions(Game::new()).command("boast(3, true)").holds("gold == 50 and fame() == 99")
    );
}

#[test]
fn a_command_whose_system_cannot_run_is_reported() {
    let mut game = Game::new();
    game.add_project_command("boast", boast);
    let mut game = with_functions(game);
    assert!(game.command("boast(3, true)").errors()[0].starts_with("the command `boast`"));
    assert!(game.holds("gold == 1"));
}
