//! Which task of its day an actor is on.

use std::sync::Arc;

use greenroom_director::handles::ActorIx;
use greenroom_director::program::{Condition, Linker};
use greenroom_director::stage::Package;
use greenroom_director::{Dice, Director, Entry};
use greenroom_model::definitions;
use greenroom_model::units::TimeOfDay;

use crate::errand::Errand;
use crate::layout::Layout;
use crate::{Body, World};

#[derive(Debug)]
struct Task {
    hours: Option<(TimeOfDay, TimeOfDay)>,
    when: Option<Condition>,
    package: Package,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Routine(Arc<[Task]>);

impl Routine {
    /// A task whose package names something missing is left out.
    pub fn link(tasks: &[definitions::Task], linker: &Linker<'_>) -> Self {
        let link = |task: &definitions::Task| {
            let when = linker.optional_condition(&task.when, task.id.as_str());
            Some(Task { hours: task.hours, when, package: linker.routine_package(&task.package)? })
        };
        Self(tasks.iter().filter_map(link).collect())
    }

    /// Changes at each boundary of some task's hours.
    fn period(&self, now: TimeOfDay) -> Option<TimeOfDay> {
        let boundaries =
            || self.0.iter().filter_map(|task| task.hours).flat_map(|(start, end)| [start, end]);
        boundaries().filter(|boundary| *boundary <= now).max().or_else(|| boundaries().max())
    }
}

/// The task that an actor is on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Duty {
    task: Option<usize>,
    pub errand: Option<Errand>,
    /// The period of the day for which the dice of this choice were thrown.
    choice: Option<(Option<TimeOfDay>, Dice)>,
}

impl Layout {
    fn routine(&self, actor: ActorIx, body: &Body) -> &Routine {
        let own = self.placements[actor].as_ref().map(|placement| &placement.routine);
        own.filter(|own| !own.0.is_empty()).unwrap_or(&self.nature(body.character).routine)
    }
}

/// Gives each actor the first task whose hours and condition hold. `chance` is rolled anew at a
/// boundary of the hours, and when the present task no longer holds.
pub(crate) fn choose_tasks(world: &mut World, director: &mut Director, trace: &mut Vec<Entry>) {
    let (layout, now) = (world.layout.clone(), world.clock.time());
    for actor in world.bodies.keys() {
        let Some(body) = world.body(actor).filter(|body| body.is_active()) else { continue };
        let routine = layout.routine(actor, body);
        let mut holds = |task: &Task, dice| {
            task.hours.is_none_or(|hours| now.is_within(hours))
                && task.when.as_ref().is_none_or(|when| {
                    let value = director.evaluate(&when.expression, dice, world);
                    value
                        .map_err(|mishap| director.report_once(mishap, trace))
                        .is_ok_and(|value| value.is_true())
                })
        };
        let (duty, period, mut stream) = (&body.mind.duty, routine.period(now), body.stream);
        let standing = duty.choice.filter(|&(thrown_for, dice)| {
            thrown_for == period && duty.task.is_none_or(|task| holds(&routine.0[task], dice))
        });
        let dice = standing.map_or_else(|| stream.dice(), |(_, dice)| dice);
        let task = routine.0.iter().position(|task| holds(task, dice));
        let Some(body) = world.body_mut(actor) else { continue };
        (body.stream, body.mind.duty.choice) = (stream, Some((period, dice)));
        if std::mem::replace(&mut body.mind.duty.task, task) != task {
            let errand = |task: usize| {
                Errand::new(routine.0[task].package.clone(), body.home.spot, Some(body.home.facing))
            };
            body.mind.duty.errand = task.map(errand);
            world.take_stock(actor);
        }
    }
}
