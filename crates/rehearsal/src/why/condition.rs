//! A condition, part by part, with the value of each.

use greenroom_director::stage::FAR;
use greenroom_director::{Datum, Plain, Program, Reading, Test};
use greenroom_model::language::{Meaning, Operator, Term, quote};
use greenroom_model::{Address, Fault, Kind};

use super::{Explainer, Why};

/// A part of a condition: what it says, and what it came to.
#[derive(Clone, Copy)]
struct Part<'a> {
    source: &'a str,
    term: &'a Term,
    reading: &'a Reading,
    program: &'a Program,
}

impl<'a> Part<'a> {
    fn text(self) -> &'a str {
        &self.source[self.term.span.range()]
    }

    fn parts(self) -> impl Iterator<Item = Self> {
        let parts = self.term.parts().iter().zip(&self.reading.parts);
        parts.map(move |(term, reading)| Self { term, reading, ..self })
    }

    fn value(self) -> String {
        match &self.reading.value {
            Ok(Datum::Text(text)) => quote(text),
            Ok(Datum::Number(number)) if *number == FAR => "1e9".to_owned(),
            Ok(Datum::Nothing) => "nothing".to_owned(),
            Ok(datum) => datum.plain(self.program).to_string(),
            Err(mishap) => format!("an error ({mishap})"),
        }
    }

    /// The operands of a chain such as `a and b and c`.
    fn links(self, chained: Operator) -> Vec<Self> {
        match self.term.meaning {
            Meaning::Binary(own, _) if own == chained => {
                self.parts().flat_map(|part| part.links(chained)).collect()
            }
            _ => vec![self],
        }
    }

    /// The variables and questions in it.
    fn unknowns(self) -> Vec<Self> {
        match &self.term.meaning {
            Meaning::Named(symbol) if symbol.kind == Kind::Variable => vec![self],
            Meaning::Ask(..) => vec![self],
            _ => self.parts().flat_map(Self::unknowns).collect(),
        }
    }

    fn explain(self, link: &Option<Address>) -> Why {
        let sides: Vec<_> = self.parts().collect();
        let (figure, parts) = match (&self.term.meaning, &sides[..]) {
            (&Meaning::Binary(operator @ (Operator::And | Operator::Or), _), _) => {
                (self.value(), self.links(operator))
            }
            (Meaning::Not(inner), _) if matches!(inner.meaning, Meaning::Binary(..)) => {
                (self.value(), sides)
            }
            (&Meaning::Binary(operator, _), &[left, right])
                if let Some(sign) = sign(operator).filter(|_| self.reading.value.is_ok()) =>
            {
                let is_sum = |side: &Self| matches!(side.term.meaning, Meaning::Binary(..));
                let terms = sides.iter().copied().filter(is_sum).flat_map(Self::unknowns).collect();
                (format!("{} {sign} {}, {}", left.value(), right.value(), self.value()), terms)
            }
            _ => (self.value(), Vec::new()),
        };
        let truth = match self.reading.value.as_ref().map(|value| value.plain(self.program)) {
            Ok(Plain::Flag(truth)) => Some(truth),
            Ok(_) => None,
            Err(_) => Some(false),
        };
        let reasons = parts.into_iter().map(|part| part.explain(link));
        Why { truth, ..Why::new(self.text()) }.figure(figure).link(link.clone()).because(reasons)
    }
}

fn sign(comparison: Operator) -> Option<&'static str> {
    Some(match comparison {
        Operator::Equal => "==",
        Operator::NotEqual => "!=",
        Operator::Less => "<",
        Operator::AtMost => "<=",
        Operator::Greater => ">",
        Operator::AtLeast => ">=",
        _ => return None,
    })
}

/// Each variable and question of a condition, once, with its value: `gold is 7`.
pub(crate) fn values_in(
    term: &Term,
    Test { source, reading }: &Test,
    program: &Program,
) -> Vec<String> {
    let mut values = Vec::new();
    for part in (Part { source, term, reading, program }).unknowns() {
        let value = format!("{} is {}", part.text(), part.value());
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}

impl Explainer<'_> {
    /// Any condition, as the console would ask it.
    pub fn condition(self, text: &str) -> Result<Why, Fault> {
        let (watch, program) = (self.0.watch(text)?, self.program());
        let Test { source, reading } = &self.0.simulation().test(&watch.condition);
        Ok(Part { source, term: &watch.term, reading, program }.explain(&None))
    }

    /// A condition that is written at `address`.
    pub(super) fn test(self, Test { source, reading }: &Test, address: Address) -> Why {
        let file = self.project().file(&address.file);
        match file.and_then(|file| file.condition(&(**source).into())) {
            Some(term) => {
                Part { source, term, reading, program: self.program() }.explain(&Some(address))
            }
            None => Why::new(&**source).figure("it has an error").link(Some(address)),
        }
    }
}
