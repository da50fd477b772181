//! The cutscene that is showing, by id.

use std::collections::BTreeMap;

use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};

use super::{Id, RestoreError, Restored, find};
use crate::cutscene::{Entrance, Opening, Pose};
use crate::handles::Names;
use crate::stage::Ticket;
use crate::state::Showing;
use crate::{PortableValue, Program};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedShowing {
    cutscene: Id,
    /// The scene that started it.
    #[serde(default)]
    by: Option<Id>,
    /// By actor, since it is actors whom the stage has lent.
    cast: BTreeMap<Id, Entrance<Id>>,
    player: Option<Pose<Id>>,
    variables: BTreeMap<Id, PortableValue>,
    tick: Ticks,
    next_beat_at: Ticks,
    ticket: Ticket,
    sounding: Vec<(Ticket, Ticks)>,
}

fn save_pose(Pose { map, at, facing }: Pose, names: &Names) -> Pose<Id> {
    Pose { map: names.maps.id(map).clone(), at, facing }
}

fn restore_pose(saved: &Pose<Id>, names: &Names) -> Restored<Pose> {
    Ok(Pose { map: find(&names.maps, &saved.map)?, at: saved.at, facing: saved.facing })
}

impl SavedShowing {
    pub fn of(showing: &Showing, program: &Program) -> Self {
        let (names, opening) = (&program.names, &*showing.opening);
        let roles = program.cutscenes[showing.cutscene].cast.iter();
        let cast = roles.zip(&opening.cast).map(|(role, &Entrance { pose, visible })| {
            let entrance = Entrance { pose: save_pose(pose, names), visible };
            (names.actors.id(role.actor).clone(), entrance)
        });
        let variables =
            names.variables.iter().map(|(at, id)| (id.clone(), opening.variables[at].clone()));
        Self {
            cutscene: names.cutscenes.id(showing.cutscene).clone(),
            by: showing.by.map(|by| names.scenes.id(by).clone()),
            cast: cast.collect(),
            player: opening.player.map(|pose| save_pose(pose, names)),
            variables: variables.collect(),
            tick: showing.tick,
            next_beat_at: showing.next_beat_at,
            ticket: showing.ticket,
            sounding: showing.sounding.clone(),
        }
    }

    /// Its steps may have changed, but it cannot have gained an actor: nobody knows where that stood.
    pub fn restore(&self, program: &Program) -> Restored<Showing> {
        let (names, changed) = (&program.names, || RestoreError(self.cutscene.clone()));
        let cutscene = find(&names.cutscenes, &self.cutscene)?;
        let linked = Some(&program.cutscenes[cutscene]).filter(|linked| linked.is_playable);
        let cast = linked.ok_or_else(changed)?.cast.iter().map(|role| {
            let saved = self.cast.get(names.actors.id(role.actor)).ok_or_else(changed)?;
            Ok(Entrance { pose: restore_pose(&saved.pose, names)?, visible: saved.visible })
        });
        let variables = names.variables.iter().map(|(at, id)| {
            self.variables
                .get(id)
                .cloned()
                .unwrap_or_else(|| program.variables[at].to_portable(program))
        });
        let opening = Opening {
            cast: cast.collect::<Restored<_>>()?,
            player: self.player.as_ref().map(|pose| restore_pose(pose, names)).transpose()?,
            variables: variables.collect(),
        };
        Ok(Showing {
            cutscene,
            by: self.by.as_ref().and_then(|by| names.scenes.find(by)),
            opening: opening.into(),
            tick: self.tick,
            next_beat_at: self.next_beat_at,
            ticket: self.ticket,
            sounding: self.sounding.clone(),
        })
    }
}
