//! Explains a condition part by part, with the facts that decide each part.

use greenroom_director::stage::{FAR, Place};
use greenroom_director::{ConditionResult, Evaluation, Event, Value};
use greenroom_model::definitions::Function;
use greenroom_model::language::{Awareness, Operator, Question, Term, TermKind, quote};
use greenroom_model::units::TimeOfDay;
use greenroom_model::{Address, Fault, Kind, Symbol};
use indexmap::IndexSet;

use super::{Explainer, Explanation};
use crate::effects::thing_named_by;
use crate::format::{away, rounded, rounded_apart_from};
use crate::previews;
use crate::terms::{asks, is_comparison, numbers_in};

/// A part of a condition, with the value that it had when the condition was tested.
#[derive(Clone, Copy)]
struct ConditionPart<'a> {
    /// The text of the whole condition.
    source: &'a str,
    whole: &'a Term,
    term: &'a Term,
    reading: &'a Evaluation,
    explainer: Explainer<'a>,
}

impl<'a> ConditionPart<'a> {
    fn whole(term: &'a Term, test: &'a ConditionResult, explainer: Explainer<'a>) -> Self {
        Self { source: &test.source, whole: term, term, reading: &test.reading, explainer }
    }

    fn text(self) -> &'a str {
        &self.source[self.term.span.range()]
    }

    fn parts(self) -> impl Iterator<Item = Self> {
        let parts = self.term.parts().iter().zip(&self.reading.parts);
        parts.map(move |(term, reading)| Self { term, reading, ..self })
    }

    fn value(self) -> String {
        match &self.reading.value {
            Ok(value) => self.explainer.quoted(value),
            Err(error) => format!("an error ({error})"),
        }
    }

    /// The operands of a chain such as `a and b and c`.
    fn operands(self, chained: Operator) -> Vec<Self> {
        match self.term.meaning {
            TermKind::Binary(own, _) if own == chained => {
                self.parts().flat_map(|part| part.operands(chained)).collect()
            }
            _ => vec![self],
        }
    }

    /// The parts whose values cannot be read off the text: variables, roles and questions.
    fn unknowns(self) -> Vec<Self> {
        let is_unknown = match &self.term.meaning {
            TermKind::Named(symbol) => {
                [Kind::Variable, Kind::Role, Kind::Alias].contains(&symbol.kind)
            }
            TermKind::Ask(..)
            | TermKind::AskGame(..)
            | TermKind::Parameter(..)
            | TermKind::Initiator
            | TermKind::Target => true,
            TermKind::Number(_)
            | TermKind::Flag(_)
            | TermKind::Text(_)
            | TermKind::Level(_)
            | TermKind::Awareness(_)
            | TermKind::Not(_)
            | TermKind::Negate(_)
            | TermKind::Binary(..) => false,
        };
        if is_unknown { vec![self] } else { self.parts().flat_map(Self::unknowns).collect() }
    }

    /// A clause for each unknown, with no repeats.
    fn facts(self) -> Vec<String> {
        Vec::from_iter(IndexSet::<_>::from_iter(self.unknowns().into_iter().map(Self::fact)))
    }

    /// A clause that gives this part's value: `gold is 7`, `Ada is on another map`.
    fn fact(self) -> String {
        let text = self.text();
        match (&self.term.meaning, &self.reading.value) {
            (TermKind::Ask(Question::Distance, _), Ok(Value::Number(metres))) => {
                self.distance_fact(*metres)
            }
            (TermKind::Ask(Question::Fighting, _), Ok(value)) if value.is_true() => {
                let cause = self.fight_cause().map(|cause| format!(": {cause}"));
                format!("{text} is true{}", cause.unwrap_or_default())
            }
            (TermKind::Ask(Question::Hour, _), Ok(Value::Number(hour))) => {
                // The margin keeps 8.35 from coming out a minute early.
                let time = TimeOfDay::from_minutes((hour * 60.0 + 1e-6) as u16);
                format!("{text} is {} ({time})", self.value())
            }
            (TermKind::Ask(..) | TermKind::AskGame(..), Ok(Value::Number(number))) => {
                format!("{text} is {}", self.rounded(*number))
            }
            (TermKind::Ask(..), Ok(Value::Nothing)) => format!("{text} is nowhere"),
            (TermKind::AskGame(..), Ok(Value::Nothing)) => format!("{text} is nobody"),
            (_, Ok(Value::Nothing)) => format!("nobody plays {text}"),
            _ => format!("{text} is {}", self.value()),
        }
    }

    fn rounded(self, number: f64) -> String {
        rounded_apart_from(number, &numbers_in(self.whole)).to_string()
    }

    /// Who fights the actor of a `fighting`. If a sighting has just begun the fight, this says who
    /// saw the actor, and where. The fight's noise may draw others at once, so the first one counts.
    fn fight_cause(self) -> Option<String> {
        let Ok(Value::Place(Place::Actor(actor))) = self.parts().next()?.reading.value else {
            return None;
        };
        let (explainer, world) = (self.explainer, self.explainer.world());
        let actors = &explainer.program().names.actors;
        let spotter = explainer.0.latest().iter().find_map(|entry| match &entry.event {
            Event::Awareness { actor: observer, target, state: Awareness::Seen, .. }
                if target == actors.id(actor) =>
            {
                actors.find(observer).filter(|observer| world.attacks(*observer, actor))
            }
            _ => None,
        });
        let other = spotter.or(world.opponent(actor))?;
        let (name, other_name) = (explainer.name(actor), explainer.name(other));
        if !world.attacks(other, actor) {
            return Some(format!("{name} attacks {other_name}"));
        } else if spotter.is_none() {
            return Some(format!("{other_name} attacks {name}"));
        }
        let (spot, from) = (world.body(actor)?.spot, world.body(other)?.spot);
        let is_by_sight = world.score(other, actor).terms.is_ok_and(|terms| terms.sight > 0.0);
        Some(format!(
            "{other_name} {} {name} at ({}, {}), from {}, and attacks",
            if is_by_sight { "sees" } else { "hears" },
            rounded(spot.at.x),
            rounded(spot.at.y),
            away(spot.distance(from)),
        ))
    }

    /// How far apart the two places of a `distance` are, or why that cannot be measured.
    fn distance_fact(self, metres: f64) -> String {
        let (explainer, mut places) = (self.explainer, Vec::new());
        for argument in self.parts() {
            match argument.reading.value {
                Ok(Value::Place(Place::Actor(actor)))
                    if explainer.world().body(actor).is_none() =>
                {
                    return format!("{} has not been spawned", explainer.name(actor));
                }
                Ok(Value::Place(place)) => places.push(place),
                _ => return argument.fact(),
            }
        }
        // The sentence is about an actor if it can be, and rather about another than the player.
        let rank = |place: &Place| match *place {
            Place::Actor(actor) => u8::from(explainer.program().player == Some(actor)),
            Place::Marker(_) | Place::Point { .. } => 2,
        };
        places.sort_by_key(rank);
        let [subject, other] = places[..] else { return self.text().to_owned() };
        let (name, other_name) = (explainer.place(subject), explainer.place(other));
        if metres < FAR {
            format!("{name} is {} m from {other_name}", self.rounded(metres))
        } else if rank(&subject) == rank(&other) {
            format!("{name} and {other_name} are on different maps")
        } else {
            format!("{name} is on another map")
        }
    }

    fn explain(self, link: &Option<Address>) -> Explanation {
        let parts = match &self.term.meaning {
            &TermKind::Binary(operator @ (Operator::And | Operator::Or), _) => {
                self.operands(operator)
            }
            TermKind::Not(inner) if matches!(inner.meaning, TermKind::Binary(..)) => {
                self.parts().collect()
            }
            _ => Vec::new(),
        };
        let mut detail = self.value();
        if is_comparison(self.term) && self.reading.value.is_ok() && !self.unknowns().is_empty() {
            detail = format!("{detail}, since {}", self.facts().join(" and "));
        }
        let questions =
            if parts.is_empty() { previews::questions_in(self.term) } else { Vec::new() };
        Explanation { truth: Some(self.reading.is_true()), ..Explanation::new(self.text()) }
            .detail(detail)
            .link(link.clone())
            .because(parts.into_iter().map(|part| part.explain(link)))
            .because(questions.into_iter().filter_map(|call| self.explainer.game_question(call)))
    }
}

impl Explainer<'_> {
    /// Explains any condition that could be typed into the console.
    pub fn condition(self, text: &str) -> Result<Explanation, Fault> {
        let compiled = self.0.compile_condition(text)?;
        let test = self.0.simulation().test(&compiled.condition);
        Ok(ConditionPart::whole(&compiled.term, &test, self).explain(&None))
    }

    /// A clause for each variable and question of a condition: `gold is 7`.
    pub(crate) fn facts(self, term: &Term, test: &ConditionResult) -> Vec<String> {
        ConditionPart::whole(term, test, self).facts()
    }

    /// Says that a preview answers one of the game's own questions, and what it reads.
    fn game_question(self, call: &Term) -> Option<Explanation> {
        let TermKind::AskGame(function, _) = &call.meaning else { return None };
        let Function::Question { preview, .. } =
            self.project().manifest()?.function(&function.id)?
        else {
            return None;
        };
        let expanded = previews::expanded(call, self.project());
        let named =
            IndexSet::<_>::from_iter(expanded.walk().into_iter().filter_map(thing_named_by));
        let variables = named.into_iter().filter(|it| it.kind == Kind::Variable).filter_map(|it| {
            let variable = self.program().names.variables.find(&it.id)?;
            let value = self.quoted(self.0.simulation().director().variable(variable));
            Some(self.about_variable(&it, &value))
        });
        let text = format!("Your game answers {}, and here its preview does", function.id);
        let link = self.project().address_of(function).map(|at| at.field(Function::PREVIEW));
        Some(Explanation::new(text).detail(preview.as_str()).link(link).because(variables))
    }

    fn about_variable(self, variable: &Symbol, value: &str) -> Explanation {
        Explanation::new(format!("{} is now {value}", variable.id))
            .link(self.project().address_of(variable))
    }

    /// A value as it would be written in a condition.
    fn quoted(self, value: &Value) -> String {
        if let Value::Text(text) = value { quote(text) } else { self.value(value) }
    }

    /// Explains a condition that is yet to be tested. One with `chance` has no result so far.
    pub(super) fn forecast_test(self, test: &ConditionResult, address: Address) -> Explanation {
        let file = self.project().file(&address.file);
        let term = file.and_then(|file| file.condition(&(*test.source).into()));
        if term.is_some_and(|term| asks(term, Question::Chance) || asks(term, Question::Random)) {
            Explanation::new(&*test.source).detail("not rolled yet").link(Some(address))
        } else {
            self.test(test, address)
        }
    }

    /// Explains the condition that is written at `address`.
    pub(super) fn test(self, test: &ConditionResult, address: Address) -> Explanation {
        let file = self.project().file(&address.file);
        match file.and_then(|file| file.condition(&(*test.source).into())) {
            Some(term) => ConditionPart::whole(term, test, self).explain(&Some(address)),
            None => Explanation::new(&*test.source)
                .detail("the condition has an error")
                .link(Some(address)),
        }
    }
}
