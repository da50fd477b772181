//! Reads the rows of a sheet, from a CSV file or from a workbook.

use std::fmt;
use std::sync::Arc;

use greenroom_model::document::{Position, PositionCursor};
use greenroom_model::sheet::Sheet;

use super::encoding::{self, Decoding, SheetEncoding};
use super::{LinesError, STALE, other_formats, stamp, workbook};

/// A sheet has at most this many rows, which is about as many as a spreadsheet program can hold.
const MOST_ROWS: usize = 1_000_000;

/// Where a row stands in its file. Lines and rows count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RowPlace {
    /// The line of a CSV file on which the row begins.
    Line(usize),
    Worksheet(Arc<str>, usize),
}

impl fmt::Display for RowPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Worksheet(name, row) => write!(f, "row {row} of “{name}”"),
        }
    }
}

/// How a spreadsheet stored a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum CellKind {
    #[default]
    Text,
    Number,
    Date,
    Flag,
    /// A formula whose result is a text.
    TextFormula,
    /// An error, or a formula with any other result.
    Formula,
}

/// One cell of a sheet.
#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub text: String,
    pub kind: CellKind,
}

/// The program that made a sheet, as its columns show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Greenroom,
    Yarn,
    Other,
}

/// One row of a sheet. A column that the sheet lacks gives an empty text.
#[derive(Clone, Debug)]
pub(super) struct SheetRow {
    pub place: RowPlace,
    pub origin: Origin,
    pub id: String,
    pub source: String,
    pub text: Cell,
    /// `None` if the sheet has no such column.
    pub status: Option<String>,
    pub stamp: String,
    pub language: String,
}

impl SheetRow {
    /// Whether the row still has the text that it was exported with.
    pub fn is_untouched(&self) -> bool {
        self.stamp == stamp(&self.text.text)
    }

    /// Whether the sheet has a status column, and does not mark this row as stale.
    pub fn is_marked_current(&self) -> bool {
        !self.source.is_empty()
            && self.status.as_ref().is_some_and(|status| !status.eq_ignore_ascii_case(STALE))
    }
}

/// The positions of the columns that an import reads.
pub(super) struct Columns {
    origin: Origin,
    read: [Option<usize>; 6],
}

impl Columns {
    /// `find` gives the position of the column with a name.
    pub fn new(find: impl Fn(&str) -> Option<usize>) -> Self {
        let origin = if find("stamp").is_some() {
            Origin::Greenroom
        } else if ["node", "lineNumber", "lock"].iter().filter(|it| find(it).is_some()).count() > 1
        {
            Origin::Yarn
        } else {
            Origin::Other
        };
        Self { origin, read: ["id", "source", "text", "status", "stamp", "language"].map(find) }
    }

    /// Returns `None` for an empty row, and for one that repeats the header.
    pub fn row(&self, place: RowPlace, cell: impl Fn(usize) -> Cell) -> Option<SheetRow> {
        let [id, source, text, status, stamp, language] = self.read.map(|at| at.map(&cell));
        let word = |cell: Cell| cell.text.trim().to_owned();
        let [id, stamp, language] =
            [id, stamp, language].map(|it| it.map(word).unwrap_or_default());
        let text = text.unwrap_or_default();
        // A source that a spreadsheet made into a number or a date no longer says what it was.
        let source = source.filter(|it| matches!(it.kind, CellKind::Text | CellKind::TextFormula));
        let is_blank = (id.is_empty() && text.text.is_empty()) || id.eq_ignore_ascii_case("id");
        (!is_blank).then(|| SheetRow {
            place,
            origin: self.origin,
            id,
            source: source.unwrap_or_default().text,
            text,
            status: status.map(word),
            stamp,
            language,
        })
    }
}

/// All that was read from a file.
pub(super) struct Contents {
    pub rows: Vec<SheetRow>,
    /// `None` for a workbook, which has no encoding to choose.
    pub decoding: Option<Decoding>,
    /// Remarks for the report that are about no single row.
    pub notes: Vec<String>,
    /// The file shows that it was last saved in a form that holds every letter.
    pub is_unicode: bool,
}

pub(super) fn read(
    bytes: &[u8],
    encoding: Option<SheetEncoding>,
    language: &str,
) -> Result<Contents, LinesError> {
    if bytes.starts_with(b"PK\x03\x04") {
        return workbook::read(bytes, language);
    } else if let Some(refusal) = other_formats::of_bytes(bytes) {
        return Err(refusal);
    }
    let (text, decoding) = encoding::decode(bytes, encoding, language)?;
    let is_unicode = decoding.encoding.is_unicode() && !bytes.is_ascii();
    Ok(Contents { rows: csv_rows(&text)?, decoding: Some(decoding), notes: Vec::new(), is_unicode })
}

fn csv_rows(text: &str) -> Result<Vec<SheetRow>, LinesError> {
    if ['\n', '\r'].iter().any(|ending| text.matches(*ending).nth(MOST_ROWS).is_some()) {
        return Err(LinesError::File(format!("a sheet may have at most {MOST_ROWS} lines")));
    }
    let sheet = Sheet::read(text).map_err(|error| {
        other_formats::of_text(text).unwrap_or(LinesError::Sheet {
            line: Position::of(text, error.span.start).line,
            message: error.message,
        })
    })?;
    let columns = Columns::new(|name| sheet.header.column(name));
    let mut cursor = PositionCursor::new(text);
    let rows = sheet.rows.iter().filter_map(|row| {
        let place = RowPlace::Line(cursor.advance_to(row.span.start).line);
        columns.row(place, |at| Cell { text: sheet.cell_text(row, Some(at)), kind: CellKind::Text })
    });
    Ok(rows.collect())
}
