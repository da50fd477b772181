//! The rows and cells of a translation file, each row with its place in the text.

use std::borrow::Cow;

use greenroom_document::Span;

use crate::{Fault, ProblemCode};

/// Commas, or what a spreadsheet uses instead in many countries.
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// Spreadsheets treat a cell that begins with this character as text.
const GUARD: char = '\'';

/// A parsed translation sheet, which remembers where each row stands in the text.
pub struct Sheet<'a> {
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
        let is_full = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
        let first = rows.iter().position(|row| is_full(row) && row.column("id").is_some());
        let first = first.or_else(|| rows.iter().position(is_full)).unwrap_or(rows.len());
        let mut rows = rows.into_iter().skip(first);
        let (header, rows) = (rows.next().unwrap_or_default(), Vec::from_iter(rows));
        let column = |name: &str| {
            let message = match Vec::from_iter(header.columns(name))[..] {
                [only] => return Ok(only),
                [] => format!("the first row names no column `{name}`"),
                _ => format!("the first row names several columns `{name}`; keep one of them"),
            };
            Err(Fault::new(ProblemCode::InvalidType, header.span, message))
        };
        let (id_column, _) = (column("id")?, column("text")?);
        if let Some(row) =
            rows.iter().find(|row| has_a_stray_quote(&text[row.span.range()], separator))
        {
            let message = "a cell in this row has text after its closing quote; put double quotes \
                           around the whole cell, and write each quote inside it twice";
            return Err(Fault::new(ProblemCode::Syntax, row.span, message));
        }
        let is_too_long =
            |row: &&Row| row.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty());
        if let Some(row) = rows.iter().find(is_too_long) {
            let message = "this row has more cells than there are columns; put double quotes around \
                           a text that contains the separator";
            return Err(Fault::new(ProblemCode::Syntax, row.span, message));
        }
        Ok(Self { text, separator, header, rows, id_column })
    }

    pub fn without_rows(&self) -> Self {
        Self { header: self.header.clone(), rows: Vec::new(), ..*self }
    }

    pub fn id<'r>(&self, row: &'r Row) -> &'r str {
        unescape_formula(row.cell(Some(self.id_column)).trim())
    }

    pub fn source(&self, row: &Row) -> &'a str {
        &self.text[row.span.range()]
    }

    /// The text that a cell stands for: the reverse of [`escape_formula`]. Spaces around it count only
    /// between quotes, and a line break is the same however it was saved.
    pub fn cell_text(&self, row: &Row, column: Option<usize>) -> String {
        let (cell, trimmed) = (row.cell(column), row.cell(column).trim());
        let is_exact =
            !trimmed.is_empty() && (cell == trimmed || self.source(row).contains(&quoted(cell)));
        let cell = if is_exact { cell } else { trimmed };
        crate::text::with_plain_breaks(unescape_formula(cell)).into_owned()
    }

    /// A row of these cells, without a line ending.
    pub fn format_row(cells: &[impl AsRef<str>], separator: u8) -> String {
        let spell = |cell: &str| {
            let is_plain = cell == cell.trim()
                && !cell.contains(SEPARATORS)
                && !cell.contains(['"', '\r', '\n']);
            if is_plain { cell.to_owned() } else { quoted(cell) }
        };
        let cells = Vec::from_iter(cells.iter().map(|cell| spell(cell.as_ref())));
        cells.join(&char::from(separator).to_string())
    }
}

/// The CSV reader would drop a stray quote silently, and join all rows between two of them.
fn has_a_stray_quote(row: &str, separator: u8) -> bool {
    let (mut rest, separator) = (row, char::from(separator));
    loop {
        let is_quoted = rest.starts_with('"');
        // A doubled quote reads as the end of one part and the start of the next.
        while let Some((_, after)) =
            rest.strip_prefix('"').and_then(|inside| inside.split_once('"'))
        {
            rest = after;
        }
        let (tail, next) = rest.split_once(separator).unwrap_or((rest, ""));
        if is_quoted && !tail.trim().is_empty() {
            return true;
        } else if next.is_empty() {
            return false;
        }
        rest = next;
    }
}

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

/// A text that already begins with apostrophes counts too, so that they survive a round trip.
fn is_like_a_formula(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c == GUARD || c.is_whitespace());
    rest.starts_with(['=', '+', '-', '@'])
}

/// A cell that no spreadsheet runs as a formula.
pub fn escape_formula(text: &str) -> Cow<'_, str> {
    if is_like_a_formula(text) { format!("{GUARD}{text}").into() } else { text.into() }
}

/// The reverse of [`escape_formula`].
pub fn unescape_formula(cell: &str) -> &str {
    cell.strip_prefix(GUARD).filter(|rest| is_like_a_formula(rest)).unwrap_or(cell)
}

/// One row of a sheet.
#[derive(Clone, Default)]
pub struct Row {
    pub cells: csv::StringRecord,
    pub span: Span,
}

impl Row {
    /// Empty if the row is too short, or there is no such column.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).unwrap_or_default()
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns(name).next()
    }

    fn columns(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |at| self.cells[*at].trim().eq_ignore_ascii_case(name))
    }
}

fn rows(sheet: &str) -> Result<(Vec<Row>, u8), Fault> {
    // The CSV reader accepts an unclosed quote silently. This extra row then vanishes, which shows it.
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
    // Under a wrong separator, a part of some text may pass for the name of a column.
    let (mut separator, mut header) = (b',', usize::MAX);
    for candidate in SEPARATORS.map(|own| own as u8) {
        let mut earlier = read(candidate).take_while(|row| row.span.start < header);
        if let Some(row) = earlier.find(|row| row.column("id").is_some()) {
            (separator, header) = (candidate, row.span.start);
        }
    }
    let mut rows: Vec<_> = read(separator).collect();
    let mut end = rows.pop().map_or(0, |last| last.span.start);
    if end <= sheet.len() {
        let message = "a text in this row has no closing quote";
        return Err(Fault::new(ProblemCode::Syntax, Span::new(end, end), message));
    }
    for Row { span, .. } in rows.iter_mut().rev() {
        span.end = span.start + sealed[span.start..end].trim_end_matches(['\r', '\n']).len();
        end = span.start;
    }
    Ok((rows, separator))
}
