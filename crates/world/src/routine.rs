//! Chooses the task of its routine that an actor is on.

mod dependencies;

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, CharacterIx};
use greenroom_director::program::{Condition, Linker};
use greenroom_director::relink;
use greenroom_director::stage::Package;
use greenroom_director::{ConditionResult, Dice, Director, Entry};
use greenroom_model::definitions;
use greenroom_model::units::{Seconds, TimeOfDay};
use serde::{Deserialize, Serialize};

use crate::package::ActivePackage;
use crate::shrinking::PlacementReason;
use crate::static_world::StaticWorld;
use crate::{Body, World};
pub(crate) use dependencies::{Polled, RoutineDependency};

/// A shrunk actor who was moved this recently walks even to a new task, instead of jumping there.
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
    /// The task's hours, if the current time is outside them.
    fn closed_hours(&self, now: TimeOfDay) -> Option<(TimeOfDay, TimeOfDay)> {
        self.hours.filter(|hours| !now.is_within(*hours))
    }
}

/// Why a task was or was not chosen.
#[derive(Clone, Debug, PartialEq)]
pub enum TaskOutcome {
    Chosen(Option<ConditionResult>),
    OutsideHours(TimeOfDay, TimeOfDay),
    /// The task's condition is false.
    Refused(ConditionResult),
}

/// A linked list of tasks, and what can change the choice among them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Routine {
    tasks: Arc<[Task]>,
    dependencies: Arc<[RoutineDependency]>,
}

impl Routine {
    /// Links a routine. A task whose package names something missing is left out.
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
        let changes = conditions.flat_map(|when| polled.dependencies(&when.expression));
        let dependencies =
            BTreeSet::from_iter(routine.boundaries().map(RoutineDependency::Minute).chain(changes));
        Self { dependencies: dependencies.into_iter().collect(), ..routine }
    }

    /// The minutes at which some task's hours begin or end.
    fn boundaries(&self) -> impl Iterator<Item = u16> {
        let times =
            self.tasks.iter().filter_map(|task| task.hours).flat_map(|(start, end)| [start, end]);
        times.map(|time| time.minutes() % TimeOfDay::MINUTES_PER_DAY)
    }

    /// The latest boundary, which identifies the current period of the day.
    fn period(&self, now: TimeOfDay) -> Option<u16> {
        self.boundaries()
            .filter(|minute| *minute <= now.minutes())
            .max()
            .or_else(|| self.boundaries().max())
    }

    pub fn task_ids(&self) -> impl Iterator<Item = &Arc<str>> {
        self.tasks.iter().map(|task| &task.id)
    }

    /// Gives `add` everything about the tasks that can affect play, to be hashed.
    pub fn describe(&self, add: &mut impl FnMut(&dyn std::fmt::Debug)) {
        for Task { id, hours, when, package, conversations } in &*self.tasks {
            add(&(id, hours, when.as_ref().map(|when| &when.expression), package, conversations));
        }
    }

    /// Whether no task has a condition, flees, or leads to an actor.
    pub fn depends_only_on_the_hour(&self) -> bool {
        self.tasks
            .iter()
            .all(|Task { when, package, .. }| when.is_none() && !package.has_moving_goal())
    }

    pub fn dependencies(&self) -> &[RoutineDependency] {
        &self.dependencies
    }
}

/// The task that an actor is on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CurrentTask {
    pub task: Option<usize>,
    #[serde(rename = "errand")]
    pub active_package: Option<ActivePackage>,
    pub allows_conversations: bool,
    /// The routine has conditions, which an unshrunk actor tests at every tick.
    is_conditional: bool,
    /// The period of the day in which the task was chosen, and the seed for that choice.
    choice: Option<(Option<u16>, Dice)>,
}

// A save also holds the task's id, from which `resume_task` sets `task`.
relink!(struct CurrentTask { active_package, allows_conversations, is_conditional, choice; task });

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

    /// Puts a saved actor on the task at this position of its routine. If that task is gone or has
    /// another package now, the actor chooses a task afresh.
    pub(crate) fn resume_task(&self, actor: ActorIx, body: &mut Body, position: Option<usize>) {
        let (tasks, home) = (&self.routine_of(actor, body).tasks, body.home);
        let current = &mut body.ai.current_task;
        let task = position.and_then(|position| tasks.get(position)).filter(|task| {
            current.active_package.as_ref().is_some_and(|own| own.is_for(&task.package, home))
        });
        match task {
            Some(task) => {
                (current.task, current.allows_conversations) = (position, task.conversations)
            }
            None if current.task.is_some() => *current = CurrentTask::default(),
            None => {}
        }
        current.is_conditional =
            current.choice.is_some() && tasks.iter().any(|it| it.when.is_some());
    }
}

impl World {
    /// The id of the task of its routine that an actor is on.
    pub fn task(&self, actor: ActorIx) -> Option<&Arc<str>> {
        let body = self.body(actor)?;
        Some(&self.static_world.routine_of(actor, body).tasks[body.ai.current_task.task?].id)
    }

    /// The minutes of the day at which the hours of one of an actor's tasks begin or end.
    pub fn task_boundaries(&self, actor: ActorIx) -> impl Iterator<Item = u16> {
        self.body(actor)
            .into_iter()
            .flat_map(move |body| self.static_world.routine_of(actor, body).boundaries())
    }

    /// The outcome of each task of an actor's routine, by id, up to the current task.
    pub fn task_outcomes(
        &self,
        actor: ActorIx,
        director: &Director,
    ) -> Vec<(Arc<str>, TaskOutcome)> {
        let Some(body) = self.body(actor) else { return Vec::new() };
        let CurrentTask { task: chosen, choice: Some((_, dice)), .. } = body.ai.current_task else {
            return Vec::new();
        };
        let tasks = self.static_world.routine_of(actor, body).tasks.iter().enumerate();
        let judge = |(position, task): (usize, &Task)| {
            let test = task.when.as_ref().map(|when| director.test(when, dice, self));
            let outcome = match task.closed_hours(self.clock.time()) {
                _ if chosen == Some(position) => TaskOutcome::Chosen(test),
                Some((start, end)) => TaskOutcome::OutsideHours(start, end),
                None => TaskOutcome::Refused(test?),
            };
            Some((task.id.clone(), outcome))
        };
        tasks.take(chosen.map_or(usize::MAX, |last| last + 1)).filter_map(judge).collect()
    }

    /// Lets each dirty actor choose its task.
    pub(crate) fn choose_tasks(&mut self, director: &mut Director, trace: &mut Vec<Entry>) {
        let mut dirty = std::mem::take(&mut self.dirty);
        dirty.drain(..).for_each(|actor| self.choose_task(actor, director, trace));
        self.dirty = dirty;
    }

    /// Chooses the first task whose hours and condition hold. `chance` is rolled again at a
    /// boundary of the hours, and when the current task no longer holds.
    fn choose_task(&mut self, actor: ActorIx, director: &mut Director, trace: &mut Vec<Entry>) {
        let Some(body) = self.body(actor).filter(|body| body.is_active()) else { return };
        let (routine, now) = (self.static_world.routine_of(actor, body), self.clock.time());
        let mut holds = |task: &Task, dice| {
            task.closed_hours(now).is_none()
                && task.when.as_ref().is_none_or(|when| {
                    let value = director.evaluate(&when.expression, dice, self);
                    value
                        .map_err(|error| director.report_once(error, trace))
                        .is_ok_and(|value| value.is_true())
                })
        };
        let (current_task, period, mut stream) =
            (&body.ai.current_task, routine.period(now), body.stream);
        let kept = current_task.choice.filter(|&(chosen_in, dice)| {
            chosen_in == period
                && current_task.task.is_none_or(|task| holds(&routine.tasks[task], dice))
        });
        let dice = kept.map_or_else(|| stream.dice(), |(_, dice)| dice);
        let task = routine.tasks.iter().position(|task| holds(task, dice));
        if kept.is_some() && task == current_task.task {
            return;
        }
        let is_conditional = routine.tasks.iter().any(|task| task.when.is_some());
        let Some(body) = self.body_mut(actor) else { return };
        let current_task = &mut body.ai.current_task;
        (body.stream, current_task.choice, current_task.is_conditional) =
            (stream, Some((period, dice)), is_conditional);
        if std::mem::replace(&mut current_task.task, task) != task {
            self.begin_task(actor);
        }
    }

    /// Starts an actor's current task from the beginning.
    fn begin_task(&mut self, actor: ActorIx) {
        self.end_journey(actor);
        let Some(body) = self.bodies.get_mut(actor) else { return };
        body.displaced_at.take_if(|at| *at + JUST_NOW.ticks() < self.now);
        let task = body
            .ai
            .current_task
            .task
            .map(|task| &self.static_world.routine_of(actor, body).tasks[task]);
        let active_package = |task: &Task| {
            ActivePackage::new(task.package.clone(), body.home.spot, Some(body.home.facing))
        };
        body.ai.current_task.active_package = task.map(active_package);
        body.ai.current_task.allows_conversations = task.is_some_and(|task| task.conversations);
        self.place_shrunk(actor, PlacementReason::NewTask);
        self.replan(actor);
    }
}
