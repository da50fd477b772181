//! Finds the line that each row of a sheet translates.

use std::collections::HashMap;

use greenroom_model::Project;
use greenroom_model::definitions::Translation;
use greenroom_model::localizable::LocalizableText;
use greenroom_model::sheet::unescape_formula;
use greenroom_model::text::{counted, is_same_language, language_fallbacks};

use super::reading::{Origin, SheetRow};
use super::{LinesError, RowPlace, damage, yarn};

/// A row of a sheet, with the line that it translates.
pub(super) struct MatchedRow<'a> {
    pub row: SheetRow,
    pub line: Option<&'a LocalizableText>,
    pub remarks: Vec<String>,
    /// Why the row's text cannot be imported.
    pub refusal: Option<String>,
}

impl MatchedRow<'_> {
    pub fn has_text(&self) -> bool {
        !self.row.text.text.is_empty()
    }
}

/// Leaves out the rows that a column `language` gives to another language, and returns a note of
/// that. A sheet that names only the original language was translated without changing the column.
pub(super) fn keep_only_language(
    rows: &mut Vec<SheetRow>,
    project: &Project,
    language: &str,
) -> Result<Option<String>, LinesError> {
    let is_named = |code: &&str| rows.iter().any(|row| is_same_language(&row.language, code));
    let related = || {
        let mut codes = rows.iter().map(|row| row.language.as_str());
        codes.find(|code| is_same_language(base(code), base(language)))
    };
    if let Some(code) = language_fallbacks(language).find(is_named).or_else(related) {
        let (code, before) = (code.to_owned(), rows.len());
        rows.retain(|row| !is_code(&row.language) || is_same_language(&row.language, &code));
        let others = before - rows.len();
        let note = || format!("Left out, as not in `{code}`: {}.", counted(others, "row"));
        return Ok((others > 0).then(note));
    }
    let original = project.manifest().map_or("", |manifest| base(&manifest.language));
    let mut codes = rows.iter().map(|row| row.language.as_str()).filter(|code| is_code(code));
    match codes.clone().find(|code| !is_same_language(base(code), original)) {
        Some(code) => Err(LinesError::File(format!(
            "the column `language` says that this sheet is in `{code}`, not in `{language}`"
        ))),
        None => Ok(codes.next().map(|code| {
            format!("The column `language` says `{code}`. Check that the texts are translated.")
        })),
    }
}

/// Whether a cell holds a language's code. A sheet may also say "French", or nothing.
fn is_code(cell: &str) -> bool {
    Translation::is_language(cell) && base(cell).len() <= 3
}

/// The `pt` of `pt-BR`.
fn base(code: &str) -> &str {
    language_fallbacks(code).last().unwrap_or_default()
}

/// Finds each row's line, and makes the row's text into what the translator meant.
pub(super) fn match_rows<'a>(
    rows: Vec<SheetRow>,
    texts: &'a [LocalizableText],
    by_id: &HashMap<&str, &'a LocalizableText>,
    is_unicode: bool,
) -> Vec<MatchedRow<'a>> {
    // A name has no `key` to keep when its owner gets a new id, so it is also found by its text.
    let mut names = HashMap::<_, Vec<_>>::new();
    for name in texts.iter().filter(|own| own.is_name()) {
        names.entry((kind_of_name(&name.id), name.text.as_str())).or_default().push(name);
    }
    let find = |row: &SheetRow| {
        let in_yarn = || match row.id.strip_prefix(yarn::ID_PREFIX) {
            Some(bare) => by_id.get(bare),
            None => by_id.get(&*format!("{}{}", yarn::ID_PREFIX, row.id)),
        };
        let renamed = || match names.get(&(kind_of_name(&row.id), row.source.as_str()))?[..] {
            [only] => Some(only),
            _ => None,
        };
        by_id.get(unescape_formula(&row.id)).or_else(in_yarn).copied().or_else(renamed)
    };
    let matched = |row: SheetRow| {
        let mut own = MatchedRow { line: find(&row), row, remarks: Vec::new(), refusal: None };
        if let Some(line) = own.line {
            own.refusal = tidy(&mut own.row, line, is_unicode, &mut own.remarks).err();
        }
        own
    };
    rows.into_iter().map(matched).collect()
}

/// The `actor` of `actor:osk.name`.
fn kind_of_name(id: &str) -> Option<&str> {
    Some(id.strip_suffix(".name")?.split_once(':')?.0)
}

fn tidy(
    row: &mut SheetRow,
    line: &LocalizableText,
    is_unicode: bool,
    remarks: &mut Vec<String>,
) -> Result<(), String> {
    let source = line.text.as_str();
    // A workbook that was made from a CSV file still has the apostrophes that guard formulas.
    if matches!(row.place, RowPlace::Worksheet(..)) && unescape_formula(source) == source {
        row.source = unescape_formula(&row.source).to_owned();
        if !row.is_untouched() {
            row.text.text = unescape_formula(&row.text.text).to_owned();
        }
    }
    // A workbook does not show whether spaces around a text are meant, so the line decides.
    if matches!(row.place, RowPlace::Worksheet(..))
        && source == source.trim()
        && !row.is_untouched()
    {
        row.text.text = row.text.text.trim().to_owned();
    }
    if !row.is_untouched() {
        damage::of(&row.text, source, is_unicode).map_or(Ok(()), Err)?;
    }
    remarks.extend(damage::caveat(&row.text, source, is_unicode).map(str::to_owned));
    if row.origin == Origin::Yarn {
        if let Some(rest) = row.text.text.strip_prefix(yarn::OUTDATED) {
            row.text.text = rest.trim_start().to_owned();
            remarks.push("Yarn Spinner marked it as needing an update".to_owned());
        }
        row.text.text = yarn::convert(&row.text.text, source, remarks)?;
    }
    Ok(())
}
