//! Keeps the rows of variants and follow-ups with the line that they belong to.

use std::collections::HashMap;

use greenroom_model::ids::LineId;

use super::{Joins, ParsedRow, Row, SceneLine};

fn by_id(lines: &[SceneLine]) -> HashMap<&LineId, &SceneLine> {
    lines.iter().map(|own| (&own.line.id, own)).collect()
}

fn speaker<'a>(row: &'a str, names: &[String]) -> Option<&'a str> {
    ParsedRow::parse(row, names).map(|cue| cue.speaker)
}

/// Gives tied rows the speaker of their action's row, unless the user has given them another.
/// `given` has the speaker that each got last.
pub(super) fn follow_speakers(
    lines: &[SceneLine],
    rows: &mut [Row],
    names: &[String],
    given: &mut HashMap<LineId, String>,
) {
    let (lines, mut speakers) = (by_id(lines), HashMap::new());
    for row in rows {
        let Some(own) = row.id.as_ref().and_then(|id| lines.get(id)) else { continue };
        let (cue, was) = (ParsedRow::parse(&row.text, names), speaker(&own.row, names));
        let Some((_, tie)) = own.parent else {
            speakers.insert(&own.action, cue.map(|cue| cue.speaker).or(was).map(str::to_owned));
            continue;
        };
        let follows = |cue: &ParsedRow<'_>| {
            let last = given.get(&own.line.id).map(String::as_str);
            cue.tie() == Some(tie) && [was, last].contains(&Some(cue.speaker))
        };
        if let Some(cue) = cue.filter(follows).filter(|_| !row.origin.is_pasted)
            && let Some(Some(new)) = speakers.get(&own.action)
            && new != cue.speaker
        {
            row.text = row.text.replacen(cue.speaker, new, 1);
            given.insert(own.line.id.clone(), new.clone());
        }
    }
}

/// The rows in the order in which the scene has them, each with its position in the text. A row
/// that was put between a line and its tied rows comes after those.
pub(super) fn gathered(lines: &[SceneLine], rows: &[Row], names: &[String]) -> Vec<(usize, Row)> {
    let lines = by_id(lines);
    // The speaker and the rows of each action, after the rows that are above all actions.
    let mut groups = vec![(None::<&str>, Vec::<(usize, Row)>::new())];
    let (mut group_of, mut current) = (HashMap::<&LineId, usize>::new(), 0);
    for (position, row) in rows.iter().enumerate() {
        let own = row.id.as_ref().and_then(|id| lines.get(id).copied());
        let (own, cue) =
            (own.filter(|_| !row.text.trim().is_empty()), ParsedRow::parse(&row.text, names));
        let is_tied_to = |group: usize, cue: &ParsedRow<'_>| {
            cue.tie().is_some() && groups[group].0 == Some(cue.speaker)
        };
        let home = own.and_then(|own| {
            let (parent, tie) = own.parent.as_ref()?;
            let home = *group_of.get(parent)?;
            let stays = cue.as_ref().is_none_or(|cue| {
                let is_moved = row.origin.is_pasted && is_tied_to(current, cue);
                let is_as_it_was = speaker(&own.row, names) == Some(cue.speaker);
                cue.tie() == Some(*tie) && !is_moved && (is_as_it_was || is_tied_to(home, cue))
            });
            stays.then_some(home)
        });
        if let Some(home) = home {
            let between = groups[home + 1..].iter_mut().flat_map(|(_, rows)| rows);
            for (_, row) in between.filter(|(_, row)| row.origin.joins == Joins::Below) {
                row.origin.joins = Joins::Above;
            }
            current = home;
        } else if own.is_some_and(|own| own.parent.is_none())
            || cue.as_ref().is_some_and(|cue| !is_tied_to(current, cue))
        {
            current = groups.len();
            groups.push((cue.map(|cue| cue.speaker), Vec::new()));
        }
        group_of.extend(own.map(|own| (&own.line.id, current)));
        groups[current].1.push((position, row.clone()));
    }
    groups.into_iter().flat_map(|(_, rows)| rows).collect()
}
