//! The actors that a game adds and removes while it runs, and the roles that it gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_model::definitions::Actor;
use greenroom_model::units::Ticks;
use greenroom_model::{ids, language};

use crate::evaluate::Evaluator;
use crate::handles::{ActorIx, AliasIx, Directory, QuestIx, RoleIx, SceneIx};
use crate::program::{Instruction, Role};
use crate::stage::Situation;
use crate::state::{SceneState, State};
use crate::{Director, EvalError};

/// What a game has said about its actors. Their ids are in the program.
#[derive(Clone, Debug, Default)]
pub(crate) struct Casting {
    /// The actors that the game has added, each with any name that it gave. They may be on a map too.
    pub added: BTreeMap<ActorIx, Option<Arc<str>>>,
    /// When each actor was removed.
    pub removed: BTreeMap<ActorIx, Ticks>,
    /// Who plays a role in place of the actor or the alias that its scene names.
    pub roles: BTreeMap<(SceneIx, RoleIx), ActorIx>,
}

type Checked<T = ()> = Result<T, EvalError>;

fn missing(noun: &str, id: impl std::fmt::Display) -> EvalError {
    EvalError::new(format!("there is no {noun} `{id}`"))
}

fn find<H: From<usize> + Into<usize>>(ids: &Directory<H>, noun: &str, id: &str) -> Checked<H> {
    ids.find(id).ok_or_else(|| missing(noun, id))
}

impl Director {
    /// Adds an actor, or brings back and renames one that has this id.
    pub fn add_actor(&mut self, id: &str, name: &str) -> Checked {
        if !ids::is_valid(id) {
            return Err(EvalError::new(ids::invalid_id_message(id)));
        }
        if language::is_keyword(id) {
            return Err(EvalError::new(format!("`{id}` is a word of the language")));
        }
        let names = &self.program.names;
        let actor = match names.actors.find(id) {
            Some(known) => known,
            None if names.variables.find(id).is_some() => {
                return Err(EvalError::new(format!("`{id}` is the id of a variable")));
            }
            None => self.new_actor(id),
        };
        let casting = &mut self.state.casting;
        casting.removed.remove(&actor);
        casting.added.insert(actor, (!name.is_empty()).then(|| name.into()));
        Ok(())
    }

    /// Takes the index of a forgotten actor if there is one, so that the tables do not grow with
    /// every actor that a game has ever had.
    pub(crate) fn new_actor(&mut self, id: &str) -> ActorIx {
        let forgotten = self.forgotten_actors().next();
        let program = Arc::make_mut(&mut self.program);
        let actor = match forgotten {
            Some(actor) => {
                program.names.actors.reuse(actor, id);
                self.state.triggers.regions.remove(&actor);
                actor
            }
            None => program.names.actors.add(id),
        };
        if id == Actor::PLAYER {
            (program.player, self.state.triggers.polled) = (Some(actor), None);
        }
        actor
    }

    /// Makes an actor count as disabled, whatever the stage says.
    pub fn remove_actor(&mut self, id: &str) -> Checked {
        let actor = self.actor(id)?;
        self.state.casting.removed.entry(actor).or_insert(self.state.now);
        self.state.story.events_sent.remove(&actor);
        Ok(())
    }

    /// The added actors who have been removed, and whom nothing refers to any more.
    pub(crate) fn forgotten_actors(&self) -> impl Iterator<Item = ActorIx> {
        let gone = self.state.casting.removed.keys().copied().filter(|actor| self.is_gone(*actor));
        let mut remembered = None;
        gone.filter(move |actor| {
            Some(*actor) != self.program.player
                && !remembered.get_or_insert_with(|| self.state.actors()).contains(actor)
        })
    }

    /// Whether an added actor was removed before this tick. Until then, a command that waits for
    /// the next step may still name the actor.
    fn is_gone(&self, actor: ActorIx) -> bool {
        self.program.names.actors.is_added(actor)
            && self.state.casting.removed.get(&actor).is_some_and(|at| *at < self.state.now)
    }

    /// The actor with this id, whether the project or the game has made it.
    pub fn actor(&self, id: &str) -> Checked<ActorIx> {
        let actor = self.program.names.actors.find(id).filter(|actor| !self.is_gone(*actor));
        actor.ok_or_else(|| missing("actor", id))
    }

    /// Says who plays a role from its scene's next start. `None` leaves that to the scene.
    pub fn cast(&mut self, scene: &str, role: &str, actor: Option<&str>) -> Checked {
        let index = find(&self.program.names.scenes, "scene", scene)?;
        let position = self.program.scenes[index].cast.position(|own| *own.id == *role);
        let key = (index, position.ok_or_else(|| missing("role", format_args!("{scene}.{role}")))?);
        match actor.map(|id| self.actor(id)).transpose()? {
            Some(actor) => self.state.casting.roles.insert(key, actor),
            None => self.state.casting.roles.remove(&key),
        };
        Ok(())
    }

    /// The instruction that starts a quest, with pairs of an alias and its actor.
    pub fn link_quest_start(
        &self,
        quest: &str,
        aliases: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Checked<Instruction> {
        let quest = find(&self.program.names.quests, "quest", quest)?;
        let named = aliases.iter().map(|(alias, actor)| {
            Ok((self.alias(quest, alias.as_ref())?, self.actor(actor.as_ref())?))
        });
        Ok(Instruction::StartQuestWith(quest, named.collect::<Checked<_>>()?))
    }

    /// The instruction that fills or empties an alias of a running quest.
    pub fn link_alias_fill(
        &self,
        quest: &str,
        alias: &str,
        actor: Option<&str>,
    ) -> Checked<Instruction> {
        let quest = find(&self.program.names.quests, "quest", quest)?;
        let actor = actor.map(|id| self.actor(id)).transpose()?;
        Ok(Instruction::FillAlias(quest, self.alias(quest, alias)?, actor))
    }

    fn alias(&self, quest: QuestIx, id: &str) -> Checked<AliasIx> {
        let alias = self.program.quests[quest].aliases.position(|own| *own.id == *id);
        let quest = self.program.names.quests.id(quest);
        alias.ok_or_else(|| missing("alias", format_args!("{quest}.{id}")))
    }
}

impl State {
    /// Every added actor that the state can refer to is among these.
    fn actors(&self) -> BTreeSet<ActorIx> {
        let of_runs = self.runs.values().flat_map(|run| {
            let cause = match run.state {
                SceneState::Waiting { actor, .. } => Some(actor),
                SceneState::Paused(cause) | SceneState::Ended(cause) => cause.actor,
                SceneState::Playing => None,
            };
            run.actors().chain(cause)
        });
        let of_quests = self.instances.values().flat_map(|instance| {
            let pair = instance.conversation.into_iter().flat_map(|pair| pair.both());
            instance.aliases.iter().flatten().copied().chain(pair)
        });
        let others = self.casting.roles.values().chain(self.story.events_sent.keys()).copied();
        let talking = self.conversation.map(|conversation| conversation.actor);
        of_runs.chain(of_quests).chain(others).chain(talking).collect()
    }
}

impl Evaluator<'_> {
    /// What the stage says of an actor. The stage is not asked about one that it has removed.
    pub fn situation(self, actor: ActorIx) -> Situation {
        match self.state.casting.removed.contains_key(&actor) {
            true => Situation { disabled: true, ..Situation::default() },
            false => self.stage.situation(actor),
        }
    }

    /// The name to show beside an actor's lines. An added actor without one goes by its role's.
    pub fn speaker_name(self, actor: ActorIx, role: Option<&Role>) -> Arc<str> {
        let actors = &self.program.names.actors;
        let given = self.state.casting.added.get(&actor).and_then(Option::as_ref);
        let own = given.or(self.program.actor_names.get(&actor));
        let of_role = || role.filter(|_| actors.is_added(actor)).map(Role::name);
        own.cloned().or_else(of_role).unwrap_or_else(|| ids::display_name(actors.id(actor)).into())
    }
}
