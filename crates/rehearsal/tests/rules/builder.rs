//! A small project in memory: a field and a hut, with a door each way, and whatever a test adds.

use std::collections::BTreeMap;

use greenroom_director::handles::ActorIx;
use greenroom_model::units::{Seconds, TimeOfDay};
use greenroom_model::{Content, FilePath, Project};
use greenroom_rehearsal::{Run, Setup};
use greenroom_world::Body;

use crate::scenario;

/// A builder for a test's project and set-up.
#[derive(Clone, Default)]
pub struct ProjectBuilder {
    files: BTreeMap<String, Content>,
    settings: String,
    /// What the project's file has besides its settings and its variables.
    manifest: String,
    /// What the field has besides its markers, its door and its actors.
    scenery: String,
    actors: BTreeMap<String, String>,
    pub setup: Setup,
}

/// A phase that lasts this long. Its timer is `<id>_timer`.
pub fn timed(id: &str, seconds: f64) -> String {
    timed_with(id, seconds, "")
}

pub fn timed_with(id: &str, seconds: f64, fields: &str) -> String {
    format!(
        r#"Phase(id: "{id}", actions: [Timer(id: "{id}_timer", seconds: {seconds})], {fields})"#
    )
}

/// The only phase, `main`, which lasts as long as these actions.
pub fn doing(actions: &str) -> [String; 1] {
    [format!(r#"Phase(id: "main", actions: [{actions}])"#)]
}

pub fn actor(run: &Run, id: &str) -> ActorIx {
    run.program().names.actors.find(id).expect("there is such an actor")
}

pub fn body<'a>(run: &'a Run, id: &str) -> &'a Body {
    run.simulation().world().body(actor(run, id)).expect("it has been spawned")
}

impl ProjectBuilder {
    /// Ann stands at the origin, and Bob and Cat 3 and 6 m below her. All face along x.
    pub fn new() -> Self {
        Self::empty().actor("ann", (0, 0), "").actor("bob", (0, 3), "").actor("cat", (0, 6), "")
    }

    pub fn empty() -> Self {
        Self::default().character("person", "walk_speed: 1, run_speed: 4")
    }

    pub fn content(mut self, path: &str, content: Content) -> Self {
        self.files.insert(path.to_owned(), content);
        self
    }

    pub fn file(self, path: &str, text: &str) -> Self {
        self.content(path, text.into())
    }

    pub fn audio(self, path: &str, seconds: f64) -> Self {
        self.content(&format!("audio/{path}"), Content::Asset { length: Some(Seconds(seconds)) })
    }

    pub fn character(self, id: &str, fields: &str) -> Self {
        self.file(&format!("characters/{id}.ron"), &format!("Character({fields})"))
    }

    pub fn quest(self, id: &str, fields: &str) -> Self {
        self.file(&format!("quests/{id}.ron"), &format!("Quest({fields})"))
    }

    /// Each of `cast` is an id and then any fields. A role that names neither an actor nor an
    /// alias, and is not optional, is played by the actor of its id.
    pub fn scene(self, id: &str, cast: &[&str], fields: &str, phases: &[impl AsRef<str>]) -> Self {
        let role = |role: &&str| {
            let (id, fields) = role.split_once(',').unwrap_or((role, ""));
            let is_cast = ["actor:", "alias:", "optional:"].iter().any(|key| fields.contains(key));
            let actor = if is_cast { String::new() } else { format!(r#"actor: "{id}","#) };
            format!(r#"Role(id: "{id}", {actor} {fields}),"#)
        };
        let cast: String = cast.iter().map(role).collect();
        let phases = phases.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(",");
        let text = format!("Scene(cast: [{cast}], phases: [{phases}], {fields})");
        self.file(&format!("scenes/{id}.ron"), &text)
    }

    /// A person, unless `fields` name another character.
    pub fn actor(mut self, id: &str, at: (impl Into<f64>, impl Into<f64>), fields: &str) -> Self {
        let character = if fields.contains("character:") { "" } else { r#"character: "person","# };
        let at = (at.0.into(), at.1.into());
        self.actors
            .insert(id.into(), format!(r#"Actor(id: "{id}", at: {at:?}, {character} {fields}),"#));
        self
    }

    pub fn player(self, at: (impl Into<f64>, impl Into<f64>)) -> Self {
        self.actor("player", at, "")
    }

    pub fn story(self, id: &str, fields: &str) -> Self {
        self.file(&format!("story/{id}.ron"), &format!("Story({fields})"))
    }

    pub fn scenery(self, scenery: &str) -> Self {
        Self { scenery: scenery.into(), ..self }
    }

    pub fn settings(self, settings: &str) -> Self {
        Self { settings: settings.into(), ..self }
    }

    pub fn manifest(self, fields: &str) -> Self {
        Self { manifest: fields.into(), ..self }
    }

    pub fn seed(mut self, seed: u64) -> Self {
        self.setup.seed = seed;
        self
    }

    pub fn clock(mut self, time: &str) -> Self {
        self.setup.clock = TimeOfDay::parse(time).expect("a time of day");
        self
    }

    pub fn preview(mut self, scene: &str) -> Self {
        self.setup.options.preview = Some(scene.into());
        self
    }

    /// The project, whatever its problems.
    pub fn project_with_problems(&self) -> Project {
        let Self { settings, manifest, scenery, .. } = self;
        let actors: String = self.actors.values().map(String::as_str).collect();
        let manifest = format!(
            r#"Project(format: 1, name: "Sketch", settings: ({settings}), {manifest}
                variables: {{"n": Number(0), "flag": Flag(false), "word": Text("salt")}})"#
        );
        let field = format!(
            r#"Map(
                markers: [
                    Marker(id: "origin", at: (0, 0)),
                    Marker(id: "east", at: (10, 0), facing: 90),
                    Marker(id: "corner", at: (10, 10)),
                    Marker(id: "porch", at: (-5, 1)),
                    Marker(id: "far", at: (200, 0)),
                ],
                doors: [Door(id: "way_in", at: (-5, 0), to: "hut.mat")],
                actors: [{actors}], {scenery})"#
        );
        let hut = r#"Map(interior: true,
            markers: [Marker(id: "mat", at: (0, 0)), Marker(id: "bed", at: (4, 0))],
            doors: [Door(id: "way_out", at: (0, 1), to: "field.porch")])"#;
        let fixed =
            [(FilePath::PROJECT, &*manifest), ("maps/field.ron", &field), ("maps/hut.ron", hut)];
        let added = self.files.iter().map(|(path, content)| (path.as_str(), content.clone()));
        let files = fixed.into_iter().map(|(path, text)| (path, text.into())).chain(added);
        Project::new(files.map(|(path, content)| (FilePath::parse(path).expect(path), content)))
            .expect("the format is known")
    }

    #[track_caller]
    pub fn project(&self) -> Project {
        let project = self.project_with_problems();
        let errors: Vec<_> = project.problems().filter(|problem| problem.is_error()).collect();
        assert!(errors.is_empty(), "{errors:#?}");
        project
    }

    /// The code of each of the project's problems.
    pub fn problem_codes(&self) -> Vec<&'static str> {
        self.project_with_problems().problems().map(|problem| problem.code.as_str()).collect()
    }

    /// Plays and checks a [`scenario`].
    #[track_caller]
    pub fn check(&self, scenario: &str) -> Run {
        scenario::check(&self.project(), self.setup.clone(), scenario)
    }
}
