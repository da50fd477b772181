//! The standard layout: a line for each item, so that a change reads well in a diff.

use std::fmt::Write as _;

use crate::extent::EntryExtent;
use crate::span::{begins_line, indent_at};
use crate::{Document, Value};

/// A value that would reach past this column gets a line for each of its parts.
pub(crate) const WIDTH: usize = 128;
pub(crate) const INDENT: &str = "    ";

/// How a file breaks and indents its lines.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub newline: &'static str,
    pub unit: String,
}

impl Default for Style {
    fn default() -> Self {
        Self { newline: "\n", unit: INDENT.to_owned() }
    }
}

pub(crate) fn file(value: &Value) -> String {
    Style::default().multi_line(value, "") + "\n"
}

/// The line ending of a text's first line, if it has one.
pub(crate) fn newline_of(text: &str) -> Option<&'static str> {
    text.split_once('\n').map(|(first, _)| if first.ends_with('\r') { "\r\n" } else { "\n" })
}

impl Style {
    /// New text follows the file's own line ending and indentation.
    pub fn of(document: &Document) -> Self {
        let text = document.text();
        let first = document.root().ok().and_then(|root| root.children().next());
        let unit = first
            .map(|field| EntryExtent::of(field).start())
            .filter(|start| begins_line(text, *start))
            .map(|start| indent_at(text, start))
            .filter(|indent| !indent.is_empty());
        Self { newline: document.newline(), unit: unit.unwrap_or(INDENT).to_owned() }
    }

    /// The text of a value that begins `column` characters into a line with this `indent`.
    pub fn text(&self, value: &Value, indent: &str, column: usize) -> String {
        if !needs_lines(value) {
            let text = inline(value);
            if column + text.chars().count() < WIDTH || !can_break(value) {
                return text;
            }
        }
        self.multi_line(value, indent)
    }

    fn multi_line(&self, value: &Value, indent: &str) -> String {
        let Some((open, close)) = brackets(value) else { return inline(value) };
        let (inner, newline) = (format!("{indent}{}", self.unit), self.newline);
        let mut text = format!("{}{open}{newline}", value.name());
        for (key, part) in parts(value) {
            let part = self.text(part, &inner, inner.len() + key.chars().count());
            let _ = write!(text, "{inner}{key}{part},{newline}");
        }
        format!("{text}{indent}{close}")
    }
}

pub(crate) fn inline(value: &Value) -> String {
    match (value, brackets(value)) {
        (Value::Flag(flag), _) => flag.to_string(),
        // Adding zero turns -0 into 0.
        (Value::Number(number), _) => (number + 0.0).to_string(),
        (Value::Text(text), _) => quote(text),
        (_, None) => value.name().to_owned(),
        (_, Some((open, close))) => {
            let parts: Vec<_> = parts(value).map(|(key, part)| key + &inline(part)).collect();
            format!("{}{open}{}{close}", value.name(), parts.join(", "))
        }
    }
}

/// The key and colon that go before a value in a record, or else in a map.
pub(crate) fn key(name: &str, in_record: bool) -> String {
    if in_record { format!("{name}: ") } else { format!("{}: ", quote(name)) }
}

/// Whether a value is an item, and so wants a line of its own in a list.
pub(crate) fn is_item(value: &Value) -> bool {
    matches!(value, Value::Record(..) | Value::Tuple(..)) && !value.name().is_empty()
}

/// Whether a value is a group of settings, and so wants a line of its own among the groups.
pub(crate) fn is_group(value: &Value) -> bool {
    matches!(value, Value::Record(name, _) if name.is_empty())
}

pub(crate) fn needs_lines(value: &Value) -> bool {
    let own = match value {
        Value::Map(entries) => !entries.is_empty(),
        Value::List(items) => items.iter().any(is_item),
        _ => is_group(value) && value.fields().iter().any(|(_, field)| is_group(field)),
    };
    own || value.items().iter().any(needs_lines)
        || value.fields().iter().any(|(_, field)| needs_lines(field))
}

fn can_break(value: &Value) -> bool {
    !matches!(value, Value::Tuple(..)) && parts(value).next().is_some()
}

fn brackets(value: &Value) -> Option<(char, char)> {
    match value {
        Value::Record(..) | Value::Tuple(..) => Some(('(', ')')),
        Value::List(_) => Some(('[', ']')),
        Value::Map(_) => Some(('{', '}')),
        _ => None,
    }
}

fn parts(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let in_record = matches!(value, Value::Record(..));
    let fields = value.fields().iter().map(move |(name, field)| (key(name, in_record), field));
    fields.chain(value.items().iter().map(|item| (String::new(), item)))
}

/// Quotes a text. Only quotes, backslashes and control characters are escaped, so any alphabet
/// stays readable.
fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(character.escape_default()),
            _ if character.is_control() => quoted.extend(character.escape_unicode()),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
