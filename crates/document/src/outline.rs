//! The position of every value in a text: a flat tree of offsets, read through [`Node`].

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use crate::{Span, Value};

/// The syntactic kind of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// `Name(field: value)`, `(field: value)` or `Name()`.
    Record,
    /// `Name(value)` or `(value, value)`.
    Tuple,
    List,
    Map,
    Text,
    Number,
    /// A bare word, such as `true` or `Anger`.
    Word,
}

/// The fields that give an item of a list its identity. They are spelled out because this crate
/// lies below the definitions.
pub(crate) const KEY_FIELDS: [&str; 2] = ["id", "number"];

/// The offsets of one value, and its place in the tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub kind: NodeKind,
    /// The start of the field's name or the map's key. Any other value has an empty key at `start`.
    pub key_start: u32,
    pub key_end: u32,
    pub start: u32,
    /// The opening bracket; `end` for a value without one.
    pub open: u32,
    pub end: u32,
    pub parent: u32,
    /// The number of siblings before this entry.
    pub position: u32,
    /// The index after this entry's last descendant.
    pub next: u32,
}

/// The entries of a document in the order of the text, each before its children.
#[derive(Debug)]
pub(crate) struct Outline {
    entries: Vec<Entry>,
    /// The first item with each id. The map is built at the first lookup.
    items: OnceLock<HashMap<Box<str>, u32>>,
}

impl Outline {
    pub fn new(entries: Vec<Entry>) -> Self {
        Self { entries, items: OnceLock::new() }
    }

    pub fn root<'a>(&'a self, text: &'a str) -> Node<'a> {
        Node { text, entries: &self.entries, index: 0 }
    }

    pub fn item<'a>(&'a self, text: &'a str, id: &str) -> Option<Node<'a>> {
        let root = self.root(text);
        let items = self.items.get_or_init(|| {
            let keyed = |node: Node<'_>| Some((node.item_key()?.into(), node.index as u32));
            (0..self.entries.len()).rev().filter_map(|index| keyed(root.at(index))).collect()
        });
        Some(root.at(*items.get(id)? as usize))
    }

    /// The innermost value whose text, or key, holds `offset`.
    pub fn around<'a>(&'a self, text: &'a str, offset: usize) -> Option<Node<'a>> {
        let begun = self.entries.partition_point(|entry| entry.key_start as usize <= offset);
        let last = self.root(text).at(begun.checked_sub(1)?);
        last.outward().find(|node| offset <= node.span().end)
    }
}

/// One value in a document.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    text: &'a str,
    entries: &'a [Entry],
    index: usize,
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.entries[self.index]
    }

    pub(crate) fn index(self) -> usize {
        self.index
    }

    pub(crate) fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub(crate) fn document_text(self) -> &'a str {
        self.text
    }

    pub fn kind(self) -> NodeKind {
        self.entry().kind
    }

    pub fn span(self) -> Span {
        Span::new(self.entry().start as usize, self.entry().end as usize)
    }

    pub fn key_span(self) -> Span {
        Span::new(self.entry().key_start as usize, self.entry().key_end as usize)
    }

    /// The name before the bracket, or the whole of a value that has no bracket.
    pub fn name_span(self) -> Span {
        let start = self.span().start;
        let head = &self.text[start..self.entry().open as usize];
        let length = match self.kind() {
            NodeKind::Text | NodeKind::Number => head.len(),
            _ => head.find(|c: char| c.is_whitespace() || c == '/').unwrap_or(head.len()),
        };
        Span::new(start, start + length)
    }

    /// The text between the brackets.
    pub(crate) fn inside(self) -> Span {
        Span::new(self.entry().open as usize + 1, self.span().end - 1)
    }

    pub fn source(self) -> &'a str {
        &self.text[self.span().range()]
    }

    /// `Dialogue` in `Dialogue(...)`, or the word itself.
    pub fn name(self) -> &'a str {
        without_raw_prefix(&self.text[self.name_span().range()])
    }

    /// The field name or map key of this value.
    pub fn key(self) -> Cow<'a, str> {
        let key = &self.text[self.key_span().range()];
        if key.ends_with(['"', '#']) {
            unquote(key).unwrap_or_default()
        } else {
            without_raw_prefix(key).into()
        }
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.entry().parent as usize))
    }

    pub(crate) fn position(self) -> usize {
        self.entry().position as usize
    }

    /// This node, and then each of its ancestors.
    fn outward(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub(crate) fn previous_sibling(self) -> Option<Self> {
        let parent = self.parent()?.index;
        self.at(self.index - 1).outward().take_while(|node| node.index > parent).last()
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let end = self.entry().next as usize;
        let within = move |index: usize| (index < end).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |child| {
            within(child.entry().next as usize)
        })
    }

    /// The number of children. The cost does not grow with that number.
    pub fn child_count(self) -> usize {
        let last = self.at(self.entry().next as usize - 1).outward();
        last.take_while(|node| node.index > self.index).last().map_or(0, |last| last.position() + 1)
    }

    /// This node and all below it, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        (self.index..self.entry().next as usize).map(move |index| self.at(index))
    }

    /// The keys and strings inside this node, in order. A `/` or a line break in one of these is
    /// content, not layout.
    pub(crate) fn literals(self) -> impl Iterator<Item = Span> {
        self.descendants().flat_map(move |inner| {
            let key = (inner.index != self.index).then(|| inner.key_span());
            key.into_iter().chain((inner.kind() == NodeKind::Text).then(|| inner.span()))
        })
    }

    /// Whether there is a comment anywhere inside this node.
    pub fn has_comments(self) -> bool {
        let Span { start: mut at, end } = self.span();
        self.literals().chain([Span::new(end, end)]).any(|literal| {
            self.text[std::mem::replace(&mut at, literal.end)..literal.start].contains('/')
        })
    }

    /// Looks through `Some(...)`, which is never needed but always allowed.
    #[must_use]
    pub fn unwrapped(self) -> Self {
        if self.kind() != NodeKind::Tuple || self.name() != "Some" {
            return self;
        }
        let mut children = self.children();
        match (children.next(), children.next()) {
            (Some(only), None) => only,
            _ => self,
        }
    }

    pub fn is_none(self) -> bool {
        self.kind() == NodeKind::Word && self.name() == "None"
    }

    /// The value of a record's field or of a map's key.
    pub fn field(self, name: &str) -> Option<Self> {
        let child = self.children().find(|child| child.key() == name)?;
        (!child.is_none()).then(|| child.unwrapped())
    }

    /// The id of this node, or a stage's number, if it is an item of a list.
    pub fn item_key(self) -> Option<Cow<'a, str>> {
        if self.kind() != NodeKind::Record || self.parent()?.kind() != NodeKind::List {
            return None;
        }
        let key = KEY_FIELDS.iter().find_map(|name| self.field(name))?;
        key.text().or_else(|| key.number().map(|number| number.to_string().into()))
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        (self.kind() == NodeKind::Text).then(|| unquote(self.source()))?
    }

    pub fn number(self) -> Option<f64> {
        (self.kind() == NodeKind::Number).then(|| number(self.source()))?
    }

    /// Converts a span of this node's decoded text into a span of the document.
    pub fn span_within(self, decoded: Span) -> Span {
        self.locator()(decoded)
    }

    /// [`span_within`](Self::span_within) for many parts, at the cost of reading the text once.
    pub fn locator(self) -> impl Fn(Span) -> Span {
        let source = self.source();
        let opening = source.find('"').map_or(0, |quote| quote + 1);
        let mut runs = vec![(0, opening)];
        if opening == 1 {
            add_runs_after_escapes(source, &mut runs);
        }
        let locate = move |offset: usize| {
            let (decoded, written) = runs[runs.partition_point(|(start, _)| *start <= offset) - 1];
            self.span().start + source.floor_char_boundary(written + offset - decoded)
        };
        move |part| Span::new(locate(part.start), locate(part.end))
    }

    pub fn value(self) -> Value {
        let node = self.unwrapped();
        let items = || node.children().map(Node::value).collect();
        let fields = || {
            let present = node.children().filter(|child| !child.is_none());
            present.map(|child| (child.key().into_owned(), child.value())).collect()
        };
        match (node.kind(), node.name()) {
            (NodeKind::Record, name) => Value::Record(name.to_owned(), fields()),
            (NodeKind::Tuple, name) => Value::Tuple(name.to_owned(), items()),
            (NodeKind::List, _) => Value::List(items()),
            (NodeKind::Map, _) => Value::Map(fields()),
            (NodeKind::Text, _) => Value::Text(node.text().unwrap_or_default().into_owned()),
            (NodeKind::Number, _) => Value::Number(node.number().unwrap_or(f64::NAN)),
            (NodeKind::Word, "true") => Value::Flag(true),
            (NodeKind::Word, "false") => Value::Flag(false),
            (NodeKind::Word, word) => Value::Word(word.to_owned()),
        }
    }
}

fn without_raw_prefix(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}

/// Adds a pair of offsets, decoded and written, for the plain text that follows each escape.
fn add_runs_after_escapes(source: &str, runs: &mut Vec<(usize, usize)>) {
    while let Some(&(decoded, written)) = runs.last()
        && let Some(plain) = source[written..].find('\\')
    {
        let rest = &source[written + plain..];
        let length = rest.ceil_char_boundary(match rest.as_bytes() {
            [_, b'u', ..] => rest.find('}').map_or(2, |close| close + 1),
            [_, b'x', ..] => 4,
            _ => 2,
        });
        let spelled = unquote(&format!("\"{}\"", &rest[..length])).map_or(1, |text| text.len());
        runs.push((decoded + plain + spelled, written + plain + length));
    }
}

pub(crate) fn unquote(source: &str) -> Option<Cow<'_, str>> {
    match source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(plain) if !plain.contains('\\') => Some(plain.into()),
        _ => ron::from_str::<String>(source).ok().map(Cow::Owned),
    }
}

pub(crate) fn number(source: &str) -> Option<f64> {
    let plain = source.parse().ok().or_else(|| ron::from_str(source).ok());
    plain.or_else(|| ron::from_str::<i64>(source).ok().map(|whole| whole as f64))
}
