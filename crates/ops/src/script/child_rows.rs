//! Keeps child rows, which are variants and follow-ups, with their parent line.

use std::collections::HashMap;

use greenroom_model::ids::LineId;

use super::{Neighbour, ParsedRow, Row, SceneLine};

fn by_id(lines: &[SceneLine]) -> HashMap<&LineId, &SceneLine> {
    lines.iter().map(|own| (&own.line.id, own)).collect()
}

fn speaker<'a>(row: &'a str, names: &[String]) -> Option<&'a str> {
    ParsedRow::parse(row, names).map(|parsed| parsed.speaker)
}

/// Gives child rows the speaker of their action's row, unless the user typed another. `given` holds
/// the speaker that each row was last given.
pub(super) fn follow_speakers(
    lines: &[SceneLine],
    rows: &mut [Row],
    names: &[String],
    given: &mut HashMap<LineId, String>,
) {
    let (lines, mut speakers) = (by_id(lines), HashMap::new());
    for row in rows {
        let Some(own) = row.id.as_ref().and_then(|id| lines.get(id)) else { continue };
        let (parsed, was) = (ParsedRow::parse(&row.text, names), speaker(&own.row, names));
        let Some((_, relation)) = own.parent else {
            speakers.insert(
                &own.action,
                parsed.map(|parsed| parsed.speaker).or(was).map(str::to_owned),
            );
            continue;
        };
        let follows = |parsed: &ParsedRow<'_>| {
            let last = given.get(&own.line.id).map(String::as_str);
            parsed.relation() == Some(relation) && [was, last].contains(&Some(parsed.speaker))
        };
        if let Some(parsed) = parsed.filter(follows).filter(|_| !row.origin.is_pasted)
            && let Some(Some(new)) = speakers.get(&own.action)
            && new != parsed.speaker
        {
            row.text = row.text.replacen(parsed.speaker, new, 1);
            given.insert(own.line.id.clone(), new.clone());
        }
    }
}

/// The rows in the scene's order, each with its position in the text. A row that was typed between
/// a line and its child rows comes after them.
pub(super) fn in_scene_order(
    lines: &[SceneLine],
    rows: &[Row],
    names: &[String],
) -> Vec<(usize, Row)> {
    let lines = by_id(lines);
    // The speaker and the rows of each action, after the rows that are above all actions.
    let mut groups = vec![(None::<&str>, Vec::<(usize, Row)>::new())];
    let (mut group_of, mut current) = (HashMap::<&LineId, usize>::new(), 0);
    for (position, row) in rows.iter().enumerate() {
        let own = row.id.as_ref().and_then(|id| lines.get(id).copied());
        let (own, parsed) =
            (own.filter(|_| !row.text.trim().is_empty()), ParsedRow::parse(&row.text, names));
        let is_child_of = |group: usize, parsed: &ParsedRow<'_>| {
            parsed.relation().is_some() && groups[group].0 == Some(parsed.speaker)
        };
        let home = own.and_then(|own| {
            let (parent, relation) = own.parent.as_ref()?;
            let home = *group_of.get(parent)?;
            let stays = parsed.as_ref().is_none_or(|parsed| {
                let is_moved = row.origin.is_pasted && is_child_of(current, parsed);
                let is_as_it_was = speaker(&own.row, names) == Some(parsed.speaker);
                parsed.relation() == Some(*relation)
                    && !is_moved
                    && (is_as_it_was || is_child_of(home, parsed))
            });
            stays.then_some(home)
        });
        if let Some(home) = home {
            let between = groups[home + 1..].iter_mut().flat_map(|(_, rows)| rows);
            for (_, row) in between.filter(|(_, row)| row.origin.joins == Neighbour::Below) {
                row.origin.joins = Neighbour::ActionAbove;
            }
            current = home;
        } else if own.is_some_and(|own| own.parent.is_none())
            || parsed.as_ref().is_some_and(|parsed| !is_child_of(current, parsed))
        {
            current = groups.len();
            groups.push((parsed.map(|parsed| parsed.speaker), Vec::new()));
        }
        group_of.extend(own.map(|own| (&own.line.id, current)));
        groups[current].1.push((position, row.clone()));
    }
    groups.into_iter().flat_map(|(_, rows)| rows).collect()
}
