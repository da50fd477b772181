//! Decides for each row whether its line stays, moves or is inserted.

use std::collections::{HashMap, HashSet};

use greenroom_model::ids::LineId;
use similar::{Algorithm, DiffTag};

use super::row_syntax::ParsedRow;
use super::{Row, SceneLine};

/// What has to happen to a row's line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Stays,
    /// The line is an action, and moves with its variants and follow-ups.
    Moves,
    /// The line is new, or has left its parent.
    Inserted,
}

/// A row's existing line, its parsed text and its placement.
pub(super) struct Entry<'a> {
    pub line: Option<&'a SceneLine>,
    pub parsed: Option<ParsedRow<'a>>,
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
    // The current action's speaker, its lines that are still in place, and the index of the last.
    let (mut speaker, mut family, mut last) = ("", HashSet::new(), 0);
    let entry = |row: &'a Row| {
        let (line, parsed) = (found(row), ParsedRow::parse(&row.text, names));
        let keeps_its_parent = |own: &SceneLine, relation| {
            let was = ParsedRow::parse(&own.row, names).map(|parsed| parsed.speaker.to_owned());
            parsed.as_ref().is_none_or(|parsed| {
                parsed.relation() == Some(relation)
                    && (parsed.speaker == speaker || was.as_deref() == Some(parsed.speaker))
            })
        };
        let placement = match line.map(|(at, own)| (at, own, &own.parent)) {
            Some((_, own, None)) if unmoved.contains(&own.line.id) => Placement::Stays,
            Some((.., None)) => Placement::Moves,
            Some((at, own, Some((parent, relation))))
                if at > last && family.contains(parent) && keeps_its_parent(own, *relation) =>
            {
                Placement::Stays
            }
            _ => Placement::Inserted,
        };
        let is_an_action = match placement {
            Placement::Inserted => parsed
                .as_ref()
                .is_some_and(|parsed| parsed.relation().is_none() || parsed.speaker != speaker),
            _ => line.is_some_and(|(_, own)| own.parent.is_none()),
        };
        if is_an_action {
            speaker = parsed.as_ref().map_or("", |parsed| parsed.speaker);
            family.clear();
        }
        if let Some((at, own)) = line.filter(|_| placement != Placement::Inserted) {
            family.insert(&own.line.id);
            last = at;
        }
        Entry { line: line.map(|(_, own)| own), parsed, placement }
    };
    rows.iter().map(entry).collect()
}

/// The largest set of actions that are in the same order as before.
fn unmoved(before: &[SceneLine], after: &[&SceneLine]) -> HashSet<LineId> {
    let action = |own: &SceneLine| own.parent.is_none().then(|| own.line.id.clone());
    let before = Vec::from_iter(before.iter().filter_map(action));
    let after = Vec::from_iter(after.iter().copied().filter_map(action));
    let same = similar::capture_diff_slices(Algorithm::Myers, &before, &after).into_iter();
    same.filter(|run| run.tag() == DiffTag::Equal)
        .flat_map(|run| before[run.old_range()].to_vec())
        .collect()
}
