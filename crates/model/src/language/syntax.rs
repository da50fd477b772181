//! The language as it is written, before any name is looked up.

use greenroom_document::Span;

use super::{Command, Token};

/// An operator between two expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// How tightly a piece of code holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    /// A name, a value or a call.
    Whole,
}

impl Binding {
    /// The loosest binding that the right side of an operator may have without brackets.
    pub fn tighter(self) -> Self {
        match self {
            Self::Or => Self::And,
            Self::And => Self::Not,
            Self::Not => Self::Comparison,
            Self::Comparison => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product => Self::Sign,
            Self::Sign | Self::Whole => Self::Whole,
        }
    }
}

impl Operator {
    pub fn binding(self) -> Binding {
        match self {
            Self::Or => Binding::Or,
            Self::And => Binding::And,
            Self::Equal
            | Self::NotEqual
            | Self::Less
            | Self::AtMost
            | Self::Greater
            | Self::AtLeast => Binding::Comparison,
            Self::Add | Self::Subtract => Binding::Sum,
            Self::Multiply | Self::Divide => Binding::Product,
        }
    }

    /// The operator as the language writes it.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
        }
    }
}

/// A parsed expression.
#[derive(Debug)]
pub(super) struct Expression<'a> {
    pub form: ExpressionKind<'a>,
    pub span: Span,
    /// The depth of the expression's tree.
    pub height: usize,
}

/// The kinds of parsed expression.
#[derive(Debug)]
pub(super) enum ExpressionKind<'a> {
    Number(f64),
    Flag(bool),
    Text(String),
    Name(&'a str),
    Call(Token<'a>, Vec<Expression<'a>>),
    Not(Box<Expression<'a>>),
    Negate(Box<Expression<'a>>),
    Binary(Operator, Box<[Expression<'a>; 2]>),
}

impl<'a> ExpressionKind<'a> {
    pub fn parts(&self) -> &[Expression<'a>] {
        match self {
            Self::Call(_, arguments) => arguments,
            Self::Not(inner) | Self::Negate(inner) => std::slice::from_ref(inner),
            Self::Binary(_, sides) => &sides[..],
            Self::Number(_) | Self::Flag(_) | Self::Text(_) | Self::Name(_) => &[],
        }
    }
}

/// A parsed statement.
#[derive(Debug)]
pub(super) enum ParsedStatement<'a> {
    Call(Token<'a>, Vec<Expression<'a>>),
    Assign(Token<'a>, Expression<'a>),
    If(Expression<'a>, Vec<ParsedStatement<'a>>, Vec<ParsedStatement<'a>>),
}

pub(super) fn spawned_ids<'a>(block: &[ParsedStatement<'a>], ids: &mut Vec<(&'a str, Span)>) {
    for line in block {
        match line {
            ParsedStatement::Call(name, arguments)
                if Command::named(name.text) == Some(Command::Spawn) =>
            {
                if let [_, _, Expression { form: ExpressionKind::Name(id), span, .. }] =
                    arguments.as_slice()
                {
                    ids.push((id, *span));
                }
            }
            ParsedStatement::If(_, then, otherwise) => {
                spawned_ids(then, ids);
                spawned_ids(otherwise, ids);
            }
            ParsedStatement::Call(..) | ParsedStatement::Assign(..) => {}
        }
    }
}
