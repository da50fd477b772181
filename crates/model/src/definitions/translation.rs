use std::collections::BTreeMap;

use greenroom_document::Span;

use crate::text::{self, Piece};
use crate::{Fault, ProblemCode};

/// The lines of a project in another language, by their ids in the sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Translation {
    rows: BTreeMap<String, String>,
    /// Each `{variable}` of a translated text, and where it stands in the file.
    pub(crate) variables: Vec<(Box<str>, Span)>,
}

impl Translation {
    /// `None` if the line has not been translated.
    pub fn text(&self, id: &str) -> Option<&str> {
        self.rows.get(id).map(String::as_str)
    }

    pub(crate) fn parse(sheet: &str) -> Result<Self, Fault> {
        let rows = rows(sheet)?;
        // Spreadsheets put a title or `sep=;` above the names of the columns.
        let mut rows = rows
            .iter()
            .skip_while(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() < 2);
        let header = rows.next().cloned().unwrap_or_default();
        let column = |name: &str| {
            header.column(name).ok_or_else(|| {
                let message = format!("the first row names no column `{name}`");
                Fault::new(ProblemCode::InvalidType, header.span, message)
            })
        };
        let (id, translated) = (column("id")?, column("text")?);
        let mut translation = Self::default();
        for row in rows {
            if row.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty()) {
                let message = "this row has more cells than there are columns; a text with the \
                               separator in it stands between double quotes";
                return Err(Fault::new(ProblemCode::Syntax, row.span, message));
            }
            let cell =
                |column| row.cells.get(column).map(str::trim).filter(|cell| !cell.is_empty());
            if let (Some(id), Some(text)) = (cell(id), cell(translated)) {
                translation.add(id, text, row.span, sheet)?;
            }
        }
        Ok(translation)
    }

    fn add(&mut self, id: &str, text: &str, row: Span, sheet: &str) -> Result<(), Fault> {
        if self.rows.insert(id.to_owned(), text.to_owned()).is_some_and(|earlier| earlier != text) {
            let message = format!("an earlier row translates `{id}` otherwise");
            return Err(Fault::new(ProblemCode::OutOfRange, row, message));
        }
        for piece in text::pieces(text) {
            if let Piece::Variable(name, _) = piece {
                let brace = sheet[row.range()].rfind(&format!("{{{name}}}"));
                let start = brace.map(|brace| row.start + brace + 1);
                let span = start.map_or(row, |start| Span::new(start, start + name.len()));
                self.variables.push((name.into(), span));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Default)]
struct Row {
    cells: csv::StringRecord,
    span: Span,
}

impl Row {
    fn column(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name))
    }
}

/// Parted by commas, or by what a spreadsheet uses instead in many countries.
fn rows(sheet: &str) -> Result<Vec<Row>, Fault> {
    // The reader takes an open quote in silence, but then this last row is lost in it.
    let sealed = format!("{sheet}\nend");
    let read = |separator: u8| {
        let mut builder = csv::ReaderBuilder::new();
        builder.flexible(true).has_headers(false).delimiter(separator);
        builder.from_reader(sealed.as_bytes()).into_records().flatten().map(|cells| {
            let before = cells.position().map_or(0, |position| position.byte() as usize);
            let start = sealed.len() - sealed[before..].trim_start_matches(['\r', '\n']).len();
            Row { cells, span: Span::new(start, sealed.len()) }
        })
    };
    let finds_columns = |separator: &u8| read(*separator).any(|row| row.column("id").is_some());
    let mut rows: Vec<_> =
        read([b',', b';', b'\t'].into_iter().find(finds_columns).unwrap_or(b',')).collect();
    let mut end = rows.pop().map_or(0, |last| last.span.start);
    if end <= sheet.len() {
        let message = "a text in this row has no closing quote";
        return Err(Fault::new(ProblemCode::Syntax, Span::new(end, end), message));
    }
    for Row { span, .. } in rows.iter_mut().rev() {
        span.end = span.start + sealed[span.start..end].trim_end().len();
        end = span.start;
    }
    Ok(rows)
}
