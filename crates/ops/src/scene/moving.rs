//! Moves, stretches and deletes the things on a board. An action's span stays valid however cards
//! and phases move.

use std::ops::RangeInclusive;

use greenroom_model::definitions::{Action, Phase, Scene};
use greenroom_model::document::Path;
use greenroom_model::ids::RoleId;
use greenroom_model::{Address, Edit, FilePath, ProjectFile};

use super::{SceneOps, branches};
use crate::ChangeSet;

impl SceneOps<'_> {
    /// Limits a shift by `wanted` phases, so that all the cards stay on the board.
    pub fn clamp_shift(&self, cards: &[String], wanted: isize) -> isize {
        let spans = self
            .scene
            .spans()
            .filter(|(action, _)| cards.iter().any(|id| id == action.id().as_str()));
        let last = self.scene.phases.len() as isize - 1;
        spans.fold(wanted, |shift, (_, span)| {
            shift.clamp(-(*span.start() as isize), last - *span.start() as isize)
        })
    }

    /// Moves cards by `shift` phases. Cards in the row `from` go to the row `to`, if they accept
    /// its role.
    pub fn move_cards(
        &self,
        cards: &[String],
        shift: isize,
        (from, to): (Option<&RoleId>, Option<&RoleId>),
        before: Option<&str>,
    ) -> ChangeSet {
        let mut edits = Vec::new();
        let shifted =
            |phase: &usize| phase.saturating_add_signed(shift).min(self.scene.phases.len() - 1);
        for (action, span) in self
            .scene
            .spans()
            .filter(|(action, _)| cards.iter().any(|id| id == action.id().as_str()))
        {
            let new = shifted(span.start())..=shifted(span.end());
            let target = &self.scene.phases[*new.start()];
            let before =
                before.filter(|id| target.actions.iter().any(|other| other.id().as_str() == *id));
            // A card that is put back behind the others of its own cell is in order already.
            let same_row =
                |other: &&Action| other.role() == action.role() && other.id() != action.id();
            let is_last = target
                .actions
                .iter()
                .rev()
                .take_while(|other| other.id() != action.id())
                .find(same_row)
                .is_none();
            if shift != 0 || before.is_some() || (cards.len() == 1 && from == to && !is_last) {
                let (list, before) =
                    (Path::item(&target.id).field(Phase::ACTIONS), before.map(str::to_owned));
                edits.push(Edit::Move { item: self.item(action.id()), list, before });
            }
            edits.push(through(self.file, self.scene, action, &new));
            let row = action.role().filter(|role| self.scene.role_index(role).is_some());
            if row == from && from != to && action.accepts_role(to) {
                let value = to.map(|role| role.as_str().into());
                edits.push(Edit::Set { at: self.item(action.id()).field(Action::ROLE), value });
            }
        }
        ChangeSet::new(if cards.len() == 1 { "Move card" } else { "Move cards" }, edits)
    }

    /// Moves one card to a phase of its own, after the last.
    pub fn move_to_new_phase(&self, action: &Action, role: Option<&RoleId>) -> ChangeSet {
        let (phase, added) = self.new_phase("");
        let (item, list) = (self.item(action.id()), Path::item(phase).field(Phase::ACTIONS));
        let mut edits = vec![added, Edit::unset(item.field(Action::THROUGH))];
        if action.role() != role && action.accepts_role(role) {
            edits.push(Edit::Set {
                at: item.field(Action::ROLE),
                value: role.map(|role| role.as_str().into()),
            });
        }
        edits.push(Edit::Move { item, list, before: None });
        ChangeSet::new("Move card", edits)
    }

    pub fn stretch(&self, card: &str, new: &RangeInclusive<usize>) -> ChangeSet {
        let found = self.scene.spans().filter(|(action, _)| action.id().as_str() == card);
        // A choice holds its own phase, and no other.
        let found =
            found.filter(|(action, _)| action.choice().is_none() || new.start() == new.end());
        ChangeSet::new(
            "Stretch card",
            found
                .flat_map(|(action, old)| change_span(self.file, self.scene, action, &old, new))
                .collect(),
        )
    }

    /// Moves a phase to before the one that is at `gap` now. If the move touches a branch, jumps are
    /// added so that the phases play in the same order as before.
    pub fn move_phase(&self, moved: usize, gap: usize) -> ChangeSet {
        let mut order: Vec<usize> =
            (0..self.scene.phases.len()).filter(|phase| *phase != moved).collect();
        order.insert(gap - usize::from(gap > moved), moved);
        let position =
            |phase: usize| order.iter().position(|other| *other == phase).unwrap_or(phase);
        let mut edits = self.keep_branches(&order);
        for (action, old) in self
            .scene
            .spans()
            .filter(|(_, span)| span.contains(&moved) && span.start() != span.end())
        {
            // The span keeps its other phases, and the moved one only if that is still beside them.
            let others = old.clone().filter(|phase| *phase != moved).map(position);
            let (mut first, mut last) =
                (others.clone().min().unwrap_or(0), others.max().unwrap_or(0));
            if (first.saturating_sub(1)..=last + 1).contains(&position(moved)) {
                (first, last) = (first.min(position(moved)), last.max(position(moved)));
            }
            edits.extend(change_span(
                self.file,
                self.scene,
                action,
                &old,
                &(order[first]..=order[last]),
            ));
        }
        let before = self.scene.phases.get(gap).map(|phase| phase.id.to_string());
        edits.push(Edit::Move {
            item: self.item(&self.scene.phases[moved].id),
            list: Path::root().field(Scene::PHASES),
            before,
        });
        ChangeSet::new("Move phase", edits)
    }

    pub fn move_role(&self, moved: usize, gap: usize) -> ChangeSet {
        let before = self.scene.cast.get(gap).map(|role| role.id.to_string());
        let edit = Edit::Move {
            item: self.item(&self.scene.cast[moved].id),
            list: Path::root().field(Scene::CAST),
            before,
        };
        ChangeSet::new("Move role", vec![edit])
    }
}

fn through(file: &FilePath, scene: &Scene, action: &Action, span: &RangeInclusive<usize>) -> Edit {
    let value = (span.start() != span.end()).then(|| scene.phases[*span.end()].id.as_str().into());
    Edit::Set { at: Address::item(file, action.id()).field(Action::THROUGH), value }
}

/// Gives an action a new first and last phase, named by their present positions.
fn change_span(
    file: &FilePath,
    scene: &Scene,
    action: &Action,
    old: &RangeInclusive<usize>,
    new: &RangeInclusive<usize>,
) -> Vec<Edit> {
    let list = Path::item(&scene.phases[*new.start()].id).field(Phase::ACTIONS);
    let moved = (old.start() != new.start()).then(|| Edit::Move {
        item: Address::item(file, action.id()),
        list,
        before: None,
    });
    moved.into_iter().chain([through(file, scene, action, new)]).collect()
}

/// The edits that remove a deleted role's cards, and shorten spans and branches to the phases that
/// remain. A choice outlives its role, since branches depend on it.
pub(crate) fn before_deleting(file: &ProjectFile, scene: &Scene, items: &[Address]) -> Vec<Edit> {
    let is_deleted = |id: &str| items.iter().any(|item| item.path.item.as_deref() == Some(id));
    let (mut edits, file) = (branches::before_deleting(file, scene, is_deleted), file.path());
    for (action, old) in scene.spans().filter(|(action, _)| !is_deleted(action.id().as_str())) {
        let mut staying = old.clone().filter(|phase| !is_deleted(scene.phases[*phase].id.as_str()));
        let Some(first) = staying.next() else { continue };
        let new = first..=staying.next_back().unwrap_or(first);
        if action.role().is_some_and(|role| is_deleted(role.as_str())) {
            let item = Address::item(file, action.id());
            edits.push(match action.choice() {
                Some(_) => Edit::unset(item.field(Action::ROLE)),
                None => Edit::Remove { item },
            });
        } else if new != old {
            edits.extend(change_span(file, scene, action, &old, &new));
        }
    }
    edits
}
