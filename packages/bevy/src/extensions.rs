//! Lets a game answer questions and carry out commands in its own way.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::ecs::system::SystemId;
use bevy::prelude::*;
use greenroom_runtime::{Answer, Directive, Query, Value};

use crate::{GreenroomError, Ids};

type Answerer = Box<dyn Fn(Query<'_>, &World) -> Option<Answer> + Send + Sync>;
type Outcome = Option<Result<(), String>>;
type Performer = Arc<dyn Fn(&Directive<'_>, &mut World) -> Outcome + Send + Sync>;

/// What the game has added to the stage. Each list is tried from its end.
#[derive(Resource, Default)]
pub(crate) struct Extensions {
    answerers: Vec<Answerer>,
    performers: Vec<Performer>,
    commands: HashMap<String, SystemId<In<Arguments>>>,
}

/// Adds the game's own questions and commands to the stage.
///
/// They run in the middle of a step, so the next condition sees what a command has done. The
/// resource [`Greenroom`](crate::Greenroom) is not in the world at that time.
pub trait GreenroomAppExt {
    /// Has a system answer a question that the project declares. The system may only read.
    fn add_project_question<O, M, S>(&mut self, name: &str, system: S) -> &mut Self
    where
        O: IntoAnswer + 'static,
        S: IntoSystem<In<Arguments>, O, M, System: ReadOnlySystem>;

    /// Has a system carry out a command that the project declares.
    fn add_project_command<M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Arguments>, (), M> + 'static,
    ) -> &mut Self;

    /// Lets a function answer any of the director's queries, such as the hour, before the plugin
    /// does. The function returns `None` for a query that it leaves to others.
    fn answer_queries(
        &mut self,
        answer: impl Fn(Query<'_>, &World) -> Option<Answer> + Send + Sync + 'static,
    ) -> &mut Self;

    /// Lets a function carry out any of the director's directives, such as locking a door, in place
    /// of the plugin. The function returns `None` for a directive that it leaves to others.
    fn perform_directives(
        &mut self,
        perform: impl Fn(&Directive<'_>, &mut World) -> Option<Result<(), String>>
        + Send
        + Sync
        + 'static,
    ) -> &mut Self;
}

impl GreenroomAppExt for App {
    fn add_project_question<O, M, S>(&mut self, name: &str, system: S) -> &mut Self
    where
        O: IntoAnswer + 'static,
        S: IntoSystem<In<Arguments>, O, M, System: ReadOnlySystem>,
    {
        let mut system = IntoSystem::into_system(system);
        system.initialize(self.world_mut());
        let (own_name, system) = (name.to_owned(), Mutex::new(system));
        self.answer_queries(move |query, world| {
            let Query::Custom { name, values, .. } = query else { return None };
            if name != own_name {
                return None;
            }
            let mut system = system.lock().unwrap_or_else(PoisonError::into_inner);
            let answer = system.run_readonly(Arguments::new(values, world), world);
            let answer = answer.inspect_err(|error| log::error!("the question `{name}`: {error}"));
            answer.ok()?.into_answer()
        })
    }

    fn add_project_command<M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Arguments>, (), M> + 'static,
    ) -> &mut Self {
        let system = self.register_system(system);
        extensions(self).commands.insert(name.to_owned(), system);
        self
    }

    fn answer_queries(
        &mut self,
        answer: impl Fn(Query<'_>, &World) -> Option<Answer> + Send + Sync + 'static,
    ) -> &mut Self {
        extensions(self).answerers.push(Box::new(answer));
        self
    }

    fn perform_directives(
        &mut self,
        perform: impl Fn(&Directive<'_>, &mut World) -> Outcome + Send + Sync + 'static,
    ) -> &mut Self {
        extensions(self).performers.push(Arc::new(perform));
        self
    }
}

fn extensions(app: &mut App) -> Mut<'_, Extensions> {
    app.world_mut().get_resource_or_init()
}

/// The game's answer to a query, if it has one.
pub(crate) fn ask(world: &World, query: Query<'_>) -> Option<Answer> {
    world.resource::<Extensions>().answerers.iter().rev().find_map(|answer| answer(query, world))
}

/// Has the game carry out a directive, if it can.
pub(crate) fn perform(world: &mut World, directive: &Directive<'_>) -> Outcome {
    let extensions = world.resource::<Extensions>();
    if let Directive::Custom { name, values, .. } = *directive
        && let Some(&system) = extensions.commands.get(name)
    {
        // An error is not passed on, since the director would then run the command's preview.
        if let Err(error) = world.run_system_with(system, Arguments::new(values, world)) {
            world.write_message(GreenroomError::logged(format!("the command `{name}`: {error}")));
        }
        return Some(Ok(()));
    }
    extensions.performers.clone().iter().rev().find_map(|perform| perform(directive, world))
}

/// The arguments of one of the project's own questions or commands, counted from 0. A method returns
/// `None` if there is no argument of its type at that position.
#[derive(Clone, Debug, PartialEq)]
pub struct Arguments(Vec<(Value, Option<Entity>)>);

impl Arguments {
    fn new(values: &[Value], world: &World) -> Self {
        let ids = world.resource::<Ids>();
        let entity = |value: &Value| match value {
            Value::Text(id) => ids.actor(id).or_else(|| ids.marker(id)),
            _ => None,
        };
        Self(values.iter().map(|value| (value.clone(), entity(value))).collect())
    }

    /// The entity of an actor or a marker.
    pub fn entity(&self, position: usize) -> Option<Entity> {
        self.0.get(position)?.1
    }

    /// A text, or the id of an actor or a marker.
    pub fn text(&self, position: usize) -> Option<&str> {
        let (Value::Text(text), _) = self.0.get(position)? else { return None };
        Some(text)
    }

    /// A number.
    pub fn number(&self, position: usize) -> Option<f64> {
        let (Value::Number(number), _) = self.0.get(position)? else { return None };
        Some(*number)
    }

    /// A flag.
    pub fn flag(&self, position: usize) -> Option<bool> {
        let (Value::Flag(flag), _) = self.0.get(position)? else { return None };
        Some(*flag)
    }
}

/// What a question's system may return: a `bool`, an `f64`, or a `String` for a text or an id. With
/// `None`, the question's preview answers.
pub trait IntoAnswer {
    /// The answer for the director.
    fn into_answer(self) -> Option<Answer>;
}

impl IntoAnswer for bool {
    fn into_answer(self) -> Option<Answer> {
        Some(Answer::Flag(self))
    }
}

impl IntoAnswer for f64 {
    fn into_answer(self) -> Option<Answer> {
        Some(Answer::Number(self))
    }
}

impl IntoAnswer for String {
    fn into_answer(self) -> Option<Answer> {
        Some(Answer::Text(self))
    }
}

impl<T: IntoAnswer> IntoAnswer for Option<T> {
    fn into_answer(self) -> Option<Answer> {
        self?.into_answer()
    }
}
