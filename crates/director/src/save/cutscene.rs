//! The cutscene that is showing, by id.

use std::collections::BTreeMap;

use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};

use super::{Id, RestoreError, Restored, find};
use crate::cutscene::{CutsceneSetup, InitialPose, Pose};
use crate::handles::Names;
use crate::stage::Ticket;
use crate::state::ShowingCutscene;
use crate::{PortableValue, Program};

/// The cutscene that is showing, as a save holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedShowing {
    cutscene: Id,
    /// The scene that started the cutscene.
    #[serde(default)]
    by: Option<Id>,
    /// The initial poses by actor, since the stage knows the cast as actors and not as roles.
    cast: BTreeMap<Id, InitialPose<Id>>,
    player: Option<Pose<Id>>,
    variables: BTreeMap<Id, PortableValue>,
    /// The markers that the game has placed itself.
    #[serde(default)]
    markers: BTreeMap<Id, Pose<Id>>,
    tick: Ticks,
    #[serde(rename = "next_beat_at")]
    next_event_at: Ticks,
    ticket: Ticket,
    #[serde(rename = "sounding")]
    sounds: Vec<(Ticket, Ticks)>,
}

fn save_pose(Pose { map, at, facing, z }: Pose, names: &Names) -> Pose<Id> {
    Pose { map: names.maps.id(map).clone(), at, facing, z }
}

fn restore_pose(saved: &Pose<Id>, names: &Names) -> Restored<Pose> {
    Ok(Pose { map: find(&names.maps, &saved.map)?, at: saved.at, facing: saved.facing, z: saved.z })
}

impl SavedShowing {
    pub fn of(showing: &ShowingCutscene, program: &Program) -> Self {
        let (names, setup) = (&program.names, &*showing.setup);
        let roles = program.cutscenes[showing.cutscene].cast.iter();
        let cast = roles.zip(&setup.cast).map(|(role, &InitialPose { pose, visible })| {
            let initial = InitialPose { pose: save_pose(pose, names), visible };
            (names.actors.id(role.actor).clone(), initial)
        });
        let variables =
            names.variables.iter().map(|(at, id)| (id.clone(), setup.variables[at].clone()));
        let markers = setup
            .markers
            .iter()
            .map(|(marker, pose)| (names.markers.id(*marker).clone(), save_pose(*pose, names)));
        Self {
            markers: markers.collect(),
            cutscene: names.cutscenes.id(showing.cutscene).clone(),
            by: showing.by.map(|by| names.scenes.id(by).clone()),
            cast: cast.collect(),
            player: setup.player.map(|pose| save_pose(pose, names)),
            variables: variables.collect(),
            tick: showing.tick,
            next_event_at: showing.next_event_at,
            ticket: showing.ticket,
            sounds: showing.sounds.clone(),
        }
    }

    /// Restores the cutscene. Its steps may have changed. It must not have gained an actor, since
    /// that actor's initial pose is unknown.
    pub fn restore(&self, program: &Program) -> Restored<ShowingCutscene> {
        let (names, changed) = (&program.names, || RestoreError(self.cutscene.clone()));
        let cutscene = find(&names.cutscenes, &self.cutscene)?;
        let linked = Some(&program.cutscenes[cutscene]).filter(|linked| linked.is_playable);
        let cast = linked.ok_or_else(changed)?.cast.iter().map(|role| {
            let saved = self.cast.get(names.actors.id(role.actor)).ok_or_else(changed)?;
            Ok(InitialPose { pose: restore_pose(&saved.pose, names)?, visible: saved.visible })
        });
        let variables = names.variables.iter().map(|(at, id)| {
            self.variables
                .get(id)
                .cloned()
                .unwrap_or_else(|| program.variables[at].to_portable(program))
        });
        let markers = self.markers.iter().filter_map(|(marker, pose)| {
            Some((names.markers.find(marker)?, restore_pose(pose, names).ok()?))
        });
        let setup = CutsceneSetup {
            markers: markers.collect(),
            cast: cast.collect::<Restored<_>>()?,
            player: self.player.as_ref().map(|pose| restore_pose(pose, names)).transpose()?,
            variables: variables.collect(),
            ways: Default::default(),
        };
        Ok(ShowingCutscene {
            cutscene,
            by: self.by.as_ref().and_then(|by| names.scenes.find(by)),
            setup: setup.into(),
            tick: self.tick,
            next_event_at: self.next_event_at,
            ticket: self.ticket,
            sounds: self.sounds.clone(),
        })
    }
}
