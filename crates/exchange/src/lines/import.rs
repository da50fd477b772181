//! Imports the rows of a sheet that has come back from a translator. No row removes a translation.

use std::collections::HashMap;

use greenroom_model::definitions::{Translated, Translation};
use greenroom_model::localizable::LocalizableText;
use greenroom_model::{Kind, ProblemCode, Project, Symbol, text};

use super::matching::{MatchedRow, keep_only_language, match_rows};
use super::reading::{self, Contents, SheetRow};
use super::{Import, LinesError, RowOutcome, RowStatus, SheetEncoding};
use super::{all_localizable_texts, damage, speakers, translation};

/// How many texts the report shows for an older encoding, and how much of each.
const SAMPLES: usize = 3;
const SAMPLE_CHARACTERS: usize = 120;

/// Imports a workbook, or a CSV file in the encoding that it seems to have.
pub fn import(bytes: &[u8], project: &Project, language: &str) -> Result<Import, LinesError> {
    import_as(bytes, None, project, language)
}

/// Imports a sheet. `encoding` overrides the guess for a CSV file.
pub fn import_as(
    bytes: &[u8],
    encoding: Option<SheetEncoding>,
    project: &Project,
    language: &str,
) -> Result<Import, LinesError> {
    let (known, texts) = (translation(project, language)?, all_localizable_texts(project)?);
    let localization = project.localization(language);
    let Contents { mut rows, decoding, mut notes, is_unicode } =
        reading::read(bytes, encoding, language)?;
    notes.extend(keep_only_language(&mut rows, project, language)?);
    let samples = rows.iter().map(|row| &row.text.text).filter(|text| !text.is_ascii());
    let samples = samples.take(SAMPLES).map(|text| sample(text)).collect();

    let by_id = HashMap::from_iter(texts.iter().rev().map(|own| (&*own.id, own)));
    let mut rows = match_rows(rows, &texts, &by_id, is_unicode);
    if let Some(guessed) = decoding.as_ref().filter(|own| own.is_guess) {
        check_guess(&rows, guessed.encoding)?;
    }
    notes.extend(speakers::remove_names(&mut rows, &by_id, project, &localization));
    let rivals = rivals(&rows);
    let (mut taken, mut outcomes) = (Vec::new(), Vec::new());
    for (position, matched @ MatchedRow { row, .. }) in rows.iter().enumerate() {
        let (status, remark) = match matched.line {
            None if row.id.is_empty() => (RowStatus::Unknown, Some("it has no id".to_owned())),
            None => (RowStatus::Unknown, None),
            Some(_) if !matched.has_text() => continue,
            Some(line) if let Some(clash) = clash(position, rivals[&*line.id], &rows) => clash,
            Some(_) if matched.refusal.is_some() => (RowStatus::Refused, matched.refusal.clone()),
            Some(line) => {
                // A text that was exported from a more general language stays in that language.
                let inherited = || localization.get(&line.id).filter(|_| row.is_untouched());
                let old = known.and_then(|known| known.get(&line.id));
                let old = old.or_else(|| Some(inherited()?.0));
                // What an earlier import misread is no correction, and must not be kept as one.
                let is_misread = |old: &&Translated| {
                    old.text != row.text.text
                        && decoding
                            .as_ref()
                            .is_some_and(|it| it.is_misread_as(&row.text.text, &old.text))
                };
                let old = old.filter(|old| !is_misread(old));
                let (status, new, remark) = decide(row, line, old, project, language);
                let remarks = matched.remarks.iter().filter(|_| new.is_some()).cloned();
                let remark = remarks.chain(remark).reduce(|one, other| format!("{one}; {other}"));
                taken.extend(new.map(|new| (&*line.id, new)));
                (status, remark)
            }
        };
        outcomes.push(RowOutcome { place: row.place.clone(), id: row.id.clone(), status, remark });
    }
    let edit = (!taken.is_empty()).then(|| Translation::edit_rows(project, language, &taken));
    let edits = Vec::from_iter(edit.transpose().map_err(LinesError::File)?);
    Ok(Import { edits, outcomes, decoding, samples, notes })
}

/// Refuses a guessed encoding in which a row's `source` is its line with the wrong letters.
fn check_guess(rows: &[MatchedRow<'_>], encoding: SheetEncoding) -> Result<(), LinesError> {
    let mut known = rows.iter().filter_map(|own| Some((&own.row, own.line?.text.as_str())));
    let misread = known.find(|(row, line)| damage::is_misread_copy(&row.source, line));
    misread.map_or(Ok(()), |(row, line)| {
        let (read, line) = (sample(&row.source), sample(line));
        Err(LinesError::WrongGuess { place: row.place.clone(), encoding, read, line })
    })
}

fn sample(text: &str) -> String {
    text.replace('\n', " ").chars().take(SAMPLE_CHARACTERS).collect()
}

/// The positions of the first row with a text for a line, and of the first with another text.
type Rivals = (usize, Option<usize>);

fn rivals<'a>(rows: &[MatchedRow<'a>]) -> HashMap<&'a str, Rivals> {
    let mut rivals = HashMap::<&str, Rivals>::new();
    for (position, own) in rows.iter().enumerate().filter(|(_, own)| own.has_text()) {
        let Some(line) = own.line else { continue };
        let (first, other) = rivals.entry(&line.id).or_insert((position, None));
        if rows[*first].row.text.text != own.row.text.text {
            other.get_or_insert(position);
        }
    }
    rivals
}

/// The outcome of a row that repeats or contradicts another.
fn clash(
    position: usize,
    (first, other): Rivals,
    rows: &[MatchedRow<'_>],
) -> Option<(RowStatus, Option<String>)> {
    let [own, first_row] = [position, first].map(|at| &rows[at].row);
    let Some(other) = other else {
        let remark = format!("{} says the same", first_row.place);
        return (position != first).then_some((RowStatus::Duplicate, Some(remark)));
    };
    let rival = if own.text.text == first_row.text.text { &rows[other].row } else { first_row };
    let remark =
        format!("{} has a different text for this id, so neither is imported", rival.place);
    Some((RowStatus::Conflicting, Some(remark)))
}

/// Returns the row's status, the translation to write, and a remark for the report.
fn decide(
    row: &SheetRow,
    localizable: &LocalizableText,
    old: Option<&Translated>,
    project: &Project,
    language: &str,
) -> (RowStatus, Option<Translated>, Option<String>) {
    let written = Translated { source: row.source.clone(), text: row.text.text.clone() };
    let mut new = with_present_names(&written, localizable, project);
    let is_unknown = |name: &&str| !project.declares(&Symbol::new(Kind::Variable, *name));
    if let Some(name) = text::variables(&new.text).into_iter().find(is_unknown) {
        return (RowStatus::Refused, None, Some(format!("there is no variable {{{name}}}")));
    }
    let faults = project.plural_faults(&new.text, language);
    let malformed = faults.iter().find(|fault| fault.code == ProblemCode::MalformedText);
    if let Some(fault) = malformed.filter(|_| !is_malformed(localizable, project, language)) {
        return (RowStatus::Refused, None, Some(fault.message.clone()));
    }
    if new.is_current_for(localizable)
        || damage::is_lossy_copy(&new.source, localizable.text.as_str())
    {
        new.source = localizable.text.to_string();
    }
    let status = match old {
        None => RowStatus::New,
        Some(old) if old.text == new.text => {
            let is_confirmed = row.is_marked_current()
                && new.is_current_for(localizable)
                && !old.is_current_for(localizable);
            if !is_confirmed {
                return (RowStatus::Unchanged, None, None);
            }
            RowStatus::Changed
        }
        Some(old)
            if !new.is_current_for(localizable)
                && old.is_current_for(localizable)
                && !old.source.is_empty() =>
        {
            let reason =
                "it translates an older version of the line, so the current translation is kept";
            return (RowStatus::Unchanged, None, Some(reason.to_owned()));
        }
        Some(_) if row.is_untouched() => {
            let reason = "the translation was corrected in the project after the sheet was exported, so the correction is kept";
            return (RowStatus::Unchanged, None, Some(reason.to_owned()));
        }
        Some(_) => RowStatus::Changed,
    };
    let remark = match localizable.variable_lost_in(&new.text) {
        _ if !new.is_current_for(localizable) => Some(
            "the line has changed since the sheet was exported, so the translation is stale"
                .to_owned(),
        ),
        lost => lost.map(|name| format!("it lacks {{{name}}}")),
    };
    let replaced =
        old.filter(|old| old.text != new.text).map(|old| format!("it was “{}”", old.text));
    let remarks = remark.into_iter().chain(faults.into_iter().map(|fault| fault.message));
    let remark = remarks.chain(replaced).reduce(|first, second| format!("{first}; {second}"));
    (status, Some(new), remark)
}

/// Whether the line itself has a plural or a selection that is wrongly written. A translator may
/// then copy the mistake.
fn is_malformed(localizable: &LocalizableText, project: &Project, language: &str) -> bool {
    let faults = project.plural_faults(localizable.text.as_str(), language);
    faults.iter().any(|fault| fault.code == ProblemCode::MalformedText)
}

/// Follows a variable whose id has changed while the sheet was out.
fn with_present_names(
    row: &Translated,
    localizable: &LocalizableText,
    project: &Project,
) -> Translated {
    let [then, now] = [&row.source, localizable.text.as_str()].map(text::variables);
    let (mut row, gone) = (row.clone(), Vec::from_iter(then.difference(&now)));
    if let ([old], [new]) = (&gone[..], &Vec::from_iter(now.difference(&then))[..])
        && !project.declares(&Symbol::new(Kind::Variable, **old))
    {
        let renamed = |words: &str| {
            let mut uses = Vec::from_iter(text::variable_uses(words).filter(|own| own.0 == **old));
            uses.sort_by_key(|(_, span)| *span);
            let mut renamed = words.to_owned();
            uses.iter().rev().for_each(|(_, span)| renamed.replace_range(span.range(), new));
            renamed
        };
        row = Translated { source: renamed(&row.source), text: renamed(&row.text) };
    }
    row
}
