//! Writes a project out, with every default filled in.

use greenroom_model::definitions::{
    Character, Cutscene, FileDefinition, Manifest, Map, Quest, Scene, Story, Take, Translation,
};
use greenroom_model::document::Value;
use greenroom_model::schema::{Brackets, Form, Shape};
use greenroom_model::{Content, FileKind, FilePath, Problem, Project, ProjectFile};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{SECTIONS, TAG, VERSION, are_words, code, key_of, shape_of};

/// The project on one line, or else its errors.
pub fn export(project: &Project) -> Result<String, Vec<&Problem>> {
    let errors: Vec<_> = project.problems().filter(|problem| problem.is_error()).collect();
    let manifest = project.file(&FilePath::project()).filter(|_| errors.is_empty());
    let mut json = json!({ "version": VERSION, "project": definition(manifest.ok_or(errors)?) });
    let by_id = |kind, write: fn(&ProjectFile) -> Json| -> Json {
        project.files_of(kind).map(|file| (file.id(), write(file))).collect()
    };
    for (key, kind) in SECTIONS {
        json[key] = by_id(kind, definition);
    }
    json["scripts"] = by_id(FileKind::Script, |file| file.document().map(|it| it.text()).into());
    json["translations"] = by_id(FileKind::Translation, |file| {
        file.definition::<Translation>().into_iter().flat_map(|sheet| sheet.texts()).collect()
    });
    json["audio"] = by_id(FileKind::Audio, |file| match file.content() {
        Content::Asset { length: Some(length) } => json!({ "seconds": length }),
        _ => json!({}),
    });
    json["images"] = by_id(FileKind::Image, |_| json!({}));
    Ok(format!("{json}\n"))
}

fn definition(file: &ProjectFile) -> Json {
    fn of<T: FileDefinition + Serialize>(file: &ProjectFile) -> Option<Json> {
        Some(value(&Value::of(&**file.definition::<T>()?), shape_of(T::KIND), file))
    }
    let take = |file: &ProjectFile| {
        let mut json = of::<Take>(file)?;
        // A `Value` holds only 53 bits of it.
        json["seed"] = file.definition::<Take>()?.seed.into();
        Some(json)
    };
    let kinds = [
        of::<Manifest>,
        of::<Character>,
        of::<Map>,
        of::<Quest>,
        of::<Scene>,
        of::<Cutscene>,
        of::<Story>,
        take,
    ];
    kinds.into_iter().find_map(|write| write(file)).into()
}

fn value(written: &Value, shape: Shape, file: &ProjectFile) -> Json {
    match (shape, written) {
        (Shape::Code(kind), Value::Text(source)) => code::write(kind, source, file),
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
        let write = |part: &Value| value(part, (field.shape)(), file);
        Some((key_of(field), own.map(write).or_else(|| field.default().as_ref().map(write))?))
    })
}
