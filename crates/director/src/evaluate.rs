//! Evaluates expressions. Evaluation changes nothing, so it may happen at any time.

use std::fmt;
use std::sync::Arc;

use greenroom_model::language::Operator;
use serde::{Deserialize, Serialize};

use crate::arguments::{Arguments, MOST_ARGUMENTS};
use crate::handles::{ActorIx, QuestIx, SceneIx};
use crate::program::{ActorRef, Expression, TextPart};
use crate::stage::Place;
use crate::state::{Cast, Instance, InstanceKey, RunKey, SceneRun, State};
use crate::{Dice, Host, Pair, Program, Value};

/// An error in evaluating an expression or running a command. It becomes an `error` event, and play
/// goes on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EvalError(Arc<str>);

impl EvalError {
    pub fn new(message: impl Into<Arc<str>>) -> Self {
        Self(message.into())
    }

    #[must_use]
    pub(crate) fn during(self, name: &str) -> Self {
        Self::new(format!("{name}: {self}"))
    }
}

impl fmt::Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for EvalError {}

/// The roles, aliases and seed that a piece of code runs with.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub cast: Option<Cast>,
    pub instance: Option<InstanceKey>,
    /// The actors of the event that a story is answering.
    pub pair: Option<Pair>,
    /// The values of the parameters, in a function's preview.
    pub arguments: Option<Arc<[Value]>>,
    pub dice: Dice,
}

impl Context {
    pub fn outside(dice: Dice) -> Self {
        Self { cast: None, instance: None, pair: None, arguments: None, dice }
    }
}

/// Read-only access to everything that an expression can depend on.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    pub program: &'a Program,
    pub state: &'a State,
    pub stage: &'a dyn Host,
}

type ValueResult = Result<Value, EvalError>;

impl<'a> Evaluator<'a> {
    pub fn instance_of(self, key: RunKey) -> Option<InstanceKey> {
        self.program.scenes[key.scene].quest.map(|quest| InstanceKey { quest, slot: key.slot })
    }

    /// The context for a scene's own code.
    pub fn context(self, key: RunKey) -> Context {
        let run = &self.state.runs[&key];
        Context {
            cast: Some(run.cast.clone()),
            instance: self.instance_of(key),
            ..Context::outside(run.counters.dice)
        }
    }

    pub fn actor(self, who: ActorRef, context: &Context) -> Option<ActorIx> {
        match who {
            ActorRef::Actor(actor) => Some(actor),
            ActorRef::Role(role) => *context.cast.as_ref()?.get(role)?,
            ActorRef::Alias(alias) => {
                *self.state.instances.get(&context.instance?)?.aliases.get(alias)?
            }
            ActorRef::Initiator => Some(context.pair?.initiator),
            ActorRef::Target => Some(context.pair?.target),
        }
    }

    /// The instances that a quest's name means. Inside the quest or its scenes that is one
    /// instance, and elsewhere it is all of them.
    pub fn instances(
        self,
        quest: QuestIx,
        inside: Option<InstanceKey>,
    ) -> impl Iterator<Item = (&'a InstanceKey, &'a Instance)> + Clone {
        match inside.filter(|inside| inside.quest == quest) {
            Some(own) => self.state.instances.range(own..=own),
            None => self.state.instances_of(quest),
        }
    }

    pub fn runs(
        self,
        scene: SceneIx,
        inside: Option<InstanceKey>,
    ) -> impl Iterator<Item = (&'a RunKey, &'a SceneRun)> {
        let own = inside.filter(|inside| Some(inside.quest) == self.program.scenes[scene].quest);
        let number = self.state.number_of(own, self.program);
        self.state.runs_of(scene).filter(move |(key, run)| {
            own.is_none_or(|own| own.slot == key.slot && run.counters.instance == number)
        })
    }

    pub fn value(self, expression: &Expression, context: &Context) -> ValueResult {
        Ok(match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Variable(variable) => self.state.variables[*variable].clone(),
            Expression::Actor(who) => self
                .actor(*who, context)
                .map_or(Value::Nothing, |actor| Value::Place(Place::Actor(actor))),
            Expression::Not(inner) => Value::Flag(!self.value(inner, context)?.is_true()),
            Expression::Negate(inner) => Value::Number(-self.number(inner, context)?),
            Expression::Binary(operator, sides) => self.binary(*operator, sides, context)?,
            Expression::Chance { site, percent } => {
                let (roll, percent) = (context.dice.and(*site), self.number(percent, context)?);
                let outcome = roll.fraction() * 100.0 < percent;
                let fixed = self.state.rolls.as_ref().filter(|_| 0.0 < percent && percent < 100.0);
                Value::Flag(fixed.map_or(outcome, |fixed| fixed.outcome(roll, outcome)))
            }
            Expression::Random { site, bounds } => {
                let [least, most] = &bounds[..] else { return Err(Arguments::mismatch()) };
                let (least, most) =
                    (self.number(least, context)?.ceil(), self.number(most, context)?.floor());
                if least > most {
                    return Err(EvalError::new("random: no whole number lies between the two"));
                }
                let (roll, count) = (context.dice.and(*site), most - least + 1.0);
                let step = (roll.fraction() * count).floor();
                let step = (self.state.rolls.as_ref())
                    .map_or(step, |fixed| fixed.position(roll, count as u64, step as u64) as f64);
                Value::Number((least + step).min(most))
            }
            Expression::Ask(question, arguments) => {
                let mut values = [const { Value::Nothing }; MOST_ARGUMENTS];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = self.value(argument, context)?;
                }
                let values = &values[..arguments.len().min(MOST_ARGUMENTS)];
                let answer = self.answer(*question, Arguments(values), context);
                answer.map_err(|error| error.during(question.signature().name))?
            }
            Expression::AskGame(function, arguments) => {
                let values = arguments.iter().map(|argument| self.value(argument, context));
                let answer = self.ask_game(*function, values.collect::<Result<_, _>>()?, context);
                answer.map_err(|error| error.during(self.program.names.functions.id(*function)))?
            }
            Expression::Parameter(position) => {
                let value = context.arguments.as_ref().and_then(|values| values.get(*position));
                value.cloned().ok_or_else(Arguments::mismatch)?
            }
            Expression::Broken(error) => return Err(error.clone()),
        })
    }

    /// The text of a line, with its variables as they are now.
    pub fn fill_in(self, words: &[TextPart]) -> Arc<str> {
        self.state.fill_in(words, self.program)
    }

    fn number(self, expression: &Expression, context: &Context) -> Result<f64, EvalError> {
        match self.value(expression, context)? {
            Value::Number(number) => Ok(number),
            _ => Err(EvalError::new("the stage did not answer with a number")),
        }
    }

    fn binary(
        self,
        operator: Operator,
        [left, right]: &[Expression; 2],
        context: &Context,
    ) -> ValueResult {
        let values =
            || Ok::<_, EvalError>((self.value(left, context)?, self.value(right, context)?));
        let order = || {
            Ok::<_, EvalError>(match values()? {
                (Value::Level(left), Value::Level(right)) => Some(left.cmp(&right)),
                (Value::Number(left), Value::Number(right)) => left.partial_cmp(&right),
                _ => None,
            })
        };
        let sum = |combine: fn(f64, f64) -> f64| match combine(
            self.number(left, context)?,
            self.number(right, context)?,
        ) {
            result if result.is_finite() => Ok(Value::Number(result)),
            _ if operator == Operator::Divide => {
                Err(EvalError::new("a number was divided by zero"))
            }
            _ => Err(EvalError::new("a number grew too large")),
        };
        let holds = |side| self.value(side, context).map(|value| value.is_true());
        Ok(Value::Flag(match operator {
            Operator::Or => holds(left)? || holds(right)?,
            Operator::And => holds(left)? && holds(right)?,
            Operator::Equal => values().map(|(left, right)| left == right)?,
            Operator::NotEqual => values().map(|(left, right)| left != right)?,
            Operator::Less => order()?.is_some_and(|order| order.is_lt()),
            Operator::AtMost => order()?.is_some_and(|order| order.is_le()),
            Operator::Greater => order()?.is_some_and(|order| order.is_gt()),
            Operator::AtLeast => order()?.is_some_and(|order| order.is_ge()),
            Operator::Add => return sum(|left, right| left + right),
            Operator::Subtract => return sum(|left, right| left - right),
            Operator::Multiply => return sum(|left, right| left * right),
            Operator::Divide => return sum(|left, right| left / right),
        }))
    }

    pub fn is_stalled(self, run: &SceneRun) -> bool {
        run.state.is_active()
            && run.counters.idle >= self.program.settings.rehearsal.stall_seconds.ticks()
    }
}
