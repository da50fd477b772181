//! The JSON Schema of an exported project.

use greenroom_model::schema::{CodeKind, Describe, Form, NumberRange, Presence, Shape, TextKind};
use greenroom_model::units::Seconds;
use greenroom_model::{FileFormat, FileKind};
use serde_json::{Map, Value as Json, json};

use super::{TAG, VERSION, are_words, code, key_of, sections, shape_of};

const ID: &str = "^[a-z][a-z0-9_]{0,95}$";

pub fn schema() -> String {
    let mut types = Types::default();
    let text = || json!({ "type": "string" });
    let mut keys = vec![
        ("version", json!({ "const": VERSION })),
        ("project", types.describe(shape_of(FileKind::Project))),
    ];
    for (key, kind) in sections() {
        let section = match kind.format() {
            FileFormat::Ron => {
                let mut section = table_of(types.describe(shape_of(kind)));
                section["propertyNames"] = json!({ "pattern": ID });
                section
            }
            FileFormat::Rhai => table_of(text()),
            FileFormat::Csv => table_of(table_of(text())),
            FileFormat::Audio => {
                let mut sound = object([("seconds", types.describe(Seconds::shape()))]);
                sound["required"] = json!([]);
                table_of(sound)
            }
            FileFormat::Image => table_of(object([])),
        };
        keys.push((key, section));
    }
    types.0.extend(code::definitions().map(|(name, schema)| (name.to_owned(), schema)));
    let heading = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A greenroom project",
    });
    format!("{:#}\n", joined(joined(heading, object(keys)), json!({ "$defs": types.0 })))
}

/// The schema of each named type that has been met.
#[derive(Default)]
struct Types(Map<String, Json>);

impl Types {
    fn describe(&mut self, shape: Shape) -> Json {
        let text_like = |pattern: &str| json!({ "type": "string", "pattern": pattern });
        let pair_of = |item| joined(list_of(item), json!({ "minItems": 2, "maxItems": 2 }));
        match shape {
            Shape::Flag => json!({ "type": "boolean" }),
            Shape::Number(NumberRange { min, max, whole: true, .. }) => {
                json!({ "type": "integer", "minimum": min as u64, "maximum": max as u64 })
            }
            Shape::Number(NumberRange { min, max, .. }) => {
                json!({ "type": "number", "minimum": min, "maximum": max })
            }
            Shape::Id(_) => text_like(ID),
            Shape::Text(TextKind::Colour) => text_like("^#[0-9a-fA-F]{6}$"),
            Shape::Text(TextKind::TimeOfDay) => text_like("^[0-9]{2}:[0-9]{2}$"),
            Shape::Text(_) | Shape::Reference(_) => json!({ "type": "string" }),
            Shape::Code(CodeKind::Condition | CodeKind::Value) => reference("Condition"),
            Shape::Code(CodeKind::Fragment) => reference("Fragment"),
            Shape::Point => pair_of(self.describe(Shape::Number(NumberRange::COORDINATE))),
            Shape::Pair(item) => pair_of(self.describe(item())),
            Shape::List(item) => list_of(self.describe(item())),
            Shape::Table { key, value } => joined(
                table_of(self.describe(value())),
                json!({ "propertyNames": self.describe(key()) }),
            ),
            Shape::Record(_) | Shape::Enum(_) => self.named(shape),
        }
    }

    fn named(&mut self, shape: Shape) -> Json {
        let name = shape.starting_form().map_or("", |form| form.type_name);
        if !self.0.contains_key(name) {
            // A type may hold itself.
            self.0.insert(name.to_owned(), Json::Null);
            let forms = shape.forms().iter();
            self.0[name] = match shape {
                Shape::Record(form) => self.form(form, false),
                _ if are_words(shape.forms()) => {
                    json!({ "enum": Vec::from_iter(forms.map(|form| form.name)) })
                }
                _ => json!({ "anyOf": Vec::from_iter(forms.map(|form| self.form(form, true))) }),
            };
        }
        reference(name)
    }

    fn form(&mut self, form: &Form, is_tagged: bool) -> Json {
        let fields = form.fields.iter().map(|field| {
            let shape = (field.shape)();
            let help = match shape {
                Shape::Number(NumberRange { unit, .. }) if !unit.is_empty() => {
                    format!("{} Unit: {unit}", field.help)
                }
                _ => field.help.to_owned(),
            };
            (key_of(field), explained(self.describe(shape), help.trim()))
        });
        let mut schema = if is_tagged { tagged(form.name, fields) } else { object(fields) };
        let is_optional = |key: &Json| {
            let field = key.as_str().and_then(|key| form.field(key));
            field.is_some_and(|field| matches!(field.presence, Presence::Optional))
        };
        if let Json::Array(required) = &mut schema["required"] {
            required.retain(|key| !is_optional(key));
        }
        explained(schema, form.help)
    }
}

fn explained(schema: Json, help: &str) -> Json {
    if help.is_empty() { schema } else { joined(json!({ "description": help }), schema) }
}

fn joined(mut first: Json, second: Json) -> Json {
    if let (Json::Object(first), Json::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

fn table_of(value: Json) -> Json {
    json!({ "type": "object", "additionalProperties": value })
}

pub fn list_of(item: Json) -> Json {
    json!({ "type": "array", "items": item })
}

pub fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/$defs/{name}") })
}

/// The schema of an object that has all of these keys, and no others.
pub fn object(keys: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    let properties = Map::from_iter(keys.into_iter().map(|(key, schema)| (key.into(), schema)));
    json!({
        "type": "object",
        "properties": properties,
        "required": Vec::from_iter(properties.keys()),
        "additionalProperties": false,
    })
}

pub fn tagged(name: &str, keys: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    object([(TAG, json!({ "const": name }))].into_iter().chain(keys))
}
