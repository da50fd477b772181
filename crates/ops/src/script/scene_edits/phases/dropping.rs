//! Removes the phases that an edit of the script has emptied.

use std::collections::HashSet;

use greenroom_model::definitions::{Ends, Phase};
use greenroom_model::ids::LineId;
use greenroom_model::{Address, Edit, Kind, Use};

use super::{EditBuilder, FRAGMENTS, SceneLine};

impl EditBuilder<'_> {
    /// Removes the phases that have lost all their actions. A phase stays if something refers to
    /// it, or if it has logic that is not on the clipboard. A phase that stays loses the fragments
    /// that are on the clipboard.
    pub(in crate::script::scene_edits) fn drop_emptied_phases(
        &mut self,
        lines: &[SceneLine],
        is_cut: impl Fn(&LineId) -> bool,
    ) {
        let left = self.edits.iter().filter_map(|edit| match edit {
            Edit::Remove { item } | Edit::Move { item, .. } => item.path.item.as_deref(),
            _ => None,
        });
        let filled = self.edits.iter().filter_map(|edit| match edit {
            Edit::Insert { list: Address { path, .. }, .. } | Edit::Move { list: path, .. } => {
                path.item.as_deref()
            }
            _ => None,
        });
        let (left, filled) = (HashSet::<_>::from_iter(left), HashSet::<_>::from_iter(filled));
        let is_removable = |lines: &&[SceneLine]| {
            let phase = &self.scene.phases[lines[0].phase];
            // A row that is typed here later gets this condition from the phase above.
            let above = lines[0].phase.checked_sub(1).map(|above| &self.scene.phases[above]);
            let is_plain = phase.extra.is_empty()
                && (phase.start_if.is_none()
                    || above.is_some_and(|own| own.start_if == phase.start_if))
                && matches!(
                    phase,
                    Phase {
                        ends: Ends::ActionsDone,
                        on_start: None,
                        on_complete: None,
                        note: None,
                        ..
                    }
                );
            let is_named = |(_, used): &(Address, &Use)| used.symbol.kind == Kind::Phase;
            (is_plain || lines.iter().all(|own| is_cut(&own.line.id)))
                && !filled.contains(phase.id.as_str())
                && phase.actions.iter().all(|action| left.contains(action.id().as_str()))
                && !self.project.uses_of(&[self.item(&phase.id)]).iter().any(is_named)
        };
        let mut removals = Vec::new();
        for lines in lines.chunk_by(|one, other| one.phase == other.phase) {
            let id = self.phase_of(&lines[0]);
            if is_removable(&lines) {
                removals.push(Edit::Remove { item: self.item(id) });
            } else if lines.iter().all(|own| is_cut(&own.line.id)) && !filled.contains(&*id) {
                removals.extend(FRAGMENTS.map(|name| Edit::unset(self.item(&id).field(name))));
            }
        }
        self.edits.extend(removals);
    }
}
