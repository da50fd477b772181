//! Which lines are still where their rows are.

use std::collections::{HashMap, HashSet};

use greenroom_model::ids::LineId;
use similar::{Algorithm, DiffTag};

use super::cue::ParsedRow;
use super::{Row, SceneLine};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Stays,
    /// An action, which takes along its variants and follow-ups.
    Moves,
    /// It is new, or has left the line that it belonged to.
    Arrives,
}

/// What is known of a row.
pub(super) struct Entry<'a> {
    pub line: Option<&'a SceneLine>,
    pub cue: Option<ParsedRow<'a>>,
    pub placement: Placement,
}

pub(super) fn placements<'a>(
    lines: &'a [SceneLine],
    rows: &'a [Row],
    names: &[String],
) -> Vec<Entry<'a>> {
    let by_id = HashMap::<_, _>::from_iter(
        lines.iter().enumerate().map(|(at, own)| (&own.line.id, (at, own))),
    );
    let found =
        |row: &Row| by_id.get(row.id.as_ref()?).copied().filter(|_| !row.text.trim().is_empty());
    let unmoved =
        unmoved(lines, &Vec::from_iter(rows.iter().filter_map(found).map(|(_, own)| own)));
    // Of the rows since the last action: its speaker, those still in place, and the last of them.
    let (mut speaker, mut family, mut last) = ("", HashSet::new(), 0);
    let entry = |row: &'a Row| {
        let (line, cue) = (found(row), ParsedRow::parse(&row.text, names));
        let keeps_its_tie = |own: &SceneLine, tie| {
            let was = ParsedRow::parse(&own.row, names).map(|cue| cue.speaker.to_owned());
            cue.as_ref().is_none_or(|cue| {
                cue.tie() == Some(tie)
                    && (cue.speaker == speaker || was.as_deref() == Some(cue.speaker))
            })
        };
        let placement = match line.map(|(at, own)| (at, own, &own.parent)) {
            Some((_, own, None)) if unmoved.contains(&own.line.id) => Placement::Stays,
            Some((.., None)) => Placement::Moves,
            Some((at, own, Some((parent, tie))))
                if at > last && family.contains(parent) && keeps_its_tie(own, *tie) =>
            {
                Placement::Stays
            }
            _ => Placement::Arrives,
        };
        let is_an_action = match placement {
            Placement::Arrives => {
                cue.as_ref().is_some_and(|cue| cue.tie().is_none() || cue.speaker != speaker)
            }
            _ => line.is_some_and(|(_, own)| own.parent.is_none()),
        };
        if is_an_action {
            speaker = cue.as_ref().map_or("", |cue| cue.speaker);
            family.clear();
        }
        if let Some((at, own)) = line.filter(|_| placement != Placement::Arrives) {
            family.insert(&own.line.id);
            last = at;
        }
        Entry { line: line.map(|(_, own)| own), cue, placement }
    };
    rows.iter().map(entry).collect()
}

/// The most actions that are in the same order as before.
fn unmoved(before: &[SceneLine], after: &[&SceneLine]) -> HashSet<LineId> {
    let action = |own: &SceneLine| own.parent.is_none().then(|| own.line.id.clone());
    let before = Vec::from_iter(before.iter().filter_map(action));
    let after = Vec::from_iter(after.iter().copied().filter_map(action));
    let same = similar::capture_diff_slices(Algorithm::Myers, &before, &after).into_iter();
    same.filter(|run| run.tag() == DiffTag::Equal)
        .flat_map(|run| before[run.old_range()].to_vec())
        .collect()
}
