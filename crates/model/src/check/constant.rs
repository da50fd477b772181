//! Finds the conditions whose value is known without playing.

use crate::language::{Operator, Term, TermKind};

/// The value that a condition always has. `None` means that it depends on the run. `known` gives
/// the value of any question that the caller is sure of.
pub(super) fn truth(term: &Term, known: &impl Fn(&Term) -> Option<Constant>) -> Option<bool> {
    match value(term, known)? {
        Constant::Flag(flag) => Some(flag),
        Constant::Number(_) => None,
    }
}

/// A value that is known without playing.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Constant {
    Flag(bool),
    Number(f64),
}

fn value(term: &Term, known: &impl Fn(&Term) -> Option<Constant>) -> Option<Constant> {
    Some(match &term.meaning {
        TermKind::Flag(flag) => Constant::Flag(*flag),
        TermKind::Number(number) => Constant::Number(*number),
        TermKind::Not(inner) => Constant::Flag(!truth(inner, known)?),
        TermKind::Binary(operator, sides) => Constant::Flag(binary(*operator, sides, known)?),
        TermKind::Ask(..) => known(term)?,
        TermKind::Text(_)
        | TermKind::Level(_)
        | TermKind::Awareness(_)
        | TermKind::Named(_)
        | TermKind::Initiator
        | TermKind::Target
        | TermKind::Negate(_)
        | TermKind::AskGame(..)
        | TermKind::Parameter(..) => return None,
    })
}

fn binary(
    operator: Operator,
    sides: &[Term; 2],
    known: &impl Fn(&Term) -> Option<Constant>,
) -> Option<bool> {
    let [left, right] = sides.each_ref().map(|side| value(side, known));
    Some(match operator {
        Operator::And | Operator::Or => {
            let decisive = operator == Operator::Or;
            let is_decided = [left, right].contains(&Some(Constant::Flag(decisive)))
                || contradict(&sides[0], &sides[1])
                || contradict(&sides[1], &sides[0]);
            if is_decided { decisive } else { left.and(right).map(|_| !decisive)? }
        }
        Operator::Equal => left? == right?,
        Operator::NotEqual => left? != right?,
        Operator::Less => left? < right?,
        Operator::AtMost => left? <= right?,
        Operator::Greater => left? > right?,
        Operator::AtLeast => left? >= right?,
        Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide => return None,
    })
}

/// Whether `one` is a variable, and `other` is `not` that variable.
fn contradict(one: &Term, other: &Term) -> bool {
    let TermKind::Not(denied) = &other.meaning else { return false };
    matches!(one.meaning, TermKind::Named(_)) && one.meaning == denied.meaning
}
