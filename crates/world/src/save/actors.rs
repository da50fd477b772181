//! Fits saved actors into a project whose maps and routines may have changed.

use std::sync::Arc;

use greenroom_director::handles::ActorIx;
use greenroom_director::relink::{Relink, Restoring};
use greenroom_director::{Patch, RestoreChangeKind};
use greenroom_model::{FileKind, Kind};
use serde::{Deserialize, Serialize};

use crate::shrinking::PlacementReason;
use crate::static_world::Pose;
use crate::{Body, Spot, StaticWorld, World};

/// The task that an actor is on, as the ids of its file and of the task.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedTask {
    Map(Arc<str>, Arc<str>),
    Character(Arc<str>, Arc<str>),
}

greenroom_director::relink!(no_indices SavedTask);

impl SavedTask {
    /// The task's position in the actor's present routine.
    pub fn find(
        &self,
        actor: ActorIx,
        body: &Body,
        world: &World,
        patch: &mut Patch,
    ) -> Option<usize> {
        let (holder, file, task) = match self {
            Self::Map(map, task) => (FileKind::Map, map, task),
            Self::Character(character, task) => (FileKind::Character, character, task),
        };
        let routine = world.static_world.routine(actor, body.character);
        patch.find_item(Kind::Task, holder, [file, task], |_, id| {
            routine.task_ids().position(|own| **own == *id)
        })
    }
}

impl StaticWorld {
    /// Whether an actor has come from `spawn`, and so owes nothing to its place on a map.
    pub(super) fn is_spawned(&self, actor: ActorIx, body: &Body) -> bool {
        let placement = self.placements[actor].as_ref();
        placement.is_none_or(|own| (own.pose, own.character) != (body.home, body.character))
    }
}

impl World {
    pub(super) fn saved_task(&self, actor: ActorIx, body: &Body) -> Option<SavedTask> {
        let (names, task) = (&self.static_world.program.names, self.task(actor)?.clone());
        let placement = self.static_world.placements[actor].as_ref();
        Some(match placement.filter(|own| own.routine.task_ids().next().is_some()) {
            Some(own) => SavedTask::Map(names.maps.id(own.pose.spot.map).clone(), task),
            None => SavedTask::Character(names.characters.id(body.character?).clone(), task),
        })
    }

    /// Links a saved body to the project. A placed actor takes its home and its character from its
    /// map. An actor whose map is gone goes home, and one who has nowhere to go is dropped.
    pub(super) fn restore_body(
        &self,
        actor: ActorIx,
        mut body: Body,
        is_spawned: bool,
        links: &mut Restoring,
        patch: &mut Patch,
    ) -> Option<Body> {
        let id = self.static_world.program.names.actors.id(actor);
        let [is_away, is_homeless] =
            [body.spot, body.home.spot].map(|it| it.relink(links).is_none());
        let placement = self.static_world.placements[actor].as_ref();
        match placement.filter(|_| !is_spawned || is_homeless).map(|own| own.pose) {
            Some(Pose { spot, facing }) => {
                body.home = Pose { spot: Spot { map: links.add_map(spot.map), ..spot }, facing };
            }
            None if is_homeless => body.home = Pose { spot: body.spot, facing: body.facing },
            None => {}
        }
        if is_away {
            (body.spot, body.facing) = (body.home.spot, body.home.facing);
        }
        if body.came_from.relink(links).is_none() {
            body.came_from = body.spot;
        }
        let Some(mut body) = body.relink(links) else {
            let what = "is no longer spawned, since its map is gone";
            patch.note(RestoreChangeKind::Dropped, Kind::Actor.word(), id, what);
            return None;
        };
        if is_away {
            let what = "is back where it started, since the map that it was on is gone";
            patch.note(RestoreChangeKind::Moved, Kind::Actor.word(), id, what);
        }
        if let Some(placement) = placement.filter(|_| !is_spawned) {
            body.character = placement.character;
        }
        Some(body)
    }

    /// Has every actor choose its task again, and the `saved` shrunk ones plan their walks again.
    pub(super) fn adapt_to_patch(&mut self, saved: &[ActorIx]) {
        for (actor, engagement) in std::mem::take(&mut self.unspawned_cast) {
            greenroom_director::stage::Stage::engage(self, actor, Some(engagement));
        }
        saved.iter().for_each(|actor| self.place_shrunk(*actor, PlacementReason::SameTask));
        self.dirty = self.bodies().map(|(actor, _)| actor).collect();
    }
}
