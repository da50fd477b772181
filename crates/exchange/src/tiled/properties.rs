//! Tiled's custom properties. A property that is named like a field fills that field, and the rest
//! go into `extra`.

use std::collections::BTreeMap;

use greenroom_model::document::Value;
use greenroom_model::schema::{Form, Shape};

use crate::plan::{ImportPlan, ReportSection};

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

/// Properties by name, with each member of a class and each item of a list as one of them.
pub type FlatProperties = BTreeMap<String, Property>;

/// All the properties that a map or an object has.
#[derive(Default)]
pub struct ResolvedProperties {
    /// The properties that it sets itself, or that its template or its tile sets.
    pub given: FlatProperties,
    /// The properties that only its class gives.
    pub defaults: FlatProperties,
}

impl ResolvedProperties {
    /// Takes out the property that is named like a field.
    pub fn remove(&mut self, field: &str) -> Option<Property> {
        let [given, default] = [&mut self.given, &mut self.defaults].map(|all| {
            let key = all.keys().find(|key| field_name(key) == field)?.clone();
            all.remove(&key)
        });
        given.or(default)
    }

    /// Whether the property that is named like a field is true.
    pub fn flag(mut self, field: &str) -> Result<bool, String> {
        let text = self.remove(field).map(|property| property.text()).unwrap_or_default();
        let flag = if text.trim().is_empty() { Some(false) } else { as_flag(&text) };
        flag.ok_or(format!("its property `{field}` should be true or false, but is `{text}`"))
    }
}

fn as_flag(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// The name of the field that a property would fill.
pub fn field_name(key: &str) -> String {
    key.trim().to_lowercase().replace([' ', '-'], "_")
}

/// The map, or one of its items, with the values that Tiled gives it.
pub struct TiledItem {
    pub form: &'static Form,
    pub id: String,
    /// Tiled's number for the object, or 0 if the item is not made from one.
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

    /// Fills the item from its properties. What the object's shape has already given overrides a
    /// default of its class, and a default that does not fit its field is left out.
    pub fn take(
        &mut self,
        properties: ResolvedProperties,
        class: &str,
        plan: &mut ImportPlan,
    ) -> Result<(), String> {
        for (key, property) in properties.given {
            self.fill(key, &property)?;
        }
        for (key, property) in properties.defaults {
            if !self.has(&field_name(&key))
                && let Err(cause) = self.fill(key, &property)
            {
                plan.note(
                    ReportSection::LeftOut,
                    format!("A default of the class `{class}`: {cause}"),
                );
            }
        }
        Ok(())
    }

    fn fill(&mut self, key: String, property: &Property) -> Result<(), String> {
        let (field, text) = (self.form.field(&field_name(&key)), property.text());
        let wrong =
            |wanted: &str| format!("its property `{key}` should be {wanted}, but is `{text}`");
        let value: Value = match field.map(|field| (field.shape)()) {
            Some(Shape::Flag | Shape::Number(_) | Shape::Text(_) | Shape::Code(_))
                if text.trim().is_empty() =>
            {
                return Ok(());
            }
            Some(Shape::Flag) => as_flag(&text).ok_or_else(|| wrong("true or false"))?.into(),
            Some(Shape::Number(scale)) => {
                let number = text.trim().parse::<f64>().ok();
                number
                    .filter(|number| (scale.min..=scale.max).contains(number))
                    .ok_or_else(|| wrong(&format!("a number from {} to {}", scale.min, scale.max)))?
                    .into()
            }
            Some(Shape::Text(_) | Shape::Code(_)) => text.into(),
            _ => {
                self.extra.push((if key == MARK { format!("{MARK}_property") } else { key }, text));
                return Ok(());
            }
        };
        field.into_iter().for_each(|field| self.set(field.name, value.clone()));
        Ok(())
    }
}
