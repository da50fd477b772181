//! The runtime as a game uses it.

mod compact;
mod directing;
mod doors;
mod header;
mod hot_reloading;
mod loading;
mod own_world;
mod pages;
mod patching;
mod random_patches;
mod saves;
mod simulating;
mod stories;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use greenroom_model::{Content, FilePath};
use greenroom_runtime::{
    Answer, Directive, Engagement, Event, EventKind, Order, Package, Pose, Project, Query,
    Situation, Stage, Status, Ticket,
};

const TOLL: &str = "scenes/the_toll.ron";

fn demo_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects/tollgate")
}

fn demo() -> Project {
    Project::open(demo_folder()).expect("the demo")
}

/// The demo's files, to be changed.
struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    fn of_demo() -> Self {
        let read =
            |path: String| (path.clone(), std::fs::read(demo_folder().join(path)).expect("a file"));
        Self(loaded().files().map(|file| read(file.path().to_string())).collect())
    }

    /// The text files of a project.
    fn of(project: &greenroom_model::Project) -> Self {
        let texts = project.files().filter_map(|file| Some((file.path(), file.document()?.text())));
        Self(texts.map(|(path, text)| (path.to_string(), text.into())).collect())
    }

    fn model(&self) -> greenroom_model::Project {
        let files = self
            .0
            .iter()
            .filter_map(|(path, bytes)| Some((FilePath::parse(path)?, Content::from_bytes(bytes))));
        greenroom_model::Project::new(files).expect("a project")
    }

    fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.to_owned(), bytes.into());
        self
    }

    fn replacing(self, path: &str, old: &str, new: &str) -> Self {
        let text = String::from_utf8_lossy(&self.0[path]).into_owned();
        assert!(text.contains(old), "{path} has no {old}");
        self.with(path, text.replacen(old, new, 1))
    }

    /// The guard's first line has a recording of a second and a half.
    fn voiced(self) -> Self {
        let header = b"RIFF\x04\x2f\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\xe0\x2e\0\0";
        let voiced = self.with("audio/halt.wav", [&header[..], &[128; 12_000]].concat());
        voiced.replacing(TOLL, r#"id: "halt","#, r#"id: "halt", audio: "halt.wav","#)
    }

    fn project(&self) -> Project {
        Project::from_files(&self.0).expect("a project")
    }
}

fn loaded() -> greenroom_model::Project {
    greenroom_files::Folder::open(&demo_folder()).and_then(|it| it.load()).expect("the demo")
}

fn lines(events: &[Event]) -> Vec<&str> {
    let mut lines = Vec::from_iter(events.iter().filter_map(|event| match &event.kind {
        EventKind::Line { scene, text, .. } if scene == "the_toll" => Some(text.as_str()),
        _ => None,
    }));
    lines.dedup();
    lines
}

/// A stage on which every walk takes two seconds, and which notes all that it is asked and told.
#[derive(Clone, Debug, Default, PartialEq)]
struct MockStage {
    log: RefCell<Vec<String>>,
    /// The ticks that are left of each open order, and whether it is held.
    orders: BTreeMap<Ticket, (u32, bool)>,
    tickets_issued: u64,
    engaged: BTreeSet<String>,
    talking: Option<String>,
    /// What it says to every question, if not something sensible.
    answer: Option<Option<Answer>>,
    markers: BTreeMap<&'static str, Pose>,
}

impl MockStage {
    fn advance(&mut self) -> &mut Self {
        let running = self.orders.values_mut().filter(|(_, held)| !held);
        running.for_each(|(left, _)| *left = left.saturating_sub(1));
        self
    }

    fn note(&self, what: impl std::fmt::Debug) {
        self.log.borrow_mut().push(format!("{what:?}"));
    }
}

impl Stage for MockStage {
    fn situation(&self, actor: &str) -> Situation {
        let mut situation = Situation::default();
        situation.talking = self.talking.as_deref() == Some(actor);
        situation
    }

    fn ask(&self, query: Query<'_>) -> Option<Answer> {
        self.note(query);
        self.answer.clone().unwrap_or(Some(match query {
            Query::Distance { .. } => Answer::Number(2.5),
            Query::Pose { .. } => Answer::Pose(Some(Pose::new("tollgate", 1.0, 2.0, 90.0))),
            Query::InMap { actor, .. } => Answer::Flag(actor != "player"),
            _ => Answer::Flag(false),
        }))
    }

    fn perform(&mut self, directive: Directive<'_>) -> Result<(), String> {
        self.note(&directive);
        match directive {
            Directive::Talk { actor, .. } => self.talking = Some(actor.to_owned()),
            Directive::EndTalk => self.talking = None,
            Directive::Kill { .. } => return Err("nobody dies here".into()),
            _ => {}
        }
        Ok(())
    }

    fn order(&mut self, order: Order<'_>) -> Ticket {
        self.note(&order);
        self.tickets_issued += 1;
        let walks = matches!(order, Order::Package { package: Package::Travel { .. }, .. });
        self.orders.insert(Ticket(self.tickets_issued), (if walks { 40 } else { 0 }, false));
        Ticket(self.tickets_issued)
    }

    fn status(&self, ticket: Ticket) -> Status {
        match self.orders[&ticket].0 {
            0 => Status::Done,
            // What no save could hold.
            39 => Status::Running { metres: f64::INFINITY, seconds: f64::NAN },
            left => Status::Running { metres: left.into(), seconds: 0.0 },
        }
    }

    fn hold(&mut self, ticket: Ticket, held: bool) {
        self.orders.get_mut(&ticket).expect("an open order").1 = held;
    }

    fn release(&mut self, ticket: Ticket) {
        self.orders.remove(&ticket).expect("an open order");
    }

    fn engage(&mut self, actor: &str, engagement: Option<Engagement>) {
        self.note((actor, engagement));
        match engagement {
            Some(_) => self.engaged.insert(actor.to_owned()),
            None => self.engaged.remove(actor),
        };
    }

    fn marker(&self, marker: &str) -> Option<Pose> {
        self.markers.get(marker).cloned()
    }
}
