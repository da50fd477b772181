//! What makes an actor choose its task again. A shrunk actor costs nothing until one of these.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use greenroom_director::handles::ActorIx;
use greenroom_director::program::{ActorRef, Dependency, Expression};
use greenroom_director::{ChangeSource, Dice, Director};
use greenroom_model::language::Operator;
use greenroom_model::units::TimeOfDay;

use crate::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RoutineDependency {
    /// This minute of the day begins.
    Minute(u16),
    Change(Dependency),
    /// This actor dies, or is disabled, enabled or spawned.
    Fate(ActorIx),
    /// The polled expression with this number has a new value.
    Answer(usize),
}

/// Numbers the expressions that must be asked at every tick, such as `hour() > 9`. Routines that
/// have the same expression share its number.
#[derive(Default)]
pub(crate) struct Polled {
    expressions: Vec<Expression>,
    numbers: HashMap<String, usize>,
}

impl Polled {
    pub fn into_expressions(self) -> Arc<[Expression]> {
        self.expressions.into()
    }

    /// All that can change the value of a condition.
    pub fn triggers(&mut self, condition: &Expression) -> Vec<RoutineDependency> {
        let changes = condition.subjects().into_iter().map(RoutineDependency::Change);
        changes.chain(self.world_triggers(condition)).collect()
    }

    fn world_triggers(&mut self, expression: &Expression) -> Vec<RoutineDependency> {
        let is_logic = matches!(
            expression,
            Expression::Not(_) | Expression::Binary(Operator::And | Operator::Or, _)
        );
        // Each actor rolls its own `chance`, so that cannot be part of a shared expression.
        let rolls = |part: &Expression| matches!(part, Expression::Chance { .. });
        match expression {
            Expression::Ask(question, arguments)
                if ChangeSource::of(*question) == ChangeSource::ActorLifecycle
                    && let [Expression::Actor(ActorRef::Actor(actor))] = **arguments =>
            {
                vec![RoutineDependency::Fate(actor)]
            }
            _ if !is_logic
                && !contains(expression, rolls)
                && contains(expression, needs_polling) =>
            {
                let number = self.numbers.entry(format!("{expression:?}")).or_insert_with(|| {
                    self.expressions.push(expression.clone());
                    self.expressions.len() - 1
                });
                vec![RoutineDependency::Answer(*number)]
            }
            _ => expression.parts().iter().flat_map(|part| self.world_triggers(part)).collect(),
        }
    }
}

fn contains(expression: &Expression, is_it: fn(&Expression) -> bool) -> bool {
    is_it(expression) || expression.parts().iter().any(|part| contains(part, is_it))
}

/// Whether it is a question whose answer can change with no other trigger to tell of that.
fn needs_polling(expression: &Expression) -> bool {
    matches!(expression, Expression::Ask(question, _) if ChangeSource::of(*question) == ChangeSource::Polling)
}

impl World {
    /// Has a spawned actor called on by the triggers of its routine, and by no others.
    pub(crate) fn enlist(&mut self, actor: ActorIx) {
        self.spawned_stirred_by.values_mut().for_each(|actors| _ = actors.remove(&actor));
        let Some(body) = self.crowd.get(actor) else { return };
        for trigger in self.layout.routine_of(actor, body).triggers() {
            self.spawned_stirred_by.entry(*trigger).or_default().insert(actor);
        }
    }

    /// Calls on the actors whose routines depend on a trigger.
    pub(crate) fn fire(&mut self, trigger: RoutineDependency) {
        self.undecided.extend(self.layout.stirred_by.get(&trigger).into_iter().flatten());
        self.undecided.extend(self.spawned_stirred_by.get(&trigger).into_iter().flatten());
    }

    /// Calls on those whose routines depend on what has changed, or on the minutes gone by.
    pub(crate) fn mark_dirty(&mut self, changes: BTreeSet<Dependency>) {
        let (now, day) = (self.clock.time().minutes(), TimeOfDay::MINUTES_PER_DAY);
        let last = std::mem::replace(&mut self.stirred_at, now);
        let minutes = (1..=(day + now - last) % day)
            .map(|passed| RoutineDependency::Minute((last + passed) % day));
        minutes
            .chain(changes.into_iter().map(RoutineDependency::Change))
            .for_each(|trigger| self.fire(trigger));
    }

    /// Asks each polled expression, and calls on those whose routines depend on a new answer.
    pub(crate) fn poll(&mut self, director: &Director) {
        for number in 0..self.layout.polled.len() {
            let answer = director.evaluate(&self.layout.polled[number], Dice::new(0), self).ok();
            if answer != self.answers[number] {
                Arc::make_mut(&mut self.answers)[number] = answer;
                self.fire(RoutineDependency::Answer(number));
            }
        }
    }

    /// Calls on the unshrunk whose routines have conditions.
    pub(crate) fn mark_conditional_dirty(&mut self) {
        self.undecided.extend(self.crowd.those(|body| body.mind.duty.is_conditional));
    }
}
