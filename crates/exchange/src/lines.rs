//! Exports the sheet for translators, and imports it again as their spreadsheet programs save it.

mod damage;
mod encoding;
mod import;
mod matching;
mod other_formats;
mod outcome;
mod reading;
mod speakers;
mod workbook;
mod yarn;

use std::collections::HashSet;
use std::path::Path;

use greenroom_model::definitions::{Translation, TranslationStatus};
use greenroom_model::localizable::LocalizableText;
use greenroom_model::sheet::{Sheet, escape_formula};
use greenroom_model::text::is_same_language;
use greenroom_model::{FileKind, Project};

pub use encoding::{Decoding, SheetEncoding};
pub use import::{import, import_as};
pub use outcome::{Import, RowOutcome, RowStatus};
pub use reading::RowPlace;
pub use yarn::ID_PREFIX as YARN_ID_PREFIX;

/// The byte order mark. Without it, Excel reads a file as Windows-1252.
const BOM: &str = "\u{feff}";

const COLUMNS: [&str; 9] =
    ["id", "speaker", "context", "notes", "source", "text", "status", "old source", "stamp"];
const STALE: &str = "stale";

/// A cell for each of [`COLUMNS`].
type ExportedRow = [String; COLUMNS.len()];

/// Why a sheet cannot be written or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinesError {
    #[error("`{0}` is not a language code; use one like `de` or `pt-BR`")]
    Language(String),
    #[error("the lines are written in `{0}`; name the language that they are translated into")]
    OwnLanguage(String),
    #[error("`{0}` is no known encoding; use one like `utf-8`, `windows-1252` or `macintosh`")]
    Encoding(String),
    #[error("a sheet cannot be written as .{0}; name a file that ends in .xlsx or .csv")]
    Extension(String),
    #[error("{0} cannot be read; fix it first")]
    Broken(String),
    #[error("line {line}: {message}")]
    Sheet { line: usize, message: String },
    /// The sheet's own `source` column shows that its encoding was guessed wrongly.
    #[error(
        "{place}: read as {encoding}, the source is “{read}”, but the line is “{line}”, so the sheet has another encoding"
    )]
    WrongGuess { place: RowPlace, encoding: SheetEncoding, read: String, line: String },
    /// Something is wrong with the file as a whole.
    #[error("{0}")]
    File(String),
}

/// The existing translation into a language, if there is one.
pub fn translation<'a>(
    project: &'a Project,
    language: &str,
) -> Result<Option<&'a Translation>, LinesError> {
    let exact = project.file_with_id(FileKind::Translation, language);
    if exact.is_none() && project.is_written_in(language) {
        return Err(LinesError::OwnLanguage(language.to_owned()));
    } else if let Some(file) = project.translation_file(language) {
        let broken = || LinesError::Broken(file.path().to_string());
        return file.definition::<Translation>().map(|own| Some(&**own)).ok_or_else(broken);
    }
    Translation::is_language(language)
        .then_some(None)
        .ok_or_else(|| LinesError::Language(language.to_owned()))
}

/// The language of some recordings, as the project spells it. `None` stands for the language in
/// which the lines are written.
pub fn dubbed_into<'a>(
    project: &'a Project,
    language: Option<&'a str>,
) -> Result<Option<&'a str>, LinesError> {
    let Some(code) = language else { return Ok(None) };
    match translation(project, code) {
        Err(LinesError::OwnLanguage(_)) => return Ok(None),
        known => known?,
    };
    // A folder that is there comes first, so that a new recording replaces the one that plays.
    let spelling = project.translation_file(code).map_or(code, |file| file.id());
    let folders = project.localization(spelling).dub_folders();
    Ok(folders.into_iter().find(|folder| is_same_language(folder, code)).or(Some(spelling)))
}

/// Writes the sheet as CSV. If a language is given, its existing translations are filled in.
pub fn export(project: &Project, language: Option<&str>) -> Result<String, LinesError> {
    let mut sheet = Sheet::format_row(&COLUMNS, b',') + "\r\n";
    for row in exported_rows(project, language)? {
        let cells = row.each_ref().map(|cell| escape_formula(cell));
        sheet.extend([&*Sheet::format_row(&cells, b','), "\r\n"]);
    }
    Ok(sheet)
}

/// The bytes of the sheet for a file with this name: a workbook for `.xlsx`, and otherwise CSV.
pub fn export_file(
    project: &Project,
    language: Option<&str>,
    path: &Path,
) -> Result<Vec<u8>, LinesError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match &*extension {
        "xlsx" => workbook::write(&exported_rows(project, language)?),
        "xls" | "xlsb" | "xlsm" | "ods" | "numbers" | "po" | "pot" | "srt" | "vtt" | "xlf"
        | "xliff" => Err(LinesError::Extension(extension)),
        _ => Ok(format!("{BOM}{}", export(project, language)?).into_bytes()),
    }
}

fn exported_rows(
    project: &Project,
    language: Option<&str>,
) -> Result<Vec<ExportedRow>, LinesError> {
    language.map(|language| translation(project, language)).transpose()?;
    let known = language.map(|language| project.localization(language));
    let (localizable_texts, mut seen) = (all_localizable_texts(project)?, HashSet::new());
    let row = |localizable: &LocalizableText| {
        let translated = known.as_ref().and_then(|known| Some(known.get(&localizable.id)?.0));
        let (status, old) = match TranslationStatus::of(translated, localizable) {
            TranslationStatus::Missing => ("missing", None),
            TranslationStatus::Stale => (STALE, translated),
            TranslationStatus::Current => ("", None),
        };
        [
            &*localizable.id,
            localizable.speaker.as_ref().map_or("", |speaker| &speaker.name),
            &localizable.context,
            &notes(localizable),
            localizable.text.as_str(),
            translated.map_or("", |translated| &translated.text),
            status,
            old.map_or("", |old| &old.source),
            &translated.map(|translated| stamp(&translated.text)).unwrap_or_default(),
        ]
        .map(str::to_owned)
    };
    Ok(localizable_texts.iter().filter(|own| seen.insert(&own.id)).map(row).collect())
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
