//! The manual's reference tables come from the schema and the vocabulary.
//! `UPDATE_DOCS=1 cargo test -p greenroom-model manual` writes them again.

use greenroom_model::FileKind;
use greenroom_model::language::{Command, Question, Signature, Type};
use greenroom_model::schema::{self, Brackets, CodeKind, Field, Form, Presence, Shape, TextKind};

use crate::support::repository;

const MARK: &str =
    "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -p greenroom-model manual -->\n";

#[track_caller]
fn check(page: &str, reference: &str) {
    let path = repository().join("docs").join(page);
    let present = std::fs::read_to_string(&path).expect("the page");
    let (prose, _) = present.split_once(MARK).expect("the mark");
    let wanted = format!("{prose}{MARK}{reference}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, wanted).expect("a writable page");
    } else {
        assert!(present == wanted, "docs/{page} is stale: run this test with UPDATE_DOCS=1");
    }
}

#[test]
fn the_format_page_is_current() {
    let mut reference = Reference::default();
    for kind in FileKind::ALL {
        if let Some(shape) = kind.shape() {
            reference.text += &format!("\n## The {} file\n", kind.noun());
            reference.explain(shape, "");
        }
    }
    check("format.md", &reference.text);
}

#[test]
fn the_language_page_is_current() {
    let row = |signature: &Signature| {
        let takes = signature.parameters.iter().map(|(_, ty)| match ty {
            Type::Rest => "any number of values".to_owned(),
            _ => ty.to_string(),
        });
        let answer = signature.answer.map(|ty| format!(" {ty} |")).unwrap_or_default();
        format!("| `{signature}` | {} |{answer} {} |\n", joined(takes, "; "), signature.help)
    };
    let questions: String = Question::ALL.iter().map(|each| row(each.signature())).collect();
    let commands: String = Command::ALL.iter().map(|each| row(each.signature())).collect();
    let reference = format!(
        "\n## Questions\n\n| Question | Takes | Answer | Meaning |\n|---|---|---|---|\n{questions}\
         \n## Commands\n\n| Command | Takes | Effect |\n|---|---|---|\n{commands}"
    );
    check("language.md", &reference);
}

#[derive(Default)]
struct Reference {
    text: String,
    explained: Vec<&'static str>,
}

impl Reference {
    /// Writes out each form that can stand in the field `name`, the first time that it is met.
    fn explain(&mut self, shape: Shape, name: &str) {
        let forms = match shape {
            Shape::List(inner) | Shape::Table { value: inner, .. } => {
                return self.explain(inner(), name);
            }
            _ => shape.forms(),
        };
        let Some(type_name) = shape.starting_form().map(|form| form.type_name) else { return };
        if self.explained.contains(&type_name) {
            return;
        }
        self.explained.push(type_name);
        let has_named_fields = |form: &Form| form.brackets == Brackets::Named;
        if forms.iter().all(has_named_fields) {
            self.tables(forms, name);
        } else if forms.iter().all(|form| !form.help.is_empty()) {
            let entries = forms.iter().map(|form| format!("- {}: {}\n", written(form), form.help));
            self.text += &format!("\nIn `{name}`:\n\n{}", joined(entries, ""));
        }
        let mut fields = Vec::from_iter(forms.iter().flat_map(|form| form.fields));
        // The choices of a table stay beneath it, before the headings of its parts.
        fields.sort_by_key(|field| has_tables((field.shape)()));
        fields.into_iter().for_each(|field| self.explain((field.shape)(), field.name));
    }

    fn tables(&mut self, forms: &[Form], name: &str) {
        let rows = |form: &Form| Vec::from_iter(form.fields.iter().filter_map(row));
        let is_shared =
            |row: &String| forms.len() > 1 && forms.iter().all(|form| rows(form).contains(row));
        let shared = Vec::from_iter(forms.iter().take(1).flat_map(rows).filter(is_shared));
        if forms.len() > 1 {
            self.text += &format!("\n### The kinds of `{name}`\n");
        }
        if !shared.is_empty() {
            self.text +=
                &format!("\nEvery kind has these fields, as well as its own.\n{}", table(shared));
        }
        for form in forms {
            let title = if form.name.is_empty() { name } else { form.name };
            if !name.is_empty() {
                self.text +=
                    &format!("\n{} `{title}`\n", if forms.len() > 1 { "####" } else { "###" });
            }
            if !form.help.is_empty() {
                self.text += &format!("\n{}\n", form.help);
            }
            self.text += &table(rows(form).into_iter().filter(|row| !is_shared(row)));
        }
    }
}

fn has_tables(shape: Shape) -> bool {
    match shape {
        Shape::List(inner) | Shape::Table { value: inner, .. } => has_tables(inner()),
        _ => shape.forms().iter().any(|form| form.brackets == Brackets::Named),
    }
}

fn table(rows: impl IntoIterator<Item = String>) -> String {
    format!("\n| Field | Value | Default | Meaning |\n|---|---|---|---|\n{}", joined(rows, ""))
}

/// `None` for the labels that everything may have.
fn row(field: &Field) -> Option<String> {
    let default = match field.presence {
        Presence::Required => "required".to_owned(),
        _ if [schema::NAME, schema::NOTE, schema::EXTRA].contains(&field.name) => return None,
        Presence::Optional => "none".to_owned(),
        Presence::Defaults(default) => format!("`{}`", default()),
    };
    let origin = field.origin.map(|origin| format!(" ({origin})")).unwrap_or_default();
    let value = described((field.shape)());
    Some(format!("| `{}` | {value} | {default} | {}{origin} |\n", field.name, field.help))
}

fn described(shape: Shape) -> String {
    match shape {
        Shape::Flag => "flag".to_owned(),
        Shape::Number(scale) => {
            let noun = if scale.whole { "whole number" } else { "number" };
            let range = format!("{noun}, {} to {} {}", scale.min, scale.max, scale.unit);
            if scale.max < 1e10 { range.trim_end() } else { noun }.to_owned()
        }
        Shape::Text(TextKind::TimeOfDay) => "time of day".to_owned(),
        Shape::Text(TextKind::Colour) => "colour".to_owned(),
        Shape::Text(TextKind::Namespace) => "id of at most 32 characters".to_owned(),
        Shape::Text(_) => "text".to_owned(),
        Shape::Code(CodeKind::Condition) => "condition".to_owned(),
        Shape::Code(CodeKind::Value) => "expression".to_owned(),
        Shape::Code(CodeKind::Fragment) => "fragment".to_owned(),
        Shape::Id(_) => "id".to_owned(),
        Shape::Reference(kinds) => joined(kinds.iter().map(|kind| kind.noun().to_owned()), " or "),
        Shape::Point => "point".to_owned(),
        Shape::Pair(item) => format!("pair, each a {}", described(item())),
        Shape::List(item) => format!("list of {}", described(item())),
        Shape::Table { key, value } => {
            format!("map from {} to {}", described(key()), described(value()))
        }
        Shape::Record(form) if form.brackets == Brackets::Positional => written(form),
        Shape::Record(Form { name: "", .. }) => "group".to_owned(),
        Shape::Record(_) | Shape::Enum(_) => joined(shape.forms().iter().map(written), ", "),
    }
}

fn written(form: &Form) -> String {
    if form.brackets != Brackets::Positional {
        return format!("`{}`", form.name);
    }
    let part = |field: &Field| match (field.shape)() {
        Shape::Number(scale) if scale.unit == "s" => "seconds".to_owned(),
        shape => described(shape),
    };
    format!("`{}({})`", form.name, joined(form.fields.iter().map(part), ", "))
}

fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(parts).join(separator)
}
