//! Carries out the directives that need nothing from the game.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use greenroom_runtime::{self as runtime, Directive, Pose, Stage};

use super::{Talk, WorldStage};
use crate::movement::set;
use crate::orders::{Age, OrderKind};
use crate::places::{set_world_transform, world_transform};
use crate::{Actor, Axes, Behaviour, Character, Dead, OnMap, Package, Place, Portrayal};

const NOWHERE: &str = "that place is nowhere yet";

impl WorldStage<'_> {
    pub(super) fn carry_out(&mut self, directive: Directive<'_>) -> Result<(), String> {
        match directive {
            Directive::Kill { actor, .. } => _ = self.actor_mut(actor)?.insert(Dead),
            Directive::SetEnabled { actor, enabled: true, .. } => {
                self.actor_mut(actor)?.remove_recursive::<Children, Disabled>();
            }
            Directive::SetEnabled { actor, enabled: false, .. } => {
                self.actor_mut(actor)?.insert_recursive::<Children>(Disabled);
            }
            Directive::Teleport { actor, to, .. } => self.teleport(actor, to)?,
            Directive::Spawn { actor, character, at, .. } => self.spawn(actor, character, at)?,
            Directive::Go { actor, to, run, .. } => {
                let to = Place::of(to).ok_or(NOWHERE)?;
                self.halt(actor)?;
                let (ticket, walk) = (self.new_ticket(), Behaviour::Travel { to, run });
                self.state.walks.insert(ticket);
                self.begin(ticket, OrderKind::Package(Package::new(actor, walk)), Age(0));
            }
            Directive::Halt { actor, .. } => self.halt(actor)?,
            Directive::Talk { actor, .. } if self.view().is_absent(actor) => {}
            Directive::Talk { actor, .. } => {
                let metres = self.distance_to_player(actor);
                self.state.talk = Some(Talk { actor: actor.to_owned(), metres });
            }
            Directive::EndTalk => self.state.talk = None,
            Directive::Portray { figure, .. } => {
                let runtime::Figure { actor, pose, visible, walking, clip, .. } = figure;
                let entity = self.actor_mut(&actor)?.id();
                self.put(&actor, &pose)?;
                set(self.world, entity, Some(Portrayal { visible, walking, clip }));
            }
            other => {
                let json = serde_json::to_string(&other).map_err(|error| error.to_string())?;
                return Err(format!("the game has nothing that carries out {json}"));
            }
        }
        Ok(())
    }

    fn actor_mut(&mut self, actor: &str) -> Result<EntityWorldMut<'_>, String> {
        let entity = self.locator().entity(actor).ok_or_else(|| missing(actor))?;
        Ok(self.world.entity_mut(entity))
    }

    fn halt(&mut self, actor: &str) -> Result<(), String> {
        self.actor_mut(actor)?;
        let is_own = |ticket: &_| {
            let package =
                self.state.orders.get(ticket).and_then(|it| self.world.get::<Package>(*it));
            package.is_some_and(|package| package.actor == actor)
        };
        if let Some(ticket) = self.state.walks.iter().copied().find(is_own) {
            self.release(ticket);
        }
        Ok(())
    }

    fn teleport(&mut self, actor: &str, to: runtime::Place<'_>) -> Result<(), String> {
        let own = self.locator().actor(actor).ok_or_else(|| missing(actor))?;
        let place = Place::of(to).ok_or(NOWHERE)?;
        let mut pose = self.locator().place(&place, Some(&own)).ok_or(NOWHERE)?;
        if !matches!(place, Place::Marker(_)) {
            pose.facing = own.facing;
        }
        self.put(actor, &pose)
    }

    fn put(&mut self, actor: &str, pose: &Pose) -> Result<(), String> {
        let entity = self.actor_mut(actor)?.id();
        let moved = self.world.resource::<Axes>().moved(world_transform(self.world, entity), pose);
        set_world_transform(self.world, entity, moved);
        if self.locator().actor(actor).is_some_and(|own| own.map != pose.map) {
            set(self.world, entity, Some(OnMap(pose.map.clone())));
        }
        Ok(())
    }

    fn spawn(&mut self, actor: &str, character: &str, at: &str) -> Result<(), String> {
        let pose = self.locator().place(&Place::Marker(at.to_owned()), None).ok_or(NOWHERE)?;
        if let Ok(old) = self.actor_mut(actor) {
            old.despawn();
        }
        let transform = self.world.resource::<Axes>().transform(&pose);
        let character = Character(character.to_owned());
        self.world.spawn((Actor::new(actor), character, OnMap(pose.map), transform));
        Ok(())
    }
}

fn missing(actor: &str) -> String {
    format!("no entity is the actor `{actor}`")
}
