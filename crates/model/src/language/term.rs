//! The language once it has been checked: every name resolved, every type known to fit.

use std::sync::Arc;

use greenroom_document::Span;

use super::{AlertLevel, Awareness, Command, Operator, Question};
use crate::Symbol;

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub meaning: Meaning,
    /// Where it stands in its text.
    pub span: Span,
}

impl Term {
    /// Its operands or arguments.
    pub fn parts(&self) -> &[Self] {
        match &self.meaning {
            Meaning::Not(inner) | Meaning::Negate(inner) => std::slice::from_ref(inner),
            Meaning::Binary(_, sides) => &sides[..],
            Meaning::Ask(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// Itself and all that it is made of, outermost first.
    pub fn walk(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts().iter().flat_map(Self::walk)).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Do(Command, Vec<Term>),
    Assign(Symbol, Term),
    If(Term, Vec<Statement>, Vec<Statement>),
}
