//! What a Yarn script says, once it has been read.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

use greenroom_model::definitions::ValueType;
use greenroom_model::language;

use crate::lines::YARN_ID_PREFIX;
use crate::plan::PlanError;

/// A place in a script.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: Rc<str>,
    pub line: usize,
    /// This tells apart the statements that share a line.
    pub offset: usize,
}

impl Place {
    pub fn error(&self, cause: impl fmt::Display) -> PlanError {
        PlanError::at(&self.file, self.line, cause)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// What the import left out or altered, each with the places that it applies to.
#[derive(Default)]
pub struct Remarks(BTreeMap<String, BTreeSet<Place>>);

impl Remarks {
    pub fn add(&mut self, place: &Place, remark: impl Into<String>) {
        self.0.entry(remark.into()).or_default().insert(Place { offset: 0, ..place.clone() });
    }

    /// One line of the report for each remark, in the order of the scripts.
    pub fn into_lines(self) -> impl Iterator<Item = String> {
        let mut remarks = Vec::from_iter(self.0);
        remarks.sort_by(|(_, one), (_, other)| one.first().cmp(&other.first()));
        remarks.into_iter().map(|(remark, places)| {
            format!("{}: {remark}", Vec::from_iter(places.iter().map(Place::to_string)).join(", "))
        })
    }
}

/// All the files of one import.
#[derive(Default)]
pub struct Script {
    pub nodes: Vec<Node>,
    pub declarations: Vec<Declaration>,
}

/// A titled run of statements.
pub struct Node {
    pub place: Place,
    pub title: String,
    /// The `when` headers. Nodes that have any may share a title, and then form a group.
    pub guards: Vec<Guard>,
    /// The other headers.
    pub headers: Vec<(String, String)>,
    /// The comments that stand above no statement.
    pub comments: Vec<String>,
    pub body: Vec<Statement>,
}

/// A `<<declare>>`.
pub struct Declaration {
    pub place: Place,
    pub name: String,
    pub value: Expression,
    pub value_type: Option<ValueType>,
}

/// One step of a node.
pub struct Statement {
    pub place: Place,
    pub comments: Vec<String>,
    pub kind: StatementKind,
}

/// What a statement does.
pub enum StatementKind {
    Line(Line),
    Options(Vec<Alternative>),
    LineGroup(Vec<Alternative>),
    /// An `<<if>>` or a `<<once>>`. Only the last clause may have a guard that always holds.
    Clauses(Vec<Clause>),
    Set(String, Expression),
    /// A command's name and its values.
    Command(String, Vec<Expression>),
    Jump(Expression),
    Detour(Expression),
    Return,
    Stop,
}

/// An option, or one item of a line group.
pub struct Alternative {
    pub comments: Vec<String>,
    pub line: Line,
    pub body: Vec<Statement>,
}

/// One branch of an `<<if>>` or a `<<once>>`.
pub struct Clause {
    pub place: Place,
    pub guard: Guard,
    pub body: Vec<Statement>,
}

/// What must hold for something to play.
#[derive(Default)]
pub struct Guard {
    pub once: bool,
    pub condition: Option<Expression>,
}

impl Guard {
    pub fn always_holds(&self) -> bool {
        !self.once && self.condition.is_none()
    }
}

/// The words of a line or an option, with all that follows them on their row.
pub struct Line {
    pub place: Place,
    pub speaker: Option<String>,
    pub pieces: Vec<Piece>,
    pub guard: Guard,
    /// The hashtags, without their `#`.
    pub tags: Vec<String>,
    pub comment: Option<String>,
    /// The words as they are written, if markup was taken out of them.
    pub with_markup: Option<String>,
}

impl Line {
    /// The line's id in Yarn's sheets.
    pub fn key(&self) -> Option<String> {
        self.tags.iter().find_map(|tag| Self::key_in(tag))
    }

    /// A shadow line shares the id of the line that it repeats.
    pub fn key_in(tag: &str) -> Option<String> {
        let id = tag.strip_prefix(YARN_ID_PREFIX).or_else(|| tag.strip_prefix("shadow:"))?;
        Some(format!("{YARN_ID_PREFIX}{id}"))
    }

    /// The first words, from which ids are made.
    pub fn first_words(&self) -> String {
        let words = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Words(words) => Some(words.as_str()),
            Piece::Value(_) | Piece::Selection(..) | Piece::Selected => None,
        });
        Vec::from_iter(words.flat_map(str::split_whitespace).take(4)).join(" ")
    }
}

/// A part of a line's words.
pub type Piece = crate::yarn_markup::Piece<Expression>;

/// A value or a sum. The case of an enum is read as its value.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(f64),
    Flag(bool),
    Text(String),
    Variable(String),
    Call(String, Vec<Expression>),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
}

impl Expression {
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Flag(_) | Self::Text(_))
    }

    /// The operands or the arguments.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Flag(_) | Self::Text(_) | Self::Variable(_) => &[],
            Self::Call(_, arguments) => arguments,
            Self::Not(inner) | Self::Negate(inner) => std::slice::from_ref(inner),
            Self::Binary(_, sides) => &sides[..],
        }
    }

    /// A value of any type as a text.
    pub fn into_text(self) -> Self {
        Self::Call("string".to_owned(), vec![self])
    }
}

/// A sign between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    /// `<`, `<=`, `>` or `>=`.
    Order(language::Operator),
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}
