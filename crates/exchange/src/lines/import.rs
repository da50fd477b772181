//! Imports the rows of a sheet that has come back from a translator. No row removes a translation.

use std::collections::HashMap;
use std::fmt;

use greenroom_model::definitions::{Translated, Translation};
use greenroom_model::document::{Position, PositionCursor};
use greenroom_model::localizable::LocalizableText;
use greenroom_model::sheet::Sheet;
use greenroom_model::{Edit, Kind, ProblemCode, Project, Symbol, text};

use super::{LinesError, STALE, all_localizable_texts, decoding, stamp, translation};

/// The edits that a sheet would make, and what became of each row.
#[derive(Debug)]
pub struct Import {
    /// The edits. The list is empty if nothing changes.
    pub edits: Vec<Edit>,
    /// An outcome for each row that has a text or an unknown id.
    pub outcomes: Vec<RowOutcome>,
}

/// What the import did with one row of a sheet.
#[derive(Clone, Debug, PartialEq)]
pub struct RowOutcome {
    /// Where the row begins in the file.
    pub line: usize,
    pub id: String,
    pub status: RowStatus,
    pub remark: Option<String>,
}

/// Whether a row was imported, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowStatus {
    New,
    Changed,
    Unchanged,
    Unknown,
    /// An earlier row says the same.
    Duplicate,
    /// Rows with this id disagree, so none of them is imported.
    Conflicting,
    Refused,
}

struct ImportedRow {
    line: usize,
    id: String,
    translated: Translated,
    /// Whether the sheet has a status column, and does not mark this row as stale.
    is_marked_current: bool,
    /// Whether the row still has the text that it was exported with.
    is_untouched: bool,
}

pub fn import(bytes: &[u8], project: &Project, language: &str) -> Result<Import, LinesError> {
    let (known, localizable_texts) =
        (translation(project, language)?, all_localizable_texts(project)?);
    let rows = read(&decoding::decode(bytes, language)?)?;
    let by_id =
        HashMap::<_, _>::from_iter(localizable_texts.iter().rev().map(|own| (&*own.id, own)));
    let mut rows_by_id = HashMap::<&str, Vec<&ImportedRow>>::new();
    for row in rows.iter().filter(|row| !row.translated.text.is_empty()) {
        rows_by_id.entry(&row.id).or_default().push(row);
    }
    let (mut taken, mut outcomes) = (Vec::new(), Vec::new());
    for row in &rows {
        let localizable = by_id.get(&*row.id).copied().or_else(|| renamed(row, &localizable_texts));
        let same_id = rows_by_id.get(&*row.id).map_or(&[][..], Vec::as_slice);
        let conflicting =
            || same_id.iter().find(|other| other.translated.text != row.translated.text);
        let (status, remark) = match localizable {
            None if row.id.is_empty() => (RowStatus::Unknown, Some("it has no id".to_owned())),
            None => (RowStatus::Unknown, None),
            Some(_) if row.translated.text.is_empty() => continue,
            Some(_) if let Some(conflicting) = conflicting() => (
                RowStatus::Conflicting,
                Some(format!(
                    "line {} has a different text for this id, so neither is imported",
                    conflicting.line
                )),
            ),
            Some(_) if same_id[0].line != row.line => {
                (RowStatus::Duplicate, Some(format!("line {} says the same", same_id[0].line)))
            }
            Some(localizable) => {
                let old = known.and_then(|known| known.get(&localizable.id));
                let (status, new, remark) = decide(row, localizable, old, project, language);
                taken.extend(new.map(|new| (&*localizable.id, new)));
                (status, remark)
            }
        };
        outcomes.push(RowOutcome { line: row.line, id: row.id.clone(), status, remark });
    }
    let edit = (!taken.is_empty()).then(|| Translation::edit_rows(project, language, &taken));
    let edit = edit.transpose().map_err(|message| LinesError::Sheet { line: 1, message })?;
    Ok(Import { edits: Vec::from_iter(edit), outcomes })
}

fn read(text: &str) -> Result<Vec<ImportedRow>, LinesError> {
    let sheet = Sheet::read(text).map_err(|error| LinesError::Sheet {
        line: Position::of(text, error.span.start).line,
        message: error.message,
    })?;
    let columns = ["source", "text", "status", "stamp"].map(|name| sheet.header.column(name));
    let mut cursor = PositionCursor::new(text);
    let rows = sheet.rows.iter().filter_map(|row| {
        let (id, [source, text, status, mark]) =
            (sheet.id(row), columns.map(|at| sheet.cell_text(row, at)));
        let is_blank = (id.is_empty() && text.is_empty()) || id.eq_ignore_ascii_case("id");
        (!is_blank).then(|| ImportedRow {
            line: cursor.advance_to(row.span.start).line,
            id: id.to_owned(),
            is_marked_current: columns[2].is_some()
                && !source.is_empty()
                && !status.eq_ignore_ascii_case(STALE),
            is_untouched: mark == stamp(&text),
            translated: Translated { source, text },
        })
    });
    Ok(rows.collect())
}

/// Finds a display name whose owner has a new id. A name has no `key` to keep, so it is matched by
/// its kind and its text.
fn renamed<'a>(
    row: &ImportedRow,
    localizable_texts: &'a [LocalizableText],
) -> Option<&'a LocalizableText> {
    let kind = row.id.strip_suffix(".name")?.split_inclusive(':').next()?;
    let mut fitting = localizable_texts.iter().filter(|own| {
        own.is_name() && own.id.starts_with(kind) && own.text.as_str() == row.translated.source
    });
    fitting.next().filter(|_| fitting.next().is_none())
}

/// Returns the row's status, the translation to write, and a remark for the report.
fn decide(
    row: &ImportedRow,
    localizable: &LocalizableText,
    old: Option<&Translated>,
    project: &Project,
    language: &str,
) -> (RowStatus, Option<Translated>, Option<String>) {
    let mut new = with_present_names(&row.translated, localizable, project);
    if let Some(reason) = rejection_reason(&new.text, localizable, project) {
        return (RowStatus::Refused, None, Some(reason));
    }
    let faults = project.plural_faults(&new.text, language);
    let malformed = faults.iter().find(|fault| fault.code == ProblemCode::MalformedText);
    if let Some(fault) = malformed.filter(|_| !is_malformed(localizable, project, language)) {
        return (RowStatus::Refused, None, Some(fault.message.clone()));
    }
    if new.is_current_for(localizable) || is_lossy_copy(&new.source, localizable.text.as_str()) {
        new.source = localizable.text.to_string();
    }
    let status = match old {
        None => RowStatus::New,
        Some(old) if old.text == new.text => {
            let is_confirmed = row.is_marked_current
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
        Some(_) if row.is_untouched => {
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

fn rejection_reason(
    translation: &str,
    localizable: &LocalizableText,
    project: &Project,
) -> Option<String> {
    let is_unknown = |name: &&str| !project.declares(&Symbol::new(Kind::Variable, *name));
    let is_damaged = |test: fn(&str) -> bool| test(translation) && !test(localizable.text.as_str());
    if let Some(name) = text::variables(translation).into_iter().find(is_unknown) {
        Some(format!("there is no variable {{{name}}}"))
    } else if is_damaged(is_a_formula_error) {
        Some(format!("a spreadsheet took it for a formula and left {translation}; begin it with '"))
    } else {
        is_damaged(has_lost_letters)
            .then(|| "its letters were saved as question marks; save the sheet as UTF-8".to_owned())
    }
}

/// Whether a cell holds a formula error, such as `#NAME?` in any language, or `Err:509`.
fn is_a_formula_error(cell: &str) -> bool {
    let word = cell.strip_prefix('#').and_then(|rest| rest.strip_suffix(['?', '!']));
    word.is_some_and(|word| {
        word.len() < 12 && word.chars().all(|c| c.is_uppercase() || "¿¡/0".contains(c))
    }) || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// Whether a text has question marks where no language puts them: within a word, or several after a
/// space.
fn has_lost_letters(words: &str) -> bool {
    let letters = Vec::from_iter(format!(" {words}").chars());
    let is_lost = |&[before, mark, after]: &[char; 3]| {
        mark == '?'
            && ((before.is_alphabetic() && after.is_lowercase()) || (before == ' ' && after == '?'))
    };
    // A text with any letter beyond Windows-1252 was not saved in that encoding.
    letters.iter().all(|c| *c <= '\u{ff}' || !c.is_alphabetic())
        && letters.array_windows().any(is_lost)
}

/// Whether `saved` is `words` in an encoding that had question marks for some of its letters.
fn is_lossy_copy(saved: &str, words: &str) -> bool {
    let fits = |(saved, own): (char, char)| saved == own || (saved == '?' && !own.is_ascii());
    saved.chars().count() == words.chars().count() && saved.chars().zip(words.chars()).all(fits)
}

impl Import {
    pub fn count(&self, verdicts: &[RowStatus]) -> usize {
        self.outcomes.iter().filter(|outcome| verdicts.contains(&outcome.status)).count()
    }

    /// Whether some translation could not be imported, and somebody has to fix it.
    pub fn has_faults(&self) -> bool {
        self.count(&[RowStatus::Conflicting, RowStatus::Refused]) > 0
    }

    /// The rows that the report mentions.
    pub fn report(&self) -> impl Iterator<Item = &RowOutcome> {
        self.outcomes
            .iter()
            .filter(|row| row.status != RowStatus::Unchanged || row.remark.is_some())
    }

    pub fn summary(&self) -> String {
        if self.outcomes.is_empty() {
            return "No row has anything in the column `text`, which is where translations go."
                .to_owned();
        }
        use RowStatus::{Changed, Conflicting, Duplicate, New, Refused, Unchanged, Unknown};
        let groups: [&[RowStatus]; 6] =
            [&[New], &[Changed], &[Unchanged], &[Unknown], &[Duplicate, Conflicting], &[Refused]];
        groups.map(|group| format!("{} {}", self.count(group), group[0])).join(", ") + "."
    }
}

impl fmt::Display for RowStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::New => "new",
            Self::Changed => "changed",
            Self::Unchanged => "unchanged",
            Self::Unknown => "unknown",
            Self::Duplicate | Self::Conflicting => "duplicate",
            Self::Refused => "refused",
        })
    }
}

impl fmt::Display for RowOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = self.remark.as_ref().map(|remark| format!(": {remark}")).unwrap_or_default();
        let told = format!("Line {}: {} `{}`{remark}", self.line, self.status, self.id);
        f.write_str(&told.replace(char::is_control, " "))
    }
}
