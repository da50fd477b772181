//! Turns an export back into the files that it stands for, which are then checked like any others.

use greenroom_model::definitions::Translation;
use greenroom_model::document::{Document, Position, Value};
use greenroom_model::schema::{Brackets, Form, NumberRange, Shape};
use greenroom_model::sheet::{Sheet, escape_formula};
use greenroom_model::units::Seconds;
use greenroom_model::{Content, FileFormat, FileKind, FilePath, NewerFormat, Project};
use jsonc_parser::ast::{ObjectProp, Value as Json};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::code::SOURCE;
use super::{TAG, VERSION, are_words, key_of, sections, shape_of};

/// Why a JSON export cannot be loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("line {}, column {}: {message}", position.line, position.column)]
    Malformed { position: Position, message: String },
    #[error("{0}")]
    Unsound(String),
    #[error(transparent)]
    NewerFormat(#[from] NewerFormat),
}

/// The offset of what is wrong, and the cause.
type Taken<T> = Result<T, (usize, String)>;

/// Only a project with no errors is exported, so any error here is damage.
pub fn read(text: &str) -> Result<Project, ReadError> {
    let text = text.trim_start_matches('\u{feff}');
    let project = Project::new(files(text).map_err(|(offset, message)| ReadError::Malformed {
        position: Position::of(text, offset),
        message,
    })?)?;
    if let Some(error) = project.problems().find(|problem| problem.is_error()) {
        let (noun, id) = (error.file.kind().noun(), error.file.id());
        return Err(ReadError::Unsound(match error.file.kind() {
            FileKind::Project => format!("in the project: {}", error.message),
            _ => format!("in the {noun} `{id}`: {}", error.message),
        }));
    }
    Ok(project)
}

fn files(text: &str) -> Taken<Vec<(FilePath, Content)>> {
    // `serde_json` stops at a depth that the tree of a long condition passes.
    let parsed =
        jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    let parsed = parsed.map_err(|error| (error.range().start, error.kind().to_string()))?;
    let root = parsed.value.ok_or((0, "there is no JSON here".to_owned()))?;
    let version = member(&root, "version")?;
    if number(version)? != VERSION.to_string() {
        let message = format!("this version of greenroom reads only exports of version {VERSION}");
        return Err((version.start(), message));
    }
    let mut files =
        vec![(FilePath::project(), content(FileKind::Project, member(&root, "project")?)?)];
    for (key, kind) in sections() {
        for entry in members(member(&root, key)?)? {
            let id = entry.name.as_str();
            let path = match kind.is_asset() {
                true => format!("{}/{id}", kind.folder()),
                false => FilePath::new(kind, id).to_string(),
            };
            let path = FilePath::parse(&path).filter(|path| path.id() == id);
            let path = path.ok_or_else(|| (entry.start(), format!("`{id}` names no file")))?;
            files.push((path, content(kind, &entry.value)?));
        }
    }
    Ok(files)
}

fn content(kind: FileKind, json: &Json<'_>) -> Taken<Content> {
    Ok(match kind.format() {
        FileFormat::Rhai => string(json)?.into(),
        FileFormat::Csv => sheet(json)?.as_str().into(),
        FileFormat::Audio | FileFormat::Image => {
            let length = members(json)?.iter().find(|entry| entry.name.as_str() == "seconds");
            Content::Asset { length: length.map(|entry| seconds(&entry.value)).transpose()? }
        }
        FileFormat::Ron => Content::Text(Document::new(value(json, shape_of(kind))?.to_string())),
    })
}

fn sheet(json: &Json<'_>) -> Taken<String> {
    let row = |entry: &ObjectProp<'_>| {
        let cells = [entry.name.as_str(), "", string(&entry.value)?].map(escape_formula);
        Ok(Sheet::format_row(&cells, b',') + "\n")
    };
    [Ok(Translation::BLANK.to_owned())].into_iter().chain(members(json)?.iter().map(row)).collect()
}

fn seconds(json: &Json<'_>) -> Taken<Seconds> {
    let seconds = number(json)?.parse().ok().map(Seconds);
    let in_range = seconds.filter(|seconds| (Seconds(0.0)..=Seconds::LONGEST).contains(seconds));
    in_range.ok_or_else(|| expected(json, &format!("seconds from 0 to {}", Seconds::LONGEST.0)))
}

fn value(json: &Json<'_>, shape: Shape) -> Taken<Value> {
    let items = |item: Shape| -> Taken<Vec<_>> {
        let list = json.as_array().ok_or_else(|| expected(json, "an array"))?;
        list.elements.iter().map(|part| value(part, item)).collect()
    };
    Ok(match shape {
        Shape::Flag => {
            json.as_boolean_lit().ok_or_else(|| expected(json, "true or false"))?.value.into()
        }
        // A word is written as it stands, so a seed keeps all its digits.
        Shape::Number(_) => Value::Word(number(json)?.to_owned()),
        Shape::Text(_) | Shape::Id(_) | Shape::Reference(_) => string(json)?.into(),
        Shape::Code(_) => string(member(json, SOURCE)?)?.into(),
        Shape::Point => Value::Tuple(String::new(), items(Shape::Number(NumberRange::COORDINATE))?),
        Shape::Pair(item) => Value::Tuple(String::new(), items(item())?),
        Shape::List(item) => Value::List(items(item())?),
        Shape::Table { value: item, .. } => {
            let entry = |entry: &ObjectProp<'_>| {
                Ok((entry.name.as_str().to_owned(), value(&entry.value, item())?))
            };
            Value::Map(members(json)?.iter().map(entry).collect::<Taken<_>>()?)
        }
        Shape::Record(form) => record(json, form)?,
        Shape::Enum(forms) => {
            let tag = if are_words(forms) { json } else { member(json, TAG)? };
            let form = shape.form(string(tag)?).ok_or_else(|| {
                let names = Vec::from_iter(forms.iter().map(|form| form.name));
                expected(tag, &format!("one of {}", names.join(", ")))
            })?;
            match form.brackets {
                Brackets::None => Value::Word(form.name.to_owned()),
                _ => record(json, form)?,
            }
        }
    })
}

fn record(json: &Json<'_>, form: &Form) -> Taken<Value> {
    if form.brackets == Brackets::Positional {
        let parts = form.fields.iter().map(|it| value(member(json, key_of(it))?, (it.shape)()));
        return Ok(Value::Tuple(form.name.to_owned(), parts.collect::<Taken<_>>()?));
    }
    let field = |entry: &ObjectProp<'_>| {
        let key = entry.name.as_str();
        let unknown =
            || (entry.start(), format!("this version of greenroom knows no `{key}` here"));
        Ok((key.to_owned(), value(&entry.value, (form.field(key).ok_or_else(unknown)?.shape)())?))
    };
    let entries = members(json)?.iter().filter(|entry| entry.name.as_str() != TAG);
    Ok(Value::Record(form.name.to_owned(), entries.map(field).collect::<Taken<_>>()?))
}

fn expected(json: &Json<'_>, wanted: &str) -> (usize, String) {
    (json.start(), format!("expected {wanted}"))
}

fn members<'a, 'b>(json: &'a Json<'b>) -> Taken<&'a [ObjectProp<'b>]> {
    Ok(&json.as_object().ok_or_else(|| expected(json, "an object"))?.properties)
}

fn member<'a, 'b>(json: &'a Json<'b>, key: &str) -> Taken<&'a Json<'b>> {
    let found = members(json)?.iter().find(|entry| entry.name.as_str() == key);
    Ok(&found.ok_or_else(|| expected(json, &format!("an object with `{key}`")))?.value)
}

fn string<'a>(json: &'a Json<'_>) -> Taken<&'a str> {
    Ok(&json.as_string_lit().ok_or_else(|| expected(json, "a string"))?.value)
}

fn number<'a>(json: &'a Json<'_>) -> Taken<&'a str> {
    Ok(json.as_number_lit().ok_or_else(|| expected(json, "a number"))?.value)
}
