//! Lines, choices and talks.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_greenroom::prelude::*;
use bevy_greenroom::runtime::{Emotion, Project};

use crate::{Game, TICK, inn, inn_files, says};

pub const MENU: &str = r#"Phase(id: "menu", actions: [Choice(id: "c", options: [
    Option(id: "again", text: "Again.", next: Goto("menu")), Option(id: "bye", text: "Bye.")])]),"#;

#[test]
fn a_line_lasts_its_seconds_and_carries_what_a_subtitle_needs() {
    let mut game = Game::playing(
        r#"Phase(id: "p", actions: [Dialogue(id: "hi", role: "ann", text: "{gold} coin.",
            seconds: 1, emotion: Sad, extra: {"bubble": "round"})])"#,
    );
    let [LineStarted { entity, speaker, line, .. }] = &game.take()[..] else { panic!("one line") };
    assert_eq!((&*line.key, &*line.name, &*line.text), ("s.hi", "Ann", "1 coin."));
    assert_eq!((line.emotion, *speaker), (Emotion::Sad, Some(game.actor("ann").id())));
    assert_eq!(line.extra["bubble"], "round");
    let subtitle = game.world_mut().spawn(ChildOf(*entity)).id();

    assert_eq!(game.run_until("not playing(s)"), 20);
    assert_eq!(game.take::<LineEnded>()[0].entity, *entity);
    assert!(game.world().get_entity(subtitle).is_err());
}

#[test]
fn the_game_can_end_a_line_late_or_early() {
    let mut game = Game::playing(&(says("a", "One.") + &says("b", "Two.") + &says("c", "Three.")));
    let first = game.all::<Line>()[0].0;
    game.world_mut().entity_mut(first).insert(UntilDone);
    assert_eq!(game.run(2000).said(), ["Ann: One."]);

    game.world_mut().entity_mut(first).insert(Done);
    assert_eq!(game.run(1).said(), ["Ann: Two."]);
    let second = game.all::<Line>()[0].0;
    game.world_mut().despawn(second);
    assert_eq!(game.run(1).said(), ["Ann: Three."]);
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn the_director_follows_virtual_time_at_any_frame_rate() {
    for (frame, frames) in [(TICK / 5, 100), (TICK * 4, 5)] {
        let mut game = Game::playing(&says("a", "One."));
        game.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        game.world_mut().resource_mut::<Time<Virtual>>().pause();
        game.run(200).world_mut().resource_mut::<Time<Virtual>>().unpause();
        assert_eq!(game.run_until("not playing(s)"), frames);
    }
}

#[test]
fn a_choice_is_announced_once_each_time_that_it_is_offered() {
    let mut game = Game::playing(MENU);
    let counts = |game: &mut Game| {
        (game.run(10).take::<ChoiceClosed>().len(), game.take::<ChoiceOffered>().len())
    };
    assert_eq!(counts(&mut game), (0, 1));
    assert_eq!(counts(game.choose("s", "again")), (1, 1));
    assert_eq!(counts(game.choose("s", "bye")), (1, 0));
}

#[test]
fn walking_away_ends_a_talk_and_closes_its_choice() {
    let mut game = Game::new().start(inn(MENU));
    game.command("interact(ann)");
    assert_eq!(game.greenroom().talking_to(), Some("ann"));
    game.actor("player").insert(Transform::from_xyz(0.0, 0.0, 5.0));
    assert!(game.run(1).holds("playing(s)"));

    game.actor("player").insert(Transform::from_xyz(0.0, 0.0, 7.0));
    assert_eq!(game.run(1).take::<ChoiceClosed>().len(), 1);
    assert_eq!(game.greenroom().talking_to(), None);
    assert!(game.command("interact(ann)").errors()[0].contains("7 m from the player"));
}

#[test]
fn the_language_can_change_while_a_scene_plays() {
    let mut files = inn_files(&(says("a", "One.") + &says("b", "Two.")));
    files.push(("text/de.csv", "id,text\ns.b_line,Zwei.\n".into()));
    let mut game = Game::new().start(Project::from_files(files).expect("a project"));
    game.command("start_scene(s)").greenroom().set_language("xx");
    assert!(game.run(1).errors()[0].contains("xx"));

    game.greenroom().set_language("de");
    assert_eq!(game.run(30).said(), ["Ann: One.", "Ann: Zwei."]);
}

#[test]
fn stopping_the_game_ends_what_it_showed() {
    let mut game = Game::playing(&says("a", "One."));
    assert!(game.actor("ann").contains::<bevy_greenroom::InScene>());
    assert_eq!(game.apply(StopGame).run(1).take::<LineEnded>().len(), 1);
    assert!(game.all::<Line>().is_empty() && !game.world().contains_resource::<Greenroom>());
    assert!(!game.actor("ann").contains::<bevy_greenroom::InScene>());
}
