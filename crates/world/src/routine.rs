//! Which task of its day an actor is on.

mod triggers;

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, CharacterIx};
use greenroom_director::program::{Condition, Linker};
use greenroom_director::stage::{Package, Place};
use greenroom_director::{ConditionResult, Dice, Director, Entry};
use greenroom_model::definitions;
use greenroom_model::units::{Seconds, TimeOfDay};
use serde::{Deserialize, Serialize};

use crate::errand::ActivePackage;
use crate::shrinking::Occasion;
use crate::static_world::StaticWorld;
use crate::{Body, World};
pub(crate) use triggers::{Polled, RoutineDependency};

/// An actor who was moved this recently takes no short cut even to a new task.
const JUST_NOW: Seconds = Seconds(10.0);

#[derive(Debug)]
struct Task {
    id: Arc<str>,
    hours: Option<(TimeOfDay, TimeOfDay)>,
    when: Option<Condition>,
    package: Package,
    conversations: bool,
}

impl Task {
    /// Its hours, if they keep it from being chosen now.
    fn closed_hours(&self, now: TimeOfDay) -> Option<(TimeOfDay, TimeOfDay)> {
        self.hours.filter(|hours| !now.is_within(*hours))
    }
}

/// What came of one task when an actor chose among them.
#[derive(Clone, Debug, PartialEq)]
pub enum TaskOutcome {
    Chosen(Option<ConditionResult>),
    OutsideHours(TimeOfDay, TimeOfDay),
    /// Its condition, as it stands.
    Refused(ConditionResult),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Routine {
    tasks: Arc<[Task]>,
    triggers: Arc<[RoutineDependency]>,
}

impl Routine {
    /// A task whose package names something missing is left out.
    pub fn link(tasks: &[definitions::Task], linker: &Linker<'_>, polled: &mut Polled) -> Self {
        let link = |task: &definitions::Task| {
            Some(Task {
                id: task.id.as_str().into(),
                hours: task.hours,
                when: linker.optional_condition(&task.when, task.id.as_str()),
                package: linker.routine_package(&task.package)?,
                conversations: task.conversations,
            })
        };
        let routine = Self { tasks: tasks.iter().filter_map(link).collect(), ..Self::default() };
        let conditions = routine.tasks.iter().filter_map(|task| task.when.as_ref());
        let changes = conditions.flat_map(|when| polled.triggers(&when.expression));
        let triggers =
            BTreeSet::from_iter(routine.boundaries().map(RoutineDependency::Minute).chain(changes));
        Self { triggers: triggers.into_iter().collect(), ..routine }
    }

    /// The minutes at which some task's hours begin or end.
    fn boundaries(&self) -> impl Iterator<Item = u16> {
        let times =
            self.tasks.iter().filter_map(|task| task.hours).flat_map(|(start, end)| [start, end]);
        times.map(|time| time.minutes() % TimeOfDay::MINUTES_PER_DAY)
    }

    /// Changes at each boundary.
    fn period(&self, now: TimeOfDay) -> Option<u16> {
        self.boundaries()
            .filter(|minute| *minute <= now.minutes())
            .max()
            .or_else(|| self.boundaries().max())
    }

    pub fn task_ids(&self) -> impl Iterator<Item = &Arc<str>> {
        self.tasks.iter().map(|task| &task.id)
    }

    /// Whether no task has a condition, flees, or leads to an actor.
    pub fn depends_only_on_the_hour(&self) -> bool {
        self.tasks.iter().all(|Task { when, package, .. }| {
            when.is_none()
                && !matches!(package, Package::Flee { .. })
                && !matches!(package.destination(), Some(Place::Actor(_)))
        })
    }

    pub fn triggers(&self) -> &[RoutineDependency] {
        &self.triggers
    }
}

/// The task that an actor is on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Duty {
    task: Option<usize>,
    pub errand: Option<ActivePackage>,
    pub allows_conversations: bool,
    /// Its routine has conditions, which an unshrunk actor tests at every tick.
    is_conditional: bool,
    /// The period of the day for which the dice of this choice were thrown.
    choice: Option<(Option<u16>, Dice)>,
}

impl StaticWorld {
    fn routine_of(&self, actor: ActorIx, body: &Body) -> &Routine {
        self.routine(actor, body.character)
    }

    /// An actor's own routine, or else its character's. The player never takes a character's.
    pub(crate) fn routine(&self, actor: ActorIx, character: Option<CharacterIx>) -> &Routine {
        let own = self.placements[actor].as_ref().map(|placement| &placement.routine);
        let character = character.filter(|_| self.program.player != Some(actor));
        own.filter(|own| !own.tasks.is_empty()).unwrap_or(&self.archetype(character).routine)
    }

    /// Takes a saved actor off a task that its routine does not have.
    pub(crate) fn drop_missing_task(&self, actor: ActorIx, body: &mut Body) {
        if body.mind.duty.task.is_some_and(|task| task >= self.routine_of(actor, body).tasks.len())
        {
            body.mind.duty = Duty::default();
        }
    }
}

impl World {
    /// The id of the task of its routine that an actor is on.
    pub fn task(&self, actor: ActorIx) -> Option<&Arc<str>> {
        let body = self.body(actor)?;
        Some(&self.layout.routine_of(actor, body).tasks[body.mind.duty.task?].id)
    }

    /// The minutes of the day at which the hours of one of an actor's tasks begin or end.
    pub fn task_boundaries(&self, actor: ActorIx) -> impl Iterator<Item = u16> {
        self.body(actor)
            .into_iter()
            .flat_map(move |body| self.layout.routine_of(actor, body).boundaries())
    }

    /// The id of each task of an actor's routine, up to the one that it is on, and why it is not
    /// on the others.
    pub fn task_outcomes(
        &self,
        actor: ActorIx,
        director: &Director,
    ) -> Vec<(Arc<str>, TaskOutcome)> {
        let Some(body) = self.body(actor) else { return Vec::new() };
        let Duty { task: chosen, choice: Some((_, dice)), .. } = body.mind.duty else {
            return Vec::new();
        };
        let tasks = self.layout.routine_of(actor, body).tasks.iter().enumerate();
        let judge = |(position, task): (usize, &Task)| {
            let test = task.when.as_ref().map(|when| director.test(when, dice, self));
            let verdict = match task.closed_hours(self.clock.time()) {
                _ if chosen == Some(position) => TaskOutcome::Chosen(test),
                Some((start, end)) => TaskOutcome::OutsideHours(start, end),
                None => TaskOutcome::Refused(test?),
            };
            Some((task.id.clone(), verdict))
        };
        tasks.take(chosen.map_or(usize::MAX, |last| last + 1)).filter_map(judge).collect()
    }

    /// Lets each actor that has been called on choose its task.
    pub(crate) fn choose_tasks(&mut self, director: &mut Director, trace: &mut Vec<Entry>) {
        let mut undecided = std::mem::take(&mut self.undecided);
        undecided.drain(..).for_each(|actor| self.choose_task(actor, director, trace));
        self.undecided = undecided;
    }

    /// The first task whose hours and condition hold. `chance` is rolled anew at a boundary of
    /// the hours, and when the present task no longer holds.
    fn choose_task(&mut self, actor: ActorIx, director: &mut Director, trace: &mut Vec<Entry>) {
        let Some(body) = self.body(actor).filter(|body| body.is_active()) else { return };
        let (routine, now) = (self.layout.routine_of(actor, body), self.clock.time());
        let mut holds = |task: &Task, dice| {
            task.closed_hours(now).is_none()
                && task.when.as_ref().is_none_or(|when| {
                    let value = director.evaluate(&when.expression, dice, self);
                    value
                        .map_err(|error| director.report_once(error, trace))
                        .is_ok_and(|value| value.is_true())
                })
        };
        let (duty, period, mut stream) = (&body.mind.duty, routine.period(now), body.stream);
        let standing = duty.choice.filter(|&(thrown_for, dice)| {
            thrown_for == period && duty.task.is_none_or(|task| holds(&routine.tasks[task], dice))
        });
        let dice = standing.map_or_else(|| stream.dice(), |(_, dice)| dice);
        let task = routine.tasks.iter().position(|task| holds(task, dice));
        if standing.is_some() && task == duty.task {
            return;
        }
        let is_conditional = routine.tasks.iter().any(|task| task.when.is_some());
        let Some(body) = self.body_mut(actor) else { return };
        let duty = &mut body.mind.duty;
        (body.stream, duty.choice, duty.is_conditional) =
            (stream, Some((period, dice)), is_conditional);
        if std::mem::replace(&mut duty.task, task) != task {
            self.begin_task(actor);
        }
    }

    /// Starts its present task from the beginning.
    fn begin_task(&mut self, actor: ActorIx) {
        self.end_journey(actor);
        let Some(body) = self.crowd.get_mut(actor) else { return };
        body.displaced_at.take_if(|at| *at + JUST_NOW.ticks() < self.now);
        let task = body.mind.duty.task.map(|task| &self.layout.routine_of(actor, body).tasks[task]);
        let errand = |task: &Task| {
            ActivePackage::new(task.package.clone(), body.home.spot, Some(body.home.facing))
        };
        body.mind.duty.errand = task.map(errand);
        body.mind.duty.allows_conversations = task.is_some_and(|task| task.conversations);
        self.lodge(actor, Occasion::NewTask);
        self.take_stock(actor);
    }
}
