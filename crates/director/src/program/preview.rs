//! Prepares a program to play one scene, and the scenes that it leads to, with nobody cast.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_model::ids::{self, SceneId};
use greenroom_model::{Kind, Project, Scope, Symbol};
use indexmap::IndexSet;

use super::{ActorRef, LinkError, Program};
use crate::handles::{ActorIx, SceneIx};

impl Program {
    /// The same program with a scene to force at the start. In that scene and those that it can
    /// `Play`, the aliases that an event would fill get their `preview`. Each role that is still
    /// empty gets a stand-in, which is the same for all roles with one id.
    pub fn previewing(&self, project: &Project, id: &SceneId) -> Result<Self, LinkError> {
        let missing =
            || LinkError::Missing(Scope::global(project).missing(SceneId::KINDS, id.as_str()));
        let first = self.names.scenes.find(id.as_str()).ok_or_else(missing)?;
        let (mut program, mut by_role) = (self.clone(), BTreeMap::new());
        for scene in self.chain(first) {
            program.cast_stand_ins(scene, &mut by_role);
        }
        Ok(Self { preview: Some(first), ..program })
    }

    /// A scene, and every scene that a `Play` can lead to from it.
    pub fn chain(&self, first: SceneIx) -> Vec<SceneIx> {
        let (mut chain, mut next) = (IndexSet::from([first]), 0);
        while let Some(&scene) = chain.get_index(next) {
            chain.extend(self.scenes[scene].sequels());
            next += 1;
        }
        chain.into_iter().collect()
    }

    fn cast_stand_ins(&mut self, index: SceneIx, by_role: &mut BTreeMap<Arc<str>, ActorIx>) {
        let mut scene = self.scenes[index].clone();
        let mut quest = scene.quest.map(|quest| self.quests[quest].clone());
        let mut stand_in = |role: &Arc<str>| {
            let actor = *by_role.entry(role.clone()).or_insert_with(|| {
                let is_taken = |id: &str| self.names.actors.find(id).is_some();
                let id =
                    if is_taken(role) { ids::make(role, role, is_taken) } else { role.to_string() };
                *self.stand_ins.push_mut(self.names.actors.add(&id))
            });
            let role = Symbol::item(Kind::Role, self.names.scenes.id(index), role);
            self.stand_in_roles.push((actor, role));
            actor
        };
        let mut aliases = quest.as_mut().map(|quest| &mut quest.aliases);
        for alias in aliases.iter_mut().flat_map(|aliases| aliases.iter_mut()) {
            alias.usual = alias.usual.or(alias.preview);
        }
        for role in &mut scene.cast {
            match (role.player, &mut aliases) {
                (None, _) => role.player = Some(ActorRef::Actor(stand_in(&role.id))),
                (Some(ActorRef::Alias(alias)), Some(aliases)) if aliases[alias].usual.is_none() => {
                    aliases[alias].usual = Some(stand_in(&role.id));
                }
                _ => {}
            }
        }
        if let Some((index, quest)) = scene.quest.zip(quest) {
            self.quests.set(index, quest);
        }
        self.scenes.set(index, scene);
    }
}
