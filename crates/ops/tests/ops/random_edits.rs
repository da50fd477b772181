//! Any sequence of edits applies, keeps every file readable, and undoes to the same bytes.

use std::collections::HashSet;

use greenroom_model::definitions::Action;
use greenroom_model::schema::Describe;
use greenroom_model::units::Ticks;
use greenroom_model::{Address, Project};
use greenroom_ops::cutscene::{
    ClipSet, Destination, Edge, Movement, Ripple, remove_unused_markers,
};
use greenroom_ops::scene::Cell;
use greenroom_ops::script::CutLines;
use greenroom_ops::{ChangeSet, IdSuffixes, PasteSource, Selection, cut, delete, duplicate, paste};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::screenplay::{BRANCHES, Writer};
use crate::support::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// The random picks that decide one edit and its arguments.
type Picks = [Index; 4];

fn pick<T>(index: Index, items: &[T]) -> Option<&T> {
    items.get(index.index(items.len().max(1)))
}

/// `None` if the edit has nothing to act on.
fn scene_edit(project: &Project, [edit, a, b, c]: Picks) -> Option<ChangeSet> {
    let ops = scene_ops(project, SUPPER);
    let (phases, role) = (ops.scene.phases.len(), pick(c, &ops.scene.cast).map(|role| &role.id));
    let cell = Cell { phase: b.index(phases + 1), role: Some(role?.clone()) };
    let (action, span) = pick(a, &Vec::from_iter(ops.scene.spans()))?.clone();
    let (card, phase) = ([action.id().to_string()], &pick(b, &ops.scene.phases)?.id);
    let item = items(SUPPER, &[*c.get(&[&card[0], phase.as_str()])]);
    match edit.index(9) {
        0 => Some(ops.add_line(&cell, "Yes, yes.")),
        1 => Some(ops.add_action(&cell, a.get(Action::shape().forms()), None)),
        2 => {
            let shift = ops.clamp_shift(&card, b.index(5) as isize - 2);
            Some(ops.move_cards(&card, shift, (action.role(), role), None))
        }
        3 => Some(ops.move_to_new_phase(action, role)),
        4 => Some(ops.stretch(&card[0], &(b.index(span.end() + 1)..=*span.end()))),
        5 => Some(ops.move_phase(a.index(phases), cell.phase)),
        6 => Some(delete(project, &item, Ripple::Off).expect("the item can be deleted")),
        7 => unless_a_second_choice(duplicate(project, &item, IdSuffixes::None)),
        _ => {
            let source =
                PasteSource { cards_from: project.file(ops.file), rows: &CutLines::default() };
            let target = Selection::nothing_in(&path(b.get::<&str>(&[SUPPER, EMPTY])));
            let pasted = paste(project, &target, &cut(project, &item), &source, IdSuffixes::None);
            unless_a_second_choice(pasted)
        }
    }
}

/// A scene takes any card and any phase, except for a second choice in one phase.
fn unless_a_second_choice(change: Result<ChangeSet, String>) -> Option<ChangeSet> {
    change.inspect_err(|refusal| assert!(refusal.contains("one choice"), "{refusal}")).ok()
}

/// `None` if the edit is refused, or has nothing to act on.
fn cutscene_edit(project: &Project, [edit, a, b, c]: Picks) -> Option<ChangeSet> {
    let locked = HashSet::new();
    let ripple = *c.get(&[Ripple::Off, Ripple::On { locked: &locked }]);
    let ops = toast_ops(project, ripple);
    let item = [Address::item(ops.file, pick(a, &ops.clips)?.id)];
    let clip: ClipSet = ops.clips_among(&item);
    let (tick, by) = (Ticks(b.index(220) as u32), b.index(100) as i64 - 50);
    let edge = *a.get(&[Edge::Start, Edge::End]);
    let change = match edit.index(8) {
        0 => ops.add_camera(tick),
        1 => {
            let movement = *a.get(&[Movement::Walk, Movement::Put, Movement::Face]);
            ops.add_movement(movement, tick, &"host".into(), &Destination::NewMarker("Spot".into()))
        }
        2 => ops.change_for_plan("Move", &clip, &ops.plan_move(&clip, by)),
        3 => ops.change_for_plan("Trim", &clip, &ops.plan_trim(&clip, edge, by)),
        4 => ops.change_for_plan("Scale", &clip, &ops.plan_scale(&clip, edge, tick)),
        5 => ops.split(&(0..ops.clips.len()).collect(), tick),
        6 => delete(project, &item, ripple),
        _ => duplicate(project, &item, IdSuffixes::None)
            .and_then(|change| ops.place_added_clips(change, tick, &locked)),
    };
    if let Err(refusal) = &change {
        assert!(refusal.contains("camera move") || refusal.contains("playhead"), "{refusal}");
    }
    Some(remove_unused_markers(project, change.ok()?))
}

fn screenplay_edit(writer: &mut Writer, clipboard: &mut String, [edit, a, b, c]: Picks) {
    let mut rows = writer.rows();
    let typed = [
        "Host: So.",
        "Cook (sadly): Pie?",
        "Guest (cont'd): And.",
        "Host (instead): Or.",
        "a pause",
    ];
    let row = a.index(rows.len().max(1));
    match edit.index(6) {
        0 => writer.open(b.get::<&str>(&[SUPPER, EMPTY])),
        1 => writer.buffer.finalize_ids(),
        2 | 3 if !rows.is_empty() => writer.type_row(row, row + b.index(2), c.get::<&str>(&typed)),
        4 if !rows.is_empty() => *clipboard = writer.cut_row(row),
        _ => {
            rows.insert(a.index(rows.len() + 1), clipboard.clone());
            writer.paste_over(&rows.join("\n"));
        }
    }
}

// `apply` checks each edit and its undo. `scene_ops` and `toast_ops` check that a file decodes.
proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn scene_edits_apply_and_undo(edits in vec(any::<Picks>(), 10)) {
        let mut project = inn();
        for picks in edits {
            let Some(change) = scene_edit(&project, picks) else { continue };
            project = apply(&project, &change);
            for (action, span) in scene_ops(&project, SUPPER).scene.spans() {
                let last = &scene_ops(&project, SUPPER).scene.phases[*span.end()].id;
                prop_assert!(action.through().iter().all(|id| id == last), "{change:?}");
            }
        }
    }

    #[test]
    fn cutscene_edits_apply_and_undo_and_cause_no_error(edits in vec(any::<Picks>(), 10)) {
        let mut project = inn();
        for picks in edits {
            let Some(change) = cutscene_edit(&project, picks) else { continue };
            project = apply(&project, &change);
            let error = project.files().flat_map(|file| file.errors()).next();
            prop_assert!(error.is_none(), "{error:?} after {change:?}");
        }
    }

    #[test]
    fn screenplay_edits_apply_and_undo(edits in vec(any::<Picks>(), 10)) {
        let mut writer = Writer::new(inn_with(&[(SUPPER, BRANCHES)]));
        let mut clipboard = "Guest: Here.".to_owned();
        for picks in edits {
            screenplay_edit(&mut writer, &mut clipboard, picks);
            prop_assert!(writer.project.files().all(|file| file.is_decoded()));
        }
    }
}
