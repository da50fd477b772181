//! Tiled's custom properties. A property that is named like a field fills that field, and the rest
//! go into `extra`.

use std::collections::BTreeMap;

use greenroom_model::document::Value;
use greenroom_model::schema::{Form, Shape};
use tiled::PropertyValue;

/// The key in `extra` by which a later import knows what came from Tiled.
pub const MARK: &str = "tiled";

/// The value of a custom property.
#[derive(Clone)]
pub enum Property {
    Text(String),
    /// The number of another object.
    Object(u32),
}

impl Property {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Object(number) => number.to_string(),
        }
    }
}

/// Flattens nested properties. A member of a class gets the key `property.member`.
pub fn flattened(properties: &tiled::Properties) -> BTreeMap<String, Property> {
    fn add(key: String, value: &PropertyValue, all: &mut BTreeMap<String, Property>) {
        let text = match value {
            PropertyValue::BoolValue(flag) => flag.to_string(),
            PropertyValue::FloatValue(number) => number.to_string(),
            PropertyValue::IntValue(number) => number.to_string(),
            PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => {
                text.replace("\r\n", "\n")
            }
            PropertyValue::ColorValue(colour) => {
                format!(
                    "#{:08x}",
                    u32::from_be_bytes([colour.alpha, colour.red, colour.green, colour.blue])
                )
            }
            PropertyValue::ObjectValue(number) => {
                return drop(all.insert(key, Property::Object(*number)));
            }
            PropertyValue::ListValue(items) => {
                return items
                    .iter()
                    .enumerate()
                    .for_each(|(at, item)| add(format!("{key}.{at}"), item, all));
            }
            PropertyValue::ClassValue { properties, .. } => {
                return properties
                    .iter()
                    .for_each(|(name, member)| add(format!("{key}.{name}"), member, all));
            }
        };
        all.insert(key, Property::Text(text));
    }
    let mut all = BTreeMap::new();
    properties.iter().for_each(|(key, value)| add(key.clone(), value, &mut all));
    all
}

/// The name of the field that a property would fill.
pub fn field_name(key: &str) -> String {
    key.trim().to_lowercase().replace([' ', '-'], "_")
}

/// The map, or one of its items, with the values that Tiled gives it.
pub struct TiledItem {
    pub form: &'static Form,
    pub id: String,
    /// Tiled's number for the object.
    pub number: u32,
    /// The fields that Tiled gives. Every import sets these.
    pub given: Vec<(&'static str, Value)>,
    /// The required fields that Tiled does not give. These are set only on a new item.
    pub initial: Vec<(&'static str, Value)>,
    pub extra: Vec<(String, String)>,
}

impl TiledItem {
    pub fn new(form: &'static Form, id: String, number: u32) -> Self {
        Self { form, id, number, given: Vec::new(), initial: Vec::new(), extra: Vec::new() }
    }

    pub fn set(&mut self, field: &'static str, value: Value) {
        self.given.retain(|(other, _)| *other != field);
        self.given.push((field, value));
    }

    pub fn has(&self, field: &str) -> bool {
        self.given.iter().any(|(other, _)| *other == field)
    }

    pub fn set_if_new(&mut self, field: &'static str, value: Value) {
        if !self.has(field) {
            self.initial.push((field, value));
        }
    }

    pub fn take(&mut self, properties: BTreeMap<String, Property>) -> Result<(), String> {
        for (key, property) in properties {
            let (field, text) = (self.form.field(&field_name(&key)), property.text());
            let wrong =
                |wanted: &str| format!("its property `{key}` should be {wanted}, but is `{text}`");
            let value: Value = match field.map(|field| (field.shape)()) {
                Some(Shape::Flag | Shape::Number(_) | Shape::Text(_)) if text.trim().is_empty() => {
                    continue;
                }
                Some(Shape::Flag) => match text.trim().to_lowercase().as_str() {
                    "true" | "yes" | "1" => true.into(),
                    "false" | "no" | "0" => false.into(),
                    _ => return Err(wrong("true or false")),
                },
                Some(Shape::Number(scale)) => {
                    let number = text
                        .trim()
                        .parse::<f64>()
                        .ok()
                        .filter(|number| (scale.min..=scale.max).contains(number));
                    number
                        .ok_or_else(|| {
                            wrong(&format!("a number from {} to {}", scale.min, scale.max))
                        })?
                        .into()
                }
                Some(Shape::Text(_)) => text.into(),
                _ => {
                    self.extra
                        .push((if key == MARK { format!("{MARK}_property") } else { key }, text));
                    continue;
                }
            };
            field.into_iter().for_each(|field| self.set(field.name, value.clone()));
        }
        Ok(())
    }
}
