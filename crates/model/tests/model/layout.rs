//! New text is laid out as the demo's files are.

use greenroom_model::document::{Document, PathStep, Value};
use greenroom_model::{Address, Edit, FilePath, History, ProjectFile};

use crate::support::{apply, load, tollgate, typed_value, village};

/// The demo's files hold comments only on whole lines and at the ends of lines.
fn without_comments(text: &str) -> String {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('/'));
    code.map(|line| format!("{}\n", line.split(" // ").next().unwrap_or_default())).collect()
}

#[track_caller]
fn check_each_file(write: impl Fn(&ProjectFile, Value) -> String) {
    for file in load(&tollgate()).files().filter(|file| file.path().kind().shape().is_some()) {
        let document = file.document().expect("text");
        let written = write(file, document.root().expect("valid RON").value());
        assert_eq!(written, without_comments(document.text()), "{}", file.path());
    }
}

#[test]
fn a_printed_value_is_its_file() {
    check_each_file(|_, value| Document::of(&value).text().to_owned());
}

#[test]
fn a_printed_definition_is_its_file() {
    check_each_file(|file, _| Document::of(&typed_value(file).unwrap()).text().to_owned());
}

#[test]
fn a_file_grown_edit_by_edit_is_its_file() {
    check_each_file(|file, value| {
        let (path, mut history) = (file.path(), History::new(village(&[])));
        let form = path.kind().shape().unwrap().forms().first().unwrap();
        let document = Document::of(&least(&value, form));
        apply(&mut history, Edit::Write { file: path.clone(), document });
        grow(&mut history, path, &Address::root(path), &value);
        history.project().file(path).unwrap().document().unwrap().text().to_owned()
    });
}

/// The value with only the fields that it cannot do without.
fn least(value: &Value, form: &greenroom_model::schema::Form) -> Value {
    let mut least = value.clone();
    if let Value::Record(_, fields) = &mut least {
        fields.retain(|(name, _)| form.field(name).is_some_and(|field| field.is_required()));
    }
    least
}

/// Sets each field on its own, the last first, and inserts each item bare before filling it in.
fn grow(history: &mut History, file: &FilePath, at: &Address, wanted: &Value) {
    for (name, part) in wanted.fields().iter().rev() {
        let field = at.field(name);
        let is_item = |item: &Value| !item.name().is_empty();
        if matches!(part, Value::List(items) if items.iter().any(is_item)) {
            for (position, item) in part.items().iter().enumerate() {
                let entry = field.then(PathStep::Index(position));
                let shape = history.project().shape_at(&entry).expect("a list");
                let bare = least(item, shape.form(item.name()).expect("a known form")).into();
                apply(history, Edit::Insert { list: field.clone(), before: None, item: bare });
                let number = item.field("number").map(Value::to_string);
                let id = item.field("id").and_then(Value::as_text).or(number.as_deref());
                grow(history, file, &id.map_or(entry, |id| Address::item(file, id)), item);
            }
        } else if let Value::Map(entries) = part {
            for (key, entry) in entries {
                apply(history, Edit::set(field.field(key), entry.clone()));
            }
        } else if name == "settings" {
            grow(history, file, &field, part);
        } else {
            apply(history, Edit::set(field, part.clone()));
        }
    }
}
