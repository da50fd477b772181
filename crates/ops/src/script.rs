//! A scene as a screenplay, with one line, option or other piece of markup in each row. Each row
//! remembers its item, so that editing the text keeps ids and every field that the text does not
//! show.
//!
//! `outline` writes a scene as rows. An edit goes back in two steps: `scene_edits` makes the lines
//! match the rows, and `branching` then does the same for the phases, choices and jumps.

mod baseline;
mod blocks;
mod branching;
mod buffer;
mod child_rows;
pub mod completion;
mod cut_lines;
pub mod indentation;
mod markup;
mod matching;
mod outline;
mod pasted_screenplay;
mod phase_kinds;
mod placement;
mod plan;
mod problems;
mod row_id;
mod row_syntax;
mod scene_edits;
mod speaker_names;
mod tags;

use std::sync::Arc;

use greenroom_model::ProjectFile;
use greenroom_model::definitions::{Action, Line, Scene};
use greenroom_model::document::{Path, Value};
use greenroom_model::ids::{LineId, RoleId};
use greenroom_model::schema::Form;
use greenroom_model::units::Seconds;

pub use buffer::{ScreenplayBuffer, paste};
use cut_lines::CutLine;
pub use cut_lines::CutLines;
pub use markup::RowSyntax;
pub use pasted_screenplay::rows_of_screenplay;
pub use phase_kinds::has_markup;
pub use problems::RowProblem;
pub use row_id::{Part, RowId, phase_positions};
pub use row_syntax::ParsedRow;
use row_syntax::Relation;
pub use tags::{Keyword, Tag, Tagged};

/// One row of the screenplay's text.
#[derive(Clone)]
pub struct Row<Id = LineId> {
    /// `None` for a row that is new.
    pub id: Option<Id>,
    pub text: String,
    origin: Origin,
}

/// Where a new row came from.
#[derive(Clone, Default)]
struct Origin {
    joins: Neighbour,
    is_pasted: bool,
    /// The line that the row was cut or copied from.
    cut_line: Option<Arc<CutLine>>,
}

/// The neighbour whose branch a new row is in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Neighbour {
    #[default]
    ActionAbove,
    Below,
    Neither,
}

/// What the user did to the text.
#[derive(Clone, Copy)]
pub struct TextInput {
    pub is_paste: bool,
    /// The row that had the cursor, if nothing was selected.
    pub row: Option<usize>,
}

/// A spoken line of a scene, with its place in the scene.
pub struct SceneLine {
    pub line: Line,
    pub phase: usize,
    /// The id of the line's action. This is the line's own id, unless the line is a variant or a
    /// follow-up.
    pub action: LineId,
    /// The kind of action that the line is pasted as.
    form: &'static Form,
    /// The line that this one follows or replaces.
    parent: Option<(LineId, Relation)>,
    pub role: RoleId,
    /// The delay of the line's action.
    pub delay: Seconds,
    pub repeats: bool,
    row: String,
}

/// The lines of a scene, in the order of its script.
pub fn scene_lines(file: &ProjectFile) -> Vec<SceneLine> {
    let mut found = Vec::new();
    let phases = file.definition::<Scene>().into_iter().flat_map(|scene| &scene.phases);
    for (phase, action) in
        phases.enumerate().flat_map(|(at, own)| own.actions.iter().map(move |it| (at, it)))
    {
        let Some(speech) = action.speech() else { continue };
        let (name, main) = (file.item_name(speech.role.as_str()), speech.main_line());
        let action_id = main.id.clone();
        let variants = speech.variants.iter().rev();
        let variants =
            variants.map(|line| (line.clone(), Some((action_id.clone(), Relation::Variant))));
        let mut pending = Vec::from_iter(variants.chain([(main, None)]));
        while let Some((line, relation)) = pending.pop() {
            let follow_ups = line.then.iter().rev().cloned();
            pending
                .extend(follow_ups.map(|next| (next, Some((line.id.clone(), Relation::FollowUp)))));
            let row = row_syntax::format_row(
                &name,
                relation.as_ref().map(|(_, relation)| *relation),
                &line,
            );
            found.push(SceneLine {
                line,
                phase,
                action: action_id.clone(),
                form: if relation.is_none() { action.form() } else { &Action::DIALOGUE_FORM },
                parent: relation,
                role: speech.role.clone(),
                delay: *action.delay(),
                repeats: speech.repeat.is_some(),
                row,
            });
        }
    }
    found
}

type Fields = Vec<(String, Value)>;

/// The fields that the file has for an item, except those in `without`.
fn fields_of(file: &ProjectFile, id: &str, without: &[&str]) -> Fields {
    let written = file.document().and_then(|own| Some(own.find(&Path::item(id))?.value()));
    let fields = written.iter().flat_map(Value::fields);
    fields.filter(|(name, _)| !without.contains(&name.as_str())).cloned().collect()
}

/// The fields that a line keeps when it moves. Its span, follow-ups and variants are left out.
fn movable_fields(file: &ProjectFile, line: &LineId) -> Fields {
    fields_of(file, line.as_str(), &[Action::THEN, Action::INSTEAD, Action::THROUGH])
}

pub fn role_names(file: &ProjectFile) -> Vec<String> {
    let cast = file.definition::<Scene>().into_iter().flat_map(|scene| &scene.cast);
    cast.map(|role| file.item_name(role.id.as_str())).collect()
}
