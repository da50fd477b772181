//! Merges translations by row id and column. A row that one side alone changed keeps its spelling.

use greenroom_document::merge::{
    ConflictKind, ConflictResolver, OrderMerger, Side, Versions, numbered,
};
use greenroom_document::{Document, Path};

use crate::sheet::{Row, Sheet};

pub(super) fn by_rows(
    versions: Versions<&Document>,
    resolver: &mut ConflictResolver<'_>,
) -> Option<String> {
    let sheets = versions.map(|version| Sheet::read(version.text()).ok());
    // Both sides may have begun the same language.
    let is_new = versions.base.text().is_empty();
    let blank = sheets.ours.as_ref().filter(|_| is_new).map(Sheet::without_rows);
    let sheets = Versions { base: sheets.base.or(blank), ..sheets }.transpose()?;
    let sheets = sheets.each_ref();
    let names = sheets.map(Sheet::columns);
    let columns = OrderMerger::new(names.each_ref().map(Vec::as_slice));
    let kept = columns.merged(|| Side::Ours).into_iter().map(|name| columns.places(name));
    let is_filled_in = |places: &Versions<Option<usize>>| {
        let cells = sheets.zip(*places).map(|(sheet, at)| {
            let rows = sheet.rows.iter().map(|row| (sheet.id(row), row.cell(at)));
            Vec::from_iter(rows.filter(|(_, cell)| !cell.is_empty()))
        });
        cells.changed_side().is_none()
    };
    let kept = kept
        .filter(|places| places.map(|at| at.is_some()).changed_or_ours() || is_filled_in(places));
    let table = Table {
        sheets,
        columns: kept.collect(),
        separator: sheets.map(|sheet| sheet.separator).changed_or_ours(),
    };
    let newline = versions.ours.newline();
    let title = sheets.map(|sheet| &sheet.text[..sheet.header.span.start]).changed_or_ours();
    let header = table.row(&Path::root(), sheets.map(|sheet| Some(&sheet.header)), resolver)?;
    let keys = sheets.map(Sheet::keys);
    let order = OrderMerger::new(keys.each_ref().map(Vec::as_slice));
    let mut text = [title, &header].concat();
    for key in order.merged(|| Side::Ours) {
        let rows = sheets.zip(order.places(key)).map(|(sheet, at)| sheet.rows.get(at?));
        if let Some(row) = table.row(&Path::item(key.0), rows, resolver) {
            text.extend([newline, &row]);
        }
    }
    Some(
        text + sheets
            .map(|sheet| &sheet.text[sheet.text.trim_end_matches(['\r', '\n']).len()..])
            .changed_or_ours(),
    )
}

struct Table<'a> {
    sheets: Versions<&'a Sheet<'a>>,
    /// Where each column of the result is in each version.
    columns: Vec<Versions<Option<usize>>>,
    separator: u8,
}

impl Table<'_> {
    /// The merged row, if it stays.
    fn row(
        &self,
        path: &Path,
        rows: Versions<Option<&Row>>,
        resolver: &mut ConflictResolver<'_>,
    ) -> Option<String> {
        let cells = |at: &Versions<Option<usize>>| {
            let cells = rows.zip(*at).map(|(row, at)| Some(row?.cell(Some(at?))));
            // A side that lacks the row or the column has not changed the cell.
            cells.map(|cell| cell.or(cells.base).unwrap_or_default())
        };
        let source = |side| rows.side(side).map(|row| self.sheets.side(side).source(row));
        if let Some(remover) = Side::BOTH.into_iter().find(|side| rows.side(*side).is_none())
            && rows.base.is_some()
        {
            let text = |side| source(side).unwrap_or_default().to_owned();
            if self.columns.iter().map(cells).all(|cell| cell.side(remover.other()) == cell.base)
                || resolver.resolve(path, ConflictKind::Removed(remover), text) == remover
            {
                return None;
            }
        }
        let merge = |at: &Versions<Option<usize>>| {
            let cell = cells(at);
            cell.side(cell.changed_side().unwrap_or_else(|| {
                let column = path.field(self.sheets.ours.header.cell(at.ours));
                resolver.resolve(&column, ConflictKind::Value, |side| cell.side(side).to_owned())
            }))
        };
        let merged: Vec<_> = self.columns.iter().map(merge).collect();
        let says_so = |side: &Side| {
            let sheet = self.sheets.side(*side);
            let is_same = |row: &Row| (0..merged.len()).all(|at| row.cell(Some(at)) == merged[at]);
            (sheet.separator, sheet.header.cells.len()) == (self.separator, merged.len())
                && rows.side(*side).is_some_and(is_same)
        };
        let written = Side::BOTH.into_iter().find(says_so).and_then(source);
        Some(written.map_or_else(|| Sheet::format_row(&merged, self.separator), str::to_owned))
    }
}

impl Sheet<'_> {
    pub(crate) fn columns(&self) -> Vec<(String, usize)> {
        numbered(self.header.cells.iter().map(|name| name.trim().to_lowercase()))
    }

    /// The key of each row: its id or, if it has none, its whole text.
    pub(crate) fn keys(&self) -> Vec<(&str, usize)> {
        let key = |row| Some(self.id(row)).filter(|id| !id.is_empty()).unwrap_or(self.source(row));
        numbered(self.rows.iter().map(key))
    }
}
