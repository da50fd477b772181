//! The value of an expression and of each of its parts, for explaining it.

use std::sync::Arc;

use crate::evaluate::{Context, Evaluator};
use crate::program::{Condition, Expression};
use crate::{Dice, Director, EvalError, Host, Value};

/// An evaluated expression, with one part for each operand or argument.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub value: Result<Value, EvalError>,
    pub parts: Vec<Evaluation>,
}

/// A condition's text and its evaluation.
#[derive(Clone, Debug, PartialEq)]
pub struct ConditionResult {
    pub source: Arc<str>,
    pub reading: Evaluation,
}

impl Evaluation {
    pub fn is_true(&self) -> bool {
        self.value.as_ref().is_ok_and(Value::is_true)
    }

    /// The value of the expression, and the values of all its parts.
    pub fn values(&self) -> Vec<&Value> {
        self.value.iter().chain(self.parts.iter().flat_map(Self::values)).collect()
    }
}

impl Evaluator<'_> {
    fn read(self, expression: &Expression, context: &Context) -> Evaluation {
        let parts = expression.parts().iter().map(|part| self.read(part, context)).collect();
        Evaluation { value: self.value(expression, context), parts }
    }

    pub fn test(self, condition: &Condition, context: &Context) -> ConditionResult {
        let reading = self.read(&condition.expression, context);
        ConditionResult { source: condition.source.clone(), reading }
    }
}

impl Director {
    /// As [`evaluate`](Self::evaluate), with the value of each part.
    pub fn test(&self, condition: &Condition, dice: Dice, stage: &dyn Host) -> ConditionResult {
        self.evaluator(stage).test(condition, &Context::outside(dice))
    }
}
