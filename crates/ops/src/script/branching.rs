//! Makes a scene's phases, choices and jumps match the markup of its screenplay. This is the second
//! step of an edit, after the lines have been put in order.

use std::collections::HashSet;

use greenroom_model::definitions::Scene;
use greenroom_model::{Edit, Project, ProjectFile};

use super::baseline::Baseline;
use super::blocks::Blocks;
use super::outline::Outline;
use super::plan::{Context, Plan};
use super::scene_edits::{Branches, EditBuilder};
use super::{CutLines, Part, Row, RowId, role_names};
use crate::{IdAllocator, IdSuffixes};

/// Returns the edits. `project` has the scene `before` with the lines of `rows`. Each row of markup
/// gets its id, and each phase that has no row gets a hidden one.
pub(super) fn edits(
    project: &Project,
    before: &ProjectFile,
    baseline: &Baseline,
    rows: &mut Vec<Row<RowId>>,
    cut_lines: &CutLines,
    id_suffixes: IdSuffixes,
) -> Option<Vec<Edit>> {
    let file = project.file(before.path())?;
    let (scene, names) = (file.definition::<Scene>()?, role_names(before));
    let context = Context { project, file, scene, before: before.definition::<Scene>()?, baseline };
    let plan_of = |rows: &[Row<RowId>]| {
        let mut ids = IdAllocator::new(project, file.path(), id_suffixes);
        (Plan::of(context, rows, &Blocks::of(rows, &names).items, &mut ids), ids)
    };
    let (mut plan, mut ids) = plan_of(rows);
    if !plan.unplaced.is_empty() {
        baseline.hold_places(before, &HashSet::from_iter(plan.unplaced.iter().copied()), rows);
        (plan, ids) = plan_of(rows);
    }
    let branches = Branches { context, plan: &plan, rows, joins: Outline::of(before).joins };
    let edits = EditBuilder::new(project, file, cut_lines, ids)?.branch_edits(&branches);
    for (position, row) in rows.iter_mut().enumerate() {
        let own = row.id.take().filter(|id| matches!(id.part, Part::Line | Part::Hidden));
        row.id = plan.row_ids.remove(&position).or(own);
    }
    Some(edits)
}
