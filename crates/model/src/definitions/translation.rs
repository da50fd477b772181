use std::collections::{BTreeMap, HashMap, HashSet};

use greenroom_document::{Document, Span};

use crate::localizable::LocalizableText;
use crate::sheet::{Sheet, escape_formula};
use crate::text;
use crate::{Edit, Fault, FileKind, FilePath, ProblemCode, Project};

const MOST_LINES: usize = 1_000_000;

/// The lines of a project in another language, by their ids in the sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Translation {
    rows: BTreeMap<String, (Translated, Span)>,
    /// Each `{variable}` of a translated text, and where it stands in the file.
    pub(crate) variables: Vec<(Box<str>, Span)>,
}

/// One row of a translation: a translated text, and the source text that it was made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Translated {
    /// The words that were translated. This is empty if the sheet does not say.
    pub source: String,
    pub text: String,
}

/// Whether a text has a translation, and whether that is up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TranslationStatus {
    Missing,
    /// The words have changed since they were translated.
    Stale,
    Current,
}

impl TranslationStatus {
    pub fn of(translated: Option<&Translated>, localizable: &LocalizableText) -> Self {
        match translated {
            None => Self::Missing,
            Some(translated) if translated.is_current_for(localizable) => Self::Current,
            Some(_) => Self::Stale,
        }
    }
}

impl Translated {
    pub fn is_current_for(&self, localizable: &LocalizableText) -> bool {
        self.source.is_empty() || text::is_same_text(&self.source, localizable.text.as_str())
    }
}

impl Translation {
    /// The text of a file that has no rows yet.
    pub const BLANK: &str = "id,source,text\n";

    /// `None` if the line has not been translated.
    pub fn get(&self, id: &str) -> Option<&Translated> {
        self.rows.get(id).map(|(translated, _)| translated)
    }

    pub fn text(&self, id: &str) -> Option<&str> {
        self.get(id).map(|translated| translated.text.as_str())
    }

    /// Each translated line's id and text, in the order of the ids.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.rows.iter().map(|(id, (translated, _))| (id.as_str(), translated.text.as_str()))
    }

    pub(crate) fn span(&self, id: &str) -> Option<Span> {
        self.rows.get(id).map(|(_, span)| *span)
    }

    pub fn status_of(&self, localizable: &LocalizableText) -> TranslationStatus {
        TranslationStatus::of(self.get(&localizable.id), localizable)
    }

    /// Whether `code`, such as `de` or `pt-BR`, is safe as the name of a language's file and folder.
    pub fn is_language(code: &str) -> bool {
        code.len() <= 35
            && code.starts_with(|first: char| first.is_ascii_alphabetic())
            && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
    }

    /// The edit that puts rows into a language's file, which it makes if need be. All other rows
    /// and columns keep their exact text.
    pub fn edit_rows(
        project: &Project,
        language: &str,
        rows: &[(&str, Translated)],
    ) -> Result<Edit, String> {
        let Some(file) = project.translation_file(language) else {
            let document = with_rows(&Document::new(Self::BLANK), rows).map_err(|it| it.message)?;
            return Ok(Edit::Write {
                file: FilePath::new(FileKind::Translation, language),
                document,
            });
        };
        let readable = file.document().filter(|_| file.definition::<Self>().is_some());
        let document = readable.and_then(|document| with_rows(document, rows).ok());
        let refusal = || format!("{} cannot be read; fix it first", file.path());
        Ok(Edit::Write { file: file.path().clone(), document: document.ok_or_else(refusal)? })
    }

    pub(crate) fn parse(sheet: &str) -> Result<Self, Fault> {
        let ending = if sheet.contains('\n') { '\n' } else { '\r' };
        if let Some((end, _)) = sheet.match_indices(ending).nth(MOST_LINES) {
            let message = format!("a translation has at most {MOST_LINES} lines");
            return Err(Fault::new(ProblemCode::OutOfRange, Span::new(end, end), message));
        }
        let (sheet, mut translation) = (Sheet::read(sheet)?, Self::default());
        let columns = ["source", "text"].map(|name| sheet.header.column(name));
        for row in &sheet.rows {
            let (id, [source, text]) = (sheet.id(row), columns.map(|at| sheet.cell_text(row, at)));
            if !id.is_empty() && !text.is_empty() {
                translation.add(id, Translated { source, text }, row.span, sheet.text)?;
            }
        }
        Ok(translation)
    }

    fn add(&mut self, id: &str, new: Translated, row: Span, sheet: &str) -> Result<(), Fault> {
        if self.text(id).is_some_and(|earlier| earlier != new.text) {
            let message = format!("an earlier row has a different translation of `{id}`");
            return Err(Fault::new(ProblemCode::OutOfRange, row, message));
        }
        // The translation is the last cell that has the variable, since the source comes before it.
        let in_row = HashMap::<_, _>::from_iter(text::variable_uses(&sheet[row.range()]));
        for (name, _) in text::variable_uses(&new.text) {
            let span =
                in_row.get(name).map(|at| Span::new(row.start + at.start, row.start + at.end));
            self.variables.push((name.into(), span.unwrap_or(row)));
        }
        self.rows.insert(id.to_owned(), (new, row));
        Ok(())
    }
}

fn with_rows(document: &Document, rows: &[(&str, Translated)]) -> Result<Document, Fault> {
    let sheet = Sheet::read(document.text())?;
    let (mut names, mut parts) = (Vec::from_iter(&sheet.header.cells), Vec::new());
    let [id, source, text] = ["id", "source", "text"].map(|name| {
        sheet.header.column(name).unwrap_or_else(|| {
            names.push(name);
            parts.push((sheet.header.span, Sheet::format_row(&names, sheet.separator)));
            names.len() - 1
        })
    });
    let spell = |old: &csv::StringRecord, key: &str, new: &Translated| {
        let cell = |at| match at {
            _ if at == id => escape_formula(key),
            _ if at == source => escape_formula(&new.source),
            _ if at == text => escape_formula(&new.text),
            _ => old.get(at).unwrap_or_default().into(),
        };
        Sheet::format_row(&Vec::from_iter((0..names.len()).map(cell)), sheet.separator)
    };
    let (wanted, mut present) =
        (HashMap::<_, _>::from_iter(rows.iter().map(|(key, new)| (*key, new))), HashSet::new());
    for row in &sheet.rows {
        if let Some((key, new)) = wanted.get_key_value(sheet.id(row)) {
            present.insert(*key);
            parts.push((row.span, spell(&row.cells, key, new)));
        }
    }
    let (end, blank) = (sheet.rows.last().unwrap_or(&sheet.header).span.end, Default::default());
    let added = rows.iter().filter(|(key, _)| present.insert(key));
    let added =
        added.map(|(key, new)| format!("{}{}", document.newline(), spell(&blank, key, new)));
    parts.push((Span::new(end, end), added.collect()));
    Ok(document.with_replaced(parts))
}
