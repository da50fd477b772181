//! The functions that come with Yarn Spinner.

use greenroom_model::definitions::ValueType::{self, Flag, Number, Text};
use greenroom_model::language::Question;

use super::syntax::Expression;

/// A call of one of Yarn's own functions.
#[derive(Clone, Copy)]
pub enum BuiltIn<'a> {
    Visited(&'a str),
    VisitedCount(&'a str),
    HasAnyContent(&'a str),
    /// greenroom has a question that takes the same numbers, and gives the same answer.
    Same(Question),
    /// `random()` or `random_range_float`, with the bounds of the latter.
    Fraction(Option<&'a [Expression; 2]>),
    Dice(&'a Expression),
    Inc(&'a Expression),
    Dec(&'a Expression),
    Decimal(&'a Expression),
    RoundPlaces(&'a Expression, f64),
    /// `string`, `number` or `bool`.
    Convert(&'a Expression, ValueType),
}

impl<'a> BuiltIn<'a> {
    pub fn called_by(expression: &'a Expression) -> Option<Self> {
        if let Expression::Call(name, arguments) = expression {
            Self::of(name, arguments)
        } else {
            None
        }
    }

    /// Any other call is taken as one of the game's own functions.
    pub fn of(name: &str, arguments: &'a [Expression]) -> Option<Self> {
        Some(match (name, arguments) {
            ("visited", [Expression::Text(title)]) => Self::Visited(title),
            ("visited_count", [Expression::Text(title)]) => Self::VisitedCount(title),
            ("has_any_content", [Expression::Text(title)]) => Self::HasAnyContent(title),
            ("random_range", [_, _]) => Self::Same(Question::Random),
            ("round", [_]) => Self::Same(Question::Round),
            ("floor", [_]) => Self::Same(Question::Floor),
            ("ceil", [_]) => Self::Same(Question::Ceil),
            ("int", [_]) => Self::Same(Question::Truncate),
            ("min", [_, _]) => Self::Same(Question::Min),
            ("max", [_, _]) => Self::Same(Question::Max),
            ("random", []) => Self::Fraction(None),
            ("random_range_float", _) => Self::Fraction(Some(arguments.try_into().ok()?)),
            ("dice", [sides]) => Self::Dice(sides),
            ("inc", [number]) => Self::Inc(number),
            ("dec", [number]) => Self::Dec(number),
            ("decimal", [number]) => Self::Decimal(number),
            ("round_places", [number, Expression::Number(places @ 0.0..=15.0)]) => {
                Self::RoundPlaces(number, *places)
            }
            ("string" | "format_invariant", [value]) => Self::Convert(value, Text),
            ("number", [value]) => Self::Convert(value, Number),
            ("bool", [value]) => Self::Convert(value, Flag),
            _ => return None,
        })
    }

    /// The type that every argument must have, if there is one, and the type of the answer.
    pub fn types(self) -> (Option<ValueType>, ValueType) {
        match self {
            Self::Visited(_) | Self::HasAnyContent(_) => (Some(Text), Flag),
            Self::VisitedCount(_) => (Some(Text), Number),
            Self::Same(_)
            | Self::Fraction(_)
            | Self::Dice(_)
            | Self::Inc(_)
            | Self::Dec(_)
            | Self::Decimal(_)
            | Self::RoundPlaces(..) => (Some(Number), Number),
            Self::Convert(_, wanted) => (None, wanted),
        }
    }
}
