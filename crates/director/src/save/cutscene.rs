//! The cutscene that is showing, by id.

use std::collections::BTreeMap;

use greenroom_model::FileKind;
use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};
use typed_index_collections::TiVec;

use super::{Id, restore_variables};
use crate::cutscene::{CutsceneSetup, InitialPose, Pose};
use crate::handles::{Names, VariableIx};
use crate::stage::Ticket;
use crate::state::{ShowingCutscene, State};
use crate::turn::Repair;
use crate::{Patch, PortableValue, Program, RestoreChangeKind};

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

/// The fallback map has an empty id.
fn save_pose(Pose { map, at, facing, z }: Pose, names: &Names) -> Pose<Id> {
    Pose { map: names.maps.get(map).cloned().unwrap_or_default(), at, facing, z }
}

fn restore_pose(saved: &Pose<Id>, names: &Names, patch: &mut Patch) -> Option<Pose> {
    let map = match &*saved.map {
        "" => Pose::origin().map,
        id => patch.find(&names.maps, id)?,
    };
    Some(Pose { map, at: saved.at, facing: saved.facing, z: saved.z })
}

impl SavedShowing {
    pub fn of(showing: &ShowingCutscene, state: &State, program: &Program) -> Self {
        let (names, setup) = (&program.names, &*showing.setup);
        let roles = program.cutscenes[showing.cutscene].cast.iter();
        let cast = roles.zip(&setup.cast).map(|(role, &InitialPose { pose, visible })| {
            let initial = InitialPose { pose: save_pose(pose, names), visible };
            (names.actors.id(role.actor).clone(), initial)
        });
        let variables = state
            .assigned
            .iter()
            .map(|at| (names.variables.id(*at).clone(), setup.variables[*at].clone()));
        let markers = (setup.markers.iter())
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

    /// Restores the cutscene, whose steps and cast may have changed. Returns `None` if it is gone or
    /// has errors.
    pub fn restore(
        &self,
        program: &Program,
        repairs: &mut Vec<Repair>,
        patch: &mut Patch,
    ) -> Option<ShowingCutscene> {
        let names = &program.names;
        let found = patch.find(&names.cutscenes, &self.cutscene);
        let Some(cutscene) = found.filter(|found| program.cutscenes[*found].is_playable) else {
            let tickets = self.sounds.iter().map(|(ticket, _)| *ticket).chain([self.ticket]);
            repairs.extend(tickets.map(Repair::Release));
            repairs.push(Repair::CutsceneGone(self.cutscene.clone()));
            let what = if found.is_some() {
                "ends, since it has errors"
            } else {
                "ends, since it is gone"
            };
            patch.note(RestoreChangeKind::Ended, FileKind::Cutscene.word(), &self.cutscene, what);
            return None;
        };
        let linked = &program.cutscenes[cutscene];
        let player = self.player.as_ref().and_then(|pose| restore_pose(pose, names, patch));
        let poses = BTreeMap::from_iter(self.cast.iter().filter_map(|(id, saved)| {
            let (actor, pose) =
                (patch.find(&names.actors, id)?, restore_pose(&saved.pose, names, patch)?);
            Some((actor, InitialPose { pose, visible: saved.visible }))
        }));
        let actors = || linked.cast.iter().map(|role| role.actor);
        let newcomers = actors().filter(|actor| !poses.contains_key(actor));
        let newcomers = Vec::from_iter(newcomers.map(|actor| names.actors.id(actor).clone()));
        if !newcomers.is_empty() || actors().count() < self.cast.len() {
            repairs.push(Repair::RecastCutscene(newcomers));
        }
        let unknown = InitialPose { pose: player.unwrap_or_else(Pose::origin), visible: false };
        let mut variables: TiVec<VariableIx, _> =
            program.variables.iter().map(|value| value.to_portable(program)).collect();
        for (variable, value) in restore_variables(&self.variables, program, patch) {
            variables[variable] = value;
        }
        let cast = actors().map(|actor| poses.get(&actor).copied().unwrap_or(unknown)).collect();
        let markers = self.markers.iter().filter_map(|(marker, pose)| {
            Some((patch.find(&names.markers, marker)?, restore_pose(pose, names, patch)?))
        });
        let markers = markers.collect();
        Some(ShowingCutscene {
            cutscene,
            by: self.by.as_ref().and_then(|by| patch.find(&names.scenes, by)),
            setup: CutsceneSetup { cast, player, variables, markers, ways: Default::default() }
                .into(),
            tick: self.tick.min(linked.duration),
            next_event_at: self.next_event_at,
            ticket: self.ticket,
            sounds: self.sounds.clone(),
        })
    }
}
