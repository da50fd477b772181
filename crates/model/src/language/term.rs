//! The language once it has been checked: every name resolved, every type known to fit.

use std::sync::Arc;

use greenroom_document::Span;

use super::{AlertLevel, Awareness, Command, Operator, Question};
use crate::Symbol;

/// A checked expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub meaning: TermKind,
    /// Where the term stands in its text.
    pub span: Span,
}

impl Term {
    /// The term's operands or arguments.
    pub fn parts(&self) -> &[Self] {
        match &self.meaning {
            TermKind::Not(inner) | TermKind::Negate(inner) => std::slice::from_ref(inner),
            TermKind::Binary(_, sides) => &sides[..],
            TermKind::Ask(_, arguments) | TermKind::AskGame(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// This term and every term inside it, outermost first.
    pub fn walk(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts().iter().flat_map(Self::walk)).collect()
    }
}

/// What a checked expression is: a literal, a name, an operation or a question.
#[derive(Clone, Debug, PartialEq)]
pub enum TermKind {
    Number(f64),
    Flag(bool),
    Text(Arc<str>),
    Level(AlertLevel),
    Awareness(Awareness),
    /// A variable, a role, an alias, or anything else that has an id.
    Named(Symbol),
    /// In a story node, the actor who sent the event.
    Initiator,
    /// In a story node, the actor who was addressed.
    Target,
    Not(Box<Term>),
    Negate(Box<Term>),
    Binary(Operator, Box<[Term; 2]>),
    Ask(Question, Vec<Term>),
    /// One of the game's own questions.
    AskGame(Symbol, Vec<Term>),
    /// In a function's preview, the parameter with this position and name.
    Parameter(usize, Arc<str>),
}

/// A checked statement: a command, an assignment or an `if`.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Do(Command, Vec<Term>),
    /// One of the game's own commands.
    DoInGame(Symbol, Vec<Term>),
    Assign(Symbol, Term),
    If(Term, Vec<Statement>, Vec<Statement>),
}

impl Statement {
    /// The statement's own arguments, value or condition.
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Do(_, arguments) | Self::DoInGame(_, arguments) => arguments,
            Self::Assign(_, term) | Self::If(term, ..) => std::slice::from_ref(term),
        }
    }

    /// This statement and every statement inside it, in the order written.
    pub fn walk(&self) -> Vec<&Self> {
        let inside = match self {
            Self::If(_, then, otherwise) => [&then[..], otherwise],
            Self::Do(..) | Self::DoInGame(..) | Self::Assign(..) => [&[][..]; 2],
        };
        std::iter::once(self).chain(inside.into_iter().flatten().flat_map(Self::walk)).collect()
    }
}
