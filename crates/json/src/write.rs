//! Writes a project out, with every default filled in.

use greenroom_model::definitions::{
    Character, Cutscene, FileDefinition, Manifest, Map, Quest, Scene, Story, Take, Translation,
};
use greenroom_model::document::Value;
use greenroom_model::schema::{self, Brackets, Form, Shape};
use greenroom_model::{Content, FileKind, FilePath, Problem, Project, ProjectFile};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{TAG, VERSION, are_words, code, key_of, sections, shape_of};

/// The project on one line, or else its errors.
pub fn export(project: &Project) -> Result<String, Vec<&Problem>> {
    let errors: Vec<_> = project.problems().filter(|problem| problem.is_error()).collect();
    let manifest = project.file(&FilePath::project()).filter(|_| errors.is_empty());
    let mut json = json!({ "version": VERSION, "project": content(manifest.ok_or(errors)?) });
    for (key, kind) in sections() {
        json[key] = project.files_of(kind).map(|file| (file.id(), content(file))).collect();
    }
    Ok(format!("{json}\n"))
}

fn content(file: &ProjectFile) -> Json {
    match file.path().kind() {
        FileKind::Project => definition::<Manifest>(file),
        FileKind::Character => definition::<Character>(file),
        FileKind::Map => definition::<Map>(file),
        FileKind::Quest => definition::<Quest>(file),
        FileKind::Scene => definition::<Scene>(file),
        FileKind::Cutscene => definition::<Cutscene>(file),
        FileKind::Story => definition::<Story>(file),
        FileKind::Take => {
            let mut json = definition::<Take>(file);
            // A `Value` holds only 53 bits of the seed.
            json[Take::SEED] = file.definition::<Take>().map(|take| take.seed).into();
            json
        }
        FileKind::Script => file.document().map(|document| document.text()).into(),
        FileKind::Translation => {
            file.definition::<Translation>().into_iter().flat_map(|sheet| sheet.texts()).collect()
        }
        FileKind::Audio | FileKind::Image => match file.content() {
            Content::Asset { length: Some(length) } => json!({ "seconds": length }),
            _ => json!({}),
        },
    }
}

fn definition<T: FileDefinition + Serialize>(file: &ProjectFile) -> Json {
    let written = file.definition::<T>().map(|definition| Value::of(&**definition));
    written.map(|written| value(&written, shape_of(T::KIND), file)).into()
}

fn value(written: &Value, shape: Shape, file: &ProjectFile) -> Json {
    match (shape, written) {
        (Shape::Number(scale), &Value::Number(number)) if scale.whole => (number as u64).into(),
        (Shape::Point, _) => written.items().iter().map(Value::as_number).collect(),
        (Shape::Pair(item) | Shape::List(item), _) => {
            written.items().iter().map(|part| value(part, item(), file)).collect()
        }
        (Shape::Table { value: item, .. }, _) => {
            written.fields().iter().map(|(key, part)| (key, value(part, item(), file))).collect()
        }
        (Shape::Record(form), _) => fields(written, form, file).collect(),
        (Shape::Enum(forms), _) if are_words(forms) => written.name().into(),
        (Shape::Enum(_), _) => {
            let form = shape.form(written.name());
            let own = form.into_iter().flat_map(|form| fields(written, form, file));
            [(TAG, written.name().into())].into_iter().chain(own).collect()
        }
        (_, &Value::Flag(flag)) => flag.into(),
        (_, &Value::Number(number)) => number.into(),
        _ => written.as_text().into(),
    }
}

fn fields(
    written: &Value,
    form: &'static Form,
    file: &ProjectFile,
) -> impl Iterator<Item = (&'static str, Json)> {
    form.fields.iter().enumerate().filter_map(move |(position, field)| {
        let own = match form.brackets {
            Brackets::Positional => written.items().get(position),
            _ => written.field(field.name),
        };
        let write = |part: &Value| match ((field.shape)(), part) {
            (Shape::Code(kind), Value::Text(source)) => {
                code::write(kind, source, written.field(schema::ID).and_then(Value::as_text), file)
            }
            (shape, _) => value(part, shape, file),
        };
        Some((key_of(field), own.map(write).or_else(|| field.default().as_ref().map(write))?))
    })
}
