//! Tests the plugin as a game would use it, without a window.

mod actors;
mod assets;
mod lines;
mod manual;
mod movement;
mod recipes;
mod saves;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_greenroom::prelude::*;
use bevy_greenroom::runtime::{Project, Value};

const TICK: Duration = Duration::from_millis(50);

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the repository").to_owned()
}

/// The files of a small project, whose one scene `s` casts Ann and has these phases.
fn inn_files(phases: &str) -> Vec<(&'static str, String)> {
    let scene =
        format!(r#"Scene(quest: "q", cast: [Role(id: "ann", actor: "ann")], phases: [{phases}])"#);
    let map = r#"Map(
        markers: [Marker(id: "bar", at: (10, 0), facing: 90), Marker(id: "door", at: (10, 5))],
        actors: [Actor(id: "ann", name: "Ann", character: "person", at: (0, 0)),
            Actor(id: "player", character: "person", at: (0, 1))],
        triggers: [Trigger(id: "hello", on: Talk("ann"), run: "start_scene(s)")])"#;
    vec![
        (
            "greenroom.ron",
            r#"Project(format: 1, name: "Inn", variables: {"gold": Number(1)})"#.into(),
        ),
        ("characters/person.ron", "Character()".into()),
        ("maps/inn.ron", map.into()),
        ("maps/yard.ron", r#"Map(markers: [Marker(id: "well", at: (2, 3))])"#.into()),
        ("quests/q.ron", "Quest(starts_running: true)".into()),
        ("scenes/s.ron", scene),
    ]
}

fn inn(phases: &str) -> Project {
    let project = Project::from_files(inn_files(phases)).expect("a project");
    assert_eq!(project.errors(), [""; 0]);
    project
}

/// A phase in which Ann says a line for a second.
fn says(id: &str, text: &str) -> String {
    format!(
        r#"Phase(id: "{id}", actions: [Dialogue(id: "{id}_line", role: "ann", text: "{text}", seconds: 1)]),"#
    )
}

/// The messages of one type that have not been taken.
#[derive(Resource)]
struct Inbox<M: Message>(Vec<M>);

fn keep<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Inbox::<M>(Vec::new())).add_systems(
        Last,
        |mut messages: MessageReader<M>, mut inbox: ResMut<Inbox<M>>| {
            inbox.0.extend(messages.read().cloned());
        },
    );
}

/// A game in which each frame is one tick.
#[derive(Deref, DerefMut)]
struct Game(App);

impl Game {
    fn with_assets(folder: &Path, watch: bool) -> Self {
        let mut app = App::new();
        let assets = AssetPlugin {
            file_path: folder.to_string_lossy().into_owned(),
            watch_for_changes_override: Some(watch),
            ..default()
        };
        app.add_plugins((MinimalPlugins, assets, GreenroomPlugin))
            .add_plugins((keep::<GameStarted>, keep::<ProjectReloaded>, keep::<GreenroomError>))
            .add_plugins((keep::<LineStarted>, keep::<LineEnded>, keep::<GreenroomEvent>))
            .add_plugins((keep::<ChoiceOffered>, keep::<ChoiceClosed>))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
        Self(app)
    }

    fn new() -> Self {
        Self::with_assets(&repository().join("projects"), false)
    }

    /// Starts a project, with Ann and the player where it places them.
    fn start(mut self, project: Project) -> Self {
        for actor in ["ann", "player"] {
            self.spawn_placed(&project, actor);
        }
        let handle = self.world_mut().add_asset(project);
        self.apply(StartGame::new(handle)).run(2);
        self
    }

    /// A game in which the scene of [`inn`] has played its first tick.
    fn playing(phases: &str) -> Self {
        let mut game = Self::new().start(inn(phases));
        game.command("start_scene(s)");
        game
    }

    fn spawn_placed(&mut self, project: &Project, actor: &str) {
        let pose = project.placement(actor).expect("a placed actor");
        let transform = self.world().resource::<Axes>().transform(&pose);
        self.world_mut().spawn((Actor::new(actor), transform, WalkStraight::default()));
    }

    fn apply(&mut self, command: impl Command<Out = ()>) -> &mut Self {
        command.apply(self.world_mut());
        self
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.update());
        self
    }

    /// Runs until a condition holds, and returns the ticks that this took.
    fn run_until(&mut self, condition: &str) -> u32 {
        let has_held = |_: &u32| {
            self.holds(condition) || {
                self.update();
                false
            }
        };
        (0..3000).find(has_held).unwrap_or_else(|| panic!("`{condition}` never held"))
    }

    /// Waits for a message that depends on Bevy's other threads. No time passes in the game.
    fn wait_for<M: Message>(&mut self) -> M {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        let began = Instant::now();
        while self.world().resource::<Inbox<M>>().0.is_empty() {
            assert!(began.elapsed().as_secs() < 120, "no message came: {:?}", self.errors());
            self.update();
            std::thread::yield_now();
        }
        self.insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
        self.world_mut().resource_mut::<Inbox<M>>().0.remove(0)
    }

    fn greenroom(&mut self) -> Mut<'_, Greenroom> {
        self.world_mut().resource_mut()
    }

    /// Gives commands, and plays the tick in which they run.
    fn command(&mut self, commands: &str) -> &mut Self {
        self.greenroom().command(commands).expect("valid commands");
        self.run(1)
    }

    fn choose(&mut self, scene: &str, option: &str) -> &mut Self {
        self.greenroom().choose(scene, option).expect("an option");
        self.run(1)
    }

    fn holds(&self, condition: &str) -> bool {
        let value = self.world().resource::<Greenroom>().ask(condition, self.world());
        value.expect("an answer") == Value::Flag(true)
    }

    fn actor(&mut self, id: &str) -> EntityWorldMut<'_> {
        let entity = self.world().resource::<Ids>().actor(id).expect("an actor");
        self.world_mut().entity_mut(entity)
    }

    fn position(&mut self, actor: &str) -> Vec3 {
        self.actor(actor).get::<Transform>().expect("a transform").translation
    }

    fn all<C: Component + Clone>(&mut self) -> Vec<(Entity, C)> {
        let mut query = self.world_mut().query::<(Entity, &C)>();
        query.iter(self.world()).map(|(entity, component)| (entity, component.clone())).collect()
    }

    fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Inbox<M>>().0)
    }

    fn said(&mut self) -> Vec<String> {
        let lines = self.take::<LineStarted>().into_iter();
        lines.map(|LineStarted { line, .. }| format!("{}: {}", line.name, line.text)).collect()
    }

    fn errors(&mut self) -> Vec<String> {
        self.take::<GreenroomError>().into_iter().map(|error| error.message).collect()
    }
}
