//! Finds the conditions whose value is known without playing.

use crate::language::{Meaning, Operator, Term};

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
        Meaning::Flag(flag) => Constant::Flag(*flag),
        Meaning::Number(number) => Constant::Number(*number),
        Meaning::Not(inner) => Constant::Flag(!truth(inner, known)?),
        Meaning::Binary(operator, sides) => Constant::Flag(binary(*operator, sides, known)?),
        Meaning::Ask(..) => known(term)?,
        Meaning::Text(_)
        | Meaning::Level(_)
        | Meaning::Awareness(_)
        | Meaning::Named(_)
        | Meaning::Initiator
        | Meaning::Target
        | Meaning::Negate(_)
        | Meaning::AskGame(..)
        | Meaning::Parameter(..) => return None,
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
    let Meaning::Not(denied) = &other.meaning else { return false };
    matches!(one.meaning, Meaning::Named(_)) && one.meaning == denied.meaning
}
