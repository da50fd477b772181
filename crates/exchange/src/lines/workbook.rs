//! Reads and writes sheets as `.xlsx` workbooks.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxFormulaMetadata};
use greenroom_model::text::{is_same_language, language_fallbacks, with_plain_breaks};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, XlsxError};
use zip::ZipArchive;

use super::reading::{Cell, CellKind, Columns, Contents, RowPlace, SheetRow};
use super::{COLUMNS, ExportedRow, LinesError, other_formats};

/// The most megabytes that a workbook's files may unpack to, and that its cells' texts may add up
/// to. A sheet of 100,000 lines takes about 50.
const MOST_MEGABYTES: u64 = 256;
const MOST_BYTES: u64 = MOST_MEGABYTES * 1024 * 1024;
const MOST_CELLS: usize = 5_000_000;
/// The most files in a workbook's archive. Each worksheet is one.
const MOST_PARTS: usize = 10_000;

/// The width of each column, in characters.
const WIDTHS: [u8; COLUMNS.len()] = [28, 16, 32, 24, 56, 56, 10, 32, 12];

/// Writes every cell as text. The columns are formatted as text too, so that what a translator
/// types does not become a number, a date or a formula.
pub(super) fn write(rows: &[ExportedRow]) -> Result<Vec<u8>, LinesError> {
    let unwritable = |error| LinesError::File(format!("the workbook cannot be written: {error}"));
    let plain = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    let mut workbook = new_workbook(&plain).map_err(unwritable)?;
    let sheet = workbook.worksheet_from_index(0).map_err(unwritable)?;
    for (number, row @ [id, ..]) in (1..).zip(rows) {
        for (column, text) in (0..).zip(row).filter(|(_, text)| !text.is_empty()) {
            sheet.write_string_with_format(number, column, text, &plain).map_err(|error| {
                LinesError::File(format!("`{id}` does not fit in a workbook: {error}"))
            })?;
        }
    }
    workbook.save_to_buffer().map_err(unwritable)
}

/// A workbook with one worksheet, which has only its header.
fn new_workbook(plain: &Format) -> Result<Workbook, XlsxError> {
    let (mut workbook, bold) = (Workbook::new(), plain.clone().set_bold());
    // With a fixed date, the same lines always give the same bytes.
    let date = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&date));
    let sheet = workbook.add_worksheet().set_name("Lines")?.set_freeze_panes(1, 1)?;
    for (column, (name, width)) in (0..).zip(COLUMNS.into_iter().zip(WIDTHS)) {
        sheet.set_column_width(column, width)?.set_column_format(column, plain)?;
        sheet.write_string_with_format(0, column, name, &bold)?;
    }
    Ok(workbook)
}

/// The cells of a worksheet that are not empty, by row and then by column.
type Grid = BTreeMap<u32, Vec<(usize, Cell)>>;

/// How much of a workbook has been read, to hold it to the limits.
#[derive(Default)]
struct Totals {
    cells: usize,
    bytes: u64,
}

/// Reads every visible worksheet that has the columns `id` and `text`. If some are named after
/// the language, only those count.
pub(super) fn read(bytes: &[u8], language: &str) -> Result<Contents, LinesError> {
    check_archive(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let is_named = |code: &&str| sheets.iter().any(|it| is_same_language(it.name.trim(), code));
    let named = language_fallbacks(language).find(is_named);
    let (mut rows, mut left_out) = (None::<Vec<SheetRow>>, Vec::new());
    let mut totals = Totals::default();
    for sheet in &sheets {
        let reason = match named {
            Some(code) if !is_same_language(sheet.name.trim(), code) => {
                "another worksheet is named after the language"
            }
            None if sheet.visible != SheetVisible::Visible => "it is hidden",
            Some(_) | None => {
                let grid = read_cells(&mut workbook, &sheet.name, &mut totals)?;
                if let Some(found) = rows_of(&grid, &sheet.name)? {
                    rows.get_or_insert_default().extend(found);
                    continue;
                } else if grid.is_empty() {
                    continue;
                }
                "no row in it names both the columns `id` and `text`"
            }
        };
        left_out.push(format!("The worksheet “{}” is left out: {reason}.", sheet.name));
    }
    let Some(rows) = rows else {
        let message = format!("this workbook has no lines to import. {}", left_out.join(" "));
        return Err(LinesError::File(message.trim_end().to_owned()));
    };
    Ok(Contents { rows, decoding: None, notes: left_out, is_unicode: true })
}

fn damaged(cause: impl fmt::Display) -> LinesError {
    LinesError::File(format!("this workbook is damaged or cut short ({cause})"))
}

fn too_large(limit: impl fmt::Display) -> LinesError {
    LinesError::File(format!("this workbook is too large; it may have at most {limit}"))
}

/// Refuses an archive that is no workbook, or that unpacks to too much.
fn check_archive(bytes: &[u8]) -> Result<(), LinesError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MOST_PARTS {
        return Err(too_large(format_args!("{MOST_PARTS} worksheets and other parts")));
    }
    let has = |name: &str| archive.index_for_name(name).is_some();
    other_formats::of_archive(has).map_or(Ok(()), Err)?;
    let mut total = 0_u64;
    for position in 0..archive.len() {
        let part = archive.by_index(position).map_err(damaged)?;
        let size = part.size();
        total = total.saturating_add(size);
        if total > MOST_BYTES {
            return Err(too_large(format_args!("{MOST_MEGABYTES} MB when it is unpacked")));
        }
        // An archive may understate a size, and the reader would then unpack without a limit.
        if io::copy(&mut part.take(size + 1), &mut io::sink()).map_err(damaged)? > size {
            return Err(damaged("a part is larger than it says"));
        }
    }
    Ok(())
}

/// Takes the cells one by one, so that empty space between them costs nothing.
fn read_cells(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    totals: &mut Totals,
) -> Result<Grid, LinesError> {
    let (mut reader, mut grid) =
        (workbook.worksheet_cells_reader(name).map_err(damaged)?, Grid::new());
    while let Some(found) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let ((row, column), cell) = (found.pos, cell_of(found.value, found.formula));
        if cell.text.trim().is_empty() {
            continue;
        }
        totals.cells += 1;
        totals.bytes += cell.text.len() as u64;
        if totals.cells > MOST_CELLS {
            return Err(too_large(format_args!("{MOST_CELLS} cells that are not empty")));
        } else if totals.bytes > MOST_BYTES {
            return Err(too_large(format_args!("{MOST_MEGABYTES} MB of text")));
        }
        grid.entry(row).or_default().push((column as usize, cell));
    }
    Ok(grid)
}

fn cell_of(value: DataRef<'_>, formula: Option<XlsxFormulaMetadata>) -> Cell {
    let is_uncalculated = value == DataRef::Empty;
    let (kind, text) = match value {
        DataRef::String(text) => (CellKind::Text, with_plain_breaks(&text).into_owned()),
        DataRef::SharedString(text) => (CellKind::Text, with_plain_breaks(text).into_owned()),
        DataRef::Empty => (CellKind::Text, String::new()),
        DataRef::Int(number) => (CellKind::Number, number.to_string()),
        DataRef::Float(number) => (CellKind::Number, number.to_string()),
        DataRef::Bool(flag) => (CellKind::Flag, flag.to_string().to_uppercase()),
        DataRef::DateTime(date) => (CellKind::Date, date.as_f64().to_string()),
        DataRef::DateTimeIso(date) | DataRef::DurationIso(date) => (CellKind::Date, date),
        DataRef::Error(error) => (CellKind::Formula, error.to_string()),
    };
    match formula {
        None => Cell { text, kind },
        Some(_) if kind == CellKind::Text && !is_uncalculated => {
            Cell { text, kind: CellKind::TextFormula }
        }
        Some(
            XlsxFormulaMetadata::Normal { formula } | XlsxFormulaMetadata::Shared { formula, .. },
        ) => Cell { text: format!("={formula}"), kind: CellKind::Formula },
        Some(_) => Cell { text: "=…".to_owned(), kind: CellKind::Formula },
    }
}

/// The rows below the header, or `None` if the worksheet has no header.
fn rows_of(grid: &Grid, name: &str) -> Result<Option<Vec<SheetRow>>, LinesError> {
    let named = |cells: &[(usize, Cell)], name: &str| {
        let fitting = cells.iter().filter(|(_, cell)| cell.text.trim().eq_ignore_ascii_case(name));
        Vec::from_iter(fitting.map(|(column, _)| *column))
    };
    let name = Arc::<str>::from(name);
    let place = |row: u32| RowPlace::Worksheet(name.clone(), row as usize + 1);
    let (needed, mut rows) = (["id", "text"], grid.iter());
    let Some((row, header)) =
        rows.find(|(_, cells)| needed.iter().all(|name| !named(cells, name).is_empty()))
    else {
        return Ok(None);
    };
    if let Some(column) = needed.iter().find(|name| named(header, name).len() > 1) {
        let message = format!("{} names several columns `{column}`; keep one of them", place(*row));
        return Err(LinesError::File(message));
    }
    let columns = Columns::new(|name| named(header, name).first().copied());
    let rows = rows.filter_map(|(row, cells)| {
        let cell = |at| cells.iter().find(|(column, _)| *column == at).map(|(_, it)| it.clone());
        columns.row(place(*row), |at| cell(at).unwrap_or_default())
    });
    Ok(Some(rows.collect()))
}
