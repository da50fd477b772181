//! The rows and cells of a translation file, each row with its place in the text.

use greenroom_document::Span;

use crate::{Fault, ProblemCode};

pub(crate) struct Sheet<'a> {
    pub text: &'a str,
    pub separator: u8,
    pub header: Row,
    pub rows: Vec<Row>,
    id_column: usize,
}

impl<'a> Sheet<'a> {
    pub fn read(text: &'a str) -> Result<Self, Fault> {
        let (rows, separator) = rows(text)?;
        // Spreadsheets put a title or `sep=;` above the names of the columns.
        let mut rows = rows
            .into_iter()
            .skip_while(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() < 2);
        let (header, rows) = (rows.next().unwrap_or_default(), Vec::from_iter(rows));
        let column = |name: &str| {
            header.column(name).ok_or_else(|| {
                let message = format!("the first row names no column `{name}`");
                Fault::new(ProblemCode::InvalidType, header.span, message)
            })
        };
        let (id_column, _) = (column("id")?, column("text")?);
        let is_too_long =
            |row: &&Row| row.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty());
        if let Some(row) = rows.iter().find(is_too_long) {
            let message = "this row has more cells than there are columns; a text with the \
                           separator in it stands between double quotes";
            return Err(Fault::new(ProblemCode::Syntax, row.span, message));
        }
        Ok(Self { text, separator, header, rows, id_column })
    }

    pub fn without_rows(&self) -> Self {
        Self { header: self.header.clone(), rows: Vec::new(), ..*self }
    }

    pub fn id<'r>(&self, row: &'r Row) -> &'r str {
        row.cell(Some(self.id_column)).trim()
    }

    pub fn source(&self, row: &Row) -> &'a str {
        &self.text[row.span.range()]
    }

    /// A row of these cells, without a line ending.
    pub fn spell(cells: &[impl AsRef<[u8]>], separator: u8) -> String {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(cells).expect("memory takes any row");
        let bytes = writer.into_inner().unwrap_or_default();
        String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(&bytes)).into_owned()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Row {
    pub cells: csv::StringRecord,
    pub span: Span,
}

impl Row {
    /// Empty if the row is too short, or there is no such column.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).unwrap_or_default()
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name))
    }
}

/// Parted by commas, or by what a spreadsheet uses instead in many countries.
fn rows(sheet: &str) -> Result<(Vec<Row>, u8), Fault> {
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
    let separator = [b',', b';', b'\t'].into_iter().find(finds_columns).unwrap_or(b',');
    let mut rows: Vec<_> = read(separator).collect();
    let mut end = rows.pop().map_or(0, |last| last.span.start);
    if end <= sheet.len() {
        let message = "a text in this row has no closing quote";
        return Err(Fault::new(ProblemCode::Syntax, Span::new(end, end), message));
    }
    for Row { span, .. } in rows.iter_mut().rev() {
        span.end = span.start + sealed[span.start..end].trim_end().len();
        end = span.start;
    }
    Ok((rows, separator))
}
