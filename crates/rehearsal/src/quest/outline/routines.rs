//! What actors' routines mean for the story: what decides their tasks, who follows the player, and
//! who can meet whom.

use greenroom_director::program::Expression;
use greenroom_director::{Dice, Pair, Value};
use greenroom_model::definitions::{Actor, Character, Fill, Package, Quest, StoryEvent, Task};
use greenroom_model::language::Question;
use greenroom_model::{FileKind, ProjectFile};
use greenroom_world::Simulation;

use super::Id;
use super::builder::Builder;
use crate::quest::facts::FactIx;

/// How many actors are tried, in pairs, to find two whose meeting starts a quest.
const MAX_ACTORS_TO_MEET: usize = 24;

impl<'a> Builder<'a> {
    /// An actor's tasks, each with the file that it is written in.
    fn tasks_of(&self, actor: &str) -> Vec<(&'a Task, &'a ProjectFile)> {
        let Some(&(actor, map)) = self.actors.get(actor) else { return Vec::new() };
        let character = self.project.file_with_id(FileKind::Character, actor.character.as_str());
        let inherited = character.filter(|_| actor.routine.is_empty());
        let inherited = inherited.and_then(|it| Some((&it.definition::<Character>()?.routine, it)));
        let (tasks, file) = inherited.unwrap_or((&actor.routine, map));
        tasks.iter().map(|task| (task, file)).collect()
    }

    /// The facts that decide which task an actor does.
    pub fn facts_of_routine(&mut self, actor: &str) -> Vec<FactIx> {
        let tasks = self.tasks_of(actor).into_iter();
        let conditions = tasks.filter_map(|(task, file)| Some((file, task.when.as_ref()?)));
        conditions.flat_map(|(file, condition)| self.condition(file, condition).facts()).collect()
    }

    pub fn may_follow_player(&self, actor: &str) -> bool {
        self.tasks_of(actor).iter().any(|(task, _)| match &task.package {
            Package::Follow { who, .. } | Package::Escort { who, .. } => {
                who.as_str() == Actor::PLAYER
            }
            Package::Travel { to, .. } => to.as_str() == Actor::PLAYER,
            _ => false,
        })
    }

    pub fn may_converse(&self, actor: &str) -> bool {
        actor == Actor::PLAYER || self.tasks_of(actor).iter().any(|(task, _)| task.conversations)
    }

    /// Two actors whose meeting starts a quest: those of its preview, or else the first that do.
    /// Actors who have no conversations are taken only if no others will do.
    pub fn meeting_pair(
        &self,
        id: &str,
        quest: &Quest,
        event: StoryEvent,
        world: &Simulation,
    ) -> Option<[Id; 2]> {
        let names = &world.director().program().names;
        let candidates = |fill: Fill| {
            let alias = quest.aliases.iter().find(|alias| alias.fill == fill);
            let previewed = alias.and_then(|it| names.actors.find(it.preview.as_ref()?.as_str()));
            let mut all =
                Vec::from_iter(previewed.into_iter().chain(world.world().bodies().map(|it| it.0)));
            all.sort_by_cached_key(|actor| {
                let id = names.actors.id(*actor);
                !self.may_converse(id) || (Some(*actor) != previewed && &**id == Actor::PLAYER)
            });
            all.truncate(if previewed == all.first().copied() { 1 } else { MAX_ACTORS_TO_MEET });
            all
        };
        let (initiators, targets) = (candidates(Fill::Initiator), candidates(Fill::Target));
        let pairs =
            initiators.iter().flat_map(|one| targets.iter().map(move |other| (*one, *other)));
        let mut pairs = pairs.filter(|(one, other)| one != other).peekable();
        let first = *pairs.peek()?;
        let subject = Value::Quest(names.quests.find(id)?);
        let running = Expression::Ask(Question::Running, [Expression::Constant(subject)].into());
        let starts_it = |&(initiator, target): &_| {
            let director = world.try_event(event, Pair { initiator, target });
            director.evaluate(&running, Dice::new(0), world.world()).is_ok_and(|it| it.is_true())
        };
        let found = pairs.filter(|_| !quest.stages.is_empty()).find(starts_it).unwrap_or(first);
        Some(<[_; 2]>::from(found).map(|actor| names.actors.id(actor).clone()))
    }
}
