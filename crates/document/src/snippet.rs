//! An item that is copied out of a document with its comments, to be inserted somewhere else.

use std::fmt;

use crate::extent::EntryExtent;
use crate::layout::Style;
use crate::span::indent_at;
use crate::{Document, EditError, Node, Path, Span, Value};

/// A value to insert, with its comments and any layout that it already has.
#[derive(Clone, Debug, PartialEq)]
pub struct Snippet {
    pub(crate) above: Vec<String>,
    body: Body,
    pub(crate) after: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
enum Body {
    /// A value that is laid out when it is inserted.
    New(Value),
    /// Text with a layout of its own, indented from the left margin.
    Written(String),
}

impl From<Value> for Snippet {
    fn from(value: Value) -> Self {
        Self { above: Vec::new(), body: Body::New(value), after: Vec::new() }
    }
}

impl Snippet {
    pub fn of(node: Node<'_>) -> Self {
        let (text, extent) = (node.document_text(), EntryExtent::of(node));
        let own = |spans: &[Span]| spans.iter().map(|span| text[span.range()].to_owned()).collect();
        let margin = indent_at(text, node.span().start);
        Self {
            above: own(&extent.above),
            body: Body::Written(reindent(node, margin, "", "\n")),
            after: own(&extent.after),
        }
    }

    /// Reads items as [`Display`](fmt::Display) writes them, one after another.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, EditError> {
        let list = Document::new(format!("[\n{text}\n]"));
        let root = list.root().map_err(|error| EditError::Syntax(error.clone()))?;
        Ok(root.children().map(Self::of).collect())
    }

    /// Whether the snippet was made from a value, and so has no layout to keep.
    pub fn is_new(&self) -> bool {
        matches!(self.body, Body::New(_))
    }

    pub fn value(&self) -> Value {
        match &self.body {
            Body::New(value) => value.clone(),
            Body::Written(text) => {
                Document::new(text.as_str()).root().map_or(Value::List(Vec::new()), Node::value)
            }
        }
    }

    /// The same snippet holding `value`, with its comments and as much of its layout as fits.
    pub fn with_value(&self, value: &Value) -> Result<Self, EditError> {
        let body = match &self.body {
            Body::New(_) => Body::New(value.clone()),
            Body::Written(text) => {
                let mut draft = Document::new(text.as_str()).draft()?;
                draft.set(&Path::root(), value)?;
                Body::Written(draft.document().text().to_owned())
            }
        };
        Ok(Self { body, ..self.clone() })
    }

    pub(crate) fn text(&self, style: &Style, indent: &str, column: usize) -> String {
        match &self.body {
            Body::New(value) => style.text(value, indent, column),
            Body::Written(text) => Document::new(text.as_str())
                .root()
                .map_or_else(|_| text.clone(), |root| reindent(root, "", indent, style.newline)),
        }
    }

    /// The snippet as whole lines, without the first line's indentation or the last line's ending.
    pub(crate) fn lines(&self, key: &str, style: &Style, indent: &str) -> String {
        let next_line = format!("{}{indent}", style.newline);
        let above: String = self.above.iter().map(|comment| comment.clone() + &next_line).collect();
        let after: String = self.after.iter().map(|comment| format!(" {comment}")).collect();
        format!("{above}{key}{},{after}", self.text(style, indent, indent.len() + key.len()))
    }
}

/// The text for a clipboard.
impl fmt::Display for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.lines("", &Style::default(), ""))
    }
}

/// The node's text with each later line moved from one margin to another. A line break inside
/// a string is the user's text, and is left alone.
pub(crate) fn reindent(node: Node<'_>, from: &str, to: &str, newline: &str) -> String {
    let text = node.document_text();
    let shift = |between: &str| {
        let mut lines = between.split('\n');
        let mut shifted = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            shifted.truncate(shifted.trim_end_matches('\r').len());
            let line = line.strip_prefix(from).unwrap_or(line);
            shifted.extend([newline, to, line]);
        }
        shifted.replace(&format!("{newline}{to}{newline}"), &newline.repeat(2))
    };
    let (mut result, mut at) = (String::new(), node.span().start);
    for string in node.literals() {
        result += &shift(&text[at..string.start]);
        result += &text[string.range()];
        at = string.end;
    }
    result + &shift(&text[at..node.span().end])
}
