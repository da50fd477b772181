//! Plays the demo's side quest in a terminal. `docs/bevy.md` explains each part.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy_greenroom::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((
            MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))),
            AssetPlugin { file_path: "../../projects".into(), ..default() },
            GreenroomPlugin,
        ))
        .register_required_components::<Line, UntilDone>()
        .add_project_question("has_item", has_item)
        .add_project_command("give_item", give_item)
        .insert_resource(Keyboard::listen())
        .add_systems(Startup, start)
        .add_systems(Update, spawn_world.run_if(on_message::<GameStarted>))
        .add_systems(Update, (show, play.run_if(has_stepped)).chain())
        .run()
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    commands.queue(StartGame::new(assets.load("tollgate/greenroom.ron")));
}

fn spawn_world(mut commands: Commands) {
    let at = Transform::from_xyz;
    commands.spawn((
        Actor::new("player"),
        at(4.0, 0.0, 24.0),
        Pack::default(),
        WalkStraight::default(),
    ));
    commands.spawn((Actor::new("yara"), at(3.0, 0.0, 29.0), Pack::default()));
    commands.spawn((Marker::new("tollgate.nettles"), at(7.0, -0.5, 33.0)));
    println!("Type `go yara`, `talk`, `go nettles` or `search`. Enter ends a line.");
}

#[derive(Component, Default)]
struct Pack(Vec<String>);

fn has_item(In(arguments): In<Arguments>, packs: Query<&Pack>) -> bool {
    let pack = arguments.entity(0).and_then(|who| packs.get(who).ok());
    pack.is_some_and(|pack| pack.0.iter().any(|item| Some(item.as_str()) == arguments.text(1)))
}

fn give_item(In(arguments): In<Arguments>, mut packs: Query<(Entity, &mut Pack)>) {
    let Some(item) = arguments.text(1) else { return };
    for (owner, mut pack) in &mut packs {
        pack.0.retain(|held| held != item);
        if Some(owner) == arguments.entity(0) {
            pack.0.push(item.to_owned());
        }
    }
}

fn show(
    mut events: MessageReader<GreenroomEvent>,
    mut lines: MessageReader<LineStarted>,
    mut choices: MessageReader<ChoiceOffered>,
    mut errors: MessageReader<GreenroomError>,
) {
    for event in events.read() {
        if let EventKind::Stage { journal: Some(entry), .. } = &event.kind {
            println!("Journal: {entry}");
        }
    }
    for LineStarted { line, .. } in lines.read() {
        println!("{}: {}", line.name, line.text);
    }
    for choice in choices.read() {
        for (number, option) in (1..).zip(&choice.options) {
            println!("  {number}. {}", option.text);
        }
    }
    errors.read().for_each(|error| eprintln!("{}", error.message));
}

fn play(
    mut commands: Commands,
    mut greenroom: ResMut<Greenroom>,
    keyboard: Res<Keyboard>,
    lines: Query<Entity, With<Line>>,
    walkers: Query<(), With<Destination>>,
) -> Result {
    let Some(typed) = walkers.is_empty().then(|| keyboard.next_line()).flatten() else {
        return Ok(());
    };
    if typed == "quit" {
        commands.write_message(AppExit::Success);
    } else if let Some(line) = lines.iter().next() {
        commands.entity(line).insert(Done);
    } else if let Some(offer) = greenroom.offers().first() {
        match (1..).zip(&offer.options).find(|(number, _)| number.to_string() == typed) {
            Some((_, option)) => greenroom.choose(&offer.scene, &option.id)?,
            None => println!("Type the number of an answer."),
        }
    } else {
        match typed.as_str() {
            "go yara" => greenroom.command("run(player, yara)")?,
            "go nettles" => greenroom.command("run(player, tollgate.nettles)")?,
            "talk" => greenroom.command("interact(yara)")?,
            "search" => greenroom.command("interact(tollgate.nettles)")?,
            _ => println!("Type `go yara`, `talk`, `go nettles`, `search` or `quit`."),
        }
    }
    Ok(())
}

#[derive(Resource)]
struct Keyboard(Mutex<mpsc::Receiver<String>>);

impl Keyboard {
    fn listen() -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let typed = std::io::stdin().lines().map_while(Result::ok);
            typed.chain(["quit".to_owned()]).try_for_each(|line| sender.send(line.trim().into()))
        });
        Self(Mutex::new(receiver))
    }

    fn next_line(&self) -> Option<String> {
        self.0.lock().ok()?.try_recv().ok()
    }
}
