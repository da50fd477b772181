//! One file: what it says by itself, and the result of checking it against the rest.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use greenroom_document::{Document, Path, Span};
use indexmap::IndexMap;

use super::{PackedFile, openings};
use crate::check::{self, CheckResults};
use crate::definitions::{Actor, Definition, FileDefinition, Fill, Scene, ValueType, Variable};
use crate::language::{AlertLevel, Awareness, Code, Command, Question, Statement, Term};
use crate::schema::CodeKind;
use crate::text::{Condition, Fragment};
use crate::{Content, Fault, FileKind, FilePath, Kind, Problem, Symbol, Use, ids};

/// Something with an id that a file declares.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub kind: Kind,
    pub name: Option<Box<str>>,
    /// Where the item's id stands.
    pub span: Span,
}

/// What one file says by itself, before it is checked against other files.
#[derive(Debug)]
pub(crate) struct Source {
    pub path: FilePath,
    pub content: Content,
    pub definition: Option<Definition>,
    pub name: Option<Box<str>>,
    /// A scene's quest.
    pub quest: Option<Box<str>>,
    pub items: IndexMap<Box<str>, Item>,
    /// The game's own functions. They are apart from `items`, since one may share a variable's id.
    pub functions: IndexMap<Box<str>, Item>,
    /// What phases and options with no name are called, where their ids will not do.
    pub openings: HashMap<Box<str>, Box<str>>,
    /// The phases that `jump_to` commands name, as they are written.
    pub jump_targets: BTreeSet<Box<str>>,
    /// The actors that `spawn` declares.
    pub spawned: Vec<Box<str>>,
    /// The quests that a story's nodes start.
    pub started_quests: BTreeSet<Box<str>>,
    /// What is wrong with the file, whatever the others say.
    pub faults: Vec<Fault>,
    /// The file's text, if it is read only on demand. Only `path` is filled in then.
    pub packed: Option<Box<PackedFile>>,
}

/// A fact about a name that other files can depend on. They are checked again when it changes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Export<'a> {
    Declared(Kind),
    Spawned,
    StartedByEvent,
    Typed(&'static str),
    FilledBy(&'a str),
    /// The types that a function takes and gives.
    Signature(Vec<ValueType>, Option<ValueType>),
    /// A `jump_to` names this phase of the scene.
    JumpedTo(&'a str),
    Decodable(bool),
    /// Why a sound cannot be played.
    Unplayable(&'a str),
    /// The language in which the lines are written.
    Language,
    /// The bits of the paces at which subtitles are read.
    ReadingPace([u64; 2]),
}

impl Export<'_> {
    /// Whether a file can depend on this fact without recording a use. For example, a file that
    /// writes `alert` depends on there being no variable of that name.
    pub fn is_implicit(&self, name: &str) -> bool {
        let is_built_in = AlertLevel::named(name).is_some() || Awareness::named(name).is_some();
        let is_function = Question::named(name).is_some() || Command::named(name).is_some();
        matches!(self, Self::Language | Self::ReadingPace(_))
            // A take's language may be spelled otherwise, or fall back to this one.
            || *self == Self::Declared(Kind::File(FileKind::Translation))
            // A trigger is about the player unless it says otherwise.
            || (*self == Self::Declared(Kind::Actor) && name == Actor::PLAYER)
            || (matches!(self, Self::Signature(..)) && is_function)
            || (matches!(self, Self::Typed(_)) && is_built_in)
    }
}

impl Source {
    pub fn read(path: FilePath, content: Content) -> Self {
        let mut source = Self::unread(path, content);
        check::alone(&mut source);
        if let Some(Definition::Scene(scene)) = &source.definition {
            source.openings = openings::of(scene);
        }
        source
    }

    pub(super) fn unread(path: FilePath, content: Content) -> Self {
        Self {
            path,
            content,
            definition: None,
            name: None,
            quest: None,
            items: IndexMap::new(),
            functions: IndexMap::new(),
            openings: HashMap::new(),
            jump_targets: BTreeSet::new(),
            spawned: Vec::new(),
            started_quests: BTreeSet::new(),
            faults: Vec::new(),
            packed: None,
        }
    }

    /// Whether the file should hold a definition, but none could be decoded.
    pub fn is_broken(&self) -> bool {
        self.definition.is_none() && self.packed.is_none() && self.path.kind().shape().is_some()
    }

    /// The table that holds the items of a kind.
    fn table(&self, kind: Kind) -> &IndexMap<Box<str>, Item> {
        if kind == Kind::Function { &self.functions } else { &self.items }
    }

    fn item(&self, id: &str) -> Option<&Item> {
        self.items.get(id).or_else(|| self.functions.get(id))
    }

    fn item_ids(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.table(kind).iter().filter(move |(_, item)| item.kind == kind).map(|(id, _)| &**id)
    }

    /// The symbols that are found by id alone.
    pub(super) fn globals(&self) -> BTreeSet<Symbol> {
        let actors = self.item_ids(Kind::Actor).chain(self.spawned.iter().map(|id| &**id));
        let own = Symbol::file(self.path.kind(), self.path.id());
        actors.map(|id| Symbol::new(Kind::Actor, id)).chain([own]).collect()
    }

    pub(super) fn exports(&self) -> BTreeSet<(&str, Export<'_>)> {
        let items = self.items.iter().map(|(id, item)| (&**id, Export::Declared(item.kind)));
        let mut exports: BTreeSet<_> = items.collect();
        exports.extend(self.spawned.iter().map(|id| (&**id, Export::Spawned)));
        let jumps = self.jump_targets.iter().filter_map(|target| target.split_once('.'));
        exports.extend(jumps.map(|(scene, phase)| (scene, Export::JumpedTo(phase))));
        exports.extend(self.started_quests.iter().map(|id| (&**id, Export::StartedByEvent)));
        exports.insert((self.path.id(), Export::Declared(Kind::File(self.path.kind()))));
        if let Content::Asset { length } = &self.content {
            exports.insert((self.path.id(), Export::Decodable(length.is_some())));
        } else if let Content::Unplayable { reason } = &self.content {
            exports.insert((self.path.id(), Export::Unplayable(reason)));
        }
        match &self.definition {
            Some(Definition::Project(manifest)) => {
                exports.insert((&manifest.language, Export::Language));
                let speech = &manifest.settings.speech;
                let paces = [speech.read_per_second, speech.cjk_read_per_second];
                exports.insert(("", Export::ReadingPace(paces.map(f64::to_bits))));
                exports.extend(manifest.functions.iter().map(|function| {
                    let types = function.params().iter().map(|parameter| parameter.1).collect();
                    (function.id().as_str(), Export::Signature(types, function.returns()))
                }));
                exports.extend(manifest.variables.iter().map(|(id, variable)| {
                    let ty = match variable {
                        Variable::Number(_) => "number",
                        Variable::Flag(_) => "flag",
                        Variable::Text(_) => "text",
                    };
                    (id.as_str(), Export::Typed(ty))
                }));
            }
            Some(Definition::Quest(quest)) => {
                exports.extend(quest.aliases.iter().map(|alias| {
                    let by = match &alias.fill {
                        Fill::Actor(actor) => actor.as_str(),
                        Fill::Initiator => "(initiator)",
                        Fill::Target => "(target)",
                        Fill::Game => "(game)",
                    };
                    (alias.id.as_str(), Export::FilledBy(by))
                }));
            }
            _ => {}
        }
        exports
    }
}

/// One file of a project, with its definition and its problems.
#[derive(Clone, Debug)]
pub struct ProjectFile {
    pub(crate) source: Arc<Source>,
    pub(crate) results: Arc<CheckResults>,
}

impl ProjectFile {
    pub fn path(&self) -> &FilePath {
        &self.source.path
    }

    pub fn id(&self) -> &str {
        self.source.path.id()
    }

    /// The name that the editor shows for the file.
    pub fn name(&self) -> String {
        match &self.declarations().name {
            Some(name) => name.to_string(),
            None if self.path().kind().shape().is_none() => self.id().to_owned(),
            None => ids::display_name(self.id()),
        }
    }

    /// Whether both come from the same load. This notices a new image under an old name.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    pub fn content(&self) -> &Content {
        &self.source.content
    }

    pub fn document(&self) -> Option<&Document> {
        self.source.content.document()
    }

    /// `None` if the file is of another kind, or cannot be decoded.
    pub fn definition<T: FileDefinition>(&self) -> Option<&Arc<T>> {
        T::from_definition(self.any_definition()?)
    }

    /// Whether the file holds a definition of any kind.
    pub fn is_decoded(&self) -> bool {
        self.any_definition().is_some()
    }

    /// The definition, if all its values are in range. Its references may still dangle.
    pub fn valid_definition<T: FileDefinition>(&self) -> Option<&Arc<T>> {
        self.definition().filter(|_| self.source.faults.is_empty())
    }

    pub fn problems(&self) -> &[Problem] {
        &self.results.problems
    }

    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems().iter().filter(|problem| problem.is_error())
    }

    pub fn uses(&self) -> &[Use] {
        &self.results.uses
    }

    /// A condition of this file, as it was checked on load. `None` if it has a fault.
    pub fn condition(&self, condition: &Condition) -> Option<&Term> {
        match self.results.code(CodeKind::Condition, condition.as_str())? {
            Code::Condition(term) => Some(term),
            Code::Fragment(_) => None,
        }
    }

    /// A fragment of this file, as it was checked on load. `None` if it has a fault.
    pub fn fragment(&self, fragment: &Fragment) -> Option<&[Statement]> {
        match self.results.code(CodeKind::Fragment, fragment.as_str())? {
            Code::Fragment(statements) => Some(statements),
            Code::Condition(_) => None,
        }
    }

    /// Any code of this file, as it was checked on load. `None` if it has a fault. `owner` is the id
    /// of the item that holds the code, which matters for a function's preview.
    pub fn checked(&self, kind: CodeKind, text: &str, owner: Option<&str>) -> Option<&Code> {
        owner.and_then(|id| self.preview(id)).or_else(|| self.results.code(kind, text))
    }

    /// The preview of one of the game's own functions, in the project's file. `None` if it has a
    /// fault, or if a command has none.
    pub fn preview(&self, function: &str) -> Option<&Code> {
        self.results.preview(function)
    }

    /// The kind of the item with this id, if the file has one.
    pub fn item_kind(&self, id: &str) -> Option<Kind> {
        self.declarations().item(id).map(|item| item.kind)
    }

    pub fn item_ids(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.declarations().item_ids(kind)
    }

    /// What the editor calls an item of this file.
    pub fn item_name(&self, id: &str) -> String {
        let name = self.declarations().item(id).and_then(|item| item.name.as_deref());
        let name = name.or_else(|| Some(&**self.source.openings.get(id)?));
        name.map_or_else(|| ids::display_name(id), str::to_owned)
    }

    /// Each condition and fragment of this file that has no fault, with its text, in no order.
    pub fn code(&self) -> impl Iterator<Item = (&str, &Code)> {
        self.results.all_code()
    }

    /// Whether a word stands anywhere in the file. An unreadable file may hold any word.
    pub fn mentions(&self, word: &str) -> bool {
        self.document().is_none_or(|document| document.text().contains(word))
    }

    /// The actors that the file declares with `spawn`.
    pub fn spawned(&self) -> &[Box<str>] {
        &self.source.spawned
    }

    /// Whether an item has a name besides its id.
    pub fn has_name(&self, id: &str) -> bool {
        self.declarations().item(id).is_some_and(|item| item.name.is_some())
    }

    /// The id of a scene's quest. In a file with a syntax error, it is the text after `quest:`.
    pub fn likely_quest(&self) -> Option<&str> {
        self.quest().or_else(|| {
            let text = self.document().filter(|document| document.root().is_err())?.text();
            let mut rests =
                text.match_indices(Scene::QUEST).map(|(at, word)| &text[at + word.len()..]);
            rests.find_map(|rest| rest.trim_start().strip_prefix(':'))?.split('"').nth(1)
        })
    }

    pub(crate) fn quest(&self) -> Option<&str> {
        self.declarations().quest.as_deref()
    }

    /// A file that cannot be decoded gets the benefit of the doubt for an id that it mentions,
    /// so that one missing comma or misspelt field is one problem, and not one for each reference.
    pub(crate) fn may_declare(&self, kind: Kind, id: &str) -> bool {
        if let Some(declared) = self.declarations().table(kind).get(id) {
            return declared.kind == kind;
        }
        let Some(document) = self.document() else { return self.packed().is_none() };
        let mentions = || document.text().contains(&format!("\"{id}\""));
        match document.root() {
            // References to these kinds name their file, so no other file's mistake is hidden.
            Err(_)
                if matches!(
                    kind,
                    Kind::Stage
                        | Kind::Marker
                        | Kind::Door
                        | Kind::Light
                        | Kind::Region
                        | Kind::Phase
                        | Kind::Action
                        | Kind::Option
                ) =>
            {
                true
            }
            Err(_) => mentions(),
            Ok(_) if !self.source.is_broken() => false,
            Ok(_) if kind == Kind::Variable => mentions(),
            Ok(_) => document.find(&Path::item(id)).is_some(),
        }
    }

    /// Whether a change to `names` can alter this file's problems. `files` are the ids of the files in
    /// which the names changed. Any new name may fix a file that has problems, or change its hints.
    pub(super) fn may_depend_on(&self, names: &BTreeSet<String>, files: &BTreeSet<String>) -> bool {
        // A name that is written as `file.item` does not depend on what other files declare.
        let is_written_whole = |used: &Use| {
            let text = self.document().and_then(|document| document.text().get(used.span.range()));
            text.is_some_and(|text| text.trim_matches('"') == &*used.symbol.id)
        };
        let is_named = |used: &Use| match used.symbol.split() {
            (None, item) => names.contains(item),
            (Some(file), _) if names.contains(file) => true,
            (Some(file), item) => {
                names.contains(item) && (files.contains(file) || !is_written_whole(used))
            }
        };
        let may_use_any = || {
            names.len() > self.uses().len() || names.iter().any(|name| self.results.may_use(name))
        };
        !self.problems().is_empty()
            || names.contains(self.id())
            || self.item_ids(Kind::Actor).any(|id| names.contains(id))
            || (may_use_any() && self.uses().iter().any(is_named))
    }
}
