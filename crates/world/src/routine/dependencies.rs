//! The changes that make an actor choose its task again. A shrunk actor costs nothing until one of
//! them happens.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use greenroom_director::handles::ActorIx;
use greenroom_director::program::{ActorRef, Dependency, Expression};
use greenroom_director::{ChangeSource, Dice, Director};
use greenroom_model::language::Operator;
use greenroom_model::units::TimeOfDay;

use crate::World;

/// A change that can affect which task a routine chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RoutineDependency {
    /// This minute of the day begins.
    Minute(u16),
    Change(Dependency),
    /// This actor dies, or is disabled, enabled or spawned.
    Lifecycle(ActorIx),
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

    /// Everything that can change the value of a condition.
    pub fn dependencies(&mut self, condition: &Expression) -> Vec<RoutineDependency> {
        let changes = condition.dependencies().into_iter().map(RoutineDependency::Change);
        changes.chain(self.world_dependencies(condition)).collect()
    }

    fn world_dependencies(&mut self, expression: &Expression) -> Vec<RoutineDependency> {
        let is_logic = matches!(
            expression,
            Expression::Not(_) | Expression::Binary(Operator::And | Operator::Or, _)
        );
        // Each actor rolls its own `chance`, so that cannot be part of a shared expression.
        let rolls = |part: &Expression| {
            matches!(part, Expression::Chance { .. } | Expression::Random { .. })
        };
        match expression {
            Expression::Ask(question, arguments)
                if ChangeSource::of(*question) == ChangeSource::ActorLifecycle
                    && let [Expression::Actor(ActorRef::Actor(actor))] = **arguments =>
            {
                vec![RoutineDependency::Lifecycle(actor)]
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
            _ => expression.parts().iter().flat_map(|part| self.world_dependencies(part)).collect(),
        }
    }
}

fn contains(expression: &Expression, is_it: fn(&Expression) -> bool) -> bool {
    is_it(expression) || expression.parts().iter().any(|part| contains(part, is_it))
}

/// Whether an expression is a question whose answer can change without any report.
fn needs_polling(expression: &Expression) -> bool {
    matches!(expression, Expression::AskGame(..))
        || matches!(expression, Expression::Ask(question, _) if ChangeSource::of(*question) == ChangeSource::Polling)
}

impl World {
    /// Registers a spawned actor for its routine's dependencies, and for no others.
    pub(crate) fn register_dependencies(&mut self, actor: ActorIx) {
        self.spawned_dependents.values_mut().for_each(|actors| _ = actors.remove(&actor));
        let Some(body) = self.bodies.get(actor) else { return };
        for dependency in self.static_world.routine_of(actor, body).dependencies() {
            self.spawned_dependents.entry(*dependency).or_default().insert(actor);
        }
    }

    /// Marks the actors whose routines have this dependency as dirty.
    pub(crate) fn mark_dependents_dirty(&mut self, dependency: RoutineDependency) {
        self.dirty.extend(self.static_world.dependents.get(&dependency).into_iter().flatten());
        self.dirty.extend(self.spawned_dependents.get(&dependency).into_iter().flatten());
    }

    /// Marks the actors whose routines depend on these changes, or on the minutes that have passed.
    pub(crate) fn mark_dirty(&mut self, changes: BTreeSet<Dependency>) {
        let (now, day) = (self.clock.time().minutes(), TimeOfDay::MINUTES_PER_DAY);
        let last = std::mem::replace(&mut self.last_minute, now);
        let minutes = (1..=(day + now - last) % day)
            .map(|passed| RoutineDependency::Minute((last + passed) % day));
        minutes
            .chain(changes.into_iter().map(RoutineDependency::Change))
            .for_each(|dependency| self.mark_dependents_dirty(dependency));
    }

    /// Evaluates each polled expression, and marks the actors that depend on a changed value.
    pub(crate) fn poll(&mut self, director: &Director) {
        for number in 0..self.static_world.polled.len() {
            let answer =
                director.evaluate(&self.static_world.polled[number], Dice::new(0), self).ok();
            if answer != self.answers[number] {
                Arc::make_mut(&mut self.answers)[number] = answer;
                self.mark_dependents_dirty(RoutineDependency::Answer(number));
            }
        }
    }

    /// Marks the unshrunk actors whose routines have conditions.
    pub(crate) fn mark_conditional_dirty(&mut self) {
        self.dirty.extend(self.bodies.unshrunk_where(|body| body.ai.current_task.is_conditional));
    }
}
