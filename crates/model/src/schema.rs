//! One description of every field, which drives checking, editing and the inspector.
//! `#[described]` derives it from the definitions.

mod values;

use std::ops::RangeInclusive;

use greenroom_document::{Node, NodeKind, Step, Value};
use indexmap::IndexMap;

use crate::Kind;
use crate::units::EXTENT;
pub(crate) use values::Put;
pub use values::value_of;

pub trait Describe {
    fn shape() -> Shape;
}

/// What may stand as a value.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Flag,
    Number(Scale),
    Text(TextKind),
    Code(CodeKind),
    /// An id where it is declared.
    Id(Kind),
    Reference(&'static [Kind]),
    Point,
    Pair(fn() -> Shape),
    List(fn() -> Shape),
    Table {
        key: fn() -> Shape,
        value: fn() -> Shape,
    },
    Record(&'static Form),
    Choice(&'static [Form]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub unit: &'static str,
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl Scale {
    pub const COORDINATE: Self = Self { unit: "m", min: -EXTENT, max: EXTENT, whole: false };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Plain,
    Note,
    Speech,
    TimeOfDay,
    Colour,
    Namespace,
    BarkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CodeKind {
    Condition,
    Fragment,
}

/// A record, or one variant of a choice.
#[derive(Debug)]
pub struct Form {
    /// What is written before the bracket.
    pub name: &'static str,
    /// The struct or enum that declares it, whose name no other has.
    pub type_name: &'static str,
    pub help: &'static str,
    pub brackets: Brackets,
    pub fields: &'static [Field],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    /// `Anger`
    None,
    /// `When("gold > 5")`
    Positional,
    /// `Wait(seconds: 2)`
    Named,
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// The source that gives this number, and its name there.
    pub origin: Option<&'static str>,
    pub presence: Presence,
    pub shape: fn() -> Shape,
}

#[derive(Clone, Copy, Debug)]
pub enum Presence {
    Required,
    Optional,
    Defaults(fn() -> Value),
}

impl Field {
    pub fn default(&self) -> Option<Value> {
        if let Presence::Defaults(default) = self.presence { Some(default()) } else { None }
    }

    pub fn is_required(&self) -> bool {
        matches!(self.presence, Presence::Required)
    }
}

impl Form {
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The kind of item that this form declares, if it has an id or a stage's number.
    pub fn item_kind(&self) -> Option<Kind> {
        let key = self.fields.first()?;
        match (key.shape)() {
            Shape::Id(kind) => Some(kind),
            _ => (key.name == "number").then_some(Kind::Stage),
        }
    }
}

impl Shape {
    pub(crate) fn within(self, range: RangeInclusive<f64>) -> Self {
        let Self::Number(scale) = self else { return self };
        Self::Number(Scale { min: *range.start(), max: *range.end(), ..scale })
    }

    pub(crate) fn in_unit(self, unit: &'static str) -> Self {
        let Self::Number(scale) = self else { return self };
        Self::Number(Scale { unit, ..scale })
    }

    pub(crate) fn declaring(self) -> Self {
        if let Self::Reference([kind]) = self { Self::Id(*kind) } else { self }
    }

    pub fn forms(self) -> &'static [Form] {
        match self {
            Self::Record(form) => std::slice::from_ref(form),
            Self::Choice(forms) => forms,
            _ => &[],
        }
    }

    /// The form of a value of this shape that has `name` before its bracket.
    pub fn form(self, name: &str) -> Option<&'static Form> {
        match self {
            Self::Record(form) => Some(form),
            _ => self.forms().iter().find(|form| form.name == name),
        }
    }

    /// The kind of item that a value of this shape is, if it has an id or a stage's number.
    pub fn item_kind(self) -> Option<Kind> {
        self.forms().first()?.item_kind()
    }

    /// The shape one step inside a value that has `name` before its bracket.
    pub fn step(self, name: &str, step: &Step) -> Option<Shape> {
        match step {
            Step::Field(key) => self.part(name, key, None),
            Step::Index(position) => self.part(name, "", Some(*position)),
        }
    }

    /// The shape some steps inside `value`, also where the way is left out of it.
    pub fn descend(self, value: &Value, steps: &[Step]) -> Option<Shape> {
        let Some((step, rest)) = steps.split_first() else { return Some(self) };
        let inner = self.step(value.name(), step)?;
        inner.descend(value.get(step).unwrap_or(&inner.blank()), rest)
    }

    fn part(self, name: &str, key: &str, position: Option<usize>) -> Option<Shape> {
        let shape = match (self, position) {
            (Self::Point, Some(_)) => return Some(Self::Number(Scale::COORDINATE)),
            (Self::Pair(item) | Self::List(item), Some(_)) => item,
            (Self::Table { value, .. }, None) => value,
            (_, None) => self.form(name)?.field(key)?.shape,
            (_, Some(position)) => {
                let form = self.form(name).filter(|form| form.brackets == Brackets::Positional)?;
                form.fields.get(position)?.shape
            }
        };
        Some(shape())
    }

    /// Visits `node` and every value inside it that the schema knows, each with its shape.
    pub fn walk<'a>(self, node: Node<'a>, visit: &mut impl FnMut(Node<'a>, Shape)) {
        visit(node, self);
        let is_keyed = match node.kind() {
            NodeKind::Record | NodeKind::Map => true,
            NodeKind::Tuple | NodeKind::List => false,
            NodeKind::Text | NodeKind::Number | NodeKind::Word => return,
        };
        let name = node.name();
        for (position, child) in node.children().enumerate() {
            let shape = self.part(name, &child.key(), (!is_keyed).then_some(position));
            if let Some(shape) = shape.filter(|_| !child.is_none()) {
                shape.walk(child.unwrapped(), visit);
            }
        }
    }

    /// The shape of a node in a document whose root has this shape.
    pub fn at(self, node: Node<'_>) -> Option<Shape> {
        let Some(parent) = node.parent() else { return Some(self) };
        let outer = self.at(parent)?;
        match parent.kind() {
            NodeKind::Record | NodeKind::Map => outer.part(parent.name(), &node.key(), None),
            NodeKind::List => outer.part("", "", Some(0)),
            _ if parent.name() == "Some" => Some(outer),
            _ => {
                let position = parent.children().position(|child| child.span() == node.span());
                outer.part(parent.name(), "", position)
            }
        }
    }
}

impl Describe for bool {
    fn shape() -> Shape {
        Shape::Flag
    }
}

impl Describe for f64 {
    fn shape() -> Shape {
        Shape::Number(Scale { unit: "", min: -1e15, max: 1e15, whole: false })
    }
}

impl Describe for u32 {
    fn shape() -> Shape {
        Shape::Number(Scale { unit: "", min: 0.0, max: u32::MAX.into(), whole: true })
    }
}

impl Describe for u64 {
    fn shape() -> Shape {
        Shape::Number(Scale { unit: "", min: 0.0, max: u64::MAX as f64, whole: true })
    }
}

impl Describe for String {
    fn shape() -> Shape {
        Shape::Text(TextKind::Plain)
    }
}

impl<T: Describe> Describe for Option<T> {
    fn shape() -> Shape {
        T::shape()
    }
}

impl<T: Describe> Describe for (T, T) {
    fn shape() -> Shape {
        Shape::Pair(T::shape)
    }
}

impl<T: Describe> Describe for Vec<T> {
    fn shape() -> Shape {
        Shape::List(T::shape)
    }
}

impl<K: Describe, V: Describe> Describe for IndexMap<K, V> {
    fn shape() -> Shape {
        Shape::Table { key: K::shape, value: V::shape }
    }
}
