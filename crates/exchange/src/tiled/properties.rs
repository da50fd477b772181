//! Tiled's custom properties. A property that is named like a field fills that field, and the rest
//! go into `extra`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use greenroom_model::document::Value;
use greenroom_model::schema::{Field, Form, Shape};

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
    /// The rank of the source of each given property. A higher rank overrides a lower one.
    pub ranks: HashMap<String, usize>,
    /// The properties that only its class gives.
    pub defaults: FlatProperties,
}

/// A property with its name, as it is spelled in Tiled.
type Named = (String, Property);

impl ResolvedProperties {
    /// Takes out the property that is named like a field.
    pub fn remove(&mut self, field: &str) -> Result<Option<Property>, String> {
        let default = take_spellings(&mut self.defaults, &HashMap::new(), field);
        let named = match take_spellings(&mut self.given, &self.ranks, field)? {
            None => default?,
            given => given,
        };
        Ok(named.map(|(_, property)| property))
    }

    /// Whether the property that is named like a field is true.
    pub fn flag(mut self, field: &str) -> Result<bool, String> {
        let text = self.remove(field)?.map(|property| property.text()).unwrap_or_default();
        let flag = if text.trim().is_empty() { Some(false) } else { as_flag(&text) };
        flag.ok_or(format!("its property `{field}` should be true or false, but is `{text}`"))
    }
}

/// Takes out every spelling of a field's name, and returns the one with the highest rank. Tiled
/// takes `Radius` and `radius` for two properties, so one object can have both.
fn take_spellings(
    all: &mut FlatProperties,
    ranks: &HashMap<String, usize>,
    field: &str,
) -> Result<Option<Named>, String> {
    let mut found = Vec::from_iter(all.extract_if(.., |key, _| field_name(key) == field));
    let highest = found.iter().map(|(key, _)| ranks.get(key)).max().flatten();
    found.retain(|(key, _)| ranks.get(key) == highest);
    match found.array_windows().find(|[one, other]| one.1.text() != other.1.text()) {
        Some([(one, _), (other, _)]) => Err(format!(
            "its properties `{one}` and `{other}` give different values for `{field}`; remove one"
        )),
        None => Ok(found.pop()),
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
        let ResolvedProperties { mut given, ranks, mut defaults } = properties;
        let keys = given.keys().chain(defaults.keys());
        let names = BTreeSet::from_iter(keys.map(|key| field_name(key)));
        let form = self.form;
        for field in names.iter().filter_map(|name| form.field(name)).filter(|own| takes_text(own))
        {
            if let Some(named) = take_spellings(&mut given, &ranks, field.name)? {
                self.fill(field, named)?;
            }
            let default = take_spellings(&mut defaults, &HashMap::new(), field.name);
            if !self.has(field.name)
                && let Some(default) = default.transpose()
                && let Err(cause) = default.and_then(|named| self.fill(field, named))
            {
                let line = format!("A default of the class `{class}`: {cause}");
                plan.note(ReportSection::LeftOut, line);
            }
        }
        for (key, property) in given.into_iter().chain(defaults) {
            let key = if key == MARK { format!("{MARK}_property") } else { key };
            self.extra.push((key, property.text()));
        }
        Ok(())
    }

    fn fill(&mut self, field: &Field, (key, property): Named) -> Result<(), String> {
        let text = property.text();
        let wrong =
            |wanted: &str| format!("its property `{key}` should be {wanted}, but is `{text}`");
        let value: Value = match (field.shape)() {
            _ if text.trim().is_empty() => return Ok(()),
            Shape::Flag => as_flag(&text).ok_or_else(|| wrong("true or false"))?.into(),
            Shape::Number(scale) => {
                let number = text.trim().parse::<f64>().ok();
                number
                    .filter(|number| (scale.min..=scale.max).contains(number))
                    .ok_or_else(|| wrong(&format!("a number from {} to {}", scale.min, scale.max)))?
                    .into()
            }
            _ => text.into(),
        };
        self.set(field.name, value);
        Ok(())
    }
}

/// Whether the text of a property can fill a field.
fn takes_text(field: &Field) -> bool {
    matches!((field.shape)(), Shape::Flag | Shape::Number(_) | Shape::Text(_) | Shape::Code(_))
}
