//! Matches the rows of an edited text to the rows before the edit.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use similar::{Algorithm, DiffTag, TextDiff};

use super::tags::OPEN;
use super::{Origin, ParsedRow, Row, RowId, RowSyntax, SceneLine};

/// Rows that share less than this are different lines.
const MIN_SIMILARITY: f32 = 0.6;
/// With more pairs than this to compare, only identical rows are matched.
const MAX_PAIRS: usize = 10_000;

/// Returns the new rows with their ids, and the positions of the rows that are new or changed.
pub(super) fn match_rows(
    old: &[Row<RowId>],
    text: &str,
    remembered: &mut HashMap<String, RowId>,
) -> (Vec<Row<RowId>>, Vec<usize>) {
    let texts = Vec::from_iter(text.split('\n').map(|row| row.trim_end_matches('\r')));
    let old_texts = Vec::from_iter(old.iter().map(|row| row.text.as_str()));
    if old_texts.iter().map(|row| row.trim_start()).eq(texts.iter().map(|row| row.trim_start())) {
        let indented =
            old.iter().zip(texts).map(|(row, text)| Row { text: text.to_owned(), ..row.clone() });
        return (indented.collect(), Vec::new());
    }
    let row = |text: &&str| Row { id: None, text: (*text).to_owned(), origin: Origin::default() };
    let mut new = Vec::from_iter(texts.iter().map(row));
    let mut changed = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old_texts, &texts) {
        match operation.as_tag_tuple() {
            (DiffTag::Equal, from, to) => {
                from.zip(to).for_each(|(from, to)| new[to] = old[from].clone())
            }
            (_, from, to) => changed.push((from, to)),
        }
    }
    let gone = changed.iter().flat_map(|(from, _)| &old[from.clone()]).filter(|row| !is_blank(row));
    for (row, id) in gone.filter_map(|row| Some((row, row.id.as_ref()?))) {
        let known_by =
            [row.text.trim_start(), words(row)].into_iter().filter(|text| !text.is_empty());
        remembered.extend(known_by.map(|text| (text.to_owned(), id.clone())));
    }
    let mut taken: HashSet<_> =
        new.iter().filter(|row| !is_blank(row)).filter_map(|row| row.id.clone()).collect();
    // A row that is being typed in stays the line that it is, whatever it says on the way.
    let is_typing = matches!(&changed[..], [(from, to)] if from.len() == 1 && to.len() == 1 && !is_blank(&old[from.start]));
    for at in changed.iter().filter(|_| !is_typing).flat_map(|(_, to)| to.clone()) {
        let known =
            remembered.get(new[at].text.trim_start()).or_else(|| remembered.get(words(&new[at])));
        if let Some(id) = known.filter(|id| taken.insert((*id).clone())) {
            // The row that it was cut from may be left, empty.
            new.iter_mut().for_each(|row| _ = row.id.take_if(|own| own == id));
            new[at].id = Some(id.clone());
        }
    }
    let positions = changed.iter().flat_map(|(_, to)| to.clone()).collect();
    for (from, to) in changed {
        for (from, to) in likely_pairs(old, from, &new, to) {
            let free = old[from]
                .id
                .as_ref()
                .filter(|id| new[to].id.is_none() && taken.insert((*id).clone()));
            new[to].id = new[to].id.take().or(free.cloned());
            new[to].origin = old[from].origin.clone();
        }
    }
    (new, positions)
}

/// A row that is typed where a line was deleted is that line, with new words.
pub(super) fn match_retyped_rows(lines: &[SceneLine], rows: &[Row], names: &[String]) -> Vec<Row> {
    let positions = HashMap::<_, _>::from_iter(lines.iter().map(|own| &own.line.id).zip(0..));
    let position = |row: &Row| positions.get(row.id.as_ref()?).copied().filter(|_| !is_blank(row));
    let present = HashSet::<usize>::from_iter(rows.iter().filter_map(position));
    let (mut rows, mut next) = (rows.to_vec(), 0);
    for row in &mut rows {
        if let Some(position) = position(row) {
            next = position + 1;
        } else if let Some(parsed) =
            ParsedRow::parse(&row.text, names).filter(|_| !row.origin.is_pasted)
        {
            let mut deleted = (next..lines.len()).take_while(|at| !present.contains(at));
            let relation = |at: usize| lines[at].parent.as_ref().map(|(_, relation)| *relation);
            if let Some(at) = deleted.find(|at| relation(*at) == parsed.relation()) {
                (row.id, next) = (Some(lines[at].line.id.clone()), at + 1);
            }
        }
    }
    rows
}

fn words(row: &Row<RowId>) -> &str {
    let start = match RowSyntax::of(&row.text, &[]) {
        RowSyntax::Line(parsed) => parsed.separator.end,
        RowSyntax::Option(_) | RowSyntax::Label(_) | RowSyntax::Tags(_) | RowSyntax::Note => 0,
    };
    // The tags of a line or an option are no part of its words.
    let words = row.text[start..].trim();
    words.split(OPEN).next().filter(|words| !words.is_empty()).unwrap_or(words).trim_end()
}

fn is_blank<Id>(row: &Row<Id>) -> bool {
    row.text.trim().is_empty()
}

/// Pairs of an old row and a new row that look alike, with the most alike first.
fn likely_pairs(
    old: &[Row<RowId>],
    from: Range<usize>,
    new: &[Row<RowId>],
    to: Range<usize>,
) -> Vec<(usize, usize)> {
    match from.len() * to.len() {
        1 => return vec![(from.start, to.start)],
        pairs if pairs > MAX_PAIRS => return Vec::new(),
        _ => {}
    }
    let pairs = from.flat_map(|from| to.clone().map(move |to| (from, to)));
    let mut rated =
        Vec::from_iter(pairs.map(|(from, to)| (similarity(&old[from], &new[to]), from, to)));
    rated.retain(|(similarity, ..)| *similarity >= MIN_SIMILARITY);
    rated.sort_by(|one, other| other.0.total_cmp(&one.0));
    rated.into_iter().map(|(_, from, to)| (from, to)).collect()
}

fn similarity(old: &Row<RowId>, new: &Row<RowId>) -> f32 {
    let (old_text, new_text) = (old.text.trim_start(), new.text.trim_start());
    if is_blank(old) || is_blank(new) {
        0.0
    } else if old_text.starts_with(new_text) || new_text.starts_with(old_text) {
        // The row was split in two, or joined to the next.
        1.0
    } else {
        TextDiff::from_chars(words(old), words(new)).ratio()
    }
}
