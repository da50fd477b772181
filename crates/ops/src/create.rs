//! New files and items.

use greenroom_model::definitions::{
    Action, Background, Cutscene, Light, Package, Stage, Translation, Wall,
};
use greenroom_model::document::{Document, Path, Value};
use greenroom_model::schema::{Brackets, Field, Form, ID, NAME, Shape};
use greenroom_model::{Address, Edit, FileFormat, FileKind, FilePath, Kind, Project, Scope, ids};

use crate::{ChangeSet, IdAllocator, IdSuffixes};

/// The fields that give an item its id and, if the id alone would not show it, its name.
pub fn id_and_name_fields(id: &str, name: &str) -> Vec<(&'static str, Value)> {
    let name = (name.trim() != ids::display_name(id)).then(|| (NAME, name.trim().into()));
    [(ID, id.into())].into_iter().chain(name).collect()
}

pub fn unused_file_path(project: &Project, kind: FileKind, name: &str) -> FilePath {
    let is_taken = |id: &str| {
        let exists = |kind| project.file_with_id(kind, id).is_some();
        exists(kind) || (kind.has_lines() && FileKind::with_lines().any(exists))
    };
    FilePath::new(kind, &ids::make(name, kind.folder(), is_taken))
}

pub fn new_file(project: &Project, kind: FileKind, name: &str) -> ChangeSet {
    let file = unused_file_path(project, kind, name);
    let document = match kind.shape().and_then(|shape| Some((shape, shape.starting_form()?))) {
        Some((shape, form)) => {
            let blank = starting_value(form, &Scope::global(project));
            let fields = blank.fields().iter().filter(|(field, _)| field != NAME).cloned();
            let fields = fields.chain([(NAME.to_owned(), name.trim().into())]).collect();
            Document::of(&shape.tidy(Value::Record(blank.name().to_owned(), fields)))
        }
        None => Document::new(match kind.format() {
            FileFormat::Rhai => "fn camera(frame) {\n    frame.pose\n}\n",
            FileFormat::Csv => Translation::BLANK,
            // RON always has a form, and sounds and images are only imported.
            FileFormat::Ron | FileFormat::Audio | FileFormat::Image => "",
        }),
    };
    let edit = Edit::Write { file: file.clone(), document };
    ChangeSet::new(format!("New {}", kind.noun()), vec![edit]).selecting(vec![Address::root(&file)])
}

/// The starting value of a form. Required fields get a working value where there is an obvious one.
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

/// Fields are matched by name alone, so each arm serves every type that has such a field.
fn starting_field(field: &Field, scope: &Scope<'_>) -> Value {
    match (field.name, (field.shape)()) {
        (Action::SECONDS, _) if scope.file_kind().is_none() => 60.0.into(),
        (Action::SECONDS, _) => 2.0.into(),
        (Cutscene::DURATION_TICKS, _) if scope.file_kind().is_none() => 200.0.into(),
        (Cutscene::DURATION_TICKS | Background::METRES_WIDE, _) => 40.0.into(),
        (Light::RADIUS, _) => 4.0.into(),
        (Light::LEVEL, _) => 50.0.into(),
        (Action::PACKAGE, _) => Value::record(Package::STAND_FORM.name, []),
        (Wall::POINTS, _) => Value::List(
            [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0)].map(|(x, y)| Value::point(x, y)).into(),
        ),
        (
            _,
            Shape::Reference(kinds @ [Kind::File(FileKind::Character) | Kind::Role | Kind::Place]),
        ) => {
            scope.candidates(kinds).into_iter().next().map_or("".into(), |(first, _)| first.into())
        }
        (_, shape @ Shape::Enum(_)) => {
            shape.starting_form().map_or_else(|| shape.blank(), |form| starting_value(form, scope))
        }
        (_, shape) => shape.blank(),
    }
}

/// Returns the edit that adds an item of this form to the end of a list, and the item's address.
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
    let key = match (kind, own.iter().find(|(field, _)| *field == ID)) {
        (_, Some((_, id))) => (ID, id.clone()),
        (Kind::Stage, _) => (Stage::NUMBER, ids.next_stage_number().into()),
        _ => (ID, ids.generate(kind, form.name).into()),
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
