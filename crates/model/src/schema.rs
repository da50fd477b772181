//! One description of every field, which drives checking, editing and the inspector.
//! `#[described]` derives it from the definitions.

mod values;

use std::ops::RangeInclusive;

use greenroom_document::{Node, NodeKind, PathStep, Value};
use indexmap::IndexMap;

use crate::Kind;
use crate::units::EXTENT;
pub(crate) use values::Put;
pub use values::value_of;

/// The field that identifies an item of any type.
pub const ID: &str = crate::definitions::Phase::ID;
/// The field that holds the name that the editor shows, in every type that has one.
pub const NAME: &str = crate::definitions::Phase::NAME;
/// The field that holds a designer's note, in every type that has one.
pub const NOTE: &str = crate::definitions::Phase::NOTE;
/// The field that holds the game's own data, in every type that has it.
pub const EXTRA: &str = crate::definitions::Phase::EXTRA;

/// A type that can stand in a project's files, and so has a schema.
pub trait Describe {
    fn shape() -> Shape;
}

/// The type of a value in a project's files.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Flag,
    Number(NumberRange),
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
    Enum(&'static [Form]),
}

/// The unit and the limits of a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberRange {
    pub unit: &'static str,
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl NumberRange {
    /// The unit of a time in a cutscene. The editor shows it in seconds.
    pub const TICKS: &str = "ticks";
    /// The unit of a fade. The editor shows it in percent.
    pub const PERMILLE: &str = "‰";
    pub const COORDINATE: Self = Self { unit: "m", min: -EXTENT, max: EXTENT, whole: false };
}

/// What a text field holds, which decides how it is checked and edited.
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

/// What a field of code holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CodeKind {
    Condition,
    /// An expression that need not be true or false.
    Value,
    Fragment,
}

/// The schema of a struct, or of one variant of an enum.
#[derive(Debug)]
pub struct Form {
    /// What is written before the bracket.
    pub name: &'static str,
    /// The name of the Rust type that declares the form. No two types share a name.
    pub type_name: &'static str,
    /// The name that the editor shows for a variant.
    pub label: &'static str,
    pub help: &'static str,
    pub brackets: Brackets,
    pub fields: &'static [Field],
}

/// How a form's fields are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    /// `Anger`
    None,
    /// `When("gold > 5")`
    Positional,
    /// `Wait(seconds: 2)`
    Named,
}

/// The schema of one field.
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

/// Whether a field may be left out, and what it then means.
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
            _ => (key.name == crate::definitions::Stage::NUMBER).then_some(Kind::Stage),
        }
    }
}

impl Shape {
    pub(crate) fn within(self, range: RangeInclusive<f64>) -> Self {
        let Self::Number(scale) = self else { return self };
        Self::Number(NumberRange { min: *range.start(), max: *range.end(), ..scale })
    }

    pub(crate) fn in_unit(self, unit: &'static str) -> Self {
        let Self::Number(scale) = self else { return self };
        Self::Number(NumberRange { unit, ..scale })
    }

    pub(crate) fn declaring(self) -> Self {
        if let Self::Reference([kind]) = self { Self::Id(*kind) } else { self }
    }

    pub fn forms(self) -> &'static [Form] {
        match self {
            Self::Record(form) => std::slice::from_ref(form),
            Self::Enum(forms) => forms,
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

    /// The form that a new value starts with: a record's own, or an enum's first variant.
    pub fn starting_form(self) -> Option<&'static Form> {
        self.forms().first()
    }

    /// The kind of item that a value of this shape is, if it has an id or a stage's number.
    pub fn item_kind(self) -> Option<Kind> {
        self.starting_form()?.item_kind()
    }

    /// The shape one step inside a value that has `name` before its bracket.
    pub fn step(self, name: &str, step: &PathStep) -> Option<Shape> {
        match step {
            PathStep::Field(key) => self.part(name, key, None),
            PathStep::Index(position) => self.part(name, "", Some(*position)),
        }
    }

    /// The shape some steps inside `value`, also where the way is left out of it.
    pub fn descend(self, value: &Value, steps: &[PathStep]) -> Option<Shape> {
        let Some((step, rest)) = steps.split_first() else { return Some(self) };
        let inner = self.step(value.name(), step)?;
        inner.descend(value.get(step).unwrap_or(&inner.blank()), rest)
    }

    fn part(self, name: &str, key: &str, position: Option<usize>) -> Option<Shape> {
        let shape = match (self, position) {
            (Self::Point, Some(_)) => return Some(Self::Number(NumberRange::COORDINATE)),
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
        Shape::Number(NumberRange { unit: "", min: -1e15, max: 1e15, whole: false })
    }
}

impl Describe for u32 {
    fn shape() -> Shape {
        Shape::Number(NumberRange { unit: "", min: 0.0, max: u32::MAX.into(), whole: true })
    }
}

impl Describe for u64 {
    fn shape() -> Shape {
        Shape::Number(NumberRange { unit: "", min: 0.0, max: u64::MAX as f64, whole: true })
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
