//! Places pasted and duplicated clips in time, and adds the roles and places that they need.

use std::collections::{BTreeMap, HashSet};

use greenroom_model::definitions::{CastMember, Cutscene, SceneStep};
use greenroom_model::document::Value;
use greenroom_model::units::Ticks;
use greenroom_model::{Address, Edit, FileKind, History, Kind};

use super::{ClipSet, CutsceneOps, Ripple, Track};
use crate::ChangeSet;

impl CutsceneOps<'_> {
    /// Makes the clips that a change adds begin at `tick`, or as soon after it as their camera
    /// moves have room.
    pub fn place_added_clips(
        &self,
        mut change: ChangeSet,
        tick: Ticks,
        locked: &HashSet<Track>,
    ) -> Result<ChangeSet, String> {
        let mut trial = History::new(self.project.clone());
        trial.apply("", &change.edits, None).map_err(|error| error.to_string())?;
        let Some(after) = CutsceneOps::new(trial.project(), self.file, Ripple::Off) else {
            return Ok(change);
        };
        let added = after.clips_among(change.select.as_deref().unwrap_or_default());
        if added.iter().any(|clip| locked.contains(&after.clips[*clip].track)) {
            return Err("That would put a clip on a locked track.".to_owned());
        }
        if let Some(plan) = after.plan_first_fit(&added, tick) {
            let end = added.iter().map(|clip| plan.spans[*clip].end).max();
            change.edits.extend(after.copy_missing_items(&added).unwrap_or_default());
            change.edits.extend(end.and_then(|end| after.make_room_until(end)));
            change.edits.extend(after.edits_for(&plan));
        }
        Ok(change)
    }

    /// Copies the roles and places that the clips name and this cutscene lacks, from a cutscene
    /// that has them all. An actor who is already in the cast keeps its role.
    fn copy_missing_items(&self, clips: &ClipSet) -> Option<Vec<Edit>> {
        let own = self.project.file(self.file)?;
        let mut missing: BTreeMap<String, Vec<Address>> = BTreeMap::new();
        for clip in clips {
            for name in [SceneStep::ROLE, SceneStep::OTHER, SceneStep::PLACE, SceneStep::TOWARD] {
                let field = self.item(self.clips[*clip].id).field(name);
                if let Some(Value::Text(id)) = self.project.value_at(&field)
                    && own.item_kind(&id).is_none()
                {
                    missing.entry(id).or_default().push(field);
                }
            }
        }
        let source = self.project.files_of(FileKind::Cutscene).find(|file| {
            missing.keys().all(|id| matches!(file.item_kind(id), Some(Kind::Role | Kind::Place)))
        })?;
        let mut edits = Vec::new();
        for (id, fields) in missing {
            let item = self.project.value_at(&Address::item(source.path(), id))?;
            let actor = item.field(CastMember::ACTOR).and_then(Value::as_text);
            let list = if actor.is_some() { Cutscene::CAST } else { Cutscene::PLACES };
            match self.cutscene.cast.iter().find(|role| Some(role.actor.as_str()) == actor) {
                Some(role) => {
                    edits.extend(fields.into_iter().map(|field| Edit::set(field, role.id.as_str())))
                }
                None => edits.push(self.append(list, item)),
            }
        }
        Some(edits)
    }
}
