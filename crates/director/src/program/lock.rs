//! The locks of doors, linked.

use std::collections::BTreeSet;

use greenroom_model::definitions::Map;
use greenroom_model::{FileKind, Project};

use super::{Condition, Linker, Program};
use crate::handles::{DoorIx, Names};

/// What a map says about a door's lock.
#[derive(Clone, Debug)]
pub(crate) struct Lock {
    pub starts_locked: bool,
    pub unlock_if: Option<Condition>,
}

impl Lock {
    /// The locks of the map that is being linked. A door that says nothing of a lock is left out.
    pub(super) fn all_in(linker: &Linker<'_>) -> Vec<(DoorIx, Self)> {
        let Some(file) = linker.file else { return Vec::new() };
        let doors = file.valid_definition::<Map>().into_iter().flat_map(|map| &map.doors);
        let locks =
            doors.filter(|door| door.locked || door.unlock_if.is_some()).filter_map(|door| {
                let id = format!("{}.{}", file.id(), door.id);
                let unlock_if = linker.optional_condition(&door.unlock_if, door.id.as_str());
                Some((
                    linker.program.names.doors.find(&id)?,
                    Self { starts_locked: door.locked, unlock_if },
                ))
            });
        locks.collect()
    }
}

/// The doors that lead to no marker.
pub(super) fn doorways(project: &Project, names: &Names) -> BTreeSet<DoorIx> {
    let ids = project.files_of(FileKind::Map).flat_map(|file| {
        let doors = file.valid_definition::<Map>().into_iter().flat_map(|map| &map.doors);
        doors.filter(|door| door.to.is_none()).map(move |door| format!("{}.{}", file.id(), door.id))
    });
    ids.filter_map(|id| names.doors.find(&id)).collect()
}

impl Program {
    /// The condition under which the player can unlock a door.
    pub fn unlock_if(&self, door: DoorIx) -> Option<&Condition> {
        self.locks.get(&door)?.unlock_if.as_ref()
    }
}
