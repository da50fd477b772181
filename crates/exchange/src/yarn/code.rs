//! Writes Yarn's expressions and commands in greenroom's language.

use greenroom_model::definitions::{ValueType, Variable};
use greenroom_model::language::{self, Binding, Command, Question, quote};

use super::Importer;
use super::built_in::BuiltIn;
use super::syntax::{Expression, Operator, Place};

/// `random()` gives one of this many evenly spaced fractions.
const FRACTIONS: f64 = 1e6;

/// An expression in greenroom's language.
#[derive(Clone)]
pub struct Code {
    pub text: String,
    binding: Binding,
}

impl Code {
    /// A name, a value or a call.
    pub fn whole(text: impl ToString) -> Self {
        Self { text: text.to_string(), binding: Binding::Whole }
    }

    pub fn ask(question: Question, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::call(question.signature().name, arguments)
    }

    fn call(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        let arguments = Vec::from_iter(arguments.into_iter().map(|argument| argument.text));
        Self::whole(format!("{name}({})", arguments.join(", ")))
    }

    fn bracketed_if(self, is_needed: impl Fn(Binding) -> bool) -> String {
        if is_needed(self.binding) { format!("({})", self.text) } else { self.text }
    }

    pub fn denied(self) -> Self {
        let text = format!("not {}", self.bracketed_if(|own| own < Binding::Sum));
        Self { text, binding: Binding::Not }
    }

    /// Joins two pieces of code with an operator, which works on numbers if it is `Add`.
    pub fn with(self, operator: Operator, right: Self) -> Self {
        let operator = match operator {
            Operator::Or => language::Operator::Or,
            Operator::And => language::Operator::And,
            Operator::Equal => language::Operator::Equal,
            Operator::NotEqual | Operator::Xor => language::Operator::NotEqual,
            Operator::Order(own) => own,
            Operator::Add => language::Operator::Add,
            Operator::Subtract => language::Operator::Subtract,
            Operator::Multiply => language::Operator::Multiply,
            Operator::Divide => language::Operator::Divide,
            Operator::Remainder => return Self::ask(Question::Remainder, [self, right]),
        };
        let (sign, binding) = (operator.sign(), operator.binding());
        let left = self
            .bracketed_if(|own| own < binding || (own == binding && own == Binding::Comparison));
        Self {
            text: format!("{left} {sign} {}", right.bracketed_if(|own| own <= binding)),
            binding,
        }
    }
}

impl Importer<'_> {
    pub fn code(&mut self, expression: &Expression, place: &Place) -> Code {
        match expression {
            Expression::Number(number) => Code::whole(number),
            Expression::Flag(flag) => Code::whole(flag),
            Expression::Text(text) => Code::whole(quote(text)),
            Expression::Variable(name) if self.survey.formula(name).is_some() => {
                Code::call(self.declarations.id(name), [])
            }
            Expression::Variable(name) => Code::whole(self.declarations.id(name)),
            Expression::Not(inner) => match BuiltIn::called_by(inner) {
                Some(BuiltIn::Visited(title)) => {
                    self.visits(title, place).with(Operator::Equal, Code::whole(0))
                }
                _ => self.code(inner, place).denied(),
            },
            Expression::Negate(inner) => {
                let inner = self.code(inner, place).bracketed_if(|own| own < Binding::Whole);
                Code { text: format!("-{inner}"), binding: Binding::Sign }
            }
            Expression::Binary(Operator::Add, sides)
                if self.survey.type_of(expression) == ValueType::Text =>
            {
                let sides = sides.each_ref().map(|side| match unconverted(side) {
                    inner if self.survey.type_of(inner) == ValueType::Flag => {
                        self.code(side, place)
                    }
                    inner => self.code(inner, place),
                });
                Code::ask(Question::Join, sides)
            }
            Expression::Binary(operator, sides) => {
                let [left, right] = sides.each_ref().map(|side| self.code(side, place));
                left.with(*operator, right)
            }
            Expression::Call(name, arguments) => BuiltIn::of(name, arguments)
                .and_then(|built_in| self.built_in(built_in, arguments, place))
                .unwrap_or_else(|| {
                    let takes = arguments.iter().map(|own| self.survey.type_of(own)).collect();
                    let id = self.declarations.question(
                        name,
                        takes,
                        self.survey.type_of(expression),
                        place,
                    );
                    Code::call(&id, arguments.iter().map(|own| self.code(own, place)))
                }),
        }
    }

    /// Returns `None` if the language cannot say the same.
    fn built_in(
        &mut self,
        built_in: BuiltIn<'_>,
        arguments: &[Expression],
        place: &Place,
    ) -> Option<Code> {
        let number = |number: f64| Code::whole(number);
        Some(match built_in {
            BuiltIn::Visited(title) => self
                .visits(title, place)
                .with(Operator::Order(language::Operator::Greater), number(0.0)),
            BuiltIn::VisitedCount(title) => self.visits(title, place),
            BuiltIn::HasAnyContent(title) => self.has_any_content(title)?,
            BuiltIn::Same(question) => {
                Code::ask(question, arguments.iter().map(|own| self.code(own, place)))
            }
            BuiltIn::Fraction(bounds) => {
                let step = Code::ask(Question::Random, [number(0.0), number(FRACTIONS - 1.0)]);
                let fraction = step.with(Operator::Divide, number(FRACTIONS));
                let Some(bounds) = bounds else { return Some(fraction) };
                // The lower bound is written twice, so it must be simple.
                if !bounds[0].parts().is_empty() {
                    return None;
                }
                let [least, most] = bounds.each_ref().map(|bound| self.code(bound, place));
                let range = most.with(Operator::Subtract, least.clone());
                least.with(Operator::Add, fraction.with(Operator::Multiply, range))
            }
            BuiltIn::Dice(sides) => {
                Code::ask(Question::Random, [number(1.0), self.code(sides, place)])
            }
            BuiltIn::Inc(own) => {
                Code::ask(Question::Floor, [self.code(own, place)]).with(Operator::Add, number(1.0))
            }
            BuiltIn::Dec(own) => Code::ask(Question::Ceil, [self.code(own, place)])
                .with(Operator::Subtract, number(1.0)),
            BuiltIn::Decimal(own) => self.code(own, place).with(Operator::Remainder, number(1.0)),
            BuiltIn::RoundPlaces(own, places) => {
                let scale = Code::whole(10_u64.pow(places as u32));
                let scaled = self.code(own, place).with(Operator::Multiply, scale.clone());
                Code::ask(Question::Round, [scaled]).with(Operator::Divide, scale)
            }
            BuiltIn::Convert(value, wanted) => match (self.survey.type_of(value), wanted, value) {
                (found, ..) if found == wanted => self.code(value, place),
                (found, ValueType::Text, _) => {
                    if found == ValueType::Flag {
                        self.remarks.add(
                            place,
                            "a flag becomes the text `true` or `false`, with no capital",
                        );
                    }
                    Code::ask(Question::Join, [self.code(value, place), Code::whole(quote(""))])
                }
                (ValueType::Number, ValueType::Flag, _) => {
                    self.code(value, place).with(Operator::NotEqual, number(0.0))
                }
                (_, ValueType::Number, Expression::Text(text)) => {
                    number(text.trim().parse().ok().filter(|own: &f64| own.is_finite())?)
                }
                _ => return None,
            },
        })
    }

    /// How often play has left a node.
    fn visits(&mut self, title: &str, place: &Place) -> Code {
        let mut headers =
            self.nodes.get(title).into_iter().flatten().flat_map(|node| &node.headers);
        if headers.any(|(key, value)| key == "tracking" && value == "never") {
            return Code::whole(0);
        }
        match self.visit_counter(title) {
            Some(counter) => Code::whole(counter),
            None => Code::ask(Question::TimesPlayed, [Code::whole(self.scene_id(title, place))]),
        }
    }

    /// The variable that counts a node's visits. A node needs one if a detour copies it, since its
    /// own scene does not play then.
    pub fn visit_counter(&mut self, title: &str) -> Option<String> {
        let is_copied = self.survey.may_be_copied(title);
        if !(is_copied && self.survey.visited.contains(title) && self.nodes.contains_key(title)) {
            return None;
        }
        let stem = format!("{}_visits", self.scene_ids.get(title)?);
        Some(self.declarations.helper(String::new(), &stem, Variable::Number(0.0)))
    }

    /// The statement that gives one of the game's commands.
    pub fn command(&mut self, name: &str, values: &[Expression], place: &Place) -> String {
        let survey = self.survey;
        let types =
            |values: &[Expression]| Vec::from_iter(values.iter().map(|own| survey.type_of(own)));
        let shared = || {
            let own = types(values);
            survey.commands.get(name)?.iter().all(|other| types(other) == own).then_some(own)
        };
        let id = self.declarations.command(name, shared, place);
        let values = Vec::from_iter(values.iter().map(|value| self.code(value, place)));
        if let Some(id) = id {
            return Code::call(&id, values).text;
        }
        let remark = format!(
            "`<<{name}>>` reaches your game as the signal `{name}`, since its name is taken or its \
             values differ in number or type from use to use"
        );
        self.remarks.add(place, remark);
        Code::call(
            Command::Signal.signature().name,
            [Code::whole(quote(name))].into_iter().chain(values),
        )
        .text
    }
}

/// The value inside `string(…)`, for a place that takes a value of any type.
pub fn unconverted(expression: &Expression) -> &Expression {
    match BuiltIn::called_by(expression) {
        Some(BuiltIn::Convert(value, ValueType::Text)) => value,
        _ => expression,
    }
}

/// The statement that adds one to a variable.
pub fn count_up(variable: &str) -> String {
    format!("{variable} = {variable} + 1")
}
