//! A RON value that, unlike `ron::Value`, keeps the names of records and variants.

use std::fmt;

use serde::Serialize;

use crate::{Document, PathStep, layout};

/// A RON value, without its layout or comments.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Flag(bool),
    Number(f64),
    Text(String),
    Word(String),
    Record(String, Vec<(String, Value)>),
    Tuple(String, Vec<Value>),
    List(Vec<Value>),
    Map(Vec<(String, Value)>),
}

impl Value {
    /// What `ron` writes for a typed value. An absent option is the word `None`.
    ///
    /// # Panics
    /// If the type has a form that no definition has, such as a map whose keys are not text.
    pub fn of<T: Serialize + ?Sized>(typed: &T) -> Self {
        let style = ron::ser::PrettyConfig::new().struct_names(true).compact_structs(true);
        let text = ron::ser::to_string_pretty(typed, style).expect("definitions serialise");
        Document::new(text).root().expect("the outline reads what ron writes").value()
    }

    pub fn record<'a>(name: &str, fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let fields = fields.into_iter().map(|(field, value)| (field.to_owned(), value));
        Self::Record(name.to_owned(), fields.collect())
    }

    pub fn point(x: f64, y: f64) -> Self {
        Self::Tuple(String::new(), vec![x.into(), y.into()])
    }

    /// The name of a record, tuple or word; empty for anything else.
    pub fn name(&self) -> &str {
        match self {
            Self::Record(name, _) | Self::Tuple(name, _) | Self::Word(name) => name,
            _ => "",
        }
    }

    pub fn fields(&self) -> &[(String, Value)] {
        match self {
            Self::Record(_, fields) | Self::Map(fields) => fields,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Value] {
        match self {
            Self::Tuple(_, items) | Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields().iter().find(|(field, _)| field == name).map(|(_, value)| value)
    }

    pub fn get(&self, step: &PathStep) -> Option<&Value> {
        match step {
            PathStep::Field(name) => self.field(name),
            PathStep::Index(index) => self.items().get(*index),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

/// The value on one line, as it would be written in a file.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&layout::inline(self))
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}
