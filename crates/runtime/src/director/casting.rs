//! The game's own actors, and the roles and aliases that it gives them.

use super::Director;
use crate::Error;
use crate::call::{Call, bad_argument};

impl Director {
    /// Adds one of your own actors, who need not be on any map. Commands can then name the actor.
    ///
    /// `id` has small letters, digits and `_`, and begins with a letter. `name` is shown beside the
    /// actor's lines. If it is empty, the actor goes by the name of the role that it plays.
    ///
    /// If an actor has this id already, that actor gets the name, and is back if it was removed.
    /// With an empty name, one of the project's actors has the name that the project gives it.
    pub fn add_actor(&mut self, id: &str, name: &str) -> Result<(), Error> {
        self.inner.add_actor(id, name).map_err(bad_argument)
    }

    /// Removes an actor, who counts as disabled from now on. Scenes go on without the actor, and
    /// release its orders in the next step.
    pub fn remove_actor(&mut self, id: &str) -> Result<(), Error> {
        self.inner.remove_actor(id).map_err(bad_argument)
    }

    /// Has an actor play a role each time that its scene starts from now on, whatever starts it.
    /// With `None`, the role has the actor or the alias that the scene names.
    pub fn cast(&mut self, scene: &str, role: &str, actor: Option<&str>) -> Result<(), Error> {
        self.inner.cast(scene, role, actor).map_err(bad_argument)
    }

    /// Starts a quest in the next step. Each pair is one of its aliases and the actor who fills it.
    /// The other aliases are filled as usual. If the quest is running by then, and has no instance
    /// to spare, that step has an error event.
    pub fn start_quest(&mut self, quest: &str, aliases: &[(&str, &str)]) -> Result<(), Error> {
        let aliases = aliases.iter().map(|&(alias, actor)| (alias.into(), actor.into())).collect();
        self.playback.queue(&self.inner, Call::StartQuest { quest: quest.into(), aliases })
    }

    /// Fills an alias in the next step, in each running instance of its quest. `None` empties it. A
    /// scene that has started keeps its cast. If the quest is not running by then, that step has an
    /// error event.
    pub fn fill_alias(
        &mut self,
        quest: &str,
        alias: &str,
        actor: Option<&str>,
    ) -> Result<(), Error> {
        let (quest, alias, actor) = (quest.into(), alias.into(), actor.map(str::to_owned));
        self.playback.queue(&self.inner, Call::FillAlias { quest, alias, actor })
    }
}
