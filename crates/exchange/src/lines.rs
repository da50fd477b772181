//! Exports the sheet for translators, and imports it again as their spreadsheet programs save it.

mod decoding;
mod import;

use std::collections::HashSet;

use greenroom_model::definitions::{Translation, TranslationStatus};
use greenroom_model::localizable::LocalizableText;
use greenroom_model::sheet::{Sheet, escape_formula};
use greenroom_model::{FileKind, Project};

pub use import::{Import, RowOutcome, RowStatus, import};

/// The byte order mark. Without it, Excel reads a file as Windows-1252.
pub const BOM: &str = "\u{feff}";

const COLUMNS: [&str; 9] =
    ["id", "speaker", "context", "notes", "source", "text", "status", "old source", "stamp"];
const STALE: &str = "stale";

/// Why a sheet cannot be written or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinesError {
    #[error("`{0}` is not a language code; use one like `de` or `pt-BR`")]
    Language(String),
    #[error("the lines are written in `{0}`; name the language that they are translated into")]
    OwnLanguage(String),
    #[error("this project spells that language `{0}`")]
    Spelling(String),
    #[error("{0} cannot be read; fix it first")]
    Broken(String),
    #[error("line {line}: {message}")]
    Sheet { line: usize, message: String },
}

/// The existing translation into a language, if there is one.
pub fn translation<'a>(
    project: &'a Project,
    language: &str,
) -> Result<Option<&'a Translation>, LinesError> {
    if let Some(file) = project.file_with_id(FileKind::Translation, language) {
        let broken = || LinesError::Broken(file.path().to_string());
        return file.definition::<Translation>().map(|own| Some(&**own)).ok_or_else(broken);
    }
    let mut sheets = project.files_of(FileKind::Translation);
    if let Some(file) = sheets.find(|file| file.id().eq_ignore_ascii_case(language)) {
        return Err(LinesError::Spelling(file.id().to_owned()));
    }
    if project.manifest().is_some_and(|manifest| manifest.language == language) {
        return Err(LinesError::OwnLanguage(language.to_owned()));
    }
    Translation::is_language(language)
        .then_some(None)
        .ok_or_else(|| LinesError::Language(language.to_owned()))
}

/// The language of some recordings, unless it is the one in which the lines are written.
pub fn dubbed_into<'a>(
    project: &Project,
    language: Option<&'a str>,
) -> Result<Option<&'a str>, LinesError> {
    match language.map(|code| translation(project, code)) {
        None | Some(Err(LinesError::OwnLanguage(_))) => Ok(None),
        Some(known) => known.map(|_| language),
    }
}

/// Writes the sheet. If a language is given, its existing translations are filled in.
pub fn export(project: &Project, language: Option<&str>) -> Result<String, LinesError> {
    let known = language.map(|language| translation(project, language)).transpose()?.flatten();
    let (localizable_texts, mut seen) = (all_localizable_texts(project)?, HashSet::new());
    let mut sheet = Sheet::format_row(&COLUMNS, b',') + "\r\n";
    for localizable in localizable_texts.iter().filter(|localizable| seen.insert(&localizable.id)) {
        let translated = known.and_then(|known| known.get(&localizable.id));
        let (status, old) =
            match known.map_or(TranslationStatus::Missing, |known| known.status_of(localizable)) {
                TranslationStatus::Missing => ("missing", None),
                TranslationStatus::Stale => (STALE, translated),
                TranslationStatus::Current => ("", None),
            };
        let cells = [
            &*localizable.id,
            localizable.speaker.as_ref().map_or("", |speaker| &speaker.name),
            &localizable.context,
            &notes(localizable),
            localizable.text.as_str(),
            translated.map_or("", |translated| &translated.text),
            status,
            old.map_or("", |old| &old.source),
            &translated.map(|translated| stamp(&translated.text)).unwrap_or_default(),
        ];
        sheet.extend([&*Sheet::format_row(&cells.map(escape_formula), b','), "\r\n"]);
    }
    Ok(sheet)
}

/// The texts that go to translators, among which are the quests' journal entries.
fn all_localizable_texts(project: &Project) -> Result<Vec<LocalizableText>, LinesError> {
    texts_if_readable(project, FileKind::with_lines().chain([FileKind::Quest]))
}

/// All the texts of a project. A broken file of one of these kinds is an error, since its texts
/// would silently be missing.
pub(crate) fn texts_if_readable(
    project: &Project,
    kinds: impl Iterator<Item = FileKind>,
) -> Result<Vec<LocalizableText>, LinesError> {
    let mut files = kinds.flat_map(|kind| project.files_of(kind));
    match files.find(|file| !file.is_decoded()) {
        Some(file) => Err(LinesError::Broken(file.path().to_string())),
        None => Ok(project.localizable_texts()),
    }
}

/// A hash that shows whether a row's text was changed while the sheet was out. The prefix keeps a
/// spreadsheet from reading it as a number.
fn stamp(text: &str) -> String {
    format!("t{}", crate::plan::digest(text.trim().bytes()))
}

fn notes(localizable: &LocalizableText) -> String {
    let manner = localizable.emotion.stage_direction().map(|manner| format!("({manner})"));
    let note = localizable.note.as_ref().map(ToString::to_string);
    Vec::from_iter(manner.into_iter().chain(note)).join(" ")
}
