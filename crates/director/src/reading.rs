//! The value of an expression together with the values of its parts, for whoever explains it.

use std::sync::Arc;

use crate::evaluate::{Context, Reader};
use crate::program::{Condition, Expression};
use crate::{Datum, Dice, Director, Mishap, Stage};

/// It has the shape of the term that was read: a part for each operand or argument.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub value: Result<Datum, Mishap>,
    pub parts: Vec<Reading>,
}

/// A condition as it is written, and what it came to.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub source: Arc<str>,
    pub reading: Reading,
}

impl Reading {
    pub fn is_true(&self) -> bool {
        self.value.as_ref().is_ok_and(Datum::is_true)
    }

    /// Its own value, and those of all its parts.
    pub fn values(&self) -> Vec<&Datum> {
        self.value.iter().chain(self.parts.iter().flat_map(Self::values)).collect()
    }
}

impl Reader<'_> {
    fn read(self, expression: &Expression, context: &Context) -> Reading {
        let parts = expression.parts().iter().map(|part| self.read(part, context)).collect();
        Reading { value: self.value(expression, context), parts }
    }

    pub fn test(self, condition: &Condition, context: &Context) -> Test {
        let reading = self.read(&condition.expression, context);
        Test { source: condition.source.clone(), reading }
    }
}

impl Director {
    /// As [`evaluate`](Self::evaluate), with the value of each part.
    pub fn test(&self, condition: &Condition, dice: Dice, stage: &dyn Stage) -> Test {
        self.reader(stage).test(condition, &Context::outside(dice))
    }
}
