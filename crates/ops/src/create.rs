//! New files and items. An id is made from a name once, and then left alone.

use std::cell::Cell;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use greenroom_model::definitions::Translation;
use greenroom_model::document::{Document, Path, Value};
use greenroom_model::schema::{Brackets, Field, Form, Shape};
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project, Scope, Symbol, ids};

use crate::ChangeSet;

thread_local! {
    static MARKS_IDS: Cell<bool> = const { Cell::new(true) };
}

/// Whether the editors of this thread mark new ids, as they do unless a test must foresee the ids.
pub fn mark_new_ids(marks: bool) {
    MARKS_IDS.set(marks);
}

/// Hands out ids that are free in one file. Those that nobody chose are marked, so that they are
/// free on other branches too.
pub struct Ids<'a> {
    pub(super) project: &'a Project,
    pub(super) file: &'a FilePath,
    given: HashSet<String>,
}

impl<'a> Ids<'a> {
    pub fn new(project: &'a Project, file: &'a FilePath) -> Self {
        Self { project, file, given: HashSet::new() }
    }

    pub fn is_given(&self, id: &str) -> bool {
        self.given.contains(id)
    }

    pub fn is_taken(&self, kind: Kind, id: &str) -> bool {
        self.given.contains(id)
            || self.project.file(self.file).is_some_and(|file| file.item_kind(id).is_some())
            || (kind == Kind::Actor && self.project.declares(&Symbol::new(kind, id)))
    }

    /// An id for something that a designer has named, or has left unnamed.
    pub fn make(&mut self, kind: Kind, name: &str) -> String {
        let id = self.free(kind, name);
        let is_chosen = match kind {
            // A variable has no name but its id.
            Kind::Variable => true,
            Kind::Action | Kind::Line | Kind::Step | Kind::Task | Kind::Node => false,
            _ => id != kind.noun() && id == ids::make(name, kind.noun(), |_| false),
        };
        self.give(id, !is_chosen)
    }

    /// An id from words that are no name, such as those of a line.
    pub fn invent(&mut self, kind: Kind, words: &str) -> String {
        self.give(self.free(kind, words), true)
    }

    /// Marks aside, so that no two items of a kind show the same name.
    fn free(&self, kind: Kind, words: &str) -> String {
        let known = self.project.file(self.file).into_iter().flat_map(|file| file.item_ids(kind));
        let shown: HashSet<_> =
            known.chain(self.given.iter().map(String::as_str)).map(ids::without_suffix).collect();
        ids::make(words, kind.noun(), |id| shown.contains(id) || self.is_taken(kind, id))
    }

    fn give(&mut self, mut id: String, needs_a_mark: bool) -> String {
        if needs_a_mark && MARKS_IDS.get() {
            id = ids::with_suffix(&id, RandomState::new().hash_one(&id));
        }
        self.given.insert(id.clone());
        id
    }

    /// `id` itself if it is free.
    pub fn keep_or_make(&mut self, kind: Kind, id: &str) -> String {
        if self.is_taken(kind, id) {
            return self.invent(kind, id);
        }
        self.given.insert(id.to_owned());
        id.to_owned()
    }

    /// The next ten after the highest stage.
    pub fn stage(&mut self) -> f64 {
        let known =
            self.project.file(self.file).into_iter().flat_map(|file| file.item_ids(Kind::Stage));
        let numbers = known
            .chain(self.given.iter().map(String::as_str))
            .filter_map(|id| id.parse::<f64>().ok());
        let number = (numbers.fold(0.0, f64::max) / 10.0).floor() * 10.0 + 10.0;
        self.given.insert(number.to_string());
        number
    }
}

/// The fields that give an item its id and, if the id alone would not show it, its name.
pub fn named(id: &str, name: &str) -> Vec<(&'static str, Value)> {
    let name = (name.trim() != ids::display_name(id)).then(|| ("name", name.trim().into()));
    [("id", id.into())].into_iter().chain(name).collect()
}

pub fn free_file(project: &Project, kind: FileKind, name: &str) -> FilePath {
    let rivals = [kind, FileKind::Scene, FileKind::Cutscene, FileKind::Character];
    let shares_ids = rivals[1..].contains(&kind);
    let is_taken = |id: &str| {
        rivals[..if shares_ids { 4 } else { 1 }]
            .iter()
            .any(|kind| project.file_with_id(*kind, id).is_some())
    };
    FilePath::new(kind, &ids::make(name, kind.folder(), is_taken))
}

pub fn new_file(project: &Project, kind: FileKind, name: &str) -> ChangeSet {
    let file = free_file(project, kind, name);
    let document = match kind.shape() {
        Some(shape) => {
            let blank = starting_value(&shape.forms()[0], &Scope::global(project));
            let fields = blank.fields().iter().filter(|(field, _)| field != "name").cloned();
            let fields = fields.chain([("name".to_owned(), name.trim().into())]).collect();
            Document::of(&shape.tidy(Value::Record(blank.name().to_owned(), fields)))
        }
        None if kind == FileKind::Script => {
            Document::new("fn camera(frame) {\n    frame.pose\n}\n")
        }
        None => Document::new(Translation::BLANK),
    };
    let edit = Edit::Write { file: file.clone(), document };
    ChangeSet::new(format!("New {}", kind.noun()), vec![edit]).selecting(vec![Address::root(&file)])
}

/// What a new value of this form starts as: something that works, where there is an obvious choice.
pub fn starting_value(form: &Form, scope: &Scope<'_>) -> Value {
    let required = form.fields.iter().filter(|field| field.is_required());
    let values = required.map(|field| (field.name, starting_field(field, scope)));
    match form.brackets {
        Brackets::None => form.blank(),
        Brackets::Positional => {
            Value::Tuple(form.name.to_owned(), values.map(|(_, value)| value).collect())
        }
        Brackets::Named => Value::record(form.name, values),
    }
}

fn starting_field(field: &Field, scope: &Scope<'_>) -> Value {
    match (field.name, (field.shape)()) {
        ("seconds", _) if scope.file_kind().is_none() => 60.0.into(),
        ("seconds", _) => 2.0.into(),
        ("duration_ticks", _) if scope.file_kind().is_none() => 200.0.into(),
        ("duration_ticks" | "metres_wide", _) => 40.0.into(),
        ("radius", _) => 4.0.into(),
        ("level", _) => 50.0.into(),
        ("package", _) => Value::record("Stand", []),
        ("points", _) => Value::List(
            [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0)].map(|(x, y)| Value::point(x, y)).into(),
        ),
        (
            _,
            Shape::Reference(kinds @ [Kind::File(FileKind::Character) | Kind::Role | Kind::Place]),
        ) => {
            scope.candidates(kinds).into_iter().next().map_or("".into(), |(first, _)| first.into())
        }
        (_, Shape::Enum(forms)) => starting_value(&forms[0], scope),
        (_, shape) => shape.blank(),
    }
}

/// Adds an item of this form to the end of a list, and returns it with its address.
pub fn new_item(
    project: &Project,
    list: &Address,
    form: &Form,
    own: Vec<(&str, Value)>,
) -> (Edit, Address) {
    let (mut ids, kind) = (Ids::new(project, &list.file), form.item_kind().unwrap_or(Kind::Line));
    let start = starting_value(form, &Scope::of_file(project, &list.file));
    let key = match (kind, own.iter().find(|(field, _)| *field == "id")) {
        (_, Some((_, id))) => ("id", id.clone()),
        (Kind::Stage, _) => ("number", ids.stage().into()),
        _ => ("id", ids.invent(kind, form.name).into()),
    };
    let address = Address {
        file: list.file.clone(),
        path: Path::item(key.1.as_text().map_or_else(|| key.1.to_string(), str::to_owned)),
    };
    let mut fields = vec![key];
    for field in own
        .into_iter()
        .chain(start.fields().iter().map(|(name, value)| (name.as_str(), value.clone())))
    {
        if fields.iter().all(|(name, _)| *name != field.0) {
            fields.push(field);
        }
    }
    let item = Value::record(form.name, fields).into();
    (Edit::Insert { list: list.clone(), before: None, item }, address)
}
