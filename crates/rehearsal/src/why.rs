//! Why things are as they are at this moment, in a designer's words. The reasons are the
//! director's and the world's own; here they are only put into sentences.

mod actor;
mod condition;
mod phase;
mod scene;
mod sight;
mod talk;

use std::fmt;

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_director::{Plain, Program};
use greenroom_model::units::Ticks;
use greenroom_model::{Address, FileKind, Kind, Project, Symbol};
use greenroom_world::{Body, World};

use crate::{Narrator, Run};
pub(crate) use condition::values_in;

/// A sentence, and the sentences that account for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Why {
    pub text: String,
    /// Such as `0.9 s left` or `12 >= 5, true`.
    pub figure: Option<String>,
    /// For a condition or a part of one, whose `text` is code: what it comes to.
    pub truth: Option<bool>,
    pub link: Option<Address>,
    pub because: Vec<Why>,
}

impl Why {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), figure: None, truth: None, link: None, because: Vec::new() }
    }

    pub(crate) fn figure(self, figure: impl Into<String>) -> Self {
        Self { figure: Some(figure.into()), ..self }
    }

    pub(crate) fn link(self, link: Option<Address>) -> Self {
        Self { link, ..self }
    }

    pub(crate) fn because(mut self, reasons: impl IntoIterator<Item = Self>) -> Self {
        self.because.extend(reasons);
        self
    }

    /// Itself and all its reasons in reading order, each with how deep it lies.
    pub fn rows(&self) -> Vec<(usize, &Self)> {
        let reasons = self.because.iter().flat_map(Self::rows).map(|(depth, why)| (depth + 1, why));
        std::iter::once((0, self)).chain(reasons).collect()
    }
}

/// A line for each sentence, indented under what it accounts for.
impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |(depth, why): (usize, &Self)| {
            let figure = why.figure.as_ref().map(|figure| format!(": {figure}"));
            let line = format!("{}{}{}", "  ".repeat(depth), why.text, figure.unwrap_or_default());
            // A project's text must not break the layout, or steer a terminal.
            line.replace(char::is_control, " ")
        };
        f.write_str(&self.rows().into_iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// Answers about one moment of a run. Things are named by their ids, and the answer is `None` if
/// the run has no such thing.
#[derive(Clone, Copy)]
pub struct Explainer<'a>(&'a Run);

impl Run {
    pub fn why(&self) -> Explainer<'_> {
        Explainer(self)
    }
}

impl<'a> Explainer<'a> {
    fn project(self) -> &'a Project {
        self.0.project()
    }

    fn program(self) -> &'a Program {
        self.0.program()
    }

    fn world(self) -> &'a World {
        self.0.simulation().world()
    }

    fn narrator(self) -> Narrator<'a> {
        Narrator(self.project())
    }

    fn find(self, actor: &str) -> Option<(ActorIx, &'a Body)> {
        let actor = self.program().names.actors.find(actor)?;
        Some((actor, self.world().body(actor)?))
    }

    fn name(self, actor: ActorIx) -> String {
        self.narrator().actor(self.program().names.actors.id(actor))
    }

    /// A sentence that begins with the name of something, and links to it.
    fn about(self, subject: &Symbol, rest: &str) -> Why {
        let project = self.project();
        Why::new(format!("{} {rest}", project.name_of(subject))).link(project.address_of(subject))
    }

    fn about_actor(self, actor: ActorIx, rest: &str) -> Why {
        self.about(&Symbol::new(Kind::Actor, self.program().names.actors.id(actor).clone()), rest)
    }

    fn scene_symbol(self, scene: SceneIx) -> Symbol {
        Symbol::file(FileKind::Scene, self.program().names.scenes.id(scene))
    }

    fn setting(self, group: &str, key: &str) -> Option<Address> {
        let root = Address::root(&greenroom_model::FilePath::project());
        Some(root.field("settings").field(group).field(key))
    }
}

/// To one decimal, with none if it is whole.
pub(crate) fn rounded(number: f64) -> Plain {
    Plain::Number((number * 10.0).round() / 10.0)
}

pub(crate) fn seconds(ticks: Ticks) -> String {
    format!("{} s", ticks.seconds().0)
}

fn metres(distance: f64) -> String {
    format!("{} m", rounded(distance))
}
