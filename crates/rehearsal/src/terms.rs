//! Small questions about the syntax tree of a condition.

use greenroom_model::language::{Operator, Question, Term, TermKind};

/// Every number that is written in a term.
pub(crate) fn numbers_in(term: &Term) -> Vec<f64> {
    constant(term).map_or_else(|| term.parts().iter().flat_map(numbers_in).collect(), |n| vec![n])
}

/// The value of a term that is a number, with or without a minus sign.
pub(crate) fn constant(term: &Term) -> Option<f64> {
    match &term.meaning {
        TermKind::Number(number) => Some(*number),
        TermKind::Negate(inner) => constant(inner).map(|number| -number),
        _ => None,
    }
}

pub(crate) fn is_comparison(term: &Term) -> bool {
    use Operator::{
        Add, And, AtLeast, AtMost, Divide, Equal, Greater, Less, Multiply, NotEqual, Or, Subtract,
    };
    let TermKind::Binary(operator, _) = term.meaning else { return false };
    match operator {
        Equal | NotEqual | Less | AtMost | Greater | AtLeast => true,
        And | Or | Add | Subtract | Multiply | Divide => false,
    }
}

/// Whether any part of a term asks this question.
pub(crate) fn asks(term: &Term, question: Question) -> bool {
    term.walk().iter().any(|part| matches!(part.meaning, TermKind::Ask(own, _) if own == question))
}
