//! Builds, simplifies and prints checked terms.

use greenroom_model::language::{Operator, Question, Term, TermKind, quote};
use greenroom_model::{Kind, Symbol};

use crate::quest::facts::holds;
use crate::terms::{constant, is_comparison};

pub(super) fn term(meaning: TermKind) -> Term {
    Term { meaning, span: Default::default() }
}

pub(super) fn named(symbol: Symbol) -> Term {
    term(TermKind::Named(symbol))
}

pub(super) fn ask(question: Question, arguments: Vec<Term>) -> Term {
    term(TermKind::Ask(question, arguments))
}

pub(super) fn symbol_of(term: &Term) -> Option<&Symbol> {
    if let TermKind::Named(symbol) = &term.meaning { Some(symbol) } else { None }
}

pub(super) fn variable_of(term: &Term) -> Option<&Symbol> {
    symbol_of(term).filter(|symbol| symbol.kind == Kind::Variable)
}

/// Whether a term has the same value in every run.
pub(super) fn is_fixed(term: &Term) -> bool {
    match &term.meaning {
        TermKind::Number(_)
        | TermKind::Flag(_)
        | TermKind::Text(_)
        | TermKind::Level(_)
        | TermKind::Awareness(_) => true,
        TermKind::Named(symbol) => {
            ![Kind::Variable, Kind::Role, Kind::Alias].contains(&symbol.kind)
        }
        TermKind::Not(_)
        | TermKind::Negate(_)
        | TermKind::Binary(..)
        | TermKind::Ask(Question::Point, _) => term.parts().iter().all(is_fixed),
        TermKind::Ask(..)
        | TermKind::AskGame(..)
        | TermKind::Initiator
        | TermKind::Target
        | TermKind::Parameter(..) => false,
    }
}

/// Two terms joined by an operator, or the result if the terms already decide it.
pub(super) fn binary(operator: Operator, [left, right]: [Term; 2]) -> Term {
    if let Operator::And | Operator::Or = operator {
        let deciding = operator == Operator::Or;
        for (one, other) in [(&left, &right), (&right, &left)] {
            if let TermKind::Flag(flag) = one.meaning {
                return if flag == deciding { one } else { other }.clone();
            }
        }
    }
    let is_literal = |side: &Term| is_fixed(side) && side.parts().is_empty();
    let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
    let order = match (constant(&left), constant(&right)) {
        (Some(left), Some(right)) => left.partial_cmp(&right),
        _ if is_equality && is_literal(&left) && is_literal(&right) => {
            Some(source(&left).cmp(&source(&right)))
        }
        _ => None,
    };
    let whole = term(TermKind::Binary(operator, [left, right].into()));
    let order = order.filter(|_| is_comparison(&whole));
    order.map_or(whole, |order| term(TermKind::Flag(holds(operator, order))))
}

/// A term as the language writes it outside any file.
pub(super) fn source(term: &Term) -> String {
    let operand = |part: &Term| match part.meaning {
        TermKind::Binary(..) | TermKind::Not(_) => format!("({})", source(part)),
        _ => source(part),
    };
    let call = |name: &str| {
        format!("{name}({})", Vec::from_iter(term.parts().iter().map(source)).join(", "))
    };
    match &term.meaning {
        TermKind::Number(number) => number.to_string(),
        TermKind::Flag(flag) => flag.to_string(),
        TermKind::Text(text) => quote(text),
        TermKind::Level(level) => level.word().to_owned(),
        TermKind::Awareness(state) => state.word().to_owned(),
        TermKind::Named(symbol) => symbol.id.to_string(),
        TermKind::Initiator => "initiator".to_owned(),
        TermKind::Target => "target".to_owned(),
        TermKind::Parameter(_, name) => name.to_string(),
        TermKind::Not(inner) => format!("not {}", operand(inner)),
        TermKind::Negate(inner) => format!("-{}", operand(inner)),
        TermKind::Binary(operator, sides) => {
            format!("{} {} {}", operand(&sides[0]), operator.sign(), operand(&sides[1]))
        }
        TermKind::Ask(question, _) => call(question.signature().name),
        TermKind::AskGame(function, _) => call(&function.id),
    }
}

/// The operator that gives the same result when the sides change places.
pub(super) fn mirrored(operator: Operator) -> Operator {
    match operator {
        Operator::Less => Operator::Greater,
        Operator::AtMost => Operator::AtLeast,
        Operator::Greater => Operator::Less,
        Operator::AtLeast => Operator::AtMost,
        other => other,
    }
}
