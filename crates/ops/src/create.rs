//! New files and items.

use greenroom_model::definitions::Translation;
use greenroom_model::document::{Document, Path, Value};
use greenroom_model::schema::{Brackets, Field, Form, Shape};
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project, Scope, ids};

use crate::{ChangeSet, IdAllocator, IdSuffixes};

/// The fields that give an item its id and, if the id alone would not show it, its name.
pub fn id_and_name_fields(id: &str, name: &str) -> Vec<(&'static str, Value)> {
    let name = (name.trim() != ids::display_name(id)).then(|| ("name", name.trim().into()));
    [("id", id.into())].into_iter().chain(name).collect()
}

pub fn unused_file_path(project: &Project, kind: FileKind, name: &str) -> FilePath {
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
    let file = unused_file_path(project, kind, name);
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
    suffixes: IdSuffixes,
) -> (Edit, Address) {
    let (mut ids, kind) =
        (IdAllocator::new(project, &list.file, suffixes), form.item_kind().unwrap_or(Kind::Line));
    let start = starting_value(form, &Scope::of_file(project, &list.file));
    let key = match (kind, own.iter().find(|(field, _)| *field == "id")) {
        (_, Some((_, id))) => ("id", id.clone()),
        (Kind::Stage, _) => ("number", ids.next_stage_number().into()),
        _ => ("id", ids.generate(kind, form.name).into()),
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
