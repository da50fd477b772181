//! Makes and changes values as the schema has them written: fields in order, defaults left out.

use greenroom_document::{PathStep, Value};
use serde::Serialize;

use super::{Brackets, CodeKind, Describe, Form, Shape, TextKind};

/// A typed value as it is written in a file.
pub fn value_of<T: Describe + Serialize>(typed: &T) -> Value {
    T::shape().tidy(Value::of(typed))
}

/// What to write at a place.
pub(crate) enum Put {
    Nothing,
    /// A value that is left out if it is the field's default.
    Value(Value),
    /// A value that is written even if it is the default, such as a list that is about to be filled.
    Explicit(Value),
}

impl Shape {
    /// Puts the fields of a new value in order, and leaves out those at their default.
    /// What the schema does not know is kept, for the checker to name.
    pub fn tidy(self, value: Value) -> Value {
        let tidy_part = |name: &str, step: PathStep, part: Value| match self.step(name, &step) {
            Some(shape) => shape.tidy(part),
            None => part,
        };
        let tidy_items = |name: &str, items: Vec<Value>| {
            let items = items.into_iter().enumerate();
            items.map(|(position, item)| tidy_part(name, PathStep::Index(position), item)).collect()
        };
        let tidy_fields = |name: &str, fields: Vec<(String, Value)>| -> Vec<_> {
            let tidy = |(key, part): (String, _)| {
                (key.clone(), tidy_part(name, PathStep::Field(key), part))
            };
            fields.into_iter().map(tidy).collect()
        };
        match value {
            Value::List(items) => Value::List(tidy_items("", items)),
            Value::Tuple(name, items) => {
                let written = self.form(&name).map_or(name.as_str(), |form| form.name);
                Value::Tuple(written.to_owned(), tidy_items(&name, items))
            }
            Value::Map(entries) => Value::Map(tidy_fields("", entries)),
            Value::Record(name, fields) => {
                let mut fields = tidy_fields(&name, fields);
                let Some(form) = self.form(&name) else { return Value::Record(name, fields) };
                fields.retain(|(key, part)| !form.is_default(key, part));
                fields.sort_by_key(|(key, _)| form.rank(key));
                let is_own_name = name.is_empty() || form.name.is_empty();
                Value::Record(if is_own_name { form.name.to_owned() } else { name }, fields)
            }
            plain => plain,
        }
    }

    /// The simplest value of this shape. A new item starts as this.
    pub fn blank(self) -> Value {
        match self {
            Self::Flag => false.into(),
            Self::Number(scale) => 0.0_f64.clamp(scale.min, scale.max).into(),
            Self::Text(TextKind::TimeOfDay) => "08:00".into(),
            Self::Text(TextKind::Colour) => "#5b9cf2".into(),
            Self::Text(TextKind::Namespace) => "game".into(),
            Self::Code(CodeKind::Condition | CodeKind::Value) => "true".into(),
            Self::Text(
                TextKind::Plain | TextKind::Note | TextKind::Speech | TextKind::BarkKind,
            )
            | Self::Code(CodeKind::Fragment)
            | Self::Id(_)
            | Self::Reference(_) => "".into(),
            Self::Point => Value::point(0.0, 0.0),
            Self::Pair(item) => Value::Tuple(String::new(), vec![item().blank(); 2]),
            Self::List(_) => Value::List(Vec::new()),
            Self::Table { .. } => Value::Map(Vec::new()),
            Self::Record(_) | Self::Enum(_) => {
                self.starting_form().map_or(Value::Word(String::new()), Form::blank)
            }
        }
    }

    /// `old` with the value at `steps` replaced. Only that path is
    /// tidied: the rest stays as its author wrote it. `None` if there is no such place.
    pub(crate) fn put(self, old: &Value, steps: &[PathStep], new: Put) -> Option<Value> {
        let Some((step, rest)) = steps.split_first() else {
            let (Put::Value(new) | Put::Explicit(new)) = new else { return None };
            return Some(self.tidy(new));
        };
        let is_explicit = matches!(new, Put::Explicit(_));
        let shape = self.step(old.name(), step)?;
        let present = old.get(step);
        let part = match (rest, new) {
            ([], Put::Nothing) => None,
            (_, new) => Some(shape.put(present.unwrap_or(&shape.blank()), rest, new)?),
        };
        let mut changed = old.clone();
        if part.as_ref() == present {
            return Some(changed);
        }
        match (&mut changed, step) {
            (Value::Map(entries), PathStep::Field(key)) => put_field(entries, key, part, |_| true),
            (Value::Record(name, fields), PathStep::Field(key)) => {
                let form = self.form(name)?;
                let part = part.filter(|part| is_explicit || !form.is_default(key, part));
                put_field(fields, key, part, |other| form.rank(other) < form.rank(key));
            }
            (Value::List(items), &PathStep::Index(position)) if position == items.len() => {
                items.extend(part);
            }
            (Value::List(items) | Value::Tuple(_, items), &PathStep::Index(position))
                if position < items.len() =>
            {
                items.splice(position..=position, part);
            }
            _ => return None,
        }
        Some(changed)
    }
}

fn put_field(
    fields: &mut Vec<(String, Value)>,
    key: &str,
    value: Option<Value>,
    goes_before: impl Fn(&str) -> bool,
) {
    let replaced = match fields.iter().position(|(other, _)| other == key) {
        Some(position) => position..position + 1,
        None => {
            let position = fields.iter().rposition(|(other, _)| goes_before(other));
            position.map_or(0..0, |last| last + 1..last + 1)
        }
    };
    fields.splice(replaced, value.map(|value| (key.to_owned(), value)));
}

impl Form {
    pub fn blank(&self) -> Value {
        let required = self.fields.iter().filter(|field| field.is_required());
        let blanks = required.map(|field| (field.name, (field.shape)().blank()));
        match self.brackets {
            Brackets::None => Value::Word(self.name.to_owned()),
            Brackets::Positional => {
                Value::Tuple(self.name.to_owned(), blanks.map(|(_, blank)| blank).collect())
            }
            Brackets::Named => Value::record(self.name, blanks),
        }
    }

    fn rank(&self, key: &str) -> usize {
        self.fields.iter().position(|field| field.name == key).unwrap_or(usize::MAX)
    }

    fn is_default(&self, key: &str, value: &Value) -> bool {
        self.field(key).and_then(|field| field.default()).is_some_and(|default| default == *value)
    }
}
