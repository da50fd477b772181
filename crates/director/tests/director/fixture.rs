//! A stage with no world behind it: every package takes three seconds.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use greenroom_director::api::Pose;
use greenroom_director::handles::ActorIx;
use greenroom_director::program::Linker;
use greenroom_director::stage::{
    Answer, Directive, Host, Indexed, Order, Query, Remaining, Situation, Stage, Status, Ticket,
};
use greenroom_director::{Director, Entry, Patch, Program};
use greenroom_model::language::{self, Code};
use greenroom_model::schema::CodeKind;
use greenroom_model::units::Ticks;
use greenroom_model::{FilePath, Project, Scope};

const PACKAGE: Ticks = Ticks(60);

/// A stage on which every package takes the same time.
#[derive(Clone, Default)]
pub struct MockStage {
    issued: u64,
    /// What is left of each order, and whether it is held.
    pub orders: BTreeMap<Ticket, (Ticks, bool)>,
    /// The situation of every actor.
    pub situation: Situation,
}

impl Host for MockStage {}

impl Stage<Indexed> for MockStage {
    fn situation(&self, _: ActorIx) -> Situation {
        self.situation
    }

    fn ask(&self, query: &Query) -> Option<Answer> {
        match query {
            // Whoever was sent somewhere is there once nothing is left of any order.
            Query::Distance { .. } => {
                let left = self.orders.values().map(|(left, _)| left.0).min();
                Some(Answer::Number(left.unwrap_or_default().into()))
            }
            Query::Pose { .. } => Some(Answer::Pose(Some(Pose::new("marsh", 3.0, 4.0, 5.0)))),
            _ => None,
        }
    }

    fn perform(&mut self, _: &Directive) -> Result<(), String> {
        Ok(())
    }

    fn order(&mut self, _: Order) -> Ticket {
        self.issued += 1;
        self.orders.insert(Ticket(self.issued), (PACKAGE, false));
        Ticket(self.issued)
    }

    fn status(&self, ticket: Ticket) -> Status {
        match self.orders[&ticket].0 {
            Ticks::ZERO => Status::Done,
            time => Status::Running(Remaining { time, ..Remaining::default() }),
        }
    }

    fn hold(&mut self, ticket: Ticket, held: bool) {
        self.orders.get_mut(&ticket).expect("a ticket that is out").1 = held;
    }

    fn release(&mut self, ticket: Ticket) {
        self.orders.remove(&ticket).expect("a ticket that is out");
    }
}

/// A director on a mock stage, with its project and its trace.
#[derive(Clone)]
pub struct Fixture {
    project: Project,
    pub director: Director,
    pub stage: MockStage,
    pub trace: Vec<Entry>,
}

pub fn tollgate() -> Project {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects/tollgate");
    greenroom_files::Folder::open(&folder).expect("the demo is there").load().expect("it loads")
}

pub fn write(project: &mut Project, path: &str, text: &str) {
    project.update([(FilePath::parse(path).expect("a path"), Some(text.into()))]);
}

pub fn replace(project: &mut Project, path: &str, old: &str, new: &str) {
    let file = project.file(&FilePath::parse(path).expect("a path")).expect("the file is there");
    let text = file.document().expect("it is text").text().to_owned();
    assert!(text.contains(old), "{path} has no {old}");
    write(project, path, &text.replacen(old, new, 1));
}

fn link(project: &Project) -> Arc<Program> {
    Program::link(project, None).expect("it links").into()
}

impl Fixture {
    pub fn new(project: &Project) -> Self {
        let (mut stage, mut trace) = (MockStage::default(), Vec::new());
        let director = Director::start(link(project), 7, &mut stage, &mut trace);
        Self { project: project.clone(), director, stage, trace }
    }

    pub fn give(&mut self, text: &str) {
        let checked = language::check(CodeKind::Fragment, text, &Scope::global(&self.project));
        let Ok(Code::Fragment(statements)) = checked.result else { panic!("`{text}` is faulty") };
        let code =
            Linker::global(self.director.program(), &self.project).statements(&statements, text);
        self.director.command(&code, &mut self.stage, &mut self.trace);
        self.director.settle(&mut self.stage, &mut self.trace);
    }

    pub fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            for (left, _) in self.stage.orders.values_mut().filter(|(_, held)| !held) {
                *left = *left - Ticks::ONE;
            }
            self.director.elapse();
            self.director.settle(&mut self.stage, &mut self.trace);
        }
    }

    /// Saves the director as JSON, goes on from that in `project`, and returns the report.
    pub fn reload(&mut self, project: &Project) -> String {
        let json = serde_json::to_string(&self.director.save()).expect("it can be written");
        let (saved, mut patch) =
            (serde_json::from_str(&json).expect("it can be read"), Patch::default());
        self.director = Director::restore(link(project), &saved, &mut patch);
        self.project = project.clone();
        patch.into_report().to_string()
    }
}
