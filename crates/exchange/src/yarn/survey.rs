//! Goes through the scripts before anything is written. It finds the type of each variable and
//! function, as Yarn's compiler does, and lists what the scripts use.

use std::collections::{BTreeMap, HashMap, HashSet};

use greenroom_model::definitions::ValueType::{self, Flag, Number, Text};
use greenroom_model::text::SelectionKind;

use super::built_in::BuiltIn;
use super::syntax::{
    Declaration, Expression, Guard, Line, Operator, Piece, Place, Script, Statement, StatementKind,
};
use super::types::{Types, Unknown};
use crate::lines::YARN_ID_PREFIX;
use crate::plan::PlanError;
use crate::spelling::name_key;

/// The speaker of the lines that name none.
pub const NARRATOR: &str = "Narrator";
/// The most smart variables that may be worked out from one another, which is the language's limit.
const MAX_FORMULA_DEPTH: usize = 16;

/// What the scripts use.
#[derive(Default)]
pub struct Survey<'a> {
    /// Each variable, with the place of its declaration or of its first use.
    pub variables: BTreeMap<&'a str, &'a Place>,
    pub declarations: HashMap<&'a str, &'a Declaration>,
    /// The variables that a `<<set>>` changes.
    pub assigned: HashSet<&'a str>,
    /// The values of each use of each command.
    pub commands: HashMap<&'a str, Vec<&'a [Expression]>>,
    /// The first spelling of each speaker, by its [`name_key`].
    pub speakers: BTreeMap<String, &'a str>,
    /// The place of each `#line:` tag.
    line_ids: HashMap<&'a str, &'a Place>,
    /// Every text that is written between quotes.
    pub texts: HashSet<&'a str>,
    /// The titles whose visits the scripts ask about.
    pub visited: HashSet<&'a str>,
    /// The titles that a detour names.
    detours: HashSet<&'a str>,
    has_detour_to_a_value: bool,
    types: Types<'a>,
}

type Surveyed<T = ()> = Result<T, PlanError>;

impl<'a> Survey<'a> {
    /// `type_in_project` gives the type of the project's variable with a Yarn variable's name.
    pub fn of(
        script: &'a Script,
        type_in_project: impl Fn(&str) -> Option<ValueType>,
    ) -> Surveyed<Self> {
        let mut survey = Self::default();
        for declaration in &script.declarations {
            let Declaration { place, name, value, value_type } = declaration;
            if let Some(other) = survey.declarations.insert(name, declaration)
                && other.value != *value
            {
                return Err(place.error(format!("`${name}` is declared at {} too", other.place)));
            }
            survey.variables.insert(name, place);
            let (own, written) = (survey.variable(name, place), survey.types.fresh(*value_type));
            survey.types.join(own, written, place)?;
            let found = survey.expression(value, place)?;
            survey.types.join(own, found, place)?;
        }
        let mut sound = HashSet::new();
        for Declaration { place, name, .. } in &script.declarations {
            if !survey.comes_to_an_end(name, MAX_FORMULA_DEPTH, &mut sound) {
                return Err(place.error(format!(
                    "`${name}` is worked out from itself, or through more than {MAX_FORMULA_DEPTH} \
                     smart variables"
                )));
            }
        }
        for node in &script.nodes {
            node.guards.iter().try_for_each(|guard| survey.guard(guard, &node.place))?;
            survey.block(&node.body)?;
        }
        let guesses = survey.variables.keys().filter_map(|name| {
            Some((survey.types.slot(Unknown::Variable(name)), type_in_project(name)?))
        });
        let guesses = guesses.collect();
        survey.types.settle(guesses);
        Ok(survey)
    }

    /// The expression that a smart variable stands for.
    pub fn formula(&self, name: &str) -> Option<&'a Expression> {
        self.declarations.get(name).map(|own| &own.value).filter(|value| !value.is_constant())
    }

    /// `sound` holds the variables that are known to come to an end.
    fn comes_to_an_end(&self, name: &'a str, depth: usize, sound: &mut HashSet<&'a str>) -> bool {
        let mut open = Vec::from_iter(self.formula(name).filter(|_| !sound.contains(name)));
        while let Some(expression) = open.pop() {
            open.extend(expression.parts());
            if let Expression::Variable(other) = expression
                && (depth == 0 || !self.comes_to_an_end(other, depth - 1, sound))
            {
                return false;
            }
        }
        sound.insert(name);
        true
    }

    pub fn may_be_copied(&self, title: &str) -> bool {
        self.detours.contains(title) || self.has_detour_to_a_value
    }

    /// Whether an expression may give another answer when it is worked out a second time.
    pub fn may_vary(&self, expression: &Expression) -> bool {
        let is_steady = match expression {
            Expression::Variable(name) => self.formula(name).is_none(),
            Expression::Call(name, arguments) => {
                matches!(
                    BuiltIn::of(name, arguments),
                    Some(BuiltIn::Visited(_) | BuiltIn::VisitedCount(_))
                )
            }
            Expression::Number(_)
            | Expression::Flag(_)
            | Expression::Text(_)
            | Expression::Not(_)
            | Expression::Negate(_)
            | Expression::Binary(..) => true,
        };
        !is_steady || expression.parts().iter().any(|part| self.may_vary(part))
    }

    pub fn variable_type(&self, name: &str) -> ValueType {
        self.types.of(Unknown::Variable(name))
    }

    pub fn type_of(&self, expression: &Expression) -> ValueType {
        match expression {
            Expression::Number(_) | Expression::Negate(_) => Number,
            Expression::Flag(_) | Expression::Not(_) => Flag,
            Expression::Text(_) => Text,
            Expression::Variable(name) => self.variable_type(name),
            Expression::Call(name, arguments) => match BuiltIn::of(name, arguments) {
                Some(built_in) => built_in.types().1,
                None => self.types.of(Unknown::Function(name)),
            },
            Expression::Binary(operator, sides) => {
                types_of(*operator).1.unwrap_or_else(|| self.type_of(&sides[0]))
            }
        }
    }

    fn block(&mut self, statements: &'a [Statement]) -> Surveyed {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, Statement { place, kind, .. }: &'a Statement) -> Surveyed {
        match kind {
            StatementKind::Line(line) => self.spoken_line(line)?,
            StatementKind::Options(options) => {
                for option in options {
                    self.line(&option.line)?;
                    self.block(&option.body)?;
                }
            }
            StatementKind::LineGroup(items) => {
                for item in items {
                    self.spoken_line(&item.line)?;
                    self.block(&item.body)?;
                }
            }
            StatementKind::Clauses(clauses) => {
                for clause in clauses {
                    self.guard(&clause.guard, &clause.place)?;
                    self.block(&clause.body)?;
                }
            }
            StatementKind::Set(name, _) if self.formula(name).is_some() => {
                return Err(
                    place.error(format!("`${name}` is a smart variable, which cannot be set"))
                );
            }
            StatementKind::Set(name, value) => {
                self.assigned.insert(name);
                let (own, found) = (self.variable(name, place), self.expression(value, place)?);
                self.types.join(own, found, place)?;
            }
            StatementKind::Command(name, values) => {
                self.commands.entry(name).or_default().push(values);
                values.iter().try_for_each(|value| self.expect(value, None, place))?;
            }
            StatementKind::Jump(Expression::Text(_))
            | StatementKind::Return
            | StatementKind::Stop => {}
            StatementKind::Jump(title) => self.expect(title, Some(Text), place)?,
            StatementKind::Detour(Expression::Text(title)) => _ = self.detours.insert(title),
            StatementKind::Detour(title) => {
                self.has_detour_to_a_value = true;
                self.expect(title, Some(Text), place)?;
            }
        }
        Ok(())
    }

    fn guard(&mut self, guard: &'a Guard, place: &'a Place) -> Surveyed {
        guard.condition.iter().try_for_each(|condition| self.expect(condition, Some(Flag), place))
    }

    fn spoken_line(&mut self, line: &'a Line) -> Surveyed {
        let speaker = line.speaker.as_deref().unwrap_or(NARRATOR);
        self.speakers.entry(name_key(speaker)).or_insert(speaker);
        self.line(line)
    }

    fn line(&mut self, line: &'a Line) -> Surveyed {
        for id in line.tags.iter().filter(|tag| tag.starts_with(YARN_ID_PREFIX)) {
            if let Some(other) = self.line_ids.insert(id, &line.place) {
                return Err(line.place.error(format!("the line at {other} has `#{id}` too")));
            }
        }
        self.guard(&line.guard, &line.place)?;
        self.pieces(&line.pieces, &line.place)
    }

    fn pieces(&mut self, pieces: &'a [Piece], place: &'a Place) -> Surveyed {
        pieces.iter().try_for_each(|piece| match piece {
            Piece::Words(_) | Piece::Selected => Ok(()),
            Piece::Value(value) => self.expect(value, None, place),
            Piece::Selection(kind, value, wordings) => {
                self.expect(value, (*kind != SelectionKind::Select).then_some(Number), place)?;
                wordings.iter().try_for_each(|(_, pieces)| self.pieces(pieces, place))
            }
        })
    }

    fn variable(&mut self, name: &'a str, place: &'a Place) -> usize {
        self.variables.entry(name).or_insert(place);
        self.types.slot(Unknown::Variable(name))
    }

    fn expect(
        &mut self,
        expression: &'a Expression,
        wanted: Option<ValueType>,
        place: &'a Place,
    ) -> Surveyed {
        let (wanted, found) = (self.types.fresh(wanted), self.expression(expression, place)?);
        self.types.join(wanted, found, place)
    }

    /// Returns the slot of the expression's type.
    fn expression(&mut self, expression: &'a Expression, place: &'a Place) -> Surveyed<usize> {
        let (takes, gives) = match expression {
            Expression::Number(_) | Expression::Negate(_) => (Some(Number), Number),
            Expression::Flag(_) | Expression::Not(_) => (Some(Flag), Flag),
            Expression::Text(text) => {
                self.texts.insert(text);
                (None, Text)
            }
            Expression::Variable(name) => return Ok(self.variable(name, place)),
            Expression::Call(name, arguments) => match BuiltIn::of(name, arguments) {
                Some(own @ (BuiltIn::Visited(title) | BuiltIn::VisitedCount(title))) => {
                    self.visited.insert(title);
                    own.types()
                }
                Some(built_in) => built_in.types(),
                None => {
                    arguments.iter().try_for_each(|value| self.expect(value, None, place))?;
                    let slot = self.types.slot(Unknown::Function(name));
                    self.types.guesses.push((slot, Number));
                    return Ok(slot);
                }
            },
            Expression::Binary(operator, sides) => {
                let (takes, gives) = types_of(*operator);
                let both = self.types.fresh(takes);
                for side in sides.iter() {
                    let found = self.expression(side, place)?;
                    self.types.join(both, found, place)?;
                }
                if *operator == Operator::Add {
                    self.types.guesses.push((both, Number));
                }
                return Ok(if gives.is_some() { self.types.fresh(gives) } else { both });
            }
        };
        expression.parts().iter().try_for_each(|part| self.expect(part, takes, place))?;
        Ok(self.types.fresh(Some(gives)))
    }
}

/// The type of an operator's sides, and of its result. `None` means whichever both sides have.
fn types_of(operator: Operator) -> (Option<ValueType>, Option<ValueType>) {
    match operator {
        Operator::And | Operator::Or | Operator::Xor => (Some(Flag), Some(Flag)),
        Operator::Equal | Operator::NotEqual => (None, Some(Flag)),
        Operator::Order(_) => (Some(Number), Some(Flag)),
        Operator::Add => (None, None),
        Operator::Subtract | Operator::Multiply | Operator::Divide | Operator::Remainder => {
            (Some(Number), Some(Number))
        }
    }
}
