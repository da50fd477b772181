//! Explains the present moment of a run in a designer's words. The director and the world record
//! the reasons, and this module puts them into sentences.

mod actor;
mod choice;
mod condition;
mod conversation;
mod phase;
mod scene;
mod sight;
mod starting;

use std::fmt;

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_director::stage::Place;
use greenroom_director::{Program, Value};

use greenroom_model::definitions::Manifest;
use greenroom_model::{Address, FileKind, Kind, Project, Symbol};
use greenroom_world::{Body, World};

use crate::format::{self, rounded};
use crate::{Narrator, Run};

/// A sentence, and the sentences that explain it.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub text: String,
    /// A short addition such as `0.9 s left` or `true, since gold is 12`.
    pub detail: Option<String>,
    /// The result, if `text` is the code of a condition or of a part of one.
    pub truth: Option<bool>,
    /// The place in the project that the sentence is about.
    pub link: Option<Address>,
    pub reasons: Vec<Explanation>,
}

impl Explanation {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), detail: None, truth: None, link: None, reasons: Vec::new() }
    }

    pub(crate) fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub(crate) fn link(self, link: Option<Address>) -> Self {
        Self { link, ..self }
    }

    pub(crate) fn because(mut self, reasons: impl IntoIterator<Item = Self>) -> Self {
        self.reasons.extend(reasons);
        self
    }

    /// This sentence and all its reasons in reading order, each with its depth.
    pub fn rows(&self) -> Vec<(usize, &Self)> {
        let reasons = self.reasons.iter().flat_map(Self::rows).map(|(depth, why)| (depth + 1, why));
        std::iter::once((0, self)).chain(reasons).collect()
    }
}

/// One line for each sentence, indented under the sentence that it explains.
impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |(depth, why): (usize, &Self)| {
            let detail = why.detail.as_ref().map(|detail| format!(": {detail}"));
            let line = format!("{}{}{}", "  ".repeat(depth), why.text, detail.unwrap_or_default());
            // A project's text must not break the layout, or control a terminal.
            line.replace(char::is_control, " ")
        };
        f.write_str(&self.rows().into_iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// Answers questions about one moment of a run. Things are named by their ids, and the answer is
/// `None` if the run has no such thing.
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

    /// A value as the console shows it.
    pub fn value(self, value: &Value) -> String {
        if *value == Value::Nothing {
            "nothing".to_owned()
        } else {
            format::value(&value.to_portable(self.program()))
        }
    }

    fn place(self, place: Place) -> String {
        match place {
            Place::Actor(actor) => self.name(actor),
            Place::Marker(marker) => {
                let id = self.program().names.markers.id(marker).clone();
                self.project().name_of(&Symbol::new(Kind::Marker, id))
            }
            Place::Point { at, .. } => format!("the point ({}, {})", rounded(at.x), rounded(at.y)),
        }
    }

    fn on_different_maps(self, one: ActorIx, other: ActorIx) -> Explanation {
        Explanation::new(format!(
            "{} and {} are on different maps",
            self.name(one),
            self.name(other)
        ))
    }

    /// A sentence that begins with the name of something, and links to it.
    fn about(self, subject: &Symbol, rest: &str) -> Explanation {
        Explanation::new(self.narrator().sentence(subject, rest))
            .link(self.project().address_of(subject))
    }

    fn about_actor(self, actor: ActorIx, rest: &str) -> Explanation {
        self.about(&Symbol::new(Kind::Actor, self.program().names.actors.id(actor).clone()), rest)
    }

    fn scene_symbol(self, scene: SceneIx) -> Symbol {
        Symbol::file(FileKind::Scene, self.program().names.scenes.id(scene))
    }

    fn setting(self, group: &str, key: &str) -> Option<Address> {
        let root = Address::root(&greenroom_model::FilePath::project());
        Some(root.field(Manifest::SETTINGS).field(group).field(key))
    }
}
