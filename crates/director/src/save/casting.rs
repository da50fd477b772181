//! The game's own actors and the roles that it has given out, by id.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind};
use serde::{Deserialize, Serialize};

use super::Id;
use crate::{Director, Patch};

/// What a game has said about its actors, as a save holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedCasting {
    /// Each has an actor's id, and the name that the game gave it.
    added: Vec<(Id, Option<Id>)>,
    removed: BTreeMap<Id, Ticks>,
    /// Each has the ids of a scene, a role and an actor.
    roles: Vec<[Id; 3]>,
}

impl SavedCasting {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn of(director: &Director) -> Self {
        let (program, casting) = (&director.program, &director.state.casting);
        let (actors, forgotten) =
            (&program.names.actors, BTreeSet::from_iter(director.forgotten_actors()));
        let id = |actor| (!forgotten.contains(&actor)).then(|| actors.id(actor).clone());
        let roles = casting.roles.iter().map(|(&(scene, role), actor)| {
            let role = &program.scenes[scene].cast[role].id;
            [program.names.scenes.id(scene), role, actors.id(*actor)].map(Id::clone)
        });
        Self {
            added: casting
                .added
                .iter()
                .filter_map(|(at, name)| Some((id(*at)?, name.clone())))
                .collect(),
            removed: casting
                .removed
                .iter()
                .filter_map(|(at, tick)| Some((id(*at)?, *tick)))
                .collect(),
            roles: roles.collect(),
        }
    }

    /// Gives the actors to a director that is new, so that the rest of the save can name them.
    pub fn restore(&self, director: &mut Director, patch: &mut Patch) {
        for (id, _) in &self.added {
            if let Some(id) = patch.present_id(Kind::Actor, id)
                && director.program.names.actors.find(id).is_none()
            {
                director.new_actor(id);
            }
        }
        let (program, casting) = (&director.program, &mut director.state.casting);
        let (scenes, actors) = (&program.names.scenes, &program.names.actors);
        casting.roles.extend(self.roles.iter().filter_map(|[id, role, actor]| {
            let scene = patch.find(scenes, id)?;
            let find =
                |_: &str, role: &str| program.scenes[scene].cast.position(|it| *it.id == *role);
            let role = patch.find_item(Kind::Role, FileKind::Scene, [id, role], find)?;
            Some(((scene, role), patch.find(actors, actor)?))
        }));
        casting.added.extend(
            self.added
                .iter()
                .filter_map(|(id, name)| Some((patch.find(actors, id)?, name.clone()))),
        );
        let removed = self.removed.iter();
        casting.removed.extend(removed.filter_map(|(id, at)| Some((patch.find(actors, id)?, *at))));
    }
}
